use anstyle::Style;
use kennel_dog::{Dog, Repertoire, StepText, Tone, line_without_bookkeeping};
use kennel_ir::{Step, StepKind, Tick};
use kennel_text::printable;
use unicode_width::UnicodeWidthStr;

use crate::grid::padded;

/// One long name should push only its own line out.
const WIDEST: usize = 24;

/// The text trace: one aligned line for each step.
pub(super) struct Columns {
    event: usize,
    /// A bare file needs no such column.
    file: Option<usize>,
    state: usize,
    color: bool,
    has_bookkeeping: bool,
}

impl Columns {
    pub(super) fn new(repertoire: &Repertoire, color: bool, has_bookkeeping: bool) -> Self {
        let tables = repertoire.tables();
        let events = repertoire.triggers().into_iter().map(|trigger| trigger.name().width());
        let files = tables.files().map(|(_, table)| table.name.name().width());
        let highest_state =
            tables.arcs().map(|arc| arc.target_name).filter(|name| name.word().is_none()).max();
        let states = tables.files().flat_map(|(_, table)| table.state_words()).map(str::width);
        Self {
            event: events.fold("FALLDOWN_FRONT".len(), usize::max).min(WIDEST),
            file: repertoire.personality().map(|_| files.fold(0, usize::max).min(WIDEST)),
            state: states
                .fold(highest_state.map_or(1, |name| name.to_string().len()), usize::max)
                .min(WIDEST),
            color,
            has_bookkeeping,
        }
    }

    pub(super) fn heading(&self, dog: &Dog, tick_zero: Option<String>) -> String {
        let subject = match dog.growth() {
            Some(growth) if dog.vocabulary().lists_all_fields => growth.personality().to_string(),
            Some(growth) => format!("{} {}", growth.model().title, growth.personality()),
            None => dog.tables().files().map(|(_, table)| table.name.name()).collect(),
        };
        let names = self.row(["tick", "time"], "event", "file", "state", "action");
        let zero = tick_zero.map(|time| format!(", tick 0 is {time}")).unwrap_or_default();
        let title = format!("{}, seed {}{zero}", printable(&subject), dog.engine().seed());
        format!("{title}\n\n{}\n", self.paint(Style::new().underline(), &names))
    }

    pub(super) fn write(&mut self, step: &Step, repertoire: &Repertoire, text: &mut Vec<u8>) {
        if let StepKind::Evolve { .. } = step.kind {
            *self = Self::new(repertoire, self.color, self.has_bookkeeping);
        }
        let describe = if self.has_bookkeeping { StepText::of } else { line_without_bookkeeping };
        let Some(line) = describe(step, repertoire) else { return };
        let change = StepText::states(step, repertoire)
            .map(|(from, to)| format!("{from:>0$} -> {to}", self.state));
        let time = [&*step.tick.0.to_string(), &step.tick.clock()];
        let row = self.row(time, &line.event, &line.file, &change.unwrap_or_default(), &line.text);
        let row = match line.aside.as_str() {
            "" => self.paint(line.tone.style(), row.trim_end()),
            aside => {
                let space = if line.text.is_empty() { "" } else { " " };
                let aside = self.paint(Tone::Faint.style(), &format!("{space}({aside})"));
                self.paint(line.tone.style(), &row) + &aside
            }
        };
        text.extend_from_slice(row.as_bytes());
        text.push(b'\n');
    }

    /// A line that is no step.
    pub(super) fn remark(&self, tick: Tick, remark: &str) -> String {
        let row = self.row([&tick.0.to_string(), &tick.clock()], "", "", "", remark);
        self.paint(Tone::Faint.style(), &row)
    }

    fn row(
        &self,
        [tick, time]: [&str; 2],
        event: &str,
        file: &str,
        state: &str,
        rest: &str,
    ) -> String {
        let file = self.file.map(|width| padded(file, width) + "  ").unwrap_or_default();
        let (event, state) = (padded(event, self.event), padded(state, 2 * self.state + 4));
        format!("{tick:>7}  {time:10}  {event}  {file}{state}  {rest}")
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}
