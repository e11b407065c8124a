//! The first release's way in, which sees one source at a time. [`Inputs`](crate::Inputs) replaces it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use service_annotations_policy::Settings;

use crate::envelope::Envelope;
use crate::error::{Error, Errors};
use crate::input::Input;
use crate::inventory::Inventory;
use crate::judge::Judge;
use crate::judgement::{Judgement, Operation};
use crate::resource::Resource;
use crate::rewrite::with_repairs;
use crate::search::{Entry, Search};
use crate::source::SourceFile;

#[doc(hidden)]
pub type Source = SourceFile;

#[doc(hidden)]
#[derive(Debug)]
pub struct Manifest {
    pub object: serde_json::Value,
    pub namespace: String,
    resource: Resource,
}

#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Stored {
    inputs: Vec<Input>,
    by_identity: HashMap<[String; 4], String>,
}

#[doc(hidden)]
#[derive(Debug)]
pub struct Checker<'c> {
    pub settings: &'c Settings<'c>,
    pub stored: &'c Stored,
    pub namespace: &'c str,
}

#[doc(hidden)]
#[derive(Debug)]
pub struct Fixed {
    pub judgements: Vec<Judgement>,
    pub text: Result<String, Error>,
}

fn input(source: &SourceFile) -> Input {
    Input::new(SourceFile::new(&source.name, &source.text))
}

fn identity(resource: &Resource, namespace: &str) -> Option<[String; 4]> {
    Some([resource.group(), &resource.kind, namespace, resource.name.as_deref()?].map(str::to_owned))
}

/// The values, or else the input's errors and theirs.
fn gather<T>(errors: Vec<Error>, results: impl Iterator<Item = Result<T, Error>>) -> Result<Vec<T>, Errors> {
    Errors::gather(errors.into_iter().map(Err).chain(results).map(|result| Ok(result?)))
}

#[doc(hidden)]
pub fn manifests<T>(
    source: &SourceFile,
    namespace: &str,
    each: impl FnMut(Manifest) -> Result<T, Error>,
) -> Result<Vec<T>, Errors> {
    let Input { resources, errors, .. } = input(source);
    let manifests = resources.into_iter().map(|resource| Manifest {
        object: serde_json::from_str(&resource.json).unwrap_or_default(),
        namespace: if resource.is_cluster_scoped {
            ""
        } else {
            resource.namespace.as_deref().unwrap_or(namespace)
        }
        .to_owned(),
        resource,
    });
    gather(errors, manifests.map(each))
}

#[doc(hidden)]
pub fn repaired(source: &SourceFile, judgements: &[Judgement]) -> Result<String, Error> {
    with_repairs(source, judgements.iter())
}

impl Stored {
    pub fn read(sources: &[SourceFile], namespace: &str) -> Result<Self, Errors> {
        let mut inputs: Vec<_> = sources.iter().map(input).collect();
        // A Checker may have another default.
        for resource in inputs.iter_mut().flat_map(|input| &mut input.resources) {
            resource.namespace.get_or_insert_with(|| namespace.to_owned());
        }
        let inventory = Inventory::new(&[], &inputs, Some(namespace))?;
        let entry = |it| Some((identity(it, inventory.write(it).namespace)?, it.json.clone()));
        let by_identity = inputs.iter().flat_map(Input::resources).filter_map(entry).collect();
        Ok(Self { inputs, by_identity })
    }

    pub fn of(&self, manifest: &Manifest) -> Option<&str> {
        self.by_identity.get(&identity(&manifest.resource, &manifest.namespace)?).map(String::as_str)
    }
}

impl Checker<'_> {
    pub fn check(&self, source: &SourceFile) -> Result<Vec<Judgement>, Errors> {
        let input = input(source);
        let inventory =
            &Inventory::new(std::slice::from_ref(&input), &self.stored.inputs, Some(self.namespace))?;
        let envelope = Envelope::default();
        let judge = Judge::new(self.settings, self.settings, &envelope, inventory);
        gather(input.errors.clone(), input.resources.iter().map(|resource| judge.judge(resource)))
    }

    pub fn fix(&self, source: &SourceFile) -> Result<Fixed, Errors> {
        self.check(source).map(|judgements| Fixed { text: repaired(source, &judgements), judgements })
    }
}

impl Judgement {
    #[doc(hidden)]
    pub fn passing(manifest: &Manifest, operation: Operation) -> Self {
        Self::of(&manifest.resource, &manifest.namespace, operation)
    }
}

impl SourceFile {
    #[doc(hidden)]
    pub fn read_all(paths: &[PathBuf], except: &[&Path]) -> Result<Vec<Self>, Errors> {
        let search = Search { except: except.iter().map(PathBuf::from).collect(), ..Search::default() };
        let sources = search.entries(paths).into_iter().filter_map(|entry| match entry {
            Entry::Named(path) | Entry::Found(path) => Some(Self::read(&path)),
            Entry::Skipped(..) => None,
            Entry::Failed(error) => Some(Err(error)),
        });
        gather(Vec::new(), sources)
    }
}
