//! The Java classes that have the hooks, and how the table writes a call of one.

use crate::Detectors;
use threadcheck_reader::archive::Archive;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::{ClassSummary, Malformed, Origin, Result, limits};
use threadcheck_synthesizer::{Gives, Probe, ProbeMoment as Moment, Source};

/// The Java package of the hooks.
pub const PACKAGE: &str = "threadcheck/events/";
pub(crate) const CURRENT_ACTOR: [&str; 3] =
    ["threadcheck/events/Actor", "current", "()Lthreadcheck/events/Actor;"];
pub(crate) const SPIN_FRAME: [&str; 3] =
    ["threadcheck/scheduler/Spins", "frame", "()Lthreadcheck/scheduler/Spins$Frame;"];

/// Whether rewritten code may call this class for its events.
pub fn is_hook_class(name: &str) -> bool {
    name.starts_with(PACKAGE) || name.starts_with("threadcheck/scheduler/")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hooks {
    Blocking,
    Classes,
    Elements,
    Fields,
    Locks,
    Quiet,
    Sync,
    Threads,
    Unguarded,
    // The rest are the scheduler's.
    Access,
    Calls,
    Chance,
    Chores,
    Failures,
    Identities,
    Initialisers,
    Interrupts,
    Lives,
    Monitors,
    Outside,
    RawAccess,
    Sections,
    Silence,
    Spins,
    Time,
    Waits,
}

const CLASSES: [(Hooks, &str); 26] = [
    (Hooks::Blocking, "threadcheck/events/Blocking"),
    (Hooks::Classes, "threadcheck/events/Classes"),
    (Hooks::Elements, "threadcheck/events/Elements"),
    (Hooks::Fields, "threadcheck/events/Fields"),
    (Hooks::Locks, "threadcheck/events/Locks"),
    (Hooks::Quiet, "threadcheck/events/Quiet"),
    (Hooks::Sync, "threadcheck/events/Sync"),
    (Hooks::Threads, "threadcheck/events/Threads"),
    (Hooks::Unguarded, "threadcheck/events/Unguarded"),
    (Hooks::Access, "threadcheck/scheduler/Access"),
    (Hooks::Calls, "threadcheck/scheduler/Calls"),
    (Hooks::Chance, "threadcheck/scheduler/Chance"),
    (Hooks::Chores, "threadcheck/scheduler/Chores"),
    (Hooks::Failures, "threadcheck/scheduler/Failures"),
    (Hooks::Identities, "threadcheck/scheduler/Identities"),
    (Hooks::Initialisers, "threadcheck/scheduler/Initialisers"),
    (Hooks::Interrupts, "threadcheck/scheduler/Interrupts"),
    (Hooks::Lives, "threadcheck/scheduler/Lives"),
    (Hooks::Monitors, "threadcheck/scheduler/Monitors"),
    (Hooks::Outside, "threadcheck/scheduler/Outside"),
    (Hooks::RawAccess, "threadcheck/scheduler/RawAccess"),
    (Hooks::Sections, "threadcheck/scheduler/Sections"),
    (Hooks::Silence, "threadcheck/scheduler/Silence"),
    (Hooks::Spins, "threadcheck/scheduler/Spins"),
    (Hooks::Time, "threadcheck/scheduler/Time"),
    (Hooks::Waits, "threadcheck/scheduler/Waits"),
];

impl Hooks {
    pub(crate) fn are_wanted_by(self, detectors: Detectors) -> bool {
        match self {
            Self::Quiet | Self::Threads => detectors.any(),
            Self::Blocking => detectors.blocking,
            Self::Locks => detectors.races || detectors.locks,
            Self::Classes | Self::Elements | Self::Fields | Self::Sync | Self::Unguarded => {
                detectors.races
            }
            _ => detectors.schedules,
        }
    }

    pub(crate) fn probe(self, moment: Moment, method: &'static str, sources: &[Source]) -> Probe {
        let class = CLASSES[self as usize].1;
        Probe { moment, class, method, sources: sources.into(), gives: Gives::Nothing }
    }
}

/// The methods that those classes really have. A JDK may come that gives a row of the table other
/// types, and then its class is refused instead of failing when it runs.
pub struct HookMethods(Vec<ClassSummary>);

impl HookMethods {
    pub fn read(agent: &Archive) -> Result<Self> {
        let read = |(_, name): &(Hooks, &str)| {
            let entry = agent.find(format!("{name}.class").as_bytes());
            let entry = entry.ok_or_else(|| Malformed::new(format!("it lacks {name}")))?;
            let bytes = agent.contents(entry, limits::CLASS_SIZE)?;
            ClassSummary::read(&ClassFile::parse(&bytes)?, Origin::Jdk, String::new())
        };
        CLASSES.iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn has(&self, probe: &Probe, descriptor: &str) -> bool {
        let class = self.0.iter().find(|class| class.name == probe.class);
        class.is_some_and(|class| class.method_index(probe.method, descriptor).is_some())
    }
}

/// A call as the table writes it, such as `Locks.asks(this.sync, 1)`.
pub(crate) struct Hook {
    pub(crate) class: Hooks,
    method: &'static str,
    arguments: Vec<&'static str>,
    gives: Gives,
}

impl Hook {
    /// Reads calls that stand one after another.
    pub(crate) fn parse_all(text: &'static str) -> Option<Vec<Self>> {
        text.split_terminator(')').map(|call| Self::parse(call.trim())).collect()
    }

    fn parse(call: &'static str) -> Option<Self> {
        let (gives, call) = match call.split_once('=') {
            Some(("saved", call)) => (Gives::Saved, call),
            Some(("result", call)) => (Gives::Result, call),
            _ => (Gives::Nothing, call),
        };
        let (name, arguments) = call.split_once('(')?;
        let (class, method) = name.split_once('.')?;
        let &(class, _) =
            CLASSES.iter().find(|(_, known)| known.rsplit('/').next() == Some(class))?;
        Some(Self { class, method, arguments: arguments.split_terminator(", ").collect(), gives })
    }

    pub(crate) fn takes_receiver(&self) -> bool {
        self.arguments.iter().any(|argument| *argument == "$0" || argument.starts_with("this."))
    }

    /// `site` is asked only if the hook takes one.
    pub(crate) fn probe(&self, moment: Moment, mut site: impl FnMut() -> i32) -> Probe {
        let is_at_call = matches!(moment, Moment::Before(_) | Moment::After(_));
        let source = |&argument: &&str| {
            let position = argument.strip_prefix('$').and_then(|digits| digits.parse().ok());
            match (argument, position, argument.parse()) {
                ("actor", ..) => Source::Context,
                ("result", ..) => Source::Result,
                ("saved", ..) => Source::Saved,
                ("site", ..) => Source::Number(site()),
                (_, Some(position), _) if is_at_call => Source::Operand(position),
                (_, Some(position), _) => Source::Parameter(position),
                (.., Ok(number)) => Source::Number(number),
                _ => Source::Field(argument.strip_prefix("this.").unwrap_or(argument).into()),
            }
        };
        let sources = Vec::from_iter(self.arguments.iter().map(source));
        Probe { gives: self.gives, ..self.class.probe(moment, self.method, &sources) }
    }
}
