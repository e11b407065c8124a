//! The waPC edge.

use wapc_guest::register_function;

// Kubewarden's SDK is not used: its helpers build whole JSON trees, and quote the payload in errors.
#[expect(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |payload| Ok(crate::validate(payload)));
    register_function("validate_settings", |payload| Ok(crate::validate_settings(payload)));
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}
