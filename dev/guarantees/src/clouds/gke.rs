//! kubernetes/ingress-gce at acbcf5d66, pkg/l4, and kubernetes/cloud-provider-gcp at 4e2453124.

use serde_json::Value;

use super::reach::{Controller, Reach, class, source_ranges, through};
use crate::keys::{GKE_OLDER_TYPE, GKE_TYPE};
use crate::object::{annotation, is_load_balancer, texts};

/// A change of scheme replaces the load balancer, so nothing of the past remains.
pub struct Gke;

impl Controller for Gke {
    fn reconcile(&mut self, service: &Value) -> Reach {
        // `GetLoadBalancerAnnotationType`.
        let is_external = match class(service) {
            Some(class) => class.trim_end_matches("-legacy") == "networking.gke.io/l4-regional-external",
            None => {
                let kind = annotation(service, GKE_TYPE).or(annotation(service, GKE_OLDER_TYPE));
                !matches!(kind, Some("Internal" | "internal"))
            }
        };
        if !is_load_balancer(service) || !is_external {
            return Reach::Private;
        }
        // utils/sourceranges.go opens a family that has no range.
        let of_family = |family: &str| {
            let mut ranges = source_ranges(service);
            ranges.retain(|range| range.contains(':') == (family == "IPv6"));
            through(&ranges)
        };
        texts(&service["spec"]["ipFamilies"]).map(of_family).max().unwrap_or_else(|| of_family("IPv4"))
    }
}
