//! The command `service-annotations`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, ValueEnum};
use serde::Serialize;
use service_annotations::{
    Checker, Errors, Judgement, Operation, Outcome, Printer, SettingsFile, Source, Stored, Summary,
};
use service_annotations::{concatenate, explain};

/// Shows what service-annotations-policy would do to Kubernetes manifests.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 admitted, 1 denied, 2 bad usage, settings or input.")]
enum Command {
    /// Show each object's roles, findings and repairs
    Check {
        #[command(flatten)]
        input: Input,
        /// How to print them
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
    },
    /// Print the repaired manifests
    ///
    /// An object is repaired as if it were new. Applying such a repair to a running load balancer
    /// can replace it: pass the cluster's Services with --old to have their keys left as stored.
    Fix(Input),
    /// Show what is known of an annotation, or the nearest ones
    Explain {
        /// An annotation's key, or part of one
        key: String,
    },
}

#[derive(Args)]
struct Input {
    /// The settings, bare or in a (Cluster)AdmissionPolicy [default: only the built-in checks]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Stored objects, as from `kubectl get svc -A -o yaml`; their manifests are judged as updates
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// Fail on any finding, not only on a denial
    #[arg(long)]
    strict: bool,
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

type Failure = Box<dyn std::error::Error>;

/// Each source with its objects' judgements.
struct Run {
    files: Vec<(Source, Vec<Judgement>)>,
    can_repair: bool,
    passes: bool,
}

fn main() -> ExitCode {
    let mut output = Vec::new();
    let result = match Command::parse() {
        Command::Check { input, format } => check(&input, format, &mut output),
        Command::Fix(input) => fix(&input, &mut output),
        Command::Explain { key } => {
            let text = explain(&key);
            writeln!(output, "{}", text.as_ref().unwrap_or_else(|near| near))
                .map(|()| text.is_ok())
                .map_err(Failure::from)
        }
    };
    // A reader that has seen enough, such as `head`, does not change the verdict.
    let written = io::stdout().write_all(&output).and_then(|()| io::stdout().flush());
    let written =
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) });
    match written.map_err(Failure::from).and(result) {
        Ok(passes) => ExitCode::from(u8::from(!passes)),
        Err(failure) => {
            failure.to_string().lines().for_each(|line| eprintln!("error: {line}"));
            ExitCode::from(2)
        }
    }
}

impl Input {
    fn run(
        &self,
        mut judge: impl FnMut(&Checker, &Source) -> Result<Vec<Judgement>, Errors>,
    ) -> Result<Run, Failure> {
        let options: Vec<&Path> =
            [&self.settings, &self.old].into_iter().flatten().map(PathBuf::as_path).collect();
        if options
            .iter()
            .copied()
            .chain(self.paths.iter().map(PathBuf::as_path))
            .filter(|path| *path == "-")
            .count()
            > 1
        {
            return Err("standard input (-) can be read only once".into());
        }
        let settings = self
            .settings
            .as_deref()
            .map_or_else(|| Ok(Source::new("", "")), Source::read)
            .map_err(Errors::from)?;
        let settings = SettingsFile::new(&settings)?;
        if let Some(path) = self.settings.as_ref().filter(|_| settings.json() == "null") {
            eprintln!("note: {path:?} holds no settings, so only the built-in checks run");
        }
        let settings = settings.settings()?;
        let stored = Stored::read(&Source::read_all(self.old.as_slice(), &[])?, &self.namespace)?;
        let checker = Checker { settings: &settings, stored: &stored, namespace: &self.namespace };
        let sources = Source::read_all(&self.paths, &options)?.into_iter();
        let files = Errors::gather(
            sources.map(|source| judge(&checker, &source).map(|judgements| (source, judgements))),
        )?;
        let passes = files
            .iter()
            .flat_map(|(_, all)| all)
            .all(|it| it.admitted && (!self.strict || it.findings.is_empty()));
        Ok(Run { files, can_repair: settings.can_repair(), passes })
    }
}

impl Run {
    fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        self.files.iter().flat_map(|(_, judgements)| judgements)
    }
}

fn check(input: &Input, format: Format, out: &mut Vec<u8>) -> Result<bool, Failure> {
    #[derive(Serialize)]
    struct Output<'r> {
        objects: Vec<&'r Judgement>,
        summary: Summary,
    }

    let run = input.run(|checker, source| checker.check(source))?;
    let summary = Summary::of(run.judgements());
    match format {
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &Output { objects: run.judgements().collect(), summary })?
        }
        Format::Text => {
            let printer = Printer::for_stream(&io::stdout());
            let mut of_interest = run
                .judgements()
                .filter(|it| !(it.roles.is_empty() && it.findings.is_empty() && it.changes.is_empty()));
            of_interest.try_for_each(|judgement| printer.print(out, judgement))?;
            write!(out, "{summary}")?;
        }
    }
    writeln!(out)?;
    Ok(run.passes)
}

fn fix(input: &Input, out: &mut Vec<u8>) -> Result<bool, Failure> {
    let mut texts = Vec::new();
    let run = input.run(|checker, source| {
        let fixed = checker.fix(source)?;
        texts.push(fixed.text);
        Ok(fixed.judgements)
    })?;
    let (printer, mut log) =
        (Printer { brief: true, ..Printer::for_stream(&io::stderr()) }, BufWriter::new(io::stderr()));
    run.judgements()
        .filter(|it| !it.findings.is_empty())
        .try_for_each(|judgement| printer.print(&mut log, judgement))?;
    if !run.can_repair {
        let cause = if input.settings.is_some() {
            "these settings repair nothing"
        } else {
            "no --settings were given"
        };
        writeln!(log, "note: {cause}, so there are no settings to apply and no manifest is changed")?;
    }
    if !run.passes {
        writeln!(log, "{}; no manifest is printed", Summary::of(run.judgements()))?;
        return Ok(false);
    }
    let is_at_risk = |it: &Judgement| {
        it.operation == Operation::Create
            && it.roles.first().is_some_and(|role| role == "LoadBalancer")
            && it
                .findings
                .iter()
                .any(|finding| finding.outcome == Outcome::Repaired && finding.field == "annotations")
    };
    if input.old.is_none() && run.judgements().any(is_at_risk) {
        writeln!(
            log,
            "note: LoadBalancers were repaired as new. If one is running, applying this can replace it; --old prevents that"
        )?;
    }
    let texts = Errors::gather(run.files.iter().zip(texts).map(|((source, _), text)| Ok((source, text?))))?;
    out.extend(concatenate(&texts).as_bytes());
    Ok(true)
}
