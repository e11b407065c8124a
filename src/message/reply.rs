//! The findings as a reply's text, and how much of that fits.

use super::repairs;
use crate::escape::Escaped;
use crate::verdict::{Location, Outcome, Report};

/// Past 4,096 characters in all, the API server cuts every warning short. Other webhooks share that room.
const WARNING_BYTES: usize = 3_500;
const DENIAL_BYTES: usize = 16 << 10;
const AUDIT_BYTES: usize = 8 << 10;
/// Repairs share a line while their own words are no longer than this.
const SHARED_BYTES: usize = 150;

#[derive(Default)]
pub struct ReplyText {
    pub denial: Option<String>,
    pub warnings: Vec<String>,
    /// For the audit log.
    pub repairs: Option<String>,
}

pub fn reply_text(reports: &[Report], namespace: &str, name: &str) -> ReplyText {
    let Some(sort) = reports.first().map(Report::sort) else { return ReplyText::default() };
    let slash = if namespace.is_empty() { "" } else { "/" };
    let name = format!("{}{slash}{}", Escaped::bare(namespace), Escaped::bare(name));
    let of = |outcome| -> Vec<_> {
        let mut alike: Vec<_> =
            reports.iter().filter(|it| it.outcome() == outcome && !it.is_redundant).collect();
        alike.sort_by_key(|report| report.resolved.finding.origin.rank());
        alike
    };
    let (denied, repaired) = (of(Outcome::Denied), of(Outcome::Repaired));

    let denial = match denied.len() {
        0 => None,
        1 => Some(lines(&denied, Some(&name), DENIAL_BYTES).concat()),
        count => Some(format!(
            "{sort} {name} has {count} problems:\n- {}",
            lines(&denied, None, DENIAL_BYTES).join("\n- ")
        )),
    };
    let repairs = (!repaired.is_empty()).then(|| lines(&repaired, None, AUDIT_BYTES).join("\n"));
    // kubectl drops a line that it has shown before, so each warning names the object.
    let warnings = lines(&[repaired, of(Outcome::Warned)].concat(), Some(&name), WARNING_BYTES);
    ReplyText { denial, warnings, repairs }
}

/// The lines that fit, and then the count of the rest. A rule's `message` stands after the last of its findings.
fn lines(mut reports: &[&Report], name: Option<&str>, mut room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some((first, others)) = reports.split_first() {
        let is_alike = |next: &&&Report| {
            next.resolved.finding.origin.rank() == first.resolved.finding.origin.rank()
                && next.outcome() == first.outcome()
        };
        let is_edit = |report: &Report| report.is_repair() && report.location() != Location::Object;
        let (mut message, mut rest) = (first.message(), others);
        while let Some(next) = rest.first().filter(|next| is_alike(next) && is_edit(first) && is_edit(next)) {
            let shared = format!("{}; {}", message.problem, repairs::action(next));
            if shared.len() > SHARED_BYTES {
                break;
            }
            (message.problem, rest) = (shared, rest.get(1..).unwrap_or_default());
        }
        let is_last = rest.first().filter(is_alike).is_none();
        let line = message.text(&first.sort(), name) + &first.signature(is_last);
        let Some(left) = room.checked_sub(line.len() + "\n- ".len()) else {
            let object = name.map(|name| format!("{} {name}: ", first.sort())).unwrap_or_default();
            lines.push(format!("{object}and {} more", reports.len()));
            break;
        };
        lines.push(line);
        (room, reports) = (left, rest);
    }
    lines
}
