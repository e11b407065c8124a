//! A route has the level of each of its parents.

use std::collections::BTreeMap;

use service_annotations_catalog::{Entrance, Frontend, GoesBy, Parent, ParentApproval, ParentKind};
use smol_str::format_smolstr;

use super::{Through, Way};
use crate::budget::Budget;
use crate::exposure::approvals::Covering;
use crate::exposure::level::Level;
use crate::settings::{Approvable, Settings};

pub fn ways(frontend: &Frontend, route: &Entrance) -> Vec<Way> {
    let way = |parent: &Parent| {
        let namespace = parent.namespace.as_ref().unwrap_or(&frontend.namespace);
        let entry = frontend.site.gateways.get(&format_smolstr!("{namespace}/{}", parent.name));
        let level = match (parent.kind, entry, frontend.approved_parents.get(parent)) {
            (ParentKind::Gateway, Some(entry), _) => Level::of(*entry),
            (.., Some(ParentApproval::Public)) => Level::Public,
            (.., Some(ParentApproval::Restricted)) => Level::Restricted,
            // It is judged itself, under the same rules.
            (ParentKind::Gateway | ParentKind::ListenerSet, ..) if *namespace == frontend.namespace => {
                Level::Private
            }
            _ => Level::Unknown,
        };
        let place = match (parent.kind, route.kind.goes_by) {
            (ParentKind::DefaultGateways, _) => "spec.useDefaultGateways",
            (_, GoesBy::IstioGateways) => "spec.gateways",
            _ if route.kind.kind.ends_with("ListenerSet") => "spec.parentRef",
            _ => "spec.parentRefs",
        };
        Way {
            level,
            through: Through::Parent(Parent { namespace: Some(namespace.clone()), ..parent.clone() }),
            place,
        }
    };
    route.parents.iter().map(way).collect()
}

/// An approved parent may be public, so a route in its namespace can no longer count on its being judged.
pub fn approved_parents(
    route: &Entrance,
    own_namespace: &str,
    settings: &Settings,
    budget: &Budget,
) -> BTreeMap<Parent, ParentApproval> {
    let approval = |parent: &Parent| {
        let namespace = parent.namespace.as_deref().unwrap_or(own_namespace);
        let level_as = |&kind| {
            let parent = Approvable { kind, namespace, name: &parent.name, is_generate_name: false };
            // A spent budget ends the judgement at its next payment. Until then, the worst is assumed.
            Covering::of(parent, settings, budget).map_or(Some(Level::Public), |it| it.highest())
        };
        let approval = match kinds_of(parent, route).iter().filter_map(level_as).max()? {
            Level::Restricted => ParentApproval::Restricted,
            _ => ParentApproval::Public,
        };
        Some((parent.clone(), approval))
    };
    route.parents.iter().filter_map(approval).collect()
}

fn kinds_of(parent: &Parent, route: &Entrance) -> &'static [&'static str] {
    match (parent.kind, route.kind.goes_by) {
        (ParentKind::Gateway, GoesBy::IstioGateways) => &["networking.istio.io/Gateway"],
        (ParentKind::Gateway, _) => &["gateway.networking.k8s.io/Gateway"],
        (ParentKind::ListenerSet, _) => {
            &["gateway.networking.k8s.io/ListenerSet", "gateway.networking.x-k8s.io/XListenerSet"]
        }
        (ParentKind::DefaultGateways | ParentKind::Other, _) => &[],
    }
}
