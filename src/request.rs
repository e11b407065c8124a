//! A write that is to be judged.

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::ServiceRole;

use crate::object::Object;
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
}
