//! `--cluster`, against a stand-in on 127.0.0.1, for what a real API server does not do on request.
//! `e2e/` has the rest. Each run is given its own KUBECONFIG and HOME, and no other environment.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::{Ran, command, folder};

fn run(arguments: &str, kubeconfig: &str) -> Ran {
    let home = folder(&[("kubeconfig", &kubeconfig)]);
    let listed = std::env::join_paths(["missing", "kubeconfig"].map(|it| home.path().join(it))).unwrap();
    Ran::of(command(home.path(), arguments).env_clear().env("HOME", home.path()).env("KUBECONFIG", listed))
}

fn kubeconfig(port: u16, user: Value) -> String {
    json!({
        "clusters": [{"name": "a", "cluster": {"server": format!("http://127.0.0.1:{port}")}}],
        "users": [{"name": "a", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "test",
    })
    .to_string()
}

/// It has only Services, whose pages `services` gives. It reports the first line of each request.
fn serve(mut services: impl FnMut(&str) -> (u16, Value) + Send + 'static) -> (u16, Receiver<String>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let port = listener.local_addr().unwrap().port();
    let resource =
        json!({"name": "services", "singularName": "", "kind": "Service", "namespaced": true, "verbs": []});
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            let (code, body) = match head[0].split(' ').nth(1).unwrap() {
                "/apis" => (200, json!({"groups": []})),
                "/api/v1" => (200, json!({"groupVersion": "v1", "resources": [resource]})),
                path => services(path),
            };
            let _ = sender.send(head[0].clone());
            let _ = write!(stream, "HTTP/1.1 {code} -\r\nconnection: close\r\n\r\n{body}");
        }
    });
    (port, requests)
}

fn page(name: &str, next: &str) -> (u16, Value) {
    (
        200,
        json!({"metadata": {"continue": next}, "items": [{"metadata": {"namespace": "a", "name": name, "uid": name}}]}),
    )
}

fn failure(code: u16) -> (u16, Value) {
    (code, json!({"kind": "Status", "status": "Failure", "code": code, "message": "out of order"}))
}

#[test]
fn a_list_that_expires_starts_again_and_counts_nothing_twice() {
    let mut pages = [page("a", "next"), failure(410), page("a", "next"), page("b", "")].into_iter();
    let (port, requests) = serve(move |_| pages.next().unwrap());
    let ran = run("report --cluster --format json", &kubeconfig(port, json!({})));
    assert_eq!((ran.code, &ran.json()["kinds"]), (0, &json!({"Service": 2})));
    let requests: Vec<_> = requests.try_iter().collect();
    assert!(requests.iter().all(|it| it.starts_with("GET ")), "{requests:?}");
    assert_eq!(
        requests.iter().filter(|it| it.contains("limit=500&continue=next")).count(),
        2,
        "{requests:?}"
    );
}

#[test]
fn a_list_that_breaks_off_is_not_taken_for_whole() {
    for (code, is_printed) in [(500, true), (401, false)] {
        let (port, _) =
            serve(move |path| if path.contains("continue") { failure(code) } else { page("a", "next") });
        let ran = run("report --cluster", &kubeconfig(port, json!({})));
        assert!(
            ran.code == 2 && ran.stderr.contains("context test: cannot list services: "),
            "{}",
            ran.stderr
        );
        assert!(is_printed || ran.stdout.is_empty(), "{}", ran.stdout);
        assert!(!ran.stdout.contains("1 Service"), "{}", ran.stdout);
    }
}

#[test]
fn a_kubeconfig_that_leads_nowhere_is_an_error_that_shows_no_credential() {
    let (port, requests) = serve(|_| page("a", ""));
    let plugin = json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "/bin/sh",
        "args": ["-c", "echo $KEY; echo log in first >&2; exit 1"],
        "env": [{"name": "KEY", "value": "s3cret"}],
    }});
    let good = kubeconfig(port, json!({}));
    for (arguments, file, said) in [
        ("report --cluster --context other", &good, "has no context `other`; --context takes test"),
        ("init --cluster --kubeconfig nowhere", &good, "nowhere: "),
        ("report --cluster", &String::new(), "has no current context"),
        (
            "report --cluster",
            &"users: [{name: a, user: {token: s3cret}}".to_owned(),
            "is not a valid kubeconfig",
        ),
        ("report --cluster", &kubeconfig(port, plugin), "log in first"),
        ("report --cluster m.yaml", &good, "cannot be used with"),
        ("report --cluster --namespace a", &good, "cannot be used with"),
        ("report --context test m.yaml", &good, "cannot be used with"),
        ("check --context test m.yaml", &good, "--cluster"),
        ("check --cluster --old old.yaml m.yaml", &good, "cannot be used with"),
        ("check --cluster", &good, "<PATH>"),
    ] {
        let ran = run(arguments, file);
        assert!(
            ran.code == 2 && ran.stderr.contains(said) && !ran.stderr.contains("s3cret"),
            "{arguments}: {}",
            ran.stderr
        );
    }
    assert_eq!(requests.try_iter().count(), 0);
}
