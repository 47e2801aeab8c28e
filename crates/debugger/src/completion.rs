//! What Tab offers.

use std::sync::Arc;

use kennel_dog::{Reading, Repertoire};
use kennel_ir::Symbol;
use kennel_text::printable;

use crate::breakpoints::KINDS;
use crate::help::{TOPICS, Topic};
use crate::names;

/// Offers the words that can come next in a command.
#[derive(Clone, Debug)]
pub struct Completer(pub(crate) Arc<Repertoire>);

impl Completer {
    /// The words that may follow `before`.
    fn candidates(&self, before: &[&str]) -> Vec<String> {
        fn owned<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
            words.into_iter().map(|word| word.to_string()).collect()
        }
        let (tables, vocabulary) = (self.0.tables(), self.0.vocabulary());
        let (commands, files) = (TOPICS.iter().map(|topic| topic.name), names::files(tables));
        let numbers = vocabulary.number_names().map(Symbol::name);
        let Some((first, arguments)) = before.split_first() else {
            return owned(commands.chain(vocabulary.names()));
        };
        match (Topic::find(first).map_or("", |topic| topic.name), arguments) {
            ("send" | "next", []) | ("break", ["event"]) => owned(vocabulary.names()),
            ("break", []) => owned(KINDS),
            ("force", []) => owned(names::choosable_actions(tables)),
            ("force", ["line"]) | ("why", []) => owned(files),
            ("set", []) => owned(numbers.chain(["state"])),
            ("break", ["action"]) => owned(names::actions(&self.0)),
            ("break", ["if"]) | ("print", []) => {
                owned(numbers.chain(Reading::TOTALS.map(Reading::name)))
            }
            ("break" | "set", ["state"]) | ("list", []) => {
                [owned(names::states(tables, "")), owned(files)].concat()
            }
            ("break" | "set", ["state", file]) | ("list", [file]) => {
                owned(names::states(tables, file))
            }
            ("weights", []) => owned(files.into_iter().chain(["all"])),
            ("find", []) => owned(["action", "likeliest", "state"]),
            ("seek", []) => owned(["start", "end"]),
            ("breakpoints", []) => owned(["breakpoints"]),
            ("help", []) => owned(commands),
            _ => Vec::new(),
        }
    }

    /// For a line as far as the cursor: the byte at which its last word starts, and what that
    /// word could be.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let start = line.rfind([' ', ':']).map_or(0, |separator| separator + 1);
        let before: Vec<_> =
            line[..start].split([' ', ':']).filter(|word| !word.is_empty()).collect();
        let (typed, mut words) = (&line[start..], self.candidates(&before));
        // Letter case tells a command from an event, so it is let go only if nothing fits.
        match words.iter().any(|word| word.starts_with(typed)) {
            true => words.retain(|word| word.starts_with(typed)),
            false => words.retain(|word| word.to_lowercase().starts_with(&typed.to_lowercase())),
        }
        (start, words.iter().map(|word| printable(word).into()).collect())
    }
}
