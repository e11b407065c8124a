//! What an entrance may become once its placeholders have values. A verdict that all of these share stands.

use std::sync::Arc;

use service_annotations_catalog::{Condition, Entrance, Frontend, Key, Providers, find, fixed_classes, glob};

use super::frontend::Frontends;
use crate::exposure::{self, Level, assess};
use crate::finding::{CheckProblem, Finding, Problem};
use crate::object::{Metadata, has_placeholder, substituted};
use crate::settings::Approval;

/// With more, every verdict is taken to depend on the values.
const MAX_SUBSTITUTIONS: usize = 4096;
/// Tried for every placeholder, beside the choices of its key. The addresses are private, then public.
const USUAL_VALUES: [&str; 8] =
    ["", "true", "false", "0", "10.0.0.1", "10.0.0.0/8", "fd00::/8", "203.0.113.1"];

/// Whether a finding about several keys at once would be gone with some values.
pub fn depends_on_values(frontends: Frontends, listed: Providers, finding: &Finding) -> bool {
    match &finding.problem {
        Problem::TooExposed(over_exposure) => {
            may_be_approved(frontends)
                || (finding.fix.is_none() && may_be_within(frontends, listed, over_exposure.limit))
        }
        Problem::Check(CheckProblem::Conflict { says, .. }) => {
            let entries =
                finding.key().and_then(|(_, key)| find(key)).into_iter().flat_map(|key| key.entries);
            let of_spec = listed.exposure_tables().flat_map(|table| table.provider().conflicts);
            let mut conflicts = entries.flat_map(|entry| entry.conflicts).chain(of_spec);
            conflicts.any(|it| it.says == *says && is_unsettled(frontends, &it.condition))
        }
        _ => false,
    }
}

/// Whether a name that is still to be substituted could turn out to be one that an approval covers.
fn may_be_approved(Frontends { request, settings, .. }: Frontends) -> bool {
    let entrance = request.approvable();
    let could_name_it = |approval: &Approval| {
        approval.is_for(entrance.kind)
            && glob::overlap(approval.namespace(), &substituted(entrance.namespace, "*"))
            && glob::overlap(approval.name(), &substituted(entrance.name, "*"))
    };
    has_placeholder(entrance.name) && settings.approvals.iter().any(could_name_it)
}

/// Whether some values would bring the entrance within a limit, or let a repair do so.
fn may_be_within(frontends: Frontends, listed: Providers, limit: Level) -> bool {
    let is_within = |it: &Frontend| {
        assess(listed, it).level <= limit
            || (limit == Level::Private && exposure::repair(listed, it).is_some())
    };
    frontends.request.has_unsettled_exposure()
        && substitutions(frontends, bears_on_exposure).is_none_or(|all| all.iter().any(is_within))
}

/// Whether the values decide which level the entrance has.
pub fn has_unsettled_level(frontends: Frontends, listed: Providers, level: Level) -> bool {
    frontends.request.has_unsettled_exposure()
        && substitutions(frontends, bears_on_exposure)
            .is_none_or(|all| all.iter().any(|it| assess(listed, it).level != level))
}

/// Whether the values decide if a condition holds.
fn is_unsettled(frontends: Frontends, condition: &Condition) -> bool {
    if !frontends.request.has_placeholder_in(|key| key.of_load_balancer) {
        return false;
    }
    let written = as_written(frontends);
    let mut tests = condition.when.iter().chain(condition.unless);
    tests.any(|test| test.input.values(&written).iter().any(|value| has_placeholder(value)))
        || substitutions(frontends, |key| key.of_load_balancer)
            .is_none_or(|all| all.iter().any(|it| !condition.holds(it)))
}

fn bears_on_exposure(key: &Key) -> bool {
    key.private || key.bears_on_exposure
}

fn as_written(frontends: Frontends) -> Frontend {
    let Metadata { annotations, labels } = &frontends.request.object.metadata;
    frontends.submitted(frontends.request.role(), annotations, labels)
}

/// Every combination of values for the spec, and for the annotations that pass the test.
fn substitutions(frontends: Frontends, test: fn(&Key) -> bool) -> Option<Vec<Frontend>> {
    let written = as_written(frontends);
    let mut all = vec![written.clone()];
    all.extend(
        written
            .entrance
            .as_deref()
            .map(|it| Frontend { entrance: Some(Arc::new(without_placeholders(it))), ..written.clone() }),
    );
    let names = names_with_a_level(&written);
    let mut vary = |value: &str, choices: Vec<&str>, set: &dyn Fn(&mut Frontend, String)| {
        let values = if has_placeholder(value) { values_for(value, &choices) } else { return Some(()) };
        let with = |frontend: &Frontend, value: &String| {
            let mut frontend = frontend.clone();
            set(&mut frontend, value.clone());
            frontend
        };
        (all.len() * values.len() <= MAX_SUBSTITUTIONS).then(|| {
            all = all.iter().flat_map(|frontend| values.iter().map(|value| with(frontend, value))).collect();
        })
    };
    for (name, value) in &written.annotations {
        let Some(key) = find(name).filter(|key| test(key)) else { continue };
        let listed = key.entries.iter().filter_map(|entry| entry.value).flat_map(|form| form.values.iter());
        let repairs = Providers::ALL.tables().flat_map(|table| table.make_private);
        let mut choices: Vec<_> =
            listed.copied().chain(repairs.filter(|it| it.key == name.as_str()).map(|it| it.value)).collect();
        if written.classes().iter().any(|class| class.place == name.as_str()) {
            choices.extend(&names);
        } else if Providers::ALL.tables().any(|table| table.pool_name().is_some_and(|it| it.reads_key(name)))
        {
            choices.extend(written.site.pools.keys().map(|it| it.as_str()));
        }
        vary(value, choices, &|it, value| {
            it.annotations.insert(name.clone(), value.into());
        })?;
    }
    let filled = |value: String| Some(value).filter(|it| !it.is_empty());
    vary(written.class.as_deref().unwrap_or_default(), names.clone(), &|it, value| it.class = filled(value))?;
    vary(
        written.entrance.as_ref().and_then(|it| it.class.as_deref()).unwrap_or_default(),
        names,
        &|it, value| {
            it.entrance
                .iter_mut()
                .for_each(|entrance| Arc::make_mut(entrance).class = Some(value.as_str().into()));
        },
    )?;
    vary(written.load_balancer_ip.as_deref().unwrap_or_default(), Vec::new(), &|it, value| {
        it.load_balancer_ip = filled(value);
    })?;
    let items = |list: String| list.split(',').map(str::to_owned).filter_map(filled).collect();
    vary(&written.external_ips.join(","), Vec::new(), &|it, list| it.external_ips = items(list))?;
    vary(&written.source_ranges.join(","), Vec::new(), &|it, list| it.source_ranges = items(list))?;
    Some(all)
}

/// The classes that the catalog or the settings know.
fn names_with_a_level(frontend: &Frontend) -> Vec<&str> {
    let site = &frontend.site;
    let of_claims = Providers::ALL.tables().flat_map(|table| table.serves).flat_map(|claim| claim.classes);
    let fixed = of_claims.chain(fixed_classes().iter().flat_map(|it| it.names)).copied();
    let declared = site
        .ingress_classes
        .keys()
        .chain(site.gateway_classes.keys())
        .chain(site.load_balancer_classes.keys());
    declared.map(|name| name.as_str()).chain(fixed.map(|name| -> &str { name })).collect()
}

/// As if each parent, address and annotation that holds a placeholder turned out to be private.
fn without_placeholders(entrance: &Entrance) -> Entrance {
    let mut rest = entrance.clone();
    rest.parents
        .retain(|it| !has_placeholder(&it.name) && !it.namespace.as_deref().is_some_and(has_placeholder));
    rest.addresses.retain(|it| !has_placeholder(it));
    rest.infrastructure_annotations.retain(|_, value| !has_placeholder(value));
    rest
}

/// Each choice in place of the placeholders, and of the list's items that hold one, as in `10.0.${N}.1`.
fn values_for(value: &str, choices: &[&str]) -> Vec<String> {
    let in_items = |choice| {
        let items = value.split(',').map(|item| if has_placeholder(item) { choice } else { item });
        items.collect::<Vec<_>>().join(",")
    };
    let choices = choices.iter().copied().chain(USUAL_VALUES);
    let mut values: Vec<_> =
        choices.flat_map(|choice| [substituted(value, choice), in_items(choice)]).collect();
    values.sort_unstable();
    values.dedup();
    values
}
