//! Old findings, live load balancers, the marker and the record.

use expect_test::expect;

use crate::support::Cluster;

const DELETING: &str = "deletionTimestamp: '2026-01-01T00:00:00Z'";

#[test]
fn an_old_finding_warns_until_its_value_or_the_role_changes() {
    Cluster::with("rules: [{name: a, annotations: {deny: [x], strip: [y]}}]")
        .having("annotations: {x: '1', y: '1'}")
        .patch("labels: {a: b}")
        .patch("type: NodePort")
        .patch("annotations: {y: '2'}")
        .says(expect![[r#"
            passed
              rule a (ClusterIP): annotation x is not allowed; remove it (not new, so only a warning)
              rule a (ClusterIP): annotation y is not allowed; remove it (not new, so only a warning)
            denied: rule a (NodePort): annotation x is not allowed; remove it
            patched: {"x":"1"} {"a":"b"}
              rule a (ClusterIP): stripped annotation y
              rule a (ClusterIP): annotation x is not allowed; remove it (not new, so only a warning)"#]]);
}

#[test]
fn an_old_value_under_the_unread_spelling_is_no_licence_for_the_other() {
    Cluster::with(
        "{providers: [], rules: [{name: a, annotations: {values: {metallb.io/address-pool: {oneOf: [a]}}}}]}",
    )
    .having("annotations: {metallb.io/address-pool: a, metallb.universe.tf/address-pool: bad}")
    .patch("annotations: {metallb.io/address-pool: null}")
    .says(expect![[
        r#"denied: rule a (ClusterIP): annotation metallb.universe.tf/address-pool has "bad"; use "a""#
    ]]);
}

#[test]
fn immutable_is_not_escaped_by_dropping_the_label_in_the_same_request() {
    Cluster::with(
        "roles: {pinned: {types: [LoadBalancer, NodePort], labelSelector: {matchLabels: {a: b}}}}
rules: [{name: a, roles: [pinned], annotations: {immutable: [x]}}]",
    )
    .having("{type: LoadBalancer, labels: {a: b}, annotations: {x: '1'}}")
    .patch("{type: NodePort, labels: null, annotations: null}")
    .patch("{type: ClusterIP, annotations: null}")
    .says(expect![[r#"
        denied: rule a (pinned, NodePort): annotation x is immutable, and may not be removed; undo that
        passed"#]]);
}

#[test]
fn only_the_last_finalizer_takes_other_edits_with_it() {
    Cluster::with("{existing: enforce, rules: [{name: a, annotations: {immutable: [x], default: {y: a}}}]}")
        .having(&format!("{{annotations: {{x: '1'}}, finalizers: [a/a, a/b], {DELETING}}}"))
        .patch("{finalizers: [a/a], annotations: null}")
        .patch("finalizers: [a/a]")
        .patch("{finalizers: null, annotations: null}")
        .says(expect![[r#"
            denied: rule a (ClusterIP): annotation x is immutable, and may not be removed; undo that
              rule a (ClusterIP): annotation y is missing; add it (the default is "a") (not new, so only a warning)
            passed
              rule a (ClusterIP): annotation y is missing; add it (the default is "a") (not new, so only a warning)
            passed"#]]);
}

#[test]
fn a_create_only_key_keeps_its_stored_value_even_for_an_unlisted_provider() {
    Cluster::with("{existing: enforce, providers: [], rules: [{name: a, annotations: {set: {$aws-scheme: internal, $aws-name: a}}}]}")
        .having("{type: LoadBalancer, annotations: {$aws-scheme: internet-facing}}")
        .replace("type: LoadBalancer")
        .patch("annotations: {$aws-scheme: internal}")
        .says(expect![[r#"
            patched: {"$aws-name":"a","$aws-scheme":"internet-facing"}
              rule a (LoadBalancer): added annotation $aws-name: "a"
              rule a (LoadBalancer): put annotation $aws-scheme back to its stored value "internet-facing" (or else the AWS Load Balancer Controller would replace the load balancer or its address)
              rule a (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: annotation $aws-scheme is "internet-facing"; set it to "internal"
            passed"#]]);
}

#[test]
fn a_key_that_may_change_but_not_go_is_changed_and_not_stripped() {
    let running = "{type: LoadBalancer, annotations: {$aws-type: external, $aws-nlb-target-type: instance}}";
    Cluster::with("{existing: enforce, rules: [{name: a, annotations: {strip: [$aws-nlb-target-type]}}]}")
        .having(running)
        .patch("{}")
        .settings("{existing: enforce, rules: [{name: a, annotations: {set: {$aws-nlb-target-type: ip}}}]}")
        .patch("{}")
        .says(expect![[r#"
            passed
              rule a (LoadBalancer): an edit would delete the load balancer, so recreate the Service: annotation $aws-nlb-target-type is not allowed; remove it
            patched: {"$aws-nlb-target-type":"ip","$aws-type":"external"}
              rule a (LoadBalancer): set annotation $aws-nlb-target-type to "ip" instead of "instance""#]]);
}

#[test]
fn cleanup_keeps_its_keys_until_the_request_edits_one() {
    Cluster::with("{existing: enforce, checks: {misplaced: mutate}}")
        .having("{type: LoadBalancer, annotations: {$aws-name: a, $aws-healthcheck-path: /}, finalizers: [service.k8s.aws/resources]}")
        .patch("type: ClusterIP")
        .patch("annotations: {$aws-healthcheck-path: null}")
        .patch("finalizers: null")
        .patch("{}")
        .says(expect![[r#"
            passed
              check misplaced (ClusterIP): annotation $aws-healthcheck-path is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here (left as stored while a load balancer may still run)
              check misplaced (ClusterIP): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here (left as stored while a load balancer may still run)
            denied: check misplaced (ClusterIP): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here (a load balancer may still run for this Service: leave all of its keys as stored until that is gone)
            passed
              check misplaced (ClusterIP): annotation $aws-healthcheck-path is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here (left as stored while a load balancer may still run)
              check misplaced (ClusterIP): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here (left as stored while a load balancer may still run)
            patched:
              check misplaced (ClusterIP): stripped annotation $aws-healthcheck-path, which is meant for LoadBalancer Services
              check misplaced (ClusterIP): stripped annotation $aws-name, which is meant for LoadBalancer Services"#]]);
}

#[test]
fn stripping_never_makes_a_load_balancer_public() {
    Cluster::with("{providers: [], rules: [{name: a, annotations: {strip: ['$beta/*']}}]}")
        .create("{type: LoadBalancer, annotations: {$beta/load-balancer-source-ranges: 10.0.0.0/8}}")
        .settings("{providers: [], rules: [{name: a, exceptRoles: [LoadBalancer], annotations: {strip: ['$beta/*']}}]}")
        .create("annotations: {$aws-name: a}")
        .patch("annotations: {$aws-scheme: internal}")
        .patch("annotations: {$aws-name: a}")
        .patch("{type: LoadBalancer, annotations: {$aws-scheme: internal}}")
        .patch("{type: LoadBalancer, annotations: {$aws-scheme: internal, $aws-name: a}}")
        .says(expect![[r#"
            denied: rule a (LoadBalancer): without this key the load balancer could become public, so see to that first: annotation $beta/load-balancer-source-ranges is not allowed; remove it
            patched:
              rule a (ClusterIP): stripped annotation $aws-name
            patched: {"$own/stripped":"$aws-scheme"}
              rule a (ClusterIP): stripped annotation $aws-scheme
              policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back
            patched: {"$own/stripped":"$aws-name,$aws-scheme"}
              rule a (ClusterIP): stripped annotation $aws-name
              policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back
            denied: policy (LoadBalancer): annotation $aws-name was stripped while this was not a LoadBalancer, which could now come up public; add it again, or remove the annotation $own/stripped
            patched: {"$aws-name":"a","$aws-scheme":"internal"}
              policy (LoadBalancer): stripped annotation $own/stripped, since the keys that it names are back"#]]);
}

#[test]
fn a_marker_that_a_rule_writes_demands_nothing() {
    Cluster::with("rules: [{name: a, annotations: {default: {$own/stripped: x}}}]")
        .create("{type: LoadBalancer, annotations: {$own/stripped: x}}")
        .says(expect!["passed"]);
}

#[test]
fn what_the_policy_added_follows_the_settings_as_far_as_that_is_admitted() {
    Cluster::with("{trackAs: a, rules: [{name: a, annotations: {default: {changed: '1', gone: '1', needed: '1', taken: '1'}}}]}")
        .create("{}")
        .patch("annotations: {taken: mine}")
        .settings("{trackAs: a, rules: [{name: a, annotations: {default: {changed: '2'}, require: [needed]}}]}")
        .patch("{}")
        .says(expect![[r#"
            patched: {"changed":"1","gone":"1","needed":"1","$own/added.a":"{\"annotations\":{\"changed\":\"1\",\"gone\":\"1\",\"needed\":\"1\",\"taken\":\"1\"}}","taken":"1"}
              rule a (ClusterIP): added annotation changed: "1"; added annotation gone: "1"; added annotation needed: "1"; added annotation taken: "1"
            patched: {"changed":"1","gone":"1","needed":"1","$own/added.a":"{\"annotations\":{\"changed\":\"1\",\"gone\":\"1\",\"needed\":\"1\"}}","taken":"mine"}
            patched: {"changed":"2","needed":"1","$own/added.a":"{\"annotations\":{\"changed\":\"2\",\"needed\":\"1\"}}","taken":"mine"}
              trackAs (ClusterIP): set annotation changed, which this policy added, to "2" as the rules now say; stripped annotation gone, which this policy added and no rule gives now"#]]);
}

#[test]
fn a_forged_record_claims_nothing() {
    Cluster::with("trackAs: a")
        .create(r#"annotations: {x: '1', $own/added.a: '{"annotations":{"x":"1"}}'}"#)
        .patch("{}")
        .says(expect![[r#"
            patched: {"x":"1"}
            passed"#]]);
}

#[test]
fn following_spares_selected_keys_other_records_and_privacy() {
    let record =
        r#"'{"annotations":{"$beta/load-balancer-source-ranges":"10.0.0.0/8","x":"1"},"labels":{"y":"1"}}'"#;
    Cluster::with("{trackAs: a, roles: {r: {labelSelector: {matchLabels: {y: '1'}}}}}")
        .having(&format!(
            r#"{{type: LoadBalancer, labels: {{y: '1'}}, annotations: {{x: '1', $beta/load-balancer-source-ranges: 10.0.0.0/8,
            $own/added.a: {record}, $own/added.b: '{{"annotations":{{"x":"1"}}}}'}}}}"#
        ))
        .patch("{}")
        .says(expect![[r#"
            patched: {"$own/added.a":"{\"annotations\":{\"$beta/load-balancer-source-ranges\":\"10.0.0.0/8\"},\"labels\":{\"y\":\"1\"}}","$own/added.b":"{\"annotations\":{\"x\":\"1\"}}","$beta/load-balancer-source-ranges":"10.0.0.0/8","x":"1"} {"y":"1"}
              check deprecated (LoadBalancer): annotation $beta/load-balancer-source-ranges is deprecated; use spec.loadBalancerSourceRanges"#]]);
}
