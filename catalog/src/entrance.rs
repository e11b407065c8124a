//! What an Ingress, a Gateway or a route has beside its metadata, whatever its kind.

use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use crate::{EntranceKind, Frontend};

/// An entrance other than a Service. What its kind does not have is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrance {
    /// Its kind.
    pub kind: &'static EntranceKind,
    /// The class in its spec.
    pub class: Option<SmolStr>,
    /// The value of each of a Gateway's `spec.addresses`.
    pub addresses: BTreeSet<SmolStr>,
    /// The name in a Gateway's `spec.infrastructure.parametersRef`.
    pub parameters: Option<SmolStr>,
    /// A Gateway's `spec.infrastructure.annotations`.
    pub infrastructure_annotations: BTreeMap<SmolStr, SmolStr>,
    /// What a route attaches to, apart from the mesh.
    pub parents: BTreeSet<Parent>,
    /// Its hosts, paths, listeners and backends.
    pub published: BTreeSet<Published>,
    /// The first field that is not as its kind has it.
    pub unreadable: Option<&'static str>,
}

/// What a route attaches to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Parent {
    /// What it is.
    pub kind: ParentKind,
    /// None for the route's own.
    pub namespace: Option<SmolStr>,
    /// Its name.
    pub name: SmolStr,
    /// The `sectionName` and `port` that keep the route to some of its listeners.
    pub listeners: (Option<SmolStr>, Option<i64>),
}

/// The kinds of parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParentKind {
    /// Gateway API's, or Istio's own.
    Gateway,
    /// More listeners for a Gateway.
    ListenerSet,
    /// Every Gateway that offers itself as a default.
    DefaultGateways,
    /// A kind that the catalog lacks.
    Other,
}

/// How far the settings approve a parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParentApproval {
    /// For known callers.
    Restricted,
    /// For anyone.
    Public,
}

/// One thing that an entrance makes reachable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Published {
    /// Such as `host`.
    pub what: &'static str,
    /// Which one. Empty for any.
    pub text: String,
}

/// One of an entrance's classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class<'f> {
    /// The annotation or field that holds it.
    pub place: &'static str,
    /// Its name.
    pub name: &'f str,
}

impl Class<'_> {
    /// That of an entrance which names none.
    pub const NONE: Self = Self { place: "", name: "" };
}

impl Frontend {
    /// Every class that some controller would read, since they disagree on which place wins. A Service has none.
    pub fn classes(&self) -> Vec<Class<'_>> {
        let Some(entrance) = &self.entrance else { return Vec::new() };
        let class_in = |&place: &&'static str| {
            let name =
                if place.starts_with("spec.") { entrance.class.as_deref() } else { self.annotation(place) };
            name.filter(|name| !name.is_empty()).map(|name| Class { place, name })
        };
        let mut classes: Vec<_> = entrance.kind.class_places.iter().filter_map(class_in).collect();
        if classes.is_empty() {
            classes.push(Class::NONE);
        }
        classes.extend(entrance.kind.further_class_places.iter().filter_map(class_in));
        classes
    }
}
