//! Finds the accesses that cannot race unless another access in the same method does.
//!
//! If a thread releases nothing between two accesses to one variable, whatever races with a second
//! read races with the first access too, and whatever races with a read races with the write after it.

use crate::ir::{Body, Op, Symbol, Value};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(PartialEq, Eq, Hash)]
enum Variable {
    Field(Value, Symbol),
    Static(Symbol),
    Element(Value, Value),
}

/// The statements among `checked` that need no check. `releases` has the writes that synchronise.
pub fn implied_accesses(body: &Body, checked: &FixedBitSet, releases: &FixedBitSet) -> FixedBitSet {
    let count = body.statements.len();
    let mut targets = FixedBitSet::with_capacity(count);
    for from in 0..count {
        targets
            .extend(body.edges(from).filter(|&(to, caught)| caught || to != from + 1).map(|e| e.0));
    }
    let mut implied = FixedBitSet::with_capacity(count);
    // The statement that stands for each variable, and whether it writes.
    let mut seen = FxHashMap::<Variable, (usize, bool)>::default();
    let mut last_branch = None;
    for (at, statement) in body.statements.iter().enumerate() {
        let may_release = matches!(statement.op, Op::Call(_) | Op::Dynamic(_) | Op::Monitor { .. });
        if !seen.is_empty() && (may_release || targets.contains(at) || releases.contains(at)) {
            seen = FxHashMap::default();
        }
        let (variable, is_write) = match statement.op {
            Op::Branch { .. } | Op::Switch { .. } => {
                last_branch = Some(at);
                continue;
            }
            _ if !checked.contains(at) => continue,
            Op::Field { object, field, is_write, .. } => (Variable::Field(object, field), is_write),
            Op::Static { field, is_write, .. } => (Variable::Static(field), is_write),
            Op::Element { array, index, is_write, .. } => {
                (Variable::Element(array, index), is_write)
            }
            _ => continue,
        };
        match seen.entry(variable) {
            Entry::Vacant(first) => _ = first.insert((at, is_write)),
            Entry::Occupied(mut earlier) => match *earlier.get() {
                (read, false) if is_write => {
                    if last_branch < Some(read) {
                        implied.insert(read);
                    }
                    earlier.insert((at, true));
                }
                _ => implied.insert(at),
            },
        }
    }
    implied
}
