//! Writes providers out as Rust.

use std::collections::BTreeMap;

use crate::fingerprint::{lead, letters, parity, rank};
use crate::layout::{Home, Statics};
use crate::more;
use crate::schema::{Condition, Conflict, Entry, Place, Provider};
use crate::terms::{ProviderKind, ServiceRole, Writer};

/// What one provider says of a key.
struct Opinion<'a> {
    provider_index: usize,
    provider: &'a Provider,
    entry: &'a Entry,
}

impl Opinion<'_> {
    fn on(&self) -> &[Place] {
        self.entry.on.as_ref().unwrap_or(&self.provider.on)
    }

    /// All that first-release.toml holds of it.
    fn essence(&self) -> impl PartialEq {
        let Entry { kinds, belongs, label, value, writer, private, .. } = self.entry;
        (
            self.provider_index,
            self.provider.kind,
            self.on(),
            kinds,
            belongs.is_some(),
            label,
            value,
            writer,
            private,
        )
    }
}

type Opinions<'a> = BTreeMap<&'a str, Vec<Opinion<'a>>>;

fn by_key<'a>(providers: impl Iterator<Item = (usize, &'a Provider)>) -> Opinions<'a> {
    let mut by_key = Opinions::new();
    for (provider_index, provider) in providers {
        for (key, entry) in &provider.keys {
            by_key.entry(key).or_default().push(Opinion { provider_index, provider, entry });
        }
    }
    by_key
}

/// What an entry's flags depend on, besides the entry.
struct Context<'a> {
    first_release: Opinions<'a>,
    exposure_keys: &'a [String],
    more: &'a more::Fields,
}

/// What the rows point to.
#[derive(Default)]
struct Shared {
    sources: Vec<String>,
    statics: Statics,
}

pub fn render(
    providers: &[Provider],
    first_release: &[(usize, Provider)],
    exposure_keys: &[String],
    more: &more::Fields,
) -> String {
    let context = Context {
        first_release: by_key(first_release.iter().map(|(at, it)| (*at, it))),
        exposure_keys,
        more,
    };
    let by_key = by_key(providers.iter().enumerate());
    let (mut templates, mut exact): (Vec<_>, Vec<_>) =
        by_key.iter().partition(|(key, _)| glob(key).contains('*'));
    exact.sort_by_key(|(key, _)| rank(key));
    // The first template to match wins, so the most specific go first.
    templates.sort_by_key(|(key, _)| std::cmp::Reverse(glob(key).len()));

    let mut shared = Shared::default();
    let mut key =
        |name: &str, opinions: &[Opinion], home| render_key(name, opinions, home, &context, &mut shared);
    let keys = list(exact.iter().map(|(name, opinions)| key(name, opinions, home_of(opinions))));
    let leads: Vec<_> =
        templates.iter().map(|(name, _)| lead(name.split(['{', '*']).next().unwrap_or_default())).collect();
    let templates = list(templates.iter().map(|(name, opinions)| {
        let pattern = glob(name);
        let (head, tail) = pattern.split_once('*').unwrap_or_default();
        format!(
            "Template {{ head: {head:?}, tail: {tail:?}, key: {} }}",
            key(name, opinions, home_of(opinions))
        )
    }));
    let revised = list(context.first_release.iter().filter_map(|(name, then)| {
        let now = by_key.get(name)?;
        let is_same = now.iter().map(Opinion::essence).eq(then.iter().map(Opinion::essence))
            && render_spellings(name, now) == render_spellings(name, then);
        (!is_same).then(|| key(name, then, Home::FirstRelease))
    }));
    let first_providers = first_release.iter().fold(0u64, |bits, (index, _)| bits | 1 << index);
    let prints = list(exact.iter().map(|(name, _)| format!("({:?}, {})", rank(name), parity(name))));
    let owned = providers.iter().enumerate().flat_map(|(index, provider)| {
        provider.owns.iter().map(move |prefix| format!("({prefix:?}, {index})"))
    });
    let finalizers: Vec<_> = providers.iter().flat_map(|provider| &provider.finalizers).collect();

    let Shared { sources, mut statics } = shared;
    statics.table("PROVIDERS", "&[Provider]", list(providers.iter().map(render_provider)));
    statics.table("KEYS", "&[&Key]", keys);
    statics.table("FINGERPRINTS", "&[(u64, u64)]", prints);
    let longest = exact.last().map_or(0, |(name, _)| name.len());
    let shorter: Vec<_> =
        (0..=longest).map(|length| exact.partition_point(|(name, _)| name.len() < length)).collect();
    statics.table("SHORTER_KEYS", "&[u16]", format!("&{shorter:?}"));
    statics.table("TEMPLATES", "&[Template]", templates);
    statics.table("TEMPLATE_LEADS", "&[u64]", format!("&{leads:?}"));
    statics.table("OWNED_PREFIXES", "&[(&str, u8)]", list(owned));
    statics.table("FINALIZERS", "&[&str]", format!("&{finalizers:?}"));
    add_likenesses(&exact, &mut statics);
    format!(
        "pub static REVISED_KEYS: &[&Key] = {revised};\n\
         pub const FIRST_PROVIDERS: u64 = {first_providers};\n\
         pub static SOURCES: &[Citation] = {};\n{}",
        list(sources.into_iter()),
        statics.render(),
    )
}

/// A key lies with the earliest of its providers.
fn home_of(opinions: &[Opinion]) -> Home {
    opinions
        .iter()
        .map(|it| Home::of_provider(it.provider_index, &it.provider.name))
        .min()
        .unwrap_or(Home::Common)
}

/// The tables by which a Service's annotation is found under a wrong prefix or with other separators.
fn add_likenesses(keys: &[(&&str, &Vec<Opinion>)], statics: &mut Statics) {
    let (mut hashes, mut prefixes) = (Vec::new(), BTreeMap::new());
    for (index, (key, opinions)) in keys.iter().enumerate() {
        let is_wanted = |it: &&Opinion| {
            it.provider.kind != ProviderKind::Tool
                && it.entry.writer != Writer::Controller
                && !it.on().is_empty()
        };
        let readers = opinions.iter().filter(is_wanted).fold(0u64, |bits, it| bits | 1 << it.provider_index);
        if let Some((prefix, name)) = key.rsplit_once('/').filter(|_| readers != 0) {
            hashes.extend([(letters(key), index), (letters(name), index)]);
            *prefixes.entry(prefix).or_insert(0) |= readers;
        }
    }
    hashes.sort_unstable();
    let misnomers = keys.iter().enumerate().flat_map(|(index, (_, opinions))| {
        opinions.iter().flat_map(|it| &it.entry.mistaken_as).map(move |name| (name, index))
    });
    let prefixes = prefixes.iter().map(|(prefix, readers)| format!("({prefix:?}, Providers({readers}))"));
    statics.table("LETTERS", "&[(u32, u16)]", format!("&{hashes:?}"));
    statics.table("MISNOMERS", "&[(&str, u16)]", format!("&{:?}", misnomers.collect::<Vec<_>>()));
    statics.table("PREFIXES", "&[(&str, Providers)]", list(prefixes));
}

/// A key with each `{placeholder}` turned into `*`.
fn glob(key: &str) -> String {
    key.split('{')
        .map(|part| part.split_once('}').map_or(part.to_owned(), |(_, rest)| format!("*{rest}")))
        .collect()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(",\n"))
}

fn render_provider(provider: &Provider) -> String {
    let Provider { name, title, upstream, kind, owns, finalizers, skips, .. } = provider;
    format!(
        "Provider {{ name: {name:?}, title: {title:?}, upstream: {upstream:?}, kind: ProviderKind::{kind:?}, \
         owns: &{owns:?}, finalizers: &{finalizers:?}, skips: {} }}",
        render_conditions(skips)
    )
}

fn render_spellings(name: &str, opinions: &[Opinion]) -> Option<String> {
    opinions.iter().flat_map(|opinion| &opinion.provider.keys).find_map(|(older, entry)| {
        let current = entry.older_spelling_of.as_ref().filter(|current| *current == name || older == name)?;
        let older_first = entry.read_first;
        Some(format!(
            "Some(&Spellings {{ current: {current:?}, older: {older:?}, older_first: {older_first} }})"
        ))
    })
}

fn render_key(
    name: &str,
    opinions: &[Opinion],
    home: Home,
    context: &Context,
    shared: &mut Shared,
) -> String {
    let any = |test: &dyn Fn(&Opinion) -> bool| opinions.iter().any(test);
    let spellings = render_spellings(name, opinions);
    let released = context.first_release.get(name).map_or(&[][..], Vec::as_slice);
    let bears_on_exposure = context.exposure_keys.iter().any(|key| key == name);
    let entries = list(opinions.iter().map(|opinion| {
        let Entry { source, note, .. } = opinion.entry;
        shared.sources.push(format!("Citation {{ path: {source:?}, note: {note:?} }}"));
        let facts = render_facts(opinion, home, shared);
        let is_released = released.iter().any(|it| it.provider_index == opinion.provider_index);
        let more = format!(
            "More {{ {}, bears_on_exposure: {bears_on_exposure}, is_in_first_release: {is_released} }}",
            context.more.of(opinion.provider_index, name)
        );
        format!(
            "Entry {{ provider_index: {}, source_index: {}, facts: {}, more: {} }}",
            opinion.provider_index,
            shared.sources.len() - 1,
            shared.statics.intern(home, "Facts", facts),
            shared.statics.intern(home, "More", more)
        )
    }));
    let key = format!(
        "Key {{ name: {name:?}, entries: {entries}, spellings: {}, private: {}, of_tool: {}, of_controller: {}, \
         of_load_balancer: {} }}",
        spellings.as_deref().unwrap_or("None"),
        any(&|opinion| opinion.entry.private),
        any(&|opinion| opinion.provider.kind == ProviderKind::Tool),
        any(&|opinion| opinion.entry.writer != Writer::User),
        any(&|opinion| {
            opinion.provider.kind == ProviderKind::LoadBalancer
                && opinion.on() == [Place::Role(ServiceRole::LoadBalancer)]
        }),
    );
    shared.statics.intern(home, "Key", key)
}

fn render_facts(opinion: &Opinion, home: Home, shared: &mut Shared) -> String {
    let Opinion { provider, entry, .. } = opinion;
    let Entry { kinds, label, change, applied_to, writer, .. } = entry;
    let roles = opinion.on().iter().filter_map(|place| match place {
        Place::Role(role) => Some(format!("ServiceRole::{role:?}")),
        Place::Anywhere => None,
    });
    format!(
        "Facts {{ anywhere: {}, roles: {}, \
         kinds: &{kinds:?}, belongs: {:?}, label: {label}, value: {}, otherwise: {:?}, change: Effect::{change:?}, \
         add: Effect::{:?}, remove: Effect::{:?}, applied_when: {}, applied_to: &{applied_to:?}, \
         writer: Writer::{writer:?}, successor: {:?}, conflicts: {} }}",
        opinion.on().contains(&Place::Anywhere),
        list(roles),
        entry.belongs,
        entry.value.as_ref().map_or("None".to_owned(), |value| format!(
            "Some({})",
            shared.statics.intern(home, "ValueType", more::value(value))
        )),
        entry.otherwise.as_ref().or(provider.otherwise.as_ref()).map_or("", String::as_str),
        entry.add.unwrap_or(*change),
        entry.remove.unwrap_or(*change),
        render_conditions(&entry.applied_when),
        entry.successor.as_ref().or(entry.older_spelling_of.as_ref()),
        list(entry.conflicts.iter().map(render_conflict)),
    )
}

fn render_conflict(Conflict { when, unless, says }: &Conflict) -> String {
    format!(
        "Conflict {{ when: {}, unless: {}, says: {says:?} }}",
        render_conditions(when),
        render_conditions(unless)
    )
}

fn render_conditions(conditions: &[Condition]) -> String {
    list(conditions.iter().map(|condition| match condition {
        Condition::Key { key, is } => format!("Condition::Key({key:?}, &{is:?})"),
        Condition::Field { field, is } => format!("Condition::Field(SpecField::{field:?}, &{is:?})"),
        Condition::Contains { key, contains } => format!("Condition::Contains({key:?}, {contains:?})"),
        Condition::Differs { key, differs_from } => format!("Condition::Differs({key:?}, {differs_from:?})"),
        Condition::CountDiffers { key, count_differs_from: other } => {
            format!("Condition::CountDiffers({key:?}, {other:?})")
        }
        Condition::Overlaps { key, overlaps } => format!("Condition::Overlaps({key:?}, {overlaps:?})"),
        Condition::Product { key, times, reaches } => {
            format!("Condition::Product({key:?}, {times:?}, {reaches})")
        }
    }))
}
