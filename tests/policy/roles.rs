//! Which objects hold which roles.

use k8s_openapi::api::core::v1::{Service, ServicePort, ServiceSpec};
use serde_json::{Value, json};

use crate::support::{object, policy, yaml};

fn holds(role: &str, object: &Value, stored: Option<&Value>) -> bool {
    let settings = json!({"roles": {"it": yaml(role)}, "existing": "enforce", "rules": [{"name": "a", "roles": ["it"], "labels": {"require": ["absent"]}}]});
    assert_eq!(policy().validate_settings(&settings).unwrap().message, None);
    let denial = policy().validate(&settings, &policy_host::request(object, stored)).unwrap().message;
    denial
        .inspect(|it| assert!(it.ends_with("label absent is required. To fix: add it. [rule a]"), "{it}"))
        .is_some()
}

#[test]
fn every_field_of_a_role_tells_two_objects_apart() {
    let expression = |text| format!("labelSelector: {{matchExpressions: [{text}]}}");
    for (role, yes, no) in [
        ("types: [ClusterIP]", "{}", "spec: {clusterIP: None}"),
        ("types: [Headless]", "spec: {clusterIPs: [None]}", "spec: {clusterIP: 10.0.0.1}"),
        (
            "types: [NodePort, ExternalName]",
            "{type: ExternalName, spec: {clusterIP: None}}",
            "type: LoadBalancer",
        ),
        ("kinds: [Service]", "{}", "apiVersion: serving.knative.dev/v1"),
        ("kinds: ['apps/*']", "{apiVersion: apps/v1, kind: Deployment, spec: {type: 1}}", "kind: Pod"),
        ("names: ['*-ea']", "name: db-ea", "name: db-ea2"),
        ("names: ['job-*']", "{name: null, generateName: job-}", "{name: web, generateName: job-}"),
        ("namespaces: ['sh*']", "{}", "namespace: Shop"),
        (
            "owners: [Database]",
            "ownerReferences: [{kind: A}, {kind: Database}]",
            "ownerReferences: [{kind: A}]",
        ),
        ("ports: [web]", "spec: {ports: [{port: 1}, {name: web, port: 80}]}", "spec: {ports: [{port: 80}]}"),
        (
            "ports: [443, '80']",
            "spec: {ports: [{port: 80}]}",
            "spec: {ports: [{port: 8080, targetPort: 80}]}",
        ),
        ("loadBalancerClasses: ['']", "{}", "spec: {loadBalancerClass: a/b}"),
        ("loadBalancerClasses: ['a/*']", "spec: {loadBalancerClass: a/b}", "{}"),
        ("annotationSelector: {matchLabels: {a: b c}}", "annotations: {a: b c}", "labels: {a: b}"),
        ("podSelector: {matchLabels: {a: b}}", "spec: {selector: {a: b}}", "labels: {a: b}"),
        (&expression("{key: a, operator: In, values: [b, c]}"), "labels: {a: c}", "{}"),
        (&expression("{key: a, operator: NotIn, values: [b]}"), "{}", "labels: {a: b}"),
        (&expression("{key: a, operator: Exists}"), "labels: {a: ''}", "{}"),
        (&expression("{key: a, operator: DoesNotExist}"), "{}", "labels: {a: ''}"),
        ("{names: [app], types: [NodePort]}", "type: NodePort", "{}"),
    ] {
        assert!(holds(role, &object(yes), None), "{role} should hold for {yes}");
        assert!(!holds(role, &object(no), None), "{role} should not hold for {no}");
    }
}

#[test]
fn an_update_that_omits_the_address_keeps_the_stored_one() {
    let headless = object("spec: {clusterIP: None}");
    assert!(holds("types: [Headless]", &object("spec: {clusterIP: ''}"), Some(&headless)));
    assert!(!holds("types: [Headless]", &object("type: ExternalName"), Some(&headless)));
}

#[test]
fn a_service_from_the_api_types_is_read() {
    let spec = ServiceSpec {
        type_: Some("LoadBalancer".into()),
        load_balancer_class: Some("example.com/lb".into()),
        ports: Some(vec![ServicePort { port: 443, ..ServicePort::default() }]),
        ..ServiceSpec::default()
    };
    let service = json!(Service { spec: Some(spec), ..Service::default() });
    assert!(holds(
        "{types: [LoadBalancer], ports: [443], loadBalancerClasses: ['example.com/*']}",
        &service,
        None
    ));
}
