//! Names that look alike and mean the opposite. A hint must never offer one for the other.

/// Each turns the word that it starts around.
const NEGATIONS: [&str; 12] =
    ["not", "non", "no-", "un", "dis", "imm", "except", "exclude", "without", "doesnot", "anti", "skip"];
const PAIRS: [(&str, &str); 9] = [
    ("internal", "external"),
    ("internal", "internet"),
    ("intranet", "internet"),
    ("private", "public"),
    ("ingress", "egress"),
    ("include", "exclude"),
    ("enable", "disable"),
    ("allow", "deny"),
    ("min", "max"),
];

/// Such as `notOneOf` and `oneOf`, or `…-external` and `…-internal`.
pub fn are_opposites(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|name| name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase());
    let is_negated = |name: &str| NEGATIONS.iter().any(|start| name.starts_with(start));
    let has_only = |name: &str, word, other| name.contains(word) && !name.contains(other);
    is_negated(&a) != is_negated(&b)
        || PAIRS
            .iter()
            .flat_map(|&(x, y)| [(x, y), (y, x)])
            .any(|(x, y)| has_only(&a, x, y) && has_only(&b, y, x))
}

#[test]
fn a_negation_or_an_antonym_makes_the_opposite_and_a_slip_does_not() {
    for (a, b, expected) in [
        ("notOneOf", "oneOf", true),
        ("mutable", "immutable", true),
        ("disallow", "allow", true),
        ("minExposure", "maxExposure", true),
        ("a.io/load-balancer-external", "a.io/load-balancer-internal", true),
        ("a.io/disable-x", "a.io/enable-x", true),
        ("notOneOf", "noneOf", false),
        ("nodePort", "nodePorts", false),
        ("a.io/load-balancer-interal", "a.io/load-balancer-internal", false),
        ("undo.io/scheme", "a.io/scheme", false),
    ] {
        assert_eq!([are_opposites(a, b), are_opposites(b, a)], [expected; 2], "{a}, {b}");
    }
}
