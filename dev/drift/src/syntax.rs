//! Finds the expressions that build strings in a file of Go or Rust.

use regex_lite::Regex;

/// A string as the code spells it.
pub enum Expression {
    Literal(String),
    /// A constant or a variable, with its package if the code names one.
    Name {
        package: Option<String>,
        name: String,
    },
    Sum(Vec<Expression>),
    /// `Sprintf`, with its format and arguments.
    Format(String, Vec<Expression>),
}

/// An expression, where it stands, and the name that it is assigned to.
pub struct Occurrence {
    pub expression: Expression,
    pub line: usize,
    pub name: Option<String>,
}

struct Token<'a> {
    text: &'a str,
    line: usize,
}

pub struct Reader(Regex);

impl Reader {
    pub fn new() -> Result<Self, regex_lite::Error> {
        let comment = r"//[^\n]*|/\*(?s:.)*?\*/";
        // A package's path can look like a key.
        let import = r#"import\s*\([^)]*\)|import [^\n]*"#;
        let quoted = r#""(?:[^"\\]|\\(?s:.))*"|`[^`]*`|'(?:[^'\\]|\\.)'"#;
        Regex::new(&format!(r"{comment}|{import}|{quoted}|\w+(?:\.\w+)*|[:=!<>+]=|\S")).map(Self)
    }

    pub fn read(&self, code: &str) -> Vec<Occurrence> {
        let tokens = self.tokens(code);
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some((before, rest @ [first, ..])) = tokens.split_at_checked(at) {
            let Some((expression, after)) = sum(rest) else {
                at += 1;
                continue;
            };
            at = tokens.len() - after.len();
            let is_called = after.first().is_some_and(|token| token.text == "(");
            let name = assigned_name(before).filter(|_| !is_called);
            if name.is_some() || !matches!(expression, Expression::Name { .. }) {
                found.push(Occurrence { expression, line: first.line, name });
            }
        }
        found
    }

    fn tokens<'a>(&self, code: &'a str) -> Vec<Token<'a>> {
        let breaks: Vec<_> = code.match_indices('\n').map(|(at, _)| at).collect();
        let is_code = |text: &str| !["//", "/*", "import ", "import("].iter().any(|it| text.starts_with(it));
        let matches = self.0.find_iter(code).filter(|it| is_code(it.as_str()));
        matches
            .map(|it| Token { text: it.as_str(), line: 1 + breaks.partition_point(|at| *at < it.start()) })
            .collect()
    }
}

/// The name in `name =`, `name :=`, Go's `name Type =` or Rust's `const NAME: &str =`.
fn assigned_name(before: &[Token]) -> Option<String> {
    let (sign, before) = before.split_last().filter(|(sign, _)| ["=", ":="].contains(&sign.text))?;
    let start = before.iter().rposition(|token| token.line != sign.line).map_or(0, |at| at + 1);
    let mut words = before.iter().skip(start).map(|token| token.text).filter(|text| is_name(text));
    words
        .find(|word| !["const", "var", "let", "static", "pub", "crate", "if"].contains(word))
        .map(str::to_owned)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

type Parsed<'t, 'a> = Option<(Expression, &'t [Token<'a>])>;

fn sum<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<'t, 'a> {
    let (first, mut rest) = term(tokens)?;
    let mut terms = vec![first];
    while let Some((next, after)) = after("+", rest).and_then(term) {
        terms.push(next);
        rest = after;
    }
    Some((if terms.len() == 1 { terms.pop()? } else { Expression::Sum(terms) }, rest))
}

fn term<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<'t, 'a> {
    let (Token { text, .. }, rest) = tokens.split_first()?;
    if text.len() > 1 && text.starts_with(['"', '`']) {
        return Some((Expression::Literal(text.trim_matches(['"', '`']).to_owned()), rest));
    }
    if *text == "fmt.Sprintf"
        && let Some((Expression::Literal(format), mut rest)) = after("(", rest).and_then(sum)
    {
        let mut arguments = Vec::new();
        while let Some((argument, after)) = after(",", rest).and_then(sum) {
            arguments.push(argument);
            rest = after;
        }
        return Some((Expression::Format(format, arguments), after(")", rest).unwrap_or(rest)));
    }
    let (package, name) =
        text.rsplit_once('.').map_or((None, *text), |(package, name)| (Some(package), name));
    is_name(text)
        .then(|| (Expression::Name { package: package.map(str::to_owned), name: name.to_owned() }, rest))
}

fn after<'t, 'a>(sign: &str, tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    tokens.split_first().filter(|(first, _)| first.text == sign).map(|(_, rest)| rest)
}
