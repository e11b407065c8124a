//! Judges an update by what may run after it. Controllers ignore edits, fail halfway and keep old rules, so
//! that is not always what the new keys say. `docs/exposure.md` gives an example of each step.
//!
//! 1. [`providers`]: read each provider apart, and the address apart from the callers.
//! 2. [`outcomes`]: list what may run next.
//! 3. [`openings`]: deny if any of that is above the limit, and more open than what runs now.
//!    [`ways`] does the same for classes, parents and node ports, and [`unsettled`] for what may hold them closed.
//! 4. [`hidden`]: whatever the limit, deny if the controller keeps something that the new keys do not show.
//!    [`type_change`] does the same while the Service changes its type.

mod hidden;
mod objection;
mod openings;
mod outcomes;
mod providers;
mod type_change;
mod unsettled;
mod ways;

use service_annotations_catalog::{Frontend, Providers};

pub use self::objection::{Advice, Hidden, Objection, Obstacle, Opening};
use self::outcomes::Outcomes;
use self::providers::{Reading, Transition};
use super::assess::assess;
use super::level::Level;

/// Why the update may not be made. Without an objection, a Service that is above the limit was so before.
pub fn judge_update(listed: Providers, limit: Level, stored: &Frontend, now: &Frontend) -> Option<Objection> {
    if stored == now {
        return None;
    }
    let reading = Reading::of(listed, stored, now);
    // The policy can put an id back, so that comes before all else.
    if let Some(objection) = openings::find_dropped_id(&reading, limit) {
        return Some(objection);
    }
    let gains_load_balancer = now.wants_load_balancer() && !stored.wants_load_balancer();
    if assess(listed, now).level > limit && (gains_load_balancer || assess(listed, stored).level <= limit) {
        return Some(Objection::AboveTheLimit);
    }
    let mut objections = reading.transitions.iter().filter_map(|transition| match transition {
        Transition::Creates(new) => (new.as_mix().level() > limit).then_some(Objection::AboveTheLimit),
        Transition::Abandons(table, old) => hidden::abandoned(table, old),
        Transition::Updates(update) => {
            let outcomes = Outcomes::of(update);
            // Step 4 goes first: where both object, only its advice works.
            hidden::find(update, &outcomes)
                .or_else(|| openings::find(&reading, update, &outcomes, limit))
                .or_else(|| openings::find_new_name(update))
        }
        Transition::Deletes(update) => type_change::find_in_deletion(update),
        Transition::Resumes(update) => type_change::find_in_return(update, limit),
        Transition::IsRuledOut(update) => openings::find_in_address(update, limit),
    });
    let elsewhere =
        || openings::find_in_external_ips(stored, now).or_else(|| ways::find(listed, limit, stored, now));
    // Nothing is above `public`, the limit of an approved entrance.
    let objection = objections.next().or_else(|| hidden::behind_a_class(listed, stored, now));
    objection.or_else(|| (limit < Level::Public).then(elsewhere).flatten())
}

/// Whether a live load balancer cannot take this edit, so that the Service would have to be recreated.
pub fn needs_recreation(listed: Providers, live: &Frontend, edited: &Frontend) -> bool {
    judge_update(listed, Level::Public, live, edited).is_some_and(|objection| objection.needs_recreation())
}
