//! Whole repositories: what is walked, what is skipped, and what is an error.

use expect_test::expect;

use crate::{Files, SERVICE, annotated, folder, run, run_in};

fn judged(arguments: &str, files: Files) -> Vec<serde_json::Value> {
    run(&format!("check --settings s.yaml --format json {arguments}"), files).each("/objects", "file")
}

#[test]
fn what_is_no_object_is_skipped_and_counted() {
    let files: Files = &[
        ("app/service.yaml", &SERVICE),
        (
            "app/kustomization.yaml",
            &"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nlabels: []\n",
        ),
        ("app/secret.yaml", &format!("{SERVICE}sops: {{mac: 'ENC[AES256_GCM,data:]'}}\n")),
        ("chart/Chart.yaml", &"apiVersion: v2\nname: shop\n"),
        ("chart/values.yaml", &"service:\n  type: ClusterIP\n"),
        ("chart/templates/quoted.yaml", &annotated("a: '{{ .Values.a }}'")),
        ("chart/templates/service.yaml", &format!("{{{{- if .Values.on }}}}\n{SERVICE}{{{{- end }}}}\n")),
        ("component/kustomization.yaml", &"kind: Component\nmetadata: {name: a}\n"),
        ("empty.yaml", &"# nothing\n"),
        ("jinja.yaml", &SERVICE.replace("web", "'{{ name }}'")),
        ("kind.yaml", &"kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nname: test\n"),
        ("latin1.yaml", b"name: caf\xe9\n"),
        ("mixed.yaml", &format!("machine: {{}}\n---\n{SERVICE}")),
        ("playbook.yml", &"- hosts: all\n  vars: {password: !vault x}\n"),
        ("terraform.yaml", &format!("{SERVICE}${{extra}}\n")),
        ("tsconfig.json", &"{\n  // why: because\n  \"strict\": true, /* a */\n}\n"),
        ("ytt.yaml", &format!("#@ load(\"@ytt:data\", \"data\")\n{SERVICE}")),
    ];
    let (brief, verbose) = (run("check --no-build .", files), run("check --no-build --verbose .", files));
    assert_eq!((brief.code, verbose.code), (0, 0));
    let summary = brief.stdout.lines().last().unwrap();
    expect![[r#"
        hint: ./chart/templates/quoted.yaml: this template holds a Service; render it first to have it judged. So do 4 more, which --verbose lists
        2 objects: 2 unchanged, 0 repaired, 0 denied; 0 warnings; 16 files skipped; 1 document skipped

        skipped: ./app/kustomization.yaml: not a Kubernetes object
        skipped: ./app/secret.yaml: encrypted with SOPS
        skipped: ./chart/Chart.yaml: not a Kubernetes object
        skipped: ./chart/templates/quoted.yaml: a template
        skipped: ./chart/templates/service.yaml: a template
        skipped: ./chart/values.yaml: not a Kubernetes object
        skipped: ./component/kustomization.yaml: not a Kubernetes object
        skipped: ./empty.yaml: not a Kubernetes object
        skipped: ./jinja.yaml: a template
        skipped: ./kind.yaml: not a Kubernetes object
        skipped: ./latin1.yaml: not text
        skipped: ./mixed.yaml:1: not a Kubernetes object
        skipped: ./playbook.yml: not a Kubernetes object
        skipped: ./s.yaml: not a Kubernetes object
        skipped: ./terraform.yaml: a template
        skipped: ./tsconfig.json: not valid YAML or JSON, and not like a manifest
        skipped: ./ytt.yaml: a template
        hint: ./chart/templates/quoted.yaml: this template holds a Service; render it first to have it judged
        hint: ./chart/templates/service.yaml: this template holds a Service; render it first to have it judged
        hint: ./jinja.yaml: this template holds a Service; render it first to have it judged
        hint: ./terraform.yaml: this template holds a Service; render it first to have it judged
        hint: ./ytt.yaml: this template holds a Service; render it first to have it judged
    "#]].assert_eq(&format!("{}{summary}\n\n{}", brief.stderr, verbose.stderr));
}

#[test]
fn a_broken_manifest_is_an_error_beside_the_other_results() {
    let alert = "apiVersion: example.com/v1\nkind: Alert\nmetadata:\n  name: a\n   b: c\nspec:\n  text: |\n    {{ .value }}\n";
    let files: Files = &[
        ("a.yaml", &SERVICE),
        ("alert.yaml", &alert),
        ("cut.json", &r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"#),
        ("latin1.yaml", &[SERVICE.as_bytes(), b"# caf\xe9\n"].concat()),
        ("no-kind.yaml", &SERVICE.replace("kind: Service\n", "")),
        ("split.yaml", &format!("{SERVICE}---\nspec: {{type: LoadBalancer}}\n")),
        ("variable.yaml", &annotated("a: b\n  c: ${C}")),
    ];
    let ran = run("check . missing.yaml", files);
    assert!(ran.code == 2 && ran.stdout.starts_with("./a.yaml:1: Service default/web"));
    expect![[r#"
        error: ./alert.yaml:5: this line's indentation does not fit the lines around it; try 1 space less
        error: ./cut.json:1: a `{` on this line is never closed; add the missing `}`
        error: ./latin1.yaml:5: this is not UTF-8 text; save the file as UTF-8
        error: ./no-kind.yaml:1: not a Kubernetes object: it needs apiVersion and kind
        error: ./split.yaml:6: not a Kubernetes object: it needs apiVersion and kind
        error: ./variable.yaml:7: this line's indentation does not fit the lines around it; try 2 spaces less
        error: missing.yaml: No such file or directory (os error 2)
        2 objects: 2 unchanged, 0 repaired, 0 denied; 0 warnings; 1 file skipped; 7 errors"#]]
    .assert_eq(&(ran.stderr + ran.stdout.lines().last().unwrap()));
}

#[test]
fn ignored_and_excluded_files_are_left_out_unless_asked_for() {
    let files: Files = &[
        (".gitignore", &"/out/\n/contents/*\n*.local.yaml\n"),
        (".hidden/a.yaml", &SERVICE),
        ("app/a.yaml", &SERVICE),
        ("app/a.local.yaml", &SERVICE),
        ("app/test/a.yaml", &SERVICE),
        ("contents/a.yaml", &SERVICE),
        ("out/a.yaml", &SERVICE),
        ("own/.gitignore", &"*\n"),
        ("own/a.yaml", &SERVICE),
    ];
    assert_eq!(judged(".", files), ["./app/a.yaml", "./app/test/a.yaml"]);
    assert_eq!(judged("out contents own", files), ["out/a.yaml", "contents/a.yaml", "own/a.yaml"]);
    assert_eq!(judged("--no-ignore .", files).len(), 7);
    for pattern in ["test", "app/test", "**/test/*.yaml"] {
        assert_eq!(judged(&format!("--exclude {pattern} ."), files), ["./app/a.yaml"]);
        assert_eq!(judged(&format!("--exclude {pattern} --exclude *.local.* app"), files), ["app/a.yaml"]);
    }
    assert_eq!(judged("--exclude a.yaml app/a.yaml", files), ["app/a.yaml"]);
    assert!(run("check --exclude {a .", files).stderr.starts_with("error: exclude: "));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_bad_ones_are_skipped() {
    let folder = folder(&[("app/a.yaml", &SERVICE), ("other/b.yaml", &SERVICE)]);
    for (link, target) in [
        ("loop", "."),
        ("gone.yaml", "nowhere"),
        ("result", "nowhere"),
        ("self.yaml", "self.yaml"),
        ("b.yaml", "a.yaml"),
        ("c", "../other"),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join("app").join(link)).unwrap();
    }
    let ran = run_in(folder.path(), "check --format json app");
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    assert_eq!(ran.each("/objects", "file"), ["app/a.yaml", "app/c/b.yaml"]);
    assert_eq!(ran.each("/skipped", "file"), ["app/gone.yaml", "app/loop", "app/self.yaml"]);
}

#[test]
fn the_settings_of_kustomizes_plugins_are_skipped() {
    let function = "annotations: {config.kubernetes.io/function: 'exec: {path: ./label}'}";
    let files: Files = &[
        ("service.yaml", &SERVICE),
        (
            "built-in.yaml",
            &"apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}\nlabels: {a: b}\n",
        ),
        (
            "own.yaml",
            &format!(
                "apiVersion: example.com/v1\nkind: Labeller\nmetadata: {{name: a, {function}}}\nlabels: {{a: b}}\n"
            ),
        ),
    ];
    let output = run("check --verbose .", files);
    assert_eq!(output.code, 0, "{}", output.stderr);
    expect![[r#"
        skipped: ./built-in.yaml: not a Kubernetes object
        skipped: ./own.yaml: not a Kubernetes object
        skipped: ./s.yaml: not a Kubernetes object
    "#]]
    .assert_eq(&output.stderr);
}
