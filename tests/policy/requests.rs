//! The waPC edge: operations, exemptions, and what a reply carries.

use policy_host::request;
use serde_json::{Value, json};

use crate::support::{object, policy, yaml};

fn accepts(settings: &Value, edit: Value) -> bool {
    let mut request = request(&object("{}"), None);
    json_patch::merge(&mut request, &edit);
    policy().validate(settings, &request).unwrap().accepted
}

#[test]
fn the_protocol_is_v1() {
    assert_eq!(policy().call("protocol_version", b"").unwrap().reply, br#""v1""#);
}

#[test]
fn only_create_and_update_are_judged() {
    let settings = yaml("{existing: enforce, rules: [{name: a, labels: {require: [a]}}]}");
    assert!(!accepts(&settings, json!({})));
    assert!(!accepts(
        &settings,
        json!({"operation": "UPDATE", "subResource": "status", "oldObject": object("{}")})
    ));
    assert!(accepts(&settings, json!({"operation": "DELETE", "object": null, "oldObject": object("{}")})));
    assert!(accepts(&settings, json!({"operation": "CONNECT", "object": [1]})));
}

#[test]
fn any_exemption_passes_a_request() {
    let settings = yaml(
        "{exempt: {users: ['ops-*'], groups: [admins], namespaces: ['kube-*']}, rules: [{name: a, labels: {require: [a]}}]}",
    );
    assert!(!accepts(&settings, json!({"userInfo": {"username": "admins", "groups": ["ops-a"]}})));
    assert!(accepts(&settings, json!({"userInfo": {"username": "ops-a"}})));
    assert!(accepts(&settings, json!({"userInfo": {"groups": ["a", "admins"]}})));
    assert!(accepts(&settings, json!({"namespace": "kube-system"})));
}

#[test]
fn warnings_past_the_budget_are_counted() {
    let mut service = object("{}");
    service["metadata"]["labels"] = (0..500).map(|index| (format!("key-{index}"), json!("a"))).collect();
    for settings in [
        "rules: [{name: a, labels: {strip: ['*']}}]",
        "rules: [{name: a, action: warn, labels: {deny: ['*']}}]",
    ] {
        let warnings = policy().validate(&yaml(settings), &request(&service, None)).unwrap().warnings;
        assert!(warnings.concat().len() < 4096);
        let told = warnings.concat().matches("label key-").count();
        assert_eq!(warnings.last().unwrap(), &format!("shop/app: and {} more", 500 - told));
    }
}
