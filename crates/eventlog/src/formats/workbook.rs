//! `.xlsx` and `.ods`. A sheet is turned into the CSV that it would be saved as, so that it reads
//! as any other table does, and a line's number is that of its row.

use std::fmt::Write;
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, Xlsx};
use jiff::SignedDuration;
use kennel_text::Diagnostic;

use super::named::named_columns;
use crate::input::Input;
use crate::limits;
use crate::record_error::{argument, listed, quoted};

/// No log has a date before 1901, so a smaller count of days is a length of time.
const FIRST_DATE: f64 = 367.0;

type Failure = Box<dyn std::error::Error>;

/// Replaces the input's bytes with those of a sheet as CSV, and returns the sheet's name.
pub(super) fn as_csv(input: &mut Input, wanted: Option<&str>) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    let read = input.bytes.by_ref().take(limits::CHUNK_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|cause| input.unreadable(cause))?;
    let mut sheets = read_sheets(&bytes).map_err(|cause| {
        let error = input.error(format!("this ZIP archive cannot be read as a workbook: {cause}"));
        error.hint("save the sheet as CSV; if it is an archive of other files, unpack it")
    })?;
    let names = Vec::from_iter(sheets.iter().map(|sheet| sheet.name.as_str()));
    let with_data = Vec::from_iter((0..sheets.len()).filter(|&at| sheets[at].has_data));
    let index = match (wanted, &with_data[..]) {
        (Some(wanted), _) => named_columns(&names, wanted).first().copied().ok_or_else(|| {
            input.error(format!("there is no sheet {} among {}", quoted(wanted), listed(&names)))
        })?,
        (None, &[only]) => only,
        (None, []) => return Err(input.error("no sheet of this workbook holds a table")),
        (None, several) => {
            let all = listed(several.iter().map(|&at| names[at]));
            let error = input.error(format!("this workbook has several sheets of data: {all}"));
            return Err(
                error.hint(format!("choose one, as in --sheet {}", argument(names[several[0]])))
            );
        }
    };
    let Sheet { name, csv, uncalculated_row, .. } = sheets.swap_remove(index);
    if let Some(row) = uncalculated_row {
        let error =
            input.error(format!("row {} has a formula whose value was never saved", row + 1));
        return Err(error.hint("open the workbook in a spreadsheet program, and save it again"));
    }
    input.bytes = Box::new(Cursor::new(csv + "\n"));
    Ok(name)
}

fn read_sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Failure> {
    let (mut sheets, mut room) = (Vec::new(), limits::CHUNK_BYTES);
    if bytes.len() > room {
        return Err(too_large());
    }
    // An OpenDocument file begins with its type, unpacked.
    if memchr::memmem::find(bytes, b"application/vnd.oasis.opendocument").is_some_and(|at| at < 100)
    {
        let mut workbook = Ods::new(Cursor::new(bytes))?;
        for name in workbook.sheet_names() {
            let range = workbook.worksheet_range(&name)?;
            let (top, left) = range.start().unwrap_or_default();
            let sheet = sheets.push_mut(Sheet { name, ..Sheet::default() });
            for (row, column, data) in range.used_cells() {
                sheet.add((top + row as u32, left + column as u32), data, &mut room)?;
            }
        }
        return Ok(sheets);
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    for about in workbook.sheets_metadata().to_vec() {
        let sheet = sheets.push_mut(Sheet { name: about.name, ..Sheet::default() });
        if about.typ == calamine::SheetType::WorkSheet {
            let mut formulas = foldhash::HashSet::default();
            let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
            while let Some(cell) = cells.next_formula()? {
                formulas.extend((!cell.get_value().is_empty()).then(|| cell.get_position()));
            }
            drop(cells);
            // Cell by cell, since a whole range has room for every cell up to the farthest.
            let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
            while let Some(cell) = cells.next_cell()? {
                let (position, data) = (cell.get_position(), Data::from(cell.get_value().clone()));
                if data == Data::Empty && formulas.contains(&position) {
                    sheet.uncalculated_row.get_or_insert(position.0);
                }
                sheet.add(position, &data, &mut room)?;
            }
        }
    }
    Ok(sheets)
}

fn too_large() -> Failure {
    format!("it is larger than the limit of {} MiB", limits::CHUNK_BYTES >> 20).into()
}

#[derive(Default)]
struct Sheet {
    name: String,
    csv: String,
    /// The row and column of the last cell.
    last: Option<(u32, u32)>,
    /// Whether it is more than a page of notes, which have one cell to a row and no time.
    has_data: bool,
    /// Programs that write workbooks often leave formulas for a spreadsheet to work out.
    uncalculated_row: Option<u32>,
}

impl Sheet {
    fn add(
        &mut self,
        (row, column): (u32, u32),
        data: &Data,
        room: &mut usize,
    ) -> Result<(), Failure> {
        let text = text_of(data).replace(|c: char| c.is_control(), " ");
        if text.trim().is_empty() {
            return Ok(());
        }
        let (last_row, last_column) = self.last.unwrap_or_default();
        let is_beside = self.last.replace((row, column)).is_some() && row == last_row;
        self.has_data |= is_beside
            || !matches!(data, Data::String(_))
            || text.contains(':') && crate::time::resembles_time(&text);
        let rows = row.checked_sub(last_row).ok_or("its rows are out of order")? as usize;
        let columns = column
            .checked_sub(if is_beside { last_column } else { 0 })
            .ok_or("its cells are out of order")? as usize;
        *room = room.checked_sub(rows + columns + text.len()).ok_or_else(too_large)?;
        self.csv.extend(std::iter::repeat_n('\n', rows).chain(std::iter::repeat_n(',', columns)));
        match text.contains([',', '"']) {
            true => write!(self.csv, "\"{}\"", text.replace('"', "\"\""))?,
            false => self.csv += &text,
        }
        Ok(())
    }
}

fn text_of(data: &Data) -> String {
    match data {
        Data::Float(number) => {
            // A spreadsheet shows 15 digits, and 0.1 + 0.2 must not fall into another tick.
            let shown = kennel_text::rounded(*number, 15).to_string();
            // With three decimals, it could be taken for thousands.
            if shown.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
                shown + "0"
            } else {
                shown
            }
        }
        Data::DateTime(cell) if cell.is_duration() || cell.as_f64() < FIRST_DATE => {
            clock((cell.as_f64() * 86_400_000.0).round() as i128)
        }
        Data::DateTime(cell) => match cell.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                format!(
                    "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"
                )
            }
        },
        Data::DurationIso(text) => match text.parse::<SignedDuration>() {
            Ok(length) => clock((length.as_nanos() + 500_000).div_euclid(1_000_000)),
            Err(_) => text.clone(),
        },
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").to_owned(),
        other => other.to_string(),
    }
}

fn clock(millis: i128) -> String {
    let (sign, seconds, millis) =
        (if millis < 0 { "-" } else { "" }, millis.abs() / 1000, millis.abs() % 1000);
    format!("{sign}{:02}:{:02}:{:02}.{millis:03}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
