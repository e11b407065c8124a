//! One state of an object, for the catalog's conditions.

use service_annotations_catalog::{Key, Providers, Service, ServiceRole, SpecField, Subject};

use super::scene::Scene;
use crate::budget::{Budget, TooCostly, Work};
use crate::finding::Edit;
use crate::keys::Field;
use crate::object::{Entries, Metadata, Object, Request};
use crate::text::Text;

#[derive(Clone, Copy)]
pub struct View<'v, 'a> {
    object: &'v Object<'a>,
    role: Option<ServiceRole>,
    /// None for a stored object, whose ids are all its controller's.
    submitted_in: Option<&'v Request<'a>>,
    // An annotation is looked for in these, in this order.
    edits: &'v [Edit<'a>],
    annotations: &'v Entries<'a>,
    otherwise: Option<&'v Entries<'a>>,
}

impl<'v, 'a> View<'v, 'a> {
    pub fn of(scene: Scene<'v, 'a>) -> Self {
        match scene.is_stored() {
            true => {
                Self { annotations: &scene.metadata.annotations, ..Self::of_stored(scene.rules.roles.object) }
            }
            false => Self { role: scene.role(), ..Self::of_submitted(scene.cx.request, scene.metadata) },
        }
    }

    pub fn of_submitted(request: &'v Request<'a>, metadata: &'v Metadata<'a>) -> Self {
        let (object, annotations) = (&request.object, &metadata.annotations);
        Self {
            object,
            role: request.role(),
            submitted_in: Some(request),
            edits: &[],
            annotations,
            otherwise: None,
        }
    }

    pub fn of_stored(object: &'v Object<'a>) -> Self {
        let (role, annotations) =
            (object.spec.as_ref().map(|spec| spec.role(None)), &object.metadata().annotations);
        Self { object, role, submitted_in: None, edits: &[], annotations, otherwise: None }
    }

    /// As it would be after these edits.
    pub fn with(self, edits: &'v [Edit<'a>]) -> Self {
        Self { edits, ..self }
    }

    /// With the annotations that it lacks taken from another state.
    pub fn or_else_as_in(self, other: &'v Entries<'a>) -> Self {
        Self { otherwise: Some(other), ..self }
    }

    pub fn get(self, key: &str) -> Option<&'v Text<'a>> {
        match self.edits.iter().find(|edit| edit.field == Field::Annotations && *edit.key == *key) {
            Some(edit) => edit.value.as_ref(),
            None => self.annotations.get(key).or_else(|| self.otherwise?.get(key)),
        }
    }

    /// Pays for working out its level, and that of a few states like it.
    pub fn pay_for_assessing(self, listed: Providers, budget: &Budget) -> Result<(), TooCostly> {
        let providers = listed.exposures().count();
        budget.pay(Work::Visits(20 * providers))?;
        budget.pay(Work::Scanning(10 * self.annotations.slots()))?;
        budget.pay(Work::Parsing(
            self.bytes_of(|key| key.private || key.bears_on_exposure() || key.narrows(listed))
                * providers.min(4),
        ))
    }

    /// The bytes that a test of it may parse: the spec's lists, and the values of keys that the catalog knows.
    pub fn bytes(self) -> usize {
        self.bytes_of(|key| !key.of_tool)
    }

    fn bytes_of(self, is_read: impl Fn(&Key) -> bool) -> usize {
        let known = self.annotations.iter().filter(|entry| entry.known.is_some_and(&is_read));
        known.map(|entry| entry.value().len()).sum::<usize>()
            + self.object.spec.as_ref().map_or(0, |spec| spec.list_bytes())
    }
}

impl Subject for View<'_, '_> {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| &**value)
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

    fn has_app_protocol(&self, test: &dyn Fn(&str) -> bool) -> bool {
        let mut ports = self.object.spec.iter().flat_map(|spec| spec.ports());
        ports.any(|port| test(port.app_protocol.as_deref().unwrap_or_default()))
    }

    fn is_authors_id(&self, key: &str) -> bool {
        self.submitted_in.zip(self.get(key)).is_some_and(|(request, id)| request.is_authors_id(key, id))
    }
}
