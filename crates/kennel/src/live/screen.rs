//! The view on a terminal. This file has the terminal itself; [`Dashboard`] has all that is on it.

mod dashboard;
mod gauges;
mod help;
mod journal;
mod keys;
mod look;
mod panels;
mod parts;
mod portrait;
mod poses;
mod raw_mode;
#[cfg(test)]
mod tests;
mod weights;

use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, bounded};
use kennel_dog::Repertoire;
use kennel_ir::Step;
use kennel_text::Diagnostic;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal;
use ratatui::layout::Rect;
use ratatui::{Terminal, TerminalOptions, Viewport};

use self::dashboard::Dashboard;
use self::raw_mode::RawMode;
use super::files::SessionFiles;
use super::printer::PrintQueue;
use super::session::{Request, Scene, View, WAITING_INPUTS};
use crate::failure::Result;
use crate::trace::Trace;

/// Most of an idle run's work is drawing, so the clock alone causes no frame sooner than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(50);

pub(crate) struct Screen {
    dashboard: Dashboard,
    trace: Trace,
    terminal: Terminal<CrosstermBackend<PrintQueue>>,
    raw_mode: RawMode,
    /// When the last frame was drawn, unless there has been input since.
    drawn: Option<Duration>,
}

impl Screen {
    pub(crate) fn open(queue: PrintQueue, files: &SessionFiles, has_color: bool) -> Result<Self> {
        let viewport = match terminal::size()? {
            // A serial console does not know its size.
            (0, _) | (_, 0) => Viewport::Fixed(Rect::new(0, 0, 80, 24)),
            _ => Viewport::Fullscreen,
        };
        let backend = CrosstermBackend::new(queue.branch());
        Ok(Self {
            dashboard: Dashboard::new(files, has_color),
            trace: Trace::default(),
            terminal: Terminal::with_options(backend, TerminalOptions { viewport })?,
            raw_mode: RawMode::enter(queue)?,
            drawn: None,
        })
    }
}

impl View for Screen {
    type Input = Event;

    fn interpret(&mut self, input: Event, scene: &Scene) -> Option<Request> {
        self.drawn = None;
        let key = input.as_key_press_event()?;
        if (key.code, key.modifiers) == (KeyCode::Char('l'), KeyModifiers::CONTROL) {
            // Resizing repaints everything.
            let area = self.terminal.get_frame().area();
            let _ = self.terminal.resize(area);
        }
        self.dashboard.press(key, scene)
    }

    fn trace(&mut self) -> &mut Trace {
        &mut self.trace
    }

    fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.trace.summary.observe(step);
        self.dashboard.observe(step, repertoire);
    }

    /// A terminal that is slow misses frames, and the dog runs on.
    fn show(&mut self, scene: &Scene) -> Result<bool> {
        let is_due = self.drawn.is_none_or(|drawn| {
            scene.elapsed >= drawn + SHORTEST_FRAME && self.dashboard.is_stale(drawn, scene)
        });
        if is_due && self.raw_mode.0.is_idle() {
            self.terminal.draw(|frame| self.dashboard.draw(frame, scene))?;
            self.drawn = Some(scene.elapsed);
        }
        Ok(true)
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.dashboard.warn(&warning);
    }
}

/// The keys and the changes of size.
pub(crate) fn listen() -> Receiver<Event> {
    let (sender, inputs) = bounded(WAITING_INPUTS);
    thread::spawn(move || while event::read().is_ok_and(|input| sender.send(input).is_ok()) {});
    inputs
}
