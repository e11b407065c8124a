//! The built module in wasmtime, on a fresh instance for every request.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod advice;
mod approvals;
mod checks;
mod controllers;
mod docs;
mod every_message;
mod exposure;
mod guarantees;

mod layers;
mod library;
mod limits;
mod log;
mod messages;
mod more_verbs;
mod namespaces;
mod providers;
mod requests;
mod roles;
mod rules;
mod settings;
mod stored_formats;
mod support;
mod updates;
mod worked_examples;
