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
            denied: rule a (ClusterIP): annotation kubernetes.digitalocean.com/load-balancer-id is not allowed; remove it
            passed
              rule a (ClusterIP): annotation kubernetes.digitalocean.com/load-balancer-id is not allowed; remove it (left as stored while a load balancer may still run)"#]]);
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
          check invalid (ClusterIP): annotation $aws-scheme is "Internal", so the AWS Load Balancer Controller would fail to reconcile the Service; use "internal" or "internet-facing" (left as stored while a load balancer may still run)"#]]);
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
          rule a (LoadBalancer): added annotation $beta/load-balancer-source-ranges: "192.0.2.0/24"
        patched:
          trackAs (ClusterIP): stripped annotation $beta/load-balancer-source-ranges, which this policy added and only a LoadBalancer may have
        patched: {"$own/added.a":"{\"annotations\":{\"$beta/load-balancer-source-ranges\":\"192.0.2.0/24\"}}","$aws-type":"nlb-ip","$beta/load-balancer-source-ranges":"192.0.2.0/24"}
          rule a (LoadBalancer): added annotation $beta/load-balancer-source-ranges: "192.0.2.0/24"
        denied: policy (ClusterIP): $beta/load-balancer-source-ranges must go with the type, but the AWS Load Balancer Controller would keep the load balancer, with wider access, because of $aws-type; keep the type, or recreate the Service without them"#]]);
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
    .says(expect![[r#"denied: rule a (LoadBalancer): annotation metallb.universe.tf/address-pool must keep its stored value "a" (not repaired: role legacy selects on it)"#]]);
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
          rule a (ClusterIP): stripped annotation $aws-scheme
          policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back
        patched: {"$own/stripped":"$aws-scheme"}
          rule a (ClusterIP): stripped annotation $aws-scheme
          policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back
        patched: {"$own/stripped":"$aws-scheme"}
          rule a (ClusterIP): stripped annotation $aws-scheme
          policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back
        patched:
          rule a (ClusterIP): stripped annotation $aws-scheme"#]]);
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
            denied: rule a (ClusterIP): label team is missing; add it (the default is "team-nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn") (not repaired: a label's value is at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end)
            denied: rule a (ClusterIP): annotation $beta/load-balancer-source-ranges is missing; add it (the default is "shop") (not repaired: Kubernetes takes this annotation only on a LoadBalancer)
            denied: rule a (LoadBalancer): annotation $beta/load-balancer-source-ranges is missing; add it (the default is "shop") (not repaired: Kubernetes takes only ranges such as 10.0.0.0/8 there)
            denied: rule a (ClusterIP): annotation a/kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk is now called a.example/longer-kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk; rename it (not repaired: Kubernetes would refuse that key)
            denied: rule a (ClusterIP): annotation owner is missing; add it (the default is "platform") (not repaired: the annotations would pass Kubernetes' limit of 256 KiB; shorten others first)"#]]);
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
              rule team (ClusterIP): added label team: "a"
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"a\"}}","$own/added.b":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
            patched:
              trackAs (ClusterIP): stripped label team, which this policy added and no rule gives now"#]]);
}

#[test]
fn rules_that_ask_for_opposites_are_both_named() {
    Cluster::with("rules: [{name: a, annotations: {require: [k]}}, {name: b, annotations: {deny: [k]}}]")
        .create("{}")
        .create("annotations: {k: a}")
        .settings("rules: [{name: a, annotations: {set: {k: x}}}, {name: b, annotations: {values: {k: {oneOf: [y]}}}}]")
        .create("annotations: {k: y}")
        .says(expect![[r#"
            denied: rule a (ClusterIP): annotation k is required; add it (rule b asks for the opposite: the two conflict, which an administrator must settle)
            denied: rule b (ClusterIP): annotation k is not allowed; remove it (rule a asks for the opposite: the two conflict, which an administrator must settle)
            denied: rule b (ClusterIP): annotation k has "x"; use "y" (rule a asks for the opposite: the two conflict, which an administrator must settle)"#]]);
}
