//! The policy and the model, against what real controllers built. The README says where those come from.

use std::path::PathBuf;
use std::{env, fmt, fs};

use anyhow::{Context, Result};
use clouds::{Comparison, Level, PROVIDERS, level_when_created, policys_level};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Answer {
    provider: String,
    level: Level,
    annotations: Value,
    spec: Value,
}

impl Answer {
    fn service(&self) -> Value {
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "app", "annotations": self.annotations}, "spec": self.spec})
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "what {} made {:?}: {} {}", self.provider, self.level, self.annotations, self.spec)
    }
}

fn answers() -> Result<Vec<Answer>> {
    let answers: Vec<_> = include_str!("controller-answers.jsonl")
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    assert_eq!(answers.len(), 750);
    Ok(answers)
}

#[test]
fn the_policys_level_is_never_safer_than_the_controllers_and_seldom_worse() -> Result<()> {
    let (answers, mut worse, mut unknown) = (answers()?, Vec::new(), 0);
    for answer in &answers {
        let ours = policys_level(&json!({"providers": [answer.provider]}), &answer.service())?;
        if ours == Level::Unknown && answer.level != Level::Unknown {
            unknown += 1;
            continue;
        }
        assert!(ours >= answer.level, "the policy says {ours:?} of {answer}");
        if ours > answer.level && answer.level != Level::Unknown {
            worse.push(format!("{ours:?} for {answer}"));
        }
    }
    let counts = format!(
        "of {} Services, the policy's level is worse for {}, and unknown for {unknown}",
        answers.len(),
        worse.len()
    );
    println!("{counts}");
    assert!(worse.len() * 100 < answers.len() * 4, "{counts}:\n{}", worse.join("\n"));
    Ok(())
}

#[test]
fn the_model_builds_what_the_controllers_built() -> Result<()> {
    let (mut differences, mut refused) = (Vec::new(), 0);
    for answer in answers()? {
        let provider = PROVIDERS.iter().find(|it| it.name == answer.provider).context("no such provider")?;
        // An answer does not say which of GKE's controllers gave it, so the model may agree at any site.
        let levels: Vec<_> = (0..8)
            .map(|site| level_when_created(provider, &answer.service(), site))
            .collect::<Result<_>>()?;
        // The controllers ran against fake clouds, which refuse nothing.
        let is_refused = levels.iter().all(|level| level.is_err_and(|why| why.contains(" refuses ")));
        refused += usize::from(is_refused);
        if !is_refused && !levels.contains(&Ok(answer.level)) {
            differences.push(format!("{:?} for {answer}", levels.first()));
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    assert!(refused <= 3, "the model's clouds refuse {refused} Services");
    Ok(())
}

/// `ANSWERS` names a folder of whole recordings, in place of the samples.
fn compare_with_recording(name: &str) -> Result<()> {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../controllers/answers");
    let path = PathBuf::from(env::var_os("ANSWERS").unwrap_or(samples.into())).join(format!("{name}.jsonl"));
    let answers = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let found = Comparison::of(&answers)?;
    println!("{name}: {found}");
    assert!(found.leaks.is_empty(), "in {}:\n{}", path.display(), found.leaks.join("\n"));
    // A policy that denies everything has no leaks either.
    assert!(found.same > found.unknown + found.worse, "{found}");
    assert!(found.admitted > found.denied_needlessly, "{found}");
    Ok(())
}

#[test]
fn nothing_leaks_in_the_recording_of_aws_lbc_services() -> Result<()> {
    compare_with_recording("aws-lbc-services")
}

#[test]
fn nothing_leaks_in_the_recording_of_aws_lbc_ingresses() -> Result<()> {
    compare_with_recording("aws-lbc-ingresses")
}

#[test]
fn nothing_leaks_in_the_recording_of_aws_legacy_services() -> Result<()> {
    compare_with_recording("aws-legacy-services")
}

#[test]
fn nothing_leaks_in_the_recording_of_metallb_services() -> Result<()> {
    compare_with_recording("metallb-services")
}
