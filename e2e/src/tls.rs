//! Throw-away certificates.

use std::path::PathBuf;

use anyhow::Result;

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
}
