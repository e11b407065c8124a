use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::clouds::{Controller, Reach, controllers, external_addresses};
use crate::object::{is_being_deleted, is_gone, role};
use crate::settings::{lists_provider, rules};
use crate::{Dice, History};

/// Under `maxExposure`, no admitted write opens a Service beyond the ceiling and beyond what it was.
///
/// Controllers see every stored write, and a Service that is older than the policy has the load
/// balancer that it describes. The rest is what docs/exposure.md says that we cannot see.
pub fn never_above_the_ceiling(history: &History, dice: &mut Dice) -> Result<usize> {
    let is_public_by_default = dice.one_in(2);
    let (mut running, mut tested) = (None, 0);
    for (at, step) in history.steps.iter().enumerate() {
        let Some(ceiling) = ceiling(&step.settings).filter(|_| role(&step.submitted).is_some()) else {
            running = None;
            continue;
        };
        running.take_if(|_| step.stored.is_none());
        let running = running.get_or_insert_with(|| controllers(is_public_by_default));
        let before =
            step.stored.as_ref().map(|stored| reconcile(running, &step.settings, stored)).unwrap_or_default();
        if let Some(result) = step.stored_next().filter(|it| !is_gone(it)) {
            for (cloud, after) in reconcile(running, &step.settings, result) {
                let was = before.get(cloud).copied().unwrap_or_default();
                let writes = history.steps[..=at].iter().filter(|it| it.stored_next().is_some());
                ensure!(
                    after <= was.max(ceiling),
                    "on {cloud}, the last write takes it from {was:?} to {after:?}:{}",
                    writes.map(|it| format!("\n{it}")).collect::<String>()
                );
            }
        }
        tested += usize::from(!step.passes());
    }
    Ok(tested)
}

/// That of the rules which bind every Service.
fn ceiling(settings: &Value) -> Option<Reach> {
    let binds_all =
        |rule: &&Value| rule["roles"].is_null() && rule["exceptRoles"].is_null() && rule["action"] != "warn";
    let ceilings = rules(settings).filter(binds_all).filter_map(|rule| rule["maxExposure"].as_str());
    let lowest = ceilings.map(|it| if it == "private" { Reach::Private } else { Reach::Filtered }).min();
    lowest.filter(|_| settings["maxAction"] != "warn")
}

/// Shows the Service to every controller, and says who can then reach it on each listed cloud.
fn reconcile(
    running: &mut [(&'static str, Box<dyn Controller>)],
    settings: &Value,
    service: &Value,
) -> BTreeMap<&'static str, Reach> {
    let mut reach = BTreeMap::from([("externalIPs", external_addresses(service))]);
    // Once a Service is being deleted, controllers only clean up.
    for (provider, controller) in running.iter_mut().filter(|_| !is_being_deleted(service)) {
        let built = controller.reconcile(service);
        if lists_provider(settings, provider) {
            let of_the_cloud =
                reach.entry(if provider.starts_with("aws") { "aws" } else { provider }).or_default();
            *of_the_cloud = built.max(*of_the_cloud);
        }
    }
    reach
}
