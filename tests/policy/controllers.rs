//! Where a controller does something other than a key's name suggests.

use expect_test::expect;

use crate::support::Cluster;

#[test]
fn a_key_whose_change_is_applied_can_have_its_removal_ignored() {
    Cluster::with("{providers: [hetzner], checks: {createOnly: deny}}")
        .having("{type: LoadBalancer, annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: 'true'}}")
        .patch("annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: null}")
        .patch("annotations: {load-balancer.hetzner.cloud/uses-proxyprotocol: 'false'}")
        .says(expect![[r#"
            denied: LoadBalancer: annotation load-balancer.hetzner.cloud/uses-proxyprotocol is removed while the load balancer runs, so the Hetzner cloud controller would ignore the edit. To fix: keep the annotation, and set the value that you want. [check createOnly]
            passed"#]]);
}

#[test]
fn a_classic_load_balancer_takes_new_tags_and_subnets_but_loses_no_tag() {
    Cluster::with("{providers: [aws-legacy], checks: {createOnly: deny}}")
        .having("{type: LoadBalancer, annotations: {$aws-additional-resource-tags: a=1, $aws-subnets: a}}")
        .patch("annotations: {$aws-additional-resource-tags: a=2, $aws-subnets: b}")
        .patch("annotations: {$aws-additional-resource-tags: null}")
        .says(expect![[r#"
            passed
            denied: LoadBalancer: annotation $aws-additional-resource-tags is removed while the load balancer runs, so the AWS cloud provider would ignore the edit. To fix: keep the annotation, and set the value that you want. [check createOnly]"#]]);
}

#[test]
fn the_older_gke_subnet_key_is_a_key_of_its_own() {
    Cluster::with("{providers: [gke], checks: {createOnly: deny, deprecated: deny}}")
        .create("{type: LoadBalancer, annotations: {networking.gke.io/load-balancer-type: Internal, networking.gke.io/internal-load-balancer-subnet: a}}")
        .patch("annotations: {networking.gke.io/internal-load-balancer-subnet: null, networking.gke.io/load-balancer-subnet: a}")
        .says(expect![[r#"
            passed
            denied: LoadBalancer: annotation networking.gke.io/internal-load-balancer-subnet is removed while the load balancer runs, so GKE would replace the load balancer or its address. To fix: undo that edit, or recreate the Service. [check createOnly]"#]]);
}

#[test]
fn providers_that_share_a_conflict_report_it_once() {
    Cluster::with("{providers: [aws-lbc, gke, oci], checks: {conflict: deny, deprecated: ignore}}")
        .create("{type: LoadBalancer, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}}")
        .patch("spec: {loadBalancerSourceRanges: [0.0.0.0/0]}")
        .says(expect![[r#"
            passed
            denied: LoadBalancer: annotation $beta/load-balancer-source-ranges has no effect beside spec.loadBalancerSourceRanges. To fix: keep the ranges in one place. [check conflict]"#]]);
}

#[test]
fn an_invented_external_dns_key_passes_and_a_misspelt_one_does_not() {
    Cluster::with("checks: {unknown: deny}")
        .create("annotations: {external-dns.alpha.kubernetes.io/external: 'true'}")
        .create("annotations: {external-dns.alpha.kubernetes.io/hostnmae: a.example.com}")
        .says(expect![[r#"
            passed
            denied: ClusterIP: annotation external-dns.alpha.kubernetes.io/hostnmae is not one that external-dns reads; did you mean external-dns.alpha.kubernetes.io/hostname? [check unknown]"#]]);
}

#[test]
fn app_protocol_hides_azures_probe_protocol_only_where_every_port_has_another() {
    let service = |protocol: &str, ports: &str| {
        format!(
            "{{type: LoadBalancer, annotations: {{$beta/azure-load-balancer-health-probe-protocol: {protocol}}}, spec: {{ports: [{ports}]}}}}"
        )
    };
    Cluster::with("{providers: [azure], checks: {conflict: deny}}")
        .create(&service("Tcp", "{port: 80, appProtocol: http}, {port: 443, appProtocol: https}"))
        .create(&service("tcp", "{port: 80, appProtocol: http}, {port: 22}"))
        .create(&service("http", "{port: 80, appProtocol: HTTP}"))
        .create(&service("tcp", "{port: 5432, appProtocol: postgresql}"))
        .says(expect![[r#"
            denied: LoadBalancer: annotation $beta/azure-load-balancer-health-probe-protocol has no effect, since each port's appProtocol wins over it. To fix: change those, or use $beta/port_PORT_health-probe_protocol. [check conflict]
            passed
            passed
            passed"#]]);
}

#[test]
fn a_tailscale_host_name_needs_a_service_that_is_on_the_tailnet() {
    Cluster::with("{providers: [tailscale], checks: {conflict: deny}}")
        .create("annotations: {tailscale.com/hostname: web}")
        .create("annotations: {tailscale.com/hostname: web, tailscale.com/expose: 'true'}")
        .create("{type: LoadBalancer, annotations: {tailscale.com/hostname: web}, spec: {loadBalancerClass: tailscale}}")
        .says(expect![[r#"
            denied: ClusterIP: annotation tailscale.com/hostname has no effect, since nothing puts this Service on the tailnet. To fix: add tailscale.com/expose, or remove it. [check conflict]
            passed
            passed"#]]);
}

#[test]
fn an_older_alibaba_spelling_needs_what_the_current_one_needs() {
    Cluster::with("{providers: [alibaba], checks: {conflict: deny, deprecated: ignore}}")
        .create("{type: LoadBalancer, annotations: {$beta/alicloud-loadbalancer-acl-id: a}}")
        .create("{type: LoadBalancer, annotations: {$beta/alibaba-cloud-loadbalancer-acl-id: a, $beta/alicloud-loadbalancer-acl-status: 'on'}}")
        .says(expect![[r#"
            denied: LoadBalancer: annotation $beta/alicloud-loadbalancer-acl-id has no effect without $beta/alibaba-cloud-loadbalancer-acl-status. To fix: add that key. [check conflict]
            passed"#]]);
}

#[test]
fn hetzner_reads_a_health_checks_protocol_in_any_case() {
    Cluster::with("{providers: [hetzner], checks: {conflict: deny}}")
        .create("{type: LoadBalancer, annotations: {load-balancer.hetzner.cloud/health-check-protocol: Http, load-balancer.hetzner.cloud/health-check-http-path: /up}}")
        .says(expect!["passed"]);
}
