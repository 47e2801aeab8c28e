//! Lints, diffs, exact odds and exports for AIBO behavior tables.
