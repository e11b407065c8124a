//! Updates 3: a live Service of another type keeps the keys that its controller needs to run or
//! delete its load balancer.

use service_annotations_catalog::{self as catalog, is_load_balancer_key};

use crate::finding::Finding;
use crate::keys::Field;
use crate::object::Difference;
use crate::rules::Scene;

fn is_pending(scene: Scene) -> bool {
    scene.cx.request.is_live() && !scene.is_load_balancer()
}

pub fn needs(scene: Scene, field: Field, key: &str) -> bool {
    is_pending(scene) && field == Field::Annotations && is_load_balancer_key(key, catalog::find(key))
}

/// Whether mending the finding would take such a key away.
pub fn covers(scene: Scene, finding: &Finding) -> bool {
    finding.problem.wants_removal() && finding.key().is_some_and(|(field, key)| needs(scene, field, key))
}

/// Whether the request has itself edited such a key.
pub fn keys_are_edited(scene: Scene) -> bool {
    let request = scene.cx.request;
    let Some(stored) = request.stored.as_ref().filter(|_| is_pending(scene)) else { return false };
    let (stored, submitted) = (stored.metadata(), request.object.metadata());
    stored.annotations.differences(&submitted.annotations).any(|Difference { key, known, .. }| {
        is_load_balancer_key(key, known)
            && !known.is_some_and(|known| known.of_controller)
            && stored.edit_in(submitted, Field::Annotations, key).is_some()
    })
}
