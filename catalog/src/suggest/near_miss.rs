//! Finds the key that a misspelling was meant to be.

use super::distance::distance;
use super::fingerprint::parity;
use super::opposites::are_opposites;
use crate::tables::KEYS_BY_LENGTH;
use crate::{Key, Providers};

/// Two edits make another word of a name that is no longer than this.
const SHORT_NAME: usize = 5;

/// A listed provider's key within two edits of `name`, case apart, unless `name` looks meant.
pub fn near_miss(name: &str, listed: Providers) -> Option<&'static Key> {
    nearest(name, listed, 2).filter(|key| !is_meant(name, key))
}

/// Whether `name` is another word, a numbered copy of the key, or a spelling that its provider reads too.
fn is_meant(name: &str, key: &Key) -> bool {
    let is_another_word =
        name.rsplit_once('/').zip(key.name.rsplit_once('/')).is_some_and(|(ours, theirs)| {
            theirs.1.len() <= SHORT_NAME && distance(ours.1.as_bytes(), theirs.1.as_bytes(), 1).is_none()
        });
    let is_numbered =
        name.strip_prefix(key.name).is_some_and(|rest| rest.ends_with(|it: char| it.is_ascii_digit()));
    is_another_word || is_numbered || is_read_as(name, key)
}

/// Whether a provider that reads all punctuation alike takes `name` for the key.
pub(super) fn is_read_as(name: &str, key: &Key) -> bool {
    let is_punctuation = |it: char| !it.is_ascii_alphanumeric();
    key.entries.iter().any(|entry| entry.any_punctuation)
        && name.split(is_punctuation).eq(key.name.split(is_punctuation))
}

/// The best guess at a key that is already known to be wrong. It looks further than [`near_miss`].
pub fn likely_key(name: &str, listed: Providers) -> Option<&'static Key> {
    nearest(name, listed, 4)
}

fn nearest(name: &str, listed: Providers, max_edits: usize) -> Option<&'static Key> {
    let shortest = KEYS_BY_LENGTH.partition_point(|(length, ..)| length + max_edits < name.len());
    let longest = KEYS_BY_LENGTH.partition_point(|(length, ..)| *length <= name.len() + max_edits);
    let bits = parity(name);
    // This runs on every unknown key, so length and parity rule most keys out before any text is compared.
    KEYS_BY_LENGTH
        .get(shortest..longest)?
        .iter()
        .filter(|(_, other, _)| (bits ^ other).count_ones() as usize <= 2 * max_edits)
        .filter(|(.., key)| key.name.contains('/') && key.entries_of(listed).next().is_some())
        .filter_map(|(.., key)| Some((distance(name.as_bytes(), key.name.as_bytes(), max_edits)?, *key)))
        .filter(|(_, key)| !are_opposites(name, key.name))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, key)| key)
}
