//! The few methods of the JDK whose effect is known.

use super::exceptions::ARRAY_INDEX;
use super::numbers::wrapped_once;
use super::state::{State, Step, Stop, Walker, Word};
use threadcheck_flow::jdk::{self, Fact};
use threadcheck_formulas::catalog::Method;
use threadcheck_formulas::heap::{self, Part};
use threadcheck_formulas::term::{Role, Sort, Symbol, Term};
use threadcheck_reader::class::Flags;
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
        // No formula can tell a new string or number from one that was there all along.
        if descriptor::is_reference(field) && !is_value(field) {
            self.forget_foreign(state);
        }
        let mut symbol = Symbol { role: Role::Vague(why.into()), ..state.any("value", field) };
        if is_object {
            symbol.fact =
                symbol.fact.map(|fact| fact.and(&Term::hole(0, Sort::Ref).is_null().not()));
        }
        let value = symbol.apply(Vec::new());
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
        let effects = self.effects;
        let is = |fact| effects.has_fact(callee, fact);
        let elements = words
            .first()
            .filter(|word| word.field.starts_with('['))
            .map(|word| heap::elements(&word.field));
        match (&terms[..], elements) {
            ([a, b], _)
                if (is(Fact::Minimum) || is(Fact::Maximum)) && matches!(result, "I" | "J") =>
            {
                state.define(a.at_most(b).equals(&Term::bool(is(Fact::Minimum))).ite(a, b), result)
            }
            ([number], _) if is(Fact::Absolute) && matches!(result, "I" | "J") => state.define(
                zero.at_most(number).ite(number, &wrapped_once(&zero.minus(number), result)),
                result,
            ),
            ([constant], _) if is(Fact::Ordinal) => state.define(heap::ordinal(constant), "I"),
            ([object, ..], _) if is(Fact::RequireNonNull) => {
                self.require_object(state, object, "the argument of `requireNonNull`")?;
                state.define(object.clone(), &words[0].field);
            }
            ([from, start, to, target, count], Some(part))
                if is(Fact::ArrayCopy)
                    && words[0].field == words[2].field
                    && (from == to
                        || self.exact_element(state, &words[2]).as_deref()
                            == Some(&words[0].field[1..])) =>
            {
                self.require_object(state, from, "the array")?;
                self.require_object(state, to, "the array")?;
                let fits = |array: &Term, start: &Term| {
                    zero.at_most(start).and(&start.plus(count).at_most(&heap::length(array)))
                };
                let goal = Term::all([zero.at_most(count), fits(from, start), fits(to, target)]);
                self.check(state, ARRAY_INDEX, "`arraycopy` stays within the arrays", goal)?;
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
            ([_, length], Some(_)) if is(Fact::CopyOf) => {
                self.copy_array(state, &words[0], length)?
            }
            ([array, range @ .., _], Some(part)) if is(Fact::Fill) => {
                let (value, length) = (&words[words.len() - 1], heap::length(array));
                self.require_object(state, array, "the array")?;
                let mut is_chosen = Term::bool(true);
                if let [start, end] = range {
                    self.check(
                        state,
                        "java/lang/IllegalArgumentException",
                        "the range of `fill` is in order",
                        start.at_most(end),
                    )?;
                    self.check(
                        state,
                        ARRAY_INDEX,
                        "`fill` stays within the array",
                        zero.at_most(start).and(&end.at_most(&length)),
                    )?;
                    is_chosen = start.at_most(&index).and(&index.is_below(end));
                }
                self.check_store(state, &words[0], value)?;
                self.escape(state, value);
                write(state, part, array, &is_chosen, &value.typed(&words[0].field[1..]));
            }
            _ if [Fact::ArrayCopy, Fact::CopyOf, Fact::Fill].into_iter().any(is) => {
                return Err(Stop::Unsupported(format!(
                    "the classes of the arrays that {} gets are not known",
                    callee.name()
                )));
            }
            _ => return self.call_harmless(state, callee, words),
        }
        Ok(true)
    }

    /// `Arrays.copyOf`, or an array's `clone`.
    pub(super) fn copy_array(&mut self, state: &mut State<'p>, from: &Word, length: &Term) -> Step {
        self.require_object(state, &from.term, "the array")?;
        let (part, index) = (heap::elements(&from.field), Term::hole(1, Sort::Int));
        let copied = state.heap.read(&part, &[from.term.clone(), index.clone()]);
        let array = self.new_array(state, &from.field, length)?;
        // The copy is of the class of the original, which may be a subclass of the one that is declared.
        state.known.classes.retain(|(known, _)| *known != array);
        state.known.set_class(&array, state.known.class_of(&from.term));
        write(state, part, &array, &index.is_below(&heap::length(&from.term)), &copied);
        state.define(array, &from.field);
        Ok(())
    }

    fn call_harmless(
        &mut self,
        state: &mut State<'p>,
        callee: Method<'p>,
        words: &[Word],
    ) -> Step<bool> {
        let (effects, member, name) = (self.effects, callee.member(), callee.name());
        let mut given = words.iter().skip((!member.is_static()).into());
        let is_plain = |word: &Word| word.term.sort != Sort::Ref || is_value(&word.field);
        let is_harmless = effects.is_harmless(callee)
            || effects.is_harmless_on_values(callee) && given.all(is_plain);
        if !is_harmless {
            return Ok(false);
        }
        if member.is_virtual()
            && !member.flags.any(Flags::FINAL)
            && !callee.0.flags.any(Flags::FINAL)
        {
            self.assumptions.insert(format!("no code outside the inputs calls back from {name}"));
        }
        if !effects.has_fact(callee, Fact::Returns) {
            self.may_throw(state, &name)?;
        }
        let result = descriptor::result(member.descriptor());
        if result != "V" {
            let why = format!("what {name} returns is not modelled");
            self.give_made(state, result, &why, effects.has_fact(callee, Fact::NeverNull))?;
        }
        Ok(true)
    }
}

fn is_value(field: &str) -> bool {
    descriptor::class_of(field)
        .is_some_and(|class| jdk::is_value(class) && !class.starts_with("java/math/"))
}

/// Sets the elements whose index, `Term::hole(1)`, is chosen.
fn write(state: &mut State<'_>, part: Part, array: &Term, is_chosen: &Term, value: &Term) {
    let function = Term::hole(0, Sort::Ref)
        .equals(array)
        .and(is_chosen)
        .ite(value, &state.heap.function(&part));
    state.heap.define(part, Some(array), function);
}
