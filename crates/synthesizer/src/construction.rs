//! Follows a constructor's own object through its code.

use crate::method::Method;
use crate::simulate::{State, Ty};
use crate::{Result, flow};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use threadcheck_reader::code::Instruction;
use threadcheck_reader::opcode::*;

/// What a constructor does with its own object.
#[derive(Default)]
pub(crate) struct Construction {
    /// The offsets of the instructions that run before it is initialised.
    pub(crate) early: BTreeSet<usize>,
    /// Those among them that initialise it.
    pub(crate) initialising: BTreeSet<usize>,
    /// Whether other code can get hold of it.
    pub(crate) leaks: bool,
}

/// Whether an instruction puts a constructor's object where other code can get it.
fn lets_out(
    instruction: &Instruction<'_>,
    state: &State<'_>,
    callee: Option<&str>,
) -> Result<bool> {
    let is_stored = matches!(instruction.opcode(), PUTFIELD | PUTSTATIC | AASTORE | ATHROW)
        || instruction.local().is_some_and(|local| local.is_store);
    Ok(match callee {
        Some(callee) => {
            let has_receiver = !matches!(instruction.opcode(), INVOKESTATIC | INVOKEDYNAMIC);
            state.arguments(callee)?.iter().any(Ty::is_this)
                || has_receiver
                    && matches!(state.receiver(callee)?, own @ Ty::Object(..) if own.is_this())
        }
        None => is_stored && state.stack.last().is_some_and(Ty::is_this),
    })
}

impl Method<'_, '_, '_> {
    pub(crate) fn construction(&self) -> Result<Construction> {
        let (file, mut found) = (self.generator.file, Construction::default());
        flow::follow(file, self.member, self.code, |instruction, state| {
            let callee = match instruction.opcode() {
                INVOKEDYNAMIC => Some(file.pool.dynamic(instruction.constant())?.2),
                _ if instruction.is_call() => {
                    Some(file.pool.member(instruction.constant())?.descriptor)
                }
                _ => None,
            };
            if state.locals.iter().chain(&state.stack).any(|own| *own == Ty::UninitializedThis) {
                found.early.insert(instruction.offset);
            }
            if let Some(callee) =
                callee.as_deref().filter(|_| instruction.opcode() == INVOKESPECIAL)
                && *state.receiver(callee)? == Ty::UninitializedThis
            {
                found.initialising.insert(instruction.offset);
            }
            found.leaks |= lets_out(instruction, state, callee.as_deref())?;
            Ok(true)
        })?;
        // Where paths meet with different objects, as in `c ? this : other`, it is lost from sight.
        let instructions = self.code.instructions()?;
        let targets: FxHashSet<_> =
            instructions.iter().flat_map(Instruction::targets).map(|own| own.1).collect();
        found.leaks |= instructions.array_windows().any(|[load, next]| {
            load.opcode() == ALOAD_0 && (next.opcode() == GOTO || targets.contains(&next.offset))
        });
        Ok(found)
    }
}
