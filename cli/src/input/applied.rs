//! From files to what will be applied: kustomizations are built, and objects go into their deployers' namespaces.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::deployers::{Deployer, deployers, placed};
use super::file::Input;
use super::kustomize::{Build, Builder, Recipe, Tree};
use super::parallel::in_parallel;
use super::paths::shown;
use super::resource::{Contents, Origin, Provenance, Resource};
use super::walk::is_kustomization;
use crate::error::Error;
use crate::source_file::SourceFile;
use crate::yaml::TOO_MANY_ALIASES;

/// The files, less the objects that builds use, and then the builds. `folders` are the given ones.
pub fn applied(mut files: Vec<Input>, folders: &[PathBuf], tree: &Tree, builder: Builder) -> Vec<Input> {
    let found =
        files.iter().filter(|it| it.is_found).filter_map(Input::path).filter(|it| is_kustomization(it));
    let given: BTreeSet<_> = found.filter_map(|file| file.parent()?.canonicalize().ok()).collect();
    let mut recipes = tree.roots(given.iter().map(PathBuf::as_path));
    let mut of_interest: BTreeSet<_> = recipes.iter().flat_map(|recipe| recipe.files.clone()).collect();
    if builder.builds_every_use {
        let edited: BTreeSet<_> = files.iter().filter_map(|it| it.real.clone()).collect();
        recipes = tree.roots(tree.folders());
        // What is left out of a given folder was left out on purpose, and only counts if it shares objects.
        recipes.retain(|it| {
            !it.folders.is_disjoint(&given)
                || it.files.intersection(&edited).any(|file| tree.is_resource(file))
        });
        of_interest.extend(edited);
    }

    let (mut builds, mut origins) = (Vec::<Input>::new(), Origins::default());
    let deployers = loop {
        // kustomize would expand them, however much memory that takes.
        for file in files.iter().filter(|it| it.errors.iter().any(|error| error.message == TOO_MANY_ALIASES))
        {
            let Some(real) = &file.real else { continue };
            recipes
                .iter_mut()
                .for_each(|it| it.refuse_if_it_uses(real, "has aliases that expand to too much"));
        }
        let mut new: Vec<_> = recipes
            .into_iter()
            .map(|recipe| Build { overlay: shown(&recipe.folder), recipe, builder, objects: None })
            .collect();
        let results = in_parallel(&new, builder.progress, Build::run);
        let inputs = new.drain(..).zip(results).map(|(build, result)| origins.input(build, result, &files));
        builds.extend(inputs);
        let used = used_files(&builds);
        let unused = files.iter().filter(|it| it.real.as_ref().is_none_or(|real| !used.contains(real)));
        let deployers = deployers(unused.chain(&builds), folders);
        // A base that is applied as it is counts, though an overlay includes it too.
        let is_built =
            |folder: &PathBuf| builds.iter().flat_map(|it| &it.build).any(|it| it.recipe.folder == *folder);
        let is_applied = |folder: &PathBuf| deployers.iter().any(|it| it.folder == *folder);
        recipes = given
            .iter()
            .filter(|it| is_applied(it) && !is_built(it))
            .filter_map(|it| tree.recipe(it))
            .collect();
        if recipes.is_empty() {
            break deployers;
        }
    };

    let used = used_files(&builds);
    for file in &mut files {
        let Some(real) = file.real.clone() else { continue };
        let applying: Vec<&Deployer> = deployers.iter().filter(|it| it.applies_file(&real, tree)).collect();
        if used.contains(&real) {
            file.leave_to_builds();
        }
        // A file that is applied by itself as well is judged both ways.
        let own = if file.is_source && !applying.is_empty() {
            file.unjudged.clone()
        } else {
            std::mem::take(&mut file.resources)
        };
        file.resources = placed(own, &applying);
    }
    for input in &mut builds {
        let Some(Build { recipe, .. }) = &input.build else { continue };
        let applying: Vec<_> = deployers.iter().filter(|it| it.applies_build(&recipe.folder, tree)).collect();
        let is_asked_for = |it: &Resource| {
            given.contains(&recipe.folder)
                || it.origin.as_ref().is_some_and(|it| of_interest.contains(&it.file))
        };
        (input.resources, input.unjudged) =
            placed(std::mem::take(&mut input.resources), &applying).into_iter().partition(is_asked_for);
    }
    files.extend(builds);
    files
}

/// The files that builds stand for. Those of a kustomization that cannot be built are judged as they are.
fn used_files(builds: &[Input]) -> BTreeSet<PathBuf> {
    let files = |is_built: bool| -> BTreeSet<_> {
        let builds = builds.iter().flat_map(|it| &it.build).filter(|it| it.objects.is_some() == is_built);
        builds.flat_map(|it| it.recipe.files.iter().cloned()).collect()
    };
    &files(true) - &files(false)
}

/// The files that built objects come from, where they are not among the given ones.
#[derive(Default)]
struct Origins(BTreeMap<PathBuf, Input>);

impl Origins {
    fn input(&mut self, mut build: Build, result: Result<Contents, String>, given: &[Input]) -> Input {
        let Recipe { file, files, .. } = &build.recipe;
        let given: BTreeMap<_, _> = given
            .iter()
            .filter_map(|it| Some((it.real.as_deref().filter(|real| files.contains(*real))?, it)))
            .collect();
        let name_of = |file: &Path| given.get(file).map_or_else(|| shown(file), |it| it.source.name.clone());
        let mut input = Input::empty(SourceFile::new(&name_of(file), ""));
        input.is_found = true;
        let Contents { resources, errors, origins, .. } = match result {
            Ok(contents) => contents,
            Err(reason) => {
                input.unbuilt = Some(Error::of_file(&name_of(file), format!("cannot be built: {reason}")));
                return Input { build: Some(build), ..input };
            }
        };
        let origin_at = |line| origins.range(..=line).next_back().and_then(|(_, origin)| origin.as_deref());
        for error in errors {
            let name = name_of(error.line.and_then(origin_at).unwrap_or(file));
            input
                .errors
                .push(Error::of_file(&name, format!("as {} builds it: {}", build.overlay, error.message)));
        }
        let objects = resources.iter().map(|resource| resource.json.clone()).collect();
        for (index, mut resource) in resources.into_iter().enumerate() {
            let origin = origin_at(resource.line);
            let written = origin.map_or(&[][..], |file| match given.get(file) {
                Some(input) => &input.resources,
                None => &self.read(file).resources,
            });
            let source = source_of(&resource, written);
            resource.move_to(name_of(origin.unwrap_or(file)), source);
            resource.origin = origin
                .map(|file| Origin { file: file.to_owned(), position: source.map(|it| it.position.clone()) });
            resource.built = Some((build.overlay.clone(), index));
            input.resources.push(resource);
        }
        build.objects = Some(objects);
        Input { build: Some(build), ..input }
    }

    fn read(&mut self, file: &Path) -> &Input {
        let provenance = Provenance { is_found: true, is_kustomized: true, ..Provenance::default() };
        self.0.entry(file.to_owned()).or_insert_with(|| Input::read(file, provenance))
    }
}

/// kustomize tells only the file. Of its objects of that kind, a prefix or a suffix leaves the name inside the new one.
fn source_of<'r>(built: &Resource, written: &'r [Resource]) -> Option<&'r Resource> {
    let of_kind: Vec<_> =
        written.iter().filter(|it| (it.group(), &it.kind) == (built.group(), &built.kind)).collect();
    if let [only] = *of_kind {
        return Some(only);
    }
    let name = built.name.as_deref()?;
    let likeness = |it: &Resource| {
        it.name
            .as_deref()
            .filter(|own| name.contains(own))
            .map(|own| (own.len(), it.namespace == built.namespace))
    };
    of_kind.into_iter().filter(|it| likeness(it).is_some()).max_by_key(|it| likeness(it))
}
