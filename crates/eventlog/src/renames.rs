use std::sync::Arc;

use kennel_ir::{EventName, Span};
use kennel_text::{Diagnostic, Diagnostics, Source};

/// A recorder's names for events, and what each stands for: `head_touch=PAT`.
///
/// Letter case does not count, and a name is renamed once: `A=B` and `B=A` swap the two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(Arc<Rules>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Rules {
    by_name: foldhash::HashMap<String, EventName>,
    written: Vec<String>,
    files: Vec<String>,
}

impl Renames {
    /// Adds one `THEIRS=OURS`.
    pub fn add(&mut self, rule: &str) -> Result<(), Diagnostic> {
        let sides = ["->", "→", "="].into_iter().find_map(|sign| rule.rsplit_once(sign));
        let Some((theirs, ours)) = sides.filter(|(theirs, _)| !theirs.trim().is_empty()) else {
            let hint = "write the recorder's name and then the event, as in head_touch=PAT";
            return Err(Diagnostic::error("this is not a renaming").hint(hint));
        };
        let ours =
            ours.parse::<EventName>().map_err(|error| Diagnostic::error(error.to_string()))?;
        let rules = Arc::make_mut(&mut self.0);
        match *rules.by_name.entry(key(theirs)).or_insert(ours) {
            earlier if earlier == ours => {
                rules.written.push(format!("{}={ours}", theirs.trim()));
                Ok(())
            }
            earlier => Err(Diagnostic::error(format!(
                "`{}` is already renamed to {earlier}",
                theirs.trim()
            ))),
        }
    }

    /// Adds a file of such lines, in which `#` begins a comment.
    pub fn add_file(&mut self, source: &Source) -> Result<(), Diagnostics> {
        Arc::make_mut(&mut self.0).files.push(source.name().to_owned());
        let mut errors = Diagnostics::default();
        for (text, line) in source.text().lines().zip(1..) {
            let rule = crate::event::without_comment(text);
            if !rule.trim().is_empty()
                && let Err(error) = self.add(rule)
            {
                let span = Span { line, column: 1, width: rule.chars().count() as u32 };
                errors.push_with(error.severity(), || error.at(source, span));
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Each rule, as [`add`](Self::add) takes it.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.0.written.iter().map(String::as_str)
    }

    /// The names of the files that rules came from.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.files.iter().map(String::as_str)
    }

    /// What `name` stands for, if it is renamed.
    pub(crate) fn get(&self, name: &str) -> Option<EventName> {
        if self.0.by_name.is_empty() { None } else { self.0.by_name.get(&key(name)).copied() }
    }
}

fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_uppercase()
}
