//! Java's arithmetic (JLS 15.17 to 15.22), on integers without bounds.

use super::state::{State, Step, Walker};
use crate::logic::term::{Kind, Term};
use crate::spec::heap::{self, INT};
use crate::spec::meaning::divided;
use threadcheck_reader::opcode::*;

const FLOATING: &str = "floating-point numbers are not modelled";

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

fn bitwise(opcode: u8, a: &Term, b: &Term) -> Option<Term> {
    let is_bit = |value: &Term| value.bounds().is_some_and(|(least, most)| least >= 0 && most <= 1);
    let [x, y] = [a, b].map(|value| value.equals(&Term::int(0)).not());
    match (opcode & !1, a.as_int(), b.as_int()) {
        (IAND, Some(a), Some(b)) => Some(Term::int(a & b)),
        (IOR, Some(a), Some(b)) => Some(Term::int(a | b)),
        (IXOR, Some(a), Some(b)) => Some(Term::int(a ^ b)),
        (operation, ..) if is_bit(a) && is_bit(b) => {
            let holds = match operation {
                IAND => x.and(&y),
                IOR => x.or(&y),
                _ => x.equals(&y).not(),
            };
            Some(holds.ite(&Term::int(1), &Term::int(0)))
        }
        (IAND, _, Some(mask @ 0..)) if (mask + 1).count_ones() == 1 => Some(modulo(a, mask + 1)),
        (IXOR, _, Some(-1)) => Some(b.minus(a)),
        _ => None,
    }
}

impl<'p> Walker<'_, 'p> {
    /// From `iadd` to `dcmpg`, without `iinc`.
    pub(super) fn compute(&mut self, state: &mut State<'p>, opcode: u8) -> Step {
        let (slots, field) = simple_effect(opcode).unwrap_or((0, "I"));
        let operands = state.take(slots)?;
        let (a, b) = (&operands[0].term, &operands[slots - 1].term);
        let is_floating = |field: &str| matches!(field, "F" | "D");
        if is_floating(field) || is_floating(&operands[0].field) {
            let value = state.vague(field, FLOATING);
            state.push(value, field);
            return Ok(());
        }
        let (zero, (least, most)) = (Term::int(0), range(field));
        let distance =
            b.as_int().map(|distance| 1 << (distance & if field == "J" { 63 } else { 31 }));
        let value = match opcode {
            96 | 97 => Some(wrapped_once(&a.plus(b), field)),
            100 | 101 => Some(wrapped_once(&a.minus(b), field)),
            104 | 105 => Some(wrapped(&a.compute(Kind::Multiply, b), field)),
            108 | 109 | 112 | 113 => {
                self.require(
                    state,
                    "exception",
                    "the divisor is not zero",
                    b.equals(&zero).not(),
                    None,
                )?;
                Some(wrapped_once(&divided(a, b, opcode >= 112), field))
            }
            116 | 117 => Some(wrapped_once(&zero.minus(a), field)),
            120 | 121 => distance
                .map(|factor| wrapped(&a.compute(Kind::Multiply, &Term::int(factor)), field)),
            122 | 123 => distance.map(|divisor| floor(a, divisor)),
            124 | 125 => distance.map(|divisor| {
                wrapped_once(
                    &zero
                        .at_most(a)
                        .ite(a, &a.plus(&Term::int(most - least + 1)))
                        .compute(Kind::Divide, &Term::int(divisor)),
                    field,
                )
            }),
            IAND..=131 => bitwise(opcode, a, b),
            I2L => Some(a.clone()),
            L2I => Some(wrapped(a, "I")),
            145..=147 => Some(wrapped(a, ["B", "C", "S"][usize::from(opcode - 145)])),
            // lcmp
            _ => Some(a.is_below(b).ite(&Term::int(-1), &a.equals(b).ite(&zero, &Term::int(1)))),
        };
        let value =
            value.unwrap_or_else(|| state.vague(field, "this operation on bits is not modelled"));
        state.push(value, field);
        Ok(())
    }
}
