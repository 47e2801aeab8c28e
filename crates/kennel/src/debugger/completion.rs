//! What Tab offers.

use kennel_dog::history::Reading;
use kennel_text::printable;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::breakpoints::KINDS;
use super::help::{TOPICS, Topic, Verb};
use super::names::Names;

pub(super) struct Completion(pub(super) Names);

impl Completion {
    /// The words that may follow `before`.
    fn candidates(&self, before: &[&str]) -> Vec<String> {
        fn owned<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
            words.into_iter().map(|word| word.to_string()).collect()
        }
        let (names, commands) = (&self.0, TOPICS.iter().map(|topic| topic.name));
        let Some((first, arguments)) = before.split_first() else {
            return owned(commands.chain(names.events()));
        };
        match (Topic::find(first).map(|topic| topic.verb), arguments) {
            (Some(Verb::Send), []) | (Some(Verb::Break), ["event"]) => owned(names.events()),
            (Some(Verb::Break), []) => owned(KINDS),
            (Some(Verb::Break), ["action"]) => owned(names.actions()),
            (Some(Verb::Break), ["if"]) | (Some(Verb::Print), []) => {
                owned(Reading::all().map(Reading::name))
            }
            (Some(Verb::Break), ["state"]) | (Some(Verb::List), []) => {
                [owned(names.states("")), owned(names.files())].concat()
            }
            (Some(Verb::Break), ["state", file]) | (Some(Verb::List), [file]) => {
                owned(names.states(file))
            }
            (Some(Verb::Why), []) => owned(names.files()),
            (Some(Verb::Weights), []) => owned(names.files().into_iter().chain(["all"])),
            (Some(Verb::Seek), []) => owned(["start", "end"]),
            (Some(Verb::Breakpoints), []) => owned(["breakpoints"]),
            (Some(Verb::Help), []) => owned(commands),
            _ => Vec::new(),
        }
    }
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if line[..at].trim_start().starts_with("save ") {
            let (start, paths) = FilenameCompleter::new().complete_path(line, at)?;
            return Ok((start, paths.iter().map(|it| printable(&it.replacement).into()).collect()));
        }
        let start = line[..at].rfind([' ', ':']).map_or(0, |separator| separator + 1);
        let before: Vec<_> = line[..start].split([' ', ':']).filter(|it| !it.is_empty()).collect();
        let (typed, mut words) = (&line[start..at], self.candidates(&before));
        // Letter case tells a command from an event, so it is let go only if nothing fits.
        match words.iter().any(|word| word.starts_with(typed)) {
            true => words.retain(|word| word.starts_with(typed)),
            false => words.retain(|word| word.to_lowercase().starts_with(&typed.to_lowercase())),
        }
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words.iter().map(|word| printable(word).into()).collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
