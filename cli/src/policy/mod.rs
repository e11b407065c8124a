//! Reads the settings and the Kubewarden policy around them, and writes such policies.

mod generate;
mod scope;
mod settings_file;

pub use generate::{PolicyManifests, PolicyOptions, is_derived, kustomize_patches, stale};
pub use scope::{PolicyScope, Reach};
pub use settings_file::SettingsFile;
