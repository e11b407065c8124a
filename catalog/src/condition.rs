//! Tests that span several keys or fields of one object.

use crate::SpecField;

/// The object that conditions are tested on.
pub trait Subject {
    /// The value of an annotation.
    fn annotation(&self, key: &str) -> Option<&str>;
    /// Whether the field has a value, or an item, that passes the test.
    fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool) -> bool;
}

/// A test of an object. It fails if a key that it names is absent.
#[derive(Debug, PartialEq)]
pub enum Condition {
    /// The key has one of these values, or any if there are none.
    Key(&'static str, &'static [&'static str]),
    /// The field has one of these values, or any if there are none.
    Field(SpecField, &'static [&'static str]),
    /// The key's value holds this text.
    Contains(&'static str, &'static str),
    /// Two keys have different values.
    Differs(&'static str, &'static str),
    /// Two lists have different lengths.
    CountDiffers(&'static str, &'static str),
    /// Two lists share a port's number.
    Overlaps(&'static str, &'static str),
    /// The product of two numbers reaches a limit.
    Product(&'static str, &'static str, i64),
}

impl Condition {
    /// Whether the object passes.
    pub fn holds(&self, subject: &dyn Subject) -> bool {
        fn items(list: &str) -> impl Iterator<Item = &str> {
            list.split(',').map(str::trim).filter(|item| !item.is_empty())
        }
        let among = |values: &[&str], value: &str| values.is_empty() || values.contains(&value);
        let both = |a, b| subject.annotation(a).zip(subject.annotation(b));
        match *self {
            Self::Key(key, values) => subject.annotation(key).is_some_and(|value| among(values, value)),
            Self::Field(field, values) => subject.has(field, &|value| among(values, value)),
            Self::Contains(key, text) => subject.annotation(key).is_some_and(|value| value.contains(text)),
            Self::Differs(a, b) => both(a, b).is_some_and(|(a, b)| a != b),
            Self::CountDiffers(a, b) => both(a, b).is_some_and(|(a, b)| items(a).count() != items(b).count()),
            Self::Overlaps(a, b) => both(a, b).is_some_and(|(a, b)| {
                let ports = |list| items(list).filter_map(|item| item.parse::<u16>().ok().map(usize::from));
                let mut in_first = vec![false; 1 << 16];
                for port in ports(a) {
                    in_first.get_mut(port).into_iter().for_each(|flag| *flag = true);
                }
                ports(b).any(|port| in_first.get(port) == Some(&true))
            }),
            Self::Product(a, b, limit) => both(a, b)
                .and_then(|(a, b)| a.parse::<i64>().ok().zip(b.parse().ok()))
                .is_some_and(|(a, b)| a.saturating_mul(b) >= limit),
        }
    }
}

/// Something that a key excludes or needs.
#[derive(Debug, PartialEq)]
pub struct Conflict {
    /// All of these hold...
    pub when: &'static [Condition],
    /// ...and none of these.
    pub unless: &'static [Condition],
    /// What the provider would do, and the fix.
    pub says: &'static str,
}

impl Conflict {
    /// Whether an object that has the key has this conflict.
    pub fn holds(&self, subject: &dyn Subject) -> bool {
        self.when.iter().all(|test| test.holds(subject))
            && !self.unless.iter().any(|test| test.holds(subject))
    }
}
