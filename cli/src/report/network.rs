//! Where the cluster contradicts what the settings' `network` declares.

use serde::Serialize;
use serde_json::json;
use service_annotations_catalog::{Address, DeclaredClass, Providers, Site};
use service_annotations_policy::{Level, Settings};

use crate::policy::SettingsFile;
use crate::survey::{ClassKind, Declaration, Entrance, Evidence, Infrastructure, Survey, plain_selector};

/// A declaration by which the policy takes something for private that is not.
#[derive(Debug, Serialize)]
pub struct Contradiction {
    /// Such as `network.ingressClasses`.
    pub setting: String,
    /// The key under that.
    pub name: String,
    /// What is wrong, and the evidence.
    pub message: String,
}

pub fn contradictions(
    file: &SettingsFile,
    settings: &Settings,
    survey: &Survey,
    infrastructure: &Infrastructure,
) -> Vec<Contradiction> {
    let site = settings.site();
    let mut all = of_classes(site, survey, infrastructure);
    all.extend(of_gateways(settings, survey));
    all.extend(of_pools(file, site, survey, infrastructure));
    all.extend(of_defaults(site, survey));
    all
}

fn contradiction(setting: &str, name: &str, message: String) -> Contradiction {
    Contradiction { setting: format!("network.{setting}"), name: name.to_owned(), message }
}

fn refuted(setting: &str, name: &str, evidence: Option<Evidence>) -> Option<Contradiction> {
    let Evidence { why, .. } = evidence.filter(|it| it.shows == Some(Declaration::Public))?;
    Some(contradiction(setting, name, format!("is not private: {why}")))
}

fn of_classes(site: &Site, survey: &Survey, infrastructure: &Infrastructure) -> Vec<Contradiction> {
    let of_class = |((kind, name), class): ((ClassKind, &str), crate::survey::Class)| {
        let declared = match kind {
            ClassKind::Ingress => *site.ingress_classes.get(name)?,
            ClassKind::Gateway => DeclaredClass::Has(*site.gateway_classes.get(name)?),
            ClassKind::LoadBalancer => DeclaredClass::Has(*site.load_balancer_classes.get(name)?),
        };
        let is_private = match declared {
            DeclaredClass::Has(Address::Private) => true,
            DeclaredClass::Has(_) => return None,
            DeclaredClass::Of(_) => false,
        };
        // A member that asks for its address, and is judged so, says nothing against its class.
        let speaks_for_it = |it: &&Entrance| {
            it.inferred == Level::Private
                || (is_private && !it.outline.chooses_address && it.class_names().len() == 1)
        };
        let by_members = || Evidence::of_a_public_one(class.members.iter().copied().filter(speaks_for_it));
        refuted(kind.setting(), name, class.by_controller(infrastructure))
            .or_else(|| refuted(kind.setting(), name, by_members()))
    };
    survey.classes(infrastructure).into_iter().filter_map(of_class).collect()
}

fn of_gateways(settings: &Settings, survey: &Survey) -> Vec<Contradiction> {
    let limits_routes = !settings.entrance_kinds().is_empty();
    let of_gateway = |gateway: &Entrance| {
        let (name, level, reason) = (gateway.namespace_and_name(), gateway.level.name(), gateway.reason());
        let message = match settings.site().gateways.get(name.as_str()) {
            Some(Address::Private) => format!("is not private: the Gateway is {level}, since {reason}"),
            None if limits_routes => {
                format!(
                    "is missing: the Gateway is {level}, and routes that attach to it may pass for private"
                )
            }
            _ => return None,
        };
        Some(contradiction("gateways", &name, message))
    };
    survey.not_private().filter(|it| it.is_gateway()).filter_map(of_gateway).collect()
}

fn of_pools(
    file: &SettingsFile,
    site: &Site,
    survey: &Survey,
    infrastructure: &Infrastructure,
) -> Vec<Contradiction> {
    let declared_selector = |name| {
        plain_selector(&json!(file.node.get("network")?.get("pools")?.get(name)?.get("serviceSelector")?))
    };
    let mut all = Vec::new();
    for (name, pool) in infrastructure.pools.iter().filter(|_| !site.pools.is_empty()) {
        let evidence = pool.evidence(site);
        let message = match site.pools.get(name.as_str()) {
            _ if evidence.shows != Some(Declaration::Public) => continue,
            None => format!("is missing, and a Service can get its address there: {}", evidence.why),
            Some(Address::Private) => format!("is not private: {}", evidence.why),
            Some(_) if declared_selector(name).is_none_or(|it| Some(it) == pool.selector) => continue,
            Some(_) => {
                let own = pool.selector.as_ref().map_or_else(|| "none".to_owned(), ToString::to_string);
                format!("has another serviceSelector than the pool, which has {own}")
            }
        };
        all.push(contradiction("pools", name, message));
    }
    // The pools themselves may not have been given.
    let is_unseen = |name: &str| !infrastructure.pools.contains_key(name);
    for (name, _) in site.pools.iter().filter(|(name, it)| **it == Address::Private && is_unseen(name)) {
        let is_member = |it: &&Entrance| it.outline.service.iter().any(|it| it.pool.as_deref() == Some(name));
        all.extend(refuted("pools", name, Evidence::of_a_public_one(survey.not_private().filter(is_member))));
    }
    all
}

fn of_defaults(site: &Site, survey: &Survey) -> Vec<Contradiction> {
    let is_declared_private = |name: &&str| {
        site.defaults.contains(&(Providers::named(name).unwrap_or_default(), Some(Address::Private)))
    };
    let has_default_address = |it: &&Entrance| {
        it.inferred == Level::Private
            && !it.outline.chooses_address
            && it.outline.service.iter().any(|it| it.is_load_balancer && it.pool.is_none())
    };
    let evidence = || Evidence::of_a_public_one(survey.not_private().filter(has_default_address));
    let names = service_annotations_catalog::providers().iter().map(|it| it.name).filter(is_declared_private);
    names.filter_map(|name| refuted("defaults", name, evidence())).collect()
}
