//! Parser and printer for AIBO behavior dumps.
