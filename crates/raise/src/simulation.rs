//! One owner and one dog, day after day. The owner has nothing but sensor events to work with.

use std::sync::Arc;

use kennel_dog::{Assignment, Dog, Pack};
use kennel_ir::{Effect, EventName, Power, Tick, TimedEvent};
use kennel_learning::Growth;

use crate::checkup::{Checkup, Monitor};
use crate::dice::Dice;
use crate::gestures::{
    CLICK, COLORS, MILD, clutter, ending_of, in_its_words, is_aibo_level, is_foreign, is_scolding,
    is_touch, own_games,
};
use crate::life::{Age, Chapter, Life};
use crate::owner_state::OwnerState;
use crate::routine::Routine;
use crate::timing::Wait;
use crate::upbringing::Upbringing;

/// An adult that has not changed into the target by then is not going to.
const ADULT_TIME_LIMIT: Tick = Tick(30 * Tick::DAY.0);

/// Where a life stands.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Going,
    Succeeded,
    Failed,
}

pub(crate) struct Simulation<'a> {
    upbringing: &'a Upbringing,
    dog: Dog,
    owner: OwnerState<'a>,
    /// When the time limit is reached.
    ends: Tick,
    /// When this day began.
    morning: Tick,
    next_turn: Tick,
    next_view: Tick,
    /// When the dog's attention lapses.
    attentive_until: Tick,
    next_drill: Tick,
    age: Age,
    chapters: Vec<Chapter>,
    /// How many of the dog's evolutions have their chapters.
    evolutions: usize,
    log: Vec<TimedEvent>,
}

impl<'a> Simulation<'a> {
    /// Owners of different numbers have different whims.
    pub(crate) fn new(upbringing: &'a Upbringing, dog: Dog, owner: u64) -> Self {
        let (now, growth) = (dog.now(), growth_of(&dog));
        let owner = OwnerState {
            routine: &upbringing.routines[&growth.personality()],
            dice: Dice::new(dog.engine().seed(), owner),
            is_playing: false,
            keeps_log: false,
            to_send: Vec::new(),
            chapter: Chapter::new(growth.personality(), Age::default(), None),
            monitor: None,
        };
        Self {
            upbringing,
            owner,
            ends: now + upbringing.time_limit,
            morning: now,
            next_turn: now,
            next_view: now,
            attentive_until: now,
            next_drill: now,
            age: Age::default(),
            chapters: Vec::new(),
            evolutions: growth.evolutions().len(),
            log: Vec::new(),
            dog,
        }
    }

    /// Keeps the log and counts the actions, which a population has no use for.
    pub(crate) fn with_log(mut self) -> Self {
        self.owner.keeps_log = true;
        self
    }

    pub(crate) fn check_up(mut self) -> Checkup {
        self.owner.monitor = Some(Monitor::new(&self.dog, self.upbringing.time_limit));
        self.spend_days();
        self.owner.monitor.map(|monitor| monitor.finish(&self.dog)).unwrap_or_default()
    }

    fn has_host_actions(&self) -> bool {
        self.dog.pack().is_some_and(Pack::waits_for_host)
    }

    fn spend_days(&mut self) {
        // No host ends the actions of a simulated life, and its log must say so to its replay.
        if self.has_host_actions() {
            self.deliver(Assignment::Host(false).into_event());
        }
        if self.upbringing.is_alone {
            return self.watch_until(self.ends);
        }
        while self.status() == Status::Going {
            let before = self.growth_so_far();
            self.spend_day();
            let has_stopped = !self.upbringing.is_timed && self.growth_so_far() == before;
            if self.status() != Status::Going || has_stopped {
                break;
            }
            self.spend_night();
        }
    }

    pub(crate) fn live(mut self) -> Life {
        self.spend_days();
        if self.log.last().map_or(Tick::ZERO, |last| last.tick) < self.dog.now() {
            // A replay ends with its last event, so one must stand in the last tick.
            let no_delay = || Assignment::Delay(Tick::ZERO).into_event();
            let has_click = self.dog.vocabulary().knows(*CLICK);
            self.deliver(if has_click { (*CLICK).into() } else { no_delay() });
        }
        if self.has_host_actions() {
            self.deliver(Assignment::Host(true).into_event());
        }
        let is_complete = self.status() == Status::Succeeded;
        self.owner.chapter.lasted = self.age - self.owner.chapter.began;
        self.chapters.push(self.owner.chapter);
        Life { dog: self.dog, chapters: self.chapters, age: self.age, is_complete, log: self.log }
    }

    /// A day that leaves this as it was shows that the dog has stopped growing.
    fn growth_so_far(&self) -> (usize, u64, Tick, f64) {
        let progress = growth_of(&self.dog).progress(self.dog.clock());
        (self.evolutions, progress.days, progress.played, progress.fraction)
    }

    fn status(&self) -> Status {
        let (Upbringing { target, time_limit, .. }, model) =
            (self.upbringing, self.upbringing.model());
        let Chapter { personality, began, .. } = self.owner.chapter;
        let is_adult = growth_of(&self.dog).stage().limit.is_none();
        let may_change = || {
            model.reboot_rule(personality).is_some()
                && (self.age - began).elapsed < ADULT_TIME_LIMIT
        };
        match *target {
            _ if self.upbringing.is_timed && self.dog.now() < self.ends => Status::Going,
            _ if self.upbringing.is_timed => Status::Succeeded,
            Some(target) if target == personality => Status::Succeeded,
            None if is_adult => Status::Succeeded,
            Some(target) if model.stage_index(personality) > model.stage_index(target) => {
                Status::Failed
            }
            _ if growth_of(&self.dog).is_held_back() => Status::Failed,
            Some(_) if is_adult && !may_change() => Status::Failed,
            _ if self.age.elapsed >= *time_limit => Status::Failed,
            _ => Status::Going,
        }
    }

    fn spend_day(&mut self) {
        self.wake();
        while !self.begin_new_chapters()
            && self.dog.now() < self.bedtime()
            && self.age.elapsed < self.upbringing.time_limit
        {
            let now = self.dog.now();
            let (is_playing, until) = self.owner.routine.period(now - self.morning);
            self.owner.is_playing = is_playing;
            if let Some((_, event)) = self.owner.to_send.pop_if(|(due, _)| *due <= now) {
                self.send_if_new(event);
            } else if self.next_view <= now {
                self.change_view();
            } else if is_playing && self.next_turn <= now {
                self.next_turn = now + self.wait(Wait::Turn);
                self.play(self.morning + until);
            } else {
                self.pass_time(self.morning + until);
            }
        }
    }

    fn wait(&self, wait: Wait) -> Tick {
        self.owner.routine.timing.of(wait)
    }

    fn bedtime(&self) -> Tick {
        self.morning + self.owner.routine.on
    }

    /// Runs the dog until the owner has something to do, or may have.
    fn pass_time(&mut self, period_ends: Tick) {
        let (dog, owner) = (&self.dog, &self.owner);
        let (now, was_on) = (dog.now(), dog.engine().power() != Power::Off);
        let evolves = now + (growth_of(dog).next_deadline() - dog.clock());
        let mut until = evolves.min(self.next_view).min(period_ends).min(self.ends);
        if owner.is_playing {
            // An action can end without any transition, and may be answered soon after.
            let soonest = owner.routine.timing.of(Wait::SoonestReaction);
            until = until.min(self.next_turn).min(dog.next_deadline() + soonest);
        }
        // Stopping at each transition lets an answer that it calls for bring the end forward.
        while self.step(until.min(self.owner.next_due())) {}
        let passed = self.dog.now() - now;
        self.age.elapsed += passed;
        self.age.on += if was_on { passed } else { Tick::ZERO };
        self.age.play += if was_on && self.owner.is_playing { passed } else { Tick::ZERO };
    }

    /// Begins a chapter if the dog has changed. Returns whether that has ended the life.
    fn begin_new_chapters(&mut self) -> bool {
        let mut has_changed = false;
        while let Some(evolution) = growth_of(&self.dog).evolutions().get(self.evolutions) {
            self.owner.chapter.lasted = self.age - self.owner.chapter.began;
            let chapter = Chapter::new(evolution.to, self.age, Some(evolution.clone()));
            self.chapters.push(std::mem::replace(&mut self.owner.chapter, chapter));
            self.owner.routine = &self.upbringing.routines[&evolution.to];
            (self.evolutions, self.next_view, has_changed) =
                (self.evolutions + 1, self.dog.now(), true);
        }
        (has_changed || growth_of(&self.dog).is_held_back()) && self.status() != Status::Going
    }

    /// Takes the dog as it is found, which for a saved one may be any way at all, and sets it going.
    fn wake(&mut self) {
        self.morning = self.dog.now();
        self.watch_until(self.morning);
        let vocabulary = Arc::clone(self.dog.vocabulary());
        let mishaps = [Effect::Dock, Effect::Fall].map(|does| vocabulary.event_that(does));
        for level in mishaps.into_iter().flatten().chain(clutter()) {
            if let Some((ending, _)) = ending_of(level, &vocabulary) {
                self.send_if_new(ending);
            }
        }
        match self.dog.engine().power() {
            Power::Off => self.cause(Effect::Reboot),
            Power::Paused => self.cause(Effect::Pause),
            Power::Running => {}
        }
    }

    /// The dog charges while it is off, which no counter sees.
    fn spend_night(&mut self) {
        self.owner.is_playing = false;
        self.cause(Effect::SwitchOff);
        if self.dog.vocabulary().battery().is_some() {
            self.cause(Effect::Dock);
        }
        let morning = (self.morning + Tick::DAY).min(self.ends);
        self.age.elapsed += morning - self.dog.now();
        self.watch_until(morning);
        self.owner.to_send.clear();
    }

    fn watch_until(&mut self, until: Tick) {
        while self.step(until) {}
    }

    /// As [`Dog::step`], but it may also stop for the monitor.
    fn step(&mut self, until: Tick) -> bool {
        let stop =
            self.owner.monitor.as_ref().map_or(until, |monitor| monitor.next_sample.min(until));
        let has_moved = self.dog.step(stop, &mut |step, files| self.owner.see(step, files));
        self.look();
        has_moved || stop < until
    }

    fn look(&mut self) {
        self.owner.monitor.iter_mut().for_each(|monitor| monitor.look(&self.dog));
    }

    fn change_view(&mut self) {
        let &Routine { blue_percent, orange_percent, .. } = self.owner.routine;
        let roll = self.owner.dice.below(100);
        let (blue, orange) =
            (roll < blue_percent, (blue_percent..blue_percent + orange_percent).contains(&roll));
        for (color, is_in_view) in COLORS.into_iter().zip([blue, orange]) {
            let vocabulary = self.dog.vocabulary();
            if is_aibo_level(color, vocabulary) && self.holds(color) != is_in_view {
                let change = if is_in_view { Some(color) } else { vocabulary.opposite(color) };
                change.into_iter().for_each(|event| self.send(event));
            }
        }
        let longest = self.wait(Wait::LongestView);
        self.next_view = self.dog.now() + Tick(1 + self.owner.dice.below(longest.0));
    }

    /// One turn of play.
    fn play(&mut self, period_ends: Tick) {
        if self.dog.engine().power() != Power::Running {
            return;
        }
        let is_on_its_feet = !self.dog.engine().has_fallen() && !self.dog.engine().is_docked();
        let roll = self.owner.dice.below(self.owner.routine.full_rate());
        let habit =
            self.owner.routine.habit(roll).filter(|&event| is_on_its_feet || is_touch(event));
        let drill = if is_on_its_feet { self.drill() } else { None };
        let is_under_way = |event| self.holds(event) && is_aibo_level(event, self.dog.vocabulary());
        if let Some(event) = drill.or(habit).filter(|&event| !is_under_way(event)) {
            self.send(event);
            self.owner.schedule_ending(self.dog.now(), event, self.dog.vocabulary());
        }
        // A touch that would count mostly after the period is left out, so that the hours come out right.
        let (_, lasts) = self.upbringing.model().interactions();
        let is_worth_it =
            self.dog.now() + Tick(lasts.0 / 2) <= period_ends || period_ends == self.bedtime();
        if self.attentive_until < self.next_turn
            && is_worth_it
            && self.dog.engine().power() == Power::Running
        {
            self.send(self.neutral_interaction());
        }
    }

    /// The cue of one of the drills that are not yet done, if the last has had its time.
    fn drill(&mut self) -> Option<EventName> {
        let drills = self.owner.routine.drills.iter();
        let mut open = drills.filter(|drill| drill.is_needed(&self.dog));
        let count = open.clone().count() as u64;
        if count == 0 || self.dog.now() < self.next_drill {
            return None;
        }
        self.next_drill = self.dog.now() + self.wait(Wait::Drill);
        open.nth(self.owner.dice.below(count) as usize).map(|drill| drill.cue)
    }

    /// The mildest event that the rules count as play.
    fn neutral_interaction(&self) -> EventName {
        let (vocabulary, (interactions, _)) =
            (self.dog.vocabulary(), self.upbringing.model().interactions());
        let is_allowed = |event: &EventName| !self.owner.routine.shunned.contains(event);
        let own = || {
            let games = own_games(interactions, vocabulary).into_iter().filter(is_allowed);
            games.min_by_key(|&event| is_scolding(vocabulary.event(event)))
        };
        let mut mild = MILD.into_iter().filter(|&event| self.is_play(event));
        mild.find(is_allowed).or_else(own).unwrap_or(*CLICK)
    }

    fn is_play(&self, event: EventName) -> bool {
        let (interactions, _) = self.upbringing.model().interactions();
        interactions.iter().any(|&trigger| self.dog.vocabulary().matches(trigger, event))
    }

    fn holds(&self, level: EventName) -> bool {
        self.dog.engine().levels().holds(level.base().into(), self.dog.vocabulary())
    }

    /// Sends the event that has this effect, if the pet has one.
    fn cause(&mut self, effect: Effect) {
        if let Some(event) = self.dog.vocabulary().event_that(effect) {
            self.send_if_new(event);
        }
    }

    /// Leaves out a level that holds already.
    fn send_if_new(&mut self, event: EventName) {
        if !self.holds(event) {
            self.send(event);
        }
    }

    fn send(&mut self, event: EventName) {
        let event = in_its_words(event, self.dog.vocabulary());
        if !is_foreign(event, self.dog.vocabulary()) {
            self.deliver(event.into());
        }
    }

    fn deliver(&mut self, event: kennel_ir::Event) {
        let timed = TimedEvent { tick: self.dog.now(), event };
        if self.is_play(timed.event.name) && self.dog.engine().power() == Power::Running {
            let (_, lasts) = self.upbringing.model().interactions();
            self.attentive_until = timed.tick + lasts;
        }
        self.dog.play(&timed, &mut |step, files| self.owner.see(step, files));
        self.look();
        if self.owner.keeps_log {
            self.log.push(timed);
        }
    }
}

pub(crate) fn growth_of(dog: &Dog) -> &Growth {
    dog.growth().expect("an upbringing is only made for a whole dog")
}
