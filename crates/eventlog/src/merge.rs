use std::cmp::Reverse;
use std::collections::BinaryHeap;

use kennel_ir::{Tick, TimedEvent};
use kennel_text::{Diagnostic, counted};

use crate::input::Input;
use crate::limits;
use crate::observation::Observation;
use crate::options::Options;
use crate::reading::Format;
use crate::row::{Context, Record, Signal};
use crate::sensors::Sensors;
use crate::start::Start;
use crate::time::{Moment, Origin};
use crate::track::{Track, before_start};

/// The inputs of a log as one stream, in the order of their true times. Of equal times, an earlier
/// input comes first.
pub(crate) struct Merge {
    pub(crate) tracks: Vec<Track>,
    pub(crate) context: Context,
    pub(crate) origin: Origin,
    pub(crate) observations: Vec<Observation>,
    pub(crate) starts_late: bool,
    has_start: bool,
    sensors: Sensors,
    /// When the first record of each track is due.
    due: BinaryHeap<Reverse<(Moment, usize)>>,
    /// The tracks that are not among those. They are read only when more is asked for.
    waiting: Vec<usize>,
    delivered: Tick,
    /// How many events there were before the present batch.
    events_before: u64,
    pub(crate) is_over: bool,
}

impl Merge {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            tracks: Vec::new(),
            context: Context::new(options),
            origin: Origin::default(),
            observations: Vec::new(),
            starts_late: false,
            has_start: options.start.is_some(),
            sensors: Sensors::default(),
            due: BinaryHeap::new(),
            waiting: Vec::new(),
            delivered: Tick::ZERO,
            events_before: 0,
            is_over: false,
        }
    }

    /// Reads the first record of each input, which settles the origin. If the events are to be
    /// sorted, it reads and returns them all.
    pub(crate) fn start(
        &mut self,
        inputs: Vec<Input>,
        options: &Options,
    ) -> Result<Vec<TimedEvent>, Diagnostic> {
        let start = Start::new(options)?;
        self.context.has_several_inputs = inputs.len() > 1;
        for input in inputs {
            self.tracks.push(Track::open(input, options, &mut self.context)?);
        }
        self.check_flags(options)?;
        for track in &mut self.tracks {
            if let Start::At(_, clock) = &start {
                track.clock.follow(clock);
            }
            track.read_start(options.sort, &mut self.context)?;
        }
        self.origin = start.origin(&self.tracks, &mut self.context.warnings)?;
        if let Some(warning) = start.long_wait(&self.tracks) {
            self.starts_late = true;
            self.context.warnings.push(warning);
        }
        if options.sort {
            return self.sorted();
        }
        self.waiting = (0..self.tracks.len()).rev().collect();
        Ok(Vec::new())
    }

    /// A recording has its own times, so a flag for a column of times must have another log to go to.
    fn check_flags(&mut self, options: &Options) -> Result<(), Diagnostic> {
        let flags =
            [("--time-column", &options.time_column), ("--end-column", &options.end_column)];
        let is_recording = |track: &Track| track.reading().format == Format::Mcap;
        let flag = flags.into_iter().find(|(_, column)| column.is_some());
        let Some(((flag, _), track)) =
            flag.zip(self.tracks.iter().find(|track| is_recording(track)))
        else {
            return Ok(());
        };
        let message = format!("{flag} does not apply to MCAP, whose messages go by their log time");
        if self.tracks.iter().all(is_recording) {
            return Err(Diagnostic::error(message).hint("leave the flag out").in_file(&track.name));
        }
        self.context.warnings.push(Diagnostic::warning(message).in_file(&track.name));
        Ok(())
    }

    fn sorted(&mut self) -> Result<Vec<TimedEvent>, Diagnostic> {
        let (mut records, mut events) = (Vec::new(), Vec::new());
        for (index, track) in self.tracks.iter_mut().enumerate() {
            for record in std::mem::take(&mut track.records) {
                match self.origin.moment(record.time) {
                    Some(moment) => records.push((moment, index, record)),
                    None => {
                        self.context.skipped.bad_row(track.at(before_start(), record.position))?
                    }
                }
            }
        }
        records.sort_by_key(|&(moment, ..)| moment);
        for (moment, index, record) in records {
            let position = record.position;
            self.deliver(index, moment, record, &mut events)
                .map_err(|error| self.tracks[index].at(error, position))?;
        }
        self.finish(&mut events)?;
        Ok(events)
    }

    /// Appends events until there are about `limit`. It waits for an input only while it has appended none.
    pub(crate) fn read(
        &mut self,
        events: &mut Vec<TimedEvent>,
        limit: usize,
    ) -> Result<(), Diagnostic> {
        let before = events.len();
        self.events_before = self.events_before.wrapping_sub(before as u64);
        let read = self.read_on(events, before, limit);
        self.events_before = self.events_before.wrapping_add(events.len() as u64);
        read
    }

    fn read_on(
        &mut self,
        events: &mut Vec<TimedEvent>,
        before: usize,
        limit: usize,
    ) -> Result<(), Diagnostic> {
        while events.len() < limit && !self.is_over {
            let is_alone = self.due.is_empty() && self.waiting.len() == 1;
            let (moment, index) = if let Some(&index) = self.waiting.last() {
                let track = &mut self.tracks[index];
                if track.records.is_empty() {
                    if is_alone && self.sensors.is_idle() && self.origin.is_plain() {
                        self.delivered = self.delivered.max(track.read_plain(events, limit));
                    }
                    if events.len() >= limit || (events.len() > before && !track.reader.is_ready())
                    {
                        break;
                    }
                    if !track.read(&mut self.context)? {
                        self.waiting.pop();
                    }
                }
                let Some(moment) =
                    track.next_moment(&self.origin, self.has_start, &mut self.context)?
                else {
                    continue;
                };
                if !is_alone {
                    self.due.push(Reverse((moment, index)));
                    self.waiting.pop();
                    continue;
                }
                (moment, index)
            } else if let Some(Reverse(first)) = self.due.pop() {
                self.waiting.push(first.1);
                first
            } else {
                return self.finish(events);
            };
            if let Some(record) = self.tracks[index].records.pop_front() {
                self.deliver(index, moment, record, events)
                    .map_err(|error| self.tracks[index].reader.locate(error.into()))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn deliver(
        &mut self,
        track: usize,
        now: Moment,
        record: Record,
        events: &mut Vec<TimedEvent>,
    ) -> Result<(), Diagnostic> {
        if !self.sensors.is_idle() {
            self.end_intervals(now, events)?;
        }
        self.move_on(now.tick)?;
        let tick = now.tick;
        match record.signal {
            Signal::Event(event) => events.push(TimedEvent { tick, event }),
            Signal::Report(report) => {
                let end = report.end.and_then(|end| self.origin.moment(end));
                let event = self.sensors.hear(*report, (now, end), &self.context);
                events.extend(event.map(|event| TimedEvent { tick, event }));
            }
            Signal::Played(action) => self.observations.push(Observation {
                tick,
                action: action.into(),
                file: self.tracks[track].name.clone(),
                line: record.position,
                events_before: self.events_before.wrapping_add(events.len() as u64),
            }),
        }
        Ok(())
    }

    fn end_intervals(
        &mut self,
        now: Moment,
        events: &mut Vec<TimedEvent>,
    ) -> Result<(), Diagnostic> {
        while let Some((Moment { tick, .. }, event)) = self.sensors.next_end(now) {
            self.move_on(tick)?;
            events.push(TimedEvent { tick, event });
        }
        Ok(())
    }

    #[inline(always)]
    fn move_on(&mut self, tick: Tick) -> Result<(), Diagnostic> {
        let gap = tick - std::mem::replace(&mut self.delivered, tick);
        if gap <= limits::GAP { Ok(()) } else { Err(too_long(gap)) }
    }

    /// Ends the intervals that are left, and says what was passed over.
    fn finish(&mut self, events: &mut Vec<TimedEvent>) -> Result<(), Diagnostic> {
        self.end_intervals(Moment::NEVER, events)?;
        self.is_over = true;
        let Context { skipped, names, warnings, .. } = &mut self.context;
        warnings.append(skipped.warnings());
        let half_presses =
            Some(self.sensors.half_presses()).filter(|&count| count > 0).map(|count| {
                Diagnostic::warning(format!(
                    "skipped {} of TOUCH, for want of the other end",
                    counted(count, "start or stop row")
                ))
            });
        let has_read = !self.tracks.is_empty();
        let closing =
            half_presses.into_iter().chain(skipped.unmet_filters()).chain(names.unused_rules());
        closing.filter(|_| has_read).for_each(|warning| warnings.push(warning));
        Ok(())
    }
}

#[cold]
fn too_long(gap: Tick) -> Diagnostic {
    let (days, limit) = (gap.0 / Tick::DAY.0, limits::GAP.0);
    let message = format!(
        "the gap of {days} days before this event is more than the limit of a year ({limit} ticks)"
    );
    Diagnostic::error(message)
        .hint("the times may be in another unit: name it with --time-unit s|ms|us|ns")
}
