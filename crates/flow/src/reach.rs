//! What a thread may yet access from a statement: in callees, handlers, class initialisers, its
//! callers' continuations, and the threads that it has not started yet.

use crate::points_to::Point;
use crate::points_to::Way;
use crate::{Access, Analysis, Position, Set, Thread};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// Accesses, by their numbers.
#[derive(Default)]
pub struct Future {
    pub own: Set,
    /// Those of threads that are yet to be started.
    pub of_others: Set,
}

impl<'w> Analysis<'w> {
    /// The instances that calls lead to. `spawned` gets the entries of the threads that they start.
    pub(crate) fn called_from(
        &self,
        first: impl IntoIterator<Item = u32>,
        spawned: &mut Vec<u32>,
    ) -> Set {
        let mut seen = self.no_instances();
        self.follow(Vec::from_iter(first), &mut seen, spawned);
        seen.ones().map(crate::number).collect()
    }

    fn no_instances(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.callers.len())
    }

    fn follow(&self, mut pending: Vec<u32>, seen: &mut FixedBitSet, spawned: &mut Vec<u32>) {
        while let Some(instance) = pending.pop() {
            if !seen.put(instance as usize) {
                for edge in &self.solver.instances[instance as usize].calls {
                    match edge.way {
                        Way::Spawn(_) => spawned.push(edge.callee),
                        _ if seen.contains(edge.callee as usize) => {}
                        _ => pending.push(edge.callee),
                    }
                }
            }
        }
    }

    fn accesses_in(&self, instances: &Set) -> Set {
        let mut all = Set::new();
        for instance in instances {
            all.insert_range(self.accesses_of_instance(instance));
        }
        all
    }

    fn accesses_of_instance(&self, instance: u32) -> std::ops::Range<u32> {
        self.first_access[instance as usize]..self.first_access[instance as usize + 1]
    }

    /// The accesses that a thread makes itself.
    pub fn accesses_of(&self, thread: &Thread) -> Set {
        self.accesses_in(&thread.instances)
    }

    /// Every statement that a thread can run, in each context.
    pub fn statements_of<'a>(
        &'a self,
        thread: &'a Thread,
    ) -> impl Iterator<Item = ((u32, u32), Position<'w>)> + 'a {
        let points = thread.instances.iter().flat_map(|at| {
            (0..crate::number(self.body(at).statements.len())).map(move |index| (at, index))
        });
        points.filter_map(|point| Some((point, self.position(point)?)))
    }

    /// The accesses of a statement itself.
    pub fn accesses_at(&self, (instance, statement): (u32, u32)) -> impl Iterator<Item = u32> {
        self.accesses_of_instance(instance)
            .filter(move |&access| self.accesses[access as usize].statement == statement)
    }

    pub fn point_of(&self, access: &Access) -> (u32, u32) {
        (access.instance, access.statement)
    }

    /// The accesses of the main thread that can come after it has started another.
    pub fn after_first_start(&self) -> Set {
        let main = &self.threads[0];
        let starts = self
            .threads
            .iter()
            .flat_map(|thread| &thread.starts)
            .filter(|at| main.instances.contains(at.0));
        self.search(main, starts.map(|&at| (at, false)).collect()).own
    }

    /// What a thread may access when it is about to run one of these statements, or is inside one.
    pub fn future(&self, thread: &Thread, from: impl IntoIterator<Item = (u32, u32)>) -> Future {
        self.search(thread, from.into_iter().map(|at| (at, true)).collect())
    }

    /// Each point comes with whether its own statement is yet to run.
    fn search(&self, thread: &Thread, mut pending: Vec<(Point, bool)>) -> Future {
        let (mut own, mut spawned) = (Set::new(), Vec::new());
        // The instances that may run again from their start, and those that the thread can be in.
        let (mut whole, mut inside) = (self.no_instances(), self.no_instances());
        // For each of the latter, the statements that it may go on with.
        let mut resumed = FxHashMap::<u32, FixedBitSet>::default();
        while let Some(((instance, statement), is_included)) = pending.pop() {
            if !inside.put(instance as usize) {
                let callers = self.callers[instance as usize].iter().filter(|(at, way)| {
                    !matches!(way, Way::Spawn(_)) && thread.instances.contains(at.0)
                });
                pending.extend(callers.map(|&(at, way)| (at, way != Way::Direct)));
            }
            if whole.contains(instance as usize) {
                continue;
            }
            let (body, later) = (self.body(instance), resumed.entry(instance).or_default());
            let first =
                body.next(statement as usize).chain(is_included.then_some(statement as usize));
            let first: Vec<_> = first.filter(|&first| !later.contains(first)).collect();
            if first.is_empty() && !later.is_empty() {
                continue;
            }
            later.union_with(&body.reached_from(first));
            let mut called = Vec::new();
            // An exception can leave a synchronized method from anywhere.
            let is_later = |access: &Access| {
                later.contains(access.statement as usize)
                    || access.statement == 0 && access.part == crate::Part::Monitor
            };
            own.extend(
                self.accesses_of_instance(instance)
                    .filter(|&access| is_later(&self.accesses[access as usize])),
            );
            for edge in self.solver.instances[instance as usize]
                .calls
                .iter()
                .filter(|edge| later.contains(edge.statement as usize))
            {
                if matches!(edge.way, Way::Spawn(_)) { &mut spawned } else { &mut called }
                    .push(edge.callee);
            }
            self.follow(called, &mut whole, &mut spawned);
        }
        self.complete(own, &whole.ones().map(crate::number).collect(), spawned)
    }

    fn complete(&self, own: Set, called: &Set, mut spawned: Vec<u32>) -> Future {
        let mut others = self.no_instances();
        while !spawned.is_empty() {
            self.follow(std::mem::take(&mut spawned), &mut others, &mut spawned);
        }
        let others = others.ones().map(crate::number).collect();
        Future { own: own | self.accesses_in(called), of_others: self.accesses_in(&others) }
    }
}
