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
    // All are in DigitalOcean's own examples. Its controller reads no https-ports, and reads the port,
    // path and protocol of a health check only beside override-health-check.
    const MISTAKES: [(&str, &[&str]); 5] = [
        ("all-protos-nginx.yml", &["https-ports is not one"]),
        ("http-nginx-with-healthcheck-path.yml", &["healthcheck-path: it has no effect"]),
        ("http-nginx-with-healthcheck-port.yml", &["healthcheck-port: it has no effect"]),
        ("http-nginx-with-healthcheck-protocol.yml", &["healthcheck-protocol: it has no effect"]),
        (
            "udp-with-healthcheck.yml",
            &["healthcheck-port: it has no effect", "healthcheck-protocol: it has no effect"],
        ),
    ];
    let settings =
        json!({"checks": {"misplaced": "mutate", "invalid": "deny", "unknown": "deny", "conflict": "deny"}});
    for (entry, reply) in replies(&settings) {
        let source = entry["source"].as_str().unwrap();
        let known = MISTAKES.iter().find(|(file, _)| source.ends_with(&format!("/examples/{file}")));
        let expected = known.map_or(&[][..], |(_, findings)| findings);
        let denial = reply.message.unwrap_or_default();
        let findings: Vec<_> = denial.lines().filter(|line| !line.ends_with("findings:")).collect();
        assert_eq!(reply.mutated_object, None, "{source}");
        assert_eq!(findings.len(), expected.len(), "{source}: {denial}");
        assert!(
            findings.iter().zip(expected).all(|(found, text)| found.contains(text)),
            "{source}: {denial}"
        );
    }
}
