//! Java's arithmetic (JLS 15.17 to 15.22), on integers without bounds.

use super::state::{State, Step, Walker};
use threadcheck_flow::ir::{Arithmetic, Op, Type, Value};
use threadcheck_formulas::heap::{self, FLOATING, INT};
use threadcheck_formulas::meaning::divided;
use threadcheck_formulas::term::{Kind, Term};

fn range(field: &str) -> (i128, i128) {
    heap::range(field).unwrap_or(INT)
}

/// For a value that is at most one round off.
pub(super) fn wrapped_once(value: &Term, field: &str) -> Term {
    let (least, most) = range(field);
    let round = Term::int(most - least + 1);
    value
        .at_most(&Term::int(most))
        .ite(&Term::int(least).at_most(value).ite(value, &value.plus(&round)), &value.minus(&round))
}

/// Rounds towards minus infinity.
fn floor(value: &Term, divisor: i128) -> Term {
    let (divisor, minus_one) = (Term::int(divisor), Term::int(-1));
    let of_negative = minus_one.minus(&minus_one.minus(value).compute(Kind::Divide, &divisor));
    Term::int(0).at_most(value).ite(&value.compute(Kind::Divide, &divisor), &of_negative)
}

fn modulo(value: &Term, modulus: i128) -> Term {
    value.minus(&floor(value, modulus).compute(Kind::Multiply, &Term::int(modulus)))
}

pub(super) fn wrapped(value: &Term, field: &str) -> Term {
    let (least, most) = range(field);
    let around = modulo(&value.minus(&Term::int(least)), most - least + 1).plus(&Term::int(least));
    value.is_within((least, most)).ite(value, &around)
}

fn bitwise(operator: Arithmetic, a: &Term, b: &Term) -> Option<Term> {
    let is_bit = |value: &Term| value.bounds().is_some_and(|(least, most)| least >= 0 && most <= 1);
    let [x, y] = [a, b].map(|value| value.equals(&Term::int(0)).not());
    match (operator, a.as_int(), b.as_int()) {
        (Arithmetic::And, Some(a), Some(b)) => Some(Term::int(a & b)),
        (Arithmetic::Or, Some(a), Some(b)) => Some(Term::int(a | b)),
        (Arithmetic::Xor, Some(a), Some(b)) => Some(Term::int(a ^ b)),
        (operation, ..) if is_bit(a) && is_bit(b) => {
            let holds = match operation {
                Arithmetic::And => x.and(&y),
                Arithmetic::Or => x.or(&y),
                _ => x.equals(&y).not(),
            };
            Some(holds.ite(&Term::int(1), &Term::int(0)))
        }
        (Arithmetic::And, _, Some(mask @ 0..)) if (mask + 1).count_ones() == 1 => {
            Some(modulo(a, mask + 1))
        }
        (Arithmetic::Xor, _, Some(-1)) => Some(b.minus(a)),
        _ => None,
    }
}

/// `None` if the result is not modelled. A divisor is not zero.
fn binary(operator: Arithmetic, left: &Term, right: &Term, field: &str) -> Option<Term> {
    let (least, most) = range(field);
    // What a shift by a known distance multiplies or divides by.
    let factor =
        || right.as_int().map(|distance| 1 << (distance & if field == "J" { 63 } else { 31 }));
    Some(match operator {
        Arithmetic::Add => wrapped_once(&left.plus(right), field),
        Arithmetic::Subtract => wrapped_once(&left.minus(right), field),
        Arithmetic::Multiply => wrapped(&left.compute(Kind::Multiply, right), field),
        Arithmetic::Divide => wrapped_once(&divided(left, right, false), field),
        Arithmetic::Remainder => wrapped_once(&divided(left, right, true), field),
        Arithmetic::ShiftLeft => {
            wrapped(&left.compute(Kind::Multiply, &Term::int(factor()?)), field)
        }
        Arithmetic::ShiftRight => floor(left, factor()?),
        Arithmetic::ShiftRightUnsigned => {
            let unsigned =
                Term::int(0).at_most(left).ite(left, &left.plus(&Term::int(most - least + 1)));
            wrapped_once(&unsigned.compute(Kind::Divide, &Term::int(factor()?)), field)
        }
        Arithmetic::And | Arithmetic::Or | Arithmetic::Xor => bitwise(operator, left, right)?,
    })
}

fn is_floating(value: Value) -> bool {
    matches!(value.type_of(), Type::Float | Type::Double)
}

impl<'p> Walker<'_, 'p> {
    /// Runs an operation from numbers to a number.
    pub(super) fn compute(&mut self, state: &mut State<'p>, op: &Op) -> Step {
        let (Op::Binary { to, left: from, .. }
        | Op::Compare { to, left: from, .. }
        | Op::Negate { to, from }
        | Op::Convert { to, from, .. }) = *op
        else {
            return Ok(());
        };
        let (first, field, zero) = (state.term(from)?, to.type_of().descriptor(), Term::int(0));
        let value = match *op {
            _ if is_floating(from) || is_floating(to) => state.vague(field, FLOATING),
            Op::Binary { operator, right, .. } => {
                let second = state.term(right)?;
                if matches!(operator, Arithmetic::Divide | Arithmetic::Remainder) {
                    let goal = second.equals(&zero).not();
                    self.check(
                        state,
                        "java/lang/ArithmeticException",
                        "the divisor is not zero",
                        goal,
                    )?;
                }
                binary(operator, &first, &second, field)
                    .unwrap_or_else(|| state.vague(field, "this operation on bits is not modelled"))
            }
            Op::Compare { right, .. } => {
                let second = state.term(right)?;
                first
                    .is_below(&second)
                    .ite(&Term::int(-1), &first.equals(&second).ite(&zero, &Term::int(1)))
            }
            Op::Convert { descriptor: "J", .. } => first,
            Op::Convert { descriptor, .. } => wrapped(&first, descriptor),
            _ => wrapped_once(&zero.minus(&first), field),
        };
        state.define(value, field);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rust's wrapping operations are those of Java.
    #[test]
    fn arithmetic_on_constants_wraps_as_in_java() {
        let samples = [i32::MIN, i32::MIN + 1, -33, -7, -1, 1, 2, 31, 33, 46_341, i32::MAX];
        for (a, b) in samples.into_iter().flat_map(|a| samples.map(|b| (a, b))) {
            let distance = b.cast_unsigned();
            let expected = [
                (Arithmetic::Add, a.wrapping_add(b)),
                (Arithmetic::Subtract, a.wrapping_sub(b)),
                (Arithmetic::Multiply, a.wrapping_mul(b)),
                (Arithmetic::Divide, a.wrapping_div(b)),
                (Arithmetic::Remainder, a.wrapping_rem(b)),
                (Arithmetic::ShiftLeft, a.wrapping_shl(distance)),
                (Arithmetic::ShiftRight, a.wrapping_shr(distance)),
                (
                    Arithmetic::ShiftRightUnsigned,
                    a.cast_unsigned().wrapping_shr(distance).cast_signed(),
                ),
                (Arithmetic::And, a & b),
                (Arithmetic::Or, a | b),
                (Arithmetic::Xor, a ^ b),
            ];
            for (operator, result) in expected {
                let found = binary(operator, &Term::int(a), &Term::int(b), "I")
                    .and_then(|term| term.as_int());
                assert_eq!(found, Some(result.into()), "{a} {operator:?} {b}");
            }
        }
    }
}
