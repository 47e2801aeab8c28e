//! What a test may hold and ask for. Each is stated in the manual.

use kennel_ir::Tick;

pub(crate) const SCENARIO_MIB: u64 = 16;
pub(crate) const GOLDEN_MIB: u64 = 128;
pub(crate) const LINE_KIB: usize = 64;
pub(crate) const TESTS: usize = 1000;
/// In one file. Repeats are written out, so this bounds memory.
pub(crate) const STEPS: u64 = 1_000_000;
pub(crate) const NESTING: usize = 16;
/// Lines that say what runs, of which each test has its own copy.
pub(crate) const SETTINGS: usize = 200;
/// A log is played once for each seed, so it is held in memory.
pub(crate) const LOG_EVENTS: usize = 5_000_000;
pub(crate) const SEEDS: u64 = 1_000_000;
/// Over all the runs of one test, so that a slip of the keyboard cannot hang a build.
pub(crate) const TOTAL_YEARS: u64 = 10;
pub(crate) const TOTAL_TIME: Tick = Tick(TOTAL_YEARS * Tick::YEAR.0);
pub(crate) const TOTAL_STEPS: u64 = 100_000_000;
