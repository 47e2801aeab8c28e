use std::cmp::Reverse;

use std::sync::Arc;

use kennel_ir::{
    ActionSpecs, Binding, FileId, Gauge, Gauges, Level, OwnWords, Symbol, Table, Tables, Trigger,
};

use crate::{BatterySettings, BodySettings, Points, Program, Temper, Timers};

/// All that an [`Engine`](crate::Engine) runs and never changes, so that many engines can share it.
#[derive(Clone, Debug)]
pub struct Setup {
    pub(crate) program: Program,
    /// By [`FileId`].
    pub(crate) layers: Vec<Layer>,
    pub(crate) timers: Timers,
    /// The gauges of a rested dog.
    pub(crate) rested: Gauges<Points>,
    /// The same for the pack's own gauges, by slot.
    pub(crate) own_rested: Vec<Points>,
    /// A bare file has none.
    pub(crate) anatomy: Option<Anatomy>,
}

/// How one file runs without a dog around it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BareOptions {
    /// What `system(N)` also matches.
    pub bindings: Vec<Binding>,
    /// How long the timers run.
    pub timers: Timers,
    /// Whether a level that already holds is offered once per entry.
    pub held_levels: bool,
    /// What guards read. These never move.
    pub gauges: Gauges<Points>,
    /// The words of the pack that the file lies in.
    pub words: Arc<OwnWords>,
    /// That pack's own gauges, by slot. These never move either.
    pub own_gauges: Vec<Points>,
}

/// One file's place in a whole dog.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Anatomy {
    /// The mode that it boots in.
    pub first_mode: Symbol,
    /// What its actions do.
    pub catalog: ActionSpecs,
    /// How its body moves.
    pub body: BodySettings,
    /// How its battery drains and charges.
    pub battery: BatterySettings,
    /// How time moves each emotion and instinct.
    pub tempers: Gauges<Temper>,
    /// How events move them.
    pub feelings: Vec<Feeling>,
    /// What its pack declares.
    pub words: Arc<OwnWords>,
    /// How time moves the pack's own gauges, by slot.
    pub own_tempers: Vec<Temper>,
    /// How events move those.
    pub own_feelings: Vec<(Trigger, Vec<(Symbol, i8)>)>,
    /// Without modes, `first_mode` means nothing, and every file is always active.
    pub has_modes: bool,
    /// Without a battery, nothing drains and no battery event is raised.
    pub has_battery: bool,
    /// Without postures, the station and a fall change none.
    pub has_postures: bool,
    /// Modes that last while a level holds. The first that holds counts, and else `first_mode`.
    pub mode_while: Vec<(Symbol, Level)>,
}

/// What some events do to the mood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feeling {
    /// The events.
    pub trigger: Trigger,
    /// Points added.
    pub changes: Vec<(Gauge, i8)>,
}

impl Anatomy {
    /// A dog whose mood, so far, nothing but actions moves.
    pub fn new(
        first_mode: Symbol,
        catalog: ActionSpecs,
        body: BodySettings,
        battery: BatterySettings,
    ) -> Self {
        Self {
            first_mode,
            catalog,
            body,
            battery,
            tempers: Gauges::default(),
            feelings: Vec::new(),
            words: Arc::default(),
            own_tempers: Vec::new(),
            own_feelings: Vec::new(),
            has_modes: true,
            has_battery: true,
            has_postures: true,
            mode_while: Vec::new(),
        }
    }
}

impl Layer {
    pub(crate) fn is_active_in(&self, mode: Option<Symbol>) -> bool {
        self.modes.as_ref().zip(mode).is_none_or(|(modes, mode)| modes.contains(&mode))
    }
}

impl Setup {
    /// One file, with no body, modes or battery, and no events but the caller's and its timers.
    pub fn bare(table: Table, options: &BareOptions) -> Self {
        let mut own_rested = options.own_gauges.clone();
        own_rested.resize(options.words.own_gauges().len(), Points::default());
        Self {
            program: Program::with_words(table.into(), &options.bindings, options.words.clone()),
            own_rested,
            layers: vec![Layer { held_levels: options.held_levels, ..Layer::default() }],
            timers: options.timers,
            rested: options.gauges,
            anatomy: None,
        }
    }

    /// Files that share one body. They are numbered by falling priority, and else in this order.
    pub fn whole(
        mut files: Vec<(Table, Layer)>,
        bindings: &[Binding],
        timers: Timers,
        anatomy: Anatomy,
    ) -> Self {
        files.sort_by_key(|(_, layer)| Reverse(layer.priority));
        let (tables, layers) = files.into_iter().unzip();
        let rested = Gauges::from_fn(|gauge| match gauge {
            Gauge::Battery => Points::FULL,
            _ => anatomy.tempers[gauge].start,
        });
        let mut own_rested = Vec::from_iter(anatomy.own_tempers.iter().map(|it| it.start));
        own_rested.resize(anatomy.words.own_gauges().len(), Points::default());
        let program = Program::with_words(Tables::new(tables), bindings, anatomy.words.clone());
        Self { program, layers, timers, rested, own_rested, anatomy: Some(anatomy) }
    }

    /// The compiled files.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The files as they are written.
    #[inline]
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
    #[inline]
    pub fn anatomy(&self) -> Option<&Anatomy> {
        self.anatomy.as_ref()
    }
}
