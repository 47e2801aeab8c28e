//! The flags of every command that reads logs.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use kennel_dog::{Files, disk};
use kennel_eventlog::{Flag, Log, Options, limits};

use crate::failure::{Failure, Result};
use crate::files::{self, CommandFiles};

/// The name and value of each flag that was given.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogArgs(Vec<(&'static str, String)>);

impl LogArgs {
    /// Only `--map`, with these values.
    pub(crate) fn maps(values: &[String]) -> Self {
        Self(values.iter().map(|value| ("map", value.clone())).collect())
    }
    /// The options that the flags stand for. It reads the files that `--map` names.
    pub(crate) fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        for (flag, value) in &self.0 {
            let path = Path::new(value);
            if *flag == "map" {
                disk::note_use(path, disk::Use::Read);
            }
            if *flag == "map" && value == "-" {
                let source = files::read_source(path, limits::MAP_BYTES as u64 >> 20)?;
                options.renames.add_file(&source)?;
            } else if let Err(errors) = options.set_in(Path::new(""), flag, value) {
                let wrong_call = errors.iter().find(|error| error.file().is_none()).cloned();
                return Err(match wrong_call {
                    Some(error) => Failure::Call(error.in_file(format!("--{flag} {value}"))),
                    None => errors.into(),
                });
            }
        }
        Ok(options)
    }

    /// Opens logs, merged by time. `complete` adds the options that no flag gives.
    pub(crate) fn open(
        &self,
        paths: &[PathBuf],
        complete: impl FnOnce(Options) -> Options,
    ) -> Result<Log> {
        if paths.iter().filter(|path| *path == "-").count() > 1 {
            return Err(Failure::call("standard input is named twice", "it can be read only once"));
        }
        let options = complete(self.options()?);
        let open = |path: &PathBuf| {
            CommandFiles.open_log(path).map_err(|cause| Failure::file("read", path, &cause))
        };
        Ok(Log::open_with_warnings(paths.iter().map(open).collect::<Result<Vec<_>>>()?, &options)?)
    }
}

fn argument(flag: &Flag) -> Arg {
    let arg = Arg::new(flag.name).long(flag.name).help(flag.help).help_heading("Reading logs");
    let Some(value_name) = flag.value_name else { return arg.action(ArgAction::SetTrue) };
    let arg = arg
        .value_name(value_name)
        .action(if flag.repeats { ArgAction::Append } else { ArgAction::Set })
        // As in `-05:00`.
        .allow_hyphen_values(flag.name == "time-zone");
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
