//! An entrance that is above a rule's `maxExposure`.

use super::parts::Message;
use super::{approval, objection, remedy};
use crate::escape::Escaped;
use crate::exposure::{Advice, Cause, Level, Objection, Opening, Reason, Remedy};
use crate::finding::OverExposure;
use crate::verdict::Report;

pub fn message(report: &Report, over_exposure: &OverExposure) -> Message {
    let OverExposure { limit, reason, expired, .. } = over_exposure;
    let (found, by_author) = match (&over_exposure.refused, over_exposure.edit_to_undo()) {
        (Some((edit, rule)), _) => {
            let (key, rule) = (Escaped::bare(&edit.key), Escaped::name(&rule.name));
            return Message::of_object(format!(
                "{}, but that needs annotation {key}, which rule {rule} forbids",
                demand(*limit)
            ))
            .fix("an administrator must settle that conflict");
        }
        // No limit or approval has a part in this one.
        (_, Some(objection @ Objection::Hides { .. })) => return objection::message(report, objection),
        (_, Some(objection)) => opened_further(report, reason, objection),
        (_, None) => as_it_stands(report, over_exposure),
    };
    let lapse = expired.map(|it| format!(", and {}", approval::expiry(it))).unwrap_or_default();
    let message = Message::of_object(format!("{}, but {found}{lapse}", demand(*limit)));
    let by_others = match (expired, remedy::by_administrator(reason)) {
        (Some(approval), _) => approval::renewal(approval),
        (None, Some(step)) => format!("ask an administrator to approve it or to {step}"),
        // Every write of an old load balancer gets this warning, which its caution makes long already.
        _ if report.is_old() && report.resolved.caution.is_some() => {
            return Message { fix: by_author, ..message };
        }
        // Some of the catalog's remedies name the administrator already.
        _ if by_author.as_ref().is_some_and(|it| it.contains("administrator")) => {
            "ask for an approval".to_owned()
        }
        (None, None) => "ask an administrator to approve it".to_owned(),
    };
    message.fix(by_author.map_or_else(|| by_others.clone(), |edit| format!("{edit}, or {by_others}")))
}

fn demand(limit: Level) -> &'static str {
    if limit == Level::Private { "must be private" } else { "may be open only to listed callers" }
}

/// What is wrong, and what the author can do, where it was above the limit before this update.
fn opened_further(report: &Report, reason: &Reason, objection: &Objection) -> (String, Option<String>) {
    let Message { problem, fix, .. } = objection::message(report, objection);
    let reason = match objection {
        // These say why it is open.
        Objection::Opens { opening: Opening::Way(_) | Opening::ExternalIp { .. }, .. } => {
            return (problem, fix);
        }
        Objection::Opens { advice: Advice::Undo, .. } => {
            without_cause_if(reason, |cause| cause.value.is_none() || problem.contains(&cause.name))
        }
        // Its own explanation is long enough.
        _ => without_cause_if(reason, |_| true),
    };
    (format!("{reason}, and {problem}"), fix)
}

/// The same, where the update is not at fault, or there is none.
fn as_it_stands(report: &Report, over_exposure: &OverExposure) -> (String, Option<String>) {
    let OverExposure { reason, remedy, needs_recreation, .. } = over_exposure;
    // The remedy names the keys that are absent.
    let is_in_remedy = |cause: &Cause| cause.value.is_none() && matches!(remedy, Remedy::Edit { .. });
    let found = without_cause_if(reason, is_in_remedy).to_string();
    let recreation =
        if *needs_recreation { format!(", then recreate the {}", report.kind()) } else { String::new() };
    let edit = remedy::by_author(remedy, &found).map(|edit| edit + &recreation);
    (found, edit)
}

fn without_cause_if(reason: &Reason, is_needless: impl Fn(&Cause) -> bool) -> Reason {
    let mut reason = reason.clone();
    if let Reason::Provider { cause, says, .. } = &mut reason
        && cause.take_if(|cause| is_needless(cause)).is_some_and(|cause| cause.value.is_some())
    {
        // It explains the cause.
        *says = None;
    }
    reason
}
