//! Makes a failing history small enough to read.

use serde_json::Value;

use crate::api_server::refusals;
use crate::dice::{Dice, seeded};
use crate::history::{History, Property};
use crate::step::Write;

/// What an object cannot do without.
const ESSENTIAL: [&str; 8] =
    ["apiVersion", "kind", "metadata", "name", "namespace", "spec", "type", "clusterIP"];

/// The property's failure on the smallest single write that still has one, if any does.
pub fn shrunk(history: &History, property: Property) -> Option<anyhow::Error> {
    let failure = |write: &Write, seed| {
        let is_possible =
            write.policy.accepts(&write.settings) && write.stored.iter().all(|it| refusals(it).is_empty());
        let alone = is_possible.then(|| History::alone(history.universe.clone(), write.clone()))?;
        property(&alone, &mut Dice::new(&seeded(seed))).err()
    };
    // A property may need its own dice to fall a certain way.
    let mut attempts =
        (0..50).flat_map(|seed| history.requests().map(move |step| (Write::clone(step), seed)));
    let (mut write, seed) = attempts.find(|(write, seed)| failure(write, *seed).is_some())?;
    while let Some(smaller) = smaller_writes(&write).into_iter().find(|it| failure(it, seed).is_some()) {
        write = smaller;
    }
    failure(&write, seed)
}

fn smaller_writes(write: &Write) -> Vec<Write> {
    let mut smaller = Vec::new();
    for path in paths(&write.settings, "") {
        smaller.push(Write { settings: without(&write.settings, &path), ..write.clone() });
    }
    let is_spare = |path: &String| !ESSENTIAL.contains(&path.rsplit('/').next().unwrap());
    let stored = write.stored.as_ref();
    for path in paths(&write.submitted, "").into_iter().filter(is_spare) {
        let submitted = without(&write.submitted, &path);
        smaller.push(Write {
            submitted: submitted.clone(),
            stored: stored.map(|it| without(it, &path)),
            ..write.clone()
        });
        smaller.push(Write { submitted, ..write.clone() });
    }
    for path in stored.iter().flat_map(|it| paths(it, "")).filter(is_spare) {
        smaller.push(Write { stored: stored.map(|it| without(it, &path)), ..write.clone() });
    }
    smaller
}

/// The JSON pointer of each member and item that is not null, parents first.
fn paths(value: &Value, path: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect(),
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        let path = format!("{path}/{step}");
        [path.clone()].into_iter().chain(paths(child, &path))
    };
    children.into_iter().filter(|(_, child)| !child.is_null()).flat_map(below).collect()
}

fn without(value: &Value, path: &str) -> Value {
    let (mut value, (parent, step)) = (value.clone(), path.rsplit_once('/').unwrap());
    match value.pointer_mut(parent) {
        Some(Value::Object(map)) => drop(map.remove(&step.replace("~1", "/"))),
        Some(Value::Array(items)) if step.parse().is_ok_and(|at: usize| at < items.len()) => {
            items.remove(step.parse().unwrap());
        }
        _ => {}
    }
    value
}
