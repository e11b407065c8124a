//! A report as sentences and tables, for the text and for Markdown.

use std::collections::HashMap;

use super::{sentences, words};
use crate::error::escape_for_terminal;
use crate::report::{ApprovalUse, ClusterReport, EntranceExposure, Levels, Task};
use crate::survey::ObjectRef;

/// A report, ready to be printed.
pub struct Page {
    pub(super) sentences: Vec<String>,
    pub(super) tables: Vec<Table>,
}

pub struct Table {
    pub title: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
    /// Its part of a screen that cannot hold all.
    pub share: usize,
}

pub enum Cell {
    Count(usize),
    /// Our own.
    Words(&'static str),
    /// It may hold what a user wrote.
    Text(String),
    /// So may these. A screen shows only the first.
    List(Vec<String>),
}

impl Page {
    /// Lays a report out.
    pub fn of(report: &ClusterReport) -> Self {
        let problems =
            words::problems(report).into_iter().map(|(what, problem)| vec![text(&what), text(&problem)]);
        let (lacking, others): (Vec<_>, Vec<_>) =
            report.not_private().partition(|it| it.approval_state.is_lacking());
        let (approved, excepted): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| it.approval.is_some());
        let namespaces = report.namespaces.iter().map(|it| {
            let Levels { public, unknown, restricted, private } = it.levels;
            [text(&it.name)]
                .into_iter()
                .chain([public, unknown, restricted, private].map(Cell::Count))
                .collect()
        });
        let findings = report
            .findings
            .iter()
            .map(|it| vec![text(&it.source), Cell::Count(it.objects), Cell::Count(it.findings)]);
        let lists = &report.worklists;
        let repaired = match lists.repaired.iter().all(|it| it.acted_on) {
            true => "Repaired on the next write",
            false => "Repaired on the next write, once `existing: enforce` is set",
        };
        let mut tables = vec![
            Table { share: 3, ..table("Problems", &["what", "problem"], problems) },
            Table { share: 3, ..entrances("Not approved", &lacking) },
            entrances("Admitted without approval", &excepted),
            entrances("Approved", &approved),
            approvals(report),
            table("Namespaces", &["namespace", "public", "unknown", "restricted", "private"], namespaces),
            table(
                "Status disagrees",
                &["object", "level", "reason"],
                report.disagreements.iter().map(disagreement),
            ),
            table("Findings by rule", &["found by", "objects", "findings"], findings),
            worklist(repaired, &lists.repaired, "repaired"),
            worklist("Needs a person", &lists.person, "denied"),
            worklist("Needs to be recreated", &lists.recreate, "denied"),
        ];
        tables.retain(|table| !table.rows.is_empty());
        Self { sentences: sentences::of(report), tables }
    }
}

fn table(title: &str, columns: &'static [&'static str], rows: impl Iterator<Item = Vec<Cell>>) -> Table {
    let rows: Vec<_> = rows.collect();
    Table { title: format!("{title} ({})", rows.len()), columns, rows, share: 1 }
}

fn entrances(title: &str, entrances: &[&EntranceExposure]) -> Table {
    let row = |it: &&EntranceExposure| {
        let at = if it.hosts.is_empty() { &it.addresses } else { &it.hosts };
        let approval = text(&words::approval(it));
        vec![
            text(&name(&it.object)),
            Cell::Words(it.level),
            list(at),
            list(&it.leads_to),
            approval,
            text(&it.reason),
        ]
    };
    table(
        title,
        &["object", "level", "hosts or addresses", "leads to", "approval", "why"],
        entrances.iter().map(row),
    )
}

fn approvals(report: &ClusterReport) -> Table {
    let mut doubtful: Vec<_> = report.approvals.iter().filter(|it| !it.concerns.is_empty()).collect();
    doubtful.sort_by_key(|it| it.concerns.first());
    let row = |ApprovalUse { approval, concerns, .. }: &ApprovalUse| {
        let concerns: Vec<_> = concerns.iter().map(|it| words::concern(*it, report)).collect();
        [
            &words::covered(approval),
            &concerns.join(", "),
            &approval.owner,
            words::end(approval),
            &approval.reason,
        ]
        .map(text)
        .into()
    };
    table(
        "Approvals to look at",
        &["approval", "concern", "owner", "until", "reason"],
        doubtful.into_iter().map(row),
    )
}

fn disagreement(it: &EntranceExposure) -> Vec<Cell> {
    let reason = format!("{}, but it reads as {}: {}", it.reason, it.inferred, it.inferred_reason);
    vec![text(&name(&it.object)), Cell::Words(it.level), text(&reason)]
}

/// Each thing to do has one row, with all the objects that need it.
fn worklist(title: &str, tasks: &[Task], action: &'static str) -> Table {
    let (mut groups, mut places) = (Vec::<(_, Vec<String>)>::new(), HashMap::new());
    for task in tasks {
        let next = match (task.acted_on, task.blocks_if_enforced) {
            (true, _) => action,
            (false, true) => "denied if enforced",
            (false, false) => "admitted",
        };
        for to_do in &task.to_do {
            let place = *places.entry((next, to_do)).or_insert(groups.len());
            groups.extend((place == groups.len()).then(|| ((next, to_do), Vec::new())));
            groups.get_mut(place).into_iter().for_each(|(_, objects)| objects.push(name(&task.object)));
        }
    }
    let rows = groups
        .into_iter()
        .map(|((next, to_do), objects)| vec![list(&objects), Cell::Words(next), text(to_do)]);
    Table {
        title: format!("{title} ({})", tasks.len()),
        ..table(title, &["objects", "next write", "to do"], rows)
    }
}

fn name(object: &ObjectRef) -> String {
    let title = object.to_string();
    title.strip_prefix("Service ").unwrap_or(&title).to_owned()
}

fn text(text: &str) -> Cell {
    Cell::Text(escape_for_terminal(text))
}

fn list(texts: &[String]) -> Cell {
    Cell::List(texts.iter().map(|it| escape_for_terminal(it)).collect())
}
