//! What can be taken away, each as the JSON of `Exported`.

use serde_json::{Value, json};
use service_annotations::{Error, Errors, Judgement, Operation, PolicyOptions, Review, SourceFile};
use service_annotations_policy::Outcome;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::policy;
use crate::prose::some_of;
use crate::work::Work;

/// What `fix` prints, and what is still wrong in it.
#[wasm_bindgen]
pub fn fix(work: Work) -> String {
    work.review().and_then(|review| repaired(&review)).unwrap_or_else(refused).to_string()
}

fn repaired(review: &Review) -> Result<Value, Errors> {
    let Some(text) = review.repaired()? else {
        let denied = review.judgements().filter(|it| !it.admitted);
        return Ok(refusal(denied.map(|it| format!("{} is denied. Mend or remove it first.", it.title()))));
    };
    let notes: Vec<_> = repaired_as_new(review).into_iter().chain(left_as_it_is(review)).collect();
    let is_unchanged = review.judgements().all(|it| it.changes.is_empty());
    let summary = match (is_unchanged, notes.is_empty()) {
        (true, true) => Some("Nothing needed a repair, so these are your manifests as they are."),
        (true, false) => Some("The policy changed nothing. Read these before you apply the manifests:"),
        (false, false) => Some("Read these before you apply the manifests:"),
        (false, true) => None,
    };
    Ok(json!({"text": text, "refusals": [], "summary": summary, "notes": notes}))
}

/// Other stored objects do not show that one is new: they may be only part of the cluster.
fn repaired_as_new(review: &Review) -> Option<String> {
    let is_at_risk = |it: &&Judgement| {
        let has_load_balancer = match &*it.kind {
            "Service" => it.roles.iter().any(|role| role == "LoadBalancer"),
            _ => it.exposure.is_some(),
        };
        has_load_balancer
            && it.operation == Operation::Create
            && it.changes.iter().any(|change| change.field.name() == "annotations")
    };
    let titles: Vec<_> = review.judgements().filter(is_at_risk).map(Judgement::title).collect();
    Some(format!(
        "Load balancers were repaired as new: {}. If one is running, applying this can replace it. \
         Paste it under Stored objects to prevent that.",
        some_of(&titles)?
    ))
}

/// The warnings, with those about a running load balancer first, and then what was not judged.
fn left_as_it_is(review: &Review) -> Vec<String> {
    let mut warnings: Vec<_> = review
        .judgements()
        .flat_map(|object| object.for_reader().map(move |finding| (object, finding)))
        .filter(|(_, finding)| finding.outcome == Outcome::Warned)
        .collect();
    warnings.sort_by_key(|(_, it)| !(it.check == Some("createOnly") || it.needs_recreation));
    let warnings = warnings.into_iter().map(|(object, finding)| (object, &finding.message));
    let notes =
        review.judgements().flat_map(|object| object.notes.iter().map(move |it| (object, &it.message)));
    let of_objects = warnings.chain(notes).map(|(object, message)| format!("{}: {message}", object.title()));
    of_objects.chain(review.skips().map(|note| note.message.clone())).collect()
}

/// The `module` of the policy that holds the settings.
#[wasm_bindgen]
pub fn own_module(settings: &str) -> String {
    json!(policy::pasted(settings).as_ref().and_then(policy::module)).to_string()
}

/// What `manifest` prints.
#[wasm_bindgen]
pub fn manifest(settings: &str, module: &str, resources: Vec<String>) -> String {
    let options = PolicyOptions { resources, ..PolicyOptions::new(module) };
    let exported = options.generate(&SourceFile::new("settings", settings)).map(|policies| {
        let differences = policy::pasted(settings).map(|it| policy::differences(&it, module));
        let notes = differences.into_iter().flatten().chain(policies.notes.into_iter().map(|it| it.message));
        json!({"text": policies.text, "refusals": [], "notes": Value::from_iter(notes)})
    });
    exported.unwrap_or_else(refused).to_string()
}

fn refused(Errors(errors): Errors) -> Value {
    // The page has fields where the command has flags.
    refusal(errors.into_iter().map(|Error { file, line, message }| match line {
        Some(line) => format!("{file}, line {line}: {message}"),
        None => format!("{}: {message}", file.trim_start_matches('-')),
    }))
}

fn refusal(reasons: impl Iterator<Item = String>) -> Value {
    json!({"text": null, "refusals": Value::from_iter(reasons), "notes": []})
}
