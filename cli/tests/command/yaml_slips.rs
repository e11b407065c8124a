//! Text that is not YAML: the error is at the line of the slip, in plain words.

use expect_test::expect;

use crate::input::{WHOLE, refusal};

fn assert_blames(manifest: &str, line: usize, word: &str) {
    for saved in [manifest.to_owned(), format!("\u{feff}{}", manifest.replace('\n', "\r\n"))] {
        let (lines, message) = refusal(&saved);
        assert_eq!(lines.first(), Some(&line.into()), "{message}\n{saved}");
        assert!(message.contains(word), "{message}\n{saved}");
    }
}

/// `WHOLE` with one line edited, counted from 1.
fn slipped(number: usize, edit: impl Fn(&str) -> String) -> String {
    let lines =
        (1..).zip(WHOLE.lines()).map(|(at, line)| if at == number { edit(line) } else { line.to_owned() });
    lines.map(|line| line + "\n").collect()
}

#[test]
fn a_first_line_that_is_too_deep_is_blamed_and_not_the_key_above_it() {
    for first in [4, 7, 10, 13, 16] {
        for extra in [" ", "  ", "    "] {
            assert_blames(&slipped(first, |line| format!("{extra}{line}")), first, "less");
        }
    }
}

#[test]
fn a_line_without_its_colon_is_the_one_blamed() {
    for number in 1..=WHOLE.lines().count() {
        assert_blames(&slipped(number, |line| line.replace(':', "")), number, "colon");
    }
}

#[test]
fn a_bracket_or_quote_that_is_never_closed_is_blamed_where_it_opens() {
    for value in ["[a, b", "{a: b", "[{a: b]", "[{a: b}", "\"a", "'a", "[\"a]", "[\"a # b\", c"] {
        for number in [4, 7, 14, 18] {
            let manifest = slipped(number, |line| format!("{}: {value}", line.split_once(':').unwrap().0));
            assert_blames(&manifest, number, "never closed");
        }
    }
}

#[test]
fn a_slip_in_a_long_list_is_found_too() {
    let item = |text: &str| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let others = item(WHOLE).repeat(100);
    let above = 2 + others.lines().count();
    for (line, word) in
        [("    type: LoadBalancer", "less"), ("  type LoadBalancer", "colon"), ("  type: [a", "never closed")]
    {
        let broken = item(&slipped(13, |_| line.to_owned()));
        assert_blames(
            &format!("apiVersion: v1\nitems:\n{others}{broken}{others}kind: List\n"),
            above + 13,
            word,
        );
    }
}

#[test]
fn other_slips_are_told_in_plain_words() {
    let at = |number, line: &str| slipped(number, |_| line.to_owned());
    let errors = [
        at(13, "  type:LoadBalancer"),
        at(16, "    -port: 5432"),
        at(7, "    example.com/a: note: this"),
        at(7, "    example.com/a: *.example.com"),
        at(7, "    example.com/a: @team"),
        at(7, r#"    example.com/a: "\d+""#),
        at(7, r#"    example.com/a: "a" and b"#),
        at(7, "    example.com/a: - b"),
        at(7, "    example.com/a: [a]]"),
        at(7, "    example.com/a: [a: b}]"),
        at(7, "    example.com/a: [a,, b]"),
        at(14, "  externalIPs: [\n    10.0.0.1,\n    10.0.0.2"),
        "{\n  \"apiVersion\": \"v1\"\n  \"kind\": \"Service\"\n}\n".to_owned(),
    ];
    expect![[r#"
        error: m.yaml:13: this line needs a space after its `:`
        error: m.yaml:16: this line needs a space after its `-`
        error: m.yaml:7: a key cannot stand here; check the indentation, or put quotes around a value that contains `: `
        error: m.yaml:7: a value that starts with `*` or `&` needs quotes, unless it names an anchor above it
        error: m.yaml:7: a value cannot start with `@`; put it in quotes
        error: m.yaml:7: inside double quotes a backslash starts an escape; write it twice, or use single quotes
        error: m.yaml:7: text follows a closing quote; put the whole value inside one pair of quotes
        error: m.yaml:7: a list item cannot start here; give it a line of its own, outside any brackets
        error: m.yaml:7: this line closes a bracket that was never opened
        error: m.yaml:7: a `}` closes a `[`; a bracket is missing here, or is the wrong one
        error: m.yaml:7: a value or a closing bracket is missing here, or there is a comma too many
        error: m.yaml:14: a `[` on this line is never closed; add the missing `]`
        error: m.yaml:2: this line lacks a comma at its end
    "#]].assert_eq(&errors.map(|manifest| refusal(&manifest).1 + "\n").concat());
}
