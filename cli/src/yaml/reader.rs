//! Turns the parser's events into nodes: aliases, merge keys, and JSON values one after another.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::ops::Range;

use granit_parser::{Event, Marker, Options, Parser, ScalarStyle, Span, StrInput, StructureStyle};
use serde::de::IgnoredAny;

use super::fault::Fault;
use super::line_breaks::{self, BREAKS};
use super::node::{Form, Member, Node, Value};
use super::scalar;
use crate::source_file::SourceFile;

/// With these two, aliases cannot fill the memory or the stack. The first holds for a whole file.
const MAX_COPIED_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 200;
pub const TOO_MANY_ALIASES: &str = "these aliases expand to too much";

pub struct Document<'t> {
    pub root: Node<'t>,
    /// From the start of its first line to the start of the next document.
    pub range: Range<usize>,
    /// It has no anchor and no merge key, so that each part of it means the same alone.
    pub is_plain: bool,
    /// For each map with a merge key, by its start: its members as written, and which of them merge.
    merging: HashMap<usize, Vec<(Member<'t>, bool)>>,
}

impl<'t> Document<'t> {
    /// All that is written in the maps with a merge key, whether or not it counts.
    pub fn members_beside_merges(&self) -> impl Iterator<Item = &Member<'t>> {
        self.merging.values().flatten().map(|(member, _)| member)
    }

    /// A map's members as they are written, each with whether it is a merge key.
    pub fn written<'d>(&'d self, map: &'d Node<'t>) -> Vec<(&'d Member<'t>, bool)> {
        match self.merging.get(&map.range.start).filter(|_| matches!(map.value, Value::Map(_))) {
            Some(written) => written.iter().map(|(member, merges)| (member, *merges)).collect(),
            None => map.members().iter().map(|member| (member, false)).collect(),
        }
    }
}

/// Where each value is, if the whole text is JSON objects.
pub fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut ranges = Vec::new();
    loop {
        let start = text.len() - text.get(values.byte_offset()..)?.trim_start().len();
        match text.as_bytes().get(start) {
            None => return Some(ranges).filter(|ranges| !ranges.is_empty()),
            Some(b'{') => ranges.push(values.next()?.ok().map(|_| start..values.byte_offset())?),
            Some(_) => return None,
        }
    }
}

/// The documents of a source, one at a time.
pub fn documents(source: &SourceFile) -> impl Iterator<Item = Result<Document<'_>, Fault>> {
    documents_with(source, &|_| {})
}

/// It is handed each item under a document's `items` as soon as that is read, and may empty it: as nodes, a List
/// takes ten times the memory of its text.
type OnItem<'t> = &'t dyn Fn(&mut Node);

/// Likewise.
pub fn documents_with<'t>(
    source: &'t SourceFile,
    on_item: OnItem<'t>,
) -> impl Iterator<Item = Result<Document<'t>, Fault>> {
    let values = json_values(&source.text);
    let ambiguity = if values.is_some() { None } else { line_breaks::ambiguity(source) };
    let whole = ambiguity.is_none().then_some(0..source.text.len());
    let ranges = values.unwrap_or_else(|| whole.into_iter().collect());
    ambiguity
        .map(Err)
        .into_iter()
        .chain(ranges.into_iter().flat_map(move |range| read(source, range, on_item)))
}

pub fn documents_in(
    source: &SourceFile,
    range: Range<usize>,
) -> impl Iterator<Item = Result<Document<'_>, Fault>> {
    read(source, range, &|_| {})
}

/// After a fault it goes on at the next `---`, unless the aliases have reached their limit.
fn read<'t>(
    source: &'t SourceFile,
    range: Range<usize>,
    on_item: OnItem<'t>,
) -> impl Iterator<Item = Result<Document<'t>, Fault>> {
    let mut reader = Reader::new(source, range.clone(), on_item);
    std::iter::from_fn(move || {
        let document = reader.document().map_err(|mut fault| {
            let is_next = |(start, line): &(usize, &str)| *start > reader.start && is_separator(line);
            let next = source.lines_from(fault.offset).find(is_next).map_or(range.end, |(start, _)| start);
            fault.document = reader.start..next.min(range.end);
            let resumed = if reader.copied > MAX_COPIED_NODES { range.end } else { fault.document.end };
            reader = Reader { copied: reader.copied, ..Reader::new(source, resumed..range.end, on_item) };
            fault
        });
        document.transpose()
    })
}

fn is_separator(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}

struct Reader<'t> {
    source: &'t SourceFile,
    range: Range<usize>,
    parser: Parser<'t, StrInput<'t>>,
    copied: usize,
    on_item: OnItem<'t>,
    /// The value that is being read is that of the document's `items`.
    is_in_items: bool,
    /// Of the present document, like all that follows.
    start: usize,
    anchors: HashMap<usize, Node<'t>>,
    merging: HashMap<usize, Vec<(Member<'t>, bool)>>,
}

impl<'t> Reader<'t> {
    fn new(source: &'t SourceFile, range: Range<usize>, on_item: OnItem<'t>) -> Self {
        let mut options = Options::default();
        options.set_emit_comments(false);
        Self {
            source,
            parser: Parser::new_from_str_with_options(source.slice(range.clone()), options),
            start: range.start,
            range,
            anchors: HashMap::new(),
            copied: 0,
            on_item,
            is_in_items: false,
            merging: HashMap::new(),
        }
    }

    fn offset(&self, marker: &Marker) -> usize {
        marker.byte_offset().map_or(self.range.end, |offset| self.range.start + offset)
    }

    fn next(&mut self) -> Result<Option<(Event<'t>, Span)>, Fault> {
        self.parser.next().transpose().map_err(|error| Fault::of_syntax(self.offset(error.marker()), error))
    }

    fn document(&mut self) -> Result<Option<Document<'t>>, Fault> {
        self.anchors.clear();
        self.is_in_items = false;
        let mut root = Node::default();
        while let Some((event, span)) = self.next()? {
            let offset = self.offset(&span.start);
            match event {
                Event::StreamStart { .. } | Event::StreamEnd { .. } => {}
                Event::DocumentStart { .. } => {
                    self.start = self.source.line_at(offset).start.max(self.range.start)
                }
                Event::DocumentEnd { .. } => {
                    let range = std::mem::replace(&mut self.start, offset)..offset;
                    let is_plain = self.anchors.is_empty() && self.merging.is_empty();
                    return Ok(Some(Document {
                        root,
                        range,
                        is_plain,
                        merging: std::mem::take(&mut self.merging),
                    }));
                }
                event => root = self.node(event, span, 0)?,
            }
        }
        Ok(None)
    }

    /// The next node, or else where the collection ends.
    fn child(&mut self, depth: usize) -> Result<Result<Node<'t>, usize>, Fault> {
        Ok(match self.next()? {
            Some((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span)) => Err(self.offset(&span.end)),
            Some((event, span)) => Ok(self.node(event, span, depth + 1)?),
            None => Err(self.range.end),
        })
    }

    fn node(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<Node<'t>, Fault> {
        let range = self.offset(&span.start)..self.offset(&span.end);
        let start = range.start;
        if depth > MAX_DEPTH {
            return Err(Fault::of_meaning(start, "this is nested too deeply"));
        }
        let (defined, referred) = (event.anchor_id(), event.alias_id());
        let mut node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                if is_plain && value.contains(BREAKS) {
                    return Err(line_breaks::refusal(self.source, start));
                }
                // The parser gives `~` for a value that is left out, at the place of some other token.
                let is_left_out = is_plain
                    && (value.is_empty() || (value == "~" && self.source.slice(range.clone()) != "~"));
                let (text, range) = if is_left_out { ("".into(), start..start) } else { (value, range) };
                let value = scalar::value(text, is_plain, tag.as_deref());
                Node { range, ..value.map_err(|cause| Fault::of_meaning(start, cause))?.into() }
            }
            Event::SequenceStart { style, .. } => self.list(start, style, depth)?,
            Event::MappingStart { style, .. } => self.map(start, style, depth)?,
            _ => {
                let target = referred.and_then(|id| self.anchors.get(&id));
                let target =
                    target.ok_or_else(|| Fault::of_meaning(start, "this alias is inside its own anchor"))?;
                self.copied += target.count();
                if self.copied > MAX_COPIED_NODES || depth + target.depth() > MAX_DEPTH {
                    return Err(Fault::of_meaning(start, TOO_MANY_ALIASES));
                }
                Node { range, form: Form::Alias, ..target.value.clone().into() }
            }
        };
        node.anchor = defined.or(referred).and_then(|id| NonZeroU32::new(id.try_into().ok()?));
        self.anchors.extend(defined.map(|id| (id, node.clone())));
        Ok(node)
    }

    fn list(&mut self, start: usize, style: StructureStyle, depth: usize) -> Result<Node<'t>, Fault> {
        let mut items = Vec::new();
        let end = loop {
            match self.child(depth)? {
                Ok(mut item) => {
                    if depth == 1 && self.is_in_items {
                        (self.on_item)(&mut item);
                    }
                    items.push(item);
                }
                Err(end) => break end,
            }
        };
        items.shrink_to_fit();
        let last = items.last().map(|item: &Node| item.range.end);
        Ok(collection(Value::List(items), start..end, style, last))
    }

    fn map(&mut self, start: usize, style: StructureStyle, depth: usize) -> Result<Node<'t>, Fault> {
        let (mut members, mut merge_keys) = (Vec::new(), Vec::new());
        let end = loop {
            let key = match self.child(depth)? {
                Ok(key) => key,
                Err(end) => break end,
            };
            let Range { start, end: key_end } = key.range;
            if depth == 0 {
                self.is_in_items = key.as_text() == Some("items");
            }
            let mut node = self.child(depth)?.unwrap_or_default();
            if node.range.is_empty() {
                node.range = key_end..key_end;
            }
            if self.source.slice(start..key_end) == "<<" {
                merge_keys.push(members.len());
            }
            let key = match key.value {
                Value::Text(key) => key,
                Value::Bool(_) | Value::Number(_) => key.to_json().into(),
                Value::Null | Value::List(_) | Value::Map(_) => {
                    return Err(Fault::of_meaning(
                        start,
                        "a key must be text; if this is a template, render it first",
                    ));
                }
            };
            members.push(Member { key, start, key_end, node });
        };
        let last = members.last().map(|member| member.node.range.end);
        if !merge_keys.is_empty() {
            let merges = (0..).map(|index| merge_keys.binary_search(&index).is_ok());
            let written: Vec<_> = members.into_iter().zip(merges).collect();
            members = merged(&written)?;
            self.merging.insert(start, written);
        }
        members.shrink_to_fit();
        Ok(collection(Value::Map(members), start..end, style, last))
    }
}

/// Unlike YAML's own rule, whatever comes later wins, a merge key too. Within one merge key's list the first wins.
fn merged<'t>(written: &[(Member<'t>, bool)]) -> Result<Vec<Member<'t>>, Fault> {
    let mut all = Vec::new();
    for (member, merges) in written {
        let maps = match &member.node.value {
            _ if !merges => {
                all.push((member, false));
                continue;
            }
            Value::List(maps) if member.node.form != Form::Alias => maps,
            _ => std::slice::from_ref(&member.node),
        };
        if !maps.iter().all(|map| matches!(map.value, Value::Map(_))) {
            return Err(Fault::of_meaning(member.start, "<< takes a map, or a list of maps"));
        }
        all.extend(maps.iter().rev().flat_map(Node::members).map(|member| (member, true)));
    }
    let winners: HashMap<_, _> = all
        .iter()
        .enumerate()
        .map(|(index, (member, is_merged))| (&member.key, (index, *is_merged)))
        .collect();
    // A key that is itself written twice stays so, to be reported.
    let stays = |(index, (member, is_merged)): &(usize, &(&Member, bool))| {
        winners
            .get(&member.key)
            .is_some_and(|(winner, by_merge)| winner == index || !(*is_merged || *by_merge))
    };
    Ok(all.iter().enumerate().filter(stays).map(|(_, (member, _))| (*member).clone()).collect())
}

/// A block ends with its last member; the parser only notices at the next token.
fn collection(value: Value<'_>, range: Range<usize>, style: StructureStyle, last: Option<usize>) -> Node<'_> {
    match last.filter(|_| style == StructureStyle::Block) {
        Some(end) => Node { range: range.start..end, form: Form::Block, ..value.into() },
        None => Node { range, ..value.into() },
    }
}
