//! What answers the webhooks: Kubewarden's policy-server if it is on PATH, else the adapter.

use std::fs;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::tls::Identity;
use crate::{
    Client, Cluster, Deployment, JSON, Program, Sandbox, adapter, free_ports, read_yaml, repository, run,
};

/// A server that runs `annotated-policy.wasm` for a fixed set of deployments. Dropping it stops it.
pub struct PolicyServer {
    /// Which server it is, for reports.
    pub description: String,
    pub(crate) client: Client,
    pub(crate) certificate: String,
    _sandbox: Sandbox,
}

impl PolicyServer {
    /// Starts the server, which reads `cluster`. Invalid settings in any deployment are an error.
    pub fn start(cluster: &Cluster, deployments: &[&Deployment]) -> Result<Self> {
        let sandbox = cluster.sandbox.inner()?;
        let module =
            fs::read(repository("annotated-policy.wasm")).context("run `make annotated-policy.wasm`")?;
        let identity = Identity::generate(&sandbox, "policy-server")?;
        let (port, description) = if Program::POLICY_SERVER.find().is_ok() {
            let version =
                run(sandbox.command(Program::POLICY_SERVER)?.arg("--version"), "")?.succeeded()?.stdout;
            let version = version.lines().next().unwrap_or_default().to_owned();
            (start_kubewarden(&sandbox, cluster, &module, deployments, &identity)?, version)
        } else {
            let description = "the test adapter (policy-server is not on PATH)".to_owned();
            (adapter::start(&sandbox, cluster, &module, deployments, &identity)?, description)
        };
        Ok(Self {
            description,
            client: Client::trusting(port, &identity.pem, None)?,
            certificate: identity.pem,
            _sandbox: sandbox,
        })
    }

    /// The admission response to a request that arrives as the audit scanner's do.
    pub fn audit(&self, deployment: &Deployment, request: &Value) -> Result<Value> {
        let review = self.client.send(
            "POST",
            &format!("/audit/{}", deployment.id),
            JSON,
            &json!({"request": request}),
        )?;
        review.get("response").cloned().context("the review has no response")
    }
}

fn start_kubewarden(
    sandbox: &Sandbox,
    cluster: &Cluster,
    module: &[u8],
    deployments: &[&Deployment],
    identity: &Identity,
) -> Result<u16> {
    let module = format!("file://{}", sandbox.write("served.wasm", module)?.display());
    // The controller grants `*`. The declared ones show that the declaration is complete.
    let metadata = read_yaml("metadata.yml")?;
    let capabilities = metadata.get("hostCapabilities");
    let policies: Map<_, _> = deployments
        .iter()
        .map(|Deployment { id, mutating, settings, context_aware_resources, .. }| {
            let policy = json!({
                "module": module,
                "allowedToMutate": mutating,
                "settings": settings,
                "contextAwareResources": context_aware_resources,
                "hostCapabilities": capabilities,
            });
            (id.clone(), policy)
        })
        .collect();
    sandbox.write("policies.yml", serde_json::to_vec(&policies)?)?;
    // Without a trust file, policy-server asks Sigstore's public servers for one.
    sandbox.write("no-trust.json", "{}")?;

    let [port, probe_port] = free_ports()?;
    let mut command = sandbox.command(Program::POLICY_SERVER)?;
    command
        .args([
            "--addr=127.0.0.1",
            &format!("--port={port}"),
            &format!("--readiness-probe-port={probe_port}"),
        ])
        .args(["--policies=policies.yml", "--sigstore-trust-config=no-trust.json", "--log-level=warn"])
        .env("KUBECONFIG", &cluster.reader_kubeconfig)
        .arg("--cert-file")
        .arg(&identity.certificate_file)
        .arg("--key-file")
        .arg(&identity.key_file);
    let probe = Client::plain(probe_port);
    sandbox.serve("policy-server", &mut command, || probe.answers("/readiness"))?;
    Ok(port)
}
