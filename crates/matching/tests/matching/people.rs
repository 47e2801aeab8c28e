//! Sheets with a person's mistakes.

use kennel_dog::{Dog, MemoryFiles};
use kennel_ir::{StepKind, Tick};
use kennel_matching::{Fit, Options, SlipKind, Study, Timing, Verdict, unwatched};
use kennel_session::RunSpec;

use crate::simulator::{Dice, Person, SyntheticDog};
use crate::{assert_near, explain, fit, options, study};

const GREETER: &str = "if system(9) then play GROWL; goto 0\nif LOUD then play PERK; goto 0\n\
                       if SCMD_GO then\n [50%] play WAG; goto 0\n [50%] play BARK; goto 0\n";
const DOOR: &str = "State 0:\n if LOUD then play PERK; goto 0\n if JAM then goto 1\n\
                    State 1:\n if LOUD then play HIDE; goto 1";
const MEANINGS: [&str; 5] = ["DONE", "TIMEOVER", "LOUD", "MOVE_OBJ", "never"];

/// Twenty commands, each with its answer, but for the lines that `eighth` gives.
fn commands(eighth: &str) -> String {
    let trial = |number: usize| match number {
        8 => eighth.to_owned(),
        _ => format!("{number}00 SCMD_GO\n{number}04 play {}\n", ["WAG", "BARK"][number % 2]),
    };
    (1..=20).map(trial).collect()
}

fn decided(fit: &Fit) -> Vec<Option<&str>> {
    fit.meanings
        .iter()
        .map(|meaning| meaning.is_decided.then(|| meaning.candidates[0].name()))
        .collect()
}

#[test]
fn each_kind_of_slip_is_named_by_its_line() {
    for (eighth, line, kind, probably) in [
        ("800 SCMD_GO\n804 play GROWL\n", 16, SlipKind::WrongName, "GROWL was "),
        (
            "800 SCMD_GO\n804 play WAG\n850 play GROWL\n",
            17,
            SlipKind::DidNotHappen,
            "GROWL did not",
        ),
        ("804 play WAG\n", 15, SlipKind::UnnotedStimulus, "SCMD_GO came before WAG"),
    ] {
        let verdict = explain(GREETER, &commands(eighth), Options::default());
        assert!(!verdict.consistent && verdict.plausible && !verdict.passes());
        let [slip] = &verdict.slips[..] else { panic!("{:?}", verdict.slips) };
        assert_eq!((slip.line, slip.kind), (line, kind));
        assert!(slip.probably.starts_with(probably), "{slip:?}");
        assert_eq!(verdict.first_failure.unwrap().line, Some(line));
        let lenient = Options { slips: Some(0.03), ..Options::default() };
        assert!(explain(GREETER, &commands(eighth), lenient).passes());
    }
}

#[test]
fn a_mistake_that_is_made_every_time_casts_doubt_on_the_tables() {
    let sheet = commands("")
        + &String::from_iter((30..35).map(|at| format!("{at}00 LOUD\n{at}03 play HOWL\n")));
    let verdict = explain(GREETER, &sheet, Options::default());
    assert!(verdict.doubts[0].starts_with("PERK is noted as HOWL 5 times"));
    assert!(verdict.lines().iter().any(|line| line.contains("system(9), which nothing binds")));
    assert!(explain(GREETER, &commands(""), Options::default()).doubts.is_empty());
}

#[test]
fn close_rows_may_be_out_of_order_unless_a_machine_wrote_them() {
    let pair = "State 0:\n if LOUD then play PERK; goto 1\nState 1:\n timeout 5\n if TIMEOVER then play WAG; goto 2\nState 2:";
    let lock = "State 0:\n if LOUD then goto 1\nState 1:\n if JAM then play WAG; goto 1";
    for (dump, sheet) in [
        (GREETER, "100 play PERK\n110 LOUD"),
        (pair, "100 LOUD\n108 play WAG\n109 play PERK"),
        (lock, "100 JAM\n102 LOUD\n105 play WAG"),
    ] {
        assert!(explain(dump, sheet, Options::default()).consistent, "{sheet}");
        let strict = explain(dump, sheet, options(0, 0.1, Timing::Clock));
        assert!(!strict.consistent && !strict.plausible, "{sheet}");
    }
    let is_in_time = |tick| {
        explain(GREETER, &format!("100 LOUD\n{tick} play PERK"), Options::default()).consistent
    };
    assert!(is_in_time(140) && !is_in_time(141));
}

#[test]
fn after_a_gap_the_dog_is_anywhere_that_it_can_have_gone() {
    let strict = options(0, 0.0, Timing::Clock);
    let is_possible = |sheet| explain(DOOR, sheet, strict).consistent;
    assert!(!is_possible("10 LOUD\n10 play HIDE"));
    assert!(is_possible("0 [unseen]\n10 LOUD\n10 play HIDE"));
    assert!(is_possible("0 [unseen]\n10 play HIDE"));
    assert!(is_possible("10 LOUD\n10 play PERK\n20 [unseen]\n900 LOUD\n900 play HIDE"));
    assert!(!is_possible("5 JAM\n20 [unseen]\n900 LOUD\n900 play PERK"));
    assert!(!is_possible("0 [unseen]\n10 LOUD\n10 play HIDE\n50 LOUD\n50 play PERK"));
    let header = "tick,event,played\n";
    for rows in ["10,LOUD,\n10,[unseen],PERK\n900,LOUD,HIDE", "10,[unseen],HIDE\n900,,HIDE"] {
        assert!(explain(DOOR, &format!("{header}{rows}"), strict).consistent, "{rows}");
    }
    let verdict = explain(DOOR, "0 [unseen]\n10 LOUD\n10 play HIDE", strict);
    assert!(verdict.exact);
    assert_near(verdict.log_likelihood.unwrap().exp(), 0.5, 1e-12);

    let pacer = "if DONE then play STEP; goto 0";
    assert!(
        explain(
            pacer,
            "1 play STEP\n5 [unseen]\n601 play STEP\n621 play STEP\n625 [unseen]\n# kennel: until 900",
            strict
        )
        .consistent
    );
}

#[test]
fn silence_is_no_agreement() {
    let sheet =
        String::from_iter((1..=40).map(|number| format!("{number}00 SCMD_GO\n"))) + "4004 play WAG";
    let verdict = explain(GREETER, &sheet, Options { slips: Some(0.03), ..Options::default() });
    assert!(!verdict.consistent && !verdict.plausible && !verdict.passes());
    assert!(explain(GREETER, &sheet, options(20, 0.95, Timing::Clock)).consistent);
    assert!(!fit(GREETER, &sheet, Options::default()).plausible);
}

#[test]
fn a_sheet_is_plausible_of_its_own_dog_and_of_no_other() {
    let dice = &mut Dice(3);
    let [own, other] = [(); 2].map(|()| SyntheticDog::restless(30, &MEANINGS[..3], dice));
    let sheet = own.sheet(4, Person { leaves: Some(4000), ..Person::USUAL }, dice);
    let bindings = Vec::from_iter((0..3).map(|at| format!("system({at})={}", MEANINGS[at])));
    for (dog, is_plausible) in [(&own, true), (&other, false)] {
        let study = study(&dog.dump(true), &sheet, Options::default(), &bindings).0;
        assert_eq!(kennel_matching::explain(&study, &mut unwatched).plausible, is_plausible);
    }
    let wrong = fit(&other.dump(true), &sheet, Options::default());
    assert!(!wrong.plausible && decided(&wrong) == [None; 3]);
}

#[test]
fn meanings_lengths_the_timeout_and_the_observer_are_fitted_together() {
    let dice = &mut Dice(4);
    let mut dog = SyntheticDog::restless(40, &MEANINGS, dice);
    dog.lengths.fill_with(|| 15 + dice.below(46) as u64);
    dog.timeout = 140;
    let fit = fit(&dog.dump(true), &dog.sheet(20, Person::USUAL, dice), Options::default());
    assert_eq!(decided(&fit), MEANINGS.map(Some));
    assert_near(fit.timeout.unwrap().0 as f64, 140.0, 2.0);
    let is_right = |length: &&kennel_matching::ActionLength| {
        length.ticks.0.abs_diff(dog.lengths[length.action.name()[1..].parse::<usize>().unwrap()])
            <= 5
    };
    let right = fit.lengths.iter().filter(is_right).count();
    assert!(right >= 20 && 5 * right >= 4 * fit.lengths.len(), "{right} of {}", fit.lengths.len());
    assert_near(fit.observer.missed, 0.1, 0.05);
    assert_near(fit.observer.slips, 0.03, 0.025);
    assert_near(fit.observer.lag_ticks.unwrap(), 4.0, 1.5);
}

#[test]
fn a_careless_observer_leads_to_no_wrong_decision() {
    let dice = &mut Dice(5);
    let dog = SyntheticDog::restless(30, &MEANINGS, dice);
    let fit = fit(
        &dog.dump(true),
        &dog.sheet(8, Person { leaves: None, ..Person::CARELESS }, dice),
        Options::default(),
    );
    assert!(
        decided(&fit)
            .iter()
            .zip(MEANINGS)
            .all(|(found, planted)| found.is_none_or(|found| found == planted))
    );
    assert_eq!(fit.meanings[0].candidates[0].name(), "DONE");
}

#[test]
fn no_meaning_rests_on_one_or_two_lines() {
    let dump = "if system(1) then play PERK; goto 0\nif JAM then play YELP; goto 0";
    for options in [Options::default(), options(0, 0.0, Timing::Clock)] {
        for (lines, expected) in [(1, None), (2, None), (5, Some("LOUD"))] {
            let sheet = String::from_iter(
                (1..=lines).map(|at| format!("{at}{at}0 LOUD\n{at}{at}0 play PERK\n")),
            );
            assert_eq!(decided(&fit(dump, &sheet, options)), [expected], "{lines} lines");
        }
    }
    let one_slip = fit(GREETER, &commands("800 SCMD_GO\n804 play GROWL\n"), Options::default());
    assert!(matches!(decided(&one_slip)[..], [None | Some("never")]));
}

#[test]
fn one_length_cannot_tell_done_from_a_timeout_but_two_can() {
    let dump = "State 0:\n if LOUD then play PERK; goto 1\n if JAM then play YELP; goto 1\n\
                State 1:\n if system(1) then play REST; goto 0";
    let trial = |at: usize, is_loud: bool| match is_loud {
        true => {
            format!("{} LOUD\n{} play PERK\n{} play REST\n", at * 300, at * 300 + 3, at * 300 + 103)
        }
        false => {
            format!("{} JAM\n{} play YELP\n{} play REST\n", at * 300, at * 300 + 3, at * 300 + 48)
        }
    };
    let alike =
        fit(dump, &String::from_iter((1..20).map(|at| trial(at, true))), Options::default());
    assert_eq!(
        Vec::from_iter(alike.meanings[0].allowed().iter().map(|it| it.name())),
        ["TIMEOVER", "DONE"]
    );
    let unlike =
        fit(dump, &String::from_iter((1..20).map(|at| trial(at, at % 2 == 0))), Options::default());
    assert_eq!(decided(&unlike), [Some("DONE")]);
    assert_eq!(Vec::from_iter(unlike.lengths.iter().map(|length| length.ticks.0)), [100, 45]);
}

#[test]
fn conditions_that_could_change_places_are_not_decided() {
    let dump = "if system(1) then play PERK; goto 0\nif system(2) then play PERK; goto 0";
    let sheet = String::from_iter(
        (1..20).map(|at| format!("{} LOUD\n{} play PERK\n", at * at * 50, at * at * 50)),
    );
    assert_eq!(decided(&fit(dump, &sheet, Options::default())), [None; 2]);
}

#[test]
fn a_failure_gives_what_was_learned_before_it() {
    let mut sheet =
        String::from_iter((1..=6).map(|at| format!("{at}{at}0 JAM\n{at}{at}0 play GROWL\n")));
    sheet += "700 SCMD_GO\n700 play WAG\n720 SCMD_GO\n720 play ROLL\n";
    let fit = fit(GREETER, &sheet, options(0, 0.0, Timing::Clock));
    assert_eq!((fit.plausible, fit.first_failure.as_ref().unwrap().line), (false, Some(16)));
    assert_eq!((fit.meanings[0].candidates[0].name(), fit.meanings[0].is_decided), ("JAM", false));
    assert_eq!(fit.weights[0].draws, 1.0);
}

/// A built-in dog of ten files, watched for some minutes.
fn whole_dog(minutes: u64, person: Person, options: Options) -> Verdict {
    let mut spec = RunSpec::default();
    (spec.personality, spec.logs) = (Some("rumble-child".into()), vec!["seen.log".into()]);
    let mut dog: Dog = spec.load(&MemoryFiles::default(), RunSpec::open_pack).unwrap().dog;
    let (dice, end, mut played) = (&mut Dice(6), person.arrives + minutes * 600, Vec::new());
    let names = ["PAT", "BALL", "BALL_LOST", "LOUD", "HIT"];
    let events = Vec::from_iter(
        (1..end / 250).map(|at| (at * 250 + dice.below(100) as u64, names[dice.below(5)])),
    );
    let mut watch = |step: &kennel_ir::Step, _: &_| {
        if let StepKind::ActionBegan { action, .. } = step.kind {
            played.push((step.tick.0, action.to_string()));
        }
    };
    dog.reseed(6);
    for (tick, event) in &events {
        dog.advance(Tick(*tick), &mut watch);
        dog.send(&kennel_dog::parse_event(event).unwrap(), &mut watch);
    }
    dog.advance(Tick(end), &mut watch);
    let files = MemoryFiles::from_iter([("seen.log", &*person.sheet(&events, &played, dice))]);
    kennel_matching::explain(&Study::open(&spec, &files, options).unwrap(), &mut unwatched)
}

#[test]
fn a_whole_dog_is_followed_through_late_notes_and_says_that_a_gap_is_approximate() {
    let options = Options { max_runs: 1000, ..Options::default() };
    assert!(whole_dog(1, Person::CAREFUL, options).consistent);
    let late = whole_dog(1, Person { arrives: 1500, ..Person::CAREFUL }, options);
    assert!(late.plausible && !late.exact);
    assert!(late.lines().iter().any(|line| line.contains("approximate")));
}

#[test]
fn no_test_is_suggested_that_an_earlier_pattern_always_takes() {
    let dump = "if SCMD_GO then play WAG; goto 0\nif system(9) then play GROWL; goto 0";
    let sheet = String::from_iter((1..9).map(|at| format!("{at}00 SCMD_GO\n{at}04 play WAG\n")));
    let advice = fit(dump, &sheet, Options::default()).meanings[0].advice.join("\n");
    assert!(advice.contains("whether it is SCMD_GO") && !advice.contains("Try"), "{advice}");
}
