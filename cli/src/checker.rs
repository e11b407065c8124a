//! Runs the engine on manifests.

use std::collections::HashMap;

use service_annotations_policy::{self as policy, Object, Request, Settings, judge};

use crate::judgement::{Change, Finding, Judgement, Operation, Outcome};
use crate::manifest::{Manifest, manifests, manifests_in};
use crate::rewrite::{repair, with_repairs};
use crate::source::{Error, Errors, Source};
use crate::yaml::documents;

/// The objects that a cluster already has, as JSON.
#[derive(Debug, Default)]
pub struct Stored(HashMap<[String; 4], String>);

impl Stored {
    /// Reads them. An object may appear once.
    pub fn read(sources: &[Source], namespace: &str) -> Result<Self, Errors> {
        let mut stored = Self::default();
        let mut add = |manifest: Manifest| {
            let json = manifest.object.to_string();
            Object::from_json(&json).map_err(|error| manifest.error(error))?;
            let Some(identity) = identity(&manifest) else { return Ok(()) };
            match stored.0.insert(identity, json.clone()) {
                Some(earlier) if earlier != json => {
                    Err(manifest.error("this stored object appears twice; keep one"))
                }
                _ => Ok(()),
            }
        };
        Errors::gather(sources.iter().map(|source| manifests(source, namespace, &mut add)))?;
        Ok(stored)
    }

    /// The stored form of a manifest's object.
    pub fn of(&self, manifest: &Manifest) -> Option<&str> {
        self.0.get(&identity(manifest)?).map(String::as_str)
    }
}

fn identity(manifest: &Manifest) -> Option<[String; 4]> {
    let group = manifest.text("/apiVersion").split_once('/').map_or("", |(group, _)| group);
    let name = Some(manifest.text("/metadata/name")).filter(|name| !name.is_empty())?;
    Some([group, manifest.text("/kind"), &manifest.namespace, name].map(str::to_owned))
}

/// All that is needed to judge a manifest.
#[derive(Debug)]
pub struct Checker<'c> {
    /// The settings.
    pub settings: &'c Settings<'c>,
    /// A manifest of one of these is judged as an update.
    pub stored: &'c Stored,
    /// For objects that name none.
    pub namespace: &'c str,
}

/// A source with its repairs made.
#[derive(Debug)]
pub struct Fixed {
    /// Of the objects as they were written.
    pub judgements: Vec<Judgement>,
    /// The new text.
    pub text: Result<String, Error>,
}

impl Checker<'_> {
    /// Judges every object of a source.
    pub fn check(&self, source: &Source) -> Result<Vec<Judgement>, Errors> {
        manifests(source, self.namespace, |manifest| self.judge(&manifest))
    }

    /// Judges every object of a source, and writes the repairs into its text.
    pub fn fix(&self, source: &Source) -> Result<Fixed, Errors> {
        let (mut judgements, mut edits) = (Vec::new(), Vec::new());
        Errors::gather(documents(source).map(|document| {
            let document = document?;
            let judged = manifests_in(source, &document, self.namespace, |it| self.judge(&it))?;
            edits.extend(repair(source, Some(document.root), &judged));
            judgements.extend(judged);
            Ok(())
        }))?;
        Ok(Fixed { judgements, text: with_repairs(source, edits) })
    }

    fn judge(&self, manifest: &Manifest) -> Result<Judgement, Error> {
        let json = manifest.object.to_string();
        let read = |json| Object::from_json(json).map_err(|error| manifest.error(error));
        let (request, operation) = match self.stored.of(manifest) {
            Some(stored) => (Request::update(read(&json)?, read(stored)?), Operation::Update),
            None => (Request::create(read(&json)?), Operation::Create),
        };
        let request = request.or_namespace(&manifest.namespace);
        let verdict = judge(self.settings, &request);

        let findings = verdict.reports().iter().map(|report| Finding {
            outcome: match report.outcome() {
                policy::Outcome::Repaired => Outcome::Repaired,
                policy::Outcome::Denied => Outcome::Denied,
                policy::Outcome::Warned => Outcome::Warned,
            },
            rule: report.rule().map(str::to_owned),
            check: report.check(),
            field: report.field().name(),
            key: report.key().to_owned(),
            message: report.to_string(),
        });
        let changes = verdict.changes().map(|change| Change {
            field: change.field.name(),
            key: change.key.to_owned(),
            before: change.before.map(str::to_owned),
            after: change.after.map(str::to_owned),
        });
        Ok(Judgement {
            roles: verdict.roles().iter().map(|role| (*role).to_owned()).collect(),
            admitted: verdict.admitted(),
            findings: findings.collect(),
            changes: changes.collect(),
            ..Judgement::passing(manifest, operation)
        })
    }
}
