//! Tests of whole dogs. They are one program, because each further one costs a link.
mod repeatability;
mod whole;
