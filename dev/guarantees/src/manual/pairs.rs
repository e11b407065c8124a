//! Whether a `name=value,...` annotation is as `pairs` wants it.

use serde_json::Value;

use super::patterns::matches;
use super::reading::Reading;
use crate::object::{members, texts};

impl Reading<'_> {
    /// `edits` are those of each rule for this key, in order.
    pub(super) fn has_wanted_pairs(&self, edits: &[&Value], value: Option<&str>) -> bool {
        let Some(pairs) = value.map_or(Some(Vec::new()), read) else { return false };
        let written = edits.iter().flat_map(|it| members(&it["set"]).chain(members(&it["default"])));
        let mut names = pairs.iter().map(|(name, _)| name.as_str()).chain(written.map(|(name, _)| name));
        names.all(|name| {
            let values: Vec<_> = pairs.iter().filter(|it| it.0 == name).map(|it| it.1.clone()).collect();
            let decide = |edit: &&Value| {
                if edit["set"][name].is_string() {
                    Some(self.text(&edit["set"][name]).is_some_and(|wanted| values == [wanted]))
                } else if edit["default"][name].is_string() {
                    Some(!values.is_empty())
                } else {
                    texts(&edit["strip"]).any(|it| matches(it, name)).then_some(values.is_empty())
                }
            };
            edits.iter().rev().find_map(decide).unwrap_or(true)
        })
    }
}

/// The items as the AWS controller reads them, unless one is unreadable.
fn read(value: &str) -> Option<Vec<(String, String)>> {
    if value.is_empty() {
        return Some(Vec::new());
    }
    let (mut items, mut letters) = (vec![String::new()], value.chars());
    while let Some(letter) = letters.next() {
        match letter {
            ',' => items.push(String::new()),
            '\\' => items.last_mut()?.push(letters.next()?),
            _ => items.last_mut()?.push(letter),
        }
    }
    let pair = |item: &String| {
        let (name, value) = item.split_once('=').filter(|(name, _)| !name.trim().is_empty())?;
        Some((name.trim().to_owned(), value.trim().to_owned()))
    };
    items.iter().map(pair).collect()
}
