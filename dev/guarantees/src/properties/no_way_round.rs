use std::cell::LazyCell;

use anyhow::{Result, ensure};
use serde_json::Value;
use service_annotations_policy::{Outcome, Report};

use crate::keys::RANGES;
use crate::library::judged;
use crate::manual::{
    Offence, Reading, Renaming, authors_ids, effective, is_a_controllers, is_load_balancer_key, values,
};
use crate::object::{
    annotation, changed_keys, is_being_deleted, is_gone, is_live, is_load_balancer, is_other_entrance, items,
    members, role,
};
use crate::settings::selects_on;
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
        let reading = Reading { authors_ids: &ids, ..truth.reading(result) };
        let mut of_rules = reading.offences();
        if of_rules.iter().any(|it| it.verb == "rename") {
            // The rename is tolerated, and the manual does not say under which name the key is then judged.
            let as_it_is = Reading { renaming: Renaming::NotDone, ..reading }.offences();
            of_rules.retain(|it| it.verb == "rename" || as_it_is.contains(it));
        }
        let old =
            LazyCell::new(|| step.stored.as_ref().map(|it| old_offences(&truth, it)).unwrap_or_default());
        for offence in of_rules.into_iter().chain(failed_checks(&truth, result)) {
            let may_be_old = |stored: &Value| {
                let Offence { field, key, .. } = &offence;
                stored["metadata"][field][key] == result["metadata"][field][key]
                    && truth.reading(stored).is_unsettled(field, key)
            };
            let is_old = old.iter().any(|old| old.identity() == offence.identity())
                || step.stored.as_ref().is_some_and(may_be_old);
            ensure!(
                is_old || is_kept_for_cleanup(step, result, offence.field, &offence.key),
                "{offence:?} got in"
            );
        }
        Ok(step.stored.is_some() && step.patched().is_some())
    })
}

/// Unless a load balancer is at stake, no old finding outlasts a change of built-in role or `existing: enforce`.
pub fn old_findings_end(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let stored =
            step.stored.as_ref().filter(|it| !is_live(it) && !is_other_entrance(it) && !is_being_deleted(it));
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

/// Updates 3: a live Service of another type keeps its load-balancer keys as stored, while no author
/// edits one, and loses the ranges that the API server refuses there.
fn is_kept_for_cleanup(step: &Step, result: &Value, field: &str, key: &str) -> bool {
    let Some(stored) = step.stored.as_ref().filter(|it| is_live(it) && !is_load_balancer(result)) else {
        return false;
    };
    let is_as_stored = |key: &str| {
        effective(stored, "annotations", key) == effective(result, "annotations", key)
            && values(result, "annotations", key).is_subset(&values(stored, "annotations", key))
    };
    let is_dropped_with_the_type = |key: &str| key == RANGES && annotation(result, key).is_none();
    let is_an_edit = |(field, key): (&str, &str)| {
        is_load_balancer_key(field, key)
            && !is_as_stored(key)
            && !is_dropped_with_the_type(key)
            && !is_a_controllers(field, key)
    };
    let has_an_edit = changed_keys(stored, result).into_iter().any(is_an_edit);
    is_load_balancer_key(field, key) && (is_dropped_with_the_type(key) || (is_as_stored(key) && !has_an_edit))
}

/// A stored key that awaits its rename has its findings under either name.
fn old_offences(write: &Write, stored: &Value) -> Vec<Offence> {
    let readings = [Renaming::NewKeyWins, Renaming::OldKeyWins, Renaming::NotDone];
    let of_rules =
        readings.into_iter().flat_map(|renaming| Reading { renaming, ..write.reading(stored) }.offences());
    of_rules.chain(failed_checks(write, stored)).collect()
}

/// The checks are the catalog's data, so here the oracle is the library's word on the object as new.
fn failed_checks(write: &Write, object: &Value) -> Vec<Offence> {
    if !members(&write.settings["checks"]).any(|(_, action)| action == "deny" || action == "mutate") {
        return Vec::new();
    }
    let mut write = Write { stored: None, submitted: object.clone(), ..write.clone() };
    let only_strips = write.settings["checks"]["misplaced"] == "mutate";
    // With no repair made, the checks see the object as it is.
    if only_strips {
        write.settings["checks"]["misplaced"] = "deny".into();
    }
    for rule in
        write.settings["rules"].as_array_mut().into_iter().flatten().filter(|it| it["action"] != "warn")
    {
        rule["action"] = "deny".into();
    }
    let offence = |report: &Report| {
        let (check, field, key) = (report.check()?, report.field().name(), report.key());
        // `misplaced: mutate` only warns of a key that a role selects on.
        let is_spared = check == "misplaced" && only_strips && selects_on(&write.settings, key);
        let value =
            object["metadata"][field][key].as_str().or(effective(object, field, key)).map(str::to_owned);
        (report.outcome() == Outcome::Denied && !is_spared).then(|| Offence {
            rule: check.into(),
            verb: "check",
            field,
            key: key.into(),
            value,
        })
    };
    judged(&write, |verdict| verdict.reports().iter().filter_map(offence).collect())
}
