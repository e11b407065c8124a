//! What a user has entered.

use service_annotations::{Errors, Input, Inputs, Note, Review, SourceFile};
use service_annotations_policy::parse_date;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::policy;

/// The three editors' texts, read. The `file` of an error or a note is an editor's name.
#[wasm_bindgen]
pub struct Work {
    pub(crate) settings: SourceFile,
    /// Bare settings, in the namespaces that the policy to deploy is sent.
    pub(crate) as_deployed: Option<SourceFile>,
    pub(crate) stored: String,
    pub(crate) inputs: Inputs,
}

#[wasm_bindgen]
impl Work {
    /// An empty `namespace` is one that was not given. `now` is an RFC 3339 time in UTC.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, manifests: &str, stored: &str, namespace: String, now: &str) -> Self {
        let mut inputs = Inputs { today: parse_date(now), ..Inputs::default() };
        inputs.manifests.push(Input::new(SourceFile::new("manifests", manifests)));
        inputs.stored.push(Input::new(SourceFile::new("stored", stored)));
        inputs.namespace = Some(namespace).filter(|it| !it.is_empty());
        let as_deployed = policy::as_deployed(settings);
        Self {
            settings: SourceFile::new("settings", settings),
            as_deployed,
            stored: stored.to_owned(),
            inputs,
        }
    }
}

impl Work {
    pub(crate) fn review(&self) -> Result<Review<'_>, Errors> {
        self.inputs.review(self.as_deployed.as_ref().unwrap_or(&self.settings))
    }

    /// At the lines of the settings as they are written, which a review of `as_deployed` does not know.
    pub(crate) fn notes_on_settings(&mut self) -> Vec<Note> {
        let manifests = std::mem::take(&mut self.inputs.manifests);
        let notes = self.inputs.review(&self.settings).map(|it| it.notes().to_vec()).unwrap_or_default();
        self.inputs.manifests = manifests;
        notes
    }
}
