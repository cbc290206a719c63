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
    /// For each group, whether its calls say little about what they run, as `Object.toString` does.
    is_vague: Vec<bool>,
}

/// A method outside the inputs that has more overrides than this is vague.
const MOST_OVERRIDES: usize = 4;

impl Callers {
    pub(super) fn new(code: &Code<'_>) -> Self {
        let groups = vec![Vec::new(); code.methods.len()];
        let mut callers = Self { groups, members: Vec::new(), is_vague: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (id, method) in code.methods.iter().enumerate() {
            for (_, call) in method.calls() {
                let group = *numbers.entry((call.method, call.dispatch)).or_insert_with(|| {
                    let callees = code.callees(call, None);
                    for &callee in &callees.inputs {
                        callers.groups[callee].push(callers.members.len());
                    }
                    let has_many = callees.inputs.len() > MOST_OVERRIDES;
                    callers.is_vague.push(has_many && !code.is_input(call.method.owner));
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
        self.search(code, targets, true, &|_| false)
    }

    /// The same without vague calls, and without the callers of a method where the search ends.
    pub(super) fn leading_to(
        &self,
        code: &Code<'_>,
        targets: impl Iterator<Item = Id>,
        is_end: &dyn Fn(Id) -> bool,
    ) -> Vec<bool> {
        self.search(code, targets, false, is_end)
    }

    fn search(
        &self,
        code: &Code<'_>,
        targets: impl Iterator<Item = Id>,
        takes_vague_calls: bool,
        is_end: &dyn Fn(Id) -> bool,
    ) -> Vec<bool> {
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
            if std::mem::replace(&mut reaches[id], true) || is_end(id) {
                continue;
            }
            pending.append(&mut makers[id]);
            for &group in &self.groups[id] {
                let is_taken = takes_vague_calls || !self.is_vague[group];
                if is_taken && !std::mem::replace(&mut is_group_seen[group], true) {
                    pending.extend(&self.members[group]);
                }
            }
        }
        reaches
    }
}
