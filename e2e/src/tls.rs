//! Throw-away certificates, and servers that use them.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::Result;
use axum::Router;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::RustlsConfig;

use crate::Sandbox;

/// A self-signed certificate for 127.0.0.1, and its key.
pub(crate) struct Identity {
    pub(crate) pem: String,
    pub(crate) certificate_file: PathBuf,
    pub(crate) key_file: PathBuf,
    pub(crate) public_key_file: PathBuf,
}

impl Identity {
    pub(crate) fn generate(sandbox: &Sandbox, name: &str) -> Result<Self> {
        let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        Ok(Self {
            pem: certified.cert.pem(),
            certificate_file: sandbox.write(&format!("{name}.crt"), certified.cert.pem())?,
            key_file: sandbox.write(&format!("{name}.key"), certified.signing_key.serialize_pem())?,
            public_key_file: sandbox.write(&format!("{name}.pub"), certified.signing_key.public_key_pem())?,
        })
    }

    /// Serves on loopback until the sandbox is dropped, and returns the port.
    pub(crate) fn serve(&self, sandbox: &Sandbox, routes: Router) -> Result<u16> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let server = sandbox.runtime.block_on(async {
            let tls = RustlsConfig::from_pem_file(&self.certificate_file, &self.key_file).await?;
            axum_server::from_tcp_rustls(listener, tls)
        })?;
        sandbox
            .runtime
            .spawn(server.map(|tls| tls.acceptor(NoDelayAcceptor::new())).serve(routes.into_make_service()));
        Ok(port)
    }
}
