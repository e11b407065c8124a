//! Kyverno's admission controller, which the benchmark gives the same job as the policy.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{Cluster, Program, Sandbox, free_ports};

/// A running controller, which registers its own webhooks. Dropping it stops it.
pub struct Kyverno {
    _sandbox: Sandbox,
}

impl Kyverno {
    /// The folder of Kyverno's CRDs, if that and the program are there. The error says what is not.
    pub fn find() -> Result<PathBuf> {
        Program::KYVERNO.find()?;
        env::var_os("KYVERNO_CRDS").map(PathBuf::from).context("KYVERNO_CRDS names no folder")
    }

    /// Starts it without reports, events, metrics or a verbose log, which would cost it time. It asks nothing of registries or Sigstore.
    pub fn start(cluster: &Cluster) -> Result<Self> {
        let sandbox = cluster.sandbox.inner()?;
        cluster.define_kinds(&Self::find()?)?;
        cluster.ensure_namespace("kyverno")?;
        let [port] = free_ports()?;
        let mut command = cluster.command(Program::KYVERNO)?;
        command
            .arg("--kubeconfig")
            .arg(&cluster.kubeconfig)
            .args([format!("--serverIP=127.0.0.1:{port}"), format!("--webhookServerPort={port}")])
            .args([
                "--webhookServerHost=127.0.0.1",
                "--controllerRuntimeMetricsAddress=0",
                "--disableMetrics",
            ])
            .args(["--enableTracing=false", "--enableTuf=false", "--registryCredentialHelpers="])
            .args([
                "--admissionReports=false",
                "--enableReporting=",
                "--omitEvents=PolicyApplied,PolicySkipped",
            ])
            .args(["--caSecretName=ca", "--tlsSecretName=tls", "--v=0"])
            .args(["--backgroundServiceAccountName=background", "--reportsServiceAccountName=reports"])
            .envs([("KYVERNO_NAMESPACE", "kyverno"), ("KYVERNO_SERVICEACCOUNT_NAME", "kyverno")])
            .envs([("KYVERNO_DEPLOYMENT", "kyverno"), ("KYVERNO_POD_NAME", "kyverno")])
            .envs([("INIT_CONFIG", "kyverno"), ("METRICS_CONFIG", "kyverno-metrics")]);
        let webhooks = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
        sandbox.serve("kyverno", &mut command, || {
            cluster.api.answers(&format!("{webhooks}/kyverno-resource-mutating-webhook-cfg"))
        })?;
        Ok(Self { _sandbox: sandbox })
    }
}
