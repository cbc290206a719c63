//! What the planner keeps of the classes that it has looked at.

use crate::Applied;
use rustc_hash::FxHashSet;
use threadcheck_reader::NameId;

/// The contracts of one class, with members in the class file's order.
#[derive(Default)]
pub(crate) struct Table {
    /// For what the class and its subtypes introduce.
    pub(crate) class: Vec<Applied>,
    /// The direct supertypes that can have contracts.
    pub(crate) supertypes: Vec<NameId>,
    pub(crate) fields: Vec<Vec<Applied>>,
    pub(crate) methods: Vec<Vec<Applied>>,
}

/// Each flag is also set if it is set for a supertype.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub(crate) has_contracts: bool,
    /// Code that uses the class's members may need checks.
    pub(crate) checked_at_uses: bool,
    /// It may have a rule that does not hold while its object is being built.
    pub(crate) has_guards: bool,
    /// It is an interface or abstract class with rules of its own, which an implementation may lack.
    pub(crate) has_abstract_rules: bool,
    /// It extends a class that is no input, other than `Object`.
    pub(crate) has_outside_base: bool,
    /// The length of the longest chain of supertypes above the class.
    pub(crate) depth: usize,
}

/// What holds of the inputs as a whole.
pub(crate) struct Survey {
    /// The supertypes of the classes with guards. Their constructors may call a guarded override.
    pub(crate) above_guards: FxHashSet<NameId>,
    /// False only if nothing is suppressed or excluded.
    pub(crate) has_suppressions: bool,
}
