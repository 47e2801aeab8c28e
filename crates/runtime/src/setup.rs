use std::cmp::Reverse;
use std::sync::Arc;

use kennel_ir::{
    Binding, Catalog, Counting, EventName, FileId, NumberId, Symbol, Table, Tables, Trigger,
    Vocabulary,
};

use crate::responses::{Parts, Response, responses};
use crate::{BatterySettings, BodySettings, GaugeSettings, Points, Program, Timers};

/// All that an [`Engine`](crate::Engine) runs and never changes, so that many engines can share it.
#[derive(Clone, Debug)]
pub struct Setup {
    pub(crate) program: Program,
    /// By [`FileId`].
    pub(crate) layers: Vec<Layer>,
    pub(crate) timers: Timers,
    /// By [`NumberId`].
    pub(crate) gauges: Vec<GaugeSettings>,
    /// By [`EventId`](kennel_ir::EventId).
    pub(crate) responses: Vec<Response>,
    pub(crate) parts: Parts,
    /// Whether an event may bring a reading, or make a comparison true.
    pub(crate) is_attentive: bool,
    /// Whether a [`PlainEngine`](crate::PlainEngine) can run it.
    pub(crate) is_plain: bool,
    /// A bare file has none.
    pub(crate) anatomy: Option<Anatomy>,
}

/// How one file runs without a dog around it.
#[derive(Clone, Debug, Default)]
pub struct BareOptions {
    /// Its words.
    pub vocabulary: Arc<Vocabulary>,
    /// What `system(N)` also matches.
    pub bindings: Vec<Binding>,
    /// How long the timers run.
    pub timers: Timers,
    /// Whether a level that already holds is offered once per entry.
    pub held_levels: bool,
    /// Where gauges stand, by name. They never move, and any other is at 0.
    pub gauges: Vec<(Symbol, Points)>,
}

/// One file's place in a whole dog.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    /// A higher one is offered events first, and keeps the body.
    pub priority: i32,
    /// The modes that it is active in; `None` for all.
    pub modes: Option<Vec<Symbol>>,
    /// Whether a level that already holds is offered once per entry.
    pub held_levels: bool,
}

/// What a whole dog has and a bare file lacks.
#[derive(Clone, Debug)]
pub struct Anatomy {
    /// The mode that it boots in. Without one, every file is always active.
    pub first_mode: Option<Symbol>,
    /// Modes that last while a level holds. The first that holds counts, and else `first_mode`.
    pub mode_while: Vec<(Symbol, Trigger)>,
    /// Without postures, the dock and a fall change none.
    pub has_postures: bool,
    /// Whether each praise and scolding gets a step of its own, and so is never called ignored.
    pub answers_feedback: bool,
    /// What its actions do.
    pub catalog: Catalog,
    /// How its body moves.
    pub body: BodySettings,
    /// How its battery drains and charges. Without this, the gauge stands still and raises no event.
    pub battery: Option<BatterySettings>,
    /// How time moves each gauge of the mood, by name. Any other stays at 0.
    pub mood: Vec<(Symbol, GaugeSettings)>,
    /// How events move them.
    pub feelings: Vec<Feeling>,
}

/// What some events do to the mood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feeling {
    /// The events.
    pub trigger: Trigger,
    /// Points added.
    pub changes: Vec<(NumberId, i8)>,
}

impl Layer {
    pub(crate) fn is_active_in(&self, mode: Option<Symbol>) -> bool {
        self.modes.as_ref().zip(mode).is_none_or(|(modes, mode)| modes.contains(&mode))
    }
}

impl Setup {
    /// One file, with no body, modes or battery, and no events but the caller's and its timers.
    pub fn bare(table: Table, options: &BareOptions) -> Self {
        let program = Program::new(table.into(), &options.bindings, &options.vocabulary);
        let layers = vec![Layer { held_levels: options.held_levels, ..Layer::default() }];
        Self::new(program, layers, options.timers, &options.gauges, None)
    }

    /// Files that share one body. They are numbered by falling priority, and else in this order.
    pub fn whole(
        mut files: Vec<(Table, Layer)>,
        bindings: &[Binding],
        vocabulary: &Vocabulary,
        timers: Timers,
        anatomy: Anatomy,
    ) -> Self {
        files.sort_by_key(|(_, layer)| Reverse(layer.priority));
        let (tables, layers) = files.into_iter().unzip();
        let vocabulary = vocabulary.using(anatomy.feelings.iter().map(|feeling| feeling.trigger));
        let program = Program::new(Tables::new(tables), bindings, &vocabulary);
        let battery = vocabulary.battery().map(|id| (vocabulary[id].name, Points::FULL));
        Self::new(program, layers, timers, battery.as_slice(), Some(anatomy))
    }

    /// Time does not move the gauges that are `standing`.
    fn new(
        program: Program,
        layers: Vec<Layer>,
        timers: Timers,
        standing: &[(Symbol, Points)],
        anatomy: Option<Anatomy>,
    ) -> Self {
        let vocabulary = program.vocabulary();
        let mut gauges = vec![GaugeSettings::default(); vocabulary.gauges().count()];
        let moving = anatomy.iter().flat_map(|anatomy| anatomy.mood.iter().copied());
        let standing = standing.iter().map(|&(name, start)| {
            (name, GaugeSettings { start, toward: start, ..Default::default() })
        });
        for (name, settings) in moving.chain(standing) {
            let gauge = vocabulary.number_id(name).and_then(|id| gauges.get_mut(id.index()));
            gauge.into_iter().for_each(|gauge| *gauge = settings);
        }
        let parts = Parts::of(vocabulary);
        let responses = responses(vocabulary, &parts, anatomy.as_ref());
        let is_attentive = !program.all_watches.is_empty() || !vocabulary.values().is_empty();
        let is_plain = anatomy.is_none() && !is_attentive && program.has_only_plain_arcs();
        Self { program, layers, timers, gauges, responses, parts, is_attentive, is_plain, anatomy }
    }

    /// The compiled files.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The pet's words, with every event that these files wait for.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        self.program.vocabulary()
    }

    /// The files as they are written.
    pub fn tables(&self) -> &Tables {
        self.program.tables()
    }

    /// One file's place in the dog.
    pub fn layer(&self, file: FileId) -> &Layer {
        &self.layers[file.index()]
    }

    /// How long the timers run.
    pub fn timers(&self) -> Timers {
        self.timers
    }

    /// What makes it a whole dog, unless it is a bare file.
    pub fn anatomy(&self) -> Option<&Anatomy> {
        self.anatomy.as_ref()
    }

    /// The counters to which an event adds one, in a pet that is running.
    pub fn counted_by(&self, event: EventName, is_repeat: bool) -> impl Iterator<Item = NumberId> {
        let counters = &self.responses[self.vocabulary().event_id(event).index()].counters;
        counters
            .iter()
            .filter(move |&&(_, counts)| counts == Counting::Each || !is_repeat)
            .map(|&(counter, _)| counter)
    }

    /// The gauge that drains and charges, and how.
    pub(crate) fn battery(&self) -> Option<(NumberId, &BatterySettings)> {
        self.parts.battery.zip(self.anatomy()?.battery.as_ref())
    }
}
