//! Service writes through a real API server: their latency, and then many at once.

use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use benches::{interleaved, percentiles};
use e2e::{
    APPLY, Cluster, JSON, JSON_PATCH, MERGE_PATCH, Pair, PolicyServer, Sandbox, read_yaml, wait_until,
};
use serde_json::{Value, json};

const PREFIX: &str = "service.beta.kubernetes.io/aws-load-balancer-";
const ROUNDS: usize = 1_000;
const WRITERS: usize = 8;
const WRITES_PER_SERVICE: usize = 5;
const WRITES: usize = 10_000;

fn main() -> Result<()> {
    let sandbox = Arc::new(Sandbox::new()?);
    let strip = json!({"rules": [{"name": "strip", "exceptRoles": ["LoadBalancer"], "annotations": {"strip": [format!("{PREFIX}*")]}}]});
    let (strip, pair) =
        (Pair::render(&sandbox, "strip", &strip, &[])?, Pair::render(&sandbox, "pair", &strip, &[])?);
    let load = Pair::render(&sandbox, "load", &read_yaml("e2e/fixtures/settings.yaml")?, &[])?;
    let flags = [
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ];
    let cluster = Cluster::start(&sandbox, &flags)?;
    let server = PolicyServer::start(&cluster, &[strip.both(), pair.both(), load.both()].concat())?;
    println!("kube-apiserver {}, with webhooks served by {}\n", cluster.version()?, server.description);

    // Each variant has a namespace, so that all can be measured in one run.
    let alone = strip.mutating.confined_to("ours");
    let _alone = server.install(&cluster, &[&alone])?;
    let _pair =
        server.install(&cluster, &pair.both().map(|deployment| deployment.confined_to("pair")).each_ref())?;
    latency(&cluster)?;

    let _load =
        server.install(&cluster, &load.both().map(|deployment| deployment.confined_to("load")).each_ref())?;
    under_load(&cluster)
}

fn service(name: &str, spec: Value) -> Value {
    let annotations = json!({format!("{PREFIX}healthcheck-path"): "/", "kept": "a"});
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "annotations": annotations}, "spec": spec})
}

fn install_native(cluster: &Cluster) -> Result<()> {
    let expression = format!(
        "object.spec.type == 'LoadBalancer' ? [] : object.metadata.?annotations.orValue({{}}).filter(k, k.startsWith('{PREFIX}'))\
         .map(k, JSONPatch{{op: 'remove', path: '/metadata/annotations/' + jsonpatch.escapeKey(k)}})"
    );
    let policy = json!({"metadata": {"name": "strip"}, "spec": {
        "matchConstraints": {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "native"}},
            "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services"], "operations": ["CREATE", "UPDATE"]}],
        },
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}],
    }});
    let api = "/apis/admissionregistration.k8s.io/v1beta1";
    cluster.api.send("POST", &format!("{api}/mutatingadmissionpolicies"), JSON, &policy)?;
    let binding = json!({"metadata": {"name": "strip"}, "spec": {"policyName": "strip"}});
    cluster.api.send("POST", &format!("{api}/mutatingadmissionpolicybindings"), JSON, &binding).map(drop)
}

fn latency(cluster: &Cluster) -> Result<()> {
    let mut variants = [
        ("none", "no policy"),
        ("native", "MutatingAdmissionPolicy"),
        ("ours", "this policy"),
        ("pair", "this policy and its twin"),
    ]
    .map(|(namespace, title)| (namespace, title, Vec::new()));
    variants.iter().try_for_each(|(namespace, ..)| cluster.ensure_namespace(namespace))?;
    let is_stripped = |namespace: &str, query: &str, name: &str| {
        let path = format!("/api/v1/namespaces/{namespace}/services{query}");
        let stored = cluster.api.send("POST", &path, JSON, &service(name, json!({"clusterIP": "None"})))?;
        anyhow::Ok(stored.pointer("/metadata/annotations") == Some(&json!({"kept": "a"})))
    };
    install_native(cluster)?;
    wait_until("the native policy is in force", || {
        Ok(is_stripped("native", "?dryRun=All", "probe").unwrap_or(false))
    })?;

    for (number, index) in interleaved(variants.len(), ROUNDS).enumerate() {
        let (namespace, _, samples) = variants.get_mut(index).context("no such variant")?;
        let start = Instant::now();
        ensure!(
            is_stripped(namespace, "", &format!("s{number}"))? == (*namespace != "none"),
            "wrong result in {namespace}"
        );
        samples.push(start.elapsed());
    }
    println!("| CREATE with one strip | Median | p99 |\n|---|--:|--:|");
    for (_, title, samples) in variants {
        let [median, p99] = percentiles(&samples).map(|time| time.as_secs_f64() * 1e3);
        println!("| {title} | {median:.2} ms | {p99:.2} ms |");
    }
    Ok(())
}

/// Takes one Service through five kinds of write. Every other one ends as a LoadBalancer.
fn write_service(cluster: &Cluster, number: usize) -> Result<()> {
    let services = "/api/v1/namespaces/load/services";
    let (name, ports) = (format!("s{number}"), json!([{"port": 443}]));
    let path = format!("{services}/{name}");
    let mut stored = cluster.api.send("POST", services, JSON, &service(&name, json!({"ports": ports})))?;
    stored.pointer_mut("/metadata").and_then(Value::as_object_mut).context("no metadata")?.remove("labels");
    cluster.api.send("PUT", &path, JSON, &stored)?;
    cluster.api.send(
        "PATCH",
        &format!("{path}?fieldManager=load&force=true"),
        APPLY,
        &service(&name, json!({"ports": ports})),
    )?;
    cluster.api.send(
        "PATCH",
        &path,
        JSON_PATCH,
        &json!([{"op": "add", "path": "/metadata/annotations/number", "value": name}]),
    )?;
    let spec = if number.is_multiple_of(2) {
        json!({"type": "LoadBalancer", "allocateLoadBalancerNodePorts": false})
    } else {
        json!({})
    };
    cluster.api.send("PATCH", &path, MERGE_PATCH, &service(&name, spec)).map(drop)
}

fn under_load(cluster: &Cluster) -> Result<()> {
    cluster.ensure_namespace("load")?;
    let (count, start) = (WRITES / WRITES_PER_SERVICE, Instant::now());
    thread::scope(|scope| {
        let writer = |first| {
            scope.spawn(move || {
                (first..count).step_by(WRITERS).try_for_each(|number| write_service(cluster, number))
            })
        };
        let writers: Vec<_> = (0..WRITERS).map(writer).collect();
        writers.into_iter().try_for_each(|writer| writer.join().map_err(|_| anyhow!("a writer panicked"))?)
    })?;
    let seconds = start.elapsed().as_secs_f64();

    let list = cluster.api.get("/api/v1/namespaces/load/services")?;
    let stored = list
        .get("items")
        .and_then(Value::as_array)
        .filter(|items| items.len() == count)
        .context("Services are missing")?;
    for service in stored {
        let at = |pointer| service.pointer(pointer).cloned().unwrap_or_default();
        let mut expected = vec![("kept".to_owned(), json!("a")), ("number".to_owned(), at("/metadata/name"))];
        if at("/spec/type") == "LoadBalancer" {
            expected.extend([
                (format!("{PREFIX}healthcheck-path"), json!("/")),
                (format!("{PREFIX}scheme"), json!("internal")),
            ]);
        }
        let is_right = at("/metadata/annotations") == Value::from_iter(expected)
            && at("/metadata/labels") == json!({"team": "load"});
        ensure!(is_right, "not as the settings say: {service}");
    }
    println!(
        "\n{WRITES} writes by {WRITERS} writers took {seconds:.0} s, with no error; all {count} Services are as the settings say."
    );
    Ok(())
}
