//! A method as typed statements over variables, one statement for each instruction.
//!
//! There is no operand stack. Each value is defined once, and where paths meet their values are
//! copied to a common one. So an analysis that ignores the statements' order is still flow-sensitive
//! for locals. One that follows a path uses [`Op::Load`], [`Op::Store`] and [`Body::moves`] instead.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use threadcheck_reader::NameId;
pub use threadcheck_reader::operation::{Arithmetic, Comparison, Element, Number, Type};

/// A variable that holds references. These are numbered apart, as most analyses need no others.
pub type Var = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Null,
    Object(Var),
    Primitive(u32, Type),
}

impl Value {
    /// `None` for null and for a primitive.
    pub fn object(self) -> Option<Var> {
        if let Self::Object(variable) = self { Some(variable) } else { None }
    }

    pub fn type_of(self) -> Type {
        if let Self::Primitive(_, of) = self { of } else { Type::Reference }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub owner: NameId,
    pub name: NameId,
    pub descriptor: NameId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Static,
    Special,
    Virtual,
}

#[derive(Clone)]
pub struct Call {
    pub dispatch: Dispatch,
    pub method: Symbol,
    /// The receiver, if there is one, and then the parameters.
    pub arguments: Vec<Value>,
    pub result: Option<Value>,
}

impl Call {
    /// The first argument, which is the receiver if there is one.
    pub fn first_object(&self) -> Option<Var> {
        self.arguments.first()?.object()
    }

    pub fn result_object(&self) -> Option<Var> {
        self.result?.object()
    }
}

pub struct Lambda {
    pub to: Var,
    pub interface: NameId,
    /// The name of the interface's method.
    pub name: NameId,
    /// That method's descriptor.
    pub descriptor: NameId,
    pub captured: Vec<Value>,
    /// The further interfaces that it has.
    pub markers: Vec<NameId>,
    pub dispatch: Dispatch,
    pub target: Symbol,
    pub is_serializable: bool,
}

/// A `target` is the number of a statement.
pub enum Op {
    /// It only rearranged the operand stack, or cannot be reached.
    Nothing,
    /// `value` is what the local variable holds there.
    Load {
        slot: usize,
        value: Value,
    },
    Store {
        slot: usize,
        value: Value,
    },
    /// Adds to the `int` in a local variable.
    Increment {
        slot: usize,
        to: Value,
        from: Value,
        amount: i16,
    },
    Number {
        to: Value,
        number: Number,
    },
    Binary {
        to: Value,
        operator: Arithmetic,
        left: Value,
        right: Value,
    },
    Negate {
        to: Value,
        from: Value,
    },
    /// To the primitive type with this descriptor.
    Convert {
        to: Value,
        from: Value,
        descriptor: &'static str,
    },
    /// Gives -1, 0 or 1, and `unordered` if either value is NaN.
    Compare {
        to: Value,
        left: Value,
        right: Value,
        unordered: i8,
    },
    Length {
        to: Value,
        array: Value,
    },
    InstanceOf {
        to: Value,
        object: Value,
        class: NameId,
    },
    /// Without `right`, an `int` is compared with zero.
    Branch {
        comparison: Comparison,
        left: Value,
        right: Option<Value>,
        target: usize,
    },
    Switch {
        value: Value,
        cases: Box<[(i32, usize)]>,
        default: usize,
    },
    Goto {
        target: usize,
    },
    /// A call of a subroutine or a return from one, in a class from before Java 7.
    Subroutine,
    /// An object, or an array with the length of each allocated dimension. `name` is what it is assigned to.
    New {
        to: Var,
        class: NameId,
        lengths: Box<[Value]>,
        name: Option<NameId>,
    },
    /// A string, which has a `text`, or else a box, a method type or a method handle.
    Constant {
        to: Var,
        text: Option<Box<str>>,
    },
    ClassConstant {
        to: Var,
        class: NameId,
    },
    Cast {
        to: Var,
        from: Value,
        class: NameId,
    },
    Field {
        object: Value,
        field: Symbol,
        value: Value,
        is_write: bool,
    },
    Static {
        field: Symbol,
        value: Value,
        is_write: bool,
    },
    /// What a lambda has captured.
    Capture {
        to: Var,
        lambda: Var,
        field: NameId,
    },
    Element {
        array: Value,
        index: Value,
        element: Element,
        value: Value,
        is_write: bool,
    },
    Monitor {
        object: Value,
        is_enter: bool,
    },
    Call(Box<Call>),
    /// Any other `invokedynamic`, or a dynamic constant. The method is its bootstrap.
    Dynamic(Box<Call>),
    Lambda(Box<Lambda>),
    Return(Option<Value>),
    Throw(Value),
}

impl Op {
    /// Whether it does nothing that another method or thread could notice, and lets no object out.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Nothing
            | Self::Load { .. }
            | Self::Store { .. }
            | Self::Increment { .. }
            | Self::Number { .. }
            | Self::Binary { .. }
            | Self::Negate { .. }
            | Self::Convert { .. }
            | Self::Compare { .. }
            | Self::Length { .. }
            | Self::InstanceOf { .. }
            | Self::Branch { .. }
            | Self::Switch { .. }
            | Self::Goto { .. }
            | Self::Subroutine => true,
            Self::Cast { from, .. } => *from == Value::Null,
            _ => false,
        }
    }

    /// The objects that it passes on, or whose members it uses.
    pub fn uses(&self) -> impl Iterator<Item = Var> {
        let (few, many): ([Option<Value>; 2], &[Value]) = match *self {
            Self::Capture { lambda, .. } => ([Some(Value::Object(lambda)), None], &[]),
            Self::Field { object, value, is_write, .. }
            | Self::Element { array: object, value, is_write, .. } => {
                ([Some(object), is_write.then_some(value)], &[])
            }
            Self::Static { value, is_write, .. } => ([is_write.then_some(value), None], &[]),
            Self::Cast { from: value, .. }
            | Self::Monitor { object: value, .. }
            | Self::Throw(value) => ([Some(value), None], &[]),
            Self::Return(value) => ([value, None], &[]),
            Self::Call(ref call) | Self::Dynamic(ref call) => ([None; 2], &call.arguments),
            Self::Lambda(ref lambda) => ([None; 2], &lambda.captured),
            _ => ([None; 2], &[]),
        };
        few.into_iter().flatten().chain(many.iter().copied()).filter_map(Value::object)
    }

    /// The value that it defines.
    pub fn result(&self) -> Option<Value> {
        match *self {
            Self::Increment { to, .. }
            | Self::Number { to, .. }
            | Self::Binary { to, .. }
            | Self::Negate { to, .. }
            | Self::Convert { to, .. }
            | Self::Compare { to, .. }
            | Self::Length { to, .. }
            | Self::InstanceOf { to, .. } => Some(to),
            Self::New { to, .. }
            | Self::Constant { to, .. }
            | Self::ClassConstant { to, .. }
            | Self::Cast { to, .. }
            | Self::Capture { to, .. } => Some(Value::Object(to)),
            Self::Field { value, is_write, .. }
            | Self::Static { value, is_write, .. }
            | Self::Element { value, is_write, .. } => (!is_write).then_some(value),
            Self::Call(ref call) | Self::Dynamic(ref call) => call.result,
            Self::Lambda(ref lambda) => Some(Value::Object(lambda.to)),
            _ => None,
        }
    }
}

pub struct Statement {
    pub offset: usize,
    pub line: Option<u16>,
    pub op: Op,
}

/// The target of a backward branch.
pub struct Loop {
    pub statement: usize,
    /// The descriptor and slot of each local that can differ between two visits. `None` if the
    /// loop counts, or its state is not all in locals.
    pub state: Option<Vec<(&'static str, usize)>>,
}

pub struct Handler {
    /// The statements that it covers.
    pub covered: Range<usize>,
    pub target: usize,
    /// `None` if it catches everything.
    pub class: Option<NameId>,
    /// What holds the exception at the target, unless that cannot be reached.
    pub exception: Option<Value>,
}

#[derive(Default)]
pub struct Body {
    /// How many variables hold references.
    pub variables: u32,
    pub(crate) primitives: u32,
    /// How many slots the method has for local variables.
    pub slots: usize,
    /// The receiver, if there is one, and then the parameters.
    pub parameters: Vec<Value>,
    /// One for each instruction.
    pub statements: Vec<Statement>,
    /// Where paths meet, each reference is copied to a common variable.
    pub copies: Vec<(Var, Var)>,
    /// The same for primitives.
    pub primitive_copies: Vec<(Value, Value)>,
    /// By the two statements of an edge, its copies of values that are in no local variable.
    pub(crate) moves: FxHashMap<(usize, usize), Vec<(Value, Value)>>,
    /// See [`Body::operands`].
    pub(crate) operands: FxHashMap<usize, Box<[Value]>>,
    /// Each of those common variables, after the statement before which it is set.
    pub(crate) joins: Vec<(usize, Var)>,
    /// Those to which some path brings null.
    pub(crate) nullable: FxHashSet<Var>,
    /// Each handler's exception.
    pub caught: Vec<Var>,
    /// In the order in which they are tried.
    pub handlers: Vec<Handler>,
    pub loops: Vec<Loop>,
    /// A node for each statement, with edges to handlers too, which are the true ones.
    pub(crate) control: DiGraph<(), bool>,
}

impl Body {
    pub(crate) fn variable(&mut self) -> Var {
        self.variables += 1;
        self.variables - 1
    }

    /// A new variable of this type.
    pub(crate) fn value(&mut self, of: Type) -> Value {
        if of == Type::Reference {
            return Value::Object(self.variable());
        }
        self.primitives += 1;
        Value::Primitive(self.primitives - 1, of)
    }

    /// The receiver, or else the first parameter, if that is an object.
    pub fn first_object(&self) -> Option<Var> {
        self.parameters.first()?.object()
    }

    /// The values that one statement hands to the next as other variables, such as the result of a
    /// conditional expression. They are copied all at once, each from the first to the second.
    pub fn moves(&self, from: usize, to: usize) -> &[(Value, Value)] {
        self.moves.get(&(from, to)).map_or(&[], Vec::as_slice)
    }

    /// The values that have been computed and not yet used before a statement, its own operands
    /// last. They are kept for calls, allocations, constants and the targets of branches.
    pub fn operands(&self, statement: usize) -> &[Value] {
        self.operands.get(&statement).map_or(&[], |values| values)
    }

    /// The statements that can run right after this one.
    pub(crate) fn next(&self, statement: usize) -> impl Iterator<Item = usize> {
        self.control.neighbors(NodeIndex::new(statement)).map(NodeIndex::index)
    }

    /// The same, each with whether it is a handler.
    pub fn edges(&self, statement: usize) -> impl Iterator<Item = (usize, bool)> {
        self.control
            .edges(NodeIndex::new(statement))
            .map(|edge| (edge.target().index(), *edge.weight()))
    }

    /// For each statement, those that can run right before it.
    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); self.statements.len()];
        for at in 0..self.statements.len() {
            self.next(at).for_each(|next| all[next].push(at));
        }
        all
    }

    /// These statements, and all that can run after them.
    pub(crate) fn reached_from(&self, first: impl IntoIterator<Item = usize>) -> FixedBitSet {
        let mut search = Dfs::empty(&self.control);
        search.stack.extend(first.into_iter().map(NodeIndex::new));
        while search.next(&self.control).is_some() {}
        search.discovered
    }

    pub fn repeats(&self, statement: usize) -> bool {
        self.reached_from(self.next(statement)).contains(statement)
    }
}
