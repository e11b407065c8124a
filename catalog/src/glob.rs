//! Whole-string, case-sensitive globs, in which `*` matches any run of characters.

use std::cmp::Ordering;

/// Whether `text` matches `pattern`.
pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((head, tail)) => after_prefix(head, text).is_some_and(|rest| matches_after_star(tail, rest)),
    }
}

/// `a == b`, eight bytes at a time. On WebAssembly the standard comparison goes byte by byte,
/// and keys share long prefixes.
pub fn equal(a: &str, b: &str) -> bool {
    a.len() == b.len() && compare(a, b).is_eq()
}

/// `a.cmp(b)`, eight bytes at a time.
pub fn compare(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = a.len().min(b.len());
    // The last word may overlap the one before it, which is known to be equal.
    let word = |text: &[u8], at: usize| {
        text.get(at..).and_then(<[u8]>::first_chunk).map(|it| u64::from_le_bytes(*it))
    };
    let Some(last) = shared.checked_sub(8) else { return a.cmp(b) };
    let mut at = 0;
    while at < last && word(a, at) == word(b, at) {
        at += 8;
    }
    match word(a, at.min(last)).zip(word(b, at.min(last))) {
        Some((x, y)) if x != y => {
            let first_difference = (x ^ y).trailing_zeros() & !7;
            ((x >> first_difference) as u8).cmp(&((y >> first_difference) as u8))
        }
        _ => a.len().cmp(&b.len()),
    }
}

/// `text.strip_prefix(prefix)`, eight bytes at a time.
pub fn after_prefix<'t>(prefix: &str, text: &'t str) -> Option<&'t str> {
    if !prefix.is_empty() && prefix.as_bytes().first() != text.as_bytes().first() {
        return None;
    }
    let (start, rest) = text.split_at_checked(prefix.len())?;
    equal(start, prefix).then_some(rest)
}

/// Whether `text` matches `*` followed by `tail`.
pub fn matches_after_star(tail: &str, text: &str) -> bool {
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    text.strip_suffix(last).is_some_and(|text| holds_in_order(middle, text, &mut |_| true))
}

/// Whether `text` matches `*`, `middle` and `*`. Before it goes on, it asks `may` for the bytes that it
/// has read, and gives up if refused. On texts as short as keys this beats a search that needs tables.
pub fn holds_in_order(middle: &str, text: &str, may: &mut impl FnMut(usize) -> bool) -> bool {
    let (mut pattern, mut text) = (middle.as_bytes(), text.as_bytes());
    // Taking each part at its first occurrence leaves the most room for the next: no backtracking.
    while let Some(first) = pattern.first() {
        if *first == b'*' {
            pattern = pattern.get(1..).unwrap_or_default();
            if may(2) { continue } else { return false }
        }
        let start = text.iter().position(|byte| byte == first).unwrap_or(text.len());
        text = text.get(start..).unwrap_or_default();
        let same =
            pattern.iter().zip(text).take_while(|(wanted, byte)| wanted == byte && **wanted != b'*').count();
        if !may(start + 2 * same + 6) || text.is_empty() {
            return false;
        }
        let is_whole_part = pattern.get(same).is_none_or(|next| *next == b'*');
        let (used, passed) = if is_whole_part { (same, same) } else { (0, 1) };
        (pattern, text) = (pattern.get(used..).unwrap_or_default(), text.get(passed..).unwrap_or_default());
    }
    true
}

/// Whether some text matches both patterns.
pub fn overlap(a: &str, b: &str) -> bool {
    fn ends(pattern: &str) -> Option<(&str, &str)> {
        Some((pattern.split_once('*')?.0, pattern.rsplit_once('*')?.1))
    }
    match (ends(a), ends(b)) {
        (None, _) => matches(b, a),
        (_, None) => matches(a, b),
        (Some((head_a, last_a)), Some((head_b, last_b))) => {
            (head_a.starts_with(head_b) || head_b.starts_with(head_a))
                && (last_a.ends_with(last_b) || last_b.ends_with(last_a))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_matches_any_run_and_the_rest_is_literal() {
        for (pattern, text) in [
            ("*", ""),
            ("a*", "a/b"),
            ("*b", "a/b"),
            ("a**b*c", "abc"),
            ("*a*a*", "aa"),
            ("*aab*c*", "aaab*c"),
            ("*\u{e9}*", "\u{e8}\u{e9}"),
        ] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in
            [("", "a"), ("a", "A"), ("a*a", "a"), ("*ab*b", "ab"), ("a?", "ab"), ("a", "ab")]
        {
            assert!(!matches(pattern, text), "{pattern} {text}");
        }
    }

    #[test]
    fn wide_comparisons_agree_with_the_standard_ones() {
        let texts = [
            "",
            "a",
            "abcdefg",
            "abcdefgh",
            "abcdefghi",
            "abcdefgi",
            "bacdefgh",
            "abcdefghabcdefgh",
            "abcdefg\u{e9}",
        ];
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (*a, *b))) {
            assert_eq!(
                (compare(a, b), equal(a, b), after_prefix(a, b)),
                (a.cmp(b), a == b, b.strip_prefix(a))
            );
        }
    }

    #[test]
    fn patterns_overlap_when_one_text_can_match_both() {
        assert!(overlap("*.aws/*", "s3.*/Bucket"));
        assert!(overlap("Pod", "P*"));
        assert!(!overlap("Service", "*.aws/*"));
        assert!(!overlap("apps/*", "batch/*"));
    }
}
