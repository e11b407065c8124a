//! Which objects stand in front of an entrance: the Services that serve an Ingress or a Gateway, and a route's parents.

use std::collections::HashMap;

use service_annotations_catalog::{GoesBy, ParentKind};

use super::{Entrance, Stage};

const ISTIO: &str = "networking.istio.io";

/// Places in the survey.
#[derive(Default)]
pub struct Fronts {
    /// For each address in its status, the Services that have it.
    pub at_addresses: Vec<Vec<usize>>,
    /// The Services of the Pods that Istio's Gateway selects, or of a Route's routers. None for a router that is not seen.
    pub of_proxies: Vec<Option<usize>>,
    /// The Services whose labels name this Gateway. Anybody can write those, so they prove nothing.
    pub labelled: Vec<usize>,
    /// None for one that is not seen.
    pub parents: Vec<Option<usize>>,
}

impl Fronts {
    pub fn all(self) -> Vec<usize> {
        let others = self.of_proxies.into_iter().chain(self.parents).flatten();
        let mut all: Vec<_> =
            self.at_addresses.into_iter().flatten().chain(self.labelled).chain(others).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'e> {
    Address(&'e str),
    Selects(&'e str),
    MadeFor(&'e str, &'e str),
    Service(&'e str, &'e str),
    Gateway { is_istios: bool, namespace: &'e str, name: &'e str },
    ListenerSet(&'e str, &'e str),
}

pub struct Links<'e> {
    entrances: &'e [Entrance],
    places: HashMap<Key<'e>, Vec<usize>>,
}

impl<'e> Links<'e> {
    pub fn among(entrances: &'e [Entrance]) -> Self {
        let mut places: HashMap<_, Vec<_>> = HashMap::new();
        for (place, entrance) in entrances.iter().enumerate() {
            keys(entrance).into_iter().for_each(|key| places.entry(key).or_default().push(place));
        }
        Self { entrances, places }
    }

    fn find(&self, key: Key<'e>) -> Vec<usize> {
        self.places.get(&key).cloned().unwrap_or_default()
    }

    pub fn fronts_of(&self, entrance: &'e Entrance) -> Fronts {
        let Some(kind) = entrance.kind else { return Fronts::default() };
        let (outline, namespace) = (&entrance.outline, entrance.object.namespace.as_str());
        let parents = outline.parents.iter().map(|parent| {
            let (namespace, name) = (parent.namespace.as_deref().unwrap_or(namespace), parent.name.as_str());
            let key = match parent.kind {
                ParentKind::Gateway => {
                    Key::Gateway { is_istios: kind.goes_by == GoesBy::IstioGateways, namespace, name }
                }
                ParentKind::ListenerSet => Key::ListenerSet(namespace, name),
                ParentKind::DefaultGateways | ParentKind::Other => return None,
            };
            self.find(key).pop()
        });
        let routers = outline.routers.iter().map(|router| self.router(router));
        let is_gateway = entrance.is_gateway() && kind.group != ISTIO;
        Fronts {
            at_addresses: outline.addresses.iter().map(|address| self.services_at(address)).collect(),
            of_proxies: self
                .services_selecting(&outline.selector)
                .into_iter()
                .map(Some)
                .chain(routers)
                .collect(),
            labelled: if is_gateway {
                self.find(Key::MadeFor(namespace, &entrance.object.name))
            } else {
                Vec::new()
            },
            parents: parents.collect(),
        }
    }

    fn services_at(&self, address: &'e str) -> Vec<usize> {
        match *address.split('.').collect::<Vec<_>>() {
            [name, namespace, "svc", ..] => self.find(Key::Service(namespace, name)),
            _ => self.find(Key::Address(address)),
        }
    }

    fn services_selecting(&self, labels: &'e [String]) -> Vec<usize> {
        let mut places = labels.first().map(|label| self.find(Key::Selects(label))).unwrap_or_default();
        let has_all =
            |service: &Entrance| labels.iter().all(|label| service.outline.selector.contains(label));
        places.retain(|place| self.entrances.get(*place).is_some_and(has_all));
        places
    }

    fn router(&self, name: &str) -> Option<usize> {
        let service = format!("router-{name}");
        let wanted = ("openshift-ingress", service.as_str(), "Service");
        let found = self.entrances.binary_search_by(|it| {
            (it.object.namespace.as_str(), it.object.name.as_str(), it.object.kind.as_str()).cmp(&wanted)
        });
        found.ok()
    }
}

/// What others find it by.
fn keys(entrance: &Entrance) -> Vec<Key<'_>> {
    let (outline, namespace, name) = (&entrance.outline, &*entrance.object.namespace, &*entrance.object.name);
    let Some(service) = &outline.service else {
        let is_istios = entrance.kind.is_some_and(|kind| kind.group == ISTIO);
        return match entrance.stage() {
            Stage::ListenerSet => vec![Key::ListenerSet(namespace, name)],
            _ if entrance.is_gateway() => vec![Key::Gateway { is_istios, namespace, name }],
            _ => Vec::new(),
        };
    };
    let addresses = outline.addresses.iter().chain(&service.cluster_ips).chain(&service.external_ips);
    let mut keys: Vec<_> = addresses.map(|address| Key::Address(address)).collect();
    keys.push(Key::Service(namespace, name));
    keys.extend(service.gateway.iter().map(|(namespace, name)| Key::MadeFor(namespace, name)));
    if service.is_load_balancer || service.is_node_port || !service.external_ips.is_empty() {
        keys.extend(outline.selector.iter().map(|label| Key::Selects(label)));
    }
    keys
}
