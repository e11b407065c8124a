//! A write that is to be judged.

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::{Key, ServiceRole};

use super::cluster::Cluster;
use super::parts::{Finalizers, Object};
use super::placeholders::has_placeholder;
use crate::text::Text;

/// The creation or update of one object.
#[derive(Debug)]
pub struct Request<'a> {
    pub(crate) object: Object<'a>,
    pub(crate) stored: Option<Object<'a>>,
    pub(crate) namespace: Text<'a>,
    pub(crate) user: User<'a>,
    pub(crate) cluster: Option<&'a Cluster<'a>>,
    pub(crate) is_patch: bool,
    has_placeholders: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct User<'a> {
    pub username: Option<Text<'a>>,
    pub groups: Option<&'a RawValue>,
}

impl<'a> Request<'a> {
    pub(crate) fn of_admission(
        object: Object<'a>,
        stored: Option<Object<'a>>,
        namespace: Option<Text<'a>>,
        user: User<'a>,
    ) -> Self {
        let namespace = namespace.filter(|name| !name.is_empty()).unwrap_or_else(|| object.namespace.clone());
        Self { stored, namespace, user, ..Self::create(object) }
    }

    /// The creation of an object, by nobody in particular.
    pub fn create(object: Object<'a>) -> Self {
        Self {
            namespace: object.namespace.clone(),
            object,
            stored: None,
            user: User::default(),
            cluster: None,
            is_patch: false,
            has_placeholders: false,
        }
    }

    /// The update of a stored object, by nobody in particular.
    pub fn update(object: Object<'a>, stored: Object<'a>) -> Self {
        Self { stored: Some(stored), ..Self::create(object) }
    }

    /// Supplies the namespace, if the object names none.
    pub fn or_namespace(mut self, namespace: &'a str) -> Self {
        if self.namespace.is_empty() {
            self.namespace = namespace.into();
        }
        self
    }

    /// Supplies the Namespaces, and the Services among which items must be unique.
    pub fn in_cluster(self, cluster: &'a Cluster<'a>) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Takes the object for part of one. Only the keys that it states are judged, a null one as a
    /// removal. Nothing is changed, and no finding rests on what it does not state.
    pub fn as_patch(mut self) -> Self {
        let document = &mut self.object.document;
        document.nulls.iter().for_each(|(field, key)| document.metadata[*field].remove(key));
        Self { is_patch: true, stored: None, ..self }
    }

    /// Gives no verdict on a submitted value that [has a placeholder](crate::has_placeholder). Verbs about
    /// its key still apply. A Service whose very type is one is judged as a patch.
    pub fn with_placeholders(self) -> Self {
        let has_no_type =
            self.object.spec.iter().any(|spec| spec.r#type.as_deref().is_some_and(has_placeholder));
        let request = Self { has_placeholders: true, ..self };
        if has_no_type { request.as_patch() } else { request }
    }

    pub(crate) fn is_placeholder(&self, value: &str) -> bool {
        self.has_placeholders && has_placeholder(value)
    }

    /// Whether the spec's addresses and class, or an annotation that passes the test, hold a placeholder.
    pub(crate) fn has_placeholder_in(&self, test: fn(&Key) -> bool) -> bool {
        let annotations = self.object.metadata().annotations.iter().filter(|it| it.known.is_some_and(test));
        let in_spec = self.object.spec.iter().flat_map(|spec| spec.exposure_texts());
        self.has_placeholders && annotations.map(|it| &**it.value()).chain(in_spec).any(has_placeholder)
    }

    pub(crate) fn has_unsettled_exposure(&self) -> bool {
        self.has_placeholder_in(|key| key.private || key.bears_on_exposure())
    }

    /// The built-in roles that the object may have: several for a patch that does not state its type.
    pub(crate) fn possible_roles(&self) -> Vec<Option<ServiceRole>> {
        let of_patch = self.object.spec.as_ref().filter(|_| self.is_patch);
        of_patch
            .map_or_else(|| vec![self.role()], |spec| spec.possible_roles().into_iter().map(Some).collect())
    }

    pub(crate) fn settled_role(&self) -> Option<ServiceRole> {
        self.role().filter(|_| !self.is_patch || self.possible_roles().len() == 1)
    }

    pub(crate) fn role(&self) -> Option<ServiceRole> {
        self.object.spec.as_ref().map(|spec| spec.role(self.stored_role()))
    }

    pub(crate) fn stored_role(&self) -> Option<ServiceRole> {
        self.stored.as_ref()?.spec.as_ref().map(|spec| spec.role(None))
    }

    /// Whether the stored Service is a LoadBalancer, or still has a load balancer's finalizer.
    pub(crate) fn is_live(&self) -> bool {
        let has_finalizer =
            self.stored.as_ref().is_some_and(|it| it.finalizers == Finalizers::OfLoadBalancer);
        self.stored_role().is_some_and(|role| role == ServiceRole::LoadBalancer || has_finalizer)
    }

    /// The audit scanner sends a stored object as a creation by nobody. Any author can send a `resourceVersion`.
    pub(crate) fn is_audit(&self) -> bool {
        self.stored.is_none()
            && self.object.has_resource_version
            && self.user.username.as_deref().is_none_or(str::is_empty)
    }

    pub(crate) fn becomes_load_balancer(&self) -> bool {
        self.role() == Some(ServiceRole::LoadBalancer)
            && self.stored_role() != Some(ServiceRole::LoadBalancer)
    }

    /// Whether an id that joins a load balancer is one that the author gave, and not one that the controller wrote back.
    pub(crate) fn is_authors_id(&self, key: &str, id: &Text) -> bool {
        let stored = self.stored.as_ref().and_then(|stored| stored.metadata().annotations.get(key));
        stored.is_some_and(|stored| stored != id) || (self.becomes_load_balancer() && !self.is_audit())
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.is_being_deleted)
    }
}
