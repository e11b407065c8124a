//! A whole policy given as the settings.

use expect_test::expect;

use crate::{Ran, SERVICE, SETTINGS, annotated, run};

fn under(kind: &str, spec: &str, manifests: &str) -> Ran {
    let policy = format!(
        "kind: {kind}\nmetadata: {{name: a, namespace: shop}}\nspec:\n  settings:\n    {SETTINGS}\n  {spec}\n"
    );
    run("check --settings s.yaml m.yaml", &[("s.yaml", &policy), ("m.yaml", &manifests)])
}

#[test]
fn what_the_policy_is_not_sent_is_not_judged() {
    const CLUSTER: &str = "ClusterAdmissionPolicy";
    let namespaces = |key, operator, values| {
        format!(
            "namespaceSelector: {{matchExpressions: [{{key: {key}, operator: {operator}, values: [{values}]}}]}}"
        )
    };
    let rules = |resource, operation| {
        format!("rules: [{{apiGroups: [''], resources: ['{resource}'], operations: [{operation}]}}]")
    };
    let namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: default, labels: {team: a}}\n";
    let manifests = annotated("bad: a") + "  labels: {app: web}\n" + namespace;
    for (kind, spec, left_out_by) in [
        (CLUSTER, namespaces("kubernetes.io/metadata.name", "NotIn", "default"), Some("namespaceSelector")),
        (CLUSTER, namespaces("kubernetes.io/metadata.name", "NotIn", "kube-system"), None),
        (CLUSTER, namespaces("team", "In", "a"), None),
        (CLUSTER, namespaces("team", "DoesNotExist", ""), Some("namespaceSelector")),
        (CLUSTER, "objectSelector: {matchLabels: {app: db}}".to_owned(), Some("objectSelector")),
        (CLUSTER, "objectSelector: {matchLabels: {app: web}}".to_owned(), None),
        (CLUSTER, rules("pods", "CREATE"), Some("rules")),
        (CLUSTER, rules("services", "DELETE"), Some("rules")),
        (CLUSTER, rules("services", "CREATE"), None),
        (CLUSTER, rules("*", "'*'"), None),
        ("AdmissionPolicy", String::new(), Some("namespace")),
    ] {
        let ran = under(kind, &spec, &manifests);
        let said = left_out_by.map_or("annotation bad is not allowed".to_owned(), |field| {
            format!("outside the policy's {field}\n")
        });
        assert!(ran.stdout.contains(&said), "{spec}: {}{}", ran.stdout, ran.stderr);
        assert_eq!(ran.code, i32::from(left_out_by.is_none()), "{spec}");
    }

    let unknown = under(CLUSTER, &namespaces("team", "In", "a"), &annotated("bad: a"));
    assert!(unknown.code == 2 && unknown.stderr.contains(r#"depends on Namespace "default""#));
    assert_eq!(under(CLUSTER, &namespaces("team", "In", "a"), &annotated("ttl: '60'")).code, 0);
}

#[test]
fn its_mode_is_honoured_and_what_is_ignored_is_said() {
    let ran = [
        ("mode: monitor", annotated("bad: a")),
        ("mutating: false", SERVICE.to_owned()),
        ("matchConditions: [{name: a, expression: 'false'}]", annotated("bad: a")),
        ("namespaceSelector: {matchLabels: {a: b}}", annotated("bad: a")),
        ("mode: Monitor", SERVICE.to_owned()),
    ]
    .map(|(spec, manifest)| under("ClusterAdmissionPolicy", spec, &manifest));
    assert_eq!(ran.each_ref().map(|it| it.code), [0, 1, 1, 1, 2]);
    expect![[r#"
        note: s.yaml:6: in monitor mode nothing is changed or denied, so every finding is a warning
        note: s.yaml:6: this policy may not mutate, so a repair is a denial
        note: s.yaml:6: matchConditions are ignored: objects are judged even if one would leave them out
        note: s.yaml:6: namespaceSelector.matchLabels is ignored, as Kubewarden 1.36 ignores it; use matchExpressions
        error: s.yaml:6: spec.mode: unknown variant `Monitor`, expected `protect` or `monitor`
    "#]].assert_eq(&ran.map(|it| it.stderr).concat());
}

#[test]
fn a_setting_beside_settings_is_an_error() {
    for stray in [
        "rules: [{name: a}]",
        "roles: {}",
        "providers: []",
        "checks: {}",
        "maxAction: warn",
        "existing: enforce",
        "exempt: {}",
        "trackAs: a",
    ] {
        for spec in [stray.to_owned(), format!("\n{stray}")] {
            let ran = under("ClusterAdmissionPolicy", &spec, SERVICE);
            let (key, line) = (stray.split(':').next().unwrap(), 5 + spec.lines().count());
            assert_eq!(
                ran.stderr,
                format!("error: s.yaml:{line}: {key} belongs under settings; check its indentation\n")
            );
        }
    }
}

#[test]
fn settings_that_one_indentation_would_mend_say_which() {
    let settings = "roles:\n  db:\n    names: [db]\n  labelSelector:\n      matchLabels: {a: b}\nrules: [{name: a, roles: [db], labels: {deny: [a]}}]";
    let ran = run("check --settings s.yaml m.yaml", &[("s.yaml", &settings), ("m.yaml", &SERVICE)]);
    assert!(ran.stderr.starts_with("error: s.yaml:4: check this line's indentation"), "{}", ran.stderr);
}
