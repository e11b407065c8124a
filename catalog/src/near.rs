//! Finds the key that a misspelling was meant to be.

use crate::fingerprint::parity;
use crate::tables::{FINGERPRINTS, KEYS};
use crate::{Key, Providers};

/// A listed provider's key within two edits of `name`, case apart.
pub fn near_miss(name: &str, listed: Providers) -> Option<&'static Key> {
    nearest(name, listed, 2)
}

/// The best guess at a key that is already known to be wrong. It looks further than [`near_miss`].
pub fn likely_key(name: &str, listed: Providers) -> Option<&'static Key> {
    nearest(name, listed, 4)
}

fn nearest(name: &str, listed: Providers, max_edits: usize) -> Option<&'static Key> {
    let shortest = FINGERPRINTS.partition_point(|((length, _), _)| length + max_edits < name.len());
    let longest = FINGERPRINTS.partition_point(|((length, _), _)| *length <= name.len() + max_edits);
    let prints = FINGERPRINTS.get(shortest..longest).filter(|prints| !prints.is_empty())?;
    let bits = parity(name);
    prints
        .iter()
        .zip(KEYS.get(shortest..)?)
        .filter(|((_, other), _)| (bits ^ other).count_ones() as usize <= 2 * max_edits)
        .filter(|(_, key)| key.name.contains('/') && key.entries_of(listed).next().is_some())
        .filter_map(|(_, key)| Some((distance(name.as_bytes(), key.name.as_bytes(), max_edits)?, key)))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, key)| key)
}

/// The edits between two texts, if at most `limit`; swapping neighbours is one. The usual
/// table-filling takes hundreds of times longer on keys that are mostly the same.
fn distance(a: &[u8], b: &[u8], limit: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > limit {
        return None;
    }
    let shared = a.iter().zip(b).take_while(|(x, y)| x.eq_ignore_ascii_case(y)).count();
    let (a, b) = (a.get(shared..)?, b.get(shared..)?);
    let (Some((_, a_rest)), Some((_, b_rest))) = (a.split_first(), b.split_first()) else {
        return Some(a.len().max(b.len()));
    };
    let limit = limit.checked_sub(1)?;
    let swapped = match (a, b) {
        ([a0, a1, a @ ..], [b0, b1, b @ ..]) if a0 == b1 && a1 == b0 => distance(a, b, limit),
        _ => None,
    };
    let edited = [(a_rest, b_rest), (a_rest, b), (a, b_rest)].map(|(a, b)| distance(a, b, limit));
    edited.into_iter().chain([swapped]).flatten().min().map(|edits| edits + 1)
}
