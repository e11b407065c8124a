//! `make corpus CORPUS=file`: other people's Services through the module. Each line of the file is
//! JSON with an `object` and its `source`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing)]

use policy_host::{Policy, Reply, request};
use serde_json::{Value, json};

fn corpus() -> Vec<Value> {
    let lines = std::fs::read_to_string(std::env::var("CORPUS").expect("CORPUS names the file")).unwrap();
    let entries: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!entries.is_empty());
    entries
}

fn replies(settings: &Value) -> Vec<(Value, Reply)> {
    let judge = |entry: Value| {
        let reply = Policy::built().unwrap().validate(settings, &request(&entry["object"], None)).unwrap();
        (entry, reply)
    };
    corpus().into_iter().map(judge).collect()
}

#[test]
fn the_catalog_knows_over_nine_in_ten_uses_of_annotations() {
    let corpus = corpus();
    let annotations =
        corpus.iter().filter_map(|entry| entry["object"]["metadata"]["annotations"].as_object());
    let (known, unknown): (Vec<_>, Vec<_>) = annotations
        .flat_map(|it| it.keys())
        .partition(|key| service_annotations_catalog::find(key).is_some());
    println!("{} of {} uses are known", known.len(), known.len() + unknown.len());
    assert!(known.len() > 9 * unknown.len(), "{} are known, but not {unknown:?}", known.len());
}

#[test]
fn a_repair_changes_only_annotations_and_labels() {
    let settings = json!({"rules": [
        {"name": "strip", "exceptRoles": ["LoadBalancer"], "annotations": {"strip": ["service.*", "prometheus.io/*"]}},
        {"name": "default", "annotations": {"default": {"example.com/owner": "a"}}, "labels": {"default": {"example.com/team": "a"}}},
    ]});
    for (entry, reply) in replies(&settings) {
        let repaired = reply.mutated_object.expect("every Service lacks the defaults");
        assert_eq!(repaired["metadata"]["labels"]["example.com/team"], "a");
        let mut expected = entry["object"].clone();
        for field in ["annotations", "labels"] {
            expected["metadata"][field] = repaired["metadata"][field].clone();
        }
        assert_eq!(repaired, expected, "{}", entry["source"]);
    }
}

#[test]
fn strict_checks_change_nothing_and_deny_only_real_mistakes() {
    // DigitalOcean's controller reads do-loadbalancer-tls-ports; one of its own examples has this instead.
    const MISTAKES: [&str; 1] =
        ["annotation service.beta.kubernetes.io/do-loadbalancer-https-ports is not one"];
    let settings =
        json!({"checks": {"misplaced": "mutate", "invalid": "deny", "unknown": "deny", "conflict": "deny"}});
    for (entry, reply) in replies(&settings) {
        assert_eq!(reply.mutated_object, None, "{}", entry["source"]);
        let is_known =
            |denial: &String| !denial.contains('\n') && MISTAKES.iter().any(|it| denial.contains(it));
        assert!(reply.message.as_ref().is_none_or(is_known), "{}: {:?}", entry["source"], reply.message);
    }
}
