//! Cuts each loop: what it changes is forgotten, and its invariant holds in place of that.

use super::state::{Promise, State, Step, Stop, UNTYPED, Walker, Word};
use crate::condition::Condition;
use crate::run::state::{Changes, Guesses, Loop};
use crate::view::View;
use std::cell::RefCell;
use threadcheck_formulas::catalog::{Container, Field};
use threadcheck_formulas::heap::{self, Extent, Part};
use threadcheck_formulas::meaning::{Place, Scope, Value};
use threadcheck_formulas::obligations::Clause;
use threadcheck_formulas::term::{Sort, Symbol, Term};
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::resolve::Resolver;

/// How often a bounded walk passes one cut.
const ROUNDS: usize = 4;

impl<'p> Walker<'_, 'p> {
    fn written(&self, state: &State<'p>) -> Step<Vec<Clause>> {
        let (frame, uses) = (&state.frames[state.frames.len() - 1], RefCell::default());
        let mut scope = Scope {
            other: &frame.promise.heap,
            is_per_instance: self.instance.is_some(),
            ..Scope::new(
                frame.listing.method.0,
                Place::Loop,
                &state.heap,
                self.instance.as_ref(),
                &uses,
            )
        };
        if !frame.listing.has_names() {
            let this = frame
                .promise
                .arguments
                .first()
                .filter(|_| !frame.listing.method.member().is_static());
            scope = this.into_iter().fold(scope.with("", &Term::null(), OBJECT), |scope, this| {
                scope.with("this", this, &descriptor::of_class(&frame.listing.method.0.name))
            });
        }
        let scope = state
            .variables()
            .iter()
            .fold(scope, |scope, (name, term, field)| scope.with(name, term, field));
        let mut all = Vec::new();
        for formula in &frame.listing.cuts[&frame.at] {
            for (text, clause) in formula.clauses() {
                let term = scope.formula(clause).map_err(|fault| {
                    frame.listing.report(self.catalog, fault.within(&formula.text))
                });
                all.push(Clause {
                    text: format!("`{text}`"),
                    term: term.map_err(|()| Stop::Done)?,
                });
            }
        }
        Ok(all)
    }

    pub(super) fn pass_cut(&mut self, state: &mut State<'p>) -> Step {
        let frame = state.frame();
        let (at, passed) = (frame.at, frame.cuts.iter().position(|cut| cut.0 == frame.at));
        if !frame.listing.cuts.contains_key(&at) {
            return Ok(());
        }
        for Clause { text, term } in self.written(state)? {
            self.note(
                state,
                "loop-invariant",
                format!("the loop's invariant holds: {text}"),
                term,
                None,
            );
        }
        let cuts = &mut state.frame().cuts;
        match passed {
            Some(passed) if self.is_bounded => {
                cuts[passed].1 += 1;
                if cuts[passed].1 < ROUNDS { Ok(()) } else { Err(Stop::Done) }
            }
            None if self.is_bounded => {
                cuts.push((at, 0));
                Ok(())
            }
            Some(passed) => {
                let number = cuts[passed].1;
                self.come_back(state, number).and(Err(Stop::Done))
            }
            None => self.cut(state).and(Err(Stop::Done)),
        }
    }

    /// Walks on from a state in which the loop's changes are forgotten, until no more are found.
    fn cut(&mut self, before: &State<'p>) -> Step {
        let frame = &before.frames[before.frames.len() - 1];
        let (key, number, conditions) =
            ((frame.listing.method.key(), frame.at), self.loops.len(), self.conditions.len());
        let mut changes = self.changed.get(&key).cloned().unwrap_or_default();
        loop {
            let arrivals: Vec<_> = self.loops.iter().map(|outer| outer.arrivals.len()).collect();
            let mut head = self.forgotten(before, &changes);
            let marker = Symbol::new(format!("loop {number}"), head.next_stamp(), Sort::Bool)
                .apply(Vec::new());
            head.frame().cuts.push((key.1, number));
            head.has_loop = true;
            if self
                .module
                .backbone
                .iter()
                .any(|field| head.heap.step(field) != before.heap.step(field))
            {
                head.take_invariants(self.instance.as_ref(), false)?;
            }
            let first = self.arrival(before, before)?;
            let at_head = self.guesses(&head, before)?;
            self.loops.push(Loop {
                marker: marker.clone(),
                at_head,
                arrivals: vec![first],
                before: before.clone(),
                head: head.clone(),
                changes: changes.clone(),
            });
            let known = self.written(&head)?.into_iter().map(|clause| clause.term).chain([marker]);
            match head.assume(&Term::all(known)).and_then(|()| self.step(&mut head)) {
                Ok(()) => self.walk(head)?,
                stop => self.settle(&head, stop)?,
            }
            if self.loops[number].changes == changes {
                // A target's term means nothing on another path.
                changes.extents.retain(|extent| !matches!(extent, Extent::Part(_, Some(_))));
                return Ok(_ = self.changed.insert(key, changes));
            }
            changes = self.loops[number].changes.clone();
            self.loops.truncate(number);
            self.loops
                .iter_mut()
                .zip(arrivals)
                .for_each(|(outer, count)| outer.arrivals.truncate(count));
            self.conditions.truncate(conditions);
        }
    }

    fn forgotten(&self, before: &State<'p>, changes: &Changes) -> State<'p> {
        let mut state = before.clone();
        // Each new value may be any of the objects that the loop makes.
        let is_later = |extent: &&Extent| match extent {
            Extent::Part(Part::Allocated, _) => 0,
            // Other code can change an array from the round in which it gets it.
            Extent::Part(Part::Private, _) => 1,
            Extent::Foreign | Extent::Own => 2,
            Extent::Part(..) => 3,
        };
        let mut extents: Vec<_> = changes.extents.iter().collect();
        extents.sort_by_key(is_later);
        for extent in extents {
            let stamp = state.next_stamp();
            state.heap.forget(extent.clone(), stamp);
        }
        let (listing, at) = (state.frame().listing.clone(), state.frame().at);
        for &slot in &changes.slots {
            let Some(old) = state.frame().locals[slot].clone() else { continue };
            let declared = listing
                .variables(at)
                .find(|own| own.slot == slot)
                .map(|own| own.descriptor.as_str());
            let field = match (declared, old.term.sort) {
                (Some(field), sort) if (heap::sort(field) == Sort::Ref) == (sort == Sort::Ref) => {
                    field
                }
                (_, Sort::Ref) => OBJECT,
                _ if descriptor::slots(&old.field) == 2 || &*old.field == "F" => &old.field,
                _ => "I",
            };
            let term = state.any("local", field).apply(Vec::new());
            let new = Word::new(term, if field == OBJECT { UNTYPED } else { field });
            self.escape_if_lost(&mut state, &old, &new);
            state.frame().locals[slot] = Some(new);
        }
        state
    }

    /// A variable that a loop changes keeps only its type. If that does not show that it may hold
    /// private state, it is not seen where the state goes from there.
    fn escape_if_lost(&self, state: &mut State<'p>, value: &Word, variable: &Word) {
        if state.known.view(&value.term).is_some() || !self.may_be_private(variable) {
            self.escape(state, value);
        }
    }

    fn come_back(&mut self, state: &mut State<'p>, number: usize) -> Step {
        let at_head = self.loops[number].head.frame().locals.clone();
        for (now, then) in state.frame().locals.clone().iter().zip(&at_head) {
            if let (Some(now), Some(then)) = (now, then)
                && now != then
            {
                self.escape_if_lost(state, now, then);
            }
        }
        let Loop { before, head, changes, .. } = &mut self.loops[number];
        let (now, then) =
            (&state.frames[state.frames.len() - 1], &head.frames[head.frames.len() - 1]);
        if !now.operands().eq(then.operands()) {
            return Err(Stop::Unsupported("a loop keeps values on the operand stack".into()));
        }
        changes.slots.extend(
            (0..then.locals.len()).filter(|&slot| {
                then.locals[slot].is_some() && now.locals[slot] != then.locals[slot]
            }),
        );
        for change in &state.heap.changes[head.heap.changes.len()..] {
            let extent = match &change.extent {
                Extent::Part(part, Some(target))
                    if target.newest > before.stamp
                        || *part == Part::Allocated
                        || matches!(part, Part::Field(field) if self.module.backbone.contains(field)) =>
                {
                    Extent::Part(part.clone(), None)
                }
                extent => extent.clone(),
            };
            if !changes.extents.contains(&extent) {
                changes.extents.push(extent);
            }
        }
        // The fields of a backbone are one forest, and so are forgotten together.
        let backbone: Vec<_> = self
            .module
            .backbone
            .iter()
            .map(|field| Extent::Part(Part::Field(field.clone()), None))
            .collect();
        if backbone.iter().any(|own| changes.extents.contains(own)) {
            changes.extents.extend(
                backbone
                    .into_iter()
                    .filter(|own| !changes.extents.contains(own))
                    .collect::<Vec<_>>(),
            );
        }
        let before = before.clone();
        let arrival = self.arrival(state, &before)?;
        self.loops[number].arrivals.push(arrival);
        Ok(())
    }

    fn arrival(&self, state: &State<'p>, before: &State<'p>) -> Step<(Condition, Guesses)> {
        let doubt = Some(
            "the loop's invariant could not be inferred; state one with Spec.invariant".into(),
        );
        let condition = self.condition(
            state,
            "loop-invariant",
            "the invariant that was inferred for the loop holds".into(),
            Term::bool(false),
            doubt,
        );
        Ok((condition, self.guesses(state, before)?))
    }

    /// The same variables as in `before`, whose scope is the same.
    fn view<'v>(&self, state: &'v State<'p>, before: &State<'p>) -> Step<View<'v>>
    where
        'p: 'v,
    {
        let (heap, uses) = (&state.heap, RefCell::default());
        let (now, then) =
            (&state.frames[state.frames.len() - 1], &before.frames[before.frames.len() - 1]);
        let local = |(slot, old): (usize, &Option<Word>)| {
            let (old, declared) =
                (old.as_ref()?, then.listing.variables(then.at).find(|own| own.slot == slot));
            let field = declared
                .map(|own| own.descriptor.as_str())
                .or((!then.listing.has_names()).then_some(&old.field))?;
            let word = now.locals[slot]
                .as_ref()
                .filter(|word| word.term.sort == old.term.sort)
                .unwrap_or(old);
            ((heap::sort(field) == Sort::Ref) == (old.term.sort == Sort::Ref))
                .then(|| (word.typed(field), field.to_owned()))
        };
        let mut values: Vec<_> = then.locals.iter().enumerate().filter_map(local).collect();
        let is_root = |field: &&Field| {
            field.is_static || self.instance.is_some() && field.owner == self.module.class().name
        };
        let roots = self.module.mentioned.iter().filter(is_root);
        values.extend(roots.map(|field| {
            (
                heap.read(&Part::Field(field.clone()), self.instance.as_slice()),
                field.descriptor.clone(),
            )
        }));
        let (scope, mut abstracts) = (
            Scope::new(self.module.class(), Place::Private, heap, self.instance.as_ref(), &uses),
            Vec::new(),
        );
        let mut on_entry = Vec::new();
        for (number, own) in
            self.catalog.abstracts.iter().enumerate().filter(|(_, own)| own.sort == Sort::Bool)
        {
            let has_it = |(_, field): &&(Term, String)| {
                descriptor::class_of(field)
                    .is_some_and(|class| self.catalog.program.is_subtype(class, &own.owner))
            };
            let instances: Vec<_> = if own.is_per_instance {
                values.iter().filter(has_it).map(|value| Some(&value.0)).collect()
            } else {
                vec![None]
            };
            for instance in instances {
                for (heap, all) in
                    [(heap, &mut abstracts), (&state.frames[0].promise.heap, &mut on_entry)]
                {
                    if let Value::Set(term) | Value::Plain(term, _) =
                        scope.abstraction(0, heap, number, instance)?
                    {
                        all.push(term);
                    }
                }
            }
        }
        Ok(View { heap, values, abstracts, on_entry })
    }

    fn guesses(&self, state: &State<'p>, before: &State<'p>) -> Step<Guesses> {
        let (now, then, promise) =
            (self.view(state, before)?, self.view(before, before)?, &state.frames[0].promise);
        let (heap, instance) = (&state.heap, self.instance.as_ref());
        let again =
            Promise { heap: heap.clone(), arguments: promise.arguments.clone(), ..**promise };
        let listed = self.modified(promise, state.frames[0].listing.method)?;
        let result = Symbol::new(
            "result",
            0,
            heap::sort(descriptor::result(state.frames[0].listing.method.member().descriptor())),
        )
        .apply(Vec::new());
        let clauses = [
            heap.invariants(instance)?,
            heap.frame(&before.heap, instance, &[])?,
            heap.frame(&promise.heap, instance, &listed)?,
            self.clauses(&again, None)?,
            self.clauses(promise, Some((heap, Some(&result))))?,
        ];
        let mut facts: Vec<_> = clauses.into_iter().flatten().map(|clause| clause.term).collect();
        let sizes = now
            .values
            .iter()
            .filter(|value| Container::of(&value.1).is_some())
            .map(|value| heap.has(&Part::Size, &value.0));
        let lengths = now
            .values
            .iter()
            .filter(|value| value.1.starts_with('['))
            .map(|value| heap::length(&value.0));
        let numbers: Vec<_> = now
            .values
            .iter()
            .map(|value| value.0.clone())
            .filter(|value| value.sort == Sort::Int)
            .chain(lengths)
            .chain(sizes)
            .collect();
        for ((value, field), (old, _)) in now.values.iter().zip(&then.values) {
            match value.sort {
                Sort::Int => {
                    facts.extend(
                        [old, &Term::int(0), &Term::int(-1)]
                            .into_iter()
                            .flat_map(|bound| [bound.at_most(value), value.at_most(bound)]),
                    );
                    facts.extend(
                        numbers
                            .iter()
                            .flat_map(|bound| [value.at_most(bound), value.is_below(bound)]),
                    );
                }
                Sort::Ref => {
                    facts.extend([value.is_null().not(), value.equals(old)]);
                    facts.extend(
                        self.catalog.can_be_owned(field).then(|| heap.has(&Part::Private, value)),
                    );
                    facts.extend(
                        descriptor::class_of(field)
                            .filter(|class| self.module.is_node(class))
                            .map(|_| value.is_null().or(&heap.has(&Part::Nodes, value))),
                    );
                }
                Sort::Bool => facts.push(value.equals(old)),
            }
        }
        Ok(Guesses { facts, predicates: self.plugin.predicates(&now, &then) })
    }
}
