//! The few methods of the JDK whose effect is known.

use super::effects::MODELLED;
use super::state::{State, Step, Walker, Word};
use crate::logic::term::{Sort, Term};
use crate::spec::catalog::Method;
use crate::spec::heap::{self, Part};
use threadcheck_reader::descriptor;

impl<'p> Walker<'_, 'p> {
    /// A value that the JDK makes or has, without running any of the program's code.
    pub(super) fn give_made(
        &mut self,
        state: &mut State<'p>,
        field: &str,
        why: &str,
        is_object: bool,
    ) -> Step {
        if descriptor::is_reference(field) {
            self.forget_foreign(state);
        }
        let value = state.vague(field, why);
        if is_object && value.sort == Sort::Ref {
            state.assume(&value.is_null().not())?;
        }
        self.give(state, value, field)
    }

    /// Returns false for any other method.
    pub(super) fn call_library(
        &mut self,
        state: &mut State<'p>,
        callee: Method<'p>,
        words: &[Word],
    ) -> Step<bool> {
        let (member, terms) =
            (callee.member(), Vec::from_iter(words.iter().map(|word| word.term.clone())));
        let (result, index, zero) =
            (descriptor::result(member.descriptor()), Term::hole(1, Sort::Int), Term::int(0));
        let is_modelled = MODELLED.contains(&(&callee.0.name, member.name()));
        let kind = |at: usize| {
            words
                .get(at)
                .filter(|word| is_modelled && word.field.starts_with('['))
                .map(|word| heap::elements(&word.field))
        };
        match (member.name(), &terms[..], kind(0)) {
            ("min" | "max", [a, b], _)
                if callee.0.name == "java/lang/Math" && matches!(result, "I" | "J") =>
            {
                state.push(
                    a.at_most(b).equals(&Term::bool(member.name() == "min")).ite(a, b),
                    result,
                )
            }
            ("ordinal", [constant], _) if is_modelled => state.push(heap::ordinal(constant), "I"),
            ("requireNonNull", [object, ..], _)
                if is_modelled && !member.descriptor().contains("Supplier") =>
            {
                self.require_object(state, object, "the argument of `requireNonNull`")?;
                state.push(object.clone(), &words[0].field);
            }
            ("arraycopy", [from, start, to, target, count], Some(part))
                if words[0].field == words[2].field =>
            {
                self.require_object(state, from, "the array")?;
                self.require_object(state, to, "the array")?;
                let fits = |array: &Term, start: &Term| {
                    zero.at_most(start).and(&start.plus(count).at_most(&heap::length(array)))
                };
                self.require(
                    state,
                    "exception",
                    "`arraycopy` stays within the arrays",
                    Term::all([zero.at_most(count), fits(from, start), fits(to, target)]),
                    None,
                )?;
                let copied =
                    state.heap.read(&part, &[from.clone(), index.minus(target).plus(start)]);
                write(
                    state,
                    part,
                    to,
                    &target.at_most(&index).and(&index.is_below(&target.plus(count))),
                    &copied,
                );
            }
            ("copyOf", [from, length], Some(part)) => {
                self.require_object(state, from, "the array")?;
                let (copied, array) = (
                    state.heap.read(&part, &[from.clone(), index.clone()]),
                    self.new_array(state, &words[0].field, length)?,
                );
                write(state, part, &array, &index.is_below(&heap::length(from)), &copied);
                state.push(array, &words[0].field);
            }
            ("fill", [array, _], Some(part)) => {
                self.require_object(state, array, "the array")?;
                self.escape(state, &words[1]);
                write(state, part, array, &Term::bool(true), &words[1].typed(&words[0].field[1..]));
            }
            _ if !self.effects.is_harmless(callee) => return Ok(false),
            (name, ..) => {
                let always_returns = name == "<init>"
                    && (member.descriptor() == "()V"
                        || callee.0.name == "java/lang/Enum"
                        || self.catalog.program.is_subtype(&callee.0.name, "java/lang/Throwable"));
                if !always_returns && callee.0.name != "threadcheck/verify/Spec" {
                    self.assumptions.insert(format!(
                        "{} returns, and runs none of the program's code",
                        callee.name()
                    ));
                }
                if result != "V" {
                    let is_object = matches!(
                        name,
                        "append" | "toString" | "valueOf" | "getClass" | "name" | "current"
                    );
                    self.give_made(
                        state,
                        result,
                        &format!("what {} returns is not modelled", callee.name()),
                        is_object,
                    )?;
                }
            }
        }
        Ok(true)
    }
}

/// Sets the elements whose index, `Term::hole(1)`, is chosen.
fn write(state: &mut State<'_>, part: Part, array: &Term, is_chosen: &Term, value: &Term) {
    let function = Term::hole(0, Sort::Ref)
        .equals(array)
        .and(is_chosen)
        .ite(value, &state.heap.function(&part));
    state.heap.define(part, Some(array), function);
}
