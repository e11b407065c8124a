//! The object, its stored form and the request, all borrowed from their JSON.

mod document;
mod entries;
mod parts;
mod request;
mod spec;

pub use document::{Document, Patched};
pub use entries::{Difference, Entries, Entry, Marks, Metadata};
pub use parts::{Finalizers, Object, Unreadable};
pub use request::{Request, User};
pub use spec::Spec;
