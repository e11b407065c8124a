//! `spec`: `deny`, `require` and `values` over an object's fields. Empty is absent. There is no fix.

use service_annotations_catalog::ServiceRole;
use smol_str::SmolStr;

use super::values::judge_value;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{Finding, Findings, Origin, Place, Problem};
use crate::object::Service;
use crate::roles::Applied;
use crate::settings::SpecKey;
use crate::state::ObjectState;

pub fn find<'a>(
    state: ObjectState<'_, 'a>,
    rules: &[Applied<'a>],
    found: &mut Findings<'_, 'a>,
) -> Result<()> {
    for (by, verbs) in rules.iter().filter_map(|by| Some((*by, by.rule.spec.as_deref()?))) {
        for key in verbs.keys() {
            let Some(items) = items_of(state, key) else { continue };
            state
                .cx
                .budget
                .pay(Work::SpecField { items: items.len(), bytes: items.iter().map(String::len).sum() })?;
            let finding = |problem| Finding {
                location: Place::Spec(key.name()),
                value: (!items.is_empty()).then(|| SmolStr::new(items.join(", "))),
                ..Finding::of_object(Origin::Rule(by), problem)
            };
            if verbs.deny.contains(&key) && !items.is_empty() {
                found.add(finding(Problem::Denied))?;
            }
            if verbs.require.contains(&key) && items.is_empty() {
                found.add(finding(Problem::Missing))?;
            }
            for (_, constraint) in verbs.constraints().filter(|(of, _)| *of == key) {
                if let Some(problem) =
                    items.iter().find_map(|it| judge_value(state, constraint, it).transpose())
                {
                    found.add(finding(problem?))?;
                }
            }
        }
    }
    Ok(())
}

/// None if the object's kind has no such field.
fn items_of(state: ObjectState, key: SpecKey) -> Option<Vec<String>> {
    let object = state.rules.roles.object;
    if let Some(entrance) = &object.entrance {
        let class = entrance.class.iter().filter(|it| !it.is_empty()).map(SmolStr::to_string);
        return key.is_class_of(entrance.kind).then(|| class.collect());
    }
    let stated = stated(object.service.as_ref()?, key)?;
    // A patch that leaves a field out says nothing of it.
    let default = default(state.role()?, key)
        .filter(|_| stated.is_empty() && state.cx.request.knows("spec", key.name()));
    Some(default.map_or(stated, |default| vec![default.to_owned()]))
}

fn stated(service: &Service, key: SpecKey) -> Option<Vec<String>> {
    let one = |field: &Option<String>| field.iter().filter(|text| !text.is_empty()).cloned().collect();
    let spec = &service.spec;
    Some(match key {
        SpecKey::Type => one(&spec.type_),
        SpecKey::ExternalIps => service.external_ips().to_vec(),
        SpecKey::LoadBalancerIp => one(&spec.load_balancer_ip),
        SpecKey::LoadBalancerClass => one(&spec.load_balancer_class),
        SpecKey::LoadBalancerSourceRanges => service.source_ranges().to_vec(),
        SpecKey::ExternalTrafficPolicy => one(&spec.external_traffic_policy),
        SpecKey::ExternalName => one(&spec.external_name),
        SpecKey::Ports => service.port_numbers.iter().map(i32::to_string).collect(),
        SpecKey::AllocateLoadBalancerNodePorts => {
            spec.allocate_load_balancer_node_ports.iter().map(bool::to_string).collect()
        }
        SpecKey::InternalTrafficPolicy => one(&spec.internal_traffic_policy),
        SpecKey::IngressClassName | SpecKey::GatewayClassName => return None,
    })
}

/// What the API server fills in before admission, so that a manifest gets the verdict of its write.
fn default(role: ServiceRole, key: SpecKey) -> Option<&'static str> {
    match key {
        SpecKey::Type => Some("ClusterIP"),
        SpecKey::AllocateLoadBalancerNodePorts if role == ServiceRole::LoadBalancer => Some("true"),
        SpecKey::InternalTrafficPolicy if role != ServiceRole::ExternalName => Some("Cluster"),
        _ => None,
    }
}
