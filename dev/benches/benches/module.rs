//! One request on a fresh instance, for each module file among the arguments. The first is ours.
//! A module that does nothing runs beside them.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use benches::{LARGE_CLUSTER, Rivals, interleaved, percentiles};
use policy_host::{Policy, Reply, payload, request};
use serde_json::{Value, json};

const ROUNDS: usize = 3_000;
/// The most that `unique` may take in a large cluster. The host itself limits memory.
const UNIQUE_CEILING: u64 = 750_000_000;
/// Accepts without reading: what an instance and a call cost by themselves.
const NOTHING: &str = r#"(module
    (import "wapc" "__guest_response" (func $respond (param i32 i32)))
    (memory (export "memory") 1)
    (data (i32.const 0) "{\"accepted\":true}")
    (func (export "__guest_call") (param i32 i32) (result i32)
        (call $respond (i32.const 0) (i32.const 17))
        (i32.const 1)))"#;

struct Module {
    name: String,
    bytes: usize,
    counted: Policy,
    timed: Policy,
    settings: Value,
}

impl Module {
    /// A peer's settings are in a `.json` file of the same name, if it needs any.
    fn load(path: &Path, settings: Option<Value>) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let beside = path.with_extension("json");
        let settings = match settings {
            None if beside.exists() => {
                serde_json::from_slice(&fs::read(&beside)?).context(beside.display().to_string())?
            }
            settings => settings.unwrap_or_else(|| json!({})),
        };
        Self::compile(path.file_stem().unwrap_or_default().display().to_string(), &bytes, settings)
    }

    fn compile(name: String, bytes: &[u8], settings: Value) -> Result<Self> {
        Ok(Self {
            name,
            bytes: bytes.len(),
            counted: Policy::from_bytes(bytes)?,
            timed: Policy::unmetered(bytes)?,
            settings,
        })
    }
}

fn time(policy: &Policy, payload: &[u8]) -> Result<Duration> {
    let start = Instant::now();
    policy.call("validate", payload).map(|_| start.elapsed())
}

fn main() -> Result<()> {
    let paths = env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from);
    let mut own_settings = Some(benches::settings()?);
    let mut modules: Vec<_> =
        paths.map(|path| Module::load(&path, own_settings.take())).collect::<Result<_>>()?;
    ensure!(!modules.is_empty(), "name at least one module");
    modules.push(Module::compile("nothing".to_owned(), &wat::parse_str(NOTHING)?, json!({}))?);

    let mut cases = Vec::new();
    for (name, request) in benches::requests()? {
        cases.extend(
            modules.iter().map(|module| (name, module, payload(&module.settings, &request), Vec::new())),
        );
    }
    for index in interleaved(cases.len(), ROUNDS) {
        let (_, module, payload, samples) = cases.get_mut(index).context("no such case")?;
        samples.push(time(&module.timed, payload)?);
    }

    println!(
        "| Request | Module | Answer | Instructions | Median | p99 | Memory | Bytes |\n|---|---|---|--:|--:|--:|--:|--:|"
    );
    for (name, module, payload, samples) in &cases {
        let call = module.counted.call("validate", payload)?;
        let reply: Reply = serde_json::from_slice(&call.reply)?;
        let answer = if reply.mutated_object.is_some() {
            "repairs"
        } else if reply.accepted {
            "passes"
        } else {
            "denies"
        };
        let [median, p99] = percentiles(samples).map(|time| time.as_micros());
        let (instructions, memory) = (call.instructions, call.memory >> 10);
        println!(
            "| {name} | {} | {answer} | {instructions} | {median} µs | {p99} µs | {memory} KiB | {} |",
            module.name, module.bytes
        );
    }
    let ours = modules.first().context("no module")?;
    worst_cases(ours)?;
    approvals(ours)?;
    unique(ours)
}

/// Requests under 1,000 approvals, of which only the last covers the object.
fn approvals(module: &Module) -> Result<()> {
    let approval = |index| {
        let (namespace, name) = (format!("team-{}", index % 50), format!("www-{index}*"));
        json!({"namespace": namespace, "name": name, "owner": namespace, "reason": "SEC-1234", "until": "2999-01-01"})
    };
    let settings = json!({
        "providers": ["aws-lbc"],
        "approvals": (0..1000).map(approval).collect::<Value>(),
        "rules": [{"name": "private", "maxExposure": "private"}],
    });
    let annotations = json!({"service.beta.kubernetes.io/aws-load-balancer-scheme": "internet-facing"});
    let metadata = json!({"namespace": "team-49", "name": "www-999", "annotations": annotations});
    let service = |port| {
        let spec = json!({"type": "LoadBalancer", "ports": [{"port": port}]});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec})
    };
    let route = |host| {
        let spec = json!({"parentRefs": [{"name": "www-49"}, {"name": "www-99"}], "hostnames": [host]});
        json!({"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": metadata, "spec": spec})
    };
    println!("\n| With 1,000 approvals | Instructions | Median of 201 |\n|---|--:|--:|");
    for (name, request) in [
        ("a new Service", request(&service(443), None)),
        ("an update of a Service", request(&service(443), Some(&service(80)))),
        ("an update of a route with two parents", request(&route("a"), Some(&route("b")))),
    ] {
        let payload = payload(&settings, &request);
        let call = module.counted.call("validate", &payload)?;
        let reply: Reply = serde_json::from_slice(&call.reply)?;
        ensure!(reply.audit_annotations.contains_key("approval"), "{name} needed no approval");
        let samples: Vec<_> = (0..201).map(|_| time(&module.timed, &payload)).collect::<Result<_>>()?;
        let [median, _] = percentiles(&samples).map(|time| time.as_secs_f64() * 1e3);
        println!("| {name} | {} | {median:.1} ms |", call.instructions);
    }
    Ok(())
}

/// How `unique` grows with the cluster. The time leaves out the host's making of the list.
fn unique(module: &Module) -> Result<()> {
    println!("\n| Services | Instructions | For each | Memory | Median of 21 |\n|--:|--:|--:|--:|--:|");
    let mut is_within_ceiling = true;
    for count in [100, 1_000, LARGE_CLUSTER, 2 * LARGE_CLUSTER] {
        let rivals = Rivals::among(count);
        let call = rivals.cost(&module.counted)?;
        let (Rivals { cluster, payload, .. }, list) = (rivals, OnceLock::new());
        let timed = module
            .timed
            .reading(move |operation, query| list.get_or_init(|| cluster.answer(operation, query)).clone());
        let samples: Vec<_> = (0..21).map(|_| time(&timed, &payload)).collect::<Result<_>>()?;
        let [median, _] = percentiles(&samples).map(|time| time.as_secs_f64() * 1e3);
        let (each, memory) = (call.instructions / count as u64, call.memory >> 10);
        println!("| {count} | {} | {each} | {memory} KiB | {median:.1} ms |", call.instructions);
        is_within_ceiling &= count > LARGE_CLUSTER || call.instructions < UNIQUE_CEILING;
    }
    ensure!(
        is_within_ceiling,
        "unique takes over {UNIQUE_CEILING} instructions for {LARGE_CLUSTER} Services"
    );
    Ok(())
}

/// Inputs within the limits that use up the whole work budget.
fn worst_cases(module: &Module) -> Result<()> {
    let service = |count: usize, value: String| {
        let annotations: Value =
            (0..count).map(|index| (format!("{}{index}", "a".repeat(20)), json!(value))).collect();
        request(
            &json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": annotations}}),
            None,
        )
    };
    println!("\n| Worst case | Instructions | Slowest of 5 |\n|---|--:|--:|");
    for (name, verbs, request) in [
        (
            "1,000 nearly matching globs, 60,000 keys",
            json!({"deny": ["*a*a*a*a*a*1a*"]}),
            service(60_000, String::new()),
        ),
        (
            "1,000 regexes, a 256 KiB value",
            json!({"values": {"*": {"regex": "(a|aa|aaa)*"}}}),
            service(1, "a".repeat(256 << 10)),
        ),
    ] {
        let rules: Vec<_> =
            (0..1000).map(|index| json!({"name": format!("r{index}"), "annotations": verbs})).collect();
        let payload = payload(&json!({"rules": rules}), &request);
        let slowest = (0..5)
            .map(|_| time(&module.timed, &payload))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .max()
            .unwrap_or_default();
        println!(
            "| {name} | {} | {} ms |",
            module.counted.call("validate", &payload)?.instructions,
            slowest.as_millis()
        );
    }
    Ok(())
}
