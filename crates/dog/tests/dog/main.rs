//! Tests of whole dogs. They are one program, because each further one costs a link.

mod diary;
mod growing;
mod history;
mod host;
mod personalities;
mod pets;
mod reloading;
mod repeatability;
mod simulation;
mod training;
mod whole;
