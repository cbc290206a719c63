//! The calls that take, release or test a lock, or test the thread.

use super::code::Code;
use super::fields::Step;
use super::paths::Path;
use super::rules::Atom;
use threadcheck_flow::ir::{Call, Dispatch};
use threadcheck_flow::jdk::Fact;

/// What such a call does, in this order. Its atoms are about its first argument, as parameter 0.
#[derive(Default)]
pub(super) struct Operation {
    /// It releases one of these.
    pub(super) releases: Vec<Atom>,
    pub(super) takes: Option<Atom>,
    /// It takes this, unless it returns false or zero.
    pub(super) tries: Option<Atom>,
    /// It returns whether this holds.
    pub(super) tests: Option<Atom>,
}

impl Operation {
    pub(super) fn is_test(&self) -> bool {
        self.tests.is_some()
    }
}

impl Code<'_> {
    pub(super) fn operation(&self, call: &Call) -> Option<Operation> {
        let facts = self.world.facts(call.method);
        let has = |fact| facts.has(fact);
        let this = || Path::parameter(0);
        let test = |atom| Some(Operation { tests: Some(atom), ..Operation::default() });
        if has(Fact::TestsEventThread) {
            return test(Atom::EventThread);
        } else if has(Fact::TestsMonitor) {
            return test(Atom::Monitor(this()));
        } else if call.dispatch == Dispatch::Static
            || ![Fact::Locks, Fact::TriesLock, Fact::Unlocks, Fact::TestsLock].into_iter().any(has)
        {
            return None;
        }
        let side = |step| Atom::Lock(this().with(&[step]));
        let lock = match (has(Fact::OnReadSide), has(Fact::OnWriteSide)) {
            (true, _) => side(Step::READ),
            (_, true) => side(Step::WRITE),
            _ => Atom::Lock(this()),
        };
        let releases = if has(Fact::OnEitherSide) {
            vec![side(Step::WRITE), side(Step::READ)]
        } else {
            Vec::from_iter(has(Fact::Unlocks).then(|| lock.clone()))
        };
        let [takes, tries, tests] = [Fact::Locks, Fact::TriesLock, Fact::TestsLock]
            .map(|fact| has(fact).then(|| lock.clone()));
        Some(Operation { releases, takes, tries, tests })
    }

    /// Whether a method of the inputs has a say in what a lock operation does. A class that extends
    /// one of the JDK's locks may skip it. One that implements `Lock` itself defines what holding means.
    pub(super) fn overrides_operation(&self, method: super::code::Id) -> bool {
        let is_lock = |&class: &_| {
            let name = self.world.name(class);
            name.starts_with("java/util/concurrent/locks/Reentrant")
                || name.ends_with("/StampedLock")
        };
        self.world.lineage(self.methods[method].class.name).0.iter().any(is_lock)
    }
}
