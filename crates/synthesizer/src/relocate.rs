//! The one relocator: inserts straight-line code at any instruction, and moves all that refers to
//! code offsets.

use crate::frames::Frames;
use crate::offsets::{self, Layout, Placed};
use crate::simulate::{State, Ty};
use crate::{Constants, Put, Result, frames, narrow};
use ristretto_classfile::attributes::VerificationType;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use threadcheck_reader::Malformed;
use threadcheck_reader::class::{ClassFile, Member};
use threadcheck_reader::code::{Code, Handler, Instruction, switch_padding};
use threadcheck_reader::opcode::*;

const CODE: &str = "its bytes of code";
const THROWABLE: &str = "Ljava/lang/Throwable;";

/// The changes at one instruction. Inserted code has no branch and leaves the stack as the next
/// instruction expects it. Any local that it writes is past the method's own.
#[derive(Default)]
pub struct Insertion {
    /// Runs on every path to the instruction, under the same handlers.
    pub before: Vec<u8>,
    /// Takes the place of an instruction that is no branch.
    pub instead: Option<Vec<u8>>,
    /// Runs when an instruction that is no branch completes, under the handlers that cover both it
    /// and the next.
    pub after: Vec<u8>,
    /// Whether no handler at all covers `after`.
    pub after_is_uncaught: bool,
    /// Whether all the instruction's handlers cover `after`.
    pub after_is_caught: bool,
    /// Whether the handlers that start at the next instruction cover `after` too. The JVM compiles
    /// no method in which an exception could leave a monitor locked.
    pub after_joins_next: bool,
    pub on_throw: Option<Rethrow>,
}

/// Runs when one instruction throws, under that instruction's handlers. It finds the exception on
/// the stack, and has to end in a throw.
pub struct Rethrow {
    pub(crate) code: Vec<u8>,
    /// The descriptor and slot of each local that `before` has set for it.
    pub(crate) locals: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Edits {
    /// Runs once on entry, outside all handlers.
    pub prologue: Vec<u8>,
    /// By the instruction's offset.
    pub at: BTreeMap<usize, Insertion>,
    /// Runs when an exception leaves the method's own code. It finds that on the stack, may read only
    /// the kept locals, and has to end in a throw.
    pub on_throw: Vec<u8>,
    /// The offsets of the instructions that `on_throw` does not cover. In a constructor, those have
    /// to include all that run before `this` is initialised.
    pub outside_on_throw: BTreeSet<usize>,
    /// Whether `on_throw` may read `this` too, which slot 0 then holds throughout.
    pub on_throw_has_this: bool,
    /// The stack that the prologue and any `on_throw` need.
    pub prologue_stack: usize,
    /// The stack that insertions need above what is there.
    pub extra_stack: usize,
    pub locals: usize,
    /// The slots past the method's own in which the prologue puts values for later, with their descriptors.
    pub kept: Vec<(usize, &'static str)>,
}

impl Edits {
    /// Whether the old bytes can follow the prologue as they are, without being decoded. Branches are
    /// relative, so only the padding of a switch depends on where they stand.
    fn only_shifts(&self, code: &Code<'_>) -> bool {
        let may_have_switch =
            || code.bytes.contains(&TABLESWITCH) || code.bytes.contains(&LOOKUPSWITCH);
        !self.prologue.is_empty()
            && self.at.is_empty()
            && self.on_throw.is_empty()
            && self.kept.is_empty()
            && (self.prologue.len().is_multiple_of(4) || !may_have_switch())
    }
}

struct Relocation<'r, 'a> {
    file: &'r ClassFile<'a>,
    method: &'r Member<'a>,
    code: &'r Code<'a>,
    edits: &'r Edits,
    /// It is empty if the layout is a shift.
    instructions: Vec<Instruction<'a>>,
    layout: Layout,
}

/// The data of the method's new `Code` attribute. With no edits, it is the old data.
pub fn relocate<'a>(
    file: &ClassFile<'a>,
    method: &Member<'a>,
    code: &Code<'a>,
    edits: &Edits,
    constants: &Constants,
) -> Result<Vec<u8>> {
    let mut relocation = Relocation {
        file,
        method,
        code,
        edits,
        instructions: Vec::new(),
        layout: Layout::shifted(code.bytes.len(), edits.prologue.len()),
    };
    if !edits.only_shifts(code) {
        relocation.instructions = code.instructions()?;
        relocation.layout = Layout::new(&relocation.instructions, code.bytes.len());
        relocation.lay_out()?;
    }

    let mut data = Vec::with_capacity(code.attribute.data.len() + edits.prologue.len() + 32);
    data.put(narrow(
        (usize::from(code.max_stack) + edits.extra_stack).max(edits.prologue_stack),
        "its stack",
    )?);
    data.put(narrow(edits.locals.max(code.max_locals.into()), "its local variables")?);
    data.put(0);
    let rethrows: Vec<_> = relocation.rethrows().collect();
    let length = relocation.layout.length + edits.on_throw.len();
    data.put(narrow(rethrows.last().map_or(length, |(.., span)| span.end), CODE)?);
    relocation.write_code(&mut data)?;
    data.extend_from_slice(&edits.on_throw);
    rethrows.iter().for_each(|(_, rethrow, _)| data.extend_from_slice(&rethrow.code));
    let handler_numbers = relocation.write_handlers(&mut data)?;

    let mut new_frames = relocation.frames(constants)?;
    let adds_table =
        new_frames.is_some() && code.attributes.find(&file.pool, "StackMapTable").is_none();
    let lines: Vec<_> = (rethrows.iter())
        .filter_map(|(offset, _, span)| Some((span.start, code.line_at(&file.pool, *offset)?)))
        .collect();
    let added = usize::from(adds_table) + usize::from(!lines.is_empty());
    data.put(narrow(usize::from(code.attributes.count) + added, "its attributes")?);
    if !lines.is_empty() {
        // JVMS 4.7.12: a method may have several tables, in any order.
        let mut table = narrow(lines.len(), CODE)?.to_be_bytes().to_vec();
        for (start, line) in lines {
            table.put(narrow(start, CODE)?);
            table.put(line);
        }
        data.put(constants.utf8("LineNumberTable"));
        data.put_sized(&table);
    }
    if let Some(table) = new_frames.take_if(|_| adds_table) {
        data.put(constants.utf8("StackMapTable"));
        data.put_sized(&table);
    }
    for attribute in code.attributes.iter(&file.pool) {
        data.put(attribute.name_index);
        match new_frames.take_if(|_| attribute.name == b"StackMapTable") {
            Some(table) => data.put_sized(&table),
            None => {
                data.put_sized(attribute.data);
                let start = data.len() - attribute.data.len();
                offsets::shift(
                    attribute.name,
                    &mut data[start..],
                    &relocation.layout,
                    &handler_numbers,
                );
            }
        }
    }
    Ok(data)
}

fn is_conditional(instruction: &Instruction<'_>) -> bool {
    instruction.is_short_branch() && !matches!(instruction.opcode(), GOTO | JSR)
}

fn distance(from: usize, to: usize) -> i32 {
    i32::try_from(to.wrapping_sub(from).cast_signed()).unwrap_or(i32::MAX)
}

impl Relocation<'_, '_> {
    /// Each with its instruction's old offset, and its own new ones at the end of the code.
    fn rethrows(&self) -> impl Iterator<Item = (usize, &Rethrow, Range<usize>)> {
        let mut next = self.layout.length + self.edits.on_throw.len();
        self.edits.at.iter().filter_map(move |(&offset, insertion)| {
            let (rethrow, start) = (insertion.on_throw.as_ref()?, next);
            next += rethrow.code.len();
            Some((offset, rethrow, start..next))
        })
    }

    /// Widening one branch can put others out of reach, so this repeats until none is.
    fn lay_out(&mut self) -> Result<()> {
        loop {
            let mut next = self.edits.prologue.len();
            for (instruction, placed) in self.instructions.iter().zip(&mut self.layout.placed) {
                let insertion = self.edits.at.get(&instruction.offset);
                let own = next + insertion.map_or(0, |insertion| insertion.before.len());
                let length = match insertion.and_then(|insertion| insertion.instead.as_ref()) {
                    Some(instead) => instead.len(),
                    None if placed.is_widened => {
                        if is_conditional(instruction) {
                            8
                        } else {
                            5
                        }
                    }
                    None if instruction.is_switch() => {
                        instruction.bytes.len() + switch_padding(own)
                            - switch_padding(instruction.offset)
                    }
                    None => instruction.bytes.len(),
                };
                *placed =
                    Placed { start: next, own, end: own + length, is_widened: placed.is_widened };
                next = placed.end + insertion.map_or(0, |insertion| insertion.after.len());
            }
            self.layout.length = next;
            if narrow(next, CODE)? <= 0x7FFF {
                return Ok(());
            }
            let mut is_stable = true;
            for (index, instruction) in
                self.instructions.iter().enumerate().filter(|(_, i)| i.is_short_branch())
            {
                let Placed { own, is_widened, .. } = self.layout.placed[index];
                for (_, target) in instruction.targets() {
                    if !is_widened
                        && i16::try_from(distance(own, self.layout.label(target)?)).is_err()
                    {
                        (self.layout.placed[index].is_widened, is_stable) = (true, false);
                    }
                }
            }
            if is_stable {
                return Ok(());
            }
        }
    }

    fn write_code(&self, out: &mut Vec<u8>) -> Result<()> {
        out.extend_from_slice(&self.edits.prologue);
        if self.layout.shift.is_some() {
            out.extend_from_slice(self.code.bytes);
        }
        for (instruction, placed) in self.instructions.iter().zip(&self.layout.placed) {
            let Some(insertion) = self.edits.at.get(&instruction.offset) else {
                self.write_instruction(instruction, placed, out)?;
                continue;
            };
            out.extend_from_slice(&insertion.before);
            match &insertion.instead {
                Some(instead) => out.extend_from_slice(instead),
                None => self.write_instruction(instruction, placed, out)?,
            }
            out.extend_from_slice(&insertion.after);
        }
        Ok(())
    }

    fn write_instruction(
        &self,
        instruction: &Instruction<'_>,
        placed: &Placed,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (opcode, mut from) = (instruction.opcode(), placed.own);
        if placed.is_widened {
            if is_conditional(instruction) {
                // The opposite condition jumps over a `goto_w`. Opposites are neighbours.
                out.extend([
                    if opcode >= IFNULL { opcode ^ 1 } else { ((opcode + 1) ^ 1) - 1 },
                    0,
                    8,
                ]);
                from += 3;
            }
            out.extend([if opcode == JSR { JSR_W } else { GOTO_W }, 0, 0, 0, 0]);
        } else if instruction.is_switch()
            && switch_padding(from) != switch_padding(instruction.offset)
        {
            out.push(opcode);
            out.resize(out.len() + switch_padding(from), 0);
            out.extend_from_slice(&instruction.bytes[1 + switch_padding(instruction.offset)..]);
        } else {
            out.extend_from_slice(instruction.bytes);
        }
        let width = if instruction.is_short_branch() && !placed.is_widened { 2 } else { 4 };
        for (at, target) in instruction.targets() {
            let at = out.len()
                - if instruction.is_switch() { instruction.bytes.len() - at } else { width };
            let bytes = distance(from, self.layout.label(target)?).to_be_bytes();
            out[at..at + width].copy_from_slice(&bytes[4 - width..]);
        }
        Ok(())
    }

    /// Returns the new number of each old handler.
    fn write_handlers(&self, out: &mut Vec<u8>) -> Result<Vec<usize>> {
        let (mut rows, mut numbers) = (Vec::new(), Vec::new());
        for (offset, _, span) in self.rethrows() {
            let placed = self.layout.placed[self.layout.index(offset)?];
            rows.push([placed.own, placed.end, span.start, 0]);
            for handler in &self.code.handlers {
                if (handler.start.into()..handler.end.into()).contains(&offset) {
                    let target = self.layout.label(handler.target.into())?;
                    rows.push([span.start, span.end, target, handler.catch_type.into()]);
                }
            }
        }
        for &Handler { start, end, target, catch_type } in &self.code.handlers {
            let (start, end) = (usize::from(start), usize::from(end));
            if start >= end {
                return Err(Malformed::new("a handler covers no code").into());
            }
            numbers.push(rows.len());
            let (mut from, target) = (self.layout.label(start)?, self.layout.label(target.into())?);
            if self.layout.shift.is_some() {
                rows.push([from, self.layout.label(end)?, target, catch_type.into()]);
                continue;
            }
            if let Some((&offset, previous)) = self.edits.at.range(..start).next_back()
                && previous.after_joins_next
                && self.layout.index(offset)? + 1 == self.layout.index(start)?
            {
                from -= previous.after.len();
            }
            let last = self.layout.index(end)? - 1;
            for (&offset, insertion) in self.edits.at.range(start..self.instructions[last].offset) {
                if insertion.after_is_uncaught {
                    let gap = self.layout.placed[self.layout.index(offset)?].end;
                    rows.push([from, gap, target, catch_type.into()]);
                    from = gap + insertion.after.len();
                }
            }
            let caught =
                self.edits.at.get(&self.instructions[last].offset).filter(|i| i.after_is_caught);
            let end = self.layout.placed[last].end + caught.map_or(0, |i| i.after.len());
            rows.push([from, end, target, catch_type.into()]);
        }
        if !self.edits.on_throw.is_empty() {
            let is_covered = |offset: usize| !self.edits.outside_on_throw.contains(&offset);
            let runs =
                self.instructions.chunk_by(|a, b| is_covered(a.offset) == is_covered(b.offset));
            for run in runs.filter(|run| is_covered(run[0].offset)) {
                let [start, end] =
                    [run[0].offset, run[run.len() - 1].end()].map(|at| self.layout.label(at));
                rows.push([start?, end?, self.layout.length, 0]);
            }
            for (_, _, span) in self.rethrows().filter(|(offset, ..)| is_covered(*offset)) {
                rows.push([span.start, span.end, self.layout.length, 0]);
            }
        }
        out.put(narrow(rows.len(), "its handlers")?);
        rows.as_flattened().iter().try_for_each(|&n| narrow(n, CODE).map(|n| out.put(n)))?;
        Ok(numbers)
    }

    /// The new `StackMapTable`, if the method needs one.
    fn frames(&self, constants: &Constants) -> Result<Option<Vec<u8>>> {
        // A method with a branch and no frames is verified by inference (JVMS 4.10), and needs none.
        let has_table = self.code.attributes.find(&self.file.pool, "StackMapTable").is_some();
        let has_rethrows = self.rethrows().next().is_some();
        let adds_handler = !self.edits.on_throw.is_empty() || has_rethrows && self.file.major > 50;
        if self.file.major < 50 || !has_table && !adds_handler {
            return Ok(None);
        }
        let is_widened =
            |(instruction, placed): (_, &Placed)| placed.is_widened && is_conditional(instruction);
        let has_new_targets = self.instructions.iter().zip(&self.layout.placed).any(is_widened);
        let mut table = frames::read(self.code, &self.file.pool)?;
        let mut at_rethrows = Vec::new();
        if has_rethrows || has_table && (has_new_targets || !self.edits.kept.is_empty()) {
            (table, at_rethrows) = self.rebuild(table, constants)?;
        }
        for (offset, _) in &mut table {
            *offset = self.layout.label(*offset)?;
        }
        if !self.edits.on_throw.is_empty() {
            let mut thrown = State { locals: Vec::new(), stack: vec![Ty::of(THROWABLE)] };
            if self.edits.on_throw_has_this {
                thrown.locals = State::at_entry(self.file, self.method)?.locals;
                thrown.locals.truncate(1);
            }
            self.edits.kept.iter().for_each(|&(slot, field)| thrown.set_local(slot, Ty::of(field)));
            table.push((self.layout.length, frames::full(&thrown, constants)?));
        }
        table.extend(at_rethrows);
        for (_, frame) in &mut table {
            let (locals, stack) = frames::lists(frame);
            for entry in locals.iter_mut().chain(stack) {
                if let VerificationType::Uninitialized { offset } = entry {
                    *offset = narrow(self.layout.own((*offset).into())?, CODE)?;
                }
            }
        }
        frames::write(table).map(Some)
    }

    /// Full frames, with the kept locals, and with one derived for the code after each widened branch.
    /// Those of the rethrows come second, at their new offsets.
    fn rebuild(&self, table: Frames, constants: &Constants) -> Result<(Frames, Frames)> {
        let (mut rethrows, mut caught) = (self.rethrows().peekable(), Vec::new());
        let mut state = State::at_entry(self.file, self.method)?;
        let mut states: BTreeMap<_, _> =
            frames::expand(table, &state, &self.file.pool)?.into_iter().collect();
        for (instruction, placed) in self.instructions.iter().zip(&self.layout.placed) {
            if let Some(stated) = states.get(&instruction.offset) {
                state.clone_from(stated);
            }
            let rethrow = rethrows.next_if(|(offset, ..)| *offset == instruction.offset);
            let before = rethrow.is_some().then(|| state.locals.clone());
            state.step(self.file, self.code, instruction)?;
            if let Some(((_, rethrow, span), before)) = rethrow.zip(before) {
                // A constructor that throws may or may not have initialised its object.
                let kept = before.into_iter().zip(&state.locals);
                let locals =
                    kept.map(|(old, new)| if old == *new { old } else { Ty::Top }).collect();
                let mut thrown = State { locals, stack: vec![Ty::of(THROWABLE)] };
                rethrow
                    .locals
                    .iter()
                    .for_each(|(field, slot)| thrown.set_local(*slot, Ty::of(field)));
                caught.push((span.start, thrown));
            }
            if placed.is_widened && is_conditional(instruction) {
                states.entry(instruction.end()).or_insert_with(|| state.clone());
            }
        }
        let full = |(offset, mut state): (usize, State<'_>)| {
            for &(slot, field) in &self.edits.kept {
                state.set_local(slot, Ty::of(field));
            }
            Ok((offset, frames::full(&state, constants)?))
        };
        let own = states.into_iter().map(full).collect::<Result<_>>()?;
        Ok((own, caught.into_iter().map(full).collect::<Result<_>>()?))
    }
}
