//! What an author can write to bring an entrance within the limit.

use std::collections::BTreeSet;

use service_annotations_catalog::{
    Access, Address, ExposureTable, Frontend, Input, Provider, Scope, SpecField,
};
use smol_str::SmolStr;

use super::address::AddressSource;
use super::assess::{Assessment, Decider, assess, claiming_key, is_served};
use super::callers::AccessControl;
use super::compare::LoadBalancer;
use super::edits::{self, Removal, edited};
use super::level::Level;
use super::pools;
use super::provider::ProviderExposure;
use super::reason::Cause;
use super::repair::{PrivateKey, private_keys, repair, with_keys};
use super::update::needs_recreation;
use super::ways::{MAX_SUGGESTED, Way};

/// What to write instead.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// Together, these edits make it private, or let its ranges decide.
    Edit {
        set: Vec<PrivateKey>,
        remove: Vec<Removal>,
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
    /// Ask for an address of this family too, or do without the family.
    AskForFamily {
        place: &'static str,
        family: &'static str,
    },
    /// Name one of these private pools in this annotation.
    NamePool {
        key: &'static str,
        pools: Vec<SmolStr>,
    },
    /// No pool that could serve it is known to be private; an address can still be asked for there.
    AvoidPools {
        place: &'static str,
    },
    /// Do without this way in, perhaps by one of these private classes or Gateways.
    LeaveWay {
        way: Way,
        alternatives: Vec<SmolStr>,
    },
    /// Use one of these classes, which can be private, or else none if a provider serves that.
    UseServedClass {
        classes: Vec<SmolStr>,
        or_none: bool,
    },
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

impl Assessment<'_> {
    /// The next thing to change, for a Service above the limit.
    pub fn remedy(&self, limit: Level) -> Remedy {
        match &self.decided_by {
            Decider::NoLoadBalancer | Decider::ExternalIp => Remedy::RemoveExternalIp,
            Decider::IdlePool { .. } => Remedy::ListOnePool,
            Decider::Way(way) => Remedy::LeaveWay {
                way: way.clone(),
                alternatives: way.alternatives(self.listed, self.frontend),
            },
            Decider::Nobody(Some(idle)) => Remedy::AvoidPools { place: address_place(idle) },
            Decider::Nobody(None) if self.frontend.class.is_some() => self.another_class(),
            Decider::Nobody(None) => {
                let told = self
                    .listed
                    .exposure_tables()
                    .find_map(|it| it.remedy.filter(|_| it.make_private.is_empty()));
                told.map_or_else(|| self.another_class(), |instruction| Remedy::Told { instruction })
            }
            Decider::Provider(exposure) => {
                let by_ranges = (limit > Level::Private).then(|| self.restricting(exposure)).flatten();
                by_ranges.unwrap_or_else(|| self.making_private(exposure))
            }
        }
    }

    /// Whether the stored Service's load balancer cannot take the remedy.
    pub fn needs_recreation(&self, remedy: &Remedy, stored: &Frontend) -> bool {
        let (listed, now) = (self.listed, self.frontend);
        match (remedy, &self.decided_by) {
            (Remedy::Edit { set, remove }, _) => needs_recreation(listed, stored, &edited(now, set, remove)),
            // The API server refuses to change a LoadBalancer's class.
            (Remedy::UseServedClass { .. }, _) => stored.wants_load_balancer(),
            (Remedy::LeaveWay { way, .. }, _) => {
                way.place == SpecField::LoadBalancerClass.path() && stored.wants_load_balancer()
            }
            (Remedy::Told { instruction }, Decider::Provider(exposure)) => {
                let (table, old) = (exposure.table, LoadBalancer::of(exposure.table, stored));
                // No provider lets a live load balancer take the class or the subnet that would make it private.
                match table.remedy == Some(instruction) {
                    true => {
                        table.scope == Scope::LoadBalancer
                            && old.address.kind != Address::Private
                            && table.address.iter().any(|row| row.then == Address::Private)
                    }
                    false => old.callers.row.keeps_old_rules,
                }
            }
            _ => false,
        }
    }

    fn restricting(&self, exposure: &ProviderExposure) -> Option<Remedy> {
        // Only a LoadBalancer can have source ranges.
        if let Some(key) = claiming_key(exposure.table, self.frontend) {
            return removing(key);
        }
        let (row, access_control) = exposure.access_control?;
        let first_place = exposure.table.ranges.first()?.input;
        let ranges = |place: Input, family| Some(Remedy::Ranges { place: place.name(), family });
        match access_control {
            AccessControl::Narrow(_) => None,
            _ if row.keeps_old_rules => row.remedy.map(|instruction| Remedy::Told { instruction }),
            AccessControl::TooWide(place) | AccessControl::Unreadable(place) => ranges(place, None),
            AccessControl::OpenFamily(family) => ranges(first_place, Some(family.name())),
            AccessControl::NoRanges => ranges(first_place, None),
            AccessControl::Row if row.then == Access::Ranges => ranges(first_place, None),
            AccessControl::Row => match (row.remedy, Cause::of(&row.condition, self.frontend)?.name) {
                (Some(instruction), _) => Some(Remedy::Told { instruction }),
                (None, name) if name.starts_with("spec.") => None,
                (None, name) => removing(&name),
            },
        }
    }

    fn making_private(&self, exposure: &ProviderExposure) -> Remedy {
        let (listed, frontend, table) = (self.listed, self.frontend, exposure.table);
        match exposure.address.source {
            AddressSource::Asked(place) => return Remedy::AskForPrivateAddress { place: place.name() },
            AddressSource::UnaskedFamily(family) => {
                return Remedy::AskForFamily { place: address_place(table), family: family.name() };
            }
            AddressSource::NamedPool(_) | AddressSource::AnyPool => return another_pool(table, frontend),
            AddressSource::Row(_) | AddressSource::Unasked => {}
        }
        let with_private_keys = with_keys(frontend, &private_keys(listed, frontend));
        let left = |edited| ProviderExposure::of(table, edited).filter(|it| it.level > Level::Private);
        let (set, remove) = edits::to_make_private(listed, frontend);
        let stays_public = left(&with_private_keys).is_some_and(|it| it.address.kind == Address::Public);
        match (table.remedy, left(&edited(frontend, &set, &remove))) {
            (Some(instruction), Some(_)) => Remedy::Told { instruction },
            (Some(instruction), None) if stays_public => Remedy::Told { instruction },
            (None, Some(_)) => Remedy::Impossible { provider: table.provider() },
            (_, None) => Remedy::Edit { set, remove },
        }
    }

    fn another_class(&self) -> Remedy {
        let (listed, frontend) = (self.listed, self.frontend);
        let of_class = |class: Option<&str>| Frontend { class: class.map(str::to_owned), ..frontend.clone() };
        let can_be_private = |class: &&str| {
            let edited = of_class(Some(class));
            assess(listed, &edited).level == Level::Private || repair(listed, &edited).is_some()
        };
        let served =
            listed.exposure_tables().flat_map(|table| table.serves).flat_map(|claim| claim.classes).copied();
        let declared = frontend.site.load_balancer_classes.iter().filter(|(_, it)| **it == Address::Private);
        let classes: BTreeSet<_> =
            served.chain(declared.map(|(name, _)| name.as_str()).take(MAX_SUGGESTED)).collect();
        Remedy::UseServedClass {
            classes: classes
                .into_iter()
                .filter(can_be_private)
                .take(MAX_SUGGESTED)
                .map(SmolStr::from)
                .collect(),
            or_none: is_served(listed, &of_class(None)),
        }
    }
}

fn removing(name: &str) -> Option<Remedy> {
    Some(Remedy::Edit { set: Vec::new(), remove: vec![Removal::of(name)?] })
}

fn another_pool(table: &ExposureTable, frontend: &Frontend) -> Remedy {
    let pools: Vec<_> = pools::private(frontend).take(MAX_SUGGESTED).cloned().collect();
    // The spelling that the Service uses, since the other may be hidden by it.
    let key = table.pool_name().filter(|_| !pools.is_empty()).map(|input| input.name_in(frontend));
    key.map_or(Remedy::AvoidPools { place: address_place(table) }, |key| Remedy::NamePool { key, pools })
}

/// Where a Service asks this pool for addresses.
fn address_place(table: &ExposureTable) -> &'static str {
    let place = table.pool.iter().flat_map(|pool| pool.addresses).next();
    place.map_or(SpecField::LoadBalancerIP.path(), |place| place.name())
}
