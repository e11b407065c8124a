//! What the administrator is told in the policy server's log, and the object's author is spared.

use policy_host::{Policy, Reply, payload, request};
use serde_json::{Value, json};

use crate::support::{object, policy, yaml};

fn call(policy: &Policy, settings: &str, object: &Value) -> (Reply, Vec<Value>) {
    let call = policy.call("validate", &payload(&yaml(settings), &request(object, None))).unwrap();
    (serde_json::from_slice(&call.reply).unwrap(), call.logs)
}

fn only_line(logs: &[Value]) -> (&str, &str) {
    assert_eq!(logs.len(), 1, "{logs:?}");
    (logs[0]["level"].as_str().unwrap(), logs[0]["message"].as_str().unwrap())
}

#[test]
fn a_repair_or_a_denial_logs_nothing() {
    for settings in
        ["rules: [{name: a, labels: {set: {a: b}}}]", "rules: [{name: a, labels: {require: [a]}}]"]
    {
        assert_eq!(call(policy(), settings, &object("{}")).1, [Value::Null; 0]);
    }
}

#[test]
fn the_cause_of_a_failed_read_is_logged_and_not_shown() {
    let settings = "rules: [{name: a, labels: {set: {a: $(namespace.labels.team)}}}]";
    for (error, told) in [
        ("Callback evaluation failure: secret\n\nStack backtrace:\n 0: secret", "failed to read"),
        ("error invoking host capability: Cannot find v1/Namespace named 'secret'", "does not exist"),
        ("Policy has not been granted access to the 'kubernetes/secret' host capability", "may not read"),
    ] {
        let (reply, logs) =
            call(&policy().reading(move |_, _| Err(error.to_owned())), settings, &object("{}"));
        let denial = reply.message.unwrap();
        assert!(denial.contains(told) && !denial.contains("secret"), "{denial}");
        assert_eq!(only_line(&logs), ("warning", "a read of the cluster failed"));
        assert!(logs[0]["cause"].as_str().unwrap().ends_with(error));
        assert_eq!([&logs[0]["kind"], &logs[0]["namespace"], &logs[0]["name"]], ["Service", "shop", "app"]);
    }
}

#[test]
fn invalid_settings_are_logged_with_their_mistakes() {
    let (reply, logs) = call(policy(), "rule: []", &object("{}"));
    assert!(!reply.accepted);
    assert_eq!(only_line(&logs), ("error", "the policy's settings are invalid"));
    assert_eq!(logs[0]["mistakes"], "rule: unknown field; did you mean rules?");
}

#[test]
fn a_spent_budget_is_logged() {
    let mut service = object("{}");
    service["metadata"]["annotations"] = json!({"a": "a".repeat(200_000)});
    let settings = "rules: [{name: a, annotations: {values: {a: {regex: '((a?){30}){30}.*'}}}}]";
    let (_, logs) = call(policy(), settings, &service);
    assert_eq!(
        only_line(&logs),
        ("warning", "the work budget ran out, so the object was not judged in full")
    );
}

#[test]
fn repairs_that_undo_each_other_are_logged_and_deny_the_request() {
    let settings = "rules: [{name: a, annotations: {set: {metallb.io/address-pool: a, metallb.universe.tf/address-pool: b}}}]";
    let (reply, logs) = call(policy(), settings, &object("{}"));
    assert!(!reply.accepted);
    assert_eq!(
        only_line(&logs),
        ("error", "the repairs did not converge; two rules may be undoing each other")
    );
}
