//! What has to be shown, and the formulas that show it.

use std::sync::Arc;
use threadcheck_formulas::heap;
use threadcheck_formulas::term::{Role, Term, within};

/// One thing that has to hold at one place.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Obligation {
    /// An internal name.
    pub(crate) class: String,
    pub(crate) line: Option<u16>,
    /// Like `a.B.m(int)`: the method that is verified.
    pub(crate) subject: String,
    pub(crate) rule: &'static str,
    /// A sentence that is true if it holds.
    pub(crate) claim: String,
    pub(crate) source: Option<String>,
}

/// What a counterexample tells, in the source's names.
#[derive(Default)]
pub(crate) struct Legend {
    /// Each value, with whether it is worth showing.
    pub(crate) values: Vec<(String, Term, Term)>,
    /// The same for any object, which is `Term::hole(0)`.
    pub(crate) properties: Vec<(String, Term, Term)>,
    /// The simple name of each class, with whether that object is of it.
    pub(crate) classes: Vec<(String, Term)>,
}

/// An obligation on one path.
#[derive(Clone)]
pub(crate) struct Condition {
    pub(crate) obligation: Obligation,
    pub(crate) assumed: Vec<Term>,
    pub(crate) goal: Term,
    /// Why a counterexample need not be a real run.
    pub(crate) doubt: Option<String>,
    /// Whether the path has skipped a loop's rounds.
    pub(crate) has_loop: bool,
    /// Says that each backbone that a loop or call has left is a forest. It may not all be assumed.
    pub(crate) forests: Vec<Term>,
    pub(crate) on_entry: Arc<Legend>,
    pub(crate) at_failure: Vec<(String, Term)>,
}

impl Condition {
    pub(crate) fn why_inexact(&self) -> Option<String> {
        let vague = |term: &&Term| {
            if let Role::Vague(why) = &term.symbol()?.role { Some(why.clone()) } else { None }
        };
        let terms = within([&self.goal].into_iter().chain(&self.assumed));
        let has = |name: &str| {
            terms.iter().any(|term| term.symbol().is_some_and(|symbol| symbol.name == name))
        };
        let is_uncounted = has(heap::SIZE) && has(heap::MEMBER);
        let uncounted = is_uncounted
            .then(|| "it is not modelled that a set's size is the number of its members".into());
        self.doubt.clone().or_else(|| terms.iter().find_map(vague)).or(uncounted)
    }
}
