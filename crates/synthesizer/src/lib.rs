//! Generates predicate methods, appends to the constant pool, and inserts calls. Does no I/O.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod advice;
mod assembler;
mod bridges;
mod building;
mod bytes;
mod changes;
mod checks;
mod class;
mod constants;
mod construction;
mod empty_initialiser;
mod entry;
mod error;
mod execution;
mod exemptions;
mod flow;
mod formulas;
mod frames;
mod generator;
mod initialiser;
mod linking;
mod marks;
mod method;
mod module;
mod offsets;
mod probe;
mod probing;
mod references;
mod relocate;
mod simulate;
mod site;
mod splice;
mod uses;
mod values;
mod weave;
mod weaving;

pub use assembler::box_of;
pub use bridges::{Bridge, bridge};
pub use bytes::Appended;
pub use changes::Rewrite;
pub use class::rewrite;
pub use constants::Constants;
pub use empty_initialiser::add_empty_initialiser;
pub use error::Error;
pub use module::edit_module;
pub use probe::{Gives, Moment as ProbeMoment, Monitor, Probe, Probes, Source};
pub use probing::Probed;
pub use relocate::{Edits, Insertion, relocate};
pub use site::constant;
pub use splice::apply;
pub use weaving::{Advice, Event, Moment, Operand, PROTOCOLS, Residue, Shadow, Weaving};

pub(crate) use bytes::Put;
pub(crate) use error::{Result, narrow};
