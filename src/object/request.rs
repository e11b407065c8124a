//! A write that is to be judged.

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::ServiceRole;

use super::parts::{Finalizers, Object};
use crate::text::Text;

/// The creation or update of one object.
#[derive(Debug)]
pub struct Request<'a> {
    pub(crate) object: Object<'a>,
    pub(crate) stored: Option<Object<'a>>,
    pub(crate) namespace: Text<'a>,
    pub(crate) user: User<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct User<'a> {
    pub username: Option<Text<'a>>,
    pub groups: Option<&'a RawValue>,
}

impl<'a> Request<'a> {
    /// The creation of an object, by nobody in particular.
    pub fn create(object: Object<'a>) -> Self {
        Self { namespace: object.namespace.clone(), object, stored: None, user: User::default() }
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
