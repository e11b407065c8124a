//! Finds the line at fault, by trying on each suspect the small edits that mend common slips.

use std::fmt;
use std::ops::Range;

use granit_parser::Parser;

use super::never_closed;
use crate::yaml::outline::{Line, outline};

/// These two bound the search, which parses the text for each guess.
const MAX_SEARCHED_BYTES: usize = 16 << 10;
const MAX_SEARCHED_LINES: usize = 20;

/// Of two that leave a text looking equally usual, the earlier is likelier.
const CURES: [Cure; 12] = [
    Cure::SpaceAfter(':'),
    Cure::SpaceAfter('-'),
    Cure::Colon,
    Cure::Quote('"'),
    Cure::Quote('\''),
    Cure::Comma,
    Cure::Shift(2),
    Cure::Shift(1),
    Cure::Shift(4),
    Cure::Shift(-2),
    Cure::Shift(-1),
    Cure::Shift(-4),
];

/// The keys that are at home in the first column, of manifests and of settings.
const TOP_LEVEL: [&str; 12] = [
    "metadata",
    "spec",
    "status",
    "data",
    "items",
    "rules",
    "roles",
    "providers",
    "network",
    "approvals",
    "checks",
    "exempt",
];

#[derive(Clone, Copy)]
pub enum Cure {
    SpaceAfter(char),
    Colon,
    Quote(char),
    Comma,
    /// Of the indentation, by so many spaces.
    Shift(isize),
}

/// The start of a line, and the edit of it that makes the document valid and leaves it looking most usual.
pub fn find(document: &str, noticed: usize) -> Option<(usize, Cure)> {
    let part =
        if document.len() <= MAX_SEARCHED_BYTES { 0..document.len() } else { item_at(document, noticed)? };
    let text = document.get(part.clone()).filter(|it| it.len() <= MAX_SEARCHED_BYTES && !is_valid(it))?;
    let before: Vec<_> = outline(text).take_while(|line| part.start + line.start <= noticed).collect();
    let suspects = before.iter().rev().take(MAX_SEARCHED_LINES);
    let guesses = CURES.into_iter().flat_map(|cure| suspects.clone().map(move |line| (line, cure)));
    let cures = guesses.filter_map(|(line, cure)| {
        let cured = cure.applied(text, line).filter(|it| is_valid(it))?;
        let moves_a_heading = matches!(cure, Cure::Shift(_)) && is_likely_in_place(line);
        Some(((oddities(&cured), moves_a_heading), part.start + line.start, cure))
    });
    cures.min_by_key(|(rank, ..)| *rank).map(|(_, start, cure)| (start, cure))
}

/// In a long list, such as kubectl prints: the outermost item that holds the line above this place, and that line.
fn item_at(document: &str, noticed: usize) -> Option<Range<usize>> {
    let before = || outline(document).take_while(|line| line.start <= noticed).filter(Line::is_item);
    let indent = before().map(|line| line.indent).min()?;
    let start = before().filter(|line| line.indent == indent).last()?.start;
    let next = outline(document).find(|line| line.start > noticed && line.indent <= indent);
    Some(start..next.map_or(document.len(), |line| line.start))
}

fn is_valid(text: &str) -> bool {
    Parser::new_from_str(text).all(|event| event.is_ok())
}

/// If the first line under `spec:` is too deep, indenting `spec:` gives valid YAML too, but is not what was meant.
fn is_likely_in_place(line: &Line) -> bool {
    matches!(line.key_and_value(), Some((key, "")) if line.indent > 0 || TOP_LEVEL.contains(&key))
}

/// Counts keys with nothing under them, values that run on, and steps of other than two spaces.
fn oddities(text: &str) -> usize {
    let lines: Vec<_> = outline(text).collect();
    let is_odd = |[above, line]: &&[Line; 2]| match above.key_and_value() {
        Some((_, "")) => line.indent != above.column + 2 && !(line.is_item() && line.indent == above.column),
        _ => line.indent > above.column,
    };
    lines.array_windows().filter(is_odd).count()
}

impl Cure {
    /// None if the line cannot need it.
    fn applied(self, text: &str, line: &Line) -> Option<String> {
        let content = line.content;
        let insert = |at: usize, inserted: &str| {
            let (before, after) = text.split_at_checked(line.start + line.column + at)?;
            Some([before, inserted, after].concat())
        };
        let first_word = content.split(' ').next()?;
        // In `ports [{port: 80}]` the colon is not that of the line's key.
        let lacks_key = !first_word.ends_with(':') && !first_word.starts_with(['[', ']', '{', '}']);
        match self {
            Self::SpaceAfter(':') if lacks_key => insert(first_word.find(':')? + 1, " "),
            Self::SpaceAfter('-') if content.starts_with('-') && !content.starts_with("--") => insert(1, " "),
            Self::Colon if lacks_key && !first_word.starts_with('-') => insert(first_word.len(), ":"),
            Self::Quote(mark) if content.matches(mark).count() % 2 == 1 => {
                insert(content.trim_end_matches([']', '}', ',']).len(), &mark.to_string())
            }
            Self::Comma if !content.ends_with([':', ',']) => insert(content.len(), ","),
            Self::Shift(shift) if line.is_item() || line.key_and_value().is_some() => {
                let indent = " ".repeat(line.indent.checked_add_signed(shift)?);
                Some([text.get(..line.start)?, &indent, text.get(line.start + line.indent..)?].concat())
            }
            _ => None,
        }
    }
}

impl fmt::Display for Cure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::SpaceAfter(mark) => write!(out, "this line needs a space after its `{mark}`"),
            Self::Colon => out.write_str("this line lacks the colon after its key; write `key: value`"),
            Self::Quote(mark) => out.write_str(&never_closed(mark)),
            Self::Comma => out.write_str("this line lacks a comma at its end"),
            Self::Shift(shift) => {
                let (count, way) = (shift.unsigned_abs(), if shift > 0 { "more" } else { "less" });
                let spaces = if count == 1 { "space" } else { "spaces" };
                write!(
                    out,
                    "this line's indentation does not fit the lines around it; try {count} {spaces} {way}"
                )
            }
        }
    }
}
