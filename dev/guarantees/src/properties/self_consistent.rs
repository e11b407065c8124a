use anyhow::{Result, ensure};

use crate::{Dice, History};

/// The validating twin admits whatever is admitted.
pub fn self_consistent(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(result) = step.admitted() else { return Ok(false) };
        let twin = step.twin(result);
        ensure!(twin.passes(), "the twin gives {}", twin.shown_reply());
        Ok(step.patched().is_some())
    })
}
