//! A growing dog under the built-in rules, and short ways to treat it.

use std::collections::HashMap;
use std::sync::LazyLock;

use kennel_behaviors::aibo;
use kennel_ir::{Levels, Origin, Power, Step, StepKind, Symbol, Tick};
use kennel_learning::{Growth, GrowthRules, StageProgress};

pub(crate) const RULES_TEXT: &str = include_str!("../../../../behaviors/pack/growth.toml");

pub(crate) static RULES: LazyLock<GrowthRules> =
    LazyLock::new(|| GrowthRules::new(&toml::from_str(RULES_TEXT).unwrap(), aibo()).unwrap());

#[derive(Clone)]
pub(crate) struct Puppy {
    pub(crate) growth: Growth,
    pub(crate) now: Tick,
    /// What the engine keeps for a whole dog.
    levels: Levels,
    counters: HashMap<Symbol, u64>,
}

impl Puppy {
    pub(crate) fn new(model: &str, personality: &str) -> Self {
        let growth =
            Growth::new(RULES.model(model).unwrap(), Some(personality), Tick::ZERO).unwrap();
        Self { growth, now: Tick::ZERO, levels: aibo().first_levels(), counters: HashMap::new() }
    }

    pub(crate) fn wait(&mut self, ticks: Tick) -> &mut Self {
        self.now += ticks;
        while self.growth.next_deadline() <= self.now {
            self.growth.advance(self.growth.next_deadline(), &self.numbers()).unwrap();
        }
        self
    }

    pub(crate) fn observe(&mut self, kind: StepKind) -> &mut Self {
        self.growth.observe(&Step { tick: self.now, kind });
        self.wait(Tick::ZERO)
    }

    /// Senses each of the words, in this tick.
    pub(crate) fn sense(&mut self, events: &str) -> &mut Self {
        for event in events.split_whitespace() {
            let event = event.parse().unwrap();
            let is_repeat = self.levels.follow(aibo().event(event));
            self.observe(StepKind::Sensed { event, origin: Origin::Log, is_repeat });
        }
        self
    }

    pub(crate) fn power(&mut self, to: Power) -> &mut Self {
        self.observe(StepKind::Power { to, reboot: false })
    }

    /// Senses the events every 30 s, which is unbroken play if any is an interaction.
    pub(crate) fn play(&mut self, events: &str, minutes: u64) -> &mut Self {
        for _ in 0..minutes * 2 {
            self.sense(events).wait(Tick(300));
        }
        self
    }

    /// Is off until the same time tomorrow as tick 0.
    pub(crate) fn sleep(&mut self) -> &mut Self {
        let night = Tick(Tick::DAY.0 - self.now.0 % Tick::DAY.0);
        self.power(Power::Off)
            .wait(night)
            .observe(StepKind::Power { to: Power::Running, reboot: true });
        self.growth.reboot(self.now, &self.numbers());
        self
    }

    pub(crate) fn set(&mut self, key: &str, value: u64) -> &mut Self {
        match aibo().find_number(key) {
            Some(counter) => _ = self.counters.insert(aibo()[counter].name, value),
            None => self.growth.set(key, &value.to_string(), self.now).unwrap(),
        }
        self
    }

    pub(crate) fn is(&self) -> &'static str {
        self.growth.personality().name()
    }

    pub(crate) fn progress(&self) -> StageProgress {
        self.growth.progress(self.now)
    }

    pub(crate) fn numbers(&self) -> impl Fn(Symbol) -> u64 + use<> {
        let counters = self.counters.clone();
        move |name| counters.get(&name).copied().unwrap_or(0)
    }

    /// When it first evolved.
    pub(crate) fn evolved_at(&self) -> Option<Tick> {
        self.growth
            .evolutions()
            .iter()
            .find(|evolution| evolution.new_stage)
            .map(|evolution| evolution.tick)
    }
}
