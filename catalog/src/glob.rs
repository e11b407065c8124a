//! Whole-string, case-sensitive globs, in which `*` matches any run of characters.

/// Whether `text` matches `pattern`, in time linear in their lengths.
pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((head, tail)) => text.strip_prefix(head).is_some_and(|rest| matches_after_star(tail, rest)),
    }
}

/// Whether `text` matches `*` followed by `tail`.
pub fn matches_after_star(tail: &str, text: &str) -> bool {
    if tail.is_empty() {
        return true;
    }
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let Some(text) = text.strip_suffix(last) else { return false };
    // Taking each part at its first occurrence leaves the most room for the next: no backtracking.
    middle
        .split('*')
        .filter(|part| !part.is_empty())
        .try_fold(text, |rest, part| rest.split_once(part).map(|(_, after)| after))
        .is_some()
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
        for (pattern, text) in [("*", ""), ("a*", "a/b"), ("*b", "a/b"), ("a**b*c", "abc"), ("*a*a*", "aa")] {
            assert!(matches(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("", "a"), ("a", "A"), ("a*a", "a"), ("*ab*b", "ab"), ("a?", "ab"), ("a", "ab")] {
            assert!(!matches(pattern, text), "{pattern} {text}");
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
