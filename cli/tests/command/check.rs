//! `check` and `explain`: output, exit codes and settings files.

use expect_test::expect;

use crate::{SERVICE, SETTINGS, annotated, run};

#[test]
fn the_exit_code_tells_admitted_from_denied_from_broken() {
    let misplaced = annotated("metallb.io/address-pool: a");
    for (arguments, manifest, code) in [
        ("check m.yaml", SERVICE, 0),
        ("check m.yaml", &misplaced, 0),
        ("check --strict m.yaml", SERVICE, 0),
        ("check --strict m.yaml", &misplaced, 1),
        ("check --settings s.yaml m.yaml", SERVICE, 0),
        ("check --settings s.yaml --strict m.yaml", SERVICE, 1),
        ("check --settings s.yaml m.yaml", &annotated("bad: a"), 1),
        ("check --fail-on warning m.yaml", &misplaced, 1),
        ("check --fail-on repair m.yaml", &misplaced, 0),
        ("check --settings s.yaml --fail-on repair m.yaml", SERVICE, 1),
        ("check --settings s.yaml --fail-on denial m.yaml", SERVICE, 0),
        ("check --settings s.yaml --fail-on repair m.yaml", &annotated("bad: a"), 1),
        ("check --settings m.yaml m.yaml", SERVICE, 2),
        ("check missing.yaml", SERVICE, 2),
        ("check --settings - -", SERVICE, 2),
        ("check", SERVICE, 2),
    ] {
        let ran = run(arguments, &[("m.yaml", &manifest)]);
        assert_eq!((ran.code, ran.stdout.is_empty()), (code, code == 2), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn json_output_keeps_its_form() {
    let ran = run("check --settings s.yaml --format json -n shop -", &[("stdin", &annotated("ttl: '5'"))]);
    expect![[r#"
        {
          "objects": [
            {
              "file": "<stdin>",
              "line": 1,
              "apiVersion": "v1",
              "kind": "Service",
              "namespace": "shop",
              "name": "web",
              "operation": "CREATE",
              "patch": false,
              "roles": [
                "ClusterIP"
              ],
              "exposure": {
                "level": "private",
                "reason": "it gets no load balancer"
              },
              "admitted": true,
              "findings": [
                {
                  "outcome": "repaired",
                  "rule": "a",
                  "check": null,
                  "field": "annotations",
                  "key": "ttl",
                  "message": "the policy changed annotation ttl from \"5\" to \"60\". [rule a]",
                  "line": 6,
                  "source": "rule a",
                  "hasFix": true,
                  "old": false,
                  "needsRecreation": false,
                  "redundant": false
                }
              ],
              "changes": [
                {
                  "field": "annotations",
                  "key": "ttl",
                  "before": "5",
                  "after": "60"
                }
              ],
              "notes": [],
              "storedIn": [],
              "overlay": null,
              "namespaceFrom": null,
              "dependsOnNamespace": false
            }
          ],
          "errors": [],
          "skipped": [],
          "notes": [],
          "summary": {
            "objects": 1,
            "unchanged": 0,
            "repaired": 1,
            "denied": 0,
            "warnings": 0,
            "skipped": 0,
            "skippedDocuments": 0,
            "errors": 0
          }
        }
    "#]]
    .assert_eq(&ran.stdout);
}

#[test]
fn text_from_a_manifest_cannot_drive_the_terminal() {
    let manifest = annotated(r#"junk: "\e[2J""#).replace("web", r#""a\e[31m\nb""#);
    expect![[r#"
        m.yaml:1: Service default/a\u{1b}[31m\nb (ClusterIP): repaired
          exposure: private: it gets no load balancer
          repair: the policy removed annotation junk. [rule a] (line 6)
          repair: the policy added annotation ttl: "60". [rule a] (line 5)
          - annotation junk: "\u{1b}[2J"
          + annotation ttl: "60"
        1 object: 0 unchanged, 1 repaired, 0 denied; 0 warnings
    "#]]
    .assert_eq(&run("check --settings s.yaml m.yaml", &[("m.yaml", &manifest)]).stdout);
}

#[test]
fn settings_may_be_in_a_policy_or_in_a_pair() {
    let policy = |mutating, settings: &str| {
        format!("kind: ClusterAdmissionPolicy\nspec:\n  mutating: {mutating}\n  settings:\n    {settings}\n")
    };
    let bare = run("check --settings s.yaml m.yaml", &[("m.yaml", &SERVICE)]).stdout;
    for settings in
        [policy(true, SETTINGS), policy(false, "maxAction: deny") + "---\n" + &policy(true, SETTINGS)]
    {
        assert_eq!(
            run("check --settings s.yaml m.yaml", &[("m.yaml", &SERVICE), ("s.yaml", &settings)]).stdout,
            bare
        );
    }
}

#[test]
fn settings_errors_give_their_lines() {
    let errors = |settings: &str| {
        run("check --settings s.yaml m.yaml", &[("m.yaml", &SERVICE), ("s.yaml", &settings)]).stderr
    };
    let all = [
        "kind: AdmissionPolicy\nspec:\n  settings:\n    rules:\n      - name: a\n        strip: [x]\n        labels:\n          set: {a: on}\n",
        "rules: []\nrules: [{name: a}]\n",
        "kind: AdmissionPolicy\nspec: {}\nsettings: {}\n",
        "rules: []\n---\nroles: {}\n",
        "rules:\n  - name: a\n   labels: {}\n",
    ];
    expect![[r#"
        error: s.yaml:6: rules[0].strip: unknown field; it belongs under a rule's annotations or labels
        error: s.yaml:8: rules[0].labels.set.a: must be text, not a boolean; quote it
        error: s.yaml:2: "rules" appears twice with different values; keep one
        error: s.yaml:3: settings belongs under spec; indent it
        error: s.yaml: holds neither one document of settings nor a ClusterAdmissionPolicy or AdmissionPolicy
        error: s.yaml:3: this line's indentation does not fit the lines around it; try 1 space more
    "#]]
    .assert_eq(&all.map(errors).concat());
}

#[test]
fn a_stored_object_is_found_by_kind_namespace_and_name() {
    let manifest = annotated("bad: a\nttl: '60'");
    let code = |old: String| {
        run("check --settings s.yaml --old old.yaml m.yaml", &[("m.yaml", &manifest), ("old.yaml", &old)])
            .code
    };
    assert_eq!(code(manifest.replace("  name", "  namespace: default\n  name")), 0);
    assert_eq!(code(manifest.replace("  name", "  namespace: other\n  name")), 1);
    assert_eq!(code(manifest.replace("v1", "serving.knative.dev/v1")), 1);
    assert_eq!(code(format!("{manifest}---\n{SERVICE}")), 2);
}

#[test]
fn explain_describes_a_key_or_names_the_nearest() {
    let [known, near, far] = ["metallb.universe.tf/loadBalancerIPs", "aws-load-balancer-schema", "zzz"]
        .map(|key| run(&format!("explain {key}"), &[]));
    assert_eq!([known.code, near.code, far.code], [0, 1, 1]);
    expect![[r#"
        metallb.universe.tf/loadBalancerIPs

          metallb (MetalLB)
            meant for:      LoadBalancer
            value:          a comma-separated list of at most 2 without empty items or a last comma, each item an IP address; otherwise it would assign no address
            later change:   replaces the load balancer or its address
            removing later: ignored
            address:        private or public, as the addresses in it are
            address:        it chooses the address or the load balancer
            also spelt:     metallb.io/loadBalancerIPs
            successor:      metallb.io/loadBalancerIPs
            conflict:       MetalLB assigns no address beside spec.loadBalancerIP; remove that field
            source:         metallb/metallb@7938d3f89:controller/service.go
        No known key, check or verb is named "aws-load-balancer-schema", but these are near it:
          service.beta.kubernetes.io/aws-load-balancer-scheme
          service.beta.kubernetes.io/aws-load-balancer-subnets
          service.beta.kubernetes.io/aws-load-balancer-name
          service.beta.kubernetes.io/aws-load-balancer-type
          service.beta.kubernetes.io/aws-load-balancer-internal
        No known key, check or verb is named "zzz", nor anything like it.
    "#]].assert_eq(&[known.stdout, near.stdout, far.stdout].concat());
}

#[test]
fn quiet_prints_only_findings_and_errors() {
    let chart = "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .name }}\n";
    let clean = run("check -q .", &[("a.yaml", &SERVICE), ("chart.yaml", &chart)]);
    assert_eq!((clean.code, &*clean.stdout, &*clean.stderr), (0, "", ""));

    let files: crate::Files = &[
        ("a.yaml", &annotated("ttl: '60'")),
        ("b.yaml", &annotated("bad: a")),
        ("c.yaml", &annotated("a: 1")),
    ];
    let ran = run("check --quiet --settings s.yaml .", files);
    assert!(ran.stdout.starts_with("./b.yaml:1: ") && !ran.stdout.contains("objects:"), "{}", ran.stdout);
    assert!(ran.stderr.starts_with("error: ./c.yaml:6: "));
}

#[test]
fn each_shell_completes_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&format!("completions {shell}"), &[]).stdout;
        assert!(script.contains("service-annotations") && script.contains("fail-on"), "{shell}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_an_options_values() {
    let typing = "COMP_WORDS=(service-annotations check --fail-on r); COMP_CWORD=3
        _service__annotations service-annotations r --fail-on; echo ${COMPREPLY[@]}";
    let script = run("completions bash", &[]).stdout + typing;
    assert_eq!(
        std::process::Command::new("bash").args(["-c", &script]).output().unwrap().stdout,
        b"repair\n"
    );
}

#[test]
fn a_closed_output_changes_no_verdict() {
    let folder = crate::folder(&[("m.yaml", &SERVICE), ("bad.yaml", &annotated("bad: a"))]);
    for (arguments, code) in [
        ("check --settings s.yaml m.yaml", 0),
        ("fix --settings s.yaml m.yaml", 0),
        ("fix --settings s.yaml bad.yaml", 1),
        ("fix missing.yaml", 2),
        ("completions bash", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = crate::command(folder.path(), arguments);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}
