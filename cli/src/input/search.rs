//! Finds the manifests among paths.

use std::collections::HashSet;

use std::path::{Path, PathBuf};

use ignore::gitignore::GitignoreBuilder;

use super::applied::applied;
use super::file::Input;
use super::helm;
use super::kustomize::{Builder, Tree};
use super::parallel::in_parallel;
use super::resource::Provenance;
use super::walk::{Candidate, Walk, is_kustomization};
use crate::error::Error;

/// What to leave out of folders. A file that is named is always read.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Patterns as in `.gitignore`, from the folder or from the working directory.
    pub exclude: Vec<String>,
    /// Files and folders that serve another purpose, such as the settings.
    pub except: Vec<PathBuf>,
    /// Read ignored and hidden files too.
    pub no_ignore: bool,
    /// With it, a folder gives what will be applied: its kustomizations' builds, in their deployers' namespaces.
    pub builder: Option<Builder>,
    /// Keep only the objects, so that a whole cluster's fit in memory. They cannot be rewritten then.
    pub drops_text: bool,
}

impl Search {
    /// Reads files, `-` for standard input, and the YAML and JSON files under folders: in order, and each once.
    pub fn read(&self, paths: &[PathBuf]) -> Vec<Input> {
        let real = |entry: &Candidate| match entry {
            Candidate::Named(path) | Candidate::Found(path) if path != "-" => path.canonicalize().ok(),
            _ => None,
        };
        let mut seen = HashSet::new();
        let entries: Vec<_> = (self.entries(paths).into_iter())
            .map(|entry| (real(&entry), entry))
            .filter(|(real, entry)| {
                let is_new = real.as_ref().is_none_or(|real| seen.insert(real.clone()));
                is_new
                    || matches!(entry, Candidate::Found(path) if is_kustomization(path) && path.is_symlink())
            })
            .collect();
        // A kustomization that is a link to another belongs to the folder that holds the link.
        let linked = entries.iter().filter_map(|(_, entry)| match entry {
            Candidate::Found(path) if is_kustomization(path) => {
                Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
            }
            _ => None,
        });
        seen.extend(linked);
        let tree = Tree::around(
            seen.iter().map(PathBuf::as_path),
            self.builder.is_some_and(|it| it.builds_every_use),
        );
        let read = |(real, entry): &(Option<PathBuf>, Candidate)| {
            let is_patch = real.as_ref().is_some_and(|it| tree.is_patch(it));
            let is_kustomized = is_patch || real.as_ref().is_some_and(|it| tree.is_resource(it));
            let provenance = Provenance {
                is_patch,
                is_kustomized,
                is_streamed: self.drops_text && !is_kustomized,
                ..Provenance::default()
            };
            let input = match entry {
                Candidate::Named(path) => Input::read(path, provenance),
                Candidate::Found(path) => Input::read(path, Provenance { is_found: true, ..provenance }),
                Candidate::Skipped(path, reason) => Input::unreachable(path, reason),
                Candidate::Failed(error) => Input::failed(error.clone()),
            };
            Input { real: real.clone(), ..if self.drops_text { input.without_text() } else { input } }
        };
        let mut inputs = in_parallel(&entries, None, read);
        helm::locate_templates(&mut inputs);
        if let Some(builder) = self.builder {
            let folders: Vec<_> =
                paths.iter().filter(|it| it.is_dir()).filter_map(|it| it.canonicalize().ok()).collect();
            inputs = applied(inputs, &folders, &tree, builder);
        }
        inputs
    }

    fn entries(&self, paths: &[PathBuf]) -> Vec<Candidate> {
        let mut patterns = GitignoreBuilder::new(".");
        let added = self.exclude.iter().try_for_each(|pattern| patterns.add_line(None, pattern).map(drop));
        let excluded = match added.and_then(|()| patterns.build()) {
            Ok(excluded) => excluded,
            Err(error) => return vec![Candidate::Failed(Error::of_file("exclude", error))],
        };
        let except: Vec<_> = self.except.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let is_excepted = |entry: &Candidate| {
            let Candidate::Found(path) = entry else { return false };
            path.canonicalize().is_ok_and(|path| except.iter().any(|except| path.starts_with(except)))
        };
        let under = |folder: &Path| {
            // A folder of output often has a .gitignore that says `*`, and was not named for nothing.
            let mut walks = [!self.no_ignore, false].into_iter().map(|heeds_ignore_files| {
                let (excluded, reads_hidden) = (&excluded, self.no_ignore);
                let walk = Walk {
                    folder,
                    excluded,
                    heeds_ignore_files,
                    reads_hidden,
                    follows_links: true,
                    is_thorough: true,
                };
                walk.candidates().into_iter().filter(|it| !is_excepted(it)).collect::<Vec<_>>()
            });
            let nothing =
                || Error::of_file(&folder.display().to_string(), "has no .yaml, .yml or .json file");
            walks.find(|entries| !entries.is_empty()).unwrap_or_else(|| vec![Candidate::Failed(nothing())])
        };
        paths
            .iter()
            .flat_map(|path| if path.is_dir() { under(path) } else { vec![Candidate::Named(path.clone())] })
            .collect()
    }
}
