//! Puts advice around a call or a field access, which stays where it is.

use crate::Result;
use crate::advice::{Places, erase};
use crate::assembler::Assembler;
use crate::generator::{Generator, Host};
use crate::method::{Method, variables};
use crate::relocate::Rethrow;
use crate::site::{self, Kind, Occasion};
use crate::weaving::{Moment, Operand, Shadow};
use threadcheck_reader::code::Instruction;
use threadcheck_reader::descriptor::{self, OBJECT, member_name};
use threadcheck_reader::opcode::*;

/// The shadows at one join point, and where its values are.
pub(crate) struct JoinPoint<'j> {
    pub(crate) shadows: &'j [Shadow],
    pub(crate) occasion: Occasion<'j>,
    pub(crate) host: Host,
    pub(crate) site: u16,
    pub(crate) places: Places<'j>,
    /// A slot for the outcome.
    pub(crate) free: usize,
}

impl JoinPoint<'_> {
    fn at(&self, moment: Moment) -> impl Iterator<Item = &Shadow> {
        self.shadows.iter().filter(move |shadow| match shadow.advice.moment {
            Moment::After => moment != Moment::Before,
            own => own == moment,
        })
    }

    pub(crate) fn has(&self, moment: Moment) -> bool {
        self.at(moment).next().is_some()
    }

    /// The outcome, of this type, lies on the stack and stays there.
    pub(crate) fn advise<'g>(
        &self,
        generator: &mut Generator<'g, '_>,
        code: &mut Assembler<'g>,
        moment: Moment,
        outcome: &str,
    ) -> Result<()> {
        let mut places = self.places.clone();
        let takes_outcome = self.at(moment).any(|s| s.reads().contains(&Operand::Outcome));
        if takes_outcome {
            match descriptor::slots(outcome) {
                0 => code.null(),
                1 => code.dup(),
                _ => code.op(DUP2, 2),
            };
            code.store(erase(outcome), self.free);
            places.insert(Operand::Outcome, (erase(outcome), self.free));
        }
        for shadow in self.at(moment) {
            if shadow.is_reported() {
                generator.count_check(self.site, &shadow.advice.label, self.occasion);
            }
            generator.call_advice(code, shadow, self.host, &places, |generator, code| {
                let label = &shadow.advice.label;
                let about = site::about_advice(generator.class, label, self.occasion);
                code.constant(self.site).string(&about);
            })?;
        }
        if takes_outcome && descriptor::is_reference(outcome) {
            code.null().store(OBJECT, self.free);
        }
        Ok(())
    }
}

impl Method<'_, '_, '_> {
    pub(crate) fn weave(&mut self, shadows: &[Shadow]) -> Result<()> {
        // A check at the same call may have values in its own locals until the call has returned.
        let first = self.edits.locals.max(self.code.max_locals.into());
        for shadows in shadows.chunk_by(|a, b| a.offset == b.offset) {
            let Some(offset) = shadows[0].offset else { continue };
            let instruction = self.code.instruction_at(offset)?;
            if instruction.opcode() != INVOKEDYNAMIC {
                self.weave_instruction(&instruction, shadows, first)?;
            }
        }
        Ok(())
    }

    /// A field access is woven like the call of a getter or setter.
    fn weave_instruction(
        &mut self,
        call: &Instruction<'_>,
        shadows: &[Shadow],
        first: usize,
    ) -> Result<()> {
        let callee = self.generator.file.pool.member(call.constant())?;
        let (kind, signature) = match call.opcode() {
            GETSTATIC | GETFIELD => (Kind::Read, format!("(){}", callee.descriptor)),
            PUTSTATIC | PUTFIELD => (Kind::Write, format!("({})V", callee.descriptor)),
            _ => (Kind::Call, callee.descriptor.to_string()),
        };
        let reads: Vec<_> = shadows.iter().flat_map(Shadow::reads).collect();
        if reads.contains(&Operand::This) && !self.keeps_this()? {
            self.generator.skip(self.summary, "advice takes `this`, which the code overwrites");
            return Ok(());
        }
        let is_new = callee.name == "<init>";
        let keeps_target =
            reads.contains(&Operand::Target) && shadows.iter().all(|shadow| shadow.has_target);
        let keeps_new = is_new && reads.contains(&Operand::Outcome);
        let spills =
            keeps_target || keeps_new || reads.iter().any(|o| matches!(o, Operand::Argument(_)));
        let spilled = variables(if spills { &signature } else { "()V" }, first + 1);

        let (mut before, mut after) = (self.assembler(), self.assembler());
        let arguments = spilled.iter().enumerate();
        let mut places: Places<'_> = arguments
            .map(|(n, &(field, slot))| (Operand::Argument(n), (erase(field), slot)))
            .collect();
        spilled.iter().rev().for_each(|&(field, slot)| _ = before.store(field, slot));
        if keeps_target {
            before.dup().store(OBJECT, first);
            places.insert(Operand::Target, (OBJECT, first));
        }
        let kept: Vec<_> = places.values().copied().collect();
        places.insert(Operand::This, (OBJECT, 0));
        let target = member_name(&callee.owner, &callee.name, &callee.descriptor);
        let point = JoinPoint {
            shadows,
            occasion: Occasion { kind, target: &target, skips_null: false },
            host: self.host()?,
            site: self.site(call.offset),
            places,
            free: before.locals.max(first),
        };
        point.advise(self.generator, &mut before, Moment::Before, "V")?;
        if keeps_new {
            before.dup();
        }
        spilled.iter().for_each(|&(field, slot)| _ = before.load(field, slot));

        let result = if keeps_new { OBJECT } else { descriptor::result(&signature) };
        point.advise(self.generator, &mut after, Moment::Returning, result)?;
        if keeps_new {
            after.op(POP, -1);
        }
        // The interpreter takes even a dead local for a root.
        let objects = kept.iter().filter(|place| place.0 == OBJECT);
        objects.for_each(|&(_, slot)| _ = after.null().store(OBJECT, slot));

        let mut on_throw = None;
        if point.has(Moment::Throwing) {
            let mut code = self.assembler();
            point.advise(self.generator, &mut code, Moment::Throwing, OBJECT)?;
            code.op(ATHROW, -1);
            self.edits.locals = self.edits.locals.max(code.locals);
            self.edits.prologue_stack = self.edits.prologue_stack.max(1 + code.max_stack());
            let locals = kept.iter().map(|&(field, slot)| (field.into(), slot)).collect();
            on_throw = Some(Rethrow { code: code.code, locals });
        }
        // A check's `after` takes its own copy of a new object from below ours.
        let earlier = self.edits.at.get_mut(&call.offset).map(|at| std::mem::take(&mut at.after));
        self.edits.extra_stack =
            self.edits.extra_stack.max(2 + before.max_stack().max(after.max_stack()));
        let insertion = self.insert(call.offset, before, after);
        insertion.after.extend(earlier.into_iter().flatten());
        (insertion.after_is_caught, insertion.on_throw) = (true, on_throw);
        Ok(())
    }
}
