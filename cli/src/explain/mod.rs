//! What a key, a check or a verb means, in words.

mod key;
mod topic;
mod topics;

pub use key::facts;
use service_annotations_catalog as catalog;
use topics::TOPICS;

const MAX_SUGGESTIONS: usize = 5;

/// The text about a known key, check or verb, or else the text that names the nearest ones.
pub fn explain(name: &str) -> Result<String, String> {
    match TOPICS.iter().find(|topic| topic.name == name) {
        Some(topic) => topic.text().map_err(|errors| errors.to_string()),
        None => catalog::find(name).map(key::text).ok_or_else(|| nearest(name)),
    }
}

fn nearest(name: &str) -> String {
    let wanted = name.trim().to_lowercase();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        let last_part = known.rsplit('/').next().unwrap_or_default();
        let [whole, part] =
            [&*known, last_part].map(|text| strsim::normalized_damerau_levenshtein(&wanted, text));
        whole.max(part) + if !wanted.is_empty() && known.contains(&wanted) { 1.0 } else { 0.0 }
    };
    let names = catalog::keys().map(|key| key.name).chain(TOPICS.iter().map(|topic| topic.name));
    let mut ranked: Vec<_> =
        names.map(|name| (likeness(name), name)).filter(|(score, _)| *score > 0.6).collect();
    ranked.sort_by(|(a, a_name), (b, b_name)| b.total_cmp(a).then(a_name.cmp(b_name)));
    let near: String = ranked.iter().take(MAX_SUGGESTIONS).map(|(_, name)| format!("\n  {name}")).collect();
    let tail = if near.is_empty() { "nor anything like it." } else { "but these are near it:" };
    format!("No known key, check or verb is named {name:?}, {tail}{near}")
}
