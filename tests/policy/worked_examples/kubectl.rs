//! As much of kubectl and an API server as the manual's examples use. Anything else is a panic.

use std::collections::BTreeMap;

use policy_host::request;
use serde_json::{Value, json};

use crate::support::policy;

#[derive(Default)]
pub struct Kubectl {
    /// None while the policy is not deployed.
    settings: Option<Value>,
    files: BTreeMap<String, Value>,
    /// By namespace and `kind/name`.
    stored: BTreeMap<(String, String), Value>,
}

impl Kubectl {
    pub fn deploy(&mut self, settings: Value) {
        assert_eq!(policy().validate_settings(&settings).unwrap().message, None);
        self.settings = Some(settings);
    }

    pub fn save(&mut self, file: &str, manifest: Value) {
        self.files.insert(file.to_owned(), manifest);
    }

    pub fn store(&mut self, object: Value) {
        let object = in_namespace(object, "default");
        self.stored.insert(identity(&object), object);
    }

    pub fn empty_the_cluster(&mut self) {
        self.stored.clear();
    }

    /// What the command prints.
    pub fn run(&mut self, command: &str) -> String {
        let words = split(command);
        let (flags, words): (Vec<_>, Vec<_>) =
            words.iter().map(String::as_str).partition(|it| it.starts_with("--"));
        let flag = |name: &str| flags.iter().find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        let namespace = flag("--namespace").unwrap_or("default");
        let stored = |kind, name| self.stored[&(namespace.to_owned(), format!("{kind}/{name}"))].clone();
        let (object, done) = match words[..] {
            ["kubectl", "create", "-f", file] => (self.files[file].clone(), "created"),
            ["kubectl", "replace", "-f", file] => (self.files[file].clone(), "replaced"),
            ["kubectl", "create", "service", sort, name] => (service(sort, name, flag), "created"),
            ["kubectl", "create", "ingress", name] => (ingress(name, flag), "created"),
            ["kubectl", "patch", kind, name, "-p", patch] if flag("--type") == Some("merge") => {
                (merged(stored(kind, name), &serde_json::from_str(patch).unwrap()), "patched")
            }
            ["kubectl", "label", kind, name, edit] => (edited(stored(kind, name), "labels", edit), "labeled"),
            ["kubectl", "annotate", kind, name, edit] => {
                (edited(stored(kind, name), "annotations", edit), "annotated")
            }
            ["kubectl", "get", kind, name, "-o", "jsonpath={.metadata.annotations}"] => {
                return stored(kind, name)["metadata"]
                    .get("annotations")
                    .map_or(String::new(), |it| format!("{it}\n"));
            }
            ["kubectl", "delete", "-f", "policy.yaml"] => {
                self.settings = None;
                let deleted =
                    |name| format!("clusteradmissionpolicy.policies.kubewarden.io \"{name}\" deleted\n");
                return deleted("service-annotations") + &deleted("service-annotations-twin");
            }
            _ => panic!("cannot run `{command}`"),
        };
        self.write(in_namespace(object, namespace), done)
    }

    fn write(&mut self, mut object: Value, done: &str) -> String {
        let identity = identity(&object);
        let stored = self.stored.get(&identity);
        assert_eq!(stored.is_none(), done == "created", "{identity:?} cannot be {done}");
        let mut printed = String::new();
        if let Some(settings) = &self.settings {
            let reply = policy().validate(settings, &request(&object, stored)).unwrap();
            printed.extend(reply.warnings.iter().map(|warning| format!("Warning: {warning}\n")));
            if let Some(denial) = reply.message {
                return format!("{printed}... denied the request: {denial}\n");
            }
            object = reply.mutated_object.unwrap_or(object);
        }
        let resource = identity.1.replace("ingress/", "ingress.networking.k8s.io/");
        self.stored.insert(identity, object);
        format!("{printed}{resource} {done}\n")
    }
}

/// At spaces, except inside single quotes.
fn split(command: &str) -> Vec<String> {
    let mut is_quoted = false;
    let words = command.split(|c| {
        is_quoted ^= c == '\'';
        c == ' ' && !is_quoted
    });
    words.map(|word| word.replace('\'', "")).collect()
}

fn identity(object: &Value) -> (String, String) {
    let text = |pointer| object.pointer(pointer).unwrap().as_str().unwrap().to_lowercase();
    (text("/metadata/namespace"), format!("{}/{}", text("/kind"), text("/metadata/name")))
}

fn merged(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

fn in_namespace(object: Value, namespace: &str) -> Value {
    merged(object, &json!({"metadata": {"namespace": namespace}}))
}

/// `edit` is `key=value`, or `key-` to remove the key.
fn edited(object: Value, field: &str, edit: &str) -> Value {
    let entry = match edit.split_once('=') {
        Some((key, value)) => json!({key: value}),
        None => json!({edit.strip_suffix('-').unwrap(): null}),
    };
    merged(object, &json!({"metadata": {field: entry}}))
}

fn service<'f>(sort: &str, name: &str, flag: impl Fn(&str) -> Option<&'f str>) -> Value {
    let types = ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];
    let mut spec = json!({"type": types.iter().find(|it| it.to_lowercase() == sort).unwrap(), "selector": {"app": name}});
    match flag("--external-name") {
        Some(host) => spec["externalName"] = json!(host),
        None => {
            spec["ports"] =
                json!([{"port": flag("--tcp").unwrap().parse::<u16>().unwrap(), "protocol": "TCP"}])
        }
    }
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "labels": {"app": name}}, "spec": spec})
}

/// Its rule is `host/=service:port`.
fn ingress<'f>(name: &str, flag: impl Fn(&str) -> Option<&'f str>) -> Value {
    let (host, backend) = flag("--rule").unwrap().split_once("/=").unwrap();
    let (service, port) = backend.split_once(':').unwrap();
    let backend = json!({"service": {"name": service, "port": {"number": port.parse::<u16>().unwrap()}}});
    let rule =
        json!({"host": host, "http": {"paths": [{"path": "/", "pathType": "Exact", "backend": backend}]}});
    let ingress = json!({
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": {"name": name},
        "spec": {"ingressClassName": flag("--class").unwrap(), "rules": [rule]},
    });
    flag("--annotation").into_iter().fold(ingress, |ingress, edit| edited(ingress, "annotations", edit))
}
