//! Settings from a file: bare, or inside a policy's manifest.

use service_annotations_policy::{Settings, SettingsError, Step};

use crate::manifest::contradictions;
use crate::node::{Node, Value};
use crate::source::{Error, Errors, Source};
use crate::yaml::documents;

const POLICY_KINDS: [&str; 2] = ["ClusterAdmissionPolicy", "AdmissionPolicy"];

/// Settings as JSON, with the way back to their lines.
#[derive(Debug)]
pub struct SettingsFile<'s> {
    source: &'s Source,
    node: Node<'s>,
    json: String,
}

impl<'s> SettingsFile<'s> {
    /// Finds the settings. Of a mutating policy and its twin, it takes the mutating one's.
    pub fn new(source: &'s Source) -> Result<Self, Errors> {
        let mut roots = Errors::gather(documents(source).map(|document| Ok(document?.root)))?;
        roots.retain(|root| root.value != Value::Null);
        let node = match &*roots {
            [] => Node::default(),
            [bare] if bare.get("kind").is_none() => bare.clone(),
            _ => in_policy(source, &roots)?,
        };
        Errors(all_contradictions(source, &node)).or(Self { source, json: node.to_json().to_string(), node })
    }

    /// As the host would send them.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The settings, if they are valid.
    pub fn settings(&self) -> Result<Settings<'_>, Errors> {
        Settings::from_json(&self.json).map_err(|errors| {
            let mut located: Vec<_> =
                errors.as_slice().iter().map(|it| self.source.error(self.offset(it), it)).collect();
            located.sort_by_key(|error| error.line);
            let more = (errors.more() > 0)
                .then(|| Error::of_file(&self.source.name, format!("and {} more", errors.more())));
            Errors(located.into_iter().chain(more).collect())
        })
    }

    /// The place of as much of the path as was written.
    fn offset(&self, error: &SettingsError) -> usize {
        let steps = error.path().iter().scan(&self.node, |node, step| {
            let (next, offset) = match step {
                Step::Key(key) => node.member(key).map(|member| (&member.node, member.start))?,
                Step::Index(index) => node.items().get(*index).map(|item| (item, item.range.start))?,
            };
            *node = next;
            Some(offset)
        });
        steps.last().unwrap_or(self.node.range.start)
    }
}

fn in_policy<'s>(source: &Source, roots: &[Node<'s>]) -> Result<Node<'s>, Errors> {
    let objects = roots
        .iter()
        .flat_map(|root| [root].into_iter().chain(root.get("items").into_iter().flat_map(Node::items)));
    let mut policies: Vec<_> =
        objects.filter(|it| it.text("kind").is_some_and(|kind| POLICY_KINDS.contains(&kind))).collect();
    let count = policies.len();
    if count > 1 {
        policies.retain(|policy| {
            policy
                .get("spec")
                .and_then(|spec| spec.get("mutating"))
                .is_some_and(|it| it.value == Value::Bool(true))
        });
    }
    let [policy] = *policies else {
        let problem = match count {
            0 => "holds neither one document of settings nor a ClusterAdmissionPolicy or AdmissionPolicy",
            _ => "holds several policies, and not exactly one of them is mutating; keep the one to use",
        };
        return Err(Error::of_file(&source.name, problem).into());
    };
    if let Some(stray) = policy.member("settings") {
        return Err(source.error(stray.start, "settings belongs under spec; indent it").into());
    }
    let spec = policy.get("spec");
    let errors = [policy].into_iter().chain(spec).flat_map(|node| contradictions(source, node));
    Errors(errors.collect()).or(spec.and_then(|spec| spec.get("settings")).cloned().unwrap_or_default())
}

fn all_contradictions(source: &Source, node: &Node) -> Vec<Error> {
    let children = node.members().iter().map(|member| &member.node).chain(node.items());
    contradictions(source, node)
        .into_iter()
        .chain(children.flat_map(|child| all_contradictions(source, child)))
        .collect()
}
