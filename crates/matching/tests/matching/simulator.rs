//! A synthetic dog with planted answers. It shares no code with kennel: it has its own dice, its
//! own reading of the rules and its own action lengths. The benchmarks use it too.

use std::fmt::Write;

pub(crate) const EVENTS: [&str; 8] =
    ["CLICK", "LOUD", "BALL", "LIFT", "MOVE_OBJ", "VIBRATION", "JAM", "SCMD_GO"];

/// SplitMix64.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % count as u64) as usize
    }

    pub(crate) fn happens(&mut self, probability: f64) -> bool {
        (self.below(1_000_000) as f64) < probability * 1e6
    }

    fn pick(&mut self, arcs: &[Arc]) -> usize {
        let mut roll = self.below(100) as i64;
        let is_hit = |arc: &Arc| {
            roll -= i64::from(arc.weight);
            roll < 0
        };
        arcs.iter().position(is_hit).unwrap()
    }
}

pub(crate) struct Arc {
    /// In percent.
    pub(crate) weight: u32,
    pub(crate) action: Option<usize>,
    pub(crate) target: usize,
}

pub(crate) struct Pattern {
    /// As the dump shows it.
    pub(crate) condition: String,
    /// The event that it really waits for, or `never`.
    pub(crate) means: &'static str,
    pub(crate) arcs: Vec<Arc>,
}

pub(crate) struct SyntheticDog {
    pub(crate) states: Vec<Vec<Pattern>>,
    /// What each `system(N)` means.
    pub(crate) meanings: Vec<&'static str>,
    /// In ticks, by action. Action 3 is named `A3`.
    pub(crate) lengths: Vec<u64>,
    pub(crate) timeout: u64,
}

/// A person with a pencil.
#[derive(Clone, Copy, Default)]
pub(crate) struct Observer {
    pub(crate) missed: f64,
    /// How many ticks late a note can be.
    pub(crate) delay: usize,
    /// The probability of writing down some other action.
    pub(crate) mistaken: f64,
}

/// Events or actions, each with its tick.
pub(crate) type Timed<T> = Vec<(u64, T)>;

impl SyntheticDog {
    /// Its actions last 20 ticks and its timeout 100, as kennel guesses, until they are changed.
    pub(crate) fn new(states: usize, actions: usize, unknowns: usize, dice: &mut Dice) -> Self {
        let candidates = [&EVENTS[..], &["DONE", "DONE", "TIMEOVER", "never"]].concat();
        let meanings =
            Vec::from_iter((0..unknowns).map(|_| candidates[dice.below(candidates.len())]));
        let mut state = |number: usize| {
            let mut conditions = Vec::new();
            for _ in 0..(1 + dice.below(2)).min(unknowns) {
                let unknown = dice.below(unknowns);
                conditions.push((format!("system({unknown})"), meanings[unknown]));
            }
            let timer = ["DONE", "TIMEOVER"].get(dice.below(5)).copied();
            let known = timer.into_iter().chain([(); 3].map(|()| EVENTS[dice.below(EVENTS.len())]));
            conditions.extend(known.map(|name| (name.to_owned(), name)));
            let mut patterns = Vec::<Pattern>::new();
            for (condition, means) in conditions {
                let first = 20 + dice.below(50) as u32;
                let weights = [vec![100], vec![first, 100 - first], vec![first, 20, 80 - first]];
                let weights = weights[dice.below(3)].clone();
                let arc = |weight| Arc {
                    weight,
                    action: (!dice.happens(0.15)).then(|| dice.below(actions)),
                    // Some arcs lead round a ring, so that few states are dead ends.
                    target: if dice.happens(0.3) {
                        (number + 1) % states
                    } else {
                        dice.below(states)
                    },
                };
                let arcs = weights.into_iter().map(arc).collect();
                if patterns.iter().all(|earlier| earlier.condition != condition) {
                    patterns.push(Pattern { condition, means, arcs });
                }
            }
            patterns
        };
        let states = (0..states).map(&mut state).collect();
        Self { states, meanings, lengths: vec![20; actions], timeout: 100 }
    }

    /// A dog that never rests: each state moves on by a timer, and half answer each of some stimuli.
    /// Every arc plays one of 45 actions. `meanings` begin with `DONE` and `TIMEOVER`.
    pub(crate) fn restless(states: usize, meanings: &[&'static str], dice: &mut Dice) -> Self {
        let unknown = |number: usize| (format!("system({number})"), meanings[number]);
        let known = ["JAM", "SCMD_GO"].map(|name| (name.to_owned(), name));
        let mut state = |number: usize| {
            let mut conditions =
                Vec::from_iter((2..meanings.len()).map(unknown).chain(known.clone()));
            let share = (2.0 / conditions.len() as f64).min(0.5);
            conditions.retain(|_| dice.happens(share));
            conditions.push(unknown(usize::from(dice.below(3) == 0)));
            let pattern = |(condition, means)| {
                let first = 25 + dice.below(40) as u32;
                let weights = [vec![100], vec![first, 100 - first], vec![first, 20, 80 - first]];
                let weights = weights[dice.below(3)].clone().into_iter().enumerate();
                let arcs = weights.map(|(place, weight)| Arc {
                    weight,
                    action: Some(dice.below(45)),
                    target: if place == 0 { (number * 7 + 1) % states } else { dice.below(states) },
                });
                Pattern { condition, means, arcs: arcs.collect() }
            };
            conditions.into_iter().map(pattern).collect()
        };
        let states = (0..states).map(&mut state).collect();
        Self { states, meanings: meanings.to_vec(), lengths: vec![20; 45], timeout: 100 }
    }

    /// Without `shows_weights`, every arc of a choice is written as equally likely.
    pub(crate) fn dump(&self, shows_weights: bool) -> String {
        let mut text = String::new();
        for (number, patterns) in self.states.iter().enumerate() {
            writeln!(text, "State {number}:").unwrap();
            for Pattern { condition, arcs, .. } in patterns {
                writeln!(text, " if {condition} then").unwrap();
                for (index, arc) in arcs.iter().enumerate() {
                    let even = (100 + index as u32) / arcs.len() as u32;
                    let weight = if shows_weights { arc.weight } else { even };
                    let play = arc.action.map(|it| format!("play A{it}; ")).unwrap_or_default();
                    writeln!(text, "  [{weight}%] {play}goto {}", arc.target).unwrap();
                }
            }
        }
        text
    }

    /// The actions that it plays to the end of tick `end`, when `draw` picks each arc.
    pub(crate) fn run(
        &self,
        events: &[(u64, &str)],
        end: u64,
        mut draw: impl FnMut(&[Arc]) -> usize,
    ) -> Timed<usize> {
        let (mut state, mut timers, mut played) = (0, [1, self.timeout], Vec::new());
        let mut events = events.iter().peekable();
        for tick in 0..=end {
            loop {
                let event = match timers.iter().position(|&due| due == tick) {
                    Some(timer) => {
                        timers[timer] = u64::MAX;
                        ["DONE", "TIMEOVER"][timer]
                    }
                    None => match events.next_if(|it| it.0 == tick) {
                        Some(&(_, event)) => event,
                        None => break,
                    },
                };
                if let Some(Pattern { arcs, .. }) =
                    self.states[state].iter().find(|it| it.means == event)
                {
                    let arc = &arcs[draw(arcs)];
                    played.extend(arc.action.map(|action| (tick, action)));
                    timers =
                        [tick + arc.action.map_or(1, |it| self.lengths[it]), tick + self.timeout];
                    state = arc.target;
                }
            }
        }
        played
    }

    /// The sheet of a person who sends one of its stimuli every 4 to 20 s.
    pub(crate) fn sheet(&self, minutes: u64, person: Person, dice: &mut Dice) -> String {
        let (end, mut tick, mut events) = (person.arrives + minutes * 600, 0, Vec::new());
        let is_awaited = |name: &&str| self.states.iter().flatten().any(|own| own.means == *name);
        let stimuli = Vec::from_iter(EVENTS.into_iter().filter(is_awaited));
        while tick < end {
            events.extend((tick > 0).then(|| (tick, stimuli[dice.below(stimuli.len())])));
            tick += 40 + dice.below(161) as u64;
        }
        let played = self.run(&events, end, |arcs| dice.pick(arcs));
        let played =
            Vec::from_iter(played.into_iter().map(|(tick, action)| (tick, format!("A{action}"))));
        person.sheet(&events, &played, dice)
    }

    /// Plays with the dog until `count` of its actions are noted. Returns the events and the notes.
    pub(crate) fn watch(
        &self,
        count: usize,
        observer: Observer,
        dice: &mut Dice,
    ) -> (Timed<&'static str>, Timed<usize>) {
        let (mut events, mut end) = (Vec::new(), 0);
        for _ in 0..count * 8 {
            end += 5 + dice.below(120) as u64;
            events.push((end, EVENTS[dice.below(EVENTS.len())]));
        }
        let mut notes = Timed::new();
        for (tick, action) in self.run(&events, end, |arcs| dice.pick(arcs)) {
            let tick = (tick + dice.below(observer.delay + 1) as u64)
                .max(notes.last().map_or(0, |it| it.0));
            let action = if dice.happens(observer.mistaken) {
                dice.below(self.lengths.len())
            } else {
                action
            };
            notes.extend((!dice.happens(observer.missed)).then_some((tick, action)));
        }
        notes.truncate(count);
        events.retain(|event| notes.last().is_some_and(|last| event.0 <= last.0));
        (events, notes)
    }
}

/// A text log of events and notes.
pub(crate) fn log((events, notes): &(Timed<&str>, Timed<usize>)) -> String {
    let events = events.iter().map(|&(tick, event)| (tick, format!("{tick} {event}\n")));
    let notes = notes.iter().map(|&(tick, action)| (tick, format!("{tick} play A{action}\n")));
    let mut lines = Vec::from_iter(events.chain(notes));
    lines.sort_by_key(|line| line.0);
    lines.into_iter().map(|line| line.1).collect()
}

/// Somebody who makes every kind of mistake. An action is noted 0.3 to 1 s late.
#[derive(Clone, Copy)]
pub(crate) struct Person {
    pub(crate) missed: f64,
    pub(crate) misnamed: f64,
    pub(crate) unnoted: f64,
    /// How many ticks late a stimulus can be noted.
    pub(crate) stimulus_delay: usize,
    /// The tick at which the sheet begins.
    pub(crate) arrives: u64,
    /// The tick from which nobody watches for a minute.
    pub(crate) leaves: Option<u64>,
}

impl Person {
    pub(crate) const USUAL: Self = Self {
        missed: 0.1,
        misnamed: 0.03,
        unnoted: 0.03,
        stimulus_delay: 5,
        arrives: 3000,
        leaves: Some(9000),
    };
    /// Four times as careless.
    pub(crate) const CARELESS: Self =
        Self { missed: 0.4, misnamed: 0.12, unnoted: 0.12, stimulus_delay: 20, ..Self::USUAL };
    /// Watches throughout, and makes no slip.
    pub(crate) const CAREFUL: Self =
        Self { misnamed: 0.0, unnoted: 0.0, arrives: 0, leaves: None, ..Self::USUAL };

    /// A text log.
    pub(crate) fn sheet(
        self,
        events: &[(u64, &str)],
        played: &[(u64, String)],
        dice: &mut Dice,
    ) -> String {
        let is_watching = |tick: &u64| {
            *tick >= self.arrives
                && !self.leaves.is_some_and(|left| (left..left + 600).contains(tick))
        };
        let gaps = (self.arrives > 0).then_some(self.arrives).into_iter();
        let gaps = gaps.chain(self.leaves.map(|left| left + 20));
        let mut rows = Vec::from_iter(gaps.map(|tick| (tick, "[unseen]".to_owned())));
        for (tick, event) in events.iter().filter(|(tick, _)| is_watching(tick)) {
            let late = dice.below(self.stimulus_delay + 1) as u64;
            rows.extend((!dice.happens(self.unnoted)).then(|| (tick + late, (*event).to_owned())));
        }
        for (tick, action) in played.iter().filter(|(tick, _)| is_watching(tick)) {
            let (late, other) = (3 + dice.below(8) as u64, &played[dice.below(played.len())].1);
            let name = if dice.happens(self.misnamed) { other } else { action };
            rows.extend(
                (!dice.happens(self.missed)).then(|| (tick + late, format!("play {name}"))),
            );
        }
        rows.sort_by_key(|(tick, _)| *tick);
        rows.iter().map(|(tick, text)| format!("{} {text}\n", tick - self.arrives)).collect()
    }
}
