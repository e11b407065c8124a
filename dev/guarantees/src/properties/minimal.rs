use anyhow::{Result, ensure};
use serde_json::Value;

use crate::object::{FIELDS, entries};
use crate::{Dice, History};

/// Only annotations and labels change; no change, no patch; and a lower `maxAction` never patches.
pub fn minimal(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(patched) = step.patched() else { return Ok(false) };
        ensure!(step.admitted().is_some(), "a denial carries an object");
        ensure!(the_rest(patched) == the_rest(&step.submitted), "something else changed");
        let differs = |field: &&str| entries(patched, field) != entries(&step.submitted, field);
        ensure!(FIELDS.iter().any(differs), "the patch changes nothing");
        ensure!(step.twin(&step.submitted).patched().is_none(), "the twin patches");
        Ok(true)
    })
}

fn the_rest(object: &Value) -> Value {
    let mut object = object.clone();
    object["metadata"].as_object_mut().unwrap().retain(|key, _| !FIELDS.contains(&key.as_str()));
    object
}
