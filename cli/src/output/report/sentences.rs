//! The sentences at the top of a report.

use super::words::counted;
use crate::check::Summary;
use crate::report::{ApprovalState, ClusterReport, Levels, PolicyState};

/// They hold nothing that a user wrote, but for the names of known kinds and providers.
pub fn of(report: &ClusterReport) -> Vec<String> {
    let Levels { public, unknown, restricted, private } = report.exposure;
    let kinds: Vec<_> = report.kinds.iter().map(|(kind, count)| counted(*count, kind)).collect();
    let entrances = match &*kinds {
        [only] => only.clone(),
        _ => counted(public + unknown + restricted + private, "entrance"),
    };
    let verdicts = |it: &Summary| format!("{} repaired, {} denied", it.repaired, it.denied);
    let sentences = [
        Some(format!(
            "{entrances} in {}: {public} public, {unknown} unknown, {restricted} restricted, {private} private.",
            counted(report.namespaces.len(), "namespace")
        )),
        (kinds.len() > 1).then(|| format!("By kind: {}.", kinds.join(", "))),
        approvals(report),
        incomplete(report),
        not_given(report),
        report.policy.as_ref().map(|policy| in_force(policy.state).to_owned()),
        providers(report),
        report.trial.then(|| "The settings only warn. This is what they will do after that.".into()),
        Some(format!(
            "On the next write: {}. If created anew: {}.",
            verdicts(&report.next_write),
            verdicts(&report.as_new)
        )),
    ];
    sentences.into_iter().flatten().collect()
}

fn approvals(report: &ClusterReport) -> Option<String> {
    let count =
        |test: fn(ApprovalState) -> bool| report.not_private().filter(|it| test(it.approval_state)).count();
    let (all, lacking) = (count(|_| true), count(ApprovalState::is_lacking));
    let excepted = match count(|it| it == ApprovalState::NotRequired) {
        0 => String::new(),
        excepted => format!(", {excepted} admitted by the rules without approval"),
    };
    let approved = count(|it| it == ApprovalState::Approved);
    (all > 0).then(|| format!("Of the {all} that may be reached from the internet: {lacking} not approved, {approved} approved{excepted}."))
}

fn incomplete(report: &ClusterReport) -> Option<String> {
    let errors = report.errors.len() - report.unread.len();
    let unread: Vec<_> = report.unread.iter().map(|it| it.kind.as_str()).collect();
    let causes = [
        (!unread.is_empty()).then(|| format!("these kinds could not be listed: {}", unread.join(", "))),
        (errors > 0).then(|| format!("the input has {}", counted(errors, "error"))),
    ];
    let causes: Vec<_> = causes.into_iter().flatten().collect();
    (!causes.is_empty()).then(|| format!("Incomplete: {}.", causes.join("; ")))
}

fn not_given(report: &ClusterReport) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for kind in report.unseen_kinds.iter().filter(|_| report.cluster.is_none()) {
        let short = kind.rsplit('/').next().unwrap_or(kind);
        // Two groups have a Gateway, and two an IngressRoute.
        let name = if report.kinds.contains_key(short) { kind } else { short };
        names.extend((!names.contains(&name)).then_some(name));
    }
    (!names.is_empty()).then(|| {
        format!("Not in the input, so not vouched for (--cluster reads them): {}.", names.join(", "))
    })
}

fn in_force(state: PolicyState) -> &'static str {
    match state {
        PolicyState::InForce => {
            "The policy is in force: both policies are active, and their webhooks are sent all that their settings need."
        }
        PolicyState::OnlyWarns => "The policy is sent every write, but only warns.",
        PolicyState::NotInForce => "The policy is NOT in force: see the problems below.",
        PolicyState::NotDeployed => "The policy is NOT in force: it is not deployed in this cluster.",
        PolicyState::Unknown => "Whether the policy is in force is not known.",
    }
}

fn providers(report: &ClusterReport) -> Option<String> {
    if report.providers.is_empty() {
        return Some(
            "No provider of load balancers is known, so the levels are rough; list yours in the settings."
                .into(),
        );
    }
    report
        .providers_seen
        .then(|| format!("The levels go by {}, which the objects show.", report.providers.join(" and ")))
}
