//! Which files are patches, by the kustomizations around them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::source::SourceFile;
use crate::yaml::{Node, documents};

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A kustomization may reach into another folder, so those of the whole git repository count, beside
/// those in the folders above these files. The paths are canonical.
pub fn patches<'p>(files: impl Iterator<Item = &'p Path>) -> HashSet<PathBuf> {
    let above: BTreeSet<_> = files.flat_map(|file| file.ancestors().skip(1)).collect();
    let mut kustomizations: BTreeSet<_> =
        above.iter().flat_map(|folder| NAMES.map(|name| folder.join(name))).collect();
    for repository in above.iter().filter(|folder| folder.join(".git").exists()) {
        let entries = WalkBuilder::new(repository).git_global(false).build().flatten();
        let found = entries.filter(|entry| NAMES.iter().any(|name| entry.file_name() == *name));
        kustomizations.extend(found.map(|entry| entry.into_path()));
    }
    kustomizations.iter().filter(|path| path.is_file()).flat_map(|path| listed_in(path)).collect()
}

fn listed_in(kustomization: &Path) -> Vec<PathBuf> {
    let Ok(source) = SourceFile::read(kustomization) else { return Vec::new() };
    let roots: Vec<_> = documents(&source).flatten().map(|document| document.root).collect();
    let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"];
    let items = roots.iter().flat_map(|root| lists.into_iter().flat_map(|list| root.list(list)));
    let paths = items.filter_map(|item: &Node| item.as_text().or(item.text("path")));
    paths.filter_map(|path| kustomization.with_file_name(path).canonicalize().ok()).collect()
}
