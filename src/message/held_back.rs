//! Why a finding was not dealt with as its action says, in words.

use std::fmt::{self, Formatter};

use service_annotations_catalog::Effect;

use crate::finding::{HeldBack, Lock, Unstorable};
use crate::shown::Shown;

pub fn write_reason(out: &mut Formatter, held_back: &HeldBack) -> fmt::Result {
    match held_back {
        HeldBack::Old => out.write_str(" (only a warning: it is stored so)"),
        HeldBack::WouldExpose(Some(exposed)) => write!(out, " (not stripped: without it, {exposed})"),
HeldBack::WouldExpose(None) => out.write_str(" (not stripped: that could make the load balancer public)"),
        HeldBack::CleanupKeysEdited => out.write_str(
            " (a load balancer may still run for this Service: leave all of its keys as stored until that is gone)",
        ),
        HeldBack::Unstorable(why) => write!(out, " (not repaired: {})", match why {
            Unstorable::Key => "Kubernetes would refuse that key",
            Unstorable::LabelValue => "a label's value is at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end",
            Unstorable::OnThisType => "Kubernetes takes this annotation only on a LoadBalancer",
            Unstorable::Ranges => "Kubernetes takes only ranges such as 10.0.0.0/8 there",
            Unstorable::TooLarge => "the annotations would pass Kubernetes' limit of 256 KiB; shorten others first",
        }),
        HeldBack::ChangesRole(role) => write!(out, " (not repaired: role {} selects on it)", Shown::name(&role.name)),
        HeldBack::Locked(Lock::Cleanup) => {
            out.write_str(" (left as stored while a load balancer may still run)")
        }
        HeldBack::Locked(Lock::Immutable { rule }) => {
            write!(out, " (left as stored: rule {} makes it immutable)", Shown::name(&rule.name))
        }
        HeldBack::Locked(Lock::CreateOnly { entry, effect }) => {
            write!(out, " (or else {} would {effect})", entry.provider().title)
        }
    }
}

/// It goes before advice that is not safe to follow on a live load balancer.
pub fn write_caution(out: &mut Formatter, caution: &Lock) -> fmt::Result {
    let Lock::CreateOnly { entry, effect } = caution else { return Ok(()) };
    let title = entry.provider().title;
    match effect {
        Effect::Ignored if !entry.change.is_create_only() => {
            write!(out, "{title} would keep the last value, so first set the one that you want: ")
        }
        Effect::Disrupts => write!(out, "mending this can interrupt traffic under {title}: "),
        _ => write!(out, "{title} would {effect} if you mend this in place, so recreate the Service: "),
    }
}
