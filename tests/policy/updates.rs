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
              ClusterIP: annotation x is not allowed. To fix: remove it. This is not new, so it is only a warning. [rule a]
              ClusterIP: annotation y is not allowed. To fix: remove it. This is not new, so it is only a warning. [rule a]
            denied: NodePort: annotation x is not allowed. To fix: remove it. [rule a]
            patched: {"x":"1"} {"a":"b"}
              ClusterIP: the policy removed annotation y. [rule a]
              ClusterIP: annotation x is not allowed. To fix: remove it. This is not new, so it is only a warning. [rule a]"#]]);
}

#[test]
fn an_old_value_under_the_unread_spelling_is_no_licence_for_the_other() {
    Cluster::with(
        "{providers: [], rules: [{name: a, annotations: {values: {metallb.io/address-pool: {oneOf: [a]}}}}]}",
    )
    .having("annotations: {metallb.io/address-pool: a, metallb.universe.tf/address-pool: bad}")
    .patch("annotations: {metallb.io/address-pool: null}")
    .says(expect![[r#"denied: ClusterIP: annotation metallb.universe.tf/address-pool may not be "bad". To fix: use "a". [rule a]"#]]);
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
        denied: NodePort: annotation x is immutable, so it may not be removed. To fix: undo that edit. [rule a]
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
            denied: ClusterIP: annotation x is immutable, so it may not be removed. To fix: undo that edit. [rule a]
              ClusterIP: annotation y is missing. To fix: add it (the default is "a"). This is not new, so it is only a warning. [rule a]
            passed
              ClusterIP: annotation y is missing. To fix: add it (the default is "a"). This is not new, so it is only a warning. [rule a]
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
              LoadBalancer: the policy added annotation $aws-name: "a". [rule a]
              LoadBalancer: the policy put annotation $aws-scheme back to its stored value "internet-facing", since the AWS Load Balancer Controller would otherwise replace the load balancer or its address. [rule a]
              LoadBalancer: annotation $aws-scheme may not be "internet-facing". To fix: set it to "internal". Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. This is not new, so it is only a warning. [rule a]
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
              LoadBalancer: annotation $aws-nlb-target-type is not allowed. To fix: remove it. Caution: that edit would delete the load balancer, so plan to recreate the Service. This is not new, so it is only a warning. [rule a]
            patched: {"$aws-nlb-target-type":"ip","$aws-type":"external"}
              LoadBalancer: the policy changed annotation $aws-nlb-target-type from "instance" to "ip". [rule a]"#]]);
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
              ClusterIP: annotation $aws-healthcheck-path is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [check misplaced]
              ClusterIP: annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [check misplaced]
            denied: ClusterIP: annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: leave all of the load balancer's annotations as they were until its finalizer is gone, and then remove it from this Service. [check misplaced]
            passed
              ClusterIP: annotation $aws-healthcheck-path is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [check misplaced]
              ClusterIP: annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [check misplaced]
            patched:
              ClusterIP: the policy removed annotation $aws-healthcheck-path, which is meant for LoadBalancer Services. [check misplaced]
              ClusterIP: the policy removed annotation $aws-name, which is meant for LoadBalancer Services. [check misplaced]"#]]);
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
            denied: LoadBalancer: annotation $beta/load-balancer-source-ranges is not allowed, but without it the load balancer could become public. To fix: keep the load balancer closed in another way, and then remove it. [rule a]
            patched:
              ClusterIP: the policy removed annotation $aws-name. [rule a]
            patched: {"$own/stripped":"$aws-scheme"}
              ClusterIP: the policy removed annotation $aws-scheme. [rule a]
              ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back.
            patched: {"$own/stripped":"$aws-name,$aws-scheme"}
              ClusterIP: the policy removed annotation $aws-name. [rule a]
              ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back.
            denied: LoadBalancer: the policy removed annotation $aws-name before this became a LoadBalancer, which could be public without it. To fix: add it again, or do without it by removing the annotation $own/stripped.
            patched: {"$aws-name":"a","$aws-scheme":"internal"}
              LoadBalancer: the policy removed annotation $own/stripped, since the annotations that it lists are back."#]]);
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
              ClusterIP: the policy added annotation changed: "1"; added annotation gone: "1"; added annotation needed: "1"; added annotation taken: "1". [rule a]
            patched: {"changed":"1","gone":"1","needed":"1","$own/added.a":"{\"annotations\":{\"changed\":\"1\",\"gone\":\"1\",\"needed\":\"1\"}}","taken":"mine"}
            patched: {"changed":"2","needed":"1","$own/added.a":"{\"annotations\":{\"changed\":\"2\",\"needed\":\"1\"}}","taken":"mine"}
              ClusterIP: the policy set annotation changed to "2", in place of the value that it added before. [trackAs]
              ClusterIP: the policy removed annotation gone, which it added before and no rule asks for now. [trackAs]"#]]);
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
              LoadBalancer: annotation $beta/load-balancer-source-ranges is deprecated. To fix: use spec.loadBalancerSourceRanges. [check deprecated]"#]]);
}
