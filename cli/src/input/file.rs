//! A file's objects, its errors, or why it is skipped.

use std::path::{Path, PathBuf};

use super::kustomize::Build;
use super::resource::{Contents, Likeness, Provenance, Resource};
use super::sniff;
use crate::error::{Error, Note, NoteKind};
use crate::source_file::SourceFile;

const NOT_AN_OBJECT: &str = "not a Kubernetes object";
const ENCRYPTED: &str = "encrypted with SOPS";
const TEMPLATE: &str = "a template";

/// A source that has been read.
#[derive(Debug)]
pub struct Input {
    pub(crate) source: SourceFile,
    pub(crate) path: Option<PathBuf>,
    pub(crate) is_found: bool,
    pub(crate) resources: Vec<Resource>,
    pub(crate) errors: Vec<Error>,
    pub(crate) notes: Vec<Note>,
    /// The file's canonical path.
    pub(crate) real: Option<PathBuf>,
    /// Builds use the file, and are judged in its place.
    pub(crate) is_source: bool,
    /// Such a file's objects, or those of a build that nobody asked about.
    pub(crate) unjudged: Vec<Resource>,
    /// It is no file, but what this kustomization gives.
    pub(crate) build: Option<Build>,
    /// Why that gave nothing. The settings decide whether this is an error.
    pub(crate) unbuilt: Option<Error>,
}

impl Input {
    /// Reads a source that is meant to hold only objects.
    pub fn new(source: SourceFile) -> Self {
        Self::parse(source, Provenance::default())
    }

    /// Its text.
    pub fn source(&self) -> &SourceFile {
        &self.source
    }

    /// The file that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The objects that could be read.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// Why the others could not.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    pub(crate) fn read(path: &Path, provenance: Provenance) -> Self {
        let input = match SourceFile::read_lossy(path) {
            Err(error) => Self::failed(error),
            Ok((source, Some(_))) if provenance.is_found && !sniff::is_manifest(&source.text) => {
                Self::empty(source).skipped("not text")
            }
            Ok((_, Some(flaw))) => Self::failed(flaw),
            Ok((source, None)) if provenance.is_found && is_template(path, &source.text) => {
                Self::empty(source).unrendered()
            }
            Ok((source, None)) if provenance.is_streamed => {
                Self::parse(source.unindented_if_json(), provenance)
            }
            Ok((source, None)) => Self::parse(source, provenance),
        };
        let mut input =
            Self { path: (path != "-").then(|| path.to_owned()), is_found: provenance.is_found, ..input };
        if provenance.is_found && input.resources.is_empty() {
            // Nothing more is wanted of it, and a repository may hold a great deal of such text.
            input.source = SourceFile::new(&input.source.name, "");
        }
        input
    }

    /// For objects that will not be rewritten.
    pub(crate) fn without_text(mut self) -> Self {
        self.resources.shrink_to_fit();
        Self { source: SourceFile::new(&self.source.name, ""), ..self }
    }

    pub(crate) fn failed(error: Error) -> Self {
        Self { errors: vec![error.clone()], ..Self::empty(SourceFile::new(&error.file, "")) }
    }

    pub(crate) fn unreachable(path: &Path, reason: &str) -> Self {
        Self {
            is_found: true,
            ..Self::empty(SourceFile::new(&path.display().to_string(), "")).skipped(reason)
        }
    }

    /// What kustomize makes of the file is checked, so its own mistakes and skips no longer matter.
    pub(super) fn leave_to_builds(&mut self) {
        self.is_source = true;
        self.unjudged = std::mem::take(&mut self.resources);
        self.errors.clear();
        self.notes.clear();
    }

    pub(super) fn empty(source: SourceFile) -> Self {
        Self {
            source,
            path: None,
            is_found: false,
            resources: Vec::new(),
            errors: Vec::new(),
            notes: Vec::new(),
            real: None,
            is_source: false,
            unjudged: Vec::new(),
            build: None,
            unbuilt: None,
        }
    }

    fn skipped(mut self, reason: &str) -> Self {
        self.notes.push(Error::of_file(&self.source.name, reason).into_note(NoteKind::Skipped));
        self
    }

    fn unrendered(mut self) -> Self {
        if let Some(kind) = sniff::entrance_in(&self.source.text) {
            let article = if kind.starts_with(['A', 'H', 'I']) { "an" } else { "a" };
            let hint = format!("this template holds {article} {kind}; render it first to have it judged");
            self.notes.push(Error::of_file(&self.source.name, hint).into_note(NoteKind::Unrendered));
        }
        self.skipped(TEMPLATE)
    }

    fn parse(source: SourceFile, provenance: Provenance) -> Self {
        let (contents, faults) = Contents::of(&source, provenance);
        let Contents { resources, mut errors, strays, encrypted, is_templated, .. } = contents;
        let has_objects = !(resources.is_empty() && errors.is_empty());
        let is_template = |fault| sniff::is_template(&source, fault);
        if !encrypted.is_empty() && !has_objects {
            return Self::empty(source).skipped(ENCRYPTED);
        }
        if provenance.is_found && (is_templated || faults.iter().any(is_template)) {
            return Self::empty(source).unrendered();
        }
        if provenance.is_found && !has_objects && !faults.is_empty() && !sniff::is_manifest(&source.text) {
            return Self::empty(source).skipped("not valid YAML or JSON, and not like a manifest");
        }
        errors.extend(faults.iter().map(|fault| match is_template(fault) {
            true => source.error(fault.offset, "this is a template; render it first"),
            false => fault.explained(&source),
        }));

        let least_refused = match provenance {
            Provenance { is_patch: true, .. } => None,
            Provenance { is_found: false, .. } => Some(Likeness::None),
            _ => Some(if has_objects { Likeness::Fragment } else { Likeness::Broken }),
        };
        let (refused, passed): (Vec<_>, Vec<_>) = strays
            .into_iter()
            .partition(|(_, likeness)| least_refused.is_some_and(|least| *likeness >= least));
        let refusal = format!("{NOT_AN_OBJECT}: it needs apiVersion and kind");
        errors.extend(refused.into_iter().map(|(offset, _)| source.error(offset, &refusal)));
        errors.sort_by_key(|error| error.line);
        if resources.is_empty() && errors.is_empty() && (provenance.is_found || !passed.is_empty()) {
            let reason = if provenance.is_patch {
                "a patch that is not in the form of an object"
            } else {
                NOT_AN_OBJECT
            };
            return Self::empty(source).skipped(reason);
        }
        let reasons = passed.iter().map(|(offset, _)| (*offset, NOT_AN_OBJECT));
        let notes = (reasons.chain(encrypted.into_iter().map(|offset| (offset, ENCRYPTED))))
            .map(|(offset, reason)| source.error(offset, reason).into_note(NoteKind::Skipped));
        Self { notes: notes.collect(), resources, errors, ..Self::empty(source) }
    }
}

/// These may well parse, with code in place of their values.
fn is_template(path: &Path, text: &str) -> bool {
    let is_of_chart =
        |folder: &Path| folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
    let is_in_chart = || std::path::absolute(path).is_ok_and(|path| path.ancestors().any(is_of_chart));
    sniff::is_ytt(text) || (text.contains("{{") && is_in_chart())
}
