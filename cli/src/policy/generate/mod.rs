//! The two ClusterAdmissionPolicies that enforce some settings.

mod concerns;
mod conditions;
mod kustomize;
mod resources;
mod rules;

pub use conditions::{is_derived, stale};
pub use kustomize::kustomize_patches;
use resources::{ApiResource, is_name};
use serde_json::json;
use service_annotations_policy::Settings;

use crate::error::{Error, Errors, Note, NoteKind};
use crate::policy::SettingsFile;
use crate::source_file::SourceFile;
use crate::yaml::{Member, Node, Value, documents, emit};

const DEFAULT_NAME: &str = "service-annotations";
/// Kubewarden makes longer names from it.
const MAX_NAME_BYTES: usize = 58;
const SCHEMES: [&str; 4] = ["registry", "https", "http", "file"];
/// The fields of a policy's spec that are never taken over from the one that held the settings.
const DERIVED: [&str; 7] = [
    "module",
    "mutating",
    "backgroundAudit",
    "rules",
    "contextAwareResources",
    "matchConditions",
    "settings",
];

const MUTATING: &str = "\
# Made by `service-annotations manifest`. Run it again when the settings change: the rules and the match
# conditions follow from them, and old ones would keep writes from a new rule.
# This policy repairs. The audit scanner counts a repair as a pass, so the twin does the auditing.
";
const TWIN: &str = "# The twin runs after every mutating webhook, and so catches one that undoes a repair.\n";

const NO_NETWORK: &str = "maxExposure covers Ingresses, Gateways and routes too, but the settings have no `network`, \
    so a new one whose class or parent the policy does not know is `unknown`, and is denied; declare your classes and \
    Gateways under `network`. `service-annotations init --cluster` writes them";

/// How settings are to be deployed.
#[derive(Clone, Debug)]
pub struct PolicyOptions {
    /// Where the policy server finds the module.
    pub module: String,
    /// Each `GROUP/VERSION/PLURAL` to send besides those of Kubernetes' own kinds that the settings name.
    pub resources: Vec<String>,
    /// That of the mutating policy. Default: that of the policy around the settings, else `service-annotations`.
    pub name: Option<String>,
}

/// The mutating policy and its twin.
#[derive(Debug)]
pub struct PolicyManifests {
    /// Two YAML documents.
    pub text: String,
    /// What to know before applying them.
    pub notes: Vec<Note>,
}

impl PolicyOptions {
    /// Of the module at this URL.
    pub fn new(module: &str) -> Self {
        Self { module: module.to_owned(), resources: Vec::new(), name: None }
    }

    /// The two policies for valid settings. If they are inside a policy, its fields that do not follow from them are kept.
    pub fn generate(&self, source: &SourceFile) -> Result<PolicyManifests, Errors> {
        let file = SettingsFile::new(source)?;
        let settings = file.settings()?;
        let none = Node::default();
        let policy = file.policy.as_ref().unwrap_or(&none);
        let own = policy.get("spec").unwrap_or(&none);
        let name =
            self.name.as_deref().or_else(|| policy.get("metadata")?.text("name")).unwrap_or(DEFAULT_NAME);
        let resources = needed_resources(&settings, &self.resources);
        let mut errors: Vec<_> = module_flaw(self.module.trim()).into_iter().chain(name_flaw(name)).collect();
        errors.extend(policy_flaw(policy).map(|flaw| source.error(policy.range.start, flaw)));
        let resources = match resources {
            Ok(resources) => Errors(errors).or(resources)?,
            Err(Errors(more)) => return Err(Errors(errors.into_iter().chain(more).collect())),
        };

        let fields = |is_mutating| {
            let derived = Derived::new(&file.node, &settings, &resources, own, is_mutating);
            self.kept_fields(own) + &derived.to_yaml()
        };
        let mut capped = file.node.members().to_vec();
        capped.retain(|member| member.key != "maxAction");
        let ceiling = if settings.only_warns() { "warn" } else { "deny" };
        capped.insert(0, Member::new("maxAction", Value::Text(ceiling.into())));
        let both = [file.node.members().to_vec(), capped].map(|members| Node::from(Value::Map(members)));
        let [mutating, twin] = &both;
        let text =
            [document(name, true, &fields(true), mutating), document(name, false, &fields(false), twin)]
                .join("---\n");

        let written = SourceFile::new("", &text);
        let read_back =
            documents(&written).map(|it| Some(it.ok()?.root.get("spec")?.get("settings")?.to_json()));
        if !read_back.eq(both.iter().map(|settings| Some(settings.to_json()))) {
            let problem = "these settings cannot be written as YAML; look for a key of over 1,000 characters";
            return Err(Error::of_file(&source.name, problem).into());
        }
        Ok(PolicyManifests { text, notes: notes(&file, &settings, &resources, own) })
    }

    /// The lines of the spec that do not follow from the settings.
    fn kept_fields(&self, own: &Node) -> String {
        let field = |key: &str, node: &Node| emit::member(key, node, "  ");
        // Kubewarden 1.36 discards matchLabels here.
        let namespaces = json!({"matchExpressions": [
            {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system", "kubewarden"]}
        ]});
        let defaults = [
            ("policyServer", json!("default")),
            ("failurePolicy", json!("Fail")),
            ("namespaceSelector", namespaces),
        ];
        let mut lines = field("module", &emit::node(&json!(self.module.trim())));
        for (key, default) in &defaults {
            lines += &field(
                key,
                own.get(key).filter(|it| it.value != Value::Null).unwrap_or(&emit::node(default)),
            );
        }
        let is_kept = |key: &str| !DERIVED.contains(&key) && defaults.iter().all(|(it, _)| *it != key);
        lines.extend(
            own.sorted_members().iter().filter(|it| is_kept(&it.key)).map(|it| field(&it.key, &it.node)),
        );
        lines
    }
}

/// The fields of one policy's spec that follow from the settings.
struct Derived<'t> {
    rules: Node<'static>,
    conditions: Vec<Node<'t>>,
    grants: Option<Node<'static>>,
}

impl<'t> Derived<'t> {
    fn new(
        written: &Node,
        settings: &Settings,
        resources: &[ApiResource],
        own: &Node<'t>,
        is_mutating: bool,
    ) -> Self {
        let grants: Vec<_> =
            settings.reads().iter().map(|read| json!({"apiVersion": "v1", "kind": read.kind()})).collect();
        Self {
            rules: emit::node(&json!(rules::for_resources(resources))),
            conditions: conditions::all(
                written,
                settings,
                resources,
                own.list("matchConditions"),
                is_mutating,
            ),
            grants: (!grants.is_empty()).then(|| emit::node(&grants.into())),
        }
    }

    fn to_yaml(&self) -> String {
        let grants = self.grants.iter().map(|it| emit::member("contextAwareResources", it, "  "));
        format!(
            "{}  matchConditions:\n{}{}",
            emit::member("rules", &self.rules, "  "),
            conditions::to_yaml(&self.conditions, "    "),
            grants.collect::<String>()
        )
    }
}

/// What the settings need to be sent, and each `GROUP/VERSION/PLURAL` that is given.
fn needed_resources(settings: &Settings, given: &[String]) -> Result<Vec<ApiResource>, Errors> {
    let error = |message| Error::of_file("--resource", message);
    let given = Errors::gather(given.iter().map(|it| Ok(ApiResource::parse(it).map_err(error)?)))?;
    resources::for_kinds(&settings.kinds(), &given, &settings.entrance_kinds())
        .map_err(|lacks| Errors(lacks.into_iter().map(error).collect()))
}

fn document(name: &str, is_mutating: bool, fields: &str, settings: &Node) -> String {
    let (comment, name, annotations) = match is_mutating {
        true => (MUTATING, emit::text(name), ""),
        false => (
            TWIN,
            emit::text(&format!("{name}-twin")),
            "  annotations:\n    io.kubewarden.policy.category: Resource validation\n    io.kubewarden.policy.severity: medium\n",
        ),
    };
    format!(
        "{comment}apiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nmetadata:\n  name: {name}\n{annotations}\
         spec:\n  mutating: {is_mutating}\n  backgroundAudit: {}\n{fields}{}",
        !is_mutating,
        emit::member("settings", settings, "  ")
    )
}

/// A module that cannot be fetched stops the whole policy server.
fn module_flaw(module: &str) -> Option<Error> {
    let is_usable = match module.split_once("://") {
        Some((scheme, rest)) => SCHEMES.contains(&scheme) && !rest.is_empty(),
        // Kubewarden takes this for a registry's.
        None => !(module.is_empty() || module.starts_with(['.', '/', '~']) || module.ends_with(".wasm")),
    };
    let problem = format!(
        "`{module}` is not a URL that a policy server can fetch: registry://HOST/PATH:TAG, https://... or file://..."
    );
    (!is_usable || module.contains(|c: char| c.is_whitespace() || c.is_control()))
        .then(|| Error::of_file("--module", problem))
}

fn name_flaw(name: &str) -> Option<Error> {
    let problem =
        format!("`{name}` is not a name of at most {MAX_NAME_BYTES} lower-case letters, digits and hyphens");
    (!is_name(name) || name.len() > MAX_NAME_BYTES).then(|| Error::of_file("--name", problem))
}

/// The two must not do more than the policy that they replace, unasked.
fn policy_flaw(policy: &Node) -> Option<&'static str> {
    if policy.text("kind") == Some("AdmissionPolicy") {
        return Some(
            "this policy is for one namespace, and the pair would be for all; give its settings alone if you want that",
        );
    }
    (policy.get("spec")?.get("mutating")?.value == Value::Bool(false)).then_some(
        "this policy does not mutate, and the pair would; give its settings alone if you want that",
    )
}

fn notes(file: &SettingsFile, settings: &Settings, resources: &[ApiResource], own: &Node) -> Vec<Note> {
    let mut notes: Vec<_> =
        settings.advice().iter().map(|it| file.at(it.path(), it).into_note(NoteKind::Advice)).collect();
    let mut note = |message: String| notes.push(file.at(&[], message).into_note(NoteKind::Policy));
    if !(settings.entrance_kinds().is_empty() || settings.declares_network()) {
        note(NO_NETWORK.into());
    }
    let is_unbounded =
        |it: &ApiResource| it.may_hold("Pod") && conditions::namespaces(&file.node, it).is_none();
    if resources.iter().any(is_unbounded) {
        note("every new Pod will wait for the policy server; give the roles for Pods `namespaces`, without wildcards, to send only theirs".into());
    }
    let sent = own.list("rules").iter().flat_map(|rule| rule.list("resources")).filter_map(Node::as_text);
    let needed: Vec<_> = rules::for_resources(resources).into_iter().flat_map(|it| it.resources).collect();
    for plural in sent.filter(|plural| needed.iter().all(|it| it != plural)) {
        note(format!("`{plural}` is no longer in the policy's rules, since the settings do not need it"));
    }
    notes
}
