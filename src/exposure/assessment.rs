//! A Service's level, from the opinions of all that might serve it.

use std::cell::RefCell;

use service_annotations_catalog::{Exposure, Key, Provider, Providers, Service, ServiceRole, SpecField};

use super::level::Level;
use super::opinion::Opinion;
use super::ranges;

/// What the listed providers make of one Service.
pub struct Assessment<'s> {
    /// The worst of all.
    pub level: Level,
    pub(super) service: &'s dyn Service,
    pub(super) listed: Providers,
    pub(super) decided_by: Decider,
}

/// Where a Service's level comes from.
#[derive(Clone, Copy)]
pub enum Decider {
    NoLoadBalancer,
    ExternalIp,
    Provider(Opinion),
    /// A LoadBalancer on which nobody has an opinion, and a pool provider that might serve it.
    Nobody(Option<&'static Exposure>),
    /// One pool provider is asked for an address, and another is not.
    IdlePool {
        idle: &'static Exposure,
        asked: &'static Exposure,
    },
}

pub fn assess(listed: Providers, service: &dyn Service) -> Assessment<'_> {
    let (mut worst, mut asked, mut idle) = (None::<Opinion>, None, None);
    for exposure in serving(listed, service) {
        let Some(opinion) = Opinion::of(exposure, service) else {
            idle = idle.or(Some(exposure));
            continue;
        };
        asked = asked.or(exposure.pool.as_ref().map(|_| exposure));
        worst = worst.filter(|worst| worst.level >= opinion.level).or(Some(opinion));
    }
    let (level, decided_by) = match (worst, idle.zip(asked)) {
        _ if service.has_external_ip(&ranges::is_public_address) => (Level::Public, Decider::ExternalIp),
        (Some(worst), Some((idle, asked))) if worst.level < Level::Unknown => {
            (Level::Unknown, Decider::IdlePool { idle, asked })
        }
        (Some(worst), _) => (worst.level, Decider::Provider(worst)),
        (None, _) if service.role() == ServiceRole::LoadBalancer => (Level::Unknown, Decider::Nobody(idle)),
        (None, _) => (Level::Private, Decider::NoLoadBalancer),
    };
    Assessment { level, service, listed, decided_by }
}

/// For a report without `providers`: the load balancers that a Service's keys or class point to, or else all.
pub fn likely_providers<'k>(keys: impl Iterator<Item = &'k Key>, service: &dyn Service) -> Providers {
    let own = |provider: &Provider| provider.exposure().and_then(|_| Providers::named(provider.name));
    let of_all = |key: &&Key| key.entries.iter().any(|entry| entry.provider().name == "kubernetes");
    let by_keys = keys
        .filter(|key| key.of_load_balancer && !of_all(key))
        .flat_map(|key| key.entries)
        .filter_map(|entry| own(entry.provider()));
    let has_class =
        service.role() == ServiceRole::LoadBalancer && service.has(SpecField::LoadBalancerClass, &|_| true);
    by_keys.reduce(|a, b| a | b).filter(|_| !has_class).unwrap_or(Providers::ALL)
}

pub fn serving(listed: Providers, service: &dyn Service) -> impl Iterator<Item = &'static Exposure> {
    listed.exposures().filter(|exposure| exposure.claim(service).is_some())
}

pub fn public_external_ips(service: &dyn Service) -> Vec<String> {
    let found = RefCell::new(Vec::new());
    service.has_external_ip(&|address| {
        found.borrow_mut().extend(ranges::is_public_address(address).then(|| address.to_owned()));
        false
    });
    found.into_inner()
}
