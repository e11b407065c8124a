//! Globs from the settings, and which keys they may reach.

use std::ops::Deref;

use service_annotations_catalog::{Key, glob};

use super::own::{MARKER, is_own};
use crate::budget::{Budget, TooCostly, Work};
use crate::fallible::FallibleSearch;
use crate::text::Text;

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
        let is_star = |byte| byte == b'*';
        let first = text.bytes().position(is_star);
        Self { stars: first.and_then(|first| Some((first, text.bytes().rposition(is_star)?))), text }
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

    /// What follows its first star.
    pub fn tail(&self) -> &str {
        self.stars.and_then(|(first, _)| self.text.get(first + 1..)).unwrap_or_default()
    }

    pub fn matches(&self, text: &str, budget: &Budget) -> Result<bool, TooCostly> {
        let Some((first, last)) = self.stars else {
            budget.pay(Work::Scanning(
                4 + if self.len() == text.len() { shared_bytes(self, text) } else { 0 },
            ))?;
            return Ok(*self.text == *text);
        };
        let (head, end) = (self.head(), self.text.get(last + 1..).unwrap_or_default());
        let same = shared_bytes(head, text);
        budget
            .pay(Work::Scanning(8 + same + if same == head.len() { end.len().min(text.len()) } else { 0 }))?;
        let Some(within) =
            text.get(same..).filter(|_| same == head.len()).and_then(|it| it.strip_suffix(end))
        else {
            return Ok(false);
        };
        let mut paid = Ok(());
        let holds =
            glob::holds_in_order(self.text.get(first + 1..last).unwrap_or_default(), within, &mut |bytes| {
                paid = budget.pay(Work::Scanning(2 * bytes));
                paid.is_ok()
            });
        paid.map(|()| holds)
    }

    /// Whether a verb with this pattern acts on the key.
    pub fn reaches(
        &self,
        key: &str,
        known: Option<&Key>,
        wildcards: Wildcards,
        budget: &Budget,
    ) -> Result<bool, TooCostly> {
        Ok(self.matches(key, budget)? && !self.spares(key, known, wildcards))
    }

    /// Whether a key that matches is protected from it all the same.
    pub fn spares(&self, key: &str, known: Option<&Key>, wildcards: Wildcards) -> bool {
        if self.is_exact() {
            false
        } else if *self.text == *"*" {
            is_protected(key, known)
        } else if is_own(key) {
            key == MARKER || !is_own(self.head())
        } else {
            wildcards == Wildcards::SpareControllers && known.is_some_and(|key| key.of_controller)
        }
    }
}

fn shared_bytes(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

/// One bit for each pair of neighbouring characters. A key that lacks a pattern's bit cannot match it,
/// which lets a thousand patterns that start with a star meet thousands of keys within the budget.
pub fn letter_pairs(text: &str) -> u64 {
    let pairs = text.as_bytes().array_windows().filter(|pair| !pair.contains(&b'*'));
    pairs.fold(0, |bits, [a, b]| bits | 1u64.wrapping_shl(u32::from(*a) * 11 + u32::from(*b)))
}

pub fn any_matches(patterns: &[Pattern], text: &str, budget: &Budget) -> Result<bool, TooCostly> {
    patterns.iter().try_any(|pattern| pattern.matches(text, budget))
}

pub fn any_reaches(
    patterns: &[Pattern],
    key: &str,
    known: Option<&Key>,
    wildcards: Wildcards,
    budget: &Budget,
) -> Result<bool, TooCostly> {
    patterns.iter().try_any(|pattern| pattern.reaches(key, known, wildcards, budget))
}

/// Whether allow-lists and a bare `*` pass over this key.
pub fn is_protected(key: &str, known: Option<&Key>) -> bool {
    is_own(key) || known.is_some_and(|key| key.of_tool || key.of_controller)
}
