//! All the prose about findings.

mod ceiling;
mod checks;
mod digest;
mod exposure;
mod sentence;
mod words;

pub use digest::{Digest, digest};
