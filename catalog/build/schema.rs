//! The format of a provider file, and what makes one malformed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::rows::{Conflict, ExposureTable, Outcome, PortReference, Test};
use crate::terms::{Effect, Host, ProviderKind, Separator, ServiceRole, Syntax, Writer};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    #[serde(skip)]
    pub name: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub upstream: String,
    pub kind: ProviderKind,
    pub on: Vec<Place>,
    #[serde(default)]
    pub owns: Vec<String>,
    #[serde(default)]
    pub finalizers: Vec<String>,
    pub otherwise: Option<String>,
    #[serde(default)]
    pub skips: Vec<Test>,
    #[serde(default)]
    pub prefix: String,
    #[serde(default, rename = "older-prefix")]
    pub older_prefix: BTreeMap<String, String>,
    #[serde(default, rename = "any-punctuation")]
    pub any_punctuation: bool,
    #[serde(default)]
    pub shapes: BTreeMap<String, Shape>,
    #[serde(default)]
    pub outcomes: BTreeMap<String, Vec<Outcome<String>>>,
    #[serde(default)]
    pub conflicts: Vec<Conflict>,
    #[serde(default, rename = "comes-with")]
    pub comes_with: Vec<String>,
    pub exposure: Option<ExposureTable>,
    #[serde(rename = "node-port-exposure")]
    pub node_port_exposure: Option<ExposureTable>,
    #[serde(rename = "ingress-exposure")]
    pub ingress_exposure: Option<ExposureTable>,
    #[serde(rename = "unlisted-exposure")]
    pub unlisted_exposure: Option<ExposureTable>,
    pub keys: BTreeMap<String, Entry>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Place {
    #[serde(rename = "anywhere")]
    Anywhere,
    #[serde(untagged)]
    Role(ServiceRole),
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    pub on: Option<Vec<Place>>,
    pub of_ingresses: bool,
    pub kinds: Vec<String>,
    pub not_on: Vec<String>,
    pub belongs: Option<String>,
    pub label: bool,
    pub also_label: bool,
    pub value: Option<Value>,
    pub shape: Option<String>,
    pub host: Option<Host>,
    pub ports: Vec<PortReference>,
    pub otherwise: Option<String>,
    pub fails: Option<bool>,
    pub read_when: Vec<Test>,
    pub read_unless: Vec<Test>,
    pub keeps_removed_pairs: bool,
    pub change: Effect,
    pub add: Option<Effect>,
    pub remove: Option<Effect>,
    pub applied_when: Vec<Test>,
    pub ignored_when: Vec<Test>,
    pub applied_with: Vec<String>,
    pub default: Option<String>,
    pub read_from: Vec<String>,
    pub decides: Option<String>,
    pub applied_to: Vec<String>,
    pub writer: Writer,
    pub private: bool,
    pub narrows: bool,
    pub joins: bool,
    pub mistaken_as: Vec<String>,
    pub successor: Option<String>,
    pub older_spelling_of: Option<String>,
    pub read_first: bool,
    pub no_older_prefix: bool,
    pub conflicts: Vec<Conflict>,
    pub note: String,
    pub source: String,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Value {
    #[serde(rename = "type")]
    pub syntax: Syntax,
    #[serde(default)]
    pub values: Vec<String>,
    #[serde(default)]
    pub harmless: Vec<String>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    #[serde(default)]
    pub unit: String,
    #[serde(default)]
    pub any_case: bool,
    #[serde(default)]
    pub trim: bool,
    #[serde(default)]
    pub or_empty: bool,
    pub list: Option<Separator>,
    pub max_items: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Shape {
    pub json: Option<Json>,
    pub requires: Vec<String>,
    pub needs: Vec<String>,
    pub only_one: bool,
    pub example: Option<String>,
    pub items: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Json {
    Scalar(Scalar),
    List([Box<Json>; 1]),
    Object(BTreeMap<String, Json>),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scalar {
    Any,
    String,
    Bool,
    Int,
    Port,
}

impl Provider {
    /// Where one of its keys belongs.
    pub fn places<'p>(&'p self, entry: &'p Entry) -> &'p [Place] {
        entry.on.as_ref().unwrap_or(&self.on)
    }

    /// Adds the keys that `older-prefix` stands for.
    pub fn with_older_spellings(mut self) -> Self {
        for (current, older) in &self.older_prefix {
            let twin = |(key, entry): (&String, &Entry)| {
                let entry = Entry { older_spelling_of: Some(key.clone()), ..entry.clone() };
                Some((format!("{older}{}", key.strip_prefix(current)?), entry))
            };
            let twins: Vec<_> =
                self.keys.iter().filter(|(_, entry)| !entry.no_older_prefix).filter_map(twin).collect();
            self.keys.extend(twins);
        }
        self
    }
}

/// Checks what the types cannot, across all providers.
pub fn check(providers: &[Provider]) -> Result<()> {
    ensure!(providers.len() <= 128, "a set of providers is 128 bits wide");
    let known = |key: &String| providers.iter().any(|provider| provider.keys.contains_key(key));
    for provider in providers {
        let is_named = !provider.title.is_empty() && !provider.upstream.is_empty();
        ensure!(is_named, "{}.toml needs `title` and `upstream`", provider.name);
        for name in &provider.comes_with {
            ensure!(
                providers.iter().any(|it| it.name == *name),
                "{}.toml: no provider is named {name}",
                provider.name
            );
        }
        for (key, entry) in &provider.keys {
            check_entry(provider, key, entry, &known)
                .with_context(|| format!("{}.toml: {key}", provider.name))?;
        }
    }
    Ok(())
}

fn check_entry(provider: &Provider, key: &str, entry: &Entry, known: &dyn Fn(&String) -> bool) -> Result<()> {
    ensure!(key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./{}*".contains(&byte)), "not a key");
    ensure!(!entry.source.is_empty(), "`source` is missing");
    let nowhere = provider.places(entry).is_empty();
    ensure!(!nowhere || entry.belongs.is_some(), "a key for no Service needs `belongs`");
    ensure!(
        !entry.joins || entry.writer != Writer::User,
        "`joins` is for an id that the provider writes too"
    );
    let has_shape = entry.shape.is_some() || entry.host.is_some();
    ensure!(
        !has_shape || entry.otherwise.is_some() || provider.otherwise.is_some(),
        "a shape needs `otherwise`"
    );
    if let Some(value) = &entry.value {
        ensure!(entry.otherwise.is_some() || provider.otherwise.is_some(), "`value` needs `otherwise`");
        let lists_values = matches!(value.syntax, Syntax::OneOf | Syntax::StartsWith);
        ensure!(!lists_values || !value.values.is_empty(), "this type needs `values`");
        ensure!(value.min.zip(value.max).is_none_or(|(min, max)| min <= max), "`min` is above `max`");
        ensure!(value.max_items.is_none() || value.list.is_some(), "`max-items` needs `list`");
    }
    if let Some(current) = &entry.older_spelling_of {
        let spellings =
            provider.keys.values().filter(|other| other.older_spelling_of.as_ref() == Some(current));
        let is_current = provider.keys.get(current).is_some_and(|other| other.older_spelling_of.is_none());
        ensure!(
            is_current && spellings.count() == 1,
            "{current} must be a current key, with one older spelling"
        );
    }
    ensure!(!entry.read_first || entry.older_spelling_of.is_some(), "`read-first` needs `older-spelling-of`");
    if let Some(unknown) = entry.successor.as_ref().filter(|key| key.contains('/') && !known(key)) {
        bail!("no provider has the key {unknown}");
    }
    Ok(())
}
