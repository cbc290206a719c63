//! Writes new code, and tracks how deep its stack gets.

use crate::method::{Variables, variables};
use crate::{Constants, Error, Put, Result, frames, narrow};
use ristretto_classfile::attributes::{StackFrame, VerificationType};
use threadcheck_reader::descriptor;
use threadcheck_reader::opcode::*;

/// Each primitive's descriptor, box, and code for `newarray`, and the offset of its array store.
const PRIMITIVES: [(&str, &str, u8, u8); 9] = [
    ("Z", "java/lang/Boolean", 4, 5),
    ("C", "java/lang/Character", 5, 6),
    ("F", "java/lang/Float", 6, 2),
    ("D", "java/lang/Double", 7, 3),
    ("B", "java/lang/Byte", 8, 5),
    ("S", "java/lang/Short", 9, 7),
    ("I", "java/lang/Integer", 10, 0),
    ("J", "java/lang/Long", 11, 1),
    ("V", "java/lang/Void", 0, 0),
];

fn primitive(field: &str) -> Option<&'static (&'static str, &'static str, u8, u8)> {
    PRIMITIVES.iter().find(|row| row.0 == field)
}

pub fn box_of(field: &str) -> Option<&'static str> {
    primitive(field).map(|row| row.1)
}

/// How far a typed opcode is from its `int` form.
fn kind(field: &str) -> u8 {
    match field {
        "J" => 1,
        "F" => 2,
        "D" => 3,
        _ if descriptor::is_reference(field) => 4,
        _ => 0,
    }
}

fn size(field: &str) -> i32 {
    descriptor::slots(field).into()
}

/// A forward branch whose target is not known yet.
#[must_use]
pub(crate) struct Jump(usize);

pub(crate) struct Assembler<'c> {
    pub(crate) pool: &'c Constants,
    pub(crate) code: Vec<u8>,
    /// Relative to where the code starts, so an insertion may go below zero.
    depth: i32,
    deepest: i32,
    pub(crate) locals: usize,
    /// Each branch target, with the class of the one value on its stack.
    labels: Vec<(usize, Option<u16>)>,
    handler: Option<[usize; 3]>,
    too_far: bool,
}

impl<'c> Assembler<'c> {
    pub(crate) fn new(pool: &'c Constants) -> Self {
        Self {
            pool,
            code: Vec::new(),
            depth: 0,
            deepest: 0,
            locals: 0,
            labels: Vec::new(),
            handler: None,
            too_far: false,
        }
    }

    pub(crate) fn max_stack(&self) -> usize {
        self.deepest.unsigned_abs() as usize
    }

    pub(crate) fn op(&mut self, opcode: u8, growth: i32) -> &mut Self {
        self.code.push(opcode);
        self.depth += growth;
        self.deepest = self.deepest.max(self.depth);
        self
    }

    pub(crate) fn indexed(&mut self, opcode: u8, index: u16, growth: i32) -> &mut Self {
        self.op(opcode, growth).code.put(index);
        self
    }

    pub(crate) fn constant(&mut self, index: u16) -> &mut Self {
        match index.to_be_bytes() {
            [0, low] => self.op(LDC, 1).code.push(low),
            _ => _ = self.indexed(LDC_W, index, 1),
        }
        self
    }

    pub(crate) fn int(&mut self, n: i32) -> &mut Self {
        match (i8::try_from(n), i16::try_from(n)) {
            (Ok(small @ -1..=5), _) => self.op(ICONST_0.wrapping_add_signed(small), 1),
            (_, Ok(short)) => self.indexed(SIPUSH, short.cast_unsigned(), 1),
            _ => self.constant(self.pool.integer(n)),
        }
    }

    pub(crate) fn index(&mut self, n: usize) -> &mut Self {
        self.int(i32::try_from(n).unwrap_or(i32::MAX))
    }

    pub(crate) fn string(&mut self, text: &str) -> &mut Self {
        self.constant(self.pool.string(text))
    }

    /// A string of any length, joined at run time if one constant cannot hold it.
    pub(crate) fn long_string(&mut self, text: &str) -> &mut Self {
        // Modified UTF-8 is at most twice as long as UTF-8.
        let (first, rest) = text.split_at(text.floor_char_boundary(0x7FFF));
        self.string(first);
        if !rest.is_empty() {
            self.long_string(rest).call(
                INVOKEVIRTUAL,
                "java/lang/String",
                "concat",
                "(Ljava/lang/String;)Ljava/lang/String;",
            );
        }
        self
    }

    fn local(
        &mut self,
        [long, short]: [u8; 2],
        field: &str,
        slot: usize,
        growth: i32,
    ) -> &mut Self {
        self.locals = self.locals.max(slot + usize::from(descriptor::slots(field)));
        // A slot past 65,535 is refused later, through `locals`.
        match u16::try_from(slot).unwrap_or(u16::MAX).to_be_bytes() {
            [0, low @ 0..4] => _ = self.op(short + 4 * kind(field) + low, growth),
            [0, low] => self.op(long + kind(field), growth).code.push(low),
            [high, low] => self.op(WIDE, growth).code.extend([long + kind(field), high, low]),
        }
        self
    }

    pub(crate) fn load(&mut self, field: &str, slot: usize) -> &mut Self {
        self.local([ILOAD, ILOAD_0], field, slot, size(field))
    }

    pub(crate) fn store(&mut self, field: &str, slot: usize) -> &mut Self {
        self.local([ISTORE, ISTORE_0], field, slot, -size(field))
    }

    pub(crate) fn object(&mut self, slot: usize) -> &mut Self {
        self.load(descriptor::OBJECT, slot)
    }

    pub(crate) fn null(&mut self) -> &mut Self {
        self.op(ACONST_NULL, 1)
    }

    pub(crate) fn dup(&mut self) -> &mut Self {
        self.op(DUP, 1)
    }

    pub(crate) fn swap(&mut self) -> &mut Self {
        self.op(SWAP, 0)
    }

    pub(crate) fn cast(&mut self, field: &str) -> &mut Self {
        let class = self.pool.class(descriptor::class_of(field).unwrap_or(field));
        self.indexed(CHECKCAST, class, 0)
    }

    pub(crate) fn give_back(&mut self, field: &str) -> &mut Self {
        self.op(if field == "V" { RETURN } else { IRETURN + kind(field) }, -size(field))
    }

    /// A read of a field, or a call, by its pool index.
    pub(crate) fn member(&mut self, opcode: u8, index: u16, signature: &str) -> &mut Self {
        let receiver = u16::from(!matches!(opcode, GETSTATIC | INVOKESTATIC | INVOKEDYNAMIC));
        let taken = descriptor::parameter_slots(signature).saturating_add(receiver);
        let result = if opcode < INVOKEVIRTUAL { signature } else { descriptor::result(signature) };
        self.indexed(opcode, index, size(result) - i32::from(taken));
        match opcode {
            INVOKEINTERFACE => self.code.extend([taken.to_le_bytes()[0], 0]),
            INVOKEDYNAMIC => self.code.put(0),
            _ => {}
        }
        self
    }

    /// A read of a field, or a call, in a class that is no interface.
    pub(crate) fn call(
        &mut self,
        opcode: u8,
        owner: &str,
        name: &str,
        signature: &str,
    ) -> &mut Self {
        self.member(opcode, self.pool.member(owner, name, signature, false), signature)
    }

    /// Takes the length from the stack.
    pub(crate) fn new_array(&mut self, element: &str) -> &mut Self {
        match primitive(element) {
            Some(row) => self.op(NEWARRAY, 0).code.push(row.2),
            None => {
                _ = self.indexed(
                    ANEWARRAY,
                    self.pool.class(descriptor::class_of(element).unwrap_or(element)),
                    0,
                )
            }
        }
        self
    }

    pub(crate) fn store_element(&mut self, element: &str) -> &mut Self {
        self.op(primitive(element).map_or(AASTORE, |row| IASTORE + row.3), -2 - size(element))
    }

    /// Moves a call's arguments from the stack to the slots from `first` on.
    pub(crate) fn spill<'s>(&mut self, signature: &'s str, first: usize) -> Variables<'s> {
        let spilled = variables(signature, first);
        spilled.iter().rev().for_each(|&(field, slot)| _ = self.store(field, slot));
        spilled
    }

    /// An `Object[]` of the boxed values in these slots.
    pub(crate) fn boxed(&mut self, variables: &[(&str, usize)]) -> &mut Self {
        self.index(variables.len()).new_array(descriptor::OBJECT);
        for (index, &(field, slot)) in variables.iter().enumerate() {
            self.dup().index(index).load(field, slot);
            if let Some(class) = box_of(field) {
                self.call(INVOKESTATIC, class, "valueOf", &format!("({field})L{class};"));
            }
            self.store_element(descriptor::OBJECT);
        }
        self
    }

    /// Turns an `Object` into a value of this type, or drops it for `void`.
    pub(crate) fn unboxed(&mut self, field: &str) -> &mut Self {
        match box_of(field) {
            _ if field == "V" => self.op(POP, -1),
            Some(class) => {
                let name = format!("{}Value", descriptor::java_type(field));
                self.cast(class).call(INVOKEVIRTUAL, class, &name, &format!("(){field}"))
            }
            None => self.cast(field),
        }
    }

    pub(crate) fn jump(&mut self, opcode: u8) -> Jump {
        self.indexed(opcode, 0, -1);
        Jump(self.code.len() - 3)
    }

    /// Makes this place the target of the jumps. The stack is empty, or has one `class`.
    pub(crate) fn land(
        &mut self,
        jumps: impl IntoIterator<Item = Jump>,
        class: Option<&str>,
    ) -> &mut Self {
        for Jump(from) in jumps {
            let distance =
                i16::try_from(self.code.len() - from).inspect_err(|_| self.too_far = true);
            self.code[from + 1..from + 3].copy_from_slice(&distance.unwrap_or(0).to_be_bytes());
        }
        self.depth = class.is_some().into();
        if self.labels.last().is_none_or(|&(offset, _)| offset != self.code.len()) {
            self.labels.push((self.code.len(), class.map(|class| self.pool.class(class))));
        }
        self
    }

    /// Starts the method's one handler, for whatever is thrown in `covered`.
    pub(crate) fn catch(&mut self, covered: std::ops::Range<usize>) -> &mut Self {
        self.handler = Some([covered.start, covered.end, self.code.len()]);
        self.land([], Some("java/lang/Throwable"))
    }

    /// The data of a `Code` attribute. Up to three `extra` locals may follow the parameters. They
    /// must be assigned before the first branch, whose target must have an empty stack.
    pub(crate) fn finish(
        self,
        parameter_slots: usize,
        extra: &[VerificationType],
        with_frames: bool,
    ) -> Result<Vec<u8>> {
        const WHAT: &str = "the bytes of code in a generated method";
        if self.too_far {
            return Err(Error::TooLarge(WHAT));
        }
        let mut data = Vec::with_capacity(self.code.len() + 64);
        data.put(narrow(self.max_stack(), "its stack")?);
        data.put(narrow(self.locals.max(parameter_slots), "its local variables")?);
        narrow(self.code.len(), WHAT)?;
        data.put_sized(&self.code);
        data.put(if self.handler.is_some() { 2 } else { 0 });
        if let Some(offsets) = self.handler {
            // The verifier loads the class that a handler names. So the loader opens the runtime's jar
            // now, and not at the first check: one that runs out of stack while it opens a jar drops it.
            for class in [self.pool.class("threadcheck/ViolationError"), 0] {
                for offset in offsets {
                    data.put(narrow(offset, WHAT)?);
                }
                data.put(class);
            }
        }
        let with_frames = with_frames && !self.labels.is_empty();
        data.put(with_frames.into());
        if with_frames {
            let mut table: Vec<_> = self
                .labels
                .iter()
                .map(|&(offset, class)| {
                    (
                        offset,
                        match class {
                            None => StackFrame::SameFrame { frame_type: 0 },
                            Some(cpool_index) => StackFrame::SameLocals1StackItemFrame {
                                frame_type: 64,
                                stack: vec![VerificationType::Object { cpool_index }],
                            },
                        },
                    )
                })
                .collect();
            if let Ok(count @ 1..) = u8::try_from(extra.len()) {
                table[0].1 = StackFrame::AppendFrame {
                    frame_type: 251 + count,
                    offset_delta: 0,
                    locals: extra.to_vec(),
                };
            }
            data.put(self.pool.utf8("StackMapTable"));
            data.put_sized(&frames::write(table)?);
        }
        Ok(data)
    }
}
