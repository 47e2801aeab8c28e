use crossbeam_channel::Receiver;
use kennel_dog::Repertoire;
use kennel_ir::{Event, Step};
use kennel_text::Diagnostic;

use super::outlet::Outlet;
use super::session::{HEARTBEAT, Order, Scene, View};
use crate::failure::Result;
use crate::output;
use crate::trace::Trace;

/// The view between two pipes: events come in, and the trace goes out.
pub(crate) struct Stream {
    events: Receiver<Event>,
    trace: Trace,
    outlet: Outlet,
}

impl Stream {
    pub(crate) fn new(events: Receiver<Event>, trace: Trace, outlet: Outlet) -> Self {
        Self { events, trace, outlet }
    }
}

impl View for Stream {
    type Input = Event;

    fn inputs(&self) -> Receiver<Event> {
        self.events.clone()
    }

    fn interpret(&mut self, event: Event, _: &Scene) -> Option<Order> {
        Some(Order::Send(event))
    }

    fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.trace.observe(step, repertoire);
    }

    fn show(&mut self, _: &Scene) -> Result<bool> {
        Ok(self.outlet.offer(&self.trace.take(), HEARTBEAT))
    }

    fn warn(&mut self, warning: Diagnostic) {
        output::report(&warning.into());
    }

    fn close(self) -> Trace {
        self.trace
    }
}
