//! What each instruction does (JVMS 6.5).

use super::numbers::wrapped_once;
use super::state::{State, Step, Stop, Walker, Word};
use crate::logic::term::{Sort, Symbol, Term};
use crate::spec::catalog::Catalog;
use crate::spec::heap::{self, Part};
use ristretto_classfile::Constant;
use threadcheck_reader::code::{Instruction, u16_at};
use threadcheck_reader::descriptor::{self, OBJECT, simple_name};
use threadcheck_reader::opcode::*;
use threadcheck_reader::{Malformed, Pool};

const KINDS: [&str; 5] = ["I", "J", "F", "D", OBJECT];

/// In the order of `ifeq` to `ifle`.
fn compared(test: u8, a: &Term, b: &Term) -> Term {
    let holds = match test / 2 {
        0 => a.equals(b),
        1 => a.is_below(b),
        _ => b.is_below(a),
    };
    if test.is_multiple_of(2) { holds } else { holds.not() }
}

impl<'p> Walker<'_, 'p> {
    pub(super) fn step(&mut self, state: &mut State<'p>) -> Step {
        let listing = state.frame().listing.clone();
        let instruction = *listing
            .instructions
            .get(state.frame().at)
            .ok_or_else(|| Malformed::new("its code runs off the end"))?;
        let (opcode, pool) = (instruction.opcode(), &listing.file.pool);
        let jump = |to: usize| {
            let index = listing.index(to);
            move |_: &mut Self, state: &mut State<'p>| {
                state.frame().at = index;
                Ok(())
            }
        };
        let targets: Vec<_> = instruction.targets().collect();
        match opcode {
            IFEQ..=IF_ACMPNE | IFNULL | IFNONNULL => {
                let (test, b) = match opcode {
                    IFEQ..=158 => (opcode - IFEQ, Term::int(0)),
                    159..=164 => (opcode - 159, state.pop("I")?.term),
                    165 | IF_ACMPNE => (opcode - 165, state.pop(OBJECT)?.term),
                    _ => (opcode - IFNULL, Term::null()),
                };
                let a = state.pop(if b.sort == Sort::Ref { OBJECT } else { "I" })?.term;
                self.fork(state, &compared(test, &a, &b), jump(targets[0].1))?;
            }
            GOTO | GOTO_W => return jump(targets[0].1)(self, state),
            TABLESWITCH | LOOKUPSWITCH => {
                let (value, word) = (state.pop("I")?.term, |at: usize| {
                    instruction.bytes[at..]
                        .first_chunk()
                        .map_or(0, |&bytes| i128::from(i32::from_be_bytes(bytes)))
                });
                for (number, &(at, to)) in (0..).zip(&targets[1..]) {
                    let key = if opcode == TABLESWITCH {
                        word(targets[0].0 + 4) + number
                    } else {
                        word(at - 4)
                    };
                    self.fork(state, &value.equals(&Term::int(key)), jump(to))?;
                }
                return jump(targets[0].1)(self, state);
            }
            IRETURN..=RETURN => {
                let field = descriptor::result(listing.method.member().descriptor());
                let result = (field != "V").then(|| state.pop(field)).transpose()?;
                return self.leave(state, result);
            }
            ATHROW => {
                let thrown = state.pop(OBJECT)?;
                self.require_object(state, &thrown.term, "the exception")?;
                self.require(
                    state,
                    "exception",
                    "the assertion holds",
                    Term::bool(&*thrown.field != "Ljava/lang/AssertionError;"),
                    None,
                )?;
                return self.throw(state, thrown);
            }
            INVOKEVIRTUAL..=INVOKEINTERFACE => {
                return self.call(state, opcode, &pool.member(instruction.constant())?);
            }
            INVOKEDYNAMIC => self.call_dynamic(state, &listing, &instruction)?,
            GETSTATIC..=PUTFIELD => {
                self.access_field(state, opcode, &pool.member(instruction.constant())?)?
            }
            IALOAD..=SALOAD | IASTORE..=SASTORE => self.access_element(state, opcode)?,
            IADD..=152 if opcode != IINC => self.compute(state, opcode)?,
            _ => self.step_simply(state, &instruction, pool)?,
        }
        state.frame().at += 1;
        Ok(())
    }

    fn step_simply(
        &mut self,
        state: &mut State<'p>,
        instruction: &Instruction<'_>,
        pool: &Pool<'_>,
    ) -> Step {
        let (opcode, bytes) = (instruction.opcode(), instruction.bytes);
        let unset = || Malformed::new("it reads a local variable that is not set");
        if let Some(local) = instruction.local() {
            let field = KINDS[usize::from(local.kind)];
            if local.is_store {
                state.frame().locals[local.slot] = Some(state.pop(field)?);
            } else {
                let word = state.frame().locals[local.slot].clone().ok_or_else(unset)?;
                state.push(
                    word.term,
                    if descriptor::is_reference(field) { &word.field } else { field },
                );
            }
            return Ok(());
        }
        let class = || pool.class(instruction.constant());
        match *bytes {
            [IINC, ..] | [WIDE, IINC, ..] => {
                let (slot, amount) = if opcode == IINC {
                    (bytes[1].into(), bytes[2].cast_signed().into())
                } else {
                    (u16_at(bytes, 2), u16_at(bytes, 4).cast_signed())
                };
                let word = state.frame().locals[usize::from(slot)]
                    .as_mut()
                    .filter(|word| word.term.sort == Sort::Int)
                    .ok_or_else(unset)?;
                word.term = wrapped_once(&word.term.plus(&Term::int(amount)), "I");
            }
            [NOP] => {}
            [ACONST_NULL] => state.push(Term::null(), OBJECT),
            [2..=8] => state.push(Term::int(i16::from(opcode) - i16::from(ICONST_0)), "I"),
            [9 | LCONST_1] => state.push(Term::int(opcode - 9), "J"),
            [11..=15] => state.push(Term::int(0), if opcode < 14 { "F" } else { "D" }),
            [BIPUSH, value] => state.push(Term::int(value.cast_signed()), "I"),
            [SIPUSH, ..] => state.push(Term::int(u16_at(bytes, 1).cast_signed()), "I"),
            [LDC | LDC_W | LDC2_W, ..] => {
                self.load_constant(state, pool, instruction.constant())?
            }
            [POP | POP2] => _ = state.take(usize::from(opcode - POP) + 1)?,
            [DUP..=SWAP] => {
                let (copied, skipped) =
                    (1 + usize::from(opcode - DUP) / 3, usize::from(opcode - DUP) % 3);
                let top = state.take(if opcode == SWAP { 2 } else { copied + skipped })?;
                match opcode {
                    SWAP => state.frame().stack.extend(top.into_iter().rev()),
                    _ => state.frame().stack.extend(top[skipped..].iter().chain(&top).cloned()),
                }
            }
            [NEW, ..] => {
                let object = self.new_object(state, &class()?)?;
                state.push(object, &descriptor::of_class(&class()?));
            }
            [NEWARRAY | ANEWARRAY, ..] => {
                let element = if opcode == NEWARRAY {
                    instruction.primitive_element()?.into()
                } else {
                    descriptor::of_class(&class()?)
                };
                let (field, length) = (format!("[{element}"), state.pop("I")?.term);
                let array = self.new_array(state, &field, &length)?;
                state.push(array, &field);
            }
            // arraylength
            [190] => {
                let array = state.pop(OBJECT)?.term;
                self.require_object(state, &array, "the array")?;
                state.push(heap::length(&array), "I");
            }
            [CHECKCAST | INSTANCEOF, ..] => {
                let (word, class) = (state.pop(OBJECT)?, class()?);
                let is_of = match descriptor::class_of(&word.field) {
                    Some(own) if self.catalog.program.is_subtype(own, &class) => Term::bool(true),
                    _ if *word.field == *class => Term::bool(true),
                    _ if class.starts_with('[') => {
                        state.vague("Z", "the classes of arrays are not modelled")
                    }
                    _ => Catalog::is_of(&class, &word.term),
                };
                if opcode == INSTANCEOF {
                    state.push(word.term.is_null().not().and(&is_of), "I");
                    return Ok(());
                }
                self.require(
                    state,
                    "exception",
                    &format!("the cast to {} succeeds", simple_name(&class)),
                    word.term.is_null().or(&is_of),
                    None,
                )?;
                let field = if self.may_be_private(&word) {
                    word.field.to_string()
                } else {
                    descriptor::of_class(&class)
                };
                state.push(word.term, &field);
            }
            [MONITORENTER | MONITOREXIT] => {
                let lock = state.pop(OBJECT)?.term;
                self.require_object(state, &lock, "the lock")?;
            }
            [MULTIANEWARRAY, ..] => {
                return Err(Stop::Unsupported(
                    "an array of several dimensions is made at once".into(),
                ));
            }
            _ => return Err(Stop::Unsupported("the code has a subroutine".into())),
        }
        Ok(())
    }

    fn load_constant(&mut self, state: &mut State<'p>, pool: &Pool<'_>, index: u16) -> Step {
        let start = heap::Heap::new(self.catalog, self.module);
        let object = |name: &str, field: &'static str| {
            let hole = Term::hole(0, Sort::Ref);
            let fact = start.is_a(field, &hole).and(&start.has(&Part::Private, &hole).not());
            (
                Symbol { fact: Some(fact), ..Symbol::new(format!("{field}{name}"), 0, Sort::Ref) }
                    .apply(Vec::new()),
                field,
            )
        };
        let (value, field) = match pool.get(index)? {
            Constant::Integer(value) => (Term::int(value), "I"),
            Constant::Long(value) => (Term::int(value), "J"),
            Constant::Float(_) => (Term::int(0), "F"),
            Constant::Double(_) => (Term::int(0), "D"),
            Constant::String(_) => object(&pool.string(index)?, descriptor::STRING),
            Constant::Class(_) => object(&pool.class(index)?, descriptor::CLASS),
            _ => return Err(Stop::Unsupported("the code has a dynamic constant".into())),
        };
        state.push(value, field);
        Ok(())
    }

    /// Goes to the handler, in this call or an outer one.
    pub(super) fn throw(&mut self, state: &mut State<'p>, thrown: Word) -> Step {
        self.escape(state, &thrown);
        loop {
            let listing = state.frame().listing.clone();
            let offset = listing.instructions[state.frame().at].offset;
            for handler in listing
                .code
                .handlers
                .iter()
                .filter(|own| (own.start.into()..own.end.into()).contains(&offset))
            {
                let caught = (handler.catch_type != 0)
                    .then(|| listing.file.pool.class(handler.catch_type))
                    .transpose()?;
                let is_sure = |caught: &str| {
                    descriptor::class_of(&thrown.field)
                        .is_some_and(|own| self.catalog.program.is_subtype(own, caught))
                };
                let catches = caught
                    .filter(|caught| !is_sure(caught))
                    .map_or(Term::bool(true), |caught| Catalog::is_of(&caught, &thrown.term));
                self.fork(state, &catches, |_, state| {
                    let frame = state.frame();
                    Ok((frame.at, frame.stack) =
                        (listing.index(handler.target.into()), vec![thrown.clone()]))
                })?;
            }
            self.finish(state, None, true)?;
            state.frames.pop();
        }
    }
}
