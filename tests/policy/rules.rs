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
          rule a (ClusterIP): set annotation one to "a" instead of "x"; stripped annotation other
          rule b (ClusterIP): stripped annotation two; added label team: "shop""#]]);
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
        denied: 3 findings:
        - rule house (ClusterIP): annotation debug-a is not allowed; remove it
        - rule house (ClusterIP): annotation owner is required; add it - see the handbook
        - rule labels (ClusterIP): label stray is on no allow-list; remove it"#]]);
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
        denied: 8 findings:
        - rule a (ClusterIP): annotation choice has " a"; use "a" or "shop"
        - rule a (ClusterIP): annotation hosts has "ab"; use a value that matches a|[a-z]+\.shop
        - rule a (ClusterIP): annotation n1 has "3"; use a number from -1 to 2.5
        - rule a (ClusterIP): annotation n2 has "NaN"; use a number from -1 to 2.5
        - rule a (ClusterIP): annotation n3 has ""; use a number from -1 to 2.5
        - rule a (ClusterIP): annotation range1 has "10.0.0.0/7"; use an address or range within 10.0.0.0/8 or fd00::/8
        - rule a (ClusterIP): annotation range2 has ""; use an address or range within 10.0.0.0/8 or fd00::/8
        - rule a (ClusterIP): annotation range3 has "10.0.0.1-11.0.0.1"; use an address or range within 10.0.0.0/8 or fd00::/8"#]]);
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
          rule a (ClusterIP): stripped annotation x; added annotation y: "a"
        denied: 2 findings:
        - rule a (ClusterIP): annotation x is not allowed; remove it
        - rule a (ClusterIP): annotation y is missing; set it to "a"
        passed
          rule a (ClusterIP): would strip annotation x; would add annotation y: "a"
        denied: 2 findings:
        - rule a (ClusterIP): annotation x is not allowed; remove it
        - rule a (ClusterIP): annotation y is missing; set it to "a"
        passed
          rule a (ClusterIP): would strip annotation x; would add annotation y: "a"
        passed
          rule a (ClusterIP): would deny: annotation x is not allowed; remove it
          rule a (ClusterIP): would deny: annotation y is missing; set it to "a""#]]);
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
        denied: 2 findings:
        - rule base (ClusterIP): annotation b is on no allow-list; remove it
        - check misplaced (ClusterIP): annotation $aws-name is meant for LoadBalancer Services, where the AWS Load Balancer Controller reads it; remove it here
          rule trial (ClusterIP): would strip annotation a"#]]);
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
          rule a (ClusterIP): stripped annotation x, which no allow-list has
        patched: {"argocd.argoproj.io/sync-wave":"1","metallb.io/ip-allocated-from-pool":"a","$own/note":"a"}
          rule a (ClusterIP): stripped annotation x
        patched: {"metallb.io/ip-allocated-from-pool":"a","$own/note":"a","x":"a"}
          rule a (ClusterIP): stripped annotation argocd.argoproj.io/sync-wave
        patched: {"argocd.argoproj.io/sync-wave":"1","x":"a"}
          rule a (ClusterIP): stripped annotation metallb.io/ip-allocated-from-pool; stripped annotation $own/note"#]]);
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
          rule a (LoadBalancer): added annotation metallb.io/address-pool: "a"; set annotation metallb.universe.tf/address-pool to "a" instead of "old"
        denied: rule a (LoadBalancer): annotation metallb.universe.tf/address-pool has "old"; use "a"
        patched: {"metallb.io/address-pool":"a"}
          rule a (LoadBalancer): added annotation metallb.io/address-pool: "a"; stripped annotation metallb.universe.tf/address-pool"#]]);
}

#[test]
fn text_from_the_object_is_escaped_and_shortened() {
    Cluster::with("rules: [{name: règle, annotations: {values: {'*': {oneOf: [a]}}}}]")
        .create(&format!(r#"annotations: {{"k\n\e[2J": "\"\u202e\u0430", long: {}}}"#, "x".repeat(500)))
        .says(expect![[r#"
            denied: 2 findings:
            - rule règle (ClusterIP): annotation k\n\u{1b}[2J has "\"\u{202e}а"; use "a"
            - rule règle (ClusterIP): annotation long has "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx..."; use "a""#]]);
}
