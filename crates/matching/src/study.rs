//! A dog, what was done to it, and what it was seen to play.

use kennel_dog::{Dog, Files};
use kennel_eventlog::Observation;
use kennel_ir::{Binding, Tick, TimedEvent};
use kennel_session::{Loaded, RunSpec};
use kennel_text::{Diagnostic, Diagnostics};

use crate::Error;

/// Logs are played many times, so they are held in memory.
const MOST_EVENTS: usize = 5_000_000;

/// How observations are held against a run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How far an observation may be from its action.
    pub tolerance: Tick,
    /// The probability that a played action goes unnoted: at least 0, and less than 1.
    pub missed: f64,
    /// What the times of the lines say.
    pub timing: Timing,
    /// When a run ends. Without it, that is the tolerance after the last line.
    pub until: Option<Tick>,
    /// Whether each log is a run of its own, rather than merged with the others.
    pub each: bool,
    /// The answer is exact while at most this many different runs fit.
    pub most_runs: usize,
}

/// What the times of a log say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timing {
    /// Timers run as in a replay.
    #[default]
    Clock,
    /// Times only order the lines, and a running timer may fire at any moment between them.
    Order,
}

impl Default for Options {
    fn default() -> Self {
        let (tolerance, timing) = (Tick(20), Timing::Clock);
        Self { tolerance, missed: 0.1, timing, until: None, each: false, most_runs: 2000 }
    }
}

/// What runs, and its logs with their observations, in memory.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) spec: RunSpec,
    pub(crate) options: Options,
    pub(crate) sessions: Vec<Session>,
    warnings: Diagnostics,
}

/// One run of the dog.
#[derive(Clone, Debug)]
pub(crate) struct Session {
    /// Before tick 0.
    pub(crate) dog: Dog,
    pub(crate) events: Vec<TimedEvent>,
    pub(crate) observations: Vec<Observation>,
    pub(crate) end: Tick,
    /// Places another dog at the same point of its life.
    resume: Resume,
}

#[derive(Clone, Debug)]
struct Resume(Option<Tick>, Option<jiff::ZonedDateTime>);

impl Study {
    /// Loads the dog and reads its logs.
    pub fn open(spec: &RunSpec, files: &dyn Files, options: Options) -> Result<Self, Error> {
        if !(0.0..1.0).contains(&options.missed) {
            let message =
                format!("an action cannot go unnoted with probability {}", options.missed);
            return Err(Error::request(
                Diagnostic::error(message).hint("give at least 0, and less than 1"),
            ));
        }
        let Loaded { dog, mut warnings, .. } = spec.load(files)?;
        let at_once = if options.each { 1 } else { spec.logs.len().max(1) };
        let mut sessions = Vec::new();
        for logs in spec.logs.chunks(at_once) {
            let mut spec = spec.clone();
            (spec.logs, spec.reading.observations) = (logs.to_vec(), true);
            sessions.push(Session::read(&spec, files, dog.clone(), &options, &mut warnings)?);
        }
        if sessions.is_empty() {
            return Err(Error::request(Diagnostic::error(
                "there is no log to hold the tables against",
            )));
        }
        Ok(Self { spec: spec.clone(), options, sessions, warnings })
    }

    /// What the user should know of the dog and the logs.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The dog before tick 0 of the first run.
    pub fn dog(&self) -> &Dog {
        &self.sessions[0].dog
    }

    /// How many observations there are.
    pub fn observations(&self) -> usize {
        self.sessions.iter().map(|session| session.observations.len()).sum()
    }

    /// The same, with more bindings.
    pub(crate) fn binding(&self, more: &[Binding], files: &dyn Files) -> Result<Self, Error> {
        let mut study = self.clone();
        study.spec.options.bindings.extend_from_slice(more);
        let dog = study.spec.load(files)?.dog;
        for Session { dog: own, resume, .. } in &mut study.sessions {
            *own = dog.clone();
            own.resume(resume.0, resume.1.as_ref())?;
        }
        Ok(study)
    }
}

impl Session {
    fn read(
        spec: &RunSpec,
        files: &dyn Files,
        mut dog: Dog,
        options: &Options,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let mut log = spec.open_logs(files, &mut dog)?;
        let mut events = log.by_ref().take(MOST_EVENTS + 1).collect::<Result<Vec<_>, _>>()?;
        if events.len() > MOST_EVENTS {
            return Err(
                Diagnostic::error(format!("the logs hold more than {MOST_EVENTS} events")).into()
            );
        }
        let mut observations = log.take_observations();
        warnings.append(log.take_warnings());
        let last_line = events.last().map(|it| it.tick).max(observations.last().map(|it| it.tick));
        let usual_end = last_line.map(|last| last + options.tolerance).max(log.stated_end());
        let end = options.until.or(usual_end).unwrap_or_default().min(Tick::MAX);
        events.retain(|it| it.tick <= end);
        observations.retain(|it| it.tick <= end);
        if observations.is_empty() {
            let names = Vec::from_iter(spec.logs.iter().map(|log| files.name(log)));
            let hint = "write `42 play WAG`, or name a table's column with --action-column";
            let warning = Diagnostic::warning("nothing here says what the dog played");
            warnings.push(warning.hint(hint).in_file(names.join(", ")));
        }
        Ok(Self { dog, events, observations, end, resume: Resume(spec.after, log.start_date()) })
    }
}
