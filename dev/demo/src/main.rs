//! `make demo`: runs manifests through `policy.wasm` in wasmtime.
//!
//! A reply gives its reasons only as prose, so those come from the command's library. Its judgement of
//! an object is shown once the module has given the same verdict and made the same changes.

mod module;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Result, bail};
use clap::Parser;
use service_annotations::output::Printer;
use service_annotations::{Builder, Errors, Inputs, Review, Search, SettingsFile, SourceFile, Totals};

use crate::module::Module;

const EXAMPLES: [&str; 6] =
    ["internal-unless-approved", "arangodb", "minecraft", "open-liberty", "crossplane", "ack"];

/// Without arguments, it runs the main examples.
#[derive(Parser)]
struct Files {
    /// Default: none, which leaves the built-in checks
    #[arg(long, requires = "manifests")]
    settings: Option<PathBuf>,
    #[arg(long)]
    manifests: Option<PathBuf>,
    /// Stored objects and Namespaces; their manifests are judged as updates
    #[arg(long, requires = "manifests")]
    old: Option<PathBuf>,
}

fn main() -> ExitCode {
    let files = Files::parse();
    let result = if files.manifests.is_some() { show(&files) } else { show_examples() };
    result.map_or_else(
        |error| {
            format!("{error:#}").lines().for_each(|line| eprintln!("error: {line}"));
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn show(files: &Files) -> Result<()> {
    let (inputs, settings) = files.read()?;
    let review = run(&inputs, &settings)?;
    Ok(writeln!(io::stdout(), "{}", review.totals())?)
}

fn show_examples() -> Result<()> {
    let examples: Vec<_> = EXAMPLES.into_iter().map(read_example).collect::<Result<_>>()?;
    let mut reviews = Vec::new();
    for (title, (inputs, settings)) in &examples {
        writeln!(io::stdout(), "== {title}")?;
        reviews.push(run(inputs, settings)?);
        writeln!(io::stdout())?;
    }
    let summary = Totals::of(reviews.iter().flat_map(Review::judgements));
    Ok(writeln!(io::stdout(), "{summary}\nTry your own: make demo SETTINGS=file MANIFESTS=file")?)
}

/// Its title is the comment at the top of its settings.
fn read_example(name: &str) -> Result<(String, (Inputs, SourceFile))> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name))?;
    let settings = fs::read_to_string("settings.yaml")?;
    let comment = settings.lines().next().unwrap_or_default().trim_start_matches("# ");
    let [settings, manifests, old] = ["settings.yaml", "manifests.yaml", "stored.yaml"]
        .map(|name| Some(PathBuf::from(name)).filter(|path| path.exists()));
    Ok((format!("examples/{name}: {comment}"), Files { settings, manifests, old }.read()?))
}

impl Files {
    /// The settings come without the policy around them, of which a module sees nothing.
    fn read(&self) -> Result<(Inputs, SourceFile)> {
        let source = self.settings.as_deref().map_or_else(|| Ok(SourceFile::new("", "")), SourceFile::read);
        let source = source.map_err(Errors::from)?;
        let settings = SettingsFile::new(&source)?;
        // The module would refuse the same settings, but could not give the lines.
        settings.settings()?;

        let (mut inputs, mut search) =
            (Inputs { today: service_annotations_policy::today(), ..Inputs::default() }, Search::default());
        inputs.stored = search.read(self.old.as_slice());
        search.except = self.settings.iter().chain(&self.old).cloned().collect();
        search.builder = Some(Builder::default());
        inputs.manifests = search.read(self.manifests.as_slice());
        Ok((inputs, SourceFile::new(source.name(), settings.json())))
    }
}

fn run<'i>(inputs: &'i Inputs, settings: &SourceFile) -> Result<Review<'i>> {
    let known_cluster = inputs.known_cluster()?;
    let review = inputs.review(settings)?;
    let json = SettingsFile::new(settings)?.json().to_owned();
    let of_files = Module::new(&json, &known_cluster)?;
    let printer = Printer { brief: true, ..Printer::for_stream(&io::stdout()) };
    for file in review.files() {
        let of_build = known_cluster.around(file.input).map(|it| Module::new(&json, &it)).transpose()?;
        let module = of_build.as_ref().unwrap_or(&of_files);
        for (resource, judgement) in &file.objects {
            let write = known_cluster.write(resource);
            let is_complete = module::is_complete(&write, judgement)?;
            if is_complete {
                module.confirm(&write, judgement)?;
            }
            printer.print(&mut io::stdout(), judgement)?;
            if !is_complete {
                writeln!(
                    io::stdout(),
                    "  note: a cluster is never sent this as it is, so the module was not run on it"
                )?;
            }
        }
    }
    // Where a Namespace is missing, the library says what to supply, but not where.
    let errors: Vec<_> = review.errors().cloned().collect();
    if !errors.is_empty() {
        bail!("{}\nStored objects and Namespaces go in: make demo OLD=file", Errors(errors));
    }
    Ok(review)
}
