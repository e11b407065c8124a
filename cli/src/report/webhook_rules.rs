//! Compares what a webhook is sent with what some settings need, which is what `manifest` would write.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::error::Errors;
use crate::policy::{PolicyOptions, SettingsFile};
use crate::source_file::SourceFile;
use crate::survey::json::{text_at, texts_at, values_at};

/// One operation on one resource.
struct Write<'r> {
    group: &'r str,
    version: &'r str,
    resource: &'r str,
    operation: &'r str,
}

/// The resources of which the webhook misses a needed write, as kubectl names them.
pub fn unsent(settings: &Json, webhook: &Json) -> Result<Vec<String>, Errors> {
    let sent = values_at(webhook, "rules[]");
    // Only the rules can tell the resource of a custom kind that a role names.
    let is_exact =
        |it: &Write| !it.resource.contains('/') && ![it.group, it.version, it.resource].contains(&"*");
    let given = sent.iter().flat_map(|rule| writes(rule)).filter(is_exact);
    let given: BTreeSet<_> = given.map(|it| format!("{}/{}/{}", it.group, it.version, it.resource)).collect();
    let options =
        PolicyOptions { resources: given.into_iter().collect(), ..PolicyOptions::new("registry://module") };
    let source = SourceFile::new("settings", &settings.to_string());
    let generated =
        PolicyOptions::new(&options.module).generate(&source).or_else(|_| options.generate(&source))?;
    let policy = json!(SettingsFile::new(&SourceFile::new("", &generated.text))?.policy);

    let needed = values_at(&policy, "spec.rules[]").into_iter().flat_map(writes);
    let mut names: Vec<_> =
        needed.filter(|write| !sent.iter().any(|rule| sends(rule, write))).map(name).collect();
    names.dedup();
    Ok(names)
}

fn writes(rule: &Json) -> Vec<Write<'_>> {
    let each = |path| values_at(rule, path).into_iter().filter_map(Json::as_str);
    let mut writes = Vec::new();
    for (group, version) in
        each("apiGroups[]").flat_map(|group| each("apiVersions[]").map(move |it| (group, it)))
    {
        for resource in each("resources[]") {
            writes.extend(each("operations[]").map(|operation| Write {
                group,
                version,
                resource,
                operation,
            }));
        }
    }
    writes
}

/// The API server converts a write to a version that a rule names, so versions make no difference.
fn sends(rule: &Json, write: &Write) -> bool {
    let has = |path, wanted| values_at(rule, path).into_iter().any(|it| it == "*" || it == wanted);
    let (plural, part) = write.resource.split_once('/').unwrap_or((write.resource, ""));
    let covers = |pattern: &&str| {
        let (of_plural, of_part) = pattern.split_once('/').unwrap_or((pattern, ""));
        ["*", plural].contains(&of_plural) && ["*", part].contains(&of_part)
    };
    has("apiGroups[]", write.group)
        && has("operations[]", write.operation)
        && texts_at(rule, "resources[]").iter().any(covers)
        && (text_at(rule, "scope") != Some("Cluster") || write.resource == "namespaces")
}

fn name(Write { group, resource, .. }: Write) -> String {
    let (plural, part) = resource.split_at(resource.find('/').unwrap_or(resource.len()));
    if group.is_empty() { resource.to_owned() } else { format!("{plural}.{group}{part}") }
}
