//! Questions about which objects a variable can hold, and which code can run at all.

use crate::ir::{Body, Op, Var};
use crate::points_to::Scope;
use crate::points_to::Way;
use crate::points_to::{
    ANYTHING, CALLBACKS, Context, EXPOSED, LAUNCHER, LIBRARY, Made, Point, SHARED, VALUE,
};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Analysis, Class, Entry, Position, Set, World, number};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use threadcheck_reader::NameId;

impl<'w> Solver<'w> {
    pub(crate) fn open_methods(&mut self, scope: Scope<'w>) {
        for &(class, index) in scope.methods {
            let Some(method) = self.method(class, index) else { continue };
            let callee = self.instance(method, Context::default());
            let instance = &self.instances[callee as usize];
            let parameters = &self.methods[method as usize].body().parameters;
            for node in parameters.iter().filter_map(|&value| instance.node(value)) {
                self.sets.add(node, ANYTHING);
            }
            self.sets.edge(instance.result, EXPOSED, None);
            self.link((CALLBACKS, 0), callee, Way::Spawn(ANYTHING));
        }
    }

    /// An iterator that this statement makes, and whose contents are its collection's.
    pub(crate) fn iterator(&mut self, (instance, statement): Point, collection: u32) -> u32 {
        let (world, contents) = (self.world, self.field(collection, self.contents));
        let is_map = world.descends(self.objects[collection as usize].class, "java/util/Map");
        let site = (self.instances[instance as usize].method, statement);
        let object = self.object(
            Made::Iterator { site, contents, is_map },
            world.id("java/util/ListIterator"),
            None,
        );
        self.fields[object as usize].insert(self.contents, contents);
        object
    }

    /// What `System.out` and `System.err` hold: the JVM's own stream, and any that takes its place.
    pub(crate) fn standard_streams(&mut self) -> Node {
        let class = self.world.id("java/io/PrintStream");
        let stream = self.object(Made::ByName(class), class, None);
        let node = self.static_field(self.world.id("java/lang/System.out"));
        self.sets.add(node, stream);
        self.sets.add(SHARED, stream);
        node
    }

    /// The entries that an iterator of a map's view may give.
    pub(crate) fn entries(&mut self, contents: Node) -> u32 {
        let object = self.object(Made::Entry(contents), self.world.id("java/util/Map$Entry"), None);
        self.fields[object as usize].insert(self.contents, contents);
        object
    }
}

/// A solved program, for those questions.
pub struct Identities<'w> {
    analysis: Analysis<'w>,
    instances: Vec<Vec<u32>>,
    shared: Set,
    exposed: Set,
}

/// A call that an instance makes on its own thread.
#[derive(Clone, Copy)]
pub struct Callee {
    pub statement: usize,
    pub callee: u32,
    /// Otherwise the JVM or the JDK makes it, any number of times.
    pub is_direct: bool,
}

impl<'w> Identities<'w> {
    /// The one object that stands for all that the JDK has made.
    pub const OF_THE_JDK: u32 = LIBRARY;

    /// `None` if that is past the budget.
    pub fn new(world: &'w World<'w>, entry: Entry, scope: Scope<'w>) -> Option<Self> {
        let analysis = Analysis::within(world, entry, Some(scope))?;
        let mut instances = vec![Vec::new(); analysis.solver.methods.len()];
        for (number, instance) in (0..).zip(&analysis.solver.instances) {
            instances[instance.method as usize].push(number);
        }
        let mut shared = analysis.solver.sets.objects(SHARED);
        // The JDK has other ways to a map's entries than an iterator.
        let objects = (0..).zip(&analysis.solver.objects);
        shared
            .extend(objects.filter(|(_, own)| matches!(own.made, Made::Entry(_))).map(|own| own.0));
        let exposed = analysis.solver.sets.objects(EXPOSED) | &shared | Set::from([ANYTHING]);
        if shared.contains(ANYTHING) {
            shared.clone_from(&exposed);
        }
        Some(Self { analysis, instances, shared, exposed })
    }

    /// Where unknown code is first found to run, if it does. The JDK's own calls have no position.
    pub fn unknown_code(&self) -> Option<Option<Position<'w>>> {
        self.analysis.solver.opened_at.map(|at| self.analysis.position(at))
    }

    /// A method in each of its contexts. It has none if it cannot run.
    pub fn instances(&self, class: &Class, method: usize) -> &[u32] {
        let number = self.analysis.solver.method_numbers.get(&(class.name, method));
        number.map_or(&[], |&number| &self.instances[number as usize])
    }

    fn held(&self, instances: &[u32], variable: Var) -> Set {
        let solver = &self.analysis.solver;
        let nodes = instances.iter().filter_map(|&at| {
            solver.instances[at as usize].node(crate::ir::Value::Object(variable))
        });
        nodes.fold(Set::new(), |all, node| all | solver.sets.objects(node))
    }

    /// The objects that a variable can hold. Two can hold the same object only if their sets meet.
    pub fn objects(&self, instances: &[u32], variable: Var) -> Set {
        match self.held(instances, variable) {
            objects if objects.contains(ANYTHING) => objects | &self.exposed,
            objects if objects.contains(LIBRARY) => objects | &self.shared,
            objects => objects,
        }
    }

    pub fn object_count(&self) -> u32 {
        number(self.analysis.solver.objects.len())
    }

    /// The objects that may be of a type.
    pub fn of_type(&self, class: NameId) -> Set {
        let solver = &self.analysis.solver;
        let may_be = |&own: &u32| match own {
            VALUE => solver.world.may_be_value(class),
            _ => solver.is_of(own, class),
        };
        (0..self.object_count()).filter(may_be).collect()
    }

    /// Those of the objects that a variable can hold whose classes are the program's own.
    pub fn own_objects(&self, instances: &[u32], variable: Var) -> Set {
        let solver = &self.analysis.solver;
        let is_own = |&object: &u32| {
            object == ANYTHING
                || solver.world.class(solver.objects[object as usize].class).is_some()
        };
        self.held(instances, variable).into_iter().filter(is_own).collect()
    }

    /// Those of the objects whose classes may be the JDK's.
    pub fn without_own(&self, objects: Set) -> Set {
        let solver = &self.analysis.solver;
        let is_own =
            |object: u32| solver.world.class(solver.objects[object as usize].class).is_some();
        objects.into_iter().filter(|&object| !is_own(object)).collect()
    }

    pub fn body(&self, instance: u32) -> &Body {
        self.analysis.body(instance)
    }

    /// What a value can be about which nothing is known.
    pub fn anything(&self) -> Set {
        self.exposed.clone()
    }

    /// Every string and box.
    pub fn values() -> Set {
        Set::from([VALUE])
    }

    /// Whether this statement gives a new object each time.
    pub fn is_fresh(&self, instances: &[u32], statement: usize) -> bool {
        let solver = &self.analysis.solver;
        instances.iter().all(|&instance| {
            let own = &solver.instances[instance as usize];
            let here = (own.method, number(statement));
            let is_made_here = |object: u32| matches!(solver.objects[object as usize].made, Made::Iterator { site, .. } if site == here);
            match &self.analysis.body(instance).statements[statement].op {
                Op::New { .. } => true,
                Op::Call(call) => {
                    own.calls.iter().all(|edge| edge.statement != here.1 || edge.way != Way::Direct)
                        && call.result_object().is_some_and(|result| self.held(&[instance], result).iter().all(is_made_here))
                }
                _ => false,
            }
        })
    }

    /// Whether a method with these instances runs at most once.
    pub fn runs_once(&self, instances: &[u32]) -> bool {
        let caller = |&instance: &u32| match self.analysis.callers[instance as usize][..] {
            [((caller, at), Way::Direct)] if !self.analysis.body(caller).repeats(at as usize) => {
                Some(caller)
            }
            _ => None,
        };
        let chain = std::iter::successors(instances.first().copied(), caller);
        instances.len() == 1
            && chain.take(self.analysis.callers.len()).any(|instance| instance == LAUNCHER)
    }

    /// The threads that can run these instances. One of which there can be several has two numbers.
    pub fn threads(&self, instances: &[u32]) -> Set {
        let running = (0..)
            .zip(&self.analysis.threads)
            .filter(|(_, thread)| instances.iter().any(|&at| thread.instances.contains(at)));
        running
            .flat_map(|(number, thread)| [2 * number, 2 * number + u32::from(thread.is_many)])
            .collect()
    }

    /// The instances at which threads other than the main one start.
    pub fn thread_entries(&self) -> impl Iterator<Item = u32> {
        self.analysis.threads[1..].iter().flat_map(|thread| &thread.entries).copied()
    }

    pub fn calls(&self, instance: u32) -> impl Iterator<Item = Callee> {
        let edges = self.analysis.solver.instances[instance as usize].calls.iter();
        edges.filter(|edge| !matches!(edge.way, Way::Spawn(_))).map(|edge| Callee {
            statement: edge.statement as usize,
            callee: edge.callee,
            is_direct: edge.way == Way::Direct,
        })
    }

    /// For each instance, the union of `own` over it and all that it calls.
    pub fn closure(&self, own: &FxHashMap<u32, Set>) -> Vec<Rc<Set>> {
        let count = self.analysis.solver.instances.len();
        let mut graph = DiGraph::<(), ()>::new();
        (0..count).for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            (0..number(count))
                .flat_map(|from| self.calls(from).map(move |call| (from, call.callee))),
        );
        let none = Rc::new(Set::new());
        let mut all = vec![none; count];
        // Callees come first.
        for component in kosaraju_scc(&graph) {
            let mut reached = Set::new();
            for &member in &component {
                own.get(&number(member.index())).into_iter().for_each(|set| reached |= set);
                graph.neighbors(member).for_each(|callee| reached |= &*all[callee.index()]);
            }
            let reached = Rc::new(reached);
            component.iter().for_each(|member| all[member.index()] = reached.clone());
        }
        all
    }
}
