//! The command, on small checkouts that build keys in the ways that controllers do.
#![allow(clippy::unwrap_used)]

use std::fs;
use std::process::{Command, Output};

fn run(files: &[(&str, &str)], arguments: &[&str]) -> Output {
    let root = tempfile::tempdir().unwrap();
    for (path, code) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, code).unwrap();
    }
    Command::new(env!("CARGO_BIN_EXE_drift")).args(arguments).current_dir(&root).output().unwrap()
}

struct Report(String);

impl Report {
    fn of(files: &[(&str, &str)], arguments: &[&str]) -> Self {
        let output = run(files, arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self(String::from_utf8(output.stdout).unwrap())
    }

    fn keys(&self, sign: &str) -> Vec<&str> {
        self.0.lines().filter_map(|line| line.strip_prefix(sign)?.split_whitespace().next()).collect()
    }

    fn misses(&self, key: &str) -> bool {
        self.keys("- ").contains(&key)
    }
}

#[test]
fn both_directions_are_listed_with_their_places() {
    let code = "package main\n\nconst pool = \"metallb.io/address-pool\"\nvar x = m[`metallb.io/colour`]\n";
    for code in [code.to_owned(), format!("\u{feff}{}", code.replace('\n', "\r\n"))] {
        let report = Report::of(&[("metallb/a.go", &code)], &["metallb"]);
        assert!(report.0.starts_with("metallb: 1 in both, 1 only upstream, "), "{}", report.0);
        assert!(report.0.contains("\n+ metallb.io/colour  metallb/a.go:4\n"), "{}", report.0);
        assert!(report.misses("metallb.io/loadBalancerIPs") && !report.misses("metallb.io/address-pool"));
    }
}

#[test]
fn constants_are_followed_through_sums_formats_and_packages() {
    let names = "const (\n\tDomain = \"metallb.io\"\n\tPrefix Key = Domain + \"/\"\n)";
    let code = r#"
        const pool = names.Prefix +
            "address-pool"
        var a = fmt.Sprintf("%s/%s", names.Domain, "shape")
        func f(port int) { get(fmt.Sprintf("%sport-%d-size", renamed.Prefix, port)) }
        func g() { loop = loop + "x" }
    "#;
    let report = Report::of(&[("metallb/names/a.go", names), ("metallb/b.go", code)], &["metallb"]);
    assert_eq!(report.keys("+ "), ["metallb.io/port-*-size", "metallb.io/shape"]);
    assert!(!report.misses("metallb.io/address-pool"));
}

#[test]
fn suffixes_that_are_joined_at_run_time_are_told_from_other_constants() {
    let code = r#"const (
        Prefix = "service.beta.kubernetes.io"
        SuffixScheme = "aws-load-balancer-scheme"
        SuffixName = "aws-load-balancer-name"
        SuffixSubnets = "aws-load-balancer-subnets"
        SuffixColour = "aws-load-balancer-colour"
        SuffixOfAnother = "shape"
        ControllerName = "aws-load-balancer-controller"
    )"#;
    let report = Report::of(&[("fork/a.go", code)], &["aws-lbc=fork"]);
    assert_eq!(report.keys("+ "), ["service.beta.kubernetes.io/aws-load-balancer-colour"]);
    assert!(!report.misses("service.beta.kubernetes.io/aws-load-balancer-scheme"));
    assert!(report.misses("service.beta.kubernetes.io/aws-load-balancer-ssl-cert"));
}

#[test]
fn a_family_is_found_by_its_start() {
    let key = "service.beta.kubernetes.io/linode-loadbalancer-port-{port}";
    let code = r#"const p = "service.beta.kubernetes.io/linode-loadbalancer-port-""#;
    let report = Report::of(&[("a/a.go", code)], &["linode=a"]);
    assert!(!report.misses(key) && report.keys("+ ").is_empty());
    assert!(Report::of(&[("a/a.go", "package a")], &["linode=a"]).misses(key));
}

#[test]
fn a_key_that_the_code_reads_as_one_of_a_family_is_not_missed() {
    let code = r#"const p = "traefik.ingress.kubernetes.io/" + "service.""#;
    let report = Report::of(&[("traefik/a.go", code)], &["traefik"]);
    assert!(!report.misses("traefik.ingress.kubernetes.io/service.nativelb"));
    assert!(report.misses("traefik.io/service.nativelb"));
}

#[test]
fn what_is_no_key_of_the_product_is_left_out() {
    let key = r#"const a = "metallb.io/colour""#;
    let code = r#"
        import (
            "metallb.io/package"
        )
        import alias "metallb.io/other"
        // "metallb.io/commented"
        /* "metallb.io/blocked" */
        var quote, api, guard, other = '"', "metallb.io/v1beta1", "metallb.io/finalizer", "example.com/a"
        var kept = "metallb.io/kept"
    "#;
    let rust = "const A: &str = \"metallb.io/rusty\";\n#[cfg(test)]\nmod tests { const B: &str = \"metallb.io/b\"; }";
    let files = [
        ("metallb/a.go", code),
        ("metallb/a.rs", rust),
        ("metallb/a_test.go", key),
        ("metallb/e2etest/a.go", key),
        ("metallb/vendor/a.go", key),
        ("metallb/.git/a.go", key),
        ("metallb/README.md", key),
    ];
    assert_eq!(Report::of(&files, &["metallb"]).keys("+ "), ["metallb.io/kept", "metallb.io/rusty"]);
}

#[test]
fn a_key_from_another_repository_is_compared_only_with_that() {
    let key = "nginx.ingress.kubernetes.io/service-upstream";
    let files = [("ingress-nginx/a.go", "package a"), ("kuma/a.go", "package a")];
    let report = Report::of(&files, &["ingress-nginx"]);
    assert!(!report.misses(key) && report.0.contains(", 2 from other sources\n"), "{}", report.0);
    assert!(Report::of(&files, &["ingress-nginx", "kuma"]).misses(key));
}

#[test]
fn a_bad_checkout_is_an_error_that_names_it() {
    for (argument, error) in [
        ("absent", "cannot open absent"),
        ("fork", "write PROVIDER=fork"),
        ("api", "istio/api or kubernetes/api"),
        ("istio/api=api", "api holds no Go or Rust"),
        ("metal=fork", "no provider or repository is named metal"),
        ("metallb", "metallb holds no Go or Rust"),
    ] {
        let output = run(&[("fork/a.go", ""), ("api/README.md", ""), ("metallb/README.md", "")], &[argument]);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(error), "{argument}: {said}");
    }
}
