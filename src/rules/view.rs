//! One state of an object, for the catalog's conditions.

use service_annotations_catalog::{Service, ServiceRole, SpecField, Subject};

use super::scene::Scene;
use crate::object::{Entries, Object, Request};

#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    object: &'v Object<'a>,
    role: Option<ServiceRole>,
    annotations: &'v Entries<'a>,
    /// None for a stored object, whose ids are all its controller's.
    submitted_in: Option<&'a Request<'a>>,
}

impl<'v, 'a> View<'v, 'a> {
    pub fn of(scene: Scene<'v, 'a>) -> Self {
        let (object, submitted_in) =
            (scene.rules.roles.object, Some(scene.cx.request).filter(|_| !scene.is_stored()));
        Self { object, role: scene.role(), annotations: &scene.metadata.annotations, submitted_in }
    }

    pub fn of_stored(object: &'v Object<'a>) -> Self {
        let role = object.spec.as_ref().map(|spec| spec.role(None));
        Self { object, role, annotations: &object.metadata().annotations, submitted_in: None }
    }

    /// The bytes that a test of it may parse: the spec's lists, and the values of keys that the catalog knows.
    pub fn bytes(self) -> usize {
        let known = self.annotations.iter().filter(|entry| entry.known.is_some_and(|known| !known.of_tool));
        known.map(|entry| entry.value.len()).sum::<usize>()
            + self.object.spec.as_ref().map_or(0, |spec| spec.list_bytes())
    }
}

impl Subject for View<'_, '_> {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(|value| &**value)
    }

    fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool) -> bool {
        self.object.spec.as_ref().is_some_and(|spec| spec.has(field, test))
    }
}

impl Service for View<'_, '_> {
    fn role(&self) -> ServiceRole {
        self.role.unwrap_or(ServiceRole::ClusterIP)
    }

    fn ip_family_policy(&self) -> Option<&str> {
        self.object.spec.as_ref()?.ip_family_policy.as_deref()
    }

    fn has_external_ip(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.object.spec.as_ref().is_some_and(|spec| spec.has_external_ip(test))
    }

    fn has_port(&self, test: &dyn Fn(i64, &str) -> bool) -> bool {
        let mut ports = self.object.spec.iter().flat_map(|spec| spec.ports());
        ports.any(|port| test(port.port.unwrap_or_default(), port.name.as_deref().unwrap_or_default()))
    }

    fn is_authors_id(&self, key: &str) -> bool {
        self.submitted_in
            .zip(self.annotations.get(key))
            .is_some_and(|(request, id)| request.is_authors_id(key, id))
    }
}
