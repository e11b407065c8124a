//! The program behind `make demo`.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::{Command, Output};

fn demo(settings: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.yaml"), settings).unwrap();
    fs::write(
        folder.path().join("m.yaml"),
        "{apiVersion: v1, kind: Service, metadata: {name: a, labels: {ab: x}}}",
    )
    .unwrap();
    let arguments = ["--settings", "s.yaml", "--manifests", "m.yaml"];
    Command::new(env!("CARGO_BIN_EXE_demo")).current_dir(&folder).args(arguments).output().unwrap()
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
    let output = demo("rules: [{name: one, labels: {strip: [ab]}}, {name: two, labels: {set: {a: b}}}]");
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "m.yaml:1: Service default/a: repaired\n  + label a: \"b\"  # rule two\n  - label ab: \"x\"  # rule one\n\
         1 object: 0 unchanged, 1 repaired, 0 denied; 0 warnings\n"
    );
}

#[test]
fn bad_settings_are_an_error_with_a_line() {
    let output = demo("\nrule: []");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(output.stderr, b"error: s.yaml:2: rule: unknown field; did you mean rules?\n");
}
