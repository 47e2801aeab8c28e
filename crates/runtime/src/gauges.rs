//! The gauges: the mood, and the battery with the events that it raises.

use kennel_ir::{Effect, Mood, NumberId, Power, Tick};

use crate::ramp::{Ramp, Slope};
use crate::{Points, Setup, WhileOff};

#[derive(Clone, Debug)]
pub(crate) struct Gauges {
    /// By [`NumberId`].
    pub(crate) ramps: Vec<Ramp>,
    /// What the files have been told of the battery. News that falls while the dog is paused waits.
    pub(crate) announced: Announced,
}

/// A set of the battery's three effects.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Announced(u16);

impl Announced {
    pub(crate) const ALL: [Effect; 3] = [Effect::BatteryFull, Effect::BatteryLow, Effect::Charging];

    pub(crate) fn has(self, news: Effect) -> bool {
        self.0 >> news as u16 & 1 == 1
    }

    pub(crate) fn add(&mut self, news: Effect) {
        self.0 |= 1 << news as u16;
    }
}

impl Gauges {
    pub(crate) fn rested(setup: &Setup) -> Self {
        let ramps = setup.gauges.iter().map(|gauge| Ramp::resting(gauge.start.get().into()));
        Self { ramps: ramps.collect(), announced: Announced::default() }
    }

    /// Adds points, one change after another. Returns the mood, if that has moved.
    pub(crate) fn add(&mut self, now: Tick, added: &[(NumberId, i8)]) -> Option<Mood> {
        let mut changes = smallvec::smallvec![0; self.ramps.len()];
        let moved: &mut [i8] = &mut changes;
        for &(gauge, points) in added {
            moved[gauge.index()] += self.ramps[gauge.index()].add(now, points);
        }
        added.iter().find(|(gauge, _)| moved[gauge.index()] != 0)?;
        let mut values = smallvec::smallvec![0; self.ramps.len()];
        let points: &mut [u8] = &mut values;
        points.iter_mut().zip(&self.ramps).for_each(|(points, ramp)| *points = ramp.points(now));
        Some(Mood { values, changes })
    }

    /// As [`add`](Self::add), for a caller that wants no mood.
    pub(crate) fn add_silently(&mut self, now: Tick, added: &[(NumberId, i8)]) {
        for &(gauge, points) in added {
            self.ramps[gauge.index()].add(now, points);
        }
    }

    pub(crate) fn set(&mut self, setup: &Setup, now: Tick, gauge: NumberId, points: Points) {
        self.ramps[gauge.index()].set(now, points);
        if setup.parts.battery == Some(gauge) {
            let was_charging = std::mem::take(&mut self.announced).has(Effect::Charging);
            was_charging.then(|| self.announced.add(Effect::Charging));
        }
    }

    /// Sets every gauge on the course that it has until the power or the dock changes.
    pub(crate) fn steer(&mut self, setup: &Setup, now: Tick, power: Power, is_docked: bool) {
        for (ramp, gauge) in self.ramps.iter_mut().zip(&setup.gauges) {
            let runs = power == Power::Running
                || (power == Power::Off && gauge.while_off == WhileOff::Runs);
            ramp.steer(now, gauge.toward, if runs { gauge.per_hour.into() } else { Slope::FLAT });
        }
        if let Some((gauge, battery)) = setup.battery() {
            let (toward, slope) = match (is_docked, power) {
                (true, _) => (Points::FULL, Slope::full_in(battery.charge_ticks)),
                (false, Power::Running) => (Points(0), Slope::full_in(battery.life_ticks)),
                (false, _) => (Points(0), Slope::FLAT),
            };
            self.ramps[gauge.index()].steer(now, toward, slope);
        }
    }

    pub(crate) fn reboot(&mut self, setup: &Setup, now: Tick) {
        self.announced = Announced::default();
        let gauges = self.ramps.iter_mut().zip(&setup.gauges);
        for (ramp, gauge) in gauges.filter(|(_, gauge)| gauge.while_off == WhileOff::Resets) {
            ramp.set(now, gauge.start);
        }
    }

    /// The battery's next news, and when it is due.
    pub(crate) fn next_battery_news(
        &self,
        setup: &Setup,
        is_docked: bool,
    ) -> Option<(Tick, Effect)> {
        let (gauge, battery) = setup.battery()?;
        let is_new = |news| !self.announced.has(news);
        let (news, level) = match is_docked {
            true if is_new(Effect::Charging) => (Effect::Charging, Points(0)),
            true if is_new(Effect::BatteryFull) => (Effect::BatteryFull, Points::FULL),
            false if is_new(Effect::BatteryLow) => (Effect::BatteryLow, battery.low),
            false if battery.stops_when_flat => (Effect::SwitchOff, Points(0)),
            _ => return None,
        };
        Some((self.ramps[gauge.index()].passes(level, is_docked), news))
    }

    /// Follows news of the battery. That of the log knows better than our model, and corrects it.
    pub(crate) fn follow_battery_news(&mut self, setup: &Setup, now: Tick, news: Effect) {
        let Some((gauge, battery)) = setup.battery() else { return };
        match news {
            Effect::BatteryFull => self.set(setup, now, gauge, Points::FULL),
            Effect::BatteryLow
                if self.ramps[gauge.index()].exact(now) > battery.low.get().into() =>
            {
                self.set(setup, now, gauge, battery.low);
            }
            _ => {}
        }
        self.announced.add(news);
    }
}
