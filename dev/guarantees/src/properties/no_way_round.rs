use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde_json::Value;
use service_annotations_policy::Outcome;

use crate::keys::RANGES;
use crate::library::judged;
use crate::manual::{Offence, Reading, authors_ids, is_a_controllers, is_load_balancer_key, other_spelling};
use crate::object::{
    annotation, changed_keys, is_being_deleted, is_gone, is_live, is_load_balancer, items, role,
};
use crate::{Dice, History, Step, Write};

/// No request adds a finding that the settings deny or repair, so no sequence of them does. The
/// exceptions are the keys that a former load balancer's cleanup needs, and the write that ends a deletion.
pub fn no_way_round(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(result) = step.admitted().filter(|it| !is_gone(it)) else {
            return Ok(step.stored.is_some());
        };
        // Whatever a failed read would have said, what was admitted must be right.
        let truth = Write { cluster: history.universe.completed(dice, &step.cluster), ..Write::clone(step) };

        let ids = authors_ids(step.stored.as_ref(), result);
        let old = step.stored.as_ref().map(|stored| truth.reading(stored).offences()).unwrap_or_default();
        for offence in (Reading { authors_ids: &ids, ..truth.reading(result) }).offences() {
            let is_old = old.iter().any(|old| old.identity() == offence.identity());
            ensure!(
                is_old || is_kept_for_cleanup(step, result, offence.field, &offence.key),
                "{offence:?} got in"
            );
        }

        let old = step.stored.as_ref().map(|stored| failed_checks(&truth, stored)).unwrap_or_default();
        for ((check, field, _, value), key) in failed_checks(&truth, result) {
            let is_old = old
                .iter()
                .any(|((c, f, k, v), _)| (c, f, k, v) == (&check, &field, &canonical(field, &key), &value));
            ensure!(is_old || is_kept_for_cleanup(step, result, field, &key), "{key} got past {check}");
        }
        Ok(step.stored.is_some() && step.patched().is_some())
    })
}

/// Unless a load balancer is at stake, no old finding outlasts a change of built-in role or `existing: enforce`.
pub fn old_findings_end(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let stored = step.stored.as_ref().filter(|it| !is_live(it) && !is_being_deleted(it));
        let Some(stored) = stored.filter(|_| !step.had_a_failed_read()) else { return Ok(false) };
        let rules = items(&step.settings["rules"]);
        let has_ended = |offence: &Offence| {
            let rule = rules.iter().find(|rule| rule["name"] == *offence.rule).unwrap();
            let existing = rule["existing"].as_str().or(step.settings["existing"].as_str());
            let is_shared = ["allow", "pairs"].contains(&offence.verb);
            // Only new items are looked up.
            offence.verb != "unique"
                && (role(stored) != role(&step.submitted) || (existing == Some("enforce") && !is_shared))
        };
        let may_be_locked =
            |offence: &Offence| rules.iter().any(|it| !it[offence.field]["immutable"].is_null());
        if let Some(result) = step.admitted() {
            let left =
                step.reading(result).offences().into_iter().find(|it| has_ended(it) && !may_be_locked(it));
            ensure!(left.is_none(), "{left:?} is still tolerated");
        }
        Ok(step.reading(stored).offences().iter().any(has_ended))
    })
}

/// Updates 3: a stored load-balancer key of a live Service of another type, while no author edits one.
fn is_kept_for_cleanup(step: &Step, result: &Value, field: &str, key: &str) -> bool {
    let Some(stored) = step.stored.as_ref().filter(|it| is_live(it) && !is_load_balancer(result)) else {
        return false;
    };
    let is_an_edit = |(field, key): (&str, &str)| {
        let is_dropped_with_the_type = key == RANGES && annotation(result, key).is_none();
        is_load_balancer_key(field, key) && !is_dropped_with_the_type && !is_a_controllers(field, key)
    };
    is_load_balancer_key(field, key)
        && annotation(stored, key).is_some_and(|value| annotation(result, key) == Some(value))
        && !changed_keys(stored, result).into_iter().any(is_an_edit)
}

fn canonical(field: &str, key: &str) -> String {
    other_spelling(field, key).map_or(key, |other| other.min(key)).to_owned()
}

type CheckFinding = (&'static str, &'static str, String, Option<String>);

/// The checks are the catalog's data, so here the oracle is the library's word on the object as new.
fn failed_checks(write: &Write, object: &Value) -> BTreeSet<(CheckFinding, String)> {
    let mut write = Write { stored: None, submitted: object.clone(), ..write.clone() };
    if write.settings["maxAction"] != "warn" {
        // With no repair made, the checks see the object as it is.
        write.settings =
            serde_json::from_str(&write.settings.to_string().replace("\"mutate\"", "\"deny\"")).unwrap();
        write.settings["rules"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|it| it["action"].is_null())
            .for_each(|it| it["action"] = "deny".into());
    }
    judged(&write, |verdict| {
        let denials = verdict.reports().iter().filter(|it| it.outcome() == Outcome::Denied);
        let finding = |report: &service_annotations_policy::Report| {
            let (field, key) = (report.field().name(), report.key());
            let spellings = [key].into_iter().chain(other_spelling(field, key));
            let value = spellings.filter_map(|key| object["metadata"][field][key].as_str()).next();
            Some(((report.check()?, field, canonical(field, key), value.map(str::to_owned)), key.to_owned()))
        };
        denials.filter_map(finding).collect()
    })
}
