//! Mistakes within one constraint.

use smol_str::SmolStr;

use super::refuse::refuse_empty;
use crate::budget::{Budget, TooCostly};
use crate::keys::Field;
use crate::settings::constraint::Constraint;
use crate::settings::parse::Path;
use crate::settings::regex::Regex;
use crate::settings::variables::{NamespaceKeys, Variables};

const MAX_REGEX_BYTES: usize = 1024;
/// Stands in for the variables where a value or regex must be tried out.
pub const SAMPLE: Variables = Variables { namespace: "a", keys: Some(&SampleKeys) };

#[derive(Debug)]
struct SampleKeys;

impl NamespaceKeys for SampleKeys {
    fn get(&self, _: Field, _: &str) -> Option<&str> {
        Some("a")
    }
}

pub fn check(constraint: &Constraint, budget: &Budget, at: &Path) -> Result<(), TooCostly> {
    let Constraint { one_of, none_of, regex, not_regex, min, max, within, integer, json, each: _ } =
        constraint;
    let has_list = one_of.is_some() || none_of.is_some() || within.is_some();
    if !has_list && regex.is_none() && not_regex.is_none() && min.or(*max).is_none() && !integer && !json {
        at.report(format_args!(
            "constrains nothing; add oneOf, noneOf, regex, notRegex, integer, min, max, within or json"
        ));
    }
    refuse_empty(one_of, "oneOf", at);
    refuse_empty(none_of, "noneOf", at);
    refuse_empty(within, "within", at);
    if min.zip(*max).is_some_and(|(min, max)| min > max) {
        at.report(format_args!("has a min above its max"));
    }
    for (field, flaw) in regex_flaws(constraint, budget)? {
        at.key(field).report(format_args!("is not a usable regex: {flaw}"));
    }
    Ok(())
}

/// Each with the field that holds the regex.
pub fn regex_flaws(
    constraint: &Constraint,
    budget: &Budget,
) -> Result<Vec<(&'static str, String)>, TooCostly> {
    let mut flaws = Vec::new();
    for (field, source) in [("regex", &constraint.regex), ("notRegex", &constraint.not_regex)] {
        let Some(source) = source else { continue };
        flaws.extend(regex_flaw(source, budget)?.map(|flaw| (field, flaw)));
    }
    Ok(flaws)
}

fn regex_flaw(source: &SmolStr, budget: &Budget) -> Result<Option<String>, TooCostly> {
    if source.len() > MAX_REGEX_BYTES {
        return Ok(Some("it is longer than 1 KiB".to_owned()));
    }
    let longest = Variables { namespace: &"a".repeat(63), ..SAMPLE };
    if let Err(flaw) = Regex::anchored(&longest.expand_in_regex(source, budget)?.unwrap_or_default(), budget)?
    {
        return Ok(Some(flaw));
    }
    // On its own too, since `a)|(b` would escape the anchors that go around it.
    Ok(Regex::new(&SAMPLE.expand_in_regex(source, budget)?.unwrap_or_default(), budget)?.err())
}
