//! One way through a sheet, as the moves that make the dog go that way.

use kennel_dog::{Assignment, Dog, Input};
use kennel_ir::{FileId, StateId, Tick};
use kennel_runtime::{Timer, Wait};
use kennel_session::Move;

use crate::dog_copy::{DrawnRange, EndedTimer, OpenTimer};
use crate::lattice::{Fact, Link};
use crate::length::OpenLength;
use crate::script::{self, Entry};
use crate::{Study, whereabouts};

/// There are none for several sessions, or for one in which more than the state of one file is unknown.
pub(super) fn moves(study: &Study, way: &[&Link]) -> Option<Vec<Move>> {
    let [session] = &study.sheet.sessions[..] else { return None };
    let (dog, is_by_order) = (study.dog(), study.options.is_by_order());
    let (mut entries, mut lengths, mut now) = (Vec::new(), DrawnLengths::default(), Tick::ZERO);
    let set = |tick, assignment| Entry::Input(tick, Input::Set(assignment));
    for (at, &&Link { tick, ref fact, .. }) in way.iter().enumerate() {
        // No timer may end by itself in a gap or, by order, on the way to the next row.
        if (is_by_order || matches!(fact, Fact::Jumped { .. })) && tick > now {
            entries.push(set(now, Assignment::Delay(tick - now)));
        }
        now = tick;
        match *fact {
            Fact::Jumped { .. } if !matches!(way.get(at + 1)?.fact, Fact::Placed(_)) => {
                return None;
            }
            Fact::Placed(state) => {
                entries.push(set(tick, whereabouts::enter(dog, FileId(0), state)));
                // Its timers are of any age, so each is ended by hand.
                entries.push(set(tick, Assignment::Delay(session.end - tick + Tick(1))));
                lengths.add(range_on_entering(dog, state).as_slice(), tick);
            }
            Fact::Shifted { gauge, to, .. } => {
                entries.push(set(tick - Tick(1), Assignment::named(gauge.name(), &to.to_string())));
            }
            Fact::Start(ref first) => {
                // A fresh dog has drawn its first timeouts already, so its files enter their states again.
                for &DrawnRange { file, .. } in &first.ranges {
                    entries
                        .push(set(tick, whereabouts::enter(dog, file, dog.engine().state(file))));
                }
                lengths.add(&first.ranges, tick);
            }
            Fact::Stimulus { event: Some(event), .. } | Fact::Unnoted { event, .. } => {
                let event = study.sheet.events[event as usize].clone();
                entries.push(Entry::Input(tick, Input::Event(event)));
            }
            Fact::Moved { ref moved, .. } => {
                for timer in &moved.ended {
                    match (timer.length, timer.wait) {
                        (OpenLength::Between(Tick(1..), _), _) => lengths.end(timer, tick, dog),
                        _ if moved.has_evolved => return None,
                        // The `DONE` of the same tick has entered another state.
                        (_, Wait::Timeover(_)) if moved.timer == Some(Timer::Done) => {}
                        (_, wait) => entries.push(set(tick, due(dog, wait)?)),
                    }
                }
                lengths.add(if is_by_order { &[] } else { &moved.ranges }, tick);
                let made = Entry::Move { tick, arc: moved.arc, as_good: Vec::new() };
                entries.extend(moved.has_moved.then_some(made));
            }
            _ => {}
        }
    }
    // Lengths wait in a queue, so they can all be given first.
    let given = lengths.0.iter().map(|drawn| {
        let ticks = drawn.ticks.unwrap_or(drawn.range.most);
        Move::Apply(Input::Set(Assignment::named("length", &ticks.0.to_string())))
    });
    // Where timers are free, none has to fire after the last line.
    let end = if is_by_order { now } else { session.end };
    Some(given.chain(script::moves(&entries, Tick::ZERO, Some(end))).collect())
}

/// The assignment that ends a timer. None ends a sequence that runs beside a whole dog's body.
fn due(dog: &Dog, wait: Wait) -> Option<Assignment> {
    let name = |file: FileId| dog.pack().map(|_| dog.tables().file(file).name);
    Some(match wait {
        Wait::Done(file) => Assignment::TimerDue { file: name(file), timer: Timer::Done },
        Wait::Timeover(file) => Assignment::TimerDue { file: name(file), timer: Timer::Timeover },
        Wait::NextAction(_) if dog.pack().is_some() => return None,
        Wait::Body | Wait::NextAction(_) => Assignment::BodyDue,
    })
}

/// The timeout that the first file draws as it enters a state.
fn range_on_entering(dog: &Dog, state: StateId) -> Option<DrawnRange> {
    let (setup, file, lead) = (dog.engine().setup(), FileId(0), Tick::ZERO);
    let node = setup.program().node(file, state)?;
    let (least, most, _) = setup.program().timeout_range(node)?;
    let due = setup.deadlines(file, node, Tick::ZERO, Tick::ZERO)[Timer::Timeover as usize];
    (due != Tick::NEVER).then_some(DrawnRange {
        file,
        ends: EndedTimer::Timeout,
        least,
        most,
        lead,
    })
}

/// What each range must give, in the order of the draws.
#[derive(Default)]
struct DrawnLengths(Vec<DrawnLength>);

struct DrawnLength {
    range: DrawnRange,
    begins: Tick,
    /// Unless it is seen to end, it gives its longest.
    ticks: Option<Tick>,
}

impl DrawnLengths {
    fn add(&mut self, ranges: &[DrawnRange], now: Tick) {
        let drawn =
            |&range: &DrawnRange| DrawnLength { range, begins: now + range.lead, ticks: None };
        self.0.extend(ranges.iter().map(drawn));
    }

    fn end(&mut self, timer: &OpenTimer, now: Tick, dog: &Dog) {
        let age = Tick(timer.age.max(0) as u64);
        // A pause may have come between, so it need not have begun just that long ago.
        let is_its = |drawn: &&mut DrawnLength| {
            let DrawnRange { file, ends, least, most, .. } = drawn.range;
            file == timer.file
                && ends.includes(timer)
                && drawn.ticks.is_none()
                && timer.length == OpenLength::Between(least, most)
                && drawn.begins + age <= now
        };
        if let Some(drawn) = self.0.iter_mut().rfind(is_its) {
            // A bare file never pauses, and is moved without waiting where that changes nothing.
            drawn.ticks = Some(if dog.pack().is_some() { age } else { now - drawn.begins });
        }
    }
}
