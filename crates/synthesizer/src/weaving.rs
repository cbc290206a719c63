//! What an analysis asks to have inserted.

use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use threadcheck_contracts::{Contract, Target, Type};
use threadcheck_reader::NameId;

/// In a model, a static call of this class's method `$N` marks shadow N, and takes its operands.
pub const PROTOCOLS: &str = "threadcheck/runtime/Protocols";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Before,
    After,
    Returning,
    Throwing,
}

/// A value at a join point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand {
    This,
    Target,
    Argument(usize),
    /// The result, the new object or the exception. `void` is null.
    Outcome,
}

/// What is left of a pointcut to test at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Residue {
    Known(bool),
    Is(Operand, Type),
    /// The object's class has the annotation with this binary name.
    IsAnnotated(Operand, String),
    Not(Box<Residue>),
    And(Box<[Residue; 2]>),
    Or(Box<[Residue; 2]>),
}

/// A protocol's symbol.
#[derive(Clone)]
pub struct Event {
    /// The constant that the runtime's `Machine` reads.
    pub machine: Arc<str>,
    pub symbol: usize,
    /// Which of the advice's parameters are its objects.
    pub objects: Vec<usize>,
}

#[derive(Clone)]
pub struct Advice {
    pub moment: Moment,
    pub method: Target,
    /// The classes that its parameters name.
    pub types: Vec<Type>,
    pub guards: Vec<Arc<Contract>>,
    /// How reports name it.
    pub label: String,
    /// Stands in for the call of `method`.
    pub event: Option<Event>,
}

/// One advice at one join point.
#[derive(Clone)]
pub struct Shadow {
    pub number: usize,
    pub method: usize,
    /// That of a call, a method reference or a field access. `None` is the method's execution.
    pub offset: Option<usize>,
    pub advice: Arc<Advice>,
    /// For each parameter of the advice.
    pub operands: Vec<Operand>,
    pub residue: Residue,
    /// False if the member is static, or its object is not initialised yet.
    pub has_target: bool,
    /// For a method reference, as in [`threadcheck_contracts::Reference`].
    pub is_protected: bool,
    /// Why it cannot be woven, completing "because".
    pub obstacle: Option<&'static str>,
}

#[derive(Default)]
pub struct Weaving {
    pub classes: FxHashSet<NameId>,
    /// By the class's place, in the order of methods, offsets and advice.
    pub shadows: FxHashMap<String, Vec<Shadow>>,
    /// By the class's place and the method's number, further checks on entry.
    pub on_entry: FxHashMap<(String, usize), Vec<Arc<Contract>>>,
    /// A model is analysed and never run. It marks each shadow, and ignores access rules.
    pub is_model: bool,
}

impl Weaving {
    pub(crate) fn in_method(&self, place: &str, method: usize) -> &[Shadow] {
        let all = self.shadows.get(place).map_or(&[][..], Vec::as_slice);
        &all[all.partition_point(|s| s.method < method)
            ..all.partition_point(|s| s.method <= method)]
    }
}
