//! A method as statements over variables. Each assignment to a local is a variable of its own, so
//! an analysis that ignores the statements' order is still flow-sensitive for locals.

use fixedbitset::FixedBitSet;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeRef};
use rustc_hash::FxHashSet;
use threadcheck_reader::NameId;

pub type Var = u32;
/// `None` is null or a primitive.
pub type Value = Option<Var>;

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
    pub result: Value,
}

pub struct Lambda {
    pub to: Var,
    pub(crate) interface: NameId,
    /// The name of the interface's method.
    pub name: NameId,
    /// That method's descriptor.
    pub descriptor: NameId,
    pub captured: Vec<Value>,
    /// The further interfaces that it has.
    pub markers: Vec<NameId>,
    pub dispatch: Dispatch,
    pub target: Symbol,
}

pub enum Op {
    /// Touches no reference, or only moves one.
    Other,
    /// An object, or an array of this many allocated dimensions. `name` is what it is assigned to.
    New {
        to: Var,
        class: NameId,
        dimensions: u8,
        name: Option<NameId>,
    },
    /// A string or a box.
    Constant(Var),
    ClassConstant {
        to: Var,
        class: NameId,
    },
    Cast {
        to: Var,
        from: Var,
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
        value: Value,
        is_write: bool,
    },
    Monitor(Value),
    Call(Box<Call>),
    /// Any other `invokedynamic`, or a dynamic constant. The method is its bootstrap.
    Dynamic(Box<Call>),
    Lambda(Box<Lambda>),
    Return(Value),
    Throw(Value),
}

impl Op {
    /// The variables that it reads.
    pub fn uses(&self) -> impl Iterator<Item = Var> {
        let (few, many): ([Value; 2], &[Value]) = match *self {
            Self::Cast { from, .. } | Self::Capture { lambda: from, .. } => {
                ([Some(from), None], &[])
            }
            Self::Field { object, value, is_write, .. }
            | Self::Element { array: object, value, is_write } => {
                ([object, value.filter(|_| is_write)], &[])
            }
            Self::Static { value, is_write, .. } => ([value.filter(|_| is_write), None], &[]),
            Self::Monitor(value) | Self::Return(value) | Self::Throw(value) => ([value, None], &[]),
            Self::Call(ref call) | Self::Dynamic(ref call) => ([None; 2], &call.arguments),
            Self::Lambda(ref lambda) => ([None; 2], &lambda.captured),
            Self::Other | Self::New { .. } | Self::Constant(_) | Self::ClassConstant { .. } => {
                ([None; 2], &[])
            }
        };
        few.into_iter().chain(many.iter().copied()).flatten()
    }

    /// The variable that it defines.
    pub(crate) fn result(&self) -> Value {
        match *self {
            Self::New { to, .. }
            | Self::Constant(to)
            | Self::ClassConstant { to, .. }
            | Self::Cast { to, .. }
            | Self::Capture { to, .. } => Some(to),
            Self::Field { value, is_write, .. }
            | Self::Static { value, is_write, .. }
            | Self::Element { value, is_write, .. } => value.filter(|_| !is_write),
            Self::Call(ref call) | Self::Dynamic(ref call) => call.result,
            Self::Lambda(ref lambda) => Some(lambda.to),
            Self::Other | Self::Monitor(_) | Self::Return(_) | Self::Throw(_) => None,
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

#[derive(Default)]
pub struct Body {
    pub variables: u32,
    /// The receiver, if there is one, and then the parameters.
    pub parameters: Vec<Value>,
    /// One for each instruction.
    pub statements: Vec<Statement>,
    /// Where paths meet, each value is copied to a common variable.
    pub copies: Vec<(Var, Var)>,
    /// Each of those common variables, after the statement before which it is set.
    pub(crate) joins: Vec<(usize, Var)>,
    /// Those to which some path brings null.
    pub(crate) nullable: FxHashSet<Var>,
    /// Each handler's exception.
    pub caught: Vec<Var>,
    pub loops: Vec<Loop>,
    /// A node for each statement, with edges to handlers too, which are the true ones.
    pub(crate) control: DiGraph<(), bool>,
}

impl Body {
    pub(crate) fn variable(&mut self) -> Var {
        self.variables += 1;
        self.variables - 1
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
