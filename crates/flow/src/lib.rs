//! One IR from bytecode, a call graph, and a points-to and escape analysis. Does no I/O of its own.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod accesses;
mod analysis;
mod budget;
mod calls;
mod coarse;
mod constraints;
mod control;
pub mod dataflow;
mod identity;
pub mod ir;
pub mod jdk;
mod library;
mod lower;
mod members;
mod models;
mod object_set;
mod operands;
mod points_to;
mod reach;
mod reflection;
mod repeated;
mod roots;
mod sets;
mod solver;
mod statements;
mod symbolic;
pub mod synthetic;
mod unshared;
mod versions;
mod world;

pub use accesses::Access;
pub use analysis::{Analysis, Position, Thread};
pub use budget::Budget;
pub use identity::Identities;
pub use lower::lower;
pub use points_to::Part;
pub use points_to::Scope;
pub use reach::Future;
pub use repeated::implied_accesses;
pub use roaring::{MultiOps, RoaringBitmap as Set};
pub use roots::{Definition, Roots};
pub use symbolic::Paths;
pub use unshared::Sharing;
pub use world::{Class, Entry, Field, Target, World};

/// Every table here is far smaller than 2³² entries, because each entry takes memory.
fn number(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}
