//! Puts advice around the body of a method. A constructor's body starts after `super(…)` or `this(…)`.

use crate::Result;
use crate::advice::Places;
use crate::assembler::Assembler;
use crate::construction::Construction;
use crate::generator::Host;
use crate::method::{Method, variables};
use crate::site::Occasion;
use crate::weave::JoinPoint;
use crate::weaving::{Moment, Operand, Shadow};
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::opcode::{ATHROW, IRETURN, NOP, RETURN};

/// The type of a local variable that can hold a value of this type.
fn kept_type(field: &str) -> &'static str {
    ["Z", "B", "C", "S", "I", "J", "F", "D"].into_iter().find(|&own| own == field).unwrap_or(OBJECT)
}

impl<'g> Method<'_, 'g, '_> {
    pub(crate) fn weave_execution(&mut self, shadows: &[Shadow]) -> Result<()> {
        if shadows.is_empty() {
            return Ok(());
        }
        let is_constructor =
            self.summary.name() == "<init>" && self.generator.class.superclass.is_some();
        let construction =
            if is_constructor { self.construction()? } else { Construction::default() };
        if is_constructor && (construction.initialising.is_empty() || !self.keeps_this()?) {
            self.generator.skip(self.summary, "the constructor does not keep its own object");
            return Ok(());
        }

        // The code may assign to its parameters, so advice gets copies.
        let reads: Vec<_> = shadows.iter().flat_map(Shadow::reads).collect();
        let mut prologue = self.assembler();
        let mut places = Places::new();
        let has_this = !self.summary.is_static();
        let mut this = None;
        if has_this && (reads.contains(&Operand::This) || reads.contains(&Operand::Target)) {
            if is_constructor {
                prologue.null()
            } else {
                prologue.object(0)
            };
            let slot = self.keep(&mut prologue, OBJECT);
            places.extend([Operand::This, Operand::Target].map(|own| (own, (OBJECT, slot))));
            this = Some(slot);
        }
        let parameters = variables(self.summary.descriptor(), has_this.into());
        for (index, (field, slot)) in parameters.into_iter().enumerate() {
            if reads.contains(&Operand::Argument(index)) {
                prologue.load(field, slot);
                let copy = self.keep(&mut prologue, kept_type(field));
                places.insert(Operand::Argument(index), (kept_type(field), copy));
            }
        }
        let mut point = JoinPoint {
            shadows,
            occasion: Occasion::ENTRY,
            host: self.host()?,
            site: self.site(0),
            places,
            free: self.edits.locals.max(self.code.max_locals.into()),
        };

        if !is_constructor {
            point.advise(self.generator, &mut prologue, Moment::Before, "V")?;
        }
        self.extend_prologue(prologue);
        for &offset in &construction.initialising {
            let mut after = self.assembler();
            if let Some(slot) = this {
                after.object(0).store(OBJECT, slot);
            }
            point.advise(self.generator, &mut after, Moment::Before, "V")?;
            self.insert(offset, self.assembler(), after).after_is_uncaught = true;
        }
        if point.has(Moment::Throwing) {
            self.advise_throw(&point)?;
            self.edits.outside_on_throw.extend(construction.early);
        }
        if point.has(Moment::Returning) {
            self.advise_returns(&mut point)?;
        }
        Ok(())
    }

    /// Stores the value on the stack in a new local variable that the whole method has.
    fn keep(&mut self, prologue: &mut Assembler<'g>, field: &'static str) -> usize {
        let slot = self.edits.locals.max(self.code.max_locals.into());
        prologue.store(field, slot);
        self.edits.locals = prologue.locals.max(slot);
        self.edits.kept.push((slot, field));
        slot
    }

    fn advise_throw(&mut self, point: &JoinPoint<'_>) -> Result<()> {
        let mut code = self.assembler();
        point.advise(self.generator, &mut code, Moment::Throwing, OBJECT)?;
        code.op(ATHROW, -1);
        self.edits.locals = self.edits.locals.max(code.locals);
        self.edits.prologue_stack = self.edits.prologue_stack.max(1 + code.max_stack());
        self.edits.on_throw = code.code;
        self.edits.on_throw_has_this = point.host == Host::Instance;
        Ok(())
    }

    /// Each return moves behind the advice, where none of the method's handlers covers either.
    fn advise_returns(&mut self, point: &mut JoinPoint<'_>) -> Result<()> {
        let result = descriptor::result(self.summary.descriptor());
        for instruction in self.code.instructions()? {
            if !(IRETURN..=RETURN).contains(&instruction.opcode()) {
                continue;
            }
            point.site = self.site(instruction.offset);
            let mut after = self.assembler();
            point.advise(self.generator, &mut after, Moment::Returning, result)?;
            after.op(instruction.opcode(), 0);
            let insertion = self.insert(instruction.offset, self.assembler(), after);
            insertion.instead = Some(vec![NOP]);
            insertion.after_is_uncaught = true;
            self.edits.outside_on_throw.insert(instruction.offset);
        }
        Ok(())
    }
}
