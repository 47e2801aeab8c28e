use std::io::{Read, repeat};

use kennel_eventlog::{Input, Options, limits};

use crate::{read, read_all, read_as};

#[test]
fn a_line_without_end_is_refused() {
    for start in ["", "1 PAT\n", "tick,event\n1,\"", "[{\"event\":\""] {
        let endless = Input::new("log", start.as_bytes().chain(repeat(b'x')));
        read_all([endless], &Options::default()).fails("limit of 64 KiB");
    }
}

#[test]
fn a_line_may_be_as_long_as_the_limit() {
    let log = |length: usize| format!("1 PAT #{}\r\n", "x".repeat(length - 7));
    read(log(limits::LINE_BYTES)).is("1 PAT");
    read(log(limits::LINE_BYTES + 1)).fails("limit of 64 KiB");
}

#[test]
fn a_gap_may_be_a_year_and_no_more() {
    let padding = "# so that the short cut sees the lines above, for it stops short of the end\n";
    for flags in ["", "sort"] {
        let gap = |log: &str| read_as(format!("{log}{padding}"), flags);
        gap("315360000 PAT\n630720000 PAT\n").is("315360000 PAT; 630720000 PAT");
        gap("315360001 PAT\n").fails("limit of a year").fails("another unit");
        gap("1 PAT\n315360002 PAT\n").fails("limit of a year");
    }
}

#[test]
fn distinct_names_are_counted_and_their_warnings_capped() {
    let log: String = (0..=limits::NAMES).map(|number| format!("1 E{number}\n")).collect();
    let outcome = read(log);
    outcome.fails("limit of 10000").fails("log:10001:");
    assert!(outcome.warnings.ends_with("and 9950 more warnings"));
}

#[test]
fn names_and_fields_are_bounded() {
    read(format!("1 {}", "A".repeat(257))).fails("limit of 256 bytes");
    let fields: String = (0..257).map(|number| format!(" f{number}=1")).collect();
    read(format!("1 BALL{fields}")).fails("limit of 256 fields");
}

#[test]
fn other_kinds_of_file_are_named() {
    read(b"PK\x03\x04\x14\0").fails("save the sheet as CSV");
    read(b"\x7fELF\x02\x01\x01\0\0\0\0\0").fails("binary file");
    let outcome = read(b"1 PAT\n2 HIT\n\0\0");
    assert_eq!(outcome.fails("binary data at line 3").events, "1 PAT; 2 HIT");
}
