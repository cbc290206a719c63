//! Finds every dependency that class files hold, and judges those between packages.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod adoption;
mod annotations;
mod code;
mod cycles;
mod denial;
mod edges;
mod graph;
mod kotlin;
mod rules;
mod signature;
mod verdict;

pub use graph::Graph;
pub use rules::Rules;
