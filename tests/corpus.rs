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
    // path and protocol of a health check only beside override-health-check. The examples with a
    // certificate or ports for HTTP name no type, and the default type reads none of those keys.
    const CERTIFICATE: &str = "certificate-id does not work here: the default type";
    const TLS_PORTS: &str = "tls-ports does not work here: the default type";
    const HTTP2_PORTS: &str = "http2-ports does not work here: the default type";
    const MISTAKES: [(&str, &[&str]); 16] = [
        (
            "all-protos-nginx.yml",
            &["https-ports is not one", CERTIFICATE, "http-ports does not work here: the default type"],
        ),
        ("http-nginx-with-redirect.yml", &[CERTIFICATE, TLS_PORTS]),
        ("http2-with-cert-nginx.yml", &[CERTIFICATE]),
        ("http2-with-hostname-and-cert.yml", &[CERTIFICATE]),
        ("http2-with-pass-through-nginx.yml", &[HTTP2_PORTS]),
        ("http2-with-sticky-sessions.yml", &[CERTIFICATE]),
        (
            "http3-with-http2.yml",
            &[CERTIFICATE, HTTP2_PORTS, "http3-port does not work here: the default type"],
        ),
        ("https-with-cert-nginx-minimal.yml", &[CERTIFICATE]),
        ("https-with-cert-nginx.yml", &[CERTIFICATE, TLS_PORTS]),
        ("https-with-hostname-and-cert.yml", &[CERTIFICATE, TLS_PORTS]),
        ("https-with-pass-through-nginx.yml", &[TLS_PORTS]),
        ("https-with-sticky-sessions.yml", &[CERTIFICATE]),
        ("http-nginx-with-healthcheck-path.yml", &["healthcheck-path has no effect"]),
        ("http-nginx-with-healthcheck-port.yml", &["healthcheck-port has no effect"]),
        ("http-nginx-with-healthcheck-protocol.yml", &["healthcheck-protocol has no effect"]),
        (
            "udp-with-healthcheck.yml",
            &["healthcheck-port has no effect", "healthcheck-protocol has no effect"],
        ),
    ];
    let settings =
        json!({"checks": {"misplaced": "mutate", "invalid": "deny", "unknown": "deny", "conflict": "deny"}});
    for (entry, reply) in replies(&settings) {
        let source = entry["source"].as_str().unwrap();
        let known = MISTAKES.iter().find(|(file, _)| source.ends_with(&format!("/examples/{file}")));
        let expected = known.map_or(&[][..], |(_, findings)| findings);
        let denial = reply.message.unwrap_or_default();
        let findings: Vec<_> = denial.lines().filter(|line| !line.ends_with("problems:")).collect();
        assert_eq!(reply.mutated_object, None, "{source}");
        assert_eq!(findings.len(), expected.len(), "{source}: {denial}");
        assert!(
            findings.iter().zip(expected).all(|(found, text)| found.contains(text)),
            "{source}: {denial}"
        );
    }
}

/// `make corpus-entrances CORPUS=file`: other people's Ingresses and Gateways through the library.
mod entrances {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};
    use service_annotations_policy::{Cluster, Object, Request, Settings, judge};

    fn entrances() -> Vec<Value> {
        let mut entries = super::corpus();
        entries.retain(|entry| matches!(entry["object"]["kind"].as_str(), Some("Ingress" | "Gateway")));
        assert!(!entries.is_empty());
        entries
    }

    /// By the controllers' documentation, and not by the catalog.
    fn asks_for_the_internet(object: &Value, is_on_gke: bool) -> bool {
        let annotation = |key: &str| object["metadata"]["annotations"][key].as_str();
        let class = annotation("kubernetes.io/ingress.class");
        let gateway_class = object["spec"]["gatewayClassName"].as_str().unwrap_or_default();
        let is_classless =
            object["kind"] == "Ingress" && class.is_none() && object["spec"]["ingressClassName"].is_null();
        annotation("alb.ingress.kubernetes.io/scheme") == Some("internet-facing")
            || annotation("tailscale.com/funnel") == Some("true")
            || gateway_class.starts_with("gke-l7-gxlb")
            || gateway_class.contains("-external")
            || (is_on_gke && (is_classless || class == Some("gce")))
    }

    /// Declares every class private, as the most careless administrator would.
    fn trusting_network(entries: &[Value]) -> Value {
        let mut network = json!({"ingressClasses": {"": "private"}, "gatewayClasses": {}});
        for entry in entries {
            for (setting, pointer) in [
                ("ingressClasses", "/object/metadata/annotations/kubernetes.io~1ingress.class"),
                ("ingressClasses", "/object/spec/ingressClassName"),
                ("gatewayClasses", "/object/spec/gatewayClassName"),
            ] {
                if let Some(class) = entry.pointer(pointer).and_then(Value::as_str) {
                    network[setting][class] = json!("private");
                }
            }
        }
        network
    }

    #[test]
    fn each_has_a_level_and_none_that_asks_for_the_internet_is_admitted() {
        let entries = entrances();
        for (providers, network) in [
            (&["aws-lbc", "gke", "azure", "tailscale"][..], json!({})),
            (&["aws-lbc", "gke", "azure", "tailscale"], trusting_network(&entries)),
            (&["aws-lbc"], json!({})),
            (&["gke"], json!({})),
        ] {
            let rules = json!([{"name": "private", "maxExposure": "private"}]);
            let settings = json!({"providers": providers, "network": network, "rules": rules});
            let settings = Settings::from_json(&settings.to_string()).unwrap();
            let (mut levels, mut asking) = (BTreeMap::<_, usize>::new(), 0);
            for entry in &entries {
                let (source, cluster) = (&entry["source"], Cluster::unread());
                let request = Request::create(Object::from_value(entry["object"].clone()).unwrap());
                let verdict = judge(&settings, &request, &cluster);
                let level = verdict.exposure().map(|it| it.level().name());
                assert!(level.is_some(), "{source} has no level");
                assert_eq!(verdict.admitted(), level == Some("private"), "{source}");
                *levels.entry(level.unwrap()).or_default() += 1;
                if asks_for_the_internet(&entry["object"], providers.contains(&"gke")) {
                    assert!(!verdict.admitted(), "{source} is admitted under {providers:?} and {network}");
                    asking += 1;
                }
            }
            assert!(asking > 0);
            let declared =
                if network == json!({}) { "nothing declared" } else { "every class declared private" };
            println!("{providers:?}, {declared}: {levels:?}; {asking} ask for the internet");
        }
    }

    #[test]
    fn strict_checks_find_only_variables_that_a_shell_has_yet_to_fill_in() {
        let checks = json!({"misplaced": "deny", "invalid": "deny", "unknown": "deny", "conflict": "deny", "deprecated": "deny"});
        let settings = Settings::from_json(&json!({"checks": checks}).to_string()).unwrap();
        for entry in entrances() {
            let object = Object::from_value(entry["object"].clone()).unwrap();
            let (request, cluster) = (Request::create(object), Cluster::unread());
            let verdict = judge(&settings, &request, &cluster);
            let found: Vec<_> = verdict.reports().iter().map(ToString::to_string).collect();
            assert!(found.iter().all(|it| it.contains(" is \"$")), "{}: {found:?}", entry["source"]);
        }
    }
}
