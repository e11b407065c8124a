//! Updates 4: stripping never makes a load balancer public. On other types, the marker sees to that.

use crate::finding::Edit;
use crate::keys::spellings;
use crate::rules::Scene;

/// Whether these edits could open a LoadBalancer up.
pub fn would_expose(scene: Scene, edits: &[Edit]) -> bool {
    let loses_privacy = |Edit { field, key, value }: &Edit| {
        let entries = &scene.metadata[*field];
        value.is_none()
            && field.catalog(key).is_some_and(|known| known.private)
            && spellings::other(*field, key).is_none_or(|other| entries.get(other) != entries.get(key))
    };
    scene.is_load_balancer() && edits.iter().any(loses_privacy)
}
