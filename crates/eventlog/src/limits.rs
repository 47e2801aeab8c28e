//! What a log may hold. Past a limit, reading stops with a message that names it.

use kennel_ir::Tick;

/// The longest line, table row or JSON record, in bytes.
pub const LINE_BYTES: usize = 64 << 10;

/// The most distinct names of events and fields. Names are never freed, so this bounds memory.
pub const NAMES: usize = 10_000;

/// The longest name of an event or a field, in bytes.
pub const NAME_BYTES: usize = 256;

/// The longest wait before an event. A longer one is nearly always a time in the wrong unit.
pub const GAP: Tick = Tick::YEAR;

/// The most fields of one event.
pub const FIELDS: usize = 256;

/// The most lines above the header of a table, comments at the very top aside.
pub const TITLE_LINES: usize = 50;

/// The most lines above the table of a tool that has a layout. BORIS lists every video there.
pub const PREAMBLE_LINES: usize = 1000;

/// The most rows that are read whole, as sessions.
pub const SESSION_ROWS: usize = 5_000_000;

/// The largest workbook, or chunk or message of an MCAP recording, in bytes, both stored and unpacked.
pub const CHUNK_BYTES: usize = 128 << 20;

/// How many events of a recording are held back, to put them in order of log time without sorting all.
pub const REORDERED_EVENTS: usize = 100_000;

/// The largest file of `--map` or `--layout`, in MiB.
pub const FLAG_FILE_MIB: u64 = 1;
