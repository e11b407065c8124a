//! What approvals leave in the audit log, their last days by the module's own clock, and the advice on them.

use k8s_openapi::jiff::ToSpan;
use policy_host::{Reply, request};
use service_annotations_policy::{Settings, today};

use crate::support::{object, policy, yaml};

const PUBLIC: &str = "{type: LoadBalancer}";
const PRIVATE: &str = "{type: LoadBalancer, annotations: {networking.gke.io/load-balancer-type: Internal}}";

fn approval(owner: &str, more: &str) -> String {
    format!("{{namespace: shop, name: app, owner: {owner}, reason: SEC-1, {more}}}")
}

fn reply(approvals: &[&str], rule: &str, service: &str) -> Reply {
    let approvals = approvals.join(", ");
    let rules = format!("[{{name: a, maxExposure: private, {rule}}}]");
    let settings = yaml(&format!("{{providers: [gke], approvals: [{approvals}], rules: {rules}}}"));
    policy().validate(&settings, &request(&object(service), None)).unwrap()
}

#[test]
fn only_a_write_that_needed_an_approval_records_it() {
    let record =
        |rule, service| reply(&[&approval("shop", "")], rule, service).audit_annotations.remove("approval");
    assert_eq!(record("", PUBLIC).unwrap(), "owner: shop; reason: SEC-1");
    assert_eq!(record("", PRIVATE), None);
    assert_eq!(record("exceptRoles: [LoadBalancer]", PUBLIC), None);
    assert_eq!(record("labels: {require: [team]}", PUBLIC), None);
}

#[test]
fn a_write_is_warned_when_the_last_approval_that_it_needs_ends_soon() {
    let in_days = |days: i32| (today().unwrap() + days.days()).to_string();
    let (soon, later) = (in_days(10), in_days(40));
    let [ending, lasting] =
        [("old", &soon), ("new", &later)].map(|(owner, day)| approval(owner, &format!("until: '{day}'")));
    for rule in ["", "action: warn"] {
        let Reply { accepted, warnings, .. } = reply(&[&ending], rule, PUBLIC);
        assert!(accepted && warnings.len() == 1, "{warnings:?}");
        assert!(warnings[0].contains(&soon) && warnings[0].contains("old"), "{warnings:?}");
    }
    assert_eq!(reply(&[&ending], "", PRIVATE).warnings, [""; 0]);
    let renewed = reply(&[&ending, &lasting], "", PUBLIC);
    assert_eq!(renewed.warnings, [""; 0]);
    assert_eq!(renewed.audit_annotations["approval"], format!("owner: new; reason: SEC-1; until: {later}"));
    assert_eq!(reply(&[&ending, &approval("narrow", "upTo: restricted")], "", PUBLIC).warnings.len(), 1);
}

#[test]
fn only_the_command_refuses_a_kind_that_the_catalog_lacks() {
    let settings = yaml(&format!("approvals: [{}]", approval("shop", "kind: ingress"))).to_string();
    Settings::from_json(&settings).unwrap();
    let error = Settings::from_json_strictly(&settings).unwrap_err().to_string();
    assert!(error.starts_with("approvals[0].kind") && error.contains("Ingress"), "{error}");
}

#[test]
fn what_can_never_apply_gets_advice() {
    let roles = "providers: [gke]\nroles: {r: {kinds: [KIND], namespaces: [a]}}\n";
    for (kind, rest, place) in [
        ("Pod", "rules: [{name: a, roles: [r], maxExposure: private}]", "rules[0].maxExposure"),
        ("'*/Ingress'", "rules: [{name: a, roles: [r], maxExposure: private}]", ""),
        ("'*/Ingress'", "rules: [{name: a, roles: [r], spec: {deny: [externalIPs]}}]", "rules[0].spec"),
        ("'*/Ingress'", "rules: [{name: a, roles: [r], spec: {require: [ingressClassName]}}]", ""),
        (
            "'*/Ingress'",
            "rules: [{name: a, exceptRoles: [r], spec: {require: [ingressClassName]}}]",
            "rules[0].spec",
        ),
        (
            "Pod",
            "rules: [{name: a, roles: [r, NodePort], spec: {deny: [loadBalancerClass]}}]",
            "rules[0].spec",
        ),
        ("Service", "rules: [{name: a, roles: [r], spec: {deny: [loadBalancerClass]}}]", ""),
        ("Service", "rules: [{name: a, roles: [r], forbid: true}]\napprovals: [APPROVAL]", "approvals"),
        (
            "Service",
            "rules: [{name: a, roles: [r], maxExposure: private}]\napprovals: [{namespace: a, name: a/b, owner: a, reason: a}]",
            "approvals[0].name",
        ),
    ] {
        let settings = roles.replace("KIND", kind) + &rest.replace("APPROVAL", &approval("a", ""));
        let advice = Settings::from_json(&yaml(&settings).to_string()).unwrap().advice();
        let places: Vec<_> =
            advice.iter().map(|it| it.to_string().split(':').next().unwrap().to_owned()).collect();
        assert_eq!(places.concat(), place, "{settings}");
    }
}
