//! Writes `docs/providers.md` from the catalog, in the words that `explain` uses.

use service_annotations::facts;
use service_annotations_catalog::{Entry, Key, Provider, keys, providers};

const INTRODUCTION: &str = "\
# Providers

<!-- Written by `make generate` from catalog/providers. Do not edit. -->

What the checks know of each controller and deployment tool. `service-annotations explain KEY` shows
the same for one key. The facts are model-compiled from the source and documentation of the commit
named under each provider; no cloud was run against. Where a key has no *value*, none is judged.
*Address* and *callers* are rows of the provider's [table of exposure](exposure-tables.md).
";
const COLUMNS: [&str; 3] = ["meant for", "value", "later change"];

fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('*', "\\*").replace('<', "&lt;")
}

fn row(provider: &Provider, key: &Key, entry: &Entry) -> String {
    let facts = facts(key, entry);
    let column =
        |name| facts.iter().find(|(label, _)| *label == name).map(|(_, fact)| cell(fact)).unwrap_or_default();
    let more = facts.iter().filter(|(label, _)| !COLUMNS.contains(label));
    let more: Vec<_> = more
        .map(|(label, fact)| {
            format!("*{label}:* {}", cell(&fact.replace(&format!("{}:", provider.upstream), "")))
        })
        .collect();
    format!("| `{}` | {} | {} |\n", key.name, COLUMNS.map(column).join(" | "), more.join("<br>"))
}

fn section(provider: &Provider) -> String {
    let mut text =
        format!("\n## {}\n\nThe keys of {}, from `{}`.", provider.name, provider.title, provider.upstream);
    for (what, items) in [
        ("It owns every key under", provider.owns),
        ("An object is live while it has the finalizer", provider.finalizers),
    ] {
        if !items.is_empty() {
            text += &format!(" {what} `{}`.", items.join("` or `"));
        }
    }
    for conflict in provider.conflicts {
        text += &format!("\n\n*Conflict:* {}.", cell(conflict.says));
    }
    let own = keys().flat_map(|key| {
        key.entries.iter().filter(|it| it.provider().name == provider.name).map(move |it| (key, it))
    });
    let mut rows: Vec<_> = own.map(|(key, entry)| row(provider, key, entry)).collect();
    rows.sort();
    text + "\n\n| Key | Meant for | Value | Later change | More |\n|---|---|---|---|---|\n" + &rows.concat()
}

#[test]
fn the_provider_reference_is_fresh() {
    let index: Vec<_> = providers().iter().map(|it| format!("[{0}](#{0})", it.name)).collect();
    let text = format!(
        "{INTRODUCTION}\n{}\n{}",
        index.join(", "),
        providers().iter().map(section).collect::<String>()
    );
    expect_test::expect_file![crate::repository("docs/providers.md")].assert_eq(&text);
}
