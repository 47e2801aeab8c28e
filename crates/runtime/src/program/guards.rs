//! Guards, with their names looked up once.

use kennel_ir::{Binding, Event, EventId, Guard, LevelId, Levels, NumberId, Vocabulary};

/// What guards read, besides the event's own fields.
pub trait Facts {
    /// What the sensors have last reported.
    fn levels(&self) -> &Levels;

    /// A gauge, in whole points, or a counter.
    fn number(&self, id: NumberId) -> u64;

    /// See [`Chooser::allows`](crate::Chooser::allows).
    fn allows(&self, _binding: &Binding) -> bool {
        true
    }
}

/// The numbers are by [`NumberId`].
impl Facts for (&Levels, &[u64]) {
    fn levels(&self) -> &Levels {
        self.0
    }

    fn number(&self, id: NumberId) -> u64 {
        self.1[id.index()]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Test {
    pub(crate) guard: Guard,
    reads: Reads,
}

#[derive(Clone, Copy, Debug)]
enum Reads {
    Member(LevelId, EventId),
    Family(LevelId),
    Number(NumberId),
    /// A counter that the pet only inherits, which a field of its name hides.
    FieldOrNumber(NumberId),
    /// A field of the event, or a level that the pet lacks.
    Other,
}

impl Test {
    pub(crate) fn new(guard: Guard, vocabulary: &Vocabulary) -> Self {
        let reads = match guard {
            Guard::Level { level, .. } => {
                vocabulary.level_of(level).map(|group| match level.event() {
                    Some(member) if !vocabulary.event(member).is_family() => {
                        Reads::Member(group, vocabulary.event_id(member))
                    }
                    _ => Reads::Family(group),
                })
            }
            Guard::Compare { name, .. } => vocabulary.number_id(name).map(|id| {
                if vocabulary[id].hides_a_field() {
                    Reads::Number(id)
                } else {
                    Reads::FieldOrNumber(id)
                }
            }),
        };
        Self { guard, reads: reads.unwrap_or(Reads::Other) }
    }

    /// The gauge or the counter that it compares.
    pub(super) fn number(&self) -> Option<NumberId> {
        if let Reads::Number(id) | Reads::FieldOrNumber(id) = self.reads { Some(id) } else { None }
    }

    /// What it compares, if that is there to be read.
    pub(crate) fn read(&self, event: &Event, facts: &impl Facts) -> Option<f64> {
        let field = || event.field(self.guard.compared()?);
        match self.reads {
            Reads::Number(id) => Some(facts.number(id) as f64),
            Reads::FieldOrNumber(id) => field().or(Some(facts.number(id) as f64)),
            _ => field(),
        }
    }

    pub(crate) fn holds(&self, vocabulary: &Vocabulary, event: &Event, facts: &impl Facts) -> bool {
        match (self.guard, self.reads) {
            (Guard::Compare { comparison, value, .. }, _) => {
                self.read(event, facts).is_some_and(|found| comparison.holds(found, value))
            }
            (Guard::Level { negated, .. }, Reads::Member(group, member)) => {
                (facts.levels().holding(group) == member) != negated
            }
            (Guard::Level { level, negated }, Reads::Family(group)) => {
                vocabulary[facts.levels().holding(group)].is_matched_by(level) != negated
            }
            (Guard::Level { negated, .. }, _) => negated,
        }
    }
}
