//! The verdicts.

use serde::Serialize;
use service_annotations::{Error, Errors, Judgement, Note, NoteKind};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::approval::{Approvals, Approved};
use crate::unmatched;
use crate::work::Work;

#[derive(Default, Serialize)]
struct Checked<'r> {
    errors: Vec<&'r Error>,
    notes: Vec<&'r Note>,
    objects: Vec<Titled<'r>>,
    summary: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Titled<'r> {
    title: String,
    /// The policy to deploy is not sent it.
    is_left_out: bool,
    approval: Option<Approved>,
    #[serde(flatten)]
    judgement: &'r Judgement,
}

/// What `check` finds, as the JSON of `Checked`.
#[wasm_bindgen]
pub fn check(mut work: Work) -> Result<String, JsError> {
    let of_settings = work.notes_on_settings();
    let review = work.review();
    let of_stored = review.as_ref().ok().and_then(|review| unmatched::note(&work, review));
    let is_left_out =
        |it: &Judgement| work.as_deployed.is_some() && it.notes.iter().any(|it| it.kind == NoteKind::Policy);
    let approvals = Approvals::of(&work);
    let checked = match &review {
        Ok(review) => Checked {
            errors: review.errors().collect(),
            notes: of_settings.iter().chain(review.skips()).chain(&of_stored).collect(),
            objects: (review.files().iter().flat_map(|file| &file.objects))
                .map(|(resource, judgement)| Titled {
                    title: judgement.title(),
                    is_left_out: is_left_out(judgement),
                    approval: approvals.as_ref().and_then(|it| it.behind(resource, judgement)),
                    judgement,
                })
                .collect(),
            summary: review.totals().to_string(),
        },
        Err(Errors(errors)) => Checked { errors: errors.iter().collect(), ..Checked::default() },
    };
    Ok(serde_json::to_string(&checked)?)
}
