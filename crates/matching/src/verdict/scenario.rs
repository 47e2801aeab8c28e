//! One way through a sheet, as the moves that make the dog go that way.

use foldhash::HashMap;
use kennel_dog::{Assignment, Input};
use kennel_ir::{FileId, Outcome, Tick};
use kennel_runtime::{Timer, Wait};
use kennel_session::Move;

use crate::lattice::{Fact, Link};
use crate::script::{self, Entry, Moved};
use crate::{Study, subject, whereabouts};

/// There are none for several runs, or for one in which the dog jumps.
pub(super) fn moves(study: &Study, way: &[&Link]) -> Option<Vec<Move>> {
    let [run] = &study.sheet.runs[..] else { return None };
    let (dog, is_by_order) = (study.dog(), study.options.is_by_order());
    let (mut entries, mut lengths, mut now) = (Vec::new(), DrawnLengths::default(), Tick::ZERO);
    let set = |tick, assignment| Entry::Input(tick, Input::Set(assignment));
    for &&Link { tick, ref fact, .. } in way {
        // By order, no timer may end by itself on the way to the next row.
        if is_by_order && tick > now {
            entries.push(set(now, Assignment::Delay(tick - now)));
        }
        now = tick;
        match *fact {
            Fact::Jumped { .. } => return None,
            Fact::Start(ref first) if !is_by_order => {
                // A fresh dog has drawn its first timeouts already, so its files enter their states again.
                for &(wait, _) in &first.ranges {
                    let Wait::Timeover(file) = wait else { continue };
                    entries
                        .push(set(tick, whereabouts::enter(dog, file, dog.engine().state(file))));
                }
                lengths.follow(first, tick);
            }
            Fact::Stimulus { event: Some(event), .. } | Fact::Unnoted { event, .. } => {
                let event = study.sheet.events[event as usize].clone();
                entries.push(Entry::Input(tick, Input::Event(event)));
            }
            Fact::Moved { ref moved, .. } => {
                match is_by_order {
                    true if moved.has_evolved && !moved.ended.is_empty() => return None,
                    true => {
                        entries.extend(moved.ended.iter().map(|&wait| set(tick, due(study, wait))))
                    }
                    false => lengths.follow(moved, tick),
                }
                let made = Moved { transition: moved.transition.clone(), arc: moved.arc };
                entries.extend(moved.has_moved.then_some(Entry::Move(tick, made)));
            }
            _ => {}
        }
    }
    entries.extend(
        lengths
            .all
            .into_iter()
            .map(|length| set(Tick::ZERO, Assignment::named("length", &length.0.to_string()))),
    );
    // Where timers are free, none has to fire after the last line.
    Some(script::moves(&entries, Tick::ZERO, if is_by_order { now } else { run.end }))
}

fn due(study: &Study, wait: Wait) -> Assignment {
    let dog = study.dog();
    let name = |file: FileId| dog.pack().map(|_| dog.tables().file(file).name);
    match wait {
        Wait::Done(file) => Assignment::TimerDue { file: name(file), timer: Timer::Done },
        Wait::Timeover(file) => Assignment::TimerDue { file: name(file), timer: Timer::Timeover },
        _ => Assignment::BodyDue,
    }
}

/// What each range must give. That is its longest, unless it is seen to end.
#[derive(Default)]
struct DrawnLengths {
    all: Vec<Tick>,
    /// Each timer's latest place in `all`, and when it began to count.
    latest: HashMap<u32, (usize, Tick)>,
}

impl DrawnLengths {
    fn follow(&mut self, moved: &subject::Move, now: Tick) {
        for &wait in &moved.ended {
            let wait = moved.had_body.filter(|_| wait == Wait::Body).map_or(wait, Wait::Done);
            if let Some(&(place, began)) = self.latest.get(&subject::number_of(wait)) {
                self.all[place] = now - began;
            }
        }
        for &(wait, longest) in &moved.ranges {
            let lead = match (wait, moved.transition.as_ref().map(|made| made.outcome)) {
                (Wait::Done(_), Some(Outcome::Played { lead_ticks, .. })) => lead_ticks.into(),
                _ => 0,
            };
            self.latest.insert(subject::number_of(wait), (self.all.len(), now + Tick(lead)));
            self.all.push(longest);
        }
    }
}
