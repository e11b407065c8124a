//! Checks `entrances.toml`, and writes it out as Rust.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::condition::each;
use crate::schema::Provider;
use crate::terms::{Address, GoesBy};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entrances {
    kinds: Vec<Kinds>,
    classes: Vec<Classes>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Kinds {
    groups: Vec<String>,
    /// Each kind, and its plural.
    names: BTreeMap<String, String>,
    goes_by: GoesBy,
    #[serde(default)]
    class: Vec<String>,
    #[serde(default)]
    further_class: Vec<String>,
    publishes: Vec<Publishes>,
    source: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Publishes {
    what: String,
    annotation: Option<String>,
    each: String,
    #[serde(default)]
    by: Vec<String>,
    #[serde(default)]
    empty_is_any: bool,
    #[serde(default)]
    by_default: Vec<ByDefault>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ByDefault {
    with: Option<String>,
    then: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Classes {
    names: Vec<String>,
    address: Address,
    #[serde(default)]
    is_final: bool,
    #[serde(default)]
    of_ingresses_too: bool,
    source: String,
}

impl Entrances {
    /// The annotations that hold a class.
    pub fn class_keys(&self) -> impl Iterator<Item = &String> {
        let places = self.kinds.iter().flat_map(|it| it.class.iter().chain(&it.further_class));
        places.filter(|place| !place.starts_with("spec."))
    }

    pub fn render(&self, providers: &[Provider]) -> Result<String> {
        for key in self.class_keys() {
            ensure!(providers.iter().any(|it| it.keys.contains_key(key)), "no provider has the key {key}");
        }
        let mut kinds = Vec::new();
        for Kinds { groups, names, goes_by, class, further_class, publishes, source } in &self.kinds {
            let publishes = each(
                publishes,
                |Publishes { what, annotation, each, by, empty_is_any, by_default }| {
                    let by_default = self::each(by_default, |ByDefault { with, then }| {
                        Ok(format!("({with:?}, {then:?})"))
                    })?;
                    Ok(format!(
                        "Publishes {{ what: {what:?}, annotation: {annotation:?}, each: {each:?}, by: &{by:?}, \
                     empty_is_any: {empty_is_any}, by_default: {by_default} }}"
                    ))
                },
            )?;
            for (group, (kind, plural)) in
                groups.iter().flat_map(|it| names.iter().map(move |name| (it, name)))
            {
                kinds.push(format!(
                    "EntranceKind {{ group: {group:?}, kind: {kind:?}, plural: {plural:?}, \
                     goes_by: GoesBy::{goes_by:?}, class_places: &{class:?}, \
                     further_class_places: &{further_class:?}, publishes: {publishes}, source: {source:?} }}"
                ));
            }
        }
        let classes =
            each(&self.classes, |Classes { names, address, is_final, of_ingresses_too, source }| {
                Ok(format!(
                    "FixedClasses {{ names: &{names:?}, address: Address::{address:?}, is_final: {is_final}, \
                 of_ingresses_too: {of_ingresses_too}, source: {source:?} }}"
                ))
            })?;
        Ok(format!(
            "pub static ENTRANCE_KINDS: &[EntranceKind] = &[{}];\n\
             pub static FIXED_CLASSES: &[FixedClasses] = {classes};\n",
            kinds.join(",\n")
        ))
    }
}
