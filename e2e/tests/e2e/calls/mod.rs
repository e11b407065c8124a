//! Which writes the match conditions keep from the policies, as a real API server evaluates them.
//!
//! `CASES=2000` tries that many random settings, and `SEED=2000` starts from a later one.

mod draw;

use std::collections::BTreeMap;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use e2e::{Cluster, Deployment, JSON, Offered, Witness, repository};
use guarantees::{Dice, abridged, seeded};
use policy_host::{Policy, answer_read};
use serde_json::{Value, json};
use service_annotations::{PolicyOptions, SourceFile};

use crate::world::{MODULE, World};
use draw::{NAMESPACES, Writes};

const STORED_OBJECTS: usize = 4;
const WRITES_FOR_EACH: usize = 4;

fn pair(settings: &Value) -> Result<[Deployment; 2]> {
    let source = SourceFile::new("settings", &settings.to_string());
    Deployment::read_pair(&PolicyOptions::new(MODULE).generate(&source)?.text)
}

fn collection(object: &Value) -> String {
    let namespace = object["metadata"]["namespace"].as_str().unwrap();
    match object["kind"].as_str().unwrap() {
        "Ingress" => format!("/apis/networking.k8s.io/v1/namespaces/{namespace}/ingresses"),
        kind => format!("/api/v1/namespaces/{namespace}/{}s", kind.to_lowercase()),
    }
}

/// What would be stored, unless Kubernetes finds it invalid. A condition that cannot be evaluated is an error.
fn write(cluster: &Cluster, method: &str, path: &str, object: &Value) -> Result<Option<Value>> {
    match cluster.api.send(method, path, JSON, object) {
        Err(error) if format!("{error:#}").contains(r#""reason":"Invalid""#) => Ok(None),
        written => written.map(Some),
    }
}

/// How many writes of each sort were seen.
type Counts = BTreeMap<&'static str, u64>;

pub fn a_skipped_write_would_have_passed_in_silence(world: &World) -> Result<()> {
    let number = |name, default| env::var(name).map_or(Ok(default), |it| it.parse::<u64>());
    let (first, cases) = (number("SEED", 0)?, number("CASES", 100)?);
    let cluster = world.empty_cluster()?;
    NAMESPACES.iter().try_for_each(|name| cluster.ensure_namespace(name))?;
    // Services are not granted, so that a look for a rival is a denial.
    let api = cluster.api.clone();
    let module = Policy::unmetered(&fs::read(repository("annotated-policy.wasm"))?)?
        .reading(move |operation, query| answer_read(&api, &["Namespace".into()], operation, query));
    let (witness, mut counts) = (Witness::start(&cluster)?, Counts::new());

    for seed in first..first + cases {
        let bytes = seeded(seed);
        let mut dice = Dice::new(&bytes);
        let mut drawn = std::iter::repeat_with(|| draw::settings(&mut dice)).take(20);
        let pair = drawn.find_map(|settings| pair(&settings).ok()).context("no settings are valid")?;
        witness.register(seed, &pair)?;
        let mut send = |method: &str, path: &str, object: &Value| {
            let stored = write(&cluster, method, path, object)?;
            for offered in witness.take() {
                let policy = &pair[usize::from(!offered.is_mutating)];
                for sort in judge(&module, policy, &offered)? {
                    *counts.entry(sort).or_default() += 1;
                }
            }
            Ok(stored)
        };
        send_random_writes(seed, &pair[0].settings, &mut send)
            .with_context(|| format!("SEED={seed} CASES=1"))?;
    }
    println!("{counts:?}");
    for (sort, in_a_hundred_cases) in ENOUGH {
        let count = counts.get(sort).copied().unwrap_or_default();
        ensure!(cases < 100 || count >= in_a_hundred_cases * cases / 100, "only {count} writes were {sort}");
    }
    Ok(())
}

/// The property shows nothing unless the writes fall on both sides of the conditions.
const ENOUGH: [(&str, u64); 7] = [
    ("skipped creations", 200),
    ("skipped edits", 100),
    ("skipped with a tool's key", 20),
    ("skipped by the twin", 800),
    ("skipped by the twin, which would warn", 50),
    ("sent and not passed in silence", 200),
    ("sent to the twin and denied", 50),
];

type Send<'s> = dyn FnMut(&str, &str, &Value) -> Result<Option<Value>> + 's;

fn send_random_writes(seed: u64, settings: &Value, send: &mut Send) -> Result<()> {
    let bytes = seeded(!seed);
    let (mut dice, writes) = (Dice::new(&bytes), Writes::under(settings));
    for index in 0..STORED_OBJECTS {
        let name = format!("s{seed}-{index}");
        for _ in 0..WRITES_FOR_EACH {
            let object = writes.creation(&mut dice, &name);
            send("POST", &format!("{}?dryRun=All", collection(&object)), &object)?;
        }
        let object = writes.creation(&mut dice, &name);
        let Some(stored) = send("POST", &collection(&object), &object)? else { continue };
        for _ in 0..WRITES_FOR_EACH {
            let subresource = if object["kind"] != "ConfigMap" && dice.one_in(5) { "/status" } else { "" };
            let path = format!("{}/{name}{subresource}?dryRun=All", collection(&object));
            send("PUT", &path, &writes.update(&mut dice, &stored))?;
        }
    }
    Ok(())
}

/// Checks one request against the module's reply, and says which sorts it is of.
fn judge(module: &Policy, policy: &Deployment, offered: &Offered) -> Result<Vec<&'static str>> {
    let Offered { is_mutating, request, is_sent } = offered;
    let reply = module.validate(&policy.settings, request)?;
    let passes = reply.accepted && reply.mutated_object.is_none() && reply.audit_annotations.is_empty();
    let is_silent = reply.warnings.is_empty();
    let (object, old) = (&request["object"], &request["oldObject"]);
    let is_status = request["subResource"] == "status";
    let is_kept = |field: &&str| object["metadata"][field] == old["metadata"][field];
    let edits_nothing = !old.is_null()
        && ["annotations", "labels", "ownerReferences"].iter().all(is_kept)
        && (is_status || object["spec"] == old["spec"]);

    // The guide's three exceptions. The twin's warnings are the mutating policy's over again. An update that edits
    // nothing is spared its old findings' warnings. A write of the status alone is never held up.
    let is_fine = match (is_mutating, edits_nothing) {
        (_, true) if is_status && acts_on_unchanged(&policy.settings) => true,
        (true, false) => passes && is_silent,
        (false, _) | (_, true) => reply.accepted && reply.mutated_object.is_none(),
    };
    ensure!(
        *is_sent || is_fine,
        "{} skips this:\n  settings: {}\n  request: {}\n  reply: {reply:?}",
        policy.id,
        abridged(&policy.settings),
        abridged(request)
    );
    let (by_first, by_twin) = (!is_sent && *is_mutating, !is_sent && !is_mutating);
    let has_a_tools_key = draw::OF_TOOLS.iter().any(|key| object["metadata"]["annotations"][key].is_string());
    let sorts = [
        by_first && old.is_null(),
        by_first && !old.is_null() && !edits_nothing,
        by_first && !edits_nothing && has_a_tools_key,
        by_twin,
        by_twin && !is_silent,
        *is_sent && *is_mutating && !(passes && is_silent),
        *is_sent && !is_mutating && !reply.accepted,
    ];
    Ok(ENOUGH.iter().zip(sorts).filter(|(_, holds)| *holds).map(|((sort, _), _)| *sort).collect())
}

fn acts_on_unchanged(settings: &Value) -> bool {
    let rules = settings["rules"].as_array().into_iter().flatten();
    settings["trackAs"].is_string() || rules.chain([settings]).any(|it| it["existing"] == "enforce")
}

/// Whether each policy is sent the creation of this Service, and then an update of its port.
fn are_sent(cluster: &Cluster, witness: &Witness, metadata: Value) -> Result<Vec<bool>> {
    let path = "/api/v1/namespaces/default/services";
    let name = metadata["name"].as_str().unwrap();
    let object = json!({"metadata": metadata, "spec": {"ports": [{"port": 80}]}});
    let mut stored = cluster.api.send("POST", path, JSON, &object)?;
    let created = witness.take();
    stored["spec"]["ports"][0]["port"] = 81.into();
    cluster.api.send("PUT", &format!("{path}/{name}"), JSON, &stored)?;
    Ok(created.iter().chain(&witness.take()).map(|it| it.is_sent).collect())
}

pub fn large_settings_and_objects_stay_within_the_api_servers_limits(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let witness = Witness::start(&cluster)?;
    let numbered =
        |count: usize, text: &str| Vec::from_iter((0..count).map(|n| text.replace('#', &format!("{n:05}"))));
    let keys = |count, text: &str| Value::from_iter(numbered(count, text).into_iter().map(|key| (key, "a")));
    let denying = |patterns: Vec<String>| {
        let rule = json!({"name": "a", "annotations": {"deny": patterns}, "labels": {"deny": patterns}});
        json!({"checks": {"unknown": "ignore"}, "providers": [], "rules": [rule]})
    };

    // The costliest that is still looked at: as many patterns and keys as there may be, each as long as can be.
    let patterns =
        [numbered(16, &format!("*#{}*", "x".repeat(50))), numbered(99, "n#"), numbered(99, "p#/*")];
    let mut settings = denying(patterns.concat());
    settings["exempt"] =
        json!({"groups": numbered(500, "g#"), "users": ["it's", "a\\b", "\u{e9}\n\u{1f600}"]});
    witness.register(0, &pair(&settings)?)?;
    let longest = keys(50, &format!("{0}.{0}.{0}.{1}/#{2}", "a".repeat(63), "a".repeat(61), "a".repeat(58)));
    let metadata = json!({"name": "long", "annotations": longest, "labels": longest});
    assert_eq!(are_sent(&cluster, &witness, metadata)?, [false; 4]);
    let metadata = json!({"name": "many", "annotations": keys(10_000, "a#"), "labels": keys(10_000, "a#")});
    assert_eq!(are_sent(&cluster, &witness, metadata)?, [true; 4]);

    // Past that, any key is a reason to send.
    witness.register(1, &pair(&denying(numbered(5_000, "*#*")))?)?;
    assert_eq!(are_sent(&cluster, &witness, json!({"name": "bare"}))?, [false; 4]);
    assert_eq!(are_sent(&cluster, &witness, json!({"name": "labelled", "labels": {"a": "b"}}))?, [true; 4]);

    // And a condition that the API server would not parse is left out.
    let namespaces = numbered(2_000, &format!("#{}", "n".repeat(58)));
    let settings = json!({
        "roles": {"many": {"kinds": ["Service", "ConfigMap"], "namespaces": namespaces}},
        "rules": [{"name": "a", "roles": ["many"], "labels": {"require": ["team"]}}],
        "exempt": {"users": namespaces},
    });
    witness.register(2, &pair(&settings)?)?;
    assert_eq!(are_sent(&cluster, &witness, json!({"name": "elsewhere"}))?, [true; 4]);
    Ok(())
}
