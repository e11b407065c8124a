//! The two controllers of an EKS cluster.

use serde_json::Value;

use super::reach::{
    Controller, Reach, class, is_for_the_default_controller, list, parse_bool, source_ranges, through,
};
use crate::keys::{
    AWS_CLASS, AWS_GROUPS, AWS_INTERNAL, AWS_PREFIX_LISTS, AWS_SCHEME, AWS_TARGET_TYPE, AWS_TYPE,
};
use crate::object::{annotation, role};

/// kubernetes-sigs/aws-load-balancer-controller at 225f44568, pkg/service.
pub struct LoadBalancerController {
    /// `--default-load-balancer-scheme`.
    is_public_by_default: bool,
    built: Option<Reach>,
}

/// `IsServiceSupported`, which does not look at the type.
pub fn is_claimed_by_the_load_balancer_controller(service: &Value) -> bool {
    match (class(service), annotation(service, AWS_TYPE)) {
        (Some(class), _) => class == AWS_CLASS,
        (None, Some("external")) => matches!(annotation(service, AWS_TARGET_TYPE), Some("ip" | "instance")),
        (None, kind) => kind == Some("nlb-ip"),
    }
}

impl LoadBalancerController {
    pub fn new(is_public_by_default: bool) -> Self {
        Self { is_public_by_default, built: None }
    }

    /// `buildLoadBalancerScheme`. `None` is an error.
    fn is_public(&self, service: &Value) -> Option<bool> {
        match (annotation(service, AWS_SCHEME), annotation(service, AWS_INTERNAL)) {
            (Some("internal"), _) => Some(false),
            (Some("internet-facing"), _) => Some(true),
            (Some(_), _) => None,
            (None, Some(internal)) => parse_bool(internal).map(|internal| !internal),
            (None, None) => Some(self.built.map_or(self.is_public_by_default, |it| it != Reach::Private)),
        }
    }
}

impl Controller for LoadBalancerController {
    fn reconcile(&mut self, service: &Value) -> Reach {
        let ranges = source_ranges(service);
        // `buildTargetType` fails, or the target group gets port 0.
        let wants_ip_targets = annotation(service, AWS_TYPE) == Some("nlb-ip")
            || annotation(service, AWS_TARGET_TYPE) == Some("ip");
        let lacks_node_ports =
            !wants_ip_targets && !matches!(role(service), Some("LoadBalancer" | "NodePort"));
        let has_own_groups = !list(service, AWS_GROUPS).is_empty();
        let has_only_prefix_lists = ranges.is_empty() && annotation(service, AWS_PREFIX_LISTS).is_some();
        self.built = match self.is_public(service) {
            _ if !is_claimed_by_the_load_balancer_controller(service) => None,
            None => self.built,
            _ if lacks_node_ports => self.built,
            Some(false) => Some(Reach::Private),
            Some(true) if has_own_groups || has_only_prefix_lists => Some(Reach::Filtered),
            Some(true) => Some(through(&ranges)),
        };
        self.built.unwrap_or_default()
    }
}

/// kubernetes/cloud-provider-aws at 63ec440c, `EnsureLoadBalancer`. It looks up only the kind that
/// the Service now asks for, so the other is left behind.
#[derive(Default)]
pub struct LegacyProvider {
    classic: Option<Reach>,
    network: Option<Reach>,
}

impl Controller for LegacyProvider {
    fn reconcile(&mut self, service: &Value) -> Reach {
        let kind = annotation(service, AWS_TYPE);
        if !is_for_the_default_controller(service) {
            *self = Self::default();
        } else if !matches!(kind, Some("external" | "nlb-ip")) {
            let is_classic = kind != Some("nlb");
            let built = if is_classic { &mut self.classic } else { &mut self.network };
            let asks_for_public = matches!(annotation(service, AWS_INTERNAL), None | Some("" | "false"));
            // The scheme is sent only on creation.
            *built = Some(match built.map_or(asks_for_public, |it| it != Reach::Private) {
                false => Reach::Private,
                true if is_classic && !list(service, AWS_GROUPS).is_empty() => Reach::Filtered,
                true => through(&source_ranges(service)),
            });
        }
        self.classic.max(self.network).unwrap_or_default()
    }
}
