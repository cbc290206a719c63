//! Checks where a member is used: guarded fields, and methods that cannot hold their own checks.

use crate::config::OnFields;
use crate::merging::{contains, merge};
use crate::plan::Subject;
use crate::{Applied, CallChecks, ClassPlan, FieldChecks, Planner, Root, Use};
use std::sync::PoisonError;
use threadcheck_flow::ir::{Op, Value};
use threadcheck_flow::lower;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberRef, MemberSummary, Origin, Result};
use threadcheck_reader::{descriptor, inserted_checks, undo};

impl<'p> Planner<'p> {
    pub(crate) fn plan_uses(
        &self,
        file: &ClassFile<'_>,
        class: &ClassSummary,
        plan: &mut ClassPlan,
    ) -> Result<()> {
        // By the pool index of a class. A class file names many members of few classes.
        let mut is_checked = vec![None; file.pool_count.into()];
        for (index, owner) in file.pool.members() {
            let name = file.pool.class(owner)?;
            let known = &mut is_checked[usize::from(owner)];
            if *known.get_or_insert_with(|| self.mark_of(&name).checked_at_uses) {
                let member = file.pool.member(index)?;
                let checks = if !member.descriptor.starts_with('(') {
                    self.field_use(&member, class, plan)
                } else if let Some(field) = self.read_by_accessor(&member) {
                    self.field_use(&field, class, plan)
                } else {
                    self.call(&member)
                };
                plan.uses.extend(checks.map(|checks| (index, checks)));
            }
        }
        Ok(())
    }

    /// Whether the class names a method that has rules, and may check them itself.
    pub(crate) fn calls_method_with_rules(
        &self,
        file: &ClassFile<'_>,
        class: &ClassSummary,
    ) -> Result<bool> {
        for (index, _) in file.pool.members() {
            let MemberRef { owner, name, descriptor, .. } = file.pool.member(index)?;
            let is_declared_here =
                owner == class.name && class.method_index(&name, &descriptor).is_some();
            if !is_declared_here && !self.of_method_through(&owner, &name, &descriptor).is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The contracts of the method that a reference resolves to.
    pub(crate) fn of_method(&self, owner: &str, name: &str, descriptor: &str) -> Vec<Applied> {
        if !self.mark_of(owner).has_contracts {
            return Vec::new();
        }
        let found = self.program.resolve_method(owner, name, descriptor);
        found.map(|(class, index)| self.table(class).methods[index].clone()).unwrap_or_default()
    }

    /// Those, and the contracts that `owner` adds by bringing the method together with interfaces.
    pub(crate) fn of_method_through(
        &self,
        owner: &str,
        name: &str,
        descriptor: &str,
    ) -> Vec<Applied> {
        let mut all = self.of_method(owner, name, descriptor);
        if self.mark_of(owner).has_contracts
            && let Some(class) =
                self.program.class(owner).filter(|c| c.method_index(name, descriptor).is_none())
        {
            merge(&mut all, self.inherited(class, name, descriptor));
        }
        all
    }

    fn field_use(
        &self,
        field: &MemberRef<'_>,
        user: &ClassSummary,
        plan: &ClassPlan,
    ) -> Option<Use> {
        let position = |class: &ClassSummary| {
            class.fields.iter().position(|f| f.is(&field.name, &field.descriptor))
        };
        // In a multi-release jar, the class at hand may not be the one that its name finds.
        let (class, index, applied) = match position(user).filter(|_| field.owner == user.name) {
            Some(index) => (user, index, &plan.fields[index]),
            None => {
                let (class, index) = self.program.resolve_field(
                    &field.owner,
                    &field.name,
                    Some(&field.descriptor),
                )?;
                (class, index, &self.table(class).fields[index])
            }
        };
        self.field_checks(class, index, applied).map(Use::Field)
    }

    /// What an access of this field has to satisfy.
    pub fn required_of_field(
        &self,
        owner: &str,
        name: &str,
        descriptor: &str,
    ) -> Option<FieldChecks> {
        if !self.mark_of(owner).checked_at_uses {
            return None;
        }
        let (class, index) = self.program.resolve_field(owner, name, Some(descriptor))?;
        self.field_checks(class, index, &self.table(class).fields[index])
    }

    fn field_checks(
        &self,
        class: &ClassSummary,
        index: usize,
        applied: &[Applied],
    ) -> Option<FieldChecks> {
        let member = &class.fields[index];
        if applied.is_empty() || self.is_suppressed(class, member) {
            return None;
        }
        self.note_callee(class, member, applied);
        let checks_reads =
            self.config.guard_volatile_reads != Some(false) || !member.flags.any(Flags::VOLATILE);
        let is_on_reads = |own: &&Applied| {
            let on_fields = own.family.as_ref().and_then(|family| family.on_fields);
            let is_on_value = own.contract.guard().is_some_and(|lock| lock.root == Root::Itself);
            is_on_value || checks_reads && on_fields != Some(OnFields::Writes)
        };
        let checkable = |all: Vec<&Applied>| {
            let (guards, others): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|own| own.contract.guard().is_some());
            let selfless = member.is_static().then_some("a static field");
            let subject =
                Subject { descriptor: "()V", arguments: 0..0, selfless, hides_self: false };
            let others = self.checkable(others, &subject, class, || class.describe(member));
            guards.into_iter().map(|own| own.contract.clone()).chain(others).collect()
        };
        Some(FieldChecks {
            on_reads: checkable(applied.iter().filter(is_on_reads).collect()),
            on_writes: checkable(applied.iter().collect()),
        })
    }

    /// Before Java 11, a nested class reads a private field by calling a method that javac adds.
    fn read_by_accessor(&self, callee: &MemberRef<'_>) -> Option<MemberRef<'p>> {
        if !callee.name.starts_with("access$") {
            return None;
        }
        let (class, index) =
            self.program.resolve_method(&callee.owner, &callee.name, &callee.descriptor)?;
        let body = self.program.inspect(&class.name, |file| {
            let original = undo::original(file)?;
            let file = ClassFile::parse(original.as_deref().unwrap_or(file.bytes))?;
            lower(self.program, &file, &[], &file.methods[index])
        })??;
        let ops: Vec<_> = body.statements.iter().map(|statement| &statement.op).collect();
        let field = match ops[..] {
            [Op::Load { .. }, Op::Field { field, .. }, Op::Return(Some(Value::Object(_)))]
            | [Op::Static { field, .. }, Op::Return(Some(Value::Object(_)))] => field,
            _ => return None,
        };
        let [owner, name, descriptor] =
            [field.owner, field.name, field.descriptor].map(|id| self.program.name(id).into());
        Some(MemberRef { owner, name, descriptor, in_interface: false })
    }

    fn call(&self, callee: &MemberRef<'_>) -> Option<Use> {
        let (class, index) =
            self.program.resolve_method(&callee.owner, &callee.name, &callee.descriptor)?;
        let method = &class.methods[index];
        let checks_itself = class.origin == Origin::Input
            && !method.flags.any(Flags::NATIVE)
            && !self.config.also_at_calls;
        let may_lack_checks = method.is_virtual() && self.mark_of(&callee.owner).has_abstract_rules;
        if checks_itself && !may_lack_checks || self.is_suppressed(class, method) {
            return None;
        }
        let own = &self.table(class).methods[index];
        let mut applied = if method.is_virtual() {
            self.of_method_through(&callee.owner, &callee.name, method.descriptor())
        } else {
            own.clone()
        };
        let mut for_unchecked = Vec::new();
        if checks_itself {
            // No implementation has a rule that is not inherited, and an inherited one lacks an interface's.
            let is_abstract = method.flags.any(Flags::ABSTRACT);
            let is_lacking = |rule: &Applied| {
                if is_abstract {
                    !rule.is_inherited()
                } else {
                    !class.is_interface() && !contains(own, rule)
                }
            };
            (applied, for_unchecked) = applied.into_iter().partition(is_lacking);
            for_unchecked.retain(|_| callee.in_interface);
        }
        if class.rewritten && class.origin != Origin::Input {
            let read = || self.program.inspect(&class.name, inserted_checks).unwrap_or_default();
            let inserted = self
                .inserted
                .get(&class.name)
                .unwrap_or_else(|| self.inserted.insert(class.name.clone(), read()));
            let own = inserted.iter().filter(|check| {
                check.kind == "entry" && method.is(&check.method, &check.descriptor)
            });
            applied
                .retain(|applied| own.clone().all(|check| check.id != Some(applied.contract.id)));
        }
        self.note_callee(class, method, &applied);
        let [always, for_unchecked] = [applied, for_unchecked].map(|all| {
            self.checkable(&all, &Subject::method(method), class, || class.describe(method))
        });
        let arguments = if method.descriptor() == callee.descriptor {
            method.declared_parameters()
        } else {
            0..descriptor::parameters(&callee.descriptor).count()
        };
        let has_checks = !always.is_empty() || !for_unchecked.is_empty();
        has_checks.then_some(Use::Call(CallChecks { always, for_unchecked, arguments }))
    }

    fn note_callee(&self, class: &ClassSummary, member: &MemberSummary, applied: &[Applied]) {
        if class.origin != Origin::Input && !applied.is_empty() {
            let index = class.method_index(member.name(), member.descriptor());
            let own = index.map_or(applied, |index| &self.table(class).methods[index]);
            let key = (class.name.clone(), member.name().into(), member.descriptor().into());
            self.callees
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(key)
                .or_insert_with(|| own.to_vec());
        }
    }
}
