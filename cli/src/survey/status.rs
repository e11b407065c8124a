//! What the addresses that an entrance was given, and the objects in front of it, say of its level.

use std::collections::HashSet;

use service_annotations_catalog::{Address, GoesBy, Site, ip};
use service_annotations_policy::Level;

use super::address::is_private;
use super::classes::ClassKind;
use super::links::Fronts;
use super::outline::ServiceOutline;
use super::{Entrance, Infrastructure, Stage};

pub struct Shown {
    pub level: Level,
    /// A clause.
    pub why: String,
    /// False where a private address may be that of a proxy behind a public load balancer.
    is_sure: bool,
}

impl Shown {
    fn sure(level: Level, why: String) -> Self {
        Self { level, why, is_sure: true }
    }

    /// The level that counts. A restricted entrance has a public address too, so that is no news.
    pub fn outranking(&self, inferred: Level) -> Level {
        match (self.level, inferred) {
            (Level::Private, _) if !self.is_sure => inferred,
            (Level::Private, _) | (_, Level::Private | Level::Unknown) => self.level,
            _ => inferred,
        }
    }
}

pub struct Reader<'r> {
    infrastructure: &'r Infrastructure,
    site: &'r Site,
    /// The classes that show a public address somewhere, and so are known to report what callers use.
    telling_classes: HashSet<(Option<ClassKind>, String)>,
}

impl<'r> Reader<'r> {
    pub fn new(entrances: &[Entrance], infrastructure: &'r Infrastructure, site: &'r Site) -> Self {
        let is_public =
            |it: &&Entrance| it.outline.addresses.iter().any(|it| is_private(it, site) == Some(false));
        let telling_classes = entrances.iter().filter(is_public).flat_map(classes_of).collect();
        Self { infrastructure, site, telling_classes }
    }

    /// Those in front of it must have their levels already.
    pub fn shown(&self, entrance: &Entrance, fronts: &Fronts, all: &[Entrance]) -> Option<Shown> {
        if let Some(service) = &entrance.outline.service {
            return self.of_service(&entrance.outline.addresses, service);
        }
        let signs = match entrance.stage() {
            Stage::Front => self.signs_of_front(entrance, fronts, all),
            _ => fronts.parents.iter().map(|place| Some(of_parent(all.get((*place)?)?))).collect(),
        };
        let mut shown = worst(signs)?;
        // These may be public through what no status shows: a tunnel, or a load balancer outside the cluster.
        let entry = || self.site.gateways.get(entrance.namespace_and_name().as_str());
        shown.is_sure &= !(entrance.kind?.goes_by == GoesBy::Nothing
            || (entrance.is_gateway() && entry() == Some(&Address::Public)));
        Some(shown)
    }

    fn of_service(&self, addresses: &[String], service: &ServiceOutline) -> Option<Shown> {
        let tells = |it: &String| is_private(it, self.site);
        if let Some(public) = addresses.iter().find(|it| tells(it) == Some(false)) {
            let doubt = if service.has_source_ranges { ", which its source ranges may restrict" } else { "" };
            return Some(Shown::sure(
                Level::Public,
                format!("its status has the public address {public}{doubt}"),
            ));
        }
        let has_no_other = addresses.iter().chain(&service.external_ips).all(|it| tells(it) == Some(true))
            && self.site.node_ports != Some(Address::Public);
        let private = addresses.first().filter(|_| has_no_other)?;
        Some(Shown::sure(Level::Private, format!("its status has the private address {private}")))
    }

    /// One for each way to it. None where that way tells nothing.
    fn signs_of_front(&self, entrance: &Entrance, fronts: &Fronts, all: &[Entrance]) -> Vec<Option<Shown>> {
        let mut signs = Vec::new();
        for (address, places) in entrance.outline.addresses.iter().zip(&fronts.at_addresses) {
            let services = places.iter().filter_map(|place| all.get(*place));
            let behind =
                worst(services.map(|it| through(it, &format!("its address {address} is that of"))).collect());
            signs.push(match (is_private(address, self.site), behind) {
                (_, Some(behind)) if matches!(behind.level, Level::Restricted | Level::Public) => {
                    Some(behind)
                }
                (Some(false), _) => {
                    Some(Shown::sure(Level::Public, format!("its status has the public address {address}")))
                }
                (Some(true), _) if places.is_empty() => self.of_bare_private_address(entrance, address),
                (_, behind) => behind,
            });
        }
        let proxies = fronts.of_proxies.iter();
        signs.extend(proxies.map(|place| through(all.get((*place)?)?, "its proxy is behind")));
        signs
    }

    /// No Service has the address.
    fn of_bare_private_address(&self, entrance: &Entrance, address: &str) -> Option<Shown> {
        // A node may have a public address too, or stand behind a public load balancer.
        if self.infrastructure.node_addresses.contains(address) {
            return None;
        }
        let is_sure = ip::parse(address).is_none()
            || entrance.outline.chooses_address
            || classes_of(entrance).iter().any(|class| self.telling_classes.contains(class));
        Some(Shown {
            level: Level::Private,
            why: format!("its status has the private address {address}"),
            is_sure,
        })
    }
}

fn classes_of(entrance: &Entrance) -> Vec<(Option<ClassKind>, String)> {
    entrance.outline.classes.iter().map(|(_, name)| (ClassKind::of(entrance), name.clone())).collect()
}

/// A private Service that is no load balancer tells nothing: the proxy's callers must come some other way.
fn through(service: &Entrance, lead: &str) -> Option<Shown> {
    let tells = service.level != Level::Private || service.outline.service.as_ref()?.is_load_balancer;
    let why = format!("{lead} {}, which is {}", service.object, service.level.name());
    tells.then(|| Shown::sure(service.level, why))
}

fn of_parent(parent: &Entrance) -> Shown {
    Shown::sure(parent.level, format!("it attaches to {}, which is {}", parent.object, parent.level.name()))
}

/// It is private only if every sign says so.
fn worst(signs: Vec<Option<Shown>>) -> Option<Shown> {
    let is_complete = signs.iter().all(Option::is_some);
    let worst = signs.into_iter().flatten().rev().max_by_key(|it| (it.level, !it.is_sure))?;
    (is_complete || worst.level > Level::Restricted).then_some(worst)
}
