//! Step 2: what one provider may run after the update.

use service_annotations_catalog::{Effect, ExposureTable, Frontend, UnappliedEdit};

use super::objection::Obstacle;
use super::providers::Update;
use crate::exposure::compare::{LoadBalancer, Mix};

/// A state that the provider may go by instead of the new one.
pub struct Fallback {
    pub frontend: Frontend,
    pub load_balancer: LoadBalancer,
    pub obstacle: Obstacle,
}

#[derive(Default)]
pub struct Outcomes {
    pub fallbacks: Vec<Fallback>,
    /// An edit that leaves the old load balancer behind.
    pub leaves_behind: Option<Obstacle>,
}

impl Outcomes {
    pub fn of(update: &Update) -> Self {
        // The stored Service has no class, so this provider's quirks are not those of its load balancer.
        if update.is_presumed {
            return Self::default();
        }
        Self::between(update.table, update.stored, update.now)
    }

    pub fn between(table: &'static ExposureTable, stored: &Frontend, now: &Frontend) -> Self {
        let edits = table.unapplied_edits(stored, now);
        let obstacle = |edit: &UnappliedEdit| Obstacle::Edit { name: edit.name.clone(), effect: edit.effect };
        let mut states = Vec::new();

        // Each input whose edit may not be applied is tried at its stored value, and then all of them together.
        let may_not_apply = |edit: &&UnappliedEdit| {
            matches!(edit.effect, Effect::Ignored | Effect::Refused | Effect::Unknown)
        };
        let unapplied: Vec<_> =
            edits.iter().filter(|edit| edit.bears_on_exposure).filter(may_not_apply).collect();
        for group in unapplied.chunks(1).chain((unapplied.len() > 1).then_some(&unapplied[..])) {
            let mut state = now.clone();
            group.iter().for_each(|edit| edit.put_back(stored, &mut state));
            states.extend(group.first().map(|edit| (state, obstacle(edit))));
        }

        // Where the reconcile stops, any of the stored object may stay.
        let refused = edits.iter().find(|edit| matches!(edit.effect, Effect::Refused | Effect::Breaks));
        let stop = refused.map(obstacle).or_else(|| table.failure(now).map(Obstacle::Fails));
        states.extend(stop.map(|obstacle| (stored.clone(), obstacle)));

        let fallback = |(frontend, obstacle)| Fallback {
            load_balancer: LoadBalancer::of(table, &frontend),
            frontend,
            obstacle,
        };
        Self {
            fallbacks: states.into_iter().map(fallback).collect(),
            leaves_behind: edits
                .iter()
                .find(|it| it.bears_on_exposure && it.effect == Effect::Leaks)
                .map(obstacle),
        }
    }

    /// Every address with every set of callers, since a controller applies them in either order. What the new keys say is first.
    pub fn mixes<'m>(&'m self, update: &'m Update) -> impl Iterator<Item = Mix<'m>> {
        let fallbacks = self.fallbacks.iter().map(|it| it.load_balancer.as_mix());
        let states = [update.new.as_mix(), update.running()].into_iter().chain(fallbacks);
        states
            .clone()
            .flat_map(move |first| states.clone().map(move |second| Mix { callers: second.callers, ..first }))
    }
}
