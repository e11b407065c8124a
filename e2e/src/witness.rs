//! Webhooks that admit everything, and note which writes a policy's match conditions let through.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use axum::extract::{Path, State};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Map, Value, json};

use crate::tls::Identity;
use crate::webhooks::{client_config, collection};
use crate::{APPLY, Cluster, Deployment, JSON, Sandbox, wait_until};

/// It stands in for each policy twice: once with the policy's match conditions, and once without.
pub struct Witness<'c> {
    cluster: &'c Cluster,
    port: u16,
    certificate: String,
    calls: Calls,
    _sandbox: Sandbox,
}

/// The number of its registration, whether it mutates, and whether it has the conditions.
type Webhook = (u64, bool, bool);
/// Each request that was received, and by which webhook.
type Calls = Arc<Mutex<Vec<(Webhook, Value)>>>;

/// A request that one of the two policies' rules match.
#[derive(Debug)]
pub struct Offered {
    /// Whether it is the mutating policy's, and not the twin's.
    pub is_mutating: bool,
    /// As a policy server would hand it to the module.
    pub request: Value,
    /// Whether the match conditions let it through.
    pub is_sent: bool,
}

impl<'c> Witness<'c> {
    /// Its webhooks outlive it, so the cluster should be of no further use.
    pub fn start(cluster: &'c Cluster) -> Result<Self> {
        let sandbox = cluster.sandbox.inner()?;
        let (identity, calls) = (Identity::generate(&sandbox, "witness")?, Arc::default());
        let routes = Router::new()
            .route("/{number}/{mutating}/{conditional}", post(note))
            .with_state(Arc::clone(&calls));
        let port = identity.serve(&sandbox, routes)?;
        Ok(Self { cluster, port, certificate: identity.pem, calls, _sandbox: sandbox })
    }

    /// Stands in for these two from now on. Each registration needs a number of its own.
    pub fn register(&self, number: u64, pair: &[Deployment; 2]) -> Result<()> {
        for deployment in pair {
            let webhook = |is_conditional: bool| {
                let url = format!(
                    "https://127.0.0.1:{}/{number}/{}/{is_conditional}",
                    self.port, deployment.mutating
                );
                json!({
                    "name": format!("{is_conditional}.witness.test"),
                    "clientConfig": client_config(&url, &self.certificate),
                    "admissionReviewVersions": ["v1"],
                    "sideEffects": "None",
                    "rules": deployment.rules,
                    "matchConditions": if is_conditional { deployment.match_conditions.clone() } else { json!([]) },
                })
            };
            let phase = if deployment.mutating { "Mutating" } else { "Validating" };
            let configuration = json!({
                "apiVersion": "admissionregistration.k8s.io/v1",
                "kind": format!("{phase}WebhookConfiguration"),
                "metadata": {"name": "witness"},
                "webhooks": [webhook(false), webhook(true)],
            });
            let path = format!("{}/witness?fieldManager=e2e", collection(deployment));
            self.cluster.api.send("PATCH", &path, APPLY, &configuration)?;
        }
        let probe = json!({"metadata": {"name": "probe"}, "spec": {"clusterIP": "None"}});
        wait_until("the witness is in force", || {
            self.cluster.api.send("POST", "/api/v1/namespaces/default/services?dryRun=All", JSON, &probe)?;
            let calls = self.take_calls();
            Ok([true, false]
                .iter()
                .all(|mutating| calls.iter().any(|(by, _)| *by == (number, *mutating, false))))
        })
    }

    /// What the last write brought to each policy. Call it after every write.
    pub fn take(&self) -> Vec<Offered> {
        let (sent, offered): (Vec<_>, Vec<_>) =
            self.take_calls().into_iter().partition(|((.., is_conditional), _)| *is_conditional);
        let with_fate = |((number, is_mutating, _), request): (Webhook, Value)| {
            let is_sent = sent.iter().any(|(by, _)| *by == (number, is_mutating, true));
            Offered { is_mutating, request, is_sent }
        };
        offered.into_iter().map(with_fate).collect()
    }

    fn take_calls(&self) -> Vec<(Webhook, Value)> {
        std::mem::take(&mut self.calls.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

async fn note(
    State(calls): State<Calls>,
    Path(webhook): Path<Webhook>,
    Json(review): Json<Value>,
) -> Json<Value> {
    let members = review.get("request").and_then(Value::as_object).into_iter().flatten();
    let request: Map<_, _> = members
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    let response = json!({"uid": request.get("uid"), "allowed": true});
    calls.lock().unwrap_or_else(PoisonError::into_inner).push((webhook, request.into()));
    Json(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}))
}
