//! The policy for manifests. The command, `make demo` and the playground share this reading and printing.
//!
//! A [`Source`] is a file. It holds documents, which hold [`Manifest`]s. A [`Checker`] turns each into a
//! [`Judgement`], which a [`Printer`] shows, and can write the repairs back into the file's text.

mod checker;
mod explain;
mod judgement;
mod manifest;
mod node;
mod print;
mod rewrite;
mod settings;
mod source;
mod yaml;

pub use checker::{Checker, Fixed, Stored};
pub use explain::{explain, facts};
pub use judgement::{Change, Finding, Judgement, Operation, Outcome, Summary};
pub use manifest::{Manifest, manifests};
pub use print::Printer;
pub use rewrite::{concatenate, repaired};
pub use settings::SettingsFile;
pub use source::{Error, Errors, Source};
