//! Requests that pass without being judged, and those that cannot be.

use crate::budget::Budget;
use crate::context::{Context, Halt, Need, Pass, Result};
use crate::draft::Draft;
use crate::fallible::FallibleSearch;
use crate::finding::{Disposition, Finding, Origin, Problem, Ruling};
use crate::json::items;
use crate::keys::any_matches;
use crate::object::{Finalizers, Request};
use crate::roles::Roles;
use crate::settings::Rule;
use crate::text::Text;

pub fn is_exempt(Context { settings, request, budget, .. }: Context) -> Result<bool> {
    let (exempt, user) = (&settings.exempt, &request.user);
    let groups: Vec<Text> = items(user.groups.filter(|_| !exempt.groups.is_empty()), Some);
    Ok(user.username.iter().try_any(|name| any_matches(&exempt.users, name, budget))?
        || any_matches(&exempt.namespaces, &request.namespace, budget)?
        || groups.iter().try_any(|group| any_matches(&exempt.groups, group, budget))?)
}

/// The object goes with its last finalizer, so nothing else in that write matters. While another
/// remains, a controller may still act on what the write changes.
pub fn ends_a_deletion(request: &Request) -> bool {
    request.object.finalizers == Finalizers::None
        && request
            .stored
            .as_ref()
            .is_some_and(|stored| stored.is_being_deleted && stored.finalizers != Finalizers::None)
}

/// An object that cannot be judged is denied, but one that is stored already must not get stuck.
pub fn note<'a>(cx: Context<'_, 'a>, halt: Halt, pass: Pass, draft: &mut Draft<'a>) {
    let mut failure = None;
    if let Halt::Lacks(need) = halt {
        draft.needs.push(need);
        failure = cx.cluster.and_then(|it| {
            if need == Need::Services { &it.services_failure } else { &it.namespace_failure }.as_ref()
        });
    }
    let finding = Finding::of_object(Origin::Policy, Problem::Unjudged { halt, pass, failure });
    if pass == Pass::Warning {
        draft.warnings = vec![Ruling::new(finding, Disposition::Warns, None)];
    } else if changes_nothing(Context { budget: &Budget::reserve(), ..cx }) == Ok(true) {
        draft.unrepaired.push(Ruling::new(finding, Disposition::Warns, None));
    } else {
        draft.deny(finding, None);
    }
}

/// Whether an update leaves every annotation, label and role as stored, and the fields that a rule reads.
fn changes_nothing<'a>(cx: Context<'_, 'a>) -> Result<bool> {
    let (request, submitted) = (cx.request, &cx.request.object);
    let Some(stored) = request.stored.as_ref().filter(|it| !it.metadata().differs_from(submitted.metadata()))
    else {
        return Ok(false);
    };
    let specs = stored.spec.as_ref().zip(submitted.spec.as_ref());
    let has_same_fields =
        || !cx.settings.rules.iter().any(Rule::reads_the_spec) || specs.is_none_or(|(a, b)| a.reads_like(b));
    let roles = |object, built_in| Roles::new(cx, object, built_in);
    Ok(stored.has_details_of(submitted)
        || (has_same_fields()
            && roles(stored, request.stored_role()).are_those_of(cx, &roles(submitted, request.role()))?))
}
