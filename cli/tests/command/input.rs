//! Manifests as people really have them.

use expect_test::expect;
use serde_json::Value;

use crate::{SERVICE, annotated, run};

fn objects(arguments: &str, files: &[(&str, &dyn AsRef<[u8]>)]) -> Vec<Value> {
    let ran = run(&format!("check --settings s.yaml --format json {arguments}"), files);
    assert_eq!(ran.stderr, "");
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["objects"].as_array().unwrap().clone()
}

#[test]
fn every_form_of_one_object_gives_the_same_changes() {
    let clean = annotated("junk: \"\u{1f600}\"");
    let json = r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "annotations": {"junk": "\ud83d\ude00"}}}"#;
    let indented: String = clean.lines().map(|line| format!("  {line}\n")).collect();
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("# a comment\n---\n---\n# nothing\n---\n{clean}...\n---\nnull\n"),
        format!("apiVersion: v1\nkind: List\nitems:\n-{}", indented.strip_prefix(' ').unwrap()),
        format!("x: &base {{junk: \"\u{1f600}\", other: a}}\n{}", annotated("<<: *base\nother: b")),
        clean.clone() + "    junk: \"\u{1f600}\"\n    empty:\n  labels: null\n",
        json.replace(", ", ",\n\t"),
        format!(
            r#"{{"apiVersion": "v1", "kind": "ServiceList", "items": [{}]}}"#,
            json.replace(r#""apiVersion": "v1", "kind": "Service", "#, "")
        ),
    ];
    let changes = |bytes: Vec<u8>| {
        objects("m.yaml", &[("m.yaml", &bytes)]).iter().map(|it| it["changes"].clone()).collect::<Vec<_>>()
    };
    let expected = changes(clean.into_bytes());
    assert_eq!(expected[0].as_array().unwrap().len(), 2);
    for form in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(changes(form.clone()), expected, "{}", String::from_utf8_lossy(&form));
    }
    assert_eq!(changes(format!("{json}\n{json}").into_bytes()).len(), 2);
}

#[test]
fn a_folder_is_read_in_order_without_hidden_files_or_the_settings() {
    let found = objects(
        ".",
        &[("b.YML", &SERVICE), ("a/c.yaml", &SERVICE), (".git/d.yaml", &"["), ("notes.txt", &"[")],
    );
    assert_eq!(
        found.iter().map(|it| it["file"].as_str().unwrap()).collect::<Vec<_>>(),
        ["./a/c.yaml", "./b.YML"]
    );
}

#[test]
fn what_kubectl_reads_as_a_number_or_boolean_must_be_quoted() {
    for (values, code) in
        [("true yes On n 80 -1.5 1e3 0x1F 017 1_000 .5", 2), ("1.2.3 10.0.0.1 2026-01-01 1:30 yes! 0x +", 0)]
    {
        for value in values.split(' ') {
            let ran = run(
                "check m.yaml",
                &[("m.yaml", &annotated(&format!("a: {value}\nb: !!str {value}\nc: '{value}'")))],
            );
            assert_eq!(
                (ran.code, ran.stderr.lines().count()),
                (code, usize::from(code == 2)),
                "{value}: {}",
                ran.stderr
            );
        }
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let laughs: String =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","))).collect();
    let inputs = [
        annotated("a: yes\nb: 80").into_bytes(),
        annotated("- a").into_bytes(),
        annotated("a: x\na: z").into_bytes(),
        format!("{SERVICE}{}", SERVICE.replace("web", "db")).into_bytes(),
        format!("{SERVICE}  labels: {{{{ .Values.labels }}}}\n").into_bytes(),
        format!("{SERVICE}\tlabels: {{}}\n").into_bytes(),
        format!("{SERVICE}spec: []\n").replace("[]", "a").into_bytes(),
        [SERVICE.as_bytes(), b"# caf\xe9\n"].concat(),
        b"replicas: 3\n".to_vec(),
        SERVICE.replace("Service", "service").into_bytes(),
        SERVICE.replace("Service", "Service.").into_bytes(),
        format!("{SERVICE}spec:\n  type: loadbalancer\n").into_bytes(),
        SERVICE.replace("kind: ", "kind:\u{a0}").into_bytes(),
        annotated("a: 1").replace('\n', "\r").into_bytes(),
        format!("a0: &a0 x\n{laughs}").into_bytes(),
        "[".repeat(100_000).into_bytes(),
    ];
    let errors = inputs.map(|input| {
        let ran = run("check m.yaml", &[("m.yaml", &input)]);
        assert_eq!((ran.code, &*ran.stdout), (2, ""));
        ran.stderr
    });
    expect![[r#"
        error: m.yaml:6: cannot unmarshal bool into metadata.annotations["a"] of type string; quote it
        error: m.yaml:7: cannot unmarshal number into metadata.annotations["b"] of type string; quote it
        error: m.yaml:5: metadata.annotations must be a map of `key: value` lines
        error: m.yaml:7: "a" appears twice with different values; keep one
        error: m.yaml:7: "metadata" appears twice with different values; is a --- missing?
        error: m.yaml:5: this is a template; render it first
        error: m.yaml:5: this line's indentation has a tab; YAML takes only spaces
        error: m.yaml:5: spec must be a map of `key: value` lines
        error: m.yaml:5: this is not UTF-8 text; save the file as UTF-8
        error: m.yaml:1: not a Kubernetes object: it needs apiVersion and kind
        error: m.yaml:2: a Service is written with `apiVersion: v1` and `kind: Service`
        error: m.yaml:2: "Service." is not a kind: it may have only ASCII letters and digits
        error: m.yaml:6: "loadbalancer" is not a type of Service; use one of ClusterIP, NodePort, LoadBalancer, ExternalName
        error: m.yaml:2: this line has a no-break space; type an ordinary space in its place
        error: m.yaml:6: cannot unmarshal number into metadata.annotations["a"] of type string; quote it
        error: m.yaml:8: these aliases expand to too much
        error: m.yaml:1: this is nested too deeply
    "#]]
    .assert_eq(&errors.concat());
}

/// The lines of the errors in a manifest, with the first one's message.
pub fn refusal(manifest: &str) -> (Vec<Value>, String) {
    let ran = run("check --format json m.yaml", &[("m.yaml", &manifest)]);
    (ran.each("/errors", "line"), ran.stderr.lines().next().unwrap_or_default().to_owned())
}

pub const WHOLE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: db
  namespace: shop
  annotations:
    example.com/a: b
    example.com/c: d
  labels:
    app: db
    tier: back
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  ports:
    - port: 5432
      name: sql
  loadBalancerClass: example.com/class
";

#[test]
fn a_line_that_loses_two_spaces_is_the_one_blamed() {
    for (index, line) in WHOLE.lines().enumerate().filter(|(_, line)| line.starts_with("  ")) {
        let (lines, message) = refusal(&WHOLE.replace(line, line.strip_prefix("  ").unwrap()));
        assert_eq!(lines.first(), Some(&(index + 1).into()), "{line}: {message}");
        assert!(message.contains("indentation"), "{line}: {message}");
    }
}

#[test]
fn a_field_in_the_wrong_place_is_an_error_and_an_unknown_one_is_not() {
    let errors = [
        WHOLE.replace("  loadBalancerClass", "      loadBalancerClass"),
        format!("{SERVICE}annotations:\n  a: b\n"),
        format!("{SERVICE}  spec:\n    type: LoadBalancer\n"),
        format!("{SERVICE}  labels:\n    a: b\n    annotations:\n      a: b\n"),
        format!("{SERVICE}  annotation:\n    a: b\n"),
        format!("{SERVICE}spec:\n  annotations:\n    a: b\n"),
        format!("{SERVICE}spec:\n  loadbalancerIP: 192.0.2.1\n"),
        format!("{SERVICE}spec:\n  externalIPs: 192.0.2.1\n"),
        format!("{SERVICE}spec:\n  type: NodePort\n  type: ClusterIP\n"),
        format!("{SERVICE}labels:\n  a: b\n").replace("Service", "Pod"),
        format!("{SERVICE}namespace: shop\n").replace("Service", "Pod"),
    ];
    expect![[r#"
        error: m.yaml:18: unknown field "spec.ports[0].loadBalancerClass"; it belongs under spec, so check the indentation
        error: m.yaml:5: unknown field "annotations"; it belongs under metadata, so check the indentation
        error: m.yaml:5: unknown field "metadata.spec"; it belongs at the top level, so check the indentation
        error: m.yaml:7: cannot unmarshal object into metadata.labels["annotations"] of type string; check the indentation, or quote it
        error: m.yaml:5: unknown field "metadata.annotation"; it is spelt annotations
        error: m.yaml:6: unknown field "spec.annotations"; it belongs under metadata, so check the indentation
        error: m.yaml:6: unknown field "spec.loadbalancerIP"; it is spelt loadBalancerIP
        error: m.yaml:6: spec.externalIPs must be a list of `- item` lines
        error: m.yaml:7: "type" appears twice with different values; keep one
        error: m.yaml:5: unknown field "labels"; it belongs under metadata, so check the indentation
        error: m.yaml:5: unknown field "namespace"; it belongs under metadata, so check the indentation
    "#]].assert_eq(&errors.map(|manifest| refusal(&manifest).1 + "\n").concat());

    let newer = WHOLE
        .replace("spec:", "  newField: a\nextra: {a: b}\nspec:\n  newField: a")
        .replace("sql", "sql\n      weight: 1");
    assert_eq!(refusal(&newer), (Vec::new(), String::new()));
}

#[test]
fn every_broken_document_is_reported_and_the_others_are_judged() {
    let manifests =
        [&format!("{SERVICE}   a: b\n"), SERVICE, "a: [\n", &annotated("a: 1"), SERVICE].join("---\n");
    let ran = run("check --format json m.yaml", &[("m.yaml", &manifests)]);
    assert_eq!((ran.code, ran.each("/objects", "line")), (2, vec![7.into(), 21.into()]));
    assert_eq!(ran.each("/errors", "line").len(), 3, "{}", ran.stderr);
}

#[test]
fn merge_keys_and_tags_are_read_as_kubectl_does() {
    for (lines, value) in [
        ("junk: own\n<<: {junk: merged}", Some("merged")),
        ("<<: {junk: merged}\njunk: own", Some("own")),
        ("<<: [{junk: first}, {junk: second}]", Some("first")),
        ("<<: {junk: first}\n<<: {junk: second}", Some("second")),
        ("junk: !!binary aGk=", Some("hi")),
        ("junk: !custom 80", Some("80")),
        ("junk: !!str", Some("")),
        ("junk: NULL", Some("")),
        ("junk: !!int '80'", None),
        ("junk: !!bool maybe", None),
        ("junk: .inf", None),
        ("'<<': {junk: a}", None),
        ("<<: text", None),
    ] {
        let ran = run("check --settings s.yaml --format json m.yaml", &[("m.yaml", &annotated(lines))]);
        assert_eq!(ran.json()["objects"][0]["changes"][0]["before"].as_str(), value, "{lines}");
        assert_eq!(ran.code, if value.is_some() { 0 } else { 2 }, "{lines}");
    }
}

#[test]
fn an_object_of_a_cluster_scoped_kind_has_no_namespace() {
    let settings = "roles: {any: {kinds: [Namespace, '*/ClusterRole', '*/Issuer', '*/Zone']}}\nrules: [{name: a, roles: [any], labels: {set: {at: in$(namespace)}}}]";
    let object = |version, kind| {
        format!("---\napiVersion: {version}\nkind: {kind}\nmetadata: {{name: shop, namespace: stray}}\n")
    };
    let manifests = [
        object("v1", "Namespace"),
        object("rbac.authorization.k8s.io/v1", "ClusterRole"),
        object("example.com/v1", "Zone"),
        object("example.com/v1", "Issuer"),
        object("apiextensions.k8s.io/v1", "CustomResourceDefinition")
            + "spec: {group: example.com, scope: Cluster, names: {kind: Zone}}",
    ];
    let files: crate::Files = &[("s.yaml", &settings), ("m.yaml", &manifests.concat())];
    let ran = run("check --settings s.yaml -n given --format json m.yaml", files);
    assert_eq!(ran.each("/objects", "namespace"), ["", "", "", "stray", ""]);
    assert_eq!(
        (ran.stdout.matches(r#""after": "instray""#).count(), ran.stdout.contains("given")),
        (1, false)
    );
    assert!(
        run("check --settings s.yaml m.yaml", files).stdout.starts_with("m.yaml:2: Namespace shop (any)")
    );
}
