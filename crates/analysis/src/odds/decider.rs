use std::borrow::Cow;

use foldhash::HashMap;
use kennel_ir::{Action, Event, Field, Gauges, Guard, Levels, PatternId, Quantity, Span, Weight};
use kennel_runtime::{Node, Points, Program};

use super::OddsError;

/// The numbers that guards read. They stay as they are throughout.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Given {
    /// Emotions, instincts and the battery.
    pub gauges: Gauges<Option<Points>>,
    /// Fields for the events that lack them, and a pack's own gauges and counters.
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
    /// The patterns that read a number that is not known, each with its place among those of its node.
    unknown_reads: HashMap<Node, Vec<(usize, PatternId)>>,
    unknown: foldhash::HashSet<Quantity>,
    /// The pack's own gauges, counters and levels at the start, by slot.
    pub(super) own: Vec<u64>,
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
    /// In a log, an event that lacks a field is known to lack it, and events can be counted.
    pub(super) fn new(program: &'a Program, given: &Given, is_log: bool) -> Self {
        let gauges = Gauges::from_fn(|gauge| given.gauges[gauge].unwrap_or_default().get());
        let ((choices, actions), words) = (choices(program), program.words());
        let is_in_log = |name| {
            words.slot(name).is_none()
                || words.counters().iter().any(|it| it.0 == name && !it.1.is_empty())
        };
        let is_known = |quantity| {
            given.has(quantity)
                || matches!(quantity, Quantity::Field(name) if is_log && is_in_log(name))
        };
        let read = |id| program.guards(id).filter_map(quantity_of);
        let all = program.tables().patterns().flat_map(read);
        let unknown: foldhash::HashSet<_> = all.filter(|&it| !is_known(it)).collect();
        let mut unknown_reads = HashMap::<_, Vec<_>>::default();
        for node in program.nodes().filter(|_| !unknown.is_empty()) {
            for (place, id) in program.patterns(node).enumerate() {
                if read(id).any(|it| unknown.contains(&it))
                    && program.tables().pattern(id).total() != Weight::ZERO
                {
                    unknown_reads.entry(node).or_default().push((place, id));
                }
            }
        }
        let mut own = vec![0; words.slots()];
        for field in given.fields.iter().rev() {
            words.slot(field.name).into_iter().for_each(|slot| own[slot] = field.value as u64);
        }
        Self { program, gauges, choices, unknown_reads, unknown, own, actions }
    }

    /// The arcs among which `event` draws, those of weight 0 included. Empty if nothing matches.
    #[inline]
    pub(super) fn choices(
        &self,
        node: Node,
        event: &Event,
        levels: Levels,
        own: &[u64],
    ) -> Result<Cow<'_, [Choice]>, OddsError> {
        let (program, facts) = (self.program, (levels, self.gauges, own));
        let fired = program.decide(node, event, &facts);
        if let Some(unknown_reads) = self.unknown_reads.get(&node) {
            let last =
                program.patterns(node).position(|it| Some(it) == fired).unwrap_or(usize::MAX);
            for &(_, id) in unknown_reads.iter().take_while(|(place, _)| *place <= last) {
                if let Some((quantity, span)) = self.missing(id, event, &facts) {
                    return Err(OddsError::MissingValue { quantity, span });
                }
            }
        }
        let Some(fired) = fired else { return Ok(Cow::Borrowed(&[])) };
        let arcs = program.tables().arc_range(fired);
        let mut choices = Cow::Borrowed(&self.choices[arcs.clone()]);
        if program.has_guarded_arcs(fired) || !program.owns(node, fired) {
            for (at, choice) in choices.to_mut().iter_mut().enumerate() {
                choice.target =
                    program.target_from(node, kennel_ir::ArcId((arcs.start + at) as u32));
                choice.chance *= f64::from(program.is_open(fired, at, event, &facts));
            }
            let total: f64 = choices.iter().map(|choice| choice.chance).sum();
            choices.to_mut().iter_mut().for_each(|choice| choice.chance /= total);
        }
        Ok(choices)
    }

    /// A number that a pattern would read and that is not known, unless a level settles the matter.
    fn missing(
        &self,
        id: PatternId,
        event: &Event,
        facts: &impl kennel_runtime::Facts,
    ) -> Option<(Quantity, Span)> {
        let (program, pattern) = (self.program, self.program.tables().pattern(id));
        let is_ruled_out = |guards: &[Guard]| {
            guards
                .iter()
                .any(|&it| matches!(it, Guard::Level { .. }) && !program.holds(it, event, facts))
        };
        if !program.triggers(id).any(|it| it.matches(event.name))
            || is_ruled_out(&pattern.condition.guards)
        {
            return None;
        }
        let bound = program.guards(id).skip(pattern.all_guards().count());
        let own =
            pattern.condition.guards.iter().copied().chain(bound).map(|it| (it, pattern.span));
        let arcs = pattern
            .arc_guards
            .iter()
            .zip(&pattern.arcs)
            .filter(|(guards, _)| !is_ruled_out(guards));
        let mut read =
            own.chain(arcs.flat_map(|(guards, arc)| guards.iter().map(|&it| (it, arc.span))));
        read.find_map(|(guard, span)| {
            Some((quantity_of(guard).filter(|it| self.unknown.contains(it))?, span))
        })
    }
}

fn quantity_of(guard: Guard) -> Option<Quantity> {
    match guard {
        Guard::Compare { quantity, .. } => Some(quantity),
        Guard::Level { .. } => None,
    }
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
