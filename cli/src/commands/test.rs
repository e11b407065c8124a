//! `test`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use ignore::WalkBuilder;
use service_annotations::{Expected, Inputs, Search, SourceFile, escape_for_terminal};

use super::console::{Console, Failure, Status};
use super::options::{Today, read_settings};

const SETTINGS: &str = "settings.yaml";
const MANIFESTS: &str = "manifests.yaml";
const STORED: &str = "stored.yaml";
const EXPECTED: &str = "expected.yaml";

#[derive(Args)]
pub struct Arguments {
    /// Write each expected.yaml that is missing or differs
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    today: Today,
    /// A test, with settings.yaml, manifests.yaml, perhaps stored.yaml, and expected.yaml; or a folder of tests
    #[arg(value_name = "DIR", required = true, value_hint = ValueHint::DirPath)]
    folders: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Status, Failure> {
    let mut tests = Vec::new();
    for folder in &arguments.folders {
        tests.extend(find(folder, console)?);
    }
    let mut statuses = Vec::new();
    for folder in &tests {
        statuses.push(test(folder, arguments, console).unwrap_or_else(|failure| {
            console.say("error", failure);
            Status::BadInput
        }));
    }
    let count = |status| statuses.iter().filter(|it| **it == status).count();
    let [passed, failed, broken] = [Status::Passed, Status::Failed, Status::BadInput].map(count);
    writeln!(console.out, "{passed} passed, {failed} failed, {broken} could not run")?;
    Ok(statuses.into_iter().max().unwrap_or(Status::Passed))
}

/// The tests in and under a folder. One that has lost a file is still a test, and fails.
fn find(root: &Path, console: &mut Console) -> Result<Vec<PathBuf>, Failure> {
    if !root.is_dir() {
        return Err(format!("{}: not a folder", shown(root)).into());
    }
    let mut tests = Vec::new();
    for entry in WalkBuilder::new(root).follow_links(true).sort_by_file_path(Path::cmp).build() {
        let folder = entry?.into_path();
        let files: Vec<_> = [SETTINGS, MANIFESTS, STORED, EXPECTED]
            .into_iter()
            .filter(|it| folder.join(it).exists())
            .collect();
        match *files {
            [] => {}
            [only] if only != EXPECTED => {
                console.say("skipped", format!("{}: it has only {only}", shown(&folder)))
            }
            _ => tests.push(folder),
        }
    }
    if tests.is_empty() {
        return Err(format!("{}: no folder here has {SETTINGS} and {MANIFESTS}", shown(root)).into());
    }
    Ok(tests)
}

fn test(
    folder: &Path,
    &Arguments { update, ref today, .. }: &Arguments,
    console: &mut Console,
) -> Result<Status, Failure> {
    let (actual, path) = (outcome(folder, today, console)?, folder.join(EXPECTED));
    let expected = SourceFile::read(&path).map_err(Into::into).and_then(|source| Expected::read(&source));
    let differences = match expected {
        Ok(expected) => Some(expected.differences(&actual)),
        Err(_) if update => None,
        Err(_) if !path.exists() => {
            return Err(format!("{}: missing; --update writes it", shown(&path)).into());
        }
        Err(errors) => return Err(errors.into()),
    };
    let is_same = differences.as_ref().is_some_and(Vec::is_empty);
    let word = if is_same {
        "ok"
    } else if update {
        std::fs::write(&path, actual.text()).map_err(|error| format!("{}: {error}", shown(&path)))?;
        "updated"
    } else {
        "FAILED (- expected, + actual)"
    };
    writeln!(console.out, "{}: {word}", shown(folder))?;
    differences.iter().flatten().try_for_each(|line| writeln!(console.out, "  {line}"))?;
    Ok(Status::passed_if(is_same || update))
}

fn outcome(folder: &Path, today: &Today, console: &mut Console) -> Result<Expected, Failure> {
    // Passing over it would judge updates as creations, and --update would write that down.
    let misnamed = folder.join("stored.yml");
    if misnamed.exists() {
        return Err(format!("{}: rename it to {STORED}", shown(&misnamed)).into());
    }
    let inputs = Inputs {
        manifests: Search::default().read(&[folder.join(MANIFESTS)]),
        stored: Search::default().read(Some(folder.join(STORED)).filter(|it| it.exists()).as_slice()),
        namespace: None,
        today: today.date(),
    };
    let review = inputs.review(&read_settings(&folder.join(SETTINGS), false, console)?)?;
    let errors: Vec<_> = review.errors().map(ToString::to_string).collect();
    if !errors.is_empty() {
        return Err(errors.join("\n").into());
    }
    if review.judgements().next().is_none() {
        return Err(
            format!("{}: holds no object, so nothing is tested", shown(&folder.join(MANIFESTS))).into()
        );
    }
    Ok(Expected::of(&review))
}

fn shown(path: &Path) -> String {
    escape_for_terminal(&path.display().to_string())
}
