use std::sync::Arc;

use kennel_ir::{EventName, Span};
use kennel_text::{Diagnostic, Diagnostics, Source};

const SIGNS: [&str; 3] = ["->", "→", "="];

/// A recorder's names for events, and what each stands for: `head_touch=PAT`.
///
/// The old side may be a name and a value, as in `M007 OFF=BALL_LOST`, and `T004=` drops a name.
/// Letter case does not count, and a name is renamed once: `A=B` and `B=A` swap the two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(Arc<Rules>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Rules {
    by_name: foldhash::HashMap<String, Rule>,
    /// The first words of the rules that have several.
    openings: foldhash::HashSet<String>,
    most_words: usize,
    written: Vec<String>,
    files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rule {
    /// None if the name is dropped.
    pub(crate) to: Option<EventName>,
    /// Its place among the [`rules`](Renames::rules).
    pub(crate) index: usize,
}

impl Renames {
    /// Whether `text` is meant as a rule, and not as the name of a file of rules.
    pub fn is_rule(text: &str) -> bool {
        SIGNS.iter().any(|sign| text.contains(sign))
    }

    /// Adds one `THEIRS=OURS`.
    pub fn add(&mut self, rule: &str) -> Result<(), Diagnostic> {
        let sides = SIGNS.into_iter().find_map(|sign| rule.rsplit_once(sign));
        let Some((theirs, ours)) = sides.filter(|(theirs, _)| !theirs.trim().is_empty()) else {
            let hint = "write the recorder's name and then the event, as in head_touch=PAT";
            return Err(Diagnostic::error("this is not a renaming").hint(hint));
        };
        let to = Some(ours).filter(|ours| !ours.trim().is_empty()).map(str::parse::<EventName>);
        let to = to.transpose().map_err(|error| Diagnostic::error(error.to_string()))?;
        let (rules, key, theirs) = (Arc::make_mut(&mut self.0), key(theirs), theirs.trim());
        match rules.by_name.get(&key).map(|earlier| earlier.to) {
            None => {}
            Some(earlier) if earlier == to => return Ok(()),
            Some(None) => return Err(Diagnostic::error(format!("`{theirs}` is already dropped"))),
            Some(Some(earlier)) => {
                return Err(Diagnostic::error(format!(
                    "`{theirs}` is already renamed to {earlier}"
                )));
            }
        }
        rules.openings.extend(key.match_indices(' ').map(|(at, _)| key[..at].to_owned()));
        rules.most_words = rules.most_words.max(key.split(' ').count());
        rules.by_name.insert(key, Rule { to, index: rules.written.len() });
        rules.written.push(format!("{theirs}={}", to.map_or("", EventName::name)));
        Ok(())
    }

    /// Adds a file of such lines, in which `#` begins a comment.
    pub fn add_file(&mut self, source: &Source) -> Result<(), Diagnostics> {
        Arc::make_mut(&mut self.0).files.push(source.name().to_owned());
        let mut errors = Diagnostics::default();
        for (text, line) in source.text().lines().zip(1..) {
            let rule = crate::spelling::without_comment(text);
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

    /// The rule for exactly this.
    pub(crate) fn get(&self, name: &str) -> Option<Rule> {
        if self.0.by_name.is_empty() { None } else { self.0.by_name.get(&key(name)).copied() }
    }

    /// Whether a rule begins with `name` and goes on.
    pub(crate) fn opens_a_rule(&self, name: &str) -> bool {
        !self.0.openings.is_empty() && self.0.openings.contains(&key(name))
    }

    /// How many words the longest rule has on its old side.
    pub(crate) fn most_words(&self) -> usize {
        self.0.most_words
    }
}

/// What parts a name from its value does not count.
fn key(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_uppercase()
}
