//! What the policy makes of one object. These types are the command's JSON output.

use std::fmt;

use serde::Serialize;

use crate::manifest::{Manifest, Place};

/// One object's verdict.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    /// The file's name.
    pub file: String,
    /// Where the object starts, counted from 1.
    pub line: usize,
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its `kind`.
    pub kind: String,
    /// Its namespace, or else the default one.
    pub namespace: String,
    /// Its name, or else its `generateName`.
    pub name: String,
    /// How it was judged.
    pub operation: Operation,
    /// Its built-in and named roles.
    pub roles: Vec<String>,
    /// Whether it would be admitted.
    pub admitted: bool,
    /// What was found.
    pub findings: Vec<Finding>,
    /// What the policy would change.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub(crate) place: Place,
}

/// How an object is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    /// As new.
    Create,
    /// As replacing a stored object.
    Update,
}

/// What came of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The object was changed.
    Repaired,
    /// The object is denied.
    Denied,
    /// Only a warning.
    Warned,
}

/// One finding.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// What came of it.
    pub outcome: Outcome,
    /// The rule that found it.
    pub rule: Option<String>,
    /// The built-in check that found it.
    pub check: Option<&'static str>,
    /// `annotations` or `labels`.
    pub field: &'static str,
    /// The key.
    pub key: String,
    /// The line that kubectl would print.
    pub message: String,
}

/// One key that is added, changed or removed.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// `annotations` or `labels`.
    pub field: &'static str,
    /// The key.
    pub key: String,
    /// Its value in the manifest.
    pub before: Option<String>,
    /// Its admitted value.
    pub after: Option<String>,
}

impl Judgement {
    /// That of an object which passes untouched.
    pub fn passing(manifest: &Manifest, operation: Operation) -> Self {
        let name = Some(manifest.text("/metadata/name")).filter(|name| !name.is_empty());
        Self {
            file: manifest.file.clone(),
            line: manifest.line,
            api_version: manifest.text("/apiVersion").to_owned(),
            kind: manifest.text("/kind").to_owned(),
            namespace: manifest.namespace.clone(),
            name: name.unwrap_or_else(|| manifest.text("/metadata/generateName")).to_owned(),
            operation,
            roles: Vec::new(),
            admitted: true,
            findings: Vec::new(),
            changes: Vec::new(),
            place: manifest.place.clone(),
        }
    }
}

/// Counts over many judgements. It displays as one line.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    /// All objects.
    pub objects: usize,
    /// Those admitted as they are.
    pub unchanged: usize,
    /// Those admitted with changes.
    pub repaired: usize,
    /// Those denied.
    pub denied: usize,
    /// Findings that are only warnings.
    pub warnings: usize,
}

impl Summary {
    /// Counts.
    pub fn of<'j>(judgements: impl IntoIterator<Item = &'j Judgement>) -> Self {
        let mut summary = Self { objects: 0, unchanged: 0, repaired: 0, denied: 0, warnings: 0 };
        for judgement in judgements {
            summary.objects += 1;
            summary.warnings += judgement.findings.iter().filter(|it| it.outcome == Outcome::Warned).count();
            match (judgement.admitted, judgement.changes.is_empty()) {
                (false, _) => summary.denied += 1,
                (true, false) => summary.repaired += 1,
                (true, true) => summary.unchanged += 1,
            }
        }
        summary
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { objects, unchanged, repaired, denied, warnings } = *self;
        let [s_objects, s_warnings] = [objects, warnings].map(|count| if count == 1 { "" } else { "s" });
        write!(
            out,
            "{objects} object{s_objects}: {unchanged} unchanged, {repaired} repaired, {denied} denied; {warnings} warning{s_warnings}"
        )
    }
}
