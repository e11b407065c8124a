//! What decides who can reach a provider's load balancer. This crate's README explains the tables.

use serde::de::IgnoredAny;

use crate::tables::{EXPOSURES, PROVIDERS};
use crate::{
    Access, Address, Entry, Guard, Input, Provider, Providers, RangeFormat, Service, ServiceRole, SpecField,
};

/// One provider's tables.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Exposure {
    pub(crate) provider_index: u8,
    /// It counts where one of these is listed: itself, and those that leave it Services.
    pub(crate) counts_with: Providers,
    /// It might serve a Service that any of these fits.
    pub serves: &'static [Claim],
    /// It hands out the cluster's own addresses, and has no `address` table.
    pub pool: Option<Pool>,
    /// What address the load balancer gets. The first row that applies decides.
    pub address: &'static [AddressRow],
    /// Who may connect to a public address, likewise.
    pub access: &'static [AccessRow],
    /// Where it reads source ranges. The first that is not empty hides the rest.
    pub ranges: &'static [Ranges],
    /// None of `ranges` hides another.
    pub merges_ranges: bool,
    /// Each IP family has its own ranges, and is open if it has none.
    pub ranges_per_family: bool,
    /// The keys that make it private.
    pub make_private: &'static [Setting],
    /// What makes it private, in words, where no fixed key does.
    pub cure: Option<&'static str>,
    /// All that the tables read, apart from `ranges`.
    pub reads: &'static [Input],
}

/// Services that a provider might serve.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// Their roles.
    pub roles: &'static [ServiceRole],
    /// Their classes. If empty, they have none.
    pub classes: &'static [&'static str],
    /// What else must hold.
    pub guard: Guard,
}

/// How a Service asks for the cluster's own addresses.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Pool {
    /// Comma-separated addresses.
    pub addresses: &'static [Input],
    /// What else chooses the address.
    pub chosen_by: &'static [Input],
}

/// A row of [`Exposure::address`].
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct AddressRow {
    /// When it applies. Its first test is the cause that a message names.
    pub guard: Guard,
    /// The result.
    pub then: Address,
    /// A live load balancer that was not private stays public when this row comes to apply.
    pub stays_public: bool,
    /// Why, where the cause does not explain itself.
    pub says: Option<&'static str>,
}

/// A row of [`Exposure::access`].
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct AccessRow {
    /// When it applies. Its first test is the cause that a message names.
    pub guard: Guard,
    /// The result.
    pub then: Access,
    /// Without ranges, the provider does not open it to all.
    pub closed_by_default: bool,
    /// What lets the ranges decide, where that is not to remove the cause.
    pub cure: Option<&'static str>,
    /// Why, where the cause does not explain itself.
    pub says: Option<&'static str>,
}

/// A place that holds source ranges.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranges {
    /// The key or field.
    pub input: Input,
    /// How it is written.
    pub format: RangeFormat,
    /// The tags or member names that the format allows.
    pub words: &'static [&'static str],
}

/// An annotation to write.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Where it is of use.
    pub guard: Guard,
    /// The key.
    pub key: &'static str,
    /// The value.
    pub value: &'static str,
}

impl Providers {
    /// The tables of these providers, and of those that get the Services which these leave.
    pub fn exposures(self) -> impl Iterator<Item = &'static Exposure> + Clone {
        EXPOSURES.iter().filter(move |exposure| self.overlaps(exposure.counts_with))
    }
}

impl Provider {
    /// Its tables, if it builds load balancers.
    pub fn exposure(&self) -> Option<&'static Exposure> {
        EXPOSURES.iter().find(|exposure| exposure.provider().name == self.name)
    }
}

impl Entry {
    /// Whether its provider might act on the key. A flag may give a provider any class, but hardly another's.
    pub fn might_serve(&self, service: &dyn Service) -> bool {
        let provider = self.provider();
        let has_anothers_class = || {
            service.has(SpecField::LoadBalancerClass, &|_| true)
                && service.role() == ServiceRole::LoadBalancer
                && provider.exposure().is_some_and(|own| own.claim(service).is_none())
                && EXPOSURES.iter().any(|other| other.claim(service).is_some())
        };
        let is_left = provider.skips.iter().any(|test| test.holds(service))
            || (self.roles == [ServiceRole::LoadBalancer] && has_anothers_class());
        !is_left
    }
}

impl Exposure {
    /// Whose tables these are.
    #[expect(clippy::indexing_slicing, reason = "the build script writes the indices with the tables")]
    pub fn provider(&self) -> &'static Provider {
        &PROVIDERS[usize::from(self.provider_index)]
    }

    /// The first claim that fits the Service.
    pub fn claim(&self, service: &dyn Service) -> Option<&'static Claim> {
        let role = service.role();
        // When the type changes, the API server drops the class, but only after mutating admission.
        let has_class = |test: &dyn Fn(&str) -> bool| {
            role == ServiceRole::LoadBalancer && service.has(SpecField::LoadBalancerClass, test)
        };
        self.serves.iter().find(|claim| {
            claim.roles.contains(&role)
                && match claim.classes {
                    [] => !has_class(&|_| true),
                    classes => has_class(&|class| classes.contains(&class)),
                }
                && claim.guard.holds(service)
        })
    }
}

impl Ranges {
    /// Hands over each item of a value. What the format does not allow is handed over as it is.
    pub fn each_item(&self, value: &str, visit: &mut dyn FnMut(&str)) {
        match self.format {
            _ if value.trim().is_empty() => {}
            RangeFormat::List => {
                let items = value.split(',').map(str::trim).filter(|item| !item.is_empty());
                let untagged = |item| self.words.iter().find_map(|tag| str::strip_prefix(item, tag));
                items.for_each(|item| visit(untagged(item).unwrap_or(item)));
            }
            RangeFormat::Json if serde_json::from_str::<IgnoredAny>(value).is_err() => visit(value),
            // Every string counts, since Go merges repeated members and ignores the case of their names.
            RangeFormat::Json => {
                value.split('"').skip(1).step_by(2).filter(|text| !self.words.contains(text)).for_each(visit);
            }
        }
    }
}
