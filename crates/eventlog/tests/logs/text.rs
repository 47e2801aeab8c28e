use kennel_eventlog::parse_event;
use kennel_ir::Trigger;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{options, read, read_with};

#[test]
fn spellings_of_one_log() {
    for log in [
        "12 PAT\n45 BALL size=320\n",
        "# time event\n\n  12\tpat // gently\n45   Ball  Size = 320 # close",
        "12\u{a0}PAT\r45\u{a0}BALL\u{a0}size=320\r\x1a",
        "１２\u{3000}ＰＡＴ\n45 BALL size＝３２０\n",
        "1.2 s PAT\n4,5s BALL size=320,0\n",
        "[00:00:01.2] PAT\n00:00:04.5: BALL size=320\n",
        "seconds event fields\n1.2 PAT\n4.5 BALL size=320\n",
        "12\tPAT\n45 BALL size=320\n",
    ] {
        read(log).is("12 PAT; 45 BALL size=320");
    }
}

#[test]
fn an_argument_may_hold_what_would_end_a_name() {
    read("1 tracking ( ball , #2 ) x=1").is("1 TRACKING(BALL,#2) x=1");
}

#[test]
fn delimiters_in_the_first_line_do_not_make_a_table() {
    read("1 WHISTLE # loud, pat\n").warns("1 WHISTLE", "unknown event");
    read("1 SEEN(a,ball,b)\n").warns("1 SEEN(A,BALL,B)", "unknown event");
    read("1 ENT|Y\n").warns("1 ENT|Y", "unknown event");
}

#[test]
fn a_bad_line_is_shown_after_the_events_before_it() {
    let outcome = read("1 PAT\n2 HIT\n3 BALL size=big\n4 PAT\n");
    assert_eq!(outcome.events, "1 PAT; 2 HIT");
    outcome.fails("log:3:13").fails("3 BALL size=big").fails("not a number");
}

#[test]
fn what_is_no_event_is_refused() {
    for (log, words) in [
        ("12\n", "the event is missing"),
        ("oops PAT\n5 HIT\n", "log:1:1"),
        ("1 5 PAT\n", "`5` stands where the event should"),
        ("1 PAT HIT\n", "`HIT` is not a field"),
        ("1 BALL x=1 X=2\n", "given twice"),
        ("1 BALL x=inf\n", "not a number"),
        ("1 BALL x=1,200\n", "--decimal-mark"),
        ("1 TOUCH ms=-5\n", "negative"),
        ("1 SCMD_*\n", "not an event name"),
    ] {
        read(log).fails(words);
    }
}

#[test]
fn control_characters_are_never_printed() {
    let outcome = read("1 P\x1b[2JAT\n");
    assert!(!outcome.fails("log:1").error.contains('\x1b'));
}

#[test]
fn an_unknown_name_gets_one_warning_unless_a_file_waits_for_it() {
    let log = "1 PATT\n2 patt(2)\n3 WHISTLE(HIGH)\n4 SCMD_ANY\n";
    let outcome = read_with(
        log,
        &options(|o| {
            o.lexicon.vocabulary = o.lexicon.vocabulary.using([Trigger::new("WHISTLE")]).into()
        }),
    );
    outcome.warns("1 PATT; 2 PATT(2); 3 WHISTLE(HIGH); 4 SCMD_ANY", "did you mean PAT?");
    assert_eq!(outcome.warnings.matches("warning").count(), 1);
}

#[test]
fn renaming_comes_before_touches_are_classified() {
    let renamed = options(|o| {
        for rule in ["Head Touch = TOUCH", "7=LOUD", "seen -> TRACKING", "PAT=HIT", "HIT=PAT"] {
            o.set("map", rule).unwrap();
        }
    });
    read_with("1 head touch ms=700\n2 7\n3 seen(ball)\n4 PAT\n5 HIT\n", &renamed)
        .is("1 PAT ms=700; 2 LOUD; 3 TRACKING(BALL); 4 HIT; 5 PAT");
}

#[test]
fn a_typed_event_has_no_time() {
    assert_eq!(parse_event(" touch ms=50 # raw").unwrap().to_string(), "TOUCH ms=50");
    assert!(parse_event("12 PAT").is_err() && parse_event("").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// A space at the start of a line keeps it off the short cut.
    #[test]
    fn the_short_cut_changes_nothing(
        steps in prop::collection::vec(
            (prop_oneof![9 => -1..200i64, 1 => 0..320_000_000i64], "( |\t|   )", "(PAT|pat |NEAR_OBJ_LOST|BALL size=[12]|TOUCH ms=5|s HIT|10:00 HIT|X # é)"),
            0..60,
        )
    ) {
        let log = |indent: &str| {
            let mut tick = 10;
            let lines = steps.iter().map(|(step, space, event)| {
                tick += step;
                format!("{indent}{tick}{space}{event}\n")
            });
            let outcome = read(format!("0 PAT\n{}", lines.collect::<String>()));
            (outcome.events, outcome.error.lines().next().map(str::to_owned))
        };
        prop_assert_eq!(log(""), log(" "));
    }
}
