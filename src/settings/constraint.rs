//! Constraints on values.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::de::IgnoredAny;
use smol_str::SmolStr;

use super::parse::{Path, Setting, record};
use super::regex::Regexes;
use super::variables::{NamespaceKey, Variables, has_namespace_key};
use crate::budget::{Budget, TooCostly, Work};
use crate::escape::Escaped;
use crate::fallible::FallibleSearch;

record! {
    pub struct Constraint {
        /// The value is one of these.
        "oneOf" => one_of: Option<Vec<SmolStr>>,
        /// The value is none of these.
        "noneOf" => none_of: Option<Vec<SmolStr>>,
        /// The whole value matches this regular expression.
        "regex" => regex: Option<SmolStr>,
        /// The whole value does not match this regular expression, in which . matches a newline too.
        "notRegex" => not_regex: Option<SmolStr>,
        /// The value is a whole number.
        "integer" => integer: bool,
        /// The value is a number, and not below this.
        "min" => min: Option<f64>,
        /// The value is a number, and not above this.
        "max" => max: Option<f64>,
        /// Test every trimmed comma-separated item instead of the whole value.
        "each" => each: bool,
        /// Every comma-separated item is an address or range inside one of these CIDRs.
        "within" => within: Option<Vec<WithinItem>>,
        /// The whole value is JSON.
        "json" => json: bool,
    }
}

/// An item of `within`.
#[derive(Debug)]
pub enum WithinItem {
    Cidr(IpNet),
    /// Text that becomes one CIDR, or several joined by commas.
    FromNamespace(SmolStr),
}

impl Default for WithinItem {
    fn default() -> Self {
        Self::Cidr(IpNet::default())
    }
}

impl Setting for WithinItem {
    fn expected(&self) -> &'static str {
        "a CIDR such as 10.0.0.0/8"
    }

    fn take_text(&mut self, text: SmolStr, at: &Path) -> bool {
        match text.parse() {
            Ok(range) => *self = Self::Cidr(range),
            Err(_) if has_namespace_key(&text) => *self = Self::FromNamespace(text),
            Err(_) => at.report(format_args!("must be {}, not {}", self.expected(), Escaped::quoted(&text))),
        }
        true
    }
}

/// The part of a constraint that a value fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    OneOf,
    NoneOf,
    Regex,
    NotRegex,
    Integer,
    Range,
    Within,
    Json,
}

impl Breach {
    const ALL: [Self; 8] = [
        Self::OneOf,
        Self::NoneOf,
        Self::Regex,
        Self::NotRegex,
        Self::Integer,
        Self::Range,
        Self::Within,
        Self::Json,
    ];
}

impl Constraint {
    /// The first part that fails, and the item that fails it. A variable that is not known admits nothing.
    pub fn breach<'v>(
        &self,
        value: &'v str,
        variables: Variables,
        regexes: &Regexes,
        budget: &Budget,
    ) -> Result<Option<(Breach, &'v str)>, TooCostly> {
        for part in Breach::ALL {
            let failing = |passes: &dyn Fn(&str) -> bool| {
                first_failing(value, self.each, 0, budget, &|item| Ok(passes(item)))
            };
            let item = match part {
                Breach::OneOf if self.one_of.is_some() => self.failing_one_of(value, variables, budget)?,
                Breach::NoneOf if self.none_of.is_some() => self.failing_none_of(value, variables, budget)?,
                Breach::Regex | Breach::NotRegex => {
                    self.failing_regex(part, value, variables, regexes, budget)?
                }
                Breach::Integer if self.integer => failing(&is_integer)?,
                Breach::Range if self.min.or(self.max).is_some() => {
                    failing(&|item| decimal(item).is_some_and(|it| self.spans(it)))?
                }
                Breach::Within if self.within.is_some() => self.failing_within(value, variables, budget)?,
                Breach::Json if self.json => first_failing(value, false, 0, budget, &|json| {
                    Ok(serde_json::from_str::<IgnoredAny>(json).is_ok())
                })?,
                _ => None,
            };
            if let Some(item) = item {
                return Ok(Some((part, item)));
            }
        }
        Ok(None)
    }

    fn failing_one_of<'v>(&self, value: &'v str, variables: Variables, budget: &Budget) -> Failing<'v> {
        let mut choices = Vec::new();
        for choice in self.texts(Breach::OneOf) {
            choices.extend(variables.expand_within(choice, budget)?);
        }
        first_failing(value, self.each, choices.len(), budget, &|item| {
            Ok(choices.iter().any(|choice| choice == item))
        })
    }

    fn failing_none_of<'v>(&self, value: &'v str, variables: Variables, budget: &Budget) -> Failing<'v> {
        let mut excluded = Vec::new();
        for text in self.texts(Breach::NoneOf) {
            excluded.push(variables.expand_within(text, budget)?);
        }
        first_failing(value, self.each, excluded.len(), budget, &|item| {
            Ok(excluded.iter().all(|text| text.as_ref().is_ok_and(|text| text != item)))
        })
    }

    fn failing_regex<'v>(
        &self,
        part: Breach,
        value: &'v str,
        variables: Variables,
        regexes: &Regexes,
        budget: &Budget,
    ) -> Failing<'v> {
        let Some(source) = self.texts(part).next() else { return Ok(None) };
        // A newline must not get a value past `notRegex`.
        let (flags, must_match) = if part == Breach::NotRegex { ("(?s)", false) } else { ("", true) };
        let source = variables.expand_in_regex(source, budget)?;
        let regex = source.map_or(Ok(None), |source| regexes.get(&[flags, &source].concat(), budget))?;
        first_failing(value, self.each, 0, budget, &|item| {
            regex.as_ref().map_or(Ok(false), |regex| Ok(regex.matches(item, budget)? == must_match))
        })
    }

    fn failing_within<'v>(&self, value: &'v str, variables: Variables, budget: &Budget) -> Failing<'v> {
        let mut ranges = Vec::new();
        for range in self.within.iter().flatten() {
            match range {
                WithinItem::Cidr(range) => ranges.push(*range),
                WithinItem::FromNamespace(text) => {
                    let list = variables.expand_within(text, budget)?.unwrap_or_default();
                    ranges.extend(list.split(',').filter_map(|range| range.trim().parse::<IpNet>().ok()));
                }
            }
        }
        // Reading an address costs as much as some thirty comparisons.
        first_failing(value, true, 30 + 2 * ranges.len(), budget, &|item| Ok(is_within(item, &ranges)))
    }

    fn spans(&self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
    }

    /// The texts of one part, which may hold variables.
    fn texts(&self, part: Breach) -> Box<dyn Iterator<Item = &SmolStr> + '_> {
        match part {
            Breach::OneOf => Box::new(self.one_of.iter().flatten()),
            Breach::NoneOf => Box::new(self.none_of.iter().flatten()),
            Breach::Regex => Box::new(self.regex.iter()),
            Breach::NotRegex => Box::new(self.not_regex.iter()),
            Breach::Within => Box::new(self.within.iter().flatten().filter_map(|range| match range {
                WithinItem::Cidr(_) => None,
                WithinItem::FromNamespace(text) => Some(text),
            })),
            Breach::Integer | Breach::Range | Breach::Json => Box::new(std::iter::empty()),
        }
    }

    pub fn all_texts(&self) -> impl Iterator<Item = &SmolStr> {
        Breach::ALL.into_iter().flat_map(|part| self.texts(part))
    }

    /// The first variable of one part whose value is not known.
    pub fn unknown_variable(&self, part: Breach, variables: Variables) -> Option<NamespaceKey<'_>> {
        self.texts(part).find_map(|text| variables.expand(text).err())
    }
}

/// The first item that fails, if one does.
type Failing<'v> = Result<Option<&'v str>, TooCostly>;

fn first_failing<'v>(
    value: &'v str,
    each: bool,
    comparisons: usize,
    budget: &Budget,
    passes: &dyn Fn(&str) -> Result<bool, TooCostly>,
) -> Failing<'v> {
    let fails = |item: &&str| {
        budget.pay(Work::Constraint { bytes: item.len(), comparisons })?;
        Ok(!passes(item)?)
    };
    if each { value.split(',').map(str::trim).try_first(fails) } else { [value].into_iter().try_first(fails) }
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Rust would also read `1e3`, `inf` and `NaN`, which few controllers do.
fn decimal(text: &str) -> Option<f64> {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)).then(|| text.parse().ok())?
}

/// An item is an address, a CIDR, or `first-last`.
fn is_within(item: &str, ranges: &[IpNet]) -> bool {
    let address = |text: &str| text.trim().parse::<IpAddr>().ok();
    let ends = match item.split_once('-') {
        Some((first, last)) => address(first).zip(address(last)).filter(|(first, last)| first <= last),
        None if item.contains('/') => item.parse::<IpNet>().ok().map(|net| (net.network(), net.broadcast())),
        None => address(item).map(|address| (address, address)),
    };
    ends.is_some_and(|(first, last)| {
        ranges.iter().any(|range| range.contains(&first) && range.contains(&last))
    })
}
