//! A debugger's, a test's or a search's hand on a dog's draws.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use kennel_ir::{
    Binding, FileId, NamePattern, NumberId, Step, StepKind, Symbol, Tick, Transition, Weight,
};
use kennel_runtime::{Attempt, Choice, Chooser, KeptOffer, Offer, Snapshot, TimeRange, Timed};

use super::Dog;

/// What the next draws are to give, and what is noted of those that were made.
#[derive(Clone, Debug, Default)]
pub struct Steering {
    /// What the next choice is to take. One that has no such arc draws as usual.
    pub forced: Option<Forced>,
    /// What the next ranges of times are to give.
    pub lengths: VecDeque<Tick>,
    /// Bindings that are switched off.
    pub ruled_out: Option<Arc<[Binding]>>,
    /// The weights of the latest choice, with 0 for each arc that a guard shut.
    pub open_weights: Vec<Weight>,
    /// Ranges that this run has drawn from, each with the first tick that could have gone differently.
    /// Forcing arcs does not cover that, so exact odds have to stop there. Once one of those ticks
    /// has come, no more are added.
    pub drawn_ranges: Vec<(Tick, Timed)>,
    /// If it is given a list, that gets the [margins](Offer::margins) of every offer.
    pub margins: Option<Vec<(NumberId, i8)>>,
    /// Each file's latest offer, by [`FileId`], if explanations are wanted.
    offers: Option<Vec<Option<KeptOffer>>>,
}

/// An arc of the next choice.
#[derive(Clone, Debug)]
pub enum Forced {
    /// By its place, from 0.
    Arc(usize),
    /// The first of those that play this action soonest.
    Action(Arc<NamePattern>),
}

impl Chooser for Steering {
    fn offered(&mut self, offer: &Offer<'_>) {
        if let Some(margins) = &mut self.margins {
            margins.extend(offer.margins());
        }
        if let Some(offers) = &mut self.offers {
            offers.resize(offers.len().max(offer.file.index() + 1), None);
            offers[offer.file.index()] = Some(offer.keep());
        }
    }

    fn arc(&mut self, choice: &Choice<'_>) -> Option<usize> {
        choice.weights.clone_into(&mut self.open_weights);
        match self.forced.take()? {
            Forced::Arc(arc) => Some(arc),
            Forced::Action(name) => {
                let arcs = choice.tables.pattern(choice.pattern).arcs.iter().zip(choice.weights);
                let open = arcs
                    .enumerate()
                    .filter(|(_, (arc, weight))| arc.guards.is_empty() || **weight != Weight::ZERO);
                Some(open.filter_map(|(at, (arc, _))| Some((arc.place_of(&name)?, at))).min()?.1)
            }
        }
    }

    fn length(&mut self, range: &TimeRange) -> Option<Tick> {
        let first_end = range.from + range.least;
        let is_needless =
            |&(tick, of): &_| tick <= range.from || (of == range.of && tick <= first_end);
        if !self.drawn_ranges.iter().any(is_needless) {
            self.drawn_ranges.push((first_end, range.of));
        }
        self.lengths.pop_front()
    }

    /// A timeout that is dropped before it could have ended has changed nothing.
    fn timeout_dropped(&mut self, file: Symbol, now: Tick) {
        self.drawn_ranges.retain(|&(tick, of)| {
            tick <= now || !matches!(of, Timed::Timeout(own, _) if own == file)
        });
    }

    fn allows(&self, binding: &Binding) -> bool {
        self.ruled_out.as_ref().is_none_or(|ruled_out| !ruled_out.contains(binding))
    }
}

impl Steering {
    pub(super) fn observe(&mut self, step: &Step) {
        if let StepKind::Transition(Transition { file, .. }) | StepKind::Set { file, .. } =
            step.kind
            && let Some(Some(offer)) =
                self.offers.as_mut().and_then(|all| all.get_mut(file.index()))
        {
            offer.follow(&step.kind);
        }
    }

    /// Call when the files change, since offers speak of them by number.
    pub(super) fn forget_offers(&mut self) {
        self.offers.iter_mut().for_each(Vec::clear);
    }
}

impl Dog {
    /// Its steering, which it has from now on. That changes no step, and costs some speed.
    pub fn steer(&mut self) -> &mut Steering {
        self.steering.get_or_insert_with(|| {
            let mut steering = Box::<Steering>::default();
            // The same timeouts again, so that they are noted.
            if self.engine.is_unplayed() {
                self.engine.reseed(self.engine.seed(), Some(&mut *steering));
            }
            steering
        })
    }

    /// Its steering, if it has been [steered](Self::steer).
    pub fn steering(&self) -> Option<&Steering> {
        self.steering.as_deref()
    }

    /// Makes the next choice take this arc, counted from 0.
    pub fn force(&mut self, arc: Option<usize>) {
        self.steer().forced = arc.map(Forced::Arc);
    }

    /// Moves a gauge by some points, even between two transitions of a tick.
    pub fn shift_gauge(&mut self, gauge: NumberId, points: i8) {
        self.engine
            .set_number(gauge, self.engine.number(gauge).saturating_add_signed(points.into()));
    }

    /// What the next choice is to take, until one comes.
    pub fn forced(&self) -> Option<&Forced> {
        self.steering()?.forced.as_ref()
    }

    /// Starts the generator again. A choice that was forced no longer is.
    pub fn reseed(&mut self, seed: u64) {
        let Some(steering) = self.steering.as_deref_mut() else {
            return self.engine.reseed(seed, None);
        };
        let lengths = std::mem::take(&mut steering.lengths);
        steering.forced = None;
        self.engine.reseed(seed, Some(steering));
        steering.lengths = lengths;
    }

    /// Starts to note what [`last_attempt`](Self::last_attempt) needs.
    pub fn keep_attempts(&mut self) {
        self.steer().offers.get_or_insert_default();
    }

    /// Explains the last event that a file was offered while attempts were kept. Its tick is on the
    /// dog's own clock.
    pub fn last_attempt(&self, file: FileId) -> Option<Attempt> {
        let offer = self.steering()?.offers.as_ref()?.get(file.index())?.as_ref()?;
        Some(offer.explain(self.engine.setup()))
    }

    /// The engine's snapshot, with the lengths that are waiting.
    pub(crate) fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.engine.snapshot();
        let lengths = self.steering().into_iter().flat_map(|steering| &steering.lengths);
        snapshot.forced_lengths.extend(lengths);
        snapshot
    }

    pub(crate) fn restore_lengths(&mut self, snapshot: &Snapshot) {
        if !snapshot.forced_lengths.is_empty() {
            self.steer().lengths = snapshot.forced_lengths.clone().into();
        }
    }

    /// Feeds `hasher` what the next draws are to give.
    pub fn hash_steering(&self, hasher: &mut impl Hasher) {
        let forced = self.forced().map(|forced| match forced {
            Forced::Arc(arc) => (*arc, ""),
            Forced::Action(name) => (0, name.text()),
        });
        let lengths = self.steering().map(|steering| &steering.lengths);
        (forced, lengths.filter(|lengths| !lengths.is_empty())).hash(hasher);
    }
}
