use foldhash::HashMap;
use kennel_ir::{Action, Event, Field, Gauges, Guard, Levels, PatternId, Quantity, Weight};
use kennel_runtime::{Node, Points, Program};

use super::OddsError;

/// The numbers that guards read. They stay as they are throughout.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Given {
    /// Emotions, instincts and the battery.
    pub gauges: Gauges<Option<Points>>,
    /// Fields for the events that lack them.
    pub fields: Vec<Field>,
}

impl Given {
    /// `event` with the fields that it lacks.
    pub(super) fn complete(&self, event: &Event) -> Event {
        let lacking = self.fields.iter().filter(|field| event.field(field.name).is_none());
        Event::with_fields(event.name, event.fields().iter().chain(lacking).copied().collect())
    }

    fn has(&self, quantity: Quantity) -> bool {
        match quantity {
            Quantity::Gauge(gauge) => self.gauges[gauge].is_some(),
            Quantity::Field(name) => self.fields.iter().any(|field| field.name == name),
        }
    }
}

/// The runtime's decision, with the chance of each arc, and only where it rests on known numbers.
pub(super) struct Decider<'a> {
    program: &'a Program,
    gauges: Gauges<u8>,
    /// By `ArcId`.
    choices: Vec<Choice>,
    /// The patterns that read a number that is not known, and that number.
    unknown_reads: HashMap<Node, Vec<(PatternId, Quantity)>>,
    /// Each action, by the number that choices call it.
    pub(super) actions: Vec<Action>,
}

/// An arc.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) chance: f64,
    pub(super) action: Option<usize>,
    pub(super) target: Node,
}

impl<'a> Decider<'a> {
    /// If `events_have_fields`, an event that lacks one is known to lack it.
    pub(super) fn new(program: &'a Program, given: &Given, events_have_fields: bool) -> Self {
        let gauges = Gauges::from_fn(|gauge| given.gauges[gauge].unwrap_or_default().get());
        let (choices, actions) = choices(program);
        let is_known = |quantity| {
            given.has(quantity) || (events_have_fields && matches!(quantity, Quantity::Field(_)))
        };
        let mut unknown_reads = HashMap::<_, Vec<_>>::default();
        for node in program.nodes() {
            for id in program.patterns(node) {
                let pattern = program.tables().pattern(id);
                if let Some(quantity) =
                    quantities(program, id).find(|&quantity| !is_known(quantity))
                    && pattern.total() != Weight::ZERO
                {
                    unknown_reads.entry(node).or_default().push((id, quantity));
                }
            }
        }
        Self { program, gauges, choices, unknown_reads, actions }
    }

    /// The arcs among which `event` draws, those of weight 0 included. Empty if nothing matches.
    #[inline]
    pub(super) fn choices(
        &self,
        node: Node,
        event: &Event,
        levels: Levels,
    ) -> Result<&[Choice], OddsError> {
        let fired = self.program.decide(node, event, &(levels, self.gauges));
        let unknown_reads = self.unknown_reads.get(&node).into_iter().flatten();
        for &(id, quantity) in
            unknown_reads.take_while(|(id, _)| fired.is_none_or(|last| *id <= last))
        {
            let pattern = self.program.tables().pattern(id);
            let is_ruled_out = |guard: &Guard| match *guard {
                Guard::Level { level, negated } => levels.holds(level) == negated,
                Guard::Compare { .. } => false,
            };
            if self.program.triggers(id).any(|trigger| trigger.matches(event.name))
                && !pattern.condition.guards.iter().any(is_ruled_out)
            {
                return Err(OddsError::MissingValue { quantity, span: pattern.span });
            }
        }
        Ok(fired.map_or(&[], |fired| &self.choices[self.program.tables().arc_range(fired)]))
    }
}

fn quantities(program: &Program, pattern: PatternId) -> impl Iterator<Item = Quantity> {
    program.guards(pattern).filter_map(|guard| match guard {
        Guard::Compare { quantity, .. } => Some(quantity),
        Guard::Level { .. } => None,
    })
}

fn choices(program: &Program) -> (Vec<Choice>, Vec<Action>) {
    let (mut choices, mut actions, mut numbers) = (Vec::new(), Vec::new(), HashMap::default());
    for pattern in program.tables().patterns() {
        let total = f64::from(program.tables().pattern(pattern).total().0.max(1));
        for (id, arc) in program.tables().arcs_of(pattern) {
            let action = arc.action.map(|action| {
                *numbers.entry(action).or_insert_with(|| {
                    actions.push(action);
                    actions.len() - 1
                })
            });
            let chance = f64::from(arc.weight().0) / total;
            choices.push(Choice { chance, action, target: program.target(id) });
        }
    }
    (choices, actions)
}
