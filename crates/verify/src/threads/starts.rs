//! The ways in which code outside the inputs comes to call a method, and what is known then.

use super::code::{Code, Id, Kind};
use super::knowledge::Knowledge;
use super::rules::{Atom, Rule};
use threadcheck_contracts::Question;
use threadcheck_flow::ir::{Call, Dispatch, Op, Symbol, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Start {
    /// On any thread, with any locks.
    Anywhere,
    Main,
    EventThread,
    /// Swing or AWT calls it, as a listener, a model or a part of a component.
    Callback,
    /// It is given a component, which Swing's rule allows other code to do only on the event thread.
    WithComponent,
    /// With its name, if that is written out.
    NewThread(Option<String>),
    Background,
    /// `SwingWorker` calls it.
    Worker,
    Executor,
}

impl Start {
    pub(super) fn why(&self) -> &'static str {
        match self {
            Self::Anywhere => "other code can call it",
            Self::Main => "the program starts there, on the main thread",
            Self::EventThread => "it is handed to the event thread",
            Self::Callback => "Swing calls it on the event thread",
            Self::WithComponent => "other code can call it on the event thread",
            Self::NewThread(_) => "it is the body of a new thread",
            Self::Background | Self::Worker => "it runs on a background thread",
            Self::Executor => "it is handed to an executor",
        }
    }

    /// Whether the inputs could have Swing make the call on another thread.
    pub(super) fn is_inferred(&self) -> bool {
        matches!(self, Self::Callback | Self::Worker | Self::WithComponent)
    }

    /// The event thread may hold locks, as it goes on with events under a modal dialog. So may a pool's.
    pub(super) fn knowledge(&self) -> Knowledge {
        let named = |name: &str| Rule::Is(Atom::Exactly(Question::Name, name.into()));
        let is_new = matches!(self, Self::Main | Self::NewThread(_));
        let mut knowledge =
            if is_new { Knowledge::holding_nothing() } else { Knowledge::default() };
        match self {
            Self::Anywhere | Self::Executor => return knowledge,
            Self::Main => knowledge.add(&named("main")),
            Self::NewThread(Some(name)) => knowledge.add(&named(name)),
            _ => {}
        }
        knowledge.add(&Rule::literal(
            Atom::EventThread,
            matches!(self, Self::EventThread | Self::Callback | Self::WithComponent),
        ));
        if *self != Self::Background {
            knowledge.add(&Rule::literal(Atom::Virtual, false));
        }
        knowledge
    }
}

fn is_of_swing(class: &str) -> bool {
    class.starts_with("java/awt/") || class.starts_with("javax/swing/")
}

impl Code<'_> {
    /// Where a call into the JDK runs the task that is the argument with this number.
    pub(super) fn hand_off(&self, method: Id, call: &Call, argument: usize) -> Option<Start> {
        let has = |fact| self.has_fact(call.method, fact);
        if argument == 0 && call.dispatch != Dispatch::Static {
            // An object of a subclass of `Thread` is its own task.
            let is_start = has(Fact::KeepsThread) && self.world.name(call.method.name) == "start";
            is_start.then_some(Start::NewThread(None))
        } else if has(Fact::RunsOnEventThread) {
            Some(Start::EventThread)
        } else if has(Fact::RunsInBackground) {
            (!has(Fact::UsesCommonPool) || !self.reaches_common_pool).then_some(Start::Background)
        } else if has(Fact::RunsOnNewThread) {
            self.is_only_started(method, call.arguments[0])
                .then(|| Start::NewThread(self.thread_name(method, call)))
        } else {
            has(Fact::Executes).then_some(Start::Executor)
        }
    }

    pub(super) fn thread_name(&self, id: Id, constructor: &Call) -> Option<String> {
        let method = &self.methods[id];
        constructor.arguments.iter().find_map(|&argument| {
            match method.values().source(method.body(), argument)? {
                Op::Constant { text, .. } => text.as_deref().map(Into::into),
                _ => None,
            }
        })
    }

    /// Whether no code can get hold of a new `Thread` to call its `run`.
    fn is_only_started(&self, id: Id, thread: Value) -> bool {
        let method = &self.methods[id];
        let is_plain = |op: &Op| matches!(*op, Op::New { class, .. } if !self.is_input(class));
        method.values().source(method.body(), thread).is_some_and(is_plain)
            && self.keeps_thread(id, thread, true)
    }

    /// With `may_store`, the thread may go into a private field whose readers do no more with it.
    fn keeps_thread(&self, id: Id, thread: Value, may_store: bool) -> bool {
        let method = &self.methods[id];
        let (values, body) = (method.values(), method.body());
        let is_thread = |object| values.root(Value::Object(object)) == values.root(thread);
        let keeps = |op: &Op| match *op {
            Op::Call(ref call) if self.has_fact(call.method, Fact::KeepsThread) => {
                !call.arguments[1..].iter().filter_map(|value| value.object()).any(is_thread)
            }
            Op::Field { field, is_write: true, .. } | Op::Static { field, is_write: true, .. } => {
                may_store && self.readers_keep_thread(id, field)
            }
            _ => false,
        };
        method.ops().all(|(_, op)| !op.uses().any(is_thread) || keeps(op))
            && body.copies.iter().all(|&(from, to)| !is_thread(from) || is_thread(to))
    }

    fn readers_keep_thread(&self, writer: Id, field: Symbol) -> bool {
        let step = self.step(field);
        let keeps = |id: Id| {
            self.methods[id].ops().all(|(_, op)| match *op {
                Op::Field { field: read, value, is_write: false, .. }
                | Op::Static { field: read, value, is_write: false }
                    if read.name == field.name && self.step(read) == step =>
                {
                    self.keeps_thread(id, value, false)
                }
                _ => true,
            })
        };
        self.world.field(field).is_some_and(|declared| declared.flags.any(Flags::PRIVATE))
            && (0..self.methods.len()).filter(|&id| self.are_neighbours(id, writer)).all(keeps)
    }

    /// The type that a callee declares for an argument other than its receiver.
    fn taken_as(&self, call: &Call, argument: usize) -> Option<&str> {
        let at = argument.checked_sub((call.dispatch != Dispatch::Static).into())?;
        descriptor::class_of(
            descriptor::parameters(self.world.name(call.method.descriptor)).nth(at)?,
        )
    }

    /// Whether a callee takes an argument in order to call it, as opposed to a key or a value.
    pub(super) fn is_taken_as_function(&self, call: &Call, argument: usize) -> bool {
        let functions = [
            "java/util/function/",
            "java/util/Comparator",
            "java/lang/Runnable",
            "java/security/Privileged",
        ];
        self.taken_as(call, argument)
            .is_some_and(|class| functions.iter().any(|start| class.starts_with(start)))
    }

    /// The methods that a callee runs on an argument of this kind, by the type that it takes it as.
    pub(super) fn task_methods(&self, call: &Call, argument: usize, kind: Kind) -> Vec<Id> {
        let Kind::Class(_) = kind else { return self.virtual_methods(kind) };
        let owner = self.world.id(self.taken_as(call, argument).unwrap_or("java/lang/Runnable"));
        let types = self
            .world
            .lineage(owner)
            .0
            .iter()
            .filter_map(|&class| self.world.program.class_by_id(class));
        let required = types
            .flat_map(|class| &class.methods)
            .filter(|method| method.flags.any(Flags::ABSTRACT));
        let mut all: Vec<_> = required
            .filter(|method| method.name() != "equals")
            .map(|method| [method.name(), method.descriptor()].map(|text| self.world.id(text)))
            .filter_map(|[name, descriptor]| self.select(kind, Symbol { owner, name, descriptor }))
            .collect();
        all.dedup();
        all
    }

    /// How code outside the inputs calls a method that it can reach.
    pub(super) fn start_of(&self, id: Id) -> Start {
        let method = &self.methods[id];
        if method.is_main() {
            return Start::Main;
        }
        let is_stated = |fact| {
            // The class has the fact, and the method is one that the JDK declares for such a class.
            let declares = |above: &Symbol| is_of_swing(self.world.name(above.owner));
            method.is_virtual()
                && self
                    .world
                    .lineage(method.symbol.owner)
                    .0
                    .iter()
                    .any(|&above| is_of_swing(self.world.name(above)))
                && self.has_fact(method.symbol, fact)
                && self.overridden(id).iter().any(declares)
        };
        if is_stated(Fact::CalledInBackground) {
            Start::Worker
        } else if self.changes_documents && is_stated(Fact::CalledByDocument) {
            Start::Anywhere
        } else if is_stated(Fact::CalledOnEventThread) {
            Start::Callback
        } else if self.has_swing_rule && self.is_given_component(id) {
            Start::WithComponent
        } else {
            Start::Anywhere
        }
    }

    /// Whether a call of the method is a use of a component, or of an event from one. A method such as
    /// `run` is not, as the inputs can have any thread call it.
    fn is_given_component(&self, id: Id) -> bool {
        let method = &self.methods[id];
        let is_component = |class: &str| {
            let is = |of| self.is_subtype(self.world.id(class), self.world.id(of));
            is("java/awt/Component") || is("java/awt/AWTEvent")
        };
        let is_own = !method.has_flag(Flags::STATIC)
            && self.has_fact(method.symbol, Fact::OfSwingComponent)
            && self.has_fact(method.symbol, Fact::CalledOnEventThread);
        let parameters = descriptor::parameters(self.world.name(method.symbol.descriptor));
        method.lambda().is_none()
            && (is_own || parameters.filter_map(descriptor::class_of).any(is_component))
            && self.overridden(id).iter().all(|above| self.is_input(above.owner))
    }
}
