//! What brings a Service down to a ceiling: the policy's own repair, and advice for its author.

use service_annotations_catalog::{
    Access, Address, Exposure, Input, Provider, Providers, Service, Setting, SpecField,
};

use super::assessment::{Assessment, Decider, assess, serving};
use super::edits::private_on_paper;
use super::level::Level;
use super::opinion::{Gate, Opinion, Origin};
use super::ranges;
use super::reason::Cause;
use super::view::Supposed;

/// What to write instead.
#[derive(Clone, Debug, PartialEq)]
pub enum Cure {
    Set {
        settings: Vec<&'static Setting>,
    },
    /// Take a key or field out, or correct it.
    Remove {
        name: String,
    },
    RemoveExternalIp,
    /// Give narrow ranges there, for one family or for all.
    Ranges {
        place: &'static str,
        family: Option<&'static str>,
    },
    AskForPrivateAddress {
        place: &'static str,
    },
    UseServedClass,
    ListOnePool,
    /// The catalog's words.
    Told {
        instruction: &'static str,
    },
    /// The provider cannot build it.
    Impossible {
        provider: &'static Provider,
    },
}

/// The keys that the repair adds to this Service, or would add if they were absent.
pub fn private_keys(listed: Providers, service: &dyn Service) -> impl Iterator<Item = &'static Setting> {
    serving(listed, service).flat_map(|exposure| exposure.make_private).filter(|it| it.guard.holds(service))
}

/// Every key that the repair can ever add.
pub fn all_private_keys(listed: Providers) -> impl Iterator<Item = &'static Setting> {
    listed.exposures().flat_map(|exposure| exposure.make_private)
}

/// The absent keys that make the Service private, if that is enough and overrides nothing.
pub fn repair(listed: Providers, service: &dyn Service) -> Option<Vec<&'static Setting>> {
    let opinions = serving(listed, service).filter_map(|exposure| Opinion::of(exposure, service));
    let asks_for_public = opinions.filter(|it| it.level > Level::Private).any(|it| !it.is_by_default())
        || service.has(SpecField::LoadBalancerIP, &ranges::is_public_address);
    let mut absent = distinct(private_keys(listed, service));
    absent.retain(|setting| service.annotation(setting.key).is_none());
    (!asks_for_public && !absent.is_empty() && is_enough(listed, service, &absent)).then_some(absent)
}

/// Whether a live load balancer would stay public under the keys that make a new one private.
pub fn needs_recreation(listed: Providers, live: &dyn Service) -> bool {
    let has_no_fixed_key = |it: &'static Exposure| {
        it.make_private.is_empty()
            && it.address.iter().any(|row| row.stays_public)
            && Opinion::of(it, live).is_some_and(|opinion| opinion.address == Address::Public)
    };
    let settings = distinct(private_keys(listed, live));
    private_on_paper(listed, live, &Supposed::with(live, &settings)).is_some()
        || serving(listed, live).any(has_no_fixed_key)
}

fn distinct(settings: impl Iterator<Item = &'static Setting>) -> Vec<&'static Setting> {
    let mut distinct: Vec<&Setting> = Vec::new();
    for setting in settings {
        if distinct.iter().all(|it| it.key != setting.key) {
            distinct.push(setting);
        }
    }
    distinct
}

fn is_enough(listed: Providers, service: &dyn Service, settings: &[&'static Setting]) -> bool {
    assess(listed, &Supposed::with(service, settings)).level == Level::Private
}

impl Assessment<'_> {
    /// The next thing to change, for a Service above the ceiling.
    pub fn cure(&self, ceiling: Level) -> Cure {
        match self.decided_by {
            Decider::NoLoadBalancer | Decider::ExternalIp => Cure::RemoveExternalIp,
            Decider::IdlePool { .. } => Cure::ListOnePool,
            Decider::Nobody(Some(idle)) => ask_for_private_address(idle),
            Decider::Nobody(None) if self.service.has(SpecField::LoadBalancerClass, &|_| true) => {
                Cure::UseServedClass
            }
            Decider::Nobody(None) => {
                let told =
                    self.listed.exposures().find_map(|it| it.cure.filter(|_| it.make_private.is_empty()));
                told.map_or(Cure::UseServedClass, |instruction| Cure::Told { instruction })
            }
            Decider::Provider(opinion) => {
                let by_ranges = (ceiling > Level::Private).then(|| self.restricting(&opinion)).flatten();
                by_ranges.unwrap_or_else(|| self.making_private(&opinion))
            }
        }
    }

    fn restricting(&self, opinion: &Opinion) -> Option<Cure> {
        let (row, gate) = opinion.gate?;
        let first_place = opinion.exposure.ranges.first()?.input;
        let ranges = |place: Input, family| Some(Cure::Ranges { place: place.name(), family });
        match gate {
            Gate::Narrow(_) => None,
            Gate::TooWide(place) | Gate::Unreadable(place) => ranges(place, None),
            Gate::OpenFamily(family) => ranges(first_place, Some(family.name())),
            Gate::NoRanges => ranges(first_place, None),
            Gate::Row if row.then == Access::Ranges => ranges(first_place, None),
            Gate::Row => match (row.cure, Cause::of(&row.guard, self.service)?.name) {
                (Some(instruction), _) => Some(Cure::Told { instruction }),
                (None, name) if name.starts_with("spec.") => None,
                (None, name) => Some(Cure::Remove { name }),
            },
        }
    }

    fn making_private(&self, opinion: &Opinion) -> Cure {
        let (listed, service, exposure) = (self.listed, self.service, opinion.exposure);
        if let Origin::Asked(place) = opinion.origin {
            return Cure::AskForPrivateAddress { place: place.name() };
        }
        let mut settings = distinct(private_keys(listed, service));
        settings.retain(|setting| service.annotation(setting.key) != Some(setting.value));
        let cured = Supposed::with(service, &settings);
        let left = Opinion::of(exposure, &cured).filter(|it| it.level > Level::Private);
        let obstacle = left.filter(|it| !it.is_by_default()).and_then(|it| it.address_cause(&cured));
        match (left, exposure.cure, obstacle) {
            (None, ..) => Cure::Set { settings },
            (Some(left), Some(instruction), obstacle)
                if left.address == Address::Public || obstacle.is_none() =>
            {
                Cure::Told { instruction }
            }
            (_, _, Some(Cause { name, .. })) => Cure::Remove { name },
            _ => Cure::Impossible { provider: exposure.provider() },
        }
    }
}

fn ask_for_private_address(exposure: &Exposure) -> Cure {
    let place = exposure.pool.iter().flat_map(|pool| pool.addresses).next();
    Cure::AskForPrivateAddress { place: place.map_or(SpecField::LoadBalancerIP.path(), |place| place.name()) }
}
