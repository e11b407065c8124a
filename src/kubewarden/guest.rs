//! The waPC edge.

use wapc_guest::{host_call, register_function};

use super::wire::{validate_settings, validate_with};

// Kubewarden's SDK is not used: its helpers build whole JSON trees, and quote the payload in errors.
#[expect(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |payload| Ok(validate_with(payload, &read_cluster)));
    register_function("validate_settings", |payload| Ok(validate_settings(payload)));
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}

fn read_cluster(operation: &str, query: &[u8]) -> Result<Vec<u8>, String> {
    host_call("kubewarden", "kubernetes", operation, query).map_err(|error| error.to_string())
}
