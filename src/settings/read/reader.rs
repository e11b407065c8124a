//! Reads settings strictly, in one pass, and collects every error where serde would stop at the first.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::path::Path;
use crate::text::Text;

/// Where a setting goes. An optional one comes into being only when it has a value.
pub trait Slot<'a> {
    fn present(&mut self) -> &mut dyn Setting<'a>;
}

impl<'a, T: Setting<'a>> Slot<'a> for T {
    fn present(&mut self) -> &mut dyn Setting<'a> {
        self
    }
}

impl<'a, T: Slot<'a> + Default> Slot<'a> for Option<T> {
    fn present(&mut self) -> &mut dyn Setting<'a> {
        self.get_or_insert_default().present()
    }
}

/// A type in the settings, which is filled in place. It takes the forms that it can; the reader
/// reports any other. As trait objects, all types share one copy of the JSON parser.
pub trait Setting<'a> {
    /// Completes "must be ...".
    fn expected(&self) -> &'static str;

    fn take_text(&mut self, _: Text<'a>, _: &Path) -> bool {
        false
    }

    fn take_number(&mut self, _: f64, _: &Path) -> bool {
        false
    }

    fn take_bool(&mut self, _: bool) -> bool {
        false
    }

    /// Room for one more item of a list.
    fn item(&mut self) -> Option<&mut dyn Slot<'a>> {
        None
    }

    /// Room for a member of a map. A map that has none for this key says so itself.
    fn member(&mut self, _: &Text<'a>, _: &Path) -> Option<&mut dyn Slot<'a>> {
        None
    }

    fn shape(&self) -> Shape {
        Shape::Scalar
    }

    /// Called after a map's last member.
    fn finish(&mut self, _: &Path) {}
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    List,
    /// A map with fixed fields, where null means the same as absent. Elsewhere null is something left unfinished.
    Record,
    Map,
}

pub const TEXT: &str = "text";

/// Fills a setting from serde.
pub struct Reader<'r, 'a> {
    pub slot: &'r mut dyn Slot<'a>,
    pub at: Path<'r>,
    pub null_is_absent: bool,
}

impl<'a> Reader<'_, 'a> {
    fn scalar<E>(
        self,
        found: &str,
        take: &mut dyn FnMut(&mut dyn Setting<'a>, &Path) -> bool,
    ) -> Result<(), E> {
        let target = self.slot.present();
        if !take(target, &self.at) {
            let lacks_quotes = target.expected() == TEXT && found != "null";
            mismatch(target, found, if lacks_quotes { "; quote it" } else { "" }, &self.at);
        }
        Ok(())
    }
}

fn mismatch(target: &dyn Setting, found: &str, fix: &str, at: &Path) {
    at.report(format_args!("must be {}, not {found}{fix}", target.expected()));
}

impl<'de: 'a, 'a> DeserializeSeed<'de> for Reader<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Reader<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.null_is_absent { Ok(()) } else { self.scalar("null", &mut |_, _| false) }
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.scalar("a boolean", &mut |target, _| target.take_bool(value))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.scalar("a number", &mut |target, at| target.take_number(number, at))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<(), E> {
        self.scalar(TEXT, &mut |target, at| target.take_text(text.into(), at))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.scalar(TEXT, &mut |target, at| target.take_text(Text::owned(text), at))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let list = self.slot.present();
        if list.shape() != Shape::List {
            return IgnoredAny.visit_seq(items).map(|_| mismatch(list, "a list", "", &self.at));
        }
        let mut index = 0;
        while items.next_element_seed(Item { list, at: self.at.index(index) })?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let map = self.slot.present();
        let null_is_absent = match map.shape() {
            Shape::Record => true,
            Shape::Map => false,
            Shape::Scalar | Shape::List => {
                return IgnoredAny.visit_map(members).map(|_| mismatch(map, "a map", "", &self.at));
            }
        };
        while let Some(key) = members.next_key::<Text>()? {
            let at = self.at.key(&key);
            match map.member(&key, &at) {
                Some(slot) => members.next_value_seed(Reader { slot, at, null_is_absent })?,
                None => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        map.finish(&self.at);
        Ok(())
    }
}

/// Adds an item to a list, once it is known that there is one.
struct Item<'r, 'a> {
    list: &'r mut dyn Setting<'a>,
    at: Path<'r>,
}

impl<'de: 'a, 'a> DeserializeSeed<'de> for Item<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let slot = self.list.item().ok_or_else(|| D::Error::custom("not a list"))?;
        Reader { slot, at: self.at, null_is_absent: false }.deserialize(deserializer)
    }
}
