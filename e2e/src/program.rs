//! The outside programs, and running one to its end.

use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A program that is looked up on PATH.
#[derive(Clone, Copy, Debug)]
pub struct Program {
    names: &'static [&'static str],
    source: &'static str,
}

#[allow(missing_docs)]
impl Program {
    pub const ETCD: Self = Self { names: &["etcd"], source: "conda-forge's package etcd" };
    pub const API_SERVER: Self =
        Self { names: &["kube-apiserver"], source: "conda-forge's package kubernetes-server" };
    pub const KUBECTL: Self = Self { names: &["kubectl"], source: "conda-forge's package kubernetes-client" };
    pub const HELM: Self = Self { names: &["helm"], source: "conda-forge's package kubernetes-helm" };
    pub const ORAS: Self = Self { names: &["oras"], source: "conda-forge's package oras" };
    pub const REGISTRY: Self =
        Self { names: &["docker-registry", "registry"], source: "Debian's package docker-registry" };
    pub const MAKE: Self = Self { names: &["make"], source: "Debian's package make" };
    pub const SHELL: Self = Self { names: &["bash"], source: "Debian's package bash" };
    pub const COMMAND: Self = Self { names: &["service-annotations"], source: "cli/, as `make e2e` does" };
    pub const KWCTL: Self = Self { names: &["kwctl"], source: "Kubewarden's releases" };
    pub const POLICY_SERVER: Self = Self { names: &["policy-server"], source: "Kubewarden's source" };
    pub const KUBEWARDEN_CONTROLLER: Self =
        Self { names: &["kubewarden-controller"], source: "Kubewarden's source" };
    pub const KYVERNO: Self = Self { names: &["kyverno-admission-controller"], source: "Kyverno's source" };
    pub const AUDIT_SCANNER: Self = Self { names: &["audit-scanner"], source: "Kubewarden's source" };
}

impl Program {
    /// Where the program is, or an error that says how to get it.
    pub fn find(self) -> Result<PathBuf> {
        self.names.iter().find_map(|name| which::which(name).ok()).with_context(|| {
            format!("{} is not on PATH: install it from {}", self.names.join(" or "), self.source)
        })
    }

    /// One error that names every missing program.
    pub fn require(programs: &[Self]) -> Result<()> {
        let missing: Vec<_> =
            programs.iter().filter_map(|program| program.find().err()).map(|e| e.to_string()).collect();
        ensure!(missing.is_empty(), "{}\ndocs/releasing.md has the commands.", missing.join("\n"));
        Ok(())
    }
}

/// What a finished program printed.
#[derive(Debug)]
#[must_use]
pub struct Output {
    command: String,
    success: bool,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Output {
    /// The output, if the program succeeded.
    pub fn succeeded(self) -> Result<Self> {
        ensure!(self.success, "{} failed:\n{}{}", self.command, self.stdout, self.stderr);
        Ok(self)
    }

    /// The standard error, if the program failed.
    pub fn failed(self) -> Result<String> {
        ensure!(!self.success, "{} should have failed:\n{}{}", self.command, self.stdout, self.stderr);
        Ok(self.stderr)
    }
}

/// Runs a command to its end, with `input` on its standard input.
pub fn run(command: &mut Command, input: &str) -> Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let description =
        format!("{} {:?}", command.get_program().display(), command.get_args().collect::<Vec<_>>());
    let output = command.stdin(stdin).output().with_context(|| format!("cannot start {description}"))?;
    Ok(Output {
        command: description,
        success: output.status.success(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    })
}
