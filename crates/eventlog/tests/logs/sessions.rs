//! Sessions, and what a dog was seen to do in them.

use kennel_eventlog::{Options, Session, Unseen};
use kennel_ir::{Action, Tick};

use crate::{flagged, input, read, read_all, read_as};

const TWO_DAYS: &str =
    "day,time,event\nmon,14:00:00,BALL\ntue,09:00:00,PAT\ntue,09:00:01,HIT\nmon,14:00:02,LOUD\n";

fn sessions(log: &str, options: &Options) -> Vec<Session> {
    let (sessions, warnings) = Session::read_all([input(log)], options).unwrap();
    assert!(warnings.is_empty(), "{warnings}");
    sessions
}

fn seen(log: &str, flags: &str) -> String {
    let mut options = flagged(flags);
    options.lexicon.actions = ["BOW", "SPIN", "TAIL_WAG"].map(Action::new).into();
    let observations = sessions(log, &options).remove(0).observations;
    Vec::from_iter(observations.iter().map(|it| format!("{} {}", it.tick.0, it.action))).join("; ")
}

#[test]
fn sessions_are_never_blended() {
    for flags in ["session-column day", "session-column day; sort"] {
        let refused = read_as(TWO_DAYS, flags);
        assert_eq!(refused.fails("`mon`, `tue`").fails("--where day=mon").events, "");
    }
    read_as(TWO_DAYS, "session-column day; where day=tue").is("0 PAT; 10 HIT");
    read_as("session,tick,event\n1,5,PAT\n2,3,HIT\n", "sort").fails("--where session=1");
    let files = ["day,tick,event\nmon,1,PAT\n", "day,tick,event\ntue,2,PAT\n"];
    read_all(files.map(input), &flagged("session-column day")).fails("`mon`, `tue`");
    let late = format!("day,tick,event\n{}tue,1,PAT\nwed,1,PAT\n", "mon,7,PAT\n".repeat(20_000));
    read_as(late, "session-column day").fails("`mon`, `tue`, `wed`");
}

#[test]
fn time_that_starts_again_is_no_case_for_sorting() {
    for log in [
        "1 PAT\n50 HIT\n2 PAT\n",
        "session,tick,event\n1,50,PAT\n2,20,HIT\n",
        "tick,event\n5,PAT\ntick,event\n3,HIT\n",
    ] {
        assert!(!read(log).fails("--session-column").error.contains("--sort"));
    }
    read("1 BALL\n50 BALL_LOST\n2 PAT\n").fails("--sort");
}

#[test]
fn each_session_is_a_run_from_its_own_start() {
    let found = sessions(TWO_DAYS, &flagged("session-column day")).into_iter().map(|session| {
        let rows = session.events.iter().zip(&session.event_lines);
        let rows = Vec::from_iter(rows.map(|(event, (_, line))| format!("{line}: {event}")));
        format!("{} {}", session.name.unwrap(), rows.join(", "))
    });
    assert_eq!(Vec::from_iter(found), ["mon 2: 0 BALL, 5: 20 LOUD", "tue 3: 0 PAT, 4: 10 HIT"]);
}

#[test]
fn one_column_may_hold_stimuli_and_responses() {
    let sheet = "tick,event,status\n1,PAT,point\n2,bow,start\n5,bow,stop\n6,tail wag,point\n7,twirl,point\n";
    assert_eq!(seen(sheet, "map twirl=play SPIN"), "2 bow; 6 tail_wag; 7 SPIN");
    assert_eq!(seen(sheet, "map twirl=SPIN; map bow="), "6 tail_wag; 7 SPIN");
}

#[test]
fn the_stop_of_an_action_is_no_second_observation() {
    assert_eq!(seen("tick,played,status\n2,BOW,start\n5,BOW,stop\n", ""), "2 BOW");
    assert_eq!(seen("2 play BOW start\n5 play BOW stop\n", ""), "2 BOW");
    assert_eq!(seen("tick,event,state,played\n1,BALL,on,\n5,BALL,off,BOW\n", ""), "5 BOW");
    for (rows, once) in [
        ("1,BALL,start,BOW\n5,BALL,stop,BOW\n", "1 BOW"),
        ("1,,start,BOW\n5,BALL,stop,BOW\n", "1 BOW"),
        ("1,BALL,on,BOW\n2,BALL,off,SPIN\n3,BALL,on,\n4,BALL,off,BOW\n", "1 BOW; 2 SPIN; 4 BOW"),
    ] {
        assert_eq!(seen(&format!("tick,event,state,played\n{rows}"), ""), once);
    }
}

#[test]
fn a_coarse_label_has_several_meanings() {
    let options = flagged("map tail=play WAG|BTAIL*; map sit=SCMD_SIT");
    let observations =
        &sessions("tick,event,played\n1,sit,sit\n2,,tail\n", &options)[0].observations;
    let fits = |at: usize, name| observations[at].patterns().iter().any(|it| it.matches(name));
    assert_eq!(
        [fits(0, "SIT"), fits(1, "WAG"), fits(1, "BTAIL_2"), fits(1, "BOW")],
        [true, true, true, false]
    );
}

#[test]
fn nobody_watched_until_the_next_row() {
    let sheet =
        "tick,event,played\n0,[unseen],\n4,,BOW\n5,PAT,\n6,[unseen],\n9,HIT,\n12,[unseen],\n";
    let unseen = |from, to: Option<u64>, line| Unseen {
        from: Tick(from),
        to: to.map(Tick),
        is_first_row: from == 0,
        line,
    };
    assert_eq!(
        sessions(sheet, &flagged(""))[0].unseen,
        [unseen(0, Some(4), 2), unseen(6, Some(9), 5), unseen(12, None, 7)]
    );
    read(sheet).is("5 PAT; 9 HIT");
}
