use anyhow::{Result, ensure};

use crate::api_server::{annotation_bytes, refusals};
use crate::generate::crowd;
use crate::{Dice, History, Step};

/// The policy never makes an object that the API server would refuse.
pub fn storable(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(patched) = step.patched() else { return Ok(false) };
        adds_no_refusal(step)?;
        // Large objects are slow, so only some repairs are tried again with too little room.
        let growth = annotation_bytes(patched).saturating_sub(annotation_bytes(&step.submitted));
        if growth > 0 && dice.one_in(25) {
            let room = dice.below(growth.min(250));
            adds_no_refusal(&step.but(|it| crowd(&mut it.submitted, room)))?;
        }
        Ok(true)
    })
}

fn adds_no_refusal(step: &Step) -> Result<()> {
    let (before, after) = (refusals(&step.submitted), step.patched().map(refusals).unwrap_or_default());
    ensure!(after.is_subset(&before), "the API server would refuse {after:?}");
    Ok(())
}
