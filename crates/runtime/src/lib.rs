//! Runs AIBO behavior tables at 10 Hz, repeatably.
