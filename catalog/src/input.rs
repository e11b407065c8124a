//! The annotations and fields that a provider reads.

use std::borrow::Cow;

use crate::{Frontend, SpecField, find};

/// Something that a provider reads from an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// An annotation: the first of these spellings that is present.
    Key(&'static [&'static str]),
    /// An annotation for each port: this text, and then the port's number.
    PortKey(&'static str),
    /// Every annotation of the family that has this name, such as `actions.{name}`.
    AnyKey(&'static str),
    /// An annotation that holds an id, where it is the author's.
    AuthorsId(&'static str),
    /// A field of the spec.
    Field(SpecField),
}

/// One value of an [`Input`].
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<'f> {
    /// The annotation or field that holds it.
    pub name: &'f str,
    /// The value, or one item of a field that is a list.
    pub value: Cow<'f, str>,
}

impl Input {
    /// Its values, and where each stands.
    pub fn read(self, frontend: &Frontend) -> Vec<Reading<'_>> {
        let annotation = |key: &str| {
            frontend
                .annotations
                .get_key_value(key)
                .map(|(name, value)| Reading { name, value: value.as_str().into() })
        };
        match self {
            Self::Key(spellings) => spellings.iter().find_map(|key| annotation(key)).into_iter().collect(),
            Self::PortKey(head) => frontend
                .ports
                .iter()
                .filter_map(|port| annotation(&format!("{head}{}", port.number)))
                .collect(),
            Self::AnyKey(_) => frontend
                .annotations
                .keys()
                .filter(|key| self.reads_key(key))
                .filter_map(|key| annotation(key))
                .collect(),
            Self::AuthorsId(key) => {
                annotation(key).filter(|_| frontend.authors_ids.contains(key)).into_iter().collect()
            }
            Self::Field(field) => field
                .values(frontend)
                .into_iter()
                .map(|value| Reading { name: field.path(), value })
                .collect(),
        }
    }

    /// Its values.
    pub fn values(self, frontend: &Frontend) -> Vec<Cow<'_, str>> {
        self.read(frontend).into_iter().map(|reading| reading.value).collect()
    }

    /// Whether its values differ between two states.
    pub fn is_edited(self, stored: &Frontend, now: &Frontend) -> bool {
        self.values(stored) != self.values(now)
    }

    /// Whether it reads this annotation.
    pub fn reads_key(self, key: &str) -> bool {
        match self {
            Self::Key(spellings) => spellings.contains(&key),
            Self::PortKey(head) => key.starts_with(head),
            Self::AnyKey(family) => find(key).is_some_and(|known| known.name == family),
            Self::AuthorsId(id) => id == key,
            Self::Field(_) => false,
        }
    }

    /// Gives a key, the IP or the families their value in another state. For any other input, the whole state is copied.
    pub(crate) fn copy(self, from: &Frontend, to: &mut Frontend) {
        match self {
            Self::Key(spellings) => {
                spellings.iter().for_each(|key| to.set_annotation(key, from.annotations.get(*key).cloned()));
            }
            Self::Field(SpecField::LoadBalancerIP) => to.load_balancer_ip.clone_from(&from.load_balancer_ip),
            Self::Field(SpecField::FirstFamily | SpecField::ServedFamily) => {
                to.ip_families.clone_from(&from.ip_families);
                to.ip_family_policy.clone_from(&from.ip_family_policy);
            }
            _ => to.clone_from(from),
        }
    }

    /// The spelling that is read in this state, or else its name.
    pub fn name_in(self, frontend: &Frontend) -> &'static str {
        let spellings = if let Self::Key(spellings) = self { spellings } else { &[] };
        spellings.iter().copied().find(|key| frontend.annotation(key).is_some()).unwrap_or(self.name())
    }

    /// The key or field, as an author writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key(spellings) => spellings.first().copied().unwrap_or_default(),
            Self::PortKey(key) | Self::AnyKey(key) | Self::AuthorsId(key) => key,
            Self::Field(field) => field.path(),
        }
    }
}

impl SpecField {
    /// Its value, or its items.
    pub fn values(self, frontend: &Frontend) -> Vec<Cow<'_, str>> {
        fn texts<'f>(values: impl IntoIterator<Item = &'f String>) -> Vec<Cow<'f, str>> {
            values.into_iter().map(Cow::from).collect()
        }
        match self {
            Self::Role => vec![frontend.role.name().into()],
            Self::LoadBalancerClass => texts(&frontend.class),
            Self::LoadBalancerIP => texts(&frontend.load_balancer_ip),
            Self::LoadBalancerSourceRanges => texts(&frontend.source_ranges),
            Self::ExternalTrafficPolicy => texts(&frontend.external_traffic_policy),
            Self::InternalTrafficPolicy => texts(&frontend.internal_traffic_policy),
            Self::Port => frontend.ports.iter().map(|port| port.number.to_string().into()).collect(),
            Self::UnallocatedPort => frontend
                .ports
                .iter()
                .filter(|port| port.is_unallocated)
                .map(|port| port.number.to_string().into())
                .collect(),
            Self::SessionAffinity => texts(&frontend.session_affinity),
            Self::TrafficDistribution => texts(&frontend.traffic_distribution),
            Self::Protocol => texts(frontend.ports.iter().map(|port| &port.protocol)),
            Self::AppProtocol => texts(frontend.ports.iter().map(|port| &port.app_protocol)),
            Self::IpFamily => texts(&frontend.ip_families),
            Self::ServedFamily if frontend.is_dual_stack() => vec!["IPv4".into(), "IPv6".into()],
            Self::ServedFamily | Self::FirstFamily if frontend.ip_families.is_empty() => vec!["IPv4".into()],
            Self::ServedFamily => texts(&frontend.ip_families),
            Self::FirstFamily => texts(frontend.ip_families.first()),
            Self::IngressPath => {
                texts(frontend.published().filter(|it| it.what == "path").map(|it| &it.text))
            }
        }
    }

    /// The field, as an author writes it.
    pub fn path(self) -> &'static str {
        match self {
            Self::Role => "spec.type",
            Self::LoadBalancerClass => "spec.loadBalancerClass",
            Self::LoadBalancerIP => "spec.loadBalancerIP",
            Self::LoadBalancerSourceRanges => "spec.loadBalancerSourceRanges",
            Self::ExternalTrafficPolicy => "spec.externalTrafficPolicy",
            Self::InternalTrafficPolicy => "spec.internalTrafficPolicy",
            Self::Port => "spec.ports[].port",
            Self::UnallocatedPort => "spec.allocateLoadBalancerNodePorts",
            Self::SessionAffinity => "spec.sessionAffinity",
            Self::TrafficDistribution => "spec.trafficDistribution",
            Self::Protocol => "spec.ports[].protocol",
            Self::AppProtocol => "spec.ports[].appProtocol",
            Self::IpFamily | Self::ServedFamily | Self::FirstFamily => "spec.ipFamilies",
            Self::IngressPath => "spec.rules[].http.paths",
        }
    }
}
