//! An object's annotations and labels.

use std::cell::{Cell, OnceCell};
use std::ops::{Index, IndexMut, Range};

use serde::{Serialize, Serializer};
use service_annotations_catalog::{self as catalog, Key, Spellings, glob};

use crate::json::Members;
use crate::meter::Meter;
use crate::pattern::{Pattern, Wildcards, pairs};
use crate::sort::sort;
use crate::text::Text;

/// One of the two maps that the policy judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// `metadata.annotations`.
    Annotations,
    /// `metadata.labels`.
    Labels,
}

impl Field {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Annotations, Self::Labels];

    /// Its name in an object's metadata, and in a rule.
    pub fn name(self) -> &'static str {
        match self {
            Self::Annotations => "annotations",
            Self::Labels => "labels",
        }
    }

    /// What the catalog knows of the key as an annotation. Controllers read none of them from labels.
    pub(crate) fn catalog(self, key: &str) -> Option<&'static Key> {
        (self == Self::Annotations).then(|| catalog::find(key)).flatten()
    }

    pub(crate) fn spellings(self, key: &str) -> Option<&'static Spellings> {
        self.catalog(key)?.spellings
    }

    pub(crate) fn other_spelling(self, key: &str) -> Option<&'static str> {
        self.spellings(key).map(|spellings| spellings.other(key))
    }
}

/// One thing for annotations and one for labels.
#[derive(Clone, Debug, Default)]
pub struct Both<T> {
    pub annotations: T,
    pub labels: T,
}

impl<T> Index<Field> for Both<T> {
    type Output = T;

    fn index(&self, field: Field) -> &T {
        match field {
            Field::Annotations => &self.annotations,
            Field::Labels => &self.labels,
        }
    }
}

impl<T> IndexMut<Field> for Both<T> {
    fn index_mut(&mut self, field: Field) -> &mut T {
        match field {
            Field::Annotations => &mut self.annotations,
            Field::Labels => &mut self.labels,
        }
    }
}

pub type Metadata<'a> = Both<Entries<'a>>;

#[derive(Clone, Debug)]
struct Slot<'a> {
    key: Text<'a>,
    /// A removed key keeps its slot, so that stripping thousands moves nothing.
    value: Option<Text<'a>>,
    /// Looked up on first use: most keys of a stored object never need it.
    known: OnceCell<Option<&'static Key>>,
    /// The key's [`pairs`], or 0 until they are needed.
    pairs: Cell<u64>,
}

impl<'a> Slot<'a> {
    fn new(key: Text<'a>, value: Option<Text<'a>>) -> Self {
        Self { key, value, known: OnceCell::new(), pairs: Cell::new(0) }
    }

    fn has_pairs(&self, wanted: u64) -> bool {
        if wanted != 0 && self.pairs.get() == 0 {
            self.pairs.set(pairs(&self.key) | 1);
        }
        wanted & !self.pairs.get() == 0
    }

    fn known(&self) -> Option<&'static Key> {
        *self.known.get_or_init(|| catalog::find(&self.key))
    }
}

/// A key that is present.
#[derive(Clone, Copy)]
pub struct Entry<'e, 'a> {
    /// Below [`Entries::slots`], and the same until a key is added.
    pub position: usize,
    pub key: &'e Text<'a>,
    pub value: &'e Text<'a>,
    pub known: Option<&'static Key>,
}

/// A map, sorted by key so that a pattern need only look at the keys with its prefix.
#[derive(Clone, Debug, Default)]
pub struct Entries<'a>(Vec<Slot<'a>>);

impl<'a> Entries<'a> {
    /// Kubernetes reads a null value as an empty one, and lets the last of two equal keys win.
    pub fn new(Members(members): Members<'a, Option<Text<'a>>>) -> Self {
        let slot = |(key, value): (_, Option<_>)| Slot::new(key, Some(value.unwrap_or_default()));
        let mut slots: Vec<_> = members.into_iter().map(slot).collect();
        if !slots.is_sorted_by(|a, b| a.key < b.key) {
            slots.reverse();
            sort(&mut slots, |a, b| a.key.cmp(&b.key));
            slots.dedup_by(|a, b| a.key == b.key);
        }
        Self(slots)
    }

    pub fn slots(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|slot| slot.value.is_none())
    }

    fn search(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|slot| glob::compare(&slot.key, key))
    }

    fn at(&self, position: usize) -> Option<Entry<'_, 'a>> {
        let slot = self.0.get(position)?;
        Some(Entry { position, key: &slot.key, value: slot.value.as_ref()?, known: slot.known() })
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'_, 'a>> {
        self.at(self.search(key).ok()?)
    }

    pub fn get(&self, key: &str) -> Option<&Text<'a>> {
        self.0.get(self.search(key).ok()?)?.value.as_ref()
    }

    /// The value that a controller would read for this key, under either spelling.
    pub fn effective(&self, field: Field, key: &str) -> Option<&Text<'a>> {
        match field.spellings(key) {
            None => self.get(key),
            Some(spellings) => {
                spellings.in_reading_order().into_iter().find_map(|spelling| self.get(spelling))
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry<'_, 'a>> {
        (0..self.slots()).filter_map(|position| self.at(position))
    }

    /// The entries that a verb with this pattern acts on.
    pub fn reached_by<'e>(
        &'e self,
        pattern: &'e Pattern,
        wildcards: Wildcards,
        meter: &'e Meter,
    ) -> Reached<'e, 'a> {
        let head = pattern.head();
        let first = self.search(head).unwrap_or_else(|position| position);
        let has_head = |slot: &Slot| glob::after_prefix(head, &slot.key).is_some();
        let rest = self.0.get(first..).filter(|rest| rest.first().is_some_and(has_head)).unwrap_or_default();
        let count = if pattern.is_exact() { rest.len().min(1) } else { rest.partition_point(has_head) };
        let affordable = meter.pay(1, 3_000 + pattern.len() * 40) && meter.pay(count, 70);
        Reached {
            entries: self,
            positions: first..first + if affordable { count } else { 0 },
            pairs: if count == 0 { 0 } else { pattern.tail().inner_pairs() },
            pattern,
            wildcards,
            meter,
        }
    }

    /// Sets or removes a key, and says whether that changed anything.
    pub fn write(&mut self, key: &Text<'a>, value: Option<Text<'a>>, meter: &Meter) -> bool {
        match self.search(key) {
            Ok(position) => self.0.get_mut(position).is_some_and(|slot| {
                let differs = slot.value != value;
                slot.value = value;
                differs
            }),
            Err(position) => {
                let adds = value.is_some() && meter.pay(self.slots() - position, 4);
                if adds {
                    self.0.insert(position, Slot::new(key.clone(), value));
                }
                adds
            }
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
            before,
            after,
        })
    }
}

pub struct Reached<'e, 'a> {
    entries: &'e Entries<'a>,
    /// Of the keys that start with the pattern's head.
    positions: Range<usize>,
    pairs: u64,
    pattern: &'e Pattern<'e>,
    wildcards: Wildcards,
    meter: &'e Meter,
}

impl<'e, 'a> Reached<'e, 'a> {
    /// The next entry, of those whose position is not flagged.
    pub fn next_unless(&mut self, flagged: &[bool]) -> Option<Entry<'e, 'a>> {
        let (head, tail, meter) = (self.pattern.head().len(), self.pattern.tail(), self.meter);
        for position in self.positions.by_ref().filter(|position| flagged.get(*position) != Some(&true)) {
            let slot = self.entries.0.get(position)?;
            if slot.has_pairs(self.pairs)
                && tail.matches(slot.key.get(head..)?, meter)
                && let Some(entry) = self.entries.at(position)
                && meter.pay(1, 400)
                && !self.pattern.spares(entry.key, entry.known, self.wildcards)
            {
                return Some(entry);
            }
        }
        None
    }
}

impl<'e, 'a> Iterator for Reached<'e, 'a> {
    type Item = Entry<'e, 'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_unless(&[])
    }
}

pub struct Difference<'e, 'a> {
    pub key: &'e Text<'a>,
    pub known: Option<&'static Key>,
    pub before: Option<&'e Text<'a>>,
    pub after: Option<&'e Text<'a>>,
}

impl Serialize for Entries<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().filter_map(|slot| Some((&slot.key, slot.value.as_ref()?))))
    }
}
