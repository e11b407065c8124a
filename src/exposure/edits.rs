//! What going from one state of a Service to another does to its exposure.

use std::collections::BTreeSet;

use service_annotations_catalog::{
    Access, Address, Exposure, Input, Provider, Providers, Service, ServiceRole,
};

use super::assessment::{Decider, assess, public_external_ips};
use super::level::Level;
use super::opinion::{self, Opinion};
use super::ranges::SourceRanges;
use super::view::Supposed;

/// Why an update that is above the ceiling is not excused by the stored object.
#[derive(Clone, Debug, PartialEq)]
pub enum Worsening {
    /// The stored object is within the ceiling.
    WasWithin,
    BecomesLoadBalancer,
    GainsExternalIp {
        address: String,
    },
    Raises {
        provider: &'static Provider,
        from: Level,
        to: Level,
    },
    /// The stored level is not settled, so nobody can tell that the edit is harmless.
    EditsUnsettled {
        provider: &'static Provider,
        name: &'static str,
    },
}

/// None if the finding is old.
pub fn worsening(
    listed: Providers,
    ceiling: Level,
    stored: &dyn Service,
    now: &dyn Service,
) -> Option<Worsening> {
    if assess(listed, stored).level <= ceiling {
        return Some(Worsening::WasWithin);
    }
    if now.role() == ServiceRole::LoadBalancer && stored.role() != ServiceRole::LoadBalancer {
        return Some(Worsening::BecomesLoadBalancer);
    }
    // Collecting a set would bring another copy of the standard sort into the module.
    let mut had = BTreeSet::new();
    had.extend(public_external_ips(stored));
    if let Some(address) = public_external_ips(now).into_iter().find(|address| !had.contains(address)) {
        return Some(Worsening::GainsExternalIp { address });
    }
    let is_left_to_a_pool = || {
        matches!(assess(listed, now).decided_by, Decider::Nobody(_) | Decider::IdlePool { .. })
            || listed.exposures().all(|it| Opinion::if_serving(it, now).is_none())
    };
    listed.exposures().find_map(|exposure| {
        let provider = exposure.provider();
        let (before, after) = (Opinion::if_serving(exposure, stored), Opinion::if_serving(exposure, now));
        let (from, to) = (level(before), level(after));
        if to > from {
            return Some(Worsening::Raises { provider, from, to });
        }
        // An address that may be private hides from the level that the ranges now let anyone in.
        let widened =
            before.zip(after).filter(|(before, after)| to > ceiling && after.if_public > before.if_public);
        if let Some(source) = widened.and(exposure.ranges.iter().find(|it| is_edited(it.input, stored, now)))
        {
            return Some(Worsening::EditsUnsettled { provider, name: source.input.name() });
        }
        let edited = |input: &&Input| is_edited(**input, stored, now);
        // One that only might have served the Service is now asked to, and builds what was so far on paper.
        let asked = exposure
            .claim(now)
            .filter(|_| to > ceiling && exposure.claim(stored).is_some_and(|it| it.guard.is_empty()));
        if let Some(input) =
            asked.iter().flat_map(|claim| claim.guard.when).map(|test| &test.input).find(edited)
        {
            return Some(Worsening::EditsUnsettled { provider, name: input.name() });
        }
        let input = match (&exposure.pool, after) {
            (Some(pool), None) if exposure.claim(now).is_some() => {
                pool.addresses.iter().chain(pool.chosen_by).find(edited).filter(|_| is_left_to_a_pool())
            }
            _ if to > Level::Private && before.is_some_and(|it| is_unsettled(&it)) => {
                exposure.reads.iter().find(edited)
            }
            _ => None,
        };
        input.map(|input| Worsening::EditsUnsettled { provider, name: input.name() })
    })
}

/// No opinion counts as private.
fn level(opinion: Option<Opinion>) -> Level {
    opinion.map_or(Level::Private, |it| it.level)
}

fn is_unsettled(opinion: &Opinion) -> bool {
    opinion.level == Level::Unknown || opinion.address == Address::Either
}

fn is_edited(input: Input, stored: &dyn Service, now: &dyn Service) -> bool {
    match input {
        // A controller that writes its id back edits nothing.
        Input::AuthorsId(_) => input.any(now, &|_, _| true),
        _ => input.values(stored) != input.values(now),
    }
}

/// A provider whose live load balancer would stay public, though the edited Service reads as private.
pub fn private_on_paper(
    listed: Providers,
    stored: &dyn Service,
    now: &dyn Service,
) -> Option<&'static Provider> {
    // Rows count wherever they stand, or an edit could hide behind an `unknown` one and then drop it.
    let private_rows =
        |exposure: &'static Exposure| exposure.address.iter().filter(|row| row.then == Address::Private);
    let stays_public = |exposure: &&'static Exposure| {
        let mut at_creation = private_rows(exposure).filter(|row| row.stays_public).peekable();
        if at_creation.peek().is_none()
            || exposure.claim(stored).is_none()
            || private_rows(exposure).any(|row| row.guard.holds(stored))
        {
            return false;
        }
        match exposure.claim(now) {
            Some(_) => at_creation.any(|row| row.guard.holds(now)),
            // It keeps the load balancer of a Service that it no longer claims.
            None => {
                now.role() == ServiceRole::LoadBalancer
                    && stored.role() == ServiceRole::LoadBalancer
                    && assess(listed, now).level == Level::Private
            }
        }
    };
    listed.exposures().find(stays_public).map(Exposure::provider)
}

/// What removing keys would do under one provider.
#[derive(Clone, Debug, PartialEq)]
pub struct Exposed {
    pub provider: &'static Provider,
    /// None if it did not serve the Service, or had no opinion.
    pub from: Option<Level>,
    pub to: Level,
}

/// Whether the keys that `after` lacks keep the Service, as a LoadBalancer, from being more exposed.
pub fn exposed_by_strip(listed: Providers, before: &dyn Service, after: &dyn Service) -> Option<Exposed> {
    let (before, after) = (Supposed::load_balancer(before), Supposed::load_balancer(after));
    listed.exposures().find_map(|exposure| {
        let opinion = Opinion::if_serving(exposure, &after).filter(|it| it.level > Level::Private)?;
        let from = Opinion::if_serving(exposure, &before).map(|it| it.level);
        let is_worse = from.map_or(opinion.level == Level::Public, |from| opinion.level > from);
        is_worse.then(|| Exposed { provider: exposure.provider(), from, to: opinion.level })
    })
}

/// A provider that goes on serving a Service which is no longer a LoadBalancer.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub provider: &'static Provider,
    /// The keys by which it claims the Service.
    pub keys: Vec<&'static str>,
}

/// Whether a provider would go on serving a Service of another type, at a higher level or without its ranges.
pub fn kept_and_widened(listed: Providers, stored: &dyn Service, now: &dyn Service) -> Option<Kept> {
    if now.role() == ServiceRole::LoadBalancer {
        return None;
    }
    listed.exposures().find_map(|exposure| {
        let claim = exposure.claim(now)?;
        let has_ranges = |service| {
            let row = opinion::access_row(exposure, service);
            row.is_some_and(|row| row.then == Access::Ranges)
                && SourceRanges::read(exposure, service).exclude_some()
        };
        let is_wider = level(Opinion::of(exposure, now)) > level(Opinion::if_serving(exposure, stored))
            || (has_ranges(stored) && !has_ranges(now));
        let keys = claim.guard.when.iter().map(|test| test.input.name());
        is_wider.then(|| Kept { provider: exposure.provider(), keys: keys.collect() })
    })
}
