//! What a user has entered.

use service_annotations::{Input, Inputs, SourceFile};
use service_annotations_policy::parse_date;
use wasm_bindgen::prelude::wasm_bindgen;

/// The three editors' texts, read. The `file` of an error or a note is an editor's name.
#[wasm_bindgen]
pub struct Work {
    pub(crate) settings: SourceFile,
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
        Self { settings: SourceFile::new("settings", settings), inputs }
    }
}
