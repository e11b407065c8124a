//! One state of an object, in the form that the catalog's tables read.

use std::collections::BTreeSet;

use service_annotations_catalog::{Entrance, Frontend, Port, ServiceRole};
use smol_str::SmolStr;

use super::ObjectState;
use crate::budget::{Budget, Work};
use crate::context::Result;
use crate::exposure::approved_parents;
use crate::object::{Metadata, MetadataMap, Object, Request, Service, Writer};
use crate::settings::Settings;

/// The labels that Cilium shows its pools' selectors beside the Service's own, and that no author can forge.
const NAMESPACE_LABEL: &str = "io.kubernetes.service.namespace";
const NAME_LABEL: &str = "io.kubernetes.service.name";

/// About how many of the catalog's tests it takes to work out a level, and that of a few states like it.
pub const TESTS_FOR_EXPOSURE: usize = 25;

impl ObjectState<'_, '_> {
    /// This state, paying for so many tests of it.
    pub fn frontend(self, tests: usize) -> Result<Frontend> {
        self.frontend_with(&self.metadata.annotations, tests)
    }

    /// Likewise, but with other annotations.
    pub fn frontend_with(self, annotations: &MetadataMap, tests: usize) -> Result<Frontend> {
        let (frontends, labels) = (self.frontends(), &self.metadata.labels);
        let frontend = match self.is_stored() {
            true => {
                let stored = self.rules.roles.object;
                running_as(stored, frontends.of(stored, self.role(), annotations, labels))
            }
            false => frontends.submitted(self.role(), annotations, labels),
        };
        self.paid(frontend, annotations, tests)
    }

    /// The stored object, paying for so many tests of it.
    pub fn stored_frontend(self, tests: usize) -> Result<Option<Frontend>> {
        let stored = self.cx.request.stored.as_ref();
        stored.map(|it| self.paid(self.frontends().stored(it), &it.metadata.annotations, tests)).transpose()
    }

    pub fn frontends(&self) -> Frontends<'_> {
        Frontends { request: self.cx.request, settings: self.cx.settings, budget: self.cx.budget }
    }

    fn paid(self, frontend: Frontend, annotations: &MetadataMap, tests: usize) -> Result<Frontend> {
        // No test goes through what a deployment tool keeps, such as kubectl's copy of the whole object.
        let read = annotations.iter().filter(|entry| entry.known.is_some_and(|key| !key.of_tool));
        let in_spec = [&frontend.source_ranges, &frontend.external_ips, &frontend.ip_families];
        let in_lists =
            in_spec.into_iter().chain([&frontend.status_ips, &frontend.status_hostnames]).flatten();
        // An address is compared with each declared range.
        let per_item = 20 + frontend.site.private_ranges.len();
        // Some tests look a key up for each port.
        let per_port = 40 + frontend.annotations.len().min(1000);
        let bytes = read.map(|entry| entry.value.len()).sum::<usize>()
            + in_lists.map(|item| per_item + item.len()).sum::<usize>()
            + frontend.entrance.as_deref().map_or(0, |entrance| bytes_of(entrance, per_item))
            + 20 * self.cx.settings.network.size
            + per_port * frontend.ports.len();
        self.cx.budget.pay(Work::Frontend { keys: annotations.iter().len(), bytes, tests })?;
        Ok(frontend)
    }
}

fn bytes_of(entrance: &Entrance, per_item: usize) -> usize {
    let published = entrance.published.iter().map(|it| it.text.len());
    let parents = entrance.parents.iter().map(|it| {
        50 + it.name.len() + it.namespace.iter().chain(&it.listeners.0).map(|text| text.len()).sum::<usize>()
    });
    let annotations =
        entrance.infrastructure_annotations.iter().map(|(key, value)| 50 + key.len() + value.len());
    let addresses = entrance.addresses.iter().map(|it| 50 + it.len());
    published.chain(parents).chain(annotations).chain(addresses).map(|bytes| per_item + bytes).sum()
}

/// Makes the frontends of one request.
#[derive(Clone, Copy)]
pub struct Frontends<'r> {
    pub request: &'r Request,
    pub settings: &'r Settings,
    pub budget: &'r Budget,
}

impl Frontends<'_> {
    /// The submitted object with these annotations and labels.
    pub fn submitted(
        self,
        role: Option<ServiceRole>,
        annotations: &MetadataMap,
        labels: &MetadataMap,
    ) -> Frontend {
        let request = self.request;
        let mut submitted = self.of(&request.object, role, annotations, labels);
        let ids = annotations.iter().filter(|entry| entry.known.is_some_and(|key| key.joins()));
        submitted.authors_ids =
            ids.filter(|id| request.is_authors_id(id.key, id.value)).map(|id| id.key.clone()).collect();
        if let Some(stored) = &request.stored {
            keep_omitted_families(&mut submitted, stored);
            // A controller removes its id when it deletes the load balancer, and manifests given to the command have none.
            if request.writer != Writer::Controller
                && request.user.name.is_some()
                && !request.is_being_deleted()
            {
                let ids = stored.load_balancer_ids().map(|(key, _)| key.clone());
                submitted.dropped_ids =
                    ids.filter(|key| annotations.get(key).is_none_or(|id| id.is_empty())).collect();
            }
        }
        match request.running() {
            Some(running) => running_as(running, submitted),
            None => submitted,
        }
    }

    /// Its ids are all its controller's.
    pub fn stored(self, stored: &Object) -> Frontend {
        let Metadata { annotations, labels } = &stored.metadata;
        running_as(
            stored,
            self.of(stored, stored.service.as_ref().map(|it| it.role(None)), annotations, labels),
        )
    }

    fn of(
        self,
        object: &Object,
        role: Option<ServiceRole>,
        annotations: &MetadataMap,
        labels: &MetadataMap,
    ) -> Frontend {
        let known = annotations.iter().filter(|entry| entry.known.is_some());
        let mut frontend = Frontend {
            site: self.settings.network.site.clone(),
            namespace: self.request.namespace.clone(),
            name: object.given_name().unwrap_or_default().into(),
            entrance: object.entrance.clone(),
            role: role.unwrap_or_default(),
            annotations: known.map(|entry| (entry.key.clone(), entry.value.clone())).collect(),
            ..object.service.as_ref().map(spec_of).unwrap_or_default()
        };
        if frontend.wants_load_balancer() {
            frontend.selected_pools = self.selected_pools(&frontend, labels);
        }
        if let Some(route) = &object.entrance {
            frontend.approved_parents =
                approved_parents(route, &frontend.namespace, self.settings, self.budget);
        }
        frontend
    }

    fn selected_pools(self, frontend: &Frontend, labels: &MetadataMap) -> BTreeSet<SmolStr> {
        let label = |key: &str| match key {
            NAMESPACE_LABEL => Some(frontend.namespace.as_str()),
            NAME_LABEL => Some(frontend.name.as_str()),
            _ => labels.get(key).map(SmolStr::as_str),
        };
        let selecting = self
            .settings
            .network
            .pools
            .iter()
            .filter(|(_, selector)| selector.iter().all(|it| it.selects(&label)));
        selecting.map(|(name, _)| name.clone()).collect()
    }
}

/// The API server fills these in from the stored Service, but only after mutating admission.
fn keep_omitted_families(submitted: &mut Frontend, stored: &Object) {
    let Some(stored) = &stored.service else { return };
    if submitted.ip_families.is_empty() {
        submitted.ip_families = stored.ip_families().to_vec();
    }
    if submitted.ip_family_policy.is_none() {
        submitted.ip_family_policy.clone_from(&stored.spec.ip_family_policy);
    }
}

fn running_as(running: &Object, frontend: Frontend) -> Frontend {
    Frontend {
        status_ips: running.status_ips(),
        status_hostnames: running.status_hostnames(),
        has_load_balancer_finalizer: running.has_load_balancer_finalizer(),
        ..frontend
    }
}

fn spec_of(service: &Service) -> Frontend {
    let (spec, filled) =
        (&service.spec, |field: &Option<String>| field.clone().filter(|text| !text.is_empty()));
    let ports = service.ports().iter().map(|port| Port {
        number: port.port,
        name: port.name.clone().unwrap_or_default(),
        protocol: port.protocol.clone().unwrap_or_else(|| "TCP".to_owned()),
        app_protocol: port.app_protocol.clone().unwrap_or_default(),
        is_unallocated: spec.allocate_load_balancer_node_ports == Some(false)
            && port.node_port.unwrap_or(0) == 0,
    });
    Frontend {
        has_node_ports: service.has_node_ports(),
        class: filled(&spec.load_balancer_class),
        load_balancer_ip: filled(&spec.load_balancer_ip),
        external_traffic_policy: filled(&spec.external_traffic_policy),
        internal_traffic_policy: filled(&spec.internal_traffic_policy),
        session_affinity: filled(&spec.session_affinity),
        traffic_distribution: filled(&spec.traffic_distribution),
        ip_family_policy: filled(&spec.ip_family_policy),
        source_ranges: service.source_ranges().to_vec(),
        external_ips: service.external_ips().to_vec(),
        ip_families: service.ip_families().to_vec(),
        ports: ports.collect(),
        ..Frontend::default()
    }
}
