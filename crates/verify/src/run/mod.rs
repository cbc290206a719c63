//! Runs a method's IR on symbols, and leaves one condition for each path and obligation.

mod between;
mod calls;
mod containers;
mod contracts;
pub(crate) mod effects;
mod exceptions;
mod infer;
mod initialisers;
mod legend;
mod library;
mod listing;
pub(crate) mod loops;
mod memory;
pub(crate) mod method;
mod numbers;
mod origins;
mod reach;
mod state;
mod statements;
