//! The built module in wasmtime, on a fresh instance for every request.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod checks;
mod controllers;
mod docs;
mod layout;
mod limits;
mod providers;
mod requests;
mod roles;
mod rules;
mod settings;
mod stored_formats;
mod support;
mod updates;
