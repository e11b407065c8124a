//! The CEL expression that holds for a write which has one of the settings' concerns.
//!
//! It is a list of reasons to send the write, one to a line. An error in it would deny the write, and so would a cost
//! of over a million. The limits below keep the cost under half of that, for any keys that Kubernetes stores.

use std::collections::BTreeSet;

use service_annotations_catalog::{self as catalog, glob};
use service_annotations_policy::{Concern, Field};

const TYPES: [&str; 4] = ["ClusterIP", "ExternalName", "NodePort", "LoadBalancer"];
const IS_OTHER_KIND: &str = "request.resource.group != '' || request.resource.resource != 'services'";
const IS_SERVICE: &str = "request.resource.group == '' && request.resource.resource == 'services'";

/// An object with more annotations, or more labels, is sent without a look at them.
const MAX_KEYS: usize = 50;
/// With more to look for, every key counts.
const MAX_NAMES_AND_PREFIXES: usize = 200;
const MAX_FRAGMENTS: usize = 16;
const MAX_FRAGMENT_CHARS: usize = 30;
const LINE_BYTES: usize = 100;

/// None if every write has one.
pub fn has_a_concern(concerns: &BTreeSet<Concern>) -> Option<String> {
    if concerns.is_empty() {
        return Some("false".into());
    }
    let other_kinds = concerns.contains(&Concern::OtherKind);
    let quiet_types: Vec<_> = TYPES.into_iter().filter(|it| !concerns.contains(&Concern::Type(it))).collect();
    if quiet_types.is_empty() {
        return (!other_kinds).then(|| IS_SERVICE.into());
    }
    let mut reasons = vec![format!("!(o.spec.?type.orValue('ClusterIP') in {})", list(quiet_types))];
    let mut namespaces = Vec::new();
    for concern in concerns {
        match concern {
            Concern::Has(path) => reasons.push(format!("has(o.{path})")),
            Concern::Namespace(name) => namespaces.push(name.as_str()),
            Concern::OtherKind | Concern::Type(_) | Concern::Key(..) | Concern::AnnotationOfNoTool => {}
        }
    }
    reasons.extend((!namespaces.is_empty()).then(|| format!("request.namespace in {}", list(namespaces))));
    reasons.extend(Field::ALL.into_iter().filter_map(|field| has_a_key(field, concerns)));
    let kind = if other_kinds { format!("{IS_OTHER_KIND} ||") } else { format!("{IS_SERVICE} &&") };
    Some(format!("{kind}\n[object, oldObject].exists(o, o != null && ({}))", any_of(&reasons)))
}

fn has_a_key(field: Field, concerns: &BTreeSet<Concern>) -> Option<String> {
    let mut keys = Keys::of(concerns.iter().filter_map(|concern| match concern {
        Concern::Key(of, pattern) if *of == field => Some(pattern.as_str()),
        _ => None,
    }));
    let mut tests = Vec::new();
    if field == Field::Annotations && concerns.contains(&Concern::AnnotationOfNoTool) {
        let tools = annotations_of_tools();
        tests.push(format!("!({})", any_of(&tools.tests())));
        // That test finds all the others.
        keys.names.retain(|name| tools.may_match(name));
        keys.prefixes.retain(|prefix| tools.may_match(&format!("{prefix}*")));
    }
    tests.extend(keys.tests());
    let map = format!("o.metadata.{}", field.name());
    if keys.are_too_many() {
        return Some(format!("has({map})"));
    }
    (!tests.is_empty())
        .then(|| format!("has({map}) && (size({map}) > {MAX_KEYS} || {map}.exists(k,{}))", any_of(&tests)))
}

/// Only names and whole prefixes, which `Keys` holds exactly: the test for these is negated.
fn annotations_of_tools() -> Keys<'static> {
    let annotations = catalog::keys().filter(|key| key.of_tool && key.entries.iter().all(|it| !it.label));
    let is_exact = |name: &&str| !name.strip_suffix("/*").unwrap_or(name).contains(['*', '{']);
    Keys::of(annotations.map(|key| key.name).filter(is_exact))
}

/// All the keys that match some patterns, and perhaps more.
#[derive(Default)]
struct Keys<'p> {
    names: BTreeSet<&'p str>,
    /// Each with its slash.
    prefixes: BTreeSet<&'p str>,
    /// Texts that a key holds anywhere.
    fragments: BTreeSet<String>,
}

impl<'p> Keys<'p> {
    fn of(patterns: impl Iterator<Item = &'p str>) -> Self {
        let mut keys = Self::default();
        for pattern in patterns {
            if !pattern.contains('*') {
                keys.names.insert(pattern);
            } else if let Some(prefix) = prefix(pattern).filter(|it| !it.contains('*')) {
                keys.prefixes.insert(prefix);
            } else {
                let longest = pattern.split('*').max_by_key(|it| it.len()).unwrap_or_default();
                keys.fragments.insert(longest.chars().take(MAX_FRAGMENT_CHARS).collect());
            }
        }
        keys.names.retain(|name| prefix(name).is_none_or(|it| !keys.prefixes.contains(it)));
        keys
    }

    fn may_match(&self, pattern: &str) -> bool {
        self.names.iter().any(|name| glob::matches(pattern, name))
            || prefix(pattern).is_some_and(|it| self.prefixes.contains(it))
    }

    fn are_too_many(&self) -> bool {
        self.fragments.contains("")
            || self.fragments.len() > MAX_FRAGMENTS
            || self.names.len() + self.prefixes.len() > MAX_NAMES_AND_PREFIXES
    }

    /// One of these holds for the key `k`.
    fn tests(&self) -> Vec<String> {
        let Self { names, prefixes, fragments } = self;
        let tests = [
            (!names.is_empty()).then(|| format!("k in {}", list(names))),
            (!prefixes.is_empty())
                .then(|| format!("k.substring(0, k.indexOf('/') + 1) in {}", list(prefixes))),
            (!fragments.is_empty()).then(|| format!("{}.exists(part, k.contains(part))", list(fragments))),
        ];
        tests.into_iter().flatten().collect()
    }
}

/// A key's text up to its first slash, and that slash.
fn prefix(key: &str) -> Option<&str> {
    key.get(..=key.find('/')?)
}

fn any_of(tests: &[String]) -> String {
    format!("\n{}", tests.join(" ||\n")).replace('\n', "\n  ")
}

/// A list of strings, on several lines if it is long.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.into_iter().map(|it| quoted(it.as_ref())) {
        match lines.last_mut().filter(|line| line.len() + item.len() < LINE_BYTES) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(item),
        }
    }
    match lines.as_slice() {
        [] | [_] => format!("[{}]", lines.concat()),
        _ => format!("[\n  {}]", lines.join(",\n  ")),
    }
}

fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\'' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("'{}'", text.chars().map(escaped).collect::<String>())
}
