//! Phrases that several sentences share.

use std::fmt::{self, Display, Formatter};

use crate::keys::{EditKind, Field};

const MAX_CHOICES: usize = 8;

pub fn write_choices(out: &mut Formatter, choices: impl Iterator<Item = impl Display>) -> fmt::Result {
    let mut choices = choices.take(MAX_CHOICES + 1).enumerate().peekable();
    while let Some((index, choice)) = choices.next() {
        out.write_str(match (index, choices.peek()) {
            (0, _) => "",
            (_, None) => " or ",
            (_, Some(_)) => ", ",
        })?;
        if index < MAX_CHOICES { choice.fmt(out) } else { out.write_str("another that the rule lists") }?;
    }
    Ok(())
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
