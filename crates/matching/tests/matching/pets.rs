//! Pets of format 3: values, sequences, `continue`, comparisons, failures, and their learning rule.

use std::fmt::Write;

use kennel_dog::{Dog, MemoryFiles};
use kennel_ir::{NamePattern, Step, StepKind, Tick, TimedEvent};
use kennel_matching::{Finding, Fit, Goal, Options, Preference, Study, Timing, Verdict, unwatched};
use kennel_session::{Move, RunSpec};

use crate::simulator::{Dice, Person};
use crate::{assert_near, options};

const WORDS: &str = "format = 3\nname = 'pet'\nstandalone = true\n\
    [events]\nGO = {}\nLURE = {}\nGOOD = {}\nNO = {}\nWORD = {}\nSONAR = { fields = ['cm'] }\n\
    [values]\nx = {}\nedge = { start = 40 }\ndist = { start = 300, from = 'SONAR.cm' }\n\
    [learning]\npraise = ['GOOD']\nscold = ['NO']\n\
    [body]\nposture_ticks = 2\n[roles]\nb_high = { priority = 20 }\n'*' = { priority = 10 }\n";

const SEEDS: u64 = 60;

/// Actions, each with its tick.
type Played = Vec<(u64, String)>;

struct Pet {
    manifest: String,
    files: Vec<(&'static str, String)>,
    is_bare: bool,
}

impl Pet {
    fn new(actions: &str, behaviors: &[&str]) -> Self {
        let texts = behaviors.iter().map(|text| (*text).to_owned());
        let names = ["'b_low'", "'b_low', 'b_high'"][behaviors.len() - 1];
        Self {
            manifest: format!(
                "{WORDS}[actions]\n{actions}\n[personalities.pet]\nfiles = [{names}]"
            ),
            files: ["pet/b_low", "pet/b_high"].into_iter().zip(texts).collect(),
            is_bare: false,
        }
    }

    fn bare(behavior: &str) -> Self {
        Self { is_bare: true, ..Self::new("", &[behavior]) }
    }

    fn replacing(mut self, from: &str, to: &str) -> Self {
        self.files.iter_mut().for_each(|(_, text)| *text = text.replace(from, to));
        self
    }

    fn spec(&self, sheet: &str) -> (RunSpec, MemoryFiles) {
        let files = self.files.iter().map(|(name, text)| (*name, &text[..]));
        let files = files.chain([("pet/pack.toml", &self.manifest[..]), ("seen.log", sheet)]);
        let mut spec = RunSpec::default();
        match self.is_bare {
            true => spec.behavior = Some("pet/b_low".into()),
            false => spec.pack = Some("pet".into()),
        }
        spec.logs = vec!["seen.log".into()];
        (spec, files.collect())
    }

    fn dog(&self) -> Dog {
        let (spec, files) = self.spec("");
        spec.load(&files, RunSpec::open_pack).unwrap().dog
    }

    fn explain(&self, sheet: &str, options: Options) -> Verdict {
        let (spec, files) = self.spec(sheet);
        kennel_matching::explain(&Study::open(&spec, &files, options).unwrap(), &mut unwatched)
    }

    fn fit(&self, sheet: &str, options: Options) -> Fit {
        let (spec, files) = self.spec(sheet);
        let study = Study::open(&spec, &files, options).unwrap();
        kennel_matching::fit(&study, &files, &mut unwatched).unwrap()
    }

    fn find(&self, action: &str) -> Finding {
        let goal = Goal::Action(NamePattern::new(action));
        kennel_matching::find(&self.dog(), &goal, Preference::FewestEvents, &mut unwatched).unwrap()
    }

    fn note(&self, step: &Step, played: &mut Played) {
        let action = match step.kind {
            StepKind::ActionBegan { action, .. } => Some(action),
            _ => step.kind.played().filter(|_| self.is_bare),
        };
        played.extend(action.map(|action| (step.tick.0, action.to_string())));
    }

    fn live(&self, seed: u64, events: &[(u64, &str)], end: u64) -> Played {
        let (mut dog, mut played) = (self.dog(), Played::new());
        dog.reseed(seed);
        for event in timed(events) {
            dog.play(&event, &mut |step, _| self.note(step, &mut played));
        }
        dog.advance(Tick(end), &mut |step, _| self.note(step, &mut played));
        played
    }

    fn repeat(&self, moves: &[Move]) -> Played {
        let (mut dog, mut played) = (self.dog(), Played::new());
        let watch = &mut |step: &Step, _: &_| self.note(step, &mut played);
        for made in moves {
            match made {
                Move::Until(tick) => dog.advance(*tick, watch),
                Move::Apply(input) if !input.is_immediate() => {
                    dog.apply_and_advance(input, watch).unwrap()
                }
                Move::Apply(input) | Move::NextAfter(input) => dog.apply(input, watch).unwrap(),
                Move::Next => {}
            }
            if matches!(made, Move::Next | Move::NextAfter(_)) {
                dog.step(Tick::MAX, watch);
            }
        }
        played
    }

    /// The probability of playing just `notes`, from every run of the engine by itself, unless that
    /// takes more moves than are left. Each choice must have two arcs, and each range two lengths.
    fn brute_force(
        &self,
        dog: &Dog,
        events: &[TimedEvent],
        notes: &[(u64, String)],
        end: Tick,
        moves_left: &mut u32,
    ) -> Option<f64> {
        let until = events.first().map_or(end, |event| event.tick);
        if notes.first().is_some_and(|&(tick, _)| tick < dog.now().0) {
            return Some(0.0);
        }
        if dog.next_deadline() > until {
            let Some((event, later)) = events.split_first() else {
                return Some(f64::from(notes.is_empty()));
            };
            let mut dog = dog.clone();
            dog.advance(until, &mut |_, _| {});
            let mut played = Played::new();
            dog.receive(&event.event, &mut |step, _| self.note(step, &mut played));
            let Some(notes) = notes.strip_prefix(&played[..]) else { return Some(0.0) };
            return self.brute_force(&dog, later, notes, end, moves_left);
        }
        // For each range that a move draws from, whether it gives its longer length.
        let (mut sum, mut tries) = (0.0, vec![(0, Vec::new()), (1, Vec::new())]);
        while let Some((arc, longer)) = tries.pop() {
            *moves_left = moves_left.checked_sub(1)?;
            let (mut next, mut played, mut chance) = (dog.clone(), Played::new(), 1.0);
            let length = |at| if longer.get(at) == Some(&true) { Tick::DAY } else { Tick::ZERO };
            next.steer().lengths = (0..8).map(length).collect();
            next.force(Some(arc));
            next.step(dog.next_deadline(), &mut |step, _| {
                self.note(step, &mut played);
                if let StepKind::Transition(made) = &step.kind {
                    chance = f64::from(made.draw.weight.0) / f64::from(made.draw.total.0);
                }
            });
            let drawn = 8 - next.steer().lengths.len();
            for at in longer.len()..drawn {
                let mut other = longer.clone();
                other.resize(at, false);
                other.push(true);
                tries.push((arc, other));
            }
            if let Some(later) =
                notes.strip_prefix(&played[..]).filter(|_| arc == 0 || next.forced().is_none())
            {
                sum += chance / f64::from(1 << drawn)
                    * self.brute_force(&next, events, later, end, moves_left)?;
            }
        }
        Some(sum)
    }

    /// Holds `match` and the scenario that it writes against the engine. Returns whether the
    /// likelihood could be compared.
    fn check(&self, seed: u64, events: &[(u64, &str)], end: u64) -> bool {
        let played = self.live(seed, events, end);
        if played.is_empty() {
            return false;
        }
        let (sheet, options) = (sheet(events, &played), by_machine(end));
        let verdict = self.explain(&sheet, options);
        let about = format!("seed {seed}: {:?}\n{sheet}", self.files);
        assert!(verdict.consistent, "{about}");
        assert_eq!(self.repeat(verdict.explanation.as_ref().unwrap()), played, "{about}");
        let sum = || self.brute_force(&self.dog(), &timed(events), &played, Tick(end), &mut 4000);
        let Some(expected) = verdict.exact.then(sum).flatten().map(f64::ln) else { return false };
        for found in [verdict.log_likelihood, self.fit(&sheet, options).log_likelihood] {
            assert!(
                (found.unwrap() - expected).abs() < 1e-9,
                "{found:?} is not {expected}, {about}"
            );
        }
        true
    }
}

fn by_machine(end: u64) -> Options {
    Options { until: Some(Tick(end).into()), ..options(0, 0.0, Timing::Clock) }
}

fn timed(events: &[(u64, &str)]) -> Vec<TimedEvent> {
    let event = |text: &str| match text.strip_prefix('[') {
        Some(order) => kennel_ir::Event::from_order(order.trim_end_matches(']')),
        None => kennel_dog::parse_event(text).unwrap(),
    };
    events.iter().map(|&(tick, text)| TimedEvent { tick: Tick(tick), event: event(text) }).collect()
}

fn sheet(events: &[(u64, &str)], played: &Played) -> String {
    let events = events.iter().map(|&(tick, event)| (tick, format!("{tick} {event}\n")));
    let notes = played.iter().map(|(tick, action)| (*tick, format!("{tick} play {action}\n")));
    let mut lines = Vec::from_iter(events.chain(notes));
    lines.sort_by_key(|&(tick, _)| tick);
    lines.into_iter().map(|(_, line)| line).collect()
}

fn pick<'a>(dice: &mut Dice, all: &[&'a str]) -> &'a str {
    all[dice.below(all.len())]
}

fn random_events<'a>(
    dice: &mut Dice,
    names: &[&'a str],
    count: usize,
    apart: usize,
) -> Vec<(u64, &'a str)> {
    let mut tick = 0;
    let event = |_| {
        tick += 1 + dice.below(apart) as u64;
        (tick, pick(dice, names))
    };
    (0..count).map(event).collect()
}

fn random_behavior(dice: &mut Dice) -> String {
    let conditions =
        ["GO", "dist < 15", "x >= 2", "FAILED", "INTERRUPTED", "DONE", "TIMEOVER and x = 1"];
    let mut text = "State 0:\n if DONE then goto 1\n".to_owned();
    for state in 1..=2 {
        writeln!(text, "State {state}:\n timeout {}", pick(dice, &["7", "6..7"])).unwrap();
        for condition in conditions {
            if condition != "GO" && dice.happens(0.4) {
                continue;
            }
            writeln!(text, " if {condition} then").unwrap();
            for weight in [&[100][..], &[30, 70]][dice.below(2)] {
                let set = pick(dice, &["", "", "set x = x + 1; ", "set x = 0; "]);
                let play = |_| format!("play {}; ", pick(dice, &["A", "B", "C", "D", "E", "F"]));
                let plays = Vec::from_iter((0..3).map(play))[..dice.below(4)].concat();
                let end = pick(dice, &["goto 1", "goto 2", "stay", "continue"]);
                writeln!(text, "  [{weight}%] {set}{plays}{end}").unwrap();
            }
        }
    }
    text
}

#[test]
fn the_likelihood_and_the_scenario_are_those_of_the_engine() {
    let actions = "A = { ticks = 4 }\nB = { ticks = [3, 4] }\nC = { ticks = [4, 5], body = false }\n\
                   D = { ticks = 5, body = false }\nE = { ticks = [2, 3], host_timeout = 8 }\n\
                   F = { ticks = [3, 4], posture = 'SIT', ends = 'STD' }";
    let names = [
        "GO",
        "GO",
        "SONAR cm=9",
        "SONAR cm=80",
        "[finish]",
        "[finish failed]",
        "[finish 2 failed]",
    ];
    let mut exact = 0;
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let [low, high] = [(); 2].map(|()| random_behavior(dice));
        // A host ends only actions whose lengths are fixed.
        let is_hosted = seed % 2 == 0 || seed % 3 == 0;
        let fixed = actions.replace("[3, 4]", "3").replace("[4, 5]", "4").replace("[2, 3]", "2");
        let (actions, names) =
            if is_hosted { (&fixed[..], &names[..]) } else { (actions, &names[..4]) };
        let (pet, apart) = match seed % 3 {
            0 => (Pet::bare(&low), 25),
            1 => (Pet::new(actions, &[&low]), 9),
            _ => (Pet::new(actions, &[&low, &high]), 5),
        };
        let events = random_events(dice, names, 6, apart);
        exact += u64::from(pet.check(seed, &events, events[5].0 + 8));
    }
    assert!(2 * exact > SEEDS, "{exact}");
}

#[test]
fn it_is_exact_under_the_learning_rule() {
    // Twin arcs hide which was drawn, so that runs differ in what they have learned.
    let pupil = "if GO then\n [40%] play A; stay\n [60%] play A; play B; stay\n\
                 if WORD(*) then\n [50%] play A; stay\n [50%] play B; stay\n\
                 if LURE then play B; stay\n\
                 if DONE then\n [30%] play C; stay\n [70%] continue";
    let pet = Pet::new(
        "A = { ticks = 6 }\nB = { ticks = 9 }\nC = { ticks = 7, raises = 'GOOD' }",
        &[pupil],
    );
    let names = ["GO", "GO", "WORD(up)", "WORD(down)", "LURE", "GOOD", "GOOD", "NO"];
    for seed in 0..12 {
        let taught = &names[..if seed % 3 == 0 { 5 } else { 8 }];
        let events = random_events(&mut Dice(seed), taught, 24, 14);
        assert!(pet.check(seed, &events, events[23].0 + 20), "seed {seed}");
    }
}

#[test]
fn it_is_not_exact_where_a_host_ends_a_drawn_length() {
    let pet = Pet::new("A = { ticks = [5, 9] }", &["if GO then play A; stay"]);
    assert!(pet.explain("1 GO\n1 play A", by_machine(9)).exact);
    assert!(!pet.explain("1 GO\n1 play A\n3 [finish]", by_machine(9)).exact);
}

#[test]
fn a_later_action_of_a_sequence_is_named_among_those_that_could_have_come() {
    let pet = Pet::new("", &["if GO then play A; play B; play C; stay"]);
    let failure = pet.explain("10 GO\n10 play A\n30 play C", by_machine(30)).first_failure.unwrap();
    assert_eq!((failure.line, failure.arcs[0].action.name()), (Some(3), "B"));
}

const FETCHER: &str = "State idle:\n if GO then play RUN; play GRAB; play BRING; goto busy\n\
                       State busy:\n if system(1) then play DROP; goto idle\n\
                       State *:\n if LURE then set x = x + 1; continue\n\
                       if x >= 5 then set x = 0; play BARK; goto idle";

#[test]
fn each_action_of_a_sequence_is_timed_from_a_persons_sheet() {
    let lengths = "RUN = { ticks = 55 }\nGRAB = { ticks = 12 }\nBRING = { ticks = 38 }";
    let real = Pet::new(lengths, &[&FETCHER.replace("system(1)", "DONE")]);
    let dice = &mut Dice(1);
    let events = random_events(dice, &["GO", "GO", "LURE"], 60, 200);
    let sheet = Person::CAREFUL.sheet(&events, &real.live(0, &events, events[59].0), dice);
    assert!(real.explain(&sheet, Options::default()).consistent);
    for pet in [Pet::new("", &[FETCHER]), Pet::bare(FETCHER)] {
        let fit = pet.fit(&sheet, Options::default());
        // The whole sequence lasts about as long as a timeout, which must not rule `DONE` out.
        let allowed =
            Vec::from_iter(fit.meanings[0].allowed().iter().map(|meaning| meaning.name()));
        assert!(fit.plausible && allowed.contains(&"DONE"), "{}", fit.lines().join("\n"));
        let fit = pet.replacing("system(1)", "DONE").fit(&sheet, Options::default());
        for (action, ticks) in [("RUN", 55.0), ("GRAB", 12.0), ("BRING", 38.0)] {
            let length = fit.lengths.iter().find(|length| length.action.name() == action);
            assert_near(length.unwrap().ticks.0 as f64, ticks, 3.0);
        }
    }
}

#[test]
fn a_sheet_may_be_by_order_or_begin_within_a_sequence() {
    let behavior = FETCHER.replace("system(1)", "DONE");
    for pet in [Pet::new("", &[&behavior]), Pet::bare(&behavior)] {
        let late = "10 GO\n10 play RUN\n15 play GRAB\n90 play BRING\n91 play DROP\n";
        let verdict = pet.explain(late, options(0, 0.0, Timing::Order));
        assert_eq!(sheet(&[(10, "GO")], &pet.repeat(&verdict.explanation.unwrap())), late);

        let midway = "0 [unseen]\n5 play GRAB\n25 play BRING\n45 play DROP\n100 GO\n100 play RUN";
        let verdict = pet.explain(midway, options(0, 0.0, Timing::Clock));
        assert!(verdict.consistent && !verdict.exact);
    }
}

#[test]
fn a_scenario_goes_on_across_a_gap() {
    let pacer = "State 0:\n timeout 3s..6s\n if TIMEOVER then play A; goto 1\n\
                 State 1:\n if DONE then play B; goto 2\nState 2:\n if GO then play C; goto 0";
    for pet in [Pet::new("", &[pacer]), Pet::bare(pacer)] {
        let played = [(7, "B"), (20, "C"), (61, "A"), (500, "C"), (535, "A"), (555, "B")];
        let played = Vec::from_iter(played.map(|(tick, action)| (tick, action.to_owned())));
        let events = [(0, "[unseen]"), (20, "GO"), (70, "[unseen]"), (500, "GO")];
        let verdict = pet.explain(&sheet(&events, &played), by_machine(600));
        assert_eq!(pet.repeat(&verdict.explanation.unwrap()), played);
    }
}

#[test]
fn a_scenario_moves_a_gauge_where_the_track_was_lost() {
    let behavior = "if GO and cheer > 52 then play HOP; goto 0\nif GO then play NOD; goto 0";
    let pet = Pet::new("[mood]\ncheer = { start = 50 }", &[behavior]);
    let actions = ["NOD", "NOD", "NOD", "NOD", "HOP", "HOP", "HOP", "HOP"];
    let rows = actions.iter().zip(1..).map(|(name, at)| format!("{at}00 GO\n{at}00 play {name}\n"));
    let options = Options { slips: Some(0.03), ..Options::default() };
    let played = pet.repeat(&pet.explain(&String::from_iter(rows), options).explanation.unwrap());
    assert_eq!(Vec::from_iter(played.iter().map(|(_, action)| action.as_str())), actions);
}

#[test]
fn a_weight_is_the_one_that_lessons_start_from_and_are_pulled_back_to() {
    let trick = |first: u32| {
        format!("if WORD(*) then\n [{first}%] play A; stay\n [{}%] play B; stay", 100 - first)
    };
    let [real, assumed] = [30, 60].map(|first| Pet::new("", &[&trick(first)]));
    let (mut dog, mut lines) = (real.dog(), String::new());
    // A is praised, twice each time, in the first trials of every two hundred.
    for trial in 0..1500 {
        let (tick, word, mut played) =
            (trial * 30, ["WORD(up)", "WORD(down)"][trial as usize % 2], Played::new());
        let mut events = vec![(tick, word)];
        dog.play(&timed(&events)[0], &mut |step, _| real.note(step, &mut played));
        if played[0].1 == "A" && word == "WORD(up)" && trial % 200 < 40 {
            events.extend([(tick + 10, "GOOD"), (tick + 12, "GOOD")]);
            timed(&events[1..]).iter().for_each(|event| dog.play(event, &mut |_, _| {}));
        }
        lines += &sheet(&events, &played);
    }
    let fit = assumed.fit(&lines, options(0, 0.0, Timing::Clock));
    assert_near(fit.weights[0].weight, 30.0, 3.0);
    assert!(fit.weights[0].approximate && fit.lines().concat().contains("approximate"));
    assert!(!assumed.fit("5 WORD(up)\n5 play A", by_machine(5)).weights[0].approximate);
}

#[test]
fn ways_go_through_values_sequences_and_failures() {
    let counting = "State idle:\n if GO then set x = x + 1; play A; goto busy\n\
                    if x >= 3 then play GOAL; stay\nState busy:\n if DONE then goto idle";
    let walking = "if DONE then set x = x + 1; play A; stay\n";
    for (behavior, expected) in [
        (counting, "GO, GO, GO"),
        (&format!("{walking}if GO and x > edge then play GOAL; stay"), "GO"),
        (
            &format!("{walking}if GO then goto 1\nState 1:\n if LURE then play GOAL; stay"),
            "GO, LURE",
        ),
        ("if dist < edge / 2 then play GOAL; stay", "SONAR cm=1"),
        (
            "if SONAR then set x = cm; continue\nif GO and x = 7 then play GOAL; stay",
            "SONAR cm=7, GO",
        ),
        ("if GO then play A; play A; play GOAL; stay", "GO"),
        ("if GO then play A; stay\nif FAILED then play GOAL; stay", "GO, [finish failed]"),
    ] {
        for pet in [Pet::new("", &[behavior]), Pet::bare(behavior)] {
            let route = pet.find("GOAL").route.unwrap_or_else(|| panic!("no way in {behavior}"));
            let events = Vec::from_iter(route.log.iter().map(|timed| timed.event.to_string()));
            assert_eq!(events.join(", "), expected, "{behavior}");
            assert!(
                pet.repeat(&route.moves).iter().any(|(_, action)| action == "GOAL"),
                "{behavior}"
            );
            assert!(route.seed(&pet.dog(), &mut unwatched).is_some(), "{behavior}");
        }
    }
}

#[test]
fn no_way_is_proven_only_where_every_value_was_tried() {
    for (behavior, is_proof) in [
        ("if GO then set x = 1 - x; continue\nif x > 1 then play GOAL; stay", true),
        ("if GO then set x = x + 2; continue\nif x = 7 then play GOAL; stay", false),
        ("if dist * dist < 0 then play GOAL; stay", false),
    ] {
        let finding = Pet::bare(behavior).find("GOAL");
        assert_eq!((finding.route.is_none(), finding.is_proof), (true, is_proof), "{behavior}");
    }
}

#[test]
fn a_gauge_that_the_sheet_contradicts_is_a_guess_after_a_gap_and_else_one_slip() {
    let mood = "[mood]\ntired = { start = 0, toward = 0, per_hour = 0 }";
    let pet =
        Pet::new(mood, &["if GO and tired > 60 then play YAWN; stay\nif GO then play RUN; stay"]);
    let mut events = Vec::from_iter((1..=12).map(|trial| (trial * 100, "GO")));
    let played = Vec::from_iter(events.iter().map(|&(tick, _)| (tick, "YAWN".to_owned())));
    let options = Options { slips: Some(0.03), ..Options::default() };

    let watched = pet.explain(&sheet(&events, &played), options);
    assert!(watched.plausible && !watched.consistent);
    let slips = Vec::from_iter(watched.slips.iter().map(|slip| &slip.probably));
    assert_eq!(slips, ["before YAWN, tired was about 62"]);
    let repeated = pet.repeat(&watched.explanation.unwrap());
    assert_eq!(Vec::from_iter(repeated.iter().map(|(_, action)| action)), ["YAWN"; 12]);

    events.insert(0, (0, "[unseen]"));
    let late = pet.explain(&sheet(&events, &played), options);
    assert!(late.consistent && !late.exact);
}
