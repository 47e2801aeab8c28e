//! A whole virtual AIBO: behavior packs, runtime, learning and the dog file.

pub mod disk;
