//! Real time as ticks, for `live` and for `replay --speed`.

use std::time::{Duration, Instant};
use std::{fmt, str};

use crossbeam_channel::Receiver;
use kennel_ir::{Tick, TimeUnit};

/// A tick that is late by less than this is made up for, so that a busy machine does not drift. Any
/// later, and the process was stopped or suspended: that time never passes for the dog.
const MAX_LATENESS: Duration = Duration::from_millis(500);

/// Ticks that come faster than this are played several at a time.
const SHORTEST_WAIT: Duration = Duration::from_millis(10);

/// Where time comes from. Tests bring their own.
pub(crate) trait Clock {
    fn now(&self) -> Instant;

    /// A channel that delivers one message, at that instant.
    fn alarm(&self, at: Instant) -> Receiver<Instant>;
}

pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn alarm(&self, at: Instant) -> Receiver<Instant> {
        crossbeam_channel::at(at)
    }
}

/// How many times as fast as real time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed(f64);

impl Speed {
    pub(crate) const REAL_TIME: Self = Self(1.0);
    const SLOWEST: f64 = 0.001;
    /// What the keys step through.
    const NOTCHES: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 300.0, 1000.0];

    pub(super) fn faster(self) -> Self {
        Self::NOTCHES.into_iter().find(|&notch| notch > self.0).map_or(self, Self)
    }

    pub(super) fn slower(self) -> Self {
        Self::NOTCHES.into_iter().rfind(|&notch| notch < self.0).map_or(self, Self)
    }

    fn nanos_per_tick(self) -> f64 {
        TimeUnit::Tick.nanos() as f64 / self.0
    }
}

impl str::FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim_end_matches(['x', 'X']).parse::<f64>().ok();
        number.filter(|it| it.is_finite() && *it >= Self::SLOWEST).map(Self).ok_or_else(|| {
            format!("expected a number from {} up, where 1 is real time", Self::SLOWEST)
        })
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x", self.0)
    }
}

/// Says which tick it is. Every tick is reckoned from one anchor rather than from the tick before, so
/// errors do not add up.
pub(crate) struct TickClock<'a> {
    clock: &'a dyn Clock,
    speed: Speed,
    is_paused: bool,
    /// A tick, and when it began.
    anchor: (Tick, Instant),
    tick: Tick,
    /// When `tick` next changes.
    due: Instant,
}

impl<'a> TickClock<'a> {
    /// Begins tick 0 now.
    pub(crate) fn start(clock: &'a dyn Clock, speed: Speed) -> Self {
        let (tick, now) = (Tick::ZERO, clock.now());
        let mut tick_clock =
            Self { clock, speed, is_paused: false, anchor: (tick, now), tick, due: now };
        tick_clock.restart_tick();
        tick_clock
    }

    /// The present tick.
    pub(super) fn read(&mut self) -> Tick {
        let now = self.clock.now();
        if self.is_paused || now < self.due {
            return self.tick;
        }
        let next = self.tick + Tick(1);
        if now - self.due > MAX_LATENESS {
            self.anchor = (next, now);
        }
        let passed = (now - self.anchor.1).as_nanos() as f64 / self.speed.nanos_per_tick();
        self.tick = next.max(self.anchor.0 + Tick(passed as u64).min(Tick::MAX));
        self.schedule(now);
        self.tick
    }

    /// Returns the present tick, after waiting for it to be later than `tick`.
    pub(crate) fn wait_past(&mut self, tick: Tick) -> Tick {
        while self.read() <= tick {
            let _ = self.clock.alarm(self.due).recv();
        }
        self.tick
    }

    /// When [`read`](Self::read) will next have news; never, while it is paused.
    pub(super) fn due(&self) -> Option<Instant> {
        (!self.is_paused).then_some(self.due)
    }

    pub(super) fn speed(&self) -> Speed {
        self.speed
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.restart_tick();
        }
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub(super) fn toggle_pause(&mut self) {
        self.is_paused = !self.is_paused;
        self.restart_tick();
    }

    fn restart_tick(&mut self) {
        self.anchor = (self.tick, self.clock.now());
        self.schedule(self.anchor.1);
    }

    fn schedule(&mut self, now: Instant) {
        let ticks = (self.tick - self.anchor.0).0 + 1;
        let since_anchor = (ticks as f64 * self.speed.nanos_per_tick()).ceil() as u64;
        self.due = (self.anchor.1 + Duration::from_nanos(since_anchor)).max(now + SHORTEST_WAIT);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::cell::Cell;

    use super::*;

    /// A clock on which waiting takes no time.
    pub(in crate::live) struct TestClock {
        start: Instant,
        pub(in crate::live) elapsed: Cell<Duration>,
        /// By how much every alarm is late.
        lateness: Duration,
    }

    impl TestClock {
        pub(in crate::live) fn late_by(millis: u64) -> Self {
            let lateness = Duration::from_millis(millis);
            Self { start: Instant::now(), elapsed: Cell::default(), lateness }
        }

        pub(in crate::live) fn pass(&self, millis: u64) {
            self.elapsed.update(|elapsed| elapsed + Duration::from_millis(millis));
        }
    }

    impl Clock for TestClock {
        fn now(&self) -> Instant {
            self.start + self.elapsed.get()
        }

        fn alarm(&self, at: Instant) -> Receiver<Instant> {
            self.elapsed.set(at.max(self.now()) - self.start + self.lateness);
            crossbeam_channel::after(Duration::ZERO)
        }
    }

    #[test]
    fn late_alarms_do_not_add_up_to_drift() {
        for (speed, lateness) in [(1.0, 0), (1.0, 37), (1.0, 250), (0.3, 7), (3.0, 7), (700.0, 1)] {
            let clock = TestClock::late_by(lateness);
            let mut tick_clock = TickClock::start(&clock, Speed(speed));
            let an_hour = Tick((36_000.0 * speed) as u64);
            tick_clock.wait_past(an_hour - Tick(1));
            let error = clock.elapsed.get().checked_sub(Duration::from_secs(3600)).unwrap();
            assert!(error < Duration::from_millis(2 * lateness + 11), "{speed}x: {error:?}");
        }
    }

    #[test]
    fn a_suspend_costs_one_tick_and_the_beat_goes_on() {
        let clock = TestClock::late_by(0);
        let mut tick_clock = TickClock::start(&clock, Speed(1.0));
        assert_eq!(tick_clock.wait_past(Tick(9)), Tick(10));
        clock.pass(3_600_000);
        assert_eq!(tick_clock.read(), Tick(11));
        clock.pass(99);
        assert_eq!(tick_clock.read(), Tick(11));
        clock.pass(1);
        assert_eq!(tick_clock.read(), Tick(12));
    }

    #[test]
    fn no_time_passes_in_a_pause_however_short() {
        for millis in [300, 60_000] {
            let clock = TestClock::late_by(0);
            let mut tick_clock = TickClock::start(&clock, Speed(1.0));
            tick_clock.toggle_pause();
            clock.pass(millis);
            assert_eq!((tick_clock.read(), tick_clock.due()), (Tick(0), None));
            tick_clock.toggle_pause();
            clock.pass(100);
            assert_eq!(tick_clock.read(), Tick(1));
        }
    }

    #[test]
    fn a_new_speed_counts_from_the_present() {
        let clock = TestClock::late_by(0);
        let mut tick_clock = TickClock::start(&clock, Speed(1.0));
        tick_clock.wait_past(Tick(99));
        tick_clock.set_speed(tick_clock.speed().faster());
        clock.pass(200);
        assert_eq!(tick_clock.read(), Tick(104));
    }

    #[test]
    fn a_speed_is_a_positive_number() {
        assert_eq!("2.5x".parse(), Ok(Speed(2.5)));
        for text in ["0", "-1", "nan", "inf", "1e-300", "fast", ""] {
            assert!(text.parse::<Speed>().is_err(), "{text}");
        }
    }
}
