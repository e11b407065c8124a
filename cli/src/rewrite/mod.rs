//! Writes repairs into a source's text. A result is used only if it reads back as the repaired object.

mod editor;
mod patch;
mod style;
mod tokens;

use std::ops::Range;

use editor::{AddAt, Edit};
use patch::Patch;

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
    let edits = changed.chunk_by(|a, b| a.place.document == b.place.document).map(|judgements| {
        let range = judgements.first().map(|it| it.place.document.clone()).unwrap_or_default();
        let patch = Patch::of(judgements, 0);
        let text = [AddAt::End, AddAt::Start]
            .into_iter()
            .find_map(|add_at| rewritten(source, &range, &patch, add_at));
        let refusal =
            "cannot write the repair without changing something else in this document; make it by hand";
        Ok((range.clone(), text.ok_or_else(|| source.error(range.start, refusal))?))
    });
    Ok(edited(&source.text, 0..source.text.len(), edits.collect::<Result<_, _>>()?))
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
    let (mut result, mut position) = (String::with_capacity(range.len()), range.start);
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
