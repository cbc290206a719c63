//! The events of a call.

use crate::Role;
use crate::class::Class;
use crate::hook::Hooks;
use crate::method::{Checks, Method};
use crate::pruning::{Candidate, Kind};
use crate::sites::Member;
use crate::table::{Code, Row};
use threadcheck_reader::operation::Invoke;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{MemberRef, Result};
use threadcheck_synthesizer::{ProbeMoment as Moment, Source};

const OLD_UNSAFE: &str = "sun/misc/Unsafe";
const UNSAFE: &str = "jdk/internal/misc/Unsafe";

#[derive(Clone, Copy)]
pub(crate) struct Fence {
    pub(crate) acquires: bool,
    pub(crate) releases: bool,
}

/// What a call means, wherever in a class it stands.
#[derive(Clone, Copy)]
pub(crate) struct Callee {
    pub(crate) row: Option<&'static Row>,
    pub(crate) fence: Option<Fence>,
    /// Whether it is `Object.clone`, which copies the race detector's fields too.
    is_clone: bool,
    /// Whether it says that the method's reads may have been optimistic.
    pub(crate) validates: bool,
    is_marked_as_blocking: bool,
}

fn fence(callee: &MemberRef<'_>) -> Option<Fence> {
    let (acquires, releases) = match &*callee.name {
        "fullFence" => (true, true),
        "acquireFence" | "loadFence" | "loadLoadFence" => (true, false),
        "releaseFence" | "storeFence" | "storeStoreFence" => (false, true),
        _ => return None,
    };
    let owners = ["java/lang/invoke/VarHandle", OLD_UNSAFE, UNSAFE];
    owners.contains(&&*callee.owner).then_some(Fence { acquires, releases })
}

impl Class<'_, '_> {
    pub(crate) fn callee(&self, index: u16) -> Result<Callee> {
        if let Some(&known) = self.callees.borrow().get(&index) {
            return Ok(known);
        }
        let callee = self.file.pool.member(index)?;
        let resolve = || self.program.resolve_method(&callee.owner, "clone", &callee.descriptor);
        let found = Callee {
            row: self.table.call.iter().find(|row| self.row_fits(row, &callee)),
            fence: fence(&callee),
            validates: callee.name == "validate" && callee.owner.ends_with("/locks/StampedLock"),
            is_clone: callee.name == "clone"
                && !callee.owner.starts_with('[')
                && resolve().is_some_and(|(class, _)| class.superclass.is_none()),
            is_marked_as_blocking: self.detectors.blocking
                && self.role == Role::Own
                && self.is_marked_as_blocking(&callee),
        };
        self.callees.borrow_mut().insert(index, found);
        Ok(found)
    }

    fn row_fits(&self, row: &Row, callee: &MemberRef<'_>) -> bool {
        let is_for_role = match row.from {
            Code::Any => true,
            Code::Program => self.role != Role::Jdk,
            Code::Own | Code::OwnShared | Code::OwnLoop => self.role == Role::Own,
        };
        let is_subtype = || {
            let lineage = self.program.lineage_of(&callee.owner);
            lineage.iter().any(|class| row.classes.has_supertype(&class.name))
        };
        let is_forwarded = || callee.owner == OLD_UNSAFE && self.program.class(UNSAFE).is_some();
        is_for_role
            && (row.classes.has_subtypes() || row.classes.has(&callee.owner))
            && row.has_method(&callee.name, &callee.descriptor)
            && !row.except.has(&callee.owner)
            && !row.except_within.has(self.name())
            && (row.within.is_empty() || row.within.has(self.name()))
            && (row.classes.has(&callee.owner) || is_subtype())
            && !is_forwarded()
    }
}

impl Method<'_, '_, '_> {
    pub(crate) fn call(&mut self, at: usize, invoke: Invoke, index: u16) -> Result<()> {
        let (callee, offset) = (self.class.callee(index)?, self.offset(at));
        if callee.is_clone {
            self.add(Hooks::Classes, Moment::After(offset), "cloned", &[Source::Result]);
        }
        if callee.is_marked_as_blocking {
            let target = self.class.file.pool.member(index)?;
            let member = Member { owner: &target.owner, name: &target.name, ..Member::default() };
            let site = Source::Number(self.site(offset, 0, member));
            self.add(Hooks::Blocking, Moment::Before(offset), "callsBlocking", &[site]);
        }
        let Some(row) = callee.row else { return Ok(()) };
        let is_checked = matches!(self.checks, Checks::All | Checks::Fields);
        match row.from {
            _ if invoke == Invoke::Static && row.needs_receiver() => {}
            Code::Own | Code::OwnShared if !is_checked || !self.class.detectors.races => {}
            Code::OwnShared => self.candidates.push(Candidate { at, kind: Kind::Call(index, row) }),
            Code::OwnLoop if !self.loops().any(|(first, last)| (first..last).contains(&offset)) => {
            }
            _ => self.surround_call(at, index, row)?,
        }
        Ok(())
    }

    pub(crate) fn surround_call(&mut self, at: usize, index: u16, row: &Row) -> Result<()> {
        let (callee, offset) = (self.class.file.pool.member(index)?, self.offset(at));
        // The waits of a silent class still block, and still give up a monitor that other code has locked.
        if self.class.is_silent && matches!(&*callee.owner, UNSAFE | OLD_UNSAFE) {
            return Ok(());
        }
        let member = Member { owner: &callee.owner, name: &callee.name, ..Member::default() };
        self.add_all(&row.before, Moment::Before(offset), member);
        self.add_all(&row.after, Moment::After(offset), member);
        Ok(())
    }
}
