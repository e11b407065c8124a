//! Step 3 for an Ingress or a Gateway that stays above the limit. Its level does not say what runs: a class that
//! nobody declared may give a private address because of one key. So it keeps all that may be holding it closed.

use std::collections::BTreeMap;

use service_annotations_catalog::{
    Address, Class, Entrance, ExposureTable, Frontend, Providers, Scope, Test, find,
};
use smol_str::SmolStr;

use super::objection::Opening;
use crate::exposure::address::GivenAddress;
use crate::exposure::compare::{LoadBalancer, Mix};
use crate::exposure::ways::{is_repair, reads_only_its_class};

/// Controllers disagree on which of two classes wins, so the other may take over if one goes, or if they swap places.
pub fn dropped_class(stored: &Frontend, now: &Frontend) -> Option<Opening> {
    let (had, has) = (stored.classes(), now.classes());
    let dropped = had.iter().find(|old| {
        let takes_its_place = |new: &Class| {
            new.place == old.place && new.name != old.name && had.iter().any(|it| it.name == new.name)
        };
        has.iter().all(|new| new.name != old.name) || has.iter().any(takes_its_place)
    })?;
    Some(Opening::OtherAddress { name: dropped.place })
}

/// A class of any name may be a listed provider's.
pub fn possible_tables(
    listed: Providers,
    ingress: &Frontend,
) -> impl Iterator<Item = &'static ExposureTable> {
    listed.tables().filter(|table| table.scope == Scope::Ingress && ingress.is_in(table.scope))
}

pub fn in_ingress_address(listed: Providers, stored: &Frontend, now: &Frontend) -> Option<Opening> {
    let name = possible_tables(listed, now).find_map(|table| {
        let is_private = GivenAddress::most_open(table, now).kind == Address::Private;
        let chosen = || table.chosen_by.iter().find(|it| it.is_edited(stored, now)).map(|it| it.name());
        edit_towards_public(table, stored, now).filter(|_| !is_private).or_else(chosen)
    })?;
    Some(Opening::OtherAddress { name })
}

pub fn in_ingress_callers(listed: Providers, stored: &Frontend, now: &Frontend) -> Option<Opening> {
    possible_tables(listed, now).find_map(|table| {
        let [old, new] = [stored, now].map(|frontend| LoadBalancer::of(table, frontend));
        Mix { callers: &new.callers, ..old.as_mix() }.more_callers_than(old.as_mix()).map(Opening::Callers)
    })
}

/// The key or field whose edit counts towards an address that is not private. An Ingress can have several load
/// balancers, such as an ALB and its frontend NLB, and the worst of them hides that another one opens.
pub fn edit_towards_public(table: &ExposureTable, stored: &Frontend, now: &Frontend) -> Option<&'static str> {
    let class_places = now.entrance.as_ref()?.kind.class_places;
    table.address.iter().find_map(|row| {
        let becomes = |test: &Test, result| test.holds(now) == result && test.holds(stored) != result;
        let opens = row.then != Address::Private;
        let when = row.condition.when.iter().filter(|test| becomes(test, opens));
        let unless = row.condition.unless.iter().filter(|test| becomes(test, !opens));
        when.chain(unless).map(|test| test.input.name()).find(|name| !class_places.contains(name))
    })
}

/// Its controller may pass its addresses, parameters and annotations on to a Service.
pub fn in_gateway(listed: Providers, stored: &Frontend, now: &Frontend) -> Option<Opening> {
    let (old, new) =
        stored.entrance.as_ref().zip(now.entrance.as_ref()).filter(|_| !reads_only_its_class(now))?;
    let may_open = |old: &Annotations, new: &Annotations| {
        let edited = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
        let mut no_repairs =
            edited.filter(|key| !new.get(*key).is_some_and(|value| is_repair(listed, key, value)));
        no_repairs.find_map(|key| find(key).filter(|known| known.bears_on_exposure)).map(|known| known.name)
    };
    let name = (!old.addresses.is_subset(&new.addresses))
        .then_some("spec.addresses")
        .or((old.parameters != new.parameters).then_some("spec.infrastructure.parametersRef"))
        .or_else(|| may_open(&old.infrastructure_annotations, &new.infrastructure_annotations))
        .or_else(|| may_open(passed_on_by_istio(stored, old), passed_on_by_istio(now, new)))?;
    Some(Opening::OtherAddress { name })
}

type Annotations = BTreeMap<SmolStr, SmolStr>;

fn passed_on_by_istio<'f>(frontend: &'f Frontend, gateway: &'f Entrance) -> &'f Annotations {
    Some(&gateway.infrastructure_annotations).filter(|it| !it.is_empty()).unwrap_or(&frontend.annotations)
}
