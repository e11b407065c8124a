//! Constraints on values.

use std::net::IpAddr;

use ipnet::IpNet;

use super::read::{Path, Setting, record};
use super::regex::Regexes;
use super::variables::{Variables, has_variable};
use crate::budget::{Budget, TooCostly, Work};
use crate::fallible::FallibleSearch;
use crate::shown::Shown;
use crate::text::Text;

record! {
    pub struct Constraint<'a> {
        /// The value is one of these.
        "oneOf" => one_of: Option<Vec<Text<'a>>>,
        /// The whole value matches this regular expression.
        "regex" => regex: Option<Text<'a>>,
        /// The value is a number, and not below this.
        "min" => min: Option<f64>,
        /// The value is a number, and not above this.
        "max" => max: Option<f64>,
        /// Test every trimmed comma-separated item instead of the whole value.
        "each" => each: bool,
        /// Every comma-separated item is an address or range inside one of these CIDRs.
        "within" => within: Option<Vec<Range>>,
    }
}

#[derive(Debug, Default)]
pub struct Range(pub IpNet);

impl<'a> Setting<'a> for Range {
    fn expected(&self) -> &'static str {
        "a CIDR such as 10.0.0.0/8"
    }

    fn take_text(&mut self, text: Text<'a>, at: &Path) -> bool {
        match text.parse() {
            Ok(range) => self.0 = range,
            Err(_) => at.report(format_args!("must be {}, not {}", self.expected(), Shown::quoted(&text))),
        }
        true
    }
}

/// The part of a constraint that a value fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    OneOf,
    Regex,
    Range,
    Within,
}

impl Constraint<'_> {
    /// The first part that fails, and the item that fails it.
    pub fn breach<'v>(
        &self,
        value: &'v str,
        variables: Variables,
        regexes: &Regexes,
        budget: &Budget,
    ) -> Result<Option<(Breach, &'v str)>, TooCostly> {
        for part in [Breach::OneOf, Breach::Regex, Breach::Range, Breach::Within] {
            let failing = match part {
                Breach::OneOf => self.failing_one_of(value, variables, budget)?,
                Breach::Regex => self.failing_regex(value, variables, regexes, budget)?,
                Breach::Range => self.failing_range(value, budget)?,
                Breach::Within => self.failing_within(value, budget)?,
            };
            if let Some(item) = failing {
                return Ok(Some((part, item)));
            }
        }
        Ok(None)
    }

    fn failing_one_of<'v>(&self, value: &'v str, variables: Variables, budget: &Budget) -> Failing<'v> {
        let Some(choices) = &self.one_of else { return Ok(None) };
        budget.pay(Work::Scanning(choices.iter().map(|choice| choice.len() + 10).sum()))?;
        let choices: Vec<_> = choices.iter().map(|choice| variables.expand(choice)).collect();
        first_failing(value, self.each, budget, &|item| {
            budget.pay(Work::Scanning(choices.len() * 4))?;
            Ok(choices.iter().any(|choice| **choice == *item))
        })
    }

    fn failing_regex<'v>(
        &self,
        value: &'v str,
        variables: Variables,
        regexes: &Regexes,
        budget: &Budget,
    ) -> Failing<'v> {
        let Some(source) = &self.regex else { return Ok(None) };
        let regex = regexes.get(&variables.expand_in_regex(source), budget)?;
        first_failing(value, self.each, budget, &|item| {
            regex.as_ref().map_or(Ok(false), |regex| regex.matches(item, budget))
        })
    }

    fn failing_range<'v>(&self, value: &'v str, budget: &Budget) -> Failing<'v> {
        if self.min.or(self.max).is_none() {
            return Ok(None);
        }
        let spans = |n: f64| self.min.is_none_or(|min| n >= min) && self.max.is_none_or(|max| n <= max);
        first_failing(value, self.each, budget, &|item| Ok(decimal(item).is_some_and(spans)))
    }

    fn failing_within<'v>(&self, value: &'v str, budget: &Budget) -> Failing<'v> {
        let Some(ranges) = &self.within else { return Ok(None) };
        first_failing(value, true, budget, &|item| {
            budget.pay(Work::Scanning(150 + ranges.len() * 10))?;
            Ok(is_within(item, ranges))
        })
    }

    pub fn has_variable(&self) -> bool {
        self.one_of.iter().flatten().chain(&self.regex).any(|text| has_variable(text))
    }
}

/// The first item that fails, if one does.
type Failing<'v> = Result<Option<&'v str>, TooCostly>;

fn first_failing<'v>(
    value: &'v str,
    each: bool,
    budget: &Budget,
    passes: &dyn Fn(&str) -> Result<bool, TooCostly>,
) -> Failing<'v> {
    let fails = |item: &&str| {
        budget.pay(Work::Scanning(20 + item.len()))?;
        Ok(!passes(item)?)
    };
    if each { value.split(',').map(str::trim).try_first(fails) } else { [value].into_iter().try_first(fails) }
}

/// Rust would also read `1e3`, `inf` and `NaN`, which few controllers do.
fn decimal(text: &str) -> Option<f64> {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)).then(|| text.parse().ok())?
}

/// An item is an address, a CIDR, or `first-last`.
fn is_within(item: &str, ranges: &[Range]) -> bool {
    let address = |text: &str| text.trim().parse::<IpAddr>().ok();
    let ends = match item.split_once('-') {
        Some((first, last)) => address(first).zip(address(last)).filter(|(first, last)| first <= last),
        None if item.contains('/') => item.parse::<IpNet>().ok().map(|net| (net.network(), net.broadcast())),
        None => address(item).map(|address| (address, address)),
    };
    ends.is_some_and(|(first, last)| {
        ranges.iter().any(|Range(range)| range.contains(&first) && range.contains(&last))
    })
}
