//! Checks at the instructions that read or write a field, or call a method.

use crate::method::{Arguments, Method, Point, SelfIs};
use crate::site::{Kind, Occasion};
use crate::{Result, Shadow, flow};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use threadcheck_contracts::{
    CallChecks, ClassPlan, Contract, FieldChecks, Lock, LockKind, Root, Use,
};
use threadcheck_reader::code::Instruction;
use threadcheck_reader::descriptor::member_name;
use threadcheck_reader::opcode::*;

/// Whether a guard is on the field's value, as opposed to the field.
pub(crate) fn is_on_value(contract: &Contract) -> bool {
    contract.guard().is_some_and(|lock| lock.root == Root::Itself)
}

/// What lies above the object on the stack, as a method's parameters.
fn above_object(access: &Instruction<'_>, field: &str) -> String {
    if access.opcode() == PUTFIELD { format!("({field})V") } else { "()V".into() }
}

/// What a method's other instructions say about its field accesses.
struct Context {
    /// In a constructor, the offsets of those on an object that may not be its own.
    on_others: Option<FxHashSet<usize>>,
    /// It reads without a `StampedLock`, and asks afterwards whether that was right.
    reads_optimistically: bool,
}

impl Method<'_, '_, '_> {
    /// Returns whether the method reads a field whose value is guarded.
    pub(crate) fn check_uses(&mut self, plan: &ClassPlan, shadows: &[Shadow]) -> Result<bool> {
        let mut reads_guarded_value = false;
        let mut context = None;
        for instruction in self.code.instructions()? {
            match instruction.opcode() {
                GETSTATIC..=INVOKEINTERFACE => match plan.uses.get(&instruction.constant()) {
                    Some(Use::Field(checks)) => {
                        reads_guarded_value |= checks.on_reads.iter().any(|own| is_on_value(own))
                            && !matches!(instruction.opcode(), PUTSTATIC | PUTFIELD);
                        if !instruction.is_call() {
                            let known = context.take().map_or_else(|| self.context(), Ok)?;
                            self.check_access(&instruction, checks, context.insert(known))?;
                        }
                    }
                    Some(Use::Call(checks)) if instruction.is_call() => {
                        self.check_call(&instruction, checks)?
                    }
                    _ => {}
                },
                INVOKEDYNAMIC => {
                    let reference = plan.references.get(&instruction.constant());
                    let first = shadows.partition_point(|s| s.offset < Some(instruction.offset));
                    let end = shadows.partition_point(|s| s.offset <= Some(instruction.offset));
                    if reference.is_some() || first < end {
                        self.redirect(&instruction, reference, &shadows[first..end])?;
                    }
                }
                _ => {}
            }
        }
        if reads_guarded_value {
            self.check_uses_of_values(plan)?;
        }
        Ok(reads_guarded_value)
    }

    fn context(&self) -> Result<Context> {
        let file = self.generator.file;
        let mut reads_optimistically = false;
        for call in self.code.instructions()?.iter().filter(|own| own.is_call()) {
            let callee = file.pool.member(call.constant())?;
            reads_optimistically |= callee.name == "tryOptimisticRead"
                || callee.name == "validate" && callee.descriptor == "(J)Z";
        }
        if self.summary.name() != "<init>" {
            return Ok(Context { on_others: None, reads_optimistically });
        }
        let mut on_others = FxHashSet::default();
        flow::follow(file, self.member, self.code, |access, state| {
            if matches!(access.opcode(), GETFIELD | PUTFIELD)
                && !state
                    .receiver(&above_object(
                        access,
                        &file.pool.member(access.constant())?.descriptor,
                    ))?
                    .is_this()
            {
                on_others.insert(access.offset);
            }
            Ok(true)
        })?;
        Ok(Context { on_others: Some(on_others), reads_optimistically })
    }

    /// Whether this is the initialiser of the class whose member has the contract.
    pub(crate) fn initialises_class_of(&self, contract: &Contract) -> bool {
        self.summary.name() == "<clinit>"
            && contract.exemption.as_ref().is_some_and(|own| own.class == self.generator.class.name)
    }

    fn check_access(
        &mut self,
        access: &Instruction<'_>,
        checks: &FieldChecks,
        context: &Context,
    ) -> Result<()> {
        let field = self.generator.file.pool.member(access.constant())?;
        let is_write = matches!(access.opcode(), PUTSTATIC | PUTFIELD);
        let is_on_own_object = access.opcode() >= GETFIELD
            && context.on_others.as_ref().is_some_and(|others| !others.contains(&access.offset));
        let is_optimistic = |contract: &Contract| {
            let is_stamped = |lock: &Lock| {
                !lock.has_owner && matches!(lock.kind, LockKind::ReadWrite | LockKind::Either)
            };
            context.reads_optimistically && !is_write && contract.guard().is_some_and(is_stamped)
        };
        let mut contracts = if is_write { &checks.on_writes } else { &checks.on_reads }.clone();
        contracts.retain(|own| {
            !is_on_value(own) && !self.initialises_class_of(own) && !is_optimistic(own)
        });
        if contracts.is_empty() || is_on_own_object {
            return Ok(());
        }
        let has_object = access.opcode() >= GETFIELD;
        let target = member_name(&field.owner, &field.name, &field.descriptor);
        let occasion = Occasion {
            kind: if is_write { Kind::Write } else { Kind::Read },
            target: &target,
            skips_null: has_object,
        };
        self.check_access_below(
            access,
            &above_object(access, &field.descriptor),
            occasion,
            &contracts,
        )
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

    pub(crate) fn check_call(&mut self, call: &Instruction<'_>, checks: &CallChecks) -> Result<()> {
        let contracts = || checks.always.iter().chain(&checks.for_unchecked);
        if call.opcode() != INVOKEINTERFACE && checks.always.is_empty() {
            return Ok(());
        }
        let callee = self.generator.file.pool.member(call.constant())?;
        let is_new = callee.name == "<init>";
        let target = member_name(&callee.owner, &callee.name, &callee.descriptor);
        // The receiver's class tells the runtime whether an override repeats this call's report.
        let has_self = match call.opcode() {
            INVOKESTATIC => false,
            INVOKESPECIAL => contracts().any(|c| c.needs.reads_self || c.exemption.is_some()),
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
                arguments: Arguments::Variables(
                    spilled.get(checks.arguments.clone()).unwrap_or_default(),
                ),
                ..point
            };
            this.generator.call_checks(code, checks, point)
        };
        let (mut before, mut after) = (self.assembler(), self.assembler());
        if has_self && is_new {
            // The object can be passed on only once it is initialised.
            let spilled = self
                .with_spilled(&mut before, &callee.descriptor, |_, code, _| Ok(_ = code.dup()))?;
            check(self, &mut after, &spilled)?;
            after.op(POP, -1);
        } else {
            let spills = has_self || contracts().any(|contract| contract.needs.arguments);
            self.with_spilled(&mut before, if spills { &callee.descriptor } else { "()V" }, check)?;
        }
        self.insert(call.offset, before, after);
        Ok(())
    }
}
