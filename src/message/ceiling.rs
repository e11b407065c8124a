//! A Service that is above a rule's `maxExposure`, in words.

use std::fmt::{self, Formatter};

use crate::exposure::{Level, Worsening};
use crate::finding::Excess;
use crate::shown::Shown;

pub fn write_excess(out: &mut Formatter, excess: &Excess) -> fmt::Result {
    let Excess { ceiling, level, reason, cure, worsening, refused, needs_recreation } = excess;
    match level {
        Level::Unknown => write!(out, "must be {ceiling}, but {reason}"),
        _ => write!(out, "must be {ceiling}, but is {level}: {reason}"),
    }?;
    match (refused, worsening) {
        (Some((edit, rule)), _) => write!(
            out,
            "; it needs annotation {}, which rule {} forbids: the two conflict, which an administrator must settle",
            Shown::bare(&edit.key),
            Shown::name(&rule.name)
        ),
        (None, Some(worsening @ (Worsening::Raises { .. } | Worsening::EditsUnsettled { .. }))) => {
            write!(out, "; {worsening}: undo that")
        }
        (None, None) if *needs_recreation => {
            write!(out, "; the live load balancer cannot change, so recreate the Service, and {cure}")
        }
        (None, _) => write!(out, "; {cure}"),
    }
}
