//! Timers whose lengths are open. Each is put off for a century, so that the engine never ends it
//! by itself, but still stops it in a pause and drops it when its file moves on.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Action, FileId, Outcome, Power, StateId, StepKind, Tick};
use kennel_runtime::{Timer, Wait};

use super::{Move, Premises, Subject};
use crate::length::OpenLength;

pub(super) const PARKED: Tick = Tick(100 * Tick::YEAR.0);
/// After a gap, a length that is being fitted is taken to have at most this many times its assumed
/// figure left.
const UNKNOWN_LEFT: u64 = 4;

#[derive(Clone, Copy)]
pub(super) struct OpenTimer {
    wait: Wait,
    length: OpenLength,
    /// Whether it is a file's `DONE` that comes as the body ends that file's action.
    comes_with_body: bool,
}

/// What a state says of its `TIMEOVER`.
#[derive(Clone, Copy)]
pub(crate) enum Timeout {
    Default,
    /// The shortest and the longest.
    Own(Tick, Tick),
}

pub(crate) fn timeout_of(dog: &Dog, file: FileId, state: StateId) -> Timeout {
    let program = dog.engine().setup().program();
    let own = program.node(file, state).and_then(|node| {
        let least = program.timeout(node)?;
        Some(Timeout::Own(least, program.timeout_range(node).map_or(least, |range| range.1)))
    });
    own.unwrap_or(Timeout::Default)
}

impl Premises {
    fn length_of(&self, dog: &Dog, action: Option<Action>) -> Option<OpenLength> {
        if self.options.is_by_order() {
            return Some(OpenLength::Free);
        }
        let action = action?;
        let spec = dog.repertoire().catalog().map(|catalog| catalog.get(action));
        if spec.is_some_and(|spec| spec.host_timeout.is_some()) && dog.engine().has_host() {
            return None;
        }
        let is_unknown = self.unknown_lengths.as_ref().is_some_and(|all| all.contains(&action));
        range_of(dog, action).or(is_unknown.then_some(OpenLength::OfAction(action)))
    }
}

/// The shortest and the longest time from an arc's action, if it has one, to its file's `DONE`.
pub(crate) fn length_of(dog: &Dog, action: Option<Action>) -> (Tick, Tick) {
    let timers = dog.engine().setup().timers();
    let spec = action.zip(dog.repertoire().catalog()).map(|(action, catalog)| catalog.get(action));
    let usual = if action.is_some() { timers.action_ticks } else { timers.no_action_ticks };
    let least = spec.map_or(usual.ticks(), |spec| spec.ticks);
    (least, spec.and_then(|spec| spec.most_ticks).unwrap_or(least).max(least))
}

pub(crate) fn longest_action(dog: &Dog) -> Tick {
    let actions = dog.repertoire().actions().into_iter().map(Some).chain([None]);
    actions.map(|action| length_of(dog, action).1).max().unwrap_or_default()
}

fn range_of(dog: &Dog, action: Action) -> Option<OpenLength> {
    let (least, most) = length_of(dog, Some(action));
    (least < most).then_some(OpenLength::Between(least, most))
}

impl Subject {
    /// How long a timer has left, if it is running.
    pub(super) fn left(&self, wait: Wait) -> Option<Tick> {
        let engine = self.dog.engine();
        let of_file = |file, is_timeout: bool| {
            let mut timers = engine.timers(file);
            timers
                .find(|&(timer, _)| (timer == Timer::Timeover) == is_timeout)
                .map(|(_, left)| left)
        };
        match wait {
            Wait::Done(file) => of_file(file, false),
            Wait::Timeover(file) => of_file(file, true),
            _ => engine.playing().and(engine.action_ticks_left()),
        }
    }

    /// The timers that can be made to end, each with its age.
    pub(super) fn endable(&self) -> impl Iterator<Item = (Wait, OpenLength, i64)> {
        let is_running = self.dog.engine().power() == Power::Running;
        let timers =
            self.open_timers.iter().filter(move |open| is_running && !open.comes_with_body);
        let aged = timers.filter_map(|open| {
            Some((open.wait, open.length, PARKED.0 as i64 - self.left(open.wait)?.0 as i64))
        });
        aged.take(u64::BITS as usize)
    }

    pub(super) fn hash_open_timers(&self, hasher: &mut impl Hasher) {
        for open in &self.open_timers {
            (number_of(open.wait), open.length, open.comes_with_body).hash(hasher);
        }
    }

    /// Makes some of the [`endable`](Self::endable) due at `now`, where they come in the engine's order.
    pub(super) fn end_timers(&mut self, ending: u64, now: Tick) -> Move {
        let is_ending = |&(place, _): &(usize, _)| ending >> place & 1 == 1;
        let waits =
            Vec::from_iter(self.endable().enumerate().filter(is_ending).map(|(_, timer)| timer.0));
        if !waits.is_empty() && now > self.dog.now() {
            self.dog.advance(now - Tick(1), &mut |_, _| {});
        }
        let playing = self.dog.engine().playing().filter(|playing| playing.has_begun);
        let (left, mut with_body) = (now - self.dog.now(), None);
        if playing.is_some() && waits.contains(&Wait::Body) {
            with_body =
                self.open_timers.iter().find(|open| open.comes_with_body).map(|open| open.wait);
        }
        for &wait in waits.iter().chain(&with_body) {
            self.dog.retime(wait, left);
            self.open_timers.retain(|open| open.wait != wait);
        }
        Move { ended: waits, had_body: playing.map(|playing| playing.file), ..Move::default() }
    }

    /// A timer has just started, and begins to count after `lead`.
    fn start(&mut self, wait: Wait, length: Option<OpenLength>, lead: Tick) {
        self.open_timers.retain(|open| open.wait != wait);
        if let Some(length) = length.filter(|_| self.left(wait).is_some()) {
            self.dog.retime(wait, PARKED + lead);
            self.open_timers.push(OpenTimer { wait, length, comes_with_body: false });
            self.open_timers.sort_by_key(|open| number_of(open.wait));
        }
    }

    fn start_file(&mut self, file: FileId, premises: &Premises, moved: &mut Move) {
        let wait = Wait::Timeover(file);
        let length = match timeout_of(&self.dog, file, self.dog.engine().state(file)) {
            Timeout::Own(least, most) if least < most => {
                moved.ranges.extend(self.left(wait).map(|_| (wait, most)));
                Some(OpenLength::Between(least, most))
            }
            Timeout::Own(..) => None,
            Timeout::Default => premises.unknown_lengths.as_ref().map(|_| OpenLength::Timeout),
        };
        let free = premises.options.is_by_order().then_some(OpenLength::Free);
        self.start(wait, free.or(length), Tick::ZERO);
    }

    fn join_with_body(&mut self, file: Option<FileId>) {
        for open in &mut self.open_timers {
            open.comes_with_body = Some(open.wait) == file.map(Wait::Done);
        }
    }

    pub(super) fn open_first_timers(&mut self, premises: &Premises, first: &mut Move) {
        // A saved dog knows how long its timers have left.
        if self.dog.clock() > Tick::ZERO && !premises.options.is_by_order() {
            return;
        }
        let (free, owner) = (premises.length_of(&self.dog, None), self.file_with_body());
        let files = self.dog.tables().files().len() as u32;
        for file in (0..files).map(FileId) {
            self.start(Wait::Done(file), free, Tick::ZERO);
            self.start_file(file, premises, first);
        }
        self.start(Wait::Body, free, Tick::ZERO);
        self.join_with_body(owner);
    }

    /// The file whose `DONE` comes as the body's action ends, by the engine's own figures.
    fn file_with_body(&self) -> Option<FileId> {
        let playing = self.dog.engine().playing()?;
        (self.left(Wait::Done(playing.file)) >= self.left(Wait::Body)).then_some(playing.file)
    }

    /// Opens the timers that these steps started. `files` are those that ran before them.
    pub(super) fn open_new_timers(
        &mut self,
        steps: &[StepKind],
        files: &Arc<Repertoire>,
        premises: &Premises,
        moved: &mut Move,
    ) {
        if !Arc::ptr_eq(files, self.dog.repertoire()) {
            self.renumber_files(files, premises);
        }
        let needs_body = |dog: &Dog, action| {
            dog.repertoire().catalog().is_some_and(|catalog| catalog.get(action).body)
        };
        let mut body_does = None;
        for step in steps {
            match *step {
                StepKind::Transition(ref transition) => {
                    let (file, action) = (transition.file, transition.action);
                    let range = action.and_then(|action| range_of(&self.dog, action));
                    if let Some(OpenLength::Between(_, most)) = range {
                        moved.ranges.push((Wait::Done(file), most));
                    }
                    let lead = match transition.outcome {
                        Outcome::Played { lead_ticks, .. } => Tick(lead_ticks.into()),
                        _ => Tick::ZERO,
                    };
                    self.start(Wait::Done(file), premises.length_of(&self.dog, action), lead);
                    self.start_file(file, premises, moved);
                    if transition.played().is_some_and(|action| needs_body(&self.dog, action)) {
                        self.join_with_body(Some(file));
                    }
                }
                StepKind::Restarted { file, .. }
                    if file.index() < self.dog.tables().files().len() =>
                {
                    self.start(Wait::Done(file), premises.length_of(&self.dog, None), Tick::ZERO);
                    self.start_file(file, premises, moved);
                }
                StepKind::PostureBegan { .. } => body_does = Some(None),
                StepKind::ActionBegan { action, .. } if needs_body(&self.dog, action) => {
                    body_does = Some(Some(action));
                }
                _ => {}
            }
        }
        if let Some(action) = body_does {
            self.start(Wait::Body, premises.length_of(&self.dog, action), Tick::ZERO);
        }
        if self.dog.engine().playing().is_none() {
            self.join_with_body(None);
        }
        let mut timers = std::mem::take(&mut self.open_timers);
        timers.retain(|open| self.left(open.wait).is_some_and(is_parked));
        self.open_timers = timers;
    }

    /// A file that stays through an evolution keeps its timers, under another number.
    fn renumber_files(&mut self, old: &Repertoire, premises: &Premises) {
        let new = self.dog.tables();
        self.open_timers.retain_mut(|open| {
            let (Wait::Done(file) | Wait::Timeover(file)) = &mut open.wait else { return true };
            new.find(old.tables().file(*file).name.name()).map(|found| *file = found).is_some()
        });
        let is_new = |name: &str| old.tables().find(name).is_none();
        let added = new.files().filter(|(_, table)| is_new(table.name.name()));
        for file in Vec::from_iter(added.map(|(file, _)| file)) {
            self.start(Wait::Done(file), premises.length_of(&self.dog, None), Tick::ZERO);
            self.start_file(file, premises, &mut Move::default());
        }
    }

    /// Hands every open timer back to the engine, to end at once.
    pub(crate) fn close_timers(&mut self) {
        for open in std::mem::take(&mut self.open_timers) {
            self.dog.retime(open.wait, Tick(1));
        }
    }

    /// Makes the timers of one file, or else all, free to end at any time within their lengths.
    /// `longest_action` is that of all the dog's.
    pub(crate) fn forget_ages(
        &mut self,
        only: Option<FileId>,
        longest_action: Tick,
        premises: &Premises,
    ) {
        let up_to = |most: Tick, is_assumed: bool| {
            let is_unknown = is_assumed && premises.unknown_lengths.is_some();
            let most = if is_unknown { Tick(most.0 * UNKNOWN_LEFT) } else { most };
            let free = premises.options.is_by_order().then_some(OpenLength::Free);
            free.or(Some(OpenLength::Between(Tick::ZERO, most)))
        };
        let (timers, owner) = (self.dog.engine().setup().timers(), self.file_with_body());
        let all = (0..self.dog.tables().files().len() as u32).map(FileId);
        for file in all.filter(|&file| only.is_none_or(|only| only == file)) {
            let timeout = match timeout_of(&self.dog, file, self.dog.engine().state(file)) {
                Timeout::Own(_, most) => up_to(most, false),
                Timeout::Default => up_to(timers.timeout_ticks.ticks(), true),
            };
            self.start(Wait::Done(file), up_to(longest_action, true), Tick::ZERO);
            self.start(Wait::Timeover(file), timeout, Tick::ZERO);
        }
        if only.is_none() {
            self.start(Wait::Body, up_to(longest_action, true), Tick::ZERO);
            self.join_with_body(owner);
        }
    }
}

/// Tells one dog's timers apart.
pub(crate) fn number_of(wait: Wait) -> u32 {
    match wait {
        Wait::Done(file) => 2 * file.0,
        Wait::Timeover(file) => 2 * file.0 + 1,
        _ => u32::MAX,
    }
}

pub(super) fn is_parked(left: Tick) -> bool {
    left.0 > PARKED.0 / 2
}
