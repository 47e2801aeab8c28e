//! A growing dog under the built-in rules, and short ways to treat it.

use std::sync::LazyLock;

use kennel_ir::{ActionSpec, Catalog, Origin, Power, Step, StepKind, Tick};
use kennel_learning::{Growth, GrowthRules, Progress};

pub(crate) const RULES_TEXT: &str = include_str!("../../../../behaviors/pack/growth.toml");

pub(crate) static RULES: LazyLock<GrowthRules> =
    LazyLock::new(|| GrowthRules::new(&toml::from_str(RULES_TEXT).unwrap()).unwrap());

#[derive(Clone)]
pub(crate) struct Puppy {
    pub(crate) growth: Growth,
    pub(crate) now: Tick,
    pub(crate) catalog: Catalog,
}

impl Puppy {
    pub(crate) fn new(model: &str, personality: &str) -> Self {
        let growth =
            Growth::new(RULES.model(model).unwrap(), Some(personality), Tick::ZERO).unwrap();
        Self { growth, now: Tick::ZERO, catalog: Catalog::new(ActionSpec::plain(Tick(20))) }
    }

    pub(crate) fn wait(&mut self, ticks: Tick) -> &mut Self {
        self.now += ticks;
        while self.growth.next_deadline() <= self.now {
            self.growth.advance(self.growth.next_deadline()).unwrap();
        }
        self
    }

    pub(crate) fn observe(&mut self, kind: StepKind) -> &mut Self {
        self.growth.observe(&Step { tick: self.now, kind }, &self.catalog);
        self.wait(Tick::ZERO)
    }

    /// Senses each of the words, in this tick.
    pub(crate) fn sense(&mut self, events: &str) -> &mut Self {
        for event in events.split_whitespace() {
            self.observe(StepKind::Sensed { event: event.parse().unwrap(), origin: Origin::Log });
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
        self.growth.reboot(self.now);
        self
    }

    pub(crate) fn set(&mut self, key: &str, value: u64) -> &mut Self {
        self.growth.set(key, &value.to_string(), self.now).unwrap();
        self
    }

    pub(crate) fn is(&self) -> &'static str {
        self.growth.personality().name()
    }

    pub(crate) fn progress(&self) -> Progress {
        self.growth.progress(self.now)
    }

    pub(crate) fn counter(&self, name: &str) -> u64 {
        self.growth.counter(name.parse().unwrap(), self.now)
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
