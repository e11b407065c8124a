//! Verbs and actions, and their messages.

use expect_test::expect;

use crate::support::Cluster;

#[test]
fn the_last_rule_to_write_or_strip_a_key_decides() {
    Cluster::with(
        "rules:
          - {name: a, annotations: {set: {one: a, two: a}, strip: [three, 'o*']}}
          - {name: b, annotations: {strip: [two], default: {three: b}}, labels: {set: {team: $(namespace)}}}",
    )
    .create("annotations: {one: x, other: x, two: x, three: x}")
    .says(expect![[r#"
        patched: {"one":"a","three":"x"} {"team":"shop"}
          ClusterIP: the policy changed annotation one from "x" to "a"; removed annotation other. [rule a]
          ClusterIP: the policy removed annotation two; added label team: "shop". [rule b]"#]]);
}

#[test]
fn one_denial_has_every_finding_and_its_fix() {
    Cluster::with(
        "rules:
          - name: house
            message: \"see the\\nhandbook\"
            annotations: {require: [owner], deny: ['debug-*', '*-a'], default: {tier: web}}
          - {name: labels, labels: {allow: [app]}}",
    )
    .create("{annotations: {debug-a: x}, labels: {app: a, stray: x}}")
    .says(expect![[r#"
        denied: ClusterIP has 3 problems:
        - annotation debug-a is not allowed. To fix: remove it. [rule house]
        - annotation owner is required. To fix: add it. [rule house: see the handbook]
        - label stray is not among the allowed labels. To fix: remove it. [rule labels]"#]]);
}

#[test]
fn constraints_name_the_item_that_fails() {
    Cluster::with(
        "rules:
          - name: a
            annotations:
              values:
                choice: {oneOf: [a, $(namespace)]}
                hosts: {regex: 'a|[a-z]+\\.$(namespace)', each: true}
                'n*': {min: -1, max: 2.5}
                'range*': {within: [10.0.0.0/8, 'fd00::/8']}",
    )
    .create("annotations: {choice: shop, hosts: 'a, b.shop', n: '2.5', range: '10.1.0.0/16, fd00::1,10.0.0.1-10.0.0.9'}")
    .create("annotations: {choice: ' a', hosts: 'a,ab', n1: '3', n2: NaN, n3: '', range1: 10.0.0.0/7, range2: '', range3: 10.0.0.1-11.0.0.1}")
    .says(expect![[r#"
        passed
        denied: ClusterIP has 8 problems:
        - annotation choice may not be " a". To fix: use "a" or "shop". [rule a]
        - annotation hosts may not include "ab". To fix: use a value that matches `a|[a-z]+\.shop`. [rule a]
        - annotation n1 may not be "3". To fix: use a number from -1 to 2.5. [rule a]
        - annotation n2 may not be "NaN". To fix: use a number from -1 to 2.5. [rule a]
        - annotation n3 may not be "". To fix: use a number from -1 to 2.5. [rule a]
        - annotation range1 may not be "10.0.0.0/7". To fix: use an address or range within 10.0.0.0/8 or fd00::/8. [rule a]
        - annotation range2 may not be "". To fix: use an address or range within 10.0.0.0/8 or fd00::/8. [rule a]
        - annotation range3 may not be "10.0.0.1-11.0.0.1". To fix: use an address or range within 10.0.0.0/8 or fd00::/8. [rule a]"#]]);
}

#[test]
fn actions_and_their_ceiling() {
    let settings = |ceiling, action| {
        format!(
            "{{maxAction: {ceiling}, rules: [{{name: a, action: {action}, annotations: {{strip: [x], set: {{y: a}}, require: [y]}}}}]}}"
        )
    };
    let mut cluster = Cluster::with("{}");
    for (ceiling, action) in [
        ("mutate", "mutate"),
        ("mutate", "deny"),
        ("mutate", "warn"),
        ("deny", "mutate"),
        ("warn", "mutate"),
        ("warn", "deny"),
    ] {
        cluster = cluster.settings(&settings(ceiling, action)).create("annotations: {x: a}");
    }
    cluster.says(expect![[r#"
        patched: {"y":"a"}
          ClusterIP: the policy removed annotation x; added annotation y: "a". [rule a]
        denied: ClusterIP has 2 problems:
        - annotation x is not allowed. To fix: remove it. [rule a]
        - annotation y is missing. To fix: set it to "a". [rule a]
        passed
          ClusterIP: the policy would remove annotation x; would add annotation y: "a". [rule a]
        denied: ClusterIP has 2 problems:
        - annotation x is not allowed. To fix: remove it. [rule a]
        - annotation y is missing. To fix: set it to "a". [rule a]
        passed
          ClusterIP: the policy would remove annotation x; would add annotation y: "a". [rule a]
        passed
          ClusterIP: annotation x is not allowed. To fix: remove it. The policy would deny this, but only warns for now. [rule a]
          ClusterIP: annotation y is missing. To fix: set it to "a". The policy would deny this, but only warns for now. [rule a]"#]]);
}

#[test]
fn a_warn_rule_displaces_lists_and_skips_nothing() {
    Cluster::with(
        "checks: {misplaced: deny}
rules:
  - {name: base, annotations: {set: {a: x}, allow: ['$aws-*']}}
  - {name: trial, action: warn, skipChecks: [misplaced], annotations: {strip: [a], allow: [b, '$aws-*']}}",
    )
    .create("annotations: {b: x, $aws-name: x}")
    .says(expect![[r#"
        denied: ClusterIP has 2 problems:
        - annotation b is not among the allowed annotations. To fix: remove it. [rule base]
        - annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it. To fix: remove it from this Service. [check misplaced]
          ClusterIP: the policy would remove annotation a. [rule trial]"#]]);
}

#[test]
fn wildcards_spare_the_keys_of_tools_controllers_and_the_policy() {
    let all = "annotations: {argocd.argoproj.io/sync-wave: '1', metallb.io/ip-allocated-from-pool: a, $own/note: a, x: a}";
    let mut cluster = Cluster::with("{}");
    for verbs in [
        "allow: [], unlisted: strip",
        "strip: ['*']",
        "strip: ['*/*']",
        "strip: [metallb.io/ip-allocated-from-pool, '$own/*']",
    ] {
        cluster = cluster.settings(&format!("rules: [{{name: a, annotations: {{{verbs}}}}}]")).create(all);
    }
    cluster.says(expect![[r#"
        patched: {"argocd.argoproj.io/sync-wave":"1","metallb.io/ip-allocated-from-pool":"a","$own/note":"a"}
          ClusterIP: the policy removed annotation x, which is not among the allowed annotations. [rule a]
        patched: {"argocd.argoproj.io/sync-wave":"1","metallb.io/ip-allocated-from-pool":"a","$own/note":"a"}
          ClusterIP: the policy removed annotation x. [rule a]
        patched: {"metallb.io/ip-allocated-from-pool":"a","$own/note":"a","x":"a"}
          ClusterIP: the policy removed annotation argocd.argoproj.io/sync-wave. [rule a]
        patched: {"argocd.argoproj.io/sync-wave":"1","x":"a"}
          ClusterIP: the policy removed annotation metallb.io/ip-allocated-from-pool; removed annotation $own/note. [rule a]"#]]);
}

#[test]
fn two_spellings_are_one_key_except_to_allow_deny_and_strip() {
    let older = "{type: LoadBalancer, annotations: {metallb.universe.tf/address-pool: old}}";
    let mut cluster = Cluster::with("{}");
    for verbs in [
        "default: {metallb.io/address-pool: a}, require: [metallb.io/address-pool]",
        "deny: [metallb.io/address-pool]",
        "set: {metallb.io/address-pool: a}",
        "values: {'metallb.io/*': {oneOf: [a]}}",
        "default: {metallb.io/address-pool: a}, strip: ['metallb.universe.tf/*']",
    ] {
        cluster = cluster
            .settings(&format!(
                "{{checks: {{deprecated: ignore}}, rules: [{{name: a, annotations: {{{verbs}}}}}]}}"
            ))
            .create(older);
    }
    cluster.says(expect![[r#"
        passed
        passed
        patched: {"metallb.io/address-pool":"a","metallb.universe.tf/address-pool":"a"}
          LoadBalancer: the policy added annotation metallb.io/address-pool: "a"; changed annotation metallb.universe.tf/address-pool from "old" to "a". [rule a]
        denied: LoadBalancer: annotation metallb.universe.tf/address-pool may not be "old". To fix: use "a". [rule a]
        patched: {"metallb.io/address-pool":"a"}
          LoadBalancer: the policy added annotation metallb.io/address-pool: "a"; removed annotation metallb.universe.tf/address-pool. [rule a]"#]]);
}

#[test]
fn text_from_the_object_is_escaped_and_shortened() {
    Cluster::with("rules: [{name: règle, annotations: {values: {'*': {oneOf: [a]}}}}]")
        .create(&format!(r#"annotations: {{"k\n\e[2J": "\"\u202e\u0430", long: {}}}"#, "x".repeat(500)))
        .says(expect![[r#"
            denied: ClusterIP has 2 problems:
            - annotation k\n\u{1b}[2J may not be "\"\u{202e}а". To fix: use "a". [rule règle]
            - annotation long may not be "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx...". To fix: use "a". [rule règle]"#]]);
}
