//! Says what an unknown word was probably meant to be, or where it belongs.

use std::fmt;

use service_annotations_catalog::are_opposites;

use super::path::Path;
use crate::escape::Escaped;

/// Comparing longer words is costly, and no longer word is a slip of the keyboard.
const LONGEST_WORD: usize = 64;
pub fn unknown_field(field: &str, fields: &'static [&'static str], at: &Path) {
    let hint = fmt::from_fn(|out| {
        if let Some(selector) = of_a_role(field, at).filter(|_| fields.contains(&"exceptRoles")) {
            return point_to_roles(out, selector);
        }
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

/// The field of a role that this word is, or is the singular of.
fn of_a_role(word: &str, at: &Path) -> Option<&'static str> {
    let (fields, _) = at.layout.iter().find(|(fields, _)| fields.contains(&"namespaceSelector"))?;
    fields.iter().copied().find(|field| matches!(field.strip_prefix(word), Some("" | "s" | "es")))
}

/// Whoever writes `type` or `namespace` in a rule means to say which objects it applies to.
fn point_to_roles(out: &mut fmt::Formatter, selector: &str) -> fmt::Result {
    out.write_str("a rule chooses its objects with roles")?;
    match selector {
        "types" => out.write_str(", such as roles: [LoadBalancer]"),
        _ => write!(out, ", so put {selector} in a named role at the top level, and list that role here"),
    }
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
