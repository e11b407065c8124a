//! Collects findings, within the bounds on work and memory.

use service_annotations_catalog::{Separator, Shape};

use super::problem::Problem;
use super::{CheckProblem, Finding, Origin};
use crate::budget::Work;
use crate::context::{Abort, Context, Result};
use crate::escape::enough_to_show;
use crate::object::substituted;
use crate::settings::Check;

/// More than any object that Kubernetes would store could have keys. It bounds memory.
const MAX_FINDINGS: usize = 65_536;

pub struct Findings<'c, 'a> {
    cx: Context<'c, 'a>,
    found: Vec<Finding<'a>>,
}

impl<'c, 'a> Findings<'c, 'a> {
    pub fn new(cx: Context<'c, 'a>) -> Self {
        Self { cx, found: Vec::new() }
    }

    pub fn add(&mut self, finding: Finding<'a>) -> Result<()> {
        if self.found.len() == MAX_FINDINGS {
            return Err(Abort::TooCostly);
        }
        let key_bytes = finding.key().map_or(0, |(_, key)| key.len());
        self.cx
            .budget
            .pay(Work::Finding { key_bytes, value_bytes: finding.value.as_deref().map_or(0, str::len) })?;
        if !self.rests_on_a_placeholder(&finding) {
            self.found.push(finding);
        } else if let Some(problem) = self.in_other_items(&finding)? {
            self.found.push(Finding { problem, ..finding });
        }
        Ok(())
    }

    /// A placeholder in a list does not excuse the items beside it.
    fn in_other_items(&self, finding: &Finding<'a>) -> Result<Option<Problem<'a>>> {
        let Some(list) = &finding.value else { return Ok(None) };
        let Problem::BadValue { constraint, .. } = finding.problem else {
            return Ok(self.invalid_in_other_items(&finding.problem, list).map(Problem::Check));
        };
        let Context { request, regexes, budget, .. } = self.cx;
        for item in list.split(',').filter(|item| constraint.each && !request.is_placeholder(item)) {
            if let Some((breach, item)) = constraint.breach(item, self.cx.variables(), regexes, budget)? {
                return Ok(Some(Problem::BadValue { constraint, breach, item: enough_to_show(item).into() }));
            }
        }
        Ok(None)
    }

    fn invalid_in_other_items(&self, problem: &Problem, list: &str) -> Option<CheckProblem> {
        let Problem::Check(CheckProblem::Invalid { entry } | CheckProblem::Flawed { entry, .. }) = *problem
        else {
            return None;
        };
        // A placeholder's default may hold a comma.
        let marked = substituted(list, "\0");
        let others = marked.split(',').filter(|item| !item.contains('\0')).collect::<Vec<_>>().join(",");
        let has_commas = entry.value.and_then(|form| form.list).is_some_and(|it| it != Separator::Space);
        match (entry.value, entry.shape) {
            _ if others.trim().is_empty() => None,
            (Some(form), _) if has_commas && !form.accepts(&others) => Some(CheckProblem::Invalid { entry }),
            (_, Some(shape @ Shape::Items(_))) => {
                shape.flaw(&others).map(|flaw| CheckProblem::Flawed { entry, flaw })
            }
            _ => None,
        }
    }

    fn rests_on_a_placeholder(&self, finding: &Finding) -> bool {
        let request = self.cx.request;
        let is_in_value = || finding.value.as_deref().is_some_and(|value| request.is_placeholder(value));
        match (&finding.problem, finding.origin) {
            (Problem::UnsafeUpdate(_), _) => finding.fix.is_none() && request.has_unsettled_exposure(),
            (_, Origin::Check(Check::Invalid | Check::Conflict | Check::CreateOnly, _)) => is_in_value(),
            (problem, _) => problem.is_about_the_value() && is_in_value(),
        }
    }

    /// In order, and once each however many patterns reached the key.
    pub fn finish(mut self) -> Vec<Finding<'a>> {
        self.found.sort_by(|a, b| a.order().cmp(&b.order()));
        self.found.dedup_by(|a, b| a.order() == b.order() && !matches!(a.problem, Problem::BadValue { .. }));
        self.found
    }
}
