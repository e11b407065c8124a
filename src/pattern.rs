//! Globs from the settings, and which keys they may reach.

use std::ops::Deref;

use service_annotations_catalog::{Key, glob};

use crate::{OWN_PREFIX, meter::Meter, text::Text};

/// A whole-string, case-sensitive glob.
#[derive(Debug, Default)]
pub struct Pattern<'a> {
    text: Text<'a>,
    first_star: Option<usize>,
}

/// Whether a verb's wildcards keep away from the keys that controllers write.
#[derive(Clone, Copy, PartialEq)]
pub enum Wildcards {
    ReachControllers,
    SpareControllers,
}

impl<'a> From<Text<'a>> for Pattern<'a> {
    fn from(text: Text<'a>) -> Self {
        Self { first_star: text.find('*'), text }
    }
}

impl Deref for Pattern<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Pattern<'_> {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_exact(&self) -> bool {
        self.first_star.is_none()
    }

    /// What every match starts with.
    pub fn head(&self) -> &str {
        self.first_star.and_then(|star| self.text.get(..star)).unwrap_or(&self.text)
    }

    pub fn matches(&self, text: &str, meter: &Meter) -> bool {
        meter.pay(1, 60 + self.head().len().min(text.len()) * 2)
            && glob::after_prefix(self.head(), text).is_some_and(|rest| self.matches_after_head(rest, meter))
    }

    pub fn matches_after_head(&self, rest: &str, meter: &Meter) -> bool {
        match self.first_star.and_then(|star| self.text.get(star + 1..)) {
            None => rest.is_empty(),
            Some("") => true,
            Some(tail) => {
                meter.pay(1, 120 + tail.len() * 16 + rest.len() * 6) && glob::matches_after_star(tail, rest)
            }
        }
    }

    /// Whether a verb with this pattern acts on the key.
    pub fn reaches(&self, key: &str, known: Option<&Key>, wildcards: Wildcards, meter: &Meter) -> bool {
        self.matches(key, meter) && !self.spares(key, known, wildcards)
    }

    /// Whether a key that matches is protected from it all the same.
    pub fn spares(&self, key: &str, known: Option<&Key>, wildcards: Wildcards) -> bool {
        if self.is_exact() {
            false
        } else if self.text.bytes().all(|byte| byte == b'*') {
            is_protected(key, known)
        } else if is_own(key) {
            !is_own(self.head())
        } else {
            wildcards == Wildcards::SpareControllers && known.is_some_and(|key| key.of_controller)
        }
    }
}

pub fn any_matches(patterns: &[Pattern], text: &str, meter: &Meter) -> bool {
    patterns.iter().any(|pattern| pattern.matches(text, meter))
}

pub fn is_own(key: &str) -> bool {
    glob::after_prefix(OWN_PREFIX, key).is_some()
}

/// Whether allow-lists and a bare `*` pass over this key.
pub fn is_protected(key: &str, known: Option<&Key>) -> bool {
    is_own(key) || known.is_some_and(|key| key.of_tool || key.of_controller)
}
