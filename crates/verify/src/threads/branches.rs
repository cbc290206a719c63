//! What a method's branches test, and which of its statements they can avoid.

use super::facts::{Atom, Local};
use super::paths::Paths;
use threadcheck_flow::Definition;
use threadcheck_flow::ir::{self, Dispatch, Op, Value};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::code::Instruction;
use threadcheck_reader::opcode::*;

/// What may keep a call from being made, though its method runs.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Guard {
    None,
    /// A condition on data, which a caller may control.
    Data,
    /// The answer of a method, which may be about the thread.
    Question,
}

impl Guard {
    pub(super) fn allows(self, is_first: bool) -> bool {
        self == Self::None || self == Self::Data && is_first
    }
}

pub(super) struct Method<'m, 'w> {
    pub(super) paths: Paths<'w>,
    pub(super) file: &'m ClassFile<'w>,
    pub(super) instructions: &'m [Instruction<'w>],
}

impl Method<'_, '_> {
    pub(super) fn text(&self, value: Value) -> Option<String> {
        let Definition::Statement(at) = self.paths.roots.definition(self.paths.roots.of(value?))?
        else {
            return None;
        };
        let load =
            Some(&self.instructions[at]).filter(|load| matches!(load.opcode(), LDC | LDC_W))?;
        self.file.pool.string(load.constant()).ok().map(Into::into)
    }

    pub(super) fn lock_of(&self, call: &ir::Call) -> Option<Atom> {
        let world = self.paths.world;
        let is_lock = call.dispatch != Dispatch::Static
            && world
                .lineage(call.method.owner)
                .0
                .contains(&world.id("java/util/concurrent/locks/Lock"));
        self.paths.of(call.arguments.first().copied().flatten().filter(|_| is_lock)).map(Atom::Lock)
    }

    pub(super) fn is_tested(&self, call: usize) -> bool {
        self.instructions.get(call + 1).is_some_and(|next| matches!(next.opcode(), IFEQ | IFNE))
    }

    /// The call whose answer a branch tests, if it is about the thread or a lock, and whether it takes that.
    fn test(&self, branch: usize) -> Option<(Atom, bool)> {
        let Op::Call(call) = &self.paths.body.statements
            [branch.checked_sub(1).filter(|&call| self.is_tested(call))?]
        .op
        else {
            return None;
        };
        match [call.method.owner, call.method.name].map(|text| self.paths.world.name(text)) {
            ["java/awt/EventQueue", "isDispatchThread"]
            | ["javax/swing/SwingUtilities", "isEventDispatchThread"] => {
                Some((Atom::EventThread, false))
            }
            ["java/lang/Thread", "holdsLock"] => {
                Some((Atom::Monitor(self.paths.of(call.arguments[0])?), false))
            }
            [_, name @ ("tryLock" | "isHeldByCurrentThread")] => {
                Some((self.lock_of(call)?, name == "tryLock"))
            }
            _ => None,
        }
    }

    pub(super) fn tested(&self, branch: usize, next: usize, mut local: Local) -> Local {
        let holds = (next == branch + 1) == (self.instructions[branch].opcode() == IFEQ);
        match self.test(branch) {
            Some((atom, true)) if holds => *local.held.entry(atom).or_default() += 1,
            Some((atom, false)) => _ = local.tested.insert(atom, holds),
            _ => {}
        }
        local.held.values_mut().for_each(|count| *count = 8.min(*count));
        local
    }

    /// Whether a call constructs a `Thread` that is used as a mere `Runnable`.
    pub(super) fn makes_plain_task(&self, call: &ir::Call) -> bool {
        let Paths { world, body, roots } = &self.paths;
        let root = |value: &Value| value.map(|value| roots.of(value));
        let uses = |own: &ir::Call| {
            let at = own.arguments.iter().position(|own| root(own) == root(&call.arguments[0]));
            match at {
                Some(0) if own.dispatch != Dispatch::Static => world.name(own.method.name) == "run",
                Some(_) => world.name(own.method.descriptor).contains("Ljava/lang/Runnable;"),
                None => false,
            }
        };
        world.name(call.method.name) == "<init>"
            && body.statements.iter().any(|own| matches!(&own.op, Op::Call(own) if uses(own)))
    }

    fn is_about_thread(&self, op: &Op) -> bool {
        const QUESTIONS: [&str; 5] = [
            "currentThread",
            "isEventDispatchThread",
            "isDispatchThread",
            "holdsLock",
            "isHeldByCurrentThread",
        ];
        matches!(op, Op::Call(call) if QUESTIONS.contains(&self.paths.world.name(call.method.name)))
    }

    /// Whether the method's own code asks about the thread or a lock, and can throw.
    pub(super) fn may_refuse(&self) -> bool {
        let ops = || self.paths.body.statements.iter().map(|own| &own.op);
        ops().any(|op| matches!(op, Op::Throw(_))) && ops().any(|op| self.is_about_thread(op))
    }

    fn guard_of(&self, branch: usize) -> Guard {
        let (opcode, world) = (self.instructions[branch].opcode(), self.paths.world);
        let asks = || {
            self.paths
                .body
                .statements
                .iter()
                .enumerate()
                .any(|(at, own)| self.is_about_thread(&own.op) && self.test(at + 1).is_none())
        };
        match branch.checked_sub(1).map(|at| &self.paths.body.statements[at].op) {
            _ if self.test(branch).is_some_and(|(_, takes)| !takes) => Guard::None,
            Some(Op::Call(call)) if world.name(call.method.name) == "hasNext" => Guard::None,
            Some(Op::Call(call))
                if matches!(opcode, IFEQ | IFNE) && !world.is_library(call.method.owner) =>
            {
                Guard::Question
            }
            _ if asks() => Guard::Question,
            _ if self.paths.body.repeats(branch) && (155..=164).contains(&opcode) => Guard::None,
            _ => Guard::Data,
        }
    }

    /// For each statement, the strongest guard of the branches at which a path can miss it.
    pub(super) fn guards(&self) -> Vec<Guard> {
        let (body, count) = (self.paths.body, self.instructions.len());
        let onwards = |from: usize| {
            let (mut seen, mut pending) = (vec![false; count], vec![from]);
            while let Some(at) = pending.pop() {
                if !std::mem::replace(&mut seen[at], true) {
                    pending.extend(
                        body.edges(at).filter(|edge| !edge.1 && edge.0 > at).map(|edge| edge.0),
                    );
                }
            }
            seen
        };
        let mut guards = vec![Guard::None; count];
        for at in 0..count {
            let next: Vec<_> = body
                .edges(at)
                .filter(|edge| !edge.1)
                .map(|edge| onwards(edge.0).into_boxed_slice())
                .take(if self.instructions[at].targets().next().is_some() { usize::MAX } else { 0 })
                .collect();
            let guard = if next.len() > 1 { self.guard_of(at) } else { continue };
            for (statement, known) in
                guards.iter_mut().enumerate().filter(|(_, known)| **known < guard)
            {
                if next.iter().any(|seen| seen[statement])
                    && !next.iter().all(|seen| seen[statement])
                {
                    *known = guard;
                }
            }
        }
        // A handler runs only if something throws.
        let mut is_plain = vec![false; count];
        is_plain[0] = true;
        for at in 0..count {
            body.edges(at)
                .filter(|edge| !edge.1 && is_plain[at])
                .map(|edge| edge.0)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|next| is_plain[next] = true);
        }
        guards
            .iter()
            .zip(is_plain)
            .map(
                |(&guard, is_plain)| {
                    if is_plain || guard > Guard::Data { guard } else { Guard::Data }
                },
            )
            .collect()
    }
}
