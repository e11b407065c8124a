//! The namespaces in which some settings may judge an object differently.

use std::collections::BTreeSet;

use crate::policy::SettingsFile;
use crate::yaml::Node;

/// For what no pattern matches, for `$(namespace)`, and for a Namespace whose labels are not known.
const ANY_OTHER: &str = "any-other-namespace";
/// The pairs of so many wildcards are tried, since a namespace may match two.
const MAX_PAIRED_PATTERNS: usize = 16;

/// A name for each pattern in the settings, and for each that the policy around them lists. Settings
/// that ignore namespaces give none.
pub fn told_apart(file: &SettingsFile, reads_namespaces: bool) -> Vec<String> {
    let roles = file.node.get("roles").into_iter().flat_map(Node::children);
    let lists = roles.chain(file.node.get("exempt")).flat_map(|it| it.list("namespaces"));
    let approved = file.node.list("approvals").iter().filter_map(|it| it.get("namespace"));
    let patterns: BTreeSet<_> = lists.chain(approved).filter_map(Node::as_text).collect();
    let example = |pattern: &str| pattern.replace('*', "x");
    let wildcards = || patterns.iter().filter(|it| it.contains('*')).take(MAX_PAIRED_PATTERNS);
    let of_both =
        wildcards().flat_map(|a| wildcards().map(move |b| example(&a.replacen('*', &example(b), 1))));
    let mut names: Vec<_> = patterns.iter().map(|it| example(it)).chain(of_both).collect();
    names.extend(file.scope.named_namespaces().map(str::to_owned));
    if !names.is_empty()
        || reads_namespaces
        || file.scope.reads_namespaces()
        || file.json().contains("$(namespace")
    {
        names.push(ANY_OTHER.to_owned());
    }
    names
}
