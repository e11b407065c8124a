//! Globs from the settings, and which keys they may reach.

use std::ops::Deref;

use service_annotations_catalog::{Key, glob};

use crate::{OWN_PREFIX, meter::Meter, text::Text};

/// A whole-string, case-sensitive glob.
#[derive(Debug, Default)]
pub struct Pattern<'a> {
    text: Text<'a>,
    /// Where its first and last stars are.
    stars: Option<(usize, usize)>,
}

/// Whether a verb's wildcards keep away from the keys that controllers write.
#[derive(Clone, Copy, PartialEq)]
pub enum Wildcards {
    ReachControllers,
    SpareControllers,
}

impl<'a> From<Text<'a>> for Pattern<'a> {
    fn from(text: Text<'a>) -> Self {
        let text = if text.len() > 1 && text.bytes().all(|byte| byte == b'*') { "*".into() } else { text };
        let star = |byte| byte == b'*';
        let first = text.bytes().position(star);
        Self { stars: first.and_then(|first| Some((first, text.bytes().rposition(star)?))), text }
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
        self.stars.is_none()
    }

    /// What every match starts with.
    pub fn head(&self) -> &str {
        self.stars.and_then(|(first, _)| self.text.get(..first)).unwrap_or(&self.text)
    }

    pub fn matches(&self, text: &str, meter: &Meter) -> bool {
        meter.pay(1, 120 + self.head().len().min(text.len()) * 3)
            && glob::after_prefix(self.head(), text).is_some_and(|rest| self.tail().matches(rest, meter))
    }

    pub fn tail(&self) -> Tail<'_> {
        let parts =
            self.stars.map(|(first, last)| (self.text.get(first + 1..last), self.text.get(last + 1..)));
        Tail(parts.map(|(middle, end)| (middle.unwrap_or_default(), end.unwrap_or_default())))
    }

    /// Whether a verb with this pattern acts on the key.
    pub fn reaches(&self, key: &str, known: Option<&Key>, wildcards: Wildcards, meter: &Meter) -> bool {
        self.matches(key, meter) && !self.spares(key, known, wildcards)
    }

    /// Whether a key that matches is protected from it all the same.
    pub fn spares(&self, key: &str, known: Option<&Key>, wildcards: Wildcards) -> bool {
        if self.is_exact() {
            false
        } else if *self.text == *"*" {
            is_protected(key, known)
        } else if is_own(key) {
            !is_own(self.head())
        } else {
            wildcards == Wildcards::SpareControllers && known.is_some_and(|key| key.of_controller)
        }
    }
}

/// What follows a pattern's head: nothing, or what is between its outer stars and after them.
#[derive(Clone, Copy)]
pub struct Tail<'p>(Option<(&'p str, &'p str)>);

/// One bit for each pair of neighbouring characters. A key that lacks a pattern's bit cannot match it.
pub fn pairs(text: &str) -> u64 {
    let pairs = text.as_bytes().array_windows().filter(|pair| !pair.contains(&b'*'));
    pairs.fold(0, |bits, [a, b]| bits | 1u64.wrapping_shl(u32::from(*a) * 11 + u32::from(*b)))
}

impl Tail<'_> {
    /// The [`pairs`] that would have to be searched for.
    pub fn inner_pairs(self) -> u64 {
        self.0.map_or(0, |(middle, _)| pairs(middle))
    }

    #[inline]
    pub fn matches(self, rest: &str, meter: &Meter) -> bool {
        let Some((middle, end)) = self.0 else { return rest.is_empty() };
        let Some((within, last)) = rest.len().checked_sub(end.len()).and_then(|at| rest.split_at_checked(at))
        else {
            return false;
        };
        end.as_bytes().last() == last.as_bytes().last()
            && (end.is_empty() || (meter.pay(end.len() + 20, 4) && glob::equal(end, last)))
            && glob::holds_in_order(middle, within, &mut |bytes| meter.pay(bytes, 14))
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
