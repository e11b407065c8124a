//! `init`.

use serde_json::{Value, json};

use crate::{Ran, custom, object, repository, run, service};

const BALANCER: &str = "type: LoadBalancer";
const AZURE: &str = "annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: 'true'}";
const AWS: &str = "annotations: {service.beta.kubernetes.io/aws-load-balancer-scheme: internal}";

pub fn init(flags: &str, objects: &str) -> Ran {
    run(format!("init m.yaml {flags}").trim(), &[("m.yaml", &objects)])
}

/// The settings, once `check` has agreed that they admit every object as it is.
pub fn settings(flags: &str, objects: &str) -> Value {
    let ran = init(flags, objects);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let checked = run(
        "check --fail-on repair --settings s.yaml m.yaml",
        &[("s.yaml", &ran.stdout), ("m.yaml", &objects)],
    );
    assert_eq!(checked.code, 0, "{}{}", checked.stdout, checked.stderr);
    assert!(!checked.stderr.contains("advice"), "{}", checked.stderr);
    serde_saphyr::from_str(&ran.stdout).unwrap()
}

fn refusal(flags: &str, objects: &str) -> String {
    let ran = init(flags, objects);
    assert_eq!((ran.code, &*ran.stdout), (2, ""));
    ran.stderr
}

#[test]
fn the_settings_make_a_new_load_balancer_private() {
    let written = init("", &service("a/a", AZURE, BALANCER, "")).stdout;
    let files: crate::Files = &[("s.yaml", &written), ("m.yaml", &service("a/new", "", BALANCER, ""))];
    let ran = run("check --format json --settings s.yaml m.yaml", files);
    assert_eq!(
        ran.each("/objects/0/changes", "key"),
        ["service.beta.kubernetes.io/azure-load-balancer-internal"]
    );
}

#[test]
fn a_check_denies_only_if_no_object_fails_it() {
    let objects = service("a/a", AZURE, BALANCER, "") + &service("a/stray", AZURE, "", "");
    assert_eq!(
        settings("", &objects)["checks"],
        json!({"misplaced": "warn", "invalid": "deny", "unknown": "deny", "conflict": "deny", "createOnly": "deny", "deprecated": "deny"})
    );
    assert!(init("", &objects).stdout.contains("azure-load-balancer-internal of Service a/stray"));
}

#[test]
fn providers_are_seen_by_keys_finalizers_and_classes() {
    for (metadata, spec, providers) in [
        (AWS, BALANCER, json!(["aws-lbc", "eks-auto", "kubernetes"])),
        (
            &format!("{AWS}, finalizers: [service.k8s.aws/resources]"),
            BALANCER,
            json!(["aws-lbc", "kubernetes"]),
        ),
        (
            "",
            "type: LoadBalancer, loadBalancerClass: eks.amazonaws.com/nlb",
            json!(["eks-auto", "kubernetes"]),
        ),
        ("", "type: LoadBalancer, loadBalancerClass: tailscale", json!(["kubernetes", "tailscale"])),
        ("annotations: {cloud.google.com/neg-status: '{}'}", "", json!(["gke", "kubernetes"])),
        (
            "annotations: {metallb.io/ip-allocated-from-pool: a, external-dns.alpha.kubernetes.io/ttl: '60'}",
            BALANCER,
            json!(["external-dns", "kubernetes", "metallb"]),
        ),
    ] {
        assert_eq!(settings("", &service("a/a", metadata, spec, ""))["providers"], providers);
    }
}

#[test]
fn providers_are_seen_by_the_controllers_of_classes_and_by_pools() {
    let class = |controller| {
        custom("networking.k8s.io/IngressClass", "a", &format!("spec: {{controller: {controller}}}"))
    };
    for (sign, provider) in [
        (class("ingress.k8s.aws/alb"), "aws-lbc"),
        (class("eks.amazonaws.com/alb"), "eks-auto"),
        (class("azure/application-gateway"), "azure"),
        (
            custom(
                "gateway.networking.k8s.io/GatewayClass",
                "a",
                "spec: {controllerName: gateway.k8s.aws/nlb}",
            ),
            "aws-lbc",
        ),
        (object("Gateway", "a/a", "", "gatewayClassName: gke-l7-rilb", ""), "gke"),
        (custom("metallb.io/IPAddressPool", "a/a", "spec: {addresses: [10.0.0.0/24]}"), "metallb"),
        (
            custom("cilium.io/CiliumLoadBalancerIPPool", "a", "spec: {blocks: [{cidr: 10.0.0.0/24}]}"),
            "cilium",
        ),
    ] {
        let found = settings("", &(service("a/a", "", "", "") + &sign));
        let mut expected = [provider, "kubernetes"];
        expected.sort_unstable();
        assert_eq!(found["providers"], json!(expected));
    }
    assert!(
        refusal("", &(service("a/a", "", "", "") + &class("cilium.io/ingress-controller")))
            .contains("--providers")
    );
}

#[test]
fn it_asks_rather_than_guess() {
    let plain = service("a/plain", "", BALANCER, "");
    for other in [
        String::new(),
        service("a/stray", AWS, "", ""),
        service(
            "a/a",
            "annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8}",
            BALANCER,
            "",
        ),
        service("a/a", "", "type: LoadBalancer, loadBalancerClass: tailscale", ""),
    ] {
        let said = refusal("", &format!("{plain}{other}"));
        assert!(said.contains("do not show what builds") && said.contains("--providers"), "{said}");
    }
    let mixed = service("a/one", AWS, BALANCER, "") + &service("b/two", AZURE, BALANCER, "");
    let said = refusal("", &mixed);
    assert!(said.contains("several clouds") && said.contains("azure: Service b/two has"), "{said}");
    assert_eq!(settings("--providers azure", &mixed)["providers"], json!(["azure", "kubernetes"]));
    assert_eq!(settings("--providers none", &mixed)["providers"], json!(["kubernetes"]));
    assert!(refusal("--providers azur", &mixed).contains("similar value exists: 'azure'"));
}

#[test]
fn nothing_is_printed_unless_every_object_is_known_to_pass() {
    let good = service("a/a", AZURE, BALANCER, "");
    assert!(refusal("--providers gke", "").contains("there is no Service"));
    assert!(
        refusal("", &format!("{good}---\napiVersion: v1\nkind: Service\nmetadata: [")).contains("m.yaml:")
    );
    let marker = "annotations: {service-annotations-policy/stripped: service.beta.kubernetes.io/azure-load-balancer-internal}";
    assert!(
        refusal("", &(good + &service("a/marked", marker, BALANCER, "")))
            .contains("admit Service a/marked as it is")
    );
}

#[test]
fn the_examples_are_admitted_under_every_provider() {
    let folders = std::fs::read_dir(repository("examples"))
        .unwrap()
        .map(|it| it.unwrap().path().join("manifests.yaml"));
    let objects: Vec<_> = folders.filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    for provider in service_annotations_catalog::providers().iter().filter(|it| it.exposure_table().is_some())
    {
        let found = settings(&format!("--providers {}", provider.name), &objects.join("\n---\n"));
        assert!(found["providers"].as_array().unwrap().contains(&json!(provider.name)));
    }
}
