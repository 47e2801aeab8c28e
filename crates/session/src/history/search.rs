//! Running to a breakpoint, in either direction.

use kennel_dog::Observer;
use kennel_ir::Tick;

use super::breakpoint::Watch;
use super::timeline::Interrupted;
use super::{Breakpoint, History, Stop};

/// How many beats of an endless future are searched for a breakpoint: days, for a whole dog.
const REACH: u64 = 1_000_000;

/// With no breakpoints, how many beats a dog is given to come to rest.
const SETTLING: u64 = 10_000;

impl History {
    /// Runs to the next breakpoint hit, or else to the end: that of the log, or without one the
    /// furthest tick played.
    ///
    /// Beyond the log it looks ahead before it moves, so a dog that would go on for ever without a
    /// hit stays where it is.
    pub fn run(&mut self, breakpoints: &[Breakpoint], observer: Observer<'_>) -> Stop {
        self.travel(|history| {
            let (beats, now) = (history.present.beats, history.present.now());
            let last_beat = history.timeline.find(|cursor| cursor.beats >= beats)?;
            let watch = Watch::new(breakpoints, &last_beat);
            let Some(end) = history.log_end().filter(|&end| now <= end) else {
                return history.run_free(breakpoints, watch, observer);
            };
            let hit = history.timeline.play_or_break(&mut history.present, end, watch, observer)?;
            Ok(hit.map_or(Stop::End, Stop::Hit))
        })
    }

    /// As [`advance`](Self::advance), but it stops at a breakpoint hit. It serves a host with a clock.
    pub fn advance_or_break(
        &mut self,
        tick: Tick,
        breakpoints: &[Breakpoint],
        observer: Observer<'_>,
    ) -> Stop {
        self.travel(|Self { timeline, present, .. }| {
            let watch = Watch::new(breakpoints, present);
            let hit = timeline.play_or_break(present, tick.min(Tick::MAX), watch, observer)?;
            Ok(hit.map_or(Stop::Arrived, Stop::Hit))
        })
    }

    fn run_free(
        &mut self,
        breakpoints: &[Breakpoint],
        mut watch: Watch,
        observer: Observer<'_>,
    ) -> Result<Stop, Interrupted> {
        let Self { timeline, present, frontier, .. } = self;
        let mut reach = if breakpoints.is_empty() { SETTLING } else { REACH };
        let awaits_growth = breakpoints.contains(&Breakpoint::Evolution);
        let (mut hit, mut searched_to) = (None, *frontier);
        let (has_stopped, beats) = timeline.look_ahead(present, |cursor| {
            let growth = cursor.driver.dog().growth().filter(|_| awaits_growth);
            let will_grow = growth.is_some_and(|growth| growth.next_deadline() < Tick::MAX);
            reach -= u64::from(cursor.now() > *frontier && !will_grow);
            (hit, searched_to) = (watch.check(cursor), cursor.now());
            hit.is_some() || reach == 0
        })?;
        let is_behind =
            present.now() < *frontier || present.next_input(&timeline.edits) != Tick::NEVER;
        let stop = match hit {
            Some(index) => Stop::Hit(index),
            None if is_behind => {
                return timeline.play_through(present, *frontier, observer).map(|()| Stop::End);
            }
            None if has_stopped => return Ok(Stop::OutOfReach { searched_to }),
            None => Stop::AtRest,
        };
        timeline.play_to(present, observer, |cursor| cursor.beats >= beats)?;
        Ok(stop)
    }

    /// Goes back to the latest earlier breakpoint hit, or else to the start. A hit counts as earlier
    /// once there has been a transition, an input or a tick since.
    pub fn reverse(&mut self, breakpoints: &[Breakpoint]) -> Stop {
        self.travel(|history| {
            let (beats, stop) = match history.last_hit(breakpoints)? {
                Some((beats, index)) => (beats, Stop::Hit(index)),
                None => (0, Stop::Start),
            };
            history.present = history.timeline.find(|cursor| cursor.beats >= beats)?;
            Ok(stop)
        })
    }

    /// Plays the stretches between snapshots again, the latest first.
    fn last_hit(
        &mut self,
        breakpoints: &[Breakpoint],
    ) -> Result<Option<(u64, usize)>, Interrupted> {
        let (here, mut end, mut found) = (self.present.landmark(), self.present.beats, None);
        while found.is_none() && end > 0 && !breakpoints.is_empty() {
            let mut cursor = self.timeline.snapshots.latest(|cursor| cursor.beats < end).clone();
            let (start, mut watch) = (cursor.beats, Watch::new(breakpoints, &cursor));
            self.timeline.play(&mut cursor, Tick::MAX, &mut |_, _| {}, |cursor| {
                let hit = watch.check(cursor).filter(|_| cursor.landmark() != here);
                found = hit.map(|index| (cursor.beats, index)).or(found);
                cursor.beats >= end
            })?;
            end = start;
        }
        Ok(found)
    }
}
