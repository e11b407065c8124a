//! One object under one set of settings, and the variables that it gives.

use serde_json::Value;

use crate::keys::IDS;
use crate::object::{annotation, is_load_balancer};

/// An object, and all that the rules may ask about it.
#[derive(Clone, Copy)]
pub struct Reading<'r> {
    pub settings: &'r Value,
    pub object: &'r Value,
    /// The Namespace's `metadata`.
    pub namespace: &'r Value,
    pub rivals: &'r [Value],
    /// The load-balancer ids that count as given by the author.
    pub authors_ids: &'r [&'r str],
    pub renaming: Renaming,
}

/// What the other verbs see of a key that is to be renamed.
#[derive(Clone, Copy, PartialEq)]
pub enum Renaming {
    /// Its value under the new name, unless that has one.
    NewKeyWins,
    OldKeyWins,
    /// The key as it is, as when the rename is an old finding.
    NotDone,
}

impl Reading<'_> {
    /// The text with its variables filled in, unless the Namespace lacks one.
    pub(super) fn expand(&self, text: &str, quote: fn(&str) -> String) -> Option<String> {
        let Some((before, rest)) = text.split_once("$(") else { return Some(text.to_owned()) };
        let Some((name, after)) = rest.split_once(')') else { return Some(text.to_owned()) };
        let value = match *name.splitn(3, '.').collect::<Vec<_>>() {
            ["namespace"] => quote(self.object["metadata"]["namespace"].as_str()?),
            ["namespace", field @ ("labels" | "annotations"), key] => {
                quote(self.namespace[field][key].as_str()?)
            }
            _ => format!("$({name})"),
        };
        Some([before, &value, &self.expand(after, quote)?].concat())
    }

    pub(super) fn text(&self, text: &Value) -> Option<String> {
        self.expand(text.as_str()?, str::to_owned)
    }
}

/// Those that are there as the Service becomes a LoadBalancer, or that differ from a stored one.
pub fn authors_ids(stored: Option<&Value>, object: &Value) -> Vec<&'static str> {
    let is_new = is_load_balancer(object) && !stored.is_some_and(is_load_balancer);
    let is_changed =
        |key| stored.and_then(|it| annotation(it, key)).is_some_and(|it| Some(it) != annotation(object, key));
    IDS.into_iter().filter(|key| is_new || is_changed(key)).collect()
}
