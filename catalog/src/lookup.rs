//! Finds keys and their owners.

use crate::fingerprint::{lead, rank};
use crate::tables::{
    FINALIZERS, FINGERPRINTS, KEYS, OWNED_PREFIXES, PROVIDERS, SHORTER_KEYS, TEMPLATE_LEADS, TEMPLATES,
};
use crate::{Key, Provider, ProviderKind, Providers, glob};

/// A family of keys: `head`, any text, and then the pattern `tail`.
pub struct Template {
    pub head: &'static str,
    pub tail: &'static str,
    pub key: &'static Key,
}

/// Every provider, by name.
pub fn providers() -> &'static [Provider] {
    PROVIDERS
}

/// Every key, in no useful order.
pub fn keys() -> impl Iterator<Item = &'static Key> {
    KEYS.iter().copied().chain(TEMPLATES.iter().map(|template| template.key))
}

/// The keys of these lengths, after their fingerprints.
pub(crate) fn of_lengths(
    shortest: usize,
    longest: usize,
) -> (&'static [(u64, u64)], &'static [&'static Key]) {
    let shorter_than =
        |length: usize| SHORTER_KEYS.get(length).map_or(KEYS.len(), |count| usize::from(*count));
    let places = shorter_than(shortest)..shorter_than(longest + 1);
    FINGERPRINTS.get(places.clone()).zip(KEYS.get(places)).unwrap_or_default()
}

/// What any provider knows of this key.
pub fn find(name: &str) -> Option<&'static Key> {
    let wanted = rank(name);
    let (prints, keys) = of_lengths(name.len(), name.len());
    let first = prints.partition_point(|(rank, _)| *rank < wanted);
    let alike = prints.iter().zip(keys).skip(first).take_while(|((rank, _), _)| *rank == wanted);
    alike.map(|(_, key)| *key).find(|key| key.name == name).or_else(|| {
        let fits = |Template { head, tail, .. }: &&Template| {
            name.strip_prefix(head).is_some_and(|rest| glob::matches_after_star(tail, rest))
        };
        let start = lead(name);
        let likely = TEMPLATE_LEADS.iter().zip(TEMPLATES).filter(|(lead, _)| **lead == start || **lead == 0);
        likely.map(|(_, template)| template).find(fits).map(|template| template.key)
    })
}

fn owners(name: &str, listed: Providers) -> impl Iterator<Item = &'static Provider> {
    OWNED_PREFIXES
        .iter()
        .filter(move |(prefix, index)| listed.has(*index) && name.starts_with(prefix))
        .filter_map(|(_, index)| PROVIDERS.get(usize::from(*index)))
}

/// A listed provider under whose own prefix this key lies.
pub fn owner(name: &str, listed: Providers) -> Option<&'static Provider> {
    owners(name, listed).next()
}

/// Whether a load balancer's provider may need this key, given what [`find`] returned for it.
/// An unknown key under its prefix counts, since it may be newer than the catalog.
pub fn is_load_balancer_key(name: &str, known: Option<&Key>) -> bool {
    known.map_or_else(
        || owners(name, Providers::ALL).any(|provider| provider.kind == ProviderKind::LoadBalancer),
        |key| key.of_load_balancer,
    )
}

/// Whether this finalizer says that a load balancer exists.
pub fn is_load_balancer_finalizer(finalizer: &str) -> bool {
    FINALIZERS.iter().any(|pattern| glob::matches(pattern, finalizer))
}
