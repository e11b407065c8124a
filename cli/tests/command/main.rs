//! The real binary.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod api_server;
mod approvals;
mod check;
mod cluster;
mod entrances;
mod examples;
mod explain;
mod exposure;
mod fix;
mod folders;
mod formats;
mod in_place;
mod init;
mod init_approvals;
mod init_network;
mod input;
mod kustomize;
mod library;
mod manifest;
mod namespaces;
mod partial;
mod policy;
mod reference;
mod report;
mod report_approvals;
mod report_network;
mod rewrite;
mod silent_passes;
mod stored;
mod support;
mod test;
mod wrong_types;
mod yaml_slips;

use support::*;

/// No kustomize, kubectl or git is on it. The tests that need them are in `../kustomize`.
fn path() -> std::ffi::OsString {
    repository("cli/tests/command").into()
}
