use crossbeam_channel::Receiver;
use kennel_dog::Repertoire;
use kennel_ir::{Event, Step};

use super::printer::PrintQueue;
use super::session::{HEARTBEAT, Request, Scene, View};
use crate::failure::Result;
use crate::trace::Trace;

/// The view between two pipes: events come in, and the trace goes out.
pub(crate) struct Stream {
    events: Receiver<Event>,
    trace: Trace,
    queue: PrintQueue,
}

impl Stream {
    pub(crate) fn new(events: Receiver<Event>, trace: Trace, queue: PrintQueue) -> Self {
        Self { events, trace, queue }
    }
}

impl View for Stream {
    type Input = Event;

    fn inputs(&self) -> Receiver<Event> {
        self.events.clone()
    }

    fn interpret(&mut self, event: Event, _: &Scene) -> Option<Request> {
        Some(Request::Send(event))
    }

    fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.trace.observe(step, repertoire);
    }

    fn show(&mut self, _: &Scene) -> Result<bool> {
        Ok(self.queue.offer(&self.trace.take(), HEARTBEAT))
    }

    fn close(self) -> Trace {
        self.trace
    }
}
