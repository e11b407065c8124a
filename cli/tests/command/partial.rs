//! Patches, and values that are still to be substituted.

use std::fs;

use crate::{Files, SERVICE, annotated, folder, run, run_in};

const INTERNAL: &str = "service.beta.kubernetes.io/azure-load-balancer-internal: 'true'";
const HOUSE: &str = "checks: {misplaced: mutate, invalid: deny}\nrules: [{name: a, labels: {default: {team: shop}, require: [app]}, annotations: {deny: [bad], strip: [junk]}}]";

#[test]
fn every_way_to_list_a_patch_keeps_it_from_being_repaired() {
    let patch = annotated(&format!("{INTERNAL}\nbad: null"));
    for (path, kustomization) in [
        ("app/patches/kustomization.yaml", "patches: [{path: a.yaml}]"),
        ("app/kustomization.yml", "patchesStrategicMerge: [./patches/a.yaml]"),
        ("app/Kustomization", "patches: [patches/a.yaml]"),
        ("prod/kustomization.yaml", "kind: Component\npatches: [{path: ../app/patches/a.yaml}]"),
    ] {
        let folder = folder(&[
            ("s.yaml", &HOUSE),
            (".git/HEAD", &""),
            (path, &kustomization),
            ("app/patches/a.yaml", &patch),
        ]);
        for paths in [".", "app/patches", "app/patches/a.yaml", "--exclude *ustomization* ."] {
            let fixed = run_in(folder.path(), &format!("fix --no-build --settings s.yaml {paths}"));
            assert_eq!((fixed.code, &fixed.stdout), (0, &patch), "{path} {paths}: {}", fixed.stderr);
            assert!(fixed.stderr.contains("note: this is a patch"));
        }
        let checked = run_in(
            &folder.path().join("app/patches"),
            "check --strict --settings ../../s.yaml --format json a.yaml",
        );
        let object = &checked.json()["objects"][0];
        assert!(checked.code == 0 && object["patch"] == true && object["exposure"].is_null(), "{object}");
    }
}

#[test]
fn a_patch_is_judged_on_what_it_states_and_never_rewritten() {
    let listed = "patches: [{path: m.yaml}]";
    for (kustomization, patch, keys) in [
        (listed, annotated("bad: a"), vec!["bad"]),
        (listed, annotated("junk: a"), vec!["junk"]),
        (listed, annotated("metallb.io/address-pool: a"), vec![]),
        (
            listed,
            annotated("metallb.io/address-pool: a") + "spec: {type: NodePort}\n",
            vec!["metallb.io/address-pool"],
        ),
        ("", format!("{SERVICE}$patch: delete\n"), vec![]),
        ("", annotated("$patch: replace\nbad: a"), vec!["bad"]),
    ] {
        let folder =
            folder(&[("s.yaml", &HOUSE), ("kustomization.yaml", &kustomization), ("m.yaml", &patch)]);
        let ran = run_in(folder.path(), "check --settings s.yaml --format json m.yaml");
        assert_eq!(ran.each("/objects/0/findings", "key"), keys, "{patch}");
        run_in(folder.path(), "fix --in-place --no-build --settings s.yaml m.yaml");
        assert_eq!(fs::read_to_string(folder.path().join("m.yaml")).unwrap(), patch);
    }
}

#[test]
fn a_list_of_operations_is_skipped_even_when_named() {
    let files: Files =
        &[("kustomization.yaml", &"patches: [{path: m.yaml}]"), ("m.yaml", &"- {op: remove, path: /spec}\n")];
    let ran = run("fix --settings s.yaml m.yaml", files);
    assert_eq!((ran.code, &*ran.stdout), (0, "- {op: remove, path: /spec}\n"));
    assert!(ran.stderr.starts_with("skipped: m.yaml: a patch"));
}

#[test]
fn kustomize_makes_text_of_an_annotation_but_not_of_a_label() {
    let check = |manifest: &str| {
        run(
            "check --settings s.yaml m.yaml",
            &[("kustomization.yaml", &"resources: [m.yaml]"), ("m.yaml", &manifest)],
        )
    };
    assert!(check(&annotated("ttl: 60\nscrape: true")).stdout.contains("1 unchanged"));
    assert!(check(&format!("{SERVICE}  labels: {{a: 1}}")).stderr.contains("cannot unmarshal number"));
}

#[test]
fn a_placeholder_gets_a_note_and_no_verdict_unless_the_object_is_stored() {
    let manifest = annotated("lbipam.cilium.io/ips: ${IP}")
        + "  labels: {app: a, team: a}\nspec: {type: LoadBalancer}\n";
    let check = |manifest: &str| {
        run("check --settings s.yaml --format json m.yaml", &[("s.yaml", &HOUSE), ("m.yaml", &manifest)])
    };

    let waiting = check(&manifest);
    assert!(waiting.each("/objects/0/findings", "key").is_empty(), "{}", waiting.stdout);
    assert_eq!(waiting.each("/objects/0/notes", "line"), [6]);
    assert_eq!(
        check(&manifest.replace("lbipam.cilium.io/ips", "bad")).each("/objects/0/findings", "source"),
        ["rule a"]
    );

    assert_eq!(
        check(&manifest.replace("LoadBalancer", "LoadBalancer, externalIPs: ['${IP}']"))
            .each("/objects/0/notes", "line"),
        [6, 8]
    );

    let stored = check(&manifest.replace("name: web", "name: web\n  uid: a"));
    assert_eq!(stored.each("/objects/0/findings", "source"), ["check invalid"]);
    assert!(stored.each("/objects/0/notes", "line").is_empty());
}

#[test]
fn a_type_or_a_list_that_is_a_placeholder_leaves_the_object_as_it_is() {
    for spec in ["type: ${TYPE}", "ports: ${PORTS}"] {
        let manifest = format!("{}  labels: {{app: a}}\nspec:\n  {spec}\n", annotated(INTERNAL));
        let ran = run("fix --settings s.yaml m.yaml", &[("s.yaml", &HOUSE), ("m.yaml", &manifest)]);
        assert_eq!((ran.code, ran.stdout), (0, manifest));
        assert!(ran.stderr.contains("is still to be substituted, so what depends on it is not judged"));
    }
}

#[test]
fn a_whole_field_that_is_a_placeholder_hides_only_what_depends_on_it() {
    let public = "annotations: {service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing}";
    let (private, owned) = ("maxExposure: private", "labels: {require: [team]}");
    for (rule, metadata, spec, code) in [
        (private, public, "type: LoadBalancer, ports: '${PORTS}'", 1),
        (private, public, "type: LoadBalancer, selector: '${PODS}'", 1),
        (private, &format!("{public}, labels: '${{LABELS}}'"), "type: LoadBalancer", 1),
        (private, public, "type: '${TYPE}'", 0),
        (private, "", "type: '${TYPE}', externalIPs: [203.0.113.1]", 1),
        (&format!("{private}, action: deny"), "annotations: '${ALL}'", "type: LoadBalancer", 0),
        (&format!("{private}, exceptRoles: [web]"), public, "type: LoadBalancer, ports: '${PORTS}'", 0),
        (owned, "", "type: '${TYPE}'", 1),
        (owned, "labels: '${LABELS}'", "", 0),
        (&format!("{owned}, roles: [LoadBalancer]"), "", "type: '${TYPE}'", 0),
        ("forbid: true, roles: [NodePort]", "", "type: NodePort, ports: '${PORTS}'", 1),
        ("spec: {require: [ports]}", "", "ports: '${PORTS}'", 0),
    ] {
        let settings =
            format!("providers: [aws-lbc]\nroles: {{web: {{ports: [443]}}}}\nrules: [{{name: a, {rule}}}]");
        let manifest =
            format!("{{apiVersion: v1, kind: Service, spec: {{{spec}}}, metadata: {{name: a, {metadata}}}}}");
        let ran = run("check --settings s.yaml m.yaml", &[("s.yaml", &settings), ("m.yaml", &manifest)]);
        assert_eq!(ran.code, code, "{rule}\n{manifest}\n{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_placeholder_in_a_list_hides_no_invalid_item_beside_it() {
    for (key, value, code) in [
        ("load-balancer-source-ranges", "${OFFICE}, 10.0.0.0/8", 0),
        ("load-balancer-source-ranges", "${OFFICE:=10.1.0.0/16,10.2.0.0/16}", 0),
        ("load-balancer-source-ranges", "${OFFICE}, 10.0.0.0/88", 1),
        (
            "aws-load-balancer-attributes",
            "access_logs.s3.enabled=${LOGS},deletion_protection.enabled=true",
            0,
        ),
        ("aws-load-balancer-attributes", "access_logs.s3.enabled=${LOGS},deletion_protection.enabled=yes", 1),
    ] {
        let manifest =
            annotated(&format!("service.beta.kubernetes.io/{key}: '{value}'")) + "spec: {type: LoadBalancer}";
        let files: Files = &[
            ("s.yaml", &"providers: [aws-lbc, kubernetes]\nchecks: {invalid: deny}"),
            ("m.yaml", &manifest),
        ];
        let ran = run("check --settings s.yaml m.yaml", files);
        assert_eq!(ran.code, code, "{value}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_placeholder_deep_in_a_route_gets_a_note() {
    let route = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: a}, spec: {parentRefs: [{name: '${GATEWAY}'}]}}";
    let ran = run("check --settings s.yaml --format json m.yaml", &[("m.yaml", &route)]);
    assert_eq!(ran.each("/objects/0/notes", "line"), [1]);
}
