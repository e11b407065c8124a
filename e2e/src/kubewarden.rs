//! Kubewarden's own controller and audit scanner.
//!
//! There is no kubelet, so the policy server's Pod is only written down. The controller's webhooks name a Service
//! that has no endpoints: a write that they are sent fails, and one that they skip is stored.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::controller::{POLICIES, stored_policies};
use crate::tls::Identity;
use crate::webhooks::{client_config, collection};
use crate::{
    APPLY, Client, Cluster, Deployment, JSON, MERGE_PATCH, PolicyServer, Program, Sandbox, free_ports,
    repository, run, wait_until,
};

const NAMESPACE: &str = "kubewarden";
/// The name of everything that the controller makes for the PolicyServer `default`.
const SERVER: &str = "policy-server-default";

/// A running controller, with the PolicyServer `default`. Dropping it stops it.
pub struct Kubewarden<'c> {
    cluster: &'c Cluster,
    sandbox: Sandbox,
}

/// One result of an audit.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Audited {
    /// `Kind namespace/name`.
    pub object: String,
    /// `pass`, `fail` or `error`.
    pub result: String,
    /// The denial, if there is one.
    pub message: String,
}

impl<'c> Kubewarden<'c> {
    /// The folder of Kubewarden's CRDs, if that and both programs are there. The error says what is not.
    pub fn find() -> Result<PathBuf> {
        Program::KUBEWARDEN_CONTROLLER.find().and(Program::AUDIT_SCANNER.find())?;
        env::var_os("KUBEWARDEN_CRDS").map(PathBuf::from).context("KUBEWARDEN_CRDS names no folder")
    }

    /// Installs Kubewarden as its charts would, with the webhooks by which it checks policies.
    pub fn start(cluster: &'c Cluster) -> Result<Self> {
        let kubewarden = Self { cluster, sandbox: cluster.sandbox.inner()? };
        cluster.define_kinds(&Self::find()?)?;
        cluster.define_kinds(&repository("e2e/fixtures/any-report.crd.yaml"))?;
        cluster.ensure_namespace(NAMESPACE)?;
        let identity = Identity::generate(&kubewarden.sandbox, "k8s-webhook-server/serving-certs/tls")?;
        kubewarden.write_secrets(&identity)?;
        kubewarden.start_controller(&identity)?;
        let server = json!({
            "apiVersion": "policies.kubewarden.io/v1",
            "kind": "PolicyServer",
            "metadata": {"name": "default"},
            "spec": {"image": "registry.example.com/never-pulled", "replicas": 1},
        });
        cluster.api.send("POST", "/apis/policies.kubewarden.io/v1/policyservers", JSON, &server)?;
        Ok(kubewarden)
    }

    /// With a certificate for the policy server already there, the controller needs no key to sign one.
    fn write_secrets(&self, identity: &Identity) -> Result<()> {
        let served = json!({"tls.crt": identity.pem, "tls.key": fs::read_to_string(&identity.key_file)?});
        for (name, data) in [("kubewarden-ca", json!({"ca.crt": identity.pem})), (SERVER, served)] {
            let metadata = json!({"name": name, "annotations": {"kubewarden.io/cert-format-version": "1"}});
            let secret = json!({"metadata": metadata, "stringData": data});
            self.cluster.api.send(
                "POST",
                &format!("/api/v1/namespaces/{NAMESPACE}/secrets"),
                JSON,
                &secret,
            )?;
        }
        Ok(())
    }

    fn start_controller(&self, identity: &Identity) -> Result<()> {
        let [port] = free_ports()?;
        let mut command = self.cluster.command(Program::KUBEWARDEN_CONTROLLER)?;
        // Metrics and tracing are off unless asked for. It looks for its certificate under TMPDIR.
        command
            .args(["--metrics-bind-address=0", "--health-probe-bind-address=0"])
            .args([format!("--deployments-namespace={NAMESPACE}"), format!("--webhook-server-port={port}")])
            .env("TMPDIR", self.sandbox.path(""));
        let path = |verb: &str| format!("/{verb}-policies-kubewarden-io-v1-clusteradmissionpolicy");
        let client = Client::trusting(port, &identity.pem, None)?;
        self.sandbox.serve("kubewarden-controller", &mut command, || client.answers(&path("validate")))?;

        for (phase, verb) in [("mutating", "mutate"), ("validating", "validate")] {
            let rule = json!({
                "apiGroups": ["policies.kubewarden.io"],
                "apiVersions": ["v1"],
                "resources": ["clusteradmissionpolicies"],
                "operations": ["CREATE", "UPDATE"],
            });
            let webhook = json!({
                "name": format!("{verb}.controller.test"),
                "clientConfig": client_config(&format!("{}{}", client.url, path(verb)), &identity.pem),
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "rules": [rule],
            });
            let configurations =
                format!("/apis/admissionregistration.k8s.io/v1/{phase}webhookconfigurations");
            let configuration = json!({"metadata": {"name": "kubewarden-controller"}, "webhooks": [webhook]});
            self.cluster.api.send("POST", &configurations, JSON, &configuration)?;
        }
        let without_rules = json!({
            "apiVersion": "policies.kubewarden.io/v1",
            "kind": "ClusterAdmissionPolicy",
            "metadata": {"name": "probe"},
            "spec": {"module": "registry://registry.example.com/never-pulled", "mutating": false, "rules": []},
        });
        wait_until("the controller checks policies", || {
            let sent = self.cluster.api.send("POST", &format!("{POLICIES}?dryRun=All"), JSON, &without_rules);
            Ok(sent.is_err_and(|error| format!("{error:#}").contains("validate.controller.test")))
        })
    }

    /// Plays the policy server's rollout until the controller calls every stored policy active.
    pub fn activate(&self) -> Result<()> {
        let labels = json!({"kubewarden/policy-server": "default", "pod-template-hash": "only"});
        let spec = json!({"containers": [{"name": "server", "image": "registry.example.com/never-pulled"}]});
        let apply = |path: &str, object: Value| {
            self.cluster.api.send("PATCH", &format!("{path}?fieldManager=e2e"), APPLY, &object)
        };
        let pod = format!("/api/v1/namespaces/{NAMESPACE}/pods/{SERVER}");
        apply(
            &pod,
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": SERVER, "labels": labels}, "spec": spec}),
        )?;
        let ready = json!({"status": {"conditions": [{"type": "Ready", "status": "True"}]}});
        self.cluster.api.send("PATCH", &format!("{pod}/status"), MERGE_PATCH, &ready)?;

        wait_until("the policies are active", || {
            let Some(configuration) = self.configuration()? else { return Ok(false) };
            let version = configuration.pointer("/metadata/resourceVersion");
            let replica_set = json!({
                "apiVersion": "apps/v1",
                "kind": "ReplicaSet",
                "metadata": {"name": SERVER, "labels": labels, "annotations": {"kubewarden/config-version": version}},
                "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}},
            });
            apply(&format!("/apis/apps/v1/namespaces/{NAMESPACE}/replicasets/{SERVER}"), replica_set)?;
            let policies = stored_policies(self.cluster)?;
            Ok(policies.iter().all(|it| it.pointer("/status/policyStatus").is_some_and(|it| it == "active")))
        })
    }

    fn configuration(&self) -> Result<Option<Value>> {
        self.cluster.api.find(&format!("/api/v1/namespaces/{NAMESPACE}/configmaps/{SERVER}"))
    }

    /// The webhook that the controller made for a policy.
    pub fn webhook(&self, policy: &Deployment) -> Result<Value> {
        let configuration = self.cluster.api.get(&format!("{}/{}", collection(policy), policy.id))?;
        configuration.pointer("/webhooks/0").cloned().context("the configuration has no webhook")
    }

    /// What the controller tells the policy server of a policy.
    pub fn served(&self, policy: &Deployment) -> Result<Value> {
        let configuration = self.configuration()?.context("the policy server has no ConfigMap")?;
        let text =
            configuration.pointer("/data/policies.yml").and_then(Value::as_str).context("no policies.yml")?;
        serde_json::from_str::<Value>(text)?.get(&policy.id).cloned().context("the policy is not served")
    }

    /// Runs the scanner on one namespace, against a server of the stored policies. Returns what the stored reports then say.
    pub fn audit(&self, server: &PolicyServer, namespace: &str) -> Result<Vec<Audited>> {
        let mut command = self.cluster.command(Program::AUDIT_SCANNER)?;
        command
            .args(["--report-kind=policyreport", "--loglevel=warning", "--namespace", namespace])
            .args([
                "--kubewarden-namespace",
                NAMESPACE,
                "--policy-server-url",
                &server.client.url,
                "--extra-ca",
            ])
            .arg(self.sandbox.write("policy-server.crt", &server.certificate)?);
        run(&mut command, "")?.succeeded().map(drop)?;
        let path = format!("/apis/wgpolicyk8s.io/v1alpha2/namespaces/{namespace}/policyreports");
        let reports: Reports = serde_json::from_value(self.cluster.api.get(&path)?)?;
        let mut audited = Vec::new();
        for Report { scope: Scope { kind, name }, results } in reports.items {
            audited.extend(results.into_iter().map(|Outcome { result, message }| Audited {
                object: format!("{kind} {namespace}/{name}"),
                result,
                message,
            }));
        }
        audited.sort();
        Ok(audited)
    }
}

#[derive(Deserialize)]
struct Reports {
    items: Vec<Report>,
}

#[derive(Deserialize)]
struct Report {
    scope: Scope,
    #[serde(default)]
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Scope {
    kind: String,
    name: String,
}

#[derive(Deserialize)]
struct Outcome {
    result: String,
    #[serde(default)]
    message: String,
}
