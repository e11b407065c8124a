//! What the first release made public and nothing needs any more.

use std::cmp::Ordering;

#[doc(hidden)]
pub use crate::model::Citation as Source;

#[doc(hidden)]
pub fn equal(a: &str, b: &str) -> bool {
    a == b
}

#[doc(hidden)]
pub fn compare(a: &str, b: &str) -> Ordering {
    a.cmp(b)
}

#[doc(hidden)]
pub fn after_prefix<'t>(prefix: &str, text: &'t str) -> Option<&'t str> {
    text.strip_prefix(prefix)
}
