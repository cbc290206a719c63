//! The one pipeline: from inputs and a configuration to checked classes. Parses no argument, prints
//! nothing, and runs no prover.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod agent;
mod job;
mod patch;
mod pipeline;
mod rewriter;
mod server;
mod sources;

pub use agent::Agent;
pub use job::{Job, Stop};
pub use patch::JdkPatch;
pub use pipeline::{Pipeline, Start, Thinning};
pub use rewriter::{Describe, Rewriter};
pub use server::serve;
pub use sources::{Sources, distinct, nearest_config, runtime};
