//! One fixed strip, written the usual way: the SDK's request type and a typed Service.

use k8s_openapi::api::core::v1::Service;
use kubewarden_policy_sdk::request::ValidationRequest;
use kubewarden_policy_sdk::wapc_guest::{CallResult, register_function};
use kubewarden_policy_sdk::{accept_request, mutate_request};

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
}

fn validate(payload: &[u8]) -> CallResult {
    let request = ValidationRequest::<serde_json::Value>::new(payload)?.request;
    let mut service: Service = serde_json::from_value(request.object)?;
    let is_load_balancer =
        service.spec.as_ref().and_then(|spec| spec.type_.as_deref()) == Some("LoadBalancer");
    let Some(annotations) = service.metadata.annotations.as_mut().filter(|_| !is_load_balancer) else {
        return accept_request();
    };
    let before = annotations.len();
    annotations.retain(|key, _| !key.starts_with("service.beta.kubernetes.io/aws-load-balancer-"));
    if annotations.len() == before {
        accept_request()
    } else {
        mutate_request(serde_json::to_value(service)?)
    }
}
