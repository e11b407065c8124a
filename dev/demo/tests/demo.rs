//! The program behind `make demo`.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::Command;

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: a, labels: {ab: x}}}";

/// The exit status, standard output and standard error.
fn demo(settings: &str, manifests: &str, old: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo"));
    for (flag, file, text) in
        [("--settings", "s.yaml", settings), ("--manifests", "m.yaml", manifests), ("--old", "o.yaml", old)]
    {
        fs::write(folder.path().join(file), text).unwrap();
        command.args([flag, file]);
    }
    let output = command.current_dir(&folder).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

#[test]
fn the_examples_lead_with_exposure_and_stay_short() {
    let text = String::from_utf8(Command::new(env!("CARGO_BIN_EXE_demo")).output().unwrap().stdout).unwrap();
    assert_eq!(text.matches("== examples/").count(), 6);
    assert!(text.starts_with("== examples/internal-unless-approved: "), "{text}");
    assert!(
        text.contains("19 objects: 4 unchanged, 9 repaired, 6 denied") && text.lines().count() < 85,
        "{text}"
    );
}

#[test]
fn each_change_to_your_own_manifest_names_its_rule() {
    let settings = "rules: [{name: one, labels: {strip: [ab]}}, {name: two, labels: {set: {a: b}}}]";
    let (_, out, error) = demo(settings, SERVICE, "");
    assert!(
        out.ends_with(
            "  + label a: \"b\"  # rule two\n  - label ab: \"x\"  # rule one\n\
             1 object: 0 unchanged, 1 repaired, 0 denied; 0 warnings\n"
        ),
        "{out}{error}"
    );
}

#[test]
fn bad_settings_are_an_error_with_a_line() {
    let (status, _, error) = demo("\nrule: []", SERVICE, "");
    assert_eq!((status, &*error), (2, "error: s.yaml:2: rule: unknown field; did you mean rules?\n"));
}

#[test]
fn a_placeholder_is_not_sent_to_the_module() {
    let settings = "{checks: {invalid: deny}, rules: [{name: one, labels: {values: {ab: {oneOf: [x]}}}}]}";
    let bucket = "{apiVersion: s3.services.k8s.aws/v1alpha1, kind: Bucket, \
                  metadata: {name: b, annotations: {services.k8s.aws/read-only: '${X}'}}}";
    let (status, out, error) =
        demo(settings, &format!("{}\n---\n{bucket}", SERVICE.replace('x', "'${X}'")), "");
    assert_eq!((status, out.matches("the module was not run on it").count()), (0, 2), "{out}{error}");
}

#[test]
fn a_namespace_comes_from_the_manifests_or_the_stored_objects() {
    let settings = "rules: [{name: team, labels: {set: {team: $(namespace.labels.team)}}}]";
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: sales}}}";
    for (manifests, old) in [(&*format!("{SERVICE}\n---\n{namespace}"), ""), (SERVICE, namespace)] {
        let (status, out, error) = demo(settings, manifests, old);
        assert!(status == 0 && out.contains("+ label team: \"sales\""), "{out}{error}");
    }
    let (status, _, error) = demo(settings, SERVICE, "");
    assert!(status == 2 && error.contains("Namespace \"default\"") && error.contains("OLD=file"), "{error}");
}

#[test]
fn a_rival_comes_from_the_manifests_or_the_stored_objects() {
    let settings = "rules: [{name: one-holder, annotations: {unique: [host]}}]";
    let service = |name| {
        format!("{{apiVersion: v1, kind: Service, metadata: {{name: {name}, annotations: {{host: h}}}}}}")
    };
    for (manifests, old) in
        [([service("a"), service("b")].join("\n---\n"), String::new()), (service("a"), service("b"))]
    {
        let (status, out, error) = demo(settings, &manifests, &old);
        let names_holder = |line: &str| line.contains("rule one-holder") && line.contains("default/b");
        assert!(status == 0 && out.lines().any(names_holder), "{out}{error}");
    }
}
