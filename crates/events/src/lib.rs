//! Chooses where a class reports its events: its accesses, its synchronisation, and its calls that
//! can block. The hooks are in the Java packages `threadcheck.events` and `threadcheck.scheduler`.
//! Does no I/O.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod accesses;
mod annotations;
mod calls;
mod class;
mod fields;
mod hook;
mod method;
mod pruning;
mod references;
mod scheduling;
mod sites;
mod table;

pub use class::{Events, Subject, Watched};
pub use hook::{HookMethods, PACKAGE, is_hook_class};
pub use table::patched_packages;

/// The detectors that want events.
#[derive(Clone, Copy, Default)]
pub struct Detectors {
    pub races: bool,
    pub locks: bool,
    pub blocking: bool,
    /// The scheduler of `explore`, which takes the place of the others.
    pub schedules: bool,
}

impl Detectors {
    pub const SCHEDULER: Self =
        Self { races: false, locks: false, blocking: false, schedules: true };

    pub fn any(self) -> bool {
        self.races || self.locks || self.blocking
    }
}

/// Whose code a class is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Own,
    /// Only its accesses to what own code can reach too are checked.
    Library,
    /// A test framework, whose accesses are not checked.
    Framework,
    /// The same goes for the JDK, and its class initialisers are quiet.
    Jdk,
}
