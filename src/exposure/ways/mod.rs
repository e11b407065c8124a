//! The ways in that no provider's table decides: a class, a parent, node ports. Each has the level that the settings
//! or the catalog declare, and is `unknown` if neither does.

mod gateway;
mod ingress;
mod route;
mod service;

use std::collections::BTreeMap;

use service_annotations_catalog::{
    Address, Class, DeclaredClass, Frontend, GoesBy, Parent, Providers, fixed_classes,
};
use smol_str::SmolStr;

use super::level::Level;
use super::provider::ProviderExposure;
use super::reason::Cause;
pub use gateway::{is_repair, reads_only_its_class};
pub use route::approved_parents;
pub use service::has_declared_class;

/// A message suggests no more private classes, pools or Gateways than this.
pub const MAX_SUGGESTED: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    pub level: Level,
    pub through: Through,
    /// The annotation or field that asks for it. It may move, and stay the same way.
    pub place: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Through {
    /// Every object of this kind is public.
    Kind(&'static str),
    /// A field that cannot be read.
    Unreadable,
    /// The name is empty for no class.
    Class {
        setting: ClassSetting,
        name: SmolStr,
    },
    /// A Gateway's own entry in `gateways`, as `namespace/name`.
    Entry(SmolStr),
    /// An address that it asks for.
    Address(SmolStr),
    /// The name of a Gateway's own parameters.
    Parameters(SmolStr),
    /// An annotation that bears on the address.
    Key {
        key: SmolStr,
        value: SmolStr,
    },
    /// With its namespace filled in.
    Parent(Parent),
    NodePorts,
}

/// Where the settings declare a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassSetting {
    Ingress,
    Gateway,
    LoadBalancer,
}

pub fn ways(listed: Providers, frontend: &Frontend) -> Vec<Way> {
    let Some(entrance) = &frontend.entrance else { return service::ways(listed, frontend) };
    let mut ways = match entrance.kind.goes_by {
        GoesBy::Providers | GoesBy::DeclaredClass => ingress::ways(listed, frontend),
        GoesBy::GatewayClass => gateway::ways(listed, frontend, entrance),
        GoesBy::ParentRefs | GoesBy::IstioGateways => route::ways(frontend, entrance),
        GoesBy::Nothing => {
            vec![Way { level: Level::Public, through: Through::Kind(entrance.kind.kind), place: "kind" }]
        }
    };
    ways.extend(entrance.unreadable.map(|place| Way {
        level: Level::Unknown,
        through: Through::Unreadable,
        place,
    }));
    ways
}

impl Way {
    /// The worse of what the settings and the catalog say counts.
    fn of_class(
        setting: ClassSetting,
        class: Class,
        declared: Option<Address>,
        fixed: Option<Address>,
    ) -> Self {
        let level = declared.into_iter().chain(fixed).map(Level::of).max().unwrap_or(Level::Unknown);
        Self { level, through: Through::Class { setting, name: class.name.into() }, place: class.place }
    }

    /// The key that asks a provider for an address which the class would not give. Whether ranges hold there is not known.
    fn beyond_its_class(exposure: &ProviderExposure, frontend: &Frontend) -> Option<Self> {
        let is_key = |cause: &Cause| !exposure.address.is_by_default() && !cause.name.starts_with("spec.");
        let Cause { name, value } = exposure.address_cause(frontend).filter(is_key)?;
        let through = Through::Key { key: name.into(), value: value?.into() };
        Some(Self { level: exposure.level.max(Level::Unknown), through, place: "metadata.annotations" })
    }

    /// Some private classes or Gateways that the author could use instead.
    pub fn alternatives(&self, listed: Providers, frontend: &Frontend) -> Vec<SmolStr> {
        let site = &frontend.site;
        let private = |declared: &BTreeMap<SmolStr, Address>| {
            let names =
                declared.iter().filter(|(_, it)| **it == Address::Private).map(|(name, _)| name.clone());
            names.take(MAX_SUGGESTED).collect::<Vec<_>>()
        };
        match self.through {
            // Istio's Gateway and OpenShift's Route have nowhere to name one.
            Through::Class { .. }
                if frontend.entrance.as_ref().is_some_and(|it| it.kind.class_places.is_empty()) =>
            {
                Vec::new()
            }
            Through::Class { setting: ClassSetting::Ingress, .. } => {
                let classes = site.ingress_classes.iter().filter(|(name, _)| !name.is_empty());
                let private = classes.filter(|(_, it)| **it == DeclaredClass::Has(Address::Private));
                private.map(|(name, _)| name.clone()).take(MAX_SUGGESTED).collect()
            }
            Through::Class { setting: ClassSetting::Gateway, .. } => {
                let is_on_gke = Providers::named("gke").is_some_and(|gke| listed.overlaps(gke));
                let of_gke = fixed_classes()
                    .iter()
                    .filter(|it| is_on_gke && it.is_final && it.address == Address::Private);
                let of_gke = of_gke.filter_map(|it| it.names.first().copied()).map(SmolStr::from);
                private(&site.gateway_classes).into_iter().chain(of_gke).collect()
            }
            Through::Class { setting: ClassSetting::LoadBalancer, .. } => {
                private(&site.load_balancer_classes)
            }
            Through::Parent(_) => private(&site.gateways),
            _ => Vec::new(),
        }
    }
}
