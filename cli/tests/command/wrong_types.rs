//! Values that Kubernetes' types cannot hold, such as `port: ${PORT}`.

use k8s_openapi::api::core::v1::Service;
use serde_json::{Value, json};
use service_annotations::{Input, Inputs, SourceFile};

use crate::{SERVICE, run};

const SETTINGS: &str = "
roles:
  https: {ports: [443]}
  owned: {owners: [Database]}
  selects: {podSelector: {matchLabels: {app: ''}}}
rules: [{name: a, roles: [ClusterIP, https, owned, selects], labels: {set: {team: shop}}}]";

fn whole_service() -> Value {
    json!({
        "apiVersion": "v1", "kind": "Service",
        "metadata": {
            "name": "web", "namespace": "shop", "resourceVersion": "1", "generation": 1, "selfLink": "a",
            "creationTimestamp": "2026-01-01T00:00:00Z", "deletionTimestamp": "2026-01-01T00:00:00Z",
            "deletionGracePeriodSeconds": 1, "finalizers": ["a"],
            "managedFields": [{"manager": "a", "time": "2026-01-01T00:00:00Z", "fieldsV1": {}}],
            "ownerReferences": [{"apiVersion": "v1", "kind": "A", "name": "a", "uid": "a", "controller": true}],
        },
        "spec": {
            "type": "LoadBalancer", "clusterIPs": ["10.0.0.1"], "externalIPs": ["10.0.0.2"], "selector": {"app": "a"},
            "ports": [{"name": "a", "port": 80, "targetPort": 80, "nodePort": 30000}],
            "allocateLoadBalancerNodePorts": true, "healthCheckNodePort": 30001,
            "sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 1}},
        },
        "status": {
            "loadBalancer": {"ingress": [{"ip": "10.0.0.3", "ports": [{"port": 80, "protocol": "TCP"}]}]},
            "conditions": [{"type": "A", "status": "True", "lastTransitionTime": "2026-01-01T00:00:00Z"}],
        },
    })
}

/// The JSON pointer of each value inside this one.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (format!("{at}/{key}"), it));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(i, it)| (format!("{at}/{i}"), it));
    members.chain(items).flat_map(|(at, inner)| [pointers(inner, &at), vec![at]].concat()).collect()
}

/// The manifest as it is sent when it is its own stored object, or None if it is refused.
fn as_sent(manifest: &Value) -> Option<Value> {
    let input = || vec![Input::new(SourceFile::new("m", &manifest.to_string()))];
    let inputs = Inputs { manifests: input(), stored: input(), ..Inputs::default() };
    let known_cluster = inputs.known_cluster().ok()?;
    let write = known_cluster.write(inputs.resources().next()?);
    assert!(write.stored.is_none_or(|stored| stored == write.object));
    assert!(known_cluster.services().all(|(listed, _)| listed == write.object));
    Some(serde_json::from_str(&write.object).unwrap())
}

#[test]
fn whatever_stands_in_a_field_the_engine_is_sent_a_service_that_kubernetes_types_can_hold() {
    let whole = whole_service();
    assert_eq!(as_sent(&whole).as_ref(), Some(&whole));
    let deep = (0..150).fold(json!(1), |inner, _| json!({"a": inner}));
    let odd =
        json!([null, "${A}", "80", "", 1.5, 7, 9_999_999_999_u64, true, [], [null], [1], {}, {"a": 1}, deep]);
    let mut judged = 0;
    for pointer in pointers(&whole, "").iter().filter(|it| !["/apiVersion", "/kind"].contains(&it.as_str())) {
        for value in odd.as_array().unwrap() {
            // An owner that is no map is left in, for the engine to refuse.
            if pointer.ends_with("/ownerReferences/0") && !value.is_object() {
                continue;
            }
            let mut manifest = whole.clone();
            *manifest.pointer_mut(pointer).unwrap() = value.clone();
            let Some(mut sent) = as_sent(&manifest) else {
                assert!(!pointer.starts_with("/status"), "{pointer}: {value} is refused");
                continue;
            };
            sent.as_object_mut().unwrap().retain(|_, member| !member.is_null());
            serde_json::from_value::<Service>(sent)
                .unwrap_or_else(|error| panic!("{pointer}: {value}: {error}"));
            judged += 1;
        }
    }
    assert!(judged > 500, "{judged}");
}

#[test]
fn the_rest_of_the_object_is_judged_and_fix_loses_nothing() {
    for (rest, roles) in [
        ("spec:\n  ports:\n  - port: 443\n    nodePort: ${PORT}\n    targetPort: 1.5\n", vec!["https"]),
        ("spec:\n  ports:\n  - port: 443\n  - port: ${PORT}\n", vec![]),
        ("spec: {ports: [{port: '443'}]}\n", vec![]),
        ("spec: {ports: [{port: 443}, null]}\n", vec![]),
        ("spec: {selector: {app: null}, ipFamilies: [null]}\n", vec!["selects"]),
        ("  ownerReferences: [{kind: Database, uid: 1, controller: '${A}'}]\n", vec!["owned"]),
        ("  creationTimestamp: yesterday\n  resourceVersion: 123\n  generation: x\nstatus: fine\n", vec![]),
    ] {
        let manifest = format!("{SERVICE}  labels:\n    team: old\n{rest}");
        let files: crate::Files = &[("s.yaml", &SETTINGS), ("m.yaml", &manifest)];
        let checked = run("check --settings s.yaml --format json m.yaml", files);
        assert_eq!(checked.each("/objects", "roles"), [json!([vec!["ClusterIP"], roles].concat())], "{rest}");
        let fixed = run("fix --settings s.yaml m.yaml", files);
        assert_eq!((fixed.code, fixed.stdout), (0, manifest.replace("team: old", "team: shop")));
    }
}

#[test]
fn a_stored_object_is_being_deleted_whatever_its_time_of_deletion() {
    for (time, is_deleted) in [("${NOW}", true), ("", false)] {
        let mut manifest = whole_service();
        manifest["metadata"]["deletionTimestamp"] = time.into();
        assert_eq!(as_sent(&manifest).unwrap()["metadata"]["deletionTimestamp"].is_string(), is_deleted);
    }
}

#[test]
fn a_null_annotation_stays_and_a_malformed_owner_or_finalizer_is_an_error() {
    let mut manifest = whole_service();
    manifest["metadata"]["annotations"] = json!({"a": null});
    assert_eq!(as_sent(&manifest), Some(manifest));
    for line in [
        "ownerReferences: Database",
        "ownerReferences: [Database]",
        "ownerReferences: [{kind: 1}]",
        "finalizers: [null]",
    ] {
        assert_eq!(run("check m.yaml", &[("m.yaml", &format!("{SERVICE}  {line}\n"))]).code, 2, "{line}");
    }
}

#[test]
fn a_blank_item_hides_none_of_the_others() {
    let manifest = format!("{SERVICE}spec:\n  externalIPs:\n  -\n  - 8.8.8.8\n");
    let settings = "rules: [{name: a, spec: {deny: [externalIPs]}}]";
    let ran =
        run("check --settings s.yaml --format json m.yaml", &[("s.yaml", &settings), ("m.yaml", &manifest)]);
    assert_eq!(ran.each("/objects/0/findings", "key"), ["externalIPs"]);
    assert_eq!(ran.json()["objects"][0]["exposure"]["level"], "public");
}
