//! What a JVM answers to a job, as `Explorer.java` writes it.

use crate::schedule::Turns;
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Reply {
    pub(crate) schedules: u64,
    /// Those that were ended early, or that turned out to repeat another.
    pub(crate) cut: u64,
    pub(crate) failures: Vec<Failure>,
    pub(crate) learned: Vec<String>,
    pub(crate) unknown: Vec<String>,
    pub(crate) assumed: Vec<Assumption>,
    pub(crate) outputs: Vec<String>,
    /// What the agent or the rules' runtime has left out.
    pub(crate) unchecked: Vec<String>,
    /// That of the latest schedule.
    pub(crate) checksum: i32,
    pub(crate) draws_on_chance: bool,
    /// Whether the JVM can run no more schedules.
    pub(crate) is_spoiled: bool,
    pub(crate) is_late: bool,

    /// See [`crate::tree`].
    pub(crate) path: Vec<Vec<i32>>,
    pub(crate) has_diverged: bool,
    pub(crate) is_too_deep: bool,

    /// Each test's name and id, and whether it has to run to show the tests that it holds.
    pub(crate) tests: Vec<(String, String, bool)>,
    pub(crate) skipped: Option<String>,
    pub(crate) problem: Option<String>,
    /// The system's number for the thread from which all the program's threads descend, if it is one.
    pub(crate) thread: String,
    /// The scheduler's own stack trace.
    pub(crate) crash: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Assumption {
    Collector,
    Expiries,
    Identities,
    Initialisers,
    LeftOver,
    LibraryChance,
    LibraryRaces,
    Pools,
    Printing,
    Processors,
    Races,
    Timeouts,
    Wakeups,
    Watchdogs,
    WeakOrder,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Exception,
    Exit,
    Deadlock,
    Contract,
    Race,
}

#[derive(Deserialize)]
pub(crate) struct Failure {
    /// The same failure has the same key in each schedule.
    pub(crate) key: String,
    pub(crate) kind: Kind,
    /// A lower one reads better.
    pub(crate) cost: u64,
    #[serde(flatten)]
    pub(crate) schedule: Turns,
    /// Only a replay has them.
    pub(crate) words: Option<Words>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Words {
    pub(crate) subject: String,
    pub(crate) thread: String,
    pub(crate) text: Vec<String>,
    /// The stack, without the JDK and test frameworks.
    pub(crate) frames: Vec<Frame>,
    /// The innermost frame outside the JDK.
    pub(crate) origin: Option<Frame>,
    /// The steps that the failure is about.
    pub(crate) steps: Vec<Step>,
    pub(crate) trace: Vec<Step>,
    /// Whether a sleep or a timeout has ended while another thread could have run.
    #[serde(rename = "needsDelay")]
    pub(crate) needs_delay: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) thread: String,
    pub(crate) action: String,
    pub(crate) at: Option<Frame>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub(crate) class: String,
    pub(crate) method: String,
    pub(crate) source: Option<String>,
    pub(crate) line: Option<u32>,
}
