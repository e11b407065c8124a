//! What can be taken away, each as the JSON of `Exported`.

use serde_json::{Value, json};
use service_annotations::{Errors, Review};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::work::Work;

const UNCHANGED: &str = "Nothing needed a repair, so these are your manifests as they are.";
const AS_NEW: &str = "LoadBalancers were repaired as new. If one is running, applying this can replace it. \
    Paste it under Stored objects to prevent that.";

/// What `fix` prints.
#[wasm_bindgen]
pub fn fix(work: Work) -> String {
    work.inputs
        .review(&work.settings)
        .and_then(|review| repaired(&review))
        .unwrap_or_else(refused)
        .to_string()
}

fn repaired(review: &Review) -> Result<Value, Errors> {
    let Some(text) = review.repaired()? else {
        let denied = review.judgements().filter(|it| !it.admitted);
        return Ok(refusal(denied.map(|it| format!("{} is denied. Mend or remove it first.", it.title()))));
    };
    let is_unchanged = review.judgements().all(|it| it.changes.is_empty());
    let notes = [is_unchanged.then_some(UNCHANGED), review.may_replace_load_balancers().then_some(AS_NEW)];
    Ok(json!({"text": text, "refusals": [], "notes": Value::from_iter(notes.into_iter().flatten())}))
}

fn refused(Errors(errors): Errors) -> Value {
    refusal(errors.iter().map(ToString::to_string))
}

fn refusal(reasons: impl Iterator<Item = String>) -> Value {
    json!({"text": null, "refusals": Value::from_iter(reasons), "notes": []})
}
