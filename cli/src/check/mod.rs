//! Judges all the inputs together.

mod expected;
mod namespaces;
mod object;
mod repair;
mod result;
mod review;
mod sources;
mod totals;

pub use expected::Expected;
use object::Judge;

pub use result::{Change, Finding, Judgement, Operation};
pub use review::{Review, Reviewed};
use service_annotations_policy::{Date, Read, Settings};
use sources::Plan;
pub use totals::{Summary, Totals};

use crate::error::{Error, Errors, Note, NoteKind};
use crate::input::{Input, KnownCluster, Resource};
use crate::policy::SettingsFile;
use crate::source_file::SourceFile;

/// Everything that a verdict depends on, but for the settings.
#[derive(Debug, Default)]
pub struct Inputs {
    /// What is to be judged.
    pub manifests: Vec<Input>,
    /// What the cluster has. A manifest of one of these is judged as an update.
    pub stored: Vec<Input>,
    /// For objects that name none. Without it that is `default`, with a warning where they are stored elsewhere.
    pub namespace: Option<String>,
    /// The date in UTC. Without it, an approval that has an end counts as expired.
    pub today: Option<Date>,
}

impl Inputs {
    /// The objects of the manifests.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.manifests.iter().flat_map(Input::resources)
    }

    /// What they tell of the cluster, or else every error in them.
    pub fn known_cluster(&self) -> Result<KnownCluster<'_>, Errors> {
        match self.despite_broken_manifests() {
            Ok(known_cluster) => Errors(self.errors().collect()).or(known_cluster),
            Err(Errors(stored)) => Err(Errors(self.errors().chain(stored).collect())),
        }
    }

    /// Judges the manifests under these settings, bare or in a policy. A broken manifest does not stop
    /// the others. If the settings or the stored objects are unusable, it gives the errors of all three.
    pub fn review(&self, settings: &SourceFile) -> Result<Review<'_>, Errors> {
        let file = SettingsFile::new(settings).and_then(|file| file.settings().map(drop).map(|()| file));
        match (file, self.despite_broken_manifests()) {
            (Ok(file), Ok(known_cluster)) => self.judged(&file, &known_cluster),
            (file, known_cluster) => {
                let [of_settings, stored] =
                    [file.err(), known_cluster.err()].map(|errors| errors.unwrap_or_default().0);
                Err(Errors(of_settings.into_iter().chain(self.errors()).chain(stored).collect()))
            }
        }
    }

    /// Judges each manifest as an update that changes nothing.
    pub(crate) fn review_as_stored(&self, settings: &SourceFile) -> Result<Review<'_>, Errors> {
        let mut known_cluster = KnownCluster::new(&self.manifests, &[], self.namespace.as_deref())?;
        known_cluster.is_all_stored = true;
        self.judged(&SettingsFile::new(settings)?, &known_cluster)
    }

    fn judged<'r>(
        &'r self,
        file: &SettingsFile,
        known_cluster: &KnownCluster<'r>,
    ) -> Result<Review<'r>, Errors> {
        let scope = &file.scope;
        let acting = scope.max_action.map_or_else(|| file.json().to_owned(), |action| file.capped(action));
        let watching = file.capped("warn");
        let read = |json| Settings::from_json(json).map_err(|errors| file.at(&[], errors));
        let (settings, watching) = (read(&acting)?, read(&watching)?);
        let others = namespaces::told_apart(file, settings.reads().contains(&Read::Namespace));
        let of_files = Judge::new(&settings, &watching, scope, known_cluster, &others, self.today);
        // What is not built may hold anything. That matters if the settings could deny or repair it.
        let can_act = settings.enforces_anything() && !settings.only_warns();
        let files = self.manifests.iter().map(|input| {
            let around = known_cluster.around(input);
            let of_build =
                around.as_ref().map(|it| Judge::new(&settings, &watching, scope, it, &others, self.today));
            let judge = of_build.as_ref().unwrap_or(&of_files);
            let mut reviewed = Reviewed {
                input,
                objects: Vec::with_capacity(input.resources.len()),
                errors: input
                    .errors
                    .iter()
                    .chain(input.unbuilt.iter().filter(|_| can_act))
                    .cloned()
                    .collect(),
                plan: Plan::default(),
            };
            for resource in &input.resources {
                match judge.judge(resource) {
                    Ok(judgement) => reviewed.objects.push((resource, judgement)),
                    Err(error) => reviewed.errors.push(error),
                }
            }
            reviewed
        });
        let knows_stored =
            self.stored.iter().any(|input| input.path.is_some() || !input.source.text.trim().is_empty());
        let mut notes = notes(file, knows_stored)?;
        let unbuilt = self.manifests.iter().filter_map(|input| input.unbuilt.clone()).filter(|_| !can_act);
        notes.extend(unbuilt.map(|error| error.into_note(NoteKind::Unbuilt)));
        Ok(Review { files: files.collect(), notes, can_repair: settings.can_repair(), knows_stored })
    }

    fn despite_broken_manifests(&self) -> Result<KnownCluster<'_>, Errors> {
        KnownCluster::new(&self.manifests, &self.stored, self.namespace.as_deref())
    }

    fn errors(&self) -> impl Iterator<Item = Error> {
        self.manifests.iter().flat_map(|input| input.errors.iter().cloned())
    }
}

fn notes(file: &SettingsFile, knows_stored: bool) -> Result<Vec<Note>, Errors> {
    let (settings, mut notes) = (file.settings()?, file.scope.notes.clone());
    for read in settings.reads() {
        if !file.scope.grants(read.kind()) {
            let message = format!(
                "in a cluster the policy's reads would fail: its contextAwareResources lack {}",
                read.kind()
            );
            notes.push(file.at(&[], message).into_note(NoteKind::Policy));
        }
        if read == Read::Services && !knows_stored {
            let message = "unique is checked only among the given Services; the cluster's can be given as stored objects";
            notes.push(file.at(&[], message).into_note(NoteKind::Cluster));
        }
    }
    notes.extend(
        settings.advice().iter().map(|advice| file.at(advice.path(), advice).into_note(NoteKind::Advice)),
    );
    Ok(notes)
}
