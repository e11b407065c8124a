//! The life of one object under the policy.

use serde_json::{Value, json};
use service_annotations_policy::{Settings, validate};

use crate::Dice;
use crate::generate::Universe;

/// One request and its reply.
#[derive(Debug)]
pub struct Step {
    /// Valid settings.
    pub settings: Value,
    /// The stored object, for an update.
    pub stored: Option<Value>,
    /// The submitted object.
    pub submitted: Value,
    /// The policy's reply.
    pub reply: Value,
}

impl Step {
    /// Asks the policy.
    pub fn run(settings: &Value, submitted: &Value, stored: Option<&Value>) -> Self {
        let mut step = Self {
            settings: settings.clone(),
            stored: stored.cloned(),
            submitted: submitted.clone(),
            reply: Value::Null,
        };
        step.reply = serde_json::from_slice(&validate(step.payload().to_string().as_bytes())).unwrap();
        step
    }

    /// What the host sends.
    pub fn payload(&self) -> Value {
        let operation = if self.stored.is_some() { "UPDATE" } else { "CREATE" };
        let request = json!({"operation": operation, "object": self.submitted, "oldObject": self.stored});
        json!({"request": request, "settings": self.settings})
    }

    /// The object that is stored, unless the request is denied.
    pub fn admitted(&self) -> Option<&Value> {
        (self.reply["accepted"] == true).then(|| self.patched().unwrap_or(&self.submitted))
    }

    /// The changed object, if there is one.
    pub fn patched(&self) -> Option<&Value> {
        self.reply.get("mutated_object")
    }
}

/// Requests for one object. The settings may change between them.
#[derive(Debug)]
pub struct History(pub Vec<Step>);

impl History {
    /// Draws settings and requests, and runs them. The object may be older than the policy.
    pub fn draw(dice: &mut Dice) -> Self {
        let universe = Universe::new(dice);
        let valid_settings = |dice: &mut Dice| {
            let mut drawn = (0..10).map(|_| universe.settings(dice));
            drawn
                .find(|settings| Settings::from_json(&settings.to_string()).is_ok())
                .unwrap_or_else(|| json!({}))
        };
        let mut settings = valid_settings(dice);
        let mut stored = dice.one_in(2).then(|| universe.object(dice));
        let mut steps = Vec::new();
        for _ in 0..6 {
            if dice.one_in(5) {
                settings = valid_settings(dice);
            }
            let mut submitted = stored.clone().unwrap_or_else(|| universe.object(dice));
            for _ in 0..dice.below(4) {
                universe.edit(dice, &mut submitted);
            }
            let step = Step::run(&settings, &submitted, stored.as_ref());
            let is_gone = step.admitted().is_some_and(|it| is_being_deleted(it) && finalizers(it).is_empty());
            stored = step.admitted().cloned().or(stored).filter(|_| !is_gone);
            steps.push(step);
        }
        Self(steps)
    }
}

pub fn is_being_deleted(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

pub fn finalizers(object: &Value) -> &[Value] {
    object["metadata"]["finalizers"].as_array().map_or(&[], Vec::as_slice)
}
