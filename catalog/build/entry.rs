//! Checks what one provider says of one key, and writes it out as Rust.

use anyhow::{Context, Result, bail, ensure};

use crate::condition::{Scope, each};
use crate::rows::{Outcome, PortReference};
use crate::schema::{Entry, Json, Place, Provider, Shape, Value};

/// The public fields of the library's `Entry`.
pub fn fields(provider: &Provider, entry: &Entry, all: &[Provider]) -> Result<String> {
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
        outcomes.is_empty() || (entry.default.is_none() && entry.read_from.is_empty()),
        "`decides` stands alone"
    );
    let outcomes = each(outcomes, |Outcome { when, unless, then }| {
        Ok(format!("({}, {then:?})", scope.condition(when, unless)?))
    })?;
    let applied_with = each(&entry.applied_with, |name| scope.input(name))?;
    let read_from = each(&entry.read_from, |name| scope.input(name))?;
    let ignored_when = scope.tests(&entry.ignored_when)?;
    let applied_when = scope.tests(&entry.applied_when)?;
    let conflicts = scope.conflicts(&entry.conflicts)?;
    let value_is_read = scope.condition(&entry.read_when, &entry.read_unless)?;
    let anywhere = provider.places(entry).contains(&Place::Anywhere);
    let roles = provider.places(entry).iter().filter_map(|place| match place {
        Place::Role(role) => Some(format!("ServiceRole::{role:?}")),
        Place::Anywhere => None,
    });
    let roles = roles.collect::<Vec<_>>().join(", ");
    let value = entry.value.as_ref().map_or("None".to_owned(), |it| format!("Some(&{})", value(it)));
    let otherwise = entry.otherwise.as_ref().or(provider.otherwise.as_ref()).map_or("", String::as_str);
    let bad_value_fails = entry.fails.unwrap_or_else(|| means_failure(otherwise));
    let successor = entry.successor.as_ref().or(entry.older_spelling_of.as_ref());
    let Entry {
        of_ingresses, kinds, not_on, belongs, label, also_label, change, applied_to, default, ..
    } = entry;
    let Entry { writer, narrows, joins, keeps_removed_pairs, .. } = entry;
    let [add, remove] = [entry.add, entry.remove].map(|effect| effect.unwrap_or(*change));
    let any_punctuation = provider.any_punctuation;
    Ok(format!(
        "anywhere: {anywhere}, roles: &[{roles}], of_ingresses: {of_ingresses}, kinds: &{kinds:?}, belongs: {belongs:?}, not_on: &{not_on:?}, \
         label: {label}, also_label: {also_label}, value: {value}, shape: {shape}, ports: {ports}, \
         otherwise: {otherwise:?}, change: Effect::{change:?}, add: Effect::{add:?}, remove: Effect::{remove:?}, \
         applied_when: {applied_when}, applied_to: &{applied_to:?}, applied_with: {applied_with}, \
         ignored_when: {ignored_when}, default: {default:?}, read_from: {read_from}, outcomes: {outcomes}, \
         writer: Writer::{writer:?}, successor: {successor:?}, conflicts: {conflicts}, narrows: {narrows}, \
         joins: {joins}, any_punctuation: {any_punctuation}, bad_value_fails: {bad_value_fails}, \
         value_is_read: {value_is_read}, keeps_removed_pairs: {keeps_removed_pairs}"
    ))
}

/// `otherwise` completes "the provider would ...".
fn means_failure(otherwise: &str) -> bool {
    otherwise.starts_with("fail to reconcile the Service")
}

fn ports(ports: &PortReference, scope: &mut Scope) -> Result<String> {
    let PortReference { place, member, by, one_is_enough, when, unless, otherwise } = ports;
    Ok(format!(
        "PortReference {{ place: PortsIn::{place:?}, member: {member:?}, by: PortsBy::{by:?}, \
         one_is_enough: {one_is_enough}, condition: {}, otherwise: {:?}, fails: {} }}",
        scope.condition(when, unless)?,
        otherwise.as_deref().unwrap_or("not apply it"),
        otherwise.as_deref().is_some_and(means_failure)
    ))
}

fn shape(shape: &Shape) -> Result<String> {
    let Shape { json, requires, needs, only_one, example, items } = shape;
    match (json, example) {
        (Some(members), Some(example)) if items.is_empty() => Ok(format!(
            "Shape::Json {{ members: {}, requires: &{requires:?}, needs: &{needs:?}, only_one: {only_one}, example: {example:?} }}",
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

fn value(value: &Value) -> String {
    let Value { syntax, values, harmless, min, max, unit, any_case, trim, or_empty, list, max_items } = value;
    format!(
        "ValueType {{ syntax: Syntax::{syntax:?}, values: &{values:?}, harmless: &{harmless:?}, min: {min:?}, \
         max: {max:?}, unit: {unit:?}, any_case: {any_case}, trim: {trim}, or_empty: {or_empty}, list: {}, \
         max_items: {max_items:?} }}",
        list.map_or("None".to_owned(), |separator| format!("Some(Separator::{separator:?})")),
    )
}
