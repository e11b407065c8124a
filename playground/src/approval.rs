//! The approval that lets an object pass, which the command's verdicts do not name.

use serde::Serialize;
use service_annotations::{Judgement, KnownCluster, Resource, SettingsFile};
use service_annotations_policy::{Cluster, Level, Object, Request, Settings, judge};

use crate::work::Work;

#[derive(Serialize)]
pub struct Approved {
    owner: String,
    reason: String,
    until: Option<String>,
}

pub struct Approvals<'w> {
    settings: Settings,
    known_cluster: KnownCluster<'w>,
    cluster: Cluster,
}

impl<'w> Approvals<'w> {
    /// None if the settings have no approvals, and while the work has an error.
    pub fn of(work: &'w Work) -> Option<Self> {
        let settings = SettingsFile::new(&work.settings)
            .ok()?
            .settings()
            .ok()
            .filter(|it| !it.approvals().is_empty())?;
        let known_cluster = work.inputs.known_cluster().ok()?;
        let mut cluster = Cluster::default().on(work.inputs.today);
        known_cluster.namespaces().flat_map(Object::from_json).for_each(|namespace| cluster.add(namespace));
        Some(Self { settings, known_cluster, cluster })
    }

    /// Asks the engine again, about an object that is admitted though it is not private.
    pub fn behind(&self, resource: &'w Resource, judgement: &Judgement) -> Option<Approved> {
        judgement.exposure.as_ref().filter(|it| judgement.admitted && it.level() != Level::Private)?;
        let write = self.known_cluster.write(resource);
        let object = Object::from_json(&write.object).ok()?;
        let request = match write.stored {
            Some(stored) => Request::update(object, Object::from_json(stored).ok()?),
            None => Request::create(object),
        };
        let request = request.or_namespace(write.namespace);
        let approval = judge(&self.settings, &request, &self.cluster).approval()?;
        Some(Approved {
            owner: approval.owner().to_owned(),
            reason: approval.reason().to_owned(),
            until: approval.until().map(|date| date.to_string()),
        })
    }
}
