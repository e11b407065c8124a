use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::object::{items, members, role, with};
use crate::{Dice, History, Step, Write};

/// Size alone never changes a verdict. Past the work limit there may be a denial instead, but never
/// one for a `warn` rule, and never a more lenient answer.
pub fn bulk_changes_no_verdict(history: &History, dice: &mut Dice) -> Result<usize> {
    let step = &history.steps[dice.below(history.steps.len())];
    if role(&step.submitted).is_none() {
        return Ok(0);
    }
    let mut write = Write::clone(step);
    let (roles, rule, is_affordable) = match dice.below(4) {
        0 => (json!({}), long_values(&mut write, dice, 4, 800), true),
        1 => {
            let rule = with(&long_values(&mut write, dice, 2, 100_000), "action", "warn");
            (json!({}), rule, true)
        }
        2 => many_ports(&mut write),
        _ => long_selector(&mut write, dice),
    };
    let light = write.run();
    let heavy = light.but(|it| {
        members(&roles).for_each(|(name, role)| it.settings["roles"][name] = role.clone());
        it.settings["rules"] =
            [rule].into_iter().chain(items(&it.settings["rules"]).iter().cloned()).collect();
    });
    let is_refused = !is_affordable && heavy.admitted().is_none();
    ensure!(is_refused || heavy.admitted() == light.admitted(), "{}", difference(&light, &heavy));
    Ok(1)
}

fn difference(light: &Step, heavy: &Step) -> String {
    format!("with idle bulk:{heavy}\n  and without: {}", light.shown_reply())
}

fn edit_both(write: &mut Write, edit: impl Fn(&mut Value)) {
    write.stored.iter_mut().chain([&mut write.submitted]).for_each(edit);
}

/// Gives the objects long values, and returns a rule whose regex is slow on them.
fn long_values(write: &mut Write, dice: &mut Dice, count: usize, length: usize) -> Value {
    edit_both(write, |object| {
        (0..count).for_each(|at| {
            object["metadata"]["annotations"][format!("bulk.example/{at}")] = "x".repeat(length).into()
        })
    });
    let values = json!({"bulk.example/*": {"regex": ".{0,1000}"}});
    json!({"name": "bulk", "action": dice.pick(&["warn", "deny"]), "annotations": {"values": values}})
}

/// Roles that do not hold, and a rule for them.
fn idle_roles(count: usize, role: impl Fn(usize) -> Value) -> (Value, Value) {
    let roles: Value = (0..count).map(|at| (format!("bulk{at}"), role(at))).collect();
    let names: Vec<_> = members(&roles).map(|(name, _)| name).collect();
    let rule = json!({"name": "bulk", "roles": names, "labels": {"require": ["bulk"]}});
    (roles, rule)
}

fn many_ports(write: &mut Write) -> (Value, Value, bool) {
    edit_both(write, |object| {
        let more = (20_000..30_000).map(|port| json!({"port": port}));
        object["spec"]["ports"] = more.chain(items(&object["spec"]["ports"]).iter().cloned()).collect();
    });
    let (roles, rule) = idle_roles(990, |at| json!({"ports": [1_000 + at]}));
    (roles, rule, true)
}

/// The update only gains a role, which is found after the costly ones.
fn long_selector(write: &mut Write, dice: &mut Dice) -> (Value, Value, bool) {
    for at in 0..14_000 {
        write.submitted["spec"]["selector"][format!("k{at:058}")] = "v".into();
    }
    write.stored = Some(write.submitted.clone());
    write.submitted["spec"]["selector"]["gained"] = "yes".into();
    write.settings["roles"]["gained"] = json!({"podSelector": {"matchLabels": {"gained": "yes"}}});
    let requiring = json!({"name": "gained", "roles": ["gained"], "labels": {"require": ["gained"]}});
    write.settings["rules"] = items(&write.settings["rules"]).iter().cloned().chain([requiring]).collect();
    let (roles, rule) =
        idle_roles(dice.pick(&[8, 30]), |at| json!({"podSelector": {"matchLabels": {"no": at.to_string()}}}));
    (roles, rule, false)
}
