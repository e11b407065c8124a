//! What a core Service has beside its metadata.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{ServicePort, ServiceSpec};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use service_annotations_catalog::ServiceRole;

use super::Unreadable;

#[derive(Clone, Debug)]
pub struct Service {
    pub spec: ServiceSpec,
    // Sets, since a thousand roles may each ask among ten thousand ports.
    pub port_names: BTreeSet<String>,
    pub port_numbers: BTreeSet<i32>,
}

impl Service {
    pub(super) fn read(json: &Map<String, Value>) -> Result<Self, Unreadable> {
        let spec: ServiceSpec = member(json, "spec")?;
        Ok(Self {
            port_names: list(&spec.ports).iter().filter_map(|port| port.name.clone()).collect(),
            port_numbers: list(&spec.ports).iter().map(|port| port.port).collect(),
            spec,
        })
    }

    /// An update that names no address keeps the stored one, and with it the role `Headless`.
    pub fn role(&self, stored: Option<ServiceRole>) -> ServiceRole {
        match self.spec.type_.as_deref() {
            Some("LoadBalancer") => ServiceRole::LoadBalancer,
            Some("NodePort") => ServiceRole::NodePort,
            Some("ExternalName") => ServiceRole::ExternalName,
            _ => match self.cluster_ip() {
                Some("None") => ServiceRole::Headless,
                None if stored == Some(ServiceRole::Headless) => ServiceRole::Headless,
                _ => ServiceRole::ClusterIP,
            },
        }
    }

    fn cluster_ip(&self) -> Option<&str> {
        filled(&self.spec.cluster_ip).or_else(|| list(&self.spec.cluster_ips).first().map(String::as_str))
    }

    /// The roles that the Service can have, if this is only a part of its spec.
    pub fn possible_roles(&self) -> Vec<ServiceRole> {
        match (self.spec.type_.as_deref().and_then(ServiceRole::named), self.cluster_ip()) {
            (None | Some(ServiceRole::ClusterIP), Some("None")) => vec![ServiceRole::Headless],
            (Some(ServiceRole::ClusterIP), None) => vec![ServiceRole::ClusterIP, ServiceRole::Headless],
            (Some(role), _) => vec![role],
            (None, _) => ServiceRole::ALL.to_vec(),
        }
    }

    pub fn class(&self) -> Option<&str> {
        filled(&self.spec.load_balancer_class)
    }

    pub fn ports(&self) -> &[ServicePort] {
        list(&self.spec.ports)
    }

    pub fn external_ips(&self) -> &[String] {
        list(&self.spec.external_ips)
    }

    pub fn source_ranges(&self) -> &[String] {
        list(&self.spec.load_balancer_source_ranges)
    }

    pub fn ip_families(&self) -> &[String] {
        list(&self.spec.ip_families)
    }

    /// A LoadBalancer keeps the node ports that it holds when their allocation is turned off.
    pub fn has_node_ports(&self) -> bool {
        let holds_one = || self.ports().iter().any(|port| port.node_port.is_some_and(|number| number != 0));
        match self.role(None) {
            ServiceRole::NodePort => true,
            ServiceRole::LoadBalancer => {
                self.spec.allocate_load_balancer_node_ports != Some(false) || holds_one()
            }
            _ => false,
        }
    }

    /// The texts that may bear on the Service's exposure.
    pub fn exposure_texts(&self) -> impl Iterator<Item = &String> {
        let single = self.spec.load_balancer_class.iter().chain(&self.spec.load_balancer_ip);
        single.chain(self.external_ips()).chain(self.source_ranges())
    }

    /// Whether all that `spec` and `maxExposure` read is the same in both.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.fields_that_rules_read() == other.fields_that_rules_read()
    }

    fn fields_that_rules_read(&self) -> impl PartialEq + '_ {
        let spec = &self.spec;
        let of_load_balancer = [&spec.load_balancer_class, &spec.load_balancer_ip, &spec.ip_family_policy];
        let of_routing =
            [&spec.type_, &spec.external_traffic_policy, &spec.internal_traffic_policy, &spec.external_name];
        let lists = [self.external_ips(), self.source_ranges(), self.ip_families()];
        let ports: Vec<_> = self.ports().iter().map(|port| (port.port, &port.protocol)).collect();
        (
            of_load_balancer,
            of_routing,
            lists,
            ports,
            spec.allocate_load_balancer_node_ports,
            self.has_node_ports(),
        )
    }
}

/// An absent or null member gives the default.
fn member<T: DeserializeOwned + Default>(
    json: &Map<String, Value>,
    name: &'static str,
) -> Result<T, Unreadable> {
    let stated = json.get(name).filter(|value| !value.is_null());
    stated.map_or_else(|| Ok(T::default()), T::deserialize).or(Err(Unreadable(name)))
}

fn list<T>(items: &Option<Vec<T>>) -> &[T] {
    items.as_deref().unwrap_or_default()
}

/// Kubernetes reads an empty field as an absent one.
fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}
