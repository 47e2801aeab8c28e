//! All that is on the screen, and what the keys do. It knows no terminal and no clock.

use std::time::Duration;

use kennel_dog::Repertoire;
use kennel_ir::{EventName, Step, StepKind};
use kennel_text::{Diagnostic, printable};
use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;

use super::journal::Journal;
use super::look::{Impressions, Look};
use super::panels::{self, Places};
use super::parts::titled;
use super::weights::Weights;
use super::{gauges, help, keys, portrait};
use crate::live::files::SessionFiles;
use crate::live::sensors;
use crate::live::session::{Request, Scene};

/// One frame of the dog's animation.
const BEAT: Duration = Duration::from_millis(250);

/// How many lines Page Up and Page Down scroll.
const PAGE: isize = 10;

/// Where keys go.
#[derive(Default)]
enum Focus {
    #[default]
    Dog,
    Help,
    /// An event is being typed, or the argument of one such as `WORD`.
    Prompt(Option<EventName>, String),
}

#[derive(Default)]
pub(super) struct Dashboard {
    has_color: bool,
    is_recorded: bool,
    is_saved: bool,
    focus: Focus,
    /// It stands in the last line until the next key.
    warning: Option<String>,
    /// Whether a step has come since the last frame.
    has_news: bool,
    impressions: Impressions,
    weights: Weights,
    journal: Journal,
}

impl Dashboard {
    pub(super) fn new(files: &SessionFiles, has_color: bool) -> Self {
        let (is_recorded, is_saved) = (files.recorder.is_some(), files.lock.is_some());
        Self { has_color, is_recorded, is_saved, ..Self::default() }
    }

    pub(super) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.has_news = true;
        self.impressions.observe(step);
        self.weights.observe(step, repertoire.vocabulary());
        self.journal.observe(step, repertoire);
        if let StepKind::Evolve { .. } = step.kind {
            repertoire.warnings().iter().take(1).for_each(|warning| self.warn(warning));
        }
    }

    pub(super) fn warn(&mut self, warning: &Diagnostic) {
        let hint = warning.hint_text().map(|hint| format!(": {hint}")).unwrap_or_default();
        self.warning = Some(printable(&format!("{}{hint}", warning.message())).into_owned());
    }

    /// Whether a frame would differ from the one that was `drawn` at that time, keys aside.
    pub(super) fn is_stale(&self, drawn: Duration, scene: &Scene) -> bool {
        self.has_news || self.weights.is_sliding() || beat(drawn) != beat(scene.elapsed)
    }

    pub(super) fn press(&mut self, key: KeyEvent, scene: &Scene) -> Option<Request> {
        // Windows reports AltGr as Ctrl and Alt together.
        if key.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT) == KeyModifiers::CONTROL {
            return matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Request::Quit);
        }
        self.warning = None;
        match std::mem::take(&mut self.focus) {
            Focus::Prompt(event, text) => self.edit(event, text, key.code, scene),
            Focus::Help if key.code == KeyCode::Char('?') => None,
            Focus::Help | Focus::Dog => self.command(key.code, scene),
        }
    }

    fn command(&mut self, key: KeyCode, scene: &Scene) -> Option<Request> {
        match key {
            KeyCode::Char('q' | 'Q') => return Some(Request::Quit),
            KeyCode::Char(' ') => return Some(Request::TogglePause),
            KeyCode::Char('+' | '=') => return Some(Request::SetSpeed(scene.speed.faster())),
            KeyCode::Char('-' | '_') => return Some(Request::SetSpeed(scene.speed.slower())),
            KeyCode::Char('?') | KeyCode::F(1) => self.focus = Focus::Help,
            KeyCode::Char(':') => self.focus = Focus::Prompt(None, String::new()),
            KeyCode::Char(letter) => match keys::event(letter, scene.dog) {
                Some(name) if keys::takes_a_word(name, scene.dog) => {
                    self.focus = Focus::Prompt(Some(name), String::new());
                }
                Some(name) => return Some(Request::Send(name.into())),
                None => {
                    let warning = Diagnostic::warning(format!("`{letter}` does nothing"));
                    self.warn(&warning.hint("? lists the keys"));
                }
            },
            KeyCode::Up => self.journal.scroll(1),
            KeyCode::Down => self.journal.scroll(-1),
            KeyCode::PageUp => self.journal.scroll(PAGE),
            KeyCode::PageDown => self.journal.scroll(-PAGE),
            KeyCode::Home => self.journal.scroll(isize::MAX),
            KeyCode::End => self.journal.scroll(isize::MIN),
            _ => {}
        }
        None
    }

    fn edit(
        &mut self,
        event: Option<EventName>,
        mut text: String,
        key: KeyCode,
        scene: &Scene,
    ) -> Option<Request> {
        match key {
            KeyCode::Enter if !text.trim().is_empty() => {
                let line = event.map(|event| format!("{event}({text})"));
                return self.submit(&line.unwrap_or(text), scene);
            }
            KeyCode::Enter | KeyCode::Esc => return None,
            KeyCode::Backspace => drop(text.pop()?),
            KeyCode::Char(letter) => text.push(letter),
            _ => {}
        }
        self.focus = Focus::Prompt(event, text);
        None
    }

    fn submit(&mut self, text: &str, scene: &Scene) -> Option<Request> {
        let event = sensors::parse(text).inspect_err(|warning| self.warn(warning)).ok()?;
        for warning in kennel_session::Slips::default().of(&event, scene.dog.repertoire()) {
            self.warn(&warning);
        }
        Some(Request::Send(event))
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, scene: &Scene) {
        self.has_news = false;
        let (dog, page) = (scene.dog, panels::page(frame.area()));
        let files = panels::files(dog, page.width);
        let places = Places::on(page, files.height().min(6) as u16);

        frame.render_widget(panels::title(dog, page.width), places.header);
        frame.render_widget(self.status(scene), places.header);
        let beat = if scene.is_paused { 1 } else { beat(scene.elapsed) };
        let look = Look::of(dog, &self.impressions);
        match dog.vocabulary().lists_all_fields {
            true => panels::draw_pet(frame, places.portrait, dog, look.action),
            false => portrait::draw(frame, places.portrait, &look, beat),
        }
        gauges::draw(frame, places.gauges, dog);
        self.weights.draw(frame, places.weights, scene);
        let mode = dog.engine().mode().map(|mode| format!("in {mode} mode"));
        // The picture of an AIBO leaves no room for them.
        let values = panels::values(dog).filter(|_| !dog.vocabulary().lists_all_fields);
        let remarks = mode.into_iter().chain(values.map(|(name, value)| format!("{name} {value}")));
        let below = titled(frame, places.files, "Files", &Vec::from_iter(remarks).join(", "));
        frame.render_widget(files, below);
        self.journal.draw(frame, places.journal);
        self.draw_footer(frame, places.footer, dog);
        if let Focus::Help = self.focus {
            help::draw(frame, dog);
        }
        if !self.has_color {
            frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
        }
    }

    fn status(&self, scene: &Scene) -> Line<'static> {
        let mut line = Line::from(" ").right_aligned();
        line.extend(self.is_recorded.then(|| "● rec  ".red()));
        line.extend(self.is_saved.then(|| "autosave  ".dim()));
        if scene.is_paused {
            line.extend([" PAUSED ".yellow().reversed(), "  ".into()]);
        }
        let mut time = scene.dog.now().clock();
        time.truncate(time.len() - ".0".len());
        line.extend([format!("{}  ", scene.speed).into(), time.bold()]);
        line
    }

    fn draw_footer(&self, frame: &mut Frame, area: Rect, dog: &kennel_dog::Dog) {
        let line = match (&self.focus, &self.warning) {
            (Focus::Prompt(event, text), _) => {
                let (label, example) = match event {
                    Some(event) => (printable(event.name()).to_lowercase(), "hello"),
                    None => ("event".to_owned(), "BALL size=320"),
                };
                let mut line =
                    Line::from(vec![format!("{label}: ").bold().cyan(), printable(text).into()]);
                let end = line.width().min(area.width.into()) as u16;
                frame.set_cursor_position((area.x + end, area.y));
                line.extend(
                    text.is_empty().then(|| format!(" such as {example}; Esc cancels").dim()),
                );
                // A long line shows its end, where the typing is.
                if line.width() > area.width.into() && !text.is_empty() {
                    line.right_aligned()
                } else {
                    line
                }
            }
            (_, Some(warning)) => warning.as_str().yellow().bold().into(),
            _ => help::reminder(area.width, dog),
        };
        frame.render_widget(line, area);
    }
}

fn beat(elapsed: Duration) -> usize {
    (elapsed.as_millis() / BEAT.as_millis()) as usize
}
