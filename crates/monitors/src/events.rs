//! What the whole-program analysis knows about each shadow.

use crate::local::Role;
use crate::objects::Objects;
use crate::shadows::{Monitors, PlacedShadow};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use std::rc::Rc;
use threadcheck_flow::ir::{Body, Op, Var};
use threadcheck_flow::{Class, Definition, Identities, Roots, Set, World};
use threadcheck_synthesizer::{Operand, PROTOCOLS};

/// A method of the model that has shadows.
pub(crate) struct Host<'w> {
    pub(crate) class: &'w Class,
    pub(crate) method: usize,
    pub(crate) body: &'w Body,
    /// Each shadow's number, by the statement that marks it. Advice for both outcomes has two marks.
    pub(crate) marks: FxHashMap<usize, usize>,
}

/// An object that a shadow takes.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub(crate) variable: Var,
    pub(crate) definition: Definition,
    /// Whether this very run of the method has made it.
    pub(crate) is_fresh: bool,
}

#[derive(Default)]
pub(crate) struct Facts {
    /// `None` if it is not in the model.
    pub(crate) host: Option<usize>,
    pub(crate) can_run: bool,
    /// For each parameter, a number in `Events::sets`.
    pub(crate) objects: Vec<usize>,
    pub(crate) roots: Vec<Option<Root>>,
    pub(crate) threads: Set,
}

pub(crate) struct Events<'w> {
    pub(crate) identities: Identities<'w>,
    pub(crate) hosts: Vec<Host<'w>>,
    /// By the shadow's number.
    pub(crate) facts: Vec<Facts>,
    /// The distinct sets of objects.
    pub(crate) sets: Vec<Set>,
    /// For each instance, the shadows that a call of it can reach.
    pub(crate) reached: Vec<Rc<Set>>,
}

pub(crate) fn hosts<'w>(world: &'w World<'w>, sites: &[PlacedShadow]) -> Vec<Host<'w>> {
    let (marker, mut hosts) = (world.id(PROTOCOLS), Vec::new());
    let mut seen = rustc_hash::FxHashSet::default();
    for class in sites
        .iter()
        .filter(|site| seen.insert(site.owner))
        .filter_map(|site| world.class(site.owner))
    {
        for (method, body) in
            class.bodies.iter().enumerate().filter_map(|(at, body)| Some((at, body.as_ref()?)))
        {
            let mark = |(at, op): (usize, &Op)| match op {
                Op::Call(call) if call.method.owner == marker => Some((
                    at,
                    world
                        .name(call.method.name)
                        .strip_prefix('$')?
                        .parse()
                        .ok()
                        .filter(|&number| number < sites.len())?,
                )),
                _ => None,
            };
            let marks: FxHashMap<_, _> = body
                .statements
                .iter()
                .map(|statement| &statement.op)
                .enumerate()
                .filter_map(mark)
                .collect();
            hosts.extend((!marks.is_empty()).then_some(Host { class, method, body, marks }));
        }
    }
    hosts
}

/// For each instance, the shadows that a call of it can reach.
fn reached(hosts: &[Host<'_>], identities: &Identities<'_>) -> Vec<Rc<Set>> {
    let mut own = FxHashMap::<u32, Set>::default();
    for host in hosts {
        let shadows: Set = host.marks.values().map(|&shadow| crate::number(shadow)).collect();
        for &instance in identities.instances(host.class, host.method) {
            own.insert(instance, shadows.clone());
        }
    }
    identities.closure(&own)
}

impl<'w> Events<'w> {
    pub(crate) fn new(
        monitors: &Monitors<'_>,
        world: &'w World<'w>,
        hosts: Vec<Host<'w>>,
        identities: Identities<'w>,
    ) -> Self {
        let reached = reached(&hosts, &identities);
        let mut events = Self { identities, hosts, facts: Vec::new(), sets: Vec::new(), reached };
        let mut known = Objects::new(world, &events.identities, &monitors.sites);
        let mut facts: Vec<_> = monitors.sites.iter().map(|_| Facts::default()).collect();
        let mut objects: Vec<Vec<Set>> =
            monitors.sites.iter().map(|site| vec![Set::new(); site.types.len()]).collect();
        let escaping = monitors.sites.iter().filter(|site| site.iterator.is_none());
        let escaping = escaping.filter(|site| monitors.role(site) == Some(Role::Makes));
        let escaping: Set = escaping.map(|site| crate::number(site.shadow.number)).collect();
        for index in 0..events.hosts.len() {
            events.read_host(monitors, index, &escaping, &mut known, &mut facts, &mut objects);
        }
        let (mut sets, mut numbers) = (Vec::new(), FxHashMap::<Vec<u32>, usize>::default());
        for (facts, mut objects) in facts.iter_mut().zip(objects) {
            if facts.host.is_none() {
                objects.fill(known.split(events.identities.anything()));
                facts.can_run = true;
                facts.roots = vec![None; objects.len()];
                facts.threads = Set::from([0, 1]);
            }
            let number = |set: Set| {
                *numbers.entry(set.iter().collect()).or_insert_with(|| {
                    sets.push(set);
                    sets.len() - 1
                })
            };
            facts.objects = objects.into_iter().map(number).collect();
        }
        events.facts = facts;
        events.sets = sets;
        events
    }

    /// Fills in the `facts` and `objects` of one host's shadows. `escaping` has the shadows at which a
    /// ready-made protocol sees an iterator being made that is not local.
    fn read_host(
        &self,
        monitors: &Monitors<'_>,
        index: usize,
        escaping: &Set,
        known: &mut Objects<'_, '_>,
        facts: &mut [Facts],
        objects: &mut [Vec<Set>],
    ) {
        let (host, identities) = (&self.hosts[index], &self.identities);
        let instances = identities.instances(host.class, host.method);
        let roots = Roots::new(host.body);
        let threads = identities.threads(instances);
        let called = LazyCell::new(|| self.called_in(host));
        let mut iterators = FxHashMap::default();
        for (&statement, &number) in &host.marks {
            let Op::Call(mark) = &host.body.statements[statement].op else { continue };
            let (site, facts) = (&monitors.sites[number], &mut facts[number]);
            let iterator_at =
                monitors.role(site).filter(|_| site.iterator.is_some()).and_then(Role::position);
            let mut found = Vec::new();
            for (at, value) in mark.arguments.iter().enumerate() {
                let variable = value.object().map(|variable| roots.of(variable));
                let definition = variable.and_then(|variable| roots.definition(variable));
                let made_at = match definition {
                    Some(Definition::Statement(at)) => Some(at),
                    _ => None,
                };
                // A ready-made protocol takes a local iterator for a new one, unless a callee has made
                // it for another collection.
                let is_new_iterator = iterator_at == Some(at)
                    && made_at.is_some_and(|at| {
                        called.get(&at).is_none_or(|own| own.is_disjoint(escaping))
                    });
                let is_fresh =
                    is_new_iterator || made_at.is_some_and(|at| identities.is_fresh(instances, at));
                let root = variable.zip(definition).map(|(variable, definition)| Root {
                    variable,
                    definition,
                    is_fresh,
                });
                // Each mark of a shadow has to agree.
                let is_same = |root: &Root| {
                    facts.host.is_none()
                        || facts.roots[at].is_some_and(|other| other.variable == root.variable)
                };
                found.push(root.filter(is_same));

                let own = &mut objects[number][at];
                match value.object() {
                    Some(variable) if is_new_iterator => {
                        *own |= identities.own_objects(instances, variable);
                        own.insert(*iterators.entry(made_at).or_insert_with(|| known.fresh()));
                    }
                    variable => {
                        let all = variable.map_or_else(Identities::values, |own| {
                            identities.objects(instances, own)
                        });
                        let all = if monitors.is_for_the_jdks(site)
                            && site.shadow.operands[at] == Operand::Target
                        {
                            identities.without_own(all)
                        } else {
                            all
                        };
                        let typed = known.of_type(known.split(all), &site.types[at]);
                        *own |=
                            known.admitted(typed, site.shadow.operands[at], &site.shadow.residue);
                    }
                }
            }
            facts.roots = found;
            facts.host = Some(index);
            facts.can_run = !instances.is_empty();
            facts.threads.clone_from(&threads);
        }
    }

    /// For each statement that has any, the shadows that its callees can reach.
    pub(crate) fn called_in(&self, host: &Host<'_>) -> FxHashMap<usize, Set> {
        let (mut called, mut seen) =
            (FxHashMap::<usize, Set>::default(), rustc_hash::FxHashSet::default());
        let calls = self
            .identities
            .instances(host.class, host.method)
            .iter()
            .flat_map(|&own| self.identities.calls(own));
        for (statement, reached) in
            calls.map(|call| (call.statement, &self.reached[call.callee as usize]))
        {
            if !reached.is_empty() && seen.insert((statement, Rc::as_ptr(reached))) {
                *called.entry(statement).or_default() |= &**reached;
            }
        }
        called
    }
}
