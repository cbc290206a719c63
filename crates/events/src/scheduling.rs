//! The hooks that a method gets for the scheduler, which come before what they tell of.

use crate::Role;
use crate::fields::{Field, Meaning};
use crate::hook::{Hooks, SPIN_FRAME};
use crate::method::{Checks, Method};
use crate::sites::{self, Member};
use crate::table::Row;
use fixedbitset::FixedBitSet;
use threadcheck_flow::ir::Body;
use threadcheck_flow::jdk::is_value;
use threadcheck_flow::lower;
use threadcheck_reader::class::Flags;
use threadcheck_reader::operation::{Invoke, Operation};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Origin, Result, descriptor};
use threadcheck_synthesizer::{Gives, Monitor, Probe, ProbeMoment as Moment, Probes, Source};

/// The first class version that has class constants (JVMS 4.4).
const JAVA_5: u16 = 49;

fn is_of_program(class: &ClassSummary) -> bool {
    !matches!(class.origin, Origin::Jdk | Origin::Runtime)
}

impl crate::class::Class<'_, '_> {
    fn is_program(&self) -> bool {
        matches!(self.role, Role::Own | Role::Library)
    }

    /// Whether using this class can run a static initialiser of the program's.
    pub(crate) fn has_initialiser(&self, class: &ClassSummary) -> bool {
        let has_own = |class: &ClassSummary| {
            is_of_program(class) && class.method_index("<clinit>", "()V").is_some()
        };
        let above = self.program.ancestors(class);
        has_own(class) || above.iter().any(|above| !above.is_interface() && has_own(above))
    }
}

impl<'c> Method<'_, 'c, '_> {
    pub(crate) fn scheduling_probes(mut self) -> Result<Probes> {
        let is_scheduled = self.around_method()?;
        let mut monitor = None;
        if is_scheduled {
            self.find_fences()?;
            let body = self.body_if_needed()?;
            let unshared = match &body {
                Some(body) if body.loops.is_empty() => {
                    let is_constructor = self.summary.name() == "<init>";
                    self.class.sharing.unshared(self.class.program, body, is_constructor)
                }
                // A loop that counts in a new object would look like a spin.
                _ => FixedBitSet::new(),
            };
            body.iter().for_each(|body| self.at_loops(body));
            for at in 0..self.operations.len() {
                self.at_instruction(at, unshared.contains(at))?;
            }
            monitor = self.summary.flags.any(Flags::SYNCHRONIZED).then(|| self.own_monitor());
        } else {
            for at in 0..self.operations.len() {
                if let Operation::Invoke(invoke, index) = self.operations[at] {
                    self.at_call(at, invoke, index, false)?;
                }
            }
        }
        let keeps_context =
            self.probes.iter().any(|probe| probe.sources.contains(&Source::Context));
        Ok(Probes { all: self.probes, context: SPIN_FRAME, keeps_context, monitor })
    }

    fn this_class(&self) -> Source {
        let name = self.class.name();
        Source::Number(self.site(
            0,
            0,
            Member { owner: name, declaring: name, ..Member::default() },
        ))
    }

    /// Returns whether the method's own code is scheduled.
    fn around_method(&mut self) -> Result<bool> {
        let (class, summary) = (self.class, self.summary);
        let mut is_quiet = false;
        let mut is_unscheduled = summary.name() == "<clinit>" && !class.is_program();
        for &row in &class.rows {
            if row.has_method(summary.name(), summary.descriptor()) && self.is_in_class_of(row)? {
                self.add_all(&row.entry, Moment::Entry, Member::default());
                self.add_all(&row.returns, Moment::Return, Member::default());
                self.add_all(&row.throws, Moment::Throw, Member::default());
                is_quiet |= row.quiet;
                is_unscheduled |= row.unscheduled;
            }
        }
        let has_calls = self.instructions.iter().any(|instruction| instruction.is_call());
        if is_unscheduled && has_calls {
            self.surround(Hooks::Silence, "beginUnscheduled", "endUnscheduled");
        } else if is_quiet && has_calls {
            self.surround(Hooks::Silence, "beginQuiet", "endQuiet");
        } else if summary.name() == "<clinit>" && class.is_program() {
            let site = [self.this_class()];
            self.add(Hooks::Initialisers, Moment::Entry, "begins", &site);
            self.add(Hooks::Initialisers, Moment::Return, "ends", &site);
            self.add(Hooks::Initialisers, Moment::Throw, "fails", &site);
        } else if class.role == Role::Framework && has_calls && summary.flags.any(Flags::PUBLIC) {
            self.add(Hooks::Calls, Moment::Entry, "entersFramework", &[]);
        }
        Ok(!is_unscheduled)
    }

    fn body_if_needed(&self) -> Result<Option<Body>> {
        let class = self.class;
        let has = |wanted: fn(&Operation) -> bool| self.operations.iter().any(wanted);
        let makes_objects = self.summary.name() == "<init>"
            || has(|op| {
                matches!(
                    op,
                    Operation::New(_) | Operation::NewArray(_) | Operation::NewPrimitiveArray(_)
                )
            });
        let has_accesses =
            has(|op| matches!(op, Operation::Field { .. } | Operation::Element { .. }));
        let is_needed = self.loops().next().is_some() || makes_objects && has_accesses;
        if !is_needed
            || class.is_silent
            || class.role == Role::Framework
            || has(|op| matches!(op, Operation::Subroutine(_)))
        {
            return Ok(None);
        }
        lower(class.program, class.file, &class.bootstraps, self.member)
    }

    fn at_loops(&mut self, body: &Body) {
        if self.class.is_unguarded {
            return;
        }
        for head in &body.loops {
            let offset = self.offset(head.statement);
            let before = Moment::Before(offset);
            let site = Source::Number(self.site(offset, 0, Member::default()));
            match &head.state {
                Some(locals) => {
                    for &(field, slot) in locals {
                        self.add(Hooks::Spins, before, "has", &[Source::Local(field, slot)]);
                    }
                    self.add(Hooks::Spins, before, "visits", &[Source::Context, site]);
                }
                None if self.class.is_program() => {
                    self.add(Hooks::Spins, before, "counts", &[site])
                }
                None => {}
            }
        }
    }

    fn at_instruction(&mut self, at: usize, is_unshared: bool) -> Result<()> {
        let (class, offset) = (self.class, self.offset(at));
        match self.operations[at] {
            Operation::Field { index, is_static, is_write } if !class.is_silent => {
                let field = class.field_at(index)?;
                if let Some(field) = field.filter(|field| field.member.is_static() == is_static) {
                    self.at_field(at, index, field, is_write, is_unshared)?;
                }
            }
            Operation::Element { is_write, .. } => {
                let is_watched = matches!(self.checks, Checks::All | Checks::Accepted);
                if is_watched && !is_unshared && !class.is_silent && class.role != Role::Framework {
                    let flags = self.access_flags(is_write);
                    let site = Source::Number(self.site(offset, flags, Member::default()));
                    let sources = [Source::Operand(0), Source::Operand(1), site];
                    self.add(Hooks::Access, Moment::Before(offset), "element", &sources);
                }
            }
            Operation::Monitor { is_enter } => self.at_monitor(offset, is_enter),
            Operation::New(index) if class.is_program() => {
                let name = class.file.pool.class(index)?;
                if let Some(made) = class.program.class(&name).filter(|_| name != class.name()) {
                    self.uses_class(offset, &name, made, 0);
                }
            }
            Operation::Invoke(invoke, index) => self.at_call(at, invoke, index, !is_unshared)?,
            _ => {}
        }
        Ok(())
    }

    fn access_flags(&self, is_write: bool) -> u16 {
        let is_deliberate =
            self.has_fence || self.validates && !is_write || self.summary.is_generated();
        let flags = [
            (is_write, sites::WRITES),
            (is_deliberate, sites::IS_ACCEPTED),
            (self.class.is_unguarded, sites::IS_UNGUARDED),
        ];
        flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum()
    }

    fn uses_class(&mut self, offset: usize, owner: &str, used: &ClassSummary, flags: u16) {
        if self.class.has_initialiser(used) {
            let member = Member { owner, declaring: &used.name, ..Member::default() };
            let site = Source::Number(self.site(offset, flags, member));
            self.add(Hooks::Initialisers, Moment::Before(offset), "uses", &[site]);
        }
    }

    fn at_field(
        &mut self,
        at: usize,
        index: u16,
        field: Field<'c>,
        is_write: bool,
        is_unshared: bool,
    ) -> Result<()> {
        let (class, offset, member) = (self.class, self.offset(at), field.member);
        let owner = class.file.pool.member(index)?.owner;
        if member.is_generated() {
            return Ok(());
        } else if member.is_static() && class.is_program() {
            let may_change = descriptor::is_reference(member.descriptor())
                && !descriptor::class_of(member.descriptor()).is_some_and(is_value);
            let is_own = field.class.name == class.name();
            let is_known =
                member.flags.any(Flags::FINAL) && !may_change || self.summary.name() == "<clinit>";
            if !(is_own && is_known) {
                let flags = if may_change { sites::MAY_CHANGE } else { 0 };
                self.uses_class(offset, &owner, field.class, flags);
            }
        }
        // Another thread can see a final field change only if a constructor lets its object out.
        let is_final = member.flags.any(Flags::FINAL);
        let may_be_unfinished = || {
            !member.is_static()
                && !member.flags.any(Flags::SYNTHETIC)
                && class.is_program()
                && is_of_program(field.class)
                && !class.sharing.keeps_its_objects(class.program, field.class)
        };
        let is_volatile = field.meaning == Meaning::Volatile;
        let is_plain_watched = self.checks != Checks::None && class.role != Role::Framework;
        if is_unshared || !is_volatile && !is_plain_watched || is_final && !may_be_unfinished() {
            return Ok(());
        }
        let mut flags = self.access_flags(is_write);
        if is_volatile {
            flags |= sites::IS_VOLATILE;
        } else if field.meaning != Meaning::Plain
            || class.role == Role::Jdk && class.table.views.has(member.name())
        {
            flags |= sites::IS_ACCEPTED;
        }
        let (declaring, name) = (&field.class.name, member.name());
        let named = Member { owner: &owner, declaring, name, ..Member::default() };
        let site = Source::Number(self.site(offset, flags, named));
        let before = Moment::Before(offset);
        match member.is_static() {
            true => self.add(Hooks::Access, before, "staticField", &[site]),
            false => self.add(Hooks::Access, before, "field", &[Source::Operand(0), site]),
        }
        Ok(())
    }

    /// The names of the hooks that enter and leave a monitor.
    fn monitor_hooks(&self) -> [&'static str; 2] {
        if self.class.is_silent { ["entersQuietly", "exitsQuietly"] } else { ["enters", "exits"] }
    }

    fn at_monitor(&mut self, offset: usize, is_enter: bool) {
        let [enters, exits] = self.monitor_hooks();
        if is_enter {
            let site = Source::Number(self.site(offset, 0, Member::default()));
            self.add(Hooks::Monitors, Moment::Before(offset), enters, &[Source::Operand(0), site]);
        } else {
            let is_before = self.is_unlocked_by_handler(offset);
            let moment = if is_before { Moment::Before(offset) } else { Moment::After(offset) };
            self.add(Hooks::Monitors, moment, exits, &[Source::Operand(0)]);
        }
    }

    /// The JVM would take the monitor of a synchronized method before any hook could wait for it.
    fn own_monitor(&self) -> Monitor {
        let [enters, exits] = self.monitor_hooks();
        let site = self.this_class();
        let class_of = Hooks::Monitors.probe(Moment::Entry, "classOf", std::slice::from_ref(&site));
        Monitor {
            class: (self.class.file.major < JAVA_5)
                .then_some(Probe { gives: Gives::Object, ..class_of }),
            enter: Hooks::Monitors.probe(Moment::Entry, enters, &[Source::Monitor, site]),
            exit: Hooks::Monitors.probe(Moment::Return, exits, &[Source::Monitor]),
        }
    }

    /// `watches_memory` says whether the call gets the hooks for an access too.
    fn at_call(
        &mut self,
        at: usize,
        invoke: Invoke,
        index: u16,
        watches_memory: bool,
    ) -> Result<()> {
        let (class, offset) = (self.class, self.offset(at));
        let row = class.callee(index)?.row;
        if row.is_none() && !class.is_program() {
            return Ok(());
        }
        let callee = class.file.pool.member(index)?;
        let resolved =
            class.program.resolve_method(&callee.owner, &callee.name, &callee.descriptor);
        let in_program = resolved.filter(|(declaring, _)| is_of_program(declaring));
        let member = Member { owner: &callee.owner, name: &callee.name, ..Member::default() };
        if class.is_program() {
            let is_native = in_program.is_some_and(|(declaring, index)| {
                declaring.methods[index].flags.any(Flags::NATIVE)
            });
            let is_trivial = callee.name == "<init>" && callee.owner == "java/lang/Object";
            // An interface's method may be a reference to one of the JDK's.
            if !is_trivial && (in_program.is_none() || invoke == Invoke::Interface || is_native) {
                let site = Source::Number(self.site(offset, 0, member));
                self.add(Hooks::Calls, Moment::Before(offset), "makes", &[site]);
            }
            if is_native {
                self.add(Hooks::Outside, Moment::Before(offset), "escapes", &[]);
            }
            if let Some((declaring, _)) = in_program
                && invoke == Invoke::Static
                && declaring.name != class.name()
            {
                self.uses_class(offset, &callee.owner, declaring, 0);
            }
        }
        let is_hidden = |row: &&Row| !row.instead.0.is_empty() && in_program.is_some();
        let is_static = |row: &&Row| invoke == Invoke::Static && row.needs_receiver();
        let Some(row) = row.filter(|row| !is_hidden(row) && !is_static(row)) else { return Ok(()) };
        let is_access =
            row.before.0.iter().any(|hook| matches!(hook.class, Hooks::Access | Hooks::RawAccess));
        // Such a call can use a shared array although its first operand is not shared.
        let uses_arrays = callee.name == "arraycopy" || callee.descriptor.contains('[');
        if !is_access || !class.is_silent && (watches_memory || uses_arrays) {
            self.add_all(&row.before, Moment::Before(offset), member);
            self.add_all(&row.instead, Moment::Instead(offset), member);
            self.add_all(&row.after, Moment::After(offset), member);
        }
        Ok(())
    }
}
