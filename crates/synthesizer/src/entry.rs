//! Checks at the start of a method, which for a constructor is right after `super(…)` or `this(…)`.

use crate::method::{Arguments, Method, Point, SelfIs, variables};
use crate::simulate::Ty;
use crate::site::Occasion;
use crate::{Result, flow};
use std::collections::BTreeMap;
use threadcheck_contracts::Entry;
use threadcheck_reader::code::Instruction;
use threadcheck_reader::descriptor::OBJECT_ARRAY;
use threadcheck_reader::opcode::{GETFIELD, GOTO, NEW, PUTFIELD, TABLESWITCH};
use threadcheck_reader::opcode::{INVOKESPECIAL, POP};

impl Method<'_, '_, '_> {
    pub(crate) fn check_entry(&mut self, entry: &Entry) -> Result<()> {
        if entry.contracts.is_empty() {
            return Ok(());
        }
        let needs_arguments = entry.contracts.iter().any(|contract| contract.needs.arguments);
        let parameters = if needs_arguments {
            variables(self.summary.descriptor(), usize::from(!self.summary.is_static()))
        } else {
            Vec::new()
        };
        let declared = parameters.get(entry.arguments.clone()).unwrap_or_default();
        let mut point = Point {
            occasion: Occasion::ENTRY,
            host: self.entry_host(),
            // Before version 51, an initialiser need not be marked static.
            self_is: if entry.has_self && self.summary.name() != "<clinit>" {
                SelfIs::InSlot(0)
            } else {
                SelfIs::Absent
            },
            arguments: Arguments::Variables(declared),
            site: self.site(0),
        };
        let mut prologue = self.assembler();
        if self.summary.name() == "<init>" && self.generator.class.superclass.is_some() {
            if needs_arguments {
                // The code before the call may assign to parameters, and its frames may drop them.
                let slot = self.code.max_locals.into();
                prologue.boxed(declared).store(OBJECT_ARRAY, slot);
                self.edits.kept = vec![(slot, OBJECT_ARRAY)];
                point.arguments = Arguments::ArrayInSlot(slot);
            }
            self.check_after_super(entry, point)?;
        } else {
            entry.contracts.iter().try_for_each(|contract| {
                self.generator.call_check(&mut prologue, contract, point)
            })?;
            if let Some(offset) = self.start_of_coroutine()? {
                self.insert(offset, prologue, self.assembler());
                return Ok(());
            }
        }
        self.extend_prologue(prologue);
        Ok(())
    }

    /// Kotlin enters a suspending function again at each resumption. This is where only the first
    /// entry passes: the making of a function's continuation, or state 0 of a lambda.
    fn start_of_coroutine(&self) -> Result<Option<usize>> {
        let pool = &self.generator.file.pool;
        let is_lambda = self.summary.name() == "invokeSuspend"
            && self
                .generator
                .class
                .superclass
                .as_ref()
                .is_some_and(|name| name.ends_with("SuspendLambda"));
        if !is_lambda
            && !self
                .summary
                .descriptor()
                .ends_with("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
        {
            return Ok(None);
        }
        for [access, next, after] in self.code.instructions()?.array_windows() {
            let start = match [access, next, after].map(Instruction::opcode) {
                [GETFIELD, TABLESWITCH, _] if is_lambda => {
                    next.targets().nth(1).map(|(_, state)| state)
                }
                [PUTFIELD, GOTO, NEW]
                    if pool.class(after.constant())? == pool.member(access.constant())?.owner =>
                {
                    Some(after.offset)
                }
                _ => continue,
            };
            if pool.member(access.constant())?.name == "label" {
                return Ok(start);
            }
        }
        Ok(None)
    }

    fn check_after_super(&mut self, entry: &Entry, mut point: Point<'_>) -> Result<()> {
        let file = self.generator.file;
        let mut calls = BTreeMap::new();
        flow::follow(file, self.member, self.code, |instruction, state| {
            if instruction.opcode() == INVOKESPECIAL {
                let callee = file.pool.member(instruction.constant())?;
                if callee.name == "<init>"
                    && *state.receiver(&callee.descriptor)? == Ty::UninitializedThis
                {
                    calls.insert(instruction.offset, callee.descriptor);
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        if calls.is_empty() {
            self.generator.skip(self.summary, "the constructor never calls `super` or `this`");
        }
        let keeps_this = self.keeps_this()?;
        for (offset, signature) in calls {
            let (mut before, mut after) = (self.assembler(), self.assembler());
            if !keeps_this {
                // A copy of the receiver is initialised along with it.
                self.with_spilled(&mut before, &signature, |_, code, _| Ok(_ = code.dup()))?;
                point.self_is = SelfIs::OnStack;
            }
            entry
                .contracts
                .iter()
                .try_for_each(|contract| self.generator.call_check(&mut after, contract, point))?;
            if !keeps_this {
                after.op(POP, -1);
            }
            self.insert(offset, before, after).after_is_uncaught = true;
        }
        Ok(())
    }
}
