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
    let mut clouds = Clouds::default();
    let mut tested = 0;
    for (at, step) in history.steps.iter().enumerate() {
        let Some(ceiling) = ceiling(&step.settings).filter(|_| role(&step.submitted).is_some()) else {
            clouds = Clouds::default();
            continue;
        };
        if clouds.0.is_empty() || step.stored.is_none() {
            clouds = Clouds::new(is_public_by_default);
        }
        let before = step.stored.as_ref().map(|stored| clouds.reconcile(stored)).unwrap_or_default();
        if let Some(result) = step.stored_next().filter(|it| !is_gone(it)) {
            for (cloud, (name, after)) in clouds.reconcile(result).into_iter().enumerate() {
                let was = before.get(cloud).map_or(Reach::Private, |it| it.1);
                let is_listed = name == EXTERNAL || lists_provider(&step.settings, name);
                ensure!(
                    !is_listed || after <= was.max(ceiling),
                    "under {name}, the last write takes it from {was:?} to {after:?}:{}",
                    history.steps[..=at]
                        .iter()
                        .filter(|it| it.stored_next().is_some())
                        .map(|it| format!("\n{it}"))
                        .collect::<String>()
                );
            }
        }
        tested += usize::from(!step.passes());
    }
    Ok(tested)
}

const EXTERNAL: &str = "externalIPs";

/// That of the rules which bind every Service.
fn ceiling(settings: &Value) -> Option<Reach> {
    let binds_all =
        |rule: &&Value| rule["roles"].is_null() && rule["exceptRoles"].is_null() && rule["action"] != "warn";
    let ceilings = rules(settings).filter(binds_all).filter_map(|rule| rule["maxExposure"].as_str());
    let lowest = ceilings.map(|it| if it == "private" { Reach::Private } else { Reach::Filtered }).min();
    lowest.filter(|_| settings["maxAction"] != "warn")
}

#[derive(Default)]
struct Clouds(Vec<(&'static str, Box<dyn Controller>)>);

impl Clouds {
    fn new(is_public_by_default: bool) -> Self {
        Self(controllers(is_public_by_default))
    }

    fn reconcile(&mut self, service: &Value) -> Vec<(&'static str, Reach)> {
        // Once a Service is being deleted, controllers only clean up.
        let built = self.0.iter_mut().map(|(name, controller)| {
            (*name, if is_being_deleted(service) { Reach::Private } else { controller.reconcile(service) })
        });
        built.chain([(EXTERNAL, external_addresses(service))]).collect()
    }
}
