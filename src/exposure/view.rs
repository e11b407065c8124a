//! A Service as it would be after some change.

use service_annotations_catalog::{Service, ServiceRole, Setting, SpecField, Subject};

#[derive(Clone, Copy)]
pub struct Supposed<'s> {
    service: &'s dyn Service,
    role: ServiceRole,
    settings: &'s [&'static Setting],
}

impl<'s> Supposed<'s> {
    pub fn load_balancer(service: &'s dyn Service) -> Self {
        Self { service, role: ServiceRole::LoadBalancer, settings: &[] }
    }

    pub fn with(service: &'s dyn Service, settings: &'s [&'static Setting]) -> Self {
        Self { service, role: service.role(), settings }
    }
}

impl Subject for Supposed<'_> {
    fn annotation(&self, key: &str) -> Option<&str> {
        let written = self.settings.iter().find(|setting| setting.key == key);
        written.map(|setting| setting.value).or_else(|| self.service.annotation(key))
    }

    fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool) -> bool {
        self.service.has(field, test)
    }
}

impl Service for Supposed<'_> {
    fn role(&self) -> ServiceRole {
        self.role
    }

    fn ip_family_policy(&self) -> Option<&str> {
        self.service.ip_family_policy()
    }

    fn has_external_ip(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.service.has_external_ip(test)
    }

    fn has_port(&self, test: &dyn Fn(i64, &str) -> bool) -> bool {
        self.service.has_port(test)
    }

    fn has_app_protocol(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.service.has_app_protocol(test)
    }

    fn is_authors_id(&self, key: &str) -> bool {
        self.service.is_authors_id(key)
    }
}
