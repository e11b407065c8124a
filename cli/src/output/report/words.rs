//! How every format of the report words the same thing.

use crate::report::{ApprovalState, ClusterReport, Concern, EntranceExposure, WrittenApproval};

pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix("xy") {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}xies"),
        None if noun.ends_with('s') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

/// Such as `Ingress shop/www-*`.
pub fn covered(WrittenApproval { kind, namespace, name, .. }: &WrittenApproval) -> String {
    format!("{}{namespace}/{name}", kind.as_ref().map(|kind| format!("{kind} ")).unwrap_or_default())
}

pub fn end(approval: &WrittenApproval) -> &str {
    approval.until.as_deref().unwrap_or("no end")
}

/// Its owner, end and reason, or that it has none.
pub fn approval(entrance: &EntranceExposure) -> String {
    match (entrance.approval_state, &entrance.approval) {
        (ApprovalState::NotRequired, _) => "none; no rule asks for one".to_owned(),
        (_, None) => "none".to_owned(),
        (ApprovalState::Expired, Some(it)) => {
            format!("expired after {}: {}, {}", end(it), it.owner, it.reason)
        }
        (ApprovalState::TooLow, Some(it)) => format!("only up to {}: {}, {}", it.up_to, it.owner, it.reason),
        (_, Some(it)) => match &it.until {
            Some(until) => format!("{}, until {until}: {}", it.owner, it.reason),
            None => format!("{}, with no end: {}", it.owner, it.reason),
        },
    }
}

pub fn concern(concern: Concern, report: &ClusterReport) -> &'static str {
    match concern {
        Concern::Expired => "has expired",
        Concern::EndsSoon => "ends soon",
        Concern::NoOwner => "has no owner yet",
        Concern::CoversNothing if report.unseen_kinds.is_empty() => "covers nothing",
        Concern::CoversNothing => "covers nothing that was seen",
        Concern::CoversOnlyPrivate => "covers only private entrances",
    }
}

/// What keeps the policy from doing its job, each with its subject.
pub fn problems(report: &ClusterReport) -> Vec<(String, String)> {
    let of_policy = report.policy.iter().flat_map(|it| it.problems.iter().chain(&it.cautions));
    let of_network = report.contradictions.iter().map(|it| {
        (
            format!("{}: {}", it.setting, if it.name.is_empty() { "\"\"" } else { &it.name }),
            it.message.clone(),
        )
    });
    let of_gateways = report.unapproved_gateway_services.iter().map(|it| {
        let problem = format!(
            "is approved, but its {} is not, and would be denied or made private if made again",
            it.service
        );
        (it.gateway.to_string(), problem)
    });
    of_policy.map(|it| ("the policy".to_owned(), it.clone())).chain(of_network).chain(of_gateways).collect()
}
