//! The built-in behavior packs of kennel: original work, not Sony's.
