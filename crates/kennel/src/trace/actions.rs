//! `--actions-out`: a table with a row for each action that was played.

use std::collections::VecDeque;
use std::io::{self, Write};

use kennel_dog::Repertoire;
use kennel_ir::{Action, Ending, EventName, Outcome, Step, StepKind, Symbol, Tick};

use crate::failure::{Failure, Result};
use crate::grid::spreadsheet_text;
use crate::overwriting::{Destination, OutputKind};

const HEADING: &str = "tick,file,event,action,begin_tick,end_tick,ticks,ending\n";

/// Writes the rows in the order in which their actions were drawn.
pub(crate) struct ActionTable {
    destination: Destination,
    /// The first failure ends the writing, and waits for [`finish`](Self::finish).
    table: io::Result<csv::Writer<Box<dyn Write>>>,
    /// From the oldest action that is still playing.
    rows: VecDeque<Row>,
}

struct Row {
    tick: Tick,
    file: Symbol,
    event: EventName,
    action: Action,
    begin: Option<Tick>,
    end: Option<(Tick, Ending)>,
    /// When a bare file's action ends by itself, of which no step tells.
    due: Tick,
}

impl ActionTable {
    pub(crate) const KIND: OutputKind = OutputKind::Marked(HEADING);

    pub(crate) fn create(destination: Destination) -> Result<Self> {
        let mut file = destination.create()?;
        let table = file.write_all(HEADING.as_bytes()).map(|()| csv::Writer::from_writer(file));
        Ok(Self { destination, table, rows: VecDeque::new() })
    }

    #[inline(never)]
    pub(crate) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        let (tick, name) = (step.tick, |file| repertoire.tables().file(file).name);
        self.end_due_action(tick);
        match step.kind {
            StepKind::Transition(ref it)
                if let (Some(action), Outcome::Played { ticks, .. }) = (it.action, it.outcome) =>
            {
                self.add(tick, it.event, (name(it.file), action, ticks), repertoire);
            }
            StepKind::NextAction { file, action, outcome: Outcome::Played { ticks, .. } } => {
                self.add(tick, EventName::DONE, (name(file), action, ticks), repertoire);
            }
            StepKind::ActionBegan { file, action, .. } => {
                self.playing(name(file), action).into_iter().for_each(|row| row.begin = Some(tick));
            }
            StepKind::ActionEnded { file, action, ending } => {
                self.playing(name(file), action)
                    .into_iter()
                    .for_each(|row| row.end = Some((tick, ending)));
            }
            _ => {}
        }
        while let Some(row) = self.rows.pop_front_if(|row| row.end.is_some()) {
            self.write(&row);
        }
    }

    /// Writes the rest. An action that is still playing at `end` has no end.
    pub(crate) fn finish(mut self, end: Tick) -> Result {
        self.end_due_action(end);
        std::mem::take(&mut self.rows).iter().for_each(|row| self.write(row));
        let flushed = self.table.and_then(|mut table| table.flush());
        flushed.map_err(|cause| Failure::file("write", &self.destination.path, &cause))
    }

    fn add(
        &mut self,
        tick: Tick,
        event: EventName,
        (file, action, ticks): (Symbol, Action, u32),
        repertoire: &Repertoire,
    ) {
        let mut row = Row { tick, file, event, action, begin: None, end: None, due: Tick::NEVER };
        if repertoire.catalog().is_none() {
            self.rows
                .iter_mut()
                .for_each(|earlier| _ = earlier.end.get_or_insert((tick, Ending::Cut)));
            (row.begin, row.due) = (Some(tick), tick + Tick(ticks.into()));
        }
        self.rows.push_back(row);
    }

    fn end_due_action(&mut self, now: Tick) {
        if let Some(row) = self.rows.back_mut().filter(|row| row.due <= now) {
            row.end.get_or_insert((row.due, Ending::Finished));
        }
    }

    fn playing(&mut self, file: Symbol, action: Action) -> Option<&mut Row> {
        self.rows.iter_mut().rfind(|row| (row.file, row.action, row.end) == (file, action, None))
    }

    fn write(&mut self, row: &Row) {
        let Ok(table) = &mut self.table else { return };
        let (end, ending) = row.end.unzip();
        let length = end.zip(row.begin).map(|(end, begin)| end - begin);
        let names = [row.file.name(), row.event.name(), row.action.name()].map(spreadsheet_text);
        if let Err(error) = table.serialize((row.tick, names, row.begin, end, length, ending)) {
            self.table = Err(error.into());
        }
    }
}
