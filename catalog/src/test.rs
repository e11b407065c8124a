//! Tests of a whole Service, which the rows of a provider's tables are made of.

use std::cell::RefCell;

use crate::{ServiceRole, SpecField, Subject, pairs};

/// A core Service.
pub trait Service: Subject {
    /// Its built-in role.
    fn role(&self) -> ServiceRole;
    /// `spec.ipFamilyPolicy`.
    fn ip_family_policy(&self) -> Option<&str>;
    /// Whether an entry of `spec.externalIPs` passes the test.
    fn has_external_ip(&self, test: &dyn Fn(&str) -> bool) -> bool;
    /// Whether a port passes the test, which gets its number and its name (empty if it has none).
    fn has_port(&self, test: &dyn Fn(i64, &str) -> bool) -> bool;
    /// Whether a port's `appProtocol` (empty if it has none) passes the test.
    fn has_app_protocol(&self, test: &dyn Fn(&str) -> bool) -> bool;
    /// Whether the author gave this id, as opposed to the controller writing it back.
    fn is_authors_id(&self, key: &str) -> bool;
}

/// Something that a provider reads from a Service.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// An annotation: the first of these spellings that is present.
    Key(&'static [&'static str]),
    /// An annotation for each port: this text, and then the port's number.
    PortKey(&'static str),
    /// An annotation that holds an id, where it is the author's.
    AuthorsId(&'static str),
    /// A field of the spec.
    Field(SpecField),
    /// Each IP family that the Service serves.
    Families,
    /// The first of those.
    FirstFamily,
    /// The name of the Service's built-in role.
    Role,
    /// Each port's `appProtocol`, which is empty if it has none.
    AppProtocol,
}

impl Input {
    /// Whether it has a value that passes the test, which gets the key or field and the value.
    pub fn any(self, service: &dyn Service, test: &dyn Fn(&str, &str) -> bool) -> bool {
        let at = |key: &str| service.annotation(key).map(|value| test(key, value));
        match self {
            Self::Key(spellings) => spellings.iter().find_map(|key| at(key)) == Some(true),
            Self::PortKey(head) => service.has_port(&|port, _| at(&format!("{head}{port}")) == Some(true)),
            Self::AuthorsId(key) => {
                service.annotation(key).is_some_and(|id| service.is_authors_id(key) && test(key, id))
            }
            Self::Field(field) => service.has(field, &|value| test(field.path(), value)),
            Self::Families
                if matches!(service.ip_family_policy(), Some("PreferDualStack" | "RequireDualStack")) =>
            {
                ["IPv4", "IPv6"].iter().any(|family| test("spec.ipFamilyPolicy", family))
            }
            Self::Families | Self::FirstFamily if !service.has(SpecField::IpFamily, &|_| true) => {
                test(self.name(), "IPv4")
            }
            Self::Families => Self::Field(SpecField::IpFamily).any(service, test),
            Self::FirstFamily => {
                let first = Self::Field(SpecField::IpFamily).find(service, &|_| true);
                first.is_some_and(|(name, family)| test(&name, &family))
            }
            Self::Role => test(self.name(), service.role().name()),
            Self::AppProtocol => service.has_app_protocol(&|protocol| test(self.name(), protocol)),
        }
    }

    /// The key or field, and the value, that first passes the test.
    pub fn find(self, service: &dyn Service, test: &dyn Fn(&str) -> bool) -> Option<(String, String)> {
        let found = RefCell::new(None);
        self.any(service, &|name, value| {
            test(value) && found.replace(Some((name.to_owned(), value.to_owned()))).is_none()
        });
        found.into_inner()
    }

    /// All of its values.
    pub fn values(self, service: &dyn Service) -> Vec<String> {
        let values = RefCell::new(Vec::new());
        self.any(service, &|_, value| {
            values.borrow_mut().push(value.to_owned());
            false
        });
        values.into_inner()
    }

    /// The key or field, as an author writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key(spellings) => spellings.first().copied().unwrap_or_default(),
            Self::PortKey(key) | Self::AuthorsId(key) => key,
            Self::Field(field) => field.path(),
            Self::Families | Self::FirstFamily => SpecField::IpFamily.path(),
            Self::Role => "spec.type",
            Self::AppProtocol => "spec.ports[].appProtocol",
        }
    }
}

/// What a value must be like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Match {
    /// Anything.
    Present,
    /// More than commas and white space.
    Filled,
    /// One of these.
    Is(&'static [&'static str]),
    /// One of these, in any case.
    IsAnyCase(&'static [&'static str]),
    /// None of these.
    IsNot(&'static [&'static str]),
    /// It holds this lower-case text, in any case.
    Contains(&'static str),
    /// It is a `name=value` list, in which this name has one of these values.
    Pair(&'static str, &'static [&'static str]),
}

impl Match {
    /// Whether the value is like that.
    pub fn accepts(self, value: &str) -> bool {
        match self {
            Self::Present => true,
            Self::Filled => value.contains(|character: char| character != ',' && !character.is_whitespace()),
            Self::Is(values) => values.contains(&value),
            Self::IsAnyCase(values) => values.iter().any(|it| it.eq_ignore_ascii_case(value)),
            Self::IsNot(values) => !values.contains(&value),
            Self::Contains(text) => value.to_ascii_lowercase().contains(text),
            Self::Pair(name, values) => {
                let last = pairs::read(value).filter(|(it, _)| it == name).last();
                last.is_some_and(|(_, value)| values.contains(&value.as_str()))
            }
        }
    }
}

/// An input that must be present, and like something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// What is read.
    pub input: Input,
    /// What it must be like.
    pub like: Match,
}

impl Test {
    /// Whether the Service passes.
    pub fn holds(&self, service: &dyn Service) -> bool {
        self.input.any(service, &|_, value| self.like.accepts(value))
    }
}

/// When a row of a table applies.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Guard {
    /// All of these hold...
    pub when: &'static [Test],
    /// ...and none of these.
    pub unless: &'static [Test],
}

impl Guard {
    /// Whether the row applies.
    pub fn holds(&self, service: &dyn Service) -> bool {
        self.when.iter().all(|test| test.holds(service))
            && !self.unless.iter().any(|test| test.holds(service))
    }

    /// Whether it applies to every Service.
    pub fn is_empty(&self) -> bool {
        self.when.is_empty() && self.unless.is_empty()
    }
}

/// A case in which a key does nothing.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct NoEffect {
    /// When.
    pub guard: Guard,
    /// Why, and the fix.
    pub says: &'static str,
}

impl SpecField {
    /// The field, as an author writes it.
    pub fn path(self) -> &'static str {
        match self {
            Self::LoadBalancerClass => "spec.loadBalancerClass",
            Self::LoadBalancerIP => "spec.loadBalancerIP",
            Self::LoadBalancerSourceRanges => "spec.loadBalancerSourceRanges",
            Self::ExternalTrafficPolicy => "spec.externalTrafficPolicy",
            Self::SessionAffinity => "spec.sessionAffinity",
            Self::TrafficDistribution => "spec.trafficDistribution",
            Self::Protocol => "spec.ports[].protocol",
            Self::IpFamily => "spec.ipFamilies",
        }
    }
}
