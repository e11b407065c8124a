//! What a cluster's objects show: each entrance, who can really reach it, and the network that they share.
//! `init` writes that down, and `report` compares the settings with it.

mod address;
mod classes;
pub mod infrastructure;
pub mod json;
mod links;
mod object_ref;
mod outline;
pub mod pools;
mod published;
mod reading;
mod status;

pub use classes::{Class, ClassKind, Declaration, Evidence};
pub use infrastructure::Infrastructure;
use links::Links;
pub use object_ref::ObjectRef;
use outline::Outline;
pub use pools::plain_selector;
pub use reading::{ClusterReading, Unread};
use service_annotations_catalog::{EntranceKind, GoesBy, Site, entrance_kinds};
use service_annotations_policy::{Approvable, Level};
use status::Shown;

use crate::check::{Judgement, Review};
use crate::input::Resource;

/// Every entrance, in the order of their names.
pub struct Survey {
    pub entrances: Vec<Entrance>,
}

pub struct Entrance {
    pub object: ObjectRef,
    /// None for a Service.
    pub kind: Option<&'static EntranceKind>,
    has_only_generate_name: bool,
    pub outline: Outline,
    /// What the policy makes of its manifest, and why.
    pub inferred: Level,
    pub inferred_reason: String,
    /// What its status, or the objects in front of it, show.
    pub shown: Option<Shown>,
    /// The better founded of the two.
    pub level: Level,
    /// The places in the survey of the Services that serve it, or of a route's parents.
    pub fronts: Vec<usize>,
}

/// Each stage gets its traffic from the one before.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Service,
    Front,
    ListenerSet,
    Route,
}

impl Survey {
    /// The review must have changed nothing, and be under settings that declare this `site`.
    pub fn of(review: &Review, infrastructure: &Infrastructure, site: &Site) -> Self {
        let objects = review.files().iter().flat_map(|file| &file.objects);
        let entrances = objects.filter(|(resource, _)| resource.is_entrance() && !resource.is_patch);
        let mut entrances: Vec<_> =
            entrances.map(|(resource, judgement)| Entrance::of(resource, judgement)).collect();
        entrances.sort_unstable_by(|a, b| a.object.cmp(&b.object));

        let links = Links::among(&entrances);
        let fronts: Vec<_> = entrances.iter().map(|it| links.fronts_of(it)).collect();
        let reader = status::Reader::new(&entrances, infrastructure, site);
        for stage in [Stage::Service, Stage::Front, Stage::ListenerSet, Stage::Route] {
            let of_stage = entrances.iter().zip(&fronts).filter(|(it, _)| it.stage() == stage);
            let shown: Vec<_> = of_stage.map(|(it, fronts)| reader.shown(it, fronts, &entrances)).collect();
            for (entrance, shown) in entrances.iter_mut().filter(|it| it.stage() == stage).zip(shown) {
                entrance.level =
                    shown.as_ref().map_or(entrance.inferred, |it| it.outranking(entrance.inferred));
                entrance.shown = shown;
            }
        }
        entrances.iter_mut().zip(fronts).for_each(|(entrance, fronts)| entrance.fronts = fronts.all());
        Self { entrances }
    }

    pub fn not_private(&self) -> impl Iterator<Item = &Entrance> {
        self.entrances.iter().filter(|it| it.level != Level::Private)
    }

    pub fn fronts_of<'s>(&'s self, entrance: &'s Entrance) -> impl Iterator<Item = &'s Entrance> {
        entrance.fronts.iter().filter_map(|place| self.entrances.get(*place))
    }
}

impl Entrance {
    fn of(resource: &Resource, judgement: &Judgement) -> Self {
        let kind =
            entrance_kinds().iter().find(|it| it.group == resource.group() && it.kind == resource.kind);
        let (inferred, reason) = (judgement.exposure.as_ref())
            .map_or((Level::Unknown, "part of it is still to be substituted"), |it| {
                (it.level(), it.reason())
            });
        let json = serde_json::from_str(resource.well_typed_json()).unwrap_or_default();
        Self {
            object: ObjectRef::of(judgement),
            kind,
            has_only_generate_name: resource.name.is_none(),
            outline: Outline::of(json, kind, &judgement.namespace),
            inferred,
            inferred_reason: reason.to_owned(),
            shown: None,
            level: inferred,
            fronts: Vec::new(),
        }
    }

    fn stage(&self) -> Stage {
        match self.kind.map(|kind| kind.goes_by) {
            None => Stage::Service,
            Some(_) if self.object.kind.ends_with("ListenerSet") => Stage::ListenerSet,
            Some(GoesBy::ParentRefs | GoesBy::IstioGateways) => Stage::Route,
            Some(_) => Stage::Front,
        }
    }

    pub fn is_gateway(&self) -> bool {
        self.kind.is_some_and(|kind| kind.goes_by == GoesBy::GatewayClass)
    }

    /// Why it has its level.
    pub fn reason(&self) -> &str {
        self.shown
            .as_ref()
            .filter(|_| self.level != self.inferred)
            .map_or(&self.inferred_reason, |it| &it.why)
    }

    /// As `gateways` names it.
    pub fn namespace_and_name(&self) -> String {
        format!("{}/{}", self.object.namespace, self.object.name)
    }

    /// `Service`, or else `group/Kind`.
    pub fn qualified_kind(&self) -> String {
        self.kind.map_or_else(|| "Service".to_owned(), EntranceKind::qualified)
    }

    /// `kind` is its qualified one.
    pub fn approvable<'e>(&'e self, kind: &'e str) -> Approvable<'e> {
        let ObjectRef { namespace, name, .. } = &self.object;
        Approvable { kind, namespace, name, is_generate_name: self.has_only_generate_name }
    }
}
