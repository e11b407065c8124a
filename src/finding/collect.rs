//! Collects findings, within the bounds on work and memory.

use super::located::Finding;
use super::problem::Problem;
use crate::budget::Work;
use crate::context::{Context, Halt, Result};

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
            return Err(Halt::TooCostly);
        }
        self.cx.budget.pay(Work::Finding(finding.key().map_or(0, |(_, key)| key.len())))?;
        self.found.push(finding);
        Ok(())
    }

    /// In order, and once each however many patterns reached the key.
    pub fn finish(mut self) -> Vec<Finding<'a>> {
        self.found.sort_by(|a, b| a.order().cmp(&b.order()));
        self.found.dedup_by(|a, b| a.order() == b.order() && !matches!(a.problem, Problem::BadValue { .. }));
        self.found
    }
}
