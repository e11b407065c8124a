//! A stand-in for policy-server on the test host: `/validate/<id>` and `/audit/<id>`, in protect mode.
//! It reads the API server afresh each time, where policy-server has caches.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use policy_host::{AccessReview, ApiServer, Policy, answer_read};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::http::JSON;
use crate::tls::Identity;
use crate::{Client, Cluster, Deployment, Sandbox};

/// By id, each with the module as its grants let it read.
type Deployments = BTreeMap<String, (Deployment, Policy)>;

impl ApiServer for Client {
    fn get(&self, kind: &str, namespace: Option<&str>, name: &str) -> Result<Option<Value>> {
        let scope = namespace.map(|namespace| format!("namespaces/{namespace}/")).unwrap_or_default();
        self.find(&format!("/api/v1/{scope}{}s/{name}", kind.to_lowercase()))
    }

    fn list(&self, kind: &str) -> Result<Vec<Value>> {
        let list = Client::get(self, &format!("/api/v1/{}s", kind.to_lowercase()))?;
        list.get("items").and_then(Value::as_array).cloned().context("the list has no items")
    }

    fn can_i(&self, review: &AccessReview) -> Result<bool> {
        let path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
        let answer = self.send("POST", path, JSON, &json!({"spec": review}))?;
        answer.pointer("/status/allowed").and_then(Value::as_bool).context("the review has no verdict")
    }
}

fn with_grants(policy: &Policy, deployment: &Deployment, api: Client) -> Policy {
    let granted: Vec<_> = (deployment.context_aware_resources.iter())
        .filter(|resource| resource.get("apiVersion").is_some_and(|version| version == "v1"))
        .filter_map(|resource| Some(resource.get("kind")?.as_str()?.to_owned()))
        .collect();
    policy.reading(move |operation, query| answer_read(&api, &granted, operation, query))
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Endpoint {
    Validate,
    Audit,
}

#[derive(Deserialize)]
struct Review {
    request: Map<String, Value>,
}

/// Serves until the sandbox is dropped, and returns the port.
pub(crate) fn start(
    sandbox: &Sandbox,
    cluster: &Cluster,
    module: &[u8],
    deployments: &[&Deployment],
    identity: &Identity,
) -> Result<u16> {
    let policy = Policy::unmetered(module)?;
    for Deployment { id, settings, .. } in deployments {
        let reply = policy.validate_settings(settings)?;
        ensure!(reply.valid, "the settings of {id} are invalid: {}", reply.message.unwrap_or_default());
    }
    let deployments = deployments.iter().map(|&deployment| {
        (
            deployment.id.clone(),
            (deployment.clone(), with_grants(&policy, deployment, cluster.reader.clone())),
        )
    });
    let routes =
        Router::new().route("/{endpoint}/{id}", post(review)).with_state(Arc::new(deployments.collect()));
    identity.serve(sandbox, routes)
}

async fn review(
    State(deployments): State<Arc<Deployments>>,
    Path((endpoint, id)): Path<(Endpoint, String)>,
    Json(Review { mut request }): Json<Review>,
) -> Result<Json<Value>, StatusCode> {
    let (deployment, policy) = deployments.get(&id).ok_or(StatusCode::NOT_FOUND)?;
    request.retain(|_, value| !value.is_null());
    let request = Value::Object(request);
    let may_mutate = deployment.mutating || endpoint == Endpoint::Audit;
    let response = respond(policy, &deployment.settings, &request, may_mutate).unwrap_or_else(|error| {
        json!({"uid": request.get("uid"), "allowed": false, "status": {"code": 500, "message": format!("{error:#}")}})
    });
    Ok(Json(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response})))
}

fn respond(policy: &Policy, settings: &Value, request: &Value, may_mutate: bool) -> Result<Value> {
    let reply = policy.validate(settings, request)?;
    let patch =
        request.get("object").zip(reply.mutated_object.as_ref()).map(|(old, new)| json_patch::diff(old, new));
    let patch =
        patch.filter(|patch| !patch.is_empty()).map(|patch| BASE64_STANDARD.encode(patch.to_string()));
    ensure!(may_mutate || patch.is_none(), "the policy changed the object, but is not deployed as mutating");
    Ok(json!({
        "uid": request.get("uid"),
        "allowed": reply.accepted,
        "status": {"code": reply.code, "message": reply.message},
        "patchType": patch.is_some().then_some("JSONPatch"),
        "patch": patch,
        "warnings": reply.warnings,
        "auditAnnotations": reply.audit_annotations,
    }))
}
