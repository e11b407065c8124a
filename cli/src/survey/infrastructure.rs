//! The objects that are no entrances, but bear on who can reach those: classes, their parameters, pools and nodes.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use super::json::{group_and_kind, name_of, namespace_of, texts_at};
use super::pools::{KUBE_VIP_POOLS, Pool};
use super::{ClassKind, ClusterReading};
use crate::check::Inputs;
use crate::input::Resource;

/// By group and kind.
pub const INFRASTRUCTURE_KINDS: [(&str, &str); 10] = [
    ("networking.k8s.io", "IngressClass"),
    ("gateway.networking.k8s.io", "GatewayClass"),
    ("elbv2.k8s.aws", "IngressClassParams"),
    ("eks.amazonaws.com", "IngressClassParams"),
    ("gateway.k8s.aws", "LoadBalancerConfiguration"),
    ("metallb.io", "IPAddressPool"),
    ("cilium.io", "CiliumLoadBalancerIPPool"),
    ("crd.projectcalico.org", "IPPool"),
    ("projectcalico.org", "IPPool"),
    ("", "Node"),
];

#[derive(Default)]
pub struct Infrastructure {
    pub classes: BTreeMap<(ClassKind, String), Json>,
    /// By group, kind, namespace and name.
    pub(super) parameters: BTreeMap<[String; 4], Json>,
    pub pools: BTreeMap<String, Pool>,
    pub(super) node_addresses: HashSet<String>,
}

impl Infrastructure {
    pub fn of(inputs: &Inputs, reading: Option<&ClusterReading>) -> Self {
        let is_wanted = |it: &&Resource| {
            INFRASTRUCTURE_KINDS.contains(&(it.group(), &it.kind))
                || (it.is_core("ConfigMap")
                    && it.namespace.as_deref().zip(it.name.as_deref()) == Some(KUBE_VIP_POOLS))
        };
        let given = inputs.resources().filter(|it| !it.is_patch).filter(is_wanted);
        let given = given.filter_map(|it| serde_json::from_str(it.json()).ok());
        let mut infrastructure = Self::default();
        given
            .chain(reading.into_iter().flat_map(|it| it.infrastructure.clone()))
            .for_each(|it| infrastructure.add(it));
        infrastructure
    }

    fn add(&mut self, object: Json) {
        let ((group, kind), name) = (group_and_kind(&object), name_of(&object).to_owned());
        match kind {
            "IngressClass" => drop(self.classes.insert((ClassKind::Ingress, name), object)),
            "GatewayClass" => drop(self.classes.insert((ClassKind::Gateway, name), object)),
            "IngressClassParams" | "LoadBalancerConfiguration" => {
                let key = [group, kind, namespace_of(&object), &name].map(str::to_owned);
                self.parameters.insert(key, object);
            }
            "Node" => {
                self.node_addresses
                    .extend(texts_at(&object, "status.addresses[].address").into_iter().map(str::to_owned));
            }
            _ => {
                for (name, pool) in Pool::all_in(&object) {
                    let pool = self.pools.remove(&name).into_iter().fold(pool, Pool::merged);
                    self.pools.insert(name, pool);
                }
            }
        }
    }
}
