//! `unique` in a cluster where every Service holds a host name.

use anyhow::{Result, ensure};
use policy_host::{Call, FakeCluster, Policy, Reply, payload, request};
use serde_json::{Value, json};

const HOSTNAME: &str = "external-dns.alpha.kubernetes.io/hostname";
/// The size of cluster for which `unique` has a ceiling.
pub const LARGE_CLUSTER: usize = 10_000;

/// A CREATE that asks for the host name of the last Service in the list.
pub struct Rivals {
    /// The cluster.
    pub cluster: FakeCluster,
    /// The input of `validate`.
    pub payload: Vec<u8>,
    count: usize,
}

impl Rivals {
    /// Among this many Services.
    pub fn among(count: usize) -> Self {
        let settings = json!({"rules": [{"name": "one-holder", "annotations": {"unique": [HOSTNAME]}}]});
        let submitted = service("newcomer", count);
        let stored = (1..=count).map(|number| service(&name(number), number));
        Self {
            cluster: FakeCluster::of(stored),
            payload: payload(&settings, &request(&submitted, None)),
            count,
        }
    }

    /// Makes the call. It is an error if the holder is not found, as when memory runs out.
    pub fn cost(&self, policy: &Policy) -> Result<Call> {
        let call = policy.in_cluster(&self.cluster).call("validate", &self.payload)?;
        let reply: Reply = serde_json::from_slice(&call.reply)?;
        let names_holder = reply.message.as_ref().is_some_and(|it| it.contains(&name(self.count)));
        ensure!(names_holder && call.reads == 1, "unique got a wrong answer: {reply:?}");
        Ok(call)
    }
}

fn name(number: usize) -> String {
    format!("web-{number:06}")
}

/// With the metadata of a Helm release, since no field mask takes that out of the list.
fn service(name: &str, number: usize) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {
            "name": name,
            "namespace": "shop",
            "uid": format!("00000000-0000-4000-8000-{number:012}"),
            "resourceVersion": number.to_string(),
            "creationTimestamp": "2026-01-01T00:00:00Z",
            "labels": {"app.kubernetes.io/instance": name, "app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/name": "web"},
            "annotations": {
                HOSTNAME: format!("host-{number}.example.com"),
                "meta.helm.sh/release-name": name,
                "meta.helm.sh/release-namespace": "shop",
            },
        },
        "spec": {"type": "LoadBalancer", "ports": [{"port": 443}]},
    })
}
