//! Turns the reports of sensors into events. It sees them in order of time, after merging and
//! sorting, since an end is only understood from its start.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kennel_ir::{Event, EventKind, EventName, Field, Symbol};

use crate::row::{Context, Report};
use crate::switch::Switch;
use crate::time::Moment;

#[derive(Default)]
pub(crate) struct Sensors {
    /// The last sample of each sensor.
    samples: HashMap<u64, (EventName, Switch)>,
    /// When each touch sensor that is held down went on.
    presses: HashMap<u64, Moment>,
    /// The ends of intervals that have begun, by their time and then in the order of their rows.
    ends: BTreeMap<(Moment, u64), Event>,
    intervals: u64,
    /// For each event that ends a level, how many intervals wait for it.
    open: HashMap<EventName, u32>,
    stray_releases: usize,
}

impl Sensors {
    /// The event that a report gives at once. `end` is that of an interval.
    pub(crate) fn hear(
        &mut self,
        Report { event, switch, sensor, sample, .. }: Report,
        (now, end): (Moment, Option<Moment>),
        context: &Context,
    ) -> Option<Event> {
        if let Some(value) = sample {
            let before = self.samples.insert(sensor, (event.name, value));
            if before.map_or(value == Switch::Off, |before| before == (event.name, value)) {
                return None;
            }
        }
        let is_touch = event.name.kind() == EventKind::Touch;
        match (switch, end) {
            (Switch::Point, _) => Some(event),
            (Switch::On, Some(end)) if is_touch => {
                self.wait(end, press(&event, now, end, context));
                None
            }
            (Switch::On, None) if is_touch => {
                self.presses.entry(sensor).or_insert(now);
                None
            }
            (Switch::Off, _) if is_touch => {
                let start = self.presses.remove(&sensor);
                self.stray_releases += usize::from(start.is_none());
                Some(press(&event, start?, now, context))
            }
            (Switch::On, end) => {
                if let Some((end, opposite)) = end.zip(context.opposite(event.name)) {
                    *self.open.entry(opposite).or_default() += 1;
                    self.wait(end, opposite.into());
                }
                Some(event)
            }
            (Switch::Off, _) => {
                Some(Event::with_fields(context.opposite(event.name)?, event.fields().to_vec()))
            }
        }
    }

    fn wait(&mut self, end: Moment, event: Event) {
        self.intervals += 1;
        self.ends.insert((end, self.intervals), event);
    }

    /// Whether no interval is under way.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.ends.is_empty()
    }

    /// The next event of an interval that ends by `now`. Where intervals of one level overlap, it
    /// holds until the last is over.
    pub(crate) fn next_end(&mut self, now: Moment) -> Option<(Moment, Event)> {
        loop {
            let ((end, _), event) =
                self.ends.first_entry().filter(|it| it.key().0 <= now)?.remove_entry();
            match self.open.get_mut(&event.name) {
                Some(count @ 2..) => *count -= 1,
                _ => {
                    self.open.remove(&event.name);
                    return Some((end, event));
                }
            }
        }
    }

    /// How many touches have only a start, or only a stop.
    pub(crate) fn half_presses(&self) -> usize {
        self.presses.len() + self.stray_releases
    }
}

/// A touch that lasted from `start` to `end`.
fn press(touch: &Event, start: Moment, end: Moment, context: &Context) -> Event {
    let ms = Field {
        name: Symbol::new("ms"),
        value: end.nanos().saturating_sub(start.nanos()) as f64 / 1e6,
    };
    let others = touch.fields().iter().copied().filter(|field| field.name != ms.name);
    let mut event = Event::with_fields(touch.name, [ms].into_iter().chain(others).collect());
    context.touch.iter().for_each(|limits| limits.classify(&mut event));
    event
}
