//! Where each old offset went, and the list of attributes that hold code offsets.

use crate::Result;
use ristretto_classfile::byte_reader::ByteReader;
use threadcheck_reader::code::{Instruction, u16_at};
use threadcheck_reader::{Malformed, annotation};

/// The new offsets of one instruction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placed {
    /// Where the code inserted before it starts, which is where branches to it land.
    pub(crate) start: usize,
    pub(crate) own: usize,
    /// Where it ends, and the code inserted after it starts.
    pub(crate) end: usize,
    pub(crate) is_widened: bool,
}

pub(crate) struct Layout {
    /// For each old offset and the old length, the number of the instruction there.
    numbers: Vec<Option<u16>>,
    pub(crate) placed: Vec<Placed>,
    pub(crate) length: usize,
    old_length: usize,
    /// How far all instructions move, if they stay together. There are no `numbers` or `placed` then.
    pub(crate) shift: Option<usize>,
}

impl Layout {
    pub(crate) fn new(instructions: &[Instruction<'_>], length: usize) -> Self {
        let mut numbers = vec![None; length + 1];
        for (offset, number) in
            instructions.iter().map(|i| i.offset).chain([length]).zip(0..=u16::MAX)
        {
            numbers[offset] = Some(number);
        }
        let placed = vec![Placed::default(); instructions.len()];
        Self { numbers, placed, length, old_length: length, shift: None }
    }

    pub(crate) fn shifted(old_length: usize, shift: usize) -> Self {
        let length = old_length + shift;
        Self { numbers: Vec::new(), placed: Vec::new(), length, old_length, shift: Some(shift) }
    }

    pub(crate) fn index(&self, offset: usize) -> Result<usize> {
        let number = self.numbers.get(offset).copied().flatten().map(usize::from);
        Ok(number
            .ok_or_else(|| Malformed::new(format!("no instruction starts at offset {offset}")))?)
    }

    /// The new offset of a branch target, or of the code's end.
    pub(crate) fn label(&self, offset: usize) -> Result<usize> {
        self.moved(offset, |placed| placed.start)
    }

    /// The new offset of the instruction itself.
    pub(crate) fn own(&self, offset: usize) -> Result<usize> {
        self.moved(offset, |placed| placed.own)
    }

    fn moved(&self, offset: usize, part: impl Fn(&Placed) -> usize) -> Result<usize> {
        match self.shift {
            Some(shift) if offset <= self.old_length => Ok(offset + shift),
            _ => Ok(self.placed.get(self.index(offset)?).map_or(self.length, part)),
        }
    }

    /// For debug tables, whose offsets need not be an instruction's. Offset 0 stays, so that the
    /// prologue has the first line and sees the parameters.
    fn near(&self, offset: usize) -> usize {
        if offset == 0 || offset > self.old_length {
            return offset;
        } else if let Some(shift) = self.shift {
            return offset + shift;
        }
        match self.numbers.iter().take(offset + 1).rposition(Option::is_some) {
            Some(at) if at == offset => self.label(at).unwrap_or(offset),
            at => {
                let placed = at.and_then(|at| Some((at, self.placed.get(self.index(at).ok()?)?)));
                placed.map_or(offset, |(at, placed)| (placed.own + offset - at).min(placed.end - 1))
            }
        }
    }
}

fn set(bytes: &mut [u8], at: usize, n: usize) {
    if let Ok(n) = u16::try_from(n) {
        bytes[at..at + 2].copy_from_slice(&n.to_be_bytes());
    }
}

/// Moves a `start_pc` and `length`.
fn shift_range(row: &mut [u8], layout: &Layout) {
    let (start, length) = (usize::from(u16_at(row, 0)), usize::from(u16_at(row, 2)));
    if start + length <= layout.old_length {
        set(row, 0, layout.near(start));
        set(row, 2, layout.near(start + length) - layout.near(start));
    }
}

/// Rewrites one attribute of `Code` in place. `StackMapTable` changes its size, and is rebuilt
/// instead. Any other attribute is taken to hold no offset. None depends on the pool, which only grows.
pub(crate) fn shift(name: &[u8], data: &mut [u8], layout: &Layout, handler_numbers: &[usize]) {
    let Some(rows) = data.get_mut(2..) else { return };
    match name {
        b"LineNumberTable" => {
            rows.chunks_exact_mut(4).for_each(|row| set(row, 0, layout.near(u16_at(row, 0).into())))
        }
        b"LocalVariableTable" | b"LocalVariableTypeTable" => {
            rows.chunks_exact_mut(10).for_each(|row| shift_range(row, layout))
        }
        b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
            shift_type_annotations(rows, layout, handler_numbers)
        }
        _ => {}
    }
}

/// JVMS 4.7.20.1. javac has written offsets and targets that make no sense; those stay as they are.
fn shift_type_annotations(mut rest: &mut [u8], layout: &Layout, handler_numbers: &[usize]) {
    loop {
        let reader = &mut ByteReader::new(rest);
        if annotation::skip_type_target(reader)
            .and_then(|()| annotation::skip_annotation(reader))
            .is_err()
        {
            return;
        }
        let (length, one) = (reader.position(), rest);
        let (one, others) = one.split_at_mut(length);
        let first = usize::from(u16_at(one, 1));
        match one[0] {
            0x40 | 0x41 => {
                one[3..3 + 6 * first].chunks_exact_mut(6).for_each(|row| shift_range(row, layout))
            }
            0x42 => set(one, 1, handler_numbers.get(first).copied().unwrap_or(first)),
            0x43..=0x4B => set(one, 1, layout.own(first).unwrap_or(first)),
            _ => {}
        }
        rest = others;
    }
}
