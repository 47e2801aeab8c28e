//! Guards, with their names looked up once.

use kennel_ir::{
    Binding, Event, EventId, Guard, LevelId, Levels, NumberId, Operand, Symbol, ValueId, Vocabulary,
};

/// What guards read, besides the event's own fields.
pub trait Facts {
    /// What the sensors have last reported.
    fn levels(&self) -> &Levels;

    /// A gauge, in whole points, or a counter.
    fn number(&self, id: NumberId) -> u64;

    /// Every value, by [`ValueId`].
    fn values(&self) -> &[f64];

    /// See [`Chooser::allows`](crate::Chooser::allows).
    fn allows(&self, _binding: &Binding) -> bool {
        true
    }
}

/// The numbers are by [`NumberId`], and the values by [`ValueId`].
impl Facts for (&Levels, &[u64], &[f64]) {
    fn levels(&self) -> &Levels {
        self.0
    }

    fn number(&self, id: NumberId) -> u64 {
        self.1[id.index()]
    }

    fn values(&self) -> &[f64] {
        self.2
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
    Value(ValueId),
    /// A counter that the pet only inherits, which a field of its name hides.
    FieldOrNumber(NumberId),
    /// A field of the event, or a level that the pet lacks.
    Other,
}

impl Reads {
    fn of_number(name: Symbol, vocabulary: &Vocabulary) -> Self {
        match (vocabulary.value_id(name), vocabulary.number_id(name)) {
            (Some(id), _) => Self::Value(id),
            (_, Some(id)) if vocabulary[id].hides_a_field() => Self::Number(id),
            (_, Some(id)) => Self::FieldOrNumber(id),
            _ => Self::Other,
        }
    }

    #[inline(always)]
    fn number(self, name: Symbol, event: &Event, facts: &impl Facts) -> Option<f64> {
        match self {
            Self::Number(id) => Some(facts.number(id) as f64),
            Self::Value(id) => facts.values().get(id.index()).copied(),
            Self::FieldOrNumber(id) => event.field(name).or(Some(facts.number(id) as f64)),
            _ => event.field(name),
        }
    }
}

/// A word of a formula, if it is there to be read.
pub(crate) fn read_operand(
    word: Operand,
    vocabulary: &Vocabulary,
    event: &Event,
    facts: &impl Facts,
) -> Option<f64> {
    match word {
        Operand::Level(level) => Some(facts.levels().holds(level, vocabulary).into()),
        Operand::Number(name) => Reads::of_number(name, vocabulary).number(name, event, facts),
    }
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
            Guard::Compare { name, .. } => Some(Reads::of_number(name, vocabulary)),
            Guard::Formula(_) => None,
        };
        Self { guard, reads: reads.unwrap_or(Reads::Other) }
    }

    pub(crate) fn holds(&self, vocabulary: &Vocabulary, event: &Event, facts: &impl Facts) -> bool {
        match (self.guard, self.reads) {
            (Guard::Compare { name, comparison, value }, reads) => {
                reads.number(name, event, facts).is_some_and(|found| comparison.holds(found, value))
            }
            (Guard::Level { negated, .. }, Reads::Member(group, member)) => {
                (facts.levels().holding(group) == member) != negated
            }
            (Guard::Level { level, negated }, Reads::Family(group)) => {
                vocabulary[facts.levels().holding(group)].is_matched_by(level) != negated
            }
            (Guard::Level { negated, .. }, _) => negated,
            (Guard::Formula(formula), _) => {
                formula.holds(&|word| read_operand(word, vocabulary, event, facts))
            }
        }
    }
}
