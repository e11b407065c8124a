//! kubernetes-sigs/cloud-provider-azure at 7b31c76ce, pkg/provider.

use serde_json::Value;

use super::reach::{Controller, Reach, has_everyone, is_for_the_default_controller, list};
use crate::keys::{AZURE_INTERNAL, AZURE_RANGES, AZURE_SERVICE_TAGS, RANGES};
use crate::object::{annotation, texts};

#[derive(Default)]
pub struct Azure(Reach);

impl Controller for Azure {
    fn reconcile(&mut self, service: &Value) -> Reach {
        let internal = annotation(service, AZURE_INTERNAL).unwrap_or_default();
        let field: Vec<_> = texts(&service["spec"]["loadBalancerSourceRanges"]).collect();
        let annotated = [list(service, RANGES), list(service, AZURE_RANGES)].concat();
        let tags = list(service, AZURE_SERVICE_TAGS);
        // `IsAllowFromInternet` in loadbalancer/accesscontrol.go, which ignores the case of "true".
        let has_no_filter = field.is_empty()
            && annotated.is_empty()
            && tags.is_empty()
            && !internal.eq_ignore_ascii_case("true");

        // `requiresInternalLoadBalancer` does not.
        self.0 = if !is_for_the_default_controller(service) || internal == "true" {
            Reach::Private
        } else if !field.is_empty() && !annotated.is_empty() {
            // The address is made, and then `NewAccessControl` fails, so the rules stay as they are.
            self.0.max(Reach::Filtered)
        } else if has_no_filter
            || has_everyone(&field)
            || has_everyone(&annotated)
            || tags.contains(&"Internet")
        {
            Reach::Anyone
        } else {
            Reach::Filtered
        };
        self.0
    }
}
