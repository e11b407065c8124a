//! An object as the bytes of its members, so that a repair returns all but two of them untouched.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::entries::{Field, Metadata};
use crate::json::{Members, push_member};
use crate::text::Text;

#[derive(Debug, Default)]
pub struct Document<'a> {
    /// All but `metadata`.
    pub members: Members<'a, &'a RawValue>,
    pub metadata: Members<'a, &'a RawValue>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Document<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TwoLevels;

        impl<'de> Visitor<'de> for TwoLevels {
            type Value = Document<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut document = Document::default();
                while let Some(key) = map.next_key::<Text>()? {
                    if *key == *"metadata" {
                        document.metadata = map.next_value::<Option<_>>()?.unwrap_or_default();
                    } else {
                        push_member::<_, A::Error>(&mut document.members.0, (key, map.next_value()?))?;
                    }
                }
                Ok(document)
            }
        }

        deserializer.deserialize_map(TwoLevels)
    }
}

/// Serialises as the document with other annotations or labels.
pub struct Patched<'p> {
    pub document: &'p Document<'p>,
    pub metadata: &'p Metadata<'p>,
    pub changed: Vec<Field>,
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
        let Patched { document, metadata, changed } = self.0;
        let mut map = serializer.serialize_map(None)?;
        for (key, value) in &document.metadata.0 {
            if !changed.iter().any(|field| **key == *field.name()) {
                map.serialize_entry(key, value)?;
            }
        }
        for &field in changed.iter().filter(|field| !metadata[**field].is_empty()) {
            map.serialize_entry(field.name(), &metadata[field])?;
        }
        map.end()
    }
}
