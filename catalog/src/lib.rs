//! catalog

pub mod glob;
