//! What is merged in a program that is too large for contexts, so that the time stays near its size.
//!
//! A field has one set for all objects, and contents have one for each class. Calls with many
//! receivers share one dispatch, and so do the JDK's calls of `toString` and the like.

use crate::ir::{Op, Symbol};
use crate::jdk::Effect::{Copies, FindsHandle, FindsMember, Interrupts, Starts, Submits, Waits};
use crate::points_to::{Invocation, Way};
use crate::points_to::{Method, Source};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Part, Target, number, synthetic};
use threadcheck_reader::NameId;

/// A call with more receivers than this shares its dispatch.
const MOST_RECEIVERS: u32 = 32;

/// In statements.
const LONGEST_FACTORY: usize = 10;

impl Invocation {
    /// Whether a forwarder has taken the receivers that stand only for themselves.
    pub(crate) fn is_forwarded(&self) -> bool {
        self.receivers > MOST_RECEIVERS
    }
}

impl Solver<'_> {
    pub(crate) fn merged_field(&mut self, object: u32, field: NameId) -> Node {
        let key = if field == self.contents { self.objects[object as usize].class } else { field };
        *self.merged.fields.entry(key).or_insert_with(|| self.sets.nodes(1))
    }

    /// Whether a static method does little but make one of the JDK's objects. It keeps its calling
    /// context, as it would otherwise merge all the collections of a program.
    pub(crate) fn is_factory(&self, method: u32) -> bool {
        let Method { host: Some((class, index)), source: Source::Method(body) } =
            self.methods[method as usize]
        else {
            return false;
        };
        let makes = |op: &Op| matches!(*op, Op::New { class, .. } if self.world.is_library(class));
        self.scope.is_some()
            && class.summary.methods[index].is_static()
            && body.statements.len() <= LONGEST_FACTORY
            && body.statements.iter().any(|statement| makes(&statement.op))
    }

    /// Whether one of the program's classes is a collection, a map or an iterator. Its objects keep
    /// their own fields, and its methods their receivers, for the same reason.
    pub(crate) fn is_container(&self, class: NameId) -> bool {
        let kinds = ["java/util/Collection", "java/util/Map", "java/util/Iterator"];
        self.scope.is_some()
            && self.world.class(class).is_some()
            && kinds.iter().any(|kind| self.world.descends(class, kind))
    }

    pub(crate) fn is_of_container(&self, method: u32) -> bool {
        self.methods[method as usize].host.is_some_and(|(class, _)| self.is_container(class.name))
    }

    /// The call has one more receiver.
    pub(crate) fn count_receiver(&mut self, call: u32, declared: Target<'_>) {
        let invocation = &mut self.invocations[call as usize];
        let Invocation { at, method, dispatch, way, .. } = *invocation;
        let caller = &self.methods[self.instances[at.0 as usize].method as usize];
        let makes_iterator = self.scope.is_some() && self.world.makes_iterator(method);
        if self.has_contexts || caller.host.is_none() || way != Some(Way::Direct) || makes_iterator
        {
            return;
        }
        let receivers = invocation.arguments[0];
        if invocation.receivers == MOST_RECEIVERS
            && let Target::Library(owner) = declared
        {
            // A forwarder has no line, so starts and waits stay here, and so does the JDK's access.
            let model = self.world.model(Symbol { owner, ..method });
            if matches!(
                model.effect,
                Starts | Submits | Waits | Interrupts | Copies | FindsMember | FindsHandle
            ) {
                return;
            } else if !model.is_pure() {
                self.touch(at, Part::Inside, !model.only_reads, receivers);
            }
        }
        self.invocations[call as usize].receivers += 1;
        if self.invocations[call as usize].receivers == MOST_RECEIVERS + 1 {
            let forwarder =
                *self.merged.forwarders.entry((method, dispatch)).or_insert_with(|| {
                    let body = synthetic::forwarder(self.world, method, dispatch);
                    self.methods
                        .push(Method { host: None, source: Source::Synthetic(body.into()) });
                    number(self.methods.len() - 1)
                });
            self.enter(call, forwarder, None);
        }
    }
}
