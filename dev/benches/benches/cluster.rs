//! Service writes through a real API server: their latency, and then many at once.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use benches::{interleaved, percentiles};
use e2e::{
    APPLY, Cluster, Deployment, JSON, JSON_PATCH, Kyverno, MERGE_PATCH, Pair, PolicyServer, Sandbox,
    read_yaml, wait_until,
};
use serde_json::{Value, json};
use service_annotations::{PolicyOptions, SourceFile};

const PREFIX: &str = "service.beta.kubernetes.io/aws-load-balancer-";
const ROUNDS: usize = 1_000;
const WRITERS: usize = 8;
const WRITES_PER_SERVICE: usize = 5;
const WRITES: usize = 10_000;
const MODULE: &str = "registry://registry.example.com/policies/service-annotations-policy:v1";

/// A namespace and its row's title. Each has a namespace, so that all can be measured in one run.
type Variant = (&'static str, &'static str);
const NONE: Variant = ("none", "no policy");
const NATIVE: Variant = ("native", "MutatingAdmissionPolicy");
const KYVERNO: Variant = ("peer", "Kyverno");
const CALLED: Variant = ("called", "this policy and its twin, always called");
const PAIR: Variant = ("pair", "this policy and its twin, as `manifest` prints them");

/// How many of a hundred new Services have each type, and whether they have an annotation for AWS.
const MIX: [(usize, &str, bool); 5] = [
    (62, "ClusterIP", false),
    (20, "LoadBalancer", true),
    (7, "LoadBalancer", false),
    (6, "NodePort", false),
    (5, "ClusterIP", true),
];

fn main() -> Result<()> {
    let sandbox = Arc::new(Sandbox::new()?);
    let strip = json!({"rules": [{"name": "strip", "exceptRoles": ["LoadBalancer"], "annotations": {"strip": [format!("{PREFIX}*")]}}]});
    let manifest = PolicyOptions::new(MODULE).generate(&SourceFile::new("settings", &strip.to_string()))?;
    let pair = Deployment::read_pair(&manifest.text)?.map(|deployment| deployment.confined_to(PAIR.0));
    // Without its derived.yaml, deploy/ has no condition that follows from the settings.
    let from_deploy = |name, settings: &Value| {
        anyhow::Ok(Pair::render(&sandbox, name, settings, &[])?.both().map(|it| it.confined_to(name)))
    };
    let (called, load) =
        (from_deploy(CALLED.0, &strip)?, from_deploy("load", &read_yaml("e2e/fixtures/settings.yaml")?)?);
    let flags = [
        "--feature-gates=MutatingAdmissionPolicy=true",
        "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
    ];
    let cluster = Cluster::start(&sandbox, &flags)?;
    let timed = [pair.each_ref(), called.each_ref()].concat();
    let server = PolicyServer::start(&cluster, &[&timed[..], &load.each_ref()].concat())?;
    println!("kube-apiserver {}, with webhooks served by {}\n", cluster.version()?, server.description);

    let mut variants = vec![NONE, NATIVE, PAIR, CALLED];
    let _timed = server.install(&cluster, &timed)?;
    install_native(&cluster)?;
    let kyverno = Kyverno::find().inspect_err(|lack| println!("left out: Kyverno, since {lack}\n"));
    let kyverno = kyverno.ok().map(|_| install_kyverno(&cluster)).transpose()?;
    variants.extend(kyverno.iter().map(|_| KYVERNO));
    for (namespace, _) in &variants {
        cluster.ensure_namespace(namespace)?;
        wait_until("each policy is in force", || {
            Ok(create(&cluster, namespace, "held", "ClusterIP", true).is_ok())
        })?;
    }
    creates(&cluster, &variants)?;
    finalizer_updates(&cluster, &variants)?;
    drop(kyverno);

    let _load = server.install(&cluster, &load.each_ref())?;
    under_load(&cluster)
}

fn service(name: &str, spec: Value) -> Value {
    let annotations = json!({format!("{PREFIX}healthcheck-path"): "/", "kept": "a"});
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "annotations": annotations}, "spec": spec})
}

/// The same strip in CEL, as the spec of a MutatingAdmissionPolicy. Kyverno's MutatingPolicy takes it too.
fn strip_in_cel(namespace: &str) -> Value {
    let expression = format!(
        "object.spec.type == 'LoadBalancer' ? [] : object.metadata.?annotations.orValue({{}}).filter(k, k.startsWith('{PREFIX}'))\
         .map(k, JSONPatch{{op: 'remove', path: '/metadata/annotations/' + jsonpatch.escapeKey(k)}})"
    );
    json!({
        "matchConstraints": {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
            "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services"], "operations": ["CREATE", "UPDATE"]}],
        },
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": expression}}],
    })
}

fn install_kyverno(cluster: &Cluster) -> Result<Kyverno> {
    let kyverno = Kyverno::start(cluster)?;
    let policy = json!({
        "apiVersion": "policies.kyverno.io/v1",
        "kind": "MutatingPolicy",
        "metadata": {"name": "strip"},
        "spec": strip_in_cel(KYVERNO.0),
    });
    // It checks policies by a webhook, which it registers before it has a certificate.
    wait_until("Kyverno takes the policy", || {
        Ok(cluster.api.send("POST", "/apis/policies.kyverno.io/v1/mutatingpolicies", JSON, &policy).is_ok())
    })?;
    Ok(kyverno)
}

fn install_native(cluster: &Cluster) -> Result<()> {
    let policy = json!({"metadata": {"name": "strip"}, "spec": strip_in_cel(NATIVE.0)});
    let api = "/apis/admissionregistration.k8s.io/v1beta1";
    cluster.api.send("POST", &format!("{api}/mutatingadmissionpolicies"), JSON, &policy)?;
    let binding = json!({"metadata": {"name": "strip"}, "spec": {"policyName": "strip"}});
    cluster.api.send("POST", &format!("{api}/mutatingadmissionpolicybindings"), JSON, &binding).map(drop)
}

/// Times `write`, given a namespace and the round, in each namespace by turns. `tidy` follows each, and is not timed.
fn time(
    variants: &[Variant],
    write: impl Fn(&str, usize) -> Result<()>,
    tidy: impl Fn(&str, usize) -> Result<()>,
) -> Result<Vec<Vec<Duration>>> {
    let mut rows: Vec<_> = variants.iter().map(|(namespace, _)| (namespace, Vec::new())).collect();
    for index in interleaved(rows.len(), ROUNDS) {
        let (namespace, samples) = rows.get_mut(index).context("no such variant")?;
        let start = Instant::now();
        write(namespace, samples.len()).with_context(|| format!("in namespace {namespace}"))?;
        let elapsed = start.elapsed();
        tidy(namespace, samples.len())?;
        samples.push(elapsed);
    }
    Ok(rows.into_iter().map(|(_, samples)| samples).collect())
}

/// What a variant adds is counted from the first, which has no policy.
fn print(title: &str, variants: &[Variant], rows: &[Vec<Duration>]) {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let mean = |samples: &Vec<Duration>| milliseconds(samples.iter().sum()) / samples.len() as f64;
    println!("| {title} | Mean | Added | Median | p99 |\n|---|--:|--:|--:|--:|");
    for ((_, title), samples) in variants.iter().zip(rows) {
        let [median, p99] = percentiles(samples).map(milliseconds);
        let added = mean(samples) - rows.first().map_or(0.0, mean);
        println!("| {title} | {:.2} ms | {added:.2} ms | {median:.2} ms | {p99:.2} ms |", mean(samples));
    }
    println!();
}

/// Creates a Service with a chart's labels, and checks that it is stripped wherever a policy should do that.
fn create(cluster: &Cluster, namespace: &str, name: &str, kind: &str, is_annotated: bool) -> Result<()> {
    let key = format!("{PREFIX}healthcheck-path");
    let labels =
        ["name", "instance", "version", "managed-by"].map(|it| (format!("app.kubernetes.io/{it}"), "shop"));
    let service = json!({
        "metadata": {"name": name, "labels": Value::from_iter(labels), "annotations": is_annotated.then(|| json!({&key: "/"}))},
        "spec": {"type": kind, "ports": [{"port": 443}], "allocateLoadBalancerNodePorts": (kind == "LoadBalancer").then_some(false)},
    });
    let path = format!("/api/v1/namespaces/{namespace}/services");
    let stored = cluster.api.send("POST", &path, JSON, &service)?;
    let has_the_key = stored.pointer("/metadata/annotations").is_some_and(|it| it.get(&key).is_some());
    if has_the_key != (is_annotated && (kind == "LoadBalancer" || namespace == NONE.0)) {
        cluster.api.delete(&format!("{path}/{name}"))?;
        bail!("wrong result: {stored}");
    }
    Ok(())
}

fn creates(cluster: &Cluster, variants: &[Variant]) -> Result<()> {
    let hundred: Vec<_> =
        MIX.iter().flat_map(|(count, kind, annotated)| vec![(*kind, *annotated); *count]).collect();
    // 37 shares no factor with 100, so this visits each once, and spreads the sorts out.
    let sort = |round: usize| hundred.get(round * 37 % 100).copied().unwrap_or_default();
    let write = |namespace: &str, round| {
        let (kind, is_annotated) = sort(round);
        create(cluster, namespace, &format!("s{round}"), kind, is_annotated)
    };
    // The more Services there are, the longer the API server takes to find a free address.
    let delete = |namespace: &str, round| {
        cluster.api.delete(&format!("/api/v1/namespaces/{namespace}/services/s{round}"))
    };
    let rows = time(variants, write, delete)?;
    print("CREATE, the whole mix", variants, &rows);
    for (title, is_annotated) in
        [("Of those, plain ClusterIPs", false), ("Of those, ClusterIPs to repair", true)]
    {
        let of_sort = |samples: &Vec<Duration>| {
            let rounds =
                samples.iter().enumerate().filter(|(round, _)| sort(*round) == ("ClusterIP", is_annotated));
            rounds.map(|(_, time)| *time).collect()
        };
        print(title, variants, &Vec::from_iter(rows.iter().map(of_sort)));
    }
    Ok(())
}

/// Adds and removes a finalizer by turns, so that each write is stored.
fn finalizer_updates(cluster: &Cluster, variants: &[Variant]) -> Result<()> {
    let write = |namespace: &str, round: usize| {
        let finalizers = round.is_multiple_of(2).then(|| json!(["example.com/hold"]));
        let path = format!("/api/v1/namespaces/{namespace}/services/held");
        let patch = json!({"metadata": {"finalizers": finalizers}});
        let stored = cluster.api.send("PATCH", &path, MERGE_PATCH, &patch)?;
        ensure!(stored.pointer("/metadata/finalizers") == finalizers.as_ref(), "wrong result: {stored}");
        Ok(())
    };
    print("UPDATE of a finalizer", variants, &time(variants, write, |_, _| Ok(()))?);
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
        "{WRITES} writes by {WRITERS} writers took {seconds:.0} s, with no error; all {count} Services are as the settings say."
    );
    Ok(())
}
