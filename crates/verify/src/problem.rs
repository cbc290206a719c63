//! A condition as a plugin gets it.

use crate::condition::Condition;
use crate::counterexample::Counterexample;
use crate::logic::finder::{Finder, can_search};
use crate::logic::normal::{Skolemizer, background};
use crate::logic::term::{Kind, Term};
use crate::plugins::smt;
use crate::spec::catalog::Catalog;
use std::time::Instant;

pub(crate) struct Problem {
    pub(crate) condition: Condition,
    /// The condition fails if and only if these can all hold.
    pub(crate) formulas: Vec<Term>,
    /// The objects and numbers at which the goal fails, with their variables' names.
    pub(crate) witnesses: Vec<(String, Term)>,
    /// Of its content alone: no line, and no other method, is in it.
    pub(crate) hash: String,
}

/// The conjuncts of a formula, also those under a `forall`.
fn split(formula: &Term) -> Vec<Term> {
    match formula.kind {
        Kind::And => formula.parts.iter().flat_map(split).collect(),
        Kind::ForAll(..) => formula.parts[0]
            .conjuncts()
            .iter()
            .map(|part| formula.rebuilt(vec![part.clone()]))
            .collect(),
        _ => vec![formula.clone()],
    }
}

impl Problem {
    pub(crate) fn new(catalog: &Catalog<'_>, condition: Condition) -> Self {
        let mut skolemizer = Skolemizer::default();
        let goal = skolemizer.formula(&condition.goal.not());
        let witnesses = skolemizer.witnesses.clone();
        let stated =
            condition.assumed.iter().map(|formula| skolemizer.formula(formula)).chain([goal]);
        let mut formulas: Vec<_> = stated.flat_map(|formula| split(&formula)).collect();
        formulas.extend(background(&formulas, |classes| catalog.relation(classes)));
        let hash =
            format!("{:032x}", xxhash_rust::xxh3::xxh3_128(smt::script(&formulas, &[]).as_bytes()));
        Self { condition, formulas, witnesses, hash }
    }

    /// A heap of this size, counting null, in which some formulas hold. `None` if the time is up.
    pub(crate) fn search(
        &self,
        formulas: &[Term],
        size: usize,
        deadline: Instant,
    ) -> Option<Option<Counterexample>> {
        let mut finder = Finder::new(size, deadline);
        formulas.iter().for_each(|formula| finder.require(formula));
        if !finder.solve(&Term::bool(true))? {
            return Some(None);
        }
        let objects: Vec<_> = (1..size).map(Term::object).collect();
        let mut watched = Counterexample::watched(self, &objects);
        watched.retain(can_search);
        watched.iter().for_each(|term| finder.watch(term));
        let is_found = finder.solve(&Term::bool(true))?;
        let value = |term: &Term| watched.contains(term).then(|| finder.value(term));
        Some(is_found.then(|| Counterexample::new(self, &objects, &value)))
    }
}
