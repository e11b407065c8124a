//! What the checks make of the smaller clouds, meshes and ingress controllers, with no providers listed.

use policy_host::request;

use crate::support::{object, policy, yaml};

const STRICT: &str =
    "checks: {misplaced: deny, invalid: deny, unknown: deny, conflict: deny, createOnly: deny}";
const INGRESS: &str = "apiVersion: networking.k8s.io/v1, kind: Ingress";

/// A LoadBalancer on port 443, with the prefixes of its annotations spelt out.
fn balancer(annotations: &str) -> String {
    let annotations = annotations
        .replace("$ali-", "$beta/alibaba-cloud-loadbalancer-")
        .replace("$exo-", "$beta/exoscale-loadbalancer-")
        .replace("$lin-", "$beta/linode-loadbalancer-")
        .replace("$scw-", "$beta/scw-loadbalancer-")
        .replace("$vul-", "$beta/vultr-loadbalancer-");
    format!(
        "{{spec: {{type: LoadBalancer, ports: [{{name: tls, port: 443}}]}}, annotations: {{{annotations}}}}}"
    )
}

/// `denied` is a text of the denial, or empty if the write is admitted.
fn judge(stored: Option<&str>, submitted: &str, denied: &str) {
    let request = request(&object(submitted), stored.map(object).as_ref());
    let denial = policy().validate(&yaml(STRICT), &request).unwrap().message;
    let is_right = denial.as_ref().map_or(denied.is_empty(), |it| !denied.is_empty() && it.contains(denied));
    assert!(is_right, "{stored:?} to {submitted}: expected {denied:?}, got {denial:?}");
}

#[test]
fn what_controllers_write_and_people_invent_is_admitted() {
    for submitted in [
        // Kuma, and the Tailscale operator.
        "annotations: {nginx.ingress.kubernetes.io/service-upstream: 'true', ingress.kubernetes.io/service-upstream: 'true'}",
        "{spec: {clusterIP: None}, labels: {tailscale.com/proxy-group: a, tailscale.com/managed: 'true'}}",
        "labels: {prometheus.io/scrape: 'true', sidecar.istio.io/inject: 'false', tailscale.com/proxy-class: a}",
        "annotations: {prometheus.io/scrape: 'false', prometheus.io/port2: '1', prometheus.io/host: a, prometheus.io.scrape: 'true'}",
        "annotations: {traefik.ingress.kubernetes.io/service.serversScheme: h2c, kubernetes.io/ingress.class: a}",
        "annotations: {example.com/read-timeout: a, nginx.org/load-balance: a, example.com/upstream-policy: a}",
        "{type: ExternalName, annotations: {tailscale.com/tailnet-fqdn: a.b.ts.net.}}",
        &format!(
            "{{{INGRESS}, annotations: {{nginx.ingress.kubernetes.io/ssl-redirect: 'true', tailscale.com/tags: 'tag:a'}}}}"
        ),
        &format!(
            "{{{INGRESS}, annotations: {{ingress.kubernetes.io/ssl-passthrough: 'true', haproxy.org/timeout-client: 1s}}}}"
        ),
        &balancer("$ali-only-in-the-managed-build: a, $ali-hostname: '', $scw-proxy-protocol-v2: '*'"),
    ] {
        judge(None, submitted, "");
    }
}

#[test]
fn mistakes_are_named() {
    for (submitted, denied) in [
        ("annotations: {tailscale.com/funnel: 'true'}", "Ingresses"),
        (
            "annotations: {tailscale.com/expose: 'true', tailscale.com/hostname: a.b}",
            "letters, digits and hyphens",
        ),
        ("annotations: {konghq.com/strip-path: 'true'}", "Ingresses"),
        ("annotations: {balancer.linkerd.io/failure-accrual-consecutive-max-failures: '3'}", "no effect"),
        (
            "{spec: {trafficDistribution: PreferClose}, annotations: {networking.istio.io/traffic-distribution: PreferSameNode}}",
            "spec.trafficDistribution",
        ),
        (
            &format!(
                "{{{INGRESS}, annotations: {{traefik.ingress.kubernetes.io/service.sticky.cookie: 'true'}}}}"
            ),
            "misplaced",
        ),
        (&balancer("projectcontour.io/upstream-protocol.h2: '8443'"), "8443"),
        (&balancer("$ali-protocol-port: 'https:8443'"), "8443"),
        (&balancer("$ali-proxy-protocol: 'true'"), r#""on""#),
        (&balancer("$exo-service-sks-nodepool-name: a"), "sks-cluster-name"),
        (&balancer(r#"$lin-firewall-acl: '{"ipv4": ["192.0.2.0/24"]}'"#), "allowList"),
        (&balancer("$scw-private: 'true', $scw-ip-ids: a"), "static address"),
        (&balancer("$vul-sticky-session-enabled: 'on'"), "cookie-name"),
    ] {
        judge(None, submitted, denied);
    }
}

#[test]
fn adding_changing_and_removing_a_key_differ() {
    for (stored, submitted, denied) in [
        ("", "$ali-address-type: intranet", "refuse"),
        ("", "$ali-address-type: internet", ""),
        ("$beta/alicloud-loadbalancer-address-type: intranet", "$ali-address-type: intranet", ""),
        ("$ali-scheduler: rr", "$ali-scheduler: wrr", ""),
        ("$ali-acl-status: 'on', $ali-acl-id: a", "", "ignore"),
        ("$ali-acl-status: 'on', $ali-acl-id: a", "$ali-acl-status: 'off'", ""),
        ("", "$scw-private: 'true'", "replace"),
        ("", "$scw-private: 'false'", ""),
        ("", "$scw-id: fr-par-1/a", ""),
        ("", "$exo-id: a, $exo-service-instancepool-id: b", ""),
        ("$lin-nodebalancer-id: '1'", "$lin-nodebalancer-id: '2'", "replace"),
        ("$lin-nodebalancer-id: '1'", "", ""),
        ("", "$lin-frontend-subnet-id: '1'", "behind"),
        ("$vul-firewall-rules: '192.0.2.0/24,443'", "", "ignore"),
    ] {
        judge(Some(&balancer(stored)), &balancer(submitted), denied);
    }
}
