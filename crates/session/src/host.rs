//! A dog on another program's clock: the one loop behind `kennel live` and both packages.

use kennel_dog::{Dog, Input};
use kennel_ir::{Event, Step, Tick, TimeError, TimeUnit};
use kennel_pack::Repertoire;
use kennel_text::Diagnostic;

/// How many transitions of a long wait are played between two calls of [`Host::goes_on`].
const TRANSITIONS_A_TURN: usize = 256;

/// A program that keeps a dog's time, and reports what its sensors see.
pub trait Host {
    /// Is handed every step, with the files that its numbers belong to.
    fn step(&mut self, step: &Step, repertoire: &Repertoire);

    /// Is asked now and then during a long wait. With false, the wait ends with the present tick.
    fn goes_on(&mut self, dog: &Dog) -> bool;

    /// Is handed each input that the dog took, as a log has it.
    fn record(&mut self, tick: Tick, event: &Event);

    /// Plays to the end of tick `until`.
    fn run_to(&mut self, dog: &mut Dog, mut until: Tick) {
        let mut transitions = 0;
        while dog.step(until, &mut |step, repertoire| self.step(step, repertoire)) {
            transitions += 1;
            if transitions % TRANSITIONS_A_TURN == 0 && !self.goes_on(dog) {
                until = dog.now();
            }
        }
    }

    /// Delivers an event in the present tick.
    fn send(&mut self, dog: &mut Dog, event: &Event) {
        dog.send(event, &mut |step, repertoire| self.step(step, repertoire));
        self.record(dog.now(), event);
    }

    /// Applies any input in the present tick, unless the dog has no such gauge, file or state.
    fn apply(&mut self, dog: &mut Dog, input: &Input) -> Result<(), Diagnostic> {
        dog.apply_and_advance(input, &mut |step, repertoire| self.step(step, repertoire))?;
        input.to_event().iter().for_each(|event| self.record(dog.now(), event));
        Ok(())
    }
}

/// The nanoseconds of a host's time: one as in a log, or as a program prints it, such as `5e-05s`.
pub fn read_host_time(text: &str) -> Result<u128, Diagnostic> {
    let text = text.trim();
    if text.strip_prefix('-').is_some_and(|rest| nanos(rest).is_ok() || rest.parse::<f64>().is_ok())
    {
        let error = Diagnostic::error(format!("the time `{text}` is negative"));
        return Err(error.hint("a dog only moves forward"));
    }
    nanos(text).map_err(|cause| Diagnostic::error(format!("`{text}` is no time: {cause}")))
}

/// A part of a nanosecond is rounded up, so that three frames of 1/30 s complete their tick.
fn nanos(text: &str) -> Result<u128, TimeError> {
    /// Less than this many nanoseconds is only the error of a float.
    const NOISE: f64 = 0.001;
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let float = match (number.trim().parse::<f64>(), unit.parse::<TimeUnit>()) {
        (Ok(number), Ok(unit)) if number >= 0.0 => Some(number * unit.nanos() as f64),
        _ => None,
    };
    let rounded = |float: f64| (float - NOISE).ceil() as u128;
    match (Tick::parse_nanos(text, None), float) {
        // In a longer time than a frame's, a float has more noise.
        (Ok(_), Some(float)) if float < 1e10 => Ok(rounded(float)),
        (Err(TimeError::Malformed), Some(float)) => {
            let nanos = if float < 1e10 { rounded(float) } else { float.round() as u128 };
            Tick::from_nanos(nanos).map(|_| nanos)
        }
        (exact, _) => exact,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_have_an_exponent_and_no_sign() {
        let read = |text| read_host_time(text).map_err(|error| error.message().to_owned());
        assert_eq!(read("5e-05s"), Ok(50_000));
        assert_eq!(read("1.6E+1 ms"), Ok(16_000_000));
        assert_eq!(read("0.03333333333333333s"), Ok(33_333_334));
        assert_eq!(read("1.1s"), Ok(1_100_000_000));
        assert_eq!(read("1h30m"), Ok(5_400_000_000_000));
        for (text, why) in [
            ("-5", "negative"),
            ("-0.5", "negative"),
            ("-5e-05s", "negative"),
            ("1e999s", "30,000 years"),
            ("5e3", "no time"),
            ("infs", "no time"),
        ] {
            assert!(read(text).unwrap_err().contains(why), "{text}");
        }
    }
}
