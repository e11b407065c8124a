//! Whether a value meets a constraint.

use std::net::IpAddr;

use ipnet::IpNet;
use regex_lite::RegexBuilder;
use serde_json::Value;

use super::reading::Reading;
use crate::object::{items, members};

impl Reading<'_> {
    /// A choice or a regex whose variable is missing fits no value.
    pub(super) fn meets(&self, constraint: &Value, value: &str) -> bool {
        let split = || value.split(',').map(str::trim).collect::<Vec<_>>();
        let parts = if constraint["each"] == true { split() } else { vec![value] };
        let number = |part: &str| part.parse::<f64>().ok();
        members(constraint).all(|(test, wanted)| {
            let all = |passes: &dyn Fn(&str) -> bool| parts.iter().all(|part| passes(part));
            let listed = || items(wanted).iter().filter_map(|it| self.text(it)).collect::<Vec<_>>();
            match test {
                "each" => true,
                "oneOf" => all(&|part| listed().iter().any(|it| it == part)),
                "noneOf" => {
                    listed().len() == items(wanted).len()
                        && all(&|part| !listed().iter().any(|it| it == part))
                }
                "regex" | "notRegex" => {
                    self.expand(wanted.as_str().unwrap(), as_group).is_some_and(|regex| {
                        let mut whole = RegexBuilder::new(&format!("^(?:{regex})$"));
                        let whole = whole.dot_matches_new_line(test == "notRegex").build().unwrap();
                        all(&|part| whole.is_match(part) == (test == "regex"))
                    })
                }
                "min" => all(&|part| number(part).is_some_and(|it| Some(it) >= wanted.as_f64())),
                "max" => all(&|part| number(part).is_some_and(|it| Some(it) <= wanted.as_f64())),
                "integer" => all(&|part| part.parse::<i64>().is_ok()),
                "json" => serde_json::from_str::<Value>(value).is_ok(),
                "within" => split().iter().all(|item| is_within(item, &listed())),
                _ => panic!("the oracle does not know {test}"),
            }
        })
    }
}

fn as_group(text: &str) -> String {
    format!("({})", regex_lite::escape(text))
}

fn is_within(item: &str, ranges: &[String]) -> bool {
    let item = item.parse::<IpNet>().ok().or_else(|| item.parse::<IpAddr>().ok().map(IpNet::from));
    item.is_some_and(|item| {
        ranges.iter().filter_map(|it| it.parse::<IpNet>().ok()).any(|it| it.contains(&item))
    })
}
