//! Approvals by the command's date, and by a namespace that is only assumed.

use crate::{Files, run};

const SETTINGS: &str = "providers: [gke]
approvals: [{namespace: shop, name: www, owner: team-shop, reason: SEC-1, until: 2027-06-30}]
rules: [{name: private, maxExposure: private}]";
const FILES: Files = &[
    ("s.yaml", &SETTINGS),
    ("m.yaml", &"{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: www}}"),
];

#[test]
fn today_says_where_an_approval_stands() {
    for (today, code, names_the_end) in
        [("2027-05-31", 0, false), ("2027-06-30", 0, true), ("2027-07-01", 1, true), ("tomorrow", 2, false)]
    {
        let ran = run(&format!("check --settings s.yaml -n shop --today {today} m.yaml"), FILES);
        assert_eq!(
            (ran.code, ran.stdout.contains("2027-06-30")),
            (code, names_the_end),
            "{today}: {}",
            ran.stdout
        );
    }
}

#[test]
fn check_says_that_an_approval_depends_on_the_namespace() {
    let ran = run("check --settings s.yaml --today 2027-01-01 m.yaml", FILES);
    assert!(ran.code == 1 && ran.stdout.contains("--namespace"), "{}", ran.stdout);
}

#[test]
fn a_name_that_could_turn_out_to_be_approved_is_neither_denied_nor_repaired() {
    for (name, is_repaired) in [("${APP}", false), ("w${REST}", false), ("db-${N}", true)] {
        let service = format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: '{name}'}}, spec: {{type: LoadBalancer}}}}"
        );
        let ran = run(
            "fix --settings s.yaml -n shop --today 2027-01-01 m.yaml",
            &[("s.yaml", &SETTINGS), ("m.yaml", &service)],
        );
        assert_eq!((ran.code, ran.stdout.contains("Internal")), (0, is_repaired), "{name}: {}", ran.stderr);
        assert!(ran.stderr.contains("its name is still to be substituted"), "{}", ran.stderr);
    }
}
