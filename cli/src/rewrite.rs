//! Writes repairs into a source's text, disturbing as little of it as will do.

use std::ops::Range;

use serde::Serialize;
use serde_json::ser::PrettyFormatter;

use crate::judgement::{Change, Judgement};
use crate::node::{Form, Member, Node, Value};
use crate::source::{Error, Source};
use crate::yaml::{documents_in, json_values};

/// How much of a document is written afresh. Each is tried in turn, until the result reads back right.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// Only the members that change, which keeps every comment and anchor.
    Changes,
    /// Aliases too, for when an edit would otherwise reach through an anchor.
    ChangesAndAliases,
    Whole,
}

/// A part of a text, and what replaces it.
pub type Edit = (Range<usize>, String);

/// The text of a source with the changes of its judgements made. [`Checker::fix`](crate::Checker::fix) reads it only once.
pub fn repaired(source: &Source, judgements: &[Judgement]) -> Result<String, Error> {
    let by_document = judgements.chunk_by(|a, b| a.place.document == b.place.document);
    with_repairs(source, by_document.filter_map(|judgements| repair(source, None, judgements)))
}

pub fn with_repairs(
    source: &Source,
    repairs: impl IntoIterator<Item = Result<Edit, Error>>,
) -> Result<String, Error> {
    Ok(edited(&source.text, 0..source.text.len(), repairs.into_iter().collect::<Result<_, _>>()?))
}

/// One document with the changes of its judgements made, if there are any. `root` is its tree, if at hand.
pub fn repair(source: &Source, root: Option<Node>, judgements: &[Judgement]) -> Option<Result<Edit, Error>> {
    let range = &judgements.iter().find(|judgement| !judgement.changes.is_empty())?.place.document;
    // An attempt uses up its tree: a copy of a long list would double the memory.
    let read_again = std::iter::from_fn(|| Some(documents_in(source, range.clone()).next()?.ok()?.root));
    let mut trees = root.into_iter().chain(read_again).peekable();
    let is_block = trees.peek().is_some_and(|root| root.form == Form::Block);
    let edit = [Extent::Changes, Extent::ChangesAndAliases, Extent::Whole]
        .into_iter()
        .filter(|extent| is_block || *extent == Extent::Whole)
        .zip(trees)
        .find_map(|(extent, root)| rewrite(source, root, range, judgements, extent))
        .map(|text| (range.clone(), text));
    Some(edit.ok_or_else(|| source.error(range.start, "cannot write the repair into this document")))
}

/// Joins the texts of several sources into one stream that kubectl can read.
pub fn concatenate(texts: &[(&Source, String)]) -> String {
    let is_json = texts.iter().all(|(_, text)| json_values(text).is_some());
    let mut stream = String::from(if texts.first().is_some_and(|(source, _)| source.has_utf8_mark) {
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

fn rewrite(
    source: &Source,
    mut root: Node,
    range: &Range<usize>,
    judgements: &[Judgement],
    extent: Extent,
) -> Option<String> {
    let text = source.text.get(range.clone())?;
    let newline = ["\r\n", "\r"].into_iter().find(|newline| text.contains(newline)).unwrap_or("\n");
    let mut editor = Editor { text: &source.text, newline, extent, edits: Vec::new() };
    for judgement in
        judgements.iter().filter(|it| !it.changes.is_empty() || extent == Extent::ChangesAndAliases)
    {
        let object = judgement.place.items.iter().try_fold(&mut root, |list, index| {
            match &mut list.entry("items")?.value {
                Value::List(items) => items.get_mut(*index),
                _ => None,
            }
        })?;
        let before = object.clone();
        judgement.changes.iter().try_for_each(|change| apply(change, object))?;
        if extent != Extent::Whole {
            editor.edit_within(&before, object)?;
        }
    }
    if extent == Extent::Whole {
        editor.replace_root(&root)?;
    }

    let expected = serde_json::to_string(&root).ok()?;
    drop(root);
    let result = Source::new("", &edited(&source.text, range.clone(), editor.edits));
    let reads_right = serde_json::to_string(&documents_in(&result, 0..result.text.len()).next()?.ok()?.root)
        .ok()?
        == expected;
    reads_right.then_some(result.text)
}

fn apply(change: &Change, object: &mut Node) -> Option<()> {
    let metadata = object.entry("metadata")?;
    let entries = metadata.entry(change.field)?;
    match &change.after {
        Some(value) => entries.entry(&change.key)?.value = Value::Text(value.clone().into()),
        None => entries.remove(&change.key),
    }
    if entries.members().is_empty() {
        entries.value = Value::Map(Vec::new());
    }
    Some(())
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

struct Editor<'e> {
    text: &'e str,
    newline: &'static str,
    extent: Extent,
    edits: Vec<Edit>,
}

impl Editor<'_> {
    /// Turns one block into another, member by member. None if it is not written as a block.
    fn edit_within(&mut self, old: &Node, new: &Node) -> Option<()> {
        if old.form != Form::Block || (new.members().is_empty() && new.items().is_empty()) {
            return (old == new && !self.must_expand(old)).then_some(());
        }
        for (old, new) in old.items().iter().zip(new.items()) {
            self.edit_within(old, new)?;
        }
        let (mut news, mut last) = (new.members().iter().peekable(), None);
        for old in old.members() {
            let range = old.start..self.end_of(&old.node);
            match news.next_if(|new| new.key == old.key && new.start == old.start) {
                Some(new) => {
                    let earlier = self.edits.len();
                    if self.edit_within(&old.node, &new.node).is_none() {
                        self.edits.truncate(earlier);
                        self.edits.push((range.clone(), self.written(new, old.start)?));
                    }
                }
                None => self
                    .edits
                    .push((self.line_end_before(range.start)..self.line_end_after(range.end), String::new())),
            }
            last = Some(range);
        }
        for added in news {
            let Range { start, end } = last.clone()?;
            let (at, indent) = (self.line_end_after(end), " ".repeat(self.column(start)));
            self.edits.push((at..at, [self.newline, &indent, &self.written(added, start)?].concat()));
        }
        Some(())
    }

    fn must_expand(&self, node: &Node) -> bool {
        let mut children = node.members().iter().map(|member| &member.node).chain(node.items());
        self.extent == Extent::ChangesAndAliases
            && (node.form == Form::Borrowed || children.any(|it| self.must_expand(it)))
    }

    fn replace_root(&mut self, root: &Node) -> Option<()> {
        let range = root.range.start..self.end_of(root);
        let old = self.text.get(range.clone())?;
        let text = match (old.starts_with('{'), old.lines().nth(1)) {
            (false, _) => self.as_yaml(root, range.start)?,
            (true, None) => serde_json::to_string(root).ok()?,
            (true, Some(line)) => {
                let indent = line.strip_suffix(line.trim_start()).unwrap_or_default();
                let mut json = serde_json::Serializer::with_formatter(
                    Vec::new(),
                    PrettyFormatter::with_indent(indent.as_bytes()),
                );
                root.serialize(&mut json).ok()?;
                String::from_utf8(json.into_inner()).ok()?.replace('\n', self.newline)
            }
        };
        self.edits.push((range, text));
        Some(())
    }

    fn written(&self, member: &Member, at: usize) -> Option<String> {
        self.as_yaml(&Node { value: Value::Map(vec![member.clone()]), ..Node::default() }, at)
    }

    /// Lines after the first are indented to the column of `at`.
    fn as_yaml(&self, node: &Node, at: usize) -> Option<String> {
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
        let yaml = serde_saphyr::to_string_with_options(node, options).ok()?;
        Some(yaml.trim_end().replace('\n', &[self.newline, &" ".repeat(self.column(at))].concat()))
    }

    /// A block scalar takes in the line breaks after it.
    fn end_of(&self, node: &Node) -> usize {
        self.text.get(..node.range.end).map_or(self.text.len(), |text| text.trim_end().len())
    }

    fn column(&self, at: usize) -> usize {
        self.text
            .get(..at)
            .map_or(0, |text| text.bytes().rev().take_while(|byte| !b"\r\n".contains(byte)).count())
    }

    fn line_end_before(&self, at: usize) -> usize {
        let start = at - self.column(at);
        start.saturating_sub(if self.text.get(..start).is_some_and(|text| text.ends_with("\r\n")) {
            2
        } else {
            1
        })
    }

    fn line_end_after(&self, at: usize) -> usize {
        self.text
            .get(at..)
            .and_then(|rest| rest.find(['\r', '\n']))
            .map_or(self.text.len(), |length| at + length)
    }
}
