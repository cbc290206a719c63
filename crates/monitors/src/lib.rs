//! Reads monitors, finds their shadows, and disables those that cannot matter. Edits no bytecode.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod advice;
mod annotations;
mod declaration;
mod dependency;
mod events;
mod expected;
mod fate;
mod iterators;
mod join_points;
mod local;
mod machine;
mod matching;
mod nop;
mod objects;
mod order;
mod orphans;
mod pattern;
mod pointcut;
mod search;
mod shadows;
mod signature;
mod stages;
mod start;
mod subject;
mod summary;
mod types;

pub use fate::{Fate, Level};
pub use shadows::{Monitors, PlacedShadow};
pub use summary::Summary;

/// The members of a set that is held as bits.
fn members(set: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |bit| set & 1 << bit != 0)
}

fn bits(members: impl IntoIterator<Item = usize>) -> u64 {
    members.into_iter().fold(0, |set, bit| set | 1 << bit)
}

/// Every table here is far smaller than 2³² entries, because each entry takes memory.
fn number(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}
