//! Macros that declare a type in the settings once, for its reader, its hints and its JSON Schema.

/// A map with fixed, optional fields. Their doc comments become the schema's descriptions.
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident $(<$life:lifetime>)? {
            $($(#[doc = $field_doc:literal])+ $key:literal => $field:ident: $type:ty,)+
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Default)]
        pub struct $name $(<$life>)? {
            $($(#[doc = $field_doc])+ pub(crate) $field: $type,)+
        }

        impl $(<$life>)? $name $(<$life>)? {
            pub(crate) const FIELDS: &'static [&'static str] = &[$($key),+];
        }

        impl<'a> $crate::settings::read::Setting<'a> for $name $(<$life>)? {
            const EXPECTED: &'static str = "a map";

            fn from_map<A: serde::de::MapAccess<'a>>(
                mut map: A,
                at: &$crate::settings::read::At,
            ) -> Result<Self, A::Error> {
                let mut record = Self::default();
                while let Some(key) = map.next_key::<$crate::text::Text>()? {
                    let at = at.key(&key);
                    match &*key {
                        $($key => record.$field = map.next_value_seed($crate::settings::read::Reader::optional(at))?,)+
                        _ => {
                            map.next_value::<serde::de::IgnoredAny>()?;
                            $crate::settings::hint::unknown_field(&key, Self::FIELDS, &at);
                        }
                    }
                }
                Ok(record)
            }

            #[cfg(test)]
            fn schema() -> serde_json::Value {
                $crate::settings::schema::record(vec![$(($key, concat!($($field_doc),+), <$type>::schema())),+])
            }
        }
    };
}

/// One of a few words.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[$variant_meta:meta])* $word:literal => $variant:ident,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name { $($(#[$variant_meta])* $variant,)+ }

        impl $name {
            pub const WORDS: &'static [&'static str] = &[$($word),+];
        }

        impl<'a> $crate::settings::read::Setting<'a> for $name {
            const EXPECTED: &'static str = "a word";

            fn from_text(text: $crate::text::Text<'a>, at: &$crate::settings::read::At) -> Self {
                match &*text {
                    $($word => Self::$variant,)+
                    _ => {
                        $crate::settings::hint::unknown("value", &text, &|| Self::WORDS.to_vec(), at);
                        Self::default()
                    }
                }
            }

            #[cfg(test)]
            fn schema() -> serde_json::Value {
                serde_json::json!({"type": "string", "enum": Self::WORDS})
            }
        }
    };
}

pub(super) use {choice, record};
