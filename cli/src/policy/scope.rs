//! The policy around the settings: which writes it is sent, and what the host lets it do.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use service_annotations_policy::Settings;

use super::generate::{is_derived, stale};
use crate::error::{Error, Note, NoteKind};
use crate::input::{KnownCluster, Write};
use crate::source_file::SourceFile;
use crate::yaml::{Node, Value};

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The default, for bare settings, is sent everything.
#[derive(Debug, Default)]
pub struct PolicyScope {
    /// The `maxAction` that has the effect of its mode.
    pub max_action: Option<&'static str>,
    pub notes: Vec<Note>,
    /// That of an AdmissionPolicy.
    namespace: Option<String>,
    namespaces: Selector,
    objects: Selector,
    rules: Vec<WebhookRule>,
    /// The kinds that it may read. None is all.
    granted: Option<Vec<String>>,
}

/// Whether a policy is sent a write.
pub enum Reach {
    Sent,
    /// This field keeps it away.
    LeftOut(&'static str),
    /// Only the Namespace could tell.
    Unknown,
}

type Labels = BTreeMap<String, Option<String>>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Selector {
    match_labels: BTreeMap<String, String>,
    match_expressions: Vec<Expression>,
}

#[derive(Debug, Deserialize)]
struct Expression {
    key: String,
    operator: Operator,
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Debug, Deserialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct WebhookRule {
    api_groups: Vec<String>,
    resources: Vec<String>,
    operations: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Protect,
    Monitor,
}

impl PolicyScope {
    pub fn read(source: &SourceFile, policy: &Node) -> Result<Self, Error> {
        let Some(spec) = policy.get("spec") else { return Ok(Self::default()) };
        let mut notes = Vec::new();
        let mut note = |key, message: &str| {
            let offset = spec.member(key).map_or(policy.range.start, |member| member.start);
            notes.push(source.error(offset, message).into_note(NoteKind::Policy));
        };
        let max_action = match (field(source, spec, "mode")?, field(source, spec, "mutating")?) {
            (Mode::Monitor, _) => {
                note("mode", "in monitor mode nothing is changed or denied, so every finding is a warning");
                Some("warn")
            }
            (Mode::Protect, Some(false)) => {
                note("mutating", "this policy may not mutate, so a repair is a denial");
                Some("deny")
            }
            (Mode::Protect, _) => None,
        };
        // Those that `manifest` writes leave out nothing that would be judged here.
        if !spec.list("matchConditions").iter().all(is_derived) {
            note(
                "matchConditions",
                "matchConditions are ignored: objects are judged even if one would leave them out",
            );
        }
        let settings = Settings::from_json(&spec.get("settings").map_or("null".into(), Node::to_json));
        if let Some(name) = settings.ok().and_then(|settings| stale(spec, &settings)) {
            let message = format!(
                "the match condition {name} was made for other settings, so in a cluster it may keep writes from \
                 these; run `service-annotations manifest` on this file"
            );
            note("matchConditions", &message);
        }
        let mut namespaces: Selector = field(source, spec, "namespaceSelector")?;
        if !std::mem::take(&mut namespaces.match_labels).is_empty() {
            note(
                "namespaceSelector",
                "namespaceSelector.matchLabels is ignored, as Kubewarden 1.36 ignores it; use matchExpressions",
            );
        }
        let is_namespaced = policy.text("kind") == Some("AdmissionPolicy");
        let namespace = policy.get("metadata").and_then(|it| it.text("namespace")).filter(|_| is_namespaced);
        if is_namespaced && namespace.is_none() {
            note("", "this AdmissionPolicy names no namespace, so objects of every namespace are judged");
        }
        let (objects, rules) = (field(source, spec, "objectSelector")?, field(source, spec, "rules")?);
        let granted = Some(
            spec.list("contextAwareResources")
                .iter()
                .filter_map(|it| Some(it.text("kind")?.to_owned()))
                .collect(),
        );
        Ok(Self {
            granted,
            max_action,
            notes,
            namespace: namespace.map(str::to_owned),
            namespaces,
            objects,
            rules,
        })
    }

    /// The namespaces that it names, but for the two that every deployment leaves out.
    pub fn named_namespaces(&self) -> impl Iterator<Item = &str> {
        let by_name = self.namespaces.match_expressions.iter().filter(|it| it.key == NAME_LABEL);
        let names = by_name.flat_map(|it| &it.values).chain(&self.namespace).map(String::as_str);
        names.filter(|name| !["kube-system", "kubewarden"].contains(name))
    }

    /// Whether it is sent objects by the labels of their Namespaces.
    pub fn reads_namespaces(&self) -> bool {
        self.namespaces.keys().any(|key| key != NAME_LABEL)
    }

    pub fn grants(&self, kind: &str) -> bool {
        self.granted.as_ref().is_none_or(|kinds| kinds.iter().any(|granted| granted == kind))
    }

    pub fn reach(&self, write: &Write, known_cluster: &KnownCluster) -> Reach {
        if !(self.rules.is_empty() || self.rules.iter().any(|rule| rule.matches(write))) {
            return Reach::LeftOut("rules");
        }
        if self.namespace.as_ref().is_some_and(|own| own != write.namespace) {
            return Reach::LeftOut("namespace");
        }
        let mut forms = [&*write.object].into_iter().chain(write.stored);
        let may_have_any_labels = self.objects.keys().next().is_none() || write.resource.is_partial();
        if !(may_have_any_labels || forms.any(|form| self.objects.matches(&labels(form)))) {
            return Reach::LeftOut("objectSelector");
        }
        let is_namespace = write.resource.is_core("Namespace");
        let name =
            if is_namespace { write.resource.name.as_deref().unwrap_or_default() } else { write.namespace };
        if name.is_empty() || self.namespaces.keys().next().is_none() {
            return Reach::Sent;
        }
        let namespace = if is_namespace { Some(&*write.object) } else { known_cluster.namespace(name) };
        let mut labels = namespace.map(labels).unwrap_or_default();
        labels.insert(NAME_LABEL.to_owned(), Some(name.to_owned()));
        let is_known = |it: &&Expression| namespace.is_some() || it.key == NAME_LABEL;
        let (known, unknown): (Vec<_>, Vec<_>) = self.namespaces.match_expressions.iter().partition(is_known);
        match (known.iter().all(|it| it.matches(&labels)), unknown.is_empty()) {
            (false, _) => Reach::LeftOut("namespaceSelector"),
            (true, true) => Reach::Sent,
            (true, false) => Reach::Unknown,
        }
    }
}

fn field<T: DeserializeOwned + Default>(source: &SourceFile, spec: &Node, key: &str) -> Result<T, Error> {
    let Some(member) = spec.member(key).filter(|it| it.node.value != Value::Null) else {
        return Ok(T::default());
    };
    let value = serde_json::to_value(&member.node).and_then(serde_json::from_value);
    value.map_err(|error| source.error(member.start, format!("spec.{key}: {error}")))
}

fn labels(object: &str) -> Labels {
    let object: serde_json::Value = serde_json::from_str(object).unwrap_or_default();
    object.pointer("/metadata/labels").and_then(|labels| Labels::deserialize(labels).ok()).unwrap_or_default()
}

impl Selector {
    fn keys(&self) -> impl Iterator<Item = &String> {
        self.match_labels.keys().chain(self.match_expressions.iter().map(|it| &it.key))
    }

    fn matches(&self, labels: &Labels) -> bool {
        self.match_labels.iter().all(|(key, value)| label(labels, key) == Some(value))
            && self.match_expressions.iter().all(|it| it.matches(labels))
    }
}

fn label<'l>(labels: &'l Labels, key: &str) -> Option<&'l str> {
    labels.get(key).map(|value| value.as_deref().unwrap_or_default())
}

impl Expression {
    fn matches(&self, labels: &Labels) -> bool {
        let value = label(labels, &self.key);
        let is_listed = self.values.iter().any(|listed| value == Some(listed));
        match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
        }
    }
}

impl WebhookRule {
    /// Without a stored object a write may be either operation.
    fn matches(&self, write: &Write) -> bool {
        let has = |list: &[String], wanted: &str| list.iter().any(|it| it == "*" || it == wanted);
        let kind = write.resource.kind.to_ascii_lowercase();
        let plurals = [
            format!("{kind}s"),
            format!("{kind}es"),
            format!("{}ies", kind.trim_end_matches('y')),
            kind,
            "*/*".to_owned(),
        ];
        has(&self.api_groups, write.resource.group())
            && plurals.iter().any(|plural| has(&self.resources, plural))
            && (has(&self.operations, "UPDATE")
                || (write.stored.is_none() && has(&self.operations, "CREATE")))
    }
}
