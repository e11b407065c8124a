//! How much of the prose fits in a reply.

use crate::report::{Outcome, Report};

/// Past 4,096 characters in all, the API server cuts every warning short. Other webhooks share that room.
const WARNING_BYTES: usize = 3_500;
const DENIAL_BYTES: usize = 16 << 10;
const AUDIT_BYTES: usize = 8 << 10;

pub struct Digest {
    pub denial: Option<String>,
    pub warnings: Vec<String>,
    /// For the audit log.
    pub repairs: Option<String>,
}

pub fn digest(reports: &[Report]) -> Digest {
    let worded = |outcome, room| Lines::of(reports.iter().filter(|report| report.outcome() == outcome), room);

    let denials = worded(Outcome::Denied, DENIAL_BYTES);
    let denial = match denials.total {
        0 => None,
        1 => Some(denials.shown.concat()),
        count => Some(format!("{count} findings:\n- {}", denials.counting_the_rest().join("\n- "))),
    };

    let repairs = worded(Outcome::Repaired, AUDIT_BYTES);
    let audit = (repairs.total > 0).then(|| repairs.joined());
    let mut warnings = repairs.within(WARNING_BYTES);
    let others =
        worded(Outcome::Warned, if warnings.is_whole() { WARNING_BYTES - warnings.bytes() } else { 0 });
    warnings.total += others.total;
    warnings.shown.extend(others.shown);
    Digest { denial, warnings: warnings.counting_the_rest(), repairs: audit }
}

/// The first lines of a list that may be too long to show.
struct Lines {
    shown: Vec<String>,
    total: usize,
}

impl Lines {
    fn of<'r>(reports: impl Iterator<Item = &'r Report<'r>> + Clone, room: usize) -> Self {
        Self { total: reports.clone().count(), shown: fitting(reports.map(Report::to_string), room) }
    }

    fn within(self, room: usize) -> Self {
        Self { shown: fitting(self.shown.into_iter(), room), total: self.total }
    }

    fn bytes(&self) -> usize {
        self.shown.iter().map(String::len).sum()
    }

    fn is_whole(&self) -> bool {
        self.shown.len() == self.total
    }

    fn rest(&self) -> Option<String> {
        (!self.is_whole()).then(|| format!("and {} more", self.total - self.shown.len()))
    }

    fn counting_the_rest(mut self) -> Vec<String> {
        self.shown.extend(self.rest());
        self.shown
    }

    fn joined(&self) -> String {
        self.shown.join("\n") + &self.rest().map(|rest| format!("\n{rest}")).unwrap_or_default()
    }
}

fn fitting(lines: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    lines.take_while(|line| room.checked_sub(line.len()).inspect(|left| room = *left).is_some()).collect()
}
