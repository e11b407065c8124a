use anyhow::{Result, ensure};

use crate::settings::rules;
use crate::{Dice, History};

/// A `warn` rule neither denies nor changes anything, and under `maxAction: warn` nothing does.
pub fn warn_never_denies(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        if !step.passes() {
            let capped = step.but(|it| it.settings["maxAction"] = "warn".into());
            ensure!(capped.passes(), "maxAction: warn gives {}", capped.shown_reply());
        }
        if !rules(&step.settings).any(|rule| rule["action"] == "warn") {
            return Ok(false);
        }
        let without =
            step.but(|it| it.settings["rules"].as_array_mut().unwrap().retain(|it| it["action"] != "warn"));
        ensure!(
            without.admitted() == step.admitted(),
            "without the warn rules it is {}",
            without.shown_reply()
        );
        Ok(without.reply != step.reply)
    })
}
