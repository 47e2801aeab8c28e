//! The words of a scenario.

use std::sync::LazyLock;

use kennel_testing::Scenario;

use crate::word::{self, Keywords, Role, Slot, Word};

static STATEMENTS: LazyLock<Vec<&str>> = LazyLock::new(|| Scenario::keywords().collect());

const CHECK: Slot = Slot {
    keywords: &[
        "action",
        "state",
        "time",
        "weight",
        "counter",
        "mood",
        "battery",
        "personality",
        "mode",
        "posture",
        "trace",
        "not",
        "no",
    ],
    names: &[Role::Action],
};
const EVENT: Slot = Slot::names(&[Role::Event]);
const FIELD: Slot = Slot::names(&[Role::Field]);
const DETAILS: Keywords =
    &["in", "state", "if", "and", "goto", "at", "least", "most", "times", "time"];
const TIME_IN: Slot = Slot { keywords: &["in", "state"], names: &[Role::State, Role::File] };
const RANDOM: Slot = Slot::keywords(&["events", "event", "over", "from"]);

pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (start, line) in word::lines(text) {
        let comment_start = Scenario::comment_start(line);
        statement(start, line[..comment_start].trim_end(), &mut words);
        if comment_start < line.len() {
            words.push(Word::new(start + comment_start..start + line.len(), Role::Comment));
        }
    }
    words
}

fn statement(start: usize, code: &str, words: &mut Vec<Word>) {
    let mut slot = Slot { keywords: STATEMENTS.as_slice(), ..EVENT };
    let mut line_keyword = None;
    for (at, text) in word::split(start, code) {
        // A name or a path takes the rest of its line, blanks and all.
        if let [role @ (Role::Path | Role::Text)] = slot.names {
            let (word, is_definition) =
                (Word::new(at..start + code.len(), *role), *role == Role::Text);
            return words.push(Word { slot, is_definition, ..word });
        }
        let (word, keyword) = (slot.word(at, text), slot.keyword(text));
        let is_first = line_keyword.is_none();
        let line = *line_keyword.get_or_insert(keyword.unwrap_or("send"));
        if (line, text) == ("after", ",") {
            (line_keyword, slot) = (Some("expect"), CHECK);
        } else {
            slot = match (keyword, word.role) {
                (Some("time"), _) if slot.keywords == CHECK.keywords => TIME_IN,
                (Some("in"), _) if slot.keywords == TIME_IN.keywords => slot,
                (Some(keyword), _) => after_keyword(keyword, line),
                (_, Role::Number) if is_first => EVENT,
                (_, Role::Operator) if text == "," => EVENT,
                (_, Role::Operator) if line == "bind" || line == "map" => EVENT,
                (_, Role::Operator) if slot.names == [Role::State, Role::File] => slot,
                _ if line == "expect" => Slot::keywords(DETAILS),
                (_, Role::State) => Slot { keywords: &["in"], ..slot },
                (_, Role::Number) if line == "random" && slot.names.is_empty() => RANDOM,
                (_, Role::Event | Role::Field | Role::Number) => FIELD,
                _ => Slot::names(&[Role::Number]),
            };
        }
        // What stands before a comparison is a quantity, and no level.
        if text.starts_with(['<', '>', '=', '!'])
            && let Some(last) = words.last_mut().filter(|last| last.role == Role::Level)
        {
            last.role = Role::Gauge;
        }
        words.push(word);
    }
}

/// What follows a keyword, in a line that began with `line`.
fn after_keyword(keyword: &str, line: &str) -> Slot {
    match keyword {
        "behavior" | "dog" | "pack" | "log" => Slot::names(&[Role::Path]),
        "test" => Slot::names(&[Role::Text]),
        "model" => Slot::names(&[Role::Model]),
        "personality" if line != "every" => Slot::names(&[Role::Personality]),
        "every" => Slot::keywords(&["personality"]),
        "levels" => Slot::keywords(&["held", "events"]),
        "until" | "seek" => Slot::keywords(&["end"]),
        "set" => Slot { keywords: &["state"], names: &[Role::Gauge, Role::Counter] },
        "next" => Slot { keywords: &["send", "set"], ..EVENT },
        "send" | "after" | "from" | "if" | "bind" | "map" => EVENT,
        "expect" | "not" | "no" => CHECK,
        "force" | "action" | "weight" => Slot::names(&[Role::Action]),
        "state" | "goto" => Slot::names(&[Role::State, Role::File]),
        "in" => Slot { keywords: &["state"], names: &[Role::File] },
        "and" => Slot { keywords: &[], ..Slot::GUARD },
        "counter" => Slot::names(&[Role::Counter]),
        "mood" => Slot::names(&[Role::Gauge]),
        "mode" => Slot::names(&[Role::Mode]),
        "posture" => Slot::names(&[Role::Posture]),
        _ if line == "random" => RANDOM,
        _ if line == "expect" => Slot::keywords(DETAILS),
        _ => Slot::default(),
    }
}
