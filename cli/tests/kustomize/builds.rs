//! A folder is judged as it builds.

use std::process::Command;

use expect_test::expect;

use crate::*;

fn tree() -> tempfile::TempDir {
    let public = patch(&format!("{SCHEME}: internet-facing"));
    folder(&[
        ("s.yaml", &PRIVATE_BUT_EDGE),
        ("base/kustomization.yaml", &"resources: [services.yaml]"),
        ("base/services.yaml", &format!("{}---\n{GATEWAY}", SERVICE.replace("web", "gate"))),
        ("dev/Kustomization", &overlay("dev", "namePrefix: dev-")),
        ("edge/kustomization.yml", &overlay("edge", "")),
        ("prod/kustomization.yaml", &overlay("prod", "components: [../public]")),
        ("public/kustomization.yaml", &format!("kind: Component\n{public}")),
        ("test/kustomization.yaml", &overlay("test", "")),
    ])
}

#[test]
fn findings_name_the_source_and_the_overlays_once() {
    let tree = tree();
    let before = snapshot(tree.path());
    let [text, github] =
        ["text", "github"].map(|it| run_in(tree.path(), &format!("check --settings s.yaml --format {it} .")));
    assert_eq!((text.code, &*text.stderr, snapshot(tree.path())), (1, "", before));
    expect![[r#"
        ./base/services.yaml:1: Service dev/dev-gate (ClusterIP): unchanged
          built by overlays dev, prod (as Service prod/gate), test (as Service test/gate)
          exposure: private: it gets no load balancer
        ./base/services.yaml:7: Service dev/dev-gateway (LoadBalancer): repaired
          built by overlays dev, test (as Service test/gateway)
          exposure: private: the AWS Load Balancer Controller gives it no public address, because service.beta.kubernetes.io/aws-load-balancer-scheme is "internal"
          repair: the policy added annotation service.beta.kubernetes.io/aws-load-balancer-internal: "true" to keep it private. [rule private]
          repair: the policy added annotation service.beta.kubernetes.io/aws-load-balancer-scheme: "internal" to keep it private. [rule private]
          + annotation service.beta.kubernetes.io/aws-load-balancer-internal: "true"
          + annotation service.beta.kubernetes.io/aws-load-balancer-scheme: "internal"
        ./base/services.yaml:1: Service edge/gate (ClusterIP, approved): unchanged
          built by overlay edge
          exposure: private: it gets no load balancer
        ./base/services.yaml:7: Service edge/gateway (LoadBalancer, approved): unchanged
          built by overlay edge
          exposure: public: the AWS cloud provider gives it a public address and lets anyone in
        ./base/services.yaml:7: Service prod/gateway (LoadBalancer): denied
          built by overlay prod
          exposure: public: the AWS Load Balancer Controller gives it a public address and lets anyone in
          denial: this LoadBalancer Service must be private, but the AWS Load Balancer Controller gives it a public address, because service.beta.kubernetes.io/aws-load-balancer-scheme is "internet-facing". To fix: set that annotation to "internal" and set service.beta.kubernetes.io/aws-load-balancer-internal to "true", or ask an administrator to approve it. [rule private]
        8 objects: 5 unchanged, 2 repaired, 1 denied; 0 warnings
        ::error file=base/services.yaml,line=7,title=rule private::base/services.yaml:7: Service prod/gateway in overlay prod: this LoadBalancer Service must be private, but the AWS Load Balancer Controller gives it a public address, because service.beta.kubernetes.io/aws-load-balancer-scheme is "internet-facing". To fix: set that annotation to "internal" and set service.beta.kubernetes.io/aws-load-balancer-internal to "true", or ask an administrator to approve it. [rule private]
        ::warning file=base/services.yaml,line=7,title=rule private::base/services.yaml:7: Service dev/dev-gateway in overlays dev, test (as Service test/gateway): the policy added annotation service.beta.kubernetes.io/aws-load-balancer-internal: "true" to keep it private. [rule private]
        ::warning file=base/services.yaml,line=7,title=rule private::base/services.yaml:7: Service dev/dev-gateway in overlays dev, test (as Service test/gateway): the policy added annotation service.beta.kubernetes.io/aws-load-balancer-scheme: "internal" to keep it private. [rule private]
        8 objects: 5 unchanged, 2 repaired, 1 denied; 0 warnings
    "#]].assert_eq(&(text.stdout + &github.stdout));
}

#[test]
fn the_verdicts_are_those_of_the_rendered_builds() {
    let tree = tree();
    let verdicts = |ran: Ran| {
        let fields = ["namespace", "name", "admitted", "changes", "exposure", "roles"];
        let objects = ran.json()["objects"].as_array().unwrap().clone();
        objects.into_iter().map(move |object| fields.map(|field| object[field].clone()))
    };
    let of_folder: Vec<_> =
        verdicts(run_in(tree.path(), "check --settings s.yaml --format json .")).collect();
    let rendered = ["dev", "edge", "prod", "test"].into_iter().flat_map(|overlay| {
        let built = Command::new("kustomize").current_dir(&tree).args(["build", overlay]).output().unwrap();
        fs::write(tree.path().join("stdin"), built.stdout).unwrap();
        verdicts(run_in(tree.path(), "check --settings s.yaml --format json -"))
    });
    assert_eq!((of_folder.len(), of_folder), (8, rendered.collect()));
}

#[cfg(unix)]
#[test]
fn kubectl_serves_where_there_is_no_kustomize() {
    let (tree, programs) = (tree(), tempfile::tempdir().unwrap());
    let kubectl = std::env::split_paths(&path()).map(|it| it.join("kubectl")).find(|it| it.exists()).unwrap();
    std::os::unix::fs::symlink(kubectl, programs.path().join("kubectl")).unwrap();
    let arguments = "check --settings s.yaml .";
    let output = command(tree.path(), arguments).env("PATH", programs.path()).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), run_in(tree.path(), arguments).stdout);
}

#[test]
fn a_build_that_fails_says_why_and_its_files_are_judged() {
    let files: Files = &[
        ("app/kustomization.yaml", &format!("resources: [web.yaml]\n{}", patch("a: b"))),
        ("app/web.yaml", &SERVICE),
    ];
    let ran = run("check --settings s.yaml app", files);
    assert!(
        ran.stderr.starts_with("error: app/kustomization.yaml: cannot be built: kustomize says: "),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("gateway") && ran.stdout.starts_with("app/web.yaml:1: Service default/web"));
    assert_eq!((ran.code, run("check app", files).code), (2, 0));
}

#[test]
fn flux_and_argo_cd_give_a_builds_namespace() {
    let deployers = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {path: ./prod, targetNamespace: edge}}\n---\n\
                     {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: b}, spec: {source: {path: base}, destination: {namespace: shop}}}";
    let files: Files = &[
        ("base/kustomization.yaml", &"resources: [gateway.yaml]"),
        ("base/gateway.yaml", &GATEWAY),
        ("cluster/kustomization.yaml", &"resources: [deployers.yaml]"),
        ("cluster/deployers.yaml", &deployers),
        ("prod/kustomization.yaml", &overlay("prod", "")),
    ];
    let ran = run("check --format json .", files);
    assert_eq!(ran.each("/objects", "overlay")[2..], ["prod", "base"]);
    assert_eq!(ran.each("/objects", "namespace")[2..], ["edge", "shop"]);
    assert_eq!(ran.each("/objects", "namespaceFrom")[2..], ["Flux Kustomization a", "Argo CD Application b"]);
}

#[test]
fn overlays_have_their_own_namespaces_and_are_not_each_others_rivals() {
    let settings = "roles: {open: {namespaceSelector: {matchLabels: {zone: open}}}}\n\
                    rules: [{name: a, exceptRoles: [open], annotations: {deny: [host]}}, {name: b, annotations: {unique: [host]}}]";
    let files: Files = &[
        ("s.yaml", &settings),
        ("base/kustomization.yaml", &"resources: [all.yaml]"),
        (
            "base/all.yaml",
            &format!(
                "{{apiVersion: v1, kind: Namespace, metadata: {{name: shop}}}}\n---\n{}",
                annotated("host: a")
            ),
        ),
        ("a/kustomization.yaml", &overlay("shop", "labels: [{pairs: {zone: open}}]")),
        ("b/kustomization.yaml", &overlay("shop", "")),
        ("c/kustomization.yaml", &overlay("other", "labels: [{pairs: {zone: open}}]")),
    ];
    let ran = run("check --settings s.yaml --format json .", files);
    assert_eq!(ran.each("/objects", "admitted"), [true, true, true, false, true, true], "{}", ran.stderr);
}

#[test]
fn a_kustomization_may_name_any_file_of_its_repository_and_no_other() {
    for (repository, code) in [(".git/HEAD", 0), ("app/.git/HEAD", 2)] {
        let files: Files = &[
            (repository, &""),
            ("app/kustomization.yaml", &"resources: [../web.yaml]"),
            ("web.yaml", &SERVICE),
        ];
        assert_eq!(run("check --settings s.yaml app", files).code, code);
    }
}
