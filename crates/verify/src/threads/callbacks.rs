//! The methods that take or release a lock, and that the inputs can have other code call.

use super::code::{Code, Id, Kind};
use rustc_hash::FxHashSet;
use threadcheck_flow::ir::{Call, Dispatch, Op, Symbol};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::{NameId, descriptor};

#[derive(Default)]
pub(super) struct Callbacks {
    /// Whether one of them ends with a lock that it has taken.
    pub(super) may_take: bool,
    /// Those that release their caller's lock, and the types through which other code can call them.
    releasing: FxHashSet<Id>,
    releasing_types: FxHashSet<NameId>,
    /// Whether the inputs may give one of those to code that keeps it, so that any later call can run it.
    is_kept: bool,
    /// The classes whose initialisers release a lock.
    releasing_classes: FxHashSet<NameId>,
}

impl Callbacks {
    /// It grows whenever more calls may release a lock.
    pub(super) fn size(&self) -> usize {
        self.releasing.len() + self.releasing_classes.len() + usize::from(self.is_kept)
    }

    pub(super) fn add(&mut self, code: &Code<'_>, id: Id, takes: bool, releases: bool) {
        let method = &code.methods[id];
        let is_outside = |above: &Symbol| {
            !code.is_input(above.owner)
                && !code.world.name(above.owner).starts_with("java/util/concurrent/locks/")
        };
        let types = Vec::from_iter(
            code.overridden(id).into_iter().filter(is_outside).map(|above| above.owner),
        );
        self.may_take |= takes && (!types.is_empty() || method.is_named("<clinit>"));
        if releases && method.is_named("<clinit>") {
            self.releasing_classes.insert(method.class.name);
        } else if releases && !types.is_empty() {
            self.releasing.insert(id);
            self.releasing_types.extend(types);
        }
    }

    /// After [`Self::add`].
    pub(super) fn find_kept(&mut self, code: &Code<'_>) {
        let keeps = |id: Id, call: &Call| {
            !code.has_fact(call.method, Fact::RunsAtOnce) && self.is_passed(code, id, call)
        };
        let has_keeper = |id: Id| code.methods[id].calls().any(|(_, call)| keeps(id, call));
        self.is_kept = !self.releasing.is_empty() && (0..code.methods.len()).any(has_keeper);
    }

    fn has_type(&self, code: &Code<'_>, class: NameId) -> bool {
        code.world.lineage(class).0.iter().any(|above| self.releasing_types.contains(above))
    }

    /// Whether a call may give other code an object with which that could release a lock.
    fn is_passed(&self, code: &Code<'_>, id: Id, call: &Call) -> bool {
        let types = descriptor::parameters(code.world.name(call.method.descriptor));
        let arguments = call.arguments.iter().skip((call.dispatch != Dispatch::Static).into());
        let can_release = |kind: Kind| match kind {
            Kind::Function(function) => self.releasing.contains(&function),
            Kind::Class(class) => code.is_input(class),
        };
        code.callees(call, None).is_open
            && types.zip(arguments).any(|(taken, &argument)| {
                descriptor::class_of(taken)
                    .is_some_and(|class| self.has_type(code, code.world.id(class)))
                    && code.kind(id, &code.path(id, argument)).is_none_or(can_release)
            })
    }

    /// Whether code outside the inputs may release a lock during a call.
    pub(super) fn may_release_in(&self, code: &Code<'_>, id: Id, call: &Call) -> bool {
        if self.releasing.is_empty() || !code.callees(call, None).is_open {
            return false;
        }
        self.is_kept && !code.world.is_pure(call.method)
            || call.dispatch != Dispatch::Static && self.has_type(code, call.method.owner)
            || self.is_passed(code, id, call)
    }

    /// Whether a statement may run a class initialiser that releases a lock (JVMS 5.5).
    pub(super) fn may_initialise(&self, code: &Code<'_>, id: Id, op: &Op) -> bool {
        let class = match *op {
            _ if self.releasing_classes.is_empty() => return false,
            Op::New { class, .. } => class,
            Op::Static { field, .. } => field.owner,
            Op::Call(ref call) if call.dispatch == Dispatch::Static => call.method.owner,
            _ => return false,
        };
        let own = code.methods[id].class.name;
        let mut lineage = code.world.lineage(class).0.iter();
        lineage.any(|&above| above != own && self.releasing_classes.contains(&above))
    }
}
