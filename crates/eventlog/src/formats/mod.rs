//! One reader for each format. All give [rows](crate::row), and what follows from those is the same for all.

mod alternative_time;
mod bag;
mod cells;
mod columns;
mod frames;
mod heading;
mod json;
mod named;
mod object;
mod reader;
mod recognise;
mod roles;
mod short_cut;
mod sniff;
mod spare;
mod table;
mod text;
mod time_column;
mod top;
#[cfg(feature = "workbooks")]
mod workbook;

use kennel_text::Diagnostic;

pub(crate) use self::reader::{Latest, Next, Reader};
use self::recognise::Recognised;
use self::table::TableReader;
use crate::context::Context;
use crate::input::Input;
use crate::lines::Lines;
use crate::options::Options;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// What people take for logs, by the bytes that it begins with, and what to do about it.
const FOREIGN: [(&[u8], &str, &str); 5] = [
    (b"rosbag2_bagfile", "the index of a bag", "name the bag's folder"),
    (ZIP_MAGIC, "a workbook, which this build cannot read", "save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an old or locked Excel workbook", "save it as .xlsx or CSV"),
    (b"\x1f\x8b", "a gzip archive", "unpack it, or pipe it in: gzip -dc FILE | kennel ... -"),
    (b"#ROSBAG V", "a ROS 1 bag", "`mcap convert` turns it into MCAP"),
];

/// Recognises an input by its content.
pub(crate) fn open(
    input: Input,
    options: &Options,
    has_other_inputs: bool,
) -> Result<(Box<dyn Reader>, Context), Diagnostic> {
    let (mut input, settings) = (input.unpacked()?, options.settings(None)?);
    if !input.parts.is_empty() || bag::format_of(&mut input)?.is_some() {
        // A layout of flags alone, such as rules, applies to any format.
        let layout = options.own_layouts.first().filter(|layout| !layout.is_of_a_table());
        let mut context = Context::new(options, layout, has_other_inputs)?;
        let reader = Box::new(bag::BagReader::new(input, &mut context)?);
        return Ok((reader, context));
    }
    let sheet = None;
    #[cfg(feature = "workbooks")]
    let sheet = match input.starts_with(ZIP_MAGIC)? {
        true => Some(workbook::as_csv(&mut input, settings.sheet.as_deref())?),
        false => sheet,
    };
    for (magic, what, hint) in FOREIGN {
        if input.starts_with(magic)? {
            return Err(input.error(format!("this file is {what}, and not a log")).hint(hint));
        }
    }
    let mut lines = Lines::new(input, sheet);
    let Recognised { layout, delimiter, suggestion } =
        recognise::layout(&mut lines, options, settings.layout.as_deref())?;
    let mut context = Context::new(options, layout, has_other_inputs)?;
    context.suggestion = suggestion;
    let reader = match delimiter {
        Some(delimiter) => Box::new(TableReader::new(lines, delimiter, None, &mut context)),
        None => sniff::open(lines, &mut context).map_err(|error| context.with_suggestion(error))?,
    };
    Ok((reader, context))
}
