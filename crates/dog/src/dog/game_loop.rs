//! What a game or a robot asks in every frame.

use std::fmt::Display;
use std::time::Duration;

use kennel_ir::{Action, EventName, Symbol, Tick, TimeUnit};
use kennel_text::Diagnostic;
use serde::Serialize;

use super::{Dog, Observer};
use crate::{Assignment, Input};

/// The action that a dog is playing, or is changing posture for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Action"))]
pub struct PresentAction {
    /// The action.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub action: Action,
    /// The file that played it.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub file: Symbol,
    /// False while the body is still changing posture for it.
    pub has_begun: bool,
    /// Until it ends by itself or, before it has begun, until the body reaches its next posture.
    #[cfg_attr(feature = "schema", schemars(with = "u64"))]
    pub ticks_left: Tick,
    /// What `finish` calls it, once a whole dog's action has begun.
    pub id: Option<u64>,
}

impl Dog {
    /// Runs to the end of the tick that is `ticks` later.
    pub fn advance_by(&mut self, ticks: Tick, observer: Observer<'_>) {
        self.is_hosted = true;
        self.advance((self.now() + ticks).min(Tick::MAX), observer);
    }

    /// The tick that is `ticks` later, for a host whose number may be a slip. It fails for a longer
    /// wait than a log can hold.
    pub fn later_by(&self, ticks: Tick) -> Result<Tick, Diagnostic> {
        let until = self.now() + ticks;
        if ticks > kennel_eventlog::limits::GAP || self.origin + until > Tick::MAX {
            let error = Diagnostic::error("this is more than the limit of a year at a time");
            return Err(error.hint("a tick is 0.1 s, and the time counts from the present tick"));
        }
        Ok(until)
    }

    /// Lets real time pass. What is left over from whole ticks counts in the next call, so frames of
    /// any length add up exactly.
    pub fn elapse(&mut self, time: Duration, observer: Observer<'_>) {
        let ticks;
        (ticks, self.spare_nanos) = self.whole_ticks(time.as_nanos());
        self.advance_by(ticks, observer);
    }

    /// As [`later_by`](Self::later_by), for any length of time. The dog keeps what is left over from
    /// whole ticks for the next call, so the caller must go on to that tick.
    pub fn begin_wait(&mut self, nanos: u128) -> Result<Tick, Diagnostic> {
        let (ticks, spare_nanos) = self.whole_ticks(nanos);
        let until = self.later_by(ticks)?;
        self.spare_nanos = spare_nanos;
        Ok(until)
    }

    /// Says that a host counts time from the present tick. Once saved, such a dog goes on within that
    /// tick, where the log that follows another begins in the next.
    pub fn hand_to_host(&mut self) {
        self.is_hosted = true;
    }

    /// The ticks that `nanos` more would complete, and the nanoseconds left over.
    fn whole_ticks(&self, nanos: u128) -> (Tick, u32) {
        let nanos = nanos + u128::from(self.spare_nanos);
        let spare = nanos % u128::from(TimeUnit::Tick.nanos());
        (Tick::from_nanos(nanos).unwrap_or(Tick::MAX), spare as u32)
    }

    /// Sets a gauge, given as a [`Gauge`](crate::Gauge) or by its name, to between 0 and 100
    /// points. It moves on from there. A bare file has gauges too.
    pub fn set_gauge(
        &mut self,
        gauge: impl Display,
        points: u8,
        observer: Observer<'_>,
    ) -> Result<(), Diagnostic> {
        let assignment = Assignment::named(&gauge.to_string(), &points.to_string());
        self.apply_and_advance(&Input::Set(assignment), observer)
    }

    /// How the body rests, if the pet has postures.
    pub fn posture(&self) -> Option<EventName> {
        self.engine.posture()
    }

    /// The present action, with its time left.
    pub fn action(&self) -> Option<PresentAction> {
        let playing = self.engine.present_action()?;
        Some(PresentAction {
            action: playing.action,
            file: self.tables().file(playing.file).name,
            has_begun: playing.has_begun,
            ticks_left: self.seen_from_now(self.engine.action_ticks_left()?),
            id: self.engine.action_id(),
        })
    }

    /// The engine's time left, as counted from [`now`](Self::now). The engine of a dog that was just
    /// loaded is still in the tick before tick 0.
    pub(crate) fn seen_from_now(&self, left: Tick) -> Tick {
        let is_running = self.engine.power() == kennel_ir::Power::Running;
        if is_running { left - (self.origin - self.clock()) } else { left }
    }
}
