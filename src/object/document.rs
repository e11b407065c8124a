//! An object's annotations and labels, and the bytes of all its other members. A repair returns
//! those bytes untouched.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::entries::{Entries, Metadata, Stated};
use crate::json::{Members, push_member};
use crate::keys::Field;
use crate::text::Text;

#[derive(Debug, Default)]
pub struct Document<'a> {
    /// All but `metadata`.
    pub members: Members<'a, &'a RawValue>,
    /// All of `metadata` but the annotations and labels.
    pub in_metadata: Members<'a, &'a RawValue>,
    pub metadata: Metadata<'a>,
    /// The keys whose value is null. Kubernetes reads it as empty, and in a patch as a removal.
    pub nulls: Vec<(Field, Text<'a>)>,
    /// How `annotations` and `labels` were written, if they had no entries.
    blanks: Vec<(Field, Option<Entries<'a>>)>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Document<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TopLevel)
    }
}

struct TopLevel;

impl<'de> Visitor<'de> for TopLevel {
    type Value = Document<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut document, mut members) = (Document::default(), Vec::new());
        while let Some(key) = map.next_key::<Text>()? {
            if *key == *"metadata" {
                document = map.next_value::<Option<InMetadata>>()?.unwrap_or_default().0;
            } else {
                push_member::<_, A::Error>(&mut members, (key, map.next_value()?))?;
            }
        }
        Ok(Document { members: Members(members), ..document })
    }
}

/// The part of a document that `metadata` gives.
#[derive(Default)]
struct InMetadata<'a>(Document<'a>);

impl<'de> Deserialize<'de> for InMetadata<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for InMetadata<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let Document { in_metadata, metadata, blanks, nulls, .. } = &mut self.0;
        while let Some(key) = map.next_key::<Text>()? {
            let Some(field) = Field::ALL.into_iter().find(|field| *key == *field.name()) else {
                push_member::<_, A::Error>(&mut in_metadata.0, (key, map.next_value()?))?;
                continue;
            };
            let entries = map.next_value::<Option<Stated>>()?.map(|stated| {
                nulls.extend(stated.nulls.into_iter().map(|key| (field, key)));
                stated.entries
            });
            blanks.retain(|(earlier, _)| *earlier != field);
            if entries.as_ref().is_none_or(Entries::is_empty) {
                blanks.push((field, entries.clone()));
            }
            metadata[field] = entries.unwrap_or_default();
        }
        Ok(self)
    }
}

/// Serialises as the document with other annotations or labels.
pub struct Patched<'p> {
    pub document: &'p Document<'p>,
    pub metadata: &'p Metadata<'p>,
}

impl Serialize for Patched<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in &self.document.members.0 {
            map.serialize_entry(key, value)?;
        }
        map.serialize_entry("metadata", &PatchedMetadata(self))?;
        map.end()
    }
}

struct PatchedMetadata<'p>(&'p Patched<'p>);

impl Serialize for PatchedMetadata<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Patched { document, metadata } = self.0;
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in &document.in_metadata.0 {
            map.serialize_entry(key, value)?;
        }
        for field in Field::ALL {
            if !metadata[field].is_empty() {
                map.serialize_entry(field.name(), &metadata[field])?;
            } else if let Some((_, blank)) = document.blanks.iter().find(|(blank, _)| *blank == field) {
                map.serialize_entry(field.name(), blank)?;
            }
        }
        map.end()
    }
}
