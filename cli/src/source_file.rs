//! The text of a file, and its lines.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::de::IgnoredAny;

use crate::error::Error;

/// The text of a file.
#[derive(Debug)]
pub struct SourceFile {
    pub(crate) name: String,
    /// Without any byte order mark.
    pub(crate) text: String,
    /// What its byte order mark said.
    mark: Option<&'static Encoding>,
    /// Not `usize`, since a cluster's objects have millions of lines.
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// A source that is already text.
    pub fn new(name: &str, text: &str) -> Self {
        Self::owning(name, readable_as_yaml(text.strip_prefix('\u{feff}').unwrap_or(text).to_owned()))
    }

    pub(crate) fn owning(name: &str, text: String) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |(at, byte): &(usize, &u8)| {
            **byte == b'\n' || (**byte == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        let after_breaks = bytes.iter().enumerate().filter(ends_line).map(|(at, _)| at as u32 + 1);
        let line_starts = [0].into_iter().chain(after_breaks).collect();
        Self { name: name.to_owned(), text, mark: None, line_starts }
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (source, flaw) = Self::read_lossy(path)?;
        flaw.map_or(Ok(source), Err)
    }

    /// Also gives the first place that is not text.
    pub(crate) fn read_lossy(path: &Path) -> Result<(Self, Option<Error>), Error> {
        let (name, bytes) = if path == "-" {
            let mut bytes = Vec::new();
            ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), std::fs::read(path))
        };
        let bytes = bytes.map_err(|error| Error::of_file(&name, error))?;
        let mark = Encoding::for_bom(&bytes).map(|(it, _)| it);
        let (text, is_malformed) = decoded(bytes);
        if path == "-" && text.trim().is_empty() {
            return Err(Error::of_file(
                &name,
                "standard input is empty; did the command before this one fail?",
            ));
        }
        let text = readable_as_yaml(text);
        if u32::try_from(text.len()).is_err() {
            return Err(Error::of_file(&name, "this has 4 GiB of text or more; split it into several files"));
        }
        let source = Self { mark, ..Self::owning(&name, text) };
        let flaw = (source.text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)))
            .map(|offset| source.error(offset, "this is not UTF-8 text; save the file as UTF-8"));
        Ok((source, flaw))
    }

    /// Over a third of the JSON that kubectl prints is indentation. Each line keeps its number.
    pub(crate) fn unindented_if_json(self) -> Self {
        if serde_json::from_str::<IgnoredAny>(&self.text).is_err() {
            return self;
        }
        let (Self { name, mut text, line_starts, .. }, mut is_in_indentation) = (self, true);
        drop(line_starts);
        text.retain(|c| {
            is_in_indentation = c == '\n' || (is_in_indentation && c == ' ');
            c == '\n' || !is_in_indentation
        });
        text.shrink_to_fit();
        Self::owning(&name, text)
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Another text, in this file's encoding.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let marked = || ["\u{feff}", text].into_iter().flat_map(str::encode_utf16);
        match self.mark {
            None => text.into(),
            Some(it) if it == UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
            Some(it) if it == UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
            Some(_) => ["\u{feff}", text].concat().into(),
        }
    }

    pub(crate) fn has_utf8_mark(&self) -> bool {
        self.mark == Some(UTF_8)
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    pub(crate) fn rest(&self, offset: usize) -> &str {
        self.slice(offset..self.text.len())
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start as usize <= offset)
    }

    /// The line that holds this offset, with its line break.
    pub(crate) fn line_at(&self, offset: usize) -> Range<usize> {
        let line = self.line(offset);
        let start = |index| self.line_starts.get(index).map_or(self.text.len(), |it| *it as usize);
        start(line - 1)..start(line)
    }

    /// Each line from this offset's on, with its start and its line break.
    pub(crate) fn lines_from(&self, offset: usize) -> impl Iterator<Item = (usize, &str)> {
        let starts = self.line_starts.get(self.line(offset) - 1..).unwrap_or_default();
        let starts = starts.iter().map(|start| *start as usize);
        let ends = starts.clone().skip(1).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| (start, self.slice(start..end)))
    }

    pub(crate) fn error(&self, offset: usize, message: impl fmt::Display) -> Error {
        Error { line: Some(self.line(offset)), ..Error::of_file(&self.name, message) }
    }
}

/// With whether some bytes were no text. Plain UTF-8 is not copied, since a file may hold a whole cluster.
fn decoded(bytes: Vec<u8>) -> (String, bool) {
    let marked_or_malformed = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => return (text, false),
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    let (text, _, is_malformed) = UTF_8.decode(&marked_or_malformed);
    (text.trim_start_matches('\u{feff}').to_owned(), is_malformed)
}

/// JSON's strings may hold some control characters that a YAML parser takes only as escapes.
fn readable_as_yaml(text: String) -> String {
    let needs_escape = |c| matches!(c, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let is_json = || serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>().all(|it| it.is_ok());
    if (text.is_ascii() && !text.contains('\u{7f}')) || !text.contains(needs_escape) || !is_json() {
        return text;
    }
    let escaped = |c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { String::from(c) };
    text.chars().map(escaped).collect()
}
