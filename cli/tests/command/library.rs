//! The public functions that the command itself does not call.

use service_annotations::{Checker, Input, Inputs, Source, SourceFile, Stored, repaired};
use service_annotations_policy::Settings;

#[test]
fn repaired_gives_the_text_that_fix_does() {
    let settings =
        Settings::from_json(r#"{"rules": [{"name": "a", "labels": {"set": {"team": "shop"}}}]}"#).unwrap();
    let checker = Checker { settings: &settings, stored: &Stored::default(), namespace: "default" };
    let yaml = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web # kept\n";
    let json = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}"#;
    let other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\n";
    for text in [
        format!("{yaml}---\n{other}---\n{yaml}"),
        format!("{json} {json}"),
        format!("apiVersion: v1\nkind: List\nitems:\n- {json}\n- {json}\n"),
    ] {
        let source = Source::new("manifests", &text);
        let result = repaired(&source, &checker.check(&source).unwrap()).unwrap();
        assert_eq!(result.matches("shop").count(), 2, "{result}");
        assert_eq!(result, checker.fix(&source).unwrap().text.unwrap());
    }
}

#[test]
fn a_review_gives_the_errors_of_all_three_texts_at_once() {
    let mut inputs = Inputs::default();
    inputs.manifests.push(Input::new(SourceFile::new("manifests", "a: b")));
    inputs.stored.push(Input::new(SourceFile::new("stored", "\n[")));
    let errors =
        inputs.review(&SourceFile::new("settings", "rules:\n  - name: a\n  labels: {}\n")).unwrap_err().0;
    let places: Vec<_> = errors.iter().map(|it| (&*it.file, it.line.unwrap())).collect();
    assert_eq!(places, [("settings", 3), ("manifests", 1), ("stored", 2)]);
    assert!(errors[0].message.contains("indentation"));
}
