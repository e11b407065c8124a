//! The options that subcommands share, and the one way to read what they name.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use service_annotations::{
    Builder, Errors, Inputs, Judgement, Note, NoteKind, Review, Search, SettingsFile, SourceFile,
};
use service_annotations_policy::{Date, parse_date, today};

use super::cluster::Connection;
use super::console::{Console, Failure, Status, show_progress};

/// The manifests.
#[derive(Args)]
pub struct Paths {
    /// The namespace of objects that name none [default: default]
    #[arg(short, long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// Leave these out of folders: a pattern as in .gitignore. May be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Read the ignored and hidden files of folders too
    #[arg(long)]
    no_ignore: bool,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    pub today: Today,
    /// Print only findings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// Say why each file is skipped
    #[arg(short, long, conflicts_with = "quiet")]
    verbose: bool,
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
}

/// The day on which approvals are judged.
#[derive(Args)]
pub struct Today {
    /// Judge approvals as on this day, such as 2027-06-30 [default: today, in UTC]
    #[arg(long, value_name = "DATE", value_parser = |text: &str| parse_date(text).ok_or("use a date such as 2027-06-30"))]
    today: Option<Date>,
}

impl Today {
    pub fn date(&self) -> Option<Date> {
        self.today.or_else(today)
    }
}

/// How the kustomizations in folders are built.
#[derive(Args)]
struct Building {
    /// Judge the files of folders as they are: build no kustomization, and take no namespace from Flux or Argo CD
    #[arg(long, conflicts_with_all = ["allow_remote", "allow_plugins", "allow_helm"])]
    no_build: bool,
    /// Let kustomize fetch remote resources and charts
    #[arg(long)]
    allow_remote: bool,
    /// Let kustomize run plugins, which are programs that the files choose
    #[arg(long)]
    allow_plugins: bool,
    /// Let kustomize run Helm
    #[arg(long)]
    allow_helm: bool,
}

/// What the manifests are read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Judge,
    Rewrite,
    /// They are a whole cluster's, and no text of theirs is needed again.
    Survey,
}

/// The manifests, and all that they are judged by.
#[derive(Args)]
pub struct Judging {
    /// The settings, bare or in a (Cluster)AdmissionPolicy [default: only the built-in checks]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub settings: Option<PathBuf>,
    /// Stored objects, as from `kubectl get ns,svc,ingress,ingressclass -A -o yaml`; their manifests are judged as updates. May be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath, conflicts_with_all = Connection::OPTIONS)]
    old: Vec<PathBuf>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    pub manifests: Paths,
}

/// What fails a run.
#[derive(Args)]
pub struct Threshold {
    /// The least that gives exit status 1
    #[arg(long, value_enum, value_name = "FINDING", default_value_t = FailOn::Denial)]
    fail_on: FailOn,
    /// The same as --fail-on warning
    #[arg(long, conflicts_with = "fail_on")]
    strict: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Denial,
    Repair,
    Warning,
}

impl Paths {
    /// `others` are the files that other options name, which are left out of folders.
    pub fn read(&self, others: &[PathBuf], purpose: Purpose) -> Result<Inputs, Failure> {
        if others.iter().chain(&self.paths).filter(|path| *path == "-").count() > 1 {
            return Err("standard input (-) can be read only once".into());
        }
        let Building { no_build, allow_remote, allow_plugins, allow_helm } = self.building;
        let builder = (!no_build).then(|| Builder {
            allows_remote: allow_remote,
            allows_plugins: allow_plugins,
            allows_helm: allow_helm,
            builds_every_use: purpose == Purpose::Rewrite,
            progress: (!self.quiet && std::io::stderr().is_terminal()).then_some(show_progress),
        });
        let search = Search {
            exclude: self.exclude.clone(),
            except: others.to_vec(),
            no_ignore: self.no_ignore,
            builder,
            drops_text: purpose == Purpose::Survey,
        };
        Ok(Inputs {
            manifests: search.read(&self.paths),
            stored: Vec::new(),
            namespace: self.namespace.clone(),
            today: self.today.date(),
        })
    }

    /// Logs the notes of a review, as many as were asked for.
    pub fn log_notes(&self, review: &Review, console: &mut Console) {
        if self.quiet {
            return;
        }
        for note in review.notes() {
            console.say(if note.kind == NoteKind::Advice { "advice" } else { "note" }, note);
        }
        self.log_skips(review.skips(), console);
        if review.judgements().any(|judgement| !judgement.stored_in.is_empty()) {
            console.say("hint", "--namespace gives the namespace of objects that name none");
        }
    }

    /// Likewise for what was skipped.
    pub fn log_skips<'n>(&self, skips: impl Iterator<Item = &'n Note>, console: &mut Console) {
        if self.quiet {
            return;
        }
        let is_named = |file: &str| file == "<stdin>" || self.paths.iter().any(|path| path == file);
        let (hints, skips): (Vec<_>, Vec<_>) = skips.partition(|note| note.kind == NoteKind::Unrendered);
        for skip in skips.iter().filter(|skip| self.verbose || is_named(&skip.file)) {
            console.say("skipped", skip);
        }
        match &*hints {
            [first, others @ ..] if !self.verbose && !others.is_empty() => {
                console.say("hint", format!("{first}. So do {} more, which --verbose lists", others.len()));
            }
            _ => hints.iter().for_each(|hint| console.say("hint", hint)),
        }
    }
}

impl Judging {
    /// The inputs, and the settings to review them under.
    pub fn read(&self, purpose: Purpose, console: &mut Console) -> Result<(Inputs, SourceFile), Failure> {
        let others: Vec<_> = self.settings.iter().chain(&self.old).cloned().collect();
        let mut inputs = self.manifests.read(&others, purpose)?;
        let quiet = self.manifests.quiet;
        let settings = self.settings.as_ref().map(|path| read_settings(path, quiet, console)).transpose()?;
        let settings = settings.unwrap_or_else(|| SourceFile::new("", ""));
        inputs.stored = match self.connection.open(quiet)? {
            Some(server) => server.read_stored(&inputs, &settings)?,
            None => Search::default().read(&self.old),
        };
        Ok((inputs, settings))
    }
}

pub fn read_settings(path: &Path, quiet: bool, console: &mut Console) -> Result<SourceFile, Errors> {
    let settings = SourceFile::read(path)?;
    if !quiet && SettingsFile::new(&settings).is_ok_and(|file| file.json() == "null") {
        console.say("note", format!("{path:?} holds no settings, so only the built-in checks run"));
    }
    Ok(settings)
}

impl Threshold {
    pub fn fails_on_warnings(&self) -> bool {
        self.strict || matches!(self.fail_on, FailOn::Warning)
    }

    pub fn status(&self, review: &Review) -> Status {
        let passes = |it: &Judgement| match if self.strict { FailOn::Warning } else { self.fail_on } {
            FailOn::Denial => it.admitted,
            FailOn::Repair => it.admitted && it.changes.is_empty(),
            FailOn::Warning => it.admitted && it.changes.is_empty() && it.findings.is_empty(),
        };
        if review.errors().next().is_some() {
            Status::BadInput
        } else {
            Status::passed_if(review.judgements().all(passes))
        }
    }
}
