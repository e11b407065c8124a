//! How `report` checks the settings' `network` against the cluster, and follows traffic through it.

use serde_json::json;

use crate::init_network::{alb_class, gateway_at, ingress_at, route_to};
use crate::report::report;
use crate::{custom, object, service};

const BALANCER: &str = "type: LoadBalancer";
/// It admits everything, so that only a contradiction fails.
const RULES: &str = "providers: [aws-lbc, metallb]
approvals: [{namespace: '*', name: '*', owner: a, reason: b}]
rules: [{name: private, maxExposure: private}]";

#[test]
fn a_declaration_that_the_cluster_contradicts_fails_the_report() {
    let wan = custom("metallb.io/IPAddressPool", "a/wan", "spec: {addresses: [203.0.113.0/28]}");
    let public_gateway = gateway_at("edge/a", "gatewayClassName: web", "203.0.113.1");
    let asks = ingress_at("a/a", "web", "203.0.113.1")
        .replace("annotations: {}", "annotations: {alb.ingress.kubernetes.io/scheme: internet-facing}");
    let of_class =
        |class| service("a/a", "", &format!("{BALANCER}, loadBalancerClass: {class}"), "{ip: 203.0.113.1}");
    let of_pool = service(
        "a/a",
        "annotations: {metallb.io/ip-allocated-from-pool: lan}",
        BALANCER,
        "{ip: 203.0.113.1}",
    );
    for (network, objects, contradicted) in [
        ("ingressClasses: {web: private}", ingress_at("a/a", "web", "203.0.113.1"), "ingressClasses web"),
        ("ingressClasses: {web: private}", ingress_at("a/a", "web", "10.0.0.1"), ""),
        (
            "ingressClasses: {web: private}, privateRanges: [203.0.113.0/24]",
            ingress_at("a/a", "web", "203.0.113.1"),
            "",
        ),
        ("ingressClasses: {web: public}", ingress_at("a/a", "web", "10.0.0.1"), ""),
        ("ingressClasses: {web: private}", asks, ""),
        (
            "ingressClasses: {web: aws-lbc}",
            alb_class("spec: {scheme: internet-facing}"),
            "ingressClasses web",
        ),
        ("ingressClasses: {web: aws-lbc}", alb_class("spec: {}"), ""),
        (
            "gatewayClasses: {web: private}, gateways: {edge/a: public}",
            public_gateway.clone(),
            "gatewayClasses web",
        ),
        ("gateways: {edge/a: private}", public_gateway.clone(), "gateways edge/a"),
        ("gatewayClasses: {web: public}", public_gateway.clone(), "gateways edge/a"),
        ("gateways: {edge/a: public}", public_gateway, ""),
        (
            "loadBalancerClasses: {a.example/b: private}",
            of_class("a.example/b"),
            "loadBalancerClasses a.example/b",
        ),
        ("pools: {wan: private}", wan.clone(), "pools wan"),
        ("pools: {lan: private}", wan.clone(), "pools wan"),
        ("pools: {wan: {level: public, serviceSelector: {matchLabels: {a: b}}}}", wan.clone(), "pools wan"),
        ("pools: {wan: public}", wan, ""),
        ("pools: {lan: private}", of_pool, "pools lan"),
        ("defaults: {aws-lbc: private}", of_class("service.k8s.aws/nlb"), "defaults aws-lbc"),
    ] {
        let providers = if network.starts_with("pools") { "metallb" } else { "aws-lbc" };
        let settings = format!("{}\nnetwork: {{{network}}}", RULES.replace("aws-lbc, metallb", providers));
        let ran = report("--format json", &settings, &objects);
        let found = ran.json()["contradictions"].as_array().unwrap().clone();
        let found = found
            .iter()
            .map(|it| format!("{} {}", it["setting"].as_str().unwrap(), it["name"].as_str().unwrap()));
        assert_eq!(String::from_iter(found).trim_start_matches("network."), contradicted, "{network}");
        assert_eq!(ran.code, i32::from(!contradicted.is_empty()), "{network}");
    }
}

#[test]
fn the_text_names_the_declaration_and_the_evidence() {
    let settings = format!("{RULES}\nnetwork: {{ingressClasses: {{web: private}}}}");
    let text = report("", &settings, &ingress_at("a/a", "web", "203.0.113.1")).stdout;
    assert!(
        text.contains(
            "network.ingressClasses: web  is not private: Ingress a/a: its status has the public address"
        ),
        "{text}"
    );
}

#[test]
fn a_route_is_as_open_as_its_gateway_really_is() {
    let listeners =
        custom("gateway.networking.k8s.io/ListenerSet", "edge/more", "spec: {parentRef: {name: a}}");
    let objects = [
        gateway_at("edge/a", "gatewayClassName: web", "203.0.113.1"),
        route_to("edge/beside", "edge/a"),
        route_to("shop/apart", "edge/a"),
        route_to("shop/dangling", "edge/gone"),
        listeners,
        object("HTTPRoute", "edge/via", "", "parentRefs: [{kind: ListenerSet, name: more}]", ""),
    ];
    let ran = report("--format json", "{}", &objects.concat());
    assert_eq!(ran.each("/exposed", "name"), ["a", "beside", "more", "via", "apart", "dangling"]);
    assert_eq!(ran.json()["exposure"], json!({"public": 5, "unknown": 1, "restricted": 0, "private": 0}));
    assert_eq!((ran.code, &ran.json()["exposed"][1]["through"]), (0, &json!(["Gateway edge/a"])));
}

#[test]
fn only_a_private_load_balancer_behind_it_makes_a_public_class_private() {
    let settings = "providers: [metallb]\nnetwork: {ingressClasses: {web: public}}";
    let ingress = ingress_at("a/a", "web", "10.0.0.1");
    for (behind, public) in [(String::new(), 1), (service("a/proxy", "", BALANCER, "{ip: 10.0.0.1}"), 0)] {
        assert_eq!(
            report("--format json", settings, &(behind + &ingress)).json()["exposure"]["public"],
            public
        );
    }
}

#[test]
fn every_kind_shows_its_hosts_and_what_it_leads_to() {
    let action = r#"alb.ingress.kubernetes.io/actions.a: '{"forwardConfig": {"targetGroups": [{"serviceName": "blue"}]}}'"#;
    let by_action = "defaultBackend: {service: {name: a, port: {name: use-annotation}}}";
    let rule = "match: 'Host(`a.example`) && PathPrefix(`/b`)', services: [{name: web, namespace: other}]";
    for (object, hosts, leads_to) in [
        (service("a/a", "", "type: LoadBalancer, selector: {app: db}", ""), json!([]), "Pods app=db on 80"),
        (object("Ingress", "a/a", action, by_action, ""), json!([]), "Service a/blue"),
        (
            custom("traefik.io/IngressRoute", "a/a", &format!("spec: {{routes: [{{{rule}}}]}}")),
            json!(["a.example"]),
            "Service other/web",
        ),
        (
            custom("route.openshift.io/Route", "a/a", "spec: {host: a.example, to: {name: web}}"),
            json!(["a.example"]),
            "Service a/web",
        ),
        (
            custom(
                "projectcontour.io/HTTPProxy",
                "a/a",
                "spec: {virtualhost: {fqdn: a.example}, includes: [{name: b}]}",
            ),
            json!(["a.example"]),
            "HTTPProxy a/b",
        ),
        (
            custom(
                "networking.istio.io/VirtualService",
                "a/a",
                "spec: {hosts: [a.example], gateways: [b/c], http: [{route: [{destination: {host: web}}]}]}",
            ),
            json!(["a.example"]),
            "web",
        ),
        (
            custom(
                "networking.cfargotunnel.com/TunnelBinding",
                "a/a",
                "subjects: [{name: web, spec: {fqdn: a.example}}]",
            ),
            json!(["a.example"]),
            "Service a/web",
        ),
    ] {
        let shown = report("--format json", "{}", &object).json()["exposed"][0].clone();
        assert_eq!((&shown["hosts"], &shown["leadsTo"]), (&hosts, &json!([leads_to])), "{object}");
    }
}
