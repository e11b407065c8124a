//! What the safeguards add to a message: why the policy did not make the edit, and what it would do to a load balancer.

use service_annotations_catalog::Effect;

use super::parts::Message;
use crate::escape::Escaped;
use crate::exposure::{Exposed, Level};
use crate::finding::{Exposing, Lock, NotRepaired, Problem, ResolvedFinding, Unstorable};
use crate::verdict::Report;

pub fn qualify(report: &Report, mut message: Message) -> Message {
    let ResolvedFinding { finding, not_repaired, caution, opposed_by, .. } = &report.resolved;
    let fix = message.fix.clone().unwrap_or_default();
    // Undoing an edit leads back to what runs, so it needs no caution.
    let is_undone = matches!(finding.problem, Problem::UnsafeUpdate(_));
    message.caution = caution.as_ref().filter(|_| !is_undone).map(|lock| of_lock(report, lock));
    if report.is_old() && !matches!(not_repaired, Some(NotRepaired::Locked(Lock::Cleanup))) {
        message.leniency = Some("This is not new, so it is only a warning");
    }
    message = match not_repaired {
        None | Some(NotRepaired::Existing) => message,
        // Its problem gives the lock as the reason.
        Some(NotRepaired::Locked(_)) if matches!(finding.problem, Problem::NotAsStored) => message,
        Some(NotRepaired::Locked(lock)) => Message { caution: Some(of_lock(report, lock)), ..message },
        Some(NotRepaired::CleanupKeysEdited) => message.fix(format!(
            "leave all of the load balancer's annotations as they were until its finalizer is gone, and then {fix}"
        )),
        Some(NotRepaired::WouldExpose(exposing)) => message
            .with_problem(|problem| format!("{problem}, but without it {}", without_the_key(exposing)))
            .fix(format!("keep the load balancer closed in another way, and then {fix}")),
        Some(NotRepaired::Unstorable(why)) => unstorable(&finding.problem, *why, message),
        Some(NotRepaired::ChangesRole(role)) => message.with_problem(|problem| {
            format!("{problem}, and a repair would change which rules apply (by the role {})", Escaped::name(&role.name))
        }),
    };
    match opposed_by {
        Some(rule) => message.fix(format!(
            "an administrator must settle a conflict, since this rule wants you to {fix}, and rule {} forbids that",
            Escaped::name(&rule.name)
        )),
        None => message,
    }
}

/// The usual fix is the edit that Kubernetes refuses, so there is another.
fn unstorable(problem: &Problem, why: Unstorable, message: Message) -> Message {
    let refusal = match why {
        Unstorable::Key => "would refuse that key",
        Unstorable::LabelValue => {
            "would refuse the rule's value (a label has at most 63 letters, digits, '-', '_' or '.', and a letter or digit at each end)"
        }
        Unstorable::OnThisType => "takes this annotation only on a LoadBalancer",
        Unstorable::Ranges => "would refuse the rule's value, which is no list of ranges such as 10.0.0.0/8",
        Unstorable::TooLarge => "allows only 256 KiB of annotations, which leaves no room",
    };
    let fix = match (why, problem) {
        (Unstorable::TooLarge, _) => "shorten other annotations",
        (Unstorable::LabelValue | Unstorable::Ranges, Problem::LacksDefault { .. }) => {
            "add it with a value of your own"
        }
        _ => "an administrator must correct the rule",
    };
    message.with_problem(|problem| format!("{problem}, but Kubernetes {refusal}")).fix(fix)
}

/// What following the fix would do.
fn of_lock(report: &Report, lock: &Lock) -> String {
    let kind = report.kind();
    match lock {
        Lock::Cleanup => {
            "wait until the load balancer is deleted, since its controller still needs this annotation"
                .to_owned()
        }
        Lock::Immutable { rule } => {
            format!(
                "rule {} makes it immutable, so you must recreate the {kind} for that",
                Escaped::name(&rule.name)
            )
        }
        Lock::CreateOnly { entry, effect } => match effect {
            Effect::Ignored if !entry.change.is_create_only() => {
                "the load balancer keeps the last value that it was given, so first set the one that you want"
                    .to_owned()
            }
            Effect::Disrupts => "that edit can interrupt traffic".to_owned(),
            Effect::Ignored | Effect::Refused | Effect::Unknown => {
                format!("a running load balancer may not take that edit, so recreate the {kind}")
            }
            _ => format!("that edit would {effect}, so plan to recreate the {kind}"),
        },
    }
}

/// Why a key must stay as it is stored, with a comma before it.
pub fn lock_reason(report: &Report) -> String {
    match &report.resolved.not_repaired {
        Some(NotRepaired::Locked(Lock::Cleanup)) => ", since the load balancer is not deleted yet".to_owned(),
        Some(NotRepaired::Locked(Lock::Immutable { rule })) => {
            format!(", since rule {} makes it immutable", Escaped::name(&rule.name))
        }
        Some(NotRepaired::Locked(Lock::CreateOnly { entry, effect })) => {
            format!(", since {} would otherwise {effect}", entry.provider().title)
        }
        _ => String::new(),
    }
}

fn without_the_key(exposing: &Exposing) -> String {
    let Exposing::RaisesLevel(Exposed { provider, from, to, .. }) = exposing else {
        return "the load balancer could become public".to_owned();
    };
    let title = provider.title;
    match (*from, *to) {
        (None, _) => format!("{title} would take over the Service and make it public"),
        (Some(from), to) if from == to => format!("{title} would open the load balancer further"),
        (Some(_), Level::Unknown) => format!("{title} might make the load balancer public"),
        (Some(Level::Private), _) => format!("{title} would give the load balancer a public address"),
        (Some(_), _) => format!("{title} would let anyone in"),
    }
}
