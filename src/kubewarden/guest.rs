//! The waPC edge.

use wapc_guest::register_function;

use super::wire::{validate, validate_settings};

// Kubewarden's SDK is not used: its helpers build whole JSON trees, and quote the payload in errors.
#[expect(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |payload| Ok(validate(payload)));
    register_function("validate_settings", |payload| Ok(validate_settings(payload)));
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}
