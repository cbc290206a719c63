//! The events of one method: those of its entry and exits, and of each instruction.

use crate::Role;
use crate::annotations::Blocks;
use crate::class::Class;
use crate::hook::{CURRENT_ACTOR, Hooks};
use crate::pruning::Candidate;
use crate::sites::{self, Member as SiteMember};
use crate::table::{Code as Wanted, HookList, Row};
use std::cell::OnceCell;
use threadcheck_reader::class::{Flags, Member};
use threadcheck_reader::code::{Code, Instruction};
use threadcheck_reader::operation::Operation;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{MemberSummary, Result};
use threadcheck_synthesizer::{Bridge, Probe, ProbeMoment as Moment, Probes, Source};

/// With this many uses, a method looks its thread up once and keeps it.
const USES_TO_KEEP_ACTOR: usize = 3;

/// The plain accesses that are checked for races.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    All,
    Fields,
    None,
    /// None, and the method's lock cycles are accepted too.
    Accepted,
}

pub(crate) struct Method<'m, 'c, 'a> {
    pub(crate) class: &'m Class<'c, 'a>,
    pub(crate) member: &'m Member<'a>,
    pub(crate) summary: &'m MemberSummary,
    pub(crate) code: &'m Code<'a>,
    pub(crate) checks: Checks,
    pub(crate) instructions: Vec<Instruction<'a>>,
    pub(crate) operations: Vec<Operation>,
    /// What it stands for, if it was made for a method reference.
    bridge: Option<&'c Bridge>,
    /// Whether it validates optimistic reads.
    pub(crate) validates: bool,
    /// Whether it orders its plain accesses with fences.
    pub(crate) has_fence: bool,
    /// Whether it makes its thread see the initialisation of its class on entry.
    pub(crate) uses_class_on_entry: bool,
    /// Each offset at which a line starts, with that line, in order.
    lines: OnceCell<Vec<(usize, u16)>>,
    pub(crate) probes: Vec<Probe>,
    /// The checks that analysis of the method may yet show to be needless.
    pub(crate) candidates: Vec<Candidate<'c>>,
    /// The instructions that write a field and so synchronise.
    pub(crate) releases: Vec<usize>,
}

impl<'m, 'c, 'a> Method<'m, 'c, 'a> {
    pub(crate) fn new(
        class: &'m Class<'c, 'a>,
        member: &'m Member<'a>,
        summary: &'m MemberSummary,
        code: &'m Code<'a>,
        checks: Checks,
    ) -> Result<Self> {
        let instructions = code.instructions()?;
        let operations = instructions.iter().map(Instruction::operation).collect::<Result<_>>()?;
        let bridge = class.bridges.iter().find(|bridge| bridge.name == summary.name());
        let is_checked = class.detectors.schedules
            || matches!(class.role, Role::Own | Role::Library)
                && (!summary.is_generated() || bridge.is_some());
        Ok(Self {
            class,
            member,
            summary,
            code,
            checks: if is_checked || checks == Checks::Accepted { checks } else { Checks::None },
            instructions,
            operations,
            bridge,
            has_fence: false,
            validates: false,
            uses_class_on_entry: false,
            lines: OnceCell::new(),
            probes: Vec::new(),
            candidates: Vec::new(),
            releases: Vec::new(),
        })
    }

    pub(crate) fn probes(mut self) -> Result<Probes> {
        if self.class.detectors.schedules {
            return self.scheduling_probes();
        }
        self.on_entry_and_exit()?;
        self.find_fences()?;
        for at in 0..self.operations.len() {
            match self.operations[at] {
                Operation::Field { index, is_static, is_write } => {
                    self.field(at, index, is_static, is_write)?
                }
                Operation::Element { element, is_write } => self.element(at, element, is_write),
                Operation::Monitor { is_enter } => self.monitor(at, is_enter),
                Operation::Invoke(invoke, index) => self.call(at, invoke, index)?,
                _ => {}
            }
        }
        self.keep_needed_checks()?;
        let uses = self.probes.iter().filter(|probe| probe.sources.contains(&Source::Context));
        let uses = uses.count();
        let keeps_context = uses >= USES_TO_KEEP_ACTOR || uses > 0 && self.loops().next().is_some();
        Ok(Probes { all: self.probes, context: CURRENT_ACTOR, keeps_context, monitor: None })
    }

    /// The first and the last offset of each loop.
    pub(crate) fn loops(&self) -> impl Iterator<Item = (usize, usize)> {
        let branches = self.instructions.iter().flat_map(|instruction| {
            instruction.targets().map(|(_, target)| (target, instruction.offset))
        });
        branches.filter(|(target, from)| target <= from)
    }

    pub(crate) fn offset(&self, at: usize) -> usize {
        self.instructions[at].offset
    }

    pub(crate) fn site(&self, offset: usize, mut flags: u16, member: SiteMember<'_>) -> i32 {
        let file = self.class.file;
        let lines = self.lines.get_or_init(|| {
            let mut lines = Vec::from_iter(self.code.lines(&file.pool));
            lines.sort_unstable();
            lines
        });
        let row = lines.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
        let line = lines.get(row).map_or(0, |&(_, line)| file.source_line(line));
        if self.class.role == Role::Own {
            flags |= sites::IS_OWN;
        }
        if self.checks == Checks::Accepted {
            flags |= sites::IS_ACCEPTED;
        }
        let (method, line) = match self.bridge {
            Some(bridge) => (&self.class.summary.methods[bridge.method], bridge.line.unwrap_or(0)),
            None => (self.summary, line),
        };
        self.class.sites.borrow_mut().add(flags, method.name(), line, member)
    }

    pub(crate) fn add(
        &mut self,
        hooks: Hooks,
        moment: Moment,
        name: &'static str,
        from: &[Source],
    ) {
        if hooks.are_wanted_by(self.class.detectors) {
            self.probes.push(hooks.probe(moment, name, from));
        }
    }

    /// Adds the table's hooks.
    pub(crate) fn add_all(&mut self, hooks: &HookList, moment: Moment, member: SiteMember<'_>) {
        let offset = match moment {
            Moment::Before(offset) | Moment::After(offset) | Moment::Instead(offset) => offset,
            _ => 0,
        };
        let flags = if self.class.is_unguarded { sites::IS_UNGUARDED } else { 0 };
        for hook in hooks.0.iter().filter(|hook| hook.class.are_wanted_by(self.class.detectors)) {
            let probe = hook.probe(moment, || self.site(offset, flags, member));
            self.probes.push(probe);
        }
    }

    /// `enter` runs last on entry, and `leave` first on each way out.
    pub(crate) fn surround(&mut self, hooks: Hooks, enter: &'static str, leave: &'static str) {
        self.add(hooks, Moment::Entry, enter, &[]);
        if hooks.are_wanted_by(self.class.detectors) {
            for moment in [Moment::Return, Moment::Throw] {
                self.probes.insert(0, hooks.probe(moment, leave, &[]));
            }
        }
    }

    fn on_entry_and_exit(&mut self) -> Result<()> {
        let (class, summary) = (self.class, self.summary);
        let this_class =
            SiteMember { owner: class.name(), declaring: class.name(), ..Default::default() };
        let has_initialiser = || class.summary.method_index("<clinit>", "()V").is_some();
        let is_entry_point = (summary.is_static() || summary.name() == "<init>")
            && !summary.flags.any(Flags::PRIVATE | Flags::SYNTHETIC);
        if summary.name() == "<clinit>" && class.detectors.races {
            if class.role == Role::Jdk {
                self.surround(Hooks::Quiet, "enter", "leave");
            } else {
                let site = [Source::Number(self.site(0, 0, this_class))];
                self.add(Hooks::Classes, Moment::Entry, "initialises", &site);
                self.add(Hooks::Classes, Moment::Return, "initialised", &site);
            }
        } else if class.detectors.races
            && class.role == Role::Own
            && is_entry_point
            && has_initialiser()
        {
            let site = Source::Number(self.site(0, 0, this_class));
            self.add(Hooks::Classes, Moment::Entry, "uses", &[Source::Context, site]);
            self.uses_class_on_entry = true;
        }

        let mut is_quiet = false;
        for &row in &class.rows {
            if row.has_method(summary.name(), summary.descriptor()) && self.is_in_class_of(row)? {
                self.add_all(&row.entry, Moment::Entry, SiteMember::default());
                self.add_all(&row.returns, Moment::Return, SiteMember::default());
                self.add_all(&row.throws, Moment::Throw, SiteMember::default());
                is_quiet |= row.quiet;
            }
        }
        if is_quiet {
            self.surround(Hooks::Quiet, "enter", "leave");
        } else if summary.flags.any(Flags::SYNCHRONIZED) && self.has_monitor_events() {
            let site = Source::Number(self.site(0, 0, this_class));
            match summary.is_static() {
                true => self.add(Hooks::Locks, Moment::Entry, "enteredStaticMethod", &[site]),
                false => self.add(
                    Hooks::Locks,
                    Moment::Entry,
                    "enteredMethod",
                    &[Source::Parameter(0), site],
                ),
            }
            // These come before the end of any quiet part that the method is in.
            for moment in [Moment::Return, Moment::Throw] {
                self.probes.insert(0, Hooks::Locks.probe(moment, "leavesMethod", &[]));
            }
        }

        let may_state = || class.may_state_blocking(class.name());
        if class.detectors.blocking
            && matches!(class.role, Role::Own | Role::Library)
            && summary.name() != "<init>"
            && *class.states_blocking.get_or_init(may_state)
            && class.blocking_of(class.summary, summary) == Some(Blocks::MustNot)
        {
            self.surround(Hooks::Blocking, "entersNonBlocking", "leavesNonBlocking");
        }
        Ok(())
    }

    pub(crate) fn is_in_class_of(&self, row: &Row) -> Result<bool> {
        let class = self.class;
        let is_subtype = || {
            let above = class.program.ancestors(class.summary);
            above.iter().any(|above| row.classes.has_supertype(&above.name))
        };
        if self.summary.is_static() && row.needs_receiver()
            || row.from == Wanted::Program && class.role == Role::Jdk
            || row.except.has(class.name())
            || !row.classes.has(class.name()) && !is_subtype()
        {
            return Ok(false);
        } else if row.if_lock_calls.is_empty() {
            return Ok(true);
        }
        let Some(index) = class.summary.method_index("lock", "()V") else { return Ok(false) };
        let Some(lock) = class.file.code(&class.file.methods[index])? else { return Ok(false) };
        for operation in lock.operations()? {
            if let Operation::Invoke(_, callee) = operation {
                let callee = class.file.pool.member(callee)?;
                let is_semaphore =
                    class.program.is_subtype(&callee.owner, "java/util/concurrent/Semaphore");
                if row.if_lock_calls.has(&callee.name) && !is_semaphore {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn has_monitor_events(&self) -> bool {
        !self.class.is_silent && Hooks::Locks.are_wanted_by(self.class.detectors)
    }

    fn monitor(&mut self, at: usize, is_enter: bool) {
        if !self.has_monitor_events() {
            return;
        }
        let offset = self.offset(at);
        if is_enter {
            let site = Source::Number(self.site(offset, 0, SiteMember::default()));
            self.add(Hooks::Locks, Moment::Before(offset), "enters", &[Source::Operand(0), site]);
            self.add(Hooks::Locks, Moment::After(offset), "got", &[]);
            return;
        }
        match self.is_unlocked_by_handler(offset) {
            true => self.add(Hooks::Locks, Moment::Before(offset), "exits", &[Source::Operand(0)]),
            false => self.add(Hooks::Locks, Moment::After(offset), "exited", &[Source::Operand(0)]),
        }
    }

    /// A hook may overflow the stack, so it can come before a `monitorexit` only if a handler would then unlock the
    /// monitor, or the JVM does not compile the method. That handler must not cover itself, or it would run for ever.
    pub(crate) fn is_unlocked_by_handler(&self, offset: usize) -> bool {
        self.code.handlers.iter().any(|handler| {
            handler.catch_type == 0
                && usize::from(handler.end) == offset + 1
                && !(handler.start..handler.end).contains(&handler.target)
        })
    }
}
