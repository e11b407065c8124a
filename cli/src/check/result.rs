//! What the policy makes of one object. These types are the command's JSON output.

use serde::{Serialize, Serializer};
use service_annotations_policy::{Exposure, Field, Outcome};

use crate::error::{Note, escape_for_terminal};
use crate::input::Write;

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
    /// Its namespace, or else the default one. Empty for a cluster-scoped kind.
    pub namespace: String,
    /// Its name, or else its `generateName`.
    pub name: String,
    /// How it was judged.
    pub operation: Operation,
    /// Whether it is only part of an object, and judged on what it states.
    pub patch: bool,
    /// Its built-in and named roles.
    pub roles: Vec<String>,
    /// Who can reach it, if it is a whole Service.
    #[serde(serialize_with = "level_and_reason")]
    pub exposure: Option<Exposure>,
    /// Whether it would be admitted.
    pub admitted: bool,
    /// What was found.
    pub findings: Vec<Finding>,
    /// What the policy would change.
    pub changes: Vec<Change>,
    /// What was not judged, and why.
    pub notes: Vec<Note>,
    /// If it names no namespace and was judged as new: some of the namespaces that store an object of its name.
    pub stored_in: Vec<String>,
    /// The folder of the kustomization that builds it.
    pub overlay: Option<String>,
    /// The Flux Kustomization or Argo CD Application that gives it its namespace.
    pub namespace_from: Option<String>,
    /// Its namespace is only assumed, and in another the verdict would differ.
    pub depends_on_namespace: bool,

    /// It is built, and its `line` is that of the object that it was made from.
    #[serde(skip)]
    pub(crate) is_traced: bool,
    /// The Helm template that it was rendered from.
    #[serde(skip)]
    pub(crate) template: Option<String>,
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

/// One finding.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// What came of it.
    #[serde(serialize_with = "outcome_name")]
    pub outcome: Outcome,
    /// The rule that found it.
    pub rule: Option<String>,
    /// The built-in check that found it.
    pub check: Option<&'static str>,
    /// `annotations`, `labels` or `spec`.
    pub field: &'static str,
    /// The key or the field of the spec, or nothing if it is about the whole object.
    pub key: String,
    /// The line that kubectl would print.
    pub message: String,
    /// The line of its key, or else of the map that lacks the key, or else of the object.
    pub line: usize,
    /// What found it: `rule NAME`, `check NAME`, `trackAs`, `policy`, or `input` for a gap in what was given.
    pub source: String,
    /// The policy knows a repair, whether or not it made it.
    pub has_fix: bool,
    /// It is only a warning because the stored object has it too.
    pub old: bool,
    /// Only recreating the Service mends it.
    pub needs_recreation: bool,
    /// A reader can do without it: a denial kept this repair from happening, or another finding says the same.
    pub redundant: bool,
    #[serde(skip)]
    pub(crate) is_about_assumed_namespace: bool,
    /// The entrance is above `maxExposure`.
    #[serde(skip)]
    pub(crate) is_above_limit: bool,
    #[serde(skip)]
    pub(crate) is_approval_ending: bool,
}

/// One key that is added, changed or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The map that holds the key.
    #[serde(serialize_with = "field_name")]
    pub field: Field,
    /// The key.
    pub key: String,
    /// Its value in the manifest.
    pub before: Option<String>,
    /// Its admitted value.
    pub after: Option<String>,
}

impl Finding {
    /// One that no rule or check made.
    pub(crate) fn of_object(judgement: &Judgement, outcome: Outcome, source: &str, message: &str) -> Self {
        Self {
            outcome,
            rule: None,
            check: None,
            field: "annotations",
            key: String::new(),
            message: escape_for_terminal(message),
            line: judgement.line,
            source: source.to_owned(),
            has_fix: false,
            old: false,
            needs_recreation: false,
            redundant: false,
            is_about_assumed_namespace: false,
            is_above_limit: false,
            is_approval_ending: false,
        }
    }
}

impl Judgement {
    /// That of an object which passes untouched.
    pub(crate) fn passing(write: &Write) -> Self {
        let resource = write.resource;
        Self {
            file: resource.file.clone(),
            line: resource.line,
            api_version: resource.api_version.clone(),
            kind: resource.kind.clone(),
            namespace: write.namespace.to_owned(),
            name: resource.name.as_ref().or(resource.generate_name.as_ref()).cloned().unwrap_or_default(),
            operation: if write.stored.is_some() { Operation::Update } else { Operation::Create },
            patch: resource.is_partial(),
            roles: Vec::new(),
            exposure: None,
            admitted: true,
            findings: Vec::new(),
            changes: Vec::new(),
            notes: Vec::new(),
            stored_in: Vec::new(),
            overlay: resource.built.as_ref().map(|(overlay, _)| overlay.clone()),
            namespace_from: resource.namespace_from.clone(),
            depends_on_namespace: false,
            is_traced: resource.origin.as_ref().is_some_and(|it| it.position.is_some()),

            template: resource.template.clone(),
        }
    }

    /// The findings, without the [redundant](Finding::redundant) ones.
    pub fn for_reader(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.redundant)
    }

    /// Why its namespace must be known before it is repaired.
    pub(crate) fn namespace_doubt(&self) -> Option<String> {
        if !self.stored_in.is_empty() {
            let namespaces = self.stored_in.join(" or ");
            return Some(format!(
                "not repaired as new, since it may be the one in {namespaces}; give its namespace"
            ));
        }
        let reason = "not repaired, since the repair depends on a namespace that is only assumed; give it with --namespace";
        (self.depends_on_namespace && !self.changes.is_empty()).then(|| reason.to_owned())
    }

    /// Such as `Service shop/web`, or `Namespace shop`.
    pub fn title(&self) -> String {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        format!("{} {}{slash}{}", self.kind, self.namespace, self.name)
    }
}

fn level_and_reason<S: Serializer>(exposure: &Option<Exposure>, serializer: S) -> Result<S::Ok, S::Error> {
    let json = |it: &Exposure| serde_json::json!({"level": it.level().name(), "reason": it.reason()});
    exposure.as_ref().map(json).serialize(serializer)
}

fn outcome_name<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match outcome {
        Outcome::Repaired => "repaired",
        Outcome::Denied => "denied",
        Outcome::Warned => "warned",
    })
}

fn field_name<S: Serializer>(field: &Field, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(field.name())
}
