//! An object's annotations and labels.

use std::cell::OnceCell;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use service_annotations_catalog::{self as catalog, Key};

use super::value::Value;
use crate::budget::{Budget, TooCostly, Work};
use crate::json::{Members, push_member};
use crate::keys::{ByField, EditKind, Field, Pattern, Wildcards, letter_pairs, spellings};
use crate::text::Text;

pub type Metadata<'a> = ByField<Entries<'a>>;

impl<'a> Metadata<'a> {
    /// The value that a controller would read for this key, under either spelling.
    pub fn effective(&self, field: Field, key: &str) -> Option<&Text<'a>> {
        spellings::effective(field, key, |key| self[field].get(key))
    }

    /// How the key's difference in `later` looks to a controller.
    pub fn edit_in(&self, later: &Self, field: Field, key: &str) -> Option<EditKind> {
        spellings::edit(field, key, |key| self[field].get(key), |key| later[field].get(key))
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        Field::ALL.into_iter().any(|field| self[field].differences(&other[field]).next().is_some())
    }

    pub fn slots(&self) -> usize {
        self.annotations.slots() + self.labels.slots()
    }
}

#[derive(Clone, Debug)]
struct Slot<'a> {
    key: Text<'a>,
    /// A removed key keeps its slot, so that stripping thousands moves nothing.
    value: Option<Value<'a>>,
    // Worked out on first use: most keys of a stored object never need them.
    known: OnceCell<Option<&'static Key>>,
    letter_pairs: OnceCell<u64>,
}

impl<'a> Slot<'a> {
    fn new(key: Text<'a>, value: Value<'a>) -> Self {
        Self { key, value: Some(value), known: OnceCell::new(), letter_pairs: OnceCell::new() }
    }

    fn has_letter_pairs(&self, wanted: u64) -> bool {
        wanted == 0 || wanted & !self.letter_pairs.get_or_init(|| letter_pairs(&self.key)) == 0
    }

    fn known(&self) -> Option<&'static Key> {
        *self.known.get_or_init(|| catalog::find(&self.key))
    }
}

/// A key that is present.
#[derive(Clone, Copy)]
pub struct Entry<'e, 'a> {
    /// The same until a key is added.
    position: usize,
    pub key: &'e Text<'a>,
    value: &'e Value<'a>,
    pub known: Option<&'static Key>,
}

impl<'e, 'a> Entry<'e, 'a> {
    pub fn value(&self) -> &'e Text<'a> {
        self.value.text()
    }
}

/// A set of one map's entries.
#[derive(Clone, Default)]
pub struct Marks(Vec<bool>);

impl Marks {
    pub fn has(&self, entry: &Entry) -> bool {
        self.has_position(entry.position)
    }

    fn has_position(&self, position: usize) -> bool {
        self.0.get(position) == Some(&true)
    }

    pub fn add(&mut self, entry: &Entry) {
        self.0.resize(self.0.len().max(entry.position + 1), false);
        if let Some(mark) = self.0.get_mut(entry.position) {
            *mark = true;
        }
    }
}

/// A map, sorted by key so that a pattern need only look at the keys with its prefix.
#[derive(Clone, Debug, Default)]
pub struct Entries<'a>(Vec<Slot<'a>>);

impl<'a> Entries<'a> {
    /// Kubernetes reads a null value as an empty one.
    pub fn new(Members(members): Members<'a, Option<Text<'a>>>) -> Self {
        let slot = |(key, value): (_, Option<_>)| Slot::new(key, Value::Read(value.unwrap_or_default()));
        Self::sorted(members.into_iter().map(slot).collect())
    }

    /// Kubernetes lets the last of two equal keys win.
    fn sorted(mut slots: Vec<Slot<'a>>) -> Self {
        if !slots.is_sorted_by(|a, b| a.key < b.key) {
            slots.reverse();
            slots.sort_by_cached_key(|slot| slot.key.clone());
            slots.dedup_by(|a, b| a.key == b.key);
        }
        Self(slots)
    }

    /// How many keys it has, or has had.
    pub fn slots(&self) -> usize {
        self.0.len()
    }

    /// Of its keys and values together.
    pub fn bytes(&self) -> usize {
        self.0.iter().filter_map(|slot| Some(slot.key.len() + slot.value.as_ref()?.text().len())).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|slot| slot.value.is_none())
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|slot| str::cmp(&slot.key, key))
    }

    fn at(&self, position: usize) -> Option<Entry<'_, 'a>> {
        let slot = self.0.get(position)?;
        Some(Entry { position, key: &slot.key, value: slot.value.as_ref()?, known: slot.known() })
    }

    /// Whether it has the key, or has had it.
    pub fn has_slot(&self, key: &str) -> bool {
        self.search(key).is_ok()
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'_, 'a>> {
        self.at(self.search(key).ok()?)
    }

    pub fn get(&self, key: &str) -> Option<&Text<'a>> {
        self.0.get(self.search(key).ok()?)?.value.as_ref().map(Value::text)
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry<'_, 'a>> {
        (0..self.slots()).filter_map(|position| self.at(position))
    }

    /// The entries that a verb with this pattern acts on, but for those in `except`.
    pub fn reached_by(
        &self,
        pattern: &Pattern,
        wildcards: Wildcards,
        except: &Marks,
        budget: &Budget,
    ) -> Result<Vec<Entry<'_, 'a>>, TooCostly> {
        let first = self.search(pattern.head()).unwrap_or_else(|position| position);
        let rest = self.0.get(first..).unwrap_or_default();
        let count = match pattern.is_exact() {
            true => rest.len().min(1),
            false => rest.partition_point(|slot| slot.key.starts_with(pattern.head())),
        };
        budget.pay(Work::Scanning(200 + 6 * pattern.len() + 5 * count))?;
        let wanted = letter_pairs(pattern.tail());
        let mut reached = Vec::new();
        for (position, slot) in (first..).zip(rest).take(count) {
            if !except.has_position(position)
                && slot.has_letter_pairs(wanted)
                && pattern.matches(&slot.key, budget)?
                && let Some(entry) = self.at(position)
                && !pattern.spares(entry.key, entry.known, wildcards)
            {
                reached.push(entry);
            }
        }
        Ok(reached)
    }

    /// Sets or removes a key, paying for the keys that a new one moves.
    pub fn write(
        &mut self,
        key: &Text<'a>,
        value: Option<Text<'a>>,
        budget: &Budget,
    ) -> Result<(), TooCostly> {
        match value {
            Some(value) => budget.pay(Work::Scanning(self.insert(key.clone(), value) / 3))?,
            None => self.remove(key),
        }
        Ok(())
    }

    /// Returns how many keys it moved.
    pub fn insert(&mut self, key: Text<'a>, value: Text<'a>) -> usize {
        match self.search(&key) {
            Ok(position) => self.fill(position, Some(value)),
            Err(position) => {
                self.0.insert(position, Slot::new(key, Value::Read(value)));
                return self.slots() - position;
            }
        }
        0
    }

    pub fn remove(&mut self, key: &str) {
        self.search(key).into_iter().for_each(|position| self.fill(position, None));
    }

    fn fill(&mut self, position: usize, value: Option<Text<'a>>) {
        if let Some(slot) = self.0.get_mut(position) {
            slot.value = value.map(Value::Read);
        }
    }

    /// The keys whose values differ in `later`, in order.
    pub fn differences<'e>(&'e self, later: &'e Self) -> impl Iterator<Item = Difference<'e, 'a>> {
        let (mut befores, mut afters) = (self.0.iter().peekable(), later.0.iter().peekable());
        std::iter::from_fn(move || {
            let order = match (befores.peek(), afters.peek()) {
                (Some(before), Some(after)) => before.key.cmp(&after.key),
                (before, after) => after.is_some().cmp(&before.is_some()),
            };
            let (before, after) = (befores.next_if(|_| order.is_le()), afters.next_if(|_| order.is_ge()));

            let value = |slot: Option<&'e Slot<'a>>| slot?.value.as_ref();
            Some((after.or(before)?, value(before), value(after)))
        })
        .filter(|(_, before, after)| before != after)
        .map(|(slot, before, after)| Difference {
            key: &slot.key,
            known: slot.known(),
            before: before.map(Value::text),
            after: after.map(Value::text),
        })
    }
}

pub struct Difference<'e, 'a> {
    pub key: &'e Text<'a>,
    pub known: Option<&'static Key>,
    pub before: Option<&'e Text<'a>>,
    pub after: Option<&'e Text<'a>>,
}

/// A map as a request states it.
#[derive(Default)]
pub struct Stated<'a> {
    pub entries: Entries<'a>,
    /// The keys whose value was null.
    pub nulls: Vec<Text<'a>>,
}

impl<'de> Deserialize<'de> for Stated<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Stated<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut slots = Vec::with_capacity(8);
        while let Some(key) = map.next_key::<Text>()? {
            let value = Value::after(&key, &mut map)?.unwrap_or_else(|| {
                self.nulls.push(key.clone());
                Value::Read(Text::default())
            });
            push_member::<_, A::Error>(&mut slots, Slot::new(key, value))?;
        }
        slots.shrink_to_fit();
        Ok(Self { entries: Entries::sorted(slots), ..self })
    }
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().filter_map(|slot| Some((&slot.key, slot.value.as_ref()?))))
    }
}
