//! The module behind a real API server, with everything on 127.0.0.1.
//!
//! A [`Sandbox`] owns a scratch folder and every process. In it run a [`Cluster`] (etcd and
//! kube-apiserver) and a [`PolicyServer`], which serves [`Deployment`]s rendered from `deploy/`.
//! [`PolicyServer::install`] then does the job of Kubewarden's controller: it registers the webhooks.
//! A [`Controller`] does all that for the policies which a test applies with kubectl, and audits with them.
//! [`Kubewarden`] runs the real controller and audit scanner, and a [`Witness`] shows which writes are skipped.

mod adapter;
mod cluster;
mod controller;
mod deployment;
mod http;
mod kubewarden;
mod kyverno;
mod policy_server;
mod program;
mod sandbox;
mod scanner;
mod tls;
mod webhooks;
mod witness;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

pub use cluster::Cluster;
pub use controller::Controller;
pub use deployment::{Deployment, Pair};
pub use http::{APPLY, Client, JSON, JSON_PATCH, MERGE_PATCH};
pub use kubewarden::{Audited, Kubewarden};
pub use kyverno::Kyverno;
pub use policy_server::PolicyServer;
pub use program::{Output, Program, run};
pub use sandbox::{Sandbox, free_ports, wait_until};
pub use webhooks::Installed;
pub use witness::{Offered, Witness};

/// A path relative to the repository's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// The YAML document in a file of the repository.
pub fn read_yaml(path: &str) -> Result<Value> {
    let text = std::fs::read_to_string(repository(path)).with_context(|| format!("cannot read {path}"))?;
    serde_saphyr::from_str(&text).with_context(|| format!("{path} is not valid"))
}
