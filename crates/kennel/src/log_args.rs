//! The flags of every command that reads logs.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::tz::TimeZone;
use kennel_eventlog::{DateOrder, DecimalMark, Input, Log, Options, Renames};
use kennel_ir::{TimeUnit, TouchLimits, Trigger};

use crate::failure::{Failure, Result};
use crate::files;

const MAP_FILE_LIMIT_MIB: u64 = 1;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading logs", about = None, long_about = None)]
pub(crate) struct LogArgs {
    /// The unit of times that are bare numbers, Unix times too: tick, s, ms, us or ns
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,

    /// The zone of dates that have no offset, such as Europe/Berlin or +09:00
    #[arg(long, value_name = "ZONE", value_parser = time_zone, allow_hyphen_values = true)]
    time_zone: Option<TimeZone>,

    /// The order of day, month and year in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = date_order())]
    date_order: Option<DateOrder>,

    /// The mark for decimals in numbers such as 1,200
    #[arg(long, value_name = "MARK", value_parser = decimal_mark())]
    decimal_mark: Option<DecimalMark>,

    /// Put the events in order of time first, which holds them all in memory
    #[arg(long)]
    sort: bool,

    /// Rename a recorder's event, as in head_touch=PAT, or name a file of such lines
    #[arg(long, value_name = "OLD=NEW|FILE")]
    map: Vec<String>,

    /// Read only this topic of an MCAP recording; repeat for more
    #[arg(long)]
    topic: Vec<String>,

    /// The column or JSON key that holds the time: its name, or its number from 1
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<String>,

    /// The column or JSON key that holds the event: its name, or its number from 1
    #[arg(long, value_name = "COLUMN")]
    event_column: Option<String>,
}

impl LogArgs {
    /// Opens logs, merged by time. `known` are the triggers of the loaded files: any other name
    /// outside the vocabulary gets a warning.
    pub(crate) fn open(
        &self,
        paths: &[PathBuf],
        known: &[Trigger],
        touch: TouchLimits,
    ) -> Result<Log> {
        if paths.iter().filter(|path| *path == "-").count() > 1 {
            return Err(Failure::call("standard input is named twice", "it can be read only once"));
        }
        let mut options = Options::default();
        options.time_unit = self.time_unit;
        options.time_zone = self.time_zone.clone();
        options.date_order = self.date_order;
        options.decimal_mark = self.decimal_mark;
        options.sort = self.sort;
        options.renames = self.renames()?;
        options.topics = self.topic.clone();
        options.time_column = self.time_column.clone();
        options.event_column = self.event_column.clone();
        options.known = known.to_vec();
        options.touch = touch;
        let open = |path: &PathBuf| Ok(Input::new(files::display_name(path), files::open(path)?));
        Ok(Log::open(paths.iter().map(open).collect::<Result<Vec<_>>>()?, options)?)
    }

    fn renames(&self) -> Result<Renames> {
        let mut renames = Renames::default();
        for rule in &self.map {
            let path = Path::new(rule);
            if rule.contains('=') && !path.is_file() {
                let wrong_call =
                    |error: kennel_text::Diagnostic| error.in_file(format!("--map {rule}"));
                renames.add(rule).map_err(wrong_call).map_err(Failure::Call)?;
            } else {
                renames.add_file(&files::read_source(path, MAP_FILE_LIMIT_MIB)?)?;
            }
        }
        Ok(renames)
    }
}

fn time_zone(text: &str) -> std::result::Result<TimeZone, jiff::Error> {
    jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(text)
}

fn date_order() -> impl TypedValueParser<Value = DateOrder> {
    PossibleValuesParser::new(["dmy", "mdy", "ymd"]).map(|order| match order.as_str() {
        "dmy" => DateOrder::DayFirst,
        "mdy" => DateOrder::MonthFirst,
        _ => DateOrder::YearFirst,
    })
}

fn decimal_mark() -> impl TypedValueParser<Value = DecimalMark> {
    PossibleValuesParser::new(["point", "comma"])
        .map(|mark| if mark == "point" { DecimalMark::Point } else { DecimalMark::Comma })
}
