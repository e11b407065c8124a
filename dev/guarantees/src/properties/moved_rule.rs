use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::api_server::{ANNOTATION_BYTES, annotation_bytes, refusals};
use crate::keys::{OTHER_FINALIZER, OWN_PREFIX};
use crate::object::{entries, finalizers, is_being_deleted, record, remove};
use crate::{Dice, History, Step};

/// A rule can move between deployments with different `trackAs` names, whichever runs first, with no
/// denial and no key lost: the new one takes the key into its own record.
pub fn a_rule_can_move(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let field = dice.pick(&["annotations", "annotations", "labels"]);
        let key = history.universe.key(dice, field);
        let verb = dice.pick(&["default", "set"]);
        let rule = json!({"name": "moving", field: {verb: {&key.name: dice.pick(&key.values)}}});
        let staying = json!({"name": "staying", "labels": {"default": {"owner": "platform"}}});
        let (has_company, is_new_first) = (dice.below(3), dice.one_in(2));
        let deployments = |holder: &str| {
            let mut pair = [("old", 1), ("new", 2)].map(|(name, company)| {
                let rules = [(name == holder, &rule), (has_company == company, &staying)];
                let rules: Vec<_> = rules.into_iter().filter(|it| it.0).map(|it| it.1).collect();
                json!({"trackAs": name, "rules": rules, "providers": step.settings["providers"]})
            });
            pair.rotate_left(usize::from(is_new_first));
            pair
        };

        let mut object = step.submitted.clone();
        remove(&mut object, field, &key.name);
        let has_own_keys =
            entries(&object, "annotations").keys().chain([&&*key.name]).any(|it| it.starts_with(OWN_PREFIX));
        let is_ordinary =
            !has_own_keys && !is_being_deleted(&object) && annotation_bytes(&object) < ANNOTATION_BYTES / 2;
        if !is_ordinary || !deployments("old").iter().all(|it| step.policy.accepts(it)) {
            return Ok(false);
        }
        let created = write_through(step, &deployments("old"), None, object).ok();
        let Some(mut stored) = created.filter(|it| records(it, "old", field, &key.name)) else {
            return Ok(false);
        };

        let value = stored["metadata"][field][&key.name].clone();
        for _ in 0..2 {
            let mut held = stored.clone();
            held["metadata"]["finalizers"] =
                finalizers(&stored).iter().cloned().chain([OTHER_FINALIZER.into()]).collect();
            let shown = || {
                format!(
                    "as {rule} moves, with the new one first: {is_new_first}, from {}",
                    stored["metadata"]
                )
            };
            let moved = write_through(step, &deployments("new"), Some(&stored), held).with_context(shown)?;
            ensure!(moved["metadata"][field][&key.name] == value, "the key is lost {}", shown());
            ensure!(records(&moved, "new", field, &key.name), "the key is not taken over {}", shown());
            stored = moved;
        }
        Ok(true)
    })
}

/// Each mutating policy in turn, then each twin, then the API server.
fn write_through(
    step: &Step,
    deployments: &[Value],
    stored: Option<&Value>,
    mut object: Value,
) -> Result<Value> {
    for ceiling in ["mutate", "deny"] {
        for settings in deployments {
            let pass = step.but(|it| {
                (it.settings, it.stored, it.submitted) = (settings.clone(), stored.cloned(), object.clone());
                it.settings["maxAction"] = ceiling.into();
            });
            object = pass.admitted().with_context(|| format!("a denial:{pass}"))?.clone();
        }
    }
    ensure!(refusals(&object).is_empty(), "the API server refuses it");
    Ok(object)
}

fn records(object: &Value, name: &str, field: &str, key: &str) -> bool {
    record(object, &name.into())[field][key].is_string()
}
