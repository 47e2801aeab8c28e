//! The built-in words, each in a sentence.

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

const EVENTS: Glossary = &[
    ("CLICK", "The shortest press on the head."),
    ("HIT", "A short press on the head, which scolds."),
    ("PAT", "A press on the head of a second or so, which praises."),
    ("LONGPAT", "The longest press on the head, which praises more."),
    ("TOUCH", "Any of CLICK, HIT, PAT and LONGPAT."),
    ("DONE", "This file's action has ended."),
    ("TIMEOVER", "This state's timeout has passed."),
    ("INTERRUPTED", "This file's action has lost the body."),
    ("LOUD", "A loud noise."),
    ("SCMD_*", "Any sound command."),
    ("BALL BALL_LOST", "The ball comes into view, or leaves it."),
    ("FAV FAV_LOST", "The favorite color comes into view, or leaves it."),
    ("UNFAV UNFAV_LOST", "The disliked color comes into view, or leaves it."),
    ("NEAR_OBJ NEAR_OBJ_LOST", "Something comes close, or goes away."),
    ("MOVE_OBJ", "Something moves."),
    ("TRACKING", "The dog follows something with its head."),
    ("OBSTACLE SAFE", "The way is blocked, or clear again."),
    ("ON_STATION OFF_STATION", "The dog is put on its station, or taken off."),
    ("LIFT", "The dog is picked up."),
    ("VIBRATION", "The dog is shaken."),
    ("JAM", "A joint is blocked."),
    ("HOLDDOWN", "The dog is held down."),
    ("FALLDOWN_* FALLDOWN_FRONT FALLDOWN_LEFT FALLDOWN_REAR FALLDOWN_RIGHT", "The dog has fallen."),
    ("RISE", "The dog is upright again."),
    ("STD", "The dog stands."),
    ("SIT", "The dog sits."),
    ("SLP", "The dog lies."),
    ("STA", "The dog lies on its station."),
    ("ACT_ON ACT_OFF", "An action begins, or the body falls idle."),
    ("ENERGY_LOW ENERGY_FULL", "The battery runs low, or is full."),
    ("READY_CHARGE", "Charging starts."),
    ("KEYSW_ON", "The chest button, which pauses and resumes."),
    ("POWER_ON POWER_OFF", "The dog is switched on, or off."),
    ("EMERGENCY", "The motors must stop."),
    ("WTEMP_OVER", "The dog is too hot."),
    ("system", "Nobody has deciphered these. A binding can make one match an event."),
];

fn find(glossary: Glossary, word: &str) -> Option<&'static str> {
    let has_word = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    glossary.iter().find(|it| has_word(it.0)).map(|it| it.1)
}

pub(crate) fn keyword(language: Language, word: &str) -> Option<&'static str> {
    match language {
        Language::Behavior => find(BEHAVIOR, word),
        Language::Scenario => find(SCENARIO, word),
        Language::Manifest => None,
    }
}

pub(crate) fn event(name: &str) -> Option<&'static str> {
    let is_command = name.to_uppercase().starts_with("SCMD_");
    find(EVENTS, name.split('(').next()?).or(is_command.then_some("A sound command."))
}

#[test]
fn every_built_in_event_is_explained() {
    for kind in kennel_ir::EventKind::NAMED {
        assert!(event(kind.name()).is_some(), "{kind}");
    }
}
