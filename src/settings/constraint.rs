//! Constraints on values.

use std::cell::RefCell;
use std::net::IpAddr;
use std::rc::Rc;

use ipnet::IpNet;
use regex_lite::{Regex, RegexBuilder};

use super::declare::record;
use super::read::{At, Setting};
use crate::message::Shown;
use crate::meter::Meter;
use crate::text::{NAMESPACE, Text};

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
        "within" => within: Option<Vec<Cidr>>,
    }
}

#[derive(Debug, Default)]
pub struct Cidr(pub IpNet);

impl<'a> Setting<'a> for Cidr {
    fn expected(&self) -> &'static str {
        "a CIDR such as 10.0.0.0/8"
    }

    fn take_text(&mut self, text: Text<'a>, at: &At) -> bool {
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
        namespace: &str,
        regexes: &Regexes,
        meter: &Meter,
    ) -> Option<(Breach, &'v str)> {
        let first_failing = |each: bool, breach, passes: &dyn Fn(&str) -> bool| {
            let fails = |item: &&str| !(meter.pay(item.len() + 10, 20) && passes(item));
            let item =
                if each { value.split(',').map(str::trim).find(fails) } else { Some(value).filter(fails) };
            item.map(|item| (breach, item))
        };
        let one_of = || {
            let choices = self.one_of.as_ref()?;
            let is = |choice: &Text, item: &str| {
                meter.pay(choice.len() + 10, 10) && *choice.in_namespace(namespace) == *item
            };
            first_failing(self.each, Breach::OneOf, &|item| choices.iter().any(|choice| is(choice, item)))
        };
        let regex = || {
            let regex = regexes.get(self.regex.as_ref()?, namespace, meter);
            first_failing(self.each, Breach::Regex, &|item| {
                regex.as_ref().is_some_and(|it| it.matches(item, meter))
            })
        };
        let range = || {
            let spans = |n: f64| self.min.is_none_or(|min| n >= min) && self.max.is_none_or(|max| n <= max);
            self.min.or(self.max)?;
            first_failing(self.each, Breach::Range, &|item| decimal(item).is_some_and(spans))
        };
        let within = || {
            let ranges = self.within.as_ref()?;
            first_failing(true, Breach::Within, &|item| {
                meter.pay(ranges.len() + 20, 150) && is_within(item, ranges)
            })
        };
        one_of().or_else(regex).or_else(range).or_else(within)
    }

    pub fn names_namespace(&self) -> bool {
        self.one_of.iter().flatten().chain(&self.regex).any(Text::names_namespace)
    }
}

/// Rust would also read `1e3`, `inf` and `NaN`, which few controllers do.
fn decimal(text: &str) -> Option<f64> {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)).then(|| text.parse().ok())?
}

/// An item is an address, a CIDR, or `first-last`.
fn is_within(item: &str, ranges: &[Cidr]) -> bool {
    let address = |text: &str| text.trim().parse::<IpAddr>().ok();
    let ends = match item.split_once('-') {
        Some((first, last)) => address(first).zip(address(last)).filter(|(first, last)| first <= last),
        None if item.contains('/') => item.parse::<IpNet>().ok().map(|net| (net.network(), net.broadcast())),
        None => address(item).map(|address| (address, address)),
    };
    ends.is_some_and(|(first, last)| {
        ranges.iter().any(|Cidr(range)| range.contains(&first) && range.contains(&last))
    })
}

/// A match takes time in proportion to the compiled size, which the library does not reveal.
/// The first of these limits that a regex fits stands in for it.
const SIZE_LIMITS: [usize; 5] = [512, 2 << 10, 8 << 10, 32 << 10, 128 << 10];
const KEPT_REGEXES: usize = 4;

pub struct Compiled {
    regex: Regex,
    size: usize,
}

impl Compiled {
    pub fn new(source: &Text, namespace: &str, meter: &Meter) -> Result<Self, regex_lite::Error> {
        let escaped =
            source.names_namespace().then(|| source.replace(NAMESPACE, &regex_lite::escape(namespace)));
        let anchored = [r"\A(?:", escaped.as_deref().unwrap_or(source), r")\z"].concat();
        let [.., largest] = SIZE_LIMITS;
        let compile = |size| {
            meter.pay(1, anchored.len() * 600 + size * 30);
            RegexBuilder::new(&anchored).size_limit(size).build().map(|regex| Self { regex, size })
        };
        let mut smaller = SIZE_LIMITS.into_iter().filter(|size| *size < largest);
        smaller.find_map(|size| compile(size).ok()).map_or_else(|| compile(largest), Ok)
    }

    fn matches(&self, text: &str, meter: &Meter) -> bool {
        meter.pay(text.len() + 2, self.size * 5) && self.regex.is_match(text)
    }
}

/// The regexes that one request has needed most recently. None is compiled until a value meets it.
#[derive(Default)]
pub struct Regexes(RefCell<Vec<(Box<str>, Rc<Compiled>)>>);

impl Regexes {
    fn get(&self, source: &Text, namespace: &str, meter: &Meter) -> Option<Rc<Compiled>> {
        let mut kept = self.0.borrow_mut();
        if let Some((_, compiled)) = kept.iter().find(|(other, _)| **other == **source) {
            return Some(compiled.clone());
        }
        let affordable = meter.pay(source.len(), namespace.len());
        let compiled = Rc::new(affordable.then(|| Compiled::new(source, namespace, meter))?.ok()?);
        kept.truncate(KEPT_REGEXES - 1);
        kept.insert(0, (Box::from(&**source), compiled.clone()));
        Some(compiled)
    }
}
