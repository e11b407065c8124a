//! The result of judging a request.

use std::borrow::Cow;

use service_annotations_catalog::Providers;

use crate::engine::{Finding, Remark, Source};
use crate::entries::{Field, Metadata};
use crate::object::Patched;
use crate::request::Request;
use crate::text::Text;

/// Whether a request is admitted, with what changes, and why.
#[derive(Debug)]
pub struct Verdict<'a> {
    request: &'a Request<'a>,
    roles: Vec<&'a str>,
    pub(crate) reports: Vec<Report<'a>>,
    pub(crate) metadata: Cow<'a, Metadata<'a>>,
}

/// One finding and what came of it. It displays as one line.
#[derive(Debug)]
pub struct Report<'a> {
    pub(crate) finding: Finding<'a>,
    pub(crate) mood: Mood,
    pub(crate) remark: Remark<'a>,
    /// The built-in role, or else the kind.
    pub(crate) subject: Text<'a>,
    pub(crate) namespace: &'a str,
    pub(crate) providers: Providers,
}

/// What came of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The policy changed the object.
    Repaired,
    /// The request is denied.
    Denied,
    /// It is only a warning.
    Warned,
}

/// An [`Outcome`], with the kinds of warning told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Repaired,
    Denies,
    Warns,
    WouldRepair,
    WouldDeny,
}

/// One key that the policy adds, changes or removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change<'v> {
    /// Where it is.
    pub field: Field,
    /// The key.
    pub key: &'v str,
    /// Its submitted value.
    pub before: Option<&'v str>,
    /// Its admitted value.
    pub after: Option<&'v str>,
}

impl<'a> Verdict<'a> {
    pub(crate) fn untouched(request: &'a Request<'a>, roles: Vec<&'a str>) -> Self {
        Self { request, roles, reports: Vec::new(), metadata: Cow::Borrowed(request.object.metadata()) }
    }

    /// Whether the request passes.
    pub fn admitted(&self) -> bool {
        self.reports.iter().all(|report| report.mood != Mood::Denies)
    }

    /// The object's built-in role, if it has one, and then its named roles.
    pub fn roles(&self) -> &[&'a str] {
        &self.roles
    }

    /// Repairs by key, and then the other findings by rule and check.
    pub fn reports(&self) -> &[Report<'a>] {
        &self.reports
    }

    /// What the policy changes, its own annotations included. A denial changes nothing.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        Field::ALL.into_iter().flat_map(move |field| {
            self.request.object.metadata()[field].differences(&self.metadata[field]).map(move |it| Change {
                field,
                key: it.key,
                before: it.before.map(|value| &**value),
                after: it.after.map(|value| &**value),
            })
        })
    }

    /// The admitted object as JSON, if the policy changes it.
    pub fn patched_json(&self) -> Option<String> {
        serde_json::to_string(&self.patched()?).ok()
    }

    pub(crate) fn patched(&self) -> Option<Patched<'_>> {
        let Cow::Owned(metadata) = &self.metadata else { return None };
        let object = &self.request.object;
        let differs =
            |field: &Field| object.metadata()[*field].differences(&metadata[*field]).next().is_some();
        Field::ALL.iter().any(differs).then_some(Patched { document: &object.document, metadata })
    }
}

impl Report<'_> {
    /// What came of it.
    pub fn outcome(&self) -> Outcome {
        match self.mood {
            Mood::Repaired => Outcome::Repaired,
            Mood::Denies => Outcome::Denied,
            Mood::Warns | Mood::WouldRepair | Mood::WouldDeny => Outcome::Warned,
        }
    }

    /// Whether it is about an annotation or a label.
    pub fn field(&self) -> Field {
        self.finding.field
    }

    /// The key, or nothing if it is about the whole object.
    pub fn key(&self) -> &str {
        &self.finding.key
    }

    /// The name of the rule that found it.
    pub fn rule(&self) -> Option<&str> {
        if let Source::Rule(by) = self.finding.source { Some(&by.rule.name) } else { None }
    }

    /// The name of the built-in check that found it.
    pub fn check(&self) -> Option<&'static str> {
        if let Source::Check(check, _) = self.finding.source { Some(check.name()) } else { None }
    }
}
