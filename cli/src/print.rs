//! Judgements as text.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::judgement::{Change, Judgement, Operation, Outcome};

const MAX_VALUE_CHARS: usize = 200;
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
const QUIET: Style = Style::new().dimmed();

/// Text with nothing left in it that a terminal would act on.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, ' '..='~') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    shown
}

/// Prints judgements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Printer {
    /// Use colour.
    pub colour: bool,
    /// Give a repair's reason beside its line of the diff, in place of the whole finding.
    pub brief: bool,
}

impl Printer {
    /// With colour if the stream is a terminal, unless `NO_COLOR` is set.
    pub fn for_stream(stream: &impl IsTerminal) -> Self {
        Self {
            colour: stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty()),
            brief: false,
        }
    }

    fn paint(self, style: Style, text: impl Display) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    /// Prints one object.
    pub fn print(self, out: &mut dyn Write, judgement: &Judgement) -> io::Result<()> {
        let Judgement { file, line, kind, namespace, name, roles, findings, changes, .. } = judgement;
        let verdict = match (judgement.admitted, changes.is_empty()) {
            (false, _) => self.paint(BAD.bold(), "denied"),
            (true, false) => self.paint(DOUBTFUL.bold(), "repaired"),
            (true, true) => self.paint(GOOD, "unchanged"),
        };
        let place = self.paint(QUIET, inert(&format!("{file}:{line}:")));
        let object = self.paint(Style::new().bold(), inert(&format!("{kind} {namespace}/{name}")));
        let roles = if roles.is_empty() { String::new() } else { inert(&format!(" ({})", roles.join(", "))) };
        let operation = if judgement.operation == Operation::Update { "update " } else { "" };
        writeln!(out, "{place} {object}{roles}: {operation}{verdict}")?;

        for finding in findings {
            let label = match finding.outcome {
                Outcome::Repaired if self.brief => continue,
                Outcome::Repaired => self.paint(DOUBTFUL, "repair:"),
                Outcome::Denied => self.paint(BAD, "denial:"),
                Outcome::Warned => self.paint(DOUBTFUL, "warning:"),
            };
            writeln!(out, "  {label} {}", finding.message)?;
        }
        changes.iter().try_for_each(|change| self.print_change(out, judgement, change))
    }

    fn print_change(self, out: &mut dyn Write, judgement: &Judgement, change: &Change) -> io::Result<()> {
        let repair = judgement.findings.iter().find(|it| {
            self.brief && it.outcome == Outcome::Repaired && it.field == change.field && it.key == change.key
        });
        let reason = repair
            .and_then(|it| it.message.split_once(" ("))
            .map(|(source, _)| self.paint(QUIET, format!("  # {source}")));
        for (sign, style, value) in [('-', BAD, &change.before), ('+', GOOD, &change.after)] {
            let Some(value) = value else { continue };
            let shown: String = value.chars().take(MAX_VALUE_CHARS).collect();
            let cut = if shown.len() < value.len() { "..." } else { "" };
            let line = format!(
                "{sign} {} {}: {shown:?}{cut}",
                change.field.trim_end_matches('s'),
                inert(&change.key)
            );
            writeln!(out, "  {}{}", self.paint(style, line), reason.as_deref().unwrap_or_default())?;
        }
        Ok(())
    }
}
