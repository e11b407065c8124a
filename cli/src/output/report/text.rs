//! A page for a terminal.

use std::io::{self, Write};

use super::page::{Cell, Page, Table};

const SCREEN_LINES: usize = 50;
const SCREEN_COLUMNS: usize = 160;
/// On a screen, a list's first item is cut to this, so that the columns after it are seen.
const ITEM_COLUMNS: usize = 28;
const CUT: &str = "...";

/// Writes as much as fits a screen, or `all`.
pub fn write(out: &mut dyn Write, page: &Page, all: bool) -> io::Result<()> {
    let fitting = |most| Some(lines(page, Some(most))).filter(|lines| lines.len() < SCREEN_LINES);
    let lines = match all {
        true => lines(page, None),
        false => (1..SCREEN_LINES).rev().find_map(fitting).unwrap_or_else(|| lines(page, Some(0))),
    };
    lines
        .into_iter()
        .try_for_each(|line| writeln!(out, "{}", if all { line } else { cut(&line, SCREEN_COLUMNS) }))
}

fn cut(text: &str, columns: usize) -> String {
    match text.chars().count() <= columns {
        true => text.to_owned(),
        false => format!("{text:.width$}{CUT}", width = columns - CUT.len()),
    }
}

/// With at most so many rows for each share of a table.
fn lines(page: &Page, most: Option<usize>) -> Vec<String> {
    let mut lines: Vec<_> = page.sentences.iter().flat_map(|sentence| wrapped(sentence)).collect();
    for table in &page.tables {
        let shown = most.map_or(usize::MAX, |most| most * table.share).min(table.rows.len());
        let rows = table.rows.get(..shown).unwrap_or_default();
        let has_long_list =
            || rows.iter().flatten().any(|cell| matches!(cell, Cell::List(it) if it.len() > 1));
        let note = match most {
            Some(_) if shown == 0 => ": --all lists them".to_owned(),
            Some(_) if shown < table.rows.len() => format!(": the first {shown}; --all lists all"),
            Some(_) if has_long_list() => ": --all lists all".to_owned(),
            _ => String::new(),
        };
        lines.extend([String::new(), format!("{}{note}", table.title)]);
        lines.extend(aligned(table, rows, most.is_none()));
    }
    lines
}

fn wrapped(sentence: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < SCREEN_COLUMNS => line.extend([" ", word]),
            Some(_) => lines.push(format!("  {word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

fn aligned(table: &Table, rows: &[Vec<Cell>], is_whole: bool) -> Vec<String> {
    let Some(first) = rows.first() else { return Vec::new() };
    let is_count: Vec<_> = first.iter().map(|cell| matches!(cell, Cell::Count(_))).collect();
    let header = table.columns.iter().map(|it| (*it).to_owned()).collect();
    let rows: Vec<Vec<String>> =
        [header].into_iter().chain(rows.iter().flat_map(|row| spread(row, is_whole))).collect();
    let width = |column: usize| {
        let widest = rows.iter().filter_map(|row| row.get(column)).map(|it| it.chars().count()).max();
        widest.unwrap_or(0).min(SCREEN_COLUMNS / 3)
    };
    let widths: Vec<_> = (0..first.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(&is_count).map(|((cell, &width), is_count)| match is_count {
            true => format!("  {cell:>width$}"),
            false => format!("  {cell:width$}"),
        });
        String::from_iter(cells).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// A row's lines: one, or if it is to be whole, one for each item of its longest list.
fn spread(row: &[Cell], is_whole: bool) -> Vec<Vec<String>> {
    let texts = |(column, cell): (usize, &Cell)| match cell {
        Cell::Count(count) => vec![count.to_string()],
        Cell::Words(words) => vec![(*words).to_owned()],
        Cell::Text(text) => vec![text.clone()],
        Cell::List(items) if is_whole && !items.is_empty() => items.clone(),
        Cell::List(items) => {
            let first = items.first().map_or("-", String::as_str);
            let first = if column == 0 { first.to_owned() } else { cut(first, ITEM_COLUMNS) };
            vec![if items.len() > 1 { format!("{first} +{}", items.len() - 1) } else { first }]
        }
    };
    let cells: Vec<_> = row.iter().enumerate().map(texts).collect();
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    (0..height)
        .map(|line| cells.iter().map(|cell| cell.get(line).cloned().unwrap_or_default()).collect())
        .collect()
}
