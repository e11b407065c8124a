//! Whether an object meets a role's conditions.

use super::details::Details;
use crate::context::{Context, Result};
use crate::fallible::FallibleSearch;
use crate::keys::any_matches;
use crate::object::Entries;
use crate::settings::{Condition, Selected, Selector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// It rests on a Namespace that has not been read, or on what a patch does not state.
    Unsettled,
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

pub fn all_hold<'r>(
    cx: Context,
    details: &Details,
    conditions: impl Iterator<Item = &'r Condition<'r>>,
) -> Result<Truth> {
    let mut all = Truth::Yes;
    for condition in conditions {
        all = all.min(truth(cx, details, condition)?);
        if all == Truth::No {
            break;
        }
    }
    Ok(all)
}

pub fn selects(selector: &Selector, entries: &Entries) -> bool {
    selector.selects(&|key| entries.get(key).map(|value| &**value))
}

fn truth(cx: Context, details: &Details, condition: &Condition) -> Result<Truth> {
    let (object, budget) = (details.object, cx.budget);
    let class = object.spec.as_ref().map_or("", |spec| spec.class());
    let holds = match condition {
        Condition::Namespaces(patterns) => any_matches(patterns, &cx.request.namespace, budget)?,
        Condition::Names(patterns) => any_matches(patterns, &object.name, budget)?,
        Condition::Classes(patterns) => any_matches(patterns, class, budget)?,
        Condition::Owners(patterns) => {
            details.owner_kinds().iter().try_any(|kind| any_matches(patterns, kind, budget))?
        }
        Condition::Ports(ports) => ports.iter().any(|port| details.has_port(port)),
        Condition::Selects(Selected::Own(field), selector) => selects(selector, &object.metadata()[*field]),
        Condition::Selects(Selected::Pods, selector) => {
            let pods = details.pod_selector(budget)?;
            selector.selects(&|key| pods.get(key).map(|value| value.as_deref().unwrap_or_default()))
        }
        Condition::Selects(Selected::Namespace, selector) => match cx.namespace() {
            Ok(namespace) => namespace.is_some_and(|namespace| selects(selector, &namespace.labels)),
            Err(_) => return Ok(Truth::Unsettled),
        },
    };
    let is_stated = || match condition {
        Condition::Namespaces(_) | Condition::Names(_) | Condition::Selects(Selected::Namespace, _) => true,
        Condition::Classes(_) => !class.is_empty(),
        Condition::Owners(_) | Condition::Ports(_) => holds,
        Condition::Selects(Selected::Own(field), selector) => {
            selector.keys().all(|key| object.states(*field, key))
        }
        Condition::Selects(Selected::Pods, _) => false,
    };
    Ok(if cx.request.is_patch && !is_stated() { Truth::Unsettled } else { holds.into() })
}
