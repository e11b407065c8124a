//! What one rule says about annotations or labels.

use serde_json::{Value, json};

use super::themes::LABELS;
use super::{Key, Universe};
use crate::dice::Dice;
use crate::keys::{AWS_TAGS, HOSTNAME};

const COMMON_VERBS: [&str; 12] = [
    "set",
    "set",
    "default",
    "default",
    "strip",
    "strip",
    "allow",
    "deny",
    "deny",
    "require",
    "values",
    "immutable",
];
const RARE_VERBS: [&str; 4] = ["pairs", "rename", "rename", "unique"];

impl Universe {
    pub(super) fn verbs(&self, dice: &mut Dice, field: &str) -> Value {
        let theme = if field == "labels" { &LABELS } else { self.theme };
        let mut verbs = json!({});
        for _ in 0..=dice.below(4) / 2 + dice.below(4) / 3 {
            let key = self.key(dice, field);
            let name = key.name.as_str();
            let pattern = match dice.below(12) {
                9..=10 => dice.pick(theme.wildcards),
                11 => dice.pick(&["*", "service-annotations-policy/*"]),
                _ => name,
            };
            let is_rare = dice.one_in(4);
            match if is_rare { dice.pick(&RARE_VERBS) } else { dice.pick(&COMMON_VERBS) } {
                verb @ ("set" | "default") => verbs[verb][name] = self.value(dice, &key.values).into(),
                "values" => verbs["values"][pattern] = self.constraint(dice, &key),
                verb @ ("require" | "unique") => {
                    verbs[verb] = if verb == "unique" && dice.one_in(3) {
                        json!([name, HOSTNAME])
                    } else {
                        json!([name])
                    }
                }
                "allow" => {
                    verbs["allow"] = json!([pattern, "app"]);
                    verbs["unlisted"] = dice.pick(&["strip", "deny"]).into();
                    if dice.one_in(3) {
                        verbs["scope"] = json!([dice.pick(theme.wildcards)]);
                    }
                }
                "pairs" if field == "annotations" => {
                    let tags = if theme.providers[0] == "aws-lbc" { AWS_TAGS } else { "example.com/tags" };
                    verbs["pairs"][if dice.one_in(8) { name } else { tags }] = self.pairs(dice);
                }
                "rename" | "pairs" => {
                    let is_themed = !theme.renames.is_empty() && !dice.one_in(4);
                    let (from, to) = if is_themed { dice.pick(theme.renames) } else { (name, "moved") };
                    verbs["rename"][from] = to.into();
                }
                verb => verbs[verb] = json!([pattern]),
            }
        }
        verbs
    }

    /// One of the values, or a text with a variable.
    fn value(&self, dice: &mut Dice, values: &[&'static str]) -> &'static str {
        match dice.below(16) {
            7..=8 => dice.pick(&["$(namespace)", "team-$(namespace)"]),
            9..=10 => dice.pick(&["$(namespace.labels.team)", "$(namespace.annotations.note)"]),
            11 => dice.pick(&["$(POD_NAME)", "$(namespace.", "$(namespace.name)"]),
            _ => dice.pick(values),
        }
    }

    fn constraint(&self, dice: &mut Dice, key: &Key) -> Value {
        match dice.below(13) {
            11 => json!({"noneOf": [self.value(dice, &key.values)], "each": dice.one_in(3)}),
            12 => {
                json!({"notRegex": dice.pick(&["[a-z]+", "$(namespace)?b", ".*0.*"]), "each": dice.one_in(3)})
            }
            0..=2 => json!({"oneOf": [self.value(dice, &key.values), dice.pick(&key.values)]}),
            3 => json!({"regex": dice.pick(&["[a-z]+", "$(namespace)|b", ".{0,8}"]), "each": dice.one_in(3)}),
            4 => json!({"min": 1, "max": 100}),
            5..=6 => json!({"within": ["10.0.0.0/8", "2001:db8::/32"]}),
            7 => json!({"integer": true}),
            8 => json!({"json": true}),
            9 => json!({"within": ["$(namespace.annotations.range)"]}),
            _ => json!({"regex": "$(namespace.annotations.note)|b"}),
        }
    }

    fn pairs(&self, dice: &mut Dice) -> Value {
        let mut edits = json!({});
        for _ in 0..=dice.below(2) {
            match dice.pick(&["set", "default", "strip"]) {
                "strip" => edits["strip"] = json!([dice.pick(&["tmp-*", "team", "*"])]),
                verb => edits[verb][dice.pick(&["team", "env"])] = self.value(dice, &["a", "b"]).into(),
            }
        }
        edits
    }
}
