//! The object, its stored form, the request and the cluster, all borrowed from their JSON.

mod cluster;
mod document;
mod entries;
mod parts;
mod placeholders;
mod request;
mod spec;
mod value;

pub use cluster::{Cluster, ReadFailure, unique_items};
pub use document::{Document, Patched};
pub use entries::{Difference, Entries, Entry, Marks, Metadata};
pub use parts::{Finalizers, Object, Unreadable};
pub use placeholders::has_placeholder;
pub use request::{Request, User};
pub use spec::Spec;
