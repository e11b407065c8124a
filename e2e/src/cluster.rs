//! etcd and kube-apiserver. There are no controllers and no nodes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::json;

use crate::tls::Identity;
use crate::{APPLY, Client, JSON, Program, Sandbox, free_ports, run, wait_until};

/// A running API server.
pub struct Cluster {
    /// The sandbox that it runs in.
    pub sandbox: Arc<Sandbox>,
    /// A client with an administrator's rights.
    pub api: Client,
    pub(crate) kubeconfig: PathBuf,
    /// A policy server's rights, and no more than docs/operating.md asks for.
    pub(crate) reader: Client,
    pub(crate) reader_kubeconfig: PathBuf,
}

const READER: &str = "policy-server";

impl Cluster {
    /// Starts the servers, giving kube-apiserver `extra_flags` too.
    pub fn start(sandbox: &Arc<Sandbox>, extra_flags: &[&str]) -> Result<Self> {
        let etcd_url = start_etcd(sandbox)?;
        let [port] = free_ports()?;
        let identity = Identity::generate(sandbox, "kube-apiserver")?;
        let [token, reader_token] = [random_token()?, random_token()?];
        let api = Client::trusting(port, &identity.pem, Some(&token))?;

        let mut command = sandbox.command(Program::API_SERVER)?;
        command
            .args([
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
            ])
            .args([format!("--secure-port={port}"), format!("--etcd-servers={etcd_url}")])
            .args(["--service-cluster-ip-range=10.96.0.0/16", "--service-account-issuer=e2e"])
            .args(["--authorization-mode=RBAC", "--anonymous-auth=false"])
            // No controller creates the default service account that this plugin wants for a Pod.
            .arg("--disable-admission-plugins=ServiceAccount")
            // A webhook that names a Service is then looked for among its endpoints, and no cluster IP is dialled.
            .arg("--enable-aggregator-routing")
            .args(extra_flags);
        let tokens = sandbox.write(
            "tokens.csv",
            format!("{token},admin,admin,system:masters\n{reader_token},{READER},{READER}\n"),
        )?;
        for (flag, file) in [
            ("--token-auth-file", &tokens),
            ("--tls-cert-file", &identity.certificate_file),
            ("--tls-private-key-file", &identity.key_file),
            ("--service-account-key-file", &identity.public_key_file),
            ("--service-account-signing-key-file", &identity.key_file),
        ] {
            command.arg(flag).arg(file);
        }
        sandbox.serve("kube-apiserver", &mut command, || {
            api.answers("/readyz") && api.answers("/api/v1/namespaces/default/services/kubernetes")
        })?;

        let kubeconfig = |user: &str, token: &str| {
            let content = json!({
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "e2e", "cluster": {"server": api.url, "certificate-authority": identity.certificate_file}}],
                "users": [{"name": user, "user": {"token": token}}],
                "contexts": [{"name": "e2e", "context": {"cluster": "e2e", "user": user}}],
                "current-context": "e2e",
            });
            sandbox.write(&format!("{user}.kubeconfig"), content.to_string())
        };
        let cluster = Self {
            sandbox: Arc::clone(sandbox),
            kubeconfig: kubeconfig("admin", &token)?,
            reader: Client::trusting(port, &identity.pem, Some(&reader_token))?,
            reader_kubeconfig: kubeconfig(READER, &reader_token)?,
            api,
        };
        cluster.authorise_reader()?;
        Ok(cluster)
    }

    fn authorise_reader(&self) -> Result<()> {
        let rbac = "/apis/rbac.authorization.k8s.io/v1";
        let review = json!({"apiGroups": ["authorization.k8s.io"], "resources": ["subjectaccessreviews"], "verbs": ["create"]});
        let read = json!({"apiGroups": [""], "resources": ["namespaces", "services"], "verbs": ["get", "list", "watch"]});
        let role = json!({"metadata": {"name": READER}, "rules": [read, review]});
        self.api.send("POST", &format!("{rbac}/clusterroles"), JSON, &role)?;
        let binding = json!({
            "metadata": {"name": READER},
            "roleRef": {"kind": "ClusterRole", "name": READER},
            "subjects": [{"kind": "User", "name": READER}],
        });
        self.api.send("POST", &format!("{rbac}/clusterrolebindings"), JSON, &binding)?;
        wait_until("the role is in force", || Ok(self.reader.answers("/api/v1/services")))
    }

    /// A command that sees this cluster, and no other.
    pub fn command(&self, program: Program) -> Result<Command> {
        let mut command = self.sandbox.command(program)?;
        command.env("KUBECONFIG", &self.kubeconfig);
        Ok(command)
    }

    /// Makes sure that a namespace exists.
    pub fn ensure_namespace(&self, name: &str) -> Result<()> {
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        self.api
            .send("PATCH", &format!("/api/v1/namespaces/{name}?fieldManager=e2e"), APPLY, &namespace)
            .map(drop)
    }

    /// Creates the CRDs of a file, or all under a folder, and waits until they are served.
    pub(crate) fn define_kinds(&self, path: &Path) -> Result<()> {
        for verb in [&["create"][..], &["wait", "--for=condition=Established", "--timeout=4m"]] {
            let mut kubectl = self.command(Program::KUBECTL)?;
            run(kubectl.args(verb).args(["--recursive", "-f"]).arg(path), "")?.succeeded().map(drop)?;
        }
        Ok(())
    }

    /// kube-apiserver's version.
    pub fn version(&self) -> Result<String> {
        Ok(self
            .api
            .get("/version")?
            .get("gitVersion")
            .and_then(|v| v.as_str())
            .unwrap_or_default()
            .to_owned())
    }
}

fn start_etcd(sandbox: &Sandbox) -> Result<String> {
    let (client, peer) =
        free_ports().map(|[client, peer]| (Client::plain(client), Client::plain(peer).url))?;
    let mut command = sandbox.command(Program::ETCD)?;
    command
        .args(["--data-dir=etcd", &format!("--initial-cluster=default={peer}")])
        .args(["--listen-client-urls", &client.url, "--advertise-client-urls", &client.url])
        .args(["--listen-peer-urls", &peer, "--initial-advertise-peer-urls", &peer]);
    sandbox.serve("etcd", &mut command, || client.answers("/health"))?;
    Ok(client.url)
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
