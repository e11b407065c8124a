//! From settings and a request to a verdict.
//!
//! A [`Plan`] holds the rules that apply. [`rules`] and [`checks`] find what is wrong with an object,
//! and [`edits`] with an update. The [`Guard`] says which findings are tolerated and which keys are
//! locked. [`settle`] repairs until nothing changes. [`marker`] and [`record`] keep the policy's notes.

mod checks;
mod edits;
mod finding;
mod guard;
mod marker;
mod plan;
mod record;
mod rules;
mod settle;

use std::borrow::Cow;

pub use checks::{WORKLOADS, misplacing_entry, refusing_entry};
pub use finding::{Edit, Finding, Problem, Source};
pub use guard::{Lock, Remark};
pub use marker::MARKER;
pub use record::RECORD_NAME;

use crate::entries::Field;
use crate::json::any_item;
use crate::meter::Meter;
use crate::object::Finalizers;
use crate::pattern::any_matches;
use crate::request::Request;
use crate::settings::{Action, Regexes, Settings};
use crate::text::Text;
use crate::verdict::{Mood, Report, Verdict};
use guard::Guard;
use plan::Plan;
use settle::{Settled, settle};

/// What every step of one judgement shares.
struct Case<'a> {
    settings: &'a Settings<'a>,
    request: &'a Request<'a>,
    meter: Meter,
    regexes: Regexes,
}

impl<'a> Case<'a> {
    fn new(settings: &'a Settings<'a>, request: &'a Request<'a>) -> Self {
        Self { settings, request, meter: Meter::new(), regexes: Regexes::default() }
    }
}

/// Judges one request.
pub fn judge<'a>(settings: &'a Settings<'a>, request: &'a Request<'a>) -> Verdict<'a> {
    let case = Case::new(settings, request);
    let plan = Plan::new(&case, &request.object, request.role());
    let mut verdict = Verdict::untouched(request, plan.roles(settings));
    if is_exempt(settings, request) || ends_a_deletion(request) {
        return verdict;
    }

    let guard = Guard::new(&case, &plan);
    let mut settled = settle(&guard, Cow::Borrowed(request.object.metadata()));
    if settings.max_action != Action::Deny {
        settled = record::follow(&guard, settled);
    }
    marker::demand_keys(&guard, &mut settled);
    if settings.max_action == Action::Mutate && settled.is_admitted() {
        marker::update(&guard, &mut settled);
        record::update(&guard, &mut settled);
    }
    if case.meter.ran_out() {
        settled = too_costly(settings, request);
    }
    conclude(settings, request, settled, &mut verdict);
    verdict
}

fn is_exempt(settings: &Settings, Request { user, namespace, .. }: &Request) -> bool {
    let (exempt, meter) = (&settings.exempt, &Meter::new());
    let in_group = || any_item(user.groups, &mut |group: Text| any_matches(&exempt.groups, &group, meter));
    user.username.as_ref().is_some_and(|name| any_matches(&exempt.users, name, meter))
        || any_matches(&exempt.namespaces, namespace, meter)
        || (!exempt.groups.is_empty() && in_group().unwrap_or(false))
}

/// The object goes with its last finalizer, so nothing else in that write matters. While another
/// remains, a controller may still act on what the write changes.
fn ends_a_deletion(request: &Request) -> bool {
    request.object.finalizers == Finalizers::None
        && request
            .stored
            .as_ref()
            .is_some_and(|stored| stored.is_being_deleted && stored.finalizers != Finalizers::None)
}

/// An object that cannot be judged is denied, but one that is stored already must not get stuck.
fn too_costly<'a>(settings: &'a Settings<'a>, request: &'a Request<'a>) -> Settled<'a> {
    let case = Case::new(settings, request);
    let submitted = &request.object;
    let is_as_stored = request.stored.as_ref().is_some_and(|stored| {
        Field::ALL
            .iter()
            .all(|&field| stored.metadata()[field].differences(&submitted.metadata()[field]).next().is_none())
            && Plan::new(&case, stored, request.stored_role()).roles(settings)
                == Plan::new(&case, submitted, request.role()).roles(settings)
    });
    let finding = Finding::new(Source::Policy, Field::Annotations, Text::default(), None, Problem::TooCostly);
    let mut settled = Settled::of(Cow::Borrowed(submitted.metadata()));
    settled.left.push((finding, if is_as_stored { Mood::Warns } else { Mood::Denies }, Remark::None));
    settled
}

/// Applies `maxAction`. The repairs are worked out whatever it is, so that the validating twin
/// agrees with the mutating policy, and a trial run says what a real one would do.
fn conclude<'a>(
    settings: &Settings,
    request: &'a Request<'a>,
    mut settled: Settled<'a>,
    verdict: &mut Verdict<'a>,
) {
    let repairs = settled.take_repairs(request.object.metadata());
    let repair_mood = match settings.max_action {
        Action::Mutate if settled.is_admitted() => Mood::Repaired,
        Action::Deny => Mood::Denies,
        Action::Mutate | Action::Warn => Mood::WouldRepair,
    };
    let repairs = repairs.into_iter().map(|(finding, remark)| (finding, repair_mood, remark));
    let subject = request.role().map_or_else(|| request.object.kind.clone(), |role| role.name().into());
    verdict.reports.extend(repairs.chain(settled.left).map(|(finding, mood, remark)| Report {
        finding,
        mood: if mood == Mood::Denies && settings.max_action == Action::Warn {
            Mood::WouldDeny
        } else {
            mood
        },
        remark,
        subject: subject.clone(),
        namespace: &request.namespace,
        providers: settings.providers(),
    }));
    if repair_mood == Mood::Repaired {
        verdict.metadata = settled.metadata;
    }
}
