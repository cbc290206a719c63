//! The solved program: its threads, its accesses, which objects escape, and their names.

use crate::accesses::{self, Access};
use crate::ir::Op;
use crate::points_to::{
    ANYTHING, CALLBACKS, EXPOSED, LAUNCHER, LIBRARY, Made, Part, Point, SHARED, VALUE, Way,
};
use crate::solver::Solver;
use crate::{Class, Entry, Scope, Set, World, number};
use roaring::MultiOps;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use threadcheck_reader::descriptor;

/// An instruction in the program.
#[derive(Clone, Copy)]
pub struct Position<'w> {
    pub class: &'w Class,
    /// The method's number in its class.
    pub method: usize,
    pub offset: usize,
    pub line: Option<u16>,
}

impl Position<'_> {
    /// `Bank.java:12`, or `a.Bank.pay+7` without debug information.
    pub fn short(&self) -> String {
        let summary = &self.class.summary;
        match summary.source.as_ref().zip(self.line) {
            Some((source, line)) => format!("{source}:{line}"),
            None => format!(
                "{}.{}+{}",
                descriptor::binary_name(&summary.name),
                summary.methods[self.method].name(),
                self.offset
            ),
        }
    }
}

/// All the threads that are started on one abstract object.
pub struct Thread {
    /// The `Thread` or the task. The main thread has none.
    pub root: Option<u32>,
    pub(crate) entries: Vec<u32>,
    pub(crate) starts: Vec<Point>,
    /// The instances that it runs itself.
    pub(crate) instances: Set,
    /// Whether there can be more than one of it.
    pub is_many: bool,
}

pub struct Analysis<'w> {
    pub(crate) solver: Solver<'w>,
    pub accesses: Vec<Access>,
    /// The main thread is the first.
    pub threads: Vec<Thread>,
    /// For each instance, the points that lead to it.
    pub(crate) callers: Vec<Vec<(Point, Way)>>,
    /// Where each instance's accesses start in `accesses`, and where the last one's end.
    pub(crate) first_access: Vec<u32>,
    /// The objects that a thread other than their maker may reach.
    pub(crate) escaping: Set,
    /// Those that the JDK has been given.
    pub(crate) held: Set,
}

impl<'w> Analysis<'w> {
    /// A program that is too large for contexts is analysed without them. `None` if that is past the budget too.
    pub fn new(world: &'w World<'w>, entry: Entry) -> Option<Self> {
        Self::within(world, entry, None)
    }

    pub(crate) fn within(
        world: &'w World<'w>,
        entry: Entry,
        scope: Option<Scope<'w>>,
    ) -> Option<Self> {
        let solve = |has_contexts| Solver::solve(world, entry, scope, has_contexts);
        solve(true).or_else(|| solve(false)).map(Self::of)
    }

    /// `None` for a large program.
    pub fn with_contexts(world: &'w World<'w>, entry: Entry) -> Option<Self> {
        Solver::solve(world, entry, None, true).map(Self::of)
    }

    fn of(mut solver: Solver<'w>) -> Self {
        for at in std::mem::take(&mut solver.known.forks) {
            solver.link(at, CALLBACKS, Way::Spawn(LIBRARY));
        }
        let mut callers = vec![Vec::new(); solver.instances.len()];
        let mut spawned = BTreeMap::from([(None, (vec![LAUNCHER], Vec::new()))]);
        for (caller, instance) in (0..).zip(&solver.instances) {
            for edge in &instance.calls {
                callers[edge.callee as usize].push(((caller, edge.statement), edge.way));
                if let Way::Spawn(root) = edge.way {
                    let (entries, starts) = spawned.entry(Some(root)).or_default();
                    entries.push(edge.callee);
                    starts.push((caller, edge.statement));
                }
            }
        }
        let accesses = if solver.scope.is_some() { Vec::new() } else { accesses::all(&solver) };
        let first = |instance| {
            number(accesses.partition_point(|access| (access.instance as usize) < instance))
        };
        let first_access = (0..=solver.instances.len()).map(first).collect();
        let mut analysis = Self {
            held: solver.sets.objects(SHARED),
            solver,
            accesses,
            threads: Vec::new(),
            callers,
            first_access,
            escaping: Set::new(),
        };
        for (root, (entries, mut starts)) in spawned {
            starts.sort_unstable();
            starts.dedup();
            let instances = analysis.called_from(entries.iter().copied(), &mut Vec::new());
            let is_many = starts.len() > 1
                || root.is_some_and(|root| root <= VALUE)
                || starts.iter().any(|&at| analysis.repeats(at));
            analysis.threads.push(Thread { root, entries, starts, instances, is_many });
        }
        analysis.escaping = analysis.find_escaping();
        analysis
    }

    pub fn has_contexts(&self) -> bool {
        self.solver.has_contexts
    }

    pub fn method_count(&self) -> usize {
        self.solver.method_numbers.len()
    }

    pub fn class_count(&self) -> usize {
        self.solver
            .method_numbers
            .keys()
            .map(|key| key.0)
            .collect::<rustc_hash::FxHashSet<_>>()
            .len()
    }

    pub fn has_unknown_code(&self) -> bool {
        self.held.contains(ANYTHING)
    }

    fn repeats(&self, mut at: Point) -> bool {
        for _ in 0..self.solver.instances.len() {
            if self.body(at.0).repeats(at.1 as usize) {
                return true;
            }
            let is_initialiser = self
                .position(at)
                .is_some_and(|p| p.class.summary.methods[p.method].name() == "<clinit>");
            match self.callers[at.0 as usize][..] {
                _ if at.0 == LAUNCHER || is_initialiser => return false,
                [(caller, Way::Direct | Way::Spawn(_))] => at = caller,
                _ => return true,
            }
        }
        true
    }

    fn find_escaping(&self) -> Set {
        let Solver { sets, statics, fields, .. } = &self.solver;
        let mut escaping: Set = self.threads.iter().filter_map(|thread| thread.root).collect();
        statics.values().chain(&[SHARED, EXPOSED]).for_each(|&node| escaping |= sets.objects(node));
        let (mut new, mut seen) = (escaping.clone(), Set::new());
        while !new.is_empty() {
            let nodes = new.iter().flat_map(|object| fields[object as usize].values());
            let held =
                nodes.filter(|&&node| seen.insert(node)).map(|&node| sets.objects(node)).union();
            new = held - &escaping;
            escaping |= &new;
        }
        escaping
    }

    pub(crate) fn body(&self, instance: u32) -> &crate::ir::Body {
        self.solver.methods[self.solver.instances[instance as usize].method as usize].body()
    }

    fn position_in(&self, (method, statement): (u32, u32)) -> Option<Position<'w>> {
        let method = &self.solver.methods[method as usize];
        let ((class, index), statement) =
            (method.host?, &method.body().statements[statement as usize]);
        Some(Position { class, method: index, offset: statement.offset, line: statement.line })
    }

    pub(crate) fn position(&self, (instance, statement): Point) -> Option<Position<'w>> {
        self.position_in((self.solver.instances[instance as usize].method, statement))
    }

    /// `None` for what the JDK does by itself.
    pub fn position_of(&self, access: &Access) -> Option<Position<'w>> {
        self.position((access.instance, access.statement))
    }

    pub fn starts_of(&self, thread: &Thread) -> Vec<Position<'w>> {
        thread.starts.iter().filter_map(|&at| self.position(at)).collect()
    }

    /// A thread's end, for which `join` waits.
    pub fn end_of(&self, thread: &Thread) -> Access {
        let objects = Set::from([thread.root.unwrap_or(LIBRARY)]);
        Access { instance: LAUNCHER, statement: 0, part: Part::Inside, is_write: true, objects }
    }

    /// Each object's name, like `x@Bank.java:3`: what it is assigned to, or else its class.
    pub fn object_names(&self) -> Vec<String> {
        let (world, mut seen) = (self.solver.world, FxHashMap::<String, usize>::default());
        let name = |object: &crate::points_to::Object| {
            let class = || descriptor::simple_type(&descriptor::of_class(world.name(object.class)));
            let name = match object.made {
                Made::Elsewhere(ANYTHING) => "anything".into(),
                Made::Elsewhere(LIBRARY) | Made::Entry(_) => "the JDK's objects".into(),
                Made::ByName(_) => class(),
                Made::Elsewhere(_) => "a string or box".into(),
                Made::Class(class) => {
                    format!("{}.class", descriptor::simple_name(world.name(class)))
                }
                Made::At { site, .. } | Made::Iterator { site, .. } => {
                    let what = match self.solver.methods[site.0 as usize].body().statements
                        [site.1 as usize]
                        .op
                    {
                        Op::New { name: Some(name), .. } => world.name(name).into(),
                        Op::Lambda(_) => "lambda".into(),
                        _ => class(),
                    };
                    format!(
                        "{what}@{}",
                        self.position_in(site).map_or("start".into(), |at| at.short())
                    )
                }
            };
            match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => name,
                count => format!("{name}#{count}"),
            }
        };
        self.solver.objects.iter().map(name).collect()
    }
}

impl Analysis<'_> {
    /// Those of the objects that more than one thread may reach, with all that any stands for.
    pub fn shared_among(&self, objects: &Set) -> Set {
        match objects.min() {
            Some(ANYTHING) => (0..crate::number(self.solver.objects.len())).collect(),
            Some(LIBRARY) => (objects & &self.escaping) | &self.held,
            _ => objects & &self.escaping,
        }
    }

    /// Whether it can matter in which order two threads make these accesses.
    pub fn conflict(&self, a: &Access, b: &Access) -> bool {
        match (a.part, b.part) {
            (Part::Anything, _) | (_, Part::Anything) => true,
            (Part::Interruption, Part::Inside) | (Part::Inside, Part::Interruption) => true,
            (first, second) if first != second || !a.is_write && !b.is_write => false,
            (Part::Static(_), _) => true,
            _ => {
                let covers = |a: &Set, b: &Set| {
                    a.contains(ANYTHING) || a.contains(LIBRARY) && !b.is_disjoint(&self.held)
                };
                let (a, b) = (&a.objects, &b.objects);
                covers(a, b)
                    || covers(b, a)
                    || !a.is_disjoint(b) && !(a & b).is_disjoint(&self.escaping)
            }
        }
    }
}
