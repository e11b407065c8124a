//! What the verbs find in an object.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use serde_json::Value;
use service_annotations_catalog as catalog;

use super::patterns::{Verb, is_spared, matches, other_spelling, reaches};
use super::reading::{Reading, Renaming};
use crate::keys::POOL;
use crate::object::{FIELDS, entries, is_other_entrance, items, members, role, texts};
use crate::settings::rules;

/// In place of a verb, where the manual does not say whether there is a finding: a key is written
/// twice over, by two verbs or under two spellings.
const UNSETTLED: &str = "";

/// Something that a rule denies or repairs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offence {
    pub rule: String,
    pub verb: &'static str,
    pub field: &'static str,
    pub key: String,
    pub value: Option<String>,
}

impl Offence {
    /// What makes two of them the same finding: the rule, the key in either spelling, and the value.
    pub fn identity(&self) -> (&str, &str, &str, Option<&str>) {
        let key = other_spelling(self.field, &self.key).map_or(&*self.key, |other| other.min(&self.key));
        // The keys of one list share their items, and several rules share in the other two.
        let key = if self.verb == "unique" { "" } else { key };
        let source = if ["allow", "pairs"].contains(&self.verb) { self.verb } else { &self.rule };
        (source, self.field, key, self.value.as_deref())
    }
}

/// One of the two maps, as the verbs after `rename` see it.
struct Map<'m> {
    reading: Reading<'m>,
    rules: &'m [&'m Value],
    field: &'static str,
    entries: BTreeMap<String, &'m str>,
    found: BTreeSet<Offence>,
}

impl Reading<'_> {
    /// All of them, but for `immutable` and `maxExposure`.
    pub fn offences(&self) -> BTreeSet<Offence> {
        self.doubts().into_iter().filter(|it| it.verb != UNSETTLED).collect()
    }

    /// Whether the manual leaves no room for a finding of those verbs.
    pub fn is_clean(&self) -> bool {
        self.doubts().is_empty()
    }

    /// Whether the manual does not say if this key has a finding.
    pub fn is_unsettled(&self, field: &str, key: &str) -> bool {
        self.doubts().iter().any(|it| (it.verb, it.field, &*it.key) == (UNSETTLED, field, key))
    }

    fn doubts(&self) -> BTreeSet<Offence> {
        let rules = self.enforced_rules();
        let mut found: BTreeSet<_> = rules.iter().flat_map(|rule| self.in_the_spec(rule)).collect();
        for field in FIELDS {
            let entries =
                entries(self.object, field).into_iter().map(|(key, it)| (key.to_owned(), it)).collect();
            let mut map = Map { reading: *self, rules: &rules, field, entries, found: BTreeSet::new() };
            if self.renaming != Renaming::NotDone {
                map.rename();
            }
            map.write();
            rules.iter().for_each(|rule| map.judge(rule));
            found.append(&mut map.found);
        }
        found
    }

    fn in_the_spec(&self, rule: &Value) -> Vec<Offence> {
        let verbs = &rule["spec"];
        let ports: Vec<_> =
            items(&self.object["spec"]["ports"]).iter().map(|it| it["port"].to_string()).collect();
        let values = |field: &str| -> Vec<&str> {
            if field == "ports" {
                return ports.iter().map(String::as_str).collect();
            }
            let value = &self.object["spec"][field];
            let default = (field == "type").then_some("ClusterIP");
            texts(value).chain(value.as_str().or(default)).filter(|it| !it.is_empty()).collect()
        };
        let offence = |verb, key: &str, value: Option<&str>| Offence {
            rule: rule["name"].as_str().unwrap().to_owned(),
            verb,
            field: "spec",
            key: key.to_owned(),
            value: value.map(str::to_owned),
        };
        let mut found = Vec::from_iter((rule["forbid"] == true).then(|| offence("forbid", "", None)));
        if role(self.object).is_some() {
            for field in texts(&verbs["deny"]) {
                found.extend(values(field).into_iter().map(|it| offence("deny", field, Some(it))));
            }
            for field in texts(&verbs["require"]).filter(|field| values(field).is_empty()) {
                found.push(offence("require", field, None));
            }
            for (field, constraint) in members(&verbs["values"]) {
                let bad = values(field).into_iter().filter(|it| !self.meets(constraint, it));
                found.extend(bad.map(|it| offence("values", field, Some(it))));
            }
        }
        found
    }
}

impl<'m> Map<'m> {
    fn spellings<'k>(&self, key: &'k str) -> impl Iterator<Item = &'k str> + use<'k> {
        [key].into_iter().chain(other_spelling(self.field, key))
    }

    /// The value under this spelling, or else under the other.
    fn value(&self, key: &str) -> Option<&'m str> {
        self.spellings(key).find_map(|key| self.entries.get(key).copied())
    }

    fn add(&mut self, rule: &Value, verb: &'static str, key: &str, value: Option<&str>) {
        let rule = rule["name"].as_str().unwrap().to_owned();
        self.found.insert(Offence {
            rule,
            verb,
            field: self.field,
            key: key.into(),
            value: value.map(Into::into),
        });
    }

    fn rename(&mut self) {
        for (key, value) in self.entries.clone() {
            for rule in self.rules {
                for (from, to) in members(&rule[self.field]["rename"]) {
                    if reaches(from, Verb::Editing, self.field, &key) {
                        let rest = key.strip_prefix(from.trim_end_matches('*')).unwrap();
                        self.entries.remove(&key);
                        let renamed =
                            self.entries.entry(to.as_str().unwrap().replace('*', rest)).or_insert(value);
                        if self.reading.renaming == Renaming::OldKeyWins {
                            *renamed = value;
                        }
                        self.add(rule, "rename", &key, Some(value));
                    }
                }
            }
        }
    }

    /// The last rule that sets, defaults or strips the key, and which of those it does.
    fn decision(&self, key: &str) -> Option<(&'m Value, &'static str)> {
        self.rules.iter().rev().find_map(|rule| {
            let verbs = &rule[self.field];
            let strips = texts(&verbs["strip"]).any(|it| reaches(it, Verb::Editing, self.field, key));
            let writes = ["set", "default"].into_iter().find(|verb| verbs[verb][key].is_string());
            Some((*rule, writes.or(strips.then_some("strip"))?))
        })
    }

    fn write(&mut self) {
        let field = self.field;
        let named = self.rules.iter().flat_map(|rule| {
            ["set", "default", "pairs"].into_iter().flat_map(move |verb| members(&rule[field][verb]))
        });
        let keys: BTreeSet<_> =
            named.map(|(key, _)| key.to_owned()).chain(self.entries.keys().cloned()).collect();
        for key in &keys {
            let own = self.entries.get(key).copied();
            let editors: Vec<_> = self.rules.iter().filter(|it| !it[field]["pairs"][key].is_null()).collect();
            if let Some(last) = editors.last() {
                let edits: Vec<_> = editors.iter().map(|rule| &rule[field]["pairs"][key]).collect();
                if other_spelling(field, key).is_some() || self.decision(key).is_some() {
                    self.add(last, UNSETTLED, key, None);
                } else if !self.reading.has_wanted_pairs(&edits, own) {
                    self.add(last, "pairs", key, own);
                }
                continue;
            }
            match self.decision(key) {
                Some((rule, "strip")) if own.is_some() => self.add(rule, "strip", key, own),
                Some((rule, "default")) if self.value(key).is_none() => self.add(rule, "default", key, None),
                Some((rule, "set")) => self.set(rule, key),
                _ => {}
            }
        }
    }

    fn set(&mut self, rule: &Value, key: &str) {
        let wanted = self.reading.text(&rule[self.field]["set"][key]);
        let other = other_spelling(self.field, key);
        let is_contested = other.is_some_and(|other| self.decision(other).is_some());
        let values: Vec<_> = self.spellings(key).filter_map(|it| self.entries.get(it).copied()).collect();
        if is_contested || (!values.is_empty() && !self.entries.contains_key(key)) {
            self.add(rule, UNSETTLED, key, None);
        }
        if !is_contested {
            values
                .iter()
                .filter(|it| Some(**it) != wanted.as_deref())
                .for_each(|it| self.add(rule, "set", key, Some(it)));
            if values.is_empty() {
                self.add(rule, "set", key, None);
            }
        }
    }

    fn judge(&mut self, rule: &Value) {
        let (field, verbs) = (self.field, &rule[self.field]);
        for key in texts(&verbs["require"]) {
            if self.value(key).is_none() {
                self.add(rule, "require", key, None);
            }
        }
        for (key, value) in self.entries.clone() {
            if texts(&verbs["deny"]).any(|it| reaches(it, Verb::Judging, field, &key)) {
                self.add(rule, "deny", &key, Some(value));
            }
            let binds = |pattern| self.spellings(&key).any(|it| reaches(pattern, Verb::Judging, field, it));
            if members(&verbs["values"]).any(|(pattern, it)| binds(pattern) && !self.reading.meets(it, value))
            {
                self.add(rule, "values", &key, Some(value));
            }
            let is_in_scope = verbs["scope"].is_null() || texts(&verbs["scope"]).any(|it| matches(it, &key));
            if !verbs["allow"].is_null() && is_in_scope && !self.is_listed(&key) {
                self.add(rule, "allow", &key, Some(value));
            }
        }
        let keys: Vec<_> = texts(&verbs["unique"]).flat_map(|key| self.spellings(key)).collect();
        let rivals =
            self.reading.rivals.iter().flat_map(|it| keys.iter().map(|key| &it["metadata"][field][key]));
        let taken: BTreeSet<_> = rivals.filter_map(Value::as_str).flat_map(held_items).collect();
        for key in keys {
            let held = self.entries.get(key).map(|it| held_items(it)).unwrap_or_default();
            held.iter()
                .filter(|item| taken.contains(*item))
                .for_each(|item| self.add(rule, "unique", key, Some(item)));
        }
    }

    fn is_listed(&self, key: &str) -> bool {
        let lists = |rule: &&Value| {
            let verbs = &rule[self.field];
            let wants = ["set", "default", "pairs"].iter().any(|verb| !verbs[verb][key].is_null())
                || texts(&verbs["require"]).any(|it| it == key);
            // Which of these the repair would add is for the exposure property to judge.
            let may_be_a_repair = rule["maxExposure"] == "private" && self.may_make_private(key);
            texts(&verbs["allow"]).any(|it| matches(it, key)) || wants || may_be_a_repair
        };
        (is_spared(self.field, key) && !self.reading.authors_ids.contains(&key))
            || self.rules.iter().any(lists)
            || (is_other_entrance(self.reading.object) && self.may_be_an_entrances_repair(key))
    }

    /// `maxExposure` reaches other entrances by roles that the other verbs do not.
    fn may_be_an_entrances_repair(&self, key: &str) -> bool {
        rules(self.reading.settings).any(|rule| rule["maxExposure"] == "private")
            && self.may_make_private(key)
    }

    fn may_make_private(&self, key: &str) -> bool {
        let names_a_pool = key == POOL && !self.reading.settings["network"]["pools"].is_null();
        names_a_pool || catalog::find(key).is_some_and(|it| it.private)
    }
}

/// A value's items as `unique` compares them.
fn held_items(value: &str) -> Vec<String> {
    let items =
        value.split(',').map(|item| item.trim().trim_end_matches('.')).filter(|item| !item.is_empty());
    items
        .map(|item| item.parse::<IpAddr>().map_or_else(|_| item.to_lowercase(), |it| it.to_string()))
        .collect()
}
