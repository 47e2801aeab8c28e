//! The debugger on a real terminal.

use crate::sandbox::Sandbox;
use crate::step::{DEMO, WITH_LOG, sandbox};
use crate::terminal::{Signal, Terminal};

fn start(sandbox: &Sandbox, subject: &str) -> Terminal {
    let mut terminal = Terminal::spawn(sandbox.command(&format!("step {subject}")));
    prompts_after(&mut terminal, "`help`");
    terminal
}

/// Waits for `text`, and then for an empty prompt below it.
#[track_caller]
fn prompts_after<'a>(terminal: &'a mut Terminal, text: &str) -> &'a mut Terminal {
    terminal.wait_until(text, |screen| {
        let contents = screen.contents();
        contents.rsplit("(kennel)").nth(1).is_some_and(|reply| reply.contains(text))
            && contents.trim_end().ends_with("(kennel)")
    })
}

#[test]
fn an_empty_line_repeats_and_the_arrows_recall() {
    let sandbox = sandbox();
    let mut terminal = start(&sandbox, WITH_LOG);
    prompts_after(terminal.press("next\r"), "=>   2 |     if HIT");
    prompts_after(terminal.press("\r"), "tick 25 ");
    prompts_after(terminal.press("back\r"), "tick 5 ");
    prompts_after(terminal.press("\x1b[A\x1b[A 2\r"), "tick 40 ");
    prompts_after(terminal.press("seek 62\rback\rback\r"), "tick 25 ");
    assert!(terminal.press("\x04").finish().success() && terminal.is_restored());
}

#[test]
fn tab_completes_commands_events_states_and_actions() {
    let sandbox = sandbox();
    let mut terminal = start(&sandbox, WITH_LOG);
    prompts_after(terminal.press("break ac\tsta\t\r"), "Breakpoint 1: action STARTLE");
    prompts_after(terminal.press("break st\t5\t\r"), "Breakpoint 2: state 50");
    prompts_after(terminal.press("SCMD_G\t\r"), "after SCMD_GO");
    prompts_after(terminal.press("cont\t\r"), "Breakpoint 1 hit");
}

#[test]
fn ctrl_c_interrupts_a_long_run_and_sigterm_still_ends_the_debugger() {
    let sandbox = sandbox();
    sandbox.write("b_loop", "if DONE then goto 0");
    let mut terminal = start(&sandbox, "--behavior b_loop");
    prompts_after(terminal.press("half a line\x03"), "half a line");
    terminal.press("tick 10000d\r").wait_until("the line to be taken", |screen| {
        screen.contents().contains("10000d") && screen.cursor_position().1 == 0
    });
    terminal.interrupt_until("Interrupted.");
    prompts_after(&mut terminal, "");
    prompts_after(terminal.press("seek 7\r"), "tick 7 ");
    assert!(!terminal.signal(Signal::TERM).finish().success());
}

#[test]
fn a_long_move_shows_only_its_last_steps() {
    let sandbox = sandbox();
    sandbox.write("b_loop", "if DONE then goto 0");
    let mut terminal = start(&sandbox, "--behavior b_loop");
    prompts_after(terminal.press("tick 1000\r"), "...  988 transitions not shown\n    989 ");
}

#[test]
fn reload_plays_back_to_the_present_unless_a_file_has_errors() {
    let sandbox = sandbox();
    let mut terminal = start(&sandbox, WITH_LOG);
    prompts_after(
        terminal.press("seek 30\rPAT\rtick 2\r"),
        "tick 32 (00:00:03.2): b_demo in state 11",
    );

    sandbox.write("b_demo", "if PAT then goto\n");
    prompts_after(terminal.press("reload\r"), "b_demo:1");
    prompts_after(terminal.press("where\r"), "state 11, TIMEOVER in 2.8s");

    sandbox.write("b_demo", DEMO.replace("if PAT then goto 11", "if PAT then goto 50"));
    prompts_after(terminal.press("reload\r"), "tick 32 (00:00:03.2): b_demo in state 0");
    prompts_after(terminal.press("back\r"), "tick 30 (00:00:03.0): b_demo in state 50");

    sandbox.write("run.log", "1 SCMD_GO\n20 HIT\n");
    prompts_after(terminal.press("reload\r"), "after HIT in tick 20");
}
