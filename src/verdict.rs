//! The result of judging a request.

use std::borrow::Cow;

use crate::keys::Field;
use crate::object::{Metadata, Patched, Request};
use crate::report::{Outcome, Report};

/// Whether a request is admitted, with what changes, and why.
#[derive(Debug)]
pub struct Verdict<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) roles: Vec<&'a str>,
    pub(crate) reports: Vec<Report<'a>>,
    pub(crate) metadata: Cow<'a, Metadata<'a>>,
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
    /// Whether the request passes.
    pub fn admitted(&self) -> bool {
        self.reports.iter().all(|report| report.outcome() != Outcome::Denied)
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
        object.metadata().differs_from(metadata).then_some(Patched { document: &object.document, metadata })
    }
}
