//! A module in wasmtime as the policy under test.

use serde_json::Value;

use crate::policy::{HostCall, Policy};

/// Its reads fail, so its histories should have [`Syntax::Released`](crate::Syntax::Released).
impl Policy for policy_host::Policy {
    fn validate(&self, payload: &[u8], _: HostCall) -> Vec<u8> {
        self.call("validate", payload).unwrap().reply
    }

    fn accepts(&self, settings: &Value) -> bool {
        self.validate_settings(settings).unwrap().valid
    }
}
