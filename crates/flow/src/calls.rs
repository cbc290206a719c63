//! The call graph: where each call, class initialisation and thread start can lead.

use crate::ir::{Call, Dispatch, Symbol};
use crate::points_to::{
    ANYTHING, Context, LAUNCHER, LIBRARY, Method, Object, Point, SHARED, Source, Use, VALUE,
};
use crate::points_to::{Edge, Invocation, Way};
use crate::solver::Solver;
use crate::{Class, Target, number};
use threadcheck_reader::{NameId, descriptor};

impl<'w> Solver<'w> {
    pub(crate) fn select(&mut self, class: NameId, method: Symbol) -> Target<'w> {
        *self
            .known
            .targets
            .entry((class, method))
            .or_insert_with(|| self.world.select(class, method))
    }

    pub(crate) fn method(&mut self, class: &'w Class, index: usize) -> Option<u32> {
        let source = Source::Method(class.bodies[index].as_ref()?);
        Some(*self.method_numbers.entry((class.name, index)).or_insert_with(|| {
            self.methods.push(Method { host: Some((class, index)), source });
            number(self.methods.len() - 1)
        }))
    }

    pub(crate) fn link(&mut self, (caller, statement): Point, callee: u32, way: Way) {
        let edge = Edge { statement, callee, way };
        if self.known.edges.insert((caller, edge)) {
            self.instances[caller as usize].calls.push(edge);
        }
    }

    pub(crate) fn initialise(&mut self, at: Point, class: NameId) {
        let (world, method) =
            (self.world, &self.methods[self.instances[at.0 as usize].method as usize]);
        // The initialisers of the running code's class, and of the main class, have begun already.
        let mut begun = Vec::from_iter(method.host.map(|(class, _)| class.name));
        begun.extend((at.0 != LAUNCHER).then_some(self.entry.method.owner));
        if begun.contains(&class) || world.class(class).is_none() {
            return;
        }
        let begun: Vec<_> = begun.into_iter().flat_map(|class| world.initialisers(class)).collect();
        for (class, index) in world.initialisers(class) {
            if !begun.iter().any(|(other, _)| other.name == class.name)
                && let Some(method) = self.method(class, index)
            {
                let callee = self.instance(method, Context::default());
                self.link(at, callee, Way::Indirect);
            }
        }
    }

    pub(crate) fn call(&mut self, at: Point, call: &Call, is_dynamic: bool) {
        let instance = &self.instances[at.0 as usize];
        let invocation = Invocation {
            at,
            method: call.method,
            dispatch: call.dispatch,
            arguments: call.arguments.iter().map(|&value| instance.node(value)).collect(),
            result: call.result.and_then(|result| instance.node(result)),
            way: Some(Way::Direct),
            receivers: 0,
        };
        if self.is_class_literal(call) && self.constant_name(&invocation).is_some() {
            return self.load_class(&invocation, true);
        }
        let number = self.invoke(invocation);
        if call.dispatch == Dispatch::Static {
            self.call_static(number, is_dynamic);
        }
    }

    /// With `is_dynamic`, the method is a bootstrap.
    pub(crate) fn call_static(&mut self, number: u32, is_dynamic: bool) {
        let Invocation { at, method, .. } = self.invocations[number as usize];
        if at.0 == LAUNCHER {
            // The class that is named, which may inherit its `main`.
            self.initialise(at, method.owner);
        }
        let target = match self.select(method.owner, method) {
            _ if is_dynamic && self.world.is_library(method.owner) => Target::Library(method.owner),
            _ if is_dynamic => Target::Unknown,
            target => target,
        };
        if let Target::Code(class, _) = target {
            self.initialise(at, class.name);
        }
        self.reach(number, target, None);
    }

    pub(crate) fn invoke(&mut self, invocation: Invocation) -> u32 {
        let number = number(self.invocations.len());
        if let (Dispatch::Special | Dispatch::Virtual, Some(&Some(receiver))) =
            (invocation.dispatch, invocation.arguments.first())
        {
            self.sets.watch(receiver, Use::Call(number));
        }
        self.invocations.push(invocation);
        number
    }

    pub(crate) fn dispatch(&mut self, number: u32, receiver: u32) {
        let world = self.world;
        let Invocation { method, dispatch, .. } = self.invocations[number as usize];
        let Object { class, lambda, .. } = self.objects[receiver as usize];
        let declared = self.select(method.owner, method);
        if receiver == LIBRARY && !world.is_library(method.owner) {
            // The JDK implements annotations.
            if world.descends(method.owner, "java/lang/annotation/Annotation") {
                self.invocations[number as usize]
                    .result
                    .into_iter()
                    .for_each(|node| self.sets.add(node, LIBRARY));
            }
            let receivers = self.invocations[number as usize].arguments[0];
            return receivers
                .into_iter()
                .for_each(|node| self.sets.edge(SHARED, node, Some(method.owner)));
        }
        if receiver == ANYTHING {
            // The declared method is followed too, so that its accesses are listed.
            self.reach(number, declared, Some(receiver));
            let is_known = matches!(declared, Target::Library(owner) if world.is_pure(Symbol { owner, ..method }));
            if dispatch == Dispatch::Virtual && !is_known {
                self.reach(number, Target::Unknown, Some(receiver));
            }
            return;
        }
        self.count_receiver(number, declared);
        let is_own = receiver > VALUE && (lambda.is_some() || !world.is_library(class));
        let target = match dispatch == Dispatch::Virtual && is_own {
            true if lambda.is_none() && !world.may_be(class, method.owner) => return,
            true => self.select(class, method),
            false if dispatch == Dispatch::Virtual && !matches!(declared, Target::Library(_)) => {
                return;
            }
            false => declared,
        };
        if let Some((name, code)) = lambda
            && name == method.name
            && self.methods[code as usize].body().parameters.len()
                == self.invocations[number as usize].arguments.len()
        {
            self.enter(number, code, Some(receiver));
            if !matches!(target, Target::Code(..)) {
                return;
            }
        }
        self.reach(number, target, Some(receiver));
    }

    fn reach(&mut self, number: u32, target: Target<'w>, receiver: Option<u32>) {
        match target {
            Target::Code(class, index) => {
                self.method(class, index)
                    .into_iter()
                    .for_each(|method| self.enter(number, method, receiver));
            }
            Target::Library(owner) => self.call_library(number, owner, receiver),
            Target::Abstract => {}
            Target::Unknown => {
                let Invocation { at, arguments, result, .. } =
                    self.invocations[number as usize].clone();
                self.run_unknown(at, &arguments, result);
            }
        }
    }

    pub(crate) fn enter(&mut self, number: u32, method: u32, receiver: Option<u32>) {
        let Invocation { at, way, .. } = self.invocations[number as usize];

        let way = way.or(receiver.map(Way::Spawn)).unwrap_or(Way::Indirect);
        let caller = &self.instances[at.0 as usize];
        let thread = if let Way::Spawn(root) = way { Some(root) } else { caller.context.thread };
        let call = Some((caller.method, at.1));
        let callee = self.instance(method, Context { thread, call, receiver });
        let instance = &self.instances[callee as usize];
        let parameters = &self.methods[method as usize].body().parameters;
        if let Some((this, receiver)) =
            parameters.first().and_then(|&this| instance.node(this)).zip(receiver)
        {
            self.sets.add(this, receiver);
        }
        if self.known.bound.insert((number, callee)) {
            let Invocation { arguments, result, method, dispatch, .. } =
                &self.invocations[number as usize];
            let skipped = usize::from(receiver.is_some());
            // A forwarder gets all the receivers.
            let this =
                (receiver.is_none() && *dispatch != Dispatch::Static).then_some(descriptor::OBJECT);
            let types =
                this.into_iter().chain(descriptor::parameters(self.world.name(method.descriptor)));
            for ((argument, &parameter), field) in
                arguments.iter().zip(parameters).skip(skipped).zip(types)
            {
                if let Some((from, to)) = argument.zip(instance.node(parameter)) {
                    let only = descriptor::class_of(field).filter(|_| field != descriptor::OBJECT);
                    self.sets.edge(from, to, only.map(|class| self.world.id(class)));
                }
            }
            result.iter().for_each(|&to| self.sets.edge(instance.result, to, None));
        } else if !matches!(way, Way::Spawn(_)) {
            return;
        }
        self.link(at, callee, way);
    }
}
