//! Plays `messages.txt`, which shows every message that the engine can give, and holds it to what a tenant needs.

use std::fs;
use std::path::{Path, PathBuf};

use policy_host::{FakeCluster, Reply, payload, request};
use regex_lite::Regex;
use serde_json::Value;
use service_annotations_policy::{Settings, today, validate_with};

use crate::support::{merged, object, yaml};

/// Longer than this, a line is no longer read.
const MAX_CHARS: usize = 400;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[derive(Default)]
struct Player {
    settings: Value,
    cluster: Vec<Value>,
    reads: String,
    stored: Option<Value>,
    /// The last write, while it stands denied.
    denied: Option<Value>,
}

impl Player {
    /// What the policy says to one line.
    fn play(&mut self, line: &str) -> Vec<String> {
        let (verb, text) = line.split_once(' ').unwrap_or((line, "{}"));
        let text = &expand(text);
        let is_answer = matches!(verb, "then" | "recreate" | "admin" | "instead" | "undo" | "stuck");
        let denied = self.denied.take();
        assert_eq!(denied.is_some(), is_answer, "each denial, and nothing else, needs an answer: {line}");
        match verb {
            "settings" => {
                *self = Self { settings: yaml(text), ..Self::default() };
                Settings::from_json(&self.settings.to_string()).unwrap();
            }
            "cluster" => self.cluster.push(object(text)),
            "reads" => self.reads.clone_from(text),
            "stored" => self.stored = Some(object(text)),
            "create" => return self.create(object(text)),
            "patch" | "instead" | "undo" => return self.write(merged(self.stored.clone().unwrap(), text)),
            "then" => return self.write(merged(denied.unwrap(), text)),
            "recreate" => return self.create(merged(denied.unwrap(), text)),
            "admin" => {
                json_patch::merge(&mut self.settings, &yaml(text));
                return self.write(denied.unwrap());
            }
            "stuck" => {}
            _ => panic!("cannot play {line}"),
        }
        Vec::new()
    }

    fn create(&mut self, object: Value) -> Vec<String> {
        self.stored = None;
        self.write(object)
    }

    fn write(&mut self, object: Value) -> Vec<String> {
        let reply = self.reply(&payload(&self.settings, &request(&object, self.stored.as_ref())));
        let denial = reply.message.iter().map(|it| format!("denied: {}", it.replace('\n', "\n    ")));
        let warnings = reply.warnings.iter().map(|it| format!("warning: {it}"));
        let approval = reply.audit_annotations.get("approval").map(|it| format!("audit log: {it}"));
        let said = denial.chain(warnings).chain(approval).map(|it| it.replace(&soon(), "$soon")).collect();
        match reply.accepted {
            true => self.stored = Some(reply.mutated_object.unwrap_or(object)),
            false => self.denied = Some(object),
        }
        said
    }

    fn reply(&self, payload: &[u8]) -> Reply {
        let cluster = FakeCluster::of(self.cluster.clone());
        let reply = match &*self.reads {
            "nothing" => {
                validate_with(payload, &|_, _| Err("kube::Client was not initialized properly".to_owned()))
            }
            "refused" => {
                let cluster = cluster.granting(&[]);
                validate_with(payload, &|operation, query| cluster.answer(operation, query))
            }
            "failing" => validate_with(payload, &|_, _| Err("connection reset".to_owned())),
            "huge" => validate_with(payload, &|_, _| Ok(vec![b' '; 17 << 20])),
            _ => validate_with(payload, &|operation, query| cluster.answer(operation, query)),
        };
        serde_json::from_slice(&reply).unwrap()
    }
}

fn soon() -> String {
    today().unwrap().tomorrow().unwrap().to_string()
}

/// Writes out `$soon`, and `$60x` as sixty letters.
fn expand(text: &str) -> String {
    let letters = |found: &regex_lite::Captures| "x".repeat(found[1].parse().unwrap());
    Regex::new(r"\$(\d+)x").unwrap().replace_all(&text.replace("$soon", &soon()), letters).into_owned()
}

/// Each line that the policy says, without its indent.
fn said(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| line.starts_with(' ')).map(str::trim)
}

fn committed() -> String {
    fs::read_to_string(path("tests/policy/messages.txt")).unwrap()
}

#[test]
fn the_file_is_what_the_policy_says_and_each_fix_works() {
    let (mut player, mut played, mut faults) = (Player::default(), String::new(), Vec::new());
    for line in committed().lines().filter(|line| !line.starts_with(' ')) {
        played += &format!("{line}\n");
        if !line.is_empty() && !line.starts_with('#') {
            let was_denied = player.denied.is_some();
            played.extend(player.play(line).iter().map(|it| format!("    {it}\n")));
            if was_denied && player.denied.take().is_some() {
                faults.push(line.to_owned());
            }
        }
    }
    expect_test::expect_file![path("tests/policy/messages.txt")].assert_eq(&played);
    assert_eq!(faults, [""; 0], "these do what a denial says, and are denied too");
}

#[test]
fn every_phrase_of_the_engine_is_in_the_file() {
    let file = committed();
    let said = said(&file).collect::<Vec<_>>().join("\n");
    let [literal, placeholder] =
        [r#"'"'|//.*|"((?:[^"\\]|\\.)*)""#, r"\{\w*\}"].map(|it| Regex::new(it).unwrap());
    let (mut phrases, mut missing) = (0, Vec::new());
    for source in fs::read_dir(path("src/message")).unwrap() {
        let source = fs::read_to_string(source.unwrap().path()).unwrap();
        for written in literal.captures_iter(&source).filter_map(|it| Some(it.get(1)?.as_str())) {
            let text = written.replace("\\\"", "\"").replace("\\n", "\n");
            let pieces = placeholder
                .split(&text)
                .map(|it| regex_lite::escape(&it.replace("{{", "{").replace("}}", "}")));
            let phrase = Regex::new(&pieces.collect::<Vec<_>>().join(".*")).unwrap();
            phrases += 1;
            if !phrase.is_match(&said) && !file.contains(&format!("\n# - {written}\n")) {
                missing.push(written.to_owned());
            }
        }
    }
    assert!(missing.is_empty(), "add to messages.txt a write that gets each of these: {missing:#?}");
    assert!(phrases > 200, "only {phrases} phrases");
}

#[test]
fn each_message_names_its_object_first_and_is_short() {
    let opening = Regex::new(r"^(denied|warning): (\w+ )?\w+ shop/app\b|^- |^audit log: ").unwrap();
    let file = committed();
    let text =
        |line: &str| line.trim_start_matches("denied: ").trim_start_matches("warning: ").chars().count();
    let faulty: Vec<_> = said(&file)
        .filter(|line| {
            let order: Vec<_> = ["To fix: ", "Caution: "].iter().filter_map(|it| line.find(it)).collect();
            !opening.is_match(line)
                || text(line) > MAX_CHARS
                || !order.is_sorted()
                || line.contains("listed provider")
        })
        .collect();
    assert!(faulty.is_empty(), "{faulty:#?}");
}
