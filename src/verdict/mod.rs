//! The result of judging a request.

mod report;

use std::borrow::Cow;

use service_annotations_catalog::Providers;

use crate::budget::Budget;
use crate::context::{Abort, Need};
use crate::exposure::{Covering, Level, assess, likely_providers};
use crate::finding::Problem;
use crate::keys::Field;
use crate::object::{Metadata, Request};
use crate::settings::{Approval, Read, Settings};
use crate::state::Frontends;
use crate::state::substitutions::has_unsettled_level;
pub use report::{Location, Outcome, Report};

/// Whether a request is admitted, with what changes, and why.
#[derive(Debug)]
pub struct Verdict<'a> {
    pub(crate) request: &'a Request,
    pub(crate) settings: &'a Settings,
    pub(crate) needs: Vec<Need>,
    pub(crate) repairs_converged: bool,
    pub(crate) roles: Vec<&'a str>,
    pub(crate) reports: Vec<Report<'a>>,
    pub(crate) approval: Option<&'a Approval>,
    pub(crate) metadata: Cow<'a, Metadata>,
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

/// Who can reach a Service, and why.
#[derive(Clone, Debug, PartialEq, Eq)]

pub struct Exposure {
    level: Level,
    reason: String,
}

impl Exposure {
    /// Who can reach it.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Why, as a clause.
    pub fn reason(&self) -> &str {
        &self.reason
    }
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

    /// The approval without which the request would not pass a `maxExposure` rule. A denial has none.
    pub fn approval(&self) -> Option<&'a Approval> {
        self.approval.filter(|_| self.admitted())
    }

    /// The approval that covers the object up to this level and ends last, expired or not, whatever the rules.
    pub fn approval_for(&self, level: Level) -> Option<&'a Approval> {
        Covering::of(self.request.approvable(), self.settings, &Budget::full()).ok()?.longest_for(level)
    }

    /// What the policy changes, its own annotations included. A denial changes nothing.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        Field::ALL.into_iter().flat_map(move |field| {
            self.request.object.metadata[field].differences(&self.metadata[field]).map(move |it| Change {
                field,
                key: it.key,
                before: it.before.map(|value| &**value),
                after: it.after.map(|value| &**value),
            })
        })
    }

    /// What the request was not told of its cluster, and could change the verdict. The verdict is then
    /// that of a failed read.
    pub fn lacks(&self) -> Option<Read> {
        self.needs.first().map(|need| need.read())
    }

    /// Of an entrance as it is admitted, or as it was submitted if it is denied. Where the settings list
    /// no providers, it goes by those that a Service's own keys point to. An update that is within
    /// `maxExposure` only by its keys has the stored object's exposure.
    pub fn exposure(&self) -> Option<Exposure> {
        if !self.request.object.is_entrance() || self.request.is_partial() {
            return None;
        }
        let frontends = Frontends { request: self.request, settings: self.settings, budget: &Budget::full() };
        let Metadata { annotations, labels } = &*self.metadata;
        let is_on_paper =
            |report: &Report| matches!(report.resolved.finding.problem, Problem::UnsafeUpdate(_));
        let stored = self.request.stored.as_ref().filter(|_| self.reports.iter().any(is_on_paper));
        let submitted = || frontends.submitted(self.request.role(), annotations, labels);
        let frontend = stored.map_or_else(submitted, |it| frontends.stored(it));
        let providers = match self.settings.providers {
            Providers::ALL => {
                likely_providers(self.metadata.annotations.iter().filter_map(|it| it.known), &frontend)
            }
            listed => listed,
        };
        let assessment = assess(providers, &frontend);
        if assessment.level != Level::Private && has_unsettled_level(frontends, providers, assessment.level) {
            let reason = "it rests on a value that is still to be substituted".to_owned();
            return Some(Exposure { level: Level::Unknown, reason });
        }
        Some(Exposure { level: assessment.level, reason: assessment.reason().to_string() })
    }

    /// Whether the work budget ran out, for all of the judgement or for what only warns.
    pub fn was_too_costly(&self) -> bool {
        let mut problems = self.reports.iter().map(|report| &report.resolved.finding.problem);
        problems.any(|problem| matches!(problem, Problem::Unjudged { abort: Abort::TooCostly, .. }))
    }

    /// The admitted object's annotations and labels, if the policy changes them.
    pub(crate) fn into_repaired(self) -> Option<Metadata> {
        (*self.metadata != self.request.object.metadata).then(|| self.metadata.into_owned())
    }
}
