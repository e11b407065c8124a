//! The cluster, every deployment that a test may switch on, and kubectl.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use e2e::{
    Cluster, Controller, Deployment, Installed, Output, Pair, PolicyServer, Program, Sandbox, read_yaml,
    repository, run, wait_until,
};
use serde_json::{Value, json};

pub const SCHEME: &str = "service.beta.kubernetes.io/aws-load-balancer-scheme";
pub const AZURE_INTERNAL: &str = "service.beta.kubernetes.io/azure-load-balancer-internal";
pub const ALB_SCHEME: &str = "alb.ingress.kubernetes.io/scheme";
pub const MARKER: &str = "service-annotations-policy/stripped";
/// Never fetched: every policy runs `annotated-policy.wasm`.
pub const MODULE: &str = "registry://registry.example.com/policies/service-annotations-policy:v1";

pub struct World {
    pub cluster: Cluster,
    pub server: PolicyServer,
    pub pairs: BTreeMap<&'static str, Pair>,
}

impl World {
    pub fn start() -> Result<Self> {
        let sandbox = Arc::new(Sandbox::new()?);
        let main = read_yaml("e2e/fixtures/settings.yaml")?;
        let mut enforcing = main.clone();
        enforcing["existing"] = "enforce".into();
        // Mutating webhooks run in the order of their names.
        let undoing =
            json!({"rules": [{"name": "undo", "annotations": {"set": {SCHEME: "internet-facing"}}}]});
        let mut settings =
            vec![("main", main, None), ("enforcing", enforcing, None), ("undoing", undoing, None)];
        for (name, extra) in [
            ("arangodb", None),
            ("minecraft", None),
            ("open-liberty", None),
            ("crossplane", Some("pods.yaml")),
            ("ack", Some("ack.yaml")),
        ] {
            settings.push((name, read_yaml(&format!("examples/{name}/settings.yaml"))?, extra));
        }
        for (name, fixture, extra) in [
            ("private", "private", None),
            ("ranges", "ranges", None),
            ("reads", "reads", Some("cluster-reads.yaml")),
            ("ungranted", "reads", None),
        ] {
            settings.push((name, read_yaml(&format!("e2e/fixtures/{fixture}.yaml"))?, extra));
        }
        let render = |(name, settings, extra): (_, _, Option<_>)| {
            Ok((name, Pair::render(&sandbox, name, &settings, extra.as_slice())?))
        };
        let pairs: BTreeMap<_, _> = settings.into_iter().map(render).collect::<Result<_>>()?;
        let cluster = Cluster::start(&sandbox, &[])?;
        let server = PolicyServer::start(&cluster, &pairs.values().flat_map(Pair::both).collect::<Vec<_>>())?;
        Ok(Self { cluster, server, pairs })
    }

    pub fn install(&self, pair: &str) -> Result<Installed<'_>> {
        self.server.install(&self.cluster, &self.pairs[pair].both())
    }

    /// The response to a stored object, sent as the audit scanner sends it.
    pub fn audit(&self, deployment: &Deployment, stored: &Value) -> Result<Value> {
        let mut request = policy_host::request(stored, None);
        request["userInfo"] = json!({});
        self.server.audit(deployment, &request)
    }

    pub fn kubectl<'w>(&'w self, namespace: &'w str) -> Result<Kubectl<'w>> {
        Kubectl::new(&self.cluster, namespace)
    }

    /// Another cluster, for a test that acts on all Services or stops its policy server.
    pub fn empty_cluster(&self) -> Result<Cluster> {
        Cluster::start(&Arc::new(self.cluster.sandbox.inner()?), &[])
    }
}

/// What `manifest` makes of the settings.
pub fn manifest(cluster: &Cluster, settings: &Value) -> Result<String> {
    let file = cluster.sandbox.write("settings.json", settings.to_string())?;
    let mut command = cluster.command(Program::COMMAND)?;
    Ok(run(command.args(["manifest", "--module", MODULE, "--settings"]).arg(file), "")?.succeeded()?.stdout)
}

/// Applies that, and puts it into force.
pub fn deploy<'c>(cluster: &'c Cluster, settings: &Value) -> Result<Controller<'c>> {
    let pair = manifest(cluster, settings)?;
    let mut controller = Controller::start(cluster)?;
    Kubectl::new(cluster, "default")?.run("apply -f -", &pair)?.succeeded().map(drop)?;
    controller.reconcile()?;
    Ok(controller)
}

/// kubectl in one namespace. Arguments are split at spaces.
pub struct Kubectl<'w> {
    cluster: &'w Cluster,
    namespace: &'w str,
    /// Without one it is an administrator.
    user: Option<&'w str>,
}

impl<'w> Kubectl<'w> {
    pub fn new(cluster: &'w Cluster, namespace: &'w str) -> Result<Self> {
        cluster.ensure_namespace(namespace)?;
        Ok(Self { cluster, namespace, user: None })
    }

    /// As a user whose only rights are these verbs on these resources, in this namespace.
    pub fn user(self, name: &'w str, verbs: &str, resources: &str) -> Result<Self> {
        let user = Self { user: Some(name), ..self };
        self.json(&format!("create role {name} --verb={verbs} --resource={resources}"), "")?;
        self.json(&format!("create rolebinding {name} --role={name} --user={name}"), "")?;
        wait_until("the role is in force", || {
            Ok(user.run("auth can-i patch services", "")?.succeeded().is_ok())
        })?;
        Ok(user)
    }

    pub fn run(&self, arguments: &str, input: &str) -> Result<Output> {
        let mut kubectl = self.cluster.command(Program::KUBECTL)?;
        kubectl.args(["-n", self.namespace]).args(self.user.map(|name| format!("--as={name}")));
        run(kubectl.args(arguments.split(' ')), input)
    }

    /// The object that results.
    pub fn json(&self, arguments: &str, input: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.run(&format!("{arguments} -o json"), input)?.succeeded()?.stdout)?)
    }

    pub fn send(&self, verb: &str, object: &Value) -> Result<Value> {
        self.json(&format!("{verb} -f -"), &object.to_string())
    }

    pub fn refusal(&self, verb: &str, object: &Value) -> Result<String> {
        self.run(&format!("{verb} -f -"), &object.to_string())?.failed()
    }

    pub fn get(&self, service: &str) -> Result<Value> {
        self.json(&format!("get service {service}"), "")
    }

    pub fn patch(&self, service: &str, patch: Value) -> Result<Value> {
        let kind = if patch.is_array() { "json" } else { "merge" };
        self.json(
            &format!("patch service {service} --type={kind} --patch-file=/dev/stdin"),
            &patch.to_string(),
        )
    }

    pub fn refused_patch(&self, service: &str, patch: Value) -> Result<String> {
        self.run(
            &format!("patch service {service} --type=merge --patch-file=/dev/stdin"),
            &patch.to_string(),
        )?
        .failed()
    }
}

/// Repeats a write as an operator would. The repeats may not be stored, or its watch would fire for ever.
pub fn settles(write: impl Fn() -> Result<Value>) -> Result<Value> {
    let a_second_later = || {
        sleep(Duration::from_secs(1));
        write()
    };
    // The API server sorts managedFields, which kubectl hides, by whole seconds. If two managers
    // wrote in one second, the next write may store their new order, once.
    let (mut first, settled) = (write()?, a_second_later()?);
    first["metadata"]["resourceVersion"] = settled["metadata"]["resourceVersion"].clone();
    for other in [first, a_second_later()?, write()?] {
        ensure!(other == settled, "{other}\ndiffers from\n{settled}");
    }
    Ok(settled)
}

/// The refusal is the policy's, not the API server's own, and it mentions all of these.
#[track_caller]
pub fn assert_denial(refusal: &str, mentions: &[&str]) {
    let message = refusal.split_once("denied the request").map(|(_, message)| message);
    assert!(
        message.is_some_and(|message| mentions.iter().all(|it| message.contains(it))),
        "{mentions:?}: {refusal}"
    );
}

/// A condition that could not be evaluated would refuse the write too, in other words.
#[track_caller]
pub fn assert_unanswered(refusal: &str) {
    assert!(refusal.contains("failed calling webhook \"clusterwide-"), "{refusal}");
}

pub fn service(name: &str, kind: &str, annotations: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "annotations": annotations}, "spec": {"type": kind, "ports": [{"port": 443}]}})
}

pub fn ingress(name: &str, class: &str, path: &str) -> Value {
    let backend = json!({"service": {"name": name, "port": {"number": 8089}}});
    let paths = json!([{"path": path, "pathType": "ImplementationSpecific", "backend": backend}]);
    let spec =
        json!({"ingressClassName": class, "rules": [{"host": "shop.example.com", "http": {"paths": paths}}]});
    json!({"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name}, "spec": spec})
}

/// Without those that kubectl and Helm keep for themselves.
pub fn annotations(object: &Value) -> Value {
    let all = object["metadata"]["annotations"].as_object().into_iter().flatten();
    all.filter(|(key, _)| !key.starts_with("kubectl.") && !key.starts_with("meta.helm.sh/"))
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

pub fn example<const N: usize>(file: &str) -> [Value; N] {
    let text = std::fs::read_to_string(repository("examples").join(file)).unwrap();
    serde_saphyr::from_multiple::<Value>(&text).unwrap().try_into().unwrap()
}
