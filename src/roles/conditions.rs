//! Whether an object meets a role's conditions.

use crate::context::{Context, Result};
use crate::fallible::FallibleSearch;
use crate::keys::any_matches;
use crate::object::{MetadataMap, Object, Service};
use crate::settings::{PortSelector, RoleCondition, Selected, Selector};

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
    object: &Object,
    conditions: impl Iterator<Item = &'r RoleCondition>,
) -> Result<Truth> {
    let mut all = Truth::Yes;
    for condition in conditions {
        all = all.min(truth(cx, object, condition)?);
        if all == Truth::No {
            break;
        }
    }
    Ok(all)
}

pub fn selects(selector: &Selector, entries: &MetadataMap) -> bool {
    selector.selects(&|key| entries.get(key).map(|value| &**value))
}

fn truth(cx: Context, object: &Object, condition: &RoleCondition) -> Result<Truth> {
    let (service, budget) = (object.service.as_ref(), cx.budget);
    let class = service.and_then(Service::class).unwrap_or_default();
    let holds = match condition {
        RoleCondition::Namespaces(patterns) => any_matches(patterns, &cx.request.namespace, budget)?,
        RoleCondition::Names(patterns) => any_matches(patterns, object.name(), budget)?,
        RoleCondition::Classes(patterns) => any_matches(patterns, class, budget)?,
        RoleCondition::Owners(patterns) => {
            object.owner_kinds().try_any(|kind| any_matches(patterns, kind, budget))?
        }
        RoleCondition::Ports(ports) => {
            service.is_some_and(|service| ports.iter().any(|port| has_port(service, port)))
        }
        RoleCondition::Selects(Selected::Own(field), selector) => selects(selector, &object.metadata[*field]),
        RoleCondition::Selects(Selected::Pods, selector) => {
            let pods = service.and_then(|service| service.spec.selector.as_ref());
            selector.selects(&|key| pods?.get(key).map(String::as_str))
        }
        RoleCondition::Selects(Selected::Namespace, selector) => match cx.namespace() {
            Ok(namespace) => namespace.is_some_and(|namespace| selects(selector, &namespace.labels)),
            Err(_) => return Ok(Truth::Unsettled),
        },
    };
    let request = cx.request;
    let is_known = || match condition {
        RoleCondition::Namespaces(_)
        | RoleCondition::Names(_)
        | RoleCondition::Selects(Selected::Namespace, _) => true,
        RoleCondition::Classes(_) => !class.is_empty() || request.knows("spec", "loadBalancerClass"),
        RoleCondition::Owners(_) => holds || request.knows("metadata", "ownerReferences"),
        RoleCondition::Ports(_) => holds || request.knows("spec", "ports"),
        RoleCondition::Selects(Selected::Own(field), selector) => {
            request.knows("metadata", field.name()) || selector.keys().all(|key| object.states(*field, key))
        }
        RoleCondition::Selects(Selected::Pods, _) => request.knows("spec", "selector"),
    };
    Ok(if is_known() { holds.into() } else { Truth::Unsettled })
}

fn has_port(service: &Service, port: &PortSelector) -> bool {
    match port {
        PortSelector::Name(name) => service.port_names.contains(name.as_str()),
        PortSelector::Number(number) => service.port_numbers.contains(number),
    }
}
