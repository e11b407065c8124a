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
              check misplaced (ClusterIP): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here
            passed
              check misplaced (Pod): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here
              check misplaced (Pod): annotation services.k8s.aws/read-only is meant for ACK resources, where ACK reads it; remove it here
            passed
            patched: {"$aws-name":"a"}
              check misplaced (ClusterIP): stripped annotation $aws-subnets, which is meant for LoadBalancer Services"#]]);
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
              check invalid (LoadBalancer): annotation metallb.io/loadBalancerIPs is "10.0.0", so MetalLB would assign no address; use a comma-separated list of at most 2, each item an IP address
              check invalid (LoadBalancer): annotation $beta/azure-load-balancer-internal is "True", so the Azure cloud provider would create a public load balancer; use "true" or "false"
            passed
            passed
              check invalid (LoadBalancer): annotation $aws-internal is "0.0.0.0/0", so the AWS Load Balancer Controller would fail to reconcile the Service; use "true" or "false"
              check deprecated (LoadBalancer): annotation $aws-internal is deprecated; use $aws-scheme
            passed"#]]);
}

#[test]
fn unknown_names_the_likely_key() {
    Cluster::with("{}")
        .create("{type: LoadBalancer, annotations: {$aws-schema: a, $aws-wholly-new-thing: a, Networking.gke.io/Load-Balancer-Type: a, $beta/other-cloud: a}}")
        .create("labels: {$aws-scheme: internal, helm.sh/chart: a, service.kubernetes.io/service-proxy-name: a}")
        .says(expect![[r#"
            passed
              check unknown (LoadBalancer): annotation Networking.gke.io/Load-Balancer-Type is not one that GKE reads; did you mean networking.gke.io/load-balancer-type?
              check unknown (LoadBalancer): annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme?
              check unknown (LoadBalancer): annotation $aws-wholly-new-thing is not one that the AWS Load Balancer Controller reads; correct or remove it
            passed
              check unknown (ClusterIP): label $aws-scheme is read by the AWS Load Balancer Controller only as an annotation; move it there"#]]);
}

#[test]
fn conflict_looks_at_keys_and_fields() {
    Cluster::with("checks: {conflict: deny}")
        .create("{type: LoadBalancer, annotations: {$aws-type: external}}")
        .create("{type: LoadBalancer, annotations: {metallb.io/loadBalancerIPs: 192.0.2.1}}")
        .patch("spec: {loadBalancerIP: 192.0.2.1}")
        .says(expect![[r#"
            denied: check conflict (LoadBalancer): annotation $aws-type: no controller claims the Service unless the chart's webhook gives it a class; set $aws-nlb-target-type to ip or instance
            passed
            denied: check conflict (LoadBalancer): annotation metallb.io/loadBalancerIPs: MetalLB assigns no address beside spec.loadBalancerIP; remove that field"#]]);
}

#[test]
fn create_only_counts_adding_changing_and_removing_on_a_live_service() {
    Cluster::with("checks: {createOnly: deny, deprecated: ignore}")
        .having("{type: LoadBalancer, annotations: {$aws-scheme: internal, metallb.universe.tf/address-pool: a}}")
        .patch("annotations: {$aws-scheme: internet-facing, $aws-name: a, metallb.universe.tf/address-pool: null}")
        .patch("annotations: {metallb.universe.tf/address-pool: null, metallb.io/address-pool: a}")
        .patch("annotations: {$aws-healthcheck-port: http, kube-vip.io/loadbalancerIPs: 192.0.2.1}")
        .says(expect![[r#"
            denied: 3 findings:
            - check createOnly (LoadBalancer): annotation metallb.universe.tf/address-pool is removed on a live load balancer, so MetalLB would ignore the edit; undo that, or recreate the Service
            - check createOnly (LoadBalancer): annotation $aws-name is added on a live load balancer, so the AWS Load Balancer Controller would ignore the edit; undo that, or recreate the Service
            - check createOnly (LoadBalancer): annotation $aws-scheme is changed on a live load balancer, so the AWS Load Balancer Controller would replace the load balancer or its address; undo that, or recreate the Service
            passed
            passed"#]]);
}
