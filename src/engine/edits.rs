//! What is wrong with the step from the stored object to another state.

use service_annotations_catalog::{self as catalog, Effect, ServiceRole, Writer};

use super::checks::View;
use super::finding::{Edit, Findings, Problem, Source};
use super::guard::Guard;
use crate::entries::{Difference, Entries, Field, Metadata};
use crate::settings::Check;

/// How a difference looks to a controller: a rename with the same value is no edit.
pub fn edit(field: Field, difference: &Difference, stored: &Entries, later: &Entries) -> Option<Edit> {
    let Some(spellings) =
        difference.known.and_then(|known| known.spellings).filter(|_| field == Field::Annotations)
    else {
        return Edit::between(difference.before.is_some(), difference.after.is_some());
    };
    let (before, after) = (stored.effective(field, difference.key), later.effective(field, difference.key));
    // Releases of one controller differ in which spelling they prefer, so an unread value counts too.
    let is_new_value = difference.after.is_some_and(|value| {
        spellings.in_reading_order().iter().all(|spelling| stored.get(spelling) != Some(value))
    });
    (before != after || is_new_value).then(|| Edit::between(before.is_some(), after.is_some()))?
}

impl Edit {
    pub fn between(was_present: bool, is_present: bool) -> Option<Self> {
        match (was_present, is_present) {
            (false, false) => None,
            (false, true) => Some(Self::Add),
            (true, true) => Some(Self::Change),
            (true, false) => Some(Self::Remove),
        }
    }

    /// None if the provider does not act on the key for a load balancer.
    pub fn effect(self, entry: &catalog::Entry) -> Option<Effect> {
        (entry.anywhere || entry.roles.contains(&ServiceRole::LoadBalancer)).then_some(match self {
            Self::Add => entry.add,
            Self::Change => entry.change,
            Self::Remove => entry.remove,
        })
    }
}

pub(super) fn find<'a>(guard: &Guard<'_, 'a>, metadata: &Metadata<'a>, found: &mut Findings<'_, 'a>) {
    let case = guard.case;
    let Some(stored) = &case.request.stored else { return };
    let create_only = guard.is_live.then(|| guard.plan.action(Check::CreateOnly, case.settings)).flatten();
    if create_only.is_none() && guard.pinning.is_empty() {
        return;
    }
    let before = View { object: stored, annotations: &stored.metadata().annotations, meter: &case.meter };
    let after = View { object: guard.plan.object, annotations: &metadata.annotations, meter: &case.meter };

    for field in Field::ALL {
        let (old, new) = (&stored.metadata()[field], &metadata[field]);
        case.meter.pay(old.slots() + new.slots(), 300);
        for difference in old.differences(new).take_while(|_| !case.meter.ran_out()) {
            let Some(edit) = edit(field, &difference, old, new) else { continue };
            let Difference { key, known, after: value, .. } = difference;
            for by in guard.pinning_rules(field, key, known) {
                found.add(Source::Rule(by), field, key, value, Problem::Immutable(edit));
            }
            if let (Field::Annotations, Some(action), Some(known)) = (field, create_only, known) {
                let entries = known.entries_of(case.settings.providers());
                let mut harms = entries.filter_map(|entry| {
                    Some((entry, create_only_effect(entry, edit, value.map(|it| &**it), &before, &after)?))
                });
                if let Some((entry, effect)) =
                    harms.clone().find(|(_, effect)| effect.is_harmful()).or_else(|| harms.next())
                {
                    let source = Source::Check(Check::CreateOnly, action);
                    found.add(source, field, key, value, Problem::CreateOnly(entry, edit, effect));
                }
            }
        }
    }
}

fn create_only_effect(
    entry: &catalog::Entry,
    edit: Edit,
    value: Option<&str>,
    before: &View,
    after: &View,
) -> Option<Effect> {
    let may_be_the_controller =
        entry.writer == Writer::Controller || (entry.writer == Writer::Both && edit == Edit::Add);
    let mut excuses = entry.provider().skips.iter().chain(entry.applied_when);
    edit.effect(entry).filter(|effect| {
        effect.is_create_only()
            && !may_be_the_controller
            && !value.is_some_and(|value| entry.applied_to.contains(&value))
            && !excuses.any(|test| test.holds(before) && test.holds(after))
    })
}
