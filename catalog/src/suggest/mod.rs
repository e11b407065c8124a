//! Finds the key that an author meant by one that no provider reads.

mod distance;
mod fingerprint;
mod near_miss;
mod opposites;
mod wrong_prefix;

pub(crate) use distance::distance;
pub use near_miss::{likely_key, near_miss};
pub use opposites::are_opposites;
pub use wrong_prefix::mistaken_key;
