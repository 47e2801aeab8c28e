use kennel_ir::Event;

use super::printer::PrintQueue;
use super::session::{HEARTBEAT, Request, Scene, View};
use crate::failure::Result;
use crate::trace::Trace;

/// The view between two pipes: events come in, and the trace goes out.
pub(crate) struct Stream {
    pub(crate) trace: Trace,
    pub(crate) queue: PrintQueue,
}

impl View for Stream {
    type Input = Event;

    fn interpret(&mut self, event: Event, _: &Scene) -> Option<Request> {
        Some(Request::Send(event))
    }

    fn trace(&mut self) -> &mut Trace {
        &mut self.trace
    }

    fn show(&mut self, _: &Scene) -> Result<bool> {
        Ok(self.queue.offer(&self.trace.take(), HEARTBEAT))
    }
}
