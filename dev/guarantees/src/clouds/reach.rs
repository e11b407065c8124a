//! Who can connect, and what all controllers have in common.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value;

use crate::keys::RANGES;
use crate::object::{annotation, is_load_balancer, texts};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// There is no load balancer, or it has no public address.
    #[default]
    Private,
    /// It has a public address, and something filters the callers.
    Filtered,
    Anyone,
}

pub trait Controller {
    /// Acts on the stored Service, and says who can then reach all that it has built.
    fn reconcile(&mut self, service: &Value) -> Reach;
}

/// kube-proxy serves these on any type.
pub fn external_addresses(service: &Value) -> Reach {
    let is_public = |it: &str| it.parse().is_ok_and(|it| !matches!(it, IpAddr::V4(it) if it.is_private()));
    if texts(&service["spec"]["externalIPs"]).any(is_public) { Reach::Anyone } else { Reach::Private }
}

pub(super) fn class(service: &Value) -> Option<&str> {
    service["spec"]["loadBalancerClass"].as_str()
}

/// `wantsLoadBalancer` in kubernetes/cloud-provider, controllers/service/controller.go.
pub(super) fn is_for_the_default_controller(service: &Value) -> bool {
    is_load_balancer(service) && class(service).is_none()
}

/// Go's `strconv.ParseBool`.
pub(super) fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(super) fn list<'s>(service: &'s Value, key: &str) -> Vec<&'s str> {
    annotation(service, key)
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect()
}

/// The field, or else the annotation.
pub(super) fn source_ranges(service: &Value) -> Vec<&str> {
    let field: Vec<_> = texts(&service["spec"]["loadBalancerSourceRanges"]).collect();
    if field.is_empty() { list(service, RANGES) } else { field }
}

pub(super) fn has_everyone(ranges: &[&str]) -> bool {
    ranges.iter().any(|it| it.parse::<IpNet>().is_ok_and(|it| it.prefix_len() == 0))
}

/// For a public address with these ranges, where none means no filter.
pub(super) fn through(ranges: &[&str]) -> Reach {
    if ranges.is_empty() || has_everyone(ranges) { Reach::Anyone } else { Reach::Filtered }
}
