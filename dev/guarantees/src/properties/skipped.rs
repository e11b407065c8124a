use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::keys::{AWS_FINALIZER, CLEANUP_FINALIZER, OTHER_FINALIZER};
use crate::settings::tolerant;
use crate::{Dice, History};

/// With no `existing: enforce` and no `trackAs`, an update that the match condition keeps from the
/// policy would have passed unchanged.
pub fn skipped_updates_would_pass(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let update = step.but(|it| {
            it.settings = tolerant(&it.settings);
            it.settings["trackAs"] = Value::Null;
            if is_sent(&it.submitted, it.stored.as_ref()) {
                it.stored = Some(it.submitted.clone());
            }
            for _ in 0..=dice.below(3) {
                edit_something_else(dice, &mut it.submitted);
            }
        });
        assert!(!is_sent(&update.submitted, update.stored.as_ref()));
        ensure!(update.passes(), "the match condition skips this:{update}");
        Ok(!step.passes())
    })
}

/// `oldObject == null || object.spec != oldObject.spec ||
/// ['annotations', 'labels', 'ownerReferences'].exists(f, object.metadata[?f] != oldObject.metadata[?f])`
fn is_sent(object: &Value, old: Option<&Value>) -> bool {
    old.is_none_or(|old| {
        let differs = |field: &&str| object["metadata"].get(field) != old["metadata"].get(field);
        object["spec"] != old["spec"] || ["annotations", "labels", "ownerReferences"].iter().any(differs)
    })
}

fn edit_something_else(dice: &mut Dice, object: &mut Value) {
    let metadata = &mut object["metadata"];
    match dice.below(6) {
        0 => metadata["finalizers"] = json!([]),
        1 => metadata["finalizers"] = dice.some(&[AWS_FINALIZER, CLEANUP_FINALIZER, OTHER_FINALIZER]).into(),
        2 => metadata["generateName"] = "db".into(),
        3 => metadata["resourceVersion"] = "7".into(),
        4 => metadata["managedFields"] = json!([{"manager": "kubectl"}]),
        _ => object["status"] = json!({"loadBalancer": {"ingress": [{"ip": "203.0.113.5"}]}}),
    }
}
