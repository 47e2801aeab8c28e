//! Which action a touch is for. All times here are running time.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use kennel_ir::{Action, ArcId, Ending, FileId, PatternId, Tick};

use super::settings::LearningSettings;

/// An action that was played, and may earn a touch.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Played {
    pub(super) file: FileId,
    pub(super) pattern: PatternId,
    pub(super) arc: ArcId,
    pub(super) action: Action,
    pub(super) ends: Tick,
    /// Whether it was drawn among several arcs. If not, a touch has nothing to teach.
    pub(super) is_choice: bool,
}

/// An action that the owner cannot have answered yet.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Recent {
    pub(super) played: Played,
    /// Whether a sensor event set it off.
    pub(super) is_prompted: bool,
    pub(super) counts_from: Tick,
}

/// The actions that a touch may be meant for.
///
/// There are two, because a dog idles as soon as its trick is over, and the pat is for the trick.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Candidates {
    /// The latest that a sensor event set off.
    pub(super) prompted: Option<Played>,
    /// The latest choice that the dog made by itself since then.
    pub(super) unprompted: Option<Played>,
}

#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Credit {
    pub(super) candidates: Candidates,
    /// Oldest first. Each becomes a candidate when its time comes.
    pub(super) recent: VecDeque<Recent>,
}

impl Candidates {
    #[inline(always)]
    fn open(&self, now: Tick, window: Tick) -> Option<Played> {
        let is_open = |played: &&Played| now <= played.ends + window;
        self.prompted.as_ref().filter(is_open).or(self.unprompted.as_ref().filter(is_open)).copied()
    }

    #[inline(always)]
    fn add(&mut self, Recent { played, is_prompted, .. }: Recent) {
        if is_prompted {
            *self = Self { prompted: Some(played), unprompted: None };
        } else {
            // A file that notices the ball and goes on to choose a kick is praised for the kick.
            self.prompted.take_if(|first| !first.is_choice && first.file == played.file);
            self.unprompted = Some(played);
        }
    }
}

impl Credit {
    #[inline(always)]
    pub(super) fn add(&mut self, action: Recent, now: Tick) {
        if action.counts_from <= now && self.recent.is_empty() {
            return self.candidates.add(action);
        }
        self.add_later(action, now);
    }

    fn add_later(&mut self, action: Recent, now: Tick) {
        self.catch_up(now);
        // It would displace these in the same tick, so a flood of events piles nothing up.
        self.recent.retain(|other| !action.is_prompted || other.counts_from < action.counts_from);
        self.recent.push_back(action);
    }

    pub(super) fn catch_up(&mut self, now: Tick) {
        self.candidates = self.candidates_at(now);
        self.recent.retain(|action| now < action.counts_from);
    }

    #[inline]
    fn candidates_at(&self, now: Tick) -> Candidates {
        let mut candidates = self.candidates;
        let due = self.recent.iter().filter(|action| action.counts_from <= now);
        due.for_each(|&action| candidates.add(action));
        candidates
    }

    /// Follows the early end of one action.
    pub(super) fn interrupt(&mut self, file: FileId, action: Action, ending: Ending, now: Tick) {
        let is_void = |played: &mut Played| {
            let is_cut = (played.file, played.action) == (file, action) && now < played.ends;
            played.ends = if is_cut { now } else { played.ends };
            is_cut && ending == Ending::NeverBegun
        };
        self.catch_up(now);
        self.candidates.prompted.take_if(is_void);
        self.candidates.unprompted.take_if(is_void);
        self.recent.retain_mut(|action| !is_void(&mut action.played));
    }

    /// Lets a choice that plays `action` after its first last until `ends`.
    pub(super) fn move_end(
        &mut self,
        tables: &kennel_ir::Tables,
        (file, action): (FileId, Action),
        now: Tick,
        ends: Tick,
    ) {
        let Candidates { prompted, unprompted } = &mut self.candidates;
        let recent = self.recent.iter_mut().map(|action| &mut action.played);
        for played in prompted.iter_mut().chain(unprompted).chain(recent) {
            if played.file == file
                && now <= played.ends
                && tables.arc(played.arc).later_actions().contains(&action)
            {
                played.ends = ends;
            }
        }
    }

    /// Hashes the actions that can still earn a touch, with their times counted from `now`.
    pub(super) fn hash_open(&self, now: Tick, window: Tick, hasher: &mut impl Hasher) {
        let open = |it: Played| (it.arc, it.is_choice, (it.ends + window + Tick(1)) - now);
        let Candidates { prompted, unprompted } = self.candidates_at(now);
        for played in [prompted, unprompted] {
            played.map(open).filter(|&(.., left)| left > Tick::ZERO).hash(hasher);
        }
        for it in self.recent.iter().filter(|it| now < it.counts_from) {
            (open(it.played), it.is_prompted, it.counts_from - now).hash(hasher);
        }
    }

    /// The action that a touch would go to now.
    #[inline(always)]
    pub(super) fn credited(&self, now: Tick, settings: &LearningSettings) -> Option<Played> {
        if self.recent.is_empty() {
            return self.candidates.open(now, settings.window());
        }
        // Only a script gives a command and its praise in one tick, and it can mean nothing else.
        let counts_from = now + Tick(settings.reaction_ticks.into());
        let is_of_this_tick =
            |action: &&Recent| action.is_prompted && action.counts_from == counts_from;
        let scripted = || Some(self.recent.iter().rfind(is_of_this_tick)?.played);
        self.candidates_at(now).open(now, settings.window()).or_else(scripted)
    }
}
