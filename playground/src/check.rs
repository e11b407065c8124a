//! The verdicts.

use serde::Serialize;
use service_annotations::{Error, Errors, Judgement, Note};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::work::Work;

#[derive(Default, Serialize)]
struct Checked<'r> {
    errors: Vec<&'r Error>,
    notes: Vec<&'r Note>,
    objects: Vec<Titled<'r>>,
    summary: String,
}

#[derive(Serialize)]
struct Titled<'r> {
    title: String,
    #[serde(flatten)]
    judgement: &'r Judgement,
}

/// What `check` finds, as the JSON of `Checked`.
#[wasm_bindgen]
pub fn check(work: Work) -> Result<String, JsError> {
    let review = work.inputs.review(&work.settings);
    let checked = match &review {
        Ok(review) => Checked {
            errors: review.errors().collect(),
            notes: review.notes().iter().chain(review.skips()).collect(),
            objects: review
                .judgements()
                .map(|judgement| Titled { title: judgement.title(), judgement })
                .collect(),
            summary: review.totals().to_string(),
        },
        Err(Errors(errors)) => Checked { errors: errors.iter().collect(), ..Checked::default() },
    };
    Ok(serde_json::to_string(&checked)?)
}
