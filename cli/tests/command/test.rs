//! `test`.

use std::fs;

use crate::{Files, Ran, SETTINGS, folder, run, run_in, service};

const EXPECTED: &str = "\
# Written by `service-annotations test --update`. In changes, null is a removal.
- object: \"Service a/one\"
  verdict: repaired
  changes:
    annotations:
      junk: null
      ttl: \"60\"
- object: \"Service a/two\"
  verdict: denied
  deniedBy: [\"rule a\"]
";

fn manifests() -> String {
    service("a/one", "annotations: {junk: x}", "", "") + &service("a/two", "annotations: {bad: x}", "", "")
}

/// One test in `t`, with these files in place of its own.
fn test(files: Files) -> Ran {
    let own: Files =
        &[("t/settings.yaml", &SETTINGS), ("t/manifests.yaml", &manifests()), ("t/expected.yaml", &EXPECTED)];
    run("test t", &[own, files].concat())
}

#[test]
fn update_writes_what_then_passes() {
    let root = folder(&[("all/t/settings.yaml", &SETTINGS), ("all/t/manifests.yaml", &manifests())]);
    let (root, expected) = (root.path(), root.path().join("all/t/expected.yaml"));
    let ran = run_in(root, "test all");
    assert!(ran.code == 2 && ran.stderr.contains("missing; --update writes it"));
    assert_eq!(run_in(root, "test --update all").code, 0);
    assert_eq!(fs::read_to_string(&expected).unwrap(), EXPECTED);
    assert_eq!(run_in(root, "test all").stdout, "all/t: ok\n1 passed, 0 failed, 0 could not run\n");

    let commented = format!("{EXPECTED}# ours\n");
    fs::write(&expected, &commented).unwrap();
    assert_eq!(run_in(root, "test --update all").code, 0);
    assert_eq!(fs::read_to_string(&expected).unwrap(), commented);
}

#[test]
fn wording_layout_and_order_do_not_count() {
    let reworded = SETTINGS.replace("name: a", "name: a, message: ask us");
    let by_hand = "\u{feff}- {verdict: denied, object: Service a/two, deniedBy: [rule a]}\r\n\
                   - {object: Service a/one, verdict: repaired, changes: {annotations: {ttl: '60', junk: ~}}}\r\n";
    assert_eq!(test(&[("t/settings.yaml", &reworded), ("t/expected.yaml", &by_hand)]).code, 0);
}

#[test]
fn a_difference_is_shown_and_fails() {
    let ran = test(&[("t/settings.yaml", &SETTINGS.replace("60", "90").replace("name: a", "name: b"))]);
    assert_eq!(ran.code, 1);
    assert_eq!(
        ran.stdout,
        "t: FAILED (- expected, + actual)
  Service a/one
    - annotations: ttl: \"60\"
    + annotations: ttl: \"90\"
  Service a/two
    - deniedBy: rule a
    + deniedBy: rule b
0 passed, 1 failed, 0 could not run
"
    );
    for (objects, says) in [
        (manifests().replace("two", "three"), "Service a/two (not among the manifests)"),
        (manifests().repeat(2), "Service a/one (not expected)"),
    ] {
        let ran = test(&[("t/manifests.yaml", &objects)]);
        assert!(ran.code == 1 && ran.stdout.contains(says), "{}", ran.stdout);
    }
}

#[test]
fn stored_objects_make_updates() {
    let ran = test(&[("t/stored.yaml", &manifests())]);
    assert!(ran.stdout.contains(
        "- verdict: denied\n    - deniedBy: rule a\n    + verdict: unchanged\n    + warnedBy: rule a"
    ));
}

#[test]
fn a_test_that_cannot_run_does_not_pass() {
    for (file, text, says) in [
        ("t/settings.yaml", "rulez: []", "t/settings.yaml:1: rulez"),
        ("t/manifests.yaml", "# none", "holds no object"),
        ("t/manifests.yaml", "a: [", "t/manifests.yaml:1"),
        ("t/stored.yml", "", "rename it to stored.yaml"),
        (
            "t/expected.yaml",
            "\n- {object: a, verdict: denied, denyBy: []}",
            "t/expected.yaml:2: unknown field `denyBy`",
        ),
        ("t/expected.yaml", "- {object: a, verdict: denied, verdict: repaired}", "t/expected.yaml:1"),
        ("t/more/expected.yaml", "", "t/more/settings.yaml"),
    ] {
        let ran = test(&[(file, &text)]);
        assert!(ran.code == 2 && ran.stderr.contains(says), "{}", ran.stderr);
    }
    assert!(run("test .", &[]).stderr.contains("no folder here has"));
    assert!(run("test s.yaml", &[]).stderr.contains("not a folder"));
}
