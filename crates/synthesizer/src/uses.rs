//! Checks at the instructions that read or write a field, or call a method.

use crate::method::{Arguments, Method, Point, SelfIs};
use crate::site::{Kind, Occasion};
use crate::{Result, Shadow};
use std::ops::Range;
use std::sync::Arc;
use threadcheck_contracts::{ClassPlan, Contract, Guard, Root, Use};
use threadcheck_reader::code::Instruction;
use threadcheck_reader::descriptor::member_name;
use threadcheck_reader::opcode::*;

/// Whether a guard is on the field's value, as opposed to the field.
pub(crate) fn is_on_value(contract: &Contract) -> bool {
    contract.guard().is_some_and(|lock| lock.root == Root::Itself)
}

impl Method<'_, '_, '_> {
    pub(crate) fn check_uses(&mut self, plan: &ClassPlan, shadows: &[Shadow]) -> Result<()> {
        let mut reads_guarded_value = false;
        for instruction in self.code.instructions()? {
            match instruction.opcode() {
                GETSTATIC..=INVOKEINTERFACE => match plan.uses.get(&instruction.constant()) {
                    Some(Use::Field(guard)) => {
                        reads_guarded_value |=
                            guard.contracts.iter().any(|contract| is_on_value(contract));
                        if !instruction.is_call() {
                            self.check_access(&instruction, guard)?;
                        }
                    }
                    Some(Use::Call(contracts, declared)) if instruction.is_call() => {
                        self.check_call(&instruction, contracts, declared.clone())?
                    }
                    _ => {}
                },
                INVOKEDYNAMIC => {
                    let reference = plan.references.get(&instruction.constant());
                    let first = shadows.partition_point(|s| s.offset < instruction.offset);
                    let end = shadows.partition_point(|s| s.offset <= instruction.offset);
                    if reference.is_some() || first < end {
                        self.redirect(&instruction, reference, &shadows[first..end])?;
                    }
                }
                _ => {}
            }
        }
        if reads_guarded_value { self.check_uses_of_values(plan) } else { Ok(()) }
    }

    /// The runtime would find this method on the stack, and exempt it.
    pub(crate) fn is_exempt(&self, contract: &Contract) -> bool {
        self.summary.name().starts_with('<')
            && contract.guard().and_then(|lock| lock.exempt.as_ref())
                == Some(&self.generator.class.name)
    }

    fn check_access(&mut self, access: &Instruction<'_>, guard: &Guard) -> Result<()> {
        let field = self.generator.file.pool.member(access.constant())?;
        let is_write = matches!(access.opcode(), PUTSTATIC | PUTFIELD);
        // A constructor may write its class's fields before `this` can be passed anywhere.
        let is_early = access.opcode() == PUTFIELD
            && self.summary.name() == "<init>"
            && field.owner == self.generator.class.name;
        let contracts: Vec<_> = guard
            .contracts
            .iter()
            .filter(|c| !is_on_value(c) && !self.is_exempt(c))
            .cloned()
            .collect();
        if contracts.is_empty() || is_early || !is_write && !guard.checks_reads {
            return Ok(());
        }
        let has_object = access.opcode() >= GETFIELD;
        let target = member_name(&field.owner, &field.name, &field.descriptor);
        let occasion = Occasion {
            kind: if is_write { Kind::Write } else { Kind::Read },
            target: &target,
            skips_null: has_object,
        };
        let above = if access.opcode() == PUTFIELD {
            format!("({})V", field.descriptor)
        } else {
            "()V".into()
        };
        self.check_access_below(access, &above, occasion, &contracts)
    }

    /// The object, if the occasion has one, lies on the stack below values with the types of `above`'s parameters.
    pub(crate) fn check_access_below(
        &mut self,
        access: &Instruction<'_>,
        above: &str,
        occasion: Occasion<'_>,
        contracts: &[Arc<Contract>],
    ) -> Result<()> {
        let point = Point {
            occasion,
            host: self.host()?,
            self_is: if occasion.skips_null { SelfIs::OnStack } else { SelfIs::Absent },
            arguments: Arguments::Variables(&[]),
            site: self.site(access.offset),
        };
        let mut before = self.assembler();
        self.with_spilled(&mut before, above, |this, code, _| {
            contracts
                .iter()
                .try_for_each(|contract| this.generator.call_check(code, contract, point))
        })?;
        self.insert(access.offset, before, self.assembler());
        Ok(())
    }

    pub(crate) fn check_call(
        &mut self,
        call: &Instruction<'_>,
        contracts: &[Arc<Contract>],
        declared: Range<usize>,
    ) -> Result<()> {
        let callee = self.generator.file.pool.member(call.constant())?;
        let is_new = callee.name == "<init>";
        let target = member_name(&callee.owner, &callee.name, &callee.descriptor);
        // The receiver's class tells the runtime whether an override repeats this call's report.
        let has_self = match call.opcode() {
            INVOKESTATIC => false,
            INVOKESPECIAL => contracts.iter().any(|c| c.needs.reads_self || c.guard().is_some()),
            _ => true,
        };
        let point = Point {
            occasion: Occasion {
                kind: Kind::Call,
                target: &target,
                skips_null: has_self && !is_new,
            },
            host: self.host()?,
            self_is: if has_self { SelfIs::OnStack } else { SelfIs::Absent },
            arguments: Arguments::Variables(&[]),
            site: self.site(call.offset),
        };
        let check = |this: &mut Self, code: &mut _, spilled: &Vec<(&str, usize)>| {
            let point = Point {
                arguments: Arguments::Variables(spilled.get(declared.clone()).unwrap_or_default()),
                ..point
            };
            contracts
                .iter()
                .try_for_each(|contract| this.generator.call_check(code, contract, point))
        };
        let (mut before, mut after) = (self.assembler(), self.assembler());
        if has_self && is_new {
            // The object can be passed on only once it is initialised.
            let spilled = self
                .with_spilled(&mut before, &callee.descriptor, |_, code, _| Ok(_ = code.dup()))?;
            check(self, &mut after, &spilled)?;
            after.op(POP, -1);
        } else {
            let spills = has_self || contracts.iter().any(|contract| contract.needs.arguments);
            self.with_spilled(&mut before, if spills { &callee.descriptor } else { "()V" }, check)?;
        }
        self.insert(call.offset, before, after);
        Ok(())
    }
}
