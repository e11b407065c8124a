//! An entrance as the report shows it: who can reach it, where it leads, and who has approved that.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use service_annotations_policy::{Date, Level, Settings, Standing};

use super::approvals::{WrittenApproval, best_for, is_high_enough};
use crate::survey::{Entrance, ObjectRef, Survey};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EntranceExposure {
    #[serde(flatten)]
    pub object: ObjectRef,
    /// The level that its `status` or the objects in front of it show, or else the inferred one.
    pub level: &'static str,
    pub reason: String,
    /// The level by its manifest alone.
    pub inferred: &'static str,
    pub inferred_reason: String,
    pub classes: Vec<String>,
    pub hosts: Vec<String>,
    pub addresses: Vec<String>,
    /// The entrances that pass traffic to it, and are not private.
    pub through: Vec<String>,
    /// The entrances that it passes traffic to, or else its backends.
    pub leads_to: Vec<String>,
    pub approval_state: ApprovalState,
    pub approval: Option<WrittenApproval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ApprovalState {
    Approved,
    Expired,
    /// It is approved only up to `restricted`, and is above that.
    TooLow,
    /// It has none, and no rule asks for one: a role excepts it, or the limit is high enough.
    NotRequired,
    #[serde(rename = "none")]
    Missing,
}

pub struct Describer<'d> {
    survey: &'d Survey,
    settings: &'d Settings,
    today: Option<Date>,
    /// Those that the rules admit above `private`.
    admitted: &'d BTreeSet<ObjectRef>,
    behind: HashMap<*const Entrance, Vec<&'d Entrance>>,
}

impl<'d> Describer<'d> {
    pub fn new(
        survey: &'d Survey,
        settings: &'d Settings,
        today: Option<Date>,
        admitted: &'d BTreeSet<ObjectRef>,
    ) -> Self {
        let mut behind: HashMap<_, Vec<_>> = HashMap::new();
        for entrance in &survey.entrances {
            survey
                .fronts_of(entrance)
                .for_each(|front| behind.entry(std::ptr::from_ref(front)).or_default().push(entrance));
        }
        Self { survey, settings, today, admitted, behind }
    }

    pub fn describe(&self, entrance: &Entrance) -> EntranceExposure {
        let outline = &entrance.outline;
        let title = |it: &Entrance| it.object.to_string();
        let external_ips = outline.service.iter().flat_map(|it| &it.external_ips);
        let behind = self.behind.get(&std::ptr::from_ref(entrance));
        EntranceExposure {
            object: entrance.object.clone(),
            level: entrance.level.name(),
            reason: entrance.reason().to_owned(),
            inferred: entrance.inferred.name(),
            inferred_reason: entrance.inferred_reason.clone(),
            classes: entrance.class_names().into_iter().map(str::to_owned).collect(),
            hosts: outline.hosts.clone(),
            addresses: outline.addresses.iter().chain(external_ips).cloned().collect(),
            through: self
                .survey
                .fronts_of(entrance)
                .filter(|it| it.level != Level::Private)
                .map(title)
                .collect(),
            leads_to: behind
                .map_or_else(|| outline.backends.clone(), |all| all.iter().copied().map(title).collect()),
            approval_state: self.approval_state(entrance),
            approval: best_for(entrance, self.settings).map(WrittenApproval::of),
        }
    }

    fn approval_state(&self, entrance: &Entrance) -> ApprovalState {
        match best_for(entrance, self.settings) {
            Some(it) if it.standing(self.today) == Standing::Expired => ApprovalState::Expired,
            Some(it) if !is_high_enough(it, entrance) => ApprovalState::TooLow,
            Some(_) => ApprovalState::Approved,
            None if entrance.level == Level::Private || self.admitted.contains(&entrance.object) => {
                ApprovalState::NotRequired
            }
            None => ApprovalState::Missing,
        }
    }

    /// The approved Gateways whose Services are not: the Gateway's controller could not make those again.
    pub fn unapproved_gateway_services(&self) -> Vec<GatewayService> {
        let is_approved =
            |it: &&Entrance| it.is_gateway() && self.approval_state(it) == ApprovalState::Approved;
        let pairs = self.survey.not_private().filter(is_approved).flat_map(|gateway| {
            let services = self.survey.fronts_of(gateway).filter(|it| self.approval_state(it).is_lacking());
            services.map(|service| GatewayService {
                gateway: gateway.object.clone(),
                service: service.object.clone(),
            })
        });
        pairs.collect()
    }
}

impl ApprovalState {
    /// Whether somebody must still approve the entrance.
    pub fn is_lacking(self) -> bool {
        !matches!(self, Self::Approved | Self::NotRequired)
    }
}

#[derive(Debug, Serialize)]
pub struct GatewayService {
    pub gateway: ObjectRef,
    pub service: ObjectRef,
}
