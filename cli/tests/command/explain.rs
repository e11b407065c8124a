//! `explain` for checks and verbs.

use serde_json::Value;

use crate::{repository, run};

/// The indented text under a heading.
fn block(text: &str, heading: &str) -> Option<String> {
    let (_, rest) = text.split_once(&format!("\n  {heading}:\n\n"))?;
    Some(rest.lines().map_while(|line| line.strip_prefix("      ")).map(|line| format!("{line}\n")).collect())
}

#[test]
fn every_check_and_verb_has_an_example_which_check_bears_out() {
    let schema: Value =
        serde_json::from_slice(&std::fs::read(repository("settings.schema.json")).unwrap()).unwrap();
    let names = |pointer| schema.pointer(pointer).unwrap().as_object().unwrap().keys().map(String::as_str);
    let checks: Vec<_> = names("/properties/checks/properties").collect();
    let verbs =
        names("/properties/rules/items/properties/annotations/properties").chain(["maxExposure", "forbid"]);
    for name in verbs.chain(checks.iter().copied()) {
        let shown = run(&format!("explain {name}"), &[]);
        assert_eq!(shown.code, 0, "{}", shown.stdout);
        let [settings, written] =
            ["With these settings", "this Service"].map(|it| block(&shown.stdout, it).unwrap());
        let stored = block(&shown.stdout, "and this Service in the cluster").unwrap_or_default();
        assert!(settings.contains(&format!("{name}:")), "{settings}");

        let files: crate::Files = &[("s.yaml", &settings), ("m.yaml", &written), ("old.yaml", &stored)];
        let ran = run("check --format json --settings s.yaml --old old.yaml m.yaml", files);
        let repairs =
            ["maxExposure", "set", "default", "strip", "unlisted", "pairs", "rename"].contains(&name);
        let outcome = if repairs { "repaired" } else { "denied" };
        let findings = ran.json()["objects"][0]["findings"].clone();
        let is_its_own =
            |it: &&Value| if checks.contains(&name) { it["check"] == name } else { it["rule"].is_string() };
        let finding = findings
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["redundant"] == false)
            .find(is_its_own)
            .unwrap_or_else(|| panic!("{}", shown.stdout));
        assert_eq!(finding["outcome"], outcome, "{}", shown.stdout);
        assert!(
            block(&shown.stdout, &format!("is {outcome}"))
                .unwrap()
                .contains(finding["message"].as_str().unwrap())
        );
    }
}

#[test]
fn a_near_miss_is_pointed_to_the_check() {
    let ran = run("explain createonly", &[]);
    assert!(ran.code == 1 && ran.stdout.contains("\n  createOnly"), "{}", ran.stdout);
}
