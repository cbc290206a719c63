//! Inserts calls of static methods that watch a class. It adds no method, so a JVM accepts the
//! result for a class that is loaded already, unless a method has a [`Monitor`].

use crate::assembler::Assembler;
use crate::method::{Variables, variables};
use crate::probe::{Gives, Moment, Monitor, Probe, Probes, Source};
use crate::simulate::Ty;
use crate::splice::apply_for_good;
use crate::{Appended, Constants, Edits, Put, Result, flow, narrow, relocate};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use threadcheck_reader::Malformed;
use threadcheck_reader::class::{ClassFile, Flags, Member};
use threadcheck_reader::code::{Code, Instruction};
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::opcode::*;

/// A class that is being given probes.
pub struct Probed<'p, 'a> {
    file: &'p ClassFile<'a>,
    hooks: &'p dyn Fn(&Probe, &str) -> bool,
    pool: Constants,
    /// The file, with the flags that its methods are to have.
    original: Cow<'a, [u8]>,
    replaced: Vec<(Range<usize>, Vec<u8>)>,
}

impl<'p, 'a> Probed<'p, 'a> {
    /// `hooks` says whether a probe's class has its method with a given descriptor.
    pub fn new(file: &'p ClassFile<'a>, hooks: &'p dyn Fn(&Probe, &str) -> bool) -> Self {
        Self {
            file,
            hooks,
            pool: Constants::new(file),
            original: file.bytes.into(),
            replaced: Vec::new(),
        }
    }

    /// Takes the methods in the order of the file. Returns the new length of the code, and changes
    /// nothing if that is over `limit`.
    pub fn add(
        &mut self,
        member: &Member<'a>,
        code: &Code<'a>,
        probes: &Probes,
        limit: usize,
    ) -> Result<usize> {
        let method =
            Method { file: self.file, hooks: self.hooks, pool: &self.pool, member, code, probes };
        let data = relocate(self.file, member, code, &method.edits()?, &self.pool)?;
        let length = usize::from(u16::from_be_bytes([data[6], data[7]]));
        if length <= limit {
            self.replaced.push((code.attribute.span(), data));
            if probes.monitor.is_some() {
                // JVMS 4.6: the flags, the name and the descriptor come before the attributes.
                let at = member.attributes.offset - 6;
                let flags = member.flags.0 & !Flags::SYNCHRONIZED;
                self.original.to_mut()[at..at + 2].copy_from_slice(&flags.to_be_bytes());
            }
        }
        Ok(length)
    }

    /// The new class, with these further private instance fields, or `None` if nothing has changed.
    pub fn finish(self, fields: &[(String, &str)]) -> Result<Option<Vec<u8>>> {
        if self.replaced.is_empty() && fields.is_empty() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        for (name, field) in fields {
            bytes.put(Flags::PRIVATE | Flags::TRANSIENT | Flags::SYNTHETIC);
            bytes.put(self.pool.utf8(name));
            bytes.put(self.pool.utf8(field));
            bytes.put(0);
        }
        let count = narrow(self.file.fields.len() + fields.len(), "its fields")?;
        let fields = Appended { count, bytes };
        Ok(Some(apply_for_good(
            self.file,
            &self.original,
            &self.pool.finish()?,
            &fields,
            &self.replaced,
        )))
    }
}

struct Method<'m, 'a> {
    file: &'m ClassFile<'a>,
    hooks: &'m dyn Fn(&Probe, &str) -> bool,
    pool: &'m Constants,
    member: &'m Member<'a>,
    code: &'m Code<'a>,
    probes: &'m Probes,
}

/// The values that a probe can take at one place.
#[derive(Clone, Copy, Default)]
struct Values<'v> {
    operands: &'v [(&'v str, usize)],
    /// Whether the operands are on top of the stack, and not in their slots.
    are_on_stack: bool,
    /// The descriptor of the value on top of the stack.
    result: &'v str,
    /// The descriptors of the values on the stack that the probe takes before its sources.
    taken: &'v str,
}

fn erased(field: &str) -> &str {
    if descriptor::is_reference(field) { OBJECT } else { field }
}

/// The interpreter keeps alive all that a local variable refers to, used or not.
fn forget(code: &mut Assembler<'_>, variables: &[(&str, usize)]) {
    for &(_, slot) in variables.iter().filter(|(field, _)| descriptor::is_reference(field)) {
        code.null().store(OBJECT, slot);
    }
}

fn operands_taken(probe: &Probe) -> usize {
    probe.sources.iter().filter(|source| matches!(source, Source::Operand(_))).count()
}

impl<'m> Method<'m, '_> {
    fn context_slot(&self) -> usize {
        self.code.max_locals.into()
    }

    fn saved_slot(&self) -> usize {
        self.context_slot() + 1
    }

    fn monitor_slot(&self) -> usize {
        self.context_slot() + 2
    }

    fn first_free_slot(&self) -> usize {
        self.context_slot() + 3
    }

    fn enter_monitor(&self, code: &mut Assembler<'m>, monitor: &Monitor) -> Result<()> {
        match &monitor.class {
            _ if !self.member.flags.any(Flags::STATIC) => _ = code.object(0),
            Some(probe) => self.call(code, probe, Values::default())?,
            None => _ = code.constant(self.file.this_class),
        }
        code.store(OBJECT, self.monitor_slot());
        self.call(code, &monitor.enter, Values::default())?;
        code.object(self.monitor_slot()).op(MONITORENTER, -1);
        Ok(())
    }

    /// The code for one way out of the method.
    fn leave(&self, code: &mut Assembler<'m>, probes: &[&Probe], values: Values<'_>) -> Result<()> {
        let monitor = self.probes.monitor.as_ref();
        for probe in monitor.map(|monitor| &monitor.exit).iter().chain(probes) {
            self.call(code, probe, values)?;
        }
        if monitor.is_some() {
            code.object(self.monitor_slot()).op(MONITOREXIT, -1);
        }
        Ok(())
    }

    fn ask_for_context(&self, code: &mut Assembler<'m>) {
        let [class, name, signature] = self.probes.context;
        code.call(INVOKESTATIC, class, name, signature);
    }

    fn edits(&self) -> Result<Edits> {
        let mut edits = Edits::default();
        let mut prologue = Assembler::new(self.pool);
        let mut on_throw = Assembler::new(self.pool);
        if self.probes.keeps_context {
            self.ask_for_context(&mut prologue);
            prologue.store(OBJECT, self.context_slot());
            edits.kept.push((self.context_slot(), descriptor::result(self.probes.context[2])));
        }
        let mut by_offset = BTreeMap::<usize, Vec<&Probe>>::new();
        let mut on_exit = [Vec::new(), Vec::new()];
        for probe in &self.probes.all {
            match probe.moment {
                Moment::Entry => self.call(&mut prologue, probe, Values::default())?,
                Moment::Return => on_exit[0].push(probe),
                Moment::Throw => on_exit[1].push(probe),
                Moment::Before(offset) | Moment::After(offset) | Moment::Instead(offset) => {
                    by_offset.entry(offset).or_default().push(probe);
                }
            }
        }
        let [returns, throws] = on_exit;
        self.leave(&mut on_throw, &throws, Values::default())?;
        if let Some(monitor) = &self.probes.monitor {
            self.enter_monitor(&mut prologue, monitor)?;
            edits.kept.push((self.monitor_slot(), OBJECT));
        }
        if !returns.is_empty() || self.probes.monitor.is_some() {
            let instructions = self.code.instructions()?.into_iter();
            for exit in instructions.filter(|i| (IRETURN..=RETURN).contains(&i.opcode())) {
                by_offset.entry(exit.offset).or_default().extend(&returns);
            }
        }
        let writes_field = |&offset: &usize| self.code.bytes[offset] == PUTFIELD;
        if by_offset.keys().any(writes_field) {
            for offset in early_writes(self.file, self.member, self.code)? {
                by_offset.remove(&offset);
            }
        }
        for (offset, probes) in by_offset {
            let instruction = self.code.instruction_at(offset)?;
            let mut before = Assembler::new(self.pool);
            let mut after = Assembler::new(self.pool);
            let mut instead = Assembler::new(self.pool);
            let (replacing, probes): (Vec<&Probe>, Vec<&Probe>) =
                probes.into_iter().partition(|probe| probe.moment == Moment::Instead(offset));
            for probe in replacing {
                self.replace_call(&instruction, probe, &mut instead)?;
            }
            match instruction.opcode() {
                IRETURN..=RETURN => self.at_return(&probes, &mut before)?,
                _ if instruction.is_call() => {
                    self.at_call(&instruction, &probes, &mut before, &mut after)?
                }
                _ => self.at_access(&instruction, &probes, &mut before, &mut after)?,
            }
            // The depths are relative, and copies of two operands may lie under a wide result.
            edits.extra_stack =
                edits.extra_stack.max(4 + before.max_stack().max(after.max_stack()));
            edits.locals = edits.locals.max(before.locals).max(after.locals);
            let insertion = edits.at.entry(offset).or_default();
            insertion.before = before.code;
            insertion.after = after.code;
            insertion.instead = Some(instead.code).filter(|code| !code.is_empty());
            insertion.after_joins_next = instruction.opcode() == MONITORENTER;
        }
        if !on_throw.code.is_empty() {
            on_throw.op(ATHROW, 0);
        }
        edits.prologue_stack = prologue.max_stack().max(1 + on_throw.max_stack());
        edits.locals = edits.locals.max(prologue.locals);
        Ok(Edits { prologue: prologue.code, on_throw: on_throw.code, ..edits })
    }

    fn at_return(&self, probes: &[&Probe], before: &mut Assembler<'m>) -> Result<()> {
        let signature = self.file.pool.text(self.member.descriptor)?;
        let values = Values { result: descriptor::result(&signature), ..Values::default() };
        self.leave(before, probes, values)
    }

    fn replace_call(
        &self,
        call: &Instruction<'_>,
        probe: &Probe,
        code: &mut Assembler<'m>,
    ) -> Result<()> {
        let signature = self.file.pool.member(call.constant())?.descriptor;
        let receiver = (call.opcode() != INVOKESTATIC).then_some(OBJECT);
        let taken = String::from_iter(
            receiver.into_iter().chain(descriptor::parameters(&signature).map(erased)),
        );
        let values =
            Values { taken: &taken, result: descriptor::result(&signature), ..Values::default() };
        self.call(code, &Probe { gives: Gives::Result, ..probe.clone() }, values)
    }

    /// The receiver stays on the stack, so that a `NullPointerException` still says where it came from.
    fn at_call(
        &self,
        call: &Instruction<'_>,
        probes: &[&Probe],
        before: &mut Assembler<'m>,
        after: &mut Assembler<'m>,
    ) -> Result<()> {
        let signature = self.file.pool.member(call.constant())?.descriptor;
        let mut operands = Variables::new();
        let mut spilled = Variables::new();
        if probes.iter().any(|probe| operands_taken(probe) > 0) {
            spilled = before.spill(&signature, self.first_free_slot() + 1);
            if self.file.pool.member(call.constant())?.name == "<init>" {
                // No probe can take an object that is not yet initialised.
                operands.push(("V", 0));
            } else if call.opcode() != INVOKESTATIC {
                before.dup().store(OBJECT, self.first_free_slot());
                operands.push((OBJECT, self.first_free_slot()));
            }
            operands.extend(&spilled);
        }
        let result = descriptor::result(&signature);
        let values = Values { operands: &operands, are_on_stack: false, result, taken: "" };
        for probe in probes {
            let is_after = matches!(probe.moment, Moment::After(_));
            self.call(if is_after { after } else { before }, probe, values)?;
        }
        spilled.iter().for_each(|&(field, slot)| _ = before.load(field, slot));
        let needs_later =
            |probe: &&Probe| matches!(probe.moment, Moment::After(_)) && operands_taken(probe) > 0;
        forget(if probes.iter().any(needs_later) { after } else { before }, &operands);
        Ok(())
    }

    /// A field, an element or a monitor. The operands that a probe takes are copied on the stack.
    fn at_access(
        &self,
        instruction: &Instruction<'_>,
        probes: &[&Probe],
        before: &mut Assembler<'m>,
        after: &mut Assembler<'m>,
    ) -> Result<()> {
        let opcode = instruction.opcode();
        let (value, is_read) = match opcode {
            GETSTATIC..=PUTFIELD => {
                let field = self.file.pool.member(instruction.constant())?.descriptor;
                (field, matches!(opcode, GETSTATIC | GETFIELD))
            }
            IALOAD..=SALOAD => (element_type(opcode).into(), true),
            IASTORE..=SASTORE => (element_type(opcode).into(), false),
            _ => ("V".into(), true),
        };
        let width = descriptor::slots(&value);
        let operands = [(OBJECT, 0), ("I", 0)];
        let values = Values { operands: &operands, are_on_stack: true, ..Values::default() };
        let slot = self.first_free_slot();
        for probe in probes {
            let is_after = matches!(probe.moment, Moment::After(_));
            let taken = operands_taken(probe);
            if taken > 0 {
                if !is_read {
                    before.store(&value, slot);
                }
                _ = if taken == 1 { before.dup() } else { before.op(DUP2, 2) };
            }
            if is_after && is_read {
                // The result goes under the copies.
                match (taken, width) {
                    (0, _) | (_, 0) => {}
                    (1, 1) => _ = after.swap(),
                    (1, _) => _ = after.op(DUP2_X1, 2).op(POP2, -2),
                    (_, 1) => _ = after.op(DUP_X2, 1).op(POP, -1),
                    _ => _ = after.op(DUP2_X2, 2).op(POP2, -2),
                }
            }
            self.call(if is_after { after } else { before }, probe, values)?;
            if taken > 0 && !is_read {
                forget(before.load(&value, slot), &[(&value, slot)]);
            }
        }
        Ok(())
    }

    fn call(&self, code: &mut Assembler<'m>, probe: &Probe, values: Values<'_>) -> Result<()> {
        let mut signature = String::with_capacity(80);
        signature.push('(');
        signature += values.taken;
        for source in &probe.sources {
            match source {
                Source::Context if self.probes.keeps_context => {
                    code.object(self.context_slot());
                    signature += descriptor::result(self.probes.context[2]);
                }
                Source::Context => {
                    self.ask_for_context(code);
                    signature += descriptor::result(self.probes.context[2]);
                }
                Source::Number(number) => {
                    code.int(*number);
                    signature += "I";
                }
                Source::Saved => {
                    code.load("I", self.saved_slot());
                    signature += "I";
                }
                Source::Operand(index) => {
                    let &(field, slot) = values.operands.get(*index).ok_or_else(lacks_value)?;
                    if !values.are_on_stack {
                        code.load(field, slot);
                    }
                    signature += erased(field);
                }
                Source::Result if probe.gives == Gives::Result => signature += values.result,
                Source::Result => {
                    let is_wide = descriptor::slots(values.result) == 2;
                    _ = if is_wide { code.op(DUP2, 2) } else { code.dup() };
                    signature += erased(values.result);
                }
                &Source::Local(field, slot) => {
                    code.load(field, slot);
                    signature += erased(field);
                }
                Source::Monitor => {
                    code.object(self.monitor_slot());
                    signature += OBJECT;
                }
                Source::Parameter(index) => signature += &self.load_parameter(code, *index)?,
                Source::Field(name) => signature += &self.load_field(code, name)?,
            }
        }
        signature.push(')');
        signature += match probe.gives {
            Gives::Nothing => "V",
            Gives::Saved => "I",
            Gives::Result => values.result,
            Gives::Object => OBJECT,
        };
        if !(self.hooks)(probe, &signature) {
            let why = format!("there is no hook {}{signature}", probe.method);
            return Err(Malformed::new(why).into());
        }
        code.call(INVOKESTATIC, probe.class, probe.method, &signature);
        if probe.gives == Gives::Saved {
            code.store("I", self.saved_slot());
        }
        Ok(())
    }

    /// Returns the descriptor with which it is passed.
    fn load_parameter(&self, code: &mut Assembler<'m>, index: usize) -> Result<String> {
        let signature = self.file.pool.text(self.member.descriptor)?;
        let receiver = if self.member.flags.any(Flags::STATIC) { "" } else { OBJECT };
        let all = format!("({receiver}{}", signature.get(1..).unwrap_or_default());
        let &(field, slot) = variables(&all, 0).get(index).ok_or_else(lacks_value)?;
        code.load(field, slot);
        Ok(erased(field).into())
    }

    fn load_field(&self, code: &mut Assembler<'m>, name: &str) -> Result<String> {
        let pool = &self.file.pool;
        let mut fields = self.file.fields.iter();
        let field = fields.find(|field| pool.text(field.name).is_ok_and(|own| own == name));
        let field = pool.text(field.ok_or_else(lacks_value)?.descriptor)?;
        code.object(0).call(GETFIELD, &self.file.name()?, name, &field);
        Ok(erased(&field).into())
    }
}

/// The writes to an object before its superclass's constructor, when it cannot be passed to a hook.
fn early_writes<'a>(
    file: &ClassFile<'a>,
    member: &Member<'a>,
    code: &Code<'a>,
) -> Result<BTreeSet<usize>> {
    let mut early = BTreeSet::new();
    if file.pool.bytes(member.name)? == b"<init>" {
        flow::follow(file, member, code, |instruction, state| {
            if instruction.opcode() == PUTFIELD {
                let value = format!("({})V", file.pool.member(instruction.constant())?.descriptor);
                early.extend(
                    (*state.receiver(&value)? == Ty::UninitializedThis)
                        .then_some(instruction.offset),
                );
            }
            Ok(true)
        })?;
    }
    Ok(early)
}

fn lacks_value() -> Malformed {
    Malformed::new("a method lacks a value that its probe takes")
}
