//! The vocabulary of the points-to analysis: its objects, method instances and calls.

use crate::Class;
use crate::ir::{Body, Dispatch, Symbol, Value};
use crate::jdk::Effect;
use crate::sets::Node;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use threadcheck_reader::NameId;

pub(crate) const ANYTHING: u32 = 0;

pub(crate) const LIBRARY: u32 = 1;

/// Every string and box.
pub(crate) const VALUE: u32 = 2;

/// All that the JDK has been given, and all that has been thrown.
pub(crate) const SHARED: Node = 0;

/// All that reflection, native code or a missing class can reach.
pub(crate) const EXPOSED: Node = 1;

pub(crate) const STARTED: Node = 2;

/// The objects that the JDK has used, but cannot hand out.
pub(crate) const LENT: Node = 3;

/// Just `LIBRARY`.
pub(crate) const FROM_LIBRARY: Node = 4;

/// The instances that stand for the JVM's start, and for the JDK calling the program back.
pub(crate) const LAUNCHER: u32 = 0;

pub(crate) const CALLBACKS: u32 = 1;

/// The instance that stands for reflection using a member.
pub(crate) const REFLECTION: u32 = 2;

/// A statement of an instance.
pub(crate) type Point = (u32, u32);

#[derive(Clone)]
pub(crate) enum Source<'w> {
    Method(&'w Body),
    Synthetic(Rc<Body>),
}

#[derive(Clone)]
pub(crate) struct Method<'w> {
    /// The class and the number of the method that holds its code.
    pub(crate) host: Option<(&'w Class, usize)>,
    pub(crate) source: Source<'w>,
}

impl Method<'_> {
    pub(crate) fn body(&self) -> &Body {
        match &self.source {
            Source::Method(body) => body,
            Source::Synthetic(body) => body,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    /// The object that the thread was started on.
    pub(crate) thread: Option<u32>,
    /// The method and statement that called.
    pub(crate) call: Option<(u32, u32)>,
    pub(crate) receiver: Option<u32>,
}

/// A method in a context.
pub(crate) struct Instance {
    pub(crate) method: u32,
    pub(crate) context: Context,
    /// The node of its result. Those of its variables follow.
    pub(crate) result: Node,
    pub(crate) calls: Vec<Edge>,
}

impl Instance {
    pub(crate) fn node(&self, value: Value) -> Option<Node> {
        value.object().map(|variable| self.result + 1 + variable)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Made {
    Elsewhere(u32),
    Class(NameId),
    /// Through reflection, or by the JDK.
    ByName(NameId),
    /// By a method's statement, in what is kept of its context.
    At {
        site: (u32, u32),
        thread: Option<u32>,
        call: Option<(u32, u32)>,
        owner: Option<(u32, u32)>,
    },
    /// By the JDK at a method's statement, for the collections that have these contents.
    Iterator {
        site: (u32, u32),
        contents: Node,
        is_map: bool,
    },
    /// Any entry of the maps that have these contents.
    Entry(Node),
}

#[derive(Clone, Copy)]
pub(crate) struct Object {
    pub(crate) made: Made,
    pub(crate) class: NameId,
    /// The name and the body of a lambda's method.
    pub(crate) lambda: Option<(NameId, u32)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// `owner` is the class that declares the field, unless the JDK does.
    Field {
        base: Node,
        owner: Option<NameId>,
        field: NameId,
        value: Option<Node>,
        is_write: bool,
    },
    Call(u32),
    /// The object is a receiver or the class argument of a reflective invocation.
    Reflect(u32, Effect),
    /// With any object but a value, the JDK may call back on threads of its own from this point.
    Fork(Point),
    Share,
    Expose,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Way {
    /// By the statement's own call, with its arguments.
    Direct,
    /// By the JVM or the JDK, any number of times.
    Indirect,
    /// On a new thread, which is known by the object that it is started on.
    Spawn(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub(crate) statement: u32,
    pub(crate) callee: u32,
    pub(crate) way: Way,
}

#[derive(Clone)]
pub(crate) struct Invocation {
    pub(crate) at: Point,
    pub(crate) method: Symbol,
    pub(crate) dispatch: Dispatch,
    /// The receiver, if there is one, and then the parameters.
    pub(crate) arguments: Rc<[Option<Node>]>,
    pub(crate) result: Option<Node>,
    /// `None` starts a thread on each receiver.
    pub(crate) way: Option<Way>,
    /// How many receivers it has had, if they are counted.
    pub(crate) receivers: u32,
}

#[derive(Default)]
pub(crate) struct Merged {
    /// By the field, or by the class whose contents it holds.
    pub(crate) fields: FxHashMap<NameId, Node>,
    /// The method that passes a call on.
    pub(crate) forwarders: FxHashMap<(Symbol, Dispatch), u32>,
}

/// What an analysis of identities needs beyond the program's start.
#[derive(Clone, Copy)]
pub struct Scope<'w> {
    /// The methods that matter. Unknown code may call them, with anything and on any thread.
    pub methods: &'w [(&'w Class, usize)],
    pub budget: crate::Budget,
}

/// The part of an object that is accessed. A field is named like `a/B.f`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Field(NameId),
    Static(NameId),
    Element,
    Monitor,
    /// The state of one of the JDK's objects, such as a list, a lock or a thread.
    Inside,
    /// The end of whatever wait some thread is in.
    Interruption,
    Anything,
}

impl Part {
    /// Orders the parts that one statement can access.
    pub(crate) fn rank(self) -> usize {
        [Self::Element, Self::Monitor, Self::Inside, Self::Interruption, Self::Anything]
            .iter()
            .position(|&part| part == self)
            .map_or(0, |at| at + 1)
    }
}
