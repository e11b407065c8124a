//! Checks and writes out what an entry says of its value's inside, of ports, and of edits that change nothing.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::rows::{NoEffect, Outcome, Ports};
use crate::schema::{Entry, Json, Provider, Shape, Value};
use crate::test::{Scope, each};

/// The fields of `More` that an entry alone decides, as Rust.
pub struct Fields {
    by_entry: BTreeMap<(usize, String), String>,
    /// For an entry that only the first release had.
    blank: String,
}

impl Fields {
    pub fn render(providers: &[Provider]) -> Result<Self> {
        let mut by_entry = BTreeMap::new();
        for (index, provider) in providers.iter().enumerate() {
            for (key, entry) in &provider.keys {
                let fields = fields(provider, entry, providers);
                by_entry.insert(
                    (index, key.clone()),
                    fields.with_context(|| format!("{}.toml: {key}", provider.name))?,
                );
            }
        }
        let blank = fields(providers.first().context("no providers")?, &Entry::default(), providers)?;
        Ok(Self { by_entry, blank })
    }

    pub fn of(&self, provider_index: usize, key: &str) -> &str {
        self.by_entry.get(&(provider_index, key.to_owned())).unwrap_or(&self.blank)
    }
}

fn fields(provider: &Provider, entry: &Entry, all: &[Provider]) -> Result<String> {
    let Entry { narrows, joins, also_label, not_on, default, .. } = entry;
    let scope = &mut Scope::new(provider, all);
    let shape = match (&entry.shape, entry.host) {
        (Some(name), None) => {
            let shape = all.iter().find_map(|it| it.shapes.get(name));
            format!(
                "Some(&{})",
                self::shape(shape.with_context(|| format!("no provider has the shape {name}"))?)?
            )
        }
        (None, Some(host)) => format!("Some(&Shape::Host(Host::{host:?}))"),
        (None, None) => "None".to_owned(),
        (Some(_), Some(_)) => bail!("`shape` and `host` exclude each other"),
    };
    let ports = each(&entry.ports, |it| ports(it, scope))?;
    let outcomes = match &entry.decides {
        Some(name) => {
            provider.outcomes.get(name).with_context(|| format!("`outcomes` lacks {name}"))?.as_slice()
        }
        None => &[],
    };
    ensure!(
        outcomes.is_empty() || (default.is_none() && entry.read_from.is_empty()),
        "`decides` stands alone"
    );
    let outcomes = each(outcomes, |Outcome { when, unless, then }| {
        Ok(format!("({}, {then:?})", scope.guard(when, unless)?))
    })?;
    let applied_with = each(&entry.applied_with, |name| scope.input(name))?;
    let read_from = each(&entry.read_from, |name| scope.input(name))?;
    let ignored_when = scope.tests(&entry.ignored_when)?;
    let no_effect = each(&entry.no_effect, |NoEffect { when, unless, says }| {
        Ok(format!("NoEffect {{ guard: {}, says: {says:?} }}", scope.guard(when, unless)?))
    })?;
    Ok(format!(
        "no_effect: {no_effect}, narrows: {narrows}, joins: {joins}, also_label: {also_label}, not_on: &{not_on:?}, shape: {shape}, \
         ports: {ports}, ignored_when: {ignored_when}, applied_with: {applied_with}, any_punctuation: {}, \
         meaning: Meaning {{ read_from: {read_from}, default: {default:?}, outcomes: {outcomes} }}",
        provider.any_punctuation
    ))
}

fn ports(ports: &Ports, scope: &mut Scope) -> Result<String> {
    let Ports { place, member, by, one_is_enough, when, unless, otherwise } = ports;
    Ok(format!(
        "Ports {{ place: PortsIn::{place:?}, member: {member:?}, by: PortsBy::{by:?}, \
         one_is_enough: {one_is_enough}, guard: {}, otherwise: {:?} }}",
        scope.guard(when, unless)?,
        otherwise.as_deref().unwrap_or("not apply it")
    ))
}

fn shape(shape: &Shape) -> Result<String> {
    let Shape { json, needs, only_one, example, items } = shape;
    match (json, example) {
        (Some(members), Some(example)) if items.is_empty() => Ok(format!(
            "Shape::Json {{ members: {}, needs: &{needs:?}, only_one: {only_one}, example: {example:?} }}",
            self::json(members)?
        )),
        (None, None) if !items.is_empty() => {
            let items: Vec<_> =
                items.iter().map(|(name, form)| format!("({name:?}, {})", value(form))).collect();
            Ok(format!("Shape::Items(&[{}])", items.join(", ")))
        }
        _ => bail!("a shape has either `json` and `example`, or `items`"),
    }
}

fn json(shape: &Json) -> Result<String> {
    Ok(match shape {
        Json::Scalar(scalar) => format!("Json::{scalar:?}"),
        Json::List([item]) => format!("Json::List(&{})", json(item)?),
        Json::Object(members) => {
            let members: Vec<_> = members.iter().collect();
            format!(
                "Json::Object({})",
                each(&members, |(name, it)| Ok(format!("({name:?}, {})", json(it)?)))?
            )
        }
    })
}

pub fn value(value: &Value) -> String {
    let Value { syntax, values, harmless, min, max, unit, any_case, trim, or_empty, list, max_items } = value;
    format!(
        "ValueType {{ syntax: Syntax::{syntax:?}, values: &{values:?}, harmless: &{harmless:?}, min: {min:?}, \
         max: {max:?}, unit: {unit:?}, any_case: {any_case}, trim: {trim}, or_empty: {or_empty}, list: {}, \
         max_items: {max_items:?} }}",
        list.map_or("None".to_owned(), |separator| format!("Some(Separator::{separator:?})")),
    )
}
