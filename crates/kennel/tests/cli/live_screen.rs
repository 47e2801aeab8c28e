//! `live` on a real pseudo-terminal.

use crate::live::{with_demo, with_rex};
use crate::terminal::{Signal, Terminal, let_children_hear_hang_ups};

#[test]
fn a_session_by_keys_is_saved_and_replays_to_the_same_end() {
    let sandbox = with_rex();
    let mut terminal = Terminal::spawn(sandbox.command("live --dog rex.dog --save --record a.log"));
    terminal.shows("rumble-child").shows("● rec").shows("? keys");
    assert!(!terminal.is_restored());
    terminal.press("?").shows("show the ball").press(" ").shows("PAUSED");
    terminal.press("2").shows("SCMD_DOWN").press("d").shows("on its station");
    terminal.press("+++ ").shows("10x").shows("SETTLE").press("q");
    assert!(terminal.finish().success() && terminal.is_restored());

    let replay = sandbox.run("replay a.log --dog a.log.dog --save --summary").exits(0).stdout;
    let words = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(words(&terminal.screen().contents()), words(&replay));
    assert_eq!(sandbox.read("a.log.dog"), sandbox.read("rex.dog"));
}

#[test]
fn a_pat_moves_the_weights_on_the_screen() {
    let sandbox = with_demo();
    let mut terminal = Terminal::spawn(sandbox.command("live --behavior b_demo"));
    terminal.shows("no choice yet").press(" n").shows("b_demo, if LOUD").shows(" 50%");
    terminal.press("p").shows("55% ▲5").shows("45% ▼5");
}

#[test]
fn it_follows_the_size_of_the_terminal() {
    let sandbox = with_demo();
    let mut terminal = Terminal::spawn(sandbox.command("live --behavior b_demo"));
    terminal.shows("Trace");
    for (columns, rows) in [(120, 40), (30, 6), (80, 24)] {
        terminal.resize(1, 1).resize(columns, rows).wait_until("the keys on the last row", |it| {
            it.rows(0, columns).last().is_some_and(|row| row.contains("? keys"))
        });
    }
}

#[test]
fn every_way_out_restores_the_terminal_and_saves() {
    let_children_hear_hang_ups();
    let sandbox = with_rex();
    for signal in [None, Some(Signal::INT), Some(Signal::TERM), Some(Signal::HUP)] {
        let before = sandbox.read("rex.dog");
        let mut terminal = Terminal::spawn(sandbox.command("live --dog rex.dog --save"));
        terminal.shows("autosave");
        match signal {
            Some(signal) => terminal.signal(signal),
            None => terminal.press("\x03"),
        };
        assert!(terminal.finish().success() && terminal.is_restored(), "{signal:?}");
        assert_ne!(sandbox.read("rex.dog"), before);
    }
}

#[test]
fn an_error_is_shown_on_the_restored_terminal() {
    let sandbox = with_rex();
    let mut terminal = Terminal::spawn(sandbox.command("live --dog rex.dog --save"));
    terminal.shows("autosave");
    sandbox.write("rex.dog", "# edited meanwhile");
    assert_eq!(terminal.press("q").finish().code(), Some(2));
    assert!(terminal.shows("changed by another program").is_restored());
}

#[test]
fn with_json_a_terminal_takes_typed_events() {
    let sandbox = with_demo();
    let mut terminal = Terminal::spawn(sandbox.command("live --behavior b_demo --format json"));
    terminal.shows("Type events").press("jam\r").shows(r#""event":"JAM""#).press("\x04");
    assert!(terminal.finish().success() && terminal.shows(r#""type":"end""#).is_restored());
}
