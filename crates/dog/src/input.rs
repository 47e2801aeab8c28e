//! All that can be done to a dog from outside, and the one rule for when each takes effect.

use std::{fmt, str};

use kennel_ir::{
    Event, EventName, FileId, NamePattern, Power, StateName, Step, StepKind, Symbol, Tick,
};
use kennel_runtime::{Finish, Timer, Wait};
use kennel_text::{Diagnostic, did_you_mean};

use crate::{Dog, Forced, Observer};

/// Searches copy a dog often, and with it the reasons for the orders that it has refused.
const MOST_REFUSALS: usize = 20;

/// Something that is done to a dog, by a log, a scenario or a person.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// An event.
    Event(Event),
    /// The next choice is to take a given arc.
    Force {
        /// The arc, counted from 0.
        arc: usize,
        /// How many transitions of its tick came before it. A history
        /// fills this in; it changes nothing.
        after: u64,
    },
    /// The next choice is to take its first arc that plays this action.
    ForceAction(NamePattern),
    /// A gauge or a file's state is set.
    Set(Assignment),
    /// An action ends now, as if its time had run out, or fails.
    Finish(Finish),
}

/// What follows `set`: `joy=80`, `state=11` or `state=b_mode:10`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assignment {
    /// A name in lower case, and a value. It is a gauge or a counter if the pet has one of that name.
    /// Otherwise `length=30` gives the next range of times that has none yet this length, and
    /// `b_mode=10` puts a file into a state.
    Named(Box<str>, Box<str>),
    /// A file enters a state, as if by an arc with no action.
    State {
        /// The file's name, which a dog with only one file does not need.
        file: Option<Symbol>,
        /// The state.
        state: StateName,
    },
    /// `delay=30`: every running timer, and the action that has the body, lasts that much longer.
    Delay(Tick),
    /// `due=DONE` or `due=b_at:TIMEOVER`: a file's timer fires now, if it is running.
    TimerDue {
        /// The file's name, which a dog with only one file does not need.
        file: Option<Symbol>,
        /// The timer.
        timer: Timer,
    },
    /// `due=body`: the body reaches its next posture now, or ends its action.
    BodyDue,
    /// `host=off` says that no host ends actions, so that each lasts its `ticks`. `host=on` undoes it.
    Host(bool),
}

impl Assignment {
    /// See [`Named`](Self::Named).
    pub fn named(name: &str, value: &str) -> Self {
        Self::Named(name.trim().to_lowercase().into(), value.trim().into())
    }

    /// Whether it can only be of a gauge or a counter, whatever the pet.
    pub fn is_of_a_number(&self) -> bool {
        matches!(self, Self::Named(name, _) if &**name != "length" && !name.starts_with("b_"))
    }

    /// As a log carries it.
    pub fn into_event(self) -> Event {
        Event::from_order(&Input::Set(self).to_string())
    }
}

impl Input {
    /// The next choice is to take this arc, counted from 0.
    pub fn force(arc: usize) -> Self {
        Self::Force { arc, after: 0 }
    }

    /// Whether it takes effect at once, even between two transitions of a tick. Any other input
    /// waits for all that is due in its tick, so its tick is enough to say when it came.
    pub fn is_immediate(&self) -> bool {
        matches!(self, Self::Force { .. } | Self::ForceAction(_))
    }

    /// As a log carries it, such as `BALL size=320` or `[finish]`. A log cannot force a choice.
    pub fn to_event(&self) -> Option<Event> {
        match self {
            Self::Event(event) => Some(event.clone()),
            Self::Set(_) | Self::Finish(_) => Some(Event::from_order(&self.to_string())),
            Self::Force { .. } | Self::ForceAction(_) => None,
        }
    }

    /// Reads `finish [ID] [failed]` or `set KEY=VALUE`, in any letter case. `None` if the text is neither.
    pub fn parse_order(text: &str) -> Option<Result<Self, Diagnostic>> {
        let text = text.trim();
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        match (word.to_lowercase().as_str(), rest) {
            ("finish", _) => Some(rest.parse().map(Self::Finish).map_err(|_| {
                Diagnostic::error(format!("`{}` is not the id of an action", rest.trim())).hint(
                    "write `finish 7` or `finish 7 failed`, with the `id` of its `action_begin`",
                )
            })),
            ("set", _) => Some(rest.parse().map(Self::Set)),
            _ => None,
        }
    }
}

impl Dog {
    /// Takes an input in the present tick. The transitions that it causes are left to
    /// [`step`](Self::step) or [`advance`](Self::advance).
    ///
    /// It fails if the dog has no such file or state as the input names.
    pub fn apply(&mut self, input: &Input, observer: Observer<'_>) -> Result<(), Diagnostic> {
        if !input.is_immediate() {
            self.advance(self.now(), observer);
        }
        match *input {
            Input::Event(ref event) => self.receive(event, observer),
            Input::Force { arc, .. } => self.force(Some(arc)),
            Input::ForceAction(ref action) => {
                self.steer().forced = Some(Forced::Action(action.clone().into()))
            }
            Input::Set(Assignment::Named(ref name, ref value)) => self.set_named(name, value)?,
            Input::Set(Assignment::Host(has_host)) => self.engine.set_has_host(has_host),
            Input::Finish(finish) => self.end_action(finish, observer),
            Input::Set(Assignment::Delay(by)) => self.engine.postpone(by),
            Input::Set(Assignment::BodyDue) => self.engine.hasten(Wait::Body),
            Input::Set(Assignment::TimerDue { file, timer }) => {
                let wait = if timer == Timer::Timeover { Wait::Timeover } else { Wait::Done };
                self.engine.hasten(wait(self.active_file(file)?));
            }
            Input::Set(Assignment::State { file, state }) => self.set_state(file, state)?,
        }
        Ok(())
    }

    /// See [`Engine::retime`](kennel_runtime::Engine::retime).
    pub fn retime(&mut self, wait: Wait, left: Tick) {
        self.engine.retime(wait, left);
    }

    /// As [`apply`](Self::apply), and plays the rest of the tick.
    pub fn apply_and_advance(
        &mut self,
        input: &Input,
        observer: Observer<'_>,
    ) -> Result<(), Diagnostic> {
        self.apply(input, observer)?;
        self.advance(self.now(), observer);
        Ok(())
    }

    /// Why it has ignored orders of its log: a warning for the first of each name.
    pub fn refused_orders(&self) -> impl Iterator<Item = &Diagnostic> {
        self.refused_orders.iter().map(|refused| &refused.1)
    }

    /// Applies a host's line of a log. One that this dog cannot obey shows as an ignored event.
    #[cold]
    pub(crate) fn follow_order(&mut self, order: &str, observer: Observer<'_>) {
        let input = Input::parse_order(order).unwrap_or_else(|| Err(misused("it is no order")));
        if let Err(why) = input.and_then(|input| self.apply(&input, observer)) {
            let subject = order.split('=').next().unwrap_or(order);
            let refused = &mut self.refused_orders;
            if refused.len() < MOST_REFUSALS && refused.iter().all(|known| known.0 != subject) {
                let message = format!("the log's `{order}` was ignored: {}", why.message());
                let warning = Diagnostic::warning(message).maybe_hint(why.hint_text());
                refused.push((subject.to_owned(), warning).into());
            }
            let kind =
                StepKind::Ignored { event: EventName::of_order(order), power: Power::Running };
            observer(&Step { tick: self.now(), kind }, &self.repertoire);
        }
    }

    fn set_named(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        match name {
            _ if self.has_number(name) => self.set_number(name, value),
            "length" => time(value).map(|length| self.steer().lengths.push_back(length)),
            file if file.starts_with("b_") => {
                self.set_state(Some(Symbol::new(file)), state(value)?)
            }
            _ => self.set_number(name, value),
        }
    }

    fn set_state(&mut self, file: Option<Symbol>, state: StateName) -> Result<(), Diagnostic> {
        let file = self.active_file(file)?;
        let node = self.engine.setup().program().node_named(file, state).ok_or_else(|| {
            let table = self.tables().file(file);
            let error = Diagnostic::error(format!("{} has no state {state}", table.name));
            error.suggest(&state.to_string(), table.state_words())
        })?;
        self.work(|engine, context| engine.set_state(file, node, context));
        Ok(())
    }

    fn active_file(&self, name: Option<Symbol>) -> Result<FileId, Diagnostic> {
        let names: Vec<_> = self.tables().files().map(|(_, table)| table.name.name()).collect();
        let all = || format!("the files are {}", names.join(", "));
        let name = match (name, &names[..]) {
            (Some(name), _) => name.name(),
            (None, [only]) => only,
            (None, _) => {
                let message = "this must name a file, as in `set state b_mode:10`";
                return Err(Diagnostic::error(message).hint(all()));
            }
        };
        let file = self.tables().find(name).ok_or_else(|| {
            Diagnostic::error(format!("no file named `{name}` is loaded"))
                .hint(did_you_mean(name, names.iter().copied()).unwrap_or_else(all))
        })?;
        if !self.engine.is_active(file) {
            return Err(Diagnostic::error(format!("{name} is not active in this mode"))
                .hint("a file starts in state 0 whenever it becomes active"));
        }
        Ok(file)
    }
}

/// As the debugger and scenarios read it.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Event(event) if let Some(order) = event.order() => f.write_str(order),
            // A name from outside the vocabulary could be taken for a command.
            Self::Event(event) if !kennel_behaviors::aibo().knows(event.name) => {
                write!(f, "send {event}")
            }
            Self::Event(event) => event.fmt(f),
            Self::Force { arc, .. } => write!(f, "force {}", arc + 1),
            Self::ForceAction(action) => write!(f, "force {action}"),
            Self::Set(assignment) => write!(f, "set {assignment}"),
            Self::Finish(finish) => finish.fmt(f),
        }
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(has_host) => write!(f, "host={}", if *has_host { "on" } else { "off" }),
            Self::Named(name, value) => write!(f, "{name}={value}"),
            Self::Delay(by) => write!(f, "delay={}", by.0),
            Self::BodyDue => f.write_str("due=body"),
            Self::TimerDue { file: None, timer } => write!(f, "due={}", timer.name()),
            Self::TimerDue { file: Some(file), timer } => write!(f, "due={file}:{}", timer.name()),
            Self::State { file: None, state } => write!(f, "state={state}"),
            Self::State { file: Some(file), state } => write!(f, "state={file}:{state}"),
        }
    }
}

impl Assignment {
    /// What `set KEY VALUE` does.
    pub fn new(key: &str, value: &str) -> Result<Self, Diagnostic> {
        let (key, value) = (key.trim(), value.trim());
        Ok(match (key.to_lowercase().as_str(), value) {
            ("host", "on" | "off") => Self::Host(value == "on"),
            ("delay", _) => Self::Delay(time(value)?),
            ("due", _) => Self::due(value)?,
            ("state", _) => {
                let (file, name) = match (value.split_once(" in "), value.rsplit_once([':', ' '])) {
                    (Some((name, file)), _) | (None, Some((file, name))) => (Some(file), name),
                    (None, None) => (None, value),
                };
                let file = file.map(|file| Symbol::lowercase(file.trim()));
                Self::State { file, state: state(name)? }
            }
            _ if value.is_empty() => return Err(misused("`set` needs a name and a value")),
            _ => Self::named(key, value),
        })
    }

    fn due(value: &str) -> Result<Self, Diagnostic> {
        let lower = value.trim().to_lowercase();
        let (file, what) = lower.rsplit_once(':').map_or((None, &*lower), |it| (Some(it.0), it.1));
        match (file.map(Symbol::new), what) {
            (None, "body") => Ok(Self::BodyDue),
            (file, "done") => Ok(Self::TimerDue { file, timer: Timer::Done }),
            (file, "timeover") => Ok(Self::TimerDue { file, timer: Timer::Timeover }),
            _ => Err(Diagnostic::error(format!("`{value}` is no timer"))
                .hint("write `set due=DONE`, `set due=b_at:TIMEOVER` or `set due=body`")),
        }
    }
}

/// A space may stand for the `=`. A state may also be written `state 10 in b_mode`, or `b_mode=10`.
impl str::FromStr for Assignment {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let is_separator = |c: char| c == '=' || c.is_whitespace();
        let (key, value) = text
            .trim()
            .split_once(is_separator)
            .ok_or_else(|| misused("`set` needs a name and a value"))?;
        Self::new(key, value.trim_start_matches(is_separator))
    }
}

fn misused(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message.into())
        .hint("write `set joy=80`, `set state 11` or `set state b_mode:10`")
}

fn time(text: &str) -> Result<Tick, Diagnostic> {
    let time = text.parse().ok().filter(|&time| time <= Tick::MAX);
    time.ok_or_else(|| Diagnostic::error(format!("`{text}` is not a time")))
}

fn state(text: &str) -> Result<StateName, Diagnostic> {
    text.trim().parse().map_err(|_| misused(format!("`{text}` is not a state's number or name")))
}
