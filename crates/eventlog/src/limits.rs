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
