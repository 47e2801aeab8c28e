//! Which action a touch is for. All times here are running time.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};

use kennel_ir::{
    Action, ArcId, Ending, EventName, FileId, NoLessonReason, PatternId, Tick, Weight,
};

use super::settings::LearningSettings;

/// Catching up at every action would cost a replay a tenth of its time.
const CATCH_UP_AT: usize = 8;

/// An action that was played, and may earn a touch.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Played {
    pub(super) file: FileId,
    pub(super) pattern: PatternId,
    pub(super) arc: ArcId,
    /// Only a [cue](Credit::cue) can be without one.
    pub(super) action: Option<Action>,
    pub(super) ends: Tick,
    /// Whether it was drawn among several arcs. If not, a touch has nothing to teach.
    pub(super) is_choice: bool,
    /// The weight of the arcs that were open.
    pub(super) open: Weight,
    /// The word whose weights it was drawn with.
    pub(super) word: Option<EventName>,
    /// How often this performance has been praised.
    pub(super) praises: u8,
    pub(super) scoldings: u8,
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
    /// Oldest first. Each counts as a candidate once its time has come, and is moved there later.
    pub(super) recent: VecDeque<Recent>,
    /// The latest choice that a sensor event set off, until a lure follows it. It `ends` when a lure
    /// can no longer teach it.
    pub(super) cue: Option<Played>,
    /// The cues that a lure has followed, oldest first. Each counts from when that lure does.
    pub(super) lured_cues: Vec<Recent>,
    /// The latest unprompted choice and the latest prompted one, if their arcs weigh more than in
    /// their files and no touch has answered them. The next choice of its kind settles each.
    pub(super) unanswered: [Option<Played>; 2],
}

impl Candidates {
    fn open(&mut self, now: Tick, window: Tick) -> Option<&mut Played> {
        let is_open = |played: &&mut Played| now <= played.ends + window;
        self.prompted.as_mut().filter(is_open).or(self.unprompted.as_mut().filter(is_open))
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
        if self.recent.len() >= CATCH_UP_AT {
            self.catch_up(now);
        }
        if !action.played.is_choice && self.cue.is_some() {
            self.lure(action, now);
        }
        // It would displace these in the same tick, so a flood of events piles nothing up.
        let is_displaced =
            |other: &mut Recent| action.is_prompted && other.counts_from >= action.counts_from;
        while self.recent.pop_back_if(is_displaced).is_some() {}
        self.recent.push_back(action);
    }

    /// Ties the waiting cue to a lure, so that no later cue takes what the lure earns.
    fn lure(&mut self, lure: Recent, now: Tick) {
        self.lured_cues.drain(..self.first_live_cue(now));
        self.lured_cues.pop_if(|cue| cue.counts_from >= lure.counts_from);
        self.lured_cues.extend(self.cue.take().map(|played| Recent { played, ..lure }));
    }

    /// The place of the latest lured cue that counts. Those before it are displaced.
    fn first_live_cue(&self, now: Tick) -> usize {
        self.lured_cues.iter().rposition(|cue| cue.counts_from <= now).unwrap_or(0)
    }

    /// The cue that came before the lure that has just been [`credited`](Self::credited).
    pub(super) fn cue_of_lure(&self, now: Tick, window: Tick) -> Option<Played> {
        let is_of_this_tick = { self.candidates }.open(now, window).is_none();
        let cue = self.lured_cues.iter().rfind(|cue| is_of_this_tick || cue.counts_from <= now)?;
        Some(cue.played).filter(|cue| now <= cue.ends)
    }

    #[inline]
    pub(super) fn catch_up(&mut self, now: Tick) {
        while let Some(action) = self.recent.pop_front_if(|action| action.counts_from <= now) {
            self.candidates.add(action);
        }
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
            let is_cut = (played.file, played.action) == (file, Some(action)) && now < played.ends;
            played.ends = if is_cut { now } else { played.ends };
            is_cut && ending == Ending::NeverBegun
        };
        self.catch_up(now);
        self.candidates.prompted.take_if(is_void);
        self.candidates.unprompted.take_if(is_void);
        self.recent.retain_mut(|action| !is_void(&mut action.played));
        for played in &mut self.unanswered {
            played.take_if(is_void);
        }
    }

    /// Notes that a touch has gone to this arc.
    pub(super) fn answer(&mut self, arc: ArcId, word: Option<EventName>) {
        for played in &mut self.unanswered {
            played.take_if(|played| (played.arc, played.word) == (arc, word));
        }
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
        let open = |it: Played| {
            let left = (it.ends + window + Tick(1)) - now;
            (it.arc, it.is_choice, it.open, it.word, it.praises, it.scoldings, left)
        };
        let live = |cue: Played| {
            (now <= cue.ends).then(|| (cue.pattern, cue.open, cue.word, cue.ends - now))
        };
        self.cue.and_then(live).hash(hasher);
        for cue in &self.lured_cues[self.first_live_cue(now)..] {
            live(cue.played).inspect(|live| (live, cue.counts_from - now).hash(hasher));
        }
        self.unanswered.map(|played| played.map(|played| (played.arc, played.word))).hash(hasher);
        let Candidates { prompted, unprompted } = self.candidates_at(now);
        for played in [prompted, unprompted] {
            played.map(open).filter(|&(.., left)| left > Tick::ZERO).hash(hasher);
        }
        for it in self.recent.iter().filter(|it| now < it.counts_from) {
            (open(it.played), it.is_prompted, it.counts_from - now).hash(hasher);
        }
    }

    /// The action that a touch would go to now.
    pub(super) fn credited(
        &mut self,
        now: Tick,
        settings: &LearningSettings,
    ) -> Option<&mut Played> {
        if !self.recent.is_empty() {
            self.catch_up(now);
        }
        // Only a script gives a command and its praise in one tick, and it can mean nothing else.
        let counts_from = now + Tick(settings.reaction_ticks.into());
        let is_of_this_tick =
            |action: &&mut Recent| action.is_prompted && action.counts_from == counts_from;
        let open = self.candidates.open(now, settings.window());
        open.or(self.recent.iter_mut().rfind(is_of_this_tick).map(|action| &mut action.played))
    }

    /// Why [`credited`](Self::credited) has just found nothing, and the action that came nearest.
    pub(super) fn why_none(&self) -> (NoLessonReason, Option<Played>) {
        match (self.recent.back(), self.candidates.unprompted.or(self.candidates.prompted)) {
            (Some(recent), _) => (NoLessonReason::TooEarly, Some(recent.played)),
            (None, None) => (NoLessonReason::NothingDone, None),
            (None, latest) => (NoLessonReason::TooLate, latest),
        }
    }
}
