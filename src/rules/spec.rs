//! `spec`: `deny`, `require` and `values` over a Service's fields. Empty is absent. There is no fix.

use super::scene::Scene;
use super::values::judge_value;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{Finding, Findings, Origin, Place, Problem};
use crate::json::items;
use crate::object::Spec;
use crate::roles::Applied;
use crate::settings::SpecKey;
use crate::text::Text;

pub fn find<'a>(scene: Scene<'_, 'a>, rules: &[Applied<'a>], found: &mut Findings<'_, 'a>) -> Result<()> {
    let Some(spec) = &scene.rules.roles.object.spec else { return Ok(()) };
    for (by, verbs) in rules.iter().filter_map(|by| Some((*by, by.rule.spec.as_deref()?))) {
        let finding = |key: SpecKey, items: &[Text<'a>], problem| Finding {
            location: Place::Spec(key.name()),
            value: (!items.is_empty()).then(|| Text::owned(&items.join(", "))),
            ..Finding::of_object(Origin::Rule(by), problem)
        };
        for &key in &verbs.deny {
            let items = items_of(scene, spec, key)?;
            if !items.is_empty() {
                found.add(finding(key, &items, Problem::Denied))?;
            }
        }
        for &key in &verbs.require {
            if items_of(scene, spec, key)?.is_empty() {
                found.add(finding(key, &[], Problem::Missing))?;
            }
        }
        for (key, constraint) in verbs.constraints() {
            let items = items_of(scene, spec, key)?;
            if let Some(problem) =
                items.iter().find_map(|item| judge_value(scene, constraint, item).transpose())
            {
                found.add(finding(key, &items, problem?))?;
            }
        }
    }
    Ok(())
}

fn items_of<'a>(scene: Scene, spec: &Spec<'a>, key: SpecKey) -> Result<Vec<Text<'a>>> {
    let one = |value: &Option<Text<'a>>| {
        value.iter().filter(|value| !value.is_empty()).cloned().collect::<Vec<_>>()
    };
    let list = |raw: Option<&'a serde_json::value::RawValue>| {
        scene.cx.budget.pay(Work::Parsing(raw.map_or(0, |raw| raw.get().len())))?;
        Ok(items(raw, Some))
    };
    match key {
        SpecKey::Type => Ok(vec![one(&spec.r#type).pop().unwrap_or("ClusterIP".into())]),
        SpecKey::ExternalIps => list(spec.external_ips),
        SpecKey::LoadBalancerIp => Ok(one(&spec.load_balancer_ip)),
        SpecKey::LoadBalancerClass => Ok(one(&spec.load_balancer_class)),
        SpecKey::LoadBalancerSourceRanges => list(spec.load_balancer_source_ranges),
        SpecKey::ExternalTrafficPolicy => Ok(one(&spec.external_traffic_policy)),
        SpecKey::ExternalName => Ok(one(&spec.external_name)),
    }
}
