//! `fix`: what it keeps, and when it prints nothing.

use expect_test::expect;

use crate::{SERVICE, annotated, run};

fn fixed(manifest: &str) -> String {
    let ran = run("fix --settings s.yaml -", &[("stdin", &manifest)]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_eq!(
        run("fix --settings s.yaml -", &[("stdin", &ran.stdout)]).stdout,
        ran.stdout,
        "a second run changes it"
    );
    ran.stdout
}

#[test]
fn only_the_lines_of_a_repair_change() {
    let other =
        "\u{feff}# first\nkind:   ConfigMap\napiVersion: v1\ndata: {a: 0644}\n\n---\n---   # Source: a\n";
    let tail = "\n  # about the spec\nspec:\n  ports: [{port: 80}] # kept\n...\n";
    for (before, after) in [
        (annotated("z: a # kept\njunk: |\n  text\na: b"), annotated("z: a # kept\na: b\nttl: \"60\"")),
        (annotated("ttl: '5' # kept\njunk:"), annotated("ttl: \"60\" # kept")),
        (annotated("junk: a"), annotated("ttl: \"60\"")),
        (annotated("note: >\n  folded\n  text"), annotated("note: >\n  folded\n  text\nttl: \"60\"")),
        (format!("{SERVICE}  annotations:\n"), annotated("ttl: \"60\"")),
        (format!("{SERVICE}  annotations: null\n"), annotated("ttl: \"60\"")),
        (
            format!("{SERVICE}  annotations: {{z: a}}\n"),
            format!("{SERVICE}  annotations: {{z: a, ttl: \"60\"}}\n"),
        ),
        (
            format!("{SERVICE}  annotations: {{}} # kept\n"),
            annotated("ttl: \"60\"").replace("ons:", "ons: # kept"),
        ),
        (
            format!("{SERVICE}  annotations: Null # kept\n"),
            annotated("ttl: \"60\"").replace("ons:", "ons: # kept"),
        ),
        (annotated("ttl: | # kept\n  5\nz: a"), annotated("ttl: \"60\" # kept\nz: a")),
        (annotated("# kept\njunk: a # goes\n# kept"), annotated("# kept\nttl: \"60\"\n# kept")),
        (SERVICE.to_owned(), annotated("ttl: \"60\"")),
    ] {
        for newline in ["\n", "\r\n", "\r"] {
            let whole = |service: &str| format!("{other}{service}{tail}").replace('\n', newline);
            assert_eq!(fixed(&whole(&before)), whole(&after));
        }
    }
}

#[test]
fn a_value_that_looks_like_something_else_stays_text() {
    for value in [
        "yes",
        "n",
        "null",
        "~",
        "",
        "1_000",
        "0o7",
        "1e3",
        "a: b",
        "#a",
        " a",
        "a\nb\n",
        "*a",
        "{a}",
        "\u{85}\u{2028}",
        "<<",
    ] {
        let settings =
            serde_json::json!({"rules": [{"name": "a", "annotations": {"set": {"on": value}}}]}).to_string();
        let once = run("fix --settings s.yaml m.yaml", &[("s.yaml", &settings), ("m.yaml", &SERVICE)]).stdout;
        assert!(once.starts_with(SERVICE), "{value:?}");
        assert_eq!(
            run("check --strict --settings s.yaml m.yaml", &[("s.yaml", &settings), ("m.yaml", &once)]).code,
            0,
            "{once}"
        );
    }
}

#[test]
fn a_repair_does_not_reach_through_an_anchor() {
    let manifest = "apiVersion: v1\nkind: Service # kept\nmetadata:\n  annotations: &shared\n    app: web\nspec:\n  selector: *shared\n";
    expect![[r#"
        apiVersion: v1
        kind: Service # kept
        metadata:
          annotations: &shared
            app: web
            ttl: "60"
        spec:
          selector:
            app: web
    "#]]
    .assert_eq(&fixed(manifest));
}

#[test]
fn lists_and_json_keep_their_form_and_key_order() {
    let list = "kind: List\napiVersion: v1\nitems:\n- metadata:\n    name: a # kept\n  kind: Service\n  apiVersion: v1\n- kind: Pod\n  apiVersion: v1\n";
    let flow_items = "kind: List\napiVersion: v1\nitems:\n- {kind: Service, apiVersion: v1}\n";
    let json = "{\n    \"kind\": \"Service\",\n    \"apiVersion\": \"v1\",\n    \"big\": 9007199254740993\n}\n{\"kind\":  \"Pod\", \"apiVersion\": \"v1\"}\n";
    expect![[r#"
        kind: List
        apiVersion: v1
        items:
        - metadata:
            name: a # kept
            annotations:
              ttl: "60"
          kind: Service
          apiVersion: v1
        - kind: Pod
          apiVersion: v1
        ====
        kind: List
        apiVersion: v1
        items:
        - {kind: Service, apiVersion: v1, metadata: {annotations: {ttl: "60"}}}
        ====
        {
            "kind": "Service",
            "apiVersion": "v1",
            "big": 9007199254740993,
            "metadata": {
                "annotations": {
                    "ttl": "60"
                }
            }
        }
        {"kind":  "Pod", "apiVersion": "v1"}
    "#]]
    .assert_eq(&[list, flow_items, json].map(fixed).join("====\n"));
}

#[test]
fn several_files_become_one_stream() {
    let pod = r#"{"kind": "Pod", "apiVersion": "v1"}"#;
    let ran = run(
        "fix a.json b.yaml c.yaml",
        &[("a.json", &pod), ("b.yaml", &SERVICE.trim_end()), ("c.yaml", &format!("\u{feff}{SERVICE}"))],
    );
    assert_eq!(ran.stdout, format!("---\n{pod}\n---\n{SERVICE}---\n{SERVICE}"));
    assert_eq!(
        ran.stderr,
        "note: no --settings were given, so there are no settings to apply and no manifest is changed\n"
    );
}

#[test]
fn a_denial_or_an_error_prints_no_manifest() {
    for (second, code) in [(annotated("bad: a"), 1), (annotated("a: 1"), 2)] {
        let ran = run("fix --settings s.yaml a.yaml b.yaml", &[("a.yaml", &SERVICE), ("b.yaml", &second)]);
        assert_eq!((ran.code, &*ran.stdout), (code, ""));
    }
}

#[test]
fn a_live_load_balancer_is_protected_by_old_and_else_warned_of() {
    let settings = "rules: [{name: a, annotations: {default: {service.beta.kubernetes.io/aws-load-balancer-scheme: internal}}}]";
    let manifest = format!("{SERVICE}spec: {{type: LoadBalancer}}\n");
    let fix = |options| {
        run(&format!("fix --settings s.yaml {options}"), &[("s.yaml", &settings), ("m.yaml", &manifest)])
    };
    let (as_new, as_update) = (fix("m.yaml"), fix("--old m.yaml m.yaml"));
    assert!(
        as_new.stdout.contains("scheme: internal") && as_new.stderr.contains("applying this can replace it")
    );
    assert_eq!(as_update.stdout, manifest);
}

#[test]
fn helms_own_note_to_a_post_renderer_is_neither_judged_nor_stripped() {
    let manifest = annotated("postrenderer.helm.sh/postrender-filename: 'chart/templates/service.yaml'");
    let settings = "rules: [{name: a, annotations: {allow: [example.com/*]}}]";
    let ran = run("fix --settings s.yaml -", &[("s.yaml", &settings), ("stdin", &manifest)]);
    assert_eq!((ran.code, ran.stdout), (0, manifest));
}
