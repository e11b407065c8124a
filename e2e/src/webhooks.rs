//! Webhook configurations, as Kubewarden's controller makes them.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Cluster, Deployment, JSON, PolicyServer, wait_until};

/// Webhooks that are in force until this is dropped.
#[must_use]
pub struct Installed<'a> {
    cluster: &'a Cluster,
    deployments: Vec<Deployment>,
}

impl PolicyServer {
    /// Registers deployments that this server runs, and waits until the API server calls them.
    pub fn install<'a>(&self, cluster: &'a Cluster, deployments: &[&Deployment]) -> Result<Installed<'a>> {
        let mut installed = Installed { cluster, deployments: Vec::new() };
        for &deployment in deployments {
            cluster.api.send("POST", &collection(deployment), JSON, &self.configuration(deployment))?;
            installed.deployments.push(deployment.clone());
            wait_until(&format!("{} is in force", deployment.id), || in_force(cluster, deployment))?;
        }
        Ok(installed)
    }

    fn configuration(&self, deployment: &Deployment) -> Value {
        let client =
            client_config(&format!("{}/validate/{}", self.client.url, deployment.id), &self.certificate);
        let policy = json!({
            "name": format!("{}.kubewarden.admission", deployment.id),
            "clientConfig": client,
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "rules": deployment.rules,
            "failurePolicy": deployment.failure_policy,
            "namespaceSelector": deployment.namespace_selector,
            "matchConditions": deployment.match_conditions,
        });
        // The API server does not say when it has loaded a configuration. This second webhook shows it:
        // its condition cannot be evaluated, which refuses a marked ConfigMap without any call.
        let probe = json!({
            "name": "probe.e2e.test",
            "clientConfig": client,
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE"]}],
            "objectSelector": {"matchLabels": {"probe": deployment.id}},
            "matchConditions": [{"name": "probe", "expression": format!("object.{PROBE_FIELD} == 1")}],
        });
        json!({"metadata": {"name": deployment.id}, "webhooks": [policy, probe]})
    }
}

impl Drop for Installed<'_> {
    fn drop(&mut self) {
        for deployment in &self.deployments {
            let removed = self.cluster.api.delete(&format!("{}/{}", collection(deployment), deployment.id));
            let gone = || Ok(!in_force(self.cluster, deployment)?);
            if let Err(error) = removed.and_then(|()| wait_until("the webhook is gone", gone)) {
                eprintln!("cannot remove {}: {error:#}", deployment.id);
            }
        }
    }
}

const PROBE_FIELD: &str = "configurationIsLoaded";

pub(crate) fn client_config(url: &str, certificate: &str) -> Value {
    json!({"url": url, "caBundle": BASE64_STANDARD.encode(certificate)})
}

pub(crate) fn collection(deployment: &Deployment) -> String {
    let phase = if deployment.mutating { "mutating" } else { "validating" };
    format!("/apis/admissionregistration.k8s.io/v1/{phase}webhookconfigurations")
}

fn in_force(cluster: &Cluster, deployment: &Deployment) -> Result<bool> {
    let marked = json!({"metadata": {"name": "probe", "labels": {"probe": deployment.id}}});
    match cluster.api.send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", JSON, &marked) {
        Ok(_) => Ok(false),
        Err(error) if format!("{error:#}").contains(PROBE_FIELD) => Ok(true),
        Err(error) => Err(error),
    }
}
