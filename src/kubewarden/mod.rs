//! The edge: Kubewarden's JSON, waPC and the cluster reads.

#[cfg(target_os = "wasi")]
mod guest;
mod reads;
mod wire;

pub use wire::{validate, validate_settings, validate_with};
