//! A page as GitHub's Markdown.

use std::io::{self, Write};

use super::page::{Cell, Page, Table};

/// Writes the whole page.
pub fn write(out: &mut dyn Write, page: &Page) -> io::Result<()> {
    writeln!(out, "# Entrances\n\n{}", page.sentences.join("\n\n"))?;
    for Table { title, columns, rows, .. } in &page.tables {
        writeln!(out, "\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()))?;
        for row in rows {
            writeln!(out, "| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))?;
        }
    }
    Ok(())
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Count(count) => count.to_string(),
        Cell::Words(words) => (*words).to_owned(),
        Cell::Text(text) => code(text),
        Cell::List(texts) => texts.iter().map(|text| code(text)).collect::<Vec<_>>().join(", "),
    }
}

/// Escapes would not do for users' text: only in code does GitHub leave addresses and @names unlinked.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace('|', "\\|"))
}
