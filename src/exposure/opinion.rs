//! One provider's own level: what address it gives, and then who may connect to that.

use std::net::IpAddr;

use service_annotations_catalog::{Access, AccessRow, Address, AddressRow, Exposure, Input, Service};

use super::level::Level;
use super::ranges::{self, Family, SourceRanges};

#[derive(Clone, Copy)]
pub struct Opinion {
    pub exposure: &'static Exposure,
    pub level: Level,
    pub address: Address,
    /// The level if the address is public, where it may be.
    pub if_public: Level,
    pub origin: Origin,
    /// Only where the address may be public.
    pub gate: Option<(&'static AccessRow, Gate)>,
}

/// What decided the address.
#[derive(Clone, Copy)]
pub enum Origin {
    Row(&'static AddressRow),
    /// The key or field that asks a pool for the worst address.
    Asked(Input),
}

/// What stands between the internet and a public address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    Narrow(Input),
    TooWide(Input),
    Unreadable(Input),
    OpenFamily(Family),
    NoRanges,
    /// What the row of the provider's table says, rather than any ranges.
    Row,
}

impl Opinion {
    pub fn if_serving(exposure: &'static Exposure, service: &dyn Service) -> Option<Self> {
        exposure.claim(service).and_then(|_| Self::of(exposure, service))
    }

    /// None from a pool provider that is asked for no address.
    pub fn of(exposure: &'static Exposure, service: &dyn Service) -> Option<Self> {
        let Some(pool) = &exposure.pool else {
            let row = exposure.address.iter().find(|row| row.guard.holds(service))?;
            return Some(Self::with(exposure, row.then, Origin::Row(row), service));
        };
        let asked = |address| {
            let has_one = |_: &str, list: &str| items(list).any(|item| kind_of(item) == address);
            let input = pool.addresses.iter().find(|input| input.any(service, &has_one))?;
            Some(Self::with(exposure, address, Origin::Asked(*input), service))
        };
        [Address::Private, Address::Unknown, Address::Public]
            .into_iter()
            .filter_map(asked)
            .max_by_key(|it| it.level)
    }

    fn with(exposure: &'static Exposure, address: Address, origin: Origin, service: &dyn Service) -> Self {
        let may_be_public = matches!(address, Address::Public | Address::Either);
        let row = may_be_public.then(|| access_row(exposure, service)).flatten();
        let gated = row.map(|row| (row, gate(exposure, row, service)));
        let level = match (address, gated) {
            (Address::Private, _) => Level::Private,
            (Address::Public, Some((_, (level, _)))) => level,
            (Address::Either, Some((_, (level, _)))) => level.min(Level::Unknown),
            _ => Level::Unknown,
        };
        let if_public = gated.map_or(level, |(_, (level, _))| level);
        Self { exposure, level, address, if_public, origin, gate: gated.map(|(row, (_, gate))| (row, gate)) }
    }

    /// Whether no key or field decided the address.
    pub fn is_by_default(&self) -> bool {
        matches!(self.origin, Origin::Row(row) if row.guard.is_empty())
    }
}

pub fn access_row(exposure: &'static Exposure, service: &dyn Service) -> Option<&'static AccessRow> {
    exposure.access.iter().find(|row| row.guard.holds(service))
}

fn gate(exposure: &Exposure, row: &AccessRow, service: &dyn Service) -> (Level, Gate) {
    match row.then {
        Access::Ranges | Access::RangesAndMore => {}
        Access::Anyone => return (Level::Public, Gate::Row),
        _ => return (Level::Unknown, Gate::Row),
    }
    let ranges = SourceRanges::read(exposure, service);
    let Some(place) = ranges.place else {
        return if row.closed_by_default {
            (Level::Unknown, Gate::Row)
        } else {
            (Level::Public, Gate::NoRanges)
        };
    };
    // Elsewhere a load balancer may have a family that the Service lacks, so all ranges count.
    let counts = |family: &Family| !exposure.ranges_per_family || serves(exposure, *family, service);
    let mut families = Family::ALL.into_iter().filter(counts);
    if families.clone().any(|family| ranges.are_too_wide(family)) {
        (Level::Public, Gate::TooWide(place))
    } else if let Some(place) = ranges.unreadable {
        (Level::Unknown, Gate::Unreadable(place))
    } else if let Some(family) = families.find(|family| exposure.ranges_per_family && !ranges.has(*family)) {
        (Level::Public, Gate::OpenFamily(family))
    } else if row.then == Access::RangesAndMore {
        (Level::Unknown, Gate::Row)
    } else {
        (Level::Restricted, Gate::Narrow(place))
    }
}

/// Whether the load balancer may have a public address of this family.
fn serves(exposure: &Exposure, family: Family, service: &dyn Service) -> bool {
    let Some(pool) = &exposure.pool else { return family.is_served_by(service) };
    let asks = |test: &dyn Fn(IpAddr) -> bool| {
        let passes =
            |item: &str| ranges::address(item).is_some_and(|it| Family::of(it) == family && test(it));
        pool.addresses.iter().any(|input| input.any(service, &|_, list| items(list).any(passes)))
    };
    let is_dual_stack = Family::ALL.iter().all(|family| family.is_served_by(service));
    asks(&|address| !ranges::is_private(address)) || (is_dual_stack && !asks(&|_| true))
}

pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// What kind of address an item asks a pool for. `0.0.0.0` asks for one by DHCP.
pub fn kind_of(item: &str) -> Address {
    match ranges::address(item).filter(|address| !address.is_unspecified()) {
        Some(address) if ranges::is_private(address) => Address::Private,
        Some(_) => Address::Public,
        None => Address::Unknown,
    }
}
