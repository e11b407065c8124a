//! A write that is to be judged.

use std::sync::Arc;

use service_annotations_catalog::{Entrance, Key, ServiceRole};
use smol_str::SmolStr;

use super::Object;
use super::entrance::{self, challenge};
use super::placeholders::has_placeholder;
use crate::settings::Approvable;

/// The creation or update of one object.
#[derive(Debug)]
pub struct Request {
    pub(crate) object: Object,
    pub(crate) stored: Option<Object>,
    pub(crate) namespace: SmolStr,
    pub(crate) user: User,
    pub(crate) writer: Writer,
    extent: Extent,
    pub(crate) has_placeholders: bool,
    /// The object serves only to answer an ACME challenge.
    pub(crate) is_challenge: bool,
    /// Worked out once, since every finding asks and the list of finalizers can be long.
    is_live: bool,
}

/// How much of the object is known.
#[derive(Debug)]
enum Extent {
    Whole,
    /// All but these fields, such as `spec.ports`.
    AllBut(Vec<String>),
    /// Only what it states.
    Patch,
}

/// Who writes.
#[derive(Debug, Default)]
pub struct User {
    /// None for nobody in particular, such as the audit scanner.
    pub name: Option<String>,
    pub groups: Vec<String>,
}

/// What the user's rights say about whose id an update writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// May not write the Service's status, as every controller must.
    Author,
    /// May write its status, and may not create Services.
    Controller,
    /// May do both, as a GitOps tool or an administrator; or the rights are not known.
    Unsettled,
}

impl Request {
    /// The creation of an object, by nobody in particular.
    pub fn create(object: Object) -> Self {
        Self {
            namespace: object.namespace().into(),
            object,
            stored: None,
            user: User::default(),
            writer: Writer::Unsettled,
            extent: Extent::Whole,
            has_placeholders: false,
            is_challenge: false,
            is_live: false,
        }
    }

    /// The update of a stored object, by nobody in particular.
    pub fn update(object: Object, stored: Object) -> Self {
        let is_live = stored.entrance.is_some()
            || stored.service.as_ref().is_some_and(|service| {
                service.role(None) == ServiceRole::LoadBalancer || stored.has_load_balancer_finalizer()
            });
        Self { stored: Some(stored), is_live, ..Self::create(object) }
    }

    /// Takes the update for one of the `status` subresource, where the API server ignores the submitted spec.
    pub fn of_status(mut self) -> Self {
        if let Some(stored) = &self.stored {
            self.object.service.clone_from(&stored.service);
            self.object.take_spec_of(stored);
        }
        self
    }

    /// Names the user who writes. What cert-manager publishes for a challenge does not count.
    pub fn by(mut self, user: &str) -> Self {
        let object = &mut self.object;
        if user == challenge::USER {
            let is_solver =
                object.metadata.labels.get(challenge::SOLVER_LABEL).is_some_and(|it| it == "true");
            self.is_challenge = object.service.is_some() && is_solver;
            if let Some((kind, rest)) =
                object.entrance.as_ref().map(|it| it.kind).zip(challenge::without_challenges(&object.json))
            {
                self.is_challenge = challenge::routes_nothing(&rest);
                object.entrance = Some(Arc::new(entrance::read(kind, &rest, &object.metadata.annotations)));
            }
        }
        self.user.name = Some(user.to_owned());
        self
    }

    /// Supplies the namespace, if the object names none.
    pub fn or_namespace(mut self, namespace: &str) -> Self {
        if self.namespace.is_empty() {
            self.namespace = namespace.into();
        }
        self
    }

    /// Takes the object for part of one. Only the keys that it states are judged, a null one as a
    /// removal. Nothing is changed, and no finding rests on what it does not state.
    pub fn as_patch(mut self) -> Self {
        self.object.remove_null_keys();
        Self { extent: Extent::Patch, stored: None, is_live: false, ..self }
    }

    /// Takes these fields, such as `spec.ports`, for unknown. Nothing is changed, and no finding rests on them.
    pub fn lacking(self, fields: impl IntoIterator<Item = String>) -> Self {
        let mut fields = Vec::from_iter(fields);
        match self.extent {
            Extent::Patch => return self,
            Extent::Whole if fields.is_empty() => return self,
            Extent::Whole => {}
            Extent::AllBut(ref earlier) => fields.extend_from_slice(earlier),
        }
        Self { extent: Extent::AllBut(fields), stored: None, is_live: false, ..self }
    }

    pub(crate) fn is_partial(&self) -> bool {
        !matches!(self.extent, Extent::Whole)
    }

    /// Whether what a field of `metadata` or `spec` does not state is really absent.
    pub(crate) fn knows(&self, section: &str, field: &str) -> bool {
        match &self.extent {
            Extent::Whole => true,
            Extent::AllBut(unknown) => unknown.iter().all(|it| it.split_once('.') != Some((section, field))),
            Extent::Patch => false,
        }
    }

    /// Gives no verdict on a submitted value that [has a placeholder](crate::has_placeholder). Verbs about
    /// its key still apply. A Service whose very type is one gets the findings that all types share.
    pub fn with_placeholders(self) -> Self {
        let has_no_type =
            self.object.service.iter().flat_map(|it| &it.spec.type_).any(|it| has_placeholder(it));
        Self { has_placeholders: true, ..self }.lacking(has_no_type.then(|| "spec.type".to_owned()))
    }

    /// The object, as approvals look at it.
    pub fn approvable(&self) -> Approvable<'_> {
        let Self { object, namespace, .. } = self;
        let is_generate_name = object.given_name().is_none();
        Approvable { kind: &object.kind, namespace, name: object.name(), is_generate_name }
    }

    pub(crate) fn is_placeholder(&self, value: &str) -> bool {
        self.has_placeholders && has_placeholder(value)
    }

    /// Whether the spec's addresses and class, or an annotation that passes the test, hold a placeholder.
    pub(crate) fn has_placeholder_in(&self, test: fn(&Key) -> bool) -> bool {
        let annotations = self.object.metadata.annotations.iter().filter(|it| it.known.is_some_and(test));
        let in_spec = self.object.service.iter().flat_map(|it| it.exposure_texts()).map(String::as_str);
        let in_entrance = self.object.entrance.iter().flat_map(|it| exposure_texts(it)).map(SmolStr::as_str);
        self.has_placeholders
            && annotations.map(|it| it.value.as_str()).chain(in_spec).chain(in_entrance).any(has_placeholder)
    }

    pub(crate) fn has_unsettled_exposure(&self) -> bool {
        self.has_placeholder_in(|key| key.private || key.bears_on_exposure)
    }

    /// The built-in roles that the object may have: several for a patch that does not state its type.
    pub(crate) fn possible_roles(&self) -> Vec<Option<ServiceRole>> {
        let of_patch = self.object.service.as_ref().filter(|_| !self.knows("spec", "type"));
        of_patch.map_or_else(
            || vec![self.role()],
            |service| service.possible_roles().into_iter().map(Some).collect(),
        )
    }

    pub(crate) fn settled_role(&self) -> Option<ServiceRole> {
        self.role().filter(|_| !self.is_partial() || self.possible_roles().len() == 1)
    }

    pub(crate) fn role(&self) -> Option<ServiceRole> {
        self.object.service.as_ref().map(|service| service.role(self.stored_role()))
    }

    pub(crate) fn stored_role(&self) -> Option<ServiceRole> {
        self.stored.as_ref()?.service.as_ref().map(|service| service.role(None))
    }

    /// Whether the stored object is a LoadBalancer, a Service that still has a load balancer's finalizer, or any other entrance.
    pub(crate) fn is_live(&self) -> bool {
        self.is_live
    }

    /// The audit scanner sends a stored object as a creation by nobody. Any author can send a `resourceVersion`.
    pub(crate) fn is_audit(&self) -> bool {
        self.stored.is_none() && self.object.has_resource_version() && self.user.name.is_none()
    }

    pub(crate) fn becomes_load_balancer(&self) -> bool {
        self.role() == Some(ServiceRole::LoadBalancer)
            && self.stored_role() != Some(ServiceRole::LoadBalancer)
    }

    /// The object whose `status` and finalizers show what runs. Those of a submitted object are only a claim.
    pub(crate) fn running(&self) -> Option<&Object> {
        self.stored.as_ref().or(Some(&self.object).filter(|_| self.is_audit()))
    }

    /// Whether an update of a Service adds, changes or removes the id of a load balancer.
    pub(crate) fn changes_an_id(&self) -> bool {
        let stored = self.stored.as_ref().filter(|stored| stored.service.is_some());
        stored.is_some_and(|stored| !stored.load_balancer_ids().eq(self.object.load_balancer_ids()))
    }

    /// Whether an id that joins a load balancer is one that the author gave, and not one that the controller wrote back.
    pub(crate) fn is_authors_id(&self, key: &str, id: &SmolStr) -> bool {
        let stored = self.stored.as_ref().and_then(|stored| stored.metadata.annotations.get(key));
        let is_authors_edit = match self.writer {
            Writer::Author => stored != Some(id),
            Writer::Controller => false,
            Writer::Unsettled => stored.is_some_and(|stored| stored != id),
        };
        is_authors_edit || (self.becomes_load_balancer() && !self.is_audit())
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        self.stored.as_ref().is_some_and(Object::is_being_deleted)
    }
}

/// The texts of its spec that bear on its level.
fn exposure_texts(entrance: &Entrance) -> impl Iterator<Item = &SmolStr> {
    let parents = entrance.parents.iter().flat_map(|parent| parent.namespace.iter().chain([&parent.name]));
    entrance
        .class
        .iter()
        .chain(&entrance.addresses)
        .chain(entrance.infrastructure_annotations.values())
        .chain(parents)
}
