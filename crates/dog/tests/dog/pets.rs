//! What was added for pets of one's own does just what its plain expansion does.

use std::fmt::Write;
use std::sync::LazyLock;

use kennel_dog::{Dog, MemoryFiles, Options, Pack, parse_event};
use kennel_ir::{Action, StateId, StepKind, Tick, TimedEvent};
use kennel_text::Source;
use proptest::collection::{btree_set, vec};
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::repeatability::{END, run, text, through_its_file};

const STATES: usize = 3;

#[derive(Clone, Debug)]
struct Arc {
    weight: u32,
    /// Whether it needs the ball to be there, or gone.
    needs_ball: Option<bool>,
    action: &'static str,
    /// Without one, it stays.
    target: Option<usize>,
}

#[derive(Clone, Debug)]
struct State {
    timeout: Option<u32>,
    patterns: Vec<(&'static str, Vec<Arc>)>,
}

/// The last state is the shared one.
fn machines() -> impl Strategy<Value = Vec<State>> {
    let arc = (0..60u32, maybe(any::<bool>()), select(&["A", "B", "C"]), maybe(0..STATES));
    let arc = arc.prop_map(|(weight, needs_ball, action, target)| Arc {
        weight,
        needs_ball,
        action,
        target,
    });
    let pattern = (select(&["PAT", "TOUCH", "LOUD", "DONE", "TIMEOVER"]), vec(arc, 1..4));
    let state = (maybe(1..90u32), vec(pattern, 0..4));
    vec(state.prop_map(|(timeout, patterns)| State { timeout, patterns }), STATES + 1)
}

fn ball(is_there: bool) -> &'static str {
    if is_there { "BALL" } else { "not BALL" }
}

/// With names, `State *`, `stay`, guards on arcs, and ranges of one length.
fn concise(machine: &[State]) -> String {
    let mut text = String::new();
    for (at, state) in machine.iter().enumerate() {
        let name = if at == STATES { "*".to_owned() } else { format!("s{at}") };
        writeln!(text, "State {name}:").unwrap();
        text.extend(state.timeout.map(|ticks| format!("timeout {ticks}..{ticks}\n")));
        for (trigger, arcs) in &state.patterns {
            writeln!(text, "if {trigger} then").unwrap();
            for Arc { weight, needs_ball, action, target } in arcs {
                let guard =
                    needs_ball.map(|it| format!("if {} then", ball(it))).unwrap_or_default();
                let end = target.map_or("stay".to_owned(), |it| format!("goto s{it}"));
                writeln!(text, "[{weight}%] {guard} play {action}; {end}").unwrap();
            }
        }
    }
    text
}

/// With numbers, a copy of the shared patterns in each state, and a pattern for each side of the guard.
fn plain(machine: &[State]) -> String {
    let (mut text, shared) = (String::new(), &machine[STATES]);
    for (at, state) in machine[..STATES].iter().enumerate() {
        writeln!(text, "State {}:", at * 10).unwrap();
        text.extend(state.timeout.or(shared.timeout).map(|ticks| format!("timeout {ticks}\n")));
        for (trigger, arcs) in state.patterns.iter().chain(&shared.patterns) {
            for is_there in [true, false] {
                let weight = |arc: &Arc| arc.weight * u32::from(arc.needs_ball != Some(!is_there));
                writeln!(text, "if {trigger} and {} then", ball(is_there)).unwrap();
                for arc in arcs {
                    let target = arc.target.unwrap_or(at) * 10;
                    writeln!(text, "[{}%] play {}; goto {target}", weight(arc), arc.action)
                        .unwrap();
                }
            }
        }
    }
    text
}

fn logs(events: &'static [&'static str]) -> impl Strategy<Value = Vec<TimedEvent>> {
    let event = (0..END, select(events)).prop_map(|(tick, text)| TimedEvent {
        tick: Tick(tick),
        event: parse_event(text).unwrap(),
    });
    vec(event, 0..120).prop_map(|mut log| {
        log.sort_by_key(|event| event.tick);
        log
    })
}

fn moves(dog: Dog, log: &[TimedEvent]) -> Vec<(Tick, StateId, StateId, Option<Action>)> {
    let moves = run(dog, log, &[], |_| None).0.into_iter().filter_map(|step| match step.kind {
        StepKind::Transition(it) => Some((step.tick, it.from, it.to, it.played())),
        _ => None,
    });
    moves.collect()
}

fn bare(text: &str, seed: u64) -> Dog {
    let options =
        Options { settings: vec!["learning.enabled=false".parse().unwrap()], ..Options::default() };
    Dog::bare(Source::new("b_pet", text), &options, seed).unwrap()
}

fn pack<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>, settings: &[&str]) -> Pack {
    let files = files.into_iter().map(|(name, text)| (format!("pet/{name}"), text));
    let options = Options {
        settings: settings.iter().map(|setting| setting.parse().unwrap()).collect(),
        ..Options::default()
    };
    Pack::load(&MemoryFiles::from_iter(files), "pet".as_ref(), &options).unwrap()
}

/// One pet in the given words: a level and its opposite, a gauge, and an event that praises.
fn thirsty([on, off, gauge, praise]: [&str; 4], declarations: &str, seed: u64) -> Dog {
    let manifest = format!(
        "format = 2\nname = \"pet\"\nstandalone = true\n{declarations}
        [mood]\n{gauge} = {{ start = 20, toward = 100, per_hour = 900 }}
        [feelings]\n{on} = {{ {gauge} = 7 }}
        [actions]\nDRINK = {{ ticks = [5, 40], mood = {{ {gauge} = -30 }} }}
        [learning]\npraise = [\"{praise}\"]
        [personalities.pet]\nfiles = [\"b_pet\"]"
    );
    let file = format!(
        "timeout 10..50\nif {off} then play SIGH; stay\nif TIMEOVER then
        [50%] if {on} and {gauge} > 40 then play DRINK; stay\n[20%] play NAP; stay\n[30%] play HOP; stay"
    );
    Dog::new(&pack([("pack.toml", &*manifest), ("b_pet", &file)], &[]), None, None, seed).unwrap()
}

/// Grown within five minutes.
static CAT: LazyLock<Pack> = LazyLock::new(|| {
    let files = Pack::example_files("cat", "cat").unwrap();
    let settings = ["stages.kitten.limit.quality_ticks=700", "mood.hunger.per_hour=900"];
    pack(files.iter().map(|(name, text)| (*name, text.as_str())), &settings)
});
const CAT_EVENTS: &[&str] = &[
    "FED",
    "STROKED",
    "LASER distance=1",
    "HAND_UP",
    "GOOD_CAT",
    "NO",
    "VACUUM",
    "DOOR_OPEN",
    "DOOR_CLOSED",
    "LAP_FREE",
    "LAP_GONE",
    "KEYSW_ON",
    "POWER_ON",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_concise_file_moves_like_its_plain_expansion(
        machine in machines(),
        log in logs(&["PAT", "HIT", "LOUD", "BALL", "BALL_LOST"]),
        seed: u64,
    ) {
        let [concise, plain] = [concise(&machine), plain(&machine)].map(|it| bare(&it, seed));
        prop_assert_eq!(moves(concise, &log), moves(plain, &log));
    }

    #[test]
    fn printing_keeps_what_a_concise_file_does(
        machine in machines(),
        log in logs(&["PAT", "LOUD", "BALL", "BALL_LOST"]),
    ) {
        let dog = bare(&concise(&machine), 1);
        let printed = kennel_parser::print(dog.tables().files().next().unwrap().1);
        prop_assert_eq!(moves(bare(&printed, 1), &log), moves(dog, &log));
    }

    #[test]
    fn own_words_work_like_built_in_ones(log in logs(&["BALL", "BALL_LOST", "CLICK"]), seed: u64) {
        let built_in = thirsty(["BALL", "BALL_LOST", "joy", "CLICK"], "", seed);
        let events = "[events]\nDRY = { level = \"tap\" }\nWET = { level = \"tap\" }\nGOOD = {}";
        let own = thirsty(["WET", "DRY", "thirst", "GOOD"], events, seed);
        let own_log = Vec::from_iter(log.iter().map(|timed| {
            let name = match timed.event.name.name() {
                "BALL" => "WET",
                "BALL_LOST" => "DRY",
                _ => "GOOD",
            };
            TimedEvent { tick: timed.tick, event: parse_event(name).unwrap() }
        }));
        prop_assert_eq!(moves(own, &own_log), moves(built_in, &log));
    }

    #[test]
    fn a_cat_skips_time_and_is_saved_without_any_change(
        log in logs(CAT_EVENTS),
        anywhere in btree_set(0..END, 4),
        seed: u64,
    ) {
        let cat = Dog::new(&CAT, None, None, seed).unwrap();
        let mut stops = anywhere;
        stops.extend(log.iter().step_by(16).map(|timed| timed.tick.0));
        let (steps, uncut) = run(cat.clone(), &log, &[], |_| None);
        let ticked = run(cat.clone(), &log, &Vec::from_iter(0..END), |_| None);
        let saved = run(cat, &log, &Vec::from_iter(stops), |cat| through_its_file(cat, &CAT));
        for (other_steps, other) in [ticked, saved] {
            prop_assert_eq!(&steps, &other_steps);
            prop_assert_eq!(text(&uncut), text(&other));
        }
    }
}

#[test]
fn a_range_is_drawn_evenly_with_both_ends() {
    let moves = moves(bare("timeout 2..4\nif TIMEOVER then stay", 1), &[]);
    let gaps = Vec::from_iter(moves.windows(2).map(|pair| (pair[1].0 - pair[0].0).0));
    assert!(gaps.iter().all(|gap| (2..=4).contains(gap)));
    for length in 2..=4 {
        let share = gaps.iter().filter(|&&gap| gap == length).count() as f64 / gaps.len() as f64;
        assert!((share - 1.0 / 3.0).abs() < 0.04, "{length} ticks: {share}");
    }
}
