use anyhow::{Result, ensure};

use crate::{Dice, History};

/// The reply is deterministic, and a second pass changes nothing.
pub fn convergent(history: &History, _: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(patched) = step.patched() else { return Ok(false) };
        ensure!(step.submit(&step.submitted).reply == step.reply, "the reply is not deterministic");
        let second = step.submit(patched);
        ensure!(second.passes(), "a second pass gives {}", second.shown_reply());
        Ok(true)
    })
}
