//! `deploy/derived.yaml`: patches that give the policies of `deploy/` the fields which follow from their settings.
//!
//! Kustomize cannot derive them, and old ones would keep writes from a new rule. So the patches first test that
//! what they were made from is unchanged, and kustomize prints nothing if it is not.

use super::{DEFAULT_NAME, Derived, PolicyManifests, conditions, needed_resources, notes};
use crate::error::{Error, Errors};
use crate::policy::SettingsFile;
use crate::source_file::SourceFile;
use crate::yaml::{Node, Value, emit};

const HEADER: &str = "\
# Do not edit. After each edit of policy.yaml, run:
#
#   service-annotations manifest --kustomize --settings deploy/policy.yaml >deploy/derived.yaml
#
# Until then kustomize fails, saying \"testing value /spec/... failed\". It also says that if another patch, such as
# pods.yaml, changes the rules or the match conditions: switch that patch off, and use --resource for other kinds.
";
const NOT_OF_DEPLOY: &str =
    "--kustomize takes deploy/policy.yaml: a policy whose spec has settings, rules and matchConditions";
/// Nothing follows from these, so they may change. Kustomize would rewrite their dates, too.
const APPROVALS: &str = "approvals";

/// The patches for the text of `deploy/policy.yaml`, and each `GROUP/VERSION/PLURAL` to send besides.
pub fn kustomize_patches(source: &SourceFile, resources: &[String]) -> Result<PolicyManifests, Errors> {
    let file = SettingsFile::new(source)?;
    let settings = file.settings()?;
    let resources = needed_resources(&settings, resources)?;
    let own = file.policy.as_ref().and_then(|policy| policy.get("spec"));
    let is_of_deploy = |own: &&Node| {
        file.node.value != Value::Null
            && !own.list("rules").is_empty()
            && !own.list("matchConditions").is_empty()
    };
    let own = own.filter(is_of_deploy).ok_or_else(|| Error::of_file(&source.name, NOT_OF_DEPLOY))?;

    let edits = |is_mutating| additions(&Derived::new(&file.node, &settings, &resources, own, is_mutating));
    let text = format!(
        "{HEADER}{}---\n{}",
        transformer(DEFAULT_NAME, &(tests(&file.node, own) + &edits(true))),
        transformer(&format!("{DEFAULT_NAME}-twin"), &edits(false))
    );
    // The rules of deploy/policy.yaml are for any settings, so it is no news that these need fewer.
    Ok(PolicyManifests { text, notes: notes(&file, &settings, &resources, &Node::default()) })
}

fn tests(settings: &Node, own: &Node) -> String {
    let test = |field: &str, node: &Node| {
        format!("- op: test\n  path: /spec/{field}\n{}", emit::member("value", node, "  "))
    };
    let mut members = without_nulls(settings).members().to_vec();
    let has_approvals = members.iter().any(|it| it.key == APPROVALS);
    members.retain(|it| it.key != APPROVALS);
    let mut lines = test("settings", &Value::Map(members).into());
    if has_approvals {
        let [inside, aside] = ["/spec/settings", "/spec"].map(|it| format!("{it}/{APPROVALS}"));
        lines = format!(
            "- {{op: move, from: {inside}, path: {aside}}}\n{lines}- {{op: move, from: {aside}, path: {inside}}}\n"
        );
    }
    lines.extend(["rules", "matchConditions"].iter().filter_map(|field| Some(test(field, own.get(field)?))));
    lines
}

/// As kustomize merges it: null removes a member, except inside a list.
fn without_nulls<'t>(node: &Node<'t>) -> Node<'t> {
    let mut node = node.clone();
    if let Value::Map(members) = &mut node.value {
        members.retain(|it| it.node.value != Value::Null);
        members.iter_mut().for_each(|it| it.node = without_nulls(&it.node));
    }
    node
}

fn additions(derived: &Derived) -> String {
    let add = |field: &str, value: String| format!("- op: add\n  path: /spec/{field}\n{value}");
    let mut lines = add("rules", emit::member("value", &derived.rules, "  "));
    lines +=
        &add("matchConditions", format!("  value:\n{}", conditions::to_yaml(&derived.conditions, "    ")));
    lines.extend(
        derived.grants.iter().map(|it| add("contextAwareResources", emit::member("value", it, "  "))),
    );
    lines
}

fn transformer(policy: &str, patch: &str) -> String {
    let patch: String = patch.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "apiVersion: builtin\nkind: PatchTransformer\nmetadata:\n  name: {policy}\n\
         target: {{kind: ClusterAdmissionPolicy, name: {policy}}}\npatch: |\n{patch}"
    )
}
