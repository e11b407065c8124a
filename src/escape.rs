//! Other people's text inside ours: escaped, shortened, and on one line.

use std::fmt::{self, Write};

const KEY_BYTES: usize = 160;
const VALUE_BYTES: usize = 80;
const PROSE_BYTES: usize = 400;
const KEYCAP: char = '\u{20e3}';
const IDEOGRAPHIC_SPACE: char = '\u{3000}';

/// So much of a value that [`Escaped::quoted`] shows the same as for the whole.
pub fn enough_to_show(value: &str) -> &str {
    value.get(..value.ceil_char_boundary(VALUE_BYTES + 1)).unwrap_or(value)
}

#[derive(Clone, Copy)]
pub struct Escaped<'t> {
    text: &'t str,
    room: usize,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Bare,
    Quoted,
    Prose,
}

impl<'t> Escaped<'t> {
    /// A key. Anything but printable ASCII is escaped, which also exposes look-alike letters.
    pub fn bare(text: &'t str) -> Self {
        Self { text, room: KEY_BYTES, style: Style::Bare }
    }

    /// A value. Letters, punctuation and emoji of any script appear as themselves.
    pub fn quoted(text: &'t str) -> Self {
        Self { text, room: VALUE_BYTES, style: Style::Quoted }
    }

    /// An administrator's words, in any language.
    pub fn prose(text: &'t str) -> Self {
        Self { text: text.trim(), room: PROSE_BYTES, style: Style::Prose }
    }

    /// The name of a rule or role, likewise.
    pub fn name(text: &'t str) -> Self {
        Self { text, room: KEY_BYTES, style: Style::Prose }
    }

    fn write_escaped(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut room = self.room;
        let (mut before, mut rest) = (' ', self.text.chars().peekable());
        while let Some(c) = rest.next() {
            let (shown, escape) = match c {
                _ if self.style == Style::Prose && (c.is_whitespace() || c.is_control()) => (' ', false),
                '"' | '\\' => (c, self.style == Style::Quoted),
                ' '..='~' => (c, false),
                _ => (c, self.style == Style::Bare || !is_visible(before, c, rest.peek().copied())),
            };
            let length = if escape { c.escape_default().len() } else { shown.len_utf8() };
            let Some(left) = room.checked_sub(length) else { return out.write_str("...") };
            (room, before) = (left, if escape { ' ' } else { shown });
            if escape { write!(out, "{}", c.escape_default()) } else { out.write_char(shown) }?;
        }
        Ok(())
    }
}

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quote = if self.style == Style::Quoted { "\"" } else { "" };
        let is_plain = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
        out.write_str(quote)?;
        if self.text.len() <= self.room && self.text.bytes().all(is_plain) {
            out.write_str(self.text)?;
        } else {
            self.write_escaped(out)?;
        }
        out.write_str(quote)
    }
}

/// Whether a reader can tell that the character is there. `before` is the one that is shown before it.
fn is_visible(before: char, c: char, after: Option<char>) -> bool {
    match c {
        // Joiners and variation selectors shape an emoji or a word of another script. In ASCII they only hide.
        '\u{200c}' | '\u{200d}' | '\u{34f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => {
            !before.is_ascii() || after == Some(KEYCAP)
        }
        // Tags spell the region of a flag.
        '\u{e0020}'..='\u{e007f}' => matches!(before, '🏴' | '\u{e0020}'..='\u{e007e}'),
        // Hangul's fillers count as letters, and are blank.
        '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => false,
        IDEOGRAPHIC_SPACE => true,
        // The standard library escapes what does not print, and also an accent, but only if that stands first.
        _ => String::from_iter(['a', c]).escape_debug().count() == 2,
    }
}
