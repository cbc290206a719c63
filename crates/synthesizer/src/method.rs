//! Gathers the insertions for one of the user's methods, and relocates it.

use crate::assembler::Assembler;
use crate::generator::{Generator, Helper, Host};
use crate::simulate::{State, Ty};
use crate::site::{self, Occasion};
use crate::{Edits, Insertion, Result, Shadow, frames, relocate};
use std::ops::Range;
use threadcheck_contracts::{Building, CallChecks, ClassPlan, Contract, Entry, Use};
use threadcheck_reader::class::{Flags, Member};
use threadcheck_reader::code::{Code, Instruction};
use threadcheck_reader::opcode::{GETSTATIC, INVOKEDYNAMIC};
use threadcheck_reader::{MemberSummary, descriptor};

/// Values in local variables: each one's descriptor and slot.
pub(crate) type Variables<'v> = Vec<(&'v str, usize)>;

pub(crate) fn variables(signature: &str, mut slot: usize) -> Variables<'_> {
    let place = |field| {
        slot += usize::from(descriptor::slots(field));
        (field, slot - usize::from(descriptor::slots(field)))
    };
    descriptor::parameters(signature).map(place).collect()
}

/// Where a check finds `self`.
#[derive(Clone, Copy)]
pub(crate) enum SelfIs {
    Absent,
    InSlot(usize),
    /// On top of the stack, where it stays.
    OnStack,
}

/// Where a check finds `args`.
#[derive(Clone, Copy)]
pub(crate) enum Arguments<'v> {
    Variables(&'v [(&'v str, usize)]),
    ArrayInSlot(usize),
}

/// One call of a check, apart from its contract.
#[derive(Clone, Copy)]
pub(crate) struct Point<'p> {
    pub(crate) occasion: Occasion<'p>,
    pub(crate) host: Host,
    pub(crate) self_is: SelfIs,
    pub(crate) arguments: Arguments<'p>,
    /// The pool index of the site's string.
    pub(crate) site: u16,
}

impl<'g> Generator<'g, '_> {
    pub(crate) fn call_check(
        &mut self,
        code: &mut Assembler<'g>,
        contract: &Contract,
        point: Point<'_>,
    ) -> Result<()> {
        self.count_check(point.site, &contract.label, point.occasion);
        let helper = self.check(contract, point.occasion, point.host)?;
        Self::call_helper(code, helper, contract, point);
        Ok(())
    }

    /// Those that are only for a receiver without checks seldom run, and are not counted.
    pub(crate) fn call_checks(
        &mut self,
        code: &mut Assembler<'g>,
        checks: &CallChecks,
        point: Point<'_>,
    ) -> Result<()> {
        checks.always.iter().try_for_each(|contract| self.call_check(code, contract, point))?;
        for contract in &checks.for_unchecked {
            let check = self.check(contract, point.occasion, point.host)?;
            Self::call_helper(code, self.check_if_unchecked(contract, check)?, contract, point);
        }
        Ok(())
    }

    fn call_helper(
        code: &mut Assembler<'g>,
        helper: Helper,
        contract: &Contract,
        point: Point<'_>,
    ) {
        if let SelfIs::OnStack = point.self_is {
            code.dup();
        }
        point.host.receiver(code);
        match point.self_is {
            SelfIs::Absent => _ = code.null(),
            SelfIs::InSlot(slot) => _ = code.object(slot),
            SelfIs::OnStack if point.host == Host::Instance => _ = code.swap(),
            SelfIs::OnStack => {}
        }
        match point.arguments {
            _ if !contract.needs.arguments => {}
            Arguments::Variables(variables) => _ = code.boxed(variables),
            Arguments::ArrayInSlot(slot) => _ = code.object(slot),
        }
        helper.call(code.constant(point.site));
    }
}

pub(crate) struct Method<'m, 'g, 'a> {
    pub(crate) generator: &'m mut Generator<'g, 'a>,
    pub(crate) member: &'g Member<'a>,
    pub(crate) summary: &'g MemberSummary,
    pub(crate) code: &'m Code<'a>,
    pub(crate) edits: Edits,
    pub(crate) building: Building,
    keeps_this: Option<bool>,
}

/// The span of the method's `Code` and its new data, if it gets any check.
pub(crate) fn rewrite(
    generator: &mut Generator<'_, '_>,
    index: usize,
    entry: &Entry,
    plan: &ClassPlan,
    shadows: &[Shadow],
) -> Result<Option<(Range<usize>, Vec<u8>)>> {
    let no_checks = ClassPlan::default();
    let (outer, plan) = (plan.outer.as_ref(), if entry.is_suppressed { &no_checks } else { plan });
    let has_uses = !plan.uses.is_empty() || !plan.references.is_empty();
    let builds = entry.building != Building::Nothing || outer.is_some();
    if entry.contracts.is_empty() && !has_uses && shadows.is_empty() && !builds {
        return Ok(None);
    }
    let (file, summary) = (generator.file, &generator.class.methods[index]);
    let member = &file.methods[index];
    let Some(code) = file.code(member)? else { return Ok(None) };
    let mut method = Method { building: entry.building, ..Method::new(generator, index, &code) };
    if let Some(why) = method.obstacle() {
        let is_use = |index| match plan.uses.get(&index) {
            Some(Use::Call(checks)) => !checks.always.is_empty(),
            other => other.is_some() || plan.references.contains_key(&index),
        };
        let names_member = |i: &&Instruction<'_>| (GETSTATIC..=INVOKEDYNAMIC).contains(&i.opcode());
        // Only the copies of a private inline function run, and those are checked where they stand.
        let can_run = !summary.is_inlined || !summary.flags.any(Flags::PRIVATE);
        if !entry.contracts.is_empty()
            || !shadows.is_empty()
            || can_run
                && code.instructions()?.iter().filter(names_member).any(|i| is_use(i.constant()))
        {
            method.generator.skip(summary, why);
        }
        return Ok(None);
    }
    method.check_entry(entry)?;
    method.weave_execution(&shadows[..shadows.partition_point(|own| own.offset.is_none())])?;
    let mut reads_guarded_value = false;
    if has_uses || !shadows.is_empty() {
        reads_guarded_value = method.check_uses(plan, shadows)?;
        method.weave(shadows)?;
    }
    outer.into_iter().for_each(|field| method.keep_outer(field));
    method.track(&plan.makers, reads_guarded_value)?;
    let Edits { prologue, at, on_throw, .. } = &method.edits;
    if prologue.is_empty() && at.is_empty() && on_throw.is_empty() {
        return Ok(None);
    }
    Ok(Some((
        code.attribute.span(),
        relocate(file, member, &code, &method.edits, method.generator.pool)?,
    )))
}

impl<'m, 'g, 'a> Method<'m, 'g, 'a> {
    pub(crate) fn new(
        generator: &'m mut Generator<'g, 'a>,
        index: usize,
        code: &'m Code<'a>,
    ) -> Self {
        Self {
            member: &generator.file.methods[index],
            summary: &generator.class.methods[index],
            generator,
            code,
            edits: Edits::default(),
            building: Building::Nothing,
            keeps_this: None,
        }
    }

    /// Why this method cannot call a helper.
    fn obstacle(&self) -> Option<&'static str> {
        let is_old_interface =
            self.generator.class.is_interface() && self.generator.file.major < 52;
        let old =
            is_old_interface.then_some("an interface from before Java 8 can hold no helper method");
        old.or(self.summary.is_inlined.then_some(
            "Kotlin copies an inline function into its callers; use a function that is not inline",
        ))
    }

    pub(crate) fn assembler(&self) -> Assembler<'g> {
        Assembler::new(self.generator.pool)
    }

    pub(crate) fn site(&self, offset: usize) -> u16 {
        let line = if offset == 0 {
            self.summary.line
        } else {
            self.generator.file.line_at(self.code, offset)
        };
        self.generator.pool.string(&site::place(self.summary, line))
    }

    /// The host for a check on entry, where slot 0 is sure to be `this`.
    pub(crate) fn entry_host(&self) -> Host {
        let is_instance = !self.summary.is_static()
            && self.summary.name() != "<init>"
            && self.summary.name() != "<clinit>";
        if is_instance && self.generator.has_initialiser { Host::Instance } else { Host::Static }
    }

    pub(crate) fn host(&mut self) -> Result<Host> {
        Ok(if self.entry_host() == Host::Instance && self.keeps_this()? {
            Host::Instance
        } else {
            Host::Static
        })
    }

    /// Whether slot 0 holds `this` throughout: nothing overwrites it, and no frame drops it.
    pub(crate) fn keeps_this(&mut self) -> Result<bool> {
        if let Some(known) = self.keeps_this {
            return Ok(known);
        }
        let file = self.generator.file;
        let overwrites = self
            .code
            .instructions()?
            .iter()
            .any(|i| i.local().is_some_and(|l| l.is_store && l.slot == 0));
        let holds_this = |(_, state): &(usize, State<'_>)| match state.locals.first() {
            Some(Ty::Object(class, _)) => *class == self.generator.class.name,
            first => first == Some(&Ty::UninitializedThis),
        };
        let table = if file.major < 50 { Vec::new() } else { frames::read(self.code, &file.pool)? };
        let in_frames = table.is_empty()
            || frames::expand(table, &State::at_entry(file, self.member)?, &file.pool)?
                .iter()
                .all(holds_this);
        Ok(*self.keeps_this.insert(!overwrites && in_frames))
    }

    /// Moves the arguments of a call from the stack to new locals, runs `between`, and puts them back.
    pub(crate) fn with_spilled<'s>(
        &mut self,
        code: &mut Assembler<'g>,
        signature: &'s str,
        between: impl FnOnce(&mut Self, &mut Assembler<'g>, &Variables<'s>) -> Result<()>,
    ) -> Result<Variables<'s>> {
        let past = |&(slot, field): &(usize, &str)| slot + usize::from(descriptor::slots(field));
        let first = self.edits.kept.last().map_or(self.code.max_locals.into(), past);
        let spilled = variables(signature, first);
        spilled.iter().rev().for_each(|&(field, slot)| _ = code.store(field, slot));
        between(self, code, &spilled)?;
        spilled.iter().for_each(|&(field, slot)| _ = code.load(field, slot));
        Ok(spilled)
    }

    /// Adds to the code that runs on entry.
    pub(crate) fn extend_prologue(&mut self, code: Assembler<'_>) {
        self.edits.locals = self.edits.locals.max(code.locals);
        self.edits.prologue_stack = self.edits.prologue_stack.max(code.max_stack());
        self.edits.prologue.extend(code.code);
    }

    pub(crate) fn insert(
        &mut self,
        offset: usize,
        before: Assembler<'_>,
        after: Assembler<'_>,
    ) -> &mut Insertion {
        self.edits.locals = self.edits.locals.max(before.locals).max(after.locals);
        let insertion = self.edits.at.entry(offset).or_default();
        // Each earlier insertion here may have left one copy of the receiver on the stack.
        let earlier = usize::from(!insertion.after.is_empty());
        self.edits.extra_stack =
            self.edits.extra_stack.max(earlier + before.max_stack().max(1 + after.max_stack()));
        insertion.before.extend(before.code);
        insertion.after.extend(after.code);
        insertion
    }
}
