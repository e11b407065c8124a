//! Says what an unknown word was probably meant to be, or where it belongs.

use std::fmt;

use service_annotations_catalog::are_opposites;

use super::path::Path;
use crate::escape::Escaped;

/// Comparing longer words is costly, and no longer word is a slip of the keyboard.
const LONGEST_WORD: usize = 64;
pub fn unknown_field(field: &str, fields: &'static [&'static str], at: &Path) {
    let hint = fmt::from_fn(|out| {
        let place = at.layout.iter().find(|(fields, _)| fields.contains(&field)).map(|(_, place)| place);
        match (place, nearest(field, fields)) {
            (Some(place), None) => write!(out, "it belongs {place}"),
            (Some(place), Some(near)) => write!(out, "it belongs {place}, or did you mean {near}?"),
            (None, None) if fields.contains(&"set") && field.contains(['/', '.']) => {
                out.write_str("a key belongs under a verb, such as set or default")
            }
            (None, _) => suggest(out, field, fields),
        }
    });
    at.report(format_args!("unknown field; {hint}"));
}
pub fn unknown<'c>(what: &str, word: &str, choices: &dyn Fn() -> Vec<&'c str>, at: &Path) {
    let hint = fmt::from_fn(|out| suggest(out, word, &choices()));
    at.report(format_args!("unknown {what} {}; {hint}", Escaped::quoted(word)));
}

fn suggest(out: &mut fmt::Formatter, word: &str, choices: &[&str]) -> fmt::Result {
    match nearest(word, choices) {
        Some(near) => write!(out, "did you mean {}?", Escaped::bare(near)),
        None => write!(out, "use one of {}", Escaped::prose(&choices.join(", "))),
    }
}

fn nearest<'c>(word: &str, choices: &[&'c str]) -> Option<&'c str> {
    let word = (word.len() <= LONGEST_WORD).then(|| word.to_ascii_lowercase())?;
    choices
        .iter()
        .filter(|choice| choice.len() <= LONGEST_WORD && !are_opposites(&word, choice))
        .map(|choice| (strsim::jaro_winkler(&word, &choice.to_ascii_lowercase()), *choice))
        .filter(|(likeness, _)| *likeness > 0.85)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, choice)| choice)
}
