//! What holds for every copy of one study's dog: what is unknown of it, and what can matter.

use std::sync::Arc;

use foldhash::HashSet;
use kennel_dog::{Dog, Repertoire};
use kennel_ir::{
    Action, Binding, Comparison, Counting, Effect, EventName, Guard, NumberId, NumberKind, Sender,
    Tick, Transition, Trigger,
};

use super::{Played, length_of};
use crate::Study;

/// A set of an unknown condition's candidates, by their numbers.
pub(crate) type Candidates = u128;

pub(crate) struct Premises<'a> {
    pub(crate) study: &'a Study,
    /// The files that the dog runs before any evolution.
    pub(super) first: &'a Arc<Repertoire>,
    /// The conditions to which every one of `candidates` is bound.
    pub(crate) conditions: Vec<EventName>,
    pub(crate) candidates: Vec<Trigger>,
    /// If lengths are being fitted, the actions whose lengths are open.
    pub(crate) unknown_lengths: Option<HashSet<Action>>,
    /// If weights are being fitted, each arc's share of its pattern as the runs begin.
    pub(crate) first_shares: Option<Vec<f64>>,
    /// Whether its weights can move.
    pub(super) is_taught: bool,
    /// Whether they can fade before a run ends.
    pub(super) forgets: bool,
    /// Whether the sheet has lines of a host, which may name an action by its id.
    pub(super) has_orders: bool,
    /// If not, copies that differ only in their growth counters are as good as equal.
    pub(super) may_evolve: bool,
    /// Whether more than its timers moves with time, as a mood does, and can change what it does.
    pub(super) ages: bool,
    /// Whether it has a mood that guards may read, and that the sheet does not pin down.
    pub(super) doubts_mood: bool,
    /// If so, each comparison of a gauge that a guard makes.
    pub(super) thresholds: Vec<(NumberId, Comparison, f64)>,
    /// Whether it has a mood, a battery or growth that no pattern can tell.
    pub(super) ages_unseen: bool,
    /// From which tick the engine is followed only roughly: lessons fade by another clock, or the trainer or a
    /// host's `finish` goes by a drawn length that it is not told.
    pub(crate) rough_from: Option<Tick>,
    /// Whether every move starts all timers again, so that it is the same whenever it is made.
    pub(crate) is_memoryless: bool,
}

/// An event came to a pattern whose condition is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Offer {
    /// By its place in [`Premises::conditions`].
    pub(crate) condition: usize,
    /// The meanings under which it fires.
    pub(crate) candidates: Candidates,
    pub(crate) has_fired: bool,
    /// Whether nobody could see it fire, in a dog that has too many runs for all such to be kept.
    pub(crate) is_silent: bool,
}

/// Whether a trigger waits for a level, which can hold.
pub(crate) fn is_level(dog: &Dog, trigger: Trigger) -> bool {
    dog.vocabulary().level_of(trigger.base()).is_some()
}

/// Whether a trigger is `DONE` or `TIMEOVER`.
pub(crate) fn is_timer(trigger: Trigger) -> bool {
    trigger == EventName::DONE.into() || trigger == EventName::TIMEOVER.into()
}

/// Whether any pattern has a guard, or waits for more than its timers and what comes from outside.
fn reads_its_body(dog: &Dog) -> bool {
    let (tables, program, vocabulary) = (dog.tables(), dog.program(), dog.vocabulary());
    let is_outside = |name| vocabulary.event(name).from == Sender::Outside;
    let is_plain = |trigger: Trigger| {
        is_timer(trigger)
            || trigger.system().is_some()
            || vocabulary.examples(trigger).into_iter().all(is_outside)
    };
    tables.patterns().any(|pattern| {
        program.guards(pattern).next().is_some() || !program.triggers(pattern).all(is_plain)
    })
}

fn thresholds(dog: &Dog) -> Vec<(NumberId, Comparison, f64)> {
    let (vocabulary, mut all) = (dog.vocabulary(), Vec::new());
    for guard in dog.program().all_guards() {
        if let Guard::Compare { name, comparison, value } = guard
            && let Some(gauge) = vocabulary.number_id(name).filter(|&id| vocabulary[id].is_gauge())
            && !all.contains(&(gauge, comparison, value))
        {
            all.push((gauge, comparison, value));
        }
    }
    all
}

/// Whether a guard reads a counter of ticks.
pub(crate) fn reads_ticks(dog: &Dog) -> bool {
    let vocabulary = dog.vocabulary();
    let mut names = dog.program().all_guards().flat_map(Guard::compared);
    names.any(|name| {
        vocabulary.number_id(name).is_some_and(|id| {
            matches!(vocabulary[id].kind, NumberKind::Counter { counts: Counting::Ticks, .. })
        })
    })
}

/// Whether an event that one of its actions raises is praise or scolding.
fn teaches_itself(dog: &Dog) -> bool {
    let raised = |action| dog.repertoire().catalog()?.get(action).raises;
    dog.repertoire().actions().into_iter().filter_map(raised).any(|event| dog.is_taught_by(event))
}

impl<'a> Premises<'a> {
    /// Nothing is unknown so far.
    pub(crate) fn new(study: &'a Study) -> Self {
        let (dog, sheet, options) = (study.dog(), &study.sheet, study.options);
        let events = || (0..sheet.stimuli.len()).map(|stimulus| sheet.event(stimulus));
        let is_taught = dog.trainer().misses_praise()
            || events().any(|event| dog.is_taught_by(event.name))
            || teaches_itself(dog);
        let may_evolve = sheet.sessions.iter().zip(&study.dogs).any(|(session, dog)| {
            let Some(growth) = dog.growth().filter(|_| dog.pack().is_some_and(|pack| pack.grows()))
            else {
                return false;
            };
            let mut scout = dog.clone();
            for stimulus in session.stimuli.clone() {
                scout.advance(sheet.stimuli[stimulus].tick, &mut |_, _| {});
                scout.send(sheet.event(stimulus), &mut |_, _| {});
            }
            events().any(|event| dog.vocabulary().event(event.name).does == Some(Effect::Reboot))
                || scout.growth().is_some_and(|later| {
                    later.evolutions().len() > growth.evolutions().len()
                        || later.next_deadline() <= scout.clock() + (session.end - scout.now())
                })
        });
        let has_gauges = dog.vocabulary().gauges().next().is_some();
        // Lessons fade by the hour.
        let fadings = sheet.sessions.iter().zip(&study.dogs).filter_map(|(session, dog)| {
            let due = dog.trainer().next_deadline() - dog.clock();
            let first = if is_taught { due.min(Tick::HOUR) } else { due };
            (due <= session.end || first < session.end).then_some(first)
        });
        let first_fading = fadings.min();
        let forgets = first_fading.is_some();
        let is_drawn =
            |action| matches!(length_of(dog, Some(action)), (least, most) if least < most);
        let has_life =
            dog.pack().is_some_and(|pack| pack.grows() || has_gauges) || reads_ticks(dog);
        let ages_unseen =
            has_life && !options.is_by_machine() && !may_evolve && !reads_its_body(dog);
        let ages = (has_life && !ages_unseen) || (forgets && options.is_by_machine());
        let doubts_mood = ages && has_gauges && (study.has_gaps() || !options.is_by_machine());
        let has_extras = dog.program().has_extras();
        let has_orders = events().any(|event| event.name.is_order());
        Self {
            study,
            first: dog.repertoire(),
            conditions: Vec::new(),
            candidates: Vec::new(),
            unknown_lengths: None,
            first_shares: None,
            is_taught,
            forgets,
            has_orders,
            may_evolve,
            ages,
            doubts_mood,
            thresholds: if doubts_mood { thresholds(dog) } else { Vec::new() },
            ages_unseen,
            rough_from: ((is_taught || has_orders)
                && dog.repertoire().actions().into_iter().any(is_drawn))
            .then_some(Tick::ZERO)
            .or(first_fading.filter(|_| !ages)),
            is_memoryless: dog.pack().is_none() && !(is_taught || ages || has_orders || has_extras),
        }
    }

    /// Whether copies that have the same timers left are the same, whenever they are met.
    pub(crate) fn is_timeless(&self) -> bool {
        !self.ages && !self.is_taught
    }

    /// Whether there is more to the dog than the state of one file.
    pub(crate) fn is_whole_dog(&self) -> bool {
        let program = self.first.setup().program();
        self.ages || program.has_extras() || self.first.tables().files().len() > 1
    }

    /// Whether the dog has so few situations that the engine's answers are soon all known.
    pub(crate) fn is_small(&self) -> bool {
        self.is_timeless() && self.first.tables().files().len() == 1
    }

    /// The offer that a transition took, if its pattern's condition is unknown.
    pub(super) fn offer(&self, dog: &Dog, transition: &Transition) -> Option<Offer> {
        let program = dog.program();
        let name = program.matched_condition(transition.pattern, transition.event)?;
        let condition = self.conditions.iter().position(|&known| known == name)?;
        let bit = |(number, candidate): (usize, &Trigger)| {
            Candidates::from(dog.vocabulary().matches(*candidate, transition.event)) << number
        };
        let candidates = self.candidates.iter().enumerate().map(bit).sum();
        let may_slip = self.study.options.slip_rate() > 0.0;
        let is_silent = may_slip && Played::by(transition).is_none() && !self.is_small();
        Some(Offer { condition, candidates, has_fired: true, is_silent })
    }

    /// All bindings but those of one candidate for each condition.
    pub(crate) fn bindings_besides(&self, meanings: impl Iterator<Item = usize>) -> Arc<[Binding]> {
        let others = self.conditions.iter().zip(meanings).flat_map(|(&condition, meant)| {
            let others = self.candidates.iter().enumerate().filter(move |&(at, _)| at != meant);
            others.map(move |(_, &to)| Binding { condition, to: to.into() })
        });
        others.collect()
    }

    /// The bindings under which these offers would have fired.
    pub(super) fn bindings_of(&self, offers: &[Offer]) -> Arc<[Binding]> {
        let of_offer = |&Offer { condition, candidates, .. }: &Offer| {
            let all = self.candidates.iter().enumerate();
            all.filter(move |(number, _)| candidates >> number & 1 == 1).map(move |(_, &to)| {
                Binding { condition: self.conditions[condition], to: to.into() }
            })
        };
        offers.iter().flat_map(of_offer).collect()
    }
}
