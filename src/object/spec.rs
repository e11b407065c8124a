//! A core Service's spec. Most fields stay unread until a role or a check asks for them.

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::{ServiceRole, SpecField};

use super::paid_for;
use crate::entries::Entries;
use crate::json::{any_item, parse};
use crate::meter::Meter;
use crate::text::Text;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Spec<'a> {
    r#type: Option<Text<'a>>,
    #[serde(rename = "clusterIP")]
    cluster_ip: Option<Text<'a>>,
    #[serde(rename = "clusterIPs")]
    cluster_ips: Option<&'a RawValue>,
    ports: Option<&'a RawValue>,
    selector: Option<&'a RawValue>,
    load_balancer_class: Option<Text<'a>>,
    #[serde(rename = "loadBalancerIP")]
    load_balancer_ip: Option<Text<'a>>,
    load_balancer_source_ranges: Option<&'a RawValue>,
    external_traffic_policy: Option<Text<'a>>,
    session_affinity: Option<Text<'a>>,
    traffic_distribution: Option<Text<'a>>,
    ip_families: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Port<'a> {
    pub name: Option<Text<'a>>,
    pub port: Option<i64>,
    protocol: Option<Text<'a>>,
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

    pub fn class(&self) -> &str {
        self.load_balancer_class.as_deref().unwrap_or_default()
    }

    pub fn selector(&self, meter: &Meter) -> Entries<'a> {
        let selector = self.selector.filter(|raw| meter.pay(raw.get().len(), 300));
        parse(selector).map(Entries::new).unwrap_or_default()
    }

    pub fn has_port(&self, test: &dyn Fn(&Port) -> bool, meter: &Meter) -> bool {
        any_item(paid_for(self.ports, meter), &mut |port| test(&port)).unwrap_or(false)
    }

    /// Whether the field has a value, or an item, that passes the test.
    pub fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool, meter: &Meter) -> bool {
        let one =
            |value: &Option<Text>| value.as_deref().is_some_and(|value| !value.is_empty() && test(value));
        let any = |list| any_item(paid_for(list, meter), &mut |item: Text| test(&item)).unwrap_or(false);
        match field {
            SpecField::LoadBalancerClass => one(&self.load_balancer_class),
            SpecField::LoadBalancerIP => one(&self.load_balancer_ip),
            SpecField::ExternalTrafficPolicy => one(&self.external_traffic_policy),
            SpecField::SessionAffinity => one(&self.session_affinity),
            SpecField::TrafficDistribution => one(&self.traffic_distribution),
            SpecField::LoadBalancerSourceRanges => any(self.load_balancer_source_ranges),
            SpecField::IpFamily => any(self.ip_families),
            SpecField::Protocol => {
                self.has_port(&|port| test(port.protocol.as_deref().unwrap_or("TCP")), meter)
            }
        }
    }
}
