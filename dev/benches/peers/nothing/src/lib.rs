//! Accepts without reading: what an instance and a call cost by themselves.

use kubewarden_policy_sdk::wapc_guest::register_function;

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |_| Ok(br#"{"accepted":true}"#.to_vec()));
}
