//! Small models of what each cloud's controller builds, written from its source and not from our catalog.

mod aws;
mod azure;
mod gke;
mod reach;

pub use aws::is_claimed_by_the_load_balancer_controller;
pub use reach::{Controller, Reach, external_addresses};

/// The modelled controllers, before they have seen the Service, by their names in `providers`.
pub fn controllers(is_public_by_default: bool) -> Vec<(&'static str, Box<dyn Controller>)> {
    vec![
        ("aws-lbc", Box::new(aws::LoadBalancerController::new(is_public_by_default))),
        ("aws-legacy", Box::new(aws::LegacyProvider::default())),
        ("gke", Box::new(gke::Gke)),
        ("azure", Box::new(azure::Azure::default())),
    ]
}
