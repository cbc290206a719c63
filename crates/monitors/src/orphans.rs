//! Orphan Shadows: which shadows of one dependency can have the same objects.

use crate::dependency::Dependency;
use crate::events::Events;
use crate::{bits, members, number};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use threadcheck_flow::{Budget, Set};

/// A variable that a shadow lacks is narrowed only through this few groups. A set of no more objects
/// than this is found through those objects.
const FEW: u64 = 32;

/// The shadows that have one symbol and the same sets of objects.
pub(crate) struct Group {
    pub(crate) symbol: usize,
    /// Each variable, with a number in `Events::sets`.
    objects: Vec<(usize, usize)>,
    pub(crate) shadows: Set,
    /// The groups that can be in a match together with it, itself included.
    pub(crate) partners: Set,
}

pub(crate) struct Overlaps {
    /// In the order of their symbols. A group that can be in no match has no partners.
    pub(crate) groups: Vec<Group>,
    /// For each shadow of those, the symbols that it does meet.
    pub(crate) orphans: BTreeMap<usize, u64>,
    by_shadow: BTreeMap<usize, usize>,
    /// The groups of each symbol.
    by_symbol: Vec<Range<u32>>,
}

/// Finds the groups that agree with a set of objects on one variable.
#[derive(Default)]
struct Index {
    /// The groups that do not have the variable.
    lacking: Set,
    /// The groups with small sets, by each of their objects.
    by_object: FxHashMap<u32, Vec<u32>>,
    /// The others, by the number of their set.
    by_large_set: BTreeMap<usize, Set>,
}

impl Index {
    fn new(groups: &[Group], variable: usize, events: &Events<'_>) -> Self {
        let mut index = Self::default();
        for (at, group) in (0..).zip(groups) {
            match group.set_of(variable) {
                None => _ = index.lacking.insert(at),
                Some(set) if events.sets[set].len() > FEW => {
                    index.by_large_set.entry(set).or_default().insert(at);
                }
                Some(set) => {
                    for object in &events.sets[set] {
                        index.by_object.entry(object).or_default().push(at);
                    }
                }
            }
        }
        index
    }

    fn agreeing(&self, objects: &Set, events: &Events<'_>) -> Set {
        let mut found = self.lacking.clone();
        for object in objects {
            found.extend(self.by_object.get(&object).into_iter().flatten());
        }
        for (&set, groups) in &self.by_large_set {
            if !events.sets[set].is_disjoint(objects) {
                found |= groups;
            }
        }
        found
    }
}

impl Group {
    fn set_of(&self, variable: usize) -> Option<usize> {
        self.objects.iter().find(|own| own.0 == variable).map(|own| own.1)
    }
}

impl Overlaps {
    /// `shadows` has each one's number and symbol. `None` if the result is past the budget.
    pub(crate) fn new(
        dependency: &Dependency,
        events: &Events<'_>,
        shadows: impl Iterator<Item = (usize, usize)>,
        budget: Budget,
    ) -> Option<Self> {
        let mut overlaps = Self::grouped(dependency, events, shadows);
        let index = |variable| Index::new(&overlaps.groups, variable, events);
        let indexes: Vec<_> = (0..dependency.variables).map(index).collect();
        let strong =
            bits((0..dependency.symbols.len()).filter(|&symbol| dependency.is_strong(symbol)));
        let mut alive: Set = (0..number(overlaps.groups.len())).collect();
        loop {
            let (known, mut bytes) = (alive.len(), 0);
            for at in alive.clone() {
                let own = &overlaps.groups[at as usize];
                let candidates =
                    if own.partners.is_empty() { alive.clone() } else { &own.partners & &alive };
                let partners = overlaps.narrow(&indexes, strong, events, own, candidates);
                let is_met = |&symbol: &usize| {
                    partners.range_cardinality(overlaps.by_symbol[symbol].clone()) > 0
                };
                let symbols = bits((0..dependency.symbols.len()).filter(is_met));
                let group = &mut overlaps.groups[at as usize];
                if dependency.can_match(symbols) && partners.contains(at) {
                    bytes += partners.serialized_size();
                    // A copy has none of the room that the candidates took.
                    group.partners = partners.clone();
                } else {
                    alive.remove(at);
                    group.partners = Set::new();
                    let orphans = group.shadows.iter().map(|shadow| (shadow as usize, symbols));
                    overlaps.orphans.extend(orphans);
                }
                if bytes as u64 > budget.bytes() {
                    return None;
                }
            }
            if alive.len() == known {
                return Some(overlaps);
            }
        }
    }

    fn grouped(
        dependency: &Dependency,
        events: &Events<'_>,
        shadows: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let mut grouped = BTreeMap::<_, Set>::new();
        for (shadow, symbol) in shadows {
            let variables = dependency.symbols[symbol].variables.iter();
            let objects: Vec<_> = variables
                .map(|&(variable, at)| (variable, events.facts[shadow].objects[at]))
                .collect();
            grouped.entry((symbol, objects)).or_default().insert(number(shadow));
        }
        let by_shadow = grouped
            .values()
            .enumerate()
            .flat_map(|(at, shadows)| shadows.iter().map(move |shadow| (shadow as usize, at)))
            .collect();
        let group =
            |((symbol, objects), shadows)| Group { symbol, objects, shadows, partners: Set::new() };
        let groups: Vec<_> = grouped.into_iter().map(group).collect();
        let first = |symbol| number(groups.partition_point(|group| group.symbol < symbol));
        let by_symbol =
            (0..dependency.symbols.len()).map(|own| first(own)..first(own + 1)).collect();
        Self { groups, orphans: BTreeMap::new(), by_shadow, by_symbol }
    }

    /// The group's number.
    pub(crate) fn group_of(&self, shadow: usize) -> Option<usize> {
        self.by_shadow.get(&shadow).copied()
    }

    /// A group's partners that have this symbol.
    pub(crate) fn partners(&self, group: usize, symbol: usize) -> impl Iterator<Item = &Group> {
        let partners = self.groups[group].partners.range(self.by_symbol[symbol].clone());
        partners.map(|other| &self.groups[other as usize])
    }

    /// Keeps the candidates that agree with a group on its own variables, and then on those to which
    /// strong symbols tie them.
    fn narrow(
        &self,
        indexes: &[Index],
        strong: u64,
        events: &Events<'_>,
        group: &Group,
        mut candidates: Set,
    ) -> Set {
        let mut is_narrowed = vec![false; indexes.len()];
        let own = group.objects.iter();
        let mut pending: Vec<_> =
            own.map(|&(variable, set)| (variable, Cow::Borrowed(&events.sets[set]))).collect();
        while !pending.is_empty() {
            for (variable, set) in pending.drain(..) {
                is_narrowed[variable] = true;
                candidates &= indexes[variable].agreeing(&set, events);
            }
            for range in members(strong).map(|symbol| &self.by_symbol[symbol]) {
                if !(1..=FEW).contains(&candidates.range_cardinality(range.clone())) {
                    continue;
                }
                let tied = || candidates.range(range.clone()).map(|at| &self.groups[at as usize]);
                let variables = self.groups[range.start as usize].objects.iter().map(|own| own.0);
                for variable in variables.filter(|&variable| !is_narrowed[variable]) {
                    let sets = tied().filter_map(|other| other.set_of(variable));
                    let union = sets.fold(Set::new(), |all, set| all | &events.sets[set]);
                    pending.push((variable, Cow::Owned(union)));
                }
            }
        }
        candidates
    }
}
