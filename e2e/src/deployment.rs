//! The ClusterAdmissionPolicies that `deploy/` renders, or that a text holds.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Program, Sandbox, read_yaml, repository, run};

/// What the controller and the policy server read from one ClusterAdmissionPolicy.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub struct Deployment {
    /// Its name in the policy server, and that of its webhook configuration.
    #[serde(skip)]
    pub id: String,
    /// Whether it may change objects.
    pub mutating: bool,
    /// The policy's settings.
    pub settings: Value,
    pub(crate) background_audit: bool,
    /// Which resources it is sent.
    pub rules: Value,
    pub(crate) failure_policy: Value,
    pub(crate) namespace_selector: Value,
    /// Which writes to those it is sent.
    pub match_conditions: Value,
    #[serde(default)]
    pub(crate) context_aware_resources: Vec<Value>,
}

impl Deployment {
    /// The mutating policy and then its twin, from YAML documents.
    pub fn read_pair(text: &str) -> Result<[Self; 2]> {
        let resources: Vec<Resource> = serde_saphyr::from_multiple(text)?;
        let [mutating, twin] = <[Resource; 2]>::try_from(resources)
            .map_err(|_| anyhow!("these should be two policies:\n{text}"))?
            .map(Self::from);
        ensure!(
            mutating.mutating && !twin.mutating,
            "these should be a mutating policy, then its twin:\n{text}"
        );
        Ok([mutating, twin])
    }

    /// The same deployment, for one namespace only.
    pub fn confined_to(&self, namespace: &str) -> Self {
        Self {
            namespace_selector: json!({"matchLabels": {"kubernetes.io/metadata.name": namespace}}),
            ..self.clone()
        }
    }
}

/// A copy of `deploy/` that was edited as a user would edit it.
#[derive(Debug)]
pub struct Pair {
    /// Where the copy is.
    pub folder: PathBuf,
    /// The deployment that repairs.
    pub mutating: Deployment,
    /// The one that validates.
    pub twin: Deployment,
}

impl Pair {
    /// Renders `deploy/` with these settings, and with the commented-out patches in `extras` switched on.
    pub fn render(sandbox: &Sandbox, name: &str, settings: &Value, extras: &[&str]) -> Result<Self> {
        let copy = |file: &str, content: String| sandbox.write(&format!("deploy/{name}/{file}"), content);
        for entry in fs::read_dir(repository("deploy"))? {
            let entry = entry?;
            copy(&entry.file_name().to_string_lossy(), fs::read_to_string(entry.path())?)?;
        }

        let mut policy = read_yaml("deploy/policy.yaml")?;
        policy
            .pointer_mut("/spec/settings")
            .context("deploy/policy.yaml has no settings")?
            .clone_from(settings);
        copy("policy.yaml", serde_saphyr::to_string(&policy)?)?;

        let mut kustomization = fs::read_to_string(repository("deploy/kustomization.yaml"))?;
        for extra in extras {
            let commented = format!("# - {{path: {extra},");
            ensure!(kustomization.contains(&commented), "deploy/kustomization.yaml does not offer {extra}");
            kustomization = kustomization.replace(&commented, commented.trim_start_matches("# "));
        }
        copy("kustomization.yaml", format!("{kustomization}namePrefix: {name}-\n"))?;

        let folder = sandbox.path(&format!("deploy/{name}"));
        let rendered =
            run(sandbox.command(Program::KUBECTL)?.arg("kustomize").arg(&folder), "")?.succeeded()?;
        let [mutating, twin] = Deployment::read_pair(&rendered.stdout)?;
        Ok(Self { folder, mutating, twin })
    }

    /// Both deployments.
    pub fn both(&self) -> [&Deployment; 2] {
        [&self.mutating, &self.twin]
    }
}

/// A ClusterAdmissionPolicy.
#[derive(Deserialize)]
pub(crate) struct Resource {
    metadata: Metadata,
    spec: Deployment,
}

impl From<Resource> for Deployment {
    fn from(Resource { metadata, spec }: Resource) -> Self {
        Self { id: format!("clusterwide-{}", metadata.name), ..spec }
    }
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
}
