//! First tables, from synthetic sheets whose rules are known.

use std::fmt::Write;

use kennel_dog::MemoryFiles;
use kennel_matching::{Draft, Options, unwatched};
use kennel_session::RunSpec;

use crate::assert_near;
use crate::simulator::{Dice, Person, SyntheticDog};

/// Each log is a session.
fn draft(logs: &[String]) -> Draft {
    draft_with(logs, &[])
}

fn draft_with(logs: &[String], rules: &[&str]) -> Draft {
    let names = Vec::from_iter((0..logs.len()).map(|number| format!("{number}.log")));
    let files =
        MemoryFiles::from_iter(names.iter().zip(logs).map(|(name, log)| (&name[..], &log[..])));
    let mut spec = RunSpec { logs: names.iter().map(Into::into).collect(), ..RunSpec::default() };
    rules.iter().for_each(|rule| spec.reading.set("map", rule).unwrap());
    let options = Options { each: true, ..Options::default() };
    kennel_matching::draft(&spec, &files, options, &mut unwatched).unwrap()
}

#[track_caller]
fn assert_plays_as_seen(draft: &Draft) {
    for count in &draft.actions {
        assert_near(count.played, count.seen as f64, 0.1 * count.seen as f64 + 2.0);
    }
}

#[test]
fn answers_and_what_follows_them_get_few_states() {
    let dice = &mut Dice(1);
    let session = |_| {
        let mut log = String::new();
        for tick in (100..6000).step_by(300) {
            let answer = if dice.happens(0.75) { "bow" } else { "spin" };
            writeln!(log, "{tick} SCMD_GO\n{} play {answer}", tick + 4).unwrap();
            log.extend((answer == "spin").then(|| format!("{} play shake off\n", tick + 60)));
            writeln!(log, "{} VIBRATION", tick + 70 + dice.below(200)).unwrap();
        }
        log
    };
    let draft = draft(&Vec::from_iter((0..10).map(session)));
    assert_eq!(draft.states, 2, "{}", draft.text);
    for part in
        ["State after_spin:\n    timeout 6s\n", "play shakeoff; goto idle", "after VIBRATION."]
    {
        assert!(draft.text.contains(part), "{}", draft.text);
    }
    assert_plays_as_seen(&draft);
    let held_out = draft.held_out.unwrap();
    assert!(held_out.by_session && held_out.draft.bits < held_out.frequencies.bits - 0.5);
}

#[test]
fn what_comes_only_in_a_trial_has_a_state_that_outlasts_other_stimuli() {
    let dice = &mut Dice(2);
    let session = |_| {
        let mut log = String::new();
        for tick in 1..12_000 {
            let is_trial = tick % 1200 >= 600;
            let row = match tick % 1200 {
                600 => "BALL".to_owned(),
                0 => "BALL_LOST".to_owned(),
                _ if tick % 170 == 0 => format!("LOUD\n{tick} play PERK"),
                _ if !dice.happens(if is_trial { 0.02 } else { 0.004 }) => continue,
                _ => format!(
                    "play {}",
                    if is_trial { ["KICK", "CHASE"][dice.below(2)] } else { "YAWN" }
                ),
            };
            writeln!(log, "{tick} {row}").unwrap();
        }
        log
    };
    let draft = draft(&Vec::from_iter((0..4).map(session)));
    assert!(draft.states <= 4 && draft.text.contains("State during_ball:"), "{}", draft.text);
    assert_plays_as_seen(&draft);
    let held_out = draft.held_out.unwrap();
    assert!(held_out.draft.right > held_out.frequencies.right + 0.2, "{held_out:?}");
}

#[test]
fn a_dog_of_many_states_is_summed_up_in_few() {
    let dice = &mut Dice(3);
    let dog = SyntheticDog::restless(100, &["DONE", "TIMEOVER", "LOUD"], dice);
    let draft = draft(&[dog.sheet(30, Person::USUAL, dice)]);
    assert!(draft.states < 30, "{}", draft.text);
    assert_plays_as_seen(&draft);
    assert!(!draft.held_out.unwrap().by_session);
}

#[test]
fn one_line_is_enough_for_a_file() {
    let draft = draft(&["10 play *".to_owned()]);
    assert!(draft.text.contains("play SOMETHING;") && draft.held_out.is_none(), "{}", draft.text);
}

#[test]
fn an_unknown_name_is_an_action_only_where_nothing_tells_it_from_a_stimulus() {
    let boris = "Subject,Behavior,Behavior type,Time\n";
    for (header, trial, rules, actions) in [
        ("tick,event,played\n", "@0,WHISTLE,come\n", &[][..], 1),
        ("", "@0 WHISTLE\n@5 play come\n", &[], 1),
        ("", "{\"tick\":@0,\"event\":\"WHISTLE\"}\n{\"tick\":@5,\"played\":\"come\"}\n", &[], 1),
        ("", "@0 horn\n@5 come\n", &["horn=WHISTLE"], 1),
        ("", "@0 WHISTLE\n@5 come\n", &[], 2),
        (boris, "a,horn,POINT,@0\na,come,POINT,@1\n", &["horn=WHISTLE"], 1),
        (boris, "a,sniff,POINT,@0\na,play bow,POINT,@1\n", &[], 2),
    ] {
        let rows = (1..9).map(|at| trial.replace('@', &(at * 30 + at * at).to_string()));
        let draft = draft_with(&[header.to_owned() + &String::from_iter(rows)], rules);
        let found = (draft.actions.len(), draft.own_events.len());
        assert_eq!(found, (actions, 2 - actions), "{trial}{}", draft.text);
    }
}
