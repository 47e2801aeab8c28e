//! The list of commands, which parsing, completion and `help` all read.

use kennel_session::history::History;
use kennel_text::counted;
use serde::Serialize;

use crate::names;
use crate::reply::Emphasis::{Faint, Plain, Strong};
use crate::reply::Reply;

/// One command, as `help` explains it.
#[derive(Debug, Serialize)]
pub struct Topic {
    pub(crate) name: &'static str,
    arguments: &'static str,
    aliases: &'static [&'static str],
    summary: &'static str,
    details: &'static str,
}

/// `usage` is the name and the arguments, and `about` the summary and the details.
const fn topic(
    [name, arguments]: [&'static str; 2],
    aliases: &'static [&'static str],
    [summary, details]: [&'static str; 2],
) -> Topic {
    Topic { name, arguments, aliases, summary, details }
}

#[rustfmt::skip]
pub(crate) const TOPICS: &[Topic] = &[
    topic(["send", "EVENT [fields]"], &[], [
        "send an event now; the event alone does the same",
        "PAT, or BALL size=320. In the past, this starts a new future: the rest of the\n\
         log still comes, but what you did later by hand is forgotten.",
    ]),
    topic(["tick", "[N]"], &["t", "wait"], [
        "let N ticks pass, or a time such as 5s",
        "It plays the log, and passes breakpoints.",
    ]),
    topic(["until", "TIME"], &["u", "advance"], [
        "let time pass to the end of a tick",
        "Unlike `seek`, it prints the steps on the way.",
    ]),
    topic(["next", "[N|EVENT]"], &["n", "step", "s"], [
        "go on to just after the next transition",
        "It goes past the end of the log if a timer is running. `next PAT` sends the\n\
         event, and stops at the first transition from there.",
    ]),
    topic(["back", "[N]"], &["rn", "rs", "reverse-next", "reverse-step"], [
        "undo the latest transition",
        "It stops just after the transition before, or at the start.",
    ]),
    topic(["continue", ""], &["c", "cont"], [
        "run to the next breakpoint, or to the end",
        "Without a log it looks ahead first, and stays if the dog would go on for ever\n\
         without a hit. Ctrl-C interrupts it.",
    ]),
    topic(["reverse", ""], &["rc", "reverse-continue"], [
        "run back to the previous breakpoint, or to the start",
        "It skips the hit that you stand on.",
    ]),
    topic(["seek", "TIME"], &["goto"], [
        "jump to the end of a tick: 120, 1m30s, +5s, -5s, end",
        "`seek start` goes to before tick 0.",
    ]),
    topic(["restart", ""], &["start"], [
        "go back to the start",
        "What you did by hand happens again as you go forward.",
    ]),
    topic(["run", ""], &["r"], ["restart, and then continue", ""]),
    topic(["force", "K|ACTION|line N"], &[], [
        "make the next choice take its Kth arc, or play ACTION",
        "A choice is a pattern with two or more arcs to draw from, in any file.\n\
         `list` numbers them, from 1. Like an event, this starts a new future.\n\
         force line b_at:41       the arc on that line, whenever its choice comes\n\
         force 2 line b_at:40     the second arc of the choice on that line\n\
         force nothing            ends a force that has not applied",
    ]),
    topic(["set", "NAME VALUE"], &[], [
        "change a gauge, or put a file in a state",
        "set joy=80               an emotion, an instinct or the battery\n\
         set state 11             the only file enters state 11\n\
         set state b_mode:10      that file does\n\
         set due=DONE             a running timer fires now; also b_at:TIMEOVER, or body\n\
         set delay=3s             every running timer lasts that much longer",
    ]),
    topic(["finish", ""], &[], [
        "end the present action now, as a robot would",
        "It has its effects, and its file gets DONE, as if its time had run out.",
    ]),
    topic(["break", "KIND ..."], &["b", "watch"], [
        "stop at a state, action, event, evolution or condition",
        "break state 11           any file enters state 11\n\
         break state b_mode:10    that file does\n\
         break action WAG         a transition has the action, even if it is suppressed\n\
         break event PAT          the event arrives; also DONE, SCMD_* or system(3)\n\
         break evolution          the personality changes\n\
         break if joy >= 80       a mood, the battery or a counter comes to be so",
    ]),
    topic(["breakpoints", ""], &["info", "i"], [
        "list the breakpoints",
        "`info breakpoints` and a bare `break` do the same.",
    ]),
    topic(["delete", "[N...]"], &["d"], [
        "delete those breakpoints, or all",
        "`breakpoints` shows their numbers.",
    ]),
    topic(["disable", "[N...]"], &[], ["set those breakpoints aside, or all", ""]),
    topic(["enable", "[N...]"], &[], ["take them up again", ""]),
    topic(["where", ""], &["w", "bt", "when"], [
        "show the time, states, timers, levels, posture and mood",
        "For a whole dog, also its mode, its action and its growth.",
    ]),
    topic(["print", "NAME"], &["p"], [
        "show an emotion, an instinct, the battery or a counter",
        "As in `print joy` or `print G_BALL`.",
    ]),
    topic(["why", "[FILE]"], &[], [
        "explain what each file made of its last event",
        "The patterns tried, the guard that failed, the weights, the roll, and who got\n\
         the body.",
    ]),
    topic(["find", "GOAL"], &[], [
        "show the way from here to a state or an action",
        "`find state 30`, `find state b_at:30` or `find action WAG` gives the fewest\n\
         events, and with `likeliest` the best odds. It moves nothing.",
    ]),
    topic(["follow", ""], &[], [
        "take the way to the goal of the last `find`",
        "It forces the draws, and drops the events that would come in between.",
    ]),
    topic(["list", "[FILE] [STATE]"], &["l"], [
        "show what the present state reacts to",
        "Each choice has its arcs numbered for `force`, with their odds as they are now.",
    ]),
    topic(["weights", "[FILE|all]"], &[], [
        "show the present choices, and all that was learned",
        "It also names the arc that a pat would praise now.",
    ]),
    topic(["bind", "[system(N)=EVENT]"], &[], [
        "give a condition a meaning, or list those with none",
        "As --bind, from tick 0: the run is played again up to here. `bind system(3)=`\n\
         takes it back.",
    ]),
    topic(["reload", ""], &[], [
        "read edited files again, and play back to here",
        "If a file has errors, nothing changes.",
    ]),
    topic(["save", "[FILE]"], &[], [
        "write the run up to here as a log, or as FILE.scenario",
        "A log cannot hold forced arcs. A scenario can, and `kennel test` runs it.",
    ]),
    topic(["help", "[COMMAND]"], &["h", "?"], ["say more about a command", ""]),
    topic(["quit", ""], &["q", "exit"], ["leave, as Ctrl-D does", ""]),
];

impl Topic {
    pub(crate) fn find(word: &str) -> Option<&'static Self> {
        TOPICS.iter().find(|topic| topic.name == word || topic.aliases.contains(&word))
    }

    pub(crate) fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().to_owned()
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "help")]
struct HelpRecord {
    commands: &'static [Topic],
}

pub(crate) fn reply(topic: Option<&'static Topic>) -> Reply {
    let topics = topic.map_or(TOPICS, std::slice::from_ref);
    let mut reply = Reply::new(HelpRecord { commands: topics });
    for it in topics {
        reply.line(Plain, format_args!("{:21}  {}", it.usage(), it.summary));
    }
    match topic {
        None => reply.line(Faint, "An empty line repeats the last command, and Tab completes."),
        Some(topic) => {
            topic.details.lines().for_each(|line| reply.line(Plain, format_args!("  {line}")));
            if !topic.aliases.is_empty() {
                reply.line(Faint, format_args!("  Also: {}", topic.aliases.join(", ")));
            }
        }
    }
    reply
}

pub(crate) fn welcome(history: &History) -> Reply {
    let (dog, log) = (history.dog(), history.log());
    let subject = match dog.growth() {
        Some(growth) => format!("{} {}", growth.model().title, growth.personality()),
        None => names::files(dog.tables()).concat(),
    };
    let log = log.end().map_or("no log".to_owned(), |end| {
        format!("a log of {} to tick {}", counted(log.events(), "event"), end.0)
    });
    let mut reply = Reply::default();
    reply.line(Strong, format_args!("{subject}, seed {}, {log}", dog.engine().seed()));
    reply.line(Faint, "Type an event such as PAT, or `help` for the commands.");
    reply
}
