//! The waPC edge: operations, exemptions, and what a reply carries.

use policy_host::{Reply, payload, request};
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
        assert_eq!(warnings.last().unwrap(), &format!("ClusterIP Service shop/app: and {} more", 500 - told));
    }
}

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The reply to a request whose objects, the submitted one first, have this JSON for kubectl's annotation.
fn with_last_applied(settings: &str, values: &[&str]) -> Reply {
    let service = |mark: &str| {
        let mut service = object("{}");
        service["metadata"]["annotations"] = json!({LAST_APPLIED: mark});
        service
    };
    let stored = values.get(1).map(|_| service("@1"));
    let settings = yaml(&settings.replace("KEY", LAST_APPLIED));
    let mut text = String::from_utf8(payload(&settings, &request(&service("@0"), stored.as_ref()))).unwrap();
    for (index, value) in values.iter().enumerate() {
        text = text.replace(&format!("\"@{index}\""), value);
    }
    serde_json::from_slice(&policy().call("validate", text.as_bytes()).unwrap().reply).unwrap()
}

#[test]
fn rules_see_the_text_of_the_last_applied_configuration() {
    let one_of = r#"rules: [{name: a, annotations: {values: {KEY: {oneOf: ['"a"', b, '']}}}}]"#;
    for json in [r#""\"a\"""#, r#""\u0022a\u0022""#, r#""b""#, "null"] {
        assert!(with_last_applied(one_of, &[json]).accepted, "{json}");
    }
    for json in [r#""\"b\"""#, r#""a""#] {
        let reply = with_last_applied(one_of, &[json]);
        assert_eq!((reply.accepted, reply.code), (false, None), "{json}");
    }
    for json in ["1", "{}", r#"["b"]"#, r#""\ud800""#] {
        assert_eq!(with_last_applied("{}", &[json]).code, Some(400), "{json}");
    }

    let immutable = "rules: [{name: a, annotations: {immutable: [KEY]}}]";
    for (json, is_same) in [(r#""\"a""#, true), (r#""\u0022a""#, true), (r#""\"b""#, false), ("null", false)]
    {
        assert_eq!(with_last_applied(immutable, &[json, r#""\"a""#]).accepted, is_same, "{json}");
    }
}

#[test]
fn a_repair_keeps_the_last_applied_configuration() {
    let reply =
        with_last_applied("rules: [{name: a, annotations: {set: {a: b}}}]", &[r#""{\"a\":\"\u00e9\"}\n""#]);
    let expected = json!({"a": "b", LAST_APPLIED: "{\"a\":\"\u{e9}\"}\n"});
    assert_eq!(reply.mutated_object.unwrap()["metadata"]["annotations"], expected);
}
