//! Finds and reads the manifests and the stored objects.

mod applied;
mod cluster;
mod deployers;
mod file;
mod git;
mod helm;
mod ingress_class;
mod kustomize;
mod parallel;
mod paths;
mod resource;
mod search;
mod sniff;
mod walk;

pub use cluster::{KnownCluster, Write};
pub use file::Input;
pub use kustomize::{Build, Builder};
pub(crate) use parallel::in_parallel;
pub use resource::{Position, Resource, Section, contradictions};
pub use search::Search;
