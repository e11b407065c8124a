//! `forbid`: no object has the rule's roles. There is no fix.

use crate::context::Result;
use crate::finding::{Finding, Findings, Origin, Problem};
use crate::roles::Applied;

pub fn find<'a>(rules: &[Applied<'a>], found: &mut Findings<'_, 'a>) -> Result<()> {
    let mut forbidding = rules.iter().filter(|by| by.rule.forbid);
    forbidding.try_for_each(|by| found.add(Finding::of_object(Origin::Rule(*by), Problem::Forbidden)))
}
