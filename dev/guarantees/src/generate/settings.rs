//! Settings and their rules. They may be invalid.

use serde_json::{Value, json};

use super::{Universe, field};
use crate::dice::Dice;
use crate::keys::MARKER;
use crate::object::{items, texts};

const ROLES: &[&str] =
    &["LoadBalancer", "x", "ClusterIP", "y", "LoadBalancer", "x", "NodePort", "Headless", "web", "pod"];
const OTHER_PROVIDERS: &[&str] = &["kubernetes", "aws-lbc", "aws-legacy", "gke", "azure", "metallb"];
const SPEC_FIELDS: &[(&str, &[&str])] = &[
    ("type", &["ClusterIP", "LoadBalancer"]),
    ("externalIPs", &["10.1.2.3"]),
    ("loadBalancerSourceRanges", &["10.0.0.0/8", "192.0.2.0/24"]),
    ("loadBalancerIP", &["10.0.0.5"]),
    ("loadBalancerClass", &["service.k8s.aws/nlb"]),
    ("externalTrafficPolicy", &["Local"]),
    ("externalName", &["a.example.com"]),
    ("ports", &["80", "443"]),
];

impl Universe {
    pub fn settings(&self, dice: &mut Dice) -> Value {
        let mut settings = json!({
            "roles": self.roles(dice),
            "rules": (0..dice.below(5)).map(|index| self.rule(dice, index)).collect::<Vec<_>>(),
            "existing": dice.pick(&[None, None, Some("enforce")]),
            "trackAs": dice.pick(&[None, Some("a"), None, Some("a"), Some("b")]),
            "maxAction": dice.one_in(12).then(|| dice.pick(&["deny", "warn"])),
            "checks": {"misplaced": dice.pick(&["warn", "warn", "mutate", "mutate", "deny", "ignore"])},
        });
        for check in ["invalid", "unknown", "conflict", "createOnly", "deprecated"] {
            if dice.one_in(3) {
                settings["checks"][check] = dice.pick(&["ignore", "deny"]).into();
            }
        }
        match dice.below(10) {
            7..=8 => self.entangle(dice, &mut settings),
            9 => settings["rules"].as_array_mut().unwrap().push(guard_of_own_keys(dice)),
            _ => {}
        }
        if self.has_network {
            self.cover_entrances(dice, &mut settings);
        }
        let rules = items(&settings["rules"]).to_vec();
        if !self.has_network && (dice.one_in(3) || rules.iter().any(|rule| rule["maxExposure"].is_string())) {
            settings["providers"] = self.providers(dice);
        }
        if rules.iter().any(|rule| rule["maxExposure"].is_string()) && dice.one_in(4) {
            settings["approvals"] = (0..=dice.below(2)).map(|_| approval(dice)).collect();
        }
        let named = |role: &str| {
            rules
                .iter()
                .flat_map(|it| texts(&it["roles"]).chain(texts(&it["exceptRoles"])))
                .any(|it| it == role)
        };
        settings["roles"].as_object_mut().unwrap().retain(|role, _| named(role) || dice.one_in(10));
        settings
    }

    /// Lets a role hang on one key while a rule writes its neighbour, which may be its other spelling.
    fn entangle(&self, dice: &mut Dice, settings: &mut Value) {
        let first = dice.below(2);
        let (selected, written) = (&self.annotations[first], &self.annotations[1 - first]);
        let exists = json!({"key": selected.name, "operator": dice.pick(&["Exists", "DoesNotExist"])});
        settings["roles"]["x"] = json!({"annotationSelector": {"matchExpressions": [exists]}});
        let write = json!({dice.pick(&["default", "set"]): {&written.name: dice.pick(&written.values)}});
        let rules = settings["rules"].as_array_mut().unwrap();
        rules.truncate(1);
        rules.push(json!({"name": "writing", "annotations": write}));
        let labels = if dice.one_in(3) { self.verbs(dice, "labels") } else { json!({"set": {"team": "a"}}) };
        rules.push(json!({"name": "hanging", dice.pick(&["roles", "exceptRoles"]): ["x"], "labels": labels}));
    }

    /// Settings with a rule that holds every Service to this level, among any others.
    pub fn settings_with_a_ceiling(&self, dice: &mut Dice, level: &str, providers: &Value) -> Value {
        let mut settings = self.settings(dice);
        let action = dice.pick(&["mutate", "mutate", "deny"]);
        let rules = settings["rules"].as_array_mut().unwrap();
        // With fewer rules, more writes get past them to the ceiling.
        rules.truncate(dice.below(4));
        rules.insert(
            dice.below(rules.len() + 1),
            json!({"name": "ceiling", "action": action, "maxExposure": level}),
        );
        (settings["providers"], settings["maxAction"]) = (providers.clone(), Value::Null);
        settings["approvals"] = Value::Null;
        settings
    }

    /// The theme's own, and perhaps one more.
    pub fn providers(&self, dice: &mut Dice) -> Value {
        let own = if dice.one_in(3) { dice.pick(self.theme.providers) } else { self.theme.providers[0] };
        let other = dice.one_in(3).then(|| dice.pick(OTHER_PROVIDERS)).filter(|other| *other != own);
        [own].into_iter().chain(other).collect()
    }

    fn rule(&self, dice: &mut Dice, index: usize) -> Value {
        let mut rule = json!({
            "name": format!("r{index}"),
            "roles": dice.one_in(2).then(|| dice.some(ROLES)),
            "exceptRoles": dice.one_in(4).then(|| dice.some(ROLES)),
            "action": dice.pick(&[None, None, None, None, Some("deny"), Some("warn")]),
            "existing": dice.one_in(5).then(|| dice.pick(&["enforce", "tolerate"])),
            "forbid": dice.one_in(40),
            "skipChecks": dice.one_in(12).then_some(["misplaced"]),
        });
        for _ in 0..=dice.below(5) / 4 {
            match dice.below(8) {
                6 => rule["spec"] = spec_verbs(dice),
                7 => rule["maxExposure"] = dice.pick(&["private", "private", "restricted"]).into(),
                _ => {
                    let field = field(dice);
                    rule[field] = self.verbs(dice, field);
                }
            }
        }
        rule
    }
}

/// Its end is long past or far off, so that a history repeats on any day.
fn approval(dice: &mut Dice) -> Value {
    json!({
        "namespace": dice.pick(&["shop", "*", "edge"]),
        "name": dice.pick(&["app", "*", "a*"]),
        "kind": dice.pick(&[None, None, Some("Service"), Some("Gateway")]),
        "upTo": dice.pick(&["public", "public", "restricted"]),
        "until": dice.pick(&[None, Some("2999-01-01"), Some("2020-01-01")]),
        "owner": "team",
        "reason": "ticket",
    })
}

fn guard_of_own_keys(dice: &mut Dice) -> Value {
    let pattern = dice.pick(&["service-annotations-policy/*", "service-annotations-policy/*", MARKER]);
    json!({"name": "own", "annotations": {dice.pick(&["deny", "strip", "immutable"]): [pattern]}})
}

fn spec_verbs(dice: &mut Dice) -> Value {
    let (field, values) = dice.pick(SPEC_FIELDS);
    match dice.below(4) {
        0 => json!({"deny": [field]}),
        1 => json!({"require": [field]}),
        2 if field.contains("IP") || field.ends_with("Ranges") => {
            json!({"values": {field: {"within": ["10.0.0.0/8"]}}})
        }
        _ => json!({"values": {field: {"oneOf": dice.some(values)}}}),
    }
}
