//! Lines of findings, and the formats for CI.

use expect_test::expect;

use crate::{Files, SERVICE, annotated, run};

#[test]
fn a_finding_is_at_its_key_or_else_at_the_map_that_lacks_it() {
    let json = "{\n\"apiVersion\": \"v1\", \"kind\": \"Service\",\n\"metadata\": {\"annotations\": {\n\"ttl\": \"60\",\n\"bad\": \"a\"}}}";
    for (manifest, lines) in [
        (annotated("ttl: '60'\nbad: a"), vec![7]),
        (annotated("a: b\njunk: a").replace('\n', "\r\n"), vec![7, 5]),
        (format!("# a\n{SERVICE}"), vec![2]),
        (
            format!("{SERVICE}  labels: &all\n    bad: a\n  annotations:\n    <<: *all\n    ttl: '60'\n"),
            vec![6],
        ),
        (json.to_owned(), vec![5]),
    ] {
        let ran = run("check --settings s.yaml --format json m.yaml", &[("m.yaml", &manifest)]);
        assert_eq!(ran.each("/objects/0/findings", "line"), lines, "{manifest}");
    }
}

#[test]
fn only_json_has_the_redundant_findings() {
    let settings = "rules: [{name: a, annotations: {deny: [bad], strip: [junk]}}, {name: b, annotations: {deny: [bad]}}]";
    let files: Files = &[("s.yaml", &settings), ("m.yaml", &annotated("bad: a\njunk: a"))];
    let check = |format| run(&format!("check --settings s.yaml --format {format} m.yaml"), files);

    let json = check("json");
    let redundant = json.each("/objects/0/findings", "redundant");
    assert_eq!((redundant.len(), redundant.iter().filter(|it| **it == true).count()), (3, 2));
    assert_eq!(json.json()["summary"]["warnings"], 1);
    for format in ["text", "github", "sarif"] {
        let out = check(format).stdout;
        assert_eq!((out.matches("annotation bad").count(), out.matches("junk").count()), (1, 0), "{out}");
    }
    assert!(check("text").stdout.ends_with("1 denied; 0 warnings\n"));
}

fn with_awkward_text(format: &str) -> crate::Ran {
    let settings = "rules: [{name: a, annotations: {deny: [bad], strip: [junk]}}]";
    let name = r#""100%\n::error::[a](b) {0}\e""#;
    let files: Files = &[
        ("s.yaml", &settings),
        ("a b,c%#.yaml", &annotated("junk: a").replace("web", name)),
        ("denied.yaml", &annotated("bad: a")),
        ("broken.yaml", &annotated("a: 1")),
    ];
    let ran = run(&format!("check --settings s.yaml --format {format} ."), files);
    assert_eq!(ran.code, 2);
    ran
}

#[test]
fn github_gets_one_annotation_a_line_with_text_kept_as_text() {
    let ran = with_awkward_text("github");
    expect![[r#"
        ::error file=broken.yaml,line=6,title=input::broken.yaml:6: cannot unmarshal number into metadata.annotations["a"] of type string; quote it
        ::error file=denied.yaml,line=6,title=rule a::denied.yaml:6: Service default/web: annotation bad is not allowed. To fix: remove it. [rule a]
        ::warning file=a b%2Cc%25#.yaml,line=6,title=rule a::a b,c%25#.yaml:6: Service default/100%25%0A::error::[a](b) {0}\u{1b}: the policy removed annotation junk. [rule a]
        2 objects: 0 unchanged, 1 repaired, 1 denied; 0 warnings; 1 error
    "#]].assert_eq(&(ran.stdout + &ran.stderr));
    let settings = run(
        "check --format github --settings s.yaml m.yaml",
        &[("s.yaml", &"\nrule: []"), ("m.yaml", &SERVICE)],
    );
    assert!(settings.code == 2 && settings.stdout.starts_with("::error file=s.yaml,line=2,"));
}

#[test]
fn sarif_has_a_result_for_each_with_text_kept_as_text() {
    expect![[r#"
        {
          "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
          "runs": [
            {
              "invocations": [
                {
                  "executionSuccessful": false
                }
              ],
              "results": [
                {
                  "level": "error",
                  "locations": [
                    {
                      "physicalLocation": {
                        "artifactLocation": {
                          "uri": "broken.yaml"
                        },
                        "region": {
                          "startLine": 6
                        }
                      }
                    }
                  ],
                  "message": {
                    "text": "cannot unmarshal number into metadata.annotations\\[\"a\"\\] of type string; quote it"
                  },
                  "ruleId": "input"
                },
                {
                  "level": "error",
                  "locations": [
                    {
                      "physicalLocation": {
                        "artifactLocation": {
                          "uri": "denied.yaml"
                        },
                        "region": {
                          "startLine": 6
                        }
                      }
                    }
                  ],
                  "message": {
                    "text": "Service default/web: annotation bad is not allowed. To fix: remove it. \\[rule a\\]"
                  },
                  "ruleId": "rule/a"
                },
                {
                  "level": "warning",
                  "locations": [
                    {
                      "physicalLocation": {
                        "artifactLocation": {
                          "uri": "a%20b%2Cc%25%23.yaml"
                        },
                        "region": {
                          "startLine": 6
                        }
                      }
                    }
                  ],
                  "message": {
                    "text": "Service default/100%\n::error::\\[a\\](b) {{0}}\u001b: the policy removed annotation junk. \\[rule a\\]"
                  },
                  "ruleId": "rule/a"
                }
              ],
              "tool": {
                "driver": {
                  "name": "service-annotations",
                  "rules": [
                    {
                      "id": "input",
                      "shortDescription": {
                        "text": "input"
                      }
                    },
                    {
                      "id": "rule/a",
                      "shortDescription": {
                        "text": "rule a"
                      }
                    }
                  ],
                  "version": "VERSION"
                }
              }
            }
          ],
          "version": "2.1.0"
        }"#]].assert_eq(
        &format!("{:#}", with_awkward_text("sarif").json()).replace(env!("CARGO_PKG_VERSION"), "VERSION"),
    );
}
