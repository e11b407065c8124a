//! A check or a verb, with an example. The policy judges the example when it is shown, so the result is always true.

use crate::check::Inputs;
use crate::error::Errors;
use crate::input::Input;
use crate::source_file::SourceFile;

pub struct Topic {
    pub name: &'static str,
    pub place: Place,
    pub says: &'static str,
    pub settings: &'static str,
    /// What the cluster holds already, if that matters.
    pub stored: Option<Service>,
    pub written: Service,
}

/// Where the settings have it.
#[derive(Clone, Copy)]
pub enum Place {
    Checks,
    Rule,
    Verbs,
}

/// One in the namespace `shop`.
#[derive(Clone, Copy)]
pub struct Service {
    pub name: &'static str,
    pub r#type: &'static str,
    /// Further lines of its metadata.
    pub metadata: &'static str,
}

impl Topic {
    pub fn text(&self) -> Result<String, Errors> {
        let (written, stored) = (self.written.manifest(), self.stored.map(|it| it.manifest()));
        let input = |text: &String| Input::new(SourceFile::new("the example", text));
        let inputs = Inputs {
            manifests: vec![input(&written)],
            stored: stored.iter().map(input).collect(),
            ..Inputs::default()
        };
        let review = inputs.review(&SourceFile::new("the example's settings", self.settings))?;
        let fate = match review.judgements().all(|it| it.admitted) {
            true if review.judgements().any(|it| !it.changes.is_empty()) => "is repaired",
            true => "is admitted",
            false => "is denied",
        };
        let messages: Vec<_> =
            review.judgements().flat_map(|it| it.for_reader()).map(|it| &*it.message).collect();
        let place = match self.place {
            Place::Checks => "a check, under `checks`",
            Place::Rule => "a field of a rule",
            Place::Verbs => "a verb, under a rule's `annotations` or `labels`",
        };
        let parts = [
            Some(format!("{}: {place}\n\n{}", self.name, indented(self.says, "  "))),
            Some(block("With these settings", self.settings)),
            stored.map(|stored| block("and this Service in the cluster", &stored)),
            Some(block("this Service", &written)),
            Some(block(fate, &messages.join("\n"))),
        ];
        Ok(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
    }
}

impl Service {
    fn manifest(self) -> String {
        let Self { name, r#type, metadata } = self;
        let metadata = indented(format!("name: {name}\nnamespace: shop\n{metadata}").trim_end(), "  ");
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n{metadata}\nspec: {{type: {type}, ports: [{{port: 80}}]}}"
        )
    }
}

fn block(heading: &str, text: &str) -> String {
    format!("  {heading}:\n\n{}", indented(text, "      "))
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}")).collect::<Vec<_>>().join("\n")
}
