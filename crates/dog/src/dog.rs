//! What a dog is made of, and what it can be asked. Its modules make it run, grow and keep dates.

mod calendar;
mod game_loop;
mod life;
mod midway;
mod plain;
mod running;
mod set_aside;
mod steering;
mod unbound;

use std::sync::Arc;

use jiff::Timestamp;
use kennel_ir::{Binding, Step, Tables, Tick, Vocabulary, Weight};
use kennel_learning::{Growth, Trainer};
use kennel_pack::{BareFile, LoadError, Options, Pack, Repertoire, unused_bindings};
use kennel_runtime::{Engine, Program};
use kennel_text::{Diagnostic, Diagnostics, Source};

pub(crate) use self::calendar::later;
pub use self::game_loop::PresentAction;
pub(crate) use self::life::Life;
pub use self::midway::Midway;
pub use self::set_aside::SetAside;
pub(crate) use self::set_aside::Stored;
pub use self::steering::{Forced, Steering};
pub use self::unbound::UnboundWait;
use crate::saved::SavedOptions;

/// Is handed every step, with the files that its numbers belong to.
pub type Observer<'a> = &'a mut dyn FnMut(&Step, &Repertoire);

/// The runtime, training and growth, joined: a whole dog, or one file that runs bare.
///
/// Its ticks count from the start of this run, however old it is. A clone is a complete, independent
/// copy, which is all that time travel needs.
#[derive(Clone, Debug)]
pub struct Dog {
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) engine: Engine,
    pub(crate) trainer: Trainer,
    pub(crate) life: Option<Life>,
    /// Tick 0 of this run, on the dog's own clock.
    pub(crate) origin: Tick,
    /// The date of that tick, once a log has had dates.
    pub(crate) date: Option<Timestamp>,
    /// Whether any of this run has been played.
    pub(crate) has_begun: bool,
    /// When it is to be switched on, after [`resume`](Self::resume).
    pub(crate) boot_at: Tick,
    pub(crate) events: u64,
    /// What [`elapse`](Self::elapse) has been given beyond whole ticks.
    pub(crate) spare_nanos: u32,
    unbound_waits: Vec<UnboundWait>,
    /// Each order's text up to its value, and a warning.
    pub(crate) refused_orders: Vec<Arc<(String, Diagnostic)>>,
    /// See [`hand_to_host`](Self::hand_to_host).
    pub(crate) is_hosted: bool,
    pub(crate) steering: Option<Box<Steering>>,
    /// Always empty between calls: it is kept for its allocation.
    steps: Vec<Step>,
}

impl Dog {
    /// A fresh dog: the youngest that the pack has files for, unless one is named.
    pub fn new(
        pack: &Pack,
        model: Option<&str>,
        personality: Option<&str>,
        seed: u64,
    ) -> Result<Self, LoadError> {
        pack.require_running_file()?;
        let rules = pack.rules();
        let model = match (model, personality) {
            (Some(name), _) => rules.model(name).map_err(LoadError::request)?,
            (None, name) => {
                name.and_then(|name| rules.model_with(name)).unwrap_or(rules.default_model())
            }
        };
        let growth = Growth::new(model, personality, Tick::ZERO).map_err(LoadError::request)?;
        let stored = Stored { options: SavedOptions::of(pack.options()), ..Stored::default() };
        let life = Life { pack: pack.clone(), growth, stored: stored.into() };
        let repertoire = life.repertoire();
        let learning_percent = life.growth.stage().learning_percent;
        let trainer =
            Trainer::new(repertoire.tables(), pack.learning(), learning_percent, Tick::ZERO);
        let engine = Engine::new(repertoire.setup().clone(), seed);
        Ok(Self::assemble(repertoire, engine, trainer, Some(life), pack.options()))
    }

    /// One behavior file, with no body, modes, catalogue or growth. It still learns.
    pub fn bare(source: Source, options: &Options, seed: u64) -> Result<Self, LoadError> {
        Ok(Self::of_file(&BareFile::new(source, options)?, seed))
    }

    /// As [`bare`](Self::bare), for many pets that share one file.
    pub fn of_file(file: &BareFile, seed: u64) -> Self {
        let BareFile { repertoire, learning, options } = file.clone();
        let trainer =
            Trainer::new(repertoire.tables(), learning, Trainer::ADULT_PERCENT, Tick::ZERO);
        let engine = Engine::new(repertoire.setup().clone(), seed);
        Self::assemble(repertoire, engine, trainer, None, &options)
    }

    pub(crate) fn assemble(
        repertoire: Arc<Repertoire>,
        engine: Engine,
        trainer: Trainer,
        life: Option<Life>,
        options: &Options,
    ) -> Self {
        let mut dog = Self {
            repertoire,
            engine,
            trainer,
            life,
            origin: Tick::ZERO,
            date: None,
            has_begun: false,
            boot_at: Tick::NEVER,
            events: 0,
            spare_nanos: 0,
            unbound_waits: Vec::new(),
            refused_orders: Vec::new(),
            is_hosted: false,
            steering: None,
            steps: Vec::new(),
        };
        for setting in &options.settings {
            // Those that fail are keys of the manifest.
            _ = dog.set_number(&setting.key(), &setting.value_text());
        }
        dog
    }

    /// What is wrong with these bindings, for the files that it runs or may grow into.
    pub fn binding_warnings(&self, bindings: &[Binding]) -> Diagnostics {
        let used = match self.pack() {
            _ if bindings.is_empty() => return Diagnostics::default(),
            Some(pack) => unused_bindings::conditions(pack.dumps().map(|(_, table)| table)),
            None => unused_bindings::conditions(self.tables().files().map(|(_, table)| table)),
        };
        unused_bindings::binding_warnings(bindings, &used, self.vocabulary())
    }

    /// The present tick of this run.
    #[inline]
    pub fn now(&self) -> Tick {
        self.engine.now() - self.origin
    }

    /// The present tick on the dog's own clock, which began at its birth. The [`engine`](Self::engine),
    /// the [`trainer`](Self::trainer) and [`growth`](Self::growth) go by this one.
    #[inline]
    pub fn clock(&self) -> Tick {
        self.engine.now()
    }

    /// How many events it has been sent in this run.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// The files that it runs now.
    #[inline]
    pub fn repertoire(&self) -> &Arc<Repertoire> {
        &self.repertoire
    }

    /// Its events, levels, gauges and counters.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        self.repertoire.vocabulary()
    }

    /// Those files, parsed.
    #[inline]
    pub fn tables(&self) -> &Tables {
        self.repertoire.tables()
    }

    /// Those files, compiled.
    pub fn program(&self) -> &Program {
        self.engine.setup().program()
    }

    /// Its states, timers, levels, mood and body.
    #[inline]
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Its training.
    pub fn trainer(&self) -> &Trainer {
        &self.trainer
    }

    /// The weights that it draws with, by [`ArcId`](kennel_ir::ArcId).
    pub fn weights(&self) -> &[Weight] {
        self.trainer.weights()
    }

    /// A whole dog's model and stage.
    #[inline]
    pub fn growth(&self) -> Option<&Growth> {
        self.life.as_ref().map(|life| &life.growth)
    }

    /// A whole dog's pack.
    pub fn pack(&self) -> Option<&Pack> {
        self.life.as_ref().map(|life| &life.pack)
    }
}
