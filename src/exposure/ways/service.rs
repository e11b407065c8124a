//! What the settings declare of a Service: its node ports, and a class that no listed provider serves.

use service_annotations_catalog::{Class, Frontend, Providers, SpecField};

use super::{ClassSetting, Through, Way};
use crate::exposure::assess::is_served;
use crate::exposure::level::Level;
use crate::exposure::provider::ProviderExposure;

pub fn ways(listed: Providers, frontend: &Frontend) -> Vec<Way> {
    let (site, mut ways) = (&frontend.site, Vec::new());
    if let Some(name) = frontend.effective_class().filter(|_| has_declared_class(frontend)) {
        let class = Class { place: SpecField::LoadBalancerClass.path(), name };
        let declared = site.load_balancer_classes.get(name).copied();
        ways.push(Way::of_class(ClassSetting::LoadBalancer, class, declared, None));
        if !is_served(listed, frontend) {
            ways.extend(asked_beyond_its_class(listed, frontend));
        }
    }
    if let Some(nodes) = site.node_ports.filter(|_| frontend.has_node_ports) {
        let place =
            if frontend.wants_load_balancer() { "spec.allocateLoadBalancerNodePorts" } else { "spec.type" };
        ways.push(Way { level: Level::of(nodes), through: Through::NodePorts, place });
    }
    ways
}

pub fn has_declared_class(frontend: &Frontend) -> bool {
    frontend.effective_class().is_some_and(|class| frontend.site.load_balancer_classes.contains_key(class))
}

/// A flag can give any provider the class, so a key that asks one for more than a private address counts.
fn asked_beyond_its_class(listed: Providers, frontend: &Frontend) -> Vec<Way> {
    let exposures = listed.exposure_tables().filter_map(|table| ProviderExposure::of(table, frontend));
    let by_keys = exposures
        .filter(|it| it.level > Level::Private)
        .filter_map(|it| Way::beyond_its_class(&it, frontend));
    let public_ip = frontend.load_balancer_ip.iter().filter(|it| frontend.site.may_be_public(it));
    let place = SpecField::LoadBalancerIP.path();
    by_keys
        .chain(public_ip.map(|it| Way { level: Level::Public, through: Through::Address(it.into()), place }))
        .collect()
}
