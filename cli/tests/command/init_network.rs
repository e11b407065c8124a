//! The `network` that `init` writes.

use serde_json::{Value, json};

use crate::init::init;
use crate::report::report;
use crate::{custom, object, service};

const NLB: &str = "a.elb.eu-west-1.amazonaws.com";

/// With its text, once `report` has found nothing that contradicts it or lacks an approval.
fn network(provider: &str, objects: &[String]) -> (Value, String) {
    let objects = service("a/plain", "", "", "") + &objects.concat();
    let ran = init(&format!("--providers {provider}"), &objects);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let reported = report("--format json", &ran.stdout, &objects);
    assert_eq!(reported.json()["contradictions"], json!([]), "{}", ran.stdout);
    assert!(reported.each("/exposed", "approvalState").iter().all(|it| it == "approved"), "{}", ran.stdout);
    (serde_saphyr::from_str::<Value>(&ran.stdout).unwrap()["network"].clone(), ran.stdout)
}

pub fn ingress_at(name: &str, class: &str, address: &str) -> String {
    let key = if address.ends_with(".com") { "hostname" } else { "ip" };
    let status = format!("loadBalancer: {{ingress: [{{{key}: {address}}}]}}");
    object("Ingress", name, "", &format!("ingressClassName: {class}"), &status)
}

pub fn gateway_at(name: &str, spec: &str, address: &str) -> String {
    object("Gateway", name, "", spec, &format!("addresses: [{{value: {address}}}]"))
}

pub fn route_to(name: &str, parent: &str) -> String {
    let (namespace, gateway) = parent.split_once('/').unwrap();
    object("HTTPRoute", name, "", &format!("parentRefs: [{{namespace: {namespace}, name: {gateway}}}]"), "")
}

pub fn alb_class(parameters: &str) -> String {
    let spec = "spec: {controller: ingress.k8s.aws/alb, parameters: {kind: IngressClassParams, name: own}}";
    custom("networking.k8s.io/IngressClass", "web", spec)
        + &custom("elbv2.k8s.aws/IngressClassParams", "own", parameters)
}

fn balancer(scheme: &str) -> String {
    let metadata = format!("annotations: {{service.beta.kubernetes.io/aws-load-balancer-scheme: {scheme}}}");
    let spec =
        "type: LoadBalancer, loadBalancerClass: service.k8s.aws/nlb, selector: {istio: edge, app: proxy}";
    service("edge/proxy", &metadata, spec, &format!("{{hostname: {NLB}}}"))
}

#[test]
fn a_class_goes_by_its_members_addresses_and_the_services_behind_those() {
    let at = |address| ingress_at("a/a", "web", address);
    let own_key = at("10.0.0.1")
        .replace("annotations: {}", "annotations: {alb.ingress.kubernetes.io/scheme: internal}");
    for (objects, level, evidence) in [
        (vec![at("203.0.113.1")], "public", "Ingress a/a: its status has the public address 203.0.113.1"),
        (vec![at("10.0.0.1")], "private", "Ingress a/a: its status has the private address 10.0.0.1"),
        (vec![at("10.0.0.1"), ingress_at("a/b", "web", "203.0.113.1")], "public", "Ingress a/b"),
        (vec![at(NLB), balancer("internal")], "private", "is that of Service edge/proxy, which is private"),
        (
            vec![at(NLB), balancer("internet-facing")],
            "public",
            "is that of Service edge/proxy, which is public",
        ),
        (vec![at(NLB)], "public", "cannot tell"),
        (vec![at("10.0.0.1"), ingress_at("a/b", "web", NLB)], "public", "cannot tell"),
        (
            vec![at("10.0.0.1"), service("a/np", "", "type: NodePort, clusterIP: 10.0.0.1", "")],
            "public",
            "cannot tell",
        ),
        (
            vec![at("10.0.0.1"), custom("Node", "one", "status: {addresses: [{address: 10.0.0.1}]}")],
            "public",
            "cannot tell",
        ),
        (vec![own_key], "public", "cannot tell"),
        (
            vec![custom("networking.k8s.io/IngressClass", "web", "spec: {controller: example.com/a}")],
            "public",
            "nothing uses it",
        ),
    ] {
        let (network, text) = network("aws-lbc", &objects);
        assert_eq!(network["ingressClasses"], json!({"web": level}), "{text}");
        assert!(text.lines().any(|line| line.starts_with("    web: ") && line.contains(evidence)), "{text}");
    }
}

#[test]
fn a_class_goes_by_its_controller_and_parameters_first() {
    let class = |spec| custom("networking.k8s.io/IngressClass", "web", &format!("spec: {{{spec}}}"));
    for (objects, provider, level) in [
        (class("controller: ingress.k8s.aws/alb"), "aws-lbc", "aws-lbc"),
        (class("controller: ingress.k8s.aws/alb"), "azure", "public"),
        (class("controller: ingress.k8s.aws/alb, parameters: {name: unseen}"), "aws-lbc", "public"),
        (alb_class("spec: {}"), "aws-lbc", "aws-lbc"),
        (alb_class("spec: {scheme: internal}"), "aws-lbc", "private"),
        (alb_class("spec: {scheme: internet-facing}"), "aws-lbc", "public"),
        (alb_class("spec: {group: {name: shared}}"), "aws-lbc", "public"),
        (class("controller: azure/application-gateway"), "azure", "azure"),
        (
            class("controller: ngrok.com/ingress-controller") + &ingress_at("a/a", "web", "10.0.0.1"),
            "azure",
            "public",
        ),
    ] {
        let (network, text) = network(provider, &[objects]);
        assert_eq!(network["ingressClasses"], json!({"web": level}), "{text}");
    }
    let spec = "spec: {controllerName: gateway.k8s.aws/alb, parametersRef: {namespace: a, name: own}}";
    let objects = [
        custom("gateway.networking.k8s.io/GatewayClass", "alb", spec),
        custom("gateway.k8s.aws/LoadBalancerConfiguration", "a/own", "spec: {scheme: internal}"),
    ];
    assert_eq!(network("aws-lbc", &objects).0, json!({"gatewayClasses": {"alb": "private"}}));
}

#[test]
fn a_class_that_the_policy_knows_is_not_declared() {
    let objects = [
        object("Ingress", "a/inner", "kubernetes.io/ingress.class: gce-internal", "", ""),
        object("Ingress", "a/classless", "", "", ""),
        object("Gateway", "a/a", "", "gatewayClassName: gke-l7-rilb", ""),
    ];
    assert_eq!(network("gke", &objects).0, json!({}));
    assert_eq!(network("azure", &objects[1..]).0, json!({"ingressClasses": {"": "public"}}));
}

#[test]
fn a_private_gateway_is_declared_only_where_other_namespaces_attach_to_it() {
    let objects = [
        gateway_at("edge/public", "gatewayClassName: outer", "203.0.113.1"),
        gateway_at("edge/shared", "gatewayClassName: inner", "10.0.0.1"),
        gateway_at("team/own", "gatewayClassName: inner", "10.0.0.2"),
        gateway_at("edge/odd", "gatewayClassName: outer", "10.0.0.3"),
        object("Gateway", "edge/pending", "", "gatewayClassName: new", ""),
        route_to("shop/a", "edge/shared"),
        route_to("shop/b", "edge/odd"),
        route_to("team/a", "team/own"),
        route_to("edge/a", "edge/public"),
    ];
    let (network, text) = network("azure", &objects);
    assert_eq!(network["gatewayClasses"], json!({"inner": "private", "outer": "public", "new": "public"}));
    assert_eq!(
        network["gateways"],
        json!({"edge/public": "public", "edge/shared": "private", "edge/odd": "private", "edge/pending": "public"})
    );
    assert_eq!(text.matches("{kind: HTTPRoute, ").count(), 1, "{text}");
    assert!(text.contains("Gateway edge/odd would be denied as new"), "{text}");
}

#[test]
fn istios_gateway_goes_by_the_service_of_the_pods_that_it_selects() {
    for (scheme, level) in [("internal", "private"), ("internet-facing", "public")] {
        let objects = [
            balancer(scheme),
            custom("networking.istio.io/Gateway", "edge/main", "spec: {selector: {istio: edge}}"),
            custom("networking.istio.io/VirtualService", "shop/www", "spec: {gateways: [edge/main]}"),
        ];
        assert_eq!(network("aws-lbc", &objects).0, json!({"gateways": {"edge/main": level}}));
    }
}

#[test]
fn a_pool_goes_by_its_ranges_and_keeps_its_selector() {
    let metallb = |name, spec| {
        custom("metallb.io/IPAddressPool", &format!("metallb/{name}"), &format!("spec: {{{spec}}}"))
    };
    let objects = [
        metallb("lan", "addresses: [10.0.0.0/24, 192.168.1.10-192.168.1.20]"),
        metallb("mixed", "addresses: [10.1.0.0/24, 203.0.113.0/28], serviceAllocation: {namespaces: [edge]}"),
        metallb(
            "either",
            "addresses: [198.51.100.0/28], serviceAllocation: {serviceSelectors: [{matchLabels: {a: b}}, {}]}",
        ),
    ];
    let in_edge = json!({"matchExpressions": [{"key": "io.kubernetes.service.namespace", "operator": "In", "values": ["edge"]}]});
    assert_eq!(
        network("metallb", &objects).0["pools"],
        json!({"lan": "private", "mixed": {"level": "public", "serviceSelector": in_edge}, "either": "public"})
    );

    let spec = "spec: {blocks: [{start: 203.0.113.1, stop: 203.0.113.9}], serviceSelector: {matchLabels: {wan: 'yes'}}}";
    assert_eq!(
        network("cilium", &[custom("cilium.io/CiliumLoadBalancerIPPool", "wan", spec)]).0["pools"],
        json!({"wan": {"level": "public", "serviceSelector": {"matchLabels": {"wan": "yes"}}}})
    );
    let calico = |name, uses| {
        custom(
            "crd.projectcalico.org/IPPool",
            name,
            &format!("spec: {{cidr: 10.0.0.0/24, allowedUses: [{uses}]}}"),
        )
    };
    assert_eq!(
        network("calico", &[calico("lan", "LoadBalancer"), calico("pods", "Workload")]).0["pools"],
        json!({"lan": "private"})
    );
    let kube_vip =
        custom("ConfigMap", "kube-system/kubevip", "data: {cidr-global: 0.0.0.0/32, search-order: desc}");
    assert_eq!(network("kube-vip", &[kube_vip]).0["pools"], json!({"cidr-global": "public"}));
}

#[test]
fn pools_that_were_not_given_may_hold_a_public_one() {
    let stored = service(
        "a/db",
        "annotations: {metallb.io/ip-allocated-from-pool: lan}",
        "type: LoadBalancer",
        "{ip: 10.0.0.9}",
    );
    assert_eq!(network("metallb", &[stored]).0["pools"], json!({"lan": "private", "any-other": "public"}));
}

#[test]
fn a_class_of_service_that_no_provider_serves_is_declared() {
    let stored =
        service("a/a", "", "type: LoadBalancer, loadBalancerClass: example.com/own", "{ip: 10.0.0.9}");
    assert_eq!(
        network("aws-lbc", &[stored, balancer("internal")]).0,
        json!({"loadBalancerClasses": {"example.com/own": "private"}})
    );
}
