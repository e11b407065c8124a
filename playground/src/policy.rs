//! The policy around the settings: the one that was pasted, or else the one that the page exports.

use serde_json::{Value, json};
use service_annotations::{Input, PolicyOptions, SettingsFile, SourceFile};

const KINDS: [&str; 2] = ["ClusterAdmissionPolicy", "AdmissionPolicy"];
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Of a mutating policy and its twin, the mutating one.
pub fn pasted(text: &str) -> Option<Value> {
    let input = Input::new(SourceFile::new("settings", text));
    let objects = input.resources().iter().filter_map(|it| serde_json::from_str::<Value>(it.json()).ok());
    let policies = objects.filter(|it| KINDS.iter().any(|kind| it.get("kind") == Some(&json!(kind))));
    policies.max_by_key(|it| it.pointer("/spec/mutating") == Some(&Value::Bool(true)))
}

pub fn module(policy: &Value) -> Option<&str> {
    policy.pointer("/spec/module")?.as_str()
}

/// Valid bare settings, in a policy that is sent the same namespaces as the exported one.
pub fn as_deployed(text: &str) -> Option<SourceFile> {
    let source = SourceFile::new("settings", text);
    let file = SettingsFile::new(&source).ok().filter(|it| it.settings().is_ok() && is_bare(text))?;
    let (kind, settings, namespaces) = (KINDS[0], file.json(), exported_namespace_selector()?);
    let spec = format!(r#"{{"namespaceSelector": {namespaces}, "settings": {settings}}}"#);
    Some(SourceFile::new("settings", &format!(r#"{{"kind": "{kind}", "spec": {spec}}}"#)))
}

/// Only a policy, however incomplete, may have other documents beside it.
fn is_bare(text: &str) -> bool {
    SettingsFile::new(&SourceFile::new("settings", &format!("{text}\n---\nkind: Other\n"))).is_err()
}

fn exported_namespace_selector() -> Option<Value> {
    let exported = PolicyOptions::new("file:///policy").generate(&SourceFile::new("settings", "")).ok()?;
    pasted(&exported.text)?.pointer("/spec/namespaceSelector").cloned()
}

/// What the export changes of a pasted policy, though it does not follow from the settings.
pub fn differences(policy: &Value, new_module: &str) -> Vec<String> {
    let replaced = module(policy).filter(|own| own.trim() != new_module);
    let mut notes = Vec::from_iter(replaced.map(|own| format!("This replaces your policy's module, {own}.")));
    if policy.pointer("/spec/namespaceSelector").is_none_or(Value::is_null) {
        notes.push(
            "Your policy has no namespaceSelector. This one leaves out kube-system and kubewarden, \
             whatever the verdicts say of objects there."
                .to_owned(),
        );
    }
    for field in ["labels", "annotations"] {
        let keys = policy.pointer(&format!("/metadata/{field}")).and_then(Value::as_object);
        if keys.is_some_and(|it| it.keys().any(|key| key != LAST_APPLIED)) {
            notes.push(format!("Your policy's own {field} are left out. Copy over those that you need."));
        }
    }
    notes
}
