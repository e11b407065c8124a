//! Runs kustomize.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::json;
use tempfile::TempDir;

use super::kustomization::Permission;
use super::tree::Recipe;
use crate::input::paths::{relative, shown};

const MAX_COMPLAINT_CHARS: usize = 600;

/// How kustomizations are built. By default nothing is fetched, and nothing is run but kustomize.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builder {
    /// Remote resources and charts may be fetched.
    pub allows_remote: bool,
    /// Plugins may be run.
    pub allows_plugins: bool,
    /// Helm may be run.
    pub allows_helm: bool,
    /// Also build the repository's other kustomizations that use a given file, as an edit of it needs.
    pub builds_every_use: bool,
    /// Is told how many builds are done, and of how many.
    pub progress: Option<fn(usize, usize)>,
}

impl Builder {
    /// Why a recipe may not be given to kustomize.
    pub(super) fn refusal(&self, recipe: &Recipe) -> Option<String> {
        let flag = |permission| match permission {
            Permission::Remote => (!self.allows_remote).then_some("--allow-remote"),
            Permission::Plugins => (!self.allows_plugins).then_some("--allow-plugins"),
            Permission::Helm => (!self.allows_helm).then_some("--allow-helm"),
        };
        let unmet = recipe.needs.iter().filter(|need| need.permission.is_none_or(|it| flag(it).is_some()));
        let first = unmet.clone().min_by_key(|need| need.permission.is_some())?;
        let mut flags: Vec<_> = unmet.filter_map(|need| flag(need.permission?)).collect();
        flags.sort_unstable();
        flags.dedup();
        let subject = if first.file == recipe.file { "it".to_owned() } else { shown(&first.file) };
        let cure = first.permission.map(|_| format!("; building needs {}", flags.join(" and ")));
        Some(format!("{subject} {}{}", first.reason, cure.unwrap_or_default()))
    }

    /// What kustomize prints for a recipe whose kustomization is in `folder`, with each object's origin as
    /// a path from `scratch`. A kustomization of our own in that folder asks for the origins.
    pub(super) fn run(&self, recipe: &Recipe, folder: &Path, scratch: &Path) -> Result<String, String> {
        let metadata = recipe.build_metadata.iter().map(String::as_str).chain(["originAnnotations"]);
        let resource = format!("./{}", relative(folder, scratch).display());
        let wrapper = json!({"resources": [resource], "buildMetadata": metadata.collect::<Vec<_>>()});
        fs::write(scratch.join("kustomization.yaml"), wrapper.to_string()).map_err(|it| it.to_string())?;
        let is_absent = |error: &io::Error| error.kind() == ErrorKind::NotFound;
        let output = match self.output("kustomize", "build", recipe, scratch) {
            Err(error) if is_absent(&error) => self.output("kubectl", "kustomize", recipe, scratch),
            output => output,
        };
        match output {
            Ok(output) if output.status.success() => {
                String::from_utf8(output.stdout).or(Err("kustomize printed what is not text".to_owned()))
            }
            Ok(output) => Err(complaint(&output)),
            Err(error) if is_absent(&error) => {
                Err("neither kustomize nor kubectl is on PATH; install one, or give --no-build".to_owned())
            }
            Err(error) => Err(format!("cannot run kustomize: {error}")),
        }
    }

    fn output(&self, program: &str, verb: &str, recipe: &Recipe, folder: &Path) -> io::Result<Output> {
        let flags = [
            ("--enable-helm", self.allows_helm),
            ("--enable-alpha-plugins", self.allows_plugins),
            ("--enable-exec", self.allows_plugins && program == "kustomize"),
            ("--load-restrictor=LoadRestrictionsNone", recipe.may_reach_out()),
        ];
        let mut command = Command::new(program);
        command.arg(verb).arg(folder).args(flags.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));
        if !self.allows_remote {
            // Should a later kustomize have another field that clones, git refuses.
            command.env("GIT_ALLOW_PROTOCOL", "none");
        }
        command.stdin(Stdio::null()).output()
    }
}

/// A folder that only this user can read, since a kustomization's files may hold secrets.
pub(super) fn scratch_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("service-annotations-").tempdir()
}

/// kustomize names each step on its way to the cause, which comes last.
fn complaint(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with("# Warning")).map(str::trim).collect();
    let text = lines.join(" ");
    let mut cause = text.trim();
    for step in ["recursed accumulation of path '", "couldn't make target for path '"] {
        let after = cause.rsplit_once(step).and_then(|(_, rest)| rest.split_once("': "));
        cause = after.map_or(cause, |(_, cause)| cause);
    }
    if cause.is_empty() {
        return format!("kustomize ended with {}", output.status);
    }
    let cut = if cause.chars().count() > MAX_COMPLAINT_CHARS { "..." } else { "" };
    format!("kustomize says: {}{cut}", cause.chars().take(MAX_COMPLAINT_CHARS).collect::<String>())
}
