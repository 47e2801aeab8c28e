use std::io::{self, Write};
use std::panic;

use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};

use crate::live::printer::PrintQueue;

/// Holds the terminal in raw mode and on its alternate screen, until it is dropped or any thread panics.
pub(super) struct RawMode(pub(super) PrintQueue);

impl RawMode {
    pub(super) fn enter(queue: PrintQueue) -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            // First, or the message would vanish with the alternate screen.
            restore(&mut io::stdout());
            report(cause);
        }));
        terminal::enable_raw_mode()?;
        let mut raw_mode = Self(queue);
        execute!(raw_mode.0, EnterAlternateScreen)?;
        Ok(raw_mode)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        restore(&mut self.0);
    }
}

/// If this fails, the terminal is gone.
fn restore(output: &mut impl Write) {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = terminal::disable_raw_mode();
        let _ = execute!(output, LeaveAlternateScreen, cursor::Show);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use rustix::termios::{LocalModes, tcgetattr};

    use super::*;
    use crate::live::{Printer, Stop};

    /// No input makes kennel panic, so this test runs itself again, on a terminal, to do that.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const IS_CHILD: &str = "KENNEL_TEST_PANIC";
        if std::env::var_os(IS_CHILD).is_some() {
            let (_printer, queue) = Printer::start(io::sink(), Stop::new());
            let _raw_mode = RawMode::enter(queue).unwrap();
            panic!("on purpose");
        }
        let (mut pty, pts) = pty_process::blocking::open().unwrap();
        let mut child = pty_process::blocking::Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_restores_the_terminal", "--nocapture"])
            .envs([(IS_CHILD, "1"), ("RUST_BACKTRACE", "0")])
            .spawn(pts)
            .unwrap();
        let mut shown = String::new();
        // On Linux, the end of a terminal's output is an error.
        let _ = pty.read_to_string(&mut shown);
        assert!(!child.wait().unwrap().success());
        let (_, afterwards) = shown.split_once("\x1b[?1049l\x1b[?25h").expect(&shown);
        assert!(afterwards.contains("on purpose"), "{shown}");
        assert!(
            tcgetattr(&pty).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
        );
    }
}
