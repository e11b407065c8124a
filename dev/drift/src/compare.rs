//! Compares one provider's keys with the strings in its code.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use service_annotations_catalog::{find, is_load_balancer_finalizer};

use crate::checkout::Text;

/// What code puts between a prefix and a suffix.
const JOINTS: [&str; 3] = ["", "/", "-"];
const PUNCTUATION: [char; 3] = ['/', '.', '-'];
/// One constant could complete a key by chance.
const SUFFIXES_IN_A_FAMILY: usize = 3;

pub struct Comparison<'a> {
    /// The provider's keys in the catalog.
    keys: &'a [&'a str],
    texts: &'a [&'a Text],
    values: HashSet<&'a str>,
}

impl<'a> Comparison<'a> {
    pub fn new(keys: &'a [&'a str], texts: &'a [&'a Text]) -> Self {
        Self { keys, texts, values: texts.iter().map(|text| text.value.trim_end_matches('*')).collect() }
    }

    /// Whether the code holds the key, or a family that the key is in.
    pub fn code_has(&self, key: &str) -> bool {
        let mut families = self.keys.iter().filter_map(|other| family_start(other));
        self.spells(key) || families.any(|start| key.starts_with(start) && self.begins(start))
    }

    /// Whether the code holds the text whole, or as a prefix and a suffix.
    fn spells(&self, text: &str) -> bool {
        self.values.contains(text) || self.splits(text).next().is_some()
    }

    fn begins(&self, start: &str) -> bool {
        self.spells(start)
            || self.spells(start.trim_end_matches(PUNCTUATION))
            || self.values.iter().any(|value| value.starts_with(start))
    }

    /// Each way to make the key of two strings in the code: the prefix with its joint, and the suffix.
    fn splits<'k>(&self, key: &'k str) -> impl Iterator<Item = (&'k str, &'k str)> {
        let is_prefix = |head: &str| {
            let mut bare = JOINTS.iter().filter_map(|joint| head.strip_suffix(joint));
            head.contains('.') && bare.any(|prefix| self.values.contains(prefix))
        };
        (1..key.len())
            .filter_map(|at| key.split_at_checked(at))
            .filter(move |(head, tail)| tail.len() > 1 && self.values.contains(tail) && is_prefix(head))
    }

    /// What looks like a key in one of the provider's domains, and is in no provider's file.
    pub fn lacking(&self) -> BTreeMap<String, &'a Text> {
        let domains: HashSet<_> = self.keys.iter().filter_map(|key| Some(key.split_once('/')?.0)).collect();
        let is_lacking = |key: &str| {
            key.split_once('/').is_some_and(|(domain, name)| domains.contains(domain) && is_key_name(name))
                && find(&key.replace('*', "1")).is_none()
                && !is_load_balancer_finalizer(key)
                && !self.is_prefix_of_keys(key)
        };
        let whole = self.texts.iter().map(|text| (text.value.clone(), *text));
        let mut lacking = BTreeMap::new();
        for (key, text) in whole.chain(self.joined()).filter(|(key, _)| is_lacking(key)) {
            lacking.entry(key).or_insert(text);
        }
        lacking
    }

    fn is_prefix_of_keys(&self, text: &str) -> bool {
        let mut prefixes = self
            .keys
            .iter()
            .filter(|key| key.starts_with(text))
            .flat_map(|key| self.splits(key).map(|(head, _)| head).chain(family_start(key)));
        prefixes.any(|prefix| prefix.trim_end_matches(PUNCTUATION) == text)
    }

    /// Keys that the code joins at run time. Where several constants of one file complete known keys
    /// under one prefix, the constants that start as they all do, in name and in value, are suffixes too.
    fn joined(&self) -> Vec<(String, &'a Text)> {
        let constants = || self.texts.iter().filter_map(|text| Some((text.name.as_deref()?, *text)));
        let whole: HashSet<_> = self.texts.iter().map(|text| &*text.value).collect();
        let mut prefixes: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (prefix, suffix) in
            self.keys.iter().filter(|key| !whole.contains(*key)).flat_map(|key| self.splits(key))
        {
            prefixes.entry(suffix).or_default().insert(prefix);
        }
        let mut families: BTreeMap<(&str, &Path), BTreeMap<&str, &str>> = BTreeMap::new();
        for (name, text) in constants() {
            for prefix in prefixes.get(&*text.value).into_iter().flatten() {
                families.entry((prefix, &text.file)).or_default().entry(&text.value).or_insert(name);
            }
        }
        families.retain(|_, members| members.len() >= SUFFIXES_IN_A_FAMILY);

        let mut joined = Vec::new();
        for ((prefix, file), members) in families {
            let name_start = shared_words(members.values().copied(), &|_, next| next.is_uppercase());
            let value_start = shared_words(members.keys().copied(), &|last, _| !last.is_alphanumeric());
            let is_sibling = |(name, text): &(&str, &Text)| {
                text.file == file && name.starts_with(name_start) && text.value.starts_with(value_start)
            };
            joined
                .extend(constants().filter(is_sibling).map(|(_, it)| (format!("{prefix}{}", it.value), it)));
        }
        joined
    }
}

/// What stands before a key's first placeholder.
fn family_start(key: &str) -> Option<&str> {
    key.split_once(['{', '*']).map(|(start, _)| start)
}

/// Whether this can follow the slash of a key, and is neither an API's version nor a finalizer.
fn is_key_name(name: &str) -> bool {
    let is_version =
        name.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.*".contains(c))
        && !is_version
        && !name.contains("finalizer")
}

/// The whole words that all the texts start with. `parts` says whether a word ends between two letters.
fn shared_words<'t>(
    texts: impl Iterator<Item = &'t str> + Clone,
    parts: &dyn Fn(char, char) -> bool,
) -> &'t str {
    let first = texts.clone().next().unwrap_or_default();
    let pairs = first.chars().zip(first.char_indices().skip(1));
    let starts =
        pairs.filter(|(last, (_, next))| parts(*last, *next)).filter_map(|(_, (at, _))| first.get(..at));
    starts.take_while(|start| texts.clone().all(|text| text.starts_with(start))).last().unwrap_or_default()
}
