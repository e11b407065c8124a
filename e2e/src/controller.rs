//! A stand-in for Kubewarden's controller: it puts the ClusterAdmissionPolicies of a cluster into force.

use std::{env, fs};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::deployment::Resource;
use crate::{Cluster, Deployment, Installed, MERGE_PATCH, PolicyServer, Program, run, wait_until};

pub(crate) const POLICIES: &str = "/apis/policies.kubewarden.io/v1/clusteradmissionpolicies";

/// It acts only when told to, and runs `annotated-policy.wasm` whichever module a policy names.
pub struct Controller<'a> {
    cluster: &'a Cluster,
    deployments: Vec<Deployment>,
    webhooks: Option<Installed<'a>>,
    server: Option<PolicyServer>,
}

impl<'a> Controller<'a> {
    /// Defines the kind: by the file that `KUBEWARDEN_CRD` names, or else without a schema.
    pub fn start(cluster: &'a Cluster) -> Result<Self> {
        let definition = match env::var_os("KUBEWARDEN_CRD") {
            Some(file) => fs::read_to_string(file).context("cannot read KUBEWARDEN_CRD")?,
            None => include_str!("../fixtures/any-policy.crd.yaml").to_owned(),
        };
        run(cluster.command(Program::KUBECTL)?.args(["create", "-f", "-"]), &definition)?
            .succeeded()
            .map(drop)?;
        wait_until("kubectl knows the kind", || {
            let listed =
                run(cluster.command(Program::KUBECTL)?.args(["get", "clusteradmissionpolicies"]), "")?;
            Ok(listed.succeeded().is_ok())
        })?;
        Ok(Self { cluster, deployments: Vec::new(), webhooks: None, server: None })
    }

    /// If the stored policies have changed, serves and registers them, and marks them as active.
    pub fn reconcile(&mut self) -> Result<()> {
        let policies = &stored_policies(self.cluster)?;
        let read = |policy| Ok(Resource::deserialize(policy)?.into());
        let deployments: Vec<Deployment> = policies.iter().map(read).collect::<Result<_>>()?;
        if deployments == self.deployments {
            return Ok(());
        }

        self.webhooks = None;
        let all = Vec::from_iter(&deployments);
        let server = self.server.insert(PolicyServer::start(self.cluster, &all)?);
        self.webhooks = Some(server.install(self.cluster, &all)?);
        self.deployments = deployments;
        for policy in policies {
            let name = policy.pointer("/metadata/name").and_then(Value::as_str).context("no name")?;
            let active = json!({"status": {"policyStatus": "active"}});
            self.cluster.api.send("PATCH", &format!("{POLICIES}/{name}/status"), MERGE_PATCH, &active)?;
        }
        Ok(())
    }

    /// The stored objects that the audit scanner would fail, each as `Kind namespace/name`.
    pub fn audit(&self) -> Result<Vec<String>> {
        let server = self.server.as_ref().context("no policy server runs")?;
        let audited = self.deployments.iter().filter(|deployment| deployment.background_audit);
        Ok(audited
            .map(|deployment| server.scan(self.cluster, deployment))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// Ends the policy server, and leaves its webhooks registered.
    pub fn stop_policy_server(&mut self) {
        self.server = None;
    }
}

pub(crate) fn stored_policies(cluster: &Cluster) -> Result<Vec<Value>> {
    cluster
        .api
        .get(POLICIES)?
        .get("items")
        .and_then(Value::as_array)
        .cloned()
        .context("the list has no items")
}
