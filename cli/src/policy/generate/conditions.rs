//! The match conditions, which keep from the policy the requests that it need not see.

use std::collections::BTreeSet;

use service_annotations_catalog::EntranceKind;
use service_annotations_policy::Settings;

use super::concerns::{has_a_concern, list};
use super::resources::{ANY_VERSION, ApiResource, is_name};
use crate::yaml::{Member, Node, Value, emit};

const NOT_THE_API_SERVER: &str = "not-the-api-server";
const CHANGES_WHAT_IS_READ: &str = "changes-what-is-read";
const NAMESPACES_OF_ROLES: &str = "in-the-namespaces-of-its-roles";
const NOT_STATUS_ALONE: &str = "not-the-status-alone";
const NOT_EXEMPT: &str = "not-exempt";
const HAS_SOMETHING_TO_JUDGE: &str = "has-something-to-judge";

/// The API server takes no more for one webhook.
const MAX_CONDITIONS: usize = 64;
/// The API server parses no expression of over 100,000 characters, and nobody would read one.
const MAX_EXPRESSION_BYTES: usize = 20_000;
/// Each is looked for among the user's groups, of which there can be thousands.
const MAX_EXEMPT_GROUPS: usize = 20;

const METADATA_CHANGES: &str =
    "['annotations', 'labels', 'ownerReferences'].exists(f, object.metadata[?f] != oldObject.metadata[?f])";

/// Those that follow from the settings, and then a policy's `own`. Leaving one of ours out only sends more.
pub fn all<'t>(
    written: &Node,
    settings: &Settings,
    resources: &[ApiResource],
    own: &[Node<'t>],
    is_mutating: bool,
) -> Vec<Node<'t>> {
    let own: Vec<_> = own.iter().filter(|it| !is_derived(it)).cloned().collect();
    let mut all: Vec<Node<'t>> = vec![not_the_api_server(), not_the_status_alone()];
    let optional = [
        (!settings.acts_on_unchanged()).then(|| changes_what_is_read(resources)),
        in_the_namespaces_of_roles(written, resources, &settings.entrance_kinds()),
        not_exempt(written),
        has_something_to_judge(settings, is_mutating),
    ];
    let is_short = |it: &Node| it.text("expression").is_some_and(|it| it.len() <= MAX_EXPRESSION_BYTES);
    let room = MAX_CONDITIONS.saturating_sub(all.len() + own.len());
    all.extend(optional.into_iter().flatten().filter(is_short).take(room));
    all.extend(own);
    all
}

/// The name of a policy's condition that was made for other settings, and may skip what these would judge.
pub fn stale<'p>(policy_spec: &'p Node, settings: &Settings) -> Option<&'p str> {
    let is_mutating = policy_spec.get("mutating").is_none_or(|it| it.value != Value::Bool(false));
    let is_stale = |condition: &&Node| match condition.text("name") {
        Some(CHANGES_WHAT_IS_READ) => settings.acts_on_unchanged(),
        Some(NOT_EXEMPT) => {
            policy_spec.get("settings").and_then(not_exempt).is_none_or(|it| differ(&it, condition))
        }
        Some(HAS_SOMETHING_TO_JUDGE) => {
            has_something_to_judge(settings, is_mutating).is_none_or(|it| differ(&it, condition))
        }
        _ => false,
    };
    policy_spec.list("matchConditions").iter().find(is_stale)?.text("name")
}

fn differ(a: &Node, b: &Node) -> bool {
    a.text("expression") != b.text("expression")
}

/// The items of a YAML list. Our longer expressions keep their lines, so that they can be read.
pub fn to_yaml(conditions: &[Node], indent: &str) -> String {
    let deeper = format!("{indent}  ");
    let item = |condition: &Node| {
        let member = |member: &Member| match member.node.as_text() {
            Some(text) if text.contains('\n') && is_derived(condition) => {
                let lines = text.replace('\n', &format!("\n{deeper}  "));
                format!("{deeper}{}: |-\n{deeper}  {lines}\n", member.key)
            }
            _ => emit::member(&member.key, &member.node, &deeper),
        };
        format!("{indent}- {}\n", condition.members().iter().map(member).collect::<String>().trim())
    };
    conditions.iter().map(item).collect()
}

/// The twin is left out where only a warning can come of it, since the mutating policy has given that.
fn has_something_to_judge(settings: &Settings, is_mutating: bool) -> Option<Node<'static>> {
    let concerns = if is_mutating { settings.concerns() } else { settings.enforced_concerns() };
    Some(condition(HAS_SOMETHING_TO_JUDGE, &has_a_concern(&concerns)?))
}

/// Only the names without a wildcard. The module applies the rest.
fn not_exempt(settings: &Node) -> Option<Node<'static>> {
    let exempt = settings.get("exempt")?;
    let names = |key, most| {
        let exact = exempt
            .list(key)
            .iter()
            .filter_map(Node::as_text)
            .filter(|it| !(it.is_empty() || it.contains('*')));
        let names: BTreeSet<_> = exact.take(most).collect();
        (!names.is_empty()).then(|| list(names))
    };
    let tests = [
        names("users", usize::MAX).map(|it| format!("!(request.userInfo.?username.orValue('') in {it})")),
        names("groups", MAX_EXEMPT_GROUPS)
            .map(|it| format!("!{it}.exists(g, g in request.userInfo.?groups.orValue([]))")),
        names("namespaces", usize::MAX).map(|it| format!("!(request.?namespace.orValue('') in {it})")),
    ];
    let tests: Vec<_> = tests.into_iter().flatten().collect();
    (!tests.is_empty()).then(|| condition(NOT_EXEMPT, &tests.join(" &&\n")))
}

/// The API server must be able to write default/kubernetes while no policy server runs.
fn not_the_api_server() -> Node<'static> {
    condition(NOT_THE_API_SERVER, "request.userInfo.username != 'system:apiserver'")
}

/// Whatever the settings, a controller must be able to report an address while no policy server runs.
fn not_the_status_alone() -> Node<'static> {
    condition(
        NOT_STATUS_ALONE,
        &format!("request.?subResource.orValue('') != 'status' || {METADATA_CHANGES}"),
    )
}

/// Only for settings that pass every update which changes none of these.
fn changes_what_is_read(resources: &[ApiResource]) -> Node<'static> {
    let mut expression =
        format!("oldObject == null || object.?spec != oldObject.?spec || {METADATA_CHANGES}");
    // A custom entrance need not keep its content under `spec`, and a TunnelBinding does not.
    let custom = resources.iter().filter(|it| it.version == ANY_VERSION);
    let groups: BTreeSet<_> = custom.map(|it| format!("'{}'", it.group)).collect();
    if !groups.is_empty() {
        expression += &format!(
            " || (request.resource.group in [{}] && [object, oldObject].exists(o, \
             o.exists(f, !(f in ['metadata', 'status']) && object[?f] != oldObject[?f])))",
            Vec::from_iter(groups).join(", ")
        );
    }
    condition(CHANGES_WHAT_IS_READ, &expression)
}

/// Keeps, say, every other Pod of the cluster from waiting for the policy server.
///
/// The entrances are sent from everywhere, since `maxExposure` covers them without a role that names their kind.
fn in_the_namespaces_of_roles(
    settings: &Node,
    resources: &[ApiResource],
    entrances: &[&EntranceKind],
) -> Option<Node<'static>> {
    let test = |resource: &ApiResource| {
        let names: Vec<_> = namespaces(settings, resource)?.iter().map(|name| format!("'{name}'")).collect();
        let ApiResource { group, plural, .. } = resource;
        Some(format!(
            "(request.resource.group != '{group}' || request.resource.resource != '{plural}' || \
             request.?namespace.orValue('') in [{}])",
            names.join(", ")
        ))
    };
    let tests: Vec<_> = resources.iter().filter(|it| !it.is_among(entrances)).filter_map(test).collect();
    (!tests.is_empty()).then(|| condition(NAMESPACES_OF_ROLES, &tests.join(" && ")))
}

/// The only namespaces in which a rule can apply to a resource, if the settings name them all.
pub fn namespaces<'s>(settings: &'s Node, resource: &ApiResource) -> Option<BTreeSet<&'s str>> {
    // The checks apply to every Service, and a Namespace is in none.
    if resource.may_hold("Service") || resource.may_hold("Namespace") {
        return None;
    }
    let names = settings.list("rules").iter().flat_map(|rule| rule.list("roles"));
    let roles = names.filter_map(|name| settings.get("roles")?.get(name.as_text()?));
    let holds =
        |role: &&Node| role.list("kinds").iter().filter_map(Node::as_text).any(|it| resource.may_hold(it));
    let mut all = BTreeSet::new();
    for role in roles.filter(holds) {
        for pattern in Some(role.list("namespaces")).filter(|it| !it.is_empty())? {
            all.insert(pattern.as_text().filter(|it| is_name(it))?);
        }
    }
    Some(all).filter(|all| !all.is_empty())
}

/// Whether it is one of the above, which must not outlive the settings that it was made for.
pub fn is_derived(condition: &Node) -> bool {
    condition.text("name").is_some_and(|name| {
        [
            NOT_THE_API_SERVER,
            NOT_STATUS_ALONE,
            CHANGES_WHAT_IS_READ,
            NAMESPACES_OF_ROLES,
            NOT_EXEMPT,
            HAS_SOMETHING_TO_JUDGE,
        ]
        .contains(&name)
    })
}

fn condition(name: &str, expression: &str) -> Node<'static> {
    let member = |(key, text): (&str, &str)| Member::new(key, Value::Text(text.to_owned().into()));
    Value::Map([("name", name), ("expression", expression)].map(member).into()).into()
}
