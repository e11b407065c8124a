//! Values, as providers really parse them.

use std::collections::BTreeMap;
use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;
use serde::de::IgnoredAny;

use crate::terms::{GO_FALSE, GO_TRUE, Separator, Syntax};

/// What people write for "off".
const OFF: [&str; 6] = ["false", "f", "0", "no", "off", "disabled"];

/// The items of a comma-separated list, trimmed, without the empty ones.
pub fn list_items(list: &str) -> impl Iterator<Item = &str> + Clone {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The values that a provider reads as their author meant them.
#[derive(Debug, PartialEq)]
pub struct ValueType {
    /// The form of the value, or of each item.
    pub syntax: Syntax,
    /// The choices or prefixes, for the forms that have them.
    pub values: &'static [&'static str],
    /// Values that the provider does not know, but which get the result that they name.
    pub harmless: &'static [&'static str],
    /// The lowest number.
    pub min: Option<i64>,
    /// The highest number, or the longest text.
    pub max: Option<i64>,
    /// What may follow a number.
    pub unit: &'static str,
    /// Case does not matter.
    pub any_case: bool,
    /// White space around the value does not matter.
    pub trim: bool,
    /// An empty value counts as none.
    pub or_empty: bool,
    /// The value is a list.
    pub list: Option<Separator>,
    /// The longest list.
    pub max_items: Option<usize>,
}

impl ValueType {
    /// One item of this form, without limits.
    pub(crate) fn of(syntax: Syntax) -> Self {
        Self {
            syntax,
            values: &[],
            harmless: &[],
            min: None,
            max: None,
            unit: "",
            any_case: false,
            trim: false,
            or_empty: false,
            list: None,
            max_items: None,
        }
    }

    /// Whether the provider reads this value as its author meant it.
    pub fn accepts(&self, value: &str) -> bool {
        let value = if self.trim { value.trim() } else { value };
        if (self.or_empty && value.is_empty()) || self.is_among(self.harmless, value) {
            return true;
        }
        match self.list {
            None => self.accepts_item(value),
            // An escaped comma is part of an item in some releases and not in others.
            Some(_) if self.syntax == Syntax::Pair && value.contains("\\,") => true,
            Some(Separator::Comma) => self.accepts_items(&mut list_items(value)),
            Some(Separator::StrictComma) => {
                let mut items = value.split(',').map(str::trim);
                value.is_empty()
                    || (items.clone().all(|item| !item.is_empty()) && self.accepts_items(&mut items))
            }
            Some(Separator::BareComma) => value.is_empty() || self.accepts_items(&mut value.split(',')),
            Some(Separator::Space) => self.accepts_items(&mut value.split_whitespace()),
        }
    }

    fn accepts_items(&self, items: &mut dyn Iterator<Item = &str>) -> bool {
        let room = self.max_items.unwrap_or(usize::MAX);
        items.enumerate().all(|(index, item)| index < room && self.accepts_item(item))
    }

    fn accepts_item(&self, item: &str) -> bool {
        let means_off = || OFF.iter().any(|off| off.eq_ignore_ascii_case(item));
        match self.syntax {
            Syntax::Text => self.max.is_none_or(|max| item.len() as i64 <= max),
            Syntax::OneOf => self.is_among(self.values, item),
            Syntax::GoBool => GO_TRUE.contains(&item) || GO_FALSE.contains(&item),
            Syntax::True => self.is_among(&["true", ""], item) || means_off(),
            Syntax::UnlessFalse => item == "false" || !means_off(),
            Syntax::Flag => !means_off(),
            Syntax::Int => item
                .strip_suffix(self.unit)
                .unwrap_or(item)
                .parse::<i64>()
                .is_ok_and(|n| self.spans(n as f64)),
            Syntax::Float => item.parse().is_ok_and(|number| self.spans(number)),
            Syntax::Duration => is_go_duration(item),
            Syntax::SecondsOrDuration => item.parse::<i64>().is_ok() || is_go_duration(item),
            Syntax::Ip => item.parse::<IpAddr>().is_ok(),
            Syntax::Ipv4 => item.parse::<Ipv4Addr>().is_ok(),
            Syntax::Ipv6 => item.parse::<Ipv6Addr>().is_ok(),
            Syntax::Cidr => item.parse::<IpNet>().is_ok(),
            Syntax::Network => item.parse::<IpNet>().is_ok_and(|range| range == range.trunc()),
            Syntax::JsonObject => {
                item.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(item).is_ok()
            }
            Syntax::JsonStrings => serde_json::from_str::<BTreeMap<String, String>>(item).is_ok_and(|map| {
                self.values.is_empty() || map.values().all(|text| self.is_among(self.values, text))
            }),
            Syntax::Pair => item.split_once('=').is_some_and(|(key, _)| !key.is_empty()),
            Syntax::PortPair => item
                .split_once('=')
                .is_some_and(|(from, to)| [from, to].iter().all(|it| it.trim().parse::<u16>().is_ok())),
            Syntax::Word => !item.contains(|c: char| c == ',' || c.is_whitespace()),
            Syntax::Port => !item.is_empty() && item.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-'),
            Syntax::Name => item.parse::<IpAddr>().is_err(),
            Syntax::StartsWith => self.values.iter().any(|prefix| item.starts_with(prefix)),
            Syntax::Selector => {
                item.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./=!,()<> \t\r\n".contains(&b))
            }
            Syntax::TopologyMode => item == "Auto" || item == "auto" || means_off() || item.contains('/'),
        }
    }

    fn is_among(&self, choices: &[&str], item: &str) -> bool {
        choices.iter().any(|choice| *choice == item || (self.any_case && choice.eq_ignore_ascii_case(item)))
    }

    fn spans(&self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min as f64) && self.max.is_none_or(|max| number <= max as f64)
    }

    fn write_values(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, value) in self.values.iter().enumerate() {
            let joint = match index {
                0 => "",
                _ if index + 1 == self.values.len() => " or ",
                _ => ", ",
            };
            write!(out, "{joint}\"{value}\"")?;
        }
        Ok(())
    }
}

fn is_go_duration(text: &str) -> bool {
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_number = |part: &str| part != "." && part.matches('.').count() <= 1;
    let is_unit = |part: &str| ["ns", "us", "\u{b5}s", "\u{3bc}s", "ms", "s", "m", "h"].contains(&part);
    text == "0"
        || (text.starts_with(numeric)
            && !text.ends_with(numeric)
            && text.split(|c| !numeric(c)).all(is_number)
            && text.split(numeric).filter(|part| !part.is_empty()).all(is_unit))
}

/// Completes "use ...".
impl fmt::Display for ValueType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(separator) = self.list {
            let (list, without) = match separator {
                Separator::Comma => ("a comma-separated list", ""),
                Separator::StrictComma => ("a comma-separated list", " without empty items or a last comma"),
                Separator::BareComma => ("a comma-separated list", " without spaces"),
                Separator::Space => ("a space-separated list", ""),
            };
            out.write_str(list)?;
            if let Some(most) = self.max_items {
                write!(out, " of at most {most}")?;
            }
            write!(out, "{without}, each item ")?;
        }
        out.write_str(match self.syntax {
            Syntax::Text => "text",
            Syntax::OneOf => "",
            Syntax::GoBool | Syntax::True | Syntax::UnlessFalse => "\"true\" or \"false\"",
            Syntax::Flag => "\"true\", or no such key",
            Syntax::Int => "a whole number",
            Syntax::Float => "a number",
            Syntax::Duration => "a duration such as \"30s\"",
            Syntax::SecondsOrDuration => "seconds, or a duration such as \"1m\"",
            Syntax::Ip => "an IP address",
            Syntax::Ipv4 => "an IPv4 address",
            Syntax::Ipv6 => "an IPv6 address",
            Syntax::Cidr => "a range such as 10.0.0.0/8",
            Syntax::Network => "a range without host bits, such as 10.0.0.0/8",
            Syntax::JsonObject => "a JSON object",
            Syntax::JsonStrings if self.values.is_empty() => "a JSON object of strings",
            Syntax::JsonStrings => "a JSON object whose values are ",
            Syntax::Pair => "key=value",
            Syntax::PortPair => "two port numbers, as 443=8443",
            Syntax::Word => "one word",
            Syntax::Port => "a port's number or name",
            Syntax::Name => "a name rather than an address",
            Syntax::StartsWith => "text that starts with ",
            Syntax::Selector => "a label selector such as \"a=b,c in (d)\"",
            Syntax::TopologyMode => "\"Auto\" or \"Disabled\"",
        })?;
        self.write_values(out)?;
        match (self.min, self.max) {
            (_, Some(max)) if self.syntax == Syntax::Text => write!(out, " of at most {max} characters"),
            (Some(min), Some(max)) => write!(out, " from {min} to {max}"),
            (Some(min), None) => write!(out, " of at least {min}"),
            (None, Some(max)) => write!(out, " of at most {max}"),
            (None, None) => Ok(()),
        }
    }
}
