//! Weights stay with their arcs through edits and evolutions.

use kennel_ir::Tick;
use kennel_learning::{SavedTraining, Trainer};

use crate::pupil::{ADULT, Pupil, TRICKS, settings, tables};
use crate::through_toml;

const YARD: &str = "State yard:
    if WHISTLE then
        [20%] play FLAP; stay
        [50%] play STARE; stay
        [30%] play HOP; stay\n";

/// With its first arc at 70%.
fn trained(text: &str) -> Pupil {
    let mut pupil = Pupil::new(text);
    let line = pupil.tables.arcs().next().unwrap().span.line;
    pupil.trainer.set(&pupil.tables, &format!("b_demo:{line}"), "70", Tick::ZERO).unwrap();
    pupil
}

fn set_aside(pupil: &Pupil) -> Vec<String> {
    let all = pupil.trainer.set_aside();
    all.iter().map(|weight| format!("{weight} {:?}", weight.reason)).collect()
}

#[test]
fn moved_arcs_keep_their_weights() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.train(0, "PAT", 1);
    let arcs = "[20%] play NEW; goto 0\n[50%] play SPIN; goto 0\n[50%] play BOW; goto 7";
    let edited = pupil.edited(&format!("if JAM then goto 0\nif SCMD_GO then\n{arcs}"));
    assert_eq!(edited.percents(), [100.0, 20.0, 45.0, 55.0]);
}

#[test]
fn an_arc_is_told_from_a_new_one_that_begins_with_its_action() {
    let pupil = trained(YARD);
    for twin in ["play FLAP; play HOP; stay", "play FLAP; continue"] {
        let edited = pupil.edited(&YARD.replace("[20%]", &format!("[20%] {twin}\n[20%]")));
        let percents = edited.percents();
        assert!(
            set_aside(&edited).is_empty() && percents[0] == 20.0 && percents[1] > 60.0,
            "{twin}"
        );
    }
    let lengthened = pupil.edited(&YARD.replace("play FLAP;", "play FLAP; play HOP;"));
    assert_eq!(lengthened.percents(), pupil.percents());
}

#[test]
fn a_new_total_is_shared_in_the_old_proportions_until_the_old_one_is_back() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.train(0, "PAT", 1);
    let arcs = "[25%] play BOW; goto 0\n[25%] play SPIN; goto 0\n[50%] goto 0";
    let edited = pupil.edited(&format!("if SCMD_GO then\n{arcs}"));
    assert_eq!(edited.percents(), [27.44, 22.56, 50.0]);
    assert_eq!(edited.edited(TRICKS).percents(), pupil.percents());
}

#[test]
fn a_weight_without_a_place_is_set_aside_and_returns() {
    let pupil = trained(YARD);
    for (from, to, count) in [("FLAP", "FLPA", 1), ("WHISTLE", "WHISTEL", 3), ("20%", "0%", 1)] {
        let slip = YARD.replace(from, to);
        let edited = pupil.edited(&slip).edited(&slip);
        let aside = set_aside(&edited);
        assert_eq!(aside[0], "b_demo, state yard, if WHISTLE: play FLAP; goto yard (70%) Gone");
        assert_eq!(aside.len(), count);
        let mended = edited.edited(YARD);
        assert_eq!((mended.percents(), set_aside(&mended)), (pupil.percents(), vec![]), "{to}");
    }
}

#[test]
fn a_weight_returns_whole_among_arcs_that_were_trained_meanwhile() {
    let mut edited = trained(YARD).edited(&YARD.replace("FLAP", "FLPA"));
    edited.trainer.set(&edited.tables, "HOP", "90", Tick(10)).unwrap();
    let weights = edited.edited(YARD).percents();
    assert!(weights[0] > 69.0 && weights[2] > 25.0, "{weights:?}");
}

#[test]
fn the_weights_of_a_missing_file_return_with_it() {
    let pupil = trained(YARD);
    let without = pupil.moved_to(tables(&[("b_other", YARD)]));
    assert_eq!(without.percents(), [20.0, 50.0, 30.0]);
    assert!(set_aside(&without)[0].ends_with("(70%) NoFile"));
    assert_eq!(without.edited(&YARD.replace("yard", "garden")).percents(), pupil.percents());
}

#[test]
fn a_weight_does_not_go_to_a_lookalike() {
    let (coop, untrained) = (YARD.replace("yard", "coop"), [20.0, 50.0, 30.0]);
    let pupil = trained(&format!("{YARD}{coop}"));
    let without = pupil.edited(&coop).edited(&coop);
    assert_eq!(without.percents(), untrained);
    assert_eq!(without.edited(&format!("{YARD}{coop}")).percents(), pupil.percents());

    let both_renamed = pupil.edited(&format!("{YARD}{coop}").replace("State ", "State old_"));
    assert_eq!(both_renamed.percents(), [untrained, untrained].concat());
    assert!(set_aside(&both_renamed)[0].ends_with("(70%) Unclear"));
}

#[test]
fn of_two_equal_arcs_that_come_to_differ_neither_gets_the_weight() {
    let twins = "if WHISTLE then\n[50%] play FLAP; stay\n[50%] play FLAP; stay";
    let pupil = trained(twins);
    assert_eq!(pupil.edited(&twins.replace("stay", "goto 4")).percents(), [70.0, 30.0]);
    let edited = pupil.edited(&twins.replacen("play", "if BALL then play", 1));
    assert_eq!((edited.percents(), set_aside(&edited).len()), (vec![50.0, 50.0], 2));
}

#[test]
fn a_guard_that_may_be_new_or_retuned_decides_nothing() {
    let text = |arcs: &str| format!("if WHISTLE then\n{arcs}[50%] play STARE; stay");
    let guarded = |least: u8| format!("[25%] if joy > {least} then play FLAP; stay\n");
    let pupil = trained(&text(&format!("[25%] play FLAP; stay\n{}", guarded(1))));
    assert_eq!(set_aside(&pupil.edited(&text(&guarded(9)))).len(), 2);
}

#[test]
fn a_guard_that_is_retuned_to_what_another_was_swaps_no_weights() {
    let arc = |least: u8| format!("[50%] if joy > {least} then play EAT; stay\n");
    let arcs = |first, second| format!("if LOUD then\n{}{}", arc(first), arc(second));
    let pupil = trained(&arcs(5, 2));
    let edited = pupil.edited(&arcs(8, 5)).edited(&arcs(8, 5));
    assert_eq!((edited.percents(), set_aside(&edited).len()), (vec![50.0, 50.0], 2));
    assert_eq!(edited.edited(&arcs(5, 2)).percents(), pupil.percents());
}

#[test]
fn a_pattern_keeps_its_weights_when_it_takes_the_guard_of_a_deleted_one() {
    let pattern =
        |guard: &str| format!("if LOUD{guard} then\n[50%] play EAT; stay\n[50%] play TOSS; stay\n");
    let mut pupil = trained(&(pattern(" and BALL") + &pattern("")));
    pupil.trainer.set(&pupil.tables, "b_demo:5", "20", Tick::ZERO).unwrap();
    assert_eq!(pupil.edited(&pattern("")).edited(&pattern(" and BALL")).percents(), [20.0, 80.0]);
    let swapped = pupil.edited(&(pattern(" and BALL and FAV") + &pattern(" and BALL")));
    assert_eq!(set_aside(&swapped).len(), 4);
}

#[test]
fn renumbering_does_not_pass_a_weight_to_the_next_target() {
    let text = |first: u32| {
        let second = first + 1;
        format!(
            "if DONE then\n[50%] goto {first}\n[50%] goto {second}\nState {first}:\nif PAT then goto 0\nState {second}:\nif HIT then goto 0"
        )
    };
    let pupil = trained(&text(2));
    assert_eq!(pupil.edited(&text(7)).percents()[..2], [70.0, 30.0]);
    assert_ne!(pupil.edited(&text(1)).percents()[1], 70.0);
}

#[test]
fn one_lesson_in_a_crowded_file_saves_one_pattern() {
    let state =
        |id| format!("State {id}:\nif PAT then\n[50%] play A; goto 0\n[50%] play B; goto 0\n");
    let text = String::from_iter((0..1500).map(state));
    let pupil = trained(&text);
    let saved = toml::to_string(&pupil.trainer.save(&pupil.tables, Tick::ZERO)).unwrap();
    assert_eq!(saved.matches("[[patterns]]").count(), 1);
    assert_eq!(pupil.edited(&text.replace("PAT", "PAT and BALL")).percents(), pupil.percents());
}

#[test]
fn the_limit_drops_what_was_trained_longest_ago() {
    let mut pupil = Pupil::new(TRICKS);
    pupil.trainer.set(&pupil.tables, "YAWN", "60", Tick(1)).unwrap();
    pupil.trainer.set(&pupil.tables, "BOW", "70", Tick(2)).unwrap();
    let mut edited = pupil.edited(YARD);
    assert_eq!(edited.trainer.limit_set_aside(2), 2);
    assert_eq!(edited.edited(TRICKS).percents()[..4], [70.0, 30.0, 50.0, 50.0]);
}

#[test]
fn a_weight_that_is_known_only_by_name_follows_within_its_pattern() {
    let saved: SavedTraining = toml::from_str(
        r#"tick = 0
        running_ticks = 0
        power = "running"
        [[patterns]]
        file = "b_demo"
        state = 0
        condition = "PAT"
        trained_at = 0
        arcs = [
            { action = "A", goto = 0, trained = 10 },
            { action = "A", goto = 0, repeat = 1, trained = 70 },
            { action = "B", goto = 0, trained = 20 },
        ]"#,
    )
    .unwrap();
    let arcs = "[30%] play B; goto 5\n[30%] if BALL then play A; goto 0\n[40%] play A; goto 0";
    let mut pupil = Pupil::new(&format!("if PAT then\n{arcs}"));
    pupil.trainer = Trainer::restore(&pupil.tables, settings(), ADULT, &saved);
    assert_eq!(pupil.percents(), [20.0, 10.0, 70.0]);
}

#[test]
fn the_files_of_an_earlier_personality_keep_their_weights() {
    let first = tables(&[("b_stays", TRICKS), ("b_leaves", TRICKS)]);
    let second = tables(&[("b_comes", TRICKS), ("b_stays", TRICKS)]);
    let mut pupil = Pupil::of(first.clone(), settings(), ADULT);
    pupil.train(0, "HIT", 1);
    pupil.train(7, "PAT", 1);
    pupil.trainer.swap(&first, &second, ADULT, Tick(10));
    assert_eq!([pupil.percents()[0], pupil.percents()[7]], [50.0, 45.0]);

    let saved = through_toml(&pupil.trainer.save(&second, Tick(10)));
    pupil.trainer = Trainer::restore(&second, settings(), ADULT, &saved);
    assert_eq!(pupil.trainer.set_aside(), []);
    pupil.trainer.swap(&second, &first, ADULT, Tick(10));
    assert_eq!([pupil.percents()[0], pupil.percents()[7]], [45.0, 55.0]);
}

#[test]
fn an_arc_keeps_its_gain_when_another_is_replaced() {
    let pair = "if WHISTLE then\n[50%] play FLAP; stay\n[50%] play HOP; stay";
    for text in [pair, YARD] {
        let (pupil, slip) = (trained(text), text.replace("HOP", "SKIP"));
        let mut edited = pupil.edited(&slip).edited(&slip);
        assert_eq!((edited.percents(), set_aside(&edited).len()), (pupil.percents(), 1));
        let undone = edited.edited(text);
        assert_eq!((undone.percents(), set_aside(&undone)), (pupil.percents(), vec![]));
        edited.trainer.drop_set_aside(|_| true);
        assert_eq!(edited.edited(&slip).percents(), pupil.percents());
    }
    assert_eq!(trained(pair).edited(&pair.replace("FLAP", "PECK")).percents(), [50.0, 50.0]);
}

#[test]
fn blanks_among_arguments_make_no_other_action() {
    let pupil = trained(&YARD.replace("FLAP", "WALK(2, fast)"));
    let edited = pupil.edited(&YARD.replace("FLAP", "WALK(2,fast)"));
    assert_eq!((edited.percents(), set_aside(&edited)), (pupil.percents(), vec![]));
}

#[test]
fn a_words_weights_follow_to_a_pattern_that_names_it_and_back() {
    let pattern =
        |word| format!("if WORD({word}) then\n[50%] play SIT; stay\n[50%] play BEG; stay\n");
    let (general, named) = (pattern("*"), pattern("platz") + &pattern("*"));
    let mut pupil = Pupil::new(&general);
    pupil.trainer.set(&pupil.tables, "WORD(platz).SIT", "70", Tick::ZERO).unwrap();
    let of_words =
        |pupil: &Pupil| Vec::from_iter(pupil.trainer.words().map(|(_, all)| all[0].percent()));

    let mut edited = pupil.edited(&named).edited(&named);
    assert_eq!((edited.percents(), of_words(&edited)), (vec![70.0, 30.0, 50.0, 50.0], vec![]));
    edited.trainer.set(&edited.tables, "WORD(platz).SIT", "60", Tick(10)).unwrap();
    assert_eq!(edited.percents(), [60.0, 40.0, 50.0, 50.0]);
    let undone = edited.edited(&general);
    assert_eq!((of_words(&undone), set_aside(&undone)), (vec![60.0], vec![]));

    let fixed = format!("if WORD(platz) then play SIT; stay\n{general}");
    let hidden = pupil.edited(&fixed).edited(&fixed);
    assert_eq!(set_aside(&hidden).len(), 2);
    assert_eq!(of_words(&hidden.edited(&general)), [70.0]);
}
