//! `report`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use service_annotations::SourceFile;
use service_annotations::output::report::{Page, html, markdown, text};

use super::cluster::{ClusterObjects, Deployment};
use super::console::{Console, Failure, Status};
use super::options::{Threshold, read_settings};

/// Each Service of a Namespace that is missing is an error.
const MAX_ERRORS: usize = 5;

#[derive(Args)]
pub struct Arguments {
    /// The settings, bare or in a (Cluster)AdmissionPolicy [default: with --cluster the deployed policy's, else only the built-in checks]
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
    objects: ClusterObjects,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    /// One self-contained page, with a map of the ways in
    Html,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Status, Failure> {
    let Arguments { settings, format, all, threshold, objects } = arguments;
    let (inputs, reading) = objects.read(settings.as_slice(), Deployment::Read)?;
    let settings = match (settings, &reading) {
        (Some(path), _) => Some(read_settings(path, objects.files.quiet, console)?),
        (None, Some(reading)) => reading.deployed_settings()?,
        (None, None) => None,
    };
    let settings = settings.unwrap_or_else(|| SourceFile::new("", ""));
    let of_objects = {
        let review = inputs.review(&settings)?;
        objects.files.log_notes(&review, console);
        threshold.status(&review)
    };
    let report = inputs.report(&settings, reading.as_ref())?;
    let (errors, is_empty) = (&report.errors, inputs.resources().next().is_none());
    let out = &mut console.out;
    match format {
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &report)?;
            writeln!(out)?;
        }
        _ if is_empty && !errors.is_empty() => {}
        Format::Text => text::write(out, &Page::of(&report), *all)?,
        Format::Markdown => markdown::write(out, &Page::of(&report))?,
        Format::Html => html::write(out, &report)?,
    }
    if is_empty && errors.is_empty() {
        console.say("note", "the input holds no object; give --cluster, or the output of `kubectl get ns,svc,ingress,ingressclass -A -o yaml`");
    }
    let shown = if *all { errors.len() } else { MAX_ERRORS };
    errors.iter().take(shown).for_each(|error| console.say("error", error));
    if errors.len() > shown {
        console.say("error", format!("and {} more, which --all lists", errors.len() - shown));
    }
    let fails = report.has_failures() || (threshold.fails_on_warnings() && report.has_warnings());
    Ok(if errors.is_empty() { of_objects.max(Status::passed_if(!fails)) } else { Status::BadInput })
}
