//! All that the tables can read of an object.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::{Entrance, GoesBy, Parent, ParentApproval, Published, Scope, ServiceRole, Site};

/// What an object asks of a load balancer, and what it says of the one that it has.
///
/// A field of the spec that is empty is `None`. To see what an edit would do, edit a clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frontend {
    /// What the settings declare of its cluster.
    pub site: Arc<Site>,
    /// Its namespace.
    pub namespace: SmolStr,
    /// Empty while it has only a `generateName`.
    pub name: SmolStr,
    /// None for a Service. For any other kind, the fields of a Service's spec are empty.
    pub entrance: Option<Arc<Entrance>>,
    /// The Service's built-in role.
    pub role: ServiceRole,
    /// The annotations. The tables read only those that [`find`](crate::find) knows.
    pub annotations: BTreeMap<SmolStr, SmolStr>,
    /// The keys that hold a load balancer's id which the author gave, as opposed to the controller.
    pub authors_ids: BTreeSet<SmolStr>,
    /// The keys that held an id in the stored object, and that the author removed or emptied.
    pub dropped_ids: BTreeSet<SmolStr>,
    /// `spec.loadBalancerClass`.
    pub class: Option<String>,
    /// `spec.loadBalancerIP`.
    pub load_balancer_ip: Option<String>,
    /// `spec.externalTrafficPolicy`.
    pub external_traffic_policy: Option<String>,
    /// `spec.internalTrafficPolicy`.
    pub internal_traffic_policy: Option<String>,
    /// `spec.sessionAffinity`.
    pub session_affinity: Option<String>,
    /// `spec.trafficDistribution`.
    pub traffic_distribution: Option<String>,
    /// `spec.ipFamilyPolicy`.
    pub ip_family_policy: Option<String>,
    /// `spec.loadBalancerSourceRanges`.
    pub source_ranges: Vec<String>,
    /// `spec.externalIPs`.
    pub external_ips: Vec<String>,
    /// `spec.ipFamilies`.
    pub ip_families: Vec<String>,
    /// `spec.ports`.
    pub ports: Vec<Port>,
    /// The nodes listen for it.
    pub has_node_ports: bool,
    /// The declared pools whose selector it meets.
    pub selected_pools: BTreeSet<SmolStr>,
    /// The parents that an approval covers, expired or not.
    pub approved_parents: BTreeMap<Parent, ParentApproval>,
    /// The IPs that its `status` shows.
    pub status_ips: Vec<String>,
    /// The host names there.
    pub status_hostnames: Vec<String>,
    /// A finalizer says that a load balancer exists.
    pub has_load_balancer_finalizer: bool,
}

/// A port of a Service.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Port {
    /// `port`.
    pub number: i32,
    /// Empty if it has none.
    pub name: String,
    /// `TCP` if it has none.
    pub protocol: String,
    /// Empty if it has none.
    pub app_protocol: String,
    /// It has no node port, and their allocation is off.
    pub is_unallocated: bool,
}

impl Frontend {
    /// The value of an annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(SmolStr::as_str)
    }

    /// Writes or removes an annotation.
    pub fn set_annotation(&mut self, key: &str, value: Option<SmolStr>) {
        match value {
            Some(value) => self.annotations.insert(key.into(), value),
            None => self.annotations.remove(key),
        };
    }

    /// Whether its type is LoadBalancer.
    pub fn wants_load_balancer(&self) -> bool {
        self.role == ServiceRole::LoadBalancer
    }

    /// Whether tables of this scope can serve it.
    pub fn is_in(&self, scope: Scope) -> bool {
        match &self.entrance {
            Some(entrance) => scope == Scope::Ingress && entrance.kind.goes_by == GoesBy::Providers,
            None => scope != Scope::Ingress,
        }
    }

    /// The hosts, paths, listeners and backends of an entrance other than a Service.
    pub fn published(&self) -> impl Iterator<Item = &Published> {
        self.entrance.iter().flat_map(|entrance| &entrance.published)
    }

    /// Whether it asks for both IP families, if the cluster has both.
    pub fn is_dual_stack(&self) -> bool {
        matches!(self.ip_family_policy.as_deref(), Some("PreferDualStack" | "RequireDualStack"))
    }

    /// The class, if it counts. When the type changes, the API server drops it only after mutating admission.
    pub fn effective_class(&self) -> Option<&str> {
        self.class.as_deref().filter(|_| self.wants_load_balancer())
    }
}
