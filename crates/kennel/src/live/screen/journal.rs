//! The scrolling trace.

use std::collections::VecDeque;

use kennel_dog::{Repertoire, StepText, Tone, line_without_bookkeeping};
use kennel_ir::{Origin, StateName, Step, StepKind, Tick};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{self, Span, Text};

use super::parts::{fitted, titled};

/// How many lines can be scrolled back to.
const KEPT: usize = 2000;

/// In a narrower panel, there is no room for the file and its states.
const FULL_WIDTH: u16 = 66;

/// The states before and after a transition.
type Move = (StateName, StateName);

#[derive(Default)]
pub(super) struct Journal {
    lines: VecDeque<(Tick, StepText, Option<Move>)>,
    /// How many lines are below the panel. While there are any, it stays where it is.
    newer: usize,
}

impl Journal {
    pub(super) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        let Some(line) = line_without_bookkeeping(step, repertoire).filter(|_| is_news(step))
        else {
            return;
        };
        if self.lines.len() == KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back((step.tick, line, StepText::states(step, repertoire)));
        self.newer += usize::from(self.newer > 0);
    }

    /// Goes back by that many lines, or forward if they are negative.
    pub(super) fn scroll(&mut self, lines: isize) {
        self.newer = self.newer.saturating_add_signed(lines).min(self.lines.len());
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let height = usize::from(area.height.saturating_sub(1));
        self.newer = self.newer.min(self.lines.len().saturating_sub(height));
        let remark = match self.newer {
            0 => String::new(),
            newer => format!("{newer} newer below; End goes there"),
        };
        let below = titled(frame, area, "Trace", &remark);
        let end = self.lines.len() - self.newer;
        let shown = self.lines.range(end.saturating_sub(height)..end);
        let rows = shown.map(|(tick, line, states)| row(*tick, line, *states, area));
        frame.render_widget(Text::from_iter(rows), below);
    }
}

/// Lines are scarce, so none goes to what the bars and the picture show, or to a file that marks time.
fn is_news(step: &Step) -> bool {
    match &step.kind {
        StepKind::Mood { .. } | StepKind::Posture { .. } => false,
        StepKind::Transition(it) => {
            it.origin == Origin::Log || it.action.is_some() || it.from != it.to
        }
        _ => true,
    }
}

fn row(tick: Tick, line: &StepText, states: Option<Move>, area: Rect) -> text::Line<'_> {
    let style = match line.tone {
        Tone::Response => Style::new().bold(),
        Tone::Plain => Style::new(),
        Tone::Faint => Style::new().dim(),
        Tone::Lesson => Style::new().green().bold(),
        Tone::Milestone => Style::new().cyan(),
    };
    let mut words = format!(" {} ", fitted(&line.event, 13));
    if area.width >= FULL_WIDTH {
        words += &format!("{} ", fitted(&line.file, 12));
        words.extend(states.map(|(from, to)| format!("{from:>2} → {to:<2} ")));
    }
    let mut row =
        text::Line::from(vec![tick.clock().dim(), Span::styled(words + &line.text, style)]);
    if !line.aside.is_empty() {
        let room = usize::from(area.width).saturating_sub(row.width() + " ()".len());
        let gist = line.aside.split(':').next().filter(|_| line.aside.len() > room);
        let space = if line.text.is_empty() { "" } else { " " };
        row.push_span(format!("{space}({})", gist.unwrap_or(&line.aside)).dim());
    }
    row
}
