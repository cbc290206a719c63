//! Reads from a predicate's code what it does with `self`, and whether it can reach a check.

use crate::rules::Rule;
use crate::{Needs, Planner, builtin};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::code::Instruction;
use threadcheck_reader::{ClassSummary, MemberRef, Result, descriptor, opcode};

impl Planner<'_> {
    pub(crate) fn needs_of(&self, owner: &ClassSummary, index: usize) -> Needs {
        if let Some(builtin) = owner.name.strip_prefix(builtin::RUNTIME_PACKAGE) {
            let reads_self = builtin != "Threads";
            return Needs { reads_self, expects_self: reads_self, ..Needs::default() };
        }
        let read = |file: &ClassFile<'_>| {
            let Some(code) = file.code(&file.methods[index])? else { return Ok(None) };
            let mut needs =
                Needs { guard: self.may_have_contract(owner, index), ..Needs::default() };
            let (instructions, mut tests_null) = (code.instructions()?, false);
            for [instruction, next] in instructions.array_windows() {
                if instruction.local().is_some_and(|l| l.slot == 0 && !l.is_store) {
                    needs.reads_self = true;
                    needs.expects_self |= uses_as_object(file, next)?;
                    tests_null |= matches!(next.opcode(), opcode::IFNULL | opcode::IFNONNULL);
                }
                needs.guard |= match instruction.opcode() {
                    opcode::INVOKEDYNAMIC => true,
                    opcode::GETSTATIC..=opcode::INVOKEINTERFACE => {
                        let member = file.pool.member(instruction.constant())?;
                        self.mark_of(&member.owner).checked_at_uses
                            || instruction.is_call() && !is_closed(&member)
                    }
                    _ => false,
                };
            }
            needs.expects_self &= !tests_null;
            Ok(Some(needs))
        };
        let unknown = Needs { reads_self: true, guard: true, ..Needs::default() };
        self.program.inspect(&owner.name, read).flatten().unwrap_or(unknown)
    }

    /// A static method gets a contract only from its own annotations, its classes', or a file.
    fn may_have_contract(&self, owner: &ClassSummary, index: usize) -> bool {
        let method = &owner.methods[index];
        let names = |rule: &Rule| {
            !rule.contracts.is_empty() || rule.members.iter().any(|member| member.covers(method))
        };
        let covers = |class: &ClassSummary| {
            let rules = self.rules.on(&class.name, self.rewrites(&class.name, class.origin));
            !class.annotations.is_empty() || rules.into_iter().any(names)
        };
        self.mark_of(&owner.name).has_contracts
            && (!method.annotations.is_empty()
                || covers(owner)
                || self.program.ancestors(owner).into_iter().any(covers))
    }
}

/// Whether a JDK method is final, and calls nothing that a program can override.
fn is_closed(method: &MemberRef<'_>) -> bool {
    let takes_plain_values = descriptor::parameters(&method.descriptor)
        .all(|parameter| !descriptor::is_reference(parameter) || parameter == descriptor::STRING);
    match method.owner.strip_prefix("java/lang/") {
        Some("Thread") => {
            matches!(
                &*method.name,
                "currentThread" | "getName" | "getPriority" | "isDaemon" | "holdsLock"
            )
        }
        Some("String" | "Integer" | "Long" | "Double" | "Boolean" | "Character" | "Math") => {
            takes_plain_values || method.name == "equals"
        }
        _ => false,
    }
}

/// Whether the instruction after a load of `self` takes it for an object.
fn uses_as_object(file: &ClassFile<'_>, next: &Instruction<'_>) -> Result<bool> {
    Ok(match next.opcode() {
        opcode::CHECKCAST | opcode::INSTANCEOF => true,
        opcode::INVOKEVIRTUAL => file.pool.member(next.constant())?.descriptor.starts_with("()"),
        opcode::INVOKESTATIC => file.pool.member(next.constant())?.name == "holdsLock",
        _ => false,
    })
}
