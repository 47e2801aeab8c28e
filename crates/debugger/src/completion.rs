//! What Tab offers.

use kennel_text::printable;

use crate::breakpoints::KINDS;
use crate::help::{TOPICS, Topic};
use crate::names::Names;

/// Offers the words that can come next in a command.
#[derive(Clone, Debug)]
pub struct Completer(pub(crate) Names);

impl Completer {
    /// The words that may follow `before`.
    fn candidates(&self, before: &[&str]) -> Vec<String> {
        fn owned<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
            words.into_iter().map(|word| word.to_string()).collect()
        }
        let (names, commands) = (&self.0, TOPICS.iter().map(|topic| topic.name));
        let Some((first, arguments)) = before.split_first() else {
            return owned(commands.chain(names.events().names()));
        };
        match (Topic::find(first).map_or("", |topic| topic.name), arguments) {
            ("send" | "next", []) | ("break", ["event"]) => owned(names.events().names()),
            ("break", []) => owned(KINDS),
            ("force", []) => owned(names.choosable_actions()),
            ("force", ["line"]) => owned(names.files()),
            ("set", []) => owned(names.numbers().chain(["state"])),
            ("break", ["action"]) => owned(names.actions()),
            ("break", ["if"]) | ("print", []) => owned(names.readings()),
            ("break" | "set", ["state"]) | ("list", []) => {
                [owned(names.states("")), owned(names.files())].concat()
            }
            ("break" | "set", ["state", file]) | ("list", [file]) => owned(names.states(file)),
            ("why", []) => owned(names.files()),
            ("weights", []) => owned(names.files().into_iter().chain(["all"])),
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
