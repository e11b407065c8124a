//! The public functions that the command itself does not call.

use service_annotations::{Checker, Source, Stored, repaired};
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
