//! A cluster of one object, which writes down what the policy says.

use expect_test::Expect;
use policy_host::{FakeCluster, Policy, Reply, request};
use serde_json::{Value, json};

const ALIASES: [(&str, &str); 3] = [
    ("$aws-", "service.beta.kubernetes.io/aws-load-balancer-"),
    ("$beta/", "service.beta.kubernetes.io/"),
    ("$own/", "service-annotations-policy/"),
];

pub fn policy() -> &'static Policy {
    Policy::built().unwrap()
}

pub fn yaml(text: &str) -> Value {
    let text = ALIASES.iter().fold(text.to_owned(), |text, (alias, full)| text.replace(alias, full));
    serde_saphyr::from_str_with_options(&text, serde_saphyr::options! { strict_booleans: true }).unwrap()
}

/// Applies a merge patch in which `type` and the members of `metadata` are at the top level.
pub fn merged(mut object: Value, short: &str) -> Value {
    for (key, value) in yaml(short).as_object().unwrap() {
        let patch = match key.as_str() {
            "type" => json!({"spec": {"type": value}}),
            "apiVersion" | "kind" | "spec" | "status" => json!({key: value}),
            _ => json!({"metadata": {key: value}}),
        };
        json_patch::merge(&mut object, &patch);
    }
    object
}

pub fn object(short: &str) -> Value {
    merged(
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app", "namespace": "shop"}}),
        short,
    )
}

pub struct Cluster {
    settings: Value,
    pub stored: Option<Value>,
    /// What the policy may read. Without it, reads fail.
    others: Option<FakeCluster>,
    log: Vec<String>,
}

impl Cluster {
    pub fn with(settings: &str) -> Self {
        Self { settings: Value::Null, stored: None, others: None, log: Vec::new() }.settings(settings)
    }

    pub fn settings(self, settings: &str) -> Self {
        let settings = yaml(settings);
        assert_eq!(policy().validate_settings(&settings).unwrap().message, None);
        Self { settings, ..self }
    }

    /// The Namespaces and the other Services.
    pub fn among(self, shorts: &[&str]) -> Self {
        Self { others: Some(FakeCluster::of(shorts.iter().map(|short| object(short)))), ..self }
    }

    pub fn granting(self, kinds: &[&str]) -> Self {
        Self { others: self.others.map(|others| others.granting(kinds)), ..self }
    }

    /// An object that is older than the policy.
    pub fn having(self, short: &str) -> Self {
        Self { stored: Some(object(short)), ..self }
    }

    pub fn create(self, short: &str) -> Self {
        Self { stored: None, ..self }.replace(short)
    }

    pub fn replace(self, short: &str) -> Self {
        self.submit(object(short))
    }

    pub fn patch(self, short: &str) -> Self {
        let submitted = merged(self.stored.clone().unwrap(), short);
        self.submit(submitted)
    }

    fn submit(mut self, submitted: Value) -> Self {
        let request = request(&submitted, self.stored.as_ref());
        let Reply { accepted, message, mutated_object, warnings, .. } = match &self.others {
            Some(others) => policy().in_cluster(others).validate(&self.settings, &request).unwrap(),
            None => policy().validate(&self.settings, &request).unwrap(),
        };
        self.log.push(match (&message, &mutated_object) {
            (Some(message), _) => format!("denied: {message}"),
            (None, Some(it)) => {
                format!("patched: {} {}", it["metadata"]["annotations"], it["metadata"]["labels"])
                    .replace(" null", "")
            }
            (None, None) => "passed".to_owned(),
        });
        self.log.extend(warnings.iter().map(|warning| format!("  {warning}")));
        self.log.extend(self.others.as_ref().map(|others| format!("  reads: {}", others.take_reads())));
        if accepted {
            self.stored = Some(mutated_object.unwrap_or(submitted));
        }
        self
    }

    /// Compares all that was said, in which a Service goes by its type alone.
    pub fn says(self, expected: Expect) {
        expected.assert_eq(
            &ALIASES
                .iter()
                .fold(self.log.join("\n").replace(" Service shop/app", ""), |text, (alias, full)| {
                    text.replace(full, alias)
                }),
        );
    }
}
