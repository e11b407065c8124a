//! Words that several notes share.

const MAX_NAMED: usize = 3;

/// Such as `a, b, c and 4 more`, or None for no titles.
pub fn some_of(titles: &[String]) -> Option<String> {
    let (named, rest) = titles.split_at(titles.len().min(MAX_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| named.join(", ") + &more)
}
