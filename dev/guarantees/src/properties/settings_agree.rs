use anyhow::{Result, ensure};
use serde_json::json;

use crate::{Dice, History, Library, Policy, abridged};

/// A module takes exactly the settings that the library does, and so the command, although their
/// pointers differ in size.
pub fn takes_the_librarys_settings(history: &History, dice: &mut Dice) -> Result<usize> {
    let mut settings = history.universe.settings(dice);
    if dice.one_in(2) {
        let unit = dice.pick(&["a", "[a-c]", "(?:a|b)", "(a)", r"\w", "a?"]);
        let regex = format!("(?:{unit}{{100}}){{{}}}", 1 + dice.below(70));
        settings["rules"] = json!([{"name": "large", "labels": {"values": {"a": {"regex": regex}}}}]);
    }
    let is_valid = Library.accepts(&settings);
    ensure!(
        history.steps[0].policy.accepts(&settings) == is_valid,
        "they disagree on {}",
        abridged(&settings)
    );
    Ok(usize::from(!is_valid))
}
