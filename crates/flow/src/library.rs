//! Applies the model of a call into the JDK.

use crate::ir::{Dispatch, Symbol};
use crate::jdk::Effect;
use crate::jdk::Model;
use crate::points_to::Use;
use crate::points_to::{
    ANYTHING, CALLBACKS, Context, FROM_LIBRARY, LENT, LIBRARY, Made, Object, Point, SHARED,
    STARTED, VALUE,
};
use crate::points_to::{Invocation, Way};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Class, Part, Target};
use std::rc::Rc;
use threadcheck_reader::class::Flags;
use threadcheck_reader::{NameId, descriptor};

const RUN: [&str; 3] = ["java/lang/Runnable", "run", "()V"];
const CALL: [&str; 3] = ["java/util/concurrent/Callable", "call", "()Ljava/lang/Object;"];
const FILL_IN_STACK_TRACE: [&str; 3] =
    ["java/lang/Throwable", "fillInStackTrace", "()Ljava/lang/Throwable;"];
const INSPECTIONS: [[&str; 3]; 4] = [
    ["java/lang/Object", "toString", "()Ljava/lang/String;"],
    ["java/lang/Object", "hashCode", "()I"],
    ["java/lang/Object", "equals", "(Ljava/lang/Object;)Z"],
    ["java/lang/Comparable", "compareTo", "(Ljava/lang/Object;)I"],
];

impl Solver<'_> {
    /// `owner` is the class that declares the method.
    pub(crate) fn call_library(&mut self, number: u32, owner: NameId, receiver: Option<u32>) {
        let world = self.world;
        let Invocation { at, method, dispatch, way, .. } = self.invocations[number as usize];
        let class = receiver.map(|receiver| self.objects[receiver as usize].class);
        let is_own = class.is_some_and(|class| world.class(class).is_some());
        // A `Thread` is a `Runnable`, whose model it does not share.
        let is_thread = class.is_some_and(|class| world.name(class) == "java/lang/Thread");
        let owner = class.filter(|_| is_thread && world.name(owner) == RUN[0]).unwrap_or(owner);
        let mut model = world.model(Symbol { owner, ..method });
        let is_shared = receiver.is_some_and(|receiver| receiver <= LIBRARY);
        match model.effect {
            _ if receiver == Some(VALUE) && model.effect != Effect::Waits => {
                model.effect = Effect::Pure
            }
            // The JDK's code can call a subclass's, and what it has been given can be a subclass.
            Effect::Keeps | Effect::Views | Effect::Borrows if is_own || is_shared => {
                model.effect = if is_shared { Effect::Shares } else { Effect::Borrows }
            }
            Effect::Streams if is_own || is_shared || self.scope.is_none() => {
                model.effect = Effect::Shares
            }
            Effect::Inspects if is_shared && world.name(owner) != "java/io/PrintStream" => {
                model.effect = Effect::Shares
            }
            _ => {}
        }
        // A concurrent map's view can give the map itself. Which objects escape to other threads is
        // asked only without a scope.
        let can_leak =
            class.is_some_and(|own| world.descends(own, "java/util/concurrent/ConcurrentHashMap"));
        if model.effect == Effect::Borrows && (can_leak || self.scope.is_none()) {
            model.effect = Effect::Shares;
        }
        if let Some(collection) =
            receiver.filter(|_| self.scope.is_some() && model.effect == Effect::Views)
        {
            let Object { made, class, .. } = self.objects[collection as usize];
            let result =
                self.invocations[number as usize].result.filter(|_| world.makes_iterator(method));
            match result {
                Some(result) if world.has_fresh_iterators(class) => {
                    let iterator = self.iterator(at, collection);
                    return self.sets.add(result, iterator);
                }
                // It may be the empty iterator that many collections share.
                Some(result) => self.sets.add(result, LIBRARY),
                None => {
                    if let Made::Iterator { contents, is_map, .. } = made {
                        model.effect = Effect::Keeps;
                        let entries = is_map.then(|| self.entries(contents));
                        self.invocations[number as usize]
                            .result
                            .zip(entries)
                            .into_iter()
                            .for_each(|(result, entries)| self.sets.add(result, entries));
                    }
                }
            }
        }
        if is_shared
            && dispatch == Dispatch::Virtual
            && !model.is_pure()
            && model.effect != Effect::Inspects
        {
            self.link(at, CALLBACKS, way.unwrap_or(Way::Spawn(LIBRARY)).passed_on());
        }
        if self.scope.is_some()
            && world
                .calls_back(model.effect, class.filter(|_| !is_own && !is_shared).unwrap_or(owner))
        {
            self.link(at, CALLBACKS, Way::Indirect);
        }
        let receivers = match self.known.receivers.get(&(number, model.effect)) {
            Some(&node) => node,
            None => {
                let node = self.sets.nodes(1);
                self.known.receivers.insert((number, model.effect), node);
                self.apply_model(number, model, node);
                node
            }
        };
        let Some(receiver) = receiver else { return };
        self.sets.add(receivers, receiver);
        let way = way.unwrap_or(Way::Spawn(receiver)).passed_on();
        match model.effect {
            Effect::Starts => {
                let thread = self.sets.nodes(1);
                self.sets.add(thread, receiver);
                self.sets.add(STARTED, receiver);
                self.call_back(at, RUN, thread, Some(Way::Spawn(receiver)));
                // The JDK describes an exception that ends the thread.
                if self.scope.is_some() {
                    self.link(at, CALLBACKS, Way::Spawn(receiver));
                }
            }
            // `Object.toString` calls `hashCode`.
            Effect::Inspects if is_own => {
                let inspected = self.inspected(at);
                self.sets.add(inspected, receiver);
            }
            Effect::Pure if is_own && world.descends(owner, "java/lang/Throwable") => {
                let exception = self.sets.nodes(1);
                self.sets.add(exception, receiver);
                self.call_back(at, FILL_IN_STACK_TRACE, exception, Some(Way::Indirect));
            }
            Effect::Runs if receiver > VALUE => {
                let tasks = self.field(receiver, self.contents);
                self.call_back(at, RUN, tasks, Some(way));
            }
            Effect::Copies if is_own => self.touch(at, Part::Anything, true, None),
            Effect::Shares | Effect::Forks | Effect::Streams | Effect::Borrows
                if way != Way::Indirect =>
            {
                self.link(at, CALLBACKS, way)
            }
            _ => {}
        }
    }

    fn apply_model(&mut self, number: u32, Model { effect, only_reads }: Model, receivers: Node) {
        let Invocation { at, method, dispatch, arguments, result, .. } =
            self.invocations[number as usize].clone();
        let (world, signature) = (self.world, self.world.name(method.descriptor));
        let parameters = arguments
            .iter()
            .skip((dispatch != Dispatch::Static).into())
            .zip(descriptor::parameters(signature));
        let given: Vec<_> =
            parameters.filter_map(|(node, field)| Some(((*node)?, field))).collect();
        let gives_value = world.is_value_type(descriptor::result(signature));
        let mut sources = Vec::new();
        if !(Model { effect, only_reads }).is_pure() {
            self.touch(at, Part::Inside, !only_reads, Some(receivers));
        }
        match effect {
            Effect::Pure | Effect::Touches => sources.push(FROM_LIBRARY),
            Effect::Passes => sources.extend(given.first().map(|first| first.0)),
            Effect::Current => sources.extend([STARTED, FROM_LIBRARY]),
            Effect::Waits => self.touch(at, Part::Monitor, true, Some(receivers)),
            Effect::Interrupts => {
                self.touch(at, Part::Interruption, true, None);
                sources.push(FROM_LIBRARY);
            }
            Effect::Copies => {
                self.touch(at, Part::Element, false, Some(receivers));
                sources.push(receivers);
            }
            Effect::Inspects | Effect::Keeps | Effect::Views => {
                let inspected = self.inspected(at);
                let contents = self.sets.nodes(1);
                self.use_contents(receivers, contents, false);
                for &(node, _) in &given {
                    self.sets.edge(node, inspected, None);
                    if !self.has_contexts {
                        self.touch(at, Part::Inside, false, Some(node));
                    }
                    if effect != Effect::Inspects {
                        self.use_contents(receivers, node, true);
                    }
                }
                // A stream's own contents are all that the JDK has, and printing does not look at them.
                if world.name(method.owner) != "java/io/PrintStream" {
                    self.sets.edge(contents, inspected, None);
                }
                sources.push(contents);
                sources.extend((effect == Effect::Views).then_some(receivers));
            }
            Effect::NewThread => {
                given.iter().for_each(|&(node, _)| self.use_contents(receivers, node, true))
            }
            Effect::Starts | Effect::Runs => {}
            Effect::Submits => {
                self.sets.edge(receivers, SHARED, None);
                self.link(at, CALLBACKS, Way::Indirect);
                // A pool runs its hooks, and describes a task's exception, on its own threads.
                self.known.forks.extend(self.scope.map(|_| at));
                for &(node, field) in &given {
                    match [RUN, CALL]
                        .into_iter()
                        .find(|task| descriptor::class_of(field) == Some(task[0]))
                    {
                        Some(task) => self.call_back(at, task, node, None),
                        None if world.is_value_type(field) => {}
                        None => {
                            self.sets.edge(node, SHARED, None);
                            self.known.forks.push(at);
                        }
                    }
                }
                sources.push(FROM_LIBRARY);
            }
            Effect::GivesClass | Effect::MakesObject | Effect::UsesMember => {}
            // A class loader may be the program's own.
            Effect::LoadsClass | Effect::InitialisesClass => {
                for loader in given.iter().map(|own| own.0).chain([receivers]) {
                    self.sets.edge(loader, SHARED, None);
                }
                self.link(at, CALLBACKS, Way::Indirect);
            }
            Effect::Borrows => {
                self.sets.edge(receivers, LENT, None);
                for &(node, field) in &given {
                    let is_collection = matches!(
                        field,
                        "Ljava/util/Collection;" | "Ljava/util/List;" | "Ljava/util/Map;"
                    );
                    self.sets.edge(node, if is_collection { LENT } else { SHARED }, None);
                }
                self.link(at, CALLBACKS, Way::Indirect);
                sources.push(FROM_LIBRARY);
            }
            Effect::Streams => {
                given.iter().for_each(|&(node, _)| self.sets.edge(node, SHARED, None));
                self.link(at, CALLBACKS, Way::Indirect);
                let is_fluent = matches!(world.name(method.name), "append" | "format" | "printf");
                sources.push(if is_fluent { receivers } else { FROM_LIBRARY });
            }
            Effect::Shares
            | Effect::Forks
            | Effect::Redirects
            | Effect::ReadsAnnotations
            | Effect::FindsMember
            | Effect::FindsHandle
            | Effect::SharesMember
            | Effect::SetsProperty
            | Effect::LoadsServices => {
                self.sets.edge(receivers, SHARED, None);
                self.link(at, CALLBACKS, Way::Indirect);
                for &(node, field) in given.iter().filter(|given| !world.is_value_type(given.1)) {
                    self.sets.edge(node, SHARED, None);
                    self.touch(at, Part::Inside, true, Some(node));
                    // It may read what is inside the argument too.
                    self.touch(at, Part::Inside, false, Some(FROM_LIBRARY));
                    if field.starts_with('[') || field == descriptor::OBJECT {
                        self.touch(at, Part::Element, false, Some(FROM_LIBRARY));
                        self.touch(at, Part::Element, true, Some(node));
                    }
                }
                self.known.forks.extend((effect == Effect::Forks).then_some(at));
                sources.push(FROM_LIBRARY);
            }
            Effect::Opaque => self.run_unknown(at, &arguments, result),
        }
        if effect == Effect::Redirects && self.scope.is_some() {
            let streams = self.standard_streams();
            given.iter().for_each(|&(node, _)| self.sets.edge(node, streams, None));
        }
        self.reflect(number, effect, receivers);
        match result {
            Some(result) if gives_value => self.sets.add(result, VALUE),
            Some(result) => {
                sources.into_iter().for_each(|source| self.sets.edge(source, result, None))
            }
            None => {}
        }
    }

    /// The JDK calls a method of the objects of a node, with any of them as its argument.
    fn call_back(&mut self, at: Point, method: [&str; 3], objects: Node, way: Option<Way>) {
        let count = 1 + descriptor::parameters(method[2]).count();
        let result = (method == CALL).then_some(SHARED);
        let [owner, name, descriptor] = method.map(|text| self.world.id(text));
        let (method, arguments) =
            (Symbol { owner, name, descriptor }, vec![Some(objects); count].into());
        self.invoke(Invocation {
            at,
            method,
            dispatch: Dispatch::Virtual,
            arguments,
            result,
            way,
            receivers: 0,
        });
    }

    /// A record's `toString`, `hashCode` and `equals` call those of its components.
    pub(crate) fn inspect_components(&mut self, at: Point, record: &Class, base: Node) {
        let value = Some(self.inspected(at));
        for component in record.summary.fields.iter().filter(|field| !field.is_static()) {
            let field = self.world.id(&format!("{}.{}", record.summary.name, component.name()));
            self.sets.watch(
                base,
                Use::Field { base, owner: Some(record.name), field, value, is_write: false },
            );
        }
    }

    fn inspected(&mut self, mut at: Point) -> Node {
        if !self.has_contexts {
            self.link(at, CALLBACKS, Way::Indirect);
            at = (CALLBACKS, 0);
        }
        if let Some(&node) = self.known.inspected.get(&at) {
            return node;
        }
        let node = self.sets.nodes(1);
        self.known.inspected.insert(at, node);
        INSPECTIONS
            .into_iter()
            .for_each(|method| self.call_back(at, method, node, Some(Way::Indirect)));
        node
    }

    /// The JDK has been given this object.
    pub(crate) fn share(&mut self, object: u32) {
        if object == ANYTHING {
            self.touch((CALLBACKS, 0), Part::Anything, true, None);
        }
        if object <= VALUE {
            return;
        }
        let contents = self.field(object, self.contents);
        self.sets.edge(contents, SHARED, None);
        self.sets.add(contents, LIBRARY);
        let Object { class, lambda, .. } = self.objects[object as usize];
        let ancestors = &self.world.lineage(class).0;
        let is_the_jdks = |&&above: &&NameId| {
            self.world.is_library(above) && self.world.name(above) != "java/lang/Object"
        };
        let own = lambda
            .filter(|_| ancestors.iter().any(|above| is_the_jdks(&above)))
            .map(|(_, code)| code);
        for &method in self.overridable(class).iter().chain(&own) {
            let callee =
                self.instance(method, Context { receiver: Some(object), ..Context::default() });
            let (instance, body) =
                (&self.instances[callee as usize], self.methods[method as usize].body());
            for (index, node) in
                body.parameters.iter().map(|&value| instance.node(value)).enumerate()
            {
                node.into_iter().for_each(|node| {
                    self.sets.add(node, if index == 0 { object } else { LIBRARY })
                });
            }
            self.sets.edge(instance.result, SHARED, None);
            self.link((CALLBACKS, 0), callee, Way::Indirect);
        }
    }

    /// The class's methods that override one of the JDK's.
    fn overridable(&mut self, class: NameId) -> Rc<[u32]> {
        if let Some(known) = self.known.overridable.get(&class) {
            return known.clone();
        }
        let (world, mut found) = (self.world, Vec::new());
        let above = world
            .lineage(class)
            .0
            .iter()
            .filter(|&&above| world.is_library(above) && world.class(class).is_some());
        for summary in above.filter_map(|&above| world.program.class_by_id(above)) {
            let is_open = |flags: Flags| {
                flags.any(Flags::PUBLIC | Flags::PROTECTED)
                    && !flags.any(Flags::STATIC | Flags::FINAL)
            };
            for method in
                summary.methods.iter().filter(|m| is_open(m.flags) && m.name() != "<init>")
            {
                let [owner, name, descriptor] =
                    [&summary.name, method.name(), method.descriptor()].map(|text| world.id(text));
                if let Target::Code(class, index) =
                    world.select(class, Symbol { owner, name, descriptor })
                {
                    found.extend(self.method(class, index));
                }
            }
        }
        self.known.overridable.entry(class).or_insert(found.into()).clone()
    }
}

impl Way {
    /// The same, for a call that the JDK passes on.
    fn passed_on(self) -> Self {
        if self == Self::Direct { Self::Indirect } else { self }
    }
}
