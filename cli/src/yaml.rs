//! Reads documents as kubectl does: YAML 1.1 scalars, merge keys, and JSON values one after another.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, StructureStyle};
use serde::de::IgnoredAny;
use serde_json::Number;

use crate::node::{Form, Member, Node, Value};
use crate::source::{Error, Source};

/// With these two, a few lines of aliases cannot fill the memory or the stack.
const MAX_COPIED_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 200;

pub struct Document<'t> {
    pub root: Node<'t>,
    /// From the start of its first line to the start of the next document.
    pub range: Range<usize>,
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

/// The documents of a source, one at a time. A syntax error ends them.
pub fn documents(source: &Source) -> impl Iterator<Item = Result<Document<'_>, Error>> {
    let whole = std::iter::once(0..source.text.len());
    json_values(&source.text)
        .unwrap_or_else(|| whole.collect())
        .into_iter()
        .flat_map(|range| documents_in(source, range))
}

pub fn documents_in(
    source: &Source,
    range: Range<usize>,
) -> impl Iterator<Item = Result<Document<'_>, Error>> {
    let text = source.text.get(range.clone()).unwrap_or_default();
    let mut reader = Some(Reader {
        source,
        text,
        base: range.start,
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        copied: 0,
    });
    std::iter::from_fn(move || reader.as_mut()?.document().inspect_err(|_| reader = None).transpose())
}

struct Reader<'t> {
    source: &'t Source,
    text: &'t str,
    base: usize,
    parser: Parser<'t, StrInput<'t>>,
    anchors: HashMap<usize, Node<'t>>,
    copied: usize,
}

impl<'t> Reader<'t> {
    fn offset(&self, marker: &Marker) -> usize {
        self.base + marker.byte_offset().unwrap_or(self.text.len())
    }

    fn next(&mut self) -> Result<Option<(Event<'t>, Span)>, Error> {
        let next = self.parser.find(|event| !matches!(event, Ok((Event::Comment { .. }, _)))).transpose();
        next.map_err(|error| self.syntax_error(self.offset(error.marker()), &error.info()))
    }

    /// The parser notices a no-break space up to a line later, and the eye not at all.
    fn syntax_error(&self, offset: usize, cause: &str) -> Error {
        let line = self.source.line(offset);
        let mut spaces = self.source.text.match_indices('\u{a0}').map(|(at, _)| at);
        let message = format!("not valid YAML or JSON: {cause}");
        match spaces.find(|at| (line.saturating_sub(1)..=line).contains(&self.source.line(*at))) {
            Some(at) => {
                let line = self.source.line(at);
                self.source.error(
                    offset,
                    format!("{message}; line {line} has a no-break space, which is not white space"),
                )
            }
            None => self.source.error(offset, message),
        }
    }

    fn document(&mut self) -> Result<Option<Document<'t>>, Error> {
        (self.anchors, self.copied) = Default::default();
        let (mut start, mut root) = (self.base, Node::default());
        while let Some((event, span)) = self.next()? {
            match event {
                Event::StreamStart { .. } | Event::StreamEnd { .. } => {}
                Event::DocumentStart { .. } => {
                    start = self.offset(&span.start).saturating_sub(span.start.col()).max(self.base)
                }
                Event::DocumentEnd { .. } => {
                    return Ok(Some(Document { root, range: start..self.offset(&span.start) }));
                }
                event => root = self.node(event, span, 0)?,
            }
        }
        Ok(None)
    }

    /// The next node, or else where the collection ends.
    fn child(&mut self, depth: usize) -> Result<Result<Node<'t>, usize>, Error> {
        Ok(match self.next()? {
            Some((Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span)) => Err(self.offset(&span.end)),
            Some((event, span)) => Ok(self.node(event, span, depth + 1)?),
            None => Err(self.base + self.text.len()),
        })
    }

    fn node(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<Node<'t>, Error> {
        let range = self.offset(&span.start)..self.offset(&span.end);
        if depth > MAX_DEPTH {
            return Err(self.source.error(range.start, "this is nested too deeply"));
        }
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar { value, style, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                Node {
                    value: if is_text { Value::Text(value) } else { resolve(value) },
                    range,
                    form: Form::Inline,
                }
            }
            Event::SequenceStart { style, .. } => self.list(range.start, style, depth)?,
            Event::MappingStart { style, .. } => self.map(range.start, style, depth)?,
            event => {
                let target = event.alias_id().and_then(|id| self.anchors.get(&id));
                let target = target
                    .ok_or_else(|| self.source.error(range.start, "this alias is inside its own anchor"))?;
                self.copied += target.count();
                if self.copied > MAX_COPIED_NODES || depth + target.depth() > MAX_DEPTH {
                    return Err(self.source.error(range.start, "these aliases expand to too much"));
                }
                Node { value: target.value.clone(), range, form: Form::Borrowed }
            }
        };
        self.anchors.extend(anchor.map(|id| (id, node.clone())));
        Ok(node)
    }

    fn list(&mut self, start: usize, style: StructureStyle, depth: usize) -> Result<Node<'t>, Error> {
        let mut items = Vec::new();
        let end = loop {
            match self.child(depth)? {
                Ok(item) => items.push(item),
                Err(end) => break end,
            }
        };
        items.shrink_to_fit();
        let last = items.last().map(|item: &Node| item.range.end);
        Ok(collection(Value::List(items), start..end, style, last))
    }

    fn map(&mut self, start: usize, style: StructureStyle, depth: usize) -> Result<Node<'t>, Error> {
        let (mut members, mut merged, mut last) = (Vec::new(), Vec::new(), None);
        let end = loop {
            let key = match self.child(depth)? {
                Ok(key) => key,
                Err(end) => break end,
            };
            let mut node = self.child(depth)?.unwrap_or_default();
            if node.value == Value::Null
                && self.source.text.get(node.range.clone()).is_none_or(|it| !["~", "null"].contains(&it))
            {
                // A value that is left out has no place of its own; it ends with the colon.
                node.range = key.range.end..key.range.end + 1;
            }
            last = Some(node.range.end);
            let start = key.range.start;
            match key.value {
                Value::Text(key) if key == "<<" => {
                    merged.extend([&node].into_iter().chain(node.items()).flat_map(Node::members).cloned());
                }
                Value::Text(key) => members.push(Member { key, start, node }),
                Value::Bool(_) | Value::Number(_) => {
                    members.push(Member { key: key.to_json().to_string().into(), start, node })
                }
                Value::Null | Value::List(_) | Value::Map(_) => {
                    return Err(self
                        .source
                        .error(start, "a key must be text; if this is a template, render it first"));
                }
            }
        };
        let has_merges = !merged.is_empty();
        if has_merges {
            let mut keys: HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
            merged.retain(|member| keys.insert(member.key.clone()));
            members.splice(0..0, merged);
        }
        members.shrink_to_fit();
        let node = collection(Value::Map(members), start..end, style, last);
        Ok(if has_merges { Node { form: Form::Borrowed, ..node } } else { node })
    }
}

/// A block ends with its last member; the parser only notices at the next token.
fn collection(value: Value<'_>, range: Range<usize>, style: StructureStyle, last: Option<usize>) -> Node<'_> {
    match last.filter(|_| style == StructureStyle::Block) {
        Some(end) => Node { value, range: range.start..end, form: Form::Block },
        None => Node { value, range, form: Form::Inline },
    }
}

/// What an unquoted scalar means to kubectl.
fn resolve(text: Cow<'_, str>) -> Value<'_> {
    match &*text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Value::Bool(false)
        }
        _ => number(&text).map_or(Value::Text(text), Value::Number),
    }
}

fn number(text: &str) -> Option<Number> {
    let text =
        text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)).then(|| text.replace('_', ""))?;
    let (sign, digits) =
        text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(&text)), |digits| (-1, digits));
    let in_base = |(prefix, base)| {
        let digits = digits.to_ascii_lowercase().strip_prefix(prefix)?.to_owned();
        u64::from_str_radix(&digits, base).ok().filter(|_| !digits.starts_with('+'))
    };
    let whole = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)].into_iter().find_map(in_base);
    whole
        .and_then(|whole| Number::from_i128(sign * i128::from(whole)))
        .or_else(|| Number::from_f64(text.parse().ok()?))
}
