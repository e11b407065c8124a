//! Why a document cannot be read, in plain words. The parser often notices a line or more after the cause.

mod cure;
mod unclosed;

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use crate::error::Error;
use crate::source_file::SourceFile;

#[derive(Debug)]
pub struct Fault {
    pub offset: usize,
    pub document: Range<usize>,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Syntax(Box<ScanError>),
    Meaning(String),
}

impl Fault {
    pub(super) fn of_syntax(offset: usize, error: ScanError) -> Self {
        Self { offset, document: 0..0, cause: Cause::Syntax(Box::new(error)) }
    }

    pub(super) fn of_meaning(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, document: 0..0, cause: Cause::Meaning(message.into()) }
    }

    pub fn explained(&self, source: &SourceFile) -> Error {
        let error = match &self.cause {
            Cause::Meaning(message) => return source.error(self.offset, message),
            Cause::Syntax(error) => error,
        };
        if *error.kind() == ErrorKind::RecursionLimitExceeded {
            return source.error(self.offset, "this is nested too deeply");
        }
        if let Some(offset) = self.no_break_space(source) {
            return source
                .error(offset, "this line has a no-break space; type an ordinary space in its place");
        }
        if let Some(offset) = self.indenting_tab(source).filter(|_| error.info().contains("tab")) {
            return source.error(offset, "this line's indentation has a tab; YAML takes only spaces");
        }
        let (start, text) = (self.document.start, source.slice(self.document.clone()));
        let noticed = self.offset.saturating_sub(start);
        if let Some((offset, cure)) = cure::find(text, noticed) {
            return source.error(start + offset, cure);
        }
        match unclosed::find(text, noticed) {
            Some((offset, mark)) => source.error(start + offset, never_closed(mark)),
            None => source.error(self.offset, in_plain_words(error)),
        }
    }

    /// On the parser's line, or the one above.
    fn no_break_space(&self, source: &SourceFile) -> Option<usize> {
        let line = source.line(self.offset);
        let spaces = source.slice(self.document.clone()).match_indices('\u{a0}');
        spaces
            .map(|(at, _)| self.document.start + at)
            .find(|offset| source.line(*offset) + 1 >= line)
            .filter(|offset| source.line(*offset) <= line)
    }

    /// On the parser's line, or the one below.
    fn indenting_tab(&self, source: &SourceFile) -> Option<usize> {
        let mut lines = source.lines_from(self.offset).take(2);
        lines.find(|(_, text)| text.trim_start_matches(' ').starts_with('\t')).map(|(start, _)| start)
    }
}

fn never_closed(open: char) -> String {
    match unclosed::closing(open) {
        close if close == open => format!("a quote on this line is never closed; add the missing `{close}`"),
        close => format!("a `{open}` on this line is never closed; add the missing `{close}`"),
    }
}

/// For a mistake whose line no search has found. Those that are rare in manifests keep the parser's words.
fn in_plain_words(error: &ScanError) -> String {
    use ErrorKind::*;
    let words = match error.kind() {
        UnclosedFlowCollection { open } => return never_closed(*open),
        MismatchedFlowCollectionEnd { open, close } => {
            return format!("a `{close}` closes a `{open}`; a bracket is missing here, or is the wrong one");
        }
        UnexpectedCharacter { character: '`' } => {
            "a value cannot start with a backtick; put it in quotes, or remove the fence of a Markdown block"
        }
        UnexpectedCharacter { character } => {
            return format!("a value cannot start with `{character}`; put it in quotes");
        }
        MisplacedFlowCollectionEnd => "this line closes a bracket that was never opened",
        ExpectedFlowMappingSeparator | ExpectedFlowSequenceSeparator => {
            "a comma or a closing bracket is missing, on this line or the one above"
        }
        ExpectedNodeContent
        | UnexpectedEofFlowSequence
        | UnexpectedEofFlowMapping
        | UnexpectedEofImplicitFlowMapping => {
            "a value or a closing bracket is missing here, or there is a comma too many"
        }
        SimpleKeyExpected | InvalidSimpleKey => {
            "a colon is missing, on this line or the one above; write `key: value`"
        }
        MappingValueNotAllowed | InvalidColonPlacement => {
            "a key cannot stand here; check the indentation, or put quotes around a value that contains `: `"
        }
        BlockSequenceEntryNotAllowed | BlockEntryInFlowCollection => {
            "a list item cannot start here; give it a line of its own, outside any brackets"
        }
        ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry
        | InvalidIndentation
        | InvalidBlockScalarIndent => {
            "this line does not fit the lines above it; check its indentation, its brackets and any leading dash"
        }
        UnclosedQuotedScalar | InvalidQuotedScalarIndent | DocumentIndicatorInQuotedScalar => {
            "a quote is never closed, on this line or above it"
        }
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => {
            "text follows a closing quote; put the whole value inside one pair of quotes"
        }
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => {
            "inside double quotes a backslash starts an escape; write it twice, or use single quotes"
        }
        UnknownAnchor | MissingAnchorOrAliasName => {
            "a value that starts with `*` or `&` needs quotes, unless it names an anchor above it"
        }
        CommentNotSeparated => "a comment needs a space before its `#`",
        _ => return format!("not valid YAML or JSON: {}", error.info()),
    };
    words.to_owned()
}
