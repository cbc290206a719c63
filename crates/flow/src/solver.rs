//! The points-to analysis: inclusion constraints, solved while the call graph is found.
//!
//! Two objects stand for others. `LIBRARY` is any object that the JDK made or was given, and is
//! widened to the program's own where one of their members is used. `ANYTHING` is any object at all.

use crate::ir::{Body, Op, Symbol};
use crate::jdk::Effect;
use crate::members::Members;
use crate::points_to::{
    ANYTHING, Context, EXPOSED, Edge, FROM_LIBRARY, Instance, Invocation, LENT, LIBRARY, Made,
    Merged, Method, Object, Point, SHARED, Source, Use, VALUE,
};
use crate::points_to::{CALLBACKS, LAUNCHER, Way};
use crate::sets::{Node, Sets};
use crate::{Entry, Part, Scope, Target, World, number, synthetic};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use threadcheck_reader::NameId;
use threadcheck_reader::class::Flags;

/// A program with more instances than this is analysed again without contexts.
const MOST_INSTANCES: usize = 20_000;

/// What has been looked up or done already.
#[derive(Default)]
pub(crate) struct Known<'w> {
    pub(crate) targets: FxHashMap<(NameId, Symbol), Target<'w>>,
    pub(crate) edges: FxHashSet<(u32, Edge)>,
    pub(crate) bound: FxHashSet<(u32, u32)>,
    /// The node of the receivers with which an invocation has each effect.
    pub(crate) receivers: FxHashMap<(u32, Effect), Node>,
    /// The node of the objects that are inspected at each point.
    pub(crate) inspected: FxHashMap<Point, Node>,
    pub(crate) overridable: FxHashMap<NameId, Rc<[u32]>>,
    /// Whether the JDK may call back on threads of its own.
    pub(crate) forks: Vec<Point>,
}

pub(crate) struct Solver<'w> {
    pub(crate) world: &'w World<'w>,
    pub(crate) has_contexts: bool,
    pub(crate) entry: Entry,
    pub(crate) sets: Sets<Use>,
    pub(crate) methods: Vec<Method<'w>>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) objects: Vec<Object>,
    pub(crate) invocations: Vec<Invocation>,
    /// The nodes of each object's fields.
    pub(crate) fields: Vec<FxHashMap<NameId, Node>>,
    pub(crate) statics: FxHashMap<NameId, Node>,
    /// What the JDK, or unknown code, touches at a call: the part, whether it writes, and of what.
    pub(crate) touched: FxHashMap<(Point, Part, bool), Vec<Node>>,
    /// The pseudo-field for an array's elements and a JDK object's contents.
    pub(crate) contents: NameId,
    pub(crate) method_numbers: FxHashMap<(NameId, usize), u32>,
    pub(crate) lambda_numbers: FxHashMap<(u32, u32), u32>,
    instance_numbers: FxHashMap<(u32, Context), u32>,
    object_numbers: FxHashMap<Made, u32>,
    pub(crate) known: Known<'w>,
    /// The instances whose statements have become constraints.
    expanded: usize,
    /// The first point that was found to run unknown code.
    pub(crate) opened_at: Option<Point>,
    /// With one, the JDK's iterators are objects of their own.
    pub(crate) scope: Option<Scope<'w>>,
    exposed: FxHashSet<u32>,
    pub(crate) merged: Merged,
    pub(crate) members: Members,
}

/// False only if the object is sure not to be of that type.
fn is_of(world: &World<'_>, objects: &[Object], object: u32, class: NameId) -> bool {
    let Object { class: own, lambda, made } = objects[object as usize];
    if let Made::Iterator { .. } | Made::Entry(_) = made {
        return world.lineage(own).0.contains(&class);
    }
    // A lambda can have marker interfaces too.
    let is_marker = || world.program.header(class).is_some_and(|h| h.flags.any(Flags::INTERFACE));
    object < VALUE
        || object == VALUE && world.is_library(class)
        || world.may_be(own, class)
        || lambda.is_some() && is_marker()
}

impl<'w> Solver<'w> {
    pub(crate) fn is_of(&self, object: u32, class: NameId) -> bool {
        is_of(self.world, &self.objects, object, class)
    }

    /// `None` if that is past a budget.
    pub(crate) fn solve(
        world: &'w World<'w>,
        entry: Entry,
        scope: Option<Scope<'w>>,
        has_contexts: bool,
    ) -> Option<Self> {
        let (mut solver, mut unopened) =
            (Self { scope, ..Self::new(world, entry, has_contexts) }, scope);
        let budget = scope.map(|scope| scope.budget).unwrap_or_default();
        solver.make_providers();
        let last = solver.methods[LAUNCHER as usize].body().statements.len() - 1;
        solver.link((LAUNCHER, number(last)), CALLBACKS, Way::Indirect);
        loop {
            while solver.expanded < solver.instances.len() {
                if has_contexts && solver.instances.len() > MOST_INSTANCES {
                    return None;
                }
                solver.expanded += 1;
                solver.expand(number(solver.expanded - 1));
            }
            if solver.sets.bytes as u64 > budget.bytes() || solver.sets.steps > budget.steps() {
                return None;
            }
            let objects = &solver.objects;
            let is_of = |object: u32, class: NameId| is_of(world, objects, object, class);
            let Some((uses, objects)) = solver.sets.advance(is_of) else {
                match unopened.take_if(|_| solver.opened_at.is_some()) {
                    Some(scope) => solver.open_methods(scope),
                    None => return Some(solver),
                }
                continue;
            };
            for usage in uses {
                let mut latest = None;
                for &object in &objects {
                    if let Use::Call(call) = usage
                        && object > VALUE
                        && solver.invocations[call as usize].is_forwarded()
                    {
                        break;
                    }
                    // Without contexts, many objects have the same node for a field.
                    if let Use::Field { field, value: Some(_), .. } = usage
                        && object > VALUE
                    {
                        let node = solver.field(object, field);
                        if latest.replace(node) == Some(node) {
                            continue;
                        }
                    }
                    solver.apply(usage, object);
                }
            }
        }
    }

    fn new(world: &'w World<'w>, entry: Entry, has_contexts: bool) -> Self {
        let (methods, instances, objects, invocations, fields, statics, touched) =
            Default::default();
        let (method_numbers, lambda_numbers, instance_numbers, object_numbers, known, exposed) =
            Default::default();
        let mut solver = Self {
            world,
            has_contexts,
            entry,
            sets: Sets::new(),
            methods,
            instances,
            objects,
            invocations,
            fields,
            statics,
            touched,
            contents: world.id("[]"),
            method_numbers,
            lambda_numbers,
            instance_numbers,
            object_numbers,
            known,
            expanded: 0,
            opened_at: None,
            scope: None,
            exposed,
            merged: Merged::default(),
            members: Members::default(),
        };
        solver.sets.nodes(FROM_LIBRARY + 1);
        for which in [ANYTHING, LIBRARY, VALUE] {
            solver.object(Made::Elsewhere(which), world.id("java/lang/Object"), None);
        }
        solver.sets.add(FROM_LIBRARY, LIBRARY);
        [LIBRARY, VALUE].into_iter().for_each(|object| solver.sets.add(SHARED, object));
        solver.sets.watch(SHARED, Use::Share);
        solver.sets.watch(LENT, Use::Share);
        solver.sets.watch(EXPOSED, Use::Expose);
        let empty = || {
            let mut body = Body::default();
            body.append((0, None), Op::Nothing);
            body
        };
        for body in [synthetic::launcher(world, entry), empty(), empty()] {
            solver.methods.push(Method { host: None, source: Source::Synthetic(body.into()) });
            solver.instance(number(solver.methods.len() - 1), Context::default());
        }
        solver
    }

    pub(crate) fn instance(&mut self, method: u32, context: Context) -> u32 {
        let context = match context {
            _ if self.has_contexts => context,
            _ if self.is_factory(method) => Context { call: context.call, ..Context::default() },
            _ if self.is_of_container(method) => {
                Context { receiver: context.receiver, ..Context::default() }
            }
            _ => Context::default(),
        };
        *self.instance_numbers.entry((method, context)).or_insert_with(|| {
            let result = self.sets.nodes(1 + self.methods[method as usize].body().variables);
            self.instances.push(Instance { method, context, result, calls: Vec::new() });
            number(self.instances.len() - 1)
        })
    }

    pub(crate) fn object(
        &mut self,
        made: Made,
        class: NameId,
        lambda: Option<(NameId, u32)>,
    ) -> u32 {
        *self.object_numbers.entry(made).or_insert_with(|| {
            self.objects.push(Object { made, class, lambda });
            self.fields.push(FxHashMap::default());
            number(self.objects.len() - 1)
        })
    }

    pub(crate) fn site_of(&self, object: u32) -> Option<(u32, u32)> {
        if let Made::At { site, .. } = self.objects[object as usize].made {
            Some(site)
        } else {
            None
        }
    }

    pub(crate) fn allocate(
        &mut self,
        (instance, statement): Point,
        class: NameId,
        lambda: Option<(NameId, u32)>,
    ) -> u32 {
        let Instance { method, context, .. } = self.instances[instance as usize];
        // Only threads that the main thread starts tell objects apart, so that recursion ends.
        let is_first = |&root: &u32| {
            !matches!(self.objects[root as usize].made, Made::At { thread: Some(_), .. })
        };
        let (thread, owner) =
            (context.thread.filter(is_first), context.receiver.and_then(|o| self.site_of(o)));
        self.object(
            Made::At { site: (method, statement), thread, call: context.call, owner },
            class,
            lambda,
        )
    }

    /// `Object.getClass` can give it too.
    pub(crate) fn class_object(&mut self, class: NameId) -> u32 {
        let object = self.object(Made::Class(class), self.world.id("java/lang/Class"), None);
        self.sets.add(SHARED, object);
        object
    }

    pub(crate) fn field(&mut self, object: u32, field: NameId) -> Node {
        if let Some(&node) = self.fields[object as usize].get(&field) {
            return node;
        }
        let is_own = self.has_contexts
            || field != self.contents && self.is_container(self.objects[object as usize].class);
        let node = if is_own { self.sets.nodes(1) } else { self.merged_field(object, field) };
        self.fields[object as usize].insert(field, node);
        if self.exposed.contains(&object) {
            self.expose(node);
        }
        node
    }

    /// Unknown code can read and write this node.
    fn expose(&mut self, node: Node) {
        self.sets.add(node, ANYTHING);
        self.sets.edge(node, EXPOSED, None);
    }

    /// Unknown code runs at this point.
    pub(crate) fn run_unknown(&mut self, at: Point, given: &[Option<Node>], result: Option<Node>) {
        self.touched.entry((at, Part::Anything, true)).or_default();
        given.iter().flatten().for_each(|&node| self.sets.edge(node, EXPOSED, None));
        result.into_iter().for_each(|node| self.sets.add(node, ANYTHING));
        if self.opened_at.is_none() {
            self.opened_at = Some(at);
            let statics: Vec<_> = self.statics.values().copied().collect();
            statics.into_iter().chain([SHARED]).for_each(|node| self.expose(node));
            self.sets.edge(LENT, EXPOSED, None);
        }
    }

    fn apply(&mut self, usage: Use, object: u32) {
        match usage {
            Use::Field { base, owner: Some(owner), .. } if object == LIBRARY => {
                self.sets.edge(SHARED, base, Some(owner))
            }
            Use::Field { value: None, .. } => {}
            Use::Field { value: Some(value), is_write, .. } if object <= LIBRARY => {
                match is_write {
                    true => self.sets.edge(
                        value,
                        if object == LIBRARY { SHARED } else { EXPOSED },
                        None,
                    ),
                    false => self.sets.add(value, object),
                }
            }
            Use::Field { .. } if object == VALUE => {}
            Use::Field { field, value: Some(value), is_write, .. } => {
                let field = self.field(object, field);
                let (from, to) = if is_write { (value, field) } else { (field, value) };
                self.sets.edge(from, to, None);
            }
            Use::Call(invocation) => self.dispatch(invocation, object),
            Use::Reflect(invocation, effect) => self.reflect_on(invocation, effect, object),
            Use::Fork(at) => self.known.forks.extend((object != VALUE).then_some(at)),
            Use::Share => self.share(object),
            Use::Expose => {
                self.exposed.insert(object);
                let fields: Vec<_> = self.fields[object as usize].values().copied().collect();
                fields.into_iter().for_each(|node| self.expose(node));
            }
        }
    }

    pub(crate) fn use_contents(&mut self, base: Node, value: Node, is_write: bool) {
        self.sets.watch(
            base,
            Use::Field { base, owner: None, field: self.contents, value: Some(value), is_write },
        );
    }

    pub(crate) fn static_field(&mut self, key: NameId) -> Node {
        if let Some(&node) = self.statics.get(&key) {
            return node;
        }
        let node = self.sets.nodes(1);
        self.statics.insert(key, node);
        if self.opened_at.is_some() {
            self.expose(node);
        }
        node
    }

    pub(crate) fn touch(&mut self, at: Point, part: Part, is_write: bool, node: Option<Node>) {
        let nodes = self.touched.entry((at, part, is_write)).or_default();
        if let Some(node) = node.filter(|node| !nodes.contains(node)) {
            nodes.push(node);
        }
    }
}
