//! Random settings, and writes that are at most a few edits away from a plain Service.

use guarantees::{Dice, History, Library};
use serde_json::{Value, json};
use service_annotations_catalog as catalog;
use service_annotations_policy::today;

use crate::world::{ALB_SCHEME, AZURE_INTERNAL, MARKER, SCHEME, ingress, service};

pub const NAMESPACES: [&str; 2] = ["shop", "a"];
/// What Helm, kubectl and Argo CD add.
pub const OF_TOOLS: [&str; 6] = [
    "meta.helm.sh/release-name",
    "meta.helm.sh/release-namespace",
    "helm.sh/resource-policy",
    "kubectl.kubernetes.io/last-applied-configuration",
    "argocd.argoproj.io/tracking-id",
    "argocd.argoproj.io/sync-wave",
];

const AWS_TYPE: &str = "service.beta.kubernetes.io/aws-load-balancer-type";
const RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const RECORD: &str = "service-annotations-policy/added.a";
const FIELDS: [&str; 2] = ["annotations", "labels"];
const BUILT_IN: [&str; 5] = ["LoadBalancer", "NodePort", "ClusterIP", "Headless", "ExternalName"];
const PLAIN_LABELS: [&str; 6] = [
    "app",
    "team",
    "app.kubernetes.io/name",
    "app.kubernetes.io/managed-by",
    "app.kubernetes.io/instance",
    "helm.sh/chart",
];
const NAMES: [&str; 8] = [
    "team",
    "example.com/owner",
    "app.kubernetes.io/name",
    "meta.helm.sh/release-name",
    "argocd.argoproj.io/sync-wave",
    "metallb.io/address-pool",
    "service.kubernetes.io/topology-mode",
    SCHEME,
];
const PATTERNS: [&str; 8] = [
    "debug-*",
    "*.example.com/*",
    "example.com/*",
    "helm.sh/*",
    "kubectl.*/last-*",
    "metallb.universe.tf/*",
    "service.beta.kubernetes.io/aws-load-balancer-*",
    "*",
];
const SPEC_FIELDS: [&str; 12] = [
    "type",
    "externalIPs",
    "loadBalancerIP",
    "loadBalancerClass",
    "loadBalancerSourceRanges",
    "externalTrafficPolicy",
    "externalName",
    "ports",
    "allocateLoadBalancerNodePorts",
    "internalTrafficPolicy",
    "ingressClassName",
    "gatewayClassName",
];

/// They may be invalid. Those of the other properties mostly have a rule for every Service, so they are the fewer.
pub fn settings(dice: &mut Dice) -> Value {
    match dice.below(8) {
        0 => return History::draw(dice, &Library).steps[0].settings.clone(),
        1 => return History::draw_of_entrances(dice, &Library).steps[0].settings.clone(),
        _ => {}
    }
    // A check sends nearly every annotation, which would hide what a rule forgets.
    let usual = dice.pick(&["warn", "ignore"]);
    let checks = ["misplaced", "invalid", "unknown", "conflict", "createOnly", "deprecated"]
        .map(|check| (check, if dice.one_in(8) { dice.pick(&["deny", "warn"]) } else { usual }));
    let providers = ["aws-lbc", "aws-lbc", "azure", "digitalocean", "gke", "k3s", "linode", "metallb"];
    let rules = Vec::from_iter((0..dice.below(4)).map(|index| rule(dice, index)));
    let limits_exposure = rules.iter().any(|rule| rule["maxExposure"].is_string());
    let until =
        dice.pick(&[today().unwrap().tomorrow().unwrap().to_string().as_str(), "2020-01-31"]).to_owned();
    json!({
        "providers": (limits_exposure || dice.one_in(2)).then(|| [dice.pick(&providers), "kubernetes"]),
        "network": (limits_exposure && dice.one_in(2)).then(|| json!({"nodePorts": dice.pick(&["public", "private"])})),
        "approvals": (limits_exposure && dice.one_in(2))
            .then(|| json!([{"namespace": "shop", "name": "*", "owner": "a", "reason": "b", "until": until}])),
        "roles": {"x": role(dice), "y": role(dice)},
        "rules": rules,
        "checks": Value::from_iter(checks),
        "existing": dice.one_in(4).then_some("enforce"),
        "trackAs": dice.one_in(4).then_some("a"),
        "maxAction": dice.one_in(8).then(|| dice.pick(&["warn", "deny"])),
        "exempt": dice.one_in(6).then(|| {
            let (field, names) =
                dice.pick(&[("users", ["admin", "adm"]), ("groups", ["system:masters", "admin"]), ("namespaces", ["a", "s"])]);
            json!({field: [dice.pick(&names)]})
        }),
    })
}

fn role(dice: &mut Dice) -> Value {
    let mut role = json!({});
    for _ in 0..=dice.below(2) {
        let operator = dice.pick(&["Exists", "Exists", "DoesNotExist"]);
        let selector = json!({"matchExpressions": [{"key": dice.pick(&NAMES), "operator": operator}]});
        let (field, value) = match dice.below(8) {
            0 => ("types", json!(dice.some(&BUILT_IN))),
            1 => ("namespaces", json!([dice.pick(&["shop", "a", "s*"])])),
            2 => ("owners", json!(["Secret"])),
            3 => ("kinds", json!(dice.some(&["ConfigMap", "Service", "networking.k8s.io/Ingress"]))),
            4 => ("namespaceSelector", json!({"matchLabels": {"kubernetes.io/metadata.name": "shop"}})),
            5 => ("annotationSelector", selector),
            _ => ("labelSelector", selector),
        };
        role[field] = value;
    }
    role
}

fn rule(dice: &mut Dice, index: usize) -> Value {
    let roles = [&BUILT_IN[..], &["x", "y", "x", "y"]].concat();
    let mut rule = json!({
        "name": format!("r{index}"),
        "roles": dice.one_in(2).then(|| dice.some(&roles)),
        "exceptRoles": dice.one_in(4).then(|| dice.some(&roles)),
        "action": dice.pick(&["mutate", "mutate", "deny", "warn"]),
    });
    let (name, spec_field) = (dice.pick(&NAMES), dice.pick(&SPEC_FIELDS));
    let pattern = if dice.one_in(2) { name } else { dice.pick(&PATTERNS) };
    let constraint =
        dice.pick(&[r#"{"oneOf": ["b"]}"#, r#"{"noneOf": ["a", "443"]}"#, r#"{"notRegex": ".+"}"#]);
    let constraint: Value = serde_json::from_str(constraint).unwrap();
    let field = dice.pick(&FIELDS);
    let (place, verbs) = match dice.below(16) {
        0..=2 => ("maxExposure", dice.pick(&["private", "restricted"]).into()),
        3 => ("forbid", true.into()),
        4 => ("spec", json!({dice.pick(&["deny", "deny", "require"]): [spec_field]})),
        5 => ("spec", json!({"values": {spec_field: constraint}})),
        6..=8 => (field, json!({dice.pick(&["strip", "deny", "immutable"]): [pattern]})),
        9 => (field, json!({"values": {pattern: constraint}})),
        10 => (field, json!({"allow": [name], "scope": dice.one_in(2).then(|| [dice.pick(&PATTERNS)])})),
        11 => (field, json!({"rename": {name: "example.com/new"}})),
        12 => (field, json!({dice.pick(&["unique", "unique", "require"]): [name]})),
        13 if dice.one_in(2) => ("annotations", json!({"pairs": {name: {"strip": ["*"]}}})),
        13 => ("annotations", json!({"pairs": {name: {"set": {"a": "b"}}}})),
        _ => (field, json!({dice.pick(&["set", "default"]): {name: "b"}})),
    };
    rule[place] = verbs;
    rule
}

/// Draws writes, often with the keys that some settings name.
pub struct Writes {
    /// A key for each text in the rules and roles, and its other spelling.
    named: Vec<String>,
}

impl Writes {
    pub fn under(settings: &Value) -> Self {
        let text = format!("{}{}", settings["rules"], settings["roles"]);
        let texts = text.split('"').skip(1).step_by(2).filter(|it| it.contains(['/', '*']) || *it == "team");
        let mut named = vec!["team".to_owned()];
        for pattern in texts {
            let known = catalog::keys().find(|key| catalog::glob::matches(pattern, key.name));
            named.extend(known.and_then(|key| Some(key.spellings?.other(key.name).to_owned())));
            named.extend(known.map(|key| key.name.to_owned()));
            named.push(pattern.replace('*', "x"));
        }
        Self { named }
    }

    pub fn creation(&self, dice: &mut Dice, name: &str) -> Value {
        let mut object = match dice.below(12) {
            0 => ingress(name, "alb", "/"),
            1 => json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}),
            _ => service(name, "ClusterIP", Value::Null),
        };
        object["metadata"]["namespace"] = dice.pick(&NAMESPACES).into();
        for (field, keys) in [("annotations", OF_TOOLS), ("labels", PLAIN_LABELS)] {
            for _ in 0..dice.below(3) {
                object["metadata"][field][dice.pick(&keys)] = "a".into();
            }
        }
        if dice.one_in(3) {
            change_type(dice, &mut object);
        }
        self.update(dice, &object)
    }

    pub fn update(&self, dice: &mut Dice, stored: &Value) -> Value {
        let mut object = stored.clone();
        (0..dice.pick(&[0, 1, 1, 1, 2])).for_each(|_| self.edit(dice, &mut object));
        object
    }

    fn edit(&self, dice: &mut Dice, object: &mut Value) {
        let (metadata, field) = (&mut object["metadata"], dice.pick(&FIELDS));
        match dice.below(16) {
            0..=3 => {
                metadata[field][&self.named[dice.below(self.named.len())]] = dice.pick(&["a", "b"]).into()
            }
            4..=5 => metadata[field][any_key(dice)] = dice.pick(&["a", "true"]).into(),
            6..=7 => {
                let (key, value) = dice.pick(&[
                    (AWS_TYPE, "nlb-ip"),
                    (AWS_TYPE, "nlb-ip"),
                    (SCHEME, "internet-facing"),
                    (ALB_SCHEME, "internet-facing"),
                    (RANGES, "10.0.0.0/8"),
                    (MARKER, AZURE_INTERNAL),
                    (RECORD, r#"{"labels":{"team":"a"}}"#),
                    ("service.beta.kubernetes.io/aws-load-balancer-schem", "internal"),
                ]);
                metadata["annotations"][key] = value.into();
            }
            8 => metadata[field] = Value::Null,
            9 => {
                metadata["finalizers"] =
                    json!([dice.pick(&["service.k8s.aws/resources", "example.com/hold"])])
            }
            10 => {
                metadata["ownerReferences"] =
                    json!([{"apiVersion": "v1", "kind": "Secret", "name": "a", "uid": "1"}])
            }
            11..=13 => edit_spec(dice, object),
            _ => change_type(dice, object),
        }
    }
}

/// Any of the catalog's, with its placeholders filled in.
fn any_key(dice: &mut Dice) -> String {
    // Most keys are of a few large providers, so the provider is drawn first.
    let provider = catalog::providers()[dice.below(catalog::providers().len())].name;
    let keys: Vec<_> =
        catalog::keys().filter(|key| key.entries.iter().any(|it| it.provider().name == provider)).collect();
    let name = if keys.is_empty() { SCHEME } else { dice.pick(&keys).name };
    name.split(['{', '}']).step_by(2).collect::<Vec<_>>().join("80").replace('*', "x")
}

fn edit_spec(dice: &mut Dice, object: &mut Value) {
    let (field, value) = match dice.below(8) {
        0..=2 => ("externalIPs", json!([dice.pick(&["203.0.113.5", "10.1.2.3"])])),
        3 => ("loadBalancerIP", json!("203.0.113.5")),
        4 => ("loadBalancerSourceRanges", json!(["192.0.2.1/24"])),
        5 => ("internalTrafficPolicy", json!("Local")),
        _ => ("ports", json!([{"port": 53, "protocol": "UDP"}])),
    };
    if object["kind"] == "Service" {
        object["spec"][field] = value;
    }
}

fn change_type(dice: &mut Dice, object: &mut Value) {
    let ports = json!([{"port": 443}]);
    if object["kind"] == "Service" {
        object["spec"] = match dice.pick(&BUILT_IN) {
            "Headless" => json!({"clusterIP": "None"}),
            "ExternalName" => json!({"type": "ExternalName", "externalName": "a.example.com"}),
            // There are few node ports.
            "LoadBalancer" => {
                json!({"type": "LoadBalancer", "ports": ports, "allocateLoadBalancerNodePorts": false})
            }
            other => json!({"type": other, "ports": ports}),
        };
    }
}
