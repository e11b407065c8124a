//! Finds a kind's resource, and lists it page by page.

use std::collections::BTreeMap;
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIResourceList};
use kube::api::ListParams;
use kube::client::AuthError;
use serde::Deserialize;
use serde_json::Value as Json;
use tokio::runtime::Runtime;

use super::{Kind, KubeconfigChoice};
use crate::error::Error;

/// As kubectl has it.
const PAGE_SIZE: u32 = 500;
/// The API server gives up on a request after one minute.
const PATIENCE: Duration = Duration::from_secs(90);
/// A list starts again if the API server no longer has the state that its first page came from.
const MAX_ATTEMPTS: usize = 3;

const FORBIDDEN: u16 = 403;
const GONE: u16 = 410;
const UNAUTHORIZED: u16 = 401;

pub struct Client {
    /// Such as `context prod`.
    pub name: String,
    client: kube::Client,
    runtime: Runtime,
    groups: Vec<APIGroup>,
    /// By group and version.
    resources: BTreeMap<String, APIResourceList>,
    progress: Option<fn(&str)>,
}

#[derive(Clone, Copy)]
pub enum Selection {
    All,
    One { namespace: &'static str, name: &'static str },
}

pub enum Failure {
    /// The server will not give this kind, but may give others.
    Refused(String),
    /// There is no use in asking it for more.
    Lost(String),
}

enum RequestError {
    Status { code: u16, message: String },
    NoAnswer(String),
}

struct ApiResource {
    group_version: String,
    plural: String,
}

#[derive(Deserialize)]
struct Page {
    metadata: k8s_openapi::apimachinery::pkg::apis::meta::v1::ListMeta,
    items: Option<Vec<Json>>,
}

impl Client {
    pub fn connect(choice: &KubeconfigChoice, progress: Option<fn(&str)>) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Error::of_file("--cluster", error))?;
        let (config, name) = runtime.block_on(choice.load())?;
        let server = config.cluster_url.host().unwrap_or_default().to_owned();
        let failed = |error: RequestError| {
            Error::of_file(&name, format!("cannot read the cluster at {server}: {error}"))
        };
        let client = request(&runtime, async { kube::Client::try_from(config) }).map_err(failed)?;
        let groups = request(&runtime, client.list_api_groups()).map_err(failed)?.groups;
        Ok(Self { name, client, runtime, groups, resources: BTreeMap::new(), progress })
    }

    /// What `keep` makes of each page. A kind that is not installed has none.
    pub fn list<T>(
        &mut self,
        kind: Kind,
        selection: Selection,
        keep: impl Fn(Vec<Json>) -> T,
    ) -> Result<Vec<T>, Failure> {
        let found = self.find(kind).map_err(|error| error.into_failure(&super::qualified(kind)))?;
        let Some(resource) = found else { return Ok(Vec::new()) };
        let mut pages = self.pages(kind, &resource, selection, &keep);
        for _ in 1..MAX_ATTEMPTS {
            if matches!(pages, Err(RequestError::Status { code: GONE, .. })) {
                pages = self.pages(kind, &resource, selection, &keep);
            }
        }
        self.progress.inspect(|show| show(""));
        let what = match (selection, kind.0) {
            (Selection::One { namespace, name }, _) => {
                format!("{} in {namespace}, for {name}", resource.plural)
            }
            (Selection::All, "") => resource.plural,
            (Selection::All, group) => format!("{}.{group}", resource.plural),
        };
        pages.map_err(|error| error.into_failure(&what))
    }

    /// In the most preferred version that has it. The kinds of one group need not share a version.
    fn find(&mut self, (group, kind): Kind) -> Result<Option<ApiResource>, RequestError> {
        let installed = self.groups.iter().filter(|it| it.name == group);
        let versions = installed.flat_map(|it| it.preferred_version.iter().chain(&it.versions));
        let versions =
            versions.map(|it| it.group_version.clone()).chain(group.is_empty().then(|| "v1".to_owned()));
        for group_version in versions.collect::<Vec<_>>() {
            if !self.resources.contains_key(&group_version) {
                let list = match group {
                    "" => request(&self.runtime, self.client.list_core_api_resources(&group_version)),
                    _ => request(&self.runtime, self.client.list_api_group_resources(&group_version)),
                };
                self.resources.insert(group_version.clone(), list?);
            }
            let mut resources = self.resources.get(&group_version).into_iter().flat_map(|it| &it.resources);
            if let Some(found) = resources.find(|it| it.kind == kind && !it.name.contains('/')) {
                return Ok(Some(ApiResource { plural: found.name.clone(), group_version }));
            }
        }
        Ok(None)
    }

    fn pages<T>(
        &self,
        (group, kind): Kind,
        ApiResource { group_version, plural }: &ApiResource,
        selection: Selection,
        keep: &impl Fn(Vec<Json>) -> T,
    ) -> Result<Vec<T>, RequestError> {
        let root = format!("/{}/{group_version}", if group.is_empty() { "api" } else { "apis" });
        let mut parameters = ListParams::default().limit(PAGE_SIZE);
        let path = match selection {
            Selection::All => format!("{root}/{plural}"),
            Selection::One { namespace, name } => {
                parameters = parameters.fields(&format!("metadata.name={name}"));
                format!("{root}/namespaces/{namespace}/{plural}")
            }
        };
        let (mut pages, mut count) = (Vec::new(), 0);
        loop {
            self.progress.inspect(|show| show(&format!("reading {plural}: {count}")));
            let page: Page = request(&self.runtime, async {
                let list =
                    kube::core::Request::new(&path).list(&parameters).map_err(kube::Error::BuildRequest)?;
                self.client.request(list).await
            })?;
            let mut items = page.items.unwrap_or_default();
            items.iter_mut().for_each(|item| as_kubectl_prints(item, group_version, kind));
            count += items.len();
            pages.extend((!items.is_empty()).then(|| keep(items)));
            parameters.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if parameters.continue_token.is_none() {
                return Ok(pages);
            }
        }
    }
}

/// The API server leaves the kind out of a list's items.
fn as_kubectl_prints(item: &mut Json, api_version: &str, kind: &str) {
    let Some(members) = item.as_object_mut() else { return };
    members.extend([("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())]);
    if let Some(metadata) = members.get_mut("metadata").and_then(Json::as_object_mut) {
        metadata.remove("managedFields");
    }
}

fn request<T>(runtime: &Runtime, answer: impl Future<Output = kube::Result<T>>) -> Result<T, RequestError> {
    match runtime.block_on(async { tokio::time::timeout(PATIENCE, answer).await }) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(kube::Error::Api(status))) => {
            Err(RequestError::Status { code: status.code, message: status.message })
        }
        // The library's own words would show the plugin's environment and output, which may hold credentials.
        Ok(Err(kube::Error::Auth(AuthError::AuthExecRun { status, out, .. }))) => {
            let said = String::from_utf8_lossy(&out.stderr);
            Err(RequestError::NoAnswer(format!(
                "the kubeconfig's credential plugin ended with {status}. {}",
                said.trim()
            )))
        }
        Ok(Err(error)) => {
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
            Err(RequestError::NoAnswer(causes.last().map(ToString::to_string).unwrap_or_default()))
        }
        Err(_) => Err(RequestError::NoAnswer(format!("no answer in {} seconds", PATIENCE.as_secs()))),
    }
}

impl RequestError {
    fn into_failure(self, what: &str) -> Failure {
        match self {
            Self::Status { code: FORBIDDEN, .. } => Failure::Refused(format!("you may not list {what}")),
            Self::NoAnswer(_) | Self::Status { code: UNAUTHORIZED, .. } => {
                Failure::Lost(format!("cannot list {what}: {self}"))
            }
            Self::Status { .. } => Failure::Refused(format!("cannot list {what}: {self}")),
        }
    }
}

impl std::fmt::Display for RequestError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status { code: UNAUTHORIZED, .. } => {
                out.write_str("the server does not accept your credentials")
            }
            Self::Status { message, .. } | Self::NoAnswer(message) => out.write_str(message),
        }
    }
}
