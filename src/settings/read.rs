//! Reads settings strictly, in one pass, and collects every error where serde would stop at the first.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
#[cfg(test)]
use serde_json::{Value, json};

use super::error::{SettingsErrors, Step};
use crate::pattern::Pattern;
use crate::text::Text;

/// A place in the settings. It lives on the stack, and becomes a path only if there is an error.
#[derive(Clone, Copy)]
pub struct At<'p> {
    errors: &'p RefCell<SettingsErrors>,
    parent: Option<(&'p At<'p>, Hop<'p>)>,
}

#[derive(Clone, Copy)]
enum Hop<'p> {
    Key(&'p str),
    Index(usize),
}

impl<'p> At<'p> {
    pub fn root(errors: &'p RefCell<SettingsErrors>) -> Self {
        Self { errors, parent: None }
    }

    pub fn key(&'p self, key: &'p str) -> Self {
        Self { errors: self.errors, parent: Some((self, Hop::Key(key))) }
    }

    pub fn index(&'p self, index: usize) -> Self {
        Self { errors: self.errors, parent: Some((self, Hop::Index(index))) }
    }

    /// The message is only formatted if it will be shown, since a hint is costly.
    #[cold]
    pub fn report(&self, message: fmt::Arguments) {
        self.errors.borrow_mut().add(&|| self.path(), message);
    }

    fn path(&self) -> Vec<Step> {
        let Some((parent, hop)) = self.parent else { return Vec::new() };
        let mut path = parent.path();
        path.push(match hop {
            Hop::Key(key) => Step::Key(key.to_owned()),
            Hop::Index(index) => Step::Index(index),
        });
        path
    }
}

/// A type in the settings. It implements the forms that it can take; any other is reported.
pub trait Setting<'a>: Default {
    /// Completes "must be ...".
    const EXPECTED: &'static str;
    /// A boolean or number here is text that lacks its quotes.
    const IS_TEXT: bool = false;

    fn from_text(_: Text<'a>, at: &At) -> Self {
        mismatch("text", at)
    }

    fn from_number(_: f64, at: &At) -> Self {
        unquoted("a number", at)
    }

    fn from_bool(_: bool, at: &At) -> Self {
        unquoted("a boolean", at)
    }

    fn from_null(at: &At) -> Self {
        mismatch("null", at)
    }

    fn from_list<A: SeqAccess<'a>>(items: A, at: &At) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| mismatch("a list", at))
    }

    fn from_map<A: MapAccess<'a>>(map: A, at: &At) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(map).map(|_| mismatch("a map", at))
    }

    #[cfg(test)]
    fn schema() -> Value;
}

fn mismatch<'a, T: Setting<'a>>(found: &str, at: &At) -> T {
    at.report(format_args!("must be {}, not {found}", T::EXPECTED));
    T::default()
}

fn unquoted<'a, T: Setting<'a>>(found: &str, at: &At) -> T {
    let fix = if T::IS_TEXT { "; quote it" } else { "" };
    at.report(format_args!("must be {}, not {found}{fix}", T::EXPECTED));
    T::default()
}

/// Reads a `T` with serde.
pub struct Reader<'p, T> {
    at: At<'p>,
    null_is_absent: bool,
    target: PhantomData<T>,
}

impl<'p, T> Reader<'p, T> {
    /// For a named field, where null means the same as absent.
    pub fn optional(at: At<'p>) -> Self {
        Self { at, null_is_absent: true, target: PhantomData }
    }

    /// For an item of a list or a value of a map, where null is something left unfinished.
    fn required(at: At<'p>) -> Self {
        Self { at, null_is_absent: false, target: PhantomData }
    }
}

impl<'a, T: Setting<'a>> DeserializeSeed<'a> for Reader<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a, T: Setting<'a>> Visitor<'a> for Reader<'_, T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(T::EXPECTED)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        Ok(if self.null_is_absent { T::default() } else { T::from_null(&self.at) })
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        Ok(T::from_bool(value, &self.at))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        Ok(T::from_number(number, &self.at))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<T, E> {
        Ok(T::from_text(text.into(), &self.at))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(T::from_text(Text::owned(text), &self.at))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, items: A) -> Result<T, A::Error> {
        T::from_list(items, &self.at)
    }

    fn visit_map<A: MapAccess<'a>>(self, map: A) -> Result<T, A::Error> {
        T::from_map(map, &self.at)
    }
}

/// Implements [`Setting`] for a wrapper by passing every form on to the type inside.
macro_rules! wrapper {
    ($wrapper:ident, $wrap:expr) => {
        impl<'a, T: Setting<'a>> Setting<'a> for $wrapper<T> {
            const EXPECTED: &'static str = T::EXPECTED;

            fn from_text(text: Text<'a>, at: &At) -> Self {
                $wrap(T::from_text(text, at))
            }

            fn from_number(number: f64, at: &At) -> Self {
                $wrap(T::from_number(number, at))
            }

            fn from_bool(value: bool, at: &At) -> Self {
                $wrap(T::from_bool(value, at))
            }

            fn from_list<A: SeqAccess<'a>>(items: A, at: &At) -> Result<Self, A::Error> {
                T::from_list(items, at).map($wrap)
            }

            fn from_map<A: MapAccess<'a>>(map: A, at: &At) -> Result<Self, A::Error> {
                T::from_map(map, at).map($wrap)
            }

            #[cfg(test)]
            fn schema() -> Value {
                T::schema()
            }
        }
    };
}

wrapper!(Option, Some);
wrapper!(Box, Box::new);

impl<'a> Setting<'a> for Text<'a> {
    const EXPECTED: &'static str = "text";
    const IS_TEXT: bool = true;

    fn from_text(text: Text<'a>, _: &At) -> Self {
        text
    }

    #[cfg(test)]
    fn schema() -> Value {
        json!({"type": "string"})
    }
}

impl<'a> Setting<'a> for Pattern<'a> {
    const EXPECTED: &'static str = "text";
    const IS_TEXT: bool = true;

    fn from_text(text: Text<'a>, _: &At) -> Self {
        Self::new(text)
    }

    #[cfg(test)]
    fn schema() -> Value {
        Text::schema()
    }
}

impl Setting<'_> for bool {
    const EXPECTED: &'static str = "true or false, without quotes";

    fn from_bool(value: bool, _: &At) -> Self {
        value
    }

    #[cfg(test)]
    fn schema() -> Value {
        json!({"type": "boolean"})
    }
}

impl Setting<'_> for f64 {
    const EXPECTED: &'static str = "a number, without quotes";

    fn from_number(number: f64, _: &At) -> Self {
        number
    }

    #[cfg(test)]
    fn schema() -> Value {
        json!({"type": "number"})
    }
}

impl<'a, T: Setting<'a>> Setting<'a> for Vec<T> {
    const EXPECTED: &'static str = "a list";

    fn from_list<A: SeqAccess<'a>>(mut items: A, at: &At) -> Result<Self, A::Error> {
        let mut list = Self::new();
        while let Some(item) = items.next_element_seed(Reader::required(at.index(list.len())))? {
            list.push(item);
        }
        Ok(list)
    }

    #[cfg(test)]
    fn schema() -> Value {
        json!({"type": "array", "items": T::schema()})
    }
}

/// A map whose keys the user chooses, sorted by key.
#[derive(Debug)]
pub struct Map<'a, T>(Vec<(Text<'a>, T)>);

impl<T> Default for Map<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, T> Map<'a, T> {
    pub fn position(&self, key: &str) -> Option<usize> {
        self.0.binary_search_by(|(other, _)| other.cmp(&key.into())).ok()
    }

    pub fn into_members(self) -> Vec<(Text<'a>, T)> {
        self.0
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.0.get(self.position(key)?).map(|(_, value)| value)
    }
}

impl<'a, T> std::ops::Deref for Map<'a, T> {
    type Target = [(Text<'a>, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, T: Setting<'a>> Setting<'a> for Map<'a, T> {
    const EXPECTED: &'static str = "a map";

    fn from_map<A: MapAccess<'a>>(mut map: A, at: &At) -> Result<Self, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = map.next_key::<Text>()? {
            let value = map.next_value_seed(Reader::required(at.key(&key)))?;
            members.push((key, value));
        }
        if !members.is_sorted_by(|(a, _), (b, _)| a < b) {
            members.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
            for [(key, _), _] in members.array_windows().filter(|[(a, _), (b, _)]| a == b) {
                at.key(key).report(format_args!("appears twice"));
            }
        }
        Ok(Self(members))
    }

    #[cfg(test)]
    fn schema() -> Value {
        json!({"type": "object", "additionalProperties": T::schema()})
    }
}
