//! Settings and objects over a few keys, so that rules, checks and edits often meet.

use serde_json::{Map, Value, json};

use crate::Dice;

pub const SCHEME: &str = "service.beta.kubernetes.io/aws-load-balancer-scheme";
pub const TYPE: &str = "service.beta.kubernetes.io/aws-load-balancer-type";
pub const RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
pub const GKE: &str = "networking.gke.io/load-balancer-type";
pub const OLDER_GKE: &str = "cloud.google.com/load-balancer-type";
pub const POOL: &str = "metallb.io/address-pool";
pub const OLDER_POOL: &str = "metallb.universe.tf/address-pool";
pub const LOAD_BALANCER_FINALIZER: &str = "service.k8s.aws/resources";

type Key = (&'static str, &'static [&'static str]);

const LABELS: &[Key] = &[("team", &["a", "b"]), ("tier", &["a", "b", ""])];
const ANNOTATIONS: &[Key] = &[
    (SCHEME, &["internal", "internet-facing", "Internal"]),
    ("team", &["a", "b", "$(namespace)", "\"\u{e9}\u{1f600}\\\n"]),
    (TYPE, &["external", "nlb"]),
    (POOL, &["a", "b"]),
    (OLDER_POOL, &["a", "b"]),
    (GKE, &["Internal", "External"]),
    (OLDER_GKE, &["Internal", "External"]),
    (RANGES, &["10.0.0.0/8", "0.0.0.0/0"]),
    ("service.beta.kubernetes.io/aws-load-balancer-nlb-target-type", &["ip", "instance"]),
    ("service.beta.kubernetes.io/aws-load-balancer-schema", &["internal"]),
    ("service.kubernetes.io/topology-mode", &["Auto", "Disabled"]),
    ("service.kubernetes.io/topology-aware-hints", &["Auto", "Disabled"]),
    ("metallb.io/ip-allocated-from-pool", &["a"]),
    ("meta.helm.sh/release-name", &["a"]),
    ("service-annotations-policy/stripped", &[SCHEME, "team,", ""]),
    ("service-annotations-policy/added.a", &[r#"{"annotations":{"team":"a"},"labels":{"tier":"a"}}"#, "{"]),
];
const WILDCARDS: &[&str] =
    &["*", "t*", "service.beta.kubernetes.io/*", "metallb.*", "*-type", "service-annotations-policy/*"];
const TYPES: &[&str] = &["LoadBalancer", "ClusterIP", "LoadBalancer", "NodePort", "Headless", "ExternalName"];
const ROLES: &[&str] = &["LoadBalancer", "ClusterIP", "NodePort", "Headless", "web", "shop", "pod"];

/// The keys that one history is about.
pub struct Universe {
    annotations: Vec<Key>,
}

impl Universe {
    pub fn new(dice: &mut Dice) -> Self {
        // Neighbours in the list are the spellings of one key, or depend on each other.
        let pairs = (0..=dice.below(3)).map(|_| dice.below(ANNOTATIONS.len() - 1));
        Self { annotations: pairs.flat_map(|at| [ANNOTATIONS[at], ANNOTATIONS[at + 1]]).collect() }
    }

    fn keys(&self, field: &str) -> &[Key] {
        if field == "labels" { LABELS } else { &self.annotations }
    }

    /// They may be invalid.
    pub fn settings(&self, dice: &mut Dice) -> Value {
        let mut settings = json!({
            "roles": {
                "web": {"labelSelector": {"matchLabels": {"app": "web"}}},
                "shop": {"namespaces": ["sh*"], "types": ["LoadBalancer", "NodePort"]},
                "pod": {"kinds": ["Pod"]},
            },
            "rules": (0..dice.below(5)).map(|index| self.rule(dice, index)).collect::<Vec<_>>(),
            "existing": dice.pick(&["tolerate", "enforce"]),
            "trackAs": dice.pick(&[None, Some("a")]),
            "checks": {"misplaced": dice.pick(&["warn", "mutate", "mutate", "deny", "ignore"])},
        });
        for check in ["invalid", "unknown", "conflict", "createOnly", "deprecated"] {
            settings["checks"][check] = dice.pick(&["warn", "warn", "warn", "ignore", "deny"]).into();
        }
        if dice.one_in(4) {
            settings["providers"] =
                dice.some(&["aws-lbc", "aws-legacy", "metallb", "gke", "kubernetes"]).into();
        }
        settings
    }

    fn rule(&self, dice: &mut Dice, index: usize) -> Value {
        let field = dice.pick(&["annotations", "annotations", "annotations", "labels"]);
        json!({
            "name": format!("r{index}"),
            "roles": dice.one_in(2).then(|| dice.some(ROLES)),
            "exceptRoles": dice.one_in(3).then(|| dice.some(ROLES)),
            "action": dice.pick(&["mutate", "mutate", "mutate", "mutate", "deny", "warn"]),
            "existing": dice.pick(&[None, None, None, Some("enforce"), Some("tolerate")]),
            "skipChecks": dice.one_in(10).then_some(["misplaced"]),
            field: self.verbs(dice, field),
        })
    }

    fn verbs(&self, dice: &mut Dice, field: &str) -> Value {
        let mut verbs = json!({});
        for _ in 0..=dice.below(3) {
            let (key, values) = dice.pick(self.keys(field));
            let pattern = if dice.one_in(3) { dice.pick(WILDCARDS) } else { key };
            match dice.pick(&[
                "set",
                "set",
                "default",
                "default",
                "strip",
                "strip",
                "allow",
                "deny",
                "require",
                "values",
                "immutable",
            ]) {
                verb @ ("set" | "default") => verbs[verb][key] = dice.pick(values).into(),
                "values" => verbs["values"][pattern] = json!({"oneOf": dice.some(values)}),
                "require" => verbs["require"] = json!([key]),
                "allow" => {
                    verbs["allow"] = json!([pattern, "app"]);
                    verbs["unlisted"] = dice.pick(&["strip", "deny"]).into();
                }
                verb => verbs[verb] = json!([pattern]),
            }
        }
        verbs
    }

    pub fn object(&self, dice: &mut Dice) -> Value {
        let mut object = json!({
            "apiVersion": "v1",
            "kind": if dice.one_in(12) { "Pod" } else { "Service" },
            "metadata": {"name": "app", "namespace": dice.pick(&["shop", "a"]), "future": [{"x": null}]},
            "spec": {"future": {"big": 9_007_199_254_740_993_u64, "text": "\u{1f600}\"", "list": [1.5, {}]}},
        });
        for field in ["annotations", "labels"] {
            match dice.below(4) {
                0 => object["metadata"][field] = Value::Null,
                1 => object["metadata"][field] = Map::new().into(),
                _ => {}
            }
        }
        set_type(dice, &mut object);
        for _ in 0..dice.below(6) {
            self.edit(dice, &mut object);
        }
        object
    }

    pub fn edit(&self, dice: &mut Dice, object: &mut Value) {
        let field = dice.pick(&["annotations", "annotations", "annotations", "labels"]);
        let (key, values) = dice.pick(self.keys(field));
        let metadata = &mut object["metadata"];
        match dice.below(16) {
            0..=6 => metadata[field][key] = dice.pick(values).into(),
            7..=8 => drop(metadata[field].as_object_mut().map(|entries| entries.remove(key))),
            9 => metadata[field] = Value::Null,
            10 => metadata["labels"]["app"] = dice.pick(&["web", "db"]).into(),
            11..=12 => {
                metadata["finalizers"] = json!([LOAD_BALANCER_FINALIZER, "example.com/hold"][..dice.below(3)])
            }
            13 if dice.one_in(3) => metadata["deletionTimestamp"] = "2026-01-01T00:00:00Z".into(),
            _ => set_type(dice, object),
        }
    }
}

fn set_type(dice: &mut Dice, object: &mut Value) {
    let (kind, address) = match dice.pick(TYPES) {
        "Headless" => ("ClusterIP", "None"),
        kind => (kind, "10.0.0.1"),
    };
    object["spec"]["type"] = kind.into();
    object["spec"]["clusterIP"] = address.into();
}
