//! The hand-offs after which the thread is known, and holds no lock.

use super::facts::{Atom, Rule};
use super::scan::Scan;
use threadcheck_flow::World;
use threadcheck_flow::ir::Symbol;

#[derive(Clone, PartialEq)]
pub(super) enum Start {
    Main,
    EventThread,
    /// With its name, if that is written out.
    NewThread(Option<String>),
    Background,
}

impl Start {
    pub(super) fn why(&self) -> &'static str {
        match self {
            Self::Main => "the program starts there, on the main thread",
            Self::EventThread => "it is handed to the event thread",
            Self::NewThread(_) => "it is the body of a new thread",
            Self::Background => "it runs on a background thread",
        }
    }

    pub(super) fn facts(&self) -> Vec<Rule> {
        let mut facts = vec![Rule::literal(Atom::EventThread, *self == Self::EventThread)];
        match self {
            Self::Main => facts.push(Rule::Is(Atom::Exactly("name", "main".into()))),
            Self::NewThread(Some(name)) => {
                facts.push(Rule::Is(Atom::Exactly("name", name.clone())))
            }
            _ => {}
        }
        facts.extend((*self != Self::Background).then_some(Rule::literal(Atom::Virtual, false)));
        facts
    }
}

/// Where a call into the JDK runs the task that it is given. An executor may use any thread.
pub(super) fn of_call(world: &World<'_>, method: Symbol) -> Option<Start> {
    let [owner, name, signature] =
        [method.owner, method.name, method.descriptor].map(|text| world.name(text));
    match (owner, name) {
        ("java/awt/EventQueue" | "javax/swing/SwingUtilities", "invokeLater" | "invokeAndWait")
        | ("javax/swing/Timer", "<init>") => Some(Start::EventThread),
        ("java/lang/Thread", "<init>") => Some(Start::NewThread(None)),
        ("java/util/concurrent/CompletableFuture", "runAsync" | "supplyAsync")
            if !signature.contains("Executor;") =>
        {
            Some(Start::Background)
        }
        ("java/util/Timer", "schedule" | "scheduleAtFixedRate")
        | ("java/lang/Thread", "startVirtualThread") => Some(Start::Background),
        _ => None,
    }
}

/// The same for a method that only the JVM or the JDK calls.
pub(super) fn of_method(world: &World<'_>, scan: &Scan<'_>) -> Option<Start> {
    let (method, is_a) =
        (scan.summary(), |class: &str| world.program.is_subtype(&scan.class.summary.name, class));
    match method.name() {
        "main" if method.is_static() && method.descriptor() == "([Ljava/lang/String;)V" => {
            Some(Start::Main)
        }
        "doInBackground"
            if method.descriptor().starts_with("()") && is_a("javax/swing/SwingWorker") =>
        {
            Some(Start::Background)
        }
        "done" if method.descriptor() == "()V" && is_a("javax/swing/SwingWorker") => {
            Some(Start::EventThread)
        }
        _ => None,
    }
}
