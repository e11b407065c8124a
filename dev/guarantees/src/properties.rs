//! The guarantees. Each function says how many cases it really tested, so that none passes idly.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use service_annotations_catalog as catalog;
use service_annotations_policy::{Object, Outcome, Request, Settings, judge, validate, validate_settings};

use crate::generate::{GKE, LOAD_BALANCER_FINALIZER, OLDER_GKE, OLDER_POOL, POOL, RANGES, SCHEME, TYPE};
use crate::history::{finalizers, is_being_deleted};
use crate::{Dice, History, Step};

/// Checks one guarantee on one history.
pub type Property = fn(&History, &mut Dice) -> usize;

/// All of them.
pub const ALL: [Property; 9] = [
    minimal,
    convergent,
    self_consistent,
    never_stuck,
    no_way_round,
    total,
    never_rebuilds,
    never_exposes,
    raw_bytes_agree_with_a_json_tree,
];

fn admitted(history: &History) -> impl Iterator<Item = (&Step, &Value)> {
    history.0.iter().filter_map(|step| Some((step, step.admitted()?)))
}

fn with(settings: &Value, key: &str, value: Value) -> Value {
    let mut settings = settings.clone();
    settings[key] = value;
    settings
}

fn annotation<'o>(object: &'o Value, key: &str) -> &'o Value {
    &object["metadata"]["annotations"][key]
}

fn is_load_balancer(object: &Value) -> bool {
    object["kind"] == "Service" && object["spec"]["type"] == "LoadBalancer"
}

fn is_live(object: &Value) -> bool {
    is_load_balancer(object)
        || (object["kind"] == "Service" && finalizers(object).contains(&LOAD_BALANCER_FINALIZER.into()))
}

/// Only annotations and labels change; no change, no patch; and a lower `maxAction` never patches.
pub fn minimal(history: &History, _: &mut Dice) -> usize {
    let the_rest = |object: &Value| {
        let mut object = object.clone();
        object["metadata"].as_object_mut().unwrap().retain(|key, _| key != "annotations" && key != "labels");
        object
    };
    let entries = |object: &Value| {
        ["annotations", "labels"].map(|it| object["metadata"][it].as_object().cloned().unwrap_or_default())
    };
    let check = |(step, patched): &(&Step, &Value)| {
        assert!(step.admitted().is_some(), "a denial carries an object: {step:?}");
        assert_eq!(the_rest(patched), the_rest(&step.submitted), "{step:?}");
        assert_ne!(entries(patched), entries(&step.submitted), "{step:?}");
        for ceiling in ["deny", "warn"] {
            let capped = Step::run(
                &with(&step.settings, "maxAction", ceiling.into()),
                &step.submitted,
                step.stored.as_ref(),
            );
            assert!(
                capped.patched().is_none() && (ceiling == "deny" || capped.admitted().is_some()),
                "{capped:?}"
            );
        }
    };
    history.0.iter().filter_map(|step| Some((step, step.patched()?))).inspect(check).count()
}

/// The reply is deterministic, and a second pass changes nothing.
pub fn convergent(history: &History, _: &mut Dice) -> usize {
    let check = |(step, result): &(&Step, &Value)| {
        assert_eq!(Step::run(&step.settings, &step.submitted, step.stored.as_ref()).reply, step.reply);
        let second = Step::run(&step.settings, result, step.stored.as_ref());
        assert!(second.admitted().is_some() && second.patched().is_none(), "{step:?}\nthen {}", second.reply);
    };
    admitted(history).filter(|(step, _)| step.patched().is_some()).inspect(check).count()
}

/// The validating twin admits whatever is admitted.
pub fn self_consistent(history: &History, _: &mut Dice) -> usize {
    let check = |(step, result): &(&Step, &Value)| {
        let twin = Step::run(&with(&step.settings, "maxAction", "deny".into()), result, step.stored.as_ref());
        assert!(twin.admitted().is_some() && twin.patched().is_none(), "{step:?}\nthen {}", twin.reply);
    };
    admitted(history).inspect(check).filter(|(step, _)| step.patched().is_some()).count()
}

/// By default an update that changes no label, annotation or role passes, and only `trackAs` patches
/// it. A finalizer can always be removed from an object that is being deleted.
pub fn never_stuck(history: &History, dice: &mut Dice) -> usize {
    let mut check = |step: &&Step| {
        // A denied object is as good as any for one that is older than the policy.
        let mut stored = step.submitted.clone();
        let mut tolerant = with(&step.settings, "existing", Value::Null);
        tolerant["rules"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|rule| rule["existing"] = Value::Null);
        let idle = Step::run(&tolerant, &with(&stored, "status", json!({"ready": true})), Some(&stored));
        assert!(
            idle.admitted().is_some() && (idle.patched().is_none() || tolerant["trackAs"].is_string()),
            "{idle:?}"
        );

        stored["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
        stored["metadata"]["finalizers"] = json!(["example.com/hold", LOAD_BALANCER_FINALIZER]);
        let mut released = stored.clone();
        released["metadata"]["finalizers"].as_array_mut().unwrap().truncate(dice.below(2));
        let release = Step::run(&step.settings, &released, Some(&stored));
        assert!(release.admitted().is_some() && release.patched().is_none(), "{release:?}");
    };
    history
        .0
        .iter()
        .inspect(|step| check(step))
        .filter(|step| step.admitted() != Some(&step.submitted))
        .count()
}

/// The source, field, key and value of all that the settings deny or repair in an object by itself.
fn offences(settings: &Value, object: &Value) -> BTreeSet<[String; 4]> {
    let denying = settings.to_string().replace("\"mutate\"", "\"deny\"");
    let (settings, json) = (Settings::from_json(&denying).unwrap(), object.to_string());
    let request = Request::create(Object::from_json(&json).unwrap());
    let verdict = judge(&settings, &request);
    let denials = verdict
        .reports()
        .iter()
        .filter(|it| it.outcome() == Outcome::Denied && it.rule().or(it.check()).is_some());
    let offence = |report: &service_annotations_policy::Report| {
        let (field, key) = (report.field().name(), report.key());
        let spellings = catalog::find(key).and_then(|known| known.spellings);
        let keys = [key].into_iter().chain(spellings.into_iter().flat_map(|both| both.in_reading_order()));
        let value = keys.map(|key| &object["metadata"][field][key]).find(|value| !value.is_null());
        let key = spellings.map_or(key, |both| both.current);
        [report.check().unwrap_or("a rule"), field, key, &value.unwrap_or_default().to_string()]
            .map(str::to_owned)
    };
    denials.map(offence).collect()
}

/// No request adds a finding that the settings deny or repair, so no sequence of them does. The
/// exceptions are the keys that a former load balancer's cleanup needs, and the write that ends a deletion.
pub fn no_way_round(history: &History, _: &mut Dice) -> usize {
    for (step, result) in
        admitted(history).filter(|(_, result)| !(is_being_deleted(result) && finalizers(result).is_empty()))
    {
        let old = step.stored.as_ref().map(|stored| offences(&step.settings, stored)).unwrap_or_default();
        for offence @ [_, field, key, _] in offences(&step.settings, result).difference(&old) {
            let is_for_cleanup = step.stored.as_ref().is_some_and(is_live)
                && !is_load_balancer(result)
                && field == "annotations"
                && catalog::is_load_balancer_key(key, catalog::find(key));
            assert!(is_for_cleanup, "{offence:?} got in: {step:?}");
        }
    }
    history.0.iter().filter(|step| step.stored.is_some() && step.admitted() != Some(&step.submitted)).count()
}

/// A damaged payload gets a reply.
pub fn total(history: &History, dice: &mut Dice) -> usize {
    let mut is_refused = |step: &&Step| {
        let mut payload = step.payload().to_string().into_bytes();
        let at = payload.len() * dice.below(250) / 250;
        match dice.below(3) {
            0 => payload.truncate(at),
            1 => payload[at] = dice.below(256) as u8,
            _ => drop(
                payload.splice(at..at, dice.pick(&["[", "null", "\"", "\\ud800", "1e999", "{}"]).bytes()),
            ),
        }
        answers(&payload)["accepted"] == false
    };
    history.0.iter().filter(|step| is_refused(step)).count()
}

/// The reply to any bytes, having checked that it is one which Kubernetes can use.
pub fn answers(payload: &[u8]) -> Value {
    let of_settings: Value = serde_json::from_slice(&validate_settings(payload)).unwrap();
    assert_eq!(of_settings["valid"].as_bool().unwrap(), of_settings["message"].is_null());

    // A repair passes on what it has not read, which may be more than a JSON tree can hold.
    let bytes = validate(payload);
    let mut members: std::collections::BTreeMap<String, &serde_json::value::RawValue> =
        serde_json::from_slice(&bytes).unwrap();
    members.remove("mutated_object");
    let reply = serde_json::to_value(members).unwrap();
    assert_eq!(reply["accepted"].as_bool().unwrap(), reply["message"].is_null());
    assert!(reply["code"].is_null() || reply["message"].as_str().unwrap().len() < 120, "{reply}");
    let warnings: Vec<_> =
        reply["warnings"].as_array().into_iter().flatten().map(|it| it.as_str().unwrap()).collect();
    assert!(warnings.concat().len() <= 4096 && !warnings.concat().contains(char::is_control), "{reply}");
    reply
}

/// The policy never gives a create-only key of a live Service a value of its own.
pub fn never_rebuilds(history: &History, _: &mut Dice) -> usize {
    let mut tested = 0;
    for (step, result) in admitted(history) {
        let Some(stored) = step.stored.as_ref().filter(|stored| is_live(stored)) else { continue };
        for key in [SCHEME, TYPE, GKE, OLDER_GKE, POOL, OLDER_POOL] {
            let value = annotation(result, key);
            assert!(
                value == annotation(stored, key) || value == annotation(&step.submitted, key),
                "{key}: {step:?}"
            );
        }
        tested += usize::from(step.reply.to_string().contains("leaves it as stored"));
    }
    tested
}

/// A key that keeps a load balancer private is never lost to a LoadBalancer, and leaves a marker elsewhere.
pub fn never_exposes(history: &History, _: &mut Dice) -> usize {
    let mut tested = 0;
    for (step, result) in admitted(history).filter(|(_, result)| result["kind"] == "Service") {
        for spellings in [&[SCHEME][..], &[RANGES], &[GKE, OLDER_GKE]] {
            let has = |object: &Value| spellings.iter().any(|key| annotation(object, key).is_string());
            if !has(&step.submitted) || has(result) {
                continue;
            }
            let marker =
                annotation(result, "service-annotations-policy/stripped").as_str().unwrap_or_default();
            let ran_without_it = step.stored.as_ref().is_some_and(|stored| is_live(stored) && !has(stored));
            let rules_govern_the_marker = step.settings.to_string().contains("service-annotations-policy/");
            let is_safe = match is_load_balancer(result) {
                true => ran_without_it,
                false => spellings.iter().any(|key| marker.contains(key)) || rules_govern_the_marker,
            };
            assert!(is_safe, "{spellings:?}: {step:?}");
            tested += 1;
        }
    }
    tested
}

/// However the payload is spelt, the reply is the same, and its object is what making the verdict's
/// changes in a JSON tree gives.
pub fn raw_bytes_agree_with_a_json_tree(history: &History, dice: &mut Dice) -> usize {
    let mut check = |step: &&Step| {
        let reply: Value =
            serde_json::from_slice(&validate(dice.respell(&step.payload()).as_bytes())).unwrap();
        assert_eq!(reply, step.reply);

        let [settings, submitted, stored] =
            [&step.settings, &step.submitted, &json!(step.stored)].map(Value::to_string);
        let (settings, object) =
            (Settings::from_json(&settings).unwrap(), Object::from_json(&submitted).unwrap());
        let request = match Object::from_json(&stored) {
            Ok(stored) => Request::update(object, stored),
            Err(_) => Request::create(object),
        };
        let mut tree = step.submitted.clone();
        for change in judge(&settings, &request).changes() {
            let entries = &mut tree["metadata"][change.field.name()];
            entries[change.key] = json!(change.after);
            entries.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        }
        // A map that the repair empties is left out.
        let was_filled =
            |field: &str| step.submitted["metadata"][field].as_object().is_some_and(|it| !it.is_empty());
        tree["metadata"]
            .as_object_mut()
            .unwrap()
            .retain(|field, entries| !(*entries == json!({}) && was_filled(field)));
        assert_eq!(reply["mutated_object"], tree, "{step:?}");
    };
    history.0.iter().filter(|step| step.patched().is_some()).inspect(|step| check(step)).count()
}
