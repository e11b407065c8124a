//! `--old`.

use crate::{Files, SERVICE, annotated, run};

#[test]
fn a_manifest_keeps_the_stored_finalizers() {
    let stored = format!(
        "{SERVICE}  finalizers: [example.com/cleanup]\n  deletionTimestamp: '2026-01-01T00:00:00Z'\n"
    );
    for own in ["", "  finalizers: []\n", "  deletionTimestamp: '2026-01-01T00:00:00Z'\n"] {
        let files: Files = &[("old.yaml", &stored), ("m.yaml", &(annotated("bad: a") + own))];
        let ran = run("check --settings s.yaml --old old.yaml m.yaml", files);
        assert!(ran.code == 1 && ran.stdout.contains("denial: annotation bad"), "{}", ran.stdout);
    }
}

#[test]
fn an_object_stored_only_in_another_namespace_is_not_taken_for_new() {
    let in_namespace = |namespace| format!("---\n{SERVICE}  namespace: {namespace}\n");
    let ran = |arguments: &str, stored: &str, manifest: &str| {
        run(
            &format!("{arguments} --settings s.yaml --old old.yaml m.yaml"),
            &[("old.yaml", &stored), ("m.yaml", &manifest)],
        )
    };
    let shop = in_namespace("shop");

    let checked = ran("check --format json", &shop, SERVICE);
    assert_eq!((checked.code, &checked.json()["objects"][0]["storedIn"]), (0, &serde_json::json!(["shop"])));
    assert_eq!(checked.json()["summary"]["warnings"], 1);
    assert!(checked.stderr.contains("--namespace"));
    for arguments in ["fix", "fix --in-place"] {
        let fixed = ran(arguments, &shop, SERVICE);
        assert_eq!((fixed.code, &*fixed.stdout), (2, ""));
        assert!(
            fixed.stderr.contains("error: m.yaml:1: not repaired as new, since it may be the one in shop")
        );
    }

    assert_eq!(ran("fix", &shop, &in_namespace("${NAMESPACE}")).code, 2);
    assert_eq!(ran("fix -n shop", &shop, SERVICE).stdout, SERVICE);
    assert_eq!(ran("fix -n default", &shop, SERVICE).stdout, annotated("ttl: \"60\""));
    assert_eq!(ran("fix", &shop, &in_namespace("default")).code, 0);
    assert_eq!(ran("fix", &(in_namespace("default") + &shop), SERVICE).stdout, SERVICE);
}

#[test]
fn an_error_in_the_stored_objects_stops_the_run() {
    let ran = run("check --old old.yaml m.yaml", &[("old.yaml", &annotated("a: 1")), ("m.yaml", &SERVICE)]);
    assert!(ran.code == 2 && ran.stdout.is_empty() && ran.stderr.starts_with("error: old.yaml:6: "));
}
