//! What a pet had occasion to do. What nobody gave it cause for is no fault of its own.

use foldhash::{HashMap, HashSet};
use kennel_ir::{
    Action, Arc, Comparison, EventName, FileId, Guard, Operand, PatternId, Span, StateName, Symbol,
    Tick, Trigger,
};
use kennel_runtime::{Node, Setup};

use super::Checkup;
use crate::counts::Counts;

/// An action that was due this many times is not missed by chance.
const OFTEN: f64 = 10.0;

/// How near a life came to an action that its events could have led to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occasion {
    /// It waits for a field of an event, and no owner sends one.
    NoReading,
    /// Its events came seldom or in other states, or other company might have met its guards.
    Scant,
    /// All that it waits for came often, so the rest is up to the pet.
    Ample,
}

/// What came to one dog.
#[derive(Default)]
pub(super) struct Exposure {
    /// The events that have come or that time brings, and the levels that it began with.
    pub(super) events: HashSet<EventName>,
    /// By file and state, the events that came there. A timer counts when a pattern takes it.
    pub(super) met: HashMap<(Symbol, StateName), Counts<EventName>>,
    /// By file and place, how often each pattern fired.
    pub(super) fired: Counts<(Symbol, Span)>,
}

impl Exposure {
    pub(super) fn meet(&mut self, state: (Symbol, StateName), event: EventName) {
        self.met.entry(state).or_default().add(event, 1);
    }
}

impl Checkup {
    /// Notes what the files of `setup` could have done in this life.
    pub(super) fn note_occasions(&mut self, setup: &Setup, exposure: &Exposure) {
        let (vocabulary, program) = (setup.vocabulary(), setup.program());
        let mut judge = Judge { setup, exposure, ticks: &self.ticks, levers: HashMap::default() };
        judge.find_levers();
        for (file, table) in setup.tables().files() {
            let visited = table.states.iter().filter(|it| judge.has_visited((table.name, it.name)));
            let visited = Vec::from_iter(visited.filter_map(|state| program.node(file, state.id)));
            for occasion in [Occasion::NoReading, Occasion::Scant, Occasion::Ample] {
                for action in judge.reachable_actions(file, visited.clone(), occasion) {
                    let nearest = self.occasions.entry(action).or_insert(occasion);
                    *nearest = occasion.max(*nearest);
                }
            }
        }
        let Some(anatomy) = setup.anatomy() else { return };
        let had_occasion = |action| self.occasions.get(&action) >= Some(&Occasion::Scant);
        let actions = setup.tables().arcs().flat_map(|arc| arc.actions());
        let of_actions = actions.map(|it| (&anatomy.catalog.get(it).mood, had_occasion(it)));
        let of_events = anatomy.feelings.iter().map(|it| (&it.changes, judge.came(it.trigger)));
        for (changes, had_occasion) in of_actions.chain(of_events) {
            for &(gauge, points) in changes {
                let end = if points < 0 { 100 } else { 0 };
                *self.relief.entry((vocabulary[gauge].name, end)).or_default() |= had_occasion;
            }
        }
    }
}

struct Judge<'a> {
    setup: &'a Setup,
    exposure: &'a Exposure,
    ticks: &'a Counts<(Symbol, StateName)>,
    /// The numbers that events can move, up (true) or down, each with whether such an event came.
    levers: HashMap<(Symbol, bool), bool>,
}

impl Judge<'_> {
    fn came(&self, trigger: Trigger) -> bool {
        self.exposure.events.iter().any(|&event| self.setup.vocabulary().matches(trigger, event))
    }

    fn has_visited(&self, state: (Symbol, StateName)) -> bool {
        self.ticks.get(&state) > 0 || self.exposure.met.contains_key(&state)
    }

    /// Whether it comes by itself.
    fn is_timed(&self, trigger: Trigger) -> bool {
        trigger.is_comparison()
            || trigger.names(EventName::DONE)
            || trigger.names(EventName::TIMEOVER)
    }

    fn find_levers(&mut self) {
        let (vocabulary, mut levers) = (self.setup.vocabulary(), HashMap::default());
        let Some(anatomy) = self.setup.anatomy() else { return };
        let mut add = |name, is_up, came| *levers.entry((name, is_up)).or_default() |= came;
        for felt in &anatomy.feelings {
            let came = self.came(felt.trigger);
            felt.changes.iter().for_each(|&(id, by)| add(vocabulary[id].name, by > 0, came));
        }
        for (_, counter) in vocabulary.counters() {
            counter.counted().iter().for_each(|&it| add(counter.name, true, self.came(it)));
        }
        vocabulary.battery().into_iter().for_each(|id| add(vocabulary[id].name, true, true));
        for (_, pattern) in self.setup.tables().files().flat_map(|(_, table)| table.patterns()) {
            for trigger in pattern.condition.triggers().filter(|&it| !self.is_timed(it)) {
                let came = self.came(trigger);
                for spec in
                    pattern.arcs.iter().flat_map(Arc::actions).map(|it| anatomy.catalog.get(it))
                {
                    spec.mood.iter().for_each(|&(id, by)| add(vocabulary[id].name, by > 0, came));
                    spec.counters.iter().for_each(|&id| add(vocabulary[id].name, true, came));
                }
                for &(name, _) in pattern.arcs.iter().flat_map(Arc::sets) {
                    [true, false].into_iter().for_each(|is_up| add(name, is_up, came));
                }
            }
        }
        // A value that no arc sets is there for a host to set.
        let sets = self.setup.tables().arcs().flat_map(Arc::sets);
        let set = HashSet::from_iter(sets.map(|&(name, _)| name));
        for value in vocabulary.values().iter().filter(|value| !set.contains(&value.name)) {
            [true, false].into_iter().for_each(|is_up| add(value.name, is_up, false));
        }
        self.levers = levers;
    }

    /// Whether only a field of an event gives this number.
    fn is_reading(&self, name: Symbol) -> bool {
        let vocabulary = self.setup.vocabulary();
        let value = vocabulary.values().iter().find(|value| value.name == name);
        value.map_or(vocabulary.is_field(name), |value| value.from.is_some())
    }

    /// Whether other company might have made a guard hold, or else fail, where it did not.
    fn depends_on_company(&self, guard: Guard, to_hold: bool) -> bool {
        let vocabulary = self.setup.vocabulary();
        let could_move = |name, is_up: bool| {
            self.levers.contains_key(&(name, is_up))
                || self.levers.get(&(name, !is_up)) == Some(&true)
        };
        guard.operands().any(|word| match (word, guard) {
            (Operand::Level(level), Guard::Level { negated, .. }) => {
                let members =
                    vocabulary.level_of(level).into_iter().flat_map(|it| vocabulary.members(it));
                let mut held = members.filter(|member| self.came(member.name));
                held.any(|member| (member.is_matched_by(level) != negated) != to_hold)
            }
            (Operand::Level(_), _) => true,
            (Operand::Number(name), _) if self.is_reading(name) => true,
            (Operand::Number(name), Guard::Compare { comparison, .. }) => match comparison {
                Comparison::Greater | Comparison::AtLeast => could_move(name, to_hold),
                Comparison::Less | Comparison::AtMost => could_move(name, !to_hold),
                _ => could_move(name, true) || could_move(name, false),
            },
            (Operand::Number(name), _) => could_move(name, true) || could_move(name, false),
        })
    }

    /// The actions on every way from these states that had at least this much occasion.
    fn reachable_actions(
        &self,
        file: FileId,
        mut waiting: Vec<Node>,
        least: Occasion,
    ) -> Vec<Action> {
        let (program, tables) = (self.setup.program(), self.setup.tables());
        let may_hold = |guard: Guard| match guard {
            Guard::Level { level, negated: false } => self.came(level),
            _ => least == Occasion::NoReading || !guard.compared().any(|it| self.is_reading(it)),
        };
        let may_come = |trigger: Trigger| match trigger.comparison() {
            Some((_, comparison)) => may_hold(Guard::Formula(comparison)),
            None => self.came(trigger),
        };
        let (mut met, mut actions) = (HashSet::from_iter(waiting.clone()), Vec::new());
        while let Some(node) = waiting.pop() {
            for pattern in program.patterns(node) {
                let written = tables.pattern(pattern);
                let has_fired = self.fired(pattern) > 0;
                let is_open = || written.condition.guards.iter().copied().all(may_hold);
                if !(has_fired || program.triggers(pattern).any(may_come) && is_open()) {
                    continue;
                }
                let draws = (least == Occasion::Ample).then(|| self.draws(file, node, pattern));
                let total = written.total().percent();
                for (id, arc) in tables.arcs_of(pattern) {
                    // No number of draws helps an arc of no weight.
                    let is_due = |draws: f64| {
                        let share =
                            if arc.weight().0 == 0 { 1.0 } else { arc.weight().percent() / total };
                        draws * share >= OFTEN
                            && !arc.guards.iter().any(|&it| self.depends_on_company(it, true))
                    };
                    if arc.guards.iter().copied().all(may_hold) && draws.is_none_or(is_due) {
                        actions.extend(arc.actions());
                        waiting.extend(
                            Some(program.target_from(node, id)).filter(|&it| met.insert(it)),
                        );
                    }
                }
            }
        }
        actions
    }

    fn fired(&self, pattern: PatternId) -> u64 {
        let tables = self.setup.tables();
        let file = tables.file(tables.file_of(pattern)).name;
        self.exposure.fired.get(&(file, tables.pattern(pattern).span))
    }

    /// How often a pattern fired or, if only the pet kept it from firing, would have.
    fn draws(&self, file: FileId, node: Node, pattern: PatternId) -> f64 {
        let (program, table) = (self.setup.program(), self.setup.tables().file(file));
        let state = (table.name, table.name_of(program.state(node)));
        let condition = |pattern| &self.setup.tables().pattern(pattern).condition;
        if self.fired(pattern) > 0 {
            return self.fired(pattern) as f64;
        }
        let met = self.exposure.met.get(&state).map_or(Vec::new(), Counts::by_key);
        let events = |pattern| met.iter().filter(move |&&(&it, _)| program.waits_for(pattern, it));
        let above = || program.patterns(node).take_while(|&above| above != pattern);
        let is_in_the_way = |above: PatternId| {
            self.fired(above) > 0
                && events(pattern).any(|&(&event, _)| program.waits_for(above, event))
                && program.guards(above).any(|guard| self.depends_on_company(guard, false))
        };
        if condition(pattern).tests().any(|guard| self.depends_on_company(guard, true))
            || above().any(is_in_the_way)
        {
            return 0.0;
        }
        if !self.has_visited(state) {
            return f64::INFINITY;
        }
        let is_timed = |pattern| program.triggers(pattern).any(|trigger| self.is_timed(trigger));
        // A timer whose guards fail leaves no step, so the minutes in the state stand in for it.
        // Without guards, events may have kept it from running out.
        let is_disturbed = |other| !is_timed(other) && events(other).next().is_some();
        let is_overdue = is_timed(pattern)
            && (condition(pattern).tests().next().is_some()
                || !program.patterns(node).any(is_disturbed));
        // `if WORD_*` below `if WORD_SIT` waits for other words.
        let is_taken = |event| {
            let is_narrower = |it: Trigger| {
                it.names(event) && !condition(pattern).triggers().any(|own| own == it)
            };
            above().flat_map(|above| program.triggers(above)).any(is_narrower)
        };
        match events(pattern)
            .filter(|&&(&event, _)| !is_taken(event))
            .map(|&(_, count)| count)
            .sum()
        {
            0u64 if is_overdue => self.ticks.get(&state) as f64 / Tick::MINUTE.0 as f64,
            count => count as f64,
        }
    }
}
