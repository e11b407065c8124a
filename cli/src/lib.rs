//! The policy for manifests. The command, `make demo` and the playground share this reading and printing.
//!
//! A [`Search`] finds files, and reads each [`SourceFile`] into an [`Input`], which holds [`Resource`]s. A
//! [`Review`] of all the [`Inputs`] has a [`Judgement`] of each, which a [`output::Printer`] shows, and can write
//! the repairs back into the files' text.
//!
//! ```
//! use service_annotations::{Input, Inputs, SourceFile};
//!
//! let service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web # ours\n";
//! let mut inputs = Inputs::default();
//! inputs.manifests.push(Input::new(SourceFile::new("web.yaml", service)));
//!
//! let review = inputs.review(&SourceFile::new("settings", "rules: [{name: a, labels: {set: {team: shop}}}]"))?;
//! assert_eq!(review.repaired()?, Some(format!("{service}  labels:\n    team: shop\n")));
//! # Ok::<(), service_annotations::Errors>(())
//! ```

#[cfg(feature = "cluster")]
mod api_server;
mod check;
mod error;
mod explain;
mod init;
mod input;
pub mod output;
mod policy;
mod report;
mod source_file;
mod survey;
mod yaml;

#[cfg(feature = "cluster")]
pub use api_server::{ApiServer, KubeconfigChoice};
pub use check::{Change, Expected, Finding, Inputs, Judgement, Operation, Review, Reviewed, Totals};
pub use error::{Error, Errors, Note, NoteKind, escape_for_terminal};
pub use explain::{explain, facts};
pub use init::FirstSettings;
pub use input::{Builder, Input, KnownCluster, Resource, Search, Write};
pub use policy::{PolicyManifests, PolicyOptions, SettingsFile, kustomize_patches};
pub use report::ClusterReport;
pub use source_file::SourceFile;
pub use survey::ClusterReading;
