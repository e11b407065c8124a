//! Everything that follows from `metadata.yml`: the annotated module, and the generated files.

mod annotate;
mod generate;
mod metadata;

pub use annotate::{SECTION, annotate, embedded_metadata};
pub use generate::generated_files;
pub use metadata::{Metadata, Release};
