//! An object's annotations and labels.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use serde_json::Value;
use service_annotations_catalog::{self as catalog, Key};
use smol_str::SmolStr;

use crate::budget::{Budget, TooCostly};
use crate::keys::{ByField, EditKind, Field, Pattern, Wildcards, spellings};

pub type Metadata = ByField<MetadataMap>;

impl Metadata {
    /// The value that a controller would read for this key, under either spelling.
    pub fn effective(&self, field: Field, key: &str) -> Option<&SmolStr> {
        spellings::effective(field, key, |key| self[field].get(key))
    }

    /// How the key's difference in `later` looks to a controller.
    pub fn edit_in(&self, later: &Self, field: Field, key: &str) -> Option<EditKind> {
        spellings::edit(field, key, |key| self[field].get(key), |key| later[field].get(key))
    }

    pub fn key_count(&self) -> usize {
        self.annotations.0.len() + self.labels.0.len()
    }
}

/// The annotations, or the labels. Each value stands beside what the catalog knows of its key.
#[derive(Clone, Debug, Default)]
pub struct MetadataMap(BTreeMap<SmolStr, (SmolStr, Option<&'static Key>)>);

/// One annotation or label.
#[derive(Clone, Copy)]
pub struct MetadataEntry<'e> {
    pub key: &'e SmolStr,
    pub value: &'e SmolStr,
    pub known: Option<&'static Key>,
}

/// A key whose value differs between two states of an object.
pub struct Difference<'e> {
    pub key: &'e SmolStr,
    pub known: Option<&'static Key>,
    pub before: Option<&'e SmolStr>,
    pub after: Option<&'e SmolStr>,
}

impl MetadataMap {
    /// Of its keys and values together.
    pub fn bytes(&self) -> usize {
        self.iter().map(|entry| entry.key.len() + entry.value.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn entry(&self, key: &str) -> Option<MetadataEntry<'_>> {
        self.0.get_key_value(key).map(entry)
    }

    pub fn get(&self, key: &str) -> Option<&SmolStr> {
        self.entry(key).map(|entry| entry.value)
    }

    /// In the order of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = MetadataEntry<'_>> {
        self.0.iter().map(entry)
    }

    /// The entries that a verb with this pattern acts on.
    pub fn reached_by(
        &self,
        pattern: &Pattern,
        wildcards: Wildcards,
        budget: &Budget,
    ) -> Result<Vec<MetadataEntry<'_>>, TooCostly> {
        if pattern.is_exact() {
            return Ok(self.entry(pattern).into_iter().collect());
        }
        // The keys that start as the pattern does stand together.
        let from_head = self.0.range::<str, _>((Included(pattern.head()), Unbounded)).map(entry);
        let mut reached = Vec::new();
        for entry in from_head.take_while(|entry| entry.key.starts_with(pattern.head())) {
            if pattern.reaches(entry.key, entry.known, wildcards, budget)? {
                reached.push(entry);
            }
        }
        Ok(reached)
    }

    /// Removes the entries that a verb with this pattern acts on, and returns their keys.
    pub fn remove_reached_by(
        &mut self,
        pattern: &Pattern,
        wildcards: Wildcards,
        budget: &Budget,
    ) -> Result<Vec<SmolStr>, TooCostly> {
        let keys: Vec<_> =
            self.reached_by(pattern, wildcards, budget)?.iter().map(|entry| entry.key.clone()).collect();
        keys.iter().for_each(|key| self.remove(key));
        Ok(keys)
    }

    pub fn insert(&mut self, key: SmolStr, value: SmolStr) {
        let known = catalog::find(&key);
        self.0.insert(key, (value, known));
    }

    pub fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// Sets the key, or removes it.
    pub fn write(&mut self, key: &SmolStr, value: Option<SmolStr>) {
        match value {
            Some(value) => self.insert(key.clone(), value),
            None => self.remove(key),
        }
    }

    /// The keys whose values differ in `later`, in order.
    pub fn differences<'e>(&'e self, later: &'e Self) -> impl Iterator<Item = Difference<'e>> {
        let edited = later.iter().filter(|entry| self.get(entry.key) != Some(entry.value));
        let removed = self.iter().filter(|entry| later.get(entry.key).is_none());
        let mut entries: Vec<_> = edited.chain(removed).collect();
        entries.sort_by_key(|entry| entry.key);
        entries.into_iter().map(|MetadataEntry { key, known, .. }| Difference {
            key,
            known,
            before: self.get(key),
            after: later.get(key),
        })
    }

    pub fn to_json(&self) -> Value {
        self.iter().map(|entry| (entry.key.as_str(), entry.value.as_str())).collect()
    }
}

fn entry<'e>((key, (value, known)): (&'e SmolStr, &'e (SmolStr, Option<&'static Key>))) -> MetadataEntry<'e> {
    MetadataEntry { key, value, known: *known }
}

impl PartialEq for MetadataMap {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|it| (it.key, it.value)).eq(other.iter().map(|it| (it.key, it.value)))
    }
}

impl<K: Into<SmolStr>, V: Into<SmolStr>> FromIterator<(K, V)> for MetadataMap {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let with_known = |(key, value): (K, V)| {
            let key = key.into();
            let known = catalog::find(&key);
            (key, (value.into(), known))
        };
        Self(pairs.into_iter().map(with_known).collect())
    }
}
