//! What an instruction does (JVMS 6.5), as typed values. Outside the synthesizer, which copies and
//! patches instructions as bytes, this is the only place that reads an opcode.

use crate::bytes::{i32_at, u16_at};
use crate::code::{Instruction, switch_padding};
use crate::opcode::*;
pub use crate::values::{Invoke, Number, Type};
use crate::{Malformed, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
}

impl Arithmetic {
    /// The distance of a shift is an `int`, whatever is shifted.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Comparison {
    /// The one that holds exactly where this does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
        }
    }
}

impl Comparison {
    fn nth(number: u8) -> Self {
        use Comparison::*;
        [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual][usize::from(number)]
    }
}

/// What a conditional branch compares a value with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Against {
    Zero,
    Null,
    /// A second value of this type.
    Operand(Type),
}

/// The elements of an array, as far as an instruction tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Plain(Type),
    ByteOrBoolean,
    Char,
    Short,
}

impl Element {
    fn nth(number: u8) -> Self {
        match number {
            5 => Self::ByteOrBoolean,
            6 => Self::Char,
            7 => Self::Short,
            plain => Self::Plain(Type::nth(plain)),
        }
    }

    /// The type that an element has on the stack.
    pub fn on_stack(self) -> Type {
        if let Self::Plain(plain) = self { plain } else { Type::Int }
    }
}

/// A `u16` is an index in the constant pool, and a target is a code offset.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Nothing,
    Null,
    Number(Number),
    Constant(u16),
    Load(Type, usize),
    Store(Type, usize),
    Increment {
        slot: usize,
        amount: i16,
    },
    Element {
        element: Element,
        is_write: bool,
    },
    Length,
    Pop {
        slots: usize,
    },
    /// Copies the top slots to below as many further ones.
    Duplicate {
        copied: usize,
        skipped: usize,
    },
    Swap,
    Binary(Arithmetic, Type),
    Negate(Type),
    /// To the primitive type with this descriptor.
    Convert {
        from: Type,
        to: &'static str,
    },
    /// Gives -1, 0 or 1, and `unordered` if either value is NaN.
    Compare {
        of: Type,
        unordered: i8,
    },
    If {
        comparison: Comparison,
        against: Against,
        target: usize,
    },
    Goto(usize),
    Subroutine(usize),
    ReturnFromSubroutine,
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Return(Option<Type>),
    Throw,
    Field {
        index: u16,
        is_static: bool,
        is_write: bool,
    },
    Invoke(Invoke, u16),
    InvokeDynamic(u16),
    New(u16),
    /// With the descriptor of its elements.
    NewPrimitiveArray(char),
    /// With the class of its elements.
    NewArray(u16),
    /// With the class of the whole array, and the number of dimensions that are allocated.
    NewArrays(u16, u8),
    Cast(u16),
    InstanceOf(u16),
    Monitor {
        is_enter: bool,
    },
}

impl crate::code::Code<'_> {
    /// What each instruction does, in order.
    pub fn operations(&self) -> Result<Vec<Operation>> {
        self.instructions()?.iter().map(Instruction::operation).collect()
    }
}

impl Instruction<'_> {
    pub fn operation(&self) -> Result<Operation> {
        use Operation as Op;
        if let Some(local) = self.local() {
            let access = if local.is_store { Op::Store } else { Op::Load };
            return Ok(access(Type::nth(local.kind), local.slot));
        }
        let (opcode, bytes) = (self.opcode(), self.bytes);
        let target = || self.targets().next().map_or(0, |(_, target)| target);
        let branch = |first: u8, against| Op::If {
            comparison: Comparison::nth(opcode - first),
            against,
            target: target(),
        };
        Ok(match opcode {
            NOP => Op::Nothing,
            ACONST_NULL => Op::Null,
            ICONST_M1..=SIPUSH => Op::Number(self.number()),
            LDC | LDC_W | LDC2_W => Op::Constant(self.constant()),
            IALOAD..=SALOAD => {
                Op::Element { element: Element::nth(opcode - IALOAD), is_write: false }
            }
            IASTORE..=SASTORE => {
                Op::Element { element: Element::nth(opcode - IASTORE), is_write: true }
            }
            POP | POP2 => Op::Pop { slots: usize::from(opcode - POP) + 1 },
            DUP..=DUP2_X2 => {
                let form = usize::from(opcode - DUP);
                Op::Duplicate { copied: 1 + form / 3, skipped: form % 3 }
            }
            SWAP => Op::Swap,
            IADD..=LXOR => arithmetic(opcode),
            IINC => Op::Increment { slot: bytes[1].into(), amount: bytes[2].cast_signed().into() },
            WIDE if bytes[1] == IINC => Op::Increment {
                slot: u16_at(bytes, 2).into(),
                amount: u16_at(bytes, 4).cast_signed(),
            },
            I2L..=DCMPG => conversion(opcode),
            IFEQ..=IFLE => branch(IFEQ, Against::Zero),
            IF_ICMPEQ..=IF_ICMPLE => branch(IF_ICMPEQ, Against::Operand(Type::Int)),
            IF_ACMPEQ | IF_ACMPNE => branch(IF_ACMPEQ, Against::Operand(Type::Reference)),
            IFNULL | IFNONNULL => branch(IFNULL, Against::Null),
            GOTO | GOTO_W => Op::Goto(target()),
            JSR | JSR_W => Op::Subroutine(target()),
            RET | WIDE => Op::ReturnFromSubroutine,
            TABLESWITCH | LOOKUPSWITCH => Op::Switch { cases: self.cases(), default: target() },
            IRETURN..=ARETURN => Op::Return(Some(Type::nth(opcode - IRETURN))),
            RETURN => Op::Return(None),
            GETSTATIC..=PUTFIELD => Op::Field {
                index: self.constant(),
                is_static: matches!(opcode, GETSTATIC | PUTSTATIC),
                is_write: matches!(opcode, PUTSTATIC | PUTFIELD),
            },
            INVOKEVIRTUAL => Op::Invoke(Invoke::Virtual, self.constant()),
            INVOKESPECIAL => Op::Invoke(Invoke::Special, self.constant()),
            INVOKESTATIC => Op::Invoke(Invoke::Static, self.constant()),
            INVOKEINTERFACE => Op::Invoke(Invoke::Interface, self.constant()),
            INVOKEDYNAMIC => Op::InvokeDynamic(self.constant()),
            NEW => Op::New(self.constant()),
            NEWARRAY => Op::NewPrimitiveArray(self.primitive_element()?),
            ANEWARRAY => Op::NewArray(self.constant()),
            MULTIANEWARRAY => Op::NewArrays(self.constant(), bytes[3]),
            ARRAYLENGTH => Op::Length,
            ATHROW => Op::Throw,
            CHECKCAST => Op::Cast(self.constant()),
            INSTANCEOF => Op::InstanceOf(self.constant()),
            MONITORENTER | MONITOREXIT => Op::Monitor { is_enter: opcode == MONITORENTER },
            _ => return Err(Malformed::new(format!("{opcode} is no opcode"))),
        })
    }

    /// From `iconst_m1` to `sipush`.
    fn number(&self) -> Number {
        match self.opcode() {
            BIPUSH => Number::Int(self.bytes[1].cast_signed().into()),
            SIPUSH => Number::Int(u16_at(self.bytes, 1).cast_signed().into()),
            opcode @ DCONST_0.. => Number::Double((opcode - DCONST_0).into()),
            opcode @ FCONST_0.. => Number::Float((opcode - FCONST_0).into()),
            opcode @ LCONST_0.. => Number::Long((opcode - LCONST_0).into()),
            opcode => Number::Int(i32::from(opcode) - i32::from(ICONST_0)),
        }
    }

    fn cases(&self) -> Vec<(i32, usize)> {
        let word = |at: usize| i32_at(self.bytes, at).unwrap_or(0);
        let lowest = word(1 + switch_padding(self.offset) + 4);
        let case = |(number, (at, target)): (i32, (usize, usize))| match self.opcode() {
            TABLESWITCH => (lowest.wrapping_add(number), target),
            _ => (word(at - 4), target),
        };
        (0..).zip(self.targets().skip(1)).map(case).collect()
    }
}

/// From `iadd` to `lxor`: first in rows of four types, and from the shifts on in rows of two.
fn arithmetic(opcode: u8) -> Operation {
    use Arithmetic::*;
    let (first, types, row): (_, _, &[_]) = match opcode {
        INEG..ISHL => return Operation::Negate(Type::nth(opcode - INEG)),
        ISHL.. => (ISHL, 2, &[ShiftLeft, ShiftRight, ShiftRightUnsigned, And, Or, Xor]),
        _ => (IADD, 4, &[Add, Subtract, Multiply, Divide, Remainder]),
    };
    let number = opcode - first;
    Operation::Binary(row[usize::from(number / types)], Type::nth(number % types))
}

/// From `i2l` to `dcmpg`.
fn conversion(opcode: u8) -> Operation {
    const RESULTS: [&str; 15] =
        ["J", "F", "D", "I", "F", "D", "I", "J", "D", "I", "J", "F", "B", "C", "S"];
    const COMPARISONS: [(Type, i8); 5] = [
        (Type::Long, 0),
        (Type::Float, -1),
        (Type::Float, 1),
        (Type::Double, -1),
        (Type::Double, 1),
    ];
    if opcode >= LCMP {
        let (of, unordered) = COMPARISONS[usize::from(opcode - LCMP)];
        return Operation::Compare { of, unordered };
    }
    let number = opcode - I2L;
    Operation::Convert { from: Type::nth(number / 3 % 4), to: RESULTS[usize::from(number)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(offset: usize, bytes: &[u8]) -> Operation {
        Instruction { offset, bytes }.operation().unwrap()
    }

    /// `ristretto_classfile` names each instruction, and so serves as the oracle.
    #[test]
    fn each_arithmetic_opcode_means_what_its_name_says() {
        for opcode in (IADD..=DCMPG).filter(|&opcode| opcode != IINC) {
            let bytes = [opcode];
            let reader = &mut ristretto_classfile::byte_reader::ByteReader::new(&bytes);
            let name = ristretto_classfile::attributes::Instruction::from_bytes(reader)
                .unwrap()
                .to_string();
            let letter = |field: &str| if field == "J" { "l".into() } else { field.to_lowercase() };
            let expected = match decoded(0, &bytes) {
                Operation::Binary(operator, of) => {
                    let names = [
                        "add", "sub", "mul", "div", "rem", "shl", "shr", "ushr", "and", "or", "xor",
                    ];
                    letter(of.descriptor()) + names[operator as usize]
                }
                Operation::Negate(of) => letter(of.descriptor()) + "neg",
                Operation::Convert { from, to } => {
                    format!("{}2{}", letter(from.descriptor()), letter(to))
                }
                Operation::Compare { of, unordered } => {
                    letter(of.descriptor())
                        + ["cmpl", "cmp", "cmpg"][usize::from((unordered + 1).cast_unsigned())]
                }
                other => panic!("{other:?}"),
            };
            assert_eq!(name, expected);
        }
    }

    #[test]
    fn switches_have_their_keys() {
        let words = |opcode: u8, words: &[i32]| {
            [vec![opcode, 0], words.iter().flat_map(|word| word.to_be_bytes()).collect()].concat()
        };
        let expected = |first, second| Operation::Switch {
            cases: vec![(first, 32), (second, 0)],
            default: 22,
        };
        assert_eq!(decoded(2, &words(TABLESWITCH, &[20, -1, 0, 30, -2])), expected(-1, 0));
        assert_eq!(decoded(2, &words(LOOKUPSWITCH, &[20, 2, 7, 30, 900, -2])), expected(7, 900));
    }

    #[test]
    fn wide_and_signed_operands_are_read() {
        assert_eq!(
            decoded(0, &[WIDE, IINC, 1, 0, 255, 254]),
            Operation::Increment { slot: 256, amount: -2 }
        );
        assert_eq!(decoded(0, &[BIPUSH, 200]), Operation::Number(Number::Int(-56)));
        assert_eq!(decoded(0, &[DCONST_0 + 1]), Operation::Number(Number::Double(1.0)));
        let branch =
            Operation::If { comparison: Comparison::NotEqual, against: Against::Null, target: 4 };
        assert_eq!(decoded(9, &[IFNONNULL, 255, 251]), branch);
    }
}
