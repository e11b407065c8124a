//! Writes the providers, their keys, and the indexes of those out as Rust.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use crate::condition::{Scope, each};
use crate::fingerprint::{letters, parity};
use crate::schema::{Entry, Place, Provider};
use crate::terms::{ProviderKind, ServiceRole, Writer};

/// A provider that reads a key, and what it says of it.
struct Reader<'a> {
    provider_index: usize,
    provider: &'a Provider,
    entry: &'a Entry,
}

struct Key<'a> {
    name: &'a str,
    /// The name of its static.
    id: String,
    readers: Vec<Reader<'a>>,
}

pub fn render(providers: &[Provider], exposure_keys: &[String]) -> Result<String> {
    let keys = keys_by_name(providers);
    let (mut statics, mut sources) = (String::new(), Vec::new());
    for key in &keys {
        let value = render_key(key, providers, exposure_keys, &mut sources)?;
        statics += &format!("static {}: Key = {value};\n", key.id);
    }
    let (mut templates, exact): (Vec<_>, Vec<_>) = keys.iter().partition(|key| glob(key.name).contains('*'));
    // The first template to match wins, so the most specific go first.
    templates.sort_by_key(|key| Reverse(glob(key.name).len()));
    let owned = providers.iter().enumerate().flat_map(|(index, provider)| {
        provider.owns.iter().map(move |prefix| format!("({prefix:?}, {index})"))
    });
    let finalizers = providers.iter().flat_map(|provider| &provider.finalizers).map(|it| format!("{it:?}"));
    let rendered = providers.iter().map(|it| render_provider(it, providers)).collect::<Result<Vec<_>>>()?;
    Ok([
        statics,
        table("PROVIDERS", "Provider", rendered),
        by_name(&exact),
        template_tables(&templates),
        table("OWNED_PREFIXES", "(&str, u8)", owned),
        table("FINALIZERS", "&str", finalizers),
        table("SOURCES", "Citation", sources),
        suggestion_tables(exact),
    ]
    .concat())
}

fn table(name: &str, row_type: &str, rows: impl IntoIterator<Item = String>) -> String {
    format!("pub static {name}: &[{row_type}] = &[{}];\n", rows.into_iter().collect::<Vec<_>>().join(",\n"))
}

fn by_name(keys: &[&Key]) -> String {
    let mut map = phf_codegen::OrderedMap::new();
    for key in keys {
        map.entry(key.name, format!("&{}", key.id));
    }
    format!("pub static KEYS: phf::OrderedMap<&str, &Key> = {};\n", map.build())
}

/// All templates, and for each prefix those that a key with that prefix could fit.
fn template_tables(templates: &[&Key]) -> String {
    let prefix_of = |key: &Key| Some(glob(key.name).split('*').next()?.split_once('/')?.0.to_owned());
    let fitting = |prefix: Option<&String>| {
        let keys = templates.iter().filter(|key| prefix_of(key).is_none_or(|own| Some(&own) == prefix));
        let rows = keys.map(|key| {
            let pattern = glob(key.name);
            let (head, tail) = pattern.split_once('*').unwrap_or_default();
            format!("Template {{ head: {head:?}, tail: {tail:?}, key: &{} }}", key.id)
        });
        rows.collect::<Vec<_>>()
    };
    let prefixes: BTreeSet<_> = templates.iter().filter_map(|key| prefix_of(key)).collect();
    let mut by_prefix = phf_codegen::Map::new();
    for prefix in &prefixes {
        by_prefix.entry(prefix.as_str(), format!("&[{}]", fitting(Some(prefix)).join(", ")));
    }
    [
        table("FAMILIES", "&Key", templates.iter().map(|key| format!("&{}", key.id))),
        table("TEMPLATES_OF_ANY_PREFIX", "Template", fitting(None)),
        format!("pub static TEMPLATES: phf::Map<&str, &[Template]> = {};\n", by_prefix.build()),
    ]
    .concat()
}

fn keys_by_name(providers: &[Provider]) -> Vec<Key<'_>> {
    let mut by_name = BTreeMap::<&str, Vec<_>>::new();
    for (provider_index, provider) in providers.iter().enumerate() {
        for (name, entry) in &provider.keys {
            by_name.entry(name).or_default().push(Reader { provider_index, provider, entry });
        }
    }
    let key = |(index, (name, readers))| Key { name, id: format!("KEY_{index}"), readers };
    by_name.into_iter().enumerate().map(key).collect()
}

/// The tables by which a key is found if it is misspelt, under a wrong prefix, or has other separators.
fn suggestion_tables(mut keys: Vec<&Key>) -> String {
    // Of equally good suggestions the first wins: the shortest, and then by their last letters.
    keys.sort_by_key(|key| (key.name.len(), key.name.bytes().rev().take(7).collect::<Vec<_>>()));
    let (mut hashes, mut prefixes) = (Vec::new(), BTreeMap::new());
    for key in &keys {
        let is_wanted = |it: &&Reader| {
            it.provider.kind != ProviderKind::Tool
                && it.entry.writer != Writer::Controller
                && !it.provider.places(it.entry).is_empty()
        };
        let readers =
            key.readers.iter().filter(is_wanted).fold(0u128, |bits, it| bits | 1 << it.provider_index);
        if let Some((prefix, name)) = key.name.rsplit_once('/').filter(|_| readers != 0) {
            hashes.extend([(letters(key.name), &key.id), (letters(name), &key.id)]);
            *prefixes.entry(prefix).or_insert(0) |= readers;
        }
    }
    hashes.sort_by_key(|(hash, _)| *hash);
    let misnomers = keys.iter().flat_map(|key| {
        key.readers.iter().flat_map(|it| &it.entry.mistaken_as).map(|name| format!("({name:?}, &{})", key.id))
    });
    let prefixes = prefixes.iter().map(|(prefix, readers)| format!("({prefix:?}, Providers({readers}))"));
    [
        table(
            "KEYS_BY_LENGTH",
            "(usize, u64, &Key)",
            keys.iter().map(|it| format!("({}, {}, &{})", it.name.len(), parity(it.name), it.id)),
        ),
        table("LETTERS", "(u32, &Key)", hashes.iter().map(|(hash, id)| format!("({hash}, &{id})"))),
        table("MISNOMERS", "(&str, &Key)", misnomers),
        table("PREFIXES", "(&str, Providers)", prefixes),
    ]
    .concat()
}

/// A key with each `{placeholder}` turned into `*`.
fn glob(key: &str) -> String {
    key.split('{')
        .map(|part| part.split_once('}').map_or(part.to_owned(), |(_, rest)| format!("*{rest}")))
        .collect()
}

fn render_provider(provider: &Provider, all: &[Provider]) -> Result<String> {
    let Provider { name, title, upstream, kind, owns, finalizers, skips, .. } = provider;
    let conflicts = Scope::new(provider, all)
        .conflicts(&provider.conflicts)
        .with_context(|| format!("{name}.toml: conflicts"))?;
    let skips = Scope::new(provider, all).tests(skips).with_context(|| format!("{name}.toml: skips"))?;
    Ok(format!(
        "Provider {{ name: {name:?}, title: {title:?}, upstream: {upstream:?}, kind: ProviderKind::{kind:?}, \
         owns: &{owns:?}, finalizers: &{finalizers:?}, skips: {skips}, conflicts: {conflicts} }}"
    ))
}

fn render_spellings(key: &Key) -> String {
    let found = key.readers.iter().flat_map(|it| &it.provider.keys).find_map(|(older, entry)| {
        let current = entry.older_spelling_of.as_ref().filter(|it| *it == key.name || older == key.name)?;
        let older_first = entry.read_first;
        Some(format!(
            "Some(&Spellings {{ current: {current:?}, older: {older:?}, older_first: {older_first} }})"
        ))
    });
    found.unwrap_or_else(|| "None".to_owned())
}

fn render_key(
    key: &Key,
    all: &[Provider],
    exposure_keys: &[String],
    sources: &mut Vec<String>,
) -> Result<String> {
    let name = key.name;
    let entries = each(&key.readers, |Reader { provider_index, provider, entry }| {
        let source_index = sources.len();
        sources.push(format!("Citation {{ path: {:?}, note: {:?} }}", entry.source, entry.note));
        let fields = crate::entry::fields(provider, entry, all)
            .with_context(|| format!("{}.toml: {name}", provider.name))?;
        Ok(format!("Entry {{ provider_index: {provider_index}, source_index: {source_index}, {fields} }}"))
    })?;
    let any = |test: fn(&Reader) -> bool| key.readers.iter().any(test);
    Ok(format!(
        "Key {{ name: {name:?}, entries: {entries}, spellings: {}, private: {}, of_tool: {}, of_controller: {}, \
         of_load_balancer: {}, bears_on_exposure: {} }}",
        render_spellings(key),
        any(|it| it.entry.private),
        any(|it| it.provider.kind == ProviderKind::Tool),
        any(|it| it.entry.writer != Writer::User),
        any(|it| {
            it.provider.kind == ProviderKind::LoadBalancer
                && it.provider.places(it.entry) == [Place::Role(ServiceRole::LoadBalancer)]
        }),
        exposure_keys.iter().any(|it| it == name),
    ))
}
