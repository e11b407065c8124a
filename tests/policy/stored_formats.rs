//! What releases have stored on objects. Every later release must read these: add to them, never edit.

use crate::support::Cluster;

const MARKER: &str = "service-annotations-policy/stripped";
const MARKER_0_1: &str = "metallb.io/address-pool,networking.gke.io/load-balancer-type";
const RECORD: &str = "service-annotations-policy/added.platform";
const RECORD_0_1: &str = r#"{"annotations":{"a":"1","b":"\"é\""},"labels":{"team":"shop"}}"#;

fn annotations(cluster: &Cluster) -> &serde_json::Value {
    &cluster.stored.as_ref().unwrap()["metadata"]["annotations"]
}

#[test]
fn the_marker_is_written_in_its_first_form() {
    let cluster = Cluster::with("checks: {misplaced: mutate}")
        .create("annotations: {networking.gke.io/load-balancer-type: Internal, metallb.io/address-pool: a}");
    assert_eq!(annotations(&cluster)[MARKER], MARKER_0_1);
}

#[test]
fn the_first_form_of_the_marker_is_read() {
    let becoming = |keys: &str| {
        let cluster = Cluster::with("{}").having(&format!("annotations: {{{MARKER}: '{MARKER_0_1}'}}"));
        cluster.patch(&format!("{{type: LoadBalancer, annotations: {{{keys}}}}}")).stored.unwrap()
    };
    assert!(becoming("metallb.io/address-pool: a")["spec"]["type"].is_null());
    let redeemed = becoming("metallb.io/address-pool: a, networking.gke.io/load-balancer-type: Internal");
    assert!(
        redeemed["spec"]["type"] == "LoadBalancer" && redeemed["metadata"]["annotations"][MARKER].is_null()
    );
}

#[test]
fn the_record_is_written_in_its_first_form() {
    let rule =
        r#"{name: a, annotations: {default: {b: '"é"', a: '1'}}, labels: {set: {team: $(namespace)}}}"#;
    let cluster = Cluster::with(&format!("{{trackAs: platform, rules: [{rule}]}}")).create("{}");
    assert_eq!(annotations(&cluster)[RECORD], RECORD_0_1);
}

#[test]
fn the_first_form_of_the_record_is_read_and_an_unreadable_one_is_empty() {
    let after = |record: &str| {
        let stored =
            format!(r#"{{annotations: {{a: '1', b: '"é"', {RECORD}: '{record}'}}, labels: {{team: shop}}}}"#);
        Cluster::with("trackAs: platform").having(&stored).patch("{}").stored.unwrap()["metadata"].clone()
    };
    assert_eq!(after(RECORD_0_1), serde_json::json!({"name": "app", "namespace": "shop"}));
    for unreadable in ["", "{", "[]", r#"{"annotations":{"a":1}}"#] {
        assert_eq!(
            after(unreadable)["annotations"],
            serde_json::json!({"a": "1", "b": "\"é\""}),
            "{unreadable}"
        );
    }
}
