//! What the catalog knows of a key, in words.

use service_annotations_catalog::{Condition, Effect, Entry, ExposureTable, Input, Key, Writer};

/// What one provider does with a key, as labelled facts.
pub fn facts(key: &Key, entry: &Entry) -> Vec<(&'static str, String)> {
    let roles: Vec<_> = entry.roles.iter().map(|role| role.name()).collect();
    let home = match entry.belongs {
        _ if entry.anywhere => "any object".to_owned(),
        Some(place) if roles.is_empty() => place.to_owned(),
        _ => roles.join(", "),
    };
    let mut facts = vec![("meant for", home)];
    facts.extend(entry.not_on.iter().map(|kind| ("not on", (*kind).to_owned())));
    facts.extend(entry.also_label.then(|| ("label", "it may be a label too".to_owned())));
    facts.extend(
        entry.value.map(|value| ("value", format!("{value}; otherwise it would {}", entry.otherwise))),
    );
    facts.extend(entry.shape.map(|shape| ("inside", shape.to_string())));
    facts.extend(entry.ports.iter().map(|ports| ("ports", ports.to_string())));
    facts
        .extend(entry.default.filter(|it| !it.is_empty()).map(|default| ("default", format!("{default:?}"))));
    facts.push(("later change", effect(entry.change).to_owned()));
    for (label, other) in [("adding later", entry.add), ("removing later", entry.remove)] {
        facts.extend((other != entry.change).then(|| (label, effect(other).to_owned())));
    }
    facts.extend(
        entry.keeps_removed_pairs.then(|| ("ignored", "removing an item, which keeps its value".to_owned())),
    );
    facts.extend(entry.ignored_when.iter().map(|test| ("ignored", format!("an edit, if {test}"))));
    facts.extend(
        entry.applied_with.iter().map(|it| ("applied", format!("an edit beside one of `{}`", it.name()))),
    );
    facts.extend(match entry.writer {
        Writer::User => None,
        Writer::Controller => Some(("written by", "the provider".to_owned())),
        Writer::Both => Some(("written by", "users and the provider".to_owned())),
    });
    facts.extend(key.private.then(|| ("privacy", "can keep a load balancer private".to_owned())));
    facts.extend(entry.narrows.then(|| {
        ("access", "narrows who may connect, so it is never stripped from a load balancer".to_owned())
    }));
    facts.extend(entry.joins.then(|| ("id", "an author's own joins an existing load balancer".to_owned())));
    facts.extend(exposure(key, entry));
    facts.extend(key.spellings.map(|both| ("also spelt", both.other(key.name).to_owned())));
    facts.extend(entry.successor.map(|successor| ("successor", successor.to_owned())));
    let mut conflicts: Vec<_> = entry.conflicts.iter().map(|conflict| conflict.says).collect();
    conflicts.dedup();
    facts.extend(conflicts.into_iter().map(|says| ("conflict", says.to_owned())));
    facts.extend(
        Some(entry.source().note).filter(|note| !note.is_empty()).map(|note| ("note", note.to_owned())),
    );
    let path = entry.source().path;
    facts.push((
        "source",
        if path.contains('@') { path.to_owned() } else { format!("{}:{path}", entry.provider().upstream) },
    ));
    facts
}

/// The key's part in its provider's tables of exposure.
fn exposure(key: &Key, entry: &Entry) -> Vec<(&'static str, String)> {
    entry.provider().tables().flat_map(|tables| part_in(key, tables)).collect()
}

fn part_in(key: &Key, tables: &ExposureTable) -> Vec<(&'static str, String)> {
    let current = key.spellings.map_or(key.name, |both| both.current);
    let is_it = |input: Input| input.reads_key(key.name);
    let is_cause = |condition: &Condition| condition.when.first().is_some_and(|test| is_it(test.input));
    let brief = |text: String| text.replace(&format!("`{current}`"), "it");

    let address = tables.address.iter().filter(|row| is_cause(&row.condition));
    let access = tables.access.iter().filter(|row| is_cause(&row.condition));
    let mut facts: Vec<_> =
        address.map(|row| ("address", brief(format!("{}: {row}", row.condition)))).collect();
    facts.extend(access.map(|row| ("callers", brief(format!("{}: {row}", row.condition)))));
    if tables.pool.iter().flat_map(|pool| pool.addresses).any(|input| is_it(*input)) {
        facts.push(("address", "private or public, as the addresses in it are".to_owned()));
    }
    if tables.ranges.iter().any(|ranges| is_it(ranges.input)) {
        facts.push(("callers", "it holds source ranges".to_owned()));
    }
    if tables.chosen_by.iter().any(|input| is_it(*input)) {
        facts.push(("address", "it chooses the address or the load balancer".to_owned()));
    }
    if facts.is_empty() && tables.reads.iter().any(|input| is_it(*input)) {
        facts.push(("exposure", "it has a part in the object's level".to_owned()));
    }
    let repairs = tables.make_private.iter().filter(|setting| setting.key == key.name);
    facts.extend(repairs.map(|setting| ("repair", format!("maxExposure: private adds {:?}", setting.value))));
    facts
}

fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::Applied => "applied",
        Effect::Ignored => "ignored",
        Effect::Refused => "refused",
        Effect::Replaces => "replaces the load balancer or its address",
        Effect::Leaks => "leaks the load balancer",
        Effect::Deletes => "deletes the load balancer",
        Effect::Breaks => "breaks the load balancer",
        Effect::Disrupts => "applied, but can interrupt traffic",
        Effect::Unknown => "not known",
    }
}

/// All that is known of it.
pub fn text(key: &Key) -> String {
    let mut lines = vec![key.name.to_owned()];
    for entry in key.entries {
        lines.push(format!("\n  {} ({})", entry.provider().name, entry.provider().title));
        lines.extend(
            facts(key, entry)
                .into_iter()
                .map(|(label, fact)| format!("    {:16}{fact}", format!("{label}:"))),
        );
    }
    lines.join("\n")
}
