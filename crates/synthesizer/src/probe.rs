//! Describes the calls of static methods that watch a method: when each runs, and what it is given.

/// When a probe runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    Return,
    /// When an exception leaves the method, which is no constructor. It can have only numbers as sources.
    Throw,
    /// Before the instruction at this offset.
    Before(usize),
    /// When the instruction at this offset has completed.
    After(usize),
    /// In place of the call at this offset. It takes that call's operands before its own sources.
    Instead(usize),
}

/// Where one argument of a probe comes from. A reference is passed as an `Object`.
#[derive(Clone, PartialEq, Eq)]
pub enum Source {
    /// What [`Probes::context`] gives.
    Context,
    Number(i32),
    /// A parameter of the method, where `this` is the first. It is read from its local variable.
    Parameter(usize),
    /// A field of `this` that the class declares.
    Field(String),
    /// An operand of the instruction, where a receiver is the first. Unless that is a call, a probe
    /// takes the first one or two operands, as its own first arguments.
    Operand(usize),
    /// What the call or the method returns. It has to be the first argument.
    Result,
    /// What the probe before the same call has returned.
    Saved,
    /// The local variable with this descriptor and slot.
    Local(&'static str, usize),
    /// The object that a [`Monitor`] locks.
    Monitor,
}

#[derive(Clone)]
pub struct Probe {
    pub moment: Moment,
    pub class: &'static str,
    pub method: &'static str,
    pub sources: Vec<Source>,
    pub gives: Gives,
}

/// What a probe returns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Nothing,
    /// An `int` for [`Source::Saved`].
    Saved,
    /// A value that takes the place of [`Source::Result`].
    Result,
    /// For [`Monitor::class`].
    Object,
}

/// Makes a synchronized method lock by instructions, so that a probe can come first.
pub struct Monitor {
    /// Gives the class of a static method, if the file is too old for a class constant.
    pub class: Option<Probe>,
    /// Runs after the probes of the entry.
    pub enter: Probe,
    /// Runs before the probes of a return or a throw, after which the monitor is left.
    pub exit: Probe,
}

/// The probes of one method.
pub struct Probes {
    pub all: Vec<Probe>,
    /// The class, name and descriptor of a static method without parameters.
    pub context: [&'static str; 3],
    /// Whether the context is asked for once on entry, and not for each probe.
    pub keeps_context: bool,
    pub monitor: Option<Monitor>,
}
