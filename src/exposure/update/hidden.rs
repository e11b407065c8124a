//! Step 4: the controller keeps nothing that the new keys do not show, since later requests see only those.

use service_annotations_catalog::{
    Access, Address, Condition, Effect, ExposureTable, Frontend, Providers, Test,
};

use super::objection::{Hidden, Objection, Obstacle};
use super::outcomes::{Fallback, Outcomes};
use super::providers::{Update, provider_of};
use super::unsettled::possible_tables;
use crate::exposure::address::GivenAddress;
use crate::exposure::assess::assess;

pub fn find(update: &Update, outcomes: &Outcomes) -> Option<Objection> {
    let left_behind =
        outcomes.leaves_behind.clone().filter(|_| update.running_address.kind != Address::Private);
    let keeps_rules = update.old.callers.row.keeps_old_rules && !update.new.callers.row.keeps_old_rules;
    let (hidden, obstacle) = (left_behind.map(|obstacle| (Hidden::LoadBalancer, obstacle)))
        .or_else(|| keeps_rules.then_some((Hidden::Rules, Obstacle::KeepsRules)))
        .or_else(|| {
            outcomes.fallbacks.iter().find_map(|it| Some((in_fallback(update, it)?, it.obstacle.clone())))
        })?;
    Some(Objection::Hides { provider: provider_of(update.table), hidden, obstacle })
}

/// For a provider that no longer serves the Service.
pub fn abandoned(table: &ExposureTable, address: &GivenAddress) -> Option<Objection> {
    (address.kind != Address::Private).then(|| Objection::Hides {
        provider: provider_of(table),
        hidden: Hidden::LoadBalancer,
        obstacle: Obstacle::LetsGo,
    })
}

/// An Ingress's new class may be of the same controller as its old one, which then keeps what it built if it cannot apply the rest.
pub fn behind_a_class(listed: Providers, stored: &Frontend, now: &Frontend) -> Option<Objection> {
    let may_run =
        |table: &&ExposureTable| stored.has_load_balancer_finalizer || table.claim(stored).is_some();
    possible_tables(listed, stored).filter(may_run).find_map(|table| {
        let is_worse = |it: &Fallback| assess(listed, &it.frontend).level > assess(listed, now).level;
        let Fallback { obstacle, .. } =
            Outcomes::between(table, stored, now).fallbacks.into_iter().find(is_worse)?;
        Some(Objection::Hides { provider: provider_of(table), hidden: Hidden::Address, obstacle })
    })
}

fn in_fallback(update: &Update, fallback: &Fallback) -> Option<Hidden> {
    let (kept, shown) = (fallback.load_balancer.as_mix(), update.new.as_mix());
    if kept.has_more_open_address_than(shown) {
        return Some(Hidden::Address);
    }
    if kept.more_callers_than(shown).is_some() {
        return Some(Hidden::Callers);
    }
    let is_always_applied = |name: &str| {
        update.table.edits.iter().any(|row| row.then == Effect::Applied && row.input.name() == name)
    };
    let mut causes =
        rows_against(update.table).filter_map(|row| hidden_cause(row, &fallback.frontend, update.now));
    let name = causes.find(|name| !is_always_applied(name))?;
    Some(Hidden::EffectOf { name })
}

/// The conditions of the rows that count against a Service: those that give it neither a private address nor the
/// provider's usual one, and those under which its ranges do not decide.
fn rows_against(table: &ExposureTable) -> impl Iterator<Item = &'static Condition> {
    let usual = table.address.last().map(|row| row.then);
    let address =
        table.address.iter().filter(move |row| row.then != Address::Private && Some(row.then) != usual);
    let access = table.access.iter().filter(|row| row.then != Access::Ranges);
    address.map(|row| &row.condition).chain(access.map(|row| &row.condition))
}

/// An input by which the row can apply to what the controller keeps, and not to the new keys. The row's other tests
/// do not matter, since a later update can change those.
fn hidden_cause(row: &Condition, kept: &Frontend, shown: &Frontend) -> Option<&'static str> {
    let differs = |test: &&Test| test.input.is_edited(kept, shown);
    let first_against = |frontend| {
        let failed = row.when.iter().filter(differs).find(|test| !test.holds(frontend));
        failed.or_else(|| row.unless.iter().filter(differs).find(|test| test.holds(frontend)))
    };
    first_against(shown).filter(|_| first_against(kept).is_none()).map(|test| test.input.name())
}
