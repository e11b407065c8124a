//! The engine for the page in `web/`.

use serde_json::json;
use service_annotations::{Checker, Errors, Judgement, SettingsFile, Source, Stored, Summary};
use wasm_bindgen::prelude::wasm_bindgen;

const NAMESPACE: &str = "default";

/// Judges the three editors' texts. The JSON has `objects` and `summary`, or else `errors`, in
/// which `file` is the name of an argument.
#[wasm_bindgen]
pub fn check(settings: &str, manifests: &str, stored: &str) -> String {
    match judge(settings, manifests, stored) {
        Ok(objects) => {
            json!({"errors": [], "summary": Summary::of(&objects).to_string(), "objects": objects})
        }
        Err(Errors(errors)) => json!({"errors": errors, "summary": "", "objects": []}),
    }
    .to_string()
}

fn judge(settings: &str, manifests: &str, stored: &str) -> Result<Vec<Judgement>, Errors> {
    let source = Source::new("settings", settings);
    let file = SettingsFile::new(&source)?;
    let stored = Stored::read(&[Source::new("stored", stored)], NAMESPACE);
    Checker { settings: &file.settings()?, stored: &stored?, namespace: NAMESPACE }
        .check(&Source::new("manifests", manifests))
}
