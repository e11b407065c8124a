//! Exposure, and verdicts that depend on Namespaces and on other Services.

use crate::{Files, SERVICE, annotated, run};

const BY_TEAM: &str = "rules: [{name: a, labels: {set: {team: $(namespace.labels.team)}}}]";

fn namespace(team: &str) -> String {
    format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: default, labels: {{team: {team}}}}}\n")
}

#[test]
fn each_service_has_its_exposure_and_a_finding_on_the_spec_has_its_line() {
    let manifests =
        format!("{SERVICE}---\n{SERVICE}spec:\n  externalIPs: [8.8.8.8]\n---\n{}", namespace("a"));
    let files: Files =
        &[("s.yaml", &"rules: [{name: a, spec: {deny: [externalIPs]}}]"), ("m.yaml", &manifests)];
    let ran = run("check --settings s.yaml --format json m.yaml", files);
    let exposures = ran.each("/objects", "exposure");
    assert_eq!(
        exposures.iter().map(|it| it["level"].as_str()).collect::<Vec<_>>(),
        [Some("private"), Some("public"), None]
    );
    let finding = &ran.json()["objects"][1]["findings"][0];
    assert!(
        finding["field"] == "spec" && finding["key"] == "externalIPs" && finding["line"] == 11,
        "{finding}"
    );
    let line = format!("  exposure: public: {}\n", exposures[1]["reason"].as_str().unwrap());
    assert!(run("check m.yaml", files).stdout.contains(&line));
}

#[test]
fn a_namespace_comes_from_any_input_and_a_manifest_replaces_the_stored_one() {
    let files: Files = &[
        ("s.yaml", &BY_TEAM),
        ("m.yaml", &SERVICE),
        ("old.yaml", &namespace("stored")),
        ("z.yaml", &namespace("new")),
    ];
    for (paths, team) in
        [("m.yaml z.yaml", "new"), ("--old old.yaml m.yaml", "stored"), ("--old old.yaml .", "new")]
    {
        let ran = run(&format!("check --settings s.yaml --format json {paths}"), files);
        assert_eq!(ran.each("/objects/0/changes", "after"), [team], "{paths}");
    }
}

#[test]
fn a_namespace_that_is_needed_is_never_guessed() {
    let files: Files = &[
        ("s.yaml", &BY_TEAM),
        ("m.yaml", &SERVICE),
        ("a.yaml", &namespace("a")),
        ("b.yaml", &namespace("b")),
    ];
    for (arguments, cause) in [
        ("check m.yaml", "kubectl get namespaces"),
        ("fix m.yaml", "kubectl get namespaces"),
        ("fix .", "differ"),
    ] {
        let ran = run(&format!("{arguments} --settings s.yaml"), files);
        assert_eq!((ran.code, &*ran.stdout), (2, ""));
        assert!(
            ran.stderr.contains(r#"m.yaml:1: the verdict depends on Namespace "default""#)
                && ran.stderr.contains(cause)
        );
    }

    let warning = run(
        "check --settings s.yaml --format json m.yaml",
        &[("s.yaml", &format!("{BY_TEAM}\nmaxAction: warn")), ("m.yaml", &SERVICE)],
    );
    assert_eq!((warning.code, warning.each("/objects/0/findings", "source")), (0, vec!["input".into()]));
}

#[test]
fn rivals_come_from_the_manifests_and_the_stored_objects() {
    let claim = |name, host| annotated(&format!("example.com/host: {host}")).replace("web", name);
    let files: Files = &[
        ("s.yaml", &"rules: [{name: a, annotations: {unique: [example.com/host]}}]"),
        ("m.yaml", &claim("web", "a")),
        ("rival.yaml", &claim("rival", "a")),
        ("moved.yaml", &claim("rival", "b")),
    ];
    for (paths, code) in [
        ("m.yaml", 0),
        ("m.yaml rival.yaml", 1),
        ("--old rival.yaml m.yaml", 1),
        ("--old rival.yaml m.yaml moved.yaml", 0),
    ] {
        let ran = run(&format!("check --settings s.yaml {paths}"), files);
        assert_eq!(
            (ran.code, ran.stdout.lines().any(|it| it.contains("denial") && it.contains("default/rival"))),
            (code, code == 1),
            "{paths}"
        );
        assert_eq!(ran.stderr.contains("only among the given Services"), !paths.contains("--old"));
    }
}

#[test]
fn advice_is_shown_at_its_line_and_fails_nothing() {
    let files: Files = &[("s.yaml", &"rules: []\nroles:\n  unused: {names: [db]}\n"), ("m.yaml", &SERVICE)];
    let ran = run("check --strict --settings s.yaml m.yaml", files);
    assert!(ran.code == 0 && ran.stderr.starts_with("advice: s.yaml:3: "), "{}", ran.stderr);
    assert_eq!(run("check --format json --settings s.yaml m.yaml", files).each("/notes", "kind"), ["advice"]);
}

#[test]
fn an_id_is_the_controllers_in_an_object_with_a_resource_version() {
    let manifest =
        annotated("kubernetes.digitalocean.com/load-balancer-id: 0a1b2c3d-0000-4000-8000-000000000000")
            + "spec: {type: LoadBalancer}\n";
    let settings = "providers: [digitalocean]\nrules: [{name: a, annotations: {allow: [example.com/*]}}]";
    let findings = |manifest: &str| {
        run("check --settings s.yaml --format json m.yaml", &[("s.yaml", &settings), ("m.yaml", &manifest)])
            .each("/objects/0/findings", "source")
    };
    assert_eq!(findings(&manifest), ["rule a"]);
    assert!(findings(&manifest.replace("name: web", "name: web\n  resourceVersion: '7'")).is_empty());
}

#[test]
fn a_policy_that_lacks_a_grant_gets_a_note() {
    for (grants, is_noted) in [("[]", true), ("[{apiVersion: v1, kind: Namespace}]", false)] {
        let policy = format!(
            "kind: ClusterAdmissionPolicy\nspec:\n  contextAwareResources: {grants}\n  settings:\n    {BY_TEAM}"
        );
        let ran = run(
            "check --settings s.yaml .",
            &[("s.yaml", &policy), ("m.yaml", &SERVICE), ("n.yaml", &namespace("a"))],
        );
        assert_eq!((ran.code, ran.stderr.contains("contextAwareResources lack Namespace")), (0, is_noted));
    }
}
