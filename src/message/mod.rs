//! All the prose about findings.

mod checks;
mod digest;
#[allow(dead_code)]
mod exposure;
mod sentence;
mod words;

pub use digest::{Digest, digest};
