//! A Service that is above a rule's `maxExposure`, in words.

use std::fmt::{self, Formatter};

use super::approval::write_expiry;
use crate::escape::Escaped;
use crate::exposure::{Level, Reason, Remedy};
use crate::finding::OverExposure;

const OR_APPROVAL: &str = ", or ask an administrator to approve it";

pub fn write_over_exposure(out: &mut Formatter, over_exposure: &OverExposure) -> fmt::Result {
    let OverExposure { limit, level, reason, remedy, refused, needs_recreation, expired, .. } = over_exposure;
    match level {
        Level::Unknown => write!(out, "must be {limit}, but "),
        _ => write!(out, "must be {limit}, but is {level}: "),
    }?;
    match reason {
        // The remedy names the absent key.
        Reason::Provider { provider, behaviour, cause: Some(cause), says: None }
            if cause.value.is_none() && matches!(remedy, Remedy::Set { .. }) =>
        {
            write!(out, "{} {behaviour}", provider.title)
        }
        _ => write!(out, "{reason}"),
    }?;
    if let Some(approval) = expired {
        out.write_str("; ")?;
        write_expiry(out, approval)
    } else if let Some((edit, rule)) = refused {
        let (key, rule) = (Escaped::bare(&edit.key), Escaped::name(&rule.name));
        write!(
            out,
            "; it needs annotation {key}, which rule {rule} forbids: the two conflict, which an administrator must settle"
        )
    } else if let Some(objection) = over_exposure.edit_to_undo() {
        write!(out, "; {objection}")
    } else if matches!(remedy, Remedy::LeaveWay { .. }) {
        write!(out, "; {remedy}")
    } else if *needs_recreation {
        write!(
            out,
            "; the live load balancer cannot change, so recreate the Service, and {remedy}{OR_APPROVAL}"
        )
    } else {
        write!(out, "; {remedy}{OR_APPROVAL}")
    }
}
