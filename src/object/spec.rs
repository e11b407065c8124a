//! A core Service's spec. Most fields stay unread until a role or a check asks for them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::{ServiceRole, SpecField};

use crate::json::{any_item, items, parse};
use crate::text::Text;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Spec<'a> {
    pub r#type: Option<Text<'a>>,
    #[serde(rename = "clusterIP")]
    cluster_ip: Option<Text<'a>>,
    #[serde(rename = "clusterIPs")]
    cluster_ips: Option<&'a RawValue>,
    ports: Option<&'a RawValue>,
    selector: Option<&'a RawValue>,
    pub load_balancer_class: Option<Text<'a>>,
    #[serde(rename = "loadBalancerIP")]
    pub load_balancer_ip: Option<Text<'a>>,
    pub load_balancer_source_ranges: Option<&'a RawValue>,
    pub external_traffic_policy: Option<Text<'a>>,
    pub external_name: Option<Text<'a>>,
    session_affinity: Option<Text<'a>>,
    traffic_distribution: Option<Text<'a>>,
    ip_families: Option<&'a RawValue>,
    pub ip_family_policy: Option<Text<'a>>,
    #[serde(rename = "externalIPs")]
    pub external_ips: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Port<'a> {
    pub name: Option<Text<'a>>,
    pub port: Option<i64>,
    protocol: Option<Text<'a>>,
    pub app_protocol: Option<Text<'a>>,
}

// A lazily read field of the wrong type counts as absent: the API server refuses it anyway.
impl<'a> Spec<'a> {
    /// An update that names no address keeps the stored one, and with it the role `Headless`.
    pub fn role(&self, stored: Option<ServiceRole>) -> ServiceRole {
        match self.r#type.as_deref() {
            Some("LoadBalancer") => ServiceRole::LoadBalancer,
            Some("NodePort") => ServiceRole::NodePort,
            Some("ExternalName") => ServiceRole::ExternalName,
            _ => match self.address().as_deref() {
                Some("None") => ServiceRole::Headless,
                None if stored == Some(ServiceRole::Headless) => ServiceRole::Headless,
                _ => ServiceRole::ClusterIP,
            },
        }
    }

    fn address(&self) -> Option<Text<'a>> {
        self.cluster_ip.clone().filter(|address| !address.is_empty()).or_else(|| {
            let mut first = None;
            any_item(self.cluster_ips, &mut |address| first.replace(address).is_none()).ok().and(first)
        })
    }

    /// The roles that the Service can have, if this is only a part of its spec.
    pub fn possible_roles(&self) -> Vec<ServiceRole> {
        match (self.r#type.as_deref().and_then(ServiceRole::named), self.address()) {
            (None | Some(ServiceRole::ClusterIP), Some(address)) if *address == *"None" => {
                vec![ServiceRole::Headless]
            }
            (Some(ServiceRole::ClusterIP), None) => vec![ServiceRole::ClusterIP, ServiceRole::Headless],
            (Some(role), _) => vec![role],
            (None, _) => ServiceRole::ALL.to_vec(),
        }
    }

    /// The texts that may bear on the Service's exposure.
    pub fn exposure_texts(&self) -> impl Iterator<Item = &str> {
        let lists =
            [self.external_ips, self.load_balancer_source_ranges].into_iter().flatten().map(RawValue::get);
        [&self.load_balancer_class, &self.load_balancer_ip]
            .into_iter()
            .filter_map(Option::as_deref)
            .chain(lists)
    }

    pub fn class(&self) -> &str {
        self.load_balancer_class.as_deref().unwrap_or_default()
    }

    pub fn selector(&self) -> BTreeMap<Text<'a>, Option<Text<'a>>> {
        parse(self.selector).unwrap_or_default()
    }

    pub fn ports(&self) -> Vec<Port<'a>> {
        items(self.ports, Some)
    }

    pub fn has_external_ip(&self, test: &dyn Fn(&str) -> bool) -> bool {
        any_item(self.external_ips, &mut |address: Text| test(&address)).unwrap_or(false)
    }

    /// Whether all that `spec` and `maxExposure` read is the same in both.
    pub fn reads_like(&self, other: &Self) -> bool {
        let of_balancer = |it: &Self| {
            (it.load_balancer_class.clone(), it.load_balancer_ip.clone(), it.ip_family_policy.clone())
        };
        let of_routing =
            |it: &Self| (it.r#type.clone(), it.external_traffic_policy.clone(), it.external_name.clone());
        let lists = |it: &Self| {
            [it.external_ips, it.load_balancer_source_ranges, it.ip_families]
                .map(|raw| items(raw, Some::<Text>))
        };
        let ports = |it: &Self| items(it.ports, |port: Port| Some((port.port, port.protocol)));
        of_balancer(self) == of_balancer(other)
            && of_routing(self) == of_routing(other)
            && lists(self) == lists(other)
            && ports(self) == ports(other)
    }

    /// The bytes that reading a list of it may go over.
    pub fn list_bytes(&self) -> usize {
        let lists = [self.ports, self.load_balancer_source_ranges, self.ip_families, self.external_ips];
        lists.into_iter().flatten().map(|raw| raw.get().len()).sum()
    }

    pub fn selector_bytes(&self) -> usize {
        self.selector.map_or(0, |raw| raw.get().len())
    }

    /// Whether the field has a value, or an item, that passes the test.
    pub fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool) -> bool {
        let one =
            |value: &Option<Text>| value.as_deref().is_some_and(|value| !value.is_empty() && test(value));
        let any = |list| any_item(list, &mut |item: Text| test(&item)).unwrap_or(false);
        match field {
            SpecField::LoadBalancerClass => one(&self.load_balancer_class),
            SpecField::LoadBalancerIP => one(&self.load_balancer_ip),
            SpecField::ExternalTrafficPolicy => one(&self.external_traffic_policy),
            SpecField::SessionAffinity => one(&self.session_affinity),
            SpecField::TrafficDistribution => one(&self.traffic_distribution),
            SpecField::LoadBalancerSourceRanges => any(self.load_balancer_source_ranges),
            SpecField::IpFamily => any(self.ip_families),
            SpecField::Protocol => {
                self.ports().iter().any(|port| test(port.protocol.as_deref().unwrap_or("TCP")))
            }
        }
    }
}
