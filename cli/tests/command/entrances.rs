//! Ingresses, Gateways and routes in `check`, `fix`, `report` and `init`.

use serde_json::{Value, json};

use crate::{Ran, object, run, service};

const SETTINGS: &str = "providers: [aws-lbc]
network:
  ingressClasses: {alb: aws-lbc, inside: private, outside: public}
  gatewayClasses: {inside: private}
  gateways: {edge/public: public}
  privateRanges: [198.51.100.0/24]
rules: [{name: private, maxExposure: private}]
";
const INTERNET_FACING: &str = "alb.ingress.kubernetes.io/scheme: internet-facing";

fn ingress(annotations: &str, spec: &str) -> String {
    object("Ingress", "shop/web", annotations, spec, "")
}

fn class(name: &str, is_default: &str, created: &str) -> String {
    format!(
        "---\napiVersion: networking.k8s.io/v1\nkind: IngressClass\nmetadata: {{name: {name}, creationTimestamp: {created}, \
         annotations: {{ingressclass.kubernetes.io/is-default-class: '{is_default}'}}}}\n"
    )
}

fn with_stored(command: &str, manifests: &str, stored: &str) -> Ran {
    run(
        &format!("{command} --settings s.yaml --old old.yaml m.yaml"),
        &[("s.yaml", &SETTINGS), ("m.yaml", &manifests), ("old.yaml", &stored)],
    )
}

/// Of the first manifest.
fn level(manifests: &str, stored: &str) -> Value {
    with_stored("check --format json", manifests, stored).json()["objects"][0]["exposure"]["level"].clone()
}

fn report(flags: &str, settings: &str, objects: &str) -> Ran {
    run(
        format!("report --settings s.yaml m.yaml {flags}").trim(),
        &[("s.yaml", &settings), ("m.yaml", &objects)],
    )
}

#[test]
fn check_shows_every_entrance() {
    let route = object("HTTPRoute", "shop/www", "", "parentRefs: [{namespace: edge, name: public}]", "");
    let ran = with_stored("check", &(ingress("", "ingressClassName: inside") + &route), "");
    assert_eq!(ran.code, 1);
    for line in
        ["Ingress shop/web: unchanged", "exposure: private", "HTTPRoute shop/www: denied", "edge/public"]
    {
        assert!(ran.stdout.contains(line), "{line}: {}", ran.stdout);
    }
}

#[test]
fn a_new_ingress_without_a_class_takes_the_default_one() {
    let (classless, default) = (ingress("", ""), class("inside", "true", "null"));
    assert_eq!(level(&classless, ""), "unknown");
    assert_eq!(level(&classless, &default), "private");
    assert_eq!(level(&(classless.clone() + &default), ""), "private");
    assert_eq!(level(&classless.replace("spec: {}\n", ""), &default), "private");

    assert_eq!(level(&classless, &class("inside", "True", "null")), "unknown");
    assert_eq!(level(&(classless.clone() + &class("inside", "false", "null")), &default), "unknown");
    assert_eq!(level(&ingress("", "ingressClassName: outside"), &default), "public");
    assert_eq!(level(&ingress("kubernetes.io/ingress.class: ''", ""), &default), "unknown");
    assert_eq!(level(&classless, &(classless.clone() + &default)), "unknown", "an update gets no class");
    assert_eq!(
        level(&classless, &(ingress("", "ingressClassName: inside") + &default)),
        "private",
        "it keeps the default"
    );
    assert_eq!(level(&classless, &(ingress("", "ingressClassName: outside") + &default)), "unknown");
}

#[test]
fn of_several_defaults_the_newest_counts_and_then_the_first_by_name() {
    let (earlier, later) = ("'2025-01-01T00:00:00Z'", "'2026-01-01T00:00:00Z'");
    for (inside, outside, expected) in [
        (earlier, later, "public"),
        (later, earlier, "private"),
        (later, later, "private"),
        (later, "null", "public"),
    ] {
        let classes = class("outside", "true", outside) + &class("inside", "true", inside);
        assert_eq!(level(&ingress("", ""), &classes), expected, "{inside} {outside}");
    }
}

#[test]
fn fix_repairs_by_the_default_class_and_does_not_write_it() {
    let ran = with_stored("fix", &ingress("", ""), &class("alb", "true", "null"));
    let fixed: Value = serde_saphyr::from_str(&ran.stdout).unwrap();
    assert_eq!(fixed["metadata"]["annotations"], json!({"alb.ingress.kubernetes.io/scheme": "internal"}));
    assert_eq!(fixed["spec"], json!({}));
}

#[test]
fn a_template_that_holds_an_entrance_gets_a_hint() {
    let template = ingress("", "").replace("web", "{{ .Release.Name }}");
    let ran = run("check .", &[("chart/ingress.yaml", &template)]);
    assert!(ran.stderr.contains("this template holds an Ingress"), "{}", ran.stderr);
}

#[test]
fn report_counts_and_lists_every_kind() {
    let objects = [
        service("shop/cart", "", "", ""),
        object("Ingress", "shop/inner", "", "ingressClassName: inside", ""),
        object("Ingress", "shop/web", INTERNET_FACING, "ingressClassName: alb", ""),
        object("Gateway", "edge/public", "", "gatewayClassName: other", ""),
        object("HTTPRoute", "shop/www", "", "parentRefs: [{namespace: edge, name: public}]", ""),
        class("inside", "false", "null"),
    ]
    .concat();
    let ran = report("--format json", SETTINGS, &objects);
    assert_eq!(ran.json()["exposure"], json!({"public": 3, "unknown": 0, "restricted": 0, "private": 2}));
    assert_eq!(ran.json()["kinds"], json!({"Gateway": 1, "HTTPRoute": 1, "Ingress": 2, "Service": 1}));
    assert_eq!(ran.each("/exposed", "kind"), ["Gateway", "Ingress", "HTTPRoute"]);
    assert_eq!(ran.each("/namespaces", "public"), [2, 1]);
    let text = report("", SETTINGS, &objects).stdout;
    for line in
        ["5 entrances in 2 namespaces: 3 public", "1 HTTPRoute, 2 Ingresses, 1 Service.", "Ingress shop/web"]
    {
        assert!(text.contains(line), "{line}: {text}");
    }
}

#[test]
fn an_internet_facing_alb_is_public_whatever_else_is_known() {
    let annotated = format!("{INTERNET_FACING}, kubernetes.io/ingress.class: alb");
    let classic = service(
        "a/a",
        "annotations: {service.beta.kubernetes.io/aws-load-balancer-internal: 'true'}",
        "type: LoadBalancer",
        "",
    );
    for alb in [
        ingress(INTERNET_FACING, "ingressClassName: alb"),
        ingress(&annotated, ""),
        ingress(INTERNET_FACING, ""),
    ] {
        for settings in
            ["{}", "providers: [aws-lbc]", "providers: [eks-auto]", "providers: [aws-legacy]", SETTINGS]
        {
            for services in ["", &classic] {
                let ran = report("--format json", settings, &format!("{alb}{services}"));
                assert_eq!(ran.json()["exposure"]["public"], 1, "{settings}\n{alb}{services}{}", ran.stdout);
            }
        }
    }
}

#[test]
fn a_public_address_raises_an_ingress_or_a_gateway_and_a_private_one_alone_does_not_lower_it() {
    for (class, address, expected) in [
        ("inside", "203.0.113.1", "public"),
        ("inside", "198.51.100.1", "private"),
        ("other", "k8s-shop-1.eu-west-1.elb.amazonaws.com", "public"),
        ("other", "k8s-shop-1.elb.eu-west-1.amazonaws.com", "unknown"),
        ("other", "10.0.0.1", "unknown"),
    ] {
        let key = if address.ends_with(".com") { "hostname" } else { "ip" };
        let of_ingress = format!("loadBalancer: {{ingress: [{{{key}: {address}}}]}}");
        let objects = object("Ingress", "a/a", "", &format!("ingressClassName: {class}"), &of_ingress)
            + &object(
                "Gateway",
                "a/a",
                "",
                &format!("gatewayClassName: {class}"),
                &format!("addresses: [{{value: {address}}}]"),
            );
        assert_eq!(report("--format json", SETTINGS, &objects).json()["exposure"][expected], 2, "{address}");
    }
}

#[test]
fn a_private_address_does_not_hide_public_node_ports() {
    let settings = "providers: [k3s]\nnetwork: {nodePorts: public}";
    let ran = report("--format json", settings, &service("a/a", "", "type: LoadBalancer", "{ip: 10.0.0.1}"));
    assert_eq!(ran.json()["exposure"]["public"], 1);
}

#[test]
fn init_admits_the_entrances_that_it_is_given() {
    let objects = service("a/a", "", "", "") + &ingress(INTERNET_FACING, "ingressClassName: alb");
    let ran = run("init --providers aws-lbc m.yaml", &[("m.yaml", &objects)]);
    assert!(
        ran.stdout.contains("- aws-lbc")
            && ran.stdout.contains("{kind: Ingress, namespace: shop, name: web,"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
    assert_eq!(
        run("check --settings s.yaml m.yaml", &[("s.yaml", &ran.stdout), ("m.yaml", &objects)]).code,
        0
    );
}
