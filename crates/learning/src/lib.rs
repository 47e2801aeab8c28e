//! Training and growth for a virtual AIBO.
