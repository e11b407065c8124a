//! `${VAR}` in a manifest, which a deployment tool is still to substitute.

/// Whether a value holds `${NAME}` or the like. `$${` is the tools' way to write the text itself.
pub fn has_placeholder(value: &str) -> bool {
    value.match_indices("${").any(|(at, _)| {
        let (before, rest) = value.split_at_checked(at).unwrap_or_default();
        let inside = rest.trim_start_matches("${");
        !before.ends_with('$')
            && inside.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && inside.contains('}')
    })
}
