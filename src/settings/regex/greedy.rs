//! A short cut for plain regexes such as `[a-z][a-z0-9-]+`, since compiling one is slow in a new instance.
//!
//! Each part takes as much of the value as it may, and gives nothing back. If that uses up the regex and the
//! value, they match. Any other outcome, and any other syntax, is left to the library.

use std::ops::RangeInclusive;

/// These bound the work, so that it can be paid for beforehand.
pub const MAX_SOURCE_BYTES: usize = 100;
pub const MAX_VALUE_BYTES: usize = 256;

type Allowed = [bool; 128];

/// True only if the regex matches the whole value. False says nothing.
pub fn proves_match(source: &str, value: &str) -> bool {
    let source = source.strip_prefix('^').unwrap_or(source);
    left_over(source.strip_suffix('$').unwrap_or(source).as_bytes(), value.as_bytes()) == Some(0)
}

/// How many bytes of the value no part takes.
fn left_over(mut source: &[u8], mut value: &[u8]) -> Option<usize> {
    while !source.is_empty() {
        let (allowed, times) = (characters(&mut source)?, repeat(&mut source)?);
        let fits = |byte: &&u8| allowed.get(usize::from(**byte)) == Some(&true);
        let taken = value.iter().take(*times.end()).take_while(fits).count();
        value = value.get(taken..).filter(|_| times.contains(&taken))?;
    }
    Some(value.len())
}

/// It stands for itself, in a class and outside.
fn is_literal(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'/' | b'@')
}

/// Reads a class or one character.
fn characters(source: &mut &[u8]) -> Option<Allowed> {
    let mut allowed = [false; 128];
    *source = match **source {
        [b'[', ref rest @ ..] => class(rest, &mut allowed)?,
        [b'\\', byte @ (b'.' | b'-'), ref rest @ ..] => allow(&mut allowed, byte, byte).and(Some(rest))?,
        [byte, ref rest @ ..] if is_literal(byte) || byte == b'-' => {
            allow(&mut allowed, byte, byte).and(Some(rest))?
        }
        _ => return None,
    };
    Some(allowed)
}

/// Reads what follows `[`, and returns what follows `]`.
fn class<'s>(mut source: &'s [u8], allowed: &mut Allowed) -> Option<&'s [u8]> {
    let mut is_first = true;
    loop {
        let (first, last, rest) = match *source {
            [b']', ref rest @ ..] if !is_first => return Some(rest),
            [first, b'-', last, ref rest @ ..] if is_literal(first) && is_literal(last) && first <= last => {
                (first, last, rest)
            }
            [b'-', ref rest @ ..] if is_first || rest.starts_with(b"]") => (b'-', b'-', rest),
            [byte, ref rest @ ..] if is_literal(byte) || byte == b'.' => (byte, byte, rest),
            _ => return None,
        };
        allow(allowed, first, last)?;
        (source, is_first) = (rest, false);
    }
}

fn allow(allowed: &mut Allowed, first: u8, last: u8) -> Option<()> {
    allowed.get_mut(usize::from(first)..=usize::from(last)).map(|range| range.fill(true))
}

/// Reads a repeat, if there is one.
fn repeat(source: &mut &[u8]) -> Option<RangeInclusive<usize>> {
    let (times, rest) = match **source {
        [b'*', ref rest @ ..] => (0..=usize::MAX, rest),
        [b'+', ref rest @ ..] => (1..=usize::MAX, rest),
        [b'?', ref rest @ ..] => (0..=1, rest),
        [b'{', ref rest @ ..] => match count(rest)? {
            (times, [b'}', rest @ ..]) => (times..=times, rest),
            (least, [b',', rest @ ..]) => {
                count(rest).and_then(|(most, rest)| Some((least..=most, rest.strip_prefix(b"}")?)))?
            }
            _ => return None,
        },
        _ => (1..=1, *source),
    };
    *source = rest;
    Some(times)
}

/// Two digits at most, so that no regex here has too many states to be usable.
fn count(source: &[u8]) -> Option<(usize, &[u8])> {
    let digit = |byte: u8| usize::from(byte - b'0');
    match *source {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', ref rest @ ..] => {
            Some((10 * digit(tens) + digit(ones), rest))
        }
        [ones @ b'0'..=b'9', ref rest @ ..] => Some((digit(ones), rest)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::settings::regex::Regex;

    /// Every text of up to `most` of the pieces.
    fn texts(pieces: &[&str], most: usize) -> Vec<String> {
        let shorter = if most == 0 { Vec::new() } else { texts(pieces, most - 1) };
        let longer = shorter.iter().flat_map(|text| pieces.iter().map(move |piece| format!("{text}{piece}")));
        longer.chain([String::new()]).collect()
    }

    #[test]
    fn whatever_it_proves_the_library_matches() {
        let pieces = [
            "a", "c", "[", "]", "[a", "c]", "-", ".", "\\", "^", "$", "*", "+", "?", "{2}", "{0,2}", "{2,1}",
            "|", "(", "é",
        ];
        let (values, mut proofs) = (texts(&["a", "b", "c", "-", ".", "]", "$", "é"], 2), 0);
        for source in texts(&pieces, 4) {
            let proven: Vec<_> = values.iter().filter(|value| proves_match(&source, value)).collect();
            if !proven.is_empty() {
                let budget = Budget::full();
                let regex = Regex::anchored(&source, &budget).unwrap().expect(&source);
                assert!(
                    proven.iter().all(|value| regex.matches(value, &budget).unwrap()),
                    "{source}: {proven:?}"
                );
                proofs += proven.len();
            }
        }
        assert!(proofs > 1_000, "{proofs}");
    }

    #[test]
    fn it_proves_the_usual_forms() {
        for (source, value) in [
            ("[a-z][a-z0-9-]+", "team-7"),
            ("^cc-[0-9]{4,12}$", "cc-12345"),
            (r"[-a-z_.]+@example\.com", "a.b@example.com"),
        ] {
            assert!(proves_match(source, value), "{source}");
        }
    }
}
