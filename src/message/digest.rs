//! The findings as a reply's text, and how much of that fits.

use crate::finding::Disposition;
use crate::report::{Outcome, Report};
use crate::shown::Shown;

/// Past 4,096 characters in all, the API server cuts every warning short. Other webhooks share that room.
const WARNING_BYTES: usize = 3_500;
const DENIAL_BYTES: usize = 16 << 10;
const AUDIT_BYTES: usize = 8 << 10;
/// Repairs share a line up to this length.
const LINE_BYTES: usize = 200;

pub struct Digest {
    pub denial: Option<String>,
    pub warnings: Vec<String>,
    /// For the audit log.
    pub repairs: Option<String>,
}

pub fn digest(reports: &[Report], namespace: &str, name: &str) -> Digest {
    let of =
        |outcome| reports.iter().filter(move |report| report.outcome() == outcome && !report.is_redundant);
    let denials = Lines::of(of(Outcome::Denied), "", DENIAL_BYTES);
    let denial = match denials.told + denials.untold {
        0 => None,
        1 => Some(denials.lines.concat()),
        count => Some(format!("{count} findings:\n- {}", denials.counting_the_rest("").join("\n- "))),
    };

    let mut warned = of(Outcome::Repaired).chain(of(Outcome::Warned)).peekable();
    let warnings = warned.peek().is_some().then(|| {
        // kubectl drops a line that it has shown before, so each names the object.
        let slash = if namespace.is_empty() { "" } else { "/" };
        let object = format!("{}{slash}{}: ", Shown::bare(namespace), Shown::bare(name));
        Lines::of(warned, &object, WARNING_BYTES - object.len()).counting_the_rest(&object)
    });
    let repairs = of(Outcome::Repaired)
        .next()
        .map(|_| Lines::of(of(Outcome::Repaired), "", AUDIT_BYTES).counting_the_rest("").join("\n"));
    Digest { denial, warnings: warnings.unwrap_or_default(), repairs }
}

/// The first lines of a list that may be too long to show.
#[derive(Default)]
struct Lines {
    lines: Vec<String>,
    // Counts of findings.
    told: usize,
    untold: usize,
}

impl Lines {
    /// One rule's or check's findings stand together, and its `message` after the last of them.
    fn of<'r>(reports: impl Iterator<Item = &'r Report<'r>>, prefix: &str, mut room: usize) -> Self {
        let source =
            |report: &Report| (report.outcome() != Outcome::Repaired, report.ruling.finding.origin.rank());
        let mut reports: Vec<_> = reports.collect();
        reports.sort_by_key(|report| source(report));
        let (mut all, mut explained) = (Self { untold: reports.len(), ..Self::default() }, Vec::new());
        for group in reports.chunk_by(|a, b| source(a) == source(b)) {
            let mut rest = group;
            while let Some((mut line, count)) = line(prefix, rest) {
                let (said, unsaid) = rest.split_at_checked(count).unwrap_or_default();
                if let Some(last) =
                    said.last().filter(|last| unsaid.is_empty() && !explained.contains(&source(last).1))
                {
                    line += &last.rules_message().to_string();
                    explained.push(source(last).1);
                }
                let Some(left) = room.checked_sub(line.len()) else { return all };
                (room, rest, all.told, all.untold) = (left, unsaid, all.told + count, all.untold - count);
                all.lines.push(line);
            }
        }
        all
    }

    fn counting_the_rest(mut self, prefix: &str) -> Vec<String> {
        self.lines.extend((self.untold > 0).then(|| format!("{prefix}and {} more", self.untold)));
        self.lines
    }
}

/// A line for the first of these findings and the repairs that fit beside it, and how many it tells of.
fn line(prefix: &str, reports: &[&Report]) -> Option<(String, usize)> {
    let is_repair = |report: &Report| {
        matches!(report.ruling.disposition, Disposition::Repaired | Disposition::WouldRepair)
    };
    let (first, others) = reports.split_first()?;
    let (mut line, mut count) = (format!("{prefix}{}{}", first.heading(), first.body()), 1);
    for next in others.iter().take_while(|next| is_repair(first) && is_repair(next)) {
        let more = format!("; {}", next.body());
        if line.len() + more.len() > LINE_BYTES {
            break;
        }
        line += &more;
        count += 1;
    }
    Some((line, count))
}
