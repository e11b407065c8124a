//! Whether the policy really judges a cluster's writes. Kubewarden can hold a policy and still have no webhook for it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};
use service_annotations_policy::Settings;

use super::webhook_rules;
use crate::error::{Error, Errors};
use crate::policy::{is_derived, stale};
use crate::source_file::SourceFile;
use crate::survey::ClusterReading;
use crate::survey::json::{group_and_kind, name_of, text_at, texts_at, values_at};
use crate::yaml::emit;

const POLICY: &str = "ClusterAdmissionPolicy";
const MUTATING: &str = "MutatingWebhookConfiguration";
const VALIDATING: &str = "ValidatingWebhookConfiguration";

/// By group and kind.
pub const DEPLOYMENT_KINDS: [(&str, &str); 3] = [
    ("policies.kubewarden.io", POLICY),
    ("admissionregistration.k8s.io", MUTATING),
    ("admissionregistration.k8s.io", VALIDATING),
];

/// The policy in a cluster.
#[derive(Debug, Serialize)]
pub struct DeployedPolicy {
    pub state: PolicyState,
    /// Those of its ClusterAdmissionPolicies.
    pub names: Vec<String>,
    /// Why it is not in force.
    pub problems: Vec<String>,
    /// What else its owner should know.
    pub cautions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PolicyState {
    InForce,
    /// It is sent every write, and is in a trial run.
    OnlyWarns,
    NotInForce,
    NotDeployed,
    /// The policies or the webhooks could not be listed.
    Unknown,
}

/// The mutating policy and its twin.
#[derive(Default)]
struct Pair<'r> {
    mutating: Option<&'r Json>,
    twin: Option<&'r Json>,
}

impl ClusterReading {
    /// The policy that the cluster holds, as a settings file.
    pub fn deployed_settings(&self) -> Result<Option<SourceFile>, Errors> {
        let pairs = self.pairs();
        if pairs.len() > 1 {
            let names = Vec::from_iter(pairs.into_keys()).join(", ");
            let problem = format!("the policy is deployed more than once ({names}); give --settings");
            return Err(Error::of_file(&self.name, problem).into());
        }
        let policy = pairs.values().find_map(Pair::first);
        Ok(policy.map(|it| SourceFile::new(&format!("{POLICY} {}", name_of(it)), &it.to_string())))
    }

    /// `settings` are those of the report. Of several pairs, those that have them count, or else all.
    pub(super) fn deployed_policy(&self, settings: &Json) -> DeployedPolicy {
        let mut pairs = self.pairs();
        let has_them = |pair: &Pair| pair.first().is_some_and(|it| are_alike(settings_of(it), settings));
        let mut cautions = Vec::new();
        if pairs.values().any(has_them) {
            pairs.retain(|_, pair| has_them(pair));
        } else if !pairs.is_empty() {
            cautions.push("the deployed settings are not those of this report".to_owned());
        }
        let policies = || pairs.values().flat_map(|pair| pair.mutating.into_iter().chain(pair.twin));
        cautions.extend(policies().flat_map(cautions_of));
        let problems: Vec<_> =
            pairs.iter().flat_map(|(name, pair)| self.problems_of_pair(name, pair)).collect();
        let only_warns = |it: &Json| {
            ["spec.mode", "status.mode"].iter().any(|path| text_at(it, path) == Some("monitor"))
                || text_at(it, "spec.settings.maxAction") == Some("warn")
        };
        let is_unread = |(group, kind): &(&str, &str)| self.lacks(&format!("{group}/{kind}"));
        let state = match () {
            () if !problems.is_empty() => PolicyState::NotInForce,
            () if DEPLOYMENT_KINDS.iter().any(is_unread) => PolicyState::Unknown,
            () if pairs.is_empty() => PolicyState::NotDeployed,
            () if policies().any(only_warns) => PolicyState::OnlyWarns,
            () => PolicyState::InForce,
        };
        DeployedPolicy {
            state,
            names: policies().map(|it| name_of(it).to_owned()).collect(),
            problems,
            cautions,
        }
    }

    fn of_kind<'r>(&'r self, kind: &'r str) -> impl Iterator<Item = &'r Json> {
        self.deployment.iter().filter(move |it| group_and_kind(it).1 == kind)
    }

    /// By the mutating policy's name.
    fn pairs(&self) -> BTreeMap<String, Pair<'_>> {
        let mut pairs: BTreeMap<_, Pair> = BTreeMap::new();
        for policy in self.of_kind(POLICY).filter(|it| is_ours(it)) {
            let pair = pairs.entry(name_of(policy).replacen("-twin", "", 1)).or_default();
            *(if is_mutating(policy) { &mut pair.mutating } else { &mut pair.twin }) = Some(policy);
        }
        pairs
    }

    fn problems_of_pair(&self, name: &str, pair: &Pair) -> Vec<String> {
        let of_pair = match (pair.mutating, pair.twin) {
            (None, _) => Some(format!("there is no mutating policy {name}, so nothing is repaired")),
            (_, None) => Some(format!("{name} has no twin, so a later webhook can undo its repairs unseen")),
            (Some(mutating), Some(twin)) => (!are_alike(settings_of(mutating), settings_of(twin)))
                .then(|| format!("{name} and its twin have different settings")),
        };
        let policies = pair.mutating.into_iter().chain(pair.twin);
        of_pair.into_iter().chain(policies.flat_map(|policy| self.problems_of(policy))).collect()
    }

    fn problems_of(&self, policy: &Json) -> Vec<String> {
        let name = name_of(policy);
        let mut problems = Vec::from_iter(match text_at(policy, "status.policyStatus") {
            Some("active") => None,
            Some("scheduled") => Some(format!(
                "{name} is scheduled, not active; see that the PolicyServer {} exists",
                text_at(policy, "spec.policyServer").unwrap_or("default")
            )),
            Some(status) => Some(format!("{name} is {status}, not active")),
            None => Some(format!("{name} has no status; see that Kubewarden's controller runs")),
        });
        problems.extend(stale_condition(policy).map(|condition| {
            format!(
                "{name} may not be sent all that its settings judge, since its match condition {condition} was made \
                 for other settings or by another release; run `service-annotations manifest` again"
            )
        }));
        let (kind, configuration) =
            (if is_mutating(policy) { MUTATING } else { VALIDATING }, format!("clusterwide-{name}"));
        if self.lacks(&format!("admissionregistration.k8s.io/{kind}")) {
            return problems;
        }
        let webhooks = self
            .of_kind(kind)
            .filter(|it| name_of(it) == configuration)
            .flat_map(|it| values_at(it, "webhooks[]"));
        let own_name = format!("{configuration}.kubewarden.admission");
        problems.extend(match webhooks.into_iter().find(|it| text_at(it, "name") == Some(&own_name)) {
            None => Some(format!("{name} is sent no write, since the {kind} {configuration} is missing")),
            Some(webhook) => match webhook_rules::unsent(settings_of(policy), webhook) {
                Ok(unsent) if unsent.is_empty() => None,
                Ok(unsent) => Some(format!(
                    "{name} is not sent writes of {}; run `service-annotations manifest` again",
                    unsent.join(", ")
                )),
                Err(Errors(errors)) => errors.first().map(|error| format!("{name}: {}", error.message)),
            },
        });
        problems
    }
}

impl<'r> Pair<'r> {
    fn first(&self) -> Option<&'r Json> {
        self.mutating.or(self.twin)
    }
}

/// The module may be copied to any name, and the policy be given any. Its first match condition is always there.
fn is_ours(policy: &Json) -> bool {
    ["metadata.name", "spec.module"]
        .iter()
        .flat_map(|it| text_at(policy, it))
        .any(|it| it.contains("service-annotations"))
        || texts_at(policy, "spec.matchConditions[].name").contains(&"not-the-api-server")
}

fn is_mutating(policy: &Json) -> bool {
    policy.pointer("/spec/mutating") == Some(&Json::Bool(true))
}

fn settings_of(policy: &Json) -> &Json {
    policy.pointer("/spec/settings").unwrap_or(&Json::Null)
}

fn stale_condition(policy: &Json) -> Option<String> {
    let settings = Settings::from_json(&settings_of(policy).to_string()).ok()?;
    stale(&emit::node(policy.get("spec")?), &settings).map(str::to_owned)
}

/// Apart from `maxAction`, which the twin has lower.
fn are_alike(a: &Json, b: &Json) -> bool {
    let rest = |settings: &Json| {
        let mut members = settings.as_object().cloned().unwrap_or_default();
        members.retain(|key, value| key != "maxAction" && !value.is_null());
        json!(members)
    };
    rest(a) == rest(b)
}

fn cautions_of(policy: &Json) -> Vec<String> {
    let name = name_of(policy);
    let ignores_failures = (text_at(policy, "spec.failurePolicy") == Some("Ignore")).then(|| {
        format!("{name} has failurePolicy Ignore, so writes pass unjudged while its policy server is down")
    });
    let selects = values_at(policy, "spec.objectSelector")
        .into_iter()
        .filter_map(Json::as_object)
        .any(|it| !it.is_empty());
    let selects =
        selects.then(|| format!("{name} has an objectSelector, so an author can avoid it with a label"));
    let conditions = values_at(policy, "spec.matchConditions[]").into_iter();
    let own = conditions.filter(|it| !is_derived(&emit::node(it))).flat_map(|it| text_at(it, "name"));
    let skips =
        own.map(|it| format!("{name} has the match condition {it}, and does not judge what that leaves out"));
    ignores_failures.into_iter().chain(selects).chain(skips).collect()
}
