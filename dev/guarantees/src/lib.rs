//! Random settings and update histories, and what must hold for all of them.
//!
//! [`Dice`] turns bytes into a [`History`]: seeded bytes in the property tests, and the fuzzer's
//! own in `fuzz/`. Each function in [`properties`] panics if its guarantee fails on one.
#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a panic is how these checks fail")]

mod dice;
mod generate;
mod history;
pub mod properties;

pub use dice::Dice;
pub use history::{History, Step};
