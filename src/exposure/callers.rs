//! The second half of exposure: who one provider lets connect to a public address.

use std::collections::BTreeSet;

use ipnet::IpNet;
use service_annotations_catalog::{
    Access, AccessRow, Condition, ExposureTable, Frontend, Input, ListFormat, Reading, find, list_items,
};

use super::level::Level;
use super::ranges::{self, Family, PublicAddresses};

/// For a table without a row that applies, which the catalog's build refuses.
static NOT_KNOWN: AccessRow = AccessRow {
    condition: Condition { when: &[], unless: &[] },
    then: Access::Unknown,
    closed_by_default: false,
    keeps_old_rules: false,
    filters: &[],
    remedy: None,
    says: None,
};

#[derive(Clone, Debug)]
pub struct Callers {
    pub row: &'static AccessRow,
    /// The key or field of the first range.
    pub place: Option<Input>,
    /// The items that are no ranges, and where each stands.
    pub unreadable: Vec<(Input, String)>,
    /// The security groups, lists, tags and firewalls that each filter of the table and of the row names.
    pub filters: Vec<(Input, BTreeSet<String>)>,
    ipv4: FamilyCallers,
    ipv6: FamilyCallers,
}

#[derive(Clone, Debug)]
struct FamilyCallers {
    /// Those that the Service itself shows to get in.
    admitted: PublicAddresses,
    /// It is open because it has no range, while the other family has.
    lacks_ranges: bool,
}

/// What stands between the internet and a public address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AccessControl {
    Narrow(Input),
    TooWide(Input),
    Unreadable(Input),
    OpenFamily(Family),
    NoRanges,
    /// What the row of the provider's table says, rather than any ranges.
    Row,
}

impl Callers {
    pub fn of(table: &'static ExposureTable, frontend: &Frontend) -> Self {
        let row = table.access.iter().find(|row| row.condition.holds(frontend)).unwrap_or(&NOT_KNOWN);
        let SourceRanges { ranges, place, unreadable } = match row.then {
            Access::Ranges | Access::RangesAndMore | Access::AnyoneAtWorst => {
                SourceRanges::read(table, frontend)
            }
            Access::Anyone | Access::Unknown => SourceRanges::default(),
        };
        let is_open = match row.then {
            Access::Anyone => true,
            Access::Unknown => false,
            Access::Ranges | Access::RangesAndMore | Access::AnyoneAtWorst => {
                place.is_none() && !row.closed_by_default
            }
        };
        let [ipv4, ipv6] = Family::ALL.map(|family| {
            let has_ranges = ranges.iter().any(|range| Family::of(range.addr()) == family);
            let lacks_ranges = table.ranges_per_family && place.is_some() && !has_ranges;
            let admitted = match is_open || lacks_ranges {
                true => PublicAddresses::all(family),
                false => PublicAddresses::of(&ranges, family),
            };
            FamilyCallers { admitted, lacks_ranges }
        });
        let names = |input: Input| {
            input.values(frontend).iter().flat_map(|list| list_items(list)).map(str::to_owned).collect()
        };
        let filters = table.filters.iter().chain(row.filters).map(|input| (*input, names(*input))).collect();
        Self { row, place, unreadable, filters, ipv4, ipv6 }
    }

    fn family(&self, family: Family) -> &FamilyCallers {
        match family {
            Family::V4 => &self.ipv4,
            Family::V6 => &self.ipv6,
        }
    }

    pub fn admitted(&self, family: Family) -> &PublicAddresses {
        &self.family(family).admitted
    }

    /// The level of a public address in these families, and what gives it that level.
    pub fn control(&self, families: &[Family]) -> (Level, AccessControl) {
        let Some(place) = self.place.filter(|_| self.row.then != Access::AnyoneAtWorst) else {
            return match self.row.then {
                Access::Anyone | Access::AnyoneAtWorst => (Level::Public, AccessControl::Row),
                Access::Unknown => (Level::Unknown, AccessControl::Row),
                _ if self.row.closed_by_default => (Level::Unknown, AccessControl::Row),
                _ => (Level::Public, AccessControl::NoRanges),
            };
        };
        let mut each = families.iter().map(|family| (*family, self.family(*family)));
        if each.clone().any(|(_, it)| !it.lacks_ranges && !it.admitted.is_narrow()) {
            (Level::Public, AccessControl::TooWide(place))
        } else if let Some((place, _)) = self.unreadable.last() {
            (Level::Unknown, AccessControl::Unreadable(*place))
        } else if let Some((family, _)) = each.find(|(_, it)| it.lacks_ranges) {
            (Level::Public, AccessControl::OpenFamily(family))
        } else if self.row.then == Access::RangesAndMore {
            (Level::Unknown, AccessControl::Row)
        } else {
            (Level::Restricted, AccessControl::Narrow(place))
        }
    }
}

/// The source ranges that one provider reads from a Service.
#[derive(Default)]
struct SourceRanges {
    ranges: Vec<IpNet>,
    place: Option<Input>,
    unreadable: Vec<(Input, String)>,
}

impl SourceRanges {
    fn read(table: &ExposureTable, frontend: &Frontend) -> Self {
        let mut read = Self::default();
        for source in table.ranges {
            for Reading { name, value } in source.input.read(frontend) {
                // A document of another shape gives the provider no ranges, whatever strings it holds.
                let entry = (source.format == ListFormat::Json).then(|| table.entry(find(name)?)).flatten();
                match entry.is_some_and(|entry| entry.rejects(&value, frontend)) {
                    true => read.add(source.input, &value),
                    false => {
                        source
                            .format
                            .items(&value, source.words)
                            .iter()
                            .for_each(|item| read.add(source.input, item));
                    }
                }
            }
            if read.place.is_some() && !table.merges_ranges {
                break;
            }
        }
        read
    }

    fn add(&mut self, place: Input, item: &str) {
        self.place = self.place.or(Some(place));
        match ranges::parse(item) {
            Some(range) => self.ranges.push(range),
            None => self.unreadable.push((place, item.to_owned())),
        }
    }
}
