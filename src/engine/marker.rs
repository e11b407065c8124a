//! The annotation that names stripped load-balancer keys, so that a later change of type cannot
//! bring a load balancer up without them. Its value is those keys, sorted and joined by commas.

use service_annotations_catalog::{ServiceRole, glob, is_load_balancer_key};

use super::finding::{Finding, Findings, Problem, Source};
use super::guard::{Guard, Remark};
use super::settle::{Settled, removed};
use crate::entries::Field;
use crate::sort::sort;
use crate::text::Text;
use crate::verdict::Mood;

pub const MARKER: &str = "service-annotations-policy/stripped";
const FIELD: Field = Field::Annotations;

fn keys(marker: &str) -> impl Iterator<Item = &str> {
    marker.split(',').map(str::trim).filter(|key| !key.is_empty())
}

/// The submitted marker, if this request makes a LoadBalancer of the Service.
fn marker_to_redeem<'a>(guard: &Guard<'_, 'a>) -> Option<&'a Text<'a>> {
    let request = guard.case.request;
    let becomes_one = guard.is_load_balancer() && request.stored_role() != Some(ServiceRole::LoadBalancer);
    let marker = becomes_one.then(|| request.object.metadata().annotations.get(MARKER))?;
    // One that a rule writes says nothing of what was stripped.
    marker.filter(|_| guard.plan.last_write(FIELD, &MARKER.into()).is_none())
}

/// Denies a new LoadBalancer that lacks a key which its marker names.
pub(super) fn demand_keys<'a>(guard: &Guard<'_, 'a>, settled: &mut Settled<'a>) {
    let Some(marker) = marker_to_redeem(guard) else { return };
    let meter = &guard.case.meter;
    let states = [guard.case.request.object.metadata(), &*settled.metadata];
    let mut found = Findings::new(meter);
    for key in keys(marker).take_while(|_| meter.pay(1, 8_000)) {
        if states.iter().all(|state| state.annotations.effective(FIELD, key).is_none()) {
            found.add(Source::Policy, FIELD, &key.into(), None, Problem::StillStripped);
        }
    }
    settled.left.extend(found.finish().into_iter().map(|finding| (finding, Mood::Denies, Remark::None)));
}

/// Writes, extends or removes the marker of an admitted Service.
pub(super) fn update<'a>(guard: &Guard<'_, 'a>, settled: &mut Settled<'a>) {
    let value = match guard.plan.role {
        Some(ServiceRole::LoadBalancer) if marker_to_redeem(guard).is_some() => None,
        Some(ServiceRole::LoadBalancer) | None => return,
        Some(_) => match extended(guard, settled) {
            None => return,
            value => value,
        },
    };
    if !guard.rules_govern(&MARKER.into()) {
        let reason = Finding::new(Source::Policy, FIELD, MARKER.into(), None, Problem::Mark(value.clone()));
        settled.write(value, reason, Remark::None, &guard.case.meter);
    }
}

fn extended<'a>(guard: &Guard<'_, 'a>, settled: &Settled<'a>) -> Option<Text<'a>> {
    let annotations = &settled.metadata.annotations;
    let mut names = Vec::new();
    let mut lost_privacy = false;
    for gone in removed(guard.case.request.object.metadata(), settled) {
        let is_private = gone.known.is_some_and(|known| known.private);
        let is_the_authors = !gone.known.is_some_and(|known| known.of_controller);
        let is_respelt = gone
            .known
            .and_then(|known| known.spellings)
            .is_some_and(|both| annotations.get(both.other(gone.key)).is_some());
        if (is_private || is_load_balancer_key(gone.key, gone.known)) && is_the_authors && !is_respelt {
            lost_privacy |= is_private;
            names.push(&**gone.key);
        }
    }
    let marker = (!names.is_empty()).then(|| annotations.get(MARKER))?;
    if !lost_privacy && marker.is_none() {
        return None;
    }
    let earlier = marker.into_iter().flat_map(|marker| keys(marker));
    names.extend(earlier.take_while(|_| guard.case.meter.pay(1, 20_000)));
    sort(&mut names, |a, b| glob::compare(a, b));
    names.dedup();
    Some(Text::owned(&names.join(",")))
}
