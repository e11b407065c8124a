//! Finds keys and their owners.

use crate::tables::{
    FAMILIES, FINALIZERS, KEYS, OWNED_PREFIXES, PROVIDERS, TEMPLATES, TEMPLATES_OF_ANY_PREFIX,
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

/// Every key by name, and then the families of keys.
pub fn keys() -> impl Iterator<Item = &'static Key> {
    KEYS.values().copied().chain(FAMILIES.iter().copied())
}

/// What any provider knows of this key.
pub fn find(name: &str) -> Option<&'static Key> {
    let fits = |Template { head, tail, .. }: &&Template| {
        name.strip_prefix(head).is_some_and(|rest| glob::matches_after_star(tail, rest))
    };
    KEYS.get(name).copied().or_else(|| {
        let of_prefix = name.split_once('/').and_then(|(prefix, _)| TEMPLATES.get(prefix));
        of_prefix.unwrap_or(&TEMPLATES_OF_ANY_PREFIX).iter().find(fits).map(|template| template.key)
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
