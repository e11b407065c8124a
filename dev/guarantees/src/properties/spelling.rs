use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::library::judged;
use crate::object::{entries, remove};
use crate::{Dice, History, Write};

/// However the payload is spelt, the reply is the same, and its object is what making the verdict's
/// changes in a JSON tree gives.
pub fn raw_bytes_agree_with_a_json_tree(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(patched) =
            step.patched().filter(|_| step.payload().len() < 10_000 && !step.had_a_failed_read())
        else {
            return Ok(false);
        };
        let respelt = dice.respell(&serde_json::from_str::<Value>(&step.payload())?);
        ensure!(
            Write::clone(step).run_as(respelt.as_bytes()).reply == step.reply,
            "{respelt} gets another reply"
        );

        let mut tree = step.submitted.clone();
        judged(step, |verdict| {
            for change in verdict.changes() {
                match change.after {
                    Some(value) => tree["metadata"][change.field.name()][change.key] = value.into(),
                    None => remove(&mut tree, change.field.name(), change.key),
                }
            }
        });
        // A map that the repair empties is left out.
        let is_emptied =
            |field: &str, map: &Value| *map == json!({}) && !entries(&step.submitted, field).is_empty();
        tree["metadata"].as_object_mut().unwrap().retain(|field, map| !is_emptied(field, map));
        ensure!(*patched == tree, "the changes give {tree}");
        Ok(true)
    })
}
