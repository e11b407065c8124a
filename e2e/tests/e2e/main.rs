//! `make e2e`. Most tests share one cluster and one policy server. All run one at a time.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod artifact;
mod calls;
mod derived;
mod entrances;
mod exported;
mod exposure;
mod guide;
mod ids;
mod kubewarden;
mod map;
mod operators;
mod reading;
mod reads;
mod rollout;
mod skipped;
mod status;
mod world;
mod writes;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use e2e::{Kubewarden, Program};
use libtest_mimic::{Arguments, Trial};
use world::World;

type Test = (&'static str, fn(&World) -> Result<()>);

macro_rules! tests {
    ($($module:ident::{$($test:ident),+ $(,)?}),+ $(,)?) => {
        vec![$($((concat!(stringify!($module), "::", stringify!($test)), $module::$test as _)),+),+]
    };
}

fn main() -> Result<ExitCode> {
    use Program as P;
    P::require(&[
        P::ETCD,
        P::API_SERVER,
        P::KUBECTL,
        P::HELM,
        P::ORAS,
        P::REGISTRY,
        P::MAKE,
        P::SHELL,
        P::COMMAND,
    ])?;

    let mut tests: Vec<Test> = tests![
        operators::{arangodb, minecraft, open_liberty, crossplane, ack},
        writes::{every_way_to_write_is_repaired, dry_runs_store_nothing, kubectl_prints_warnings_and_denials},
        writes::{type_changes_both_ways, a_finalizer_can_be_removed, helm_installs_upgrades_and_rolls_back},
        writes::{source_ranges_do_not_hold_a_load_balancer},
        exposure::{a_class_does_not_beat_the_keys, a_change_of_type_is_judged_like_a_creation, a_dropped_key_is_put_back},
        exposure::{external_addresses_count, an_aws_key_makes_a_cluster_ip_count},
        reads::{a_label_on_the_namespace_changes_the_verdict, a_host_name_has_one_holder},
        reads::{a_missing_grant_is_a_denial_that_names_the_cure},
        rollout::{existing_load_balancers_keep_their_keys, the_twin_catches_a_later_webhook, the_audit_fails_on_drift},
        rollout::{system_namespaces_are_left_out},
        reading::{values_are_read_as_kubectl_reads_them, misindented_lines_are_refused_as_kubectl_refuses_them},
        reading::{a_repair_changes_nothing_else_for_kubectl},
        skipped::{a_finalizer_goes_while_the_server_is_down, a_kind_with_no_spec_is_skipped_alike},
        skipped::{nothing_is_skipped_where_the_policy_acts_on_unchanged_objects},
        skipped::{a_plain_service_needs_no_policy_server, the_twin_is_not_called_for_what_only_warns},
        calls::{a_skipped_write_would_have_passed_in_silence, large_settings_and_objects_stay_within_the_api_servers_limits},
        derived::{kustomize_gives_the_policies_of_manifest, kustomize_fails_until_it_is_written_again},
        status::{a_write_to_the_status_cannot_turn_a_key_off, the_status_alone_needs_no_policy_server},
        ids::{a_tenants_id_is_denied_and_the_controllers_passes},
        entrances::{manifest_closes_each_way_to_a_tenant, kustomize_closes_each_way_to_a_tenant},
        entrances::{a_certificates_challenge_passes, a_classless_ingress_is_judged_by_the_default_class},
        entrances::{an_update_is_skipped_only_if_it_can_open_nothing, kinds_that_are_not_installed_do_not_spoil_the_audit},
        map::{a_cluster_gives_what_its_files_give, lists_are_paged_and_only_read, report_says_whether_the_policy_is_in_force},
        map::{a_forbidden_kind_is_named_and_the_result_is_incomplete, check_judges_a_manifest_against_the_stored_object},
        guide::{from_a_running_cluster_to_an_enforced_policy},
        exported::{the_playgrounds_first_example_is_enforced},
        artifact::{pushed_and_pulled_with_oras},
    ];
    match std::env::var_os("KUBEWARDEN_CRD") {
        Some(_) => tests.extend::<Vec<Test>>(tests![artifact::{the_crd_accepts_the_deployment}]),
        None => println!(
            "left out: deploy/ against Kubewarden's CRD, since KUBEWARDEN_CRD does not name its file"
        ),
    }
    match Kubewarden::find() {
        Ok(_) => tests.extend::<Vec<Test>>(
            tests![kubewarden::{the_controller_makes_webhooks_with_our_rules_and_conditions, the_scanner_fails_what_is_not_approved}],
        ),
        Err(lack) => println!("left out: Kubewarden's own controller and audit scanner, since {lack}"),
    }
    match P::KWCTL.find() {
        Ok(_) => tests.extend::<Vec<Test>>(
            tests![artifact::{kwctl_runs_inspects_annotates_and_scaffolds, kwctl_replays_a_read, pushed_and_pulled_with_kwctl}],
        ),
        Err(_) => println!(
            "left out: kwctl run (plain and replayed), inspect, annotate, pull and scaffold manifest, since kwctl is not on PATH"
        ),
    }

    let world = Arc::new(World::start()?);
    println!(
        "kube-apiserver {}, with webhooks served by {}",
        world.cluster.version()?,
        world.server.description
    );
    let trials = tests.into_iter().map(|(name, test)| {
        let world = Arc::clone(&world);
        Trial::test(name, move || test(&world).map_err(|error| format!("{error:#}").into()))
    });
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    // Returning, rather than exiting, drops the world and so stops its servers.
    Ok(libtest_mimic::run(&arguments, trials.collect()).exit_code())
}
