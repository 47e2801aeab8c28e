use std::path::PathBuf;

use kennel_dog::Record;
use kennel_eventlog::Log;
use kennel_ir::{Event, Tick, TimedEvent};
use kennel_pack::Files;

use super::{Caller, HostedDog, Result, Time};
use crate::{Host, RunSpec};

/// How many events and busy ticks are played before the caller has its turn.
const BATCH: usize = 1024;

/// Logs on their way into a dog.
pub struct Replay {
    log: Log,
    /// The dog's tick at the log's tick 0.
    start: Tick,
    until: Option<Tick>,
    /// The tick that the dog is on its way to, and the event there. The last stop has none.
    next: Option<(Tick, Option<Event>)>,
}

impl Replay {
    fn read_next(&mut self, last: Tick) -> Result<()> {
        let is_in_time = |timed: &TimedEvent| self.until.is_none_or(|until| timed.tick <= until);
        self.next = Some(match self.log.next().transpose()?.filter(is_in_time) {
            Some(TimedEvent { tick, event }) => (tick, Some(event)),
            None => (self.until.unwrap_or(last.max(self.log.stated_end().unwrap_or(last))), None),
        });
        Ok(())
    }

    /// The logs' warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.log.take_warnings().iter().map(ToString::to_string).collect()
    }
}

impl HostedDog {
    /// Opens logs as `kennel replay` does, with their tick 0 in the present tick. `flags` say how
    /// they are read.
    pub fn open_logs(
        &mut self,
        disk: &dyn Files,
        logs: Vec<PathBuf>,
        until: Option<Time<'_>>,
        flags: &[(String, String)],
    ) -> Result<Replay> {
        let (mut dog, mut spec) = (self.dog.clone(), RunSpec { logs, ..RunSpec::default() });
        flags.iter().try_for_each(|(flag, value)| spec.reading.set(flag, value))?;
        // The dog was made with its `after`, which outranks the dates of a log.
        if self.recipe.spec.after.is_some() {
            dog.forget_date();
        }
        let log = spec.open_logs(disk, &mut dog)?;
        let until = match until {
            Some(Time::Text(text)) if let Ok(end) = text.parse() => Some(log.tick_of(end)?),
            other => other.map(Time::whole_ticks).transpose()?,
        };
        let mut replay = Replay { log, start: self.dog.now(), until, next: None };
        replay.read_next(Tick::ZERO)?;
        self.dog = dog;
        Ok(replay)
    }

    /// Plays a little more of the logs into `records`, and returns false once they have ended. After
    /// a bad line, `records` has all that came before it.
    ///
    /// If it `keeps_pace`, it stops as soon as there are records, so the dog is still in their tick.
    pub fn play_some(
        &mut self,
        replay: &mut Replay,
        keeps_pace: bool,
        caller: &mut dyn Caller,
        records: &mut Vec<Record>,
    ) -> Result<bool> {
        let ((mut call, dog), mut read) = (self.call(caller), Ok(()));
        for _ in 0..BATCH {
            let Some((tick, _)) = replay.next else { break };
            // Each turn ends with a whole tick, since a dog is never saved within one.
            let (due, deadline) = (replay.start + tick, dog.next_deadline());
            dog.advance(due.min(deadline), &mut |step, repertoire| call.step(step, repertoire));
            if deadline > due
                && let Some((_, Some(event))) = replay.next.take()
            {
                call.send(dog, &event);
                read = replay.read_next(tick);
            }
            if keeps_pace && !call.records.is_empty() {
                break;
            }
        }
        *records = call.records;
        read.map(|()| replay.next.is_some())
    }
}
