//! Refutes sites: runs the code on symbols from its entries, and looks for a path that breaks a rule.
//!
//! The search is bounded, and gives up a path wherever it is in doubt. That can lose a refutation,
//! but not make a false one. One thing is presumed: that a condition on input or on changing state
//! can go either way. That is not presumed where a lock is taken under a condition too.

mod branches;
mod calls;
mod entries;
mod heap;
mod outside;
mod relevance;
mod state;
mod statements;
mod symbols;

use super::Analysis;
use super::code::{Id, Kind};
use super::proof::{Proof, SiteId};
use super::rules::{Atom, Rule};
use relevance::Relevance;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use state::{Frame, Hold, State};
use std::hash::BuildHasher;
use symbols::{Symbols, Term};

/// A call of a method passes a statement at most this often with the same locks.
const MOST_VISITS: u8 = 4;

/// The statements that may be run for one call that is searched for its sites, its detours included.
const LEAST_STEPS: usize = 4000;
const STEPS_PER_STATEMENT: usize = 60;

/// A chain shows this many calls, and then its start.
const MOST_LINKS: usize = 40;

pub(super) struct Witness {
    /// The number of the requirement that is broken.
    pub(super) requirement: usize,
    /// From the innermost call out.
    pub(super) chain: Vec<String>,
    depth: usize,
}

#[derive(PartialEq)]
enum Visit {
    Allowed,
    /// The first that is not.
    Last,
    Refused,
}

struct Search<'s> {
    analysis: &'s Analysis<'s>,
    proof: &'s Proof,
    relevance: Relevance,
    /// For each method, hashes of the situations in which it has been searched.
    situations: Vec<FxHashSet<u64>>,
    /// For each statement, whether a lock is held on some paths to it and not on others.
    conditional: FxHashMap<Id, Vec<bool>>,
    witnesses: FxHashMap<SiteId, Witness>,
    /// The hidden kinds that some path has made, each with whether one held no lock then.
    made: FxHashMap<Kind, bool>,

    // The rest is about the current entry.
    /// How a chain ends.
    origin: String,
    pending: Vec<State>,
    symbols: Symbols,
    /// The frames that wait for a callee.
    frames: Vec<Frame>,
    calls: usize,
    /// For each call that is searched for its sites, how many others it has led to.
    detours: Vec<usize>,
    /// And how many more statements may be run for it.
    steps: Vec<usize>,
    visits: FxHashMap<(usize, usize, u64), u8>,
    thread_names: FxHashMap<Term, Option<String>>,
    /// Why the next frame runs, if nothing waits for it.
    starting: Option<&'static str>,
}

pub(super) fn search<'s>(
    analysis: &'s Analysis<'s>,
    proof: &'s Proof,
) -> FxHashMap<SiteId, Witness> {
    let code = analysis.code;
    let mut search = Search {
        analysis,
        proof,
        relevance: Relevance::new(analysis, proof),
        situations: vec![FxHashSet::default(); code.methods.len()],
        conditional: FxHashMap::default(),
        witnesses: FxHashMap::default(),
        made: FxHashMap::default(),
        origin: String::new(),
        pending: Vec::new(),
        symbols: Symbols::default(),
        frames: Vec::new(),
        calls: 0,
        detours: Vec::new(),
        steps: Vec::new(),
        visits: FxHashMap::default(),
        thread_names: FxHashMap::default(),
        starting: None,
    };
    // A lambda or an anonymous class can be called only if some path makes it.
    let mut waiting = search.entries();
    loop {
        let can_be_called = |&id: &Id| {
            let is_member = code.methods[id]
                .class
                .summary
                .nesting
                .as_ref()
                .is_some_and(|nesting| nesting.is_member);
            code.hidden_owner(id).is_none_or(|kind| {
                search.made.contains_key(&kind)
                    || is_member && matches!(kind, Kind::Class(_)) && !code.is_function(kind)
            })
        };
        let ready: Vec<Id>;
        (ready, waiting) = waiting.into_iter().partition(can_be_called);
        if ready.is_empty() {
            return search.witnesses;
        }
        ready.into_iter().for_each(|entry| search.run(entry));
    }
}

impl Search<'_> {
    fn run(&mut self, entry: Id) {
        (self.symbols, self.frames, self.visits, self.thread_names) = Default::default();
        (self.detours, self.steps) = Default::default();
        self.add_aim(entry);
        let state = self.start(entry);
        self.pending.extend(state);
        while let Some(mut state) = self.pending.pop() {
            while let Some(next) = self.step(state) {
                state = next;
            }
        }
    }

    /// Notes a call that is searched for its sites, and returns its number.
    fn add_aim(&mut self, method: Id) -> usize {
        let length = self.analysis.code.methods[method].body().statements.len();
        self.steps.push(LEAST_STEPS + STEPS_PER_STATEMENT * length);
        self.detours.push(0);
        self.detours.len() - 1
    }

    fn count_visit(&mut self, state: &State) -> Visit {
        let thread = state.thread.decides(&Rule::Is(Atom::EventThread));
        let holds = state.held.iter().map(|&(hold, _, count)| (hold, count.min(2)));
        let situation = FxBuildHasher.hash_one((
            Vec::from_iter(holds),
            state.is_presumed,
            state.may_hold_more,
            state.may_hold_lock,
            thread,
        ));
        let count = self.visits.entry((state.frame.call, state.frame.at, situation)).or_default();
        *count = count.saturating_add(1);
        match *count {
            ..=MOST_VISITS => Visit::Allowed,
            count if count == MOST_VISITS + 1 => Visit::Last,
            _ => Visit::Refused,
        }
    }

    fn is_conditionally_locked(&mut self, frame: &Frame) -> bool {
        let read = || {
            let states = self.analysis.effects.states(frame.method).into_iter();
            states.map(|locks| locks.is_none_or(|locks| locks.certain.holds_at_times)).collect()
        };
        frame.is_conditionally_locked
            || self.conditional.entry(frame.method).or_insert_with(read)[frame.at]
    }

    /// A rule about these arguments, with what the path knows in the place of each lock.
    fn with_locks(&mut self, state: &mut State, rule: &Rule, arguments: &[Term]) -> Rule {
        rule.substituted(&mut |atom| {
            let (hold, path) = match atom {
                Atom::Monitor(path) => (Hold::Monitor, path),
                Atom::Lock(path) => (Hold::Lock, path),
                Atom::Building(path) => (Hold::Building, path),
                _ => return Rule::Is(atom.clone()),
            };
            let Some(object) = self.object_at(state, path, arguments) else { return Rule::Opaque };
            let is_apart = |&(own, held, _): &(Hold, Term, usize)| {
                let is_class = |term| {
                    matches!(self.symbols.identity(term), symbols::Identity::At(symbols::NULL, _))
                };
                own != hold
                    || hold == Hold::Building && is_class(held) != is_class(object)
                    || self.have_unrelated_classes(state, object, held)
                    || !state.has_aliases
                        && self.symbols.can_differ(self.analysis.code, object, held)
            };
            let may_hold_more = state.may_hold_more || state.may_hold_lock && hold == Hold::Lock;
            if state.holds(hold, object) {
                Rule::constant(true)
            } else if !may_hold_more && state.held.iter().all(is_apart) {
                Rule::constant(false)
            } else {
                Rule::Opaque
            }
        })
    }

    /// Judges the sites at the current statement, and returns whether none is sure to be broken.
    fn judge(&mut self, state: &mut State) -> bool {
        let id = state.frame.method;
        let mut is_kept = true;
        for (number, site) in self.analysis.rules[id].sites_at(state.frame.at) {
            let arguments = self.terms(state, &site.arguments);
            is_kept &= self.judge_site(state, (id, Some(number)), &arguments);
        }
        is_kept
    }

    /// The same for the rules that a method adds to those of what it overrides.
    fn judge_start(&mut self, state: &mut State, arguments: &[Term]) {
        state.frame.start = self.starting.take();
        if state.frame.caller.is_some()
            && !self.judge_site(state, (state.frame.method, None), arguments)
        {
            state.frame.is_excused = true;
        }
    }

    fn judge_site(&mut self, state: &mut State, site: SiteId, arguments: &[Term]) -> bool {
        if !self.proof.doubts.contains_key(&site) {
            return true;
        }
        let Some(requirement) = self.analysis.requirements(site).iter().position(|requirement| {
            let rule = self.with_locks(state, &requirement.condition(), arguments);
            state.thread.decides(&rule) == Some(false)
        }) else {
            return true;
        };
        let depth = state.frame.depth;
        let atoms = self.analysis.requirements(site)[requirement].rule.atoms();
        let needs_lock = atoms.iter().any(|atom| matches!(atom, Atom::Lock(_)));
        let is_in_doubt =
            state.is_presumed && needs_lock && self.is_conditionally_locked(&state.frame);
        if !state.frame.is_excused
            && !is_in_doubt
            && self.witnesses.get(&site).is_none_or(|known| depth < known.depth)
        {
            self.witnesses
                .insert(site, Witness { requirement, chain: self.chain(&state.frame), depth });
        }
        false
    }

    fn chain(&self, innermost: &Frame) -> Vec<String> {
        let mut chain = Vec::new();
        let mut frame = innermost;
        while let Some(caller) = frame.caller.map(|caller| &self.frames[caller]) {
            if chain.len() == MOST_LINKS {
                chain.push(format!("and {} more calls", frame.depth));
                break;
            }
            let place = self.analysis.place(caller.method, Some(caller.at), String::new()).place();
            let methods = &self.analysis.code.methods;
            // The user did not write these.
            let is_made_up = |frame: &Frame| {
                methods[frame.method].is_accessor() || methods[frame.method].lambda().is_some()
            };
            match frame.start {
                Some(why) => chain.push(format!("{why}, at {place}")),
                None if is_made_up(caller) => {}
                None => chain.push(format!("called at {place}")),
            }
            frame = caller;
        }
        chain.push(self.origin.clone());
        chain
    }
}
