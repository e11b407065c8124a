//! A YAML or JSON value that remembers where it was written.

use std::borrow::Cow;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::Number;

#[derive(Clone, Debug, Default)]
pub struct Node<'t> {
    pub value: Value<'t>,
    /// In bytes of the source.
    pub range: Range<usize>,
    pub form: Form,
    /// The anchor that it defines, or that an alias refers to.
    pub anchor: Option<NonZeroU32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'t> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'t, str>),
    List(Vec<Node<'t>>),
    Map(Vec<Member<'t>>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// A scalar, or a collection in brackets.
    #[default]
    Inline,
    /// A collection whose members each start a line, and can be edited one by one.
    Block,
    /// Its value is written elsewhere.
    Alias,
}

#[derive(Clone, Debug)]
pub struct Member<'t> {
    pub key: Cow<'t, str>,
    /// Where the key starts and ends.
    pub start: usize,
    pub key_end: usize,
    pub node: Node<'t>,
}

/// Nodes are equal if they mean the same, wherever and however they were written.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Member<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.node == other.node
    }
}

impl<'t> Node<'t> {
    pub fn members(&self) -> &[Member<'t>] {
        if let Value::Map(members) = &self.value { members } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// Of several members with one key the last counts, as it does for kubectl.
    pub fn member(&self, key: &str) -> Option<&Member<'t>> {
        self.members().iter().rev().find(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Map(members) = &mut self.value else { return None };
        members.iter_mut().rev().find(|member| member.key == key).map(|member| &mut member.node)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A member's text, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text().filter(|text| !text.is_empty())
    }

    /// The items of a member.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// Its members' values, or its items.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.members().iter().map(|member| &member.node).chain(self.items())
    }

    /// Members that give an earlier member's key another value, so that one of the two is lost.
    pub fn contradictions(&self) -> Vec<&Member<'t>> {
        let mut keys: Vec<_> = self.members().iter().map(|member| &member.key).collect();
        keys.sort_unstable();
        if !keys.array_windows().any(|[a, b]| a == b) {
            return Vec::new();
        }
        let mut first = HashMap::new();
        self.members().iter().filter(|it| **first.entry(&it.key).or_insert(&it.node) != it.node).collect()
    }

    pub fn count(&self) -> usize {
        1 + self.as_text().map_or(0, |text| text.len() / 64) + self.children().map(Self::count).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children().map(Self::depth).max().unwrap_or(0)
    }

    /// The members that count, by key.
    pub fn sorted_members(&self) -> Vec<&Member<'t>> {
        let mut members: Vec<_> = self.members().iter().rev().collect();
        members.sort_by(|a, b| a.key.cmp(&b.key));
        members.dedup_by(|a, b| a.key == b.key);
        members
    }

    /// Nodes that mean the same give the same text.
    pub fn to_json(&self) -> String {
        // Nothing in a node can fail to serialise.
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl<'t> From<Value<'t>> for Node<'t> {
    fn from(value: Value<'t>) -> Self {
        Self { value, ..Self::default() }
    }
}

impl<'t> Member<'t> {
    /// One that is not written anywhere.
    pub fn new(key: &str, value: Value<'t>) -> Self {
        Self { key: key.to_owned().into(), start: 0, key_end: 0, node: value.into() }
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Number(number) => number.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Map(_) => serializer
                .collect_map(self.sorted_members().into_iter().map(|member| (&member.key, &member.node))),
        }
    }
}
