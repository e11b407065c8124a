use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::api_server::refusals;
use crate::keys::{AWS_FINALIZER, MARKER, OTHER_FINALIZER, RECORD_PREFIX};
use crate::manual::other_spelling;
use crate::object::{changed_keys, record};
use crate::settings::tolerant;
use crate::{Dice, History, Step};

/// By default an update that changes nothing which the policy reads passes, and only `trackAs` patches
/// it. A finalizer can always be removed from an object that is being deleted.
pub fn never_stuck(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        // A denied object is as good as any for one that is older than the policy.
        let stored =
            step.admitted().filter(|_| dice.one_in(2)).or(step.stored.as_ref().filter(|_| dice.one_in(2)));
        let stored = stored.unwrap_or(&step.submitted);
        if !refusals(stored).is_empty() {
            return Ok(false);
        }
        let idle = step.but(|it| {
            (it.settings, it.stored, it.submitted) =
                (tolerant(&it.settings), Some(stored.clone()), stored.clone());
            it.submitted["status"] = json!({"ready": true});
            it.submitted["spec"]["publishNotReadyAddresses"] = true.into();
        });
        passes_but_for_the_record(&idle).with_context(|| format!("an idle update:{idle}"))?;

        let release = step.but(|it| {
            let mut dying = stored.clone();
            dying["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
            dying["metadata"]["finalizers"] = json!([OTHER_FINALIZER, AWS_FINALIZER]);
            it.stored = Some(dying.clone());
            dying["metadata"]["finalizers"].as_array_mut().unwrap().truncate(dice.below(2));
            it.submitted = dying;
        });
        ensure!(release.passes(), "a finalizer cannot be removed:{release}");
        Ok(!step.passes())
    })
}

fn passes_but_for_the_record(idle: &Step) -> Result<()> {
    let result = idle.admitted().context("it is denied")?;
    ensure!(refusals(result).is_empty(), "it cannot be stored");
    if idle.patched().is_some() {
        let name = idle.settings["trackAs"].as_str().context("it is patched without trackAs")?;
        let record_key = format!("{RECORD_PREFIX}{name}");
        let record = record(&idle.submitted, &name.into());
        for (field, key) in changed_keys(&idle.submitted, result) {
            let has_recorded_value = [key].into_iter().chain(other_spelling(field, key)).any(|key| {
                record[field][key].is_string() && record[field][key] == idle.submitted["metadata"][field][key]
            });
            ensure!(
                key == record_key || key == MARKER || has_recorded_value,
                "{key} is not as recorded, yet changes"
            );
        }
        ensure!(idle.twin(result).passes(), "the twin denies it");
    }
    Ok(())
}
