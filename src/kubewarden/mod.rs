//! The edge: Kubewarden's JSON, and waPC.

#[cfg(target_os = "wasi")]
mod guest;
mod wire;

pub use wire::{validate, validate_settings};
