//! The flags that make one file a model to compute with, for `odds` and for PRISM.

use std::path::Path;
use std::str::FromStr;

use kennel_analysis::odds::{Chain, Given, Mix, OddsError};
use kennel_dog::{BareFile, Dog, Files, LevelMode, Options, Repertoire, Setting};
use kennel_ir::{Binding, EventName, Field, FileId, Standing, StateId, StateName, Symbol, Table};
use kennel_pack::EnclosingPack;
use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::dumps::DumpArgs;
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::output;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ModelArgs {
    /// Make an undeciphered condition match an event too
    #[arg(long, value_name = "system(N)=EVENT")]
    bind: Vec<Binding>,

    /// Give a number that a guard reads, as in joy=80 or size=300, or replace an assumed one, as
    /// in timers.timeout_ticks=50
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Value>,

    #[command(flatten)]
    pub(crate) dump: DumpArgs,
}

/// One `--set`.
#[derive(Clone)]
struct Value {
    setting: Setting,
    /// A gauge, a counter or a field of an event, unless it replaces an assumed number.
    number: Option<Field>,
}

/// A bare file, and the numbers that its guards read.
pub(crate) struct Model {
    dog: Dog,
    pub(crate) given: Given,
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as joy=80")?;
        let key = key.trim().trim_start_matches("gauges.");
        let setting = text.parse::<Setting>().map_err(|error| error.to_string())?;
        if key.contains('.') {
            return Ok(Self { setting, number: None });
        }
        let number = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
        let value = number.ok_or("expected a number after `=`")?;
        let name = Symbol::lowercase(key);
        let setting = Setting { path: vec![name.to_string()], ..setting };
        Ok(Self { setting, number: Some(Field { name, value }) })
    }
}

impl ModelArgs {
    pub(crate) fn load(&self, file: &Path, levels: Option<LevelMode>) -> Result<Model> {
        let (source, enclosing) =
            (CommandFiles.read_dump(file)?, EnclosingPack::of(&CommandFiles, file)?);
        let words = enclosing.vocabulary([], &[]);
        let mut options = Options { bindings: self.bind.clone(), levels, ..self.dump.options() };
        let mut given = Given::default();
        for Value { setting, number } in &self.set {
            // The pet itself checks the values of its gauges and counters.
            if number.is_none_or(|field| words.number_id(field.name).is_some()) {
                options.settings.push(setting.clone());
            }
        }
        // The first field of a name is the one that is read, and the last `--set` counts.
        given.numbers.extend(self.set.iter().rev().filter_map(|value| value.number));
        let bare = BareFile::at(&enclosing, source, &options)?;
        let model = Model { dog: Dog::of_file(&bare, 0), given };
        output::report(model.repertoire().warnings());
        output::report(&model.dog.binding_warnings(&self.bind));
        let unread = model.given.numbers.iter().filter_map(|field| model.unread(field.name));
        output::report(&unread.collect());
        Ok(model)
    }
}

impl Model {
    pub(crate) fn repertoire(&self) -> &Repertoire {
        self.dog.repertoire()
    }

    pub(crate) fn table(&self) -> &Table {
        self.dog.tables().file(FileId(0))
    }

    fn source(&self) -> &Source {
        self.repertoire().source(FileId(0))
    }

    pub(crate) fn state(&self, name: StateName) -> Result<StateId> {
        let id = self.table().id_of(name).filter(|_| name != StateName::Any);
        id.ok_or_else(|| no_such_state(name, self.table(), self.source().name()))
    }

    pub(crate) fn chain(&self, mix: &Mix) -> Result<Chain<'_>> {
        let mix = mix.clone().spelt(self.dog.vocabulary());
        let mix = mix.map_err(|error| Failure::Call(Diagnostic::error(error.to_string())))?;
        output::report(&self.misspelt(&mix));
        Chain::new(self.repertoire().setup(), &mix, &self.given)
            .map_err(|error| self.explain(error))
    }

    pub(crate) fn explain(&self, error: OddsError) -> Failure {
        let (span, hint) = match error {
            OddsError::MissingValue { name, span } => {
                (Some(span), &*format!("give it a value, as in --set {name}=80"))
            }
            OddsError::NeedsMemory { span, .. } => (
                Some(span),
                "a scenario gives exact chances for any pet, as in `after BALL, KICK 50%`",
            ),
            OddsError::HostLine(_) => (None, "`kennel replay` plays such a log"),
            OddsError::WideRange { span } => (Some(span), "narrow it, or ask about a shorter time"),
            OddsError::NoSuchState(id) => {
                return no_such_state(id.into(), self.table(), self.source().name());
            }
            OddsError::TooLarge { .. } => (None, "leave events that change levels out of the mix"),
            OddsError::TooLong => (None, "ask about fewer steps or a shorter time"),
            OddsError::NoConvergence { .. } => {
                (None, "`kennel export --to prism` writes the chain for a model checker")
            }
        };
        Diagnostic::error(error.to_string()).at(self.source(), span).hint(hint).into()
    }

    /// A warning for a field that no guard reads, which is likely to be a misspelt gauge.
    fn unread(&self, field: Symbol) -> Option<Diagnostic> {
        let program = self.dog.program();
        let is_an_aibos =
            |id: kennel_ir::NumberId| program.vocabulary()[id].standing == Standing::Inherited;
        if program.vocabulary().number_id(field).is_some_and(is_an_aibos)
            || program.all_guards().any(|guard| guard.compared().any(|name| name == field))
        {
            return None;
        }
        let warning = Diagnostic::warning(format!("no guard reads `{field}`, which --set gives"));
        let numbers = program.vocabulary().numbers().map(|(_, number)| number.name.name());
        Some(warning.suggest(field.name(), numbers.filter(|&name| name != field.name())))
    }

    /// A warning for each command or unknown event of a mix that the file does not wait for.
    fn misspelt(&self, mix: &Mix) -> Diagnostics {
        let known = self.dog.vocabulary();
        let warning = |event: EventName| {
            let message = format!("no pattern waits for `{event}`, which is in the mix");
            Diagnostic::warning(message).maybe_hint(known.hint(event.name()))
        };
        let events = mix.chances().map(|(event, _)| event);
        events.filter(|&event| !known.expects(event)).map(warning).collect()
    }
}

/// The failure of a call that names a state which the file lacks.
pub(crate) fn no_such_state(state: StateName, table: &Table, file: &str) -> Failure {
    let error = Diagnostic::error(format!("there is no state {state}")).in_file(file);
    let error = error.hint("`kennel table` lists the states of a file");
    Failure::Call(error.suggest(&state.to_string(), table.state_words()))
}
