//! Where paths start, and what the code that starts one can choose.

use super::Search;
use super::state::{Hold, State};
use super::symbols::{Identity, Range, Symbol, Term, Trust};
use crate::threads::code::{Id, Kind};
use crate::threads::rules::{Atom, Rule};
use crate::threads::starts::Start;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use threadcheck_contracts::Mode;
use threadcheck_flow::ir::Value;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor;

/// Between a method that holds a lock, and a callback that it is taken to guard.
const MOST_CALLS_BETWEEN: usize = 1;

/// So many callers of a method are searched for one that holds no lock.
const MOST_CALLERS: usize = 64;

impl Search<'_> {
    /// The public ones come first.
    pub(super) fn entries(&self) -> Vec<Id> {
        let (code, rules) = (self.analysis.code, self.analysis.rules);
        let is_private =
            |id: Id| code.methods[id].has_flag(Flags::PRIVATE) || code.methods[id].is_accessor();
        let open = self.proof.entries.iter().copied().filter(|&id| !is_private(id));
        // A private method can be called as its rules say, if it is called at all.
        let stated = (0..rules.len()).filter(|&id| {
            code.methods[id].has_flag(Flags::PRIVATE)
                && !rules[id].own.is_empty()
                && self.analysis.callers.of(id).next().is_some()
        });
        let mut entries: Vec<_> =
            open.chain(stated).filter(|&id| self.relevance.may_lead_to_doubt(id)).collect();
        entries.sort_by_cached_key(|&id| (!code.is_public(id), id));
        entries
    }

    /// Whether it is a function that other code may run at once, and no path has made it without a lock.
    fn is_made_only_under_lock(&self, id: Id) -> bool {
        let code = self.analysis.code;
        code.hidden_owner(id)
            .is_some_and(|kind| code.is_function(kind) && self.made.get(&kind) != Some(&true))
    }

    /// Whether the inputs may hold a lock whenever the method runs, so that it may rely on that.
    fn may_rely_on_lock(&self, id: Id) -> bool {
        let code = self.analysis.code;
        let mut seen = FxHashSet::from_iter([id]);
        let mut pending = VecDeque::from([id]);
        while let Some(method) = pending.pop_front().filter(|_| seen.len() <= MOST_CALLERS) {
            if code.is_public(method)
                || !self.may_be_called_under_lock(method) && !self.is_only_called(method, id)
            {
                return false;
            }
            let callers = self.proof.unlocked_callers.get(&method).into_iter().flatten();
            pending.extend(callers.filter(|&&caller| seen.insert(caller)));
        }
        true
    }

    /// Whether a caller of the entry has no way in but through its own callers.
    fn is_only_called(&self, method: Id, entry: Id) -> bool {
        method != entry && self.proof.unlocked_callers.contains_key(&method)
    }

    /// A lock that is taken more than a few calls away, or in another top-level class, does not count.
    fn may_be_called_under_lock(&self, id: Id) -> bool {
        let (code, callers) = (self.analysis.code, self.analysis.callers);
        let mut nearby = FxHashSet::from_iter([id]);
        for _ in 0..MOST_CALLS_BETWEEN {
            nearby.extend(Vec::from_iter(nearby.iter().flat_map(|&method| callers.of(method))));
        }
        let mut holders =
            nearby.iter().filter_map(|method| self.proof.locked_callers.get(method)).flatten();
        self.proof.under_lock.contains(&id)
            || holders.any(|&holder| code.are_neighbours(holder, id))
    }

    pub(super) fn start(&mut self, id: Id) -> Option<State> {
        let code = self.analysis.code;
        let (method, rules) = (&code.methods[id], &self.analysis.rules[id].own);
        let (start, is_public) = (code.start_of(id), code.is_public(id));
        let mut state = State {
            thread: self.analysis.lasting(start.knowledge()).after_taking([true; 2]),
            is_thread_chosen: is_public,
            may_hold_more: self.may_rely_on_lock(id) || self.is_made_only_under_lock(id),
            ..State::default()
        };
        let arguments = self.arguments(&mut state, id, is_public);
        // The caller holds the locks that the rules ask for, and no others.
        for requirement in rules.iter() {
            state.may_hold_more |= requirement.rule.has_opaque_part();
            for atom in
                requirement.rule.atoms().into_iter().filter(|_| requirement.rule.is_monotone(true))
            {
                let hold =
                    if matches!(atom, Atom::Monitor(_)) { Hold::Monitor } else { Hold::Lock };
                let Some(path) = atom.path() else { continue };
                let lock = self.object_at(&mut state, path, &arguments)?;
                state.take(hold, lock);
                if rules.len() == 1 && !matches!(requirement.rule, Rule::Compound(Mode::And, _)) {
                    state.alternatives.push((hold, lock));
                }
            }
        }
        for requirement in rules.iter() {
            let rule = self.with_locks(&mut state, &requirement.rule, &arguments);
            (state.thread.decides(&rule) != Some(false)).then_some(())?;
            state.thread.add(&rule);
            state.thread = self.analysis.lasting(state.thread);
            state.is_thread_chosen &= !rule.has_opaque_part();
        }
        let stated = Vec::from_iter(rules.iter().map(|own| own.contract.label.as_str())).join(" ");
        self.origin = match start {
            _ if !rules.is_empty() => format!("{} has {stated}", method.name()),
            Start::Anywhere if method.lambda().is_some() => {
                format!("{} hands the function to other code", method.name())
            }
            Start::Anywhere => format!("other code can call {}", method.name()),
            _ => start.why().into(),
        };
        (state.thread.is_possible() && self.relevance.is_promising(id, &state.thread))
            .then_some(())?;
        self.begin(state, id, &arguments)
    }

    fn arguments(&mut self, state: &mut State, id: Id, is_public: bool) -> Vec<Term> {
        let code = self.analysis.code;
        let method = &code.methods[id];
        let (trust, identity) = if is_public {
            (Trust::Chosen, Identity::Chosen)
        } else {
            (Trust::Varying, Identity::Unknown)
        };
        let mut arguments: Vec<_> =
            descriptor::parameters(code.world.name(method.symbol.descriptor))
                .map(|field| {
                    self.symbols
                        .add(Symbol { identity, ..Symbol::new(trust, Range::of_type(field)) })
                })
                .collect();
        if method.is_named("<init>") {
            arguments.insert(0, self.allocate(state, Some(Kind::Class(method.class.name))));
        } else if !method.has_flag(Flags::STATIC) {
            let this = Symbol {
                identity: Identity::Chosen,
                kind: code.hidden_owner(id),
                ..Symbol::new(Trust::Varying, Range::object())
            };
            arguments.insert(0, self.symbols.add(this));
        }
        for (index, captured) in
            method.lambda().iter().flat_map(|lambda| lambda.captured.iter().enumerate())
        {
            // A number that a lambda captures may always be the same.
            let trust =
                if matches!(captured, Value::Object(_)) { Trust::Varying } else { Trust::Fixed };
            let value = self.symbols.fresh(trust, captured.type_of().descriptor());
            self.write(state, arguments[0], code.capture_step(index), value);
        }
        arguments
    }
}
