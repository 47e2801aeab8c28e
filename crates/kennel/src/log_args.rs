//! The flags of every command that reads logs.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use kennel_eventlog::{Flag, Options};
use kennel_session::RunSpec;
use kennel_text::Diagnostic;

use crate::failure::{Failure, Result};

/// The name and value of each flag that was given.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogArgs(Vec<(&'static str, String)>);

impl LogArgs {
    /// Only the flags that `live` takes.
    pub(crate) fn for_names(maps: &[String], only_mapped: bool) -> Self {
        let maps = maps.iter().map(|value| ("map", value.clone()));
        Self(maps.chain(only_mapped.then(|| ("only-mapped", String::new()))).collect())
    }

    /// The options that the flags stand for.
    pub(crate) fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        for (flag, value) in &self.0 {
            let wrong_call =
                |error: Diagnostic| Failure::Call(error.in_file(format!("--{flag} {value}")));
            options.set(flag, value).map_err(wrong_call)?;
        }
        Ok(options)
    }

    /// `spec` with these logs, read as the flags say.
    pub(crate) fn applied_to(&self, spec: RunSpec, logs: &[PathBuf]) -> Result<RunSpec> {
        let inputs = logs.iter().chain(&spec.behavior).chain(&spec.dog);
        if inputs.filter(|path| *path == "-").count() > 1 {
            return Err(Failure::call("standard input is named twice", "it can be read only once"));
        }
        Ok(RunSpec { logs: logs.to_vec(), reading: self.options()?, ..spec })
    }
}

fn argument(flag: &Flag) -> Arg {
    let arg = Arg::new(flag.name).long(flag.name).help(flag.help).help_heading("Reading logs");
    let Some(value_name) = flag.value_name else { return arg.action(ArgAction::SetTrue) };
    let arg = arg
        .value_name(value_name)
        .action(if flag.repeats { ArgAction::Append } else { ArgAction::Set })
        // As in `-05:00` and `-2s`.
        .allow_hyphen_values(matches!(flag.name, "time-zone" | "start"));
    match flag.choices {
        [] => arg,
        choices => arg.value_parser(PossibleValuesParser::new(choices)),
    }
}

impl clap::Args for LogArgs {
    fn augment_args(command: Command) -> Command {
        command.args(Options::FLAGS.iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for LogArgs {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut given = Vec::new();
        for flag in Options::FLAGS {
            if flag.value_name.is_some() {
                let values = matches.get_many::<String>(flag.name).into_iter().flatten();
                given.extend(values.map(|value| (flag.name, value.clone())));
            } else if matches.get_flag(flag.name) {
                given.push((flag.name, String::new()));
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
