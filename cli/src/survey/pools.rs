//! The address pools of MetalLB, Cilium, Calico and kube-vip.

use serde_json::{Value as Json, json};
use service_annotations_catalog::Site;

use super::address::is_private_range;
use super::json::{group_and_kind, map_at, name_of, text_at, texts_at, values_at};
use super::{Declaration, Evidence};

/// The namespace and the name of the ConfigMap that holds them.
pub const KUBE_VIP_POOLS: (&str, &str) = ("kube-system", "kubevip");
const NAMESPACE_LABEL: &str = "io.kubernetes.service.namespace";

pub struct Pool {
    pub provider: &'static str,
    ranges: Vec<String>,
    /// It selects every Service that the pool may serve, and perhaps more. None selects all.
    pub selector: Option<Json>,
}

impl Pool {
    /// The pools that an object defines, by name.
    pub(super) fn all_in(object: &Json) -> Vec<(String, Self)> {
        let pool = |provider, ranges: Vec<&str>, selector| Self {
            provider,
            ranges: ranges.into_iter().map(str::to_owned).collect(),
            selector,
        };
        let only = match group_and_kind(object).1 {
            "IPAddressPool" => {
                pool("metallb", texts_at(object, "spec.addresses[]"), metallb_selector(object))
            }
            "CiliumLoadBalancerIPPool" => {
                let selector = values_at(object, "spec.serviceSelector").pop().and_then(plain_selector);
                Self { provider: "cilium", ranges: cilium_ranges(object), selector }
            }
            "IPPool" if texts_at(object, "spec.allowedUses[]").contains(&"LoadBalancer") => {
                pool("calico", texts_at(object, "spec.cidr"), None)
            }
            "ConfigMap" => {
                let of_key = |(key, ranges): (&str, &str)| {
                    let namespace = key.strip_prefix("cidr-").or(key.strip_prefix("range-"))?;
                    let selector =
                        (namespace != "global").then(|| json!({"matchLabels": {NAMESPACE_LABEL: namespace}}));
                    Some((key.to_owned(), pool("kube-vip", ranges.split(',').collect(), selector)))
                };
                return map_at(object, "data").into_iter().filter_map(of_key).collect();
            }
            _ => return Vec::new(),
        };
        vec![(name_of(object).to_owned(), only)]
    }

    /// Two of one name have one declaration.
    pub(super) fn merged(mut self, other: Self) -> Self {
        self.ranges.extend(other.ranges);
        Self { selector: self.selector.filter(|it| Some(it) == other.selector.as_ref()), ..self }
    }

    pub fn evidence(&self, site: &Site) -> Evidence {
        let first = |wanted| self.ranges.iter().find(|range| is_private_range(range, site) == wanted);
        match (first(Some(false)), first(None)) {
            (Some(public), _) => {
                Evidence::of(Declaration::Public, format!("it has the public range {public}"))
            }
            (None, Some(unread)) => Evidence::lacking(format!("its range {unread} names no addresses")),
            (None, None) if self.ranges.is_empty() => Evidence::lacking("it has no range".to_owned()),
            (None, None) => Evidence::of(
                Declaration::Private,
                format!("its ranges are private: {}", self.ranges.join(", ")),
            ),
        }
    }
}

fn cilium_ranges(pool: &Json) -> Vec<String> {
    let range = |block: &Json| {
        let span = text_at(block, "start")
            .map(|start| format!("{start}-{}", text_at(block, "stop").unwrap_or(start)));
        text_at(block, "cidr").map(str::to_owned).into_iter().chain(span)
    };
    ["spec.blocks[]", "spec.cidrs[]"]
        .into_iter()
        .flat_map(|path| values_at(pool, path))
        .flat_map(range)
        .collect()
}

/// One selector cannot say "either", nor read a Namespace's labels. What it cannot say is left out.
fn metallb_selector(pool: &Json) -> Option<Json> {
    let of_services = match *values_at(pool, "spec.serviceAllocation.serviceSelectors[]") {
        [only] => plain_selector(only),
        _ => None,
    };
    let namespaces = texts_at(pool, "spec.serviceAllocation.namespaces[]");
    if namespaces.is_empty() || !values_at(pool, "spec.serviceAllocation.namespaceSelectors[]").is_empty() {
        return of_services;
    }
    let mut selector = of_services.unwrap_or_else(|| json!({}));
    let expressions = selector.as_object_mut()?.entry("matchExpressions").or_insert_with(|| json!([]));
    expressions.as_array_mut()?.push(json!({"key": NAMESPACE_LABEL, "operator": "In", "values": namespaces}));
    Some(selector)
}

/// Without its empty parts. None if it selects all, or has a key with one of Cilium's prefixes, such as `k8s:`.
pub fn plain_selector(selector: &Json) -> Option<Json> {
    let (labels, expressions) = (map_at(selector, "matchLabels"), values_at(selector, "matchExpressions[]"));
    let mut keys = labels.keys().copied().chain(texts_at(selector, "matchExpressions[].key"));
    if keys.any(|key| key.contains(':')) {
        return None;
    }
    let mut plain = serde_json::Map::new();
    plain.extend((!labels.is_empty()).then(|| ("matchLabels".to_owned(), json!(labels))));
    plain.extend((!expressions.is_empty()).then(|| ("matchExpressions".to_owned(), json!(expressions))));
    (!plain.is_empty()).then_some(plain.into())
}
