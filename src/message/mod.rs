//! All the prose about findings.

mod ceiling;
mod checks;
mod digest;
mod exposure;
mod sentence;
mod unjudged;
mod words;

pub use digest::{Digest, digest};
pub use exposure::UNSUBSTITUTED;
