use kennel_ir::{EventKind, EventKinds, Gauge, Gauges, Power, Tick};

use crate::ramp::{Ramp, Slope};
use crate::{Anatomy, BatterySettings, Points, Setup, Temper, WhileOff};

/// The emotions, the instincts and the battery.
#[derive(Clone, Debug)]
pub(crate) struct Vitals {
    pub(crate) ramps: Gauges<Ramp>,
    /// The pack's own gauges, by slot.
    pub(crate) own: Vec<Ramp>,
    /// What the files have been told of the battery. News that falls while the dog is paused waits.
    pub(crate) announced: EventKinds,
}

impl Vitals {
    /// Each gauge stands where `saved` puts the one of that name, or else at its start.
    pub(crate) fn resting(setup: &Setup, saved: impl Fn(&str) -> Option<f64>) -> Self {
        let ramp = |name, start: Points| Ramp::resting(saved(name).unwrap_or(start.get().into()));
        let ramps = Gauges::from_fn(|gauge| ramp(gauge.name(), setup.rested[gauge]));
        let own = setup.program.words().own_gauges().iter().zip(&setup.own_rested);
        let own = own.map(|(name, &start)| ramp(name.name(), start)).collect();
        Self { ramps, own, announced: EventKinds::NONE }
    }

    pub(crate) fn points(&self, now: Tick) -> Gauges<u8> {
        Gauges::from_fn(|gauge| self.ramps[gauge].points(now))
    }

    /// Sets every gauge on the course that it has until the power or the station changes.
    pub(crate) fn steer(&mut self, anatomy: &Anatomy, now: Tick, power: Power, is_docked: bool) {
        let if_running = |slope| if power == Power::Running { slope } else { Slope::FLAT };
        self.for_each_mood(anatomy, |ramp, temper| {
            let runs_on = power == Power::Off && temper.while_off == WhileOff::Runs;
            let slope = temper.per_hour.into();
            ramp.steer(now, temper.toward, if runs_on { slope } else { if_running(slope) });
        });
        let (toward, slope) = match is_docked {
            _ if !anatomy.has_battery => (Points::FULL, Slope::FLAT),
            true => (Points::FULL, Slope::full_in(anatomy.battery.charge_ticks)),
            false => (Points(0), if_running(Slope::full_in(anatomy.battery.life_ticks))),
        };
        self.ramps[Gauge::Battery].steer(now, toward, slope);
    }

    pub(crate) fn reboot(&mut self, anatomy: &Anatomy, now: Tick) {
        self.announced = EventKinds::NONE;
        self.for_each_mood(anatomy, |ramp, temper| {
            if temper.while_off == WhileOff::Resets {
                ramp.set(now, temper.start);
            }
        });
    }

    /// Visits every gauge but the battery.
    fn for_each_mood(&mut self, anatomy: &Anatomy, visit: impl Fn(&mut Ramp, &Temper)) {
        Gauge::MOOD
            .iter()
            .for_each(|&gauge| visit(&mut self.ramps[gauge], &anatomy.tempers[gauge]));
        self.own
            .iter_mut()
            .zip(&anatomy.own_tempers)
            .for_each(|(ramp, temper)| visit(ramp, temper));
    }

    /// The battery's next event, and when it is due.
    pub(crate) fn next_battery_event(
        &self,
        battery: &BatterySettings,
        is_docked: bool,
    ) -> Option<(Tick, EventKind)> {
        let is_new = |kind| !self.announced.contains(kind);
        let (kind, level) = match is_docked {
            true if is_new(EventKind::ReadyCharge) => (EventKind::ReadyCharge, Points(0)),
            true if is_new(EventKind::EnergyFull) => (EventKind::EnergyFull, Points::FULL),
            false if is_new(EventKind::EnergyLow) => (EventKind::EnergyLow, battery.low),
            false if battery.stops_when_flat => (EventKind::PowerOff, Points(0)),
            _ => return None,
        };
        Some((self.ramps[Gauge::Battery].passes(level, is_docked), kind))
    }

    /// Follows a battery event. One from the log knows better than our model, and corrects it.
    pub(crate) fn follow_battery_event(
        &mut self,
        battery: &BatterySettings,
        now: Tick,
        kind: EventKind,
    ) {
        let charge = self.ramps[Gauge::Battery].exact(now);
        match kind {
            EventKind::EnergyFull => self.set_battery(now, Points::FULL),
            EventKind::EnergyLow if charge > battery.low.get().into() => {
                self.set_battery(now, battery.low);
            }
            _ => {}
        }
        self.announced = self.announced.with(kind);
    }

    pub(crate) fn set_battery(&mut self, now: Tick, charge: Points) {
        self.ramps[Gauge::Battery].set(now, charge);
        self.announced = self.announced.intersection(EventKinds::of(&[EventKind::ReadyCharge]));
    }
}
