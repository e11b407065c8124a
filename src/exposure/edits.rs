//! The edits that a denial asks of an author. They are tried on a copy, so that the advice works: the keys that make
//! a load balancer private come with the removal of whatever would override them, or fail beside them.

use service_annotations_catalog::{Conflict, ExposureTable, Frontend, Match, Providers, SpecField, find};

use super::assess::serving;
use super::level::Level;
use super::provider::ProviderExposure;
use super::repair::{PrivateKey, private_keys, with_keys};

/// More than any provider's table has obstacles. It bounds the work.
const MAX_REMOVALS: usize = 8;

/// Something that an author can take out of an entrance.
#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    Annotation(String),
    LoadBalancerIp,
    Ipv6,
}

impl Removal {
    /// Of an annotation or a field. None for a field that is not simply removed.
    pub fn of(name: &str) -> Option<Self> {
        match name {
            _ if name == SpecField::LoadBalancerIP.path() => Some(Self::LoadBalancerIp),
            "spec.ipFamilies" | "spec.ipFamilyPolicy" => Some(Self::Ipv6),
            _ => (!name.starts_with("spec.")).then(|| Self::Annotation(name.to_owned())),
        }
    }

    fn has_effect(&self, frontend: &Frontend) -> bool {
        match self {
            Self::Annotation(key) => frontend.annotation(key).is_some(),
            Self::LoadBalancerIp => frontend.load_balancer_ip.is_some(),
            Self::Ipv6 => SpecField::ServedFamily.values(frontend) != ["IPv4"],
        }
    }
}

pub fn edited(frontend: &Frontend, set: &[PrivateKey], remove: &[Removal]) -> Frontend {
    let mut edited = with_keys(frontend, set);
    for removal in remove {
        match removal {
            Removal::Annotation(key) => edited.set_annotation(key, None),
            Removal::LoadBalancerIp => edited.load_balancer_ip = None,
            Removal::Ipv6 => (edited.ip_families, edited.ip_family_policy) = (vec!["IPv4".to_owned()], None),
        }
    }
    edited
}

/// What to set and what to remove. That may not be enough, as with a provider that builds nothing private.
pub fn to_make_private(listed: Providers, frontend: &Frontend) -> (Vec<PrivateKey>, Vec<Removal>) {
    let mut remove = Vec::new();
    loop {
        let mut set = private_keys(listed, &edited(frontend, &[], &remove));
        let now = edited(frontend, &set, &remove);
        let names = serving(listed, &now).flat_map(|table| obstacles(table, frontend, &now));
        let mut removals =
            names.filter(|name| set.iter().all(|it| it.key != name)).filter_map(|name| Removal::of(&name));
        match removals.find(|it| it.has_effect(&now)).filter(|_| remove.len() < MAX_REMOVALS) {
            Some(removal) => remove.push(removal),
            None => {
                set.retain(|it| frontend.annotation(it.key) != Some(&it.value));
                return (set, remove);
            }
        }
    }
}

/// The keys and fields that keep the address from being private, or that have a conflict which the edits brought.
fn obstacles(table: &'static ExposureTable, before: &Frontend, now: &Frontend) -> Vec<String> {
    let still_open = ProviderExposure::of(table, now)
        .filter(|it| table.pool.is_none() && it.level > Level::Private && !it.address.is_by_default());
    let mut names = Vec::from_iter(still_open.and_then(|it| it.address_cause(now)).map(|cause| cause.name));
    let is_new = |conflict: &&Conflict| conflict.condition.holds(now) && !conflict.condition.holds(before);
    for key in now.annotations.keys() {
        let conflicts =
            find(key).and_then(|known| table.entry(known)).map_or(&[][..], |entry| entry.conflicts);
        let was_absent = before.annotation(key).is_none();
        for conflict in conflicts.iter().filter(|it| is_new(it) || was_absent && it.condition.holds(now)) {
            names.push(key.to_string());
            names.extend(parties(conflict, now));
        }
    }
    names.extend(table.provider().conflicts.iter().filter(is_new).flat_map(|it| parties(it, now)));
    names
}

/// The keys and fields whose presence makes a conflict.
fn parties(conflict: &Conflict, frontend: &Frontend) -> impl Iterator<Item = String> {
    conflict.condition.when.iter().flat_map(|test| {
        let other = if let Match::DiffersFrom(key) = test.like { Some(key) } else { None };
        [test.input.name_in(frontend)].into_iter().chain(other).map(str::to_owned)
    })
}
