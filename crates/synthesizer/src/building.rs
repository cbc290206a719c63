//! Has a method tell the runtime what it is building, so that the code it calls needs no lock for that.

use crate::assembler::Assembler;
use crate::construction::Construction;
use crate::generator::CHECKS;
use crate::method::Method;
use crate::{Result, flow};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use threadcheck_contracts::{Building, Target};
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::opcode::*;

const TAKES_OBJECT: &str = "(Ljava/lang/Object;)V";

impl<'g> Method<'_, 'g, '_> {
    /// In a constructor, stores the enclosing instance, which is its first parameter.
    pub(crate) fn keep_outer(&mut self, Target { owner, name, descriptor, .. }: &Target) {
        if self.summary.name() == "<init>" {
            let field = self.generator.pool.member(owner, name, descriptor, false);
            let mut code = self.assembler();
            code.object(0).object(1).indexed(PUTFIELD, field, -2);
            self.extend_prologue(code);
        }
    }

    /// `makers` are the pool indexes of the methods that give a new object. A method that
    /// `reads_guarded_value` has checks that ask whose value that is.
    pub(crate) fn track(
        &mut self,
        makers: &FxHashSet<u16>,
        reads_guarded_value: bool,
    ) -> Result<()> {
        if self.building == Building::Nothing {
            return Ok(());
        }
        let calls = self.calls_other_code()?;
        self.generator.has_calling_builder |= calls;
        let mut opening = self.assembler();
        let building = self.building;
        match building {
            Building::Constructed => return self.track_constructor(reads_guarded_value),
            Building::Class if calls => {
                _ = opening.string(&binary_name(&self.generator.class.name))
            }
            Building::Restored => {
                self.note_new_objects(makers)?;
                opening.object(0);
            }
            Building::Others if self.note_new_objects(makers)? => _ = opening.null(),
            _ => return Ok(()),
        }
        opening.call(INVOKESTATIC, CHECKS, "building", TAKES_OBJECT);
        self.extend_prologue(opening);
        self.close_on_exit(&BTreeSet::new())
    }

    /// Whether it has a call that may reach a check. A JDK constructor without arguments does not.
    fn calls_other_code(&self) -> Result<bool> {
        for instruction in self.code.instructions()? {
            if instruction.opcode() == INVOKEDYNAMIC {
                return Ok(true);
            } else if instruction.is_call() {
                let callee = self.generator.file.pool.member(instruction.constant())?;
                if callee.name != "<init>"
                    || callee.descriptor != "()V"
                    || !callee.owner.starts_with("java/")
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn track_constructor(&mut self, reads_guarded_value: bool) -> Result<()> {
        let Construction { early, initialising, leaks } = self.construction()?;
        if !leaks && !reads_guarded_value {
            return Ok(());
        } else if !self.keeps_this()? || initialising.is_empty() {
            self.generator.has_untracked_builder = true;
            return Ok(());
        }
        for offset in initialising {
            let mut after = self.assembler();
            after.object(0).call(INVOKESTATIC, CHECKS, "building", TAKES_OBJECT);
            self.insert(offset, self.assembler(), after);
        }
        self.close_on_exit(&early)
    }

    /// Returns whether the method makes any.
    fn note_new_objects(&mut self, makers: &FxHashSet<u16>) -> Result<bool> {
        let (file, mut offsets) = (self.generator.file, BTreeSet::new());
        flow::follow(file, self.member, self.code, |instruction, state| {
            if instruction.is_call() && makers.contains(&instruction.constant()) {
                let callee = file.pool.member(instruction.constant())?;
                // After a constructor, the object is on the stack only if a copy lay below the receiver.
                let below = state
                    .stack
                    .iter()
                    .rev()
                    .nth(usize::from(descriptor::parameter_slots(&callee.descriptor)) + 1);
                if callee.name != "<init>" || below == Some(state.receiver(&callee.descriptor)?) {
                    offsets.insert(instruction.offset);
                }
            }
            Ok(true)
        })?;
        for &offset in &offsets {
            let mut after = self.assembler();
            after.dup().call(INVOKESTATIC, CHECKS, "made", TAKES_OBJECT);
            self.insert(offset, self.assembler(), after);
        }
        Ok(!offsets.is_empty())
    }

    /// `early` has the offsets at which nothing is open yet.
    fn close_on_exit(&mut self, early: &BTreeSet<usize>) -> Result<()> {
        let close = |mut code: Assembler<'g>| {
            code.call(INVOKESTATIC, CHECKS, "built", "()V");
            code
        };
        for instruction in self.code.instructions()? {
            if (IRETURN..=RETURN).contains(&instruction.opcode()) {
                self.insert(instruction.offset, close(self.assembler()), self.assembler());
            }
        }
        let mut on_throw = close(self.assembler());
        // Advice may have code there already, which can throw and so comes second.
        if self.edits.on_throw.is_empty() {
            on_throw.op(ATHROW, -1);
        }
        self.edits.on_throw.splice(..0, on_throw.code);
        self.edits.outside_on_throw.extend(early);
        self.edits.prologue_stack = self.edits.prologue_stack.max(1);
        Ok(())
    }
}
