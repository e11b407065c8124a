//! Writes repairs into a source's text. A result is used only if it reads back as the repaired object.

mod editor;
mod patch;
mod style;
mod tokens;

use std::ops::Range;

use editor::{AddAt, Edit};
use patch::Patch;
pub use style::Style;
use tokens::{indentation, next_token};

use crate::error::Error;
use crate::judgement::Judgement;
use crate::source::SourceFile;
use crate::yaml::{documents_in, json_values};

/// The text of a source with the changes of its judgements made.
pub fn with_repairs<'j>(
    source: &SourceFile,
    judgements: impl Iterator<Item = &'j Judgement>,
) -> Result<String, Error> {
    let changed: Vec<_> = judgements.filter(|judgement| !judgement.changes.is_empty()).collect();
    let mut edits = Vec::new();
    for judgements in changed.chunk_by(|a, b| a.place.document == b.place.document) {
        let document = judgements.first().map(|it| it.place.document.clone()).unwrap_or_default();
        let blocks =
            judgements.iter().map(|judgement| edit_of_block(source, judgement)).collect::<Option<_>>();
        let whole = || Some(vec![edit(source, document.clone(), &Patch::of(judgements, 0))?]);
        let refusal =
            "cannot write the repair without changing something else in this document; make it by hand";
        edits.extend(blocks.or_else(whole).ok_or_else(|| source.error(document.start, refusal))?);
    }
    Ok(edited(&source.text, 0..source.text.len(), edits))
}

/// Parsing whole documents twice more would take as long as all the rest of a run.
fn edit_of_block(source: &SourceFile, judgement: &Judgement) -> Option<Edit> {
    let fields = patch::fields(judgement);
    let holds_all = |key: &str| key == "metadata" || fields.keys().all(|field| *field == key);
    let (key, block) = judgement.place.blocks.iter().find(|(key, _)| holds_all(key))?;
    if source.rest(block.start).starts_with('{') {
        return edit(source, block.clone(), fields.get(key)?);
    }
    let start = block.start - indentation(source, block.start)?.len();
    // With the comments and blank lines after it, which an edit could draw into a block scalar.
    let next = next_token(source, source.line_at(block.end - 1).end);
    let end = if next == source.text.len() { next } else { source.line_at(next).start };
    let members = if *key == "metadata" { [(*key, Patch::Members(fields))].into() } else { fields };
    edit(source, start..end, &Patch::Members(members))
}

fn edit(source: &SourceFile, range: Range<usize>, patch: &Patch) -> Option<Edit> {
    let text =
        [AddAt::End, AddAt::Start].into_iter().find_map(|add_at| rewritten(source, &range, patch, add_at))?;
    Some((range, text))
}

fn rewritten(source: &SourceFile, range: &Range<usize>, patch: &Patch, add_at: AddAt) -> Option<String> {
    let mut document = documents_in(source, range.clone()).next()?.ok()?;
    let edits = editor::edits(source, &document, patch, add_at);
    patch.apply(&mut document.root);
    let expected = document.root.to_json();
    // Two trees of a long list would double the memory.
    drop(document);
    let result = SourceFile::owning("", edited(&source.text, range.clone(), edits));
    let reads_right = documents_in(&result, 0..result.text.len()).next()?.ok()?.root.to_json() == expected;
    reads_right.then_some(result.text)
}

fn edited(text: &str, range: Range<usize>, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let longest =
        range.len() + edits.iter().map(|(old, new)| new.len().saturating_sub(old.len())).sum::<usize>();
    let (mut result, mut position) = (String::with_capacity(longest), range.start);
    for (replaced, replacement) in edits {
        result.extend([text.get(position..replaced.start).unwrap_or_default(), &replacement]);
        position = position.max(replaced.end);
    }
    result + text.get(position..range.end).unwrap_or_default()
}

/// Joins the texts of several sources into one stream that kubectl can read.
pub fn concatenate(texts: &[(&SourceFile, String)]) -> String {
    let is_json = texts.iter().all(|(_, text)| json_values(text).is_some());
    let mut stream = String::from(if texts.first().is_some_and(|(source, _)| source.has_utf8_mark()) {
        "\u{feff}"
    } else {
        ""
    });
    for (index, (_, text)) in texts.iter().enumerate() {
        if index > 0 && !stream.is_empty() && !stream.ends_with('\n') {
            stream.push('\n');
        }
        match json_values(text).filter(|_| !is_json) {
            Some(values) => stream
                .extend(values.into_iter().filter_map(|it| text.get(it)).flat_map(|it| ["---\n", it, "\n"])),
            None if index > 0 && !is_json && !text.starts_with("---") => stream.extend(["---\n", text]),
            None => stream.push_str(text),
        }
    }
    stream
}
