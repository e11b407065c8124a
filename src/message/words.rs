//! Phrases that several messages share.

use std::fmt::Display;

use crate::keys::{EditKind, Field};

const MAX_CHOICES: usize = 8;

/// "a, b or c".
pub fn choices(choices: impl Iterator<Item = impl Display>) -> String {
    let mut shown: Vec<_> = choices.take(MAX_CHOICES + 1).map(|it| it.to_string()).collect();
    if let Some(one_too_many) = shown.get_mut(MAX_CHOICES) {
        "another that the rule lists".clone_into(one_too_many);
    }
    series(&shown, "or")
}

/// "a, b and c".
pub fn series(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub fn past(edit: EditKind) -> &'static str {
    match edit {
        EditKind::Add => "added",
        EditKind::Change => "changed",
        EditKind::Remove => "removed",
    }
}

pub fn noun(field: Field) -> &'static str {
    match field {
        Field::Annotations => "annotation",
        Field::Labels => "label",
    }
}
