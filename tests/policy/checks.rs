//! The built-in checks, and their messages.

use expect_test::expect;

use crate::support::Cluster;

#[test]
fn misplaced_knows_roles_and_kinds() {
    Cluster::with("{}")
        .create("annotations: {$aws-name: a, external-dns.alpha.kubernetes.io/hostname: a, metallb.io/ip-allocated-from-pool: a}")
        .create("{kind: Pod, annotations: {$aws-name: a, services.k8s.aws/read-only: 'true'}}")
        .create("{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, annotations: {$aws-name: a}}")
        .settings("{checks: {misplaced: mutate}, rules: [{name: a, annotations: {require: [$aws-name]}}]}")
        .create("annotations: {$aws-name: a, $aws-subnets: a}")
        .says(expect![[r#"
            passed
              ClusterIP: annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. [check misplaced]
            passed
              Pod shop/app: annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Pod. [check misplaced]
              Pod shop/app: annotation services.k8s.aws/read-only is meant for ACK resources, where ACK reads it. To fix: remove it from this Pod. [check misplaced]
            passed
            patched: {"$aws-name":"a"}
              ClusterIP: the policy removed annotation $aws-subnets, which is meant for LoadBalancer Services. [check misplaced]"#]]);
}

#[test]
fn invalid_needs_all_listed_providers_to_agree() {
    let legacy_only = "{type: LoadBalancer, annotations: {$aws-internal: 0.0.0.0/0}}";
    Cluster::with("checks: {deprecated: ignore}")
        .create("{type: LoadBalancer, annotations: {$beta/azure-load-balancer-internal: 'True', metallb.io/loadBalancerIPs: 10.0.0}}")
        .create(legacy_only)
        .settings("providers: [aws-lbc]")
        .create(legacy_only)
        .settings("providers: []")
        .create("annotations: {$aws-scheme: x, $aws-schema: x}")
        .says(expect![[r#"
            passed
              LoadBalancer: annotation metallb.io/loadBalancerIPs is "10.0.0", so MetalLB would assign no address. To fix: use a comma-separated list of at most 2 without empty items or a last comma, each item an IP address. [check invalid]
              LoadBalancer: annotation $beta/azure-load-balancer-internal is "True", so the Azure cloud provider would create a public load balancer. To fix: use "true" or "false". [check invalid]
            passed
            passed
              LoadBalancer: annotation $aws-internal is "0.0.0.0/0", so the AWS Load Balancer Controller would fail to reconcile the Service. To fix: use "true" or "false". [check invalid]
              LoadBalancer: annotation $aws-internal is deprecated. To fix: use $aws-scheme. [check deprecated]
            passed"#]]);
}

#[test]
fn unknown_names_the_likely_key() {
    Cluster::with("{}")
        .create("{type: LoadBalancer, annotations: {$aws-schema: a, $aws-wholly-new-thing: a, Networking.gke.io/Load-Balancer-Type: a, $beta/other-cloud: a}}")
        .create("labels: {$aws-scheme: internal, helm.sh/chart: a, service.kubernetes.io/service-proxy-name: a}")
        .says(expect![[r#"
            passed
              LoadBalancer: annotation Networking.gke.io/Load-Balancer-Type is not one that GKE reads; did you mean networking.gke.io/load-balancer-type? [check unknown]
              LoadBalancer: annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme? [check unknown]
              LoadBalancer: annotation $aws-wholly-new-thing is not one that the AWS Load Balancer Controller reads. To fix: correct or remove it. [check unknown]
            passed
              ClusterIP: label $aws-scheme has no effect, since the AWS Load Balancer Controller reads only an annotation of that name. To fix: move it to metadata.annotations. [check unknown]"#]]);
}

#[test]
fn conflict_looks_at_keys_and_fields() {
    Cluster::with("checks: {conflict: deny}")
        .create("{type: LoadBalancer, annotations: {$aws-type: external}}")
        .create("{type: LoadBalancer, annotations: {metallb.io/loadBalancerIPs: 192.0.2.1}}")
        .patch("spec: {loadBalancerIP: 192.0.2.1}")
        .says(expect![[r#"
            denied: LoadBalancer: annotation $aws-type does not work here: no controller claims the Service unless the chart's webhook gives it a class. To fix: set $aws-nlb-target-type to ip or instance. [check conflict]
            passed
            denied: LoadBalancer: annotation metallb.io/loadBalancerIPs does not work here: MetalLB assigns no address beside spec.loadBalancerIP. To fix: remove that field. [check conflict]"#]]);
}

#[test]
fn create_only_counts_adding_changing_and_removing_on_a_live_service() {
    Cluster::with("checks: {createOnly: deny, deprecated: ignore}")
        .having("{type: LoadBalancer, annotations: {$aws-scheme: internal, metallb.universe.tf/address-pool: a}}")
        .patch("annotations: {$aws-scheme: internet-facing, $aws-name: a, metallb.universe.tf/address-pool: null}")
        .patch("annotations: {metallb.universe.tf/address-pool: null, metallb.io/address-pool: a}")
        .patch("annotations: {$aws-healthcheck-port: http, kube-vip.io/loadbalancerIPs: 192.0.2.1}")
        .says(expect![[r#"
            denied: LoadBalancer has 3 problems:
            - annotation metallb.universe.tf/address-pool is removed while the load balancer runs, so MetalLB would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]
            - annotation $aws-name is added while the load balancer runs, so the AWS Load Balancer Controller would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]
            - annotation $aws-scheme is changed while the load balancer runs, so the AWS Load Balancer Controller would replace the load balancer or its address. To fix: undo that edit, or recreate the Service. [check createOnly]
            passed
            passed"#]]);
}

#[test]
fn unknown_finds_the_right_name_under_a_wrong_prefix_on_a_service() {
    Cluster::with("{}")
        .create("{type: LoadBalancer, annotations: {aws-load-balancer-scheme: internal, metallb.org/address_pool: a}}")
        .create("annotations: {example.com/address-pool: a, external-dns.alpha.kubernetes.io/external: 'true'}")
        .create("{kind: ConfigMap, annotations: {aws-load-balancer-scheme: internal}}")
        .create("labels: {prometheus.io/scrape: 'true', istio.io/rev: a, sidecar.istio.io/inject: 'true'}")
        .says(expect![[r#"
            passed
              LoadBalancer: annotation aws-load-balancer-scheme is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme? [check unknown]
              LoadBalancer: annotation metallb.org/address_pool is not one that MetalLB reads; did you mean metallb.io/address-pool? [check unknown]
            passed
            passed
            passed"#]]);
}

#[test]
fn misplaced_knows_one_providers_keys_on_an_ingress() {
    Cluster::with("{}")
        .create("{apiVersion: networking.k8s.io/v1, kind: Ingress, annotations: {traefik.ingress.kubernetes.io/service.sticky.cookie: 'true', $aws-name: a}}")
        .says(expect![[r#"
            passed
              Ingress shop/app: annotation traefik.ingress.kubernetes.io/service.sticky.cookie is meant for Services, where Traefik reads it. To fix: remove it from this Ingress. [check misplaced]"#]]);
}

#[test]
fn invalid_looks_inside_a_value() {
    Cluster::with("{}")
        .create("{type: LoadBalancer, annotations: {$aws-attributes: 'a=b,load_balancing.cross_zone.enabled=yes'}}")
        .create("{type: LoadBalancer, annotations: {$aws-target-group-attributes: preserve_client_ip.enable=true}}")
        .create(r#"annotations: {cloud.google.com/backend-config: '{"80": "shop"}'}"#)
        .create("annotations: {external-dns.alpha.kubernetes.io/hostname: 'https://example.com'}")
        .says(expect![[r#"
            passed
              LoadBalancer: annotation $aws-attributes has an item with a bad value. To fix: for load_balancing.cross_zone.enabled use "true" or "false". [check invalid]
            passed
              LoadBalancer: annotation $aws-target-group-attributes has an item with an unknown name; did you mean preserve_client_ip.enabled? [check invalid]
              LoadBalancer: annotation $aws-target-group-attributes fails the reconcile of a Classic load balancer. To fix: set $aws-type to nlb or external. [check conflict]
            passed
              ClusterIP: annotation cloud.google.com/backend-config is "{\"80\": \"shop\"}", so GKE would fail to sync the Ingress. To fix: use JSON such as {"default": "NAME"} or {"ports": {"80": "NAME"}}. [check invalid]
            passed
              ClusterIP: annotation external-dns.alpha.kubernetes.io/hostname is "https://example.com", so external-dns would create no record for it. To fix: use bare host names, with at most 63 bytes between dots. [check invalid]"#]]);
}

#[test]
fn conflict_finds_a_port_that_every_possible_provider_misses() {
    let tls = |more: &str| {
        format!(
            "{{type: LoadBalancer, spec: {{ports: [{{name: web, port: 443}}]}}, annotations: {{$aws-ssl-cert: 'arn:a', {more}}}}}"
        )
    };
    Cluster::with("checks: {deprecated: ignore}")
        .create(&tls("$aws-ssl-ports: '443,https'"))
        .create(&tls("$aws-ssl-ports: '443,https', $aws-type: nlb-ip"))
        .create(&tls("$aws-ssl-ports: web, $aws-type: nlb-ip, $aws-healthcheck-port: traffic-port"))
        .create(&tls("$aws-target-group-attributes.80: a=b, $beta/port_443_no_probe_rule: 'true'"))
        .create(r#"{spec: {ports: [{port: 80}]}, annotations: {cloud.google.com/neg: '{"exposed_ports": {"80": {}, "81": {}}}'}}"#)
        .create(r#"{spec: {ports: []}, annotations: {cloud.google.com/neg: '{"exposed_ports": {"81": {}}}'}}"#)
        .says(expect![[r#"
            passed
            passed
              LoadBalancer: annotation $aws-ssl-ports names port https, which is not in spec.ports, so the AWS Load Balancer Controller would fail to reconcile the Service. To fix: correct the annotation, or add that port. [check conflict]
            passed
            passed
              LoadBalancer: annotation $aws-target-group-attributes.80 names port 80, which is not in spec.ports, so the AWS Load Balancer Controller would not apply it. To fix: correct the annotation, or add that port. [check conflict]
            passed
              ClusterIP: annotation cloud.google.com/neg names port 81, which is not in spec.ports, so GKE would fail to create its endpoint groups. To fix: correct the annotation, or add that port. [check conflict]
            passed"#]]);
}

#[test]
fn providers_that_agree_on_a_conflict_say_it_once() {
    Cluster::with("{providers: [aws-lbc, aws-legacy, gke], checks: {deprecated: ignore}}")
        .create("{type: LoadBalancer, spec: {loadBalancerSourceRanges: [0.0.0.0/0]}, annotations: {$beta/load-balancer-source-ranges: 192.0.2.0/24}}")
        .says(expect![[r#"
            passed
              LoadBalancer: annotation $beta/load-balancer-source-ranges has no effect beside spec.loadBalancerSourceRanges. To fix: keep the ranges in one place. [check conflict]"#]]);
}

const CREATE_ONLY: &str = "checks: {createOnly: deny, deprecated: ignore, conflict: ignore}";

#[test]
fn create_only_excuses_an_edit_that_builds_the_same() {
    Cluster::with(CREATE_ONLY)
        .having("{type: LoadBalancer, spec: {loadBalancerIP: 192.0.2.5}, annotations: {$aws-type: nlb-ip, $aws-internal: 'true', $aws-cross-zone-load-balancing-enabled: 'true'}}")
        .patch("annotations: {$aws-internal: '1'}")
        .patch("annotations: {$aws-internal: null, $aws-scheme: internal}")
        .patch("annotations: {$aws-type: external, $aws-nlb-target-type: ip}")
        .patch("annotations: {$aws-cross-zone-load-balancing-enabled: null, $aws-attributes: load_balancing.cross_zone.enabled=true}")
        .patch("annotations: {$beta/azure-load-balancer-internal: 'false', networking.gke.io/load-balancer-type: External}")
        .patch("annotations: {$beta/azure-pls-create: 'true', $beta/azure-pls-name: a}")
        .patch("annotations: {$aws-subnets: a, $aws-private-ipv4-addresses: 10.0.0.1}")
        .patch("{spec: {loadBalancerIP: null}, annotations: {metallb.io/loadBalancerIPs: 192.0.2.5}}")
        .patch("annotations: {metallb.universe.tf/loadBalancerIPs: 192.0.2.6}")
        .patch("annotations: {$beta/azure-load-balancer-internal: 'true'}")
        .patch("annotations: {$aws-attributes: null}")
        .says(expect![[r#"
            passed
            passed
            passed
            passed
            passed
            passed
            passed
            passed
            denied: LoadBalancer: annotation metallb.universe.tf/loadBalancerIPs is changed while the load balancer runs, so MetalLB would replace the load balancer or its address. To fix: undo that edit, or recreate the Service. [check createOnly]
            denied: LoadBalancer: annotation $beta/azure-load-balancer-internal is changed while the load balancer runs, so the Azure cloud provider would replace the load balancer or its address. To fix: undo that edit, or recreate the Service. [check createOnly]
            denied: LoadBalancer: annotation $aws-attributes is removed while the load balancer runs, so the AWS Load Balancer Controller would ignore the edit. To fix: keep the annotation, and set the value that you want. [check createOnly]"#]]);
}

#[test]
fn create_only_asks_the_providers_that_might_serve_the_service() {
    Cluster::with(CREATE_ONLY)
        .having("{type: LoadBalancer, annotations: {$aws-internal: 'true', $aws-subnets: a}}")
        .patch("annotations: {$aws-subnets: null, $aws-additional-resource-tags: a=1}")
        .patch("annotations: {$aws-internal: null, $aws-scheme: internal}")
        .having("{type: LoadBalancer, annotations: {$aws-type: nlb}}")
        .patch("annotations: {$aws-additional-resource-tags: a=1}")
        .having("{type: LoadBalancer, spec: {loadBalancerClass: io.cilium/l2-announcer}}")
        .patch("annotations: {metallb.io/address-pool: a}")
        .having("{type: LoadBalancer, spec: {loadBalancerClass: example.com/given-by-a-flag}}")
        .patch("annotations: {metallb.io/address-pool: a, $beta/azure-load-balancer-internal: 'true'}")
        .says(expect![[r#"
            passed
            denied: LoadBalancer: annotation $aws-internal is removed while the load balancer runs, so the AWS cloud provider would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]
            denied: LoadBalancer: annotation $aws-additional-resource-tags is added while the load balancer runs, so the AWS cloud provider would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]
            passed
            denied: LoadBalancer: annotation metallb.io/address-pool is added while the load balancer runs, so MetalLB would replace the load balancer or its address. To fix: undo that edit, or recreate the Service. [check createOnly]"#]]);
}

#[test]
fn create_only_lets_ignored_keys_go_with_the_load_balancer() {
    Cluster::with("checks: {createOnly: deny, misplaced: ignore}")
        .having("{type: LoadBalancer, annotations: {$aws-type: nlb-ip, $aws-name: a, load-balancer.hetzner.cloud/location: fsn1}}")
        .patch("{type: ClusterIP, annotations: {$aws-name: null, load-balancer.hetzner.cloud/location: null}}")
        .says(expect!["denied: ClusterIP: annotation $aws-name is removed while the load balancer runs, so the AWS Load Balancer Controller would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]"]);
}

#[test]
fn create_only_tells_an_authors_id_from_the_controllers() {
    Cluster::with(CREATE_ONLY)
        .having("type: LoadBalancer")
        .patch("annotations: {loadbalancer.openstack.org/load-balancer-id: a}")
        .patch("annotations: {loadbalancer.openstack.org/load-balancer-id: b}")
        .says(expect![[r#"
            passed
            denied: LoadBalancer: annotation loadbalancer.openstack.org/load-balancer-id is changed while the load balancer runs, so the OpenStack cloud controller would leave the old load balancer behind. To fix: undo that edit, or if the controller made it, ask an administrator to exempt its user. [check createOnly]"#]]);
}

#[test]
fn misplaced_only_warns_of_a_key_that_a_role_selects_on() {
    Cluster::with("{checks: {misplaced: mutate}, roles: {a: {annotationSelector: {matchLabels: {tailscale.com/funnel: 'true'}}}}}")
        .create("annotations: {tailscale.com/funnel: 'true', $aws-name: a}")
        .says(expect![[r#"
            patched: {"tailscale.com/funnel":"true"}
              ClusterIP: the policy removed annotation $aws-name, which is meant for LoadBalancer Services. [check misplaced]
              ClusterIP: annotation tailscale.com/funnel is meant for Ingresses, where the Tailscale operator reads it. To fix: remove it from this Service. [check misplaced]"#]]);
}

#[test]
fn the_keys_that_keep_a_service_private_are_neither_misplaced_nor_deprecated() {
    Cluster::with("{providers: [aws-lbc], rules: [{name: private, maxExposure: private}]}")
        .create("{type: LoadBalancer, annotations: {$aws-scheme: internal, $aws-internal: 'true'}}")
        .create("annotations: {$aws-type: nlb-ip, $aws-scheme: internal}")
        .says(expect![[r#"
            passed
            passed
              ClusterIP: annotation $aws-type is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. [check misplaced]"#]]);
}
