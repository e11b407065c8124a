//! The value of an annotation or a label.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::de::{Error, MapAccess};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::json::parse;
use crate::text::Text;

/// kubectl's copy of the whole object. It is long, full of escapes, and hardly ever read.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Read(Text<'a>),
    /// A JSON string, and its text once that is asked for.
    Deferred(Rc<(&'a RawValue, OnceCell<Text<'static>>)>),
}

impl<'a> Value<'a> {
    /// The value that follows this key; none for null.
    pub fn after<A: MapAccess<'a>>(key: &str, map: &mut A) -> Result<Option<Self>, A::Error> {
        if key != LAST_APPLIED {
            return Ok(map.next_value::<Option<Text>>()?.map(Self::Read));
        }
        match map.next_value::<Option<&RawValue>>()? {
            Some(json) if !json.get().starts_with('"') => Err(A::Error::custom("expected a string")),
            json => Ok(json.map(|json| Self::Deferred(Rc::new((json, OnceCell::new()))))),
        }
    }

    pub fn text(&self) -> &Text<'a> {
        match self {
            Self::Read(text) => text,
            Self::Deferred(deferred) => text_of(deferred),
        }
    }
}

#[inline(never)]
fn text_of<'d>((json, text): &'d (&RawValue, OnceCell<Text<'static>>)) -> &'d Text<'static> {
    text.get_or_init(|| unescape(json))
}

/// Only half a surrogate pair can fail, and no policy server sends one. Such a string stands for itself.
fn unescape(json: &RawValue) -> Text<'static> {
    match parse(Some(json)) {
        Ok(Text::Shared(text)) => Text::Shared(text),
        Ok(Text::Borrowed(text)) => Text::owned(text),
        Err(_) => Text::owned(json.get()),
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Deferred(a), Self::Deferred(b)) if a.0.get() == b.0.get())
            || self.text() == other.text()
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Read(text) => text.serialize(serializer),
            Self::Deferred(deferred) => deferred.0.serialize(serializer),
        }
    }
}
