//! What a tenant reads in kubectl's output.

use expect_test::expect;
use policy_host::request;

use crate::support::{Cluster, object, policy, yaml};

#[test]
fn every_warning_names_its_object_and_the_audit_log_has_the_repairs() {
    let settings = yaml("rules: [{name: a, message: see the handbook, labels: {default: {a: b, c: d}}}]");
    let service = object("{name: web, annotations: {metallb.io/adress-pool: a}}");
    let reply = policy().validate(&settings, &request(&service, None)).unwrap();
    expect![[r#"
        shop/web: rule a (ClusterIP): added label a: "b"; added label c: "d" - see the handbook
        shop/web: check unknown (ClusterIP): annotation metallb.io/adress-pool is not one that MetalLB reads; did you mean metallb.io/address-pool?
        {"repairs": "rule a (ClusterIP): added label a: \"b\"; added label c: \"d\" - see the handbook"}"#]].assert_eq(&format!("{}\n{:?}", reply.warnings.join("\n"), reply.audit_annotations));
}

#[test]
fn findings_that_say_the_same_of_a_key_are_one() {
    Cluster::with(
        "checks: {misplaced: deny}
rules:
  - {name: a, action: warn, annotations: {deny: ['*']}}
  - {name: b, annotations: {allow: [], deny: [$aws-name]}, labels: {require: [team], values: {tier: {oneOf: [a]}}}}
  - {name: c, action: deny, labels: {default: {team: a}, values: {tier: {oneOf: [a]}, 't*': {regex: '[ab]'}}}}",
    )
    .create("{annotations: {$aws-name: a}, labels: {tier: c}}")
    .says(expect![[r#"
        denied: 4 findings:
        - rule b (ClusterIP): annotation $aws-name is on no allow-list; remove it
        - rule b (ClusterIP): label tier has "c"; use "a"
        - rule c (ClusterIP): label team is missing; add it (the default is "a")
        - rule c (ClusterIP): label tier has "c"; use a value that matches [ab]"#]]);
}

#[test]
fn advice_on_a_live_load_balancer_starts_with_what_the_edit_would_do() {
    let mut cluster = Cluster::with("providers: [aws-lbc]");
    for annotation in ["$aws-schema: internal", "$aws-scheme: Internal", "$aws-healthcheck-pth: /"] {
        cluster =
            cluster.having(&format!("{{type: LoadBalancer, annotations: {{{annotation}}}}}")).patch("{}");
    }
    cluster.create("{type: LoadBalancer, annotations: {$aws-schema: internal}}").says(expect![[r#"
        passed
          check unknown (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme?
        passed
          check invalid (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: annotation $aws-scheme is "Internal", so the AWS Load Balancer Controller would fail to reconcile the Service; use "internal" or "internet-facing"
        passed
          check unknown (LoadBalancer): annotation $aws-healthcheck-pth is not one that the AWS Load Balancer Controller reads; did you mean $aws-healthcheck-path?
        passed
          check unknown (LoadBalancer): annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme?"#]]);
}

#[test]
fn values_keep_their_letters_and_keys_expose_theirs() {
    Cluster::with("rules: [{name: a, annotations: {values: {'*': {oneOf: [Zürich]}}}}]")
        .create(r#"annotations: {"\u0441ity": "Москва हिन्दी 東京 \u2013\u00a0\u200b"}"#)
        .says(expect![[r#"denied: rule a (ClusterIP): annotation \u{441}ity has "Москва हिन्दी 東京 \u{2013}\u{a0}\u{200b}"; use "Zürich""#]]);
}
