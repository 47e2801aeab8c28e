//! The assumed numbers of the runtime. Each type admits only values that the engine can run with.

use kennel_ir::Tick;
use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

/// How long the timers of a state run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timers {
    /// Until `DONE`, after an action that the catalogue does not list.
    pub action_ticks: Delay,
    /// Until `DONE`, after an arc without an action.
    pub no_action_ticks: Delay,
    /// Until `TIMEOVER`, in a state without a `timeout`.
    pub timeout_ticks: Delay,
}

impl Default for Timers {
    fn default() -> Self {
        Self { action_ticks: Delay(20), no_action_ticks: Delay(1), timeout_ticks: Delay(100) }
    }
}

/// How the body moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodySettings {
    /// From one posture to the next.
    pub posture_ticks: Delay,
}

/// How the battery drains and charges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BatterySettings {
    /// From full to flat.
    pub life_ticks: Delay,
    /// From flat to full.
    pub charge_ticks: Delay,
    /// Where it is said to be low.
    pub low: Points,
    /// Whether a flat battery switches the dog off.
    pub stops_when_flat: bool,
}

/// How one gauge moves when nothing happens. The default stays at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GaugeSettings {
    /// Its value in a rested dog.
    pub start: Points,
    /// The value that time moves it to.
    pub toward: Points,
    /// How fast.
    pub per_hour: Rate,
    /// What it does while the pet is off.
    #[serde(default)]
    pub while_off: WhileOff,
}

/// What a gauge does from when the pet is switched off until it has booted. A pause stops every gauge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WhileOff {
    /// It stands still.
    #[default]
    Keeps,
    /// Time goes on moving it.
    Runs,
    /// It is back at its start after a boot.
    Resets,
}

/// From one tick to a year. Never zero, so that nothing can loop inside a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delay(u32);

impl Delay {
    /// `None` if `ticks` is out of range.
    pub fn new(ticks: Tick) -> Option<Self> {
        (Tick(1)..=Tick::YEAR).contains(&ticks).then_some(Self(ticks.0 as u32))
    }

    /// Its length.
    pub fn ticks(self) -> Tick {
        Tick(self.0.into())
    }
}

/// From a number of ticks, or from a time as logs write it.
impl<'de> Deserialize<'de> for Delay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DelayVisitor)
    }
}

struct DelayVisitor;

impl Visitor<'_> for DelayVisitor {
    type Value = Delay;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("whole ticks or a time such as \"2.5s\", from one tick to a year")
    }

    fn visit_i64<E: Error>(self, ticks: i64) -> Result<Delay, E> {
        let delay = u64::try_from(ticks).ok().map(Tick).and_then(Delay::new);
        delay.ok_or_else(|| E::invalid_value(Unexpected::Signed(ticks), &self))
    }

    fn visit_u64<E: Error>(self, ticks: u64) -> Result<Delay, E> {
        Delay::new(Tick(ticks)).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(ticks), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Delay, E> {
        let delay = text.parse().ok().and_then(Delay::new);
        delay.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

/// A gauge's value: a whole number from 0 to 100.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub(crate) u8);

impl Points {
    /// 100.
    pub const FULL: Self = Self(100);

    /// The number.
    pub fn get(self) -> u8 {
        self.0
    }
}

impl TryFrom<f64> for Points {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        match (0.0..=100.0).contains(&value) && value.fract() == 0.0 {
            true => Ok(Self(value as u8)),
            false => Err(format!("{value} is not a whole number from 0 to 100")),
        }
    }
}

/// Points an hour, up to the whole scale in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Rate(pub(crate) f64);

impl TryFrom<f64> for Rate {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let most = 100.0 * Tick::HOUR.0 as f64;
        match (0.0..=most).contains(&value) {
            true => Ok(Self(value)),
            false => Err(format!("{value} is not a rate from 0 to {most} points an hour")),
        }
    }
}
