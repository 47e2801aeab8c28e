use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use kennel_ir::{Action, Event, EventName, FileId, Levels, Span, StateId, Tick};
use kennel_runtime::{Node, Setup, Timer};

use super::decider::Decider;
use super::{Given, OddsError};
use crate::markov::NEGLIGIBLE;

const FILE: FileId = FileId(0);
/// The most timers to fire between two events, which takes about half a minute.
const MAX_FIRINGS: u64 = 500_000_000;
/// The most runs to tell apart, which takes about 500 MB.
const MAX_RUNS: usize = 10_000_000;
/// The widest range of a timeout: each of its ticks is a run.
const MAX_RANGE: Tick = Tick::DAY;
/// How many firings it takes as long to make as one of those runs.
const SPLIT_COST: u64 = 4;

/// A timeout that has just ended. No timeout ends in tick 0.
const SPENT: Tick = Tick::ZERO;

/// How far back among the runs of a tick an equal one is looked for.
const MOST_COMPARED: usize = 16;

/// Every way in which a log can run through a file, all at once and each with its probability.
///
/// It is driven like an `Engine`: [`advance`](Self::advance) to an event's tick, then
/// [`send`](Self::send) it. The timers run, and nothing is learned.
pub struct Forecast<'a> {
    setup: &'a Setup,
    given: &'a Given,
    decider: Decider<'a>,
    now: Tick,
    /// The same in every run, since only the log moves them.
    levels: Levels,
    /// The widest range that has split a run, and how many runs all splits have made since the last event.
    widest: Option<(Tick, Span)>,
    splits: u64,
    /// The runs that wait for a timer, by when the first is due.
    waiting: BTreeMap<Tick, Vec<Run>>,
    /// The runs with no timer left, which differ in nothing but their state.
    resting: NodeChances,
    /// The runs that have just moved: by an arc without an action, and with one.
    arriving: [NodeChances; 2],
    /// The same, of those that keep a sequence or timers running.
    carried: BTreeMap<(Node, Option<Sequence>, Timers), f64>,
    /// By the decider's numbers.
    plays: Vec<f64>,
    /// The node at which runs end, and the chance of those that have.
    goal: Option<Node>,
    ended: f64,
    /// The same runs, each only until it gets to the state that was asked about.
    seeking: Option<Box<Self>>,
    /// By node: whether it waits for an unbound `system(N)` and, if so, whether a run has been there.
    unbound: Vec<Option<bool>>,
    /// The chance of being in such a node now, and its sum over the ticks so far.
    unbound_chance: f64,
    unbound_ticks: f64,
}

/// Where a log may leave a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Outlook {
    /// The probability of each state that it can be in.
    pub states: BTreeMap<StateId, f64>,
    /// How often each action is expected to have been played.
    pub actions: BTreeMap<Action, f64>,
    /// The probability of having been in the state given to [`Forecast::reaching`].
    pub reach: Option<f64>,
    /// The unbound `system(N)` that it may have waited for.
    pub unbound: BTreeSet<EventName>,
    /// The time for which it is expected to have done so.
    pub unbound_ticks: f64,
}

/// All runs that entered one state in the same way at the same time.
#[derive(Clone, Copy)]
struct Run {
    node: Node,
    /// By [`Timer`].
    due: [Tick; 3],
    sequence: Option<Sequence>,
    chance: f64,
}

/// When the next action of a sequence is due, and where it is in [`Decider::later`].
type Sequence = (Tick, u32);

/// What an arc does to the timers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Timers {
    /// It enters a state, by an arc with an action or without.
    Start { has_action: bool },
    /// It continues.
    RunOn([Tick; 3]),
}

impl<'a> Forecast<'a> {
    /// At tick 0, with the first file of `setup` in state 0.
    pub fn new(setup: &'a Setup, given: &'a Given) -> Result<Self, OddsError> {
        Self::ending_at(None, setup, given)
    }

    /// Like [`new`](Self::new), but it also works out [`Outlook::reach`] for `state`.
    pub fn reaching(setup: &'a Setup, given: &'a Given, state: StateId) -> Result<Self, OddsError> {
        let goal = setup.program().node(FILE, state).ok_or(OddsError::NoSuchState(state))?;
        let seeking = Some(Box::new(Self::ending_at(Some(goal), setup, given)?));
        Ok(Self { seeking, ..Self::new(setup, given)? })
    }

    fn ending_at(
        goal: Option<Node>,
        setup: &'a Setup,
        given: &'a Given,
    ) -> Result<Self, OddsError> {
        let program = setup.program();
        let decider = Decider::new(program, given, true)?;
        let empty = || NodeChances::new(program.nodes().len());
        let unbound = program.nodes().map(|node| program.unbound(node).next().map(|_| false));
        let mut forecast = Self {
            setup,
            given,
            plays: vec![0.0; decider.actions.len()],
            widest: None,
            splits: 0,
            decider,
            now: Tick::ZERO,
            levels: setup.vocabulary().first_levels(),
            waiting: BTreeMap::new(),
            resting: empty(),
            arriving: [empty(), empty()],
            carried: BTreeMap::new(),
            goal,
            ended: 0.0,
            seeking: None,
            unbound: unbound.collect(),
            unbound_chance: 0.0,
            unbound_ticks: 0.0,
        };
        forecast.arriving[0].add(program.start(FILE), 1.0);
        forecast.set_timers();
        Ok(forecast)
    }

    /// Runs to the end of tick `until`. After an error, the forecast is of no further use.
    pub fn advance(&mut self, until: Tick) -> Result<(), OddsError> {
        let mut firings = 0;
        self.check_size(0)?;
        while let Some(due) = self.waiting.first_entry().filter(|due| *due.key() <= until) {
            let (now, runs) = due.remove_entry();
            self.wait_until(now);
            firings += runs.len() as u64;
            runs.into_iter().try_for_each(|run| self.fire_timers(run))?;
            self.set_timers();
            self.check_size(firings)?;
            if now.0 % 256 == 0 && self.is_crowded() {
                return Err(self.too_much());
            }
        }
        self.wait_until(until);
        self.seeking.as_mut().map_or(Ok(()), |seeking| seeking.advance(until))
    }

    /// Delivers an event in the present tick.
    pub fn send(&mut self, event: &Event) -> Result<(), OddsError> {
        if let Some(order) = event.order() {
            return Err(OddsError::HostLine(EventName::of_order(order)));
        }
        self.seeking.as_mut().map_or(Ok(()), |seeking| seeking.send(event))?;
        let event = self.given.complete(event);
        let is_repeat = self.levels.follow(self.setup.vocabulary().event(event.name));
        let counters = self.setup.counted_by(event.name, is_repeat);
        counters.for_each(|counter| self.decider.numbers[counter.index()] += 1);
        self.splits = 0;
        let mut waiting = mem::take(&mut self.waiting);
        for runs in waiting.values_mut() {
            for run in mem::replace(runs, Vec::with_capacity(runs.len())) {
                if !self.offer(run, &event)? {
                    runs.push(run);
                }
            }
        }
        waiting.retain(|_, runs| !runs.is_empty());
        self.waiting = waiting;
        for (node, chance) in self.resting.take() {
            if !self.offer(Run { node, due: [Tick::NEVER; 3], sequence: None, chance }, &event)? {
                self.resting.add(node, chance);
            }
        }
        self.set_timers();
        if self.is_crowded() { Err(self.too_much()) } else { self.check_size(0) }
    }

    fn wait_until(&mut self, tick: Tick) {
        self.unbound_ticks += self.unbound_chance.max(0.0) * (tick - self.now).0 as f64;
        self.now = self.now.max(tick);
    }

    fn check_size(&self, firings: u64) -> Result<(), OddsError> {
        let is_too_wide = self.widest.is_some_and(|(width, _)| width > MAX_RANGE);
        let is_too_long = firings + SPLIT_COST * self.splits > MAX_FIRINGS;
        if is_too_long || is_too_wide { Err(self.too_much()) } else { Ok(()) }
    }

    fn too_much(&self) -> OddsError {
        self.widest.map_or(OddsError::TooLong, |(_, span)| OddsError::WideRange { span })
    }

    /// How things stand now.
    pub fn outlook(&self) -> Outlook {
        let mut states = BTreeMap::new();
        for (node, chance) in self.runs() {
            *states.entry(self.setup.program().state(node)).or_default() += chance;
        }
        // Rounding adds up over a long log.
        let total: f64 = states.values().sum();
        states.values_mut().for_each(|chance| *chance /= total);
        let actions = self.decider.actions.iter().copied().zip(self.plays.iter().copied());
        let reach = self.seeking.as_ref().map(|seeking| {
            seeking.ended / seeking.runs().fold(seeking.ended, |total, (_, chance)| total + chance)
        });
        let actions = actions.filter(|&(_, count)| count > 0.0).collect();
        let program = self.setup.program();
        let met = program.nodes().filter(|node| self.unbound[node.index()] == Some(true));
        let unbound = met.flat_map(|node| program.unbound(node)).collect();
        Outlook { states, actions, reach, unbound, unbound_ticks: self.unbound_ticks }
    }

    fn runs(&self) -> impl Iterator<Item = (Node, f64)> {
        let waiting = self.waiting.values().flatten().map(|run| (run.node, run.chance));
        waiting.chain(self.resting.iter())
    }

    fn fire_timers(&mut self, mut run: Run) -> Result<(), OddsError> {
        self.play_next(&mut run);
        let program = self.setup.program();
        for timer in Timer::ALL {
            if run.due[timer as usize] > self.now {
                continue;
            }
            let facts = (&self.levels, &self.decider.numbers[..], &[][..]);
            let event = timer.event().or_else(|| program.held(run.node, &facts));
            run.due[timer as usize] = if timer == Timer::Timeover { SPENT } else { Tick::NEVER };
            if let Some(event) = event
                && self.offer(run, &event.into())?
            {
                return Ok(());
            }
        }
        self.run_on(run);
        Ok(())
    }

    /// Plays the next action of a sequence, if it is due. That puts `DONE` off.
    fn play_next(&mut self, run: &mut Run) {
        let Some((_, at)) = run.sequence.filter(|&(due, _)| due <= self.now) else { return };
        let (action, next) = self.decider.later[at as usize];
        let ends = self.now + self.setup.timers().action_ticks.ticks();
        self.plays[action] += run.chance;
        run.sequence = next.map(|next| (ends, next));
        for timer in [Timer::Held, Timer::Done] {
            if run.due[timer as usize] <= self.now {
                run.due[timer as usize] = ends;
            }
        }
    }

    /// Returns whether the runs moved.
    fn offer(&mut self, run: Run, event: &Event) -> Result<bool, OddsError> {
        let choices = self.decider.choices(run.node, event, &self.levels)?;
        for choice in &*choices {
            let (chance, has_action) = (run.chance * choice.chance, choice.action.is_some());
            let ends = self.now + self.setup.timers().action_ticks.ticks();
            let sequence =
                if has_action { choice.later.map(|at| (ends, at)) } else { run.sequence };
            if sequence.is_none() && !choice.continues {
                self.arriving[usize::from(has_action)].add(choice.target, chance);
            } else if chance > NEGLIGIBLE {
                let started = Timers::Start { has_action };
                let timers = if choice.continues { Timers::RunOn(run.due) } else { started };
                *self.carried.entry((choice.target, sequence, timers)).or_default() += chance;
            }
            choice.action.inspect(|&action| self.plays[action] += chance);
        }
        if !choices.is_empty() && self.unbound[run.node.index()].is_some() {
            self.unbound_chance -= run.chance;
        }
        Ok(!choices.is_empty())
    }

    /// Starts the timers of the runs that have just moved.
    fn set_timers(&mut self) {
        for has_action in [false, true] {
            for (node, chance) in self.arriving[usize::from(has_action)].take() {
                self.arrive(node, None, Timers::Start { has_action }, chance);
            }
        }
        while let Some(((node, sequence, timers), chance)) = self.carried.pop_first() {
            self.arrive(node, sequence, timers, chance);
        }
    }

    fn arrive(&mut self, node: Node, sequence: Option<Sequence>, timers: Timers, chance: f64) {
        if let Some(is_met) = &mut self.unbound[node.index()] {
            *is_met = true;
            self.unbound_chance += chance;
        }
        let lengths = self.setup.timers();
        match timers {
            Timers::RunOn(due) => self.run_on(Run { node, due, sequence, chance }),
            Timers::Start { has_action } => {
                let busy = if has_action { lengths.action_ticks } else { lengths.no_action_ticks };
                let due = self.setup.deadlines(FILE, node, self.now, busy.ticks());
                self.draw_timeout(Run { node, due, sequence, chance });
            }
        }
    }

    /// Keeps a run that has entered no state. A timeout that is spent starts again.
    fn run_on(&mut self, mut run: Run) {
        let timeover = Timer::Timeover as usize;
        if run.due[timeover] != SPENT {
            return self.keep(run);
        }
        run.due[timeover] = self.setup.deadlines(FILE, run.node, self.now, Tick::ZERO)[timeover];
        self.draw_timeout(run);
    }

    /// Keeps a run whose timeout has just been set to its shortest: once for each tick at which it may end.
    fn draw_timeout(&mut self, mut run: Run) {
        let is_running = run.due[Timer::Timeover as usize] != Tick::NEVER;
        let range = self.setup.program().timeout_range(run.node).filter(|_| is_running);
        let Some((least, most, span)) = range else { return self.keep(run) };
        let width = most - least;
        self.widest = self.widest.max(Some((width, span)));
        self.splits += width.0;
        run.chance /= (width.0 + 1) as f64;
        for _ in (0..=width.0).take_while(|_| width <= MAX_RANGE) {
            self.keep(run);
            run.due[Timer::Timeover as usize] += Tick(1);
        }
    }

    fn keep(&mut self, run: Run) {
        match run.due.into_iter().fold(run.sequence.map_or(Tick::NEVER, |(due, _)| due), Tick::min)
        {
            _ if self.goal == Some(run.node) => self.ended += run.chance,
            Tick::NEVER => self.resting.add(run.node, run.chance),
            due => {
                let runs = self.waiting.entry(due).or_default();
                // With ranges, runs that entered a state at different times come to wait for one tick.
                let compared = if self.widest.is_some() { MOST_COMPARED } else { 0 };
                let key = |run: &Run| (run.node, run.due, run.sequence);
                match runs.iter_mut().rev().take(compared).find(|it| key(it) == key(&run)) {
                    Some(equal) => equal.chance += run.chance,
                    None => runs.push(run),
                }
            }
        }
    }

    fn is_crowded(&self) -> bool {
        self.waiting.values().map(Vec::len).sum::<usize>() > MAX_RUNS
    }
}

/// A probability for each node, of which few may be above 0.
struct NodeChances {
    chances: Vec<f64>,
    nodes: Vec<Node>,
}

impl NodeChances {
    fn new(size: usize) -> Self {
        Self { chances: vec![0.0; size], nodes: Vec::new() }
    }

    fn add(&mut self, node: Node, chance: f64) {
        if chance > NEGLIGIBLE {
            self.nodes.extend((self.chances[node.index()] == 0.0).then_some(node));
            self.chances[node.index()] += chance;
        }
    }

    fn iter(&self) -> impl Iterator<Item = (Node, f64)> {
        self.nodes.iter().map(|&node| (node, self.chances[node.index()]))
    }

    fn take(&mut self) -> Vec<(Node, f64)> {
        let nodes = self.nodes.drain(..);
        nodes.map(|node| (node, mem::take(&mut self.chances[node.index()]))).collect()
    }
}
