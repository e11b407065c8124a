//! The edge: Kubewarden's JSON, waPC and the cluster reads.

#[cfg(target_os = "wasi")]
mod guest;
#[cfg(any(target_os = "wasi", test))]
mod heap;
#[cfg(any(target_os = "wasi", test))]
mod memcmp;
mod reads;
mod wire;

pub use wire::{validate, validate_settings, validate_with};
