//! Printing and formatting a dump keep its table, and formatting twice changes nothing. A pet that
//! loads it can live.
#![no_main]

use kennel_parser::{Dialect, Strictness, format, parse, print};
use kennel_text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = kennel_fuzz::source("b_fuzz", bytes) else { return };
    let lenient = Dialect { strictness: Strictness::Lenient, ..Dialect::default() };
    let any_pet = Dialect { takes_any_level: true, ..Dialect::default() };
    for dialect in &[Dialect::default(), lenient, any_pet] {
        let (table, diagnostics) = parse(&source, dialect);
        kennel_fuzz::check_message(&diagnostics);
        if diagnostics.has_errors() {
            continue;
        }
        let (printed, formatted) = (print(&table), format(&source, dialect, |_| {}).unwrap());
        for text in [&printed, &formatted] {
            let (again, diagnostics) = parse(&Source::new("b_fuzz", text), dialect);
            assert!(!diagnostics.has_errors(), "{text}\n{diagnostics}");
            assert_eq!(print(&again), printed);
        }
        assert_eq!(format(&Source::new("b_fuzz", &formatted), dialect, |_| {}).unwrap(), formatted);
    }
    kennel_fuzz::play_with_pack(kennel_fuzz::MANIFEST.as_bytes(), bytes);
});
