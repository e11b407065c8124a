//! Mistakes in `approvals`, and doubts about them.

use service_annotations_catalog::entrance_kinds;

use super::knowledge::Knowledge;
use crate::escape::Escaped;
use crate::settings::parse::{Path, hint};
use crate::settings::resolved::Settings;

pub fn check(settings: &Settings, knowledge: Knowledge, at: &Path) {
    let qualified: Vec<_> =
        entrance_kinds().iter().map(|it| it.qualified()).chain(["Service".into()]).collect();
    let kinds = || {
        let mut kinds: Vec<_> = entrance_kinds().iter().map(|it| it.kind).chain(["Service"]).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    };
    for (index, approval) in settings.approvals.iter().enumerate() {
        let at = at.index(index);
        for (field, text, what) in [
            ("namespace", approval.namespace(), "the object's namespace"),
            ("name", approval.name(), "the object's name, or a pattern such as \"www-*\""),
            ("owner", approval.owner(), "who answers for it"),
            ("reason", approval.reason(), "why it is approved"),
        ] {
            if text.trim().is_empty() {
                at.key(field).report(format_args!("is missing; every approval says {what}"));
            }
        }
        if let Some(kind) = approval.kind()
            && knowledge == Knowledge::WithCatalog
            && !qualified.iter().any(|it| approval.is_for(it))
        {
            hint::unknown("kind", kind, &kinds, &at.key("kind"));
        }
    }
}

pub fn advise(settings: &Settings, at: &Path) {
    if !settings.approvals.is_empty() && !settings.limits_exposure() {
        at.report(format_args!("have no effect, since no rule has maxExposure"));
    }
    let can_match = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.*".contains(c);
    for (index, approval) in settings.approvals.iter().enumerate() {
        for (field, pattern) in [("namespace", approval.namespace()), ("name", approval.name())] {
            if !pattern.chars().all(can_match) {
                at.index(index).key(field).report(format_args!(
                    "{} matches nothing: a name has only lower-case letters, digits, '-' and '.', and only * is special",
                    Escaped::quoted(pattern)
                ));
            }
        }
    }
}
