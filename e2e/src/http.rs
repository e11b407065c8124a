//! JSON over HTTP, to one port of 127.0.0.1.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Request, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// The content type of a whole object.
pub const JSON: &str = "application/json";
/// The content type of a JSON patch.
pub const JSON_PATCH: &str = "application/json-patch+json";
/// The content type of a merge patch.
pub const MERGE_PATCH: &str = "application/merge-patch+json";
/// The content type of a server-side apply.
pub const APPLY: &str = "application/apply-patch+yaml";

/// A client that keeps its connections open. A status other than 2xx is an error with the body's text.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub(crate) url: String,
    token: Option<String>,
}

impl Client {
    /// A client for a server without TLS.
    pub fn plain(port: u16) -> Self {
        Self { agent: agent(TlsConfig::default()), url: format!("http://127.0.0.1:{port}"), token: None }
    }

    #[expect(deprecated, reason = "ring lacks post-quantum ciphers, which loopback does not need")]
    pub(crate) fn trusting(port: u16, certificate: &str, token: Option<&str>) -> Result<Self> {
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .root_certs(RootCerts::new_with_certs(&[Certificate::from_pem(certificate.as_bytes())?]))
            .build();
        Ok(Self {
            agent: agent(tls),
            url: format!("https://127.0.0.1:{port}"),
            token: token.map(str::to_owned),
        })
    }

    /// Whether a GET succeeds.
    pub fn answers(&self, path: &str) -> bool {
        self.exchange("GET", path, JSON, "").is_ok()
    }

    /// The JSON at a path.
    pub fn get(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.exchange("GET", path, JSON, "")?)?)
    }

    /// The JSON at a path, unless the server has nothing there.
    pub(crate) fn find(&self, path: &str) -> Result<Option<Value>> {
        match self.get(path) {
            Err(error) if error.downcast_ref() == Some(&StatusCode::NOT_FOUND) => Ok(None),
            found => found.map(Some),
        }
    }

    /// Deletes what is at a path.
    pub fn delete(&self, path: &str) -> Result<()> {
        self.exchange("DELETE", path, JSON, "").map(drop)
    }

    /// Sends JSON, and returns the JSON that comes back.
    pub fn send(&self, method: &str, path: &str, content_type: &str, body: &Value) -> Result<Value> {
        Ok(serde_json::from_str(&self.exchange(method, path, content_type, &body.to_string())?)?)
    }

    fn exchange(&self, method: &str, path: &str, content_type: &str, body: &str) -> Result<String> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("content-type", content_type);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let mut response = self.agent.run(request.body(body)?).with_context(|| format!("{method} {path}"))?;
        let text = response.body_mut().with_config().limit(1 << 30).read_to_string()?;
        if !response.status().is_success() {
            return Err(anyhow!("{method} {path}: {text}").context(response.status()));
        }
        Ok(text)
    }
}

fn agent(tls: TlsConfig) -> Agent {
    Agent::config_builder()
        .tls_config(tls)
        .proxy(None)
        .http_status_as_error(false)
        .timeout_global(Some(Duration::from_secs(90)))
        .max_idle_connections(64)
        .max_idle_connections_per_host(64)
        .build()
        .into()
}
