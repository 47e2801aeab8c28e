use std::cmp::Reverse;
use std::collections::BinaryHeap;

use jiff::ZonedDateTime;
use kennel_ir::{Event, Tick, TimedEvent};
use kennel_text::Diagnostic;

use crate::formats::{Context, Next, Record};
use crate::track::Track;
use crate::{Input, Options, limits};

/// The inputs of a log as one stream. Within a tick, an earlier input comes first.
pub(crate) struct Merge {
    pub(crate) tracks: Vec<Track>,
    pub(crate) context: Context,
    /// The date of tick 0.
    pub(crate) origin: Option<ZonedDateTime>,
    /// The next event of each track, and when those are due.
    heads: Vec<Option<Event>>,
    due: BinaryHeap<Reverse<(Tick, usize)>>,
    /// The track whose head was delivered last. It is read only when more is asked for.
    headless: Option<usize>,
    delivered: Tick,
}

impl Merge {
    pub(crate) fn open(
        inputs: impl IntoIterator<Item = Input>,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut context = Context::new(options);
        let tracks = inputs.into_iter().map(|input| Track::open(input, options, &mut context));
        let tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            heads: vec![None; tracks.len()],
            tracks,
            context,
            origin: None,
            due: BinaryHeap::new(),
            headless: None,
            delivered: Tick::ZERO,
        })
    }

    /// Reads the first record of each input, which settles the origin.
    pub(crate) fn start(&mut self) -> Result<(), Diagnostic> {
        for (index, record) in self.read_ahead(1)? {
            self.set_head(index, record)?;
        }
        Ok(())
    }

    /// Instead of streaming, reads everything and orders it.
    pub(crate) fn sorted(&mut self) -> Result<Vec<TimedEvent>, Diagnostic> {
        let (mut records, mut last) = (self.read_ahead(usize::MAX)?, Tick::ZERO);
        let tick = |record: &Record| record.time.tick(self.origin.as_ref()).unwrap_or_default();
        records.sort_by_key(|(_, record)| tick(record));
        let check = |(index, record): (usize, Record)| {
            let tick = tick(&record);
            check_gap(std::mem::replace(&mut last, tick), tick).map_err(|error| {
                let track = &self.tracks[index];
                error.in_file(format!(
                    "{}, {} {}",
                    track.name,
                    track.reader.noun(),
                    record.position
                ))
            })?;
            Ok(TimedEvent { tick, event: record.event })
        };
        records.into_iter().map(check).collect()
    }

    /// Up to `count` records of each track, with its index. The earliest date becomes the origin.
    fn read_ahead(&mut self, count: usize) -> Result<Vec<(usize, Record)>, Diagnostic> {
        let mut records = Vec::new();
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let start = records.len();
            while records.len() - start < count
                && let Some(record) = track.next_record(&mut self.context)?
            {
                records.push((index, record));
            }
            let earliest = records[start..].iter().map(|(_, record)| record.time).min();
            let date = earliest.and_then(|time| track.clock.date(time));
            let date = date.or_else(|| track.reader.stated_start());
            self.origin = self.origin.take().into_iter().chain(date).min();
        }
        self.check_styles()?;
        Ok(records)
    }

    /// Looks at whether the times of the inputs can be compared.
    fn check_styles(&mut self) -> Result<(), Diagnostic> {
        let styles =
            || self.tracks.iter().filter_map(|track| Some((track, *track.clock.styles.first()?)));
        let Some((_, dated)) = styles().find(|(_, style)| style.is_dated()) else { return Ok(()) };
        for (track, style) in styles() {
            dated.check_zones(style).map_err(|error| error.in_file(&track.name))?;
            if !style.is_dated() {
                let message = "this log has no dates, so its times count from the earliest date of the others";
                self.context.warnings.push(Diagnostic::warning(message).in_file(&track.name));
            }
        }
        Ok(())
    }

    /// Appends events until there are `limit`. It waits for an input only while it has appended none.
    pub(crate) fn read(
        &mut self,
        events: &mut Vec<TimedEvent>,
        limit: usize,
    ) -> Result<(), Diagnostic> {
        let before = events.len();
        while events.len() < limit {
            if let Some(index) = self.headless {
                let track = &mut self.tracks[index];
                if self.due.is_empty() {
                    self.delivered = track.read_plain(events, limit);
                }
                if events.len() == limit || (events.len() > before && !track.reader.is_ready()) {
                    break;
                }
                match track.next(&mut self.context)? {
                    Next::Record(record) => self.set_head(index, record)?,
                    Next::Nothing => continue,
                    Next::End => {}
                }
                self.headless = None;
            }
            let Some(Reverse((tick, index))) = self.due.pop() else { break };
            check_gap(self.delivered, tick)
                .map_err(|error| self.tracks[index].reader.locate(error.into()))?;
            events.extend(self.heads[index].take().map(|event| TimedEvent { tick, event }));
            (self.delivered, self.headless) = (tick, Some(index));
        }
        Ok(())
    }

    fn set_head(&mut self, index: usize, record: Record) -> Result<(), Diagnostic> {
        let TimedEvent { tick, event } =
            self.tracks[index].in_order(record, self.origin.as_ref())?;
        self.heads[index] = Some(event);
        self.due.push(Reverse((tick, index)));
        Ok(())
    }
}

fn check_gap(last: Tick, next: Tick) -> Result<(), Diagnostic> {
    if next - last <= limits::GAP {
        return Ok(());
    }
    let (days, limit) = ((next - last).0 / Tick::DAY.0, limits::GAP.0);
    let message = format!(
        "the gap of {days} days before this event is more than the limit of a year ({limit} ticks)"
    );
    let hint = "the times may be in another unit: name it with --time-unit s|ms|us|ns";
    Err(Diagnostic::error(message).hint(hint))
}
