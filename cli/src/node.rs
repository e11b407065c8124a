//! A YAML or JSON value that remembers where it was written.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::Number;

#[derive(Clone, Debug, Default)]
pub struct Node<'t> {
    pub value: Value<'t>,
    /// In bytes of the source.
    pub range: Range<usize>,
    pub form: Form,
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
    /// An alias, or a map with merged members: some of it is written elsewhere.
    Borrowed,
}

#[derive(Clone, Debug)]
pub struct Member<'t> {
    pub key: Cow<'t, str>,
    pub start: usize,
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

    pub fn text(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.value {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// The member of that key, which is added at the end if need be. Anything but a map becomes one.
    pub fn entry(&mut self, key: &str) -> Option<&mut Self> {
        if self.members().is_empty() {
            self.value = Value::Map(Vec::new());
        }
        let Value::Map(members) = &mut self.value else { return None };
        if !members.iter().any(|member| member.key == key) {
            members.push(Member { key: key.to_owned().into(), start: 0, node: Self::default() });
        }
        members.iter_mut().rev().find(|member| member.key == key).map(|member| &mut member.node)
    }

    pub fn remove(&mut self, key: &str) {
        if let Value::Map(members) = &mut self.value {
            members.retain(|member| member.key != key);
        }
    }

    /// Members that give an earlier member's key another value, so that one of the two is lost.
    pub fn contradictions(&self) -> Vec<&Member<'t>> {
        let mut seen = std::collections::HashMap::new();
        let contradicts = |it: &&Member<'t>| {
            seen.get(&it.key).is_some_and(|earlier| *earlier != it.node) || {
                seen.insert(it.key.clone(), it.node.clone());
                false
            }
        };
        let mut keys: Vec<_> = self.members().iter().map(|member| &member.key).collect();
        keys.sort_unstable();
        let has_repeats = keys.array_windows().any(|[a, b]| a == b);
        self.members().iter().filter(|_| has_repeats).filter(contradicts).collect()
    }

    pub fn count(&self) -> usize {
        let children = self.members().iter().map(|member| &member.node).chain(self.items());
        let text = if let Value::Text(text) = &self.value { text.len() / 64 } else { 0 };
        1 + text + children.map(Self::count).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self
            .members()
            .iter()
            .map(|member| &member.node)
            .chain(self.items())
            .map(Self::depth)
            .max()
            .unwrap_or(0)
    }

    pub fn to_json(&self) -> serde_json::Value {
        // Nothing in a node can fail to serialise.
        serde_json::to_value(self).unwrap_or_default()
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
            Value::Map(members) => {
                serializer.collect_map(members.iter().map(|member| (&member.key, &member.node)))
            }
        }
    }
}
