use anyhow::{Result, ensure};
use serde_json::json;

use crate::keys::OWN_PREFIX;
use crate::manual::{Reading, authors_ids};
use crate::object::entries;
use crate::settings::has_a_ceiling;
use crate::{Dice, History};

/// A new object in which the manual finds nothing passes as it is, once the checks only warn.
pub fn no_false_finding(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let object = step.admitted().unwrap_or(&step.submitted);
        let ids = authors_ids(None, object);
        let reading = Reading { authors_ids: &ids, ..step.reading(object) };
        let has_own_keys = entries(object, "annotations").keys().any(|key| key.starts_with(OWN_PREFIX));

        if has_own_keys || has_a_ceiling(&step.settings) || !reading.is_clean() {
            return Ok(false);
        }
        let created = step.but(|it| {
            (it.stored, it.submitted) = (None, object.clone());
            it.settings["checks"] = json!({});
        });
        ensure!(created.passes() || created.had_a_failed_read(), "nothing is wrong with it:{created}");
        Ok(!reading.enforced_rules().is_empty())
    })
}
