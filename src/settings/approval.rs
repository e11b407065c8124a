//! `approvals`: which entrances may be above `maxExposure`, who answers for them, and until when.

use smol_str::SmolStr;

use super::parse::{Path, Setting, choice, record};
use super::resolved::Settings;
use crate::budget::{Budget, TooCostly};
use crate::date::{Date, parse_date};
use crate::escape::Escaped;
use crate::keys::Pattern;

/// For so many days, its last one included, an approval is about to end.
const DAYS_OF_WARNING: i32 = 30;

record! {
    pub struct WrittenApproval {
        /// A pattern of the object's namespace.
        "namespace" => namespace: Pattern,
        /// A pattern of the object's name. Only one that ends in * covers an object that has just a generateName.
        "name" => name: Pattern,
        /// Such as Ingress, or networking.istio.io/Gateway. Default: any Service, Ingress, Gateway or route.
        "kind" => kind: Option<SmolStr>,
        /// restricted admits only known callers. Default: public, which admits an unknown level too.
        "upTo" => up_to: UpTo,
        /// Who answers for it.
        "owner" => owner: SmolStr,
        /// Why it is approved, such as a ticket.
        "reason" => reason: SmolStr,
        /// Its last day in UTC, such as "2027-06-30". Default: no end.
        "until" => until: Option<LastDay>,
    }
}

choice! {
    pub enum UpTo { "restricted" => Restricted, #[default] "public" => Public, }
}

#[derive(Debug, Default)]
pub struct LastDay(Date);

impl Setting for LastDay {
    fn expected(&self) -> &'static str {
        "a date such as \"2027-06-30\""
    }

    fn take_text(&mut self, text: SmolStr, at: &Path) -> bool {
        match parse_date(&text) {
            Some(date) => self.0 = date,
            None => at.report(format_args!("must be {}, not {}", self.expected(), Escaped::quoted(&text))),
        }
        true
    }
}

/// One item of `approvals`.
#[derive(Debug)]
pub struct Approval(pub(crate) WrittenApproval);

/// Where an approval stands on some day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has no end, or more than 30 days left.
    InForce,
    /// It is in its last 30 days.
    EndsSoon,
    /// Its last day is past.
    Expired,
}

/// An entrance, as far as approvals look at it.
#[derive(Clone, Copy, Debug)]
pub struct Approvable<'n> {
    /// `Service`, or else `group/Kind`.
    pub kind: &'n str,
    /// Its namespace.
    pub namespace: &'n str,
    /// Its name, or else its `generateName`.
    pub name: &'n str,
    /// The API server has yet to complete the name.
    pub is_generate_name: bool,
}

impl Approval {
    /// The pattern of namespaces.
    pub fn namespace(&self) -> &str {
        &self.0.namespace
    }

    /// The pattern of names.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// None for any entrance.
    pub fn kind(&self) -> Option<&str> {
        self.0.kind.as_deref()
    }

    /// Who answers for it.
    pub fn owner(&self) -> &str {
        &self.0.owner
    }

    /// Why it is approved.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// Its last day, if it has one.
    pub fn until(&self) -> Option<Date> {
        self.0.until.as_ref().map(|it| it.0)
    }

    /// On a day that is not known, one that has an end counts as expired.
    pub fn standing(&self, today: Option<Date>) -> Standing {
        let Some(until) = self.until() else { return Standing::InForce };
        match today.map(|today| (until - today).get_days()) {
            None | Some(..0) => Standing::Expired,
            Some(0..DAYS_OF_WARNING) => Standing::EndsSoon,
            Some(_) => Standing::InForce,
        }
    }

    /// Whether it names the entrance, expired or not.
    pub fn covers(&self, entrance: Approvable) -> bool {
        self.covers_within(entrance, &Budget::full()) == Ok(true)
    }

    pub(crate) fn covers_within(&self, entrance: Approvable, budget: &Budget) -> Result<bool, TooCostly> {
        let WrittenApproval { namespace, name, .. } = &self.0;
        Ok(namespace.matches(entrance.namespace, budget)?
            && name.matches(entrance.name, budget)?
            && (!entrance.is_generate_name || name.ends_with('*'))
            && self.is_for(entrance.kind))
    }

    /// A kind without a group stands for that kind in every group.
    pub(crate) fn is_for(&self, qualified: &str) -> bool {
        self.kind().is_none_or(|kind| kind == qualified || qualified.rsplit('/').next() == Some(kind))
    }
}

/// The places of the approvals, sorted by namespace, with the patterns first. Without it, a report on a cluster
/// would compare each of its objects with each of its approvals.
#[derive(Debug)]
pub struct ApprovalIndex(Vec<usize>);

impl ApprovalIndex {
    pub fn of(approvals: &[Approval]) -> Self {
        let mut places = Vec::from_iter(0..approvals.len());
        places.sort_by_cached_key(|place| only_namespace(approvals, *place));
        Self(places)
    }
}

/// None for a pattern.
fn only_namespace(approvals: &[Approval], place: usize) -> Option<&str> {
    approvals.get(place).map(Approval::namespace).filter(|namespace| !namespace.contains('*'))
}

impl Settings {
    /// The approvals that name the entrance, expired or not, each with its place in `approvals`.
    pub fn approvals_covering(&self, entrance: Approvable) -> Vec<(usize, &Approval)> {
        self.approvals_for(entrance.namespace).filter(|(_, approval)| approval.covers(entrance)).collect()
    }

    /// Those that may cover something in the namespace, in order.
    pub(crate) fn approvals_for(&self, namespace: &str) -> impl Iterator<Item = (usize, &Approval)> {
        let ApprovalIndex(index) = &self.approval_index;
        let of = |wanted| {
            let first = index.partition_point(|place| only_namespace(&self.approvals, *place) < wanted);
            index
                .iter()
                .skip(first)
                .take_while(move |place| only_namespace(&self.approvals, **place) == wanted)
        };
        let mut places: Vec<_> = of(None).chain(of(Some(namespace))).copied().collect();
        places.sort_unstable();
        places.into_iter().filter_map(|place| Some((place, self.approvals.get(place)?)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::settings::parse::schema::schemas;

    schemas! {
        for LastDay => json!({"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}"}),
    }

    #[test]
    fn the_last_day_counts_and_the_last_thirty_warn() {
        let until = parse_date("2027-06-30").map(LastDay);
        let approval = Approval(WrittenApproval { until, ..WrittenApproval::default() });
        for (today, standing) in [
            ("2020-01-01", Standing::InForce),
            ("2027-05-31", Standing::InForce),
            ("2027-06-01", Standing::EndsSoon),
            ("2027-06-30", Standing::EndsSoon),
            ("2027-07-01", Standing::Expired),
            ("unknown", Standing::Expired),
        ] {
            assert_eq!(approval.standing(parse_date(today)), standing, "{today}");
        }
    }
}
