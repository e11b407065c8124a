//! Runs a Kubewarden policy the way policy-server does: in wasmtime, on a fresh instance per call.
//!
//! A [`Policy`] is a compiled module. [`Policy::call`] exchanges bytes with it and counts what that
//! cost; [`Policy::validate`] and [`Policy::validate_settings`] do the same with JSON.

mod admission;
mod policy;
mod wapc;

pub use admission::{Reply, SettingsReply, payload, request};
pub use policy::{Call, MEMORY_LIMIT, Policy};
