use crate::{fixture, read, read_as};

#[test]
fn cells_of_time_read_as_they_are_shown() {
    for file in ["times.xlsx", "times.ods"] {
        for sheet in ["seconds", "Clock", "stopwatch", "4"] {
            read_as(fixture(file), &format!("sheet {sheet}")).is("0 PAT; 12 HIT");
        }
        read(fixture(file)).fails("`seconds`, `clock`").fails("--sheet seconds");
        read_as(fixture(file), "sheet day").fails("no sheet `day`");
    }
}

#[test]
fn a_page_of_notes_is_no_sheet_of_data() {
    read_as(fixture("../recordings/boris-7.xlsx"), "map stroke=PAT")
        .is("20 PAT; 60 BALL; 72 LOUD; 90 BALL_LOST");
}

#[test]
fn a_place_in_a_workbook_is_a_row() {
    let outcome = read(fixture("../recordings/boris-7.xlsx"));
    outcome.warns(&outcome.events, "log, row ");
}

#[test]
fn a_damaged_workbook_is_refused() {
    let workbook = fixture("times.xlsx");
    read(&workbook[..workbook.len() / 2]).fails("cannot be read as a workbook");
}

#[test]
fn a_formula_without_its_value_is_no_empty_cell() {
    read(fixture("formula.xlsx")).fails("row 3 has a formula");
}
