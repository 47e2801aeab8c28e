//! How files combine: one body, modes, power, posture, mood and battery.

use kennel_dog::{Disk, Dog, Options, Pack, Repertoire};
use kennel_eventlog::{Input, Log};
use kennel_ir::{Ending, Origin, Outcome, Step, StepKind, Tick};

/// Two files, `b_hi` above `b_lo`, in place of the newborn's.
const MANIFEST: &str = r#"
levels = "events"

[battery]

[personalities.newborn]
files = ["b_hi", "b_lo"]
mood.joy = { start = 50, toward = 20, per_hour = 3600 }

[roles]
b_hi = { priority = 2 }
b_lo = { priority = 1, modes = ["autonomous"] }

[feelings]
SCMD_GLAD = { joy = 80 }

[actions]
"t_*" = { ticks = 30 }
"t_*_DOWN" = { posture = "SLP" }
T_FLOP = { ticks = 5, ends = "SLP" }
T_GET_UP = { ticks = 5, raises = "RISE" }
T_LIMP = { body = false, mode = "limp" }
T_WAKE = { body = false, mode = "autonomous" }
T_ECHO = { body = false, raises = "JAM" }
"#;

fn dog(high: &str, low: &str, settings: &[&str]) -> Dog {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("pack.toml", MANIFEST), ("b_hi", high), ("b_lo", low)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options = Options {
        settings: settings.iter().map(|setting| setting.parse().unwrap()).collect(),
        ..Options::default()
    };
    Dog::new(&Pack::load(&Disk, folder.path(), &options).unwrap(), None, None, 0).unwrap()
}

fn brief(step: &Step, repertoire: &Repertoire) -> Option<String> {
    let what = match step.kind.clone() {
        StepKind::Transition(it) => {
            let action = match (it.action, it.outcome) {
                (None, _) => String::new(),
                (Some(action), Outcome::Played { .. }) => format!(" {action}"),
                (Some(action), _) => format!(" no {action}"),
            };
            format!(
                "{} {}>{}{action}",
                &repertoire.tables().file(it.file).name.name()[2..],
                it.event,
                it.to
            )
        }
        StepKind::ActionEnded { action, ending, .. } if ending != Ending::Finished => {
            format!("{action} {ending}")
        }
        StepKind::Sensed { event, origin: Origin::Body, .. } => event.to_string(),
        StepKind::Mode { to, .. } => to.to_string(),
        StepKind::Power { to, .. } => to.to_string(),
        _ => return None,
    };
    Some(format!("{} {what}", step.tick.0))
}

/// Plays `5 PAT, 9 HIT` and on to `until`, and tells what happened.
fn play(dog: &mut Dog, log: &str, until: u64) -> String {
    let text = std::io::Cursor::new(log.replace(", ", "\n"));
    let mut told = Vec::new();
    let mut tell = |step: &Step, repertoire: &Repertoire| told.extend(brief(step, repertoire));
    for event in Log::open([Input::new("log", text)], Default::default()).unwrap() {
        dog.play(&event.unwrap(), &mut tell);
    }
    dog.advance(Tick(until), &mut tell);
    told.join(", ")
}

#[track_caller]
fn check(high: &str, low: &str, log: &str, expected: &str) {
    assert_eq!(
        play(&mut dog(&format!("0:\n{high}"), &format!("0:\n{low}"), &[]), log, 300),
        expected
    );
}

const ON_PAT: &str = "if PAT then play T_A; goto 1\n1:\nif DONE then goto 2";
const ON_HIT: &str = "if HIT then play T_B; goto 1\n1:\nif DONE then goto 2";

#[test]
fn a_higher_file_takes_the_body_and_the_lower_still_gets_its_done() {
    let expected = "0 lo HIT>1 T_B, 5 T_B cut, 5 hi PAT>1 T_A, 30 lo DONE>2, 35 hi DONE>2";
    check(ON_PAT, ON_HIT, "0 HIT, 5 PAT", expected);
}

#[test]
fn a_lower_file_is_suppressed_and_still_gets_its_done() {
    check(
        ON_PAT,
        ON_HIT,
        "0 PAT, 29 HIT",
        "0 hi PAT>1 T_A, 29 lo HIT>1 no T_B, 30 hi DONE>2, 59 lo DONE>2",
    );
    check(
        ON_PAT,
        ON_HIT,
        "0 PAT, 30 HIT",
        "0 hi PAT>1 T_A, 30 hi DONE>2, 30 lo HIT>1 T_B, 60 lo DONE>2",
    );
}

#[test]
fn every_active_file_sees_an_event_highest_first() {
    check(ON_PAT, "if TOUCH then goto 1", "0 PAT", "0 hi PAT>1 T_A, 0 lo PAT>1, 30 hi DONE>2");
}

#[test]
fn the_body_passes_through_the_postures_in_between() {
    let lies = "if PAT then play T_LIE_DOWN; goto 1\n1:\nif DONE and SLP then goto 2";
    check(
        lies,
        "if SIT then goto 1",
        "0 PAT",
        "0 hi PAT>1 T_LIE_DOWN, 10 SIT, 10 lo SIT>1, 20 SLP, 50 hi DONE>2",
    );
    let expected =
        "0 lo PAT>1 T_LIE_DOWN, 10 SIT, 15 T_LIE_DOWN never-begun, 15 hi HIT>1 T_B, 45 hi DONE>2";
    check(ON_HIT, lies, "0 PAT, 15 HIT", expected);
    check("if PAT then play T_FLOP; goto 1", "", "0 PAT", "0 hi PAT>1 T_FLOP, 5 SLP");
}

#[test]
fn a_fallen_or_docked_dog_cannot_take_another_posture() {
    let tries = "if PAT then play T_LIE_DOWN; goto 0\nif HIT then play T_GET_UP; goto 0";
    let expected = "0 SLP, 1 hi PAT>0 no T_LIE_DOWN, 2 hi HIT>0 T_GET_UP, 7 RISE, 7 STD";
    check(tries, "", "0 FALLDOWN_LEFT, 1 PAT, 2 HIT", expected);
    let expected = "0 hi PAT>0 T_LIE_DOWN, 1 T_LIE_DOWN never-begun, 1 station, 1 STA, 1 READY_CHARGE, 2 hi PAT>0 no T_LIE_DOWN, 3 ENERGY_FULL";
    check(tries, "", "0 PAT, 1 ON_STATION, 2 PAT", expected);
}

#[test]
fn a_mode_stops_files_and_starts_them_again_in_state_0() {
    let switches = "if LIFT then play T_LIMP; goto 0\nif PAT then play T_WAKE; goto 0";
    let expected = "0 lo PAT>1 T_A, 5 hi LIFT>0 T_LIMP, 5 limp, 5 T_A cut, \
                    99 hi PAT>0 T_WAKE, 99 autonomous, 99 lo PAT>1 T_A, 129 lo DONE>2";
    check(switches, ON_PAT, "0 PAT, 5 LIFT, 99 PAT", &format!("0 hi PAT>0 T_WAKE, {expected}"));
}

#[test]
fn files_that_raise_each_other_cannot_loop_within_a_tick() {
    let echoes = "if JAM then play T_ECHO; goto 0";
    let told = play(&mut dog(echoes, echoes, &[]), "0 JAM", 2);
    assert_eq!(told.matches("hi JAM").count(), 3, "{told}");
}

#[test]
fn a_pause_freezes_timers_and_hides_events_but_levels_follow() {
    let waits =
        "if PAT then play T_A; goto 1\n1:\nif DONE and BALL then goto 2\nif BALL then goto 3";
    let expected = "0 hi PAT>1 T_A, 10 paused, 110 running, 130 hi DONE>2";
    check(waits, ON_HIT, "0 PAT, 10 KEYSW_ON, 20 BALL, 30 HIT, 110 KEYSW_ON", expected);
}

#[test]
fn a_reboot_starts_every_file_again() {
    let expected = "0 hi PAT>1 T_A, 5 T_A cut, 5 off, 50 running, 60 hi PAT>1 T_A, 90 hi DONE>2";
    check(ON_PAT, "", "0 PAT, 5 POWER_OFF, 6 KEYSW_ON, 7 PAT, 50 POWER_ON, 60 PAT", expected);
}

#[test]
fn mood_drifts_jumps_stays_in_range_and_stands_still_in_a_pause() {
    let mut dog = dog("0:", "0:", &[]);
    let mut joy_after = |log, until| {
        play(&mut dog, log, until);
        crate::number(&dog, "joy")
    };
    assert_eq!(joy_after("", 100), 40);
    assert_eq!(joy_after("100 SCMD_GLAD", 100), 100);
    assert_eq!(joy_after("200 KEYSW_ON, 9000 KEYSW_ON", 9100), 80);
    assert_eq!(joy_after("", 99_999), 20);
}

#[test]
fn guards_see_the_mood_after_the_event_has_moved_it() {
    check("if SCMD_GLAD and joy = 100 then goto 1", "", "0 SCMD_GLAD", "0 hi SCMD_GLAD>1");
}

#[test]
fn the_battery_runs_low_and_charges_and_stops_the_dog_only_if_asked() {
    let log = "60000 ON_STATION";
    let expected = "43200 ENERGY_LOW, 60000 station, 60000 READY_CHARGE, 132000 ENERGY_FULL";
    assert_eq!(play(&mut dog("0:", "0:", &[]), log, 200_000), expected);
    let mut strict = dog("0:", "0:", &["battery.stops_when_flat=true", "battery=50"]);
    assert_eq!(play(&mut strict, "", 200_000), "16200 ENERGY_LOW, 27000 POWER_OFF, 27000 off");
}

#[test]
fn the_logs_word_on_the_battery_corrects_ours() {
    let mut dog = dog("0:", "0:", &[]);
    assert_eq!(play(&mut dog, "0 ENERGY_LOW", 0), "");
    assert_eq!(crate::number(&dog, "battery"), 20);
    assert_eq!(play(&mut dog, "1000 ENERGY_FULL", 50_000), "44200 ENERGY_LOW");
}
