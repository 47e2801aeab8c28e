//! The built-in words, each in a sentence.

use kennel_ir::{EventName, Trigger, Vocabulary};

use crate::document::Language;

/// Words that share a meaning are parted by spaces.
type Glossary = &'static [(&'static str, &'static str)];

const BEHAVIOR: Glossary = &[
    (
        "state node",
        "Begins a state, by number or by name. Every state also tries the patterns of `State *`.",
    ),
    (
        "timeout",
        "When this state gets TIMEOVER: ticks of 0.1 s, a time such as 3s, or a range such as 2s..6s.",
    ),
    (
        "if",
        "Begins a pattern; the first that matches fires. After a weight, it guards that one arc.",
    ),
    ("and", "Adds a guard: a level such as BALL, or a comparison such as joy > 60."),
    ("or", "Either trigger fires the pattern, or either guard is enough."),
    ("set", "Changes a value as the arc is taken: `set x = x + 1;`."),
    ("continue", "Enters no state, so the timers run on."),
    ("not", "The level must not hold."),
    ("then", "Ends the condition. One arc follows here, or weighted arcs on the lines below."),
    ("play", "The arc's action. The file gets DONE when it ends."),
    ("goto", "The state that the arc enters."),
    ("stay", "Enters the present state again, which restarts its timeout."),
];

const SCENARIO: Glossary = &[
    ("scenario", "The version of the format, which is 1."),
    ("test", "Begins a test. All tests share the lines above the first."),
    ("behavior", "Runs one file, bare."),
    ("dog", "Runs a saved dog, which is never written."),
    ("off", "How long the saved dog was switched off."),
    ("pack", "Runs a fresh dog of the pack in this folder."),
    ("model", "The fresh dog's model."),
    ("personality", "The personality that runs, or that is expected."),
    ("every", "`every personality` makes one test for each."),
    ("seed", "Seeds the draws. It is 0 by default."),
    ("seeds", "Every expectation must hold for this many seeds."),
    ("bind", "Makes a system(N) match an event too."),
    ("set", "Sets a gauge or a file's state. Above the steps, also a key of the manifest."),
    ("levels", "With `held`, a level that already holds fires a pattern too."),
    ("lenient", "Skips the lines of a dump that are not understood."),
    ("no-learning", "Freezes the weights."),
    ("log", "A log, whose events arrive as time passes."),
    ("send", "Sends an event now."),
    ("wait tick", "Lets this much time pass."),
    (
        "until seek",
        "Lets time pass until then, counted from the start. `until end` plays the whole log.",
    ),
    ("next", "Runs until just after the next transition."),
    ("force", "The next choice takes the arc with this number or action."),
    ("random", "`random 50 events over 10m` sends events that are picked and spaced by the seed."),
    ("repeat", "Repeats the lines down to `end`."),
    ("end", "Closes a `repeat`. After `until`, the end of the log."),
    ("expect", "Checks something. With a percentage, checks how likely it is."),
    ("after", "A step and then an expectation: `after PAT, WAG`."),
    ("action", "The action was played since the last expectations."),
    ("state", "A file's state: `state 10 in b_mode`."),
    ("weight", "The learned weight of the arc that plays this action."),
    ("trace", "The run so far equals its golden."),
    ("not no", "Turns the expectation around."),
];

fn find(glossary: Glossary, word: &str) -> Option<&'static str> {
    let has_word = |words: &str| words.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    glossary.iter().find(|&&(words, _)| has_word(words)).map(|&(_, about)| about)
}

pub(crate) fn keyword(language: Language, word: &str) -> Option<&'static str> {
    match language {
        Language::Behavior => find(BEHAVIOR, word),
        Language::Scenario => find(SCENARIO, word),
        Language::Manifest => None,
    }
}

/// What an event means to a pet with these words.
pub(crate) fn event(vocabulary: &Vocabulary, name: &str) -> Option<String> {
    let name = name.split('(').next()?;
    let trigger: Trigger = match name {
        "system" => EventName::SYSTEM.into(),
        // Parsing would keep a half-typed name for good.
        _ if !vocabulary.knows_text(name) && !name.ends_with('*') => return None,
        _ => name.parse().ok()?,
    };
    let of_word = |trigger| vocabulary.word(trigger)?.meaning.clone();
    vocabulary.triggers_over(trigger).into_iter().rev().find_map(of_word)
}
