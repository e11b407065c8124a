//! Reads parts of JSON that was first skipped, without collecting more than is needed.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::text::Text;

/// The most members that one JSON object may have. It bounds memory; Kubernetes has no use for more.
pub const MAX_MEMBERS: usize = 65_536;

/// An absent or null value gives the default.
pub fn parse<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> serde_json::Result<T> {
    raw.map_or(Ok(None), |raw| serde_json::from_str(raw.get())).map(Option::unwrap_or_default)
}

/// Like [`parse`]. The JSON is known to be valid, so a string without escapes is its own text.
pub fn parse_text(raw: Option<&RawValue>) -> serde_json::Result<Text<'_>> {
    let plain = raw
        .and_then(|raw| raw.get().strip_prefix('"')?.strip_suffix('"'))
        .filter(|text| !text.contains('\\'));
    plain.map_or_else(|| parse(raw), |text| Ok(text.into()))
}

/// Whether any item of an array passes the test. An absent or null array has none.
pub fn any_item<'a, T: Deserialize<'a>>(
    raw: Option<&'a RawValue>,
    test: &mut dyn FnMut(T) -> bool,
) -> serde_json::Result<bool> {
    struct Items<'t, T>(&'t mut dyn FnMut(T) -> bool);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<'_, T> {
        type Value = bool;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
            let mut found = false;
            while let Some(item) = items.next_element()? {
                found = found || self.0(item);
            }
            Ok(found)
        }
    }

    match raw.map(RawValue::get) {
        None | Some("null") => Ok(false),
        Some(json) => serde_json::Deserializer::from_str(json).deserialize_seq(Items(test)),
    }
}

/// What `keep` makes of each item of an array. An array of the wrong form has none.
pub fn items<'a, T: Deserialize<'a>, K>(raw: Option<&'a RawValue>, keep: impl Fn(T) -> Option<K>) -> Vec<K> {
    let mut kept = Vec::new();
    let read = any_item(raw, &mut |item| {
        kept.extend(keep(item));
        false
    });
    read.map(|_| kept).unwrap_or_default()
}

/// The members of a JSON object, in their order.
#[derive(Clone, Debug)]
pub struct Members<'a, T>(pub Vec<(Text<'a>, T)>);

impl<T> Default for Members<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a> Members<'a, &'a RawValue> {
    /// Of several members with one name the last counts, as it does for Kubernetes.
    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0.iter().rev().find(|(key, _)| **key == *name).map(|(_, value)| *value)
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Members<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for InOrder<T> {
            type Value = Vec<(Text<'de>, T)>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::with_capacity(12);
                while let Some(member) = map.next_entry()? {
                    push_member::<_, A::Error>(&mut members, member)?;
                }
                Ok(members)
            }
        }

        deserializer.deserialize_map(InOrder(PhantomData)).map(Members)
    }
}

pub fn push_member<T, E: Error>(members: &mut Vec<T>, member: T) -> Result<(), E> {
    if members.len() == MAX_MEMBERS {
        return Err(E::custom("too many members"));
    }
    members.push(member);
    Ok(())
}
