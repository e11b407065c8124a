//! Why a Service has its level.

use service_annotations_catalog::{Address, Guard, Input, Provider, Providers, Service, SpecField};

use super::assessment::{Assessment, Decider, public_external_ips};
use super::level::Level;
use super::opinion::{self, Gate, Opinion, Origin};

/// A key or field, and the value that matters.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub name: String,
    /// None if it is absent.
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    NoLoadBalancer,
    /// Nothing points to one provider, so naming the worst would mislead.
    AnyCloud,
    ExternalIp {
        address: String,
    },
    /// No listed provider serves a LoadBalancer of this class, or without one.
    Unserved {
        class: Option<String>,
    },
    /// A pool provider is asked for no address, though `asked` may be.
    NoAddress {
        provider: &'static Provider,
        asked: Option<&'static Provider>,
    },
    Provider {
        provider: &'static Provider,
        finding: Finding,
        cause: Option<Cause>,
        /// The catalog's words on the cause.
        says: Option<&'static str>,
    },
}

/// What one provider would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    PrivateAddress,
    PublicAddress,
    /// It may or may not give a public address.
    UnsettledAddress,
    NarrowRanges {
        place: &'static str,
    },
    WideRanges {
        place: &'static str,
    },
    UnreadableRanges {
        place: &'static str,
    },
    OpenFamily {
        family: &'static str,
    },
    NoRanges,
    /// It lets anyone in, whatever the ranges.
    IgnoredRanges,
    /// Something that the Service does not spell out decides who gets in.
    UnsettledAccess,
}

impl Assessment<'_> {
    /// Why it has its level.
    pub fn reason(&self) -> Reason {
        let is_a_guess = self.listed == Providers::ALL
            && self.level == Level::Public
            && matches!(self.decided_by, Decider::Provider(_))
            && !self.service.has(SpecField::LoadBalancerClass, &|_| true);
        if is_a_guess { Reason::AnyCloud } else { self.reason_above(Level::Restricted) }
    }

    /// Why it is above a ceiling: for `private` that is its address, and for `restricted` its ranges.
    pub fn reason_above(&self, ceiling: Level) -> Reason {
        let service = self.service;
        match self.decided_by {
            Decider::NoLoadBalancer => Reason::NoLoadBalancer,
            Decider::ExternalIp => Reason::ExternalIp {
                address: public_external_ips(service).into_iter().next().unwrap_or_default(),
            },
            Decider::Nobody(None) => {
                Reason::Unserved { class: Input::Field(SpecField::LoadBalancerClass).values(service).pop() }
            }
            Decider::Nobody(Some(idle)) => Reason::NoAddress { provider: idle.provider(), asked: None },
            Decider::IdlePool { idle, asked } => {
                Reason::NoAddress { provider: idle.provider(), asked: Some(asked.provider()) }
            }
            Decider::Provider(opinion) => opinion.reason_above(ceiling, service),
        }
    }
}

impl Opinion {
    pub fn reason_above(&self, ceiling: Level, service: &dyn Service) -> Reason {
        let provider = self.exposure.provider();
        let Some((row, gate)) = self.gate.filter(|_| ceiling > Level::Private) else {
            let finding = match self.address {
                Address::Private => Finding::PrivateAddress,
                Address::Public => Finding::PublicAddress,
                _ => Finding::UnsettledAddress,
            };
            let says = if let Origin::Row(row) = self.origin { row.says } else { None };
            return Reason::Provider { provider, finding, cause: self.address_cause(service), says };
        };
        let finding = match gate {
            Gate::Narrow(place) => Finding::NarrowRanges { place: place.name() },
            Gate::TooWide(place) => Finding::WideRanges { place: place.name() },
            Gate::Unreadable(place) => Finding::UnreadableRanges { place: place.name() },
            Gate::OpenFamily(family) => Finding::OpenFamily { family: family.name() },
            Gate::NoRanges => Finding::NoRanges,
            Gate::Row if self.level == Level::Public => Finding::IgnoredRanges,
            Gate::Row => Finding::UnsettledAccess,
        };
        let (cause, says) = match gate {
            Gate::Row => (Cause::of(&row.guard, service), row.says),
            _ if self.address == Address::Either
                && self.level == Level::Unknown
                && gate == Gate::NoRanges =>
            {
                return self.reason_above(Level::Private, service);
            }
            _ => (None, None),
        };
        Reason::Provider { provider, finding, cause, says }
    }

    pub fn address_cause(&self, service: &dyn Service) -> Option<Cause> {
        match self.origin {
            Origin::Row(row) => Cause::of(&row.guard, service).or_else(|| {
                let setting = self.exposure.make_private.iter().find(|it| it.guard.holds(service))?;
                Some(Cause {
                    name: setting.key.to_owned(),
                    value: service.annotation(setting.key).map(str::to_owned),
                })
            }),
            Origin::Asked(input) => {
                let (name, list) = input.find(service, &|_| true)?;
                let item = opinion::items(&list).find(|item| opinion::kind_of(item) == self.address);
                Some(Cause { name, value: item.map(str::to_owned) })
            }
        }
    }
}

impl Cause {
    /// What passes a row's first test.
    pub(super) fn of(guard: &Guard, service: &dyn Service) -> Option<Self> {
        let test = guard.when.first()?;
        let (name, value) = test.input.find(service, &|value| test.like.accepts(value))?;
        Some(Self { name, value: Some(value) })
    }
}
