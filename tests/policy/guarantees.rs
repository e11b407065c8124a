//! The corners of the guarantees. The property tests look for more.

use expect_test::expect;

use crate::support::Cluster;

const RANGES: &str = "$beta/load-balancer-source-ranges";

#[test]
fn a_change_of_type_tolerates_only_keys_as_stored() {
    Cluster::with("{providers: [], rules: [{name: a, annotations: {deny: [kubernetes.digitalocean.com/load-balancer-id]}}]}")
        .having("{type: LoadBalancer, annotations: {kubernetes.digitalocean.com/load-balancer-id: own}}")
        .patch("{type: ClusterIP, annotations: {kubernetes.digitalocean.com/load-balancer-id: other}}")
        .patch("type: ClusterIP")
        .says(expect![[r#"
            denied: ClusterIP: annotation kubernetes.digitalocean.com/load-balancer-id is not allowed. To fix: remove it. [rule a]
            passed
              ClusterIP: annotation kubernetes.digitalocean.com/load-balancer-id is not allowed. To fix: remove it. Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [rule a]"#]]);
}

#[test]
fn no_finding_on_a_stored_key_keeps_a_load_balancer_from_changing_type() {
    Cluster::with(&format!(
        "{{checks: {{invalid: deny, misplaced: ignore, deprecated: ignore}},
          rules: [{{name: a, annotations: {{require: ['{RANGES}'], immutable: ['{RANGES}']}}}}]}}"
    ))
    .having(&format!("{{type: LoadBalancer, annotations: {{$aws-scheme: Internal, {RANGES}: 10.0.0.0/8}}}}"))
    .patch(&format!("{{type: ClusterIP, annotations: {{{RANGES}: null}}}}"))
    .says(expect![[r#"
        passed
          ClusterIP: annotation $aws-scheme is "Internal", so the AWS Load Balancer Controller would fail to reconcile the Service. To fix: use "internal" or "internet-facing". Caution: wait until the load balancer is deleted, since its controller still needs this annotation. [check invalid]"#]]);
}

#[test]
fn recorded_ranges_go_with_the_type_unless_the_load_balancer_stays() {
    Cluster::with(&format!(
        "{{trackAs: a, providers: [aws-lbc], checks: {{misplaced: ignore, deprecated: ignore}},
          rules: [{{name: a, roles: [LoadBalancer], annotations: {{default: {{{RANGES}: 192.0.2.0/24}}}}}}]}}"
    ))
    .create("type: LoadBalancer")
    .patch("type: ClusterIP")
    .create("{type: LoadBalancer, annotations: {$aws-type: nlb-ip}}")
    .patch("type: ClusterIP")
    .says(expect![[r#"
        patched: {"$own/added.a":"{\"annotations\":{\"$beta/load-balancer-source-ranges\":\"192.0.2.0/24\"}}","$beta/load-balancer-source-ranges":"192.0.2.0/24"}
          LoadBalancer: the policy added annotation $beta/load-balancer-source-ranges: "192.0.2.0/24". [rule a]
        patched:
          ClusterIP: the policy removed annotation $beta/load-balancer-source-ranges, which it added before and only a LoadBalancer may have. [trackAs]
        patched: {"$own/added.a":"{\"annotations\":{\"$beta/load-balancer-source-ranges\":\"192.0.2.0/24\"}}","$aws-type":"nlb-ip","$beta/load-balancer-source-ranges":"192.0.2.0/24"}
          LoadBalancer: the policy added annotation $beta/load-balancer-source-ranges: "192.0.2.0/24". [rule a]
        denied: ClusterIP: changing the type drops $beta/load-balancer-source-ranges, but the AWS Load Balancer Controller would keep the load balancer, open to more callers, because of $aws-type. To fix: keep the type, or recreate the Service without what keeps it."#]]);
}

#[test]
fn a_key_is_not_put_back_if_that_would_change_a_role() {
    Cluster::with(
        "roles: {legacy: {annotationSelector: {matchLabels: {metallb.universe.tf/address-pool: a}}}}
checks: {createOnly: ignore, deprecated: ignore}
rules: [{name: a, annotations: {default: {metallb.io/address-pool: b}}}]",
    )
    .having("{type: LoadBalancer, annotations: {metallb.universe.tf/address-pool: a}}")
    .replace("type: LoadBalancer")
    .says(expect![[r#"denied: LoadBalancer: annotation metallb.universe.tf/address-pool must stay as it is stored, and a repair would change which rules apply (by the role legacy). To fix: set it back to "a". [rule a]"#]]);
}

#[test]
fn only_an_exact_name_turns_the_marker_off() {
    let mut cluster = Cluster::with("{}");
    for verbs in
        ["deny: ['$own/*']", "strip: ['$own/*']", "values: {'$own/*': {oneOf: [a]}}", "deny: [$own/stripped]"]
    {
        cluster = cluster
            .settings(&format!("rules: [{{name: a, annotations: {{strip: [$aws-scheme]}}}}, {{name: b, annotations: {{{verbs}}}}}]"))
            .create("annotations: {$aws-scheme: internal}");
    }
    cluster.says(expect![[r#"
        patched: {"$own/stripped":"$aws-scheme"}
          ClusterIP: the policy removed annotation $aws-scheme. [rule a]
          ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back.
        patched: {"$own/stripped":"$aws-scheme"}
          ClusterIP: the policy removed annotation $aws-scheme. [rule a]
          ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back.
        patched: {"$own/stripped":"$aws-scheme"}
          ClusterIP: the policy removed annotation $aws-scheme. [rule a]
          ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back.
        patched:
          ClusterIP: the policy removed annotation $aws-scheme. [rule a]"#]]);
}

#[test]
fn a_repair_that_the_api_server_would_refuse_is_a_denial() {
    let big = |bytes| format!("annotations: {{big: {}}}", "x".repeat(bytes));
    Cluster::with("rules: [{name: a, labels: {default: {team: team-$(namespace)}}}]")
        .create(&format!("namespace: {}", "n".repeat(60)))
        .settings(&format!("rules: [{{name: a, annotations: {{default: {{{RANGES}: $(namespace)}}}}}}]"))
        .create("{}")
        .create("type: LoadBalancer")
        .settings("rules: [{name: a, annotations: {rename: {'a/*': 'a.example/longer-*'}}}]")
        .create(&format!("annotations: {{a/{}: b}}", "k".repeat(60)))
        .settings("rules: [{name: a, annotations: {default: {owner: platform}}}]")
        .create(&big((256 << 10) - 10))
        .says(expect![[r#"
            denied: ClusterIP Service nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn/app: label team is missing, but Kubernetes would refuse the rule's value (a label has at most 63 letters, digits, '-', '_' or '.', and a letter or digit at each end). To fix: add it with a value of your own. [rule a]
            denied: ClusterIP: annotation $beta/load-balancer-source-ranges is missing, but Kubernetes takes this annotation only on a LoadBalancer. To fix: an administrator must correct the rule. [rule a]
            denied: LoadBalancer: annotation $beta/load-balancer-source-ranges is missing, but Kubernetes would refuse the rule's value, which is no list of ranges such as 10.0.0.0/8. To fix: add it with a value of your own. [rule a]
            denied: ClusterIP: annotation a/kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk is now called a.example/longer-kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk, but Kubernetes would refuse that key. To fix: an administrator must correct the rule. [rule a]
            denied: ClusterIP: annotation owner is missing, but Kubernetes allows only 256 KiB of annotations, which leaves no room. To fix: shorten other annotations. [rule a]"#]]);
}

#[test]
fn a_record_that_does_not_fit_is_left_out() {
    let stored = Cluster::with("{trackAs: a, rules: [{name: a, annotations: {default: {owner: platform}}}]}")
        .create(&format!("annotations: {{big: {}}}", "x".repeat((256 << 10) - 20)))
        .stored
        .unwrap();
    assert_eq!(
        stored["metadata"]["annotations"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["big", "owner"]
    );
}

#[test]
fn a_rule_moves_to_another_deployment_with_its_key() {
    let rule = "rules: [{name: team, labels: {default: {team: a}}}]";
    Cluster::with(&format!("{{trackAs: b, {rule}}}"))
        .create("{}")
        .settings(&format!("{{trackAs: a, {rule}}}"))
        .patch("finalizers: [a/a]")
        .settings("trackAs: b")
        .patch("{}")
        .settings("trackAs: a")
        .patch("{}")
        .says(expect![[r#"
            patched: {"$own/added.b":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
              ClusterIP: the policy added label team: "a". [rule team]
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"a\"}}","$own/added.b":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
            patched:
              ClusterIP: the policy removed label team, which it added before and no rule asks for now. [trackAs]"#]]);
}

#[test]
fn rules_that_ask_for_opposites_are_both_named() {
    Cluster::with("rules: [{name: a, annotations: {require: [k]}}, {name: b, annotations: {deny: [k]}}]")
        .create("{}")
        .create("annotations: {k: a}")
        .settings("rules: [{name: a, annotations: {set: {k: x}}}, {name: b, annotations: {values: {k: {oneOf: [y]}}}}]")
        .create("annotations: {k: y}")
        .says(expect![[r#"
            denied: ClusterIP: annotation k is required. To fix: an administrator must settle a conflict, since this rule wants you to add it, and rule b forbids that. [rule a]
            denied: ClusterIP: annotation k is not allowed. To fix: an administrator must settle a conflict, since this rule wants you to remove it, and rule a forbids that. [rule b]
            denied: ClusterIP: annotation k may not be "x". To fix: an administrator must settle a conflict, since this rule wants you to use "y", and rule a forbids that. [rule b]"#]]);
}
