//! A rule's verbs over an object's spec.

use std::collections::BTreeSet;

use service_annotations_catalog::EntranceKind;

use super::constraint::Constraint;
use super::parse::{choice, record};

choice! {
    pub enum SpecKey {
        #[default] "type" => Type,
        "externalIPs" => ExternalIps,
        "loadBalancerIP" => LoadBalancerIp,
        "loadBalancerClass" => LoadBalancerClass,
        "loadBalancerSourceRanges" => LoadBalancerSourceRanges,
        "externalTrafficPolicy" => ExternalTrafficPolicy,
        "externalName" => ExternalName,
        "ports" => Ports,
        "allocateLoadBalancerNodePorts" => AllocateLoadBalancerNodePorts,
        "internalTrafficPolicy" => InternalTrafficPolicy,
        "ingressClassName" => IngressClassName,
        "gatewayClassName" => GatewayClassName,
    }
}

impl SpecKey {
    /// Whether this kind has the field, and names its class there.
    pub fn is_class_of(self, kind: &EntranceKind) -> bool {
        kind.class_places.iter().any(|place| place.strip_prefix("spec.") == Some(self.name()))
    }
}

record! {
    pub struct SpecVerbs {
        /// Fields that are refused.
        "deny" => deny: Vec<SpecKey>,
        /// Fields that must be present.
        "require" => require: Vec<SpecKey>,
        /// Constraints on fields. Each item of a list is tested.
        "values" => values: SpecValues,
    }
}

record! {
    pub struct SpecValues {
        /// The type. An absent one is ClusterIP.
        "type" => r#type: Option<Box<Constraint>>,
        /// Each external address.
        "externalIPs" => external_ips: Option<Box<Constraint>>,
        /// The address that is asked for.
        "loadBalancerIP" => load_balancer_ip: Option<Box<Constraint>>,
        /// The class.
        "loadBalancerClass" => load_balancer_class: Option<Box<Constraint>>,
        /// Each source range.
        "loadBalancerSourceRanges" => load_balancer_source_ranges: Option<Box<Constraint>>,
        /// Cluster or Local.
        "externalTrafficPolicy" => external_traffic_policy: Option<Box<Constraint>>,
        /// The host name of an ExternalName Service.
        "externalName" => external_name: Option<Box<Constraint>>,
        /// The number of each of a Service's ports.
        "ports" => ports: Option<Box<Constraint>>,
        /// "true" or "false". On a LoadBalancer, an absent one is "true".
        "allocateLoadBalancerNodePorts" => allocate_load_balancer_node_ports: Option<Box<Constraint>>,
        /// Cluster or Local. An absent one is Cluster, except on an ExternalName Service.
        "internalTrafficPolicy" => internal_traffic_policy: Option<Box<Constraint>>,
        /// The class in an Ingress's spec.
        "ingressClassName" => ingress_class_name: Option<Box<Constraint>>,
        /// The class of a Gateway.
        "gatewayClassName" => gateway_class_name: Option<Box<Constraint>>,
    }
}

impl SpecVerbs {
    pub fn constraints(&self) -> impl Iterator<Item = (SpecKey, &Constraint)> {
        let values = &self.values;
        let all = [
            (SpecKey::Type, &values.r#type),
            (SpecKey::ExternalIps, &values.external_ips),
            (SpecKey::LoadBalancerIp, &values.load_balancer_ip),
            (SpecKey::LoadBalancerClass, &values.load_balancer_class),
            (SpecKey::LoadBalancerSourceRanges, &values.load_balancer_source_ranges),
            (SpecKey::ExternalTrafficPolicy, &values.external_traffic_policy),
            (SpecKey::ExternalName, &values.external_name),
            (SpecKey::Ports, &values.ports),
            (SpecKey::AllocateLoadBalancerNodePorts, &values.allocate_load_balancer_node_ports),
            (SpecKey::InternalTrafficPolicy, &values.internal_traffic_policy),
            (SpecKey::IngressClassName, &values.ingress_class_name),
            (SpecKey::GatewayClassName, &values.gateway_class_name),
        ];
        all.into_iter().filter_map(|(key, constraint)| Some((key, constraint.as_deref()?)))
    }

    /// The fields that any verb names.
    pub fn keys(&self) -> BTreeSet<SpecKey> {
        self.deny.iter().chain(&self.require).copied().chain(self.constraints().map(|(key, _)| key)).collect()
    }
}
