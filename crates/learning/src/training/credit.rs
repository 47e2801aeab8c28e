use kennel_ir::{
    Action, ArcId, Ending, EventKinds, FileId, Origin, Outcome, PatternId, Tick, Transition,
};

/// A draw among several arcs, whose action was played. Its times are running time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) file: FileId,
    pub(super) pattern: PatternId,
    pub(super) arc: ArcId,
    pub(super) action: Action,
    pub(super) ends: Tick,
}

/// The choices that a touch may be meant for.
///
/// There are two, because a dog idles as soon as its trick is over, and the pat is for the trick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Credit {
    /// The latest that a sensor event triggered.
    pub(super) prompted: Option<Choice>,
    /// The latest that the dog made by itself since then.
    pub(super) unprompted: Option<Choice>,
}

impl Credit {
    /// Remembers a transition, if it was a choice that can be credited.
    #[inline]
    pub(super) fn note(&mut self, transition: &Transition, now: Tick) {
        let (Some(action), Outcome::Played { lead_ticks, ticks }) =
            (transition.action, transition.outcome)
        else {
            return;
        };
        if !transition.draw.is_choice() || EventKinds::TOUCHES.contains(transition.event.kind()) {
            return;
        }
        let ends = now + Tick(lead_ticks.into()) + Tick(ticks.into());
        let &Transition { file, pattern, arc, .. } = transition;
        let choice = Some(Choice { file, pattern, arc, action, ends });
        match transition.origin {
            Origin::Log => *self = Self { prompted: choice, unprompted: None },
            _ => self.unprompted = choice,
        }
    }

    /// Follows the early end of one action.
    #[inline]
    pub(super) fn interrupt(&mut self, file: FileId, action: Action, ending: Ending, now: Tick) {
        for slot in [&mut self.prompted, &mut self.unprompted] {
            let Some(choice) = slot else { continue };
            if (choice.file, choice.action) == (file, action) && now < choice.ends {
                choice.ends = now;
                if ending == Ending::NeverBegun {
                    *slot = None;
                }
            }
        }
    }

    /// The choice that a touch would go to now.
    #[inline]
    pub(super) fn earner(&self, now: Tick, window: Tick) -> Option<Choice> {
        let is_open = |choice: &Choice| now <= choice.ends + window;
        self.prompted.filter(is_open).or(self.unprompted.filter(is_open))
    }
}
