//! `$NAME` without braces. It is a placeholder only where it could not be the value itself.

use service_annotations_catalog::find;

use super::strict::is_placeholder;
use crate::yaml::{Member, Node, Value};

/// The fields that take no `$`, in any of their items.
const OF_METADATA: [&str; 2] = ["labels", "namespace"];
const OF_SPEC: [&str; 11] = [
    "clusterIP",
    "externalIPs",
    "externalName",
    "externalTrafficPolicy",
    "ipFamilies",
    "ipFamilyPolicy",
    "loadBalancerClass",
    "loadBalancerIP",
    "loadBalancerSourceRanges",
    "ports",
    "type",
];

/// Rewrites each such value as `${NAME}`, and gives them as they were.
pub fn add_braces(object: &mut Node, is_service: bool) -> Vec<String> {
    let mut bare = Vec::new();
    for member in members(object.get_mut("metadata")) {
        if OF_METADATA.contains(&&*member.key) {
            add_within(&mut member.node, &mut bare);
        } else if member.key == "annotations" {
            let refused = members(Some(&mut member.node)).filter(|it| is_refused(it));
            refused.for_each(|annotation| add_within(&mut annotation.node, &mut bare));
        }
    }
    for member in members(object.get_mut("spec")).filter(|it| is_service && OF_SPEC.contains(&&*it.key)) {
        add_within(&mut member.node, &mut bare);
    }
    bare
}

/// Whether there is a placeholder anywhere in a value.
pub fn holds_one(node: &Node) -> bool {
    is_placeholder(node) || node.children().any(holds_one)
}

/// `${NAME}`, if the text is wholly `$NAME`.
pub fn braced(text: &str) -> Option<String> {
    let name =
        text.strip_prefix('$').filter(|it| it.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then(|| format!("${{{name}}}"))
}

/// Whether every controller that checks the annotation refuses its value.
fn is_refused(annotation: &Member) -> bool {
    let Some(value) = annotation.node.as_text().filter(|it| it.starts_with('$')) else { return false };
    let entries = find(&annotation.key).into_iter().flat_map(|key| key.entries);
    let mut forms = entries.filter_map(|entry| entry.value).peekable();
    forms.peek().is_some() && forms.all(|form| !form.accepts(value))
}

fn add_within(node: &mut Node, bare: &mut Vec<String>) {
    match &mut node.value {
        Value::Text(text) => {
            bare.extend(braced(text).map(|braced| std::mem::replace(text, braced.into()).into_owned()));
        }
        Value::List(items) => items.iter_mut().for_each(|item| add_within(item, bare)),
        Value::Map(members) => members.iter_mut().for_each(|member| add_within(&mut member.node, bare)),
        _ => {}
    }
}

fn members<'n, 't>(node: Option<&'n mut Node<'t>>) -> impl Iterator<Item = &'n mut Member<'t>> {
    match node.map(|node| &mut node.value) {
        Some(Value::Map(members)) => members.iter_mut(),
        _ => Default::default(),
    }
}
