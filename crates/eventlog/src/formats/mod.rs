//! One reader for each format. All give [rows](crate::row), and what follows from those is the same for all.

mod cells;
mod column;
mod heading;
mod headless;
mod json;
mod layout;
mod mcap;
mod object;
mod plain_line;
mod reader;
mod rival;
mod roles;
mod sniff;
mod table;
mod text;
mod top;

use kennel_text::Diagnostic;

pub(crate) use self::reader::{Latest, Next, Reader};
use crate::input::Input;
use crate::lines::Lines;
use crate::options::Options;
use crate::row::Context;

/// What people take for logs, by the bytes that it begins with, and what to do about it.
const FOREIGN: [(&[u8], &str, &str); 7] = [
    (b"rosbag2_bagfile", "the index of a bag", "name the bag's folder"),
    (b"PK\x03\x04", "a spreadsheet or a ZIP archive", "save the sheet as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV"),
    (b"\x1f\x8b", "a gzip archive", "unpack it, or pipe it in: gzip -dc FILE | kennel ... -"),
    (
        b"\x28\xb5\x2f\xfd",
        "a zstd archive",
        "unpack it, or pipe it in: zstd -dc FILE | kennel ... -",
    ),
    (b"SQLite format", "an SQLite database", "`ros2 bag convert` turns such a bag into MCAP"),
    (b"#ROSBAG V", "a ROS 1 bag", "`mcap convert` turns it into MCAP"),
];

/// Recognises an input by its content.
pub(crate) fn open(
    mut input: Input,
    options: &Options,
    context: &mut Context,
) -> Result<Box<dyn Reader>, Diagnostic> {
    let signatures: Vec<_> =
        FOREIGN.iter().map(|&(bytes, ..)| bytes).chain([::mcap::MAGIC]).collect();
    match input.starts_with_any(&signatures)?.map(|index| FOREIGN.get(index)) {
        Some(Some(&(_, what, hint))) => {
            Err(input.error(format!("this file is {what}, not a log")).hint(hint))
        }
        Some(None) => Ok(Box::new(mcap::McapReader::new(input, options))),
        None if !input.parts.is_empty() => {
            Err(input.error("this part of a bag is no MCAP recording"))
        }
        None => sniff::open(Lines::new(input), options, context),
    }
}
