//! Orphan Shadows: which shadows of one dependency can have the same objects.

use crate::dependency::Dependency;
use crate::events::Events;
use crate::{bits, number};
use std::borrow::Cow;
use std::collections::BTreeMap;
use threadcheck_flow::Set;

/// A variable that a shadow lacks is narrowed only through this few groups.
const FEW: usize = 32;

/// The shadows that have one symbol and the same sets of objects.
pub(crate) struct Group {
    pub(crate) symbol: usize,
    /// Each variable, with a number in `Events::sets`.
    objects: Vec<(usize, usize)>,
    pub(crate) shadows: Set,
    /// The groups that can be in a match together with it, itself included.
    pub(crate) partners: Vec<usize>,
}

pub(crate) struct Overlaps {
    /// A group that can be in no match has no partners.
    pub(crate) groups: Vec<Group>,
    /// For each shadow of those, the symbols that it does meet.
    pub(crate) orphans: BTreeMap<usize, u64>,
    by_shadow: BTreeMap<usize, usize>,
}

impl Overlaps {
    /// `shadows` has each one's number and symbol.
    pub(crate) fn new(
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
        let all: Vec<_> = (0..grouped.len()).collect();
        let by_shadow = grouped
            .values()
            .enumerate()
            .flat_map(|(at, shadows)| shadows.iter().map(move |shadow| (shadow as usize, at)))
            .collect();
        let group =
            |((symbol, objects), shadows)| Group { symbol, objects, shadows, partners: Vec::new() };
        let mut overlaps = Self {
            groups: grouped.into_iter().map(group).collect(),
            orphans: BTreeMap::new(),
            by_shadow,
        };
        let strong =
            bits((0..dependency.symbols.len()).filter(|&symbol| dependency.is_strong(symbol)));
        let mut is_alive = vec![true; all.len()];
        for round in 0.. {
            let known = overlaps.orphans.len();
            for index in 0..all.len() {
                if !is_alive[index] {
                    continue;
                }
                let earlier = std::mem::take(&mut overlaps.groups[index].partners);
                let candidates = if round == 0 { &all } else { &earlier };
                let candidates =
                    candidates.iter().copied().filter(|&other| is_alive[other]).collect();
                let partners =
                    overlaps.narrow(dependency.variables, strong, events, index, candidates);
                let symbols = bits(partners.iter().map(|&other| overlaps.groups[other].symbol));
                let group = &mut overlaps.groups[index];
                is_alive[index] = dependency.can_match(symbols) && partners.contains(&index);
                if is_alive[index] {
                    group.partners = partners;
                } else {
                    overlaps
                        .orphans
                        .extend(group.shadows.iter().map(|shadow| (shadow as usize, symbols)));
                }
            }
            if overlaps.orphans.len() == known {
                break;
            }
        }
        overlaps
    }

    pub(crate) fn group_of(&self, shadow: usize) -> Option<&Group> {
        self.by_shadow.get(&shadow).map(|&group| &self.groups[group])
    }

    /// Keeps the candidates that agree with a group on its own variables, and then on those to which
    /// strong symbols tie them.
    fn narrow(
        &self,
        variables: usize,
        strong: u64,
        events: &Events<'_>,
        group: usize,
        mut candidates: Vec<usize>,
    ) -> Vec<usize> {
        let objects = |group: usize, variable: usize| {
            self.groups[group]
                .objects
                .iter()
                .find(|own| own.0 == variable)
                .map(|own| &events.sets[own.1])
        };
        let mut is_narrowed = vec![false; variables];
        let mut pending: Vec<_> = self.groups[group]
            .objects
            .iter()
            .map(|&(variable, set)| (variable, Cow::Borrowed(&events.sets[set])))
            .collect();
        while !pending.is_empty() {
            for (variable, set) in pending.drain(..) {
                is_narrowed[variable] = true;
                candidates.retain(|&other| {
                    objects(other, variable).is_none_or(|theirs| !theirs.is_disjoint(&set))
                });
            }
            // Groups are in the order of their symbols.
            for tied in candidates.chunk_by(|&a, &b| self.groups[a].symbol == self.groups[b].symbol)
            {
                let first = &self.groups[tied[0]];
                if strong & 1 << first.symbol != 0 && tied.len() <= FEW {
                    for &(variable, _) in first.objects.iter().filter(|own| !is_narrowed[own.0]) {
                        let union = tied
                            .iter()
                            .filter_map(|&other| objects(other, variable))
                            .fold(Set::new(), |all, set| all | set);
                        pending.push((variable, Cow::Owned(union)));
                    }
                }
            }
        }
        candidates
    }
}
