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
fn the_examples_fit_two_screens() {
    let text = String::from_utf8(Command::new(env!("CARGO_BIN_EXE_demo")).output().unwrap().stdout).unwrap();
    assert_eq!(text.matches("== examples/").count(), 5);
    assert!(
        text.contains("13 objects: 2 unchanged, 8 repaired, 3 denied") && text.lines().count() < 60,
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
    let settings = "rules: [{name: one, labels: {values: {ab: {oneOf: [x]}}}}]";
    let (status, out, error) = demo(settings, &SERVICE.replace("x", "'${X}'"), "");
    assert!(status == 0 && out.contains("the module was not run on it"), "{out}{error}");
}
