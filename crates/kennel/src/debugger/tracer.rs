//! Prints the steps that a forward move passes.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use kennel_dog::{Dog, Options, Repertoire, Tone, is_bookkeeping};
use kennel_ir::{Origin, Step, StepKind};
use kennel_text::counted;

use crate::failure::Result;
use crate::output::Output;
use crate::trace::{Trace, TraceArgs};

/// How many steps of one move a terminal shows.
const TAIL: usize = 12;

pub(super) struct Tracer {
    trace: Trace,
    pub(super) shown: TraceArgs,
    /// On a terminal, the latest steps wait here, so that a long run does not flood it.
    tail: Option<VecDeque<Step>>,
    hidden_transitions: usize,
}

impl Tracer {
    /// Prints the `start` record, if the output is JSON.
    pub(super) fn start(
        dog: &Dog,
        options: &Options,
        shown: TraceArgs,
        output: &mut Output,
    ) -> Result<Self> {
        let mut trace = Trace::start(dog, options, None, shown, output);
        match output.is_json() {
            true => trace.flush(output)?,
            // The debugger shows no heading.
            false => drop(trace.take()),
        }
        let tail = (io::stdout().is_terminal() && !output.is_json()).then(VecDeque::new);
        Ok(Self { trace, shown, tail, hidden_transitions: 0 })
    }

    pub(super) fn observe(
        &mut self,
        step: &Step,
        repertoire: &Repertoire,
        output: &mut Output,
    ) -> Result {
        match (&mut self.tail, &step.kind) {
            (_, StepKind::Sensed { origin: Origin::Log, .. }) => {}
            // The steps that wait speak of the files that the dog has just left.
            (Some(_), StepKind::Evolve { .. }) => {
                self.hide_all_but(0);
                self.write_gap(output)?;
                self.trace.observe(step, repertoire);
                self.trace.flush(output)?;
            }
            (Some(_), _) if !self.shown.bookkeeping && is_bookkeeping(step, repertoire) => {}
            (Some(tail), _) => {
                tail.push_back(step.clone());
                self.hide_all_but(TAIL);
            }
            (None, _) => self.trace.observe(step, repertoire),
        }
        self.trace.drain(output)
    }

    /// Call it after each move.
    pub(super) fn flush(&mut self, dog: &Dog, output: &mut Output) -> Result {
        self.write_gap(output)?;
        for step in self.tail.iter_mut().flat_map(|tail| tail.drain(..)) {
            self.trace.observe(&step, dog.repertoire());
        }
        self.trace.flush(output)
    }

    fn hide_all_but(&mut self, kept: usize) {
        if let Some(tail) = &mut self.tail {
            let hidden = tail.drain(..tail.len().saturating_sub(kept));
            self.hidden_transitions +=
                hidden.filter(|step| matches!(step.kind, StepKind::Transition(_))).count();
        }
    }

    fn write_gap(&mut self, output: &mut Output) -> Result {
        if let hidden @ 1.. = std::mem::take(&mut self.hidden_transitions) {
            let gap = format!("{:>7}  {} not shown", "...", counted(hidden, "transition"));
            writeln!(output, "{}", output.paint(Tone::Faint.style(), gap))?;
        }
        Ok(())
    }
}
