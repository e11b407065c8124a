//! Reads a cluster through its API server. It sends nothing but GET requests.

mod client;
mod kubeconfig;

use std::collections::BTreeSet;

use client::{Client, Failure, Selection};
pub use kubeconfig::KubeconfigChoice;
use serde_json::{Value as Json, json};
use service_annotations_catalog::{entrance_kinds, glob};
use service_annotations_policy::Read;

use crate::check::Inputs;
use crate::error::{Error, Errors};
use crate::input::Input;
use crate::policy::SettingsFile;
use crate::report::DEPLOYMENT_KINDS;
use crate::source_file::SourceFile;
use crate::survey::infrastructure::INFRASTRUCTURE_KINDS;
use crate::survey::pools::KUBE_VIP_POOLS;
use crate::survey::{ClusterReading, Unread};

/// A group and a kind.
type Kind<'k> = (&'k str, &'k str);

const NAMESPACE: Kind = ("", "Namespace");
const SERVICE: Kind = ("", "Service");
const INGRESS_CLASS: Kind = ("networking.k8s.io", "IngressClass");

/// A connection to one cluster.
pub struct ApiServer {
    client: Client,
    reading: ClusterReading,
}

impl ApiServer {
    /// `progress` is given a line after each page, and an empty one at the end of each list.
    pub fn connect(choice: &KubeconfigChoice, progress: Option<fn(&str)>) -> Result<Self, Errors> {
        let client = Client::connect(choice, progress)?;
        let reading = ClusterReading { name: client.name.clone(), ..ClusterReading::default() };
        Ok(Self { client, reading })
    }

    /// Reads Kubewarden's policies and the webhooks, for [`Self::read_all`] to give.
    pub fn read_deployment(&mut self) -> Result<(), Errors> {
        let [policies, webhooks @ ..] = DEPLOYMENT_KINDS;
        self.reading.deployment = self.objects(policies, Selection::All)?;
        if !self.reading.deployment.is_empty() {
            for kind in webhooks {
                let configurations = self.objects(kind, Selection::All)?;
                self.reading.deployment.extend(configurations);
            }
        }
        Ok(())
    }

    /// Every Namespace and entrance, and what else bears on who can reach those.
    pub fn read_all(mut self) -> Result<(Vec<Input>, ClusterReading), Errors> {
        let entrances = entrance_kinds().iter().map(|it| (it.group, it.kind));
        let mut inputs = Vec::new();
        for kind in [NAMESPACE, SERVICE, INGRESS_CLASS].into_iter().chain(entrances) {
            inputs.extend(self.inputs(kind)?);
        }
        // Calico's own API server shows the same pools as its custom resources do.
        let others =
            INFRASTRUCTURE_KINDS.into_iter().filter(|it| *it != INGRESS_CLASS && it.0 != "projectcalico.org");
        for kind in others {
            let objects = self.objects(kind, Selection::All)?;
            self.reading.infrastructure.extend(objects);
        }
        let mut services = inputs.iter().flat_map(Input::resources).filter(|it| it.is_core("Service"));
        if services.any(|it| it.json().contains("\"kube-vip.io/")) {
            let (namespace, name) = KUBE_VIP_POOLS;
            let pools = self.objects(("", "ConfigMap"), Selection::One { namespace, name })?;
            self.reading.infrastructure.extend(pools);
        }
        Ok((inputs, self.reading))
    }

    /// The stored objects that the verdicts on some manifests may depend on. It fails unless it can list them all,
    /// since a manifest whose stored object is missed would be judged as new.
    pub fn read_stored(mut self, manifests: &Inputs, settings: &SourceFile) -> Result<Vec<Input>, Errors> {
        let file = SettingsFile::new(settings)?;
        let settings = file.settings()?;
        let (patterns, reads) = (settings.kinds(), settings.reads());
        let is_named = |kind| patterns.iter().any(|pattern| glob::matches(pattern, &qualified(kind)));
        let judged = manifests.resources().filter(|it| it.is_entrance() || is_named((it.group(), &it.kind)));
        let mut kinds: BTreeSet<Kind> = judged.map(|it| (it.group(), &*it.kind)).collect();
        kinds.extend(kinds.contains(&("networking.k8s.io", "Ingress")).then_some(INGRESS_CLASS));
        kinds
            .extend((reads.contains(&Read::Namespace) || file.scope.reads_namespaces()).then_some(NAMESPACE));
        kinds.extend(reads.contains(&Read::Services).then_some(SERVICE));

        // It tells a review that the stored objects are known, even where there are none.
        let none = json!({"apiVersion": "v1", "kind": "List", "items": []}).to_string();
        let mut inputs = vec![Input::new(SourceFile::new(&self.reading.name, &none))];
        for kind in kinds {
            inputs.extend(self.inputs(kind)?);
        }
        let incomplete = |error: Error| Error {
            message: format!("{}; nothing is judged, since the stored objects are incomplete", error.message),
            ..error
        };
        Errors(self.reading.errors().map(incomplete).collect()).or(inputs)
    }

    /// One for each page.
    fn inputs(&mut self, kind: Kind) -> Result<Vec<Input>, Errors> {
        let name = self.reading.name.clone();
        self.pages(kind, Selection::All, |objects| {
            let text: String = objects.iter().map(|object| format!("{object}\n")).collect();
            Input::new(SourceFile::new(&name, &text)).without_text()
        })
    }

    fn objects(&mut self, kind: Kind, selection: Selection) -> Result<Vec<Json>, Errors> {
        // Most of a Node is its list of images.
        let trimmed = |object: Json| match kind {
            ("", "Node") => {
                json!({"kind": "Node", "status": {"addresses": object.pointer("/status/addresses")}})
            }
            _ => object,
        };
        Ok(self.pages(kind, selection, |page| page.into_iter().map(trimmed).collect::<Vec<_>>())?.concat())
    }

    /// A kind that the server refuses is noted, and gives nothing.
    fn pages<T>(
        &mut self,
        kind: Kind,
        selection: Selection,
        keep: impl Fn(Vec<Json>) -> T,
    ) -> Result<Vec<T>, Errors> {
        match self.client.list(kind, selection, keep) {
            Ok(pages) => Ok(pages),
            Err(Failure::Refused(message)) => {
                self.reading.unread.push(Unread { kind: qualified(kind), message });
                Ok(Vec::new())
            }
            Err(Failure::Lost(message)) => Err(Error::of_file(&self.reading.name, message).into()),
        }
    }
}

fn qualified((group, kind): Kind) -> String {
    if group.is_empty() { kind.to_owned() } else { format!("{group}/{kind}") }
}
