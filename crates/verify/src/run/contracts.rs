//! Calls that are not followed: they are known by their contracts, or may do anything.

use super::state::{Frame, Promise, State, Step, Walker, Word};
use std::cell::RefCell;
use threadcheck_flow::ir::Op;
use threadcheck_formulas::catalog::{Field, Method};
use threadcheck_formulas::formula::{Expression, Form};
use threadcheck_formulas::heap::{Extent, Heap, Part};
use threadcheck_formulas::meaning::{Place, Scope};
use threadcheck_formulas::obligations::{Clause, Modified};
use threadcheck_formulas::term::{Role, Symbol, Term};
use threadcheck_reader::Origin;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor;
use threadcheck_reader::resolve::Resolver;

/// Whether a clause of `@Ensures` says what the result is, and not only something about it.
fn gives_result(clause: &Expression) -> bool {
    match &clause.form {
        Form::Name { of: None, name, .. } => name == "result",
        Form::Unary("!", inner) => gives_result(inner),
        Form::Binary("==" | "<=>", both) => both.iter().any(gives_result),
        _ => false,
    }
}

impl<'p> Walker<'_, 'p> {
    /// The clauses of a contract's `@Requires`, or with a heap afterwards those of its `@Ensures`.
    pub(super) fn clauses(
        &self,
        promise: &Promise<'p>,
        after: Option<(&Heap<'p>, Option<&Term>)>,
    ) -> Step<Vec<Clause>> {
        let (Some((method, contract)), uses) = (promise.contract, RefCell::default()) else {
            return Ok(Vec::new());
        };
        let (place, formulas) = if after.is_some() {
            (Place::Ensures, &contract.ensures)
        } else {
            (Place::Requires, &contract.requires)
        };
        let scope = Scope {
            other: after.map_or(&promise.heap, |after| after.0),
            ..Scope::new(method.0, place, &promise.heap, self.instance.as_ref(), &uses)
        };
        let scope =
            scope.in_call(method, contract, &promise.arguments, after.and_then(|after| after.1));
        let clauses = formulas.iter().flat_map(|formula| formula.clauses());
        clauses
            .map(|(text, clause)| {
                Ok(Clause { text: format!("`{text}`"), term: scope.formula(clause)? })
            })
            .collect()
    }

    /// A constructor may always set its own object's.
    pub(super) fn modified(
        &self,
        promise: &Promise<'p>,
        callee: Method<'p>,
    ) -> Step<Vec<Modified>> {
        let (uses, mut all) = (RefCell::default(), Vec::new());
        if let Some((method, contract)) = promise.contract {
            let scope =
                Scope::new(method.0, Place::Requires, &promise.heap, self.instance.as_ref(), &uses)
                    .in_call(method, contract, &promise.arguments, None);
            all = contract
                .modifies
                .iter()
                .map(|formula| scope.modified(&formula.root))
                .collect::<Result<_, _>>()?;
        }
        let own = self.catalog.abstracts.iter().enumerate().filter(|(_, own)| {
            own.is_per_instance
                && callee.member().name() == "<init>"
                && self.catalog.program.is_subtype(&callee.0.name, &own.owner)
        });
        all.extend(own.map(|(number, _)| (number, promise.arguments.first().cloned())));
        Ok(all)
    }

    pub(super) fn show_invariants_at_call(&mut self, state: &mut State<'p>, name: &str) -> Step {
        for Clause { text, term } in state.heap.invariants(self.instance.as_ref())? {
            let doubt = format!("{name} may call back into the module");
            self.note(
                state,
                "invariant",
                format!("the invariant holds when {name} is called: {text}"),
                term,
                Some(doubt),
            );
        }
        Ok(())
    }

    /// The module's methods may run, any number of times.
    fn admit_calls(&mut self, state: &mut State<'p>, name: &str) -> Step {
        self.show_invariants_at_call(state, name)?;
        for extent in [Extent::Part(Part::Allocated, None), Extent::Own] {
            let stamp = state.next_stamp();
            state.heap.forget(extent, stamp);
        }
        Ok(())
    }

    fn forget_abstracts(
        &self,
        state: &mut State<'p>,
        modified: impl IntoIterator<Item = Modified>,
    ) {
        for (number, instance) in modified {
            let stamp = state.next_stamp();
            state.heap.forget(Extent::Part(Part::Abstract(number), instance), stamp);
        }
    }

    pub(super) fn forget_foreign(&self, state: &mut State<'p>) {
        let stamp = state.next_stamp();
        state.heap.forget(Extent::Foreign, stamp);
    }

    pub(super) fn rely(
        &mut self,
        state: &mut State<'p>,
        callee: Method<'p>,
        words: &[Word],
        promise: &Promise<'p>,
    ) -> Step {
        let (name, reach) = (callee.name(), self.effects.reach(callee, self.module));
        let modified = self.modified(promise, callee)?;
        if self.catalog.is_unverified(callee) {
            let (claim, why) = (format!("{name} keeps its contract"), "its class is not @Verified");
            self.note(state, "ensures", claim, Term::bool(false), Some(why.into()));
        } else if callee.0.origin != Origin::Input
            || !self.effects.is_bound(&callee.0.name, callee) && callee.member().is_virtual()
        {
            self.assumptions.insert(format!(
                "outside the inputs, {name} keeps its contract, does not call back, and throws only if the code that is known can"
            ));
        }
        self.relied_on.extend(self.module.has(&callee.0.name).then_some(callee));
        for (at, word) in words.iter().enumerate().skip((!callee.member().is_static()).into()) {
            if !word.field.starts_with('[') || !self.effects.only_reads(callee, at) {
                self.escape(state, word);
            }
        }
        let changes_ours = modified.iter().any(|own| {
            self.module.definitions.iter().any(|defined| defined.0 == own.0 && own.1.is_none())
        });
        let calls_back =
            changes_ours || reach.unknown.is_some() || self.effects.calls_back(callee, self.module);
        let before = state.heap.clone();
        if calls_back {
            self.admit_calls(state, &name)?;
        }
        self.forget_foreign(state);
        self.forget_constructed(state);
        if calls_back {
            state.doubt.get_or_insert_with(|| format!("{name} may call back into the module"));
            self.forget_abstracts(
                state,
                (0..self.catalog.abstracts.len()).map(|number| (number, None)),
            );
            state.take_invariants(self.instance.as_ref(), true)?;
            state
                .heap
                .frame(&before, self.instance.as_ref(), &modified)?
                .iter()
                .try_for_each(|clause| state.assume(&clause.term))?;
        } else {
            self.forget_abstracts(state, modified);
        }
        if reach.throws {
            self.may_throw(state, &name)?;
        }
        let field = descriptor::result(callee.member().descriptor());
        let result =
            (field != "V").then(|| self.result_of(state, callee, promise).apply(Vec::new()));
        self.clauses(promise, Some((&state.heap, result.as_ref())))?
            .iter()
            .try_for_each(|clause| state.assume(&clause.term))?;
        result.into_iter().try_for_each(|result| self.give(state, result, field))
    }

    /// A contract may allow results that the method's code never gives, so those refute nothing.
    fn result_of(
        &self,
        state: &mut State<'p>,
        callee: Method<'p>,
        promise: &Promise<'p>,
    ) -> Symbol {
        let field = descriptor::result(callee.member().descriptor());
        let symbol = state.any("result", field);
        let formulas = promise.contract.iter().flat_map(|(_, contract)| &contract.ensures);
        let mut clauses = formulas.flat_map(|formula| formula.clauses());
        let is_stated = if descriptor::is_reference(field) {
            clauses.any(|(text, _)| text.contains("result"))
        } else {
            clauses.any(|(_, clause)| gives_result(clause))
        };
        if is_stated || promise.contract.is_some() && callee.member().flags.any(Flags::ABSTRACT) {
            return symbol;
        }
        Symbol {
            role: Role::Vague(format!("no @Ensures says exactly what {} returns", callee.name())),
            ..symbol
        }
    }

    /// If the path stands at a call of a constructor, that has set the final fields of its object.
    fn forget_constructed(&self, state: &mut State<'p>) {
        let world = self.catalog.world;
        let Some(Ok(Op::Call(call))) = state.frames.last().map(Frame::op) else { return };
        if world.name(call.method.name) != "<init>" {
            return;
        }
        let object = state.term(call.arguments[0]).ok();
        for class in self.catalog.lineage(world.name(call.method.owner)) {
            for field in class.fields.iter().map(|field| Field::new(class, field)) {
                if field.is_final && !field.is_static && class.origin != Origin::Jdk {
                    let stamp = state.next_stamp();
                    state.heap.forget(Extent::Part(Part::Field(field), object.clone()), stamp);
                }
            }
        }
    }

    /// Whether some implementation of a method that has no contract states that it changes something.
    pub(super) fn has_modifying_override(&self, callee: Method<'p>) -> bool {
        let effects = self.effects;
        let targets = effects
            .functions_of(callee)
            .into_iter()
            .filter_map(|own| effects.resolve(own.lambda.target));
        let implementations = effects.overriders(callee).into_iter().chain(targets);
        implementations
            .flat_map(|own| self.catalog.contracts_of(own))
            .any(|(_, contract)| !contract.modifies.is_empty())
    }

    pub(super) fn call_unknown(
        &mut self,
        state: &mut State<'p>,
        name: &str,
        words: &[Word],
        result: &str,
    ) -> Step {
        words.iter().for_each(|word| self.escape(state, word));
        self.admit_calls(state, name)?;
        self.forget_foreign(state);
        self.forget_constructed(state);
        self.forget_abstracts(
            state,
            (0..self.catalog.abstracts.len()).map(|number| (number, None)),
        );
        state.take_invariants(self.instance.as_ref(), true)?;
        state.doubt = Some(format!("{name} is not verified, and may call back into any module"));
        self.may_throw(state, name)?;
        let value = (result != "V").then(|| state.any("result", result).apply(Vec::new()));
        value.into_iter().try_for_each(|value| self.give(state, value, result))
    }
}
