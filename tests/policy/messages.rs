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
        ClusterIP Service shop/web: the policy added label a: "b"; added label c: "d". [rule a: see the handbook]
        ClusterIP Service shop/web: annotation metallb.io/adress-pool is not one that MetalLB reads; did you mean metallb.io/address-pool? [check unknown]
        {"repairs": "the policy added label a: \"b\"; added label c: \"d\". [rule a: see the handbook]"}"#]].assert_eq(&format!("{}\n{:?}", reply.warnings.join("\n"), reply.audit_annotations));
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
        denied: ClusterIP has 4 problems:
        - annotation $aws-name is not among the allowed annotations. To fix: remove it. [rule b]
        - label tier may not be "c". To fix: use "a". [rule b]
        - label team is missing. To fix: add it (the default is "a"). [rule c]
        - label tier may not be "c". To fix: use a value that matches `[ab]`. [rule c]"#]]);
}

#[test]
fn advice_on_a_live_load_balancer_ends_with_what_the_edit_would_do() {
    let mut cluster = Cluster::with("providers: [aws-lbc]");
    for annotation in ["$aws-schema: internal", "$aws-scheme: Internal", "$aws-healthcheck-pth: /"] {
        cluster =
            cluster.having(&format!("{{type: LoadBalancer, annotations: {{{annotation}}}}}")).patch("{}");
    }
    cluster.create("{type: LoadBalancer, annotations: {$aws-schema: internal}}").says(expect![[r#"
        passed
          LoadBalancer: annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme? Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. [check unknown]
        passed
          LoadBalancer: annotation $aws-scheme is "Internal", so the AWS Load Balancer Controller would fail to reconcile the Service. To fix: use "internal" or "internet-facing". Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. [check invalid]
        passed
          LoadBalancer: annotation $aws-healthcheck-pth is not one that the AWS Load Balancer Controller reads; did you mean $aws-healthcheck-path? [check unknown]
        passed
          LoadBalancer: annotation $aws-schema is not one that the AWS Load Balancer Controller reads; did you mean $aws-scheme? [check unknown]"#]]);
}

#[test]
fn values_keep_their_letters_and_keys_expose_theirs() {
    Cluster::with("rules: [{name: a, annotations: {values: {'*': {oneOf: [Zürich]}}}}]")
        .create(r#"annotations: {"\u0441ity": "Москва हिन्दी 東京 \u2013\u00a0\u200b"}"#)
        .says(expect![[r#"denied: ClusterIP: annotation \u{441}ity may not be "Москва हिन्दी 東京 –\u{a0}\u{200b}". To fix: use "Zürich". [rule a]"#]]);
}

#[test]
fn punctuation_and_emoji_are_shown_as_written_and_what_hides_is_not() {
    let settings = yaml("rules: [{name: a, annotations: {values: {a: {oneOf: [a]}}}}]");
    let shown = |value: &str| {
        let mut service = object("{}");
        service["metadata"]["annotations"] = serde_json::json!({"a": value});
        let denial = policy().validate(&settings, &request(&service, None)).unwrap().message.unwrap();
        denial.split('"').nth(1).unwrap().to_owned()
    };
    let england = "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}";
    for value in [
        "東京、大阪。\u{3000}「港」",
        "«oui» — ¿sí? €5",
        "می\u{200c}خواهم؟",
        "👩\u{200d}💻 ❤\u{fe0f} 1\u{fe0f}\u{20e3}",
        england,
    ] {
        assert_eq!(shown(value), value);
    }
    for hidden in
        ['\u{200b}', '\u{200d}', '\u{202e}', '\u{2028}', '\u{3164}', '\u{fe0f}', '\u{e0067}', '\u{85}']
    {
        assert_eq!(shown(&format!("a{hidden}")), format!("a{}", hidden.escape_unicode()));
    }
}
