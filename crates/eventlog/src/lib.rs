//! Streams timed sensor events from text, CSV, JSON and MCAP logs.
