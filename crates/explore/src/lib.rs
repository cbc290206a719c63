//! Reports what threads may share, and runs a program under every schedule that can differ.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod alias;
mod ample;
mod campaign;
mod confirm;
mod discovery;
mod finding;
mod job;
mod jvm;
mod message;
mod reply;
mod schedule;
mod search;
mod tree;
mod unshared;
mod verdict;

pub use alias::{Aliases, Query};
pub use jvm::Launch;
pub use schedule::{Schedule, Subject};
pub use search::{Reductions, Search};
pub use verdict::Verdict;
