//! The trace of a run, as text or as JSON: its start, its steps and its end.

mod actions;
mod closing;
mod columns;

use kennel_dog::{
    Dog, EndRecord, JsonTrace, Options, Repertoire, SampleRecord, StartRecord, Summary,
};
use kennel_ir::{Step, StepKind, TimedEvent};
use kennel_text::{joined, printable};

pub(crate) use self::actions::ActionTable;
use self::columns::Columns;
use crate::failure::Result;
use crate::output::{self, Output};

/// How much is gathered before it is handed to the output.
const CHUNK: usize = 1 << 16;

/// How much the text trace shows.
#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct TraceArgs {
    /// Show the built-in files' bookkeeping in the text trace: ACT_ON, CARRY_ON, timers restarted
    #[arg(long)]
    pub(crate) bookkeeping: bool,
}

/// Gathers the records of a run. Observing cannot fail; [`drain`](Self::drain) writes them out.
/// The default has only its end.
#[derive(Default)]
pub(crate) struct Trace {
    pub(crate) summary: Summary,
    pub(crate) actions: Option<Box<ActionTable>>,
    format: TraceFormat,
    pending: Vec<u8>,
}

#[derive(Default)]
enum TraceFormat {
    Text(Columns),
    Json(JsonTrace),
    #[default]
    SummaryOnly,
}

/// What the user should know of a run before its figures.
pub(crate) fn notes(dog: &Dog, summary: &Summary) -> Vec<String> {
    [kennel_dog::unbound_advice(dog), kennel_dog::advice(dog, summary)].concat()
}

impl Trace {
    /// A trace that begins with its heading, or its `start` record.
    pub(crate) fn start(
        dog: &Dog,
        options: &Options,
        tick_zero: Option<String>,
        shown: TraceArgs,
        output: &Output,
    ) -> Self {
        let mut trace = Self::default();
        if output.is_json() {
            let mut start = StartRecord::of(dog, options);
            start.tick_zero = tick_zero;
            trace.add(&start);
            trace.format = TraceFormat::Json(JsonTrace::default());
        } else {
            let columns = Columns::new(dog.repertoire(), output.has_color, shown.bookkeeping);
            trace.pending = columns.heading(dog, tick_zero).into_bytes();
            trace.format = TraceFormat::Text(columns);
        }
        trace
    }

    pub(crate) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.summary.observe(step);
        self.show(step, repertoire);
    }

    /// Plays events, and observes their steps.
    pub(crate) fn play(&mut self, dog: &mut Dog, events: &[TimedEvent]) {
        let wants_all = self.actions.is_some() || !matches!(self.format, TraceFormat::SummaryOnly);
        let mut summary = std::mem::take(&mut self.summary);
        let show = &mut |step: &Step, repertoire: &Repertoire| self.show(step, repertoire);
        dog.play_counting(events, &mut summary, (show, wants_all));
        self.summary = summary;
    }

    #[inline(always)]
    fn show(&mut self, step: &Step, repertoire: &Repertoire) {
        if let Some(actions) = &mut self.actions {
            actions.observe(step, repertoire);
        }
        match &mut self.format {
            TraceFormat::SummaryOnly => {}
            TraceFormat::Json(json) => json.write(step, repertoire, &mut self.pending),
            TraceFormat::Text(columns) => columns.write(step, repertoire, &mut self.pending),
        }
        if let StepKind::Evolve { .. } = step.kind {
            output::report(repertoire.warnings());
        }
    }

    /// Adds a record that is no step to a JSON trace.
    pub(crate) fn add(&mut self, record: &impl serde::Serialize) {
        serde_json::to_writer(&mut self.pending, record).expect("a record fits JSON");
        self.pending.push(b'\n');
    }

    /// Adds the dog's gauges as they are now.
    pub(crate) fn sample(&mut self, dog: &Dog, is_json: bool) {
        if is_json {
            return self.add(&SampleRecord::of(dog));
        }
        let gauges = dog.engine().numbers().filter(|(number, _)| number.is_gauge());
        let gauges = joined(gauges.map(|(gauge, points)| format!("{} {points}", gauge.name)));
        let remark = format!("sample: {}", printable(&gauges));
        let line = match &self.format {
            TraceFormat::Text(columns) => columns.remark(dog.now(), &remark),
            _ => format!("{:>7}  {remark}", dog.now().0),
        };
        self.pending.extend((line + "\n").bytes());
    }

    /// Writes out what has been gathered, if that is much.
    #[inline]
    pub(crate) fn drain(&mut self, output: &mut Output) -> Result {
        if self.pending.len() < CHUNK { Ok(()) } else { self.flush(output) }
    }

    /// Gets all that has been gathered to the reader now.
    pub(crate) fn flush(&mut self, output: &mut Output) -> Result {
        let written = output.write_all(&self.pending).and_then(|()| output.flush());
        self.pending.clear();
        written
    }

    /// Hands over all that has been gathered, for the caller to write.
    pub(crate) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.pending)
    }

    /// Writes the closing summary, or the `end` record.
    pub(crate) fn end(mut self, dog: &Dog, output: &mut Output) -> Result {
        self.flush(output)?;
        dog.refused_orders().cloned().for_each(output::report_one);
        notes(dog, &self.summary).iter().for_each(output::note);
        if output.is_json() {
            return output.json(&EndRecord::of(dog, &self.summary));
        }
        if !matches!(self.format, TraceFormat::SummaryOnly) {
            writeln!(output)?;
        }
        closing::write(dog, &self.summary, output)
    }
}
