//! The settings' approvals, each with what it covers and what is the matter with it.

use serde::Serialize;
use service_annotations_policy::{Approval, Date, Level, Settings, Standing};

use crate::init::NO_OWNER;
use crate::survey::{Entrance, Survey};

/// One item of `approvals`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WrittenApproval {
    pub kind: Option<String>,
    pub namespace: String,
    pub name: String,
    pub up_to: &'static str,
    pub owner: String,
    pub reason: String,
    pub until: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct ApprovalUse {
    #[serde(flatten)]
    pub approval: WrittenApproval,
    /// How many entrances it covers.
    pub covers: usize,
    pub concerns: Vec<Concern>,
}

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Concern {
    Expired,
    EndsSoon,
    NoOwner,
    CoversNothing,
    CoversOnlyPrivate,
}

impl WrittenApproval {
    pub fn of(approval: &Approval) -> Self {
        Self {
            kind: approval.kind().map(str::to_owned),
            namespace: approval.namespace().to_owned(),
            name: approval.name().to_owned(),
            up_to: approval.up_to().name(),
            owner: approval.owner().to_owned(),
            reason: approval.reason().to_owned(),
            until: approval.until().map(|date| date.to_string()),
        }
    }
}

/// Those that cover an entrance, each with its place in the settings.
fn covering<'s>(entrance: &Entrance, settings: &'s Settings) -> Vec<(usize, &'s Approval)> {
    settings.approvals_covering(entrance.approvable(&entrance.qualified_kind()))
}

/// The one that goes high enough and ends last, or else one that does not go high enough.
pub fn best_for<'s>(entrance: &Entrance, settings: &'s Settings) -> Option<&'s Approval> {
    let approvals = covering(entrance, settings).into_iter().rev().map(|(_, approval)| approval);
    approvals.max_by_key(|it| (is_high_enough(it, entrance), it.until().unwrap_or(Date::MAX)))
}

pub fn is_high_enough(approval: &Approval, entrance: &Entrance) -> bool {
    approval.up_to() >= entrance.level.max(entrance.inferred)
}

/// An approval for one of the `unseen` kinds may well cover something.
pub fn uses(
    settings: &Settings,
    survey: &Survey,
    today: Option<Date>,
    unseen: &[String],
) -> Vec<ApprovalUse> {
    let mut counts = vec![(0, false); settings.approvals().len()];
    for entrance in &survey.entrances {
        for (place, _) in covering(entrance, settings) {
            if let Some((covers, is_needed)) = counts.get_mut(place) {
                *covers += 1;
                *is_needed |= entrance.level.max(entrance.inferred) != Level::Private;
            }
        }
    }
    let used = |(approval, (covers, is_needed)): (&Approval, (usize, bool))| {
        let is_for_unseen = approval.kind().is_some_and(|kind| unseen.iter().any(|it| it == kind));
        let concerns = [
            (Concern::Expired, approval.standing(today) == Standing::Expired),
            (Concern::EndsSoon, approval.standing(today) == Standing::EndsSoon),
            (Concern::NoOwner, approval.owner().trim().eq_ignore_ascii_case(NO_OWNER)),
            (Concern::CoversNothing, covers == 0 && !is_for_unseen),
            (Concern::CoversOnlyPrivate, covers > 0 && !is_needed),
        ];
        let concerns = concerns.into_iter().filter_map(|(concern, holds)| holds.then_some(concern)).collect();
        ApprovalUse { approval: WrittenApproval::of(approval), covers, concerns }
    };
    settings.approvals().iter().zip(counts).map(used).collect()
}
