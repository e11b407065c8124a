//! A stand-in for policy-server on the test host: `/validate/<id>` and `/audit/<id>`, in protect mode.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Result, ensure};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::RustlsConfig;
use base64::prelude::{BASE64_STANDARD, Engine};
use policy_host::Policy;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::tls::Identity;
use crate::{Deployment, Sandbox};

struct Adapter {
    policy: Policy,
    deployments: BTreeMap<String, Deployment>,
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
    module: &[u8],
    deployments: &[&Deployment],
    identity: &Identity,
) -> Result<u16> {
    let policy = Policy::unmetered(module)?;
    for Deployment { id, settings, .. } in deployments {
        let reply = policy.validate_settings(settings)?;
        ensure!(reply.valid, "the settings of {id} are invalid: {}", reply.message.unwrap_or_default());
    }
    let deployments =
        deployments.iter().map(|&deployment| (deployment.id.clone(), deployment.clone())).collect();
    let routes = Router::new()
        .route("/{endpoint}/{id}", post(review))
        .with_state(Arc::new(Adapter { policy, deployments }));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let server = sandbox.runtime.block_on(async {
        let tls = RustlsConfig::from_pem_file(&identity.certificate_file, &identity.key_file).await?;
        axum_server::from_tcp_rustls(listener, tls)
    })?;
    sandbox
        .runtime
        .spawn(server.map(|tls| tls.acceptor(NoDelayAcceptor::new())).serve(routes.into_make_service()));
    Ok(port)
}

async fn review(
    State(adapter): State<Arc<Adapter>>,
    Path((endpoint, id)): Path<(Endpoint, String)>,
    Json(Review { mut request }): Json<Review>,
) -> Result<Json<Value>, StatusCode> {
    let deployment = adapter.deployments.get(&id).ok_or(StatusCode::NOT_FOUND)?;
    request.retain(|_, value| !value.is_null());
    let request = Value::Object(request);
    let may_mutate = deployment.mutating || endpoint == Endpoint::Audit;
    let response = respond(&adapter.policy, &deployment.settings, &request, may_mutate).unwrap_or_else(|error| {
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
