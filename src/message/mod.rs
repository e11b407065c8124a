//! All the prose about findings.

mod ceiling;
mod checks;
mod digest;
mod exposure;
mod held_back;
mod redundancy;
mod sentence;
mod unjudged;
mod words;

pub use digest::{Digest, digest};
pub use exposure::UNSUBSTITUTED;
pub use redundancy::mark_redundant;
