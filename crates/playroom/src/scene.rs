//! What the page draws: the pet at one moment.

use kennel_debugger::{Debugger, NumberedBreakpoint};
use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Action, Power, Table};
use kennel_session::history::Breakpoint;
use serde::Serialize;

use crate::controls::{self, in_words};
use crate::growth::Growth;
use crate::lessons::{self, Choice};

page_types! {
    #[derive(Serialize)]
    pub(crate) struct Scene {
        tick: u64,
        /// The furthest tick played.
        frontier: u64,
        /// Whether anything that has been played lies ahead.
        is_behind: bool,
        /// Changes whenever the session's run becomes another.
        revision: u64,
        /// How many transitions the present tick has had, unless it is played out.
        transitions_so_far: Option<u64>,
        #[cfg_attr(feature = "schema", schemars(with = "String", extend("tsType" = "'running' | 'paused' | 'off'")))]
        power: Power,
        posture: Option<&'static str>,
        /// The events whose level holds.
        levels: Vec<&'static str>,
        gauges: Vec<Gauge>,
        /// Each of the pack's values, by name.
        values: Vec<(&'static str, f64)>,
        action: Option<PresentAction>,
        choice: Option<Choice>,
        growth: Option<Growth>,
        /// The force that has yet to apply, in words.
        force: Option<String>,
        breakpoints: Vec<PlacedBreakpoint>,
    }

    #[derive(Serialize)]
    struct Gauge {
        name: &'static str,
        label: String,
        value: u8,
    }

    #[derive(Serialize)]
    struct PresentAction {
        action: NamedAction,
        has_begun: bool,
        ticks_left: u64,
    }

    #[derive(Serialize)]
    pub(crate) struct NamedAction {
        name: &'static str,
        label: String,
        tags: Vec<String>,
        /// Its `data.picture`.
        picture: Option<String>,
    }

    #[derive(Serialize)]
    struct PlacedBreakpoint {
        breakpoint: NumberedBreakpoint,
        /// The files and the lines that it is about.
        lines: Vec<(&'static str, u32)>,
    }
}

impl Scene {
    pub(crate) fn new(debugger: &Debugger) -> Self {
        let history = debugger.history();
        let (dog, engine) = (history.dog(), history.dog().engine());
        let gauge = |(word, value): (&kennel_ir::NumberWord, u64)| Gauge {
            name: word.name.name(),
            label: in_words(word.name.name()),
            value: value as u8,
        };
        let value_names = dog.vocabulary().values().iter().map(|value| value.name.name());
        let placed = |(listed, breakpoint)| {
            let tables = dog.tables().files().map(|(_, table)| table);
            let lines = tables.flat_map(|table| {
                lines_of(breakpoint, table).into_iter().map(|line| (table.name.name(), line))
            });
            PlacedBreakpoint { breakpoint: listed, lines: lines.collect() }
        };
        Self {
            tick: dog.now().0,
            frontier: history.frontier().0,
            is_behind: history.is_behind(),
            revision: history.revision(),
            transitions_so_far: is_midway(dog).then(|| history.transitions_this_tick()),
            power: engine.power(),
            posture: dog.posture().map(|posture| posture.name()),
            levels: controls::holding(dog),
            gauges: engine
                .numbers()
                .filter(|(word, _)| word.is_gauge() && dog.pack().is_some())
                .map(gauge)
                .collect(),
            values: value_names.zip(engine.values().iter().copied()).collect(),
            action: dog.action().map(|present| PresentAction {
                action: NamedAction::new(present.action, dog.repertoire()),
                has_begun: present.has_begun,
                ticks_left: present.ticks_left.0,
            }),
            choice: lessons::present_choice(history),
            growth: Growth::of(dog),
            force: history
                .waiting_force()
                .map(|force| kennel_debugger::describe_force(&force, dog)),
            breakpoints: debugger.breakpoints().map(placed).collect(),
        }
    }
}

fn is_midway(dog: &Dog) -> bool {
    dog.next_deadline() <= dog.now()
}

fn lines_of(breakpoint: Breakpoint, table: &Table) -> Vec<u32> {
    match breakpoint {
        Breakpoint::State { file, state } if file.is_none_or(|file| file == table.name) => {
            let states = table.states.iter().filter(|written| written.name == state);
            states.map(|state| state.span.line).collect()
        }
        Breakpoint::Action(_) => (table.arcs())
            .filter(|arc| arc.actions().any(|action| breakpoint.matches_action(action)))
            .map(|arc| arc.span.line)
            .collect(),
        Breakpoint::Event(trigger) => (table.patterns())
            .filter(|(_, pattern)| pattern.condition.triggers().any(|own| own == trigger))
            .map(|(_, pattern)| pattern.span.line)
            .collect(),
        _ => Vec::new(),
    }
}

impl NamedAction {
    pub(crate) fn new(action: Action, files: &Repertoire) -> Self {
        let spec = files.catalog().map(|catalog| catalog.get(action));
        let tags = spec.iter().flat_map(|spec| &spec.tags).map(ToString::to_string).collect();
        let picture =
            spec.and_then(|spec| Some(spec.data.as_ref()?["picture"].as_str()?.to_owned()));
        Self { name: action.name(), label: in_words(action.name()), tags, picture }
    }
}
