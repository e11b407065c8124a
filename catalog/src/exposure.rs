//! What decides who can reach a provider's load balancer. This crate's README explains the tables.

use serde::de::IgnoredAny;

use crate::tables::{EXPOSURE_TABLES, PROVIDERS, UNLISTED_TABLE};
use crate::{
    Access, Address, Class, Condition, Conflict, Declaration, DeclaredClass, Effect, Entry, Families,
    Frontend, Input, Key, ListFormat, Provider, Providers, ServiceRole, Test, list_items,
};

/// What a provider's tables are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The load balancers that it builds for Services.
    LoadBalancer,
    /// Services of type NodePort.
    NodePort,
    /// Ingresses.
    Ingress,
}

/// One provider's tables for one scope.
#[derive(Debug, PartialEq)]
pub struct ExposureTable {
    pub(crate) provider_index: u8,
    /// What it is about.
    pub scope: Scope,
    /// It counts where one of these is listed: itself, those that it comes with, and those that leave it Services.
    pub(crate) counts_with: Providers,
    /// Itself, and those that it comes with.
    pub(crate) goes_under: Providers,
    /// It might serve a Service that any of these fits.
    pub serves: &'static [Claim],
    /// It hands out the cluster's own addresses, and has no `address` table.
    pub pool: Option<Pool>,
    /// What address the load balancer gets. The first row that applies decides.
    pub address: &'static [AddressRow],
    /// What chooses the address or the load balancer, beyond whether it is private.
    pub chosen_by: &'static [Input],
    /// The names by which the provider adopts a load balancer, if the Service has no id.
    pub found_by: &'static [Input],
    /// Which IP families the load balancer has, by the first row that applies. If none does, it may have both.
    pub families: &'static [(Condition, Families)],
    /// The domains of the host names that only this cloud's load balancers have.
    pub domains: &'static [&'static str],
    /// Who may connect to a public address. The first row that applies decides.
    pub access: &'static [AccessRow],
    /// Where it reads source ranges. The first that is not empty hides the rest.
    pub ranges: &'static [RangeSource],
    /// None of `ranges` hides another.
    pub merges_ranges: bool,
    /// Each IP family has its own ranges, and is open if it has none.
    pub ranges_per_family: bool,
    /// What names security groups, lists, tags and firewalls, whose content the object does not show.
    pub filters: &'static [Input],
    /// What later edits do, where there is no entry to say it, or the entry does not say what they do to exposure.
    pub edits: &'static [EditRow],
    /// What stops the reconcile, besides bad values and conflicts. The checks do not report these.
    pub failures: &'static [Conflict],
    /// The keys that make it private.
    pub make_private: &'static [RepairKey],
    /// What makes it private, in words, where no fixed key does.
    pub remedy: Option<&'static str>,
    /// All that the table reads.
    pub reads: &'static [Input],
}

/// Objects that a provider might serve.
#[derive(Debug, PartialEq)]
pub struct Claim {
    /// Their roles.
    pub roles: &'static [ServiceRole],
    /// Their classes. If empty, a Service has none, and an Ingress has any.
    pub classes: &'static [&'static str],
    /// The annotation or field that holds an Ingress's class; empty if it has none.
    pub class_in: &'static str,
    /// What else must hold.
    pub condition: Condition,
    /// It holds only if a webhook gives the new Service the provider's class.
    pub presumed: bool,
    /// It holds only while a finalizer says that a load balancer exists.
    pub only_if_live: bool,
}

/// How a Service asks for the cluster's own addresses.
#[derive(Debug, PartialEq)]
pub struct Pool {
    /// Lists of addresses.
    pub addresses: &'static [Input],
    /// How they are written.
    pub format: ListFormat,
    /// The annotation that names one pool.
    pub name: Option<Input>,
}

/// A row of [`ExposureTable::address`].
#[derive(Debug, PartialEq)]
pub struct AddressRow {
    /// When it applies. Its first test is the cause that a message names.
    pub condition: Condition,
    /// The result.
    pub then: Address,
    /// What overrides the result, where the settings have it.
    pub declared_in: Option<Declaration>,
    /// Why, where the cause does not explain itself.
    pub says: Option<&'static str>,
}

/// A row of [`ExposureTable::access`].
#[derive(Debug, PartialEq)]
pub struct AccessRow {
    /// When it applies. Its first test is the cause that a message names.
    pub condition: Condition,
    /// The result.
    pub then: Access,
    /// Without ranges, the provider does not open it to all.
    pub closed_by_default: bool,
    /// The rules that it writes stay, even once the Service no longer asks for them.
    pub keeps_old_rules: bool,
    /// What else decides who gets in under this row, in a way that the object does not show.
    pub filters: &'static [Input],
    /// What lets the ranges decide, where that is not to remove the cause.
    pub remedy: Option<&'static str>,
    /// Why, where the cause does not explain itself.
    pub says: Option<&'static str>,
}

/// A row of [`ExposureTable::edits`].
#[derive(Debug, PartialEq)]
pub struct EditRow {
    /// What is edited.
    pub input: Input,
    /// All of these hold for the stored state...
    pub was: &'static [Test],
    /// ...and this for the new one.
    pub condition: Condition,
    /// What the provider does.
    pub then: Effect,
}

/// A place that holds source ranges.
#[derive(Debug, PartialEq)]
pub struct RangeSource {
    /// The key or field.
    pub input: Input,
    /// How it is written.
    pub format: ListFormat,
    /// The tags or member names that the format allows.
    pub words: &'static [&'static str],
}

/// An annotation that the repair adds.
#[derive(Debug, PartialEq)]
pub struct RepairKey {
    /// Where it is of use.
    pub condition: Condition,
    /// The key.
    pub key: &'static str,
    /// The value.
    pub value: &'static str,
}

/// That of a provider which the settings name for an Ingress's class.
static DECLARED: Claim = Claim {
    roles: &[],
    classes: &[],
    class_in: "",
    condition: Condition { when: &[], unless: &[] },
    presumed: false,
    only_if_live: false,
};

impl Providers {
    /// The tables of these providers, of those that come with them, and of those that get the Services which they leave.
    pub fn tables(self) -> impl Iterator<Item = &'static ExposureTable> + Clone {
        EXPOSURE_TABLES.iter().filter(move |table| self.overlaps(table.counts_with))
    }

    /// Of those, the ones for the load balancers of Services.
    pub fn exposure_tables(self) -> impl Iterator<Item = &'static ExposureTable> + Clone {
        self.tables().filter(|table| table.scope == Scope::LoadBalancer)
    }

    /// These, and the Ingress controllers that come with them.
    pub fn with_ingress_controllers(self) -> Self {
        let tables = self.tables().filter(|table| table.scope == Scope::Ingress);
        tables.fold(self, |all, table| all | Self(1 << table.provider_index))
    }
}

impl Provider {
    /// Its own tables, of every scope.
    pub fn tables(&self) -> impl Iterator<Item = &'static ExposureTable> {
        EXPOSURE_TABLES.iter().filter(|table| table.provider().name == self.name)
    }

    /// Its table for the load balancers of Services, if it builds any.
    pub fn exposure_table(&self) -> Option<&'static ExposureTable> {
        self.tables().find(|table| table.scope == Scope::LoadBalancer)
    }
}

impl Entry {
    /// Whether its provider might act on the key. A flag may give a provider any class, but hardly another's.
    pub fn might_serve(&self, frontend: &Frontend) -> bool {
        let provider = self.provider();
        let has_anothers_class = || {
            frontend.effective_class().is_some()
                && provider.exposure_table().is_some_and(|own| own.claim(frontend).is_none())
                && EXPOSURE_TABLES.iter().any(|other| other.claim(frontend).is_some())
        };
        let is_left = provider.skips.iter().any(|test| test.holds(frontend))
            || (self.roles == [ServiceRole::LoadBalancer] && has_anothers_class());
        !is_left
    }
}

impl ExposureTable {
    /// Whose tables these are.
    #[expect(clippy::indexing_slicing, reason = "the build script writes the indices with the tables")]
    pub fn provider(&self) -> &'static Provider {
        &PROVIDERS[usize::from(self.provider_index)]
    }

    /// What is assumed of a controller that is not listed.
    pub fn unlisted() -> &'static Self {
        &UNLISTED_TABLE
    }

    /// What its provider says of a key.
    pub fn entry(&self, key: &'static Key) -> Option<&'static Entry> {
        key.entries.iter().find(|entry| entry.provider_index == self.provider_index)
    }

    /// Whether it reads this annotation.
    pub fn reads_key(&self, key: &str) -> bool {
        self.reads.iter().any(|input| input.reads_key(key))
    }

    /// Whether this annotation has a part in what address the provider gives.
    pub fn reads_for_address(&self, key: &str) -> bool {
        let tests = self.address.iter().flat_map(|row| row.condition.when.iter().chain(row.condition.unless));
        let of_pool = self.pool.iter().flat_map(|pool| pool.addresses.iter().chain(&pool.name));
        tests.map(|test| &test.input).chain(of_pool).chain(self.chosen_by).any(|input| input.reads_key(key))
    }

    /// The annotation by which a Service names one of its pools.
    pub fn pool_name(&self) -> Option<Input> {
        self.pool.as_ref()?.name
    }

    /// The first claim that fits the object.
    pub fn claim(&self, frontend: &Frontend) -> Option<&'static Claim> {
        match self.scope {
            _ if !frontend.is_in(self.scope) => None,
            Scope::Ingress => {
                let by_keys = |it: &&Claim| it.classes.is_empty() && it.condition.holds(frontend);
                let by_class =
                    frontend.classes().into_iter().find_map(|class| self.claim_on(class, frontend));
                by_class.or_else(|| self.serves.iter().find(by_keys))
            }
            Scope::LoadBalancer | Scope::NodePort => self.serves.iter().find(|claim| {
                claim.roles.contains(&frontend.role)
                    && (frontend.has_load_balancer_finalizer || !claim.only_if_live)
                    && match frontend.effective_class() {
                        Some(class) => claim.classes.contains(&class),
                        None => claim.classes.is_empty(),
                    }
                    && claim.condition.holds(frontend)
            }),
        }
    }

    /// The claim by which an Ingress's class is its provider's: the provider fixes that name, or the settings give it.
    pub fn claim_on(&self, class: Class, frontend: &Frontend) -> Option<&'static Claim> {
        let is_declared = matches!(
            frontend.site.ingress_classes.get(class.name),
            Some(DeclaredClass::Of(provider)) if provider.overlaps(self.goes_under)
        );
        let fixed =
            self.serves.iter().find(|it| it.class_in == class.place && it.classes.contains(&class.name));
        fixed.or(is_declared.then_some(&DECLARED)).filter(|_| self.scope == Scope::Ingress)
    }

    /// What address a row gives, once the settings' declarations count.
    pub fn address_by(&self, row: &AddressRow, frontend: &Frontend) -> Address {
        let site = &frontend.site;
        let declared = match row.declared_in {
            Some(Declaration::NodePorts) => site.node_ports,
            Some(Declaration::LoadBalancerClasses) => {
                frontend.effective_class().and_then(|class| site.load_balancer_classes.get(class).copied())
            }
            None if row.is_by_flag() => site.default_of(self.goes_under),
            None => None,
        };
        declared.unwrap_or(row.then)
    }
}

impl AddressRow {
    /// Whether it is the default, and one that a flag of the controller sets.
    pub fn is_by_flag(&self) -> bool {
        self.then == Address::Either && self.condition.is_empty()
    }
}

impl ListFormat {
    /// The items of a value, without the `words` that the format allows. What it does not allow is returned as it is.
    pub fn items<'v>(self, value: &'v str, words: &[&str]) -> Vec<&'v str> {
        match self {
            _ if value.trim().is_empty() => Vec::new(),
            Self::List => {
                let untagged = |item| words.iter().find_map(|tag| str::strip_prefix(item, tag));
                list_items(value).map(|item| untagged(item).unwrap_or(item)).collect()
            }
            Self::Json if serde_json::from_str::<IgnoredAny>(value).is_err() => vec![value],
            // Every string counts, since Go merges repeated members and ignores the case of their names.
            Self::Json => {
                let is_word = |text: &str| words.iter().any(|word| word.eq_ignore_ascii_case(text));
                value.split('"').skip(1).step_by(2).filter(|text| !is_word(text)).collect()
            }
        }
    }
}
