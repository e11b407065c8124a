//! The `network` that a cluster's objects show.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use service_annotations_catalog::{GoesBy, Providers, Scope, Site, fixed_classes};
use service_annotations_policy::Level;

use super::text::{commented, flow};
use crate::survey::{Class, ClassKind, Declaration, Entrance, Evidence, Infrastructure, Survey};
use crate::yaml::emit;

/// Stands for the pools that were not given, so that the repair names a private pool rather than trust to luck.
const OTHER_POOLS: &str = "any-other";

/// By setting and name, each value with its evidence.
#[derive(Default)]
pub struct NetworkDraft(BTreeMap<&'static str, BTreeMap<String, (Json, String)>>);

impl NetworkDraft {
    /// The classes and pools. A Gateway's level depends on these, so [`Self::add_gateways`] needs a survey under them.
    pub fn of(survey: &Survey, infrastructure: &Infrastructure, listed: Providers) -> Self {
        let mut draft = Self::default();
        for ((kind, name), class) in survey.classes(infrastructure) {
            if let Some(evidence) = evidence_for(kind, name, &class, infrastructure, listed) {
                draft.declare(kind.setting(), name, evidence, None);
            }
        }
        if listed.exposure_tables().any(|table| table.pool.is_some()) {
            draft.add_pools(survey, infrastructure);
        }
        draft
    }

    /// What the evidence does not tell is public.
    fn declare(&mut self, setting: &'static str, name: &str, evidence: Evidence, selector: Option<&Json>) {
        let (level, why) = match evidence.shows {
            Some(declaration) => (declaration.name(), evidence.why),
            None => {
                (Declaration::Public.name(), format!("cannot tell, so taken for public: {}", evidence.why))
            }
        };
        let value =
            selector.map_or_else(|| json!(level), |it| json!({"level": level, "serviceSelector": it}));
        self.0.entry(setting).or_default().insert(name.to_owned(), (value, why));
    }

    fn add_pools(&mut self, survey: &Survey, infrastructure: &Infrastructure) {
        for (name, pool) in &infrastructure.pools {
            self.declare("pools", name, pool.evidence(&Site::default()), pool.selector.as_ref());
        }
        let mut unseen: BTreeMap<&str, Class> = BTreeMap::new();
        for service in &survey.entrances {
            let pool = service.outline.service.as_ref().and_then(|it| it.pool.as_deref());
            if let Some(pool) = pool.filter(|it| !infrastructure.pools.contains_key(*it)) {
                unseen.entry(pool).or_default().members.push(service);
            }
        }
        for (name, pool) in &unseen {
            let members = || pool.members.iter().copied();
            let private = members().find_map(|it| Some((&it.object, it.shown.as_ref()?)));
            let private = private
                .map(|(object, it)| Evidence::of(Declaration::Private, format!("{object}: {}", it.why)));
            let lacking = || Evidence::lacking("the pool was not seen".to_owned());
            self.declare(
                "pools",
                name,
                Evidence::of_a_public_one(members()).or(private).unwrap_or_else(lacking),
                None,
            );
        }
        if infrastructure.pools.is_empty() && !unseen.is_empty() {
            let why = "the pools were not given, so there may be more; delete this line if there are none";
            self.declare("pools", OTHER_POOLS, Evidence::lacking(why.to_owned()), None);
        }
    }

    /// A private Gateway needs no entry for the routes of its own namespace, and an entry trusts whoever may write it.
    pub fn add_gateways(&mut self, survey: &Survey) {
        let mut guests = BTreeMap::new();
        for route in &survey.entrances {
            let hosts = survey
                .fronts_of(route)
                .filter(|it| it.is_gateway() && it.object.namespace != route.object.namespace);
            hosts.for_each(|gateway| _ = guests.entry(&gateway.object).or_insert(&route.object));
        }
        let mut gateways: Vec<_> = survey.entrances.iter().filter(|it| it.is_gateway()).collect();
        // Istio's Gateway may share its name with another, and then the worse counts.
        gateways.sort_by_key(|it| it.level);
        for gateway in gateways {
            let why = gateway
                .shown
                .as_ref()
                .filter(|it| it.level == gateway.level)
                .map_or(gateway.reason(), |it| &it.why);
            let evidence = match (gateway.level, guests.get(&gateway.object)) {
                (Level::Private, None) => continue,
                (Level::Private, Some(route)) => {
                    Evidence::of(Declaration::Private, format!("{why}; {route} attaches to it"))
                }
                (Level::Unknown, _) => Evidence::lacking(why.to_owned()),
                _ => Evidence::of(Declaration::Public, why.to_owned()),
            };
            self.declare("gateways", &gateway.namespace_and_name(), evidence, None);
        }
    }

    pub fn text(&self) -> String {
        if self.0.is_empty() {
            return "network: {}\n".to_owned();
        }
        let mut text = "network:\n".to_owned();
        for (setting, entries) in &self.0 {
            text += &format!("  {setting}:\n");
            text.extend(entries.iter().map(|(name, (value, why))| {
                commented(&format!("    {}: {}", emit::text(name), flow(value)), why)
            }));
        }
        text
    }
}

/// None for a class that the policy knows without being told.
fn evidence_for(
    kind: ClassKind,
    name: &str,
    class: &Class,
    infrastructure: &Infrastructure,
    listed: Providers,
) -> Option<Evidence> {
    let is_fixed = fixed_classes().iter().filter(|it| it.names.contains(&name)).any(|it| match kind {
        ClassKind::Gateway => true,
        ClassKind::Ingress => it.of_ingresses_too,
        ClassKind::LoadBalancer => false,
    });
    if is_fixed {
        return None;
    }
    let is_usable = |evidence: &Evidence| match evidence.shows {
        Some(Declaration::Provider(name)) => Providers::named(name).is_some_and(|it| listed.overlaps(it)),
        _ => true,
    };
    let by_controller = class.by_controller(infrastructure).filter(is_usable);
    let claimed_places = claimed_places(kind, name, listed);
    let is_claimed = |member: &&Entrance| {
        let mut places = member.outline.classes.iter().filter(|(_, it)| it == name).map(|(place, _)| place);
        member.kind.is_none_or(|it| it.goes_by == GoesBy::Providers)
            && places.all(|it| claimed_places.contains(it))
    };
    let is_known = !claimed_places.is_empty() && class.members.iter().all(is_claimed);
    by_controller.or_else(|| (!is_known).then(|| class.by_members()))
}

/// The annotations and fields in which a listed provider takes this name for its own class.
fn claimed_places(kind: ClassKind, name: &str, listed: Providers) -> BTreeSet<&'static str> {
    let claims = |scope| {
        let claims = listed.tables().filter(move |table| table.scope == scope).flat_map(|table| table.serves);
        claims.filter(|claim| claim.classes.contains(&name))
    };
    match kind {
        ClassKind::Ingress => claims(Scope::Ingress).map(|claim| claim.class_in).collect(),
        ClassKind::LoadBalancer => claims(Scope::LoadBalancer).map(|_| "spec.loadBalancerClass").collect(),
        ClassKind::Gateway => BTreeSet::new(),
    }
}
