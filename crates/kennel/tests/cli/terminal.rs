//! Runs the binary on a real pseudo-terminal, and reads the screen as its user would see it.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use pty_process::Size;
use pty_process::blocking::Pty;
pub(crate) use rustix::process::Signal;
use rustix::process::{Pid, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

use crate::sandbox::Sandbox;

/// Only a test that fails waits this long, so it can allow for a very busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A program on a terminal of 80 columns and 24 rows. Dropping it ends the program.
pub(crate) struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
}

/// Sends a signal to a program, on a terminal or not.
pub(crate) fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

impl Terminal {
    /// Starts a [`Sandbox::command`] with the terminal as all three of its streams.
    pub(crate) fn spawn(mut command: Command) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        command.env("TERM", "xterm-256color");
        let child = pty_process::blocking::Command::from(command).spawn(pts).unwrap();
        let pty = Arc::new(pty);
        let (reader, (sender, output)) = (Arc::clone(&pty), crossbeam_channel::unbounded());
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        Self { child, pty, output, emulator: vt100::Parser::default() }
    }

    /// Types keys: `\r` is Enter, `\t` Tab, `\x03` Ctrl-C and `\x1b[A` the up arrow.
    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.emulator.set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub(crate) fn signal(&mut self, which: Signal) -> &mut Self {
        signal(&self.child, which);
        self
    }

    /// The screen as of the last wait.
    pub(crate) fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// Waits until `text` is on the screen.
    #[track_caller]
    pub(crate) fn shows(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| screen.contents().contains(text))
    }

    /// Waits until the screen passes a test. `what` names it if it never does.
    #[track_caller]
    pub(crate) fn wait_until(
        &mut self,
        what: &str,
        holds: impl Fn(&vt100::Screen) -> bool,
    ) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.screen()) {
            let is_running = self.read(deadline, what);
            assert!(is_running, "it ended before {what:?}:\n{}", self.screen().contents());
        }
        self
    }

    /// Presses Ctrl-C until `text` is on the screen, for a program that shows no sign of being busy.
    #[track_caller]
    pub(crate) fn interrupt_until(&mut self, text: &str) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !self.screen().contents().contains(text) {
            assert!(Instant::now() < deadline, "no {text:?}:\n{}", self.screen().contents());
            match self.output.recv_timeout(Duration::from_millis(50)) {
                Ok(bytes) => self.emulator.process(&bytes),
                Err(_) => _ = self.press("\x03"),
            }
        }
        self
    }

    /// Waits for the program to end, and takes in all that it printed.
    #[track_caller]
    pub(crate) fn finish(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline, "its end") {}
        self.child.wait().unwrap()
    }

    /// Whether a shell could use the terminal: the main screen, a cursor, echo and whole lines.
    pub(crate) fn is_restored(&self) -> bool {
        let modes = tcgetattr(&*self.pty).unwrap().local_modes;
        modes.contains(LocalModes::ECHO | LocalModes::ICANON)
            && !self.screen().alternate_screen()
            && !self.screen().hide_cursor()
    }

    /// Takes in more output. Returns false if the program has closed the terminal.
    #[track_caller]
    fn read(&mut self, deadline: Instant, what: &str) -> bool {
        match self.output.recv_deadline(deadline) {
            Err(RecvTimeoutError::Disconnected) => return false,
            Ok(bytes) if Instant::now() < deadline => self.emulator.process(&bytes),
            _ => panic!("gave up waiting for {what:?}:\n{}", self.screen().contents()),
        }
        true
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Both fail only if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_terminal_gets_color_unless_no_color_is_set() {
    let has_color = |no_color: &str| {
        let mut command = Sandbox::new().command("no-such-command");
        command.current_dir(".").env("NO_COLOR", no_color);
        let mut terminal = Terminal::spawn(command);
        assert_eq!(terminal.shows("error:").finish().code(), Some(2));
        assert!(terminal.is_restored());
        terminal.screen().cell(0, 0).unwrap().fgcolor() != vt100::Color::Default
    };
    assert!(has_color(""));
    assert!(!has_color("1"));
}

/// Keeps programs that are started later from inheriting an ignored SIGHUP, as they would if the
/// tests ran under `nohup`. A signal that is caught here is back at its default in a child.
pub(crate) fn let_children_hear_hang_ups() {
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::default()).unwrap();
}
