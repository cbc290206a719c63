//! The events of an instruction that reads or writes a field or an element.

use crate::Role;
use crate::fields::{Field, Meaning, is_open};
use crate::hook::Hooks;
use crate::method::{Checks, Method};
use crate::pruning::{Candidate, Kind};
use crate::sites::{self, Member};
use threadcheck_flow::jdk::is_value;
use threadcheck_reader::class::Flags;
use threadcheck_reader::operation::{Element, Operation, Type};
use threadcheck_reader::{Origin, Result, descriptor};
use threadcheck_synthesizer::{ProbeMoment as Moment, Source};

impl<'c> Method<'_, 'c, '_> {
    pub(crate) fn field(
        &mut self,
        at: usize,
        index: u16,
        is_static: bool,
        is_write: bool,
    ) -> Result<()> {
        let class = self.class;
        if !class.detectors.races || class.is_silent {
            return Ok(());
        }
        let field = class.field_at(index)?;
        let Some(field) = field.filter(|field| field.member.is_static() == is_static) else {
            return Ok(());
        };
        let is_reference = descriptor::is_reference(field.member.descriptor());
        let synchronises = match field.meaning {
            Meaning::Volatile => true,
            Meaning::Accepted => is_reference,
            Meaning::Plain => self.has_fence || class.is_relaxed && is_reference,
            Meaning::Nothing => false,
        };
        let is_checked = field.meaning == Meaning::Plain
            && matches!(self.checks, Checks::All | Checks::Fields)
            && (is_write || !self.validates)
            && (class.role == Role::Own
                || is_open(field.member) && field.class.origin != Origin::Jdk);
        if synchronises && is_write && !is_static && self.summary.name() == "<init>" {
            self.candidates.push(Candidate { at, kind: Kind::Release(index, field) });
        } else if synchronises {
            self.synchronise(at, index, field, is_write)?;
        } else if is_checked {
            self.candidates.push(Candidate { at, kind: Kind::Field(index, field, is_write) });
        } else if is_static && !is_write && self.may_show_initialiser(field) {
            self.candidates.push(Candidate { at, kind: Kind::Initialised(index, field) });
        }
        if synchronises && is_write {
            self.releases.push(at);
        }
        Ok(())
    }

    /// Whether reading this static field can lead to what another thread's initialiser has written.
    fn may_show_initialiser(&self, field: Field<'_>) -> bool {
        let is_seen = std::ptr::eq(field.class, self.class.summary)
            && (self.uses_class_on_entry || self.summary.name() == "<clinit>");
        let of = field.member.descriptor();
        matches!(self.class.role, Role::Own | Role::Library)
            && field.class.origin != Origin::Jdk
            && !field.member.flags.any(Flags::SYNTHETIC)
            && descriptor::is_reference(of)
            && !descriptor::class_of(of).is_some_and(is_value)
            && !is_seen
    }

    pub(crate) fn field_site(
        &self,
        at: usize,
        index: u16,
        field: Field<'_>,
        is_write: bool,
    ) -> Result<Source> {
        let owner = self.class.file.pool.member(index)?.owner;
        let (declaring, name) = (&field.class.name, field.member.name());
        let member = Member { owner: &owner, declaring, name, position: field.position };
        let flags = if is_write { sites::WRITES } else { 0 }
            | if field.member.is_static() { sites::IS_STATIC } else { 0 };
        Ok(Source::Number(self.site(self.offset(at), flags, member)))
    }

    /// A release is told before it happens, and an acquire after, so that no order is missed.
    pub(crate) fn synchronise(
        &mut self,
        at: usize,
        index: u16,
        field: Field<'_>,
        is_write: bool,
    ) -> Result<()> {
        let site = self.field_site(at, index, field, is_write)?;
        let offset = self.offset(at);
        let moment = if is_write { Moment::Before(offset) } else { Moment::After(offset) };
        match (field.member.is_static(), is_write) {
            (true, true) => self.add(Hooks::Sync, moment, "writesStatic", &[site]),
            (true, false) => self.add(Hooks::Sync, moment, "readStatic", &[site]),
            (false, true) => {
                self.add(Hooks::Sync, moment, "writesField", &[Source::Operand(0), site])
            }
            (false, false) => {
                self.add(Hooks::Sync, moment, "readField", &[Source::Operand(0), site])
            }
        }
        Ok(())
    }

    pub(crate) fn element(&mut self, at: usize, element: Element, is_write: bool) {
        let class = self.class;
        if !class.detectors.races {
            return;
        }
        let (offset, operands) = (self.offset(at), [Source::Operand(0), Source::Operand(1)]);
        if (class.is_relaxed || self.has_fence) && element == Element::Plain(Type::Reference) {
            match is_write {
                true => self.add(Hooks::Sync, Moment::Before(offset), "writesElement", &operands),
                false => self.add(Hooks::Sync, Moment::After(offset), "readElement", &operands),
            }
        } else if self.checks == Checks::All
            && !self.has_fence
            && (is_write || !self.validates)
            && self.may_have_own_array()
        {
            self.candidates.push(Candidate { at, kind: Kind::Element(is_write) });
        }
    }

    /// A library is checked only for the arrays that are passed to its public methods.
    fn may_have_own_array(&self) -> bool {
        self.class.role == Role::Own
            || self.summary.flags.any(Flags::PUBLIC)
                && descriptor::parameters(self.summary.descriptor()).any(|of| of.starts_with('['))
    }

    /// The plain accesses of a method that has a fence count as volatile. If it does more than wrap
    /// one such access, its fences are ordered with all others too.
    pub(crate) fn find_fences(&mut self) -> Result<()> {
        let detectors = self.class.detectors;
        if self.class.role == Role::Jdk || !detectors.races && !detectors.schedules {
            return Ok(());
        }
        let mut fences = Vec::new();
        let mut others = 0;
        for (at, operation) in self.operations.iter().enumerate() {
            match *operation {
                Operation::Invoke(_, index) => {
                    let callee = self.class.callee(index)?;
                    self.validates |= callee.validates;
                    match callee.fence {
                        Some(fence) => fences.push((self.offset(at), fence)),
                        None => others += 2,
                    }
                }
                Operation::Field { is_static: false, .. } => others += 1,
                _ => {}
            }
        }
        self.has_fence = !fences.is_empty();
        for (offset, fence) in fences.into_iter().filter(|_| others != 1) {
            if fence.releases {
                self.add(Hooks::Sync, Moment::Before(offset), "releaseFence", &[]);
            }
            if fence.acquires {
                self.add(Hooks::Sync, Moment::After(offset), "acquireFence", &[]);
            }
        }
        Ok(())
    }
}
