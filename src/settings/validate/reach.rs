//! Advice on a verb that can never apply, because no object with the rule's roles has what it reads.

use service_annotations_catalog::{EntranceKind, ServiceRole, entrance_kinds, glob};

use crate::settings::parse::Path;
use crate::settings::resolved::Settings;
use crate::settings::role::Role;
use crate::settings::rule::{RoleRef, Rule};
use crate::settings::spec::SpecKey;

pub fn advise(settings: &Settings, rule: &Rule, at: &Path) {
    let has_type = |wanted: ServiceRole| {
        let named = |role: &Role| {
            role.kinds.as_ref().is_none_or(|_| has_kind(role, "Service"))
                && role.types.as_ref().is_none_or(|types| types.contains(&wanted))
        };
        !rule.except_roles.contains(&RoleRef::BuiltIn(wanted))
            && rule.roles.as_ref().is_none_or(|roles| {
                roles.contains(&RoleRef::BuiltIn(wanted)) || settings.named(roles.iter()).any(named)
            })
    };
    let has_entrance = |kind: &EntranceKind| {
        let mut roles = settings.named(rule.roles.iter().flatten());
        roles.any(|role| !role.needs_a_service() && has_kind(role, &kind.qualified()))
    };
    for key in rule.spec.iter().flat_map(|spec| spec.keys()) {
        let types = types_with(key);
        if !types.iter().copied().any(has_type)
            && !entrance_kinds().iter().any(|kind| key.is_class_of(kind) && has_entrance(kind))
        {
            let (field, holder) = (key.name(), holder_of(key));
            at.key("spec")
                .report(format_args!("{field} is a field of {holder}, and this rule's roles include none"));
        }
    }
    let limits_others = || {
        let is_any_kind = |role: &Role| role.kinds.is_none() && !role.needs_a_service();
        rule.roles.as_ref().is_none_or(|roles| settings.named(roles.iter()).any(is_any_kind))
            || entrance_kinds().iter().any(has_entrance)
    };
    if rule.max_exposure.is_some() && !ServiceRole::ALL.into_iter().any(has_type) && !limits_others() {
        at.key("maxExposure").report(format_args!(
            "never applies: this rule's roles include no Service, Ingress, Gateway or route"
        ));
    }
}

fn has_kind(role: &Role, kind: &str) -> bool {
    role.kinds.iter().flatten().any(|pattern| glob::matches(pattern, kind))
}

/// The built-in roles on which Kubernetes takes the field.
fn types_with(key: SpecKey) -> &'static [ServiceRole] {
    match key {
        SpecKey::IngressClassName | SpecKey::GatewayClassName => &[],
        SpecKey::LoadBalancerClass
        | SpecKey::LoadBalancerSourceRanges
        | SpecKey::AllocateLoadBalancerNodePorts => &[ServiceRole::LoadBalancer],
        _ => &ServiceRole::ALL,
    }
}

fn holder_of(key: SpecKey) -> &'static str {
    match (key, types_with(key)) {
        (SpecKey::IngressClassName, _) => "Ingresses (kinds: [networking.k8s.io/Ingress])",
        (SpecKey::GatewayClassName, _) => "Gateways (kinds: [gateway.networking.k8s.io/Gateway])",
        (_, [_]) => "LoadBalancer Services",
        _ => "Services",
    }
}
