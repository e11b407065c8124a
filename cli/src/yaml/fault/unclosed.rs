//! Finds a bracket or a quote that is never closed.

use crate::yaml::outline::outline;

/// The innermost one up to the place where the parser stopped, with the start of its line.
pub fn find(document: &str, noticed: usize) -> Option<(usize, char)> {
    let mut open: Vec<(usize, char)> = Vec::new();
    for line in outline(document) {
        let is_inside = !open.is_empty();
        let text = match line.key_and_value() {
            Some((_, value)) if !is_inside && !line.content.starts_with(['[', '{']) => value,
            _ => line.content,
        };
        // Elsewhere in a plain value, these marks are ordinary text.
        if !is_inside && !text.starts_with(['[', '{', '"', '\'']) {
            continue;
        }
        // To the line's real end: the outline takes a # for a comment, even inside quotes.
        let rest = document.get(line.start + line.column + line.content.len() - text.len()..)?;
        let mut marks = rest.chars().take_while(|it| !matches!(it, '\r' | '\n')).filter(|it| *it != ' ');
        let mut previous = ',';
        while let Some(mark) = marks.next() {
            match (open.last().map(|(_, it)| *it), mark) {
                (Some('"'), '\\') => _ = marks.next(),
                (Some(innermost), _) if mark == closing(innermost) => _ = open.pop(),
                (Some('"' | '\''), _) => {}
                (_, '#') => break,
                (_, '[' | '{') => open.push((line.start, mark)),
                (_, '"' | '\'') if "[{,:'".contains(previous) => open.push((line.start, mark)),
                _ => {}
            }
            previous = mark;
        }
    }
    open.into_iter().rfind(|(start, _)| *start <= noticed)
}

pub fn closing(open: char) -> char {
    match open {
        '[' => ']',
        '{' => '}',
        quote => quote,
    }
}
