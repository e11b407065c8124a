//! `report`.

mod markdown;
mod page;
mod text;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use page::Page;
use service_annotations::{Error, Survey};

use super::console::{Console, Failure, Status};
use super::options::{Judging, Paths, Threshold};

#[derive(Args)]
pub struct Arguments {
    /// The settings, bare or in a (Cluster)AdmissionPolicy [default: only the built-in checks]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print every line of the text in full, as the other formats do
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    threshold: Threshold,
    #[command(flatten)]
    manifests: Paths,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(serde::Serialize)]
struct Json<'j> {
    #[serde(flatten)]
    survey: &'j Survey,
    errors: Vec<&'j Error>,
}

pub fn run(arguments: Arguments, console: &mut Console) -> Result<Status, Failure> {
    let Arguments { settings, format, all, threshold, manifests } = arguments;
    let judging = Judging { settings, old: Vec::new(), manifests };
    let (inputs, settings) = judging.read(console)?;
    let review = inputs.review(&settings)?;
    let survey = inputs.survey(&settings)?;
    let errors: Vec<_> = review.errors().collect();
    let out = &mut console.out;
    match format {
        Format::Json => {
            writeln!(out, "{}", serde_json::to_string_pretty(&Json { survey: &survey, errors })?)?
        }
        _ if !errors.is_empty() && inputs.resources().next().is_none() => {}
        Format::Text => text::write(out, &Page::of(&survey, errors.len()), all)?,
        Format::Markdown => markdown::write(out, &Page::of(&survey, errors.len()))?,
    }
    judging.manifests.log_notes(&review, console);
    review.errors().for_each(|error| console.say("error", error));
    Ok(threshold.status(&review))
}
