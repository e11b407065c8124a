//! The inside of a value: the members of JSON, the items of a `name=value` list, the labels of a host name.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;

use serde_json::value::RawValue;

use crate::pairs;
use crate::suggest::distance;
use crate::terms::Host;
use crate::value::ValueType;

const LONGEST_LABEL: usize = 63;
const LONGEST_NAME: usize = 253;

/// What a value must be like inside, beyond its [`ValueType`].
#[derive(Debug, PartialEq)]
pub enum Shape {
    /// A JSON document.
    Json {
        /// The types of its members.
        members: Json,
        /// It needs all of these members. In a list, each item does.
        requires: &'static [&'static str],
        /// It needs one of these too, if there are any.
        needs: &'static [&'static str],
        /// It may have only one of those.
        only_one: bool,
        /// A document that fits.
        example: &'static str,
    },
    /// A `name=value` list. Only the values of these names, and near misses of them, are judged.
    Items(&'static [(&'static str, ValueType)]),
    /// A host name, or several.
    Host(Host),
}

/// The type of a JSON value, as Go reads it: `null` always fits, and other members are ignored.
#[derive(Debug, PartialEq)]
pub enum Json {
    /// Anything.
    Any,
    /// A string.
    String,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Int,
    /// A number from 1 to 65535.
    Port,
    /// A list of these.
    List(&'static Json),
    /// An object. Names match in any case; `*` matches all, and `{int}` demands numbers.
    Object(&'static [(&'static str, Json)]),
}

/// What is wrong inside a value. Its `Display` says what to write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// The whole does not have this shape.
    Whole(&'static Shape),
    /// The item of this name has another value than these.
    Item(&'static str, &'static ValueType),
    /// An item's name is a misspelling of this one.
    ItemName(&'static str),
}

impl Shape {
    /// The first thing that is wrong with the value.
    pub fn flaw(&'static self, value: &str) -> Option<Flaw> {
        let fits = match self {
            Self::Json { members, requires, needs, only_one, .. } => {
                let is_complete = |object: &str| {
                    let count = count_present(object, needs);
                    count_present(object, requires) >= requires.len()
                        && (needs.is_empty() || count == 1 || (count > 1 && !only_one))
                };
                let are_all_complete = || match serde_json::from_str::<Vec<&RawValue>>(value) {
                    Ok(items) => items.iter().all(|item| is_complete(item.get())),
                    Err(_) => is_complete(value),
                };
                value.trim().is_empty() || (members.fits(value.trim()) && are_all_complete())
            }
            Self::Items(known) => {
                return pairs::read_leniently(value)
                    .find_map(|pair| item_flaw(known, &pair.name, &pair.value));
            }
            // Whatever fills a template in may leave a good name.
            Self::Host(host) => value.is_empty() || value.contains(['$', '{']) || host.accepts(value),
        };
        (!fits).then_some(Flaw::Whole(self))
    }
}

/// How many of an object's members have one of these names, and are not null.
fn count_present(object: &str, names: &[&str]) -> usize {
    let is_named = |name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    members(object).filter(|(name, raw)| raw.get() != "null" && is_named(name)).count()
}

fn item_flaw(known: &'static [(&'static str, ValueType)], name: &str, value: &str) -> Option<Flaw> {
    match known.iter().find(|(it, _)| *it == name) {
        Some((name, expected)) => (!expected.accepts(value)).then_some(Flaw::Item(name, expected)),
        None => {
            let is_near =
                |(it, _): &&(&str, ValueType)| distance(name.as_bytes(), it.as_bytes(), 2).is_some();
            known.iter().find(is_near).map(|(likely, _)| Flaw::ItemName(likely))
        }
    }
}

/// The members of a JSON object, and none of anything else.
pub fn members(json: &str) -> impl Iterator<Item = (String, &RawValue)> {
    serde_json::from_str::<BTreeMap<String, &RawValue>>(json).unwrap_or_default().into_iter()
}

impl Json {
    fn fits(&self, json: &str) -> bool {
        match self {
            _ if json == "null" => true,
            Self::Any => true,
            Self::String => json.starts_with('"'),
            Self::Bool => matches!(json, "true" | "false"),
            Self::Int => json.parse::<i64>().is_ok(),
            Self::Port => json.parse::<u16>().is_ok_and(|port| port > 0),
            Self::List(item) => serde_json::from_str::<Vec<&RawValue>>(json)
                .is_ok_and(|items| items.iter().all(|raw| item.fits(raw.get()))),
            Self::Object(known) => {
                let fits = |name: &str, raw: &RawValue| {
                    known.iter().all(|(it, shape)| match *it {
                        "{int}" => name.parse::<i32>().is_ok() && shape.fits(raw.get()),
                        it => (it != "*" && !it.eq_ignore_ascii_case(name)) || shape.fits(raw.get()),
                    })
                };
                json.starts_with('{') && members(json).all(|(name, raw)| fits(&name, raw))
            }
        }
    }
}

impl Host {
    fn accepts(self, value: &str) -> bool {
        let is_label = |label: &str| {
            (1..=LONGEST_LABEL).contains(&label.len())
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
                && label.trim_matches('-') == label
        };
        let is_name = || {
            value.len() <= LONGEST_NAME && value.split('.').all(is_label) && value.parse::<IpAddr>().is_err()
        };
        match self {
            Self::Label => is_label(value),
            Self::Name => is_name(),
            Self::LowerCaseName => is_name() && !value.bytes().any(|byte| byte.is_ascii_uppercase()),
            Self::Records => {
                let is_allowed =
                    |it: char| !it.is_ascii() || it.is_ascii_alphanumeric() || "-_*".contains(it);
                let is_label =
                    |label: &str| (1..=LONGEST_LABEL).contains(&label.len()) && label.chars().all(is_allowed);
                let names = value.replace(char::is_whitespace, "");
                let mut names = names.split(',').map(|name| name.strip_suffix('.').unwrap_or(name));
                names.all(|name| name.is_empty() || name.split('.').all(is_label))
            }
        }
    }
}

/// Completes "use ...".
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Json { example, .. } => write!(out, "JSON such as {example}"),
            Self::Items(known) => known.iter().enumerate().try_for_each(|(index, (name, expected))| {
                write!(out, "{}{name}: {expected}", if index == 0 { "" } else { "; " })
            }),
            Self::Host(Host::Label) => out.write_str("at most 63 letters, digits and hyphens"),
            Self::Host(Host::Name) => out.write_str("one host name"),
            Self::Host(Host::LowerCaseName) => out.write_str("one host name, in lower case"),
            Self::Host(Host::Records) => out.write_str("bare host names, with at most 63 bytes between dots"),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(shape) => write!(out, "use {shape}"),
            Self::Item(name, expected) => write!(out, "for {name} use {expected}"),
            Self::ItemName(likely) => write!(out, "did you mean {likely}?"),
        }
    }
}
