//! The call graph, backwards.

use super::code::{Code, Id};
use rustc_hash::FxHashMap;

/// Calls that name the same method form a group, so that many callers of a method with many
/// overrides do not take an edge for each pair.
pub(super) struct Callers {
    /// For each method, the groups that may call it.
    groups: Vec<Vec<usize>>,
    /// For each group, the methods that make its calls.
    members: Vec<Vec<Id>>,
}

impl Callers {
    pub(super) fn new(code: &Code<'_>) -> Self {
        let mut callers =
            Self { groups: vec![Vec::new(); code.methods.len()], members: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (id, method) in code.methods.iter().enumerate() {
            for (_, call) in method.calls() {
                let group = *numbers.entry((call.method, call.dispatch)).or_insert_with(|| {
                    for &callee in &code.callees(call, None).inputs {
                        callers.groups[callee].push(callers.members.len());
                    }
                    callers.members.push(Vec::new());
                    callers.members.len() - 1
                });
                if callers.members[group].last() != Some(&id) {
                    callers.members[group].push(id);
                }
            }
        }
        callers
    }

    pub(super) fn of(&self, method: Id) -> impl Iterator<Item = Id> {
        self.groups[method].iter().flat_map(|&group| &self.members[group]).copied()
    }

    /// The methods from which one of `targets` can be reached, by calls or by making its object.
    pub(super) fn reaching(&self, code: &Code<'_>, targets: impl Iterator<Item = Id>) -> Vec<bool> {
        let mut makers = vec![Vec::new(); code.methods.len()];
        for (id, method) in code.methods.iter().enumerate() {
            for kind in method.ops().filter_map(|(at, _)| code.made_at(id, at)) {
                code.virtual_methods(kind).into_iter().for_each(|made| makers[made].push(id));
            }
        }
        let mut reaches = vec![false; code.methods.len()];
        let mut is_group_seen = vec![false; self.members.len()];
        let mut pending: Vec<_> = targets.collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut reaches[id], true) {
                continue;
            }
            pending.append(&mut makers[id]);
            for &group in &self.groups[id] {
                if !std::mem::replace(&mut is_group_seen[group], true) {
                    pending.extend(&self.members[group]);
                }
            }
        }
        reaches
    }
}
