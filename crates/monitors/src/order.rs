//! Which shadows can run before a method starts, and which after it has ended, on its own thread.

use crate::events::Events;
use crate::number;
use rustc_hash::FxHashMap;
use std::convert::Infallible;
use std::rc::Rc;
use threadcheck_flow::ir::Body;
use threadcheck_flow::{Budget, Set, dataflow};

/// By the number of a host.
pub(crate) struct Order {
    pub(crate) before: Vec<Set>,
    pub(crate) after: Vec<Set>,
}

#[derive(Clone, Default)]
struct Shadows(Rc<Set>);

impl dataflow::Fact for Shadows {
    fn join(&mut self, other: Self) -> bool {
        if Rc::ptr_eq(&self.0, &other.0) || other.0.is_subset(&self.0) {
            return false;
        }
        self.0 = if self.0.is_subset(&other.0) { other.0 } else { Rc::new(&*self.0 | &*other.0) };
        true
    }
}

/// For each statement, the shadows of those from which `edges` lead to it.
fn flow(edges: &[Vec<usize>], own: &FxHashMap<usize, Shadows>) -> Vec<Option<Shadows>> {
    let first = own.keys().map(|&at| (at, Shadows::default()));
    let Ok(all) = dataflow::solve(edges.len(), first, |at, arriving: Shadows, facts| {
        let mut leaving = arriving;
        if let Some(own) = own.get(&at) {
            dataflow::Fact::join(&mut leaving, own.clone());
        }
        for &next in &edges[at] {
            facts.send(next, leaving.clone());
        }
        Ok::<(), Infallible>(())
    });
    all
}

/// The successors of each statement, and its predecessors.
fn edges_of(body: &Body) -> [Vec<Vec<usize>>; 2] {
    let successors = |at| body.edges(at).map(|(next, _)| next).collect();
    [(0..body.statements.len()).map(successors).collect(), body.predecessors()]
}

impl Order {
    /// Of the `enabled` shadows alone. `None` if that is past the budget.
    pub(crate) fn new(events: &Events<'_>, enabled: &Set, budget: Budget) -> Option<Self> {
        use dataflow::Fact;
        let identities = &events.identities;
        let count = events.reached.len();
        // Each method may need two bits for each shadow.
        if count as u64 * enabled.len() / 4 > budget.bytes() {
            return None;
        }
        let mut marks = FxHashMap::default();
        for host in &events.hosts {
            let instances = identities.instances(host.class, host.method);
            marks.extend(instances.iter().map(|&instance| (instance, &host.marks)));
        }
        let mut shared = FxHashMap::default();
        let mut narrow = |all: &Rc<Set>| {
            shared
                .entry(Rc::as_ptr(all))
                .or_insert_with(|| Shadows(Rc::new(&**all & enabled)))
                .clone()
        };
        let reached: Vec<Shadows> = events.reached.iter().map(&mut narrow).collect();

        // First what each caller itself runs on either side of a call.
        let mut sides = [vec![Shadows::default(); count], vec![Shadows::default(); count]];
        for caller in (0..count).filter(|&caller| !reached[caller].0.is_empty()).map(number) {
            let calls = || {
                identities.calls(caller).filter(|call| !reached[call.callee as usize].0.is_empty())
            };
            let mut own = FxHashMap::<usize, Shadows>::default();
            // The JVM or the JDK may make these calls any number of times, around any other.
            let mut repeated = FxHashMap::<usize, Shadows>::default();
            for call in calls() {
                let shadows = &reached[call.callee as usize];
                own.entry(call.statement).or_default().join(shadows.clone());
                if !call.is_direct {
                    repeated.entry(call.statement).or_default().join(shadows.clone());
                }
            }
            if own.is_empty() {
                continue;
            }
            for (&at, &shadow) in marks.get(&caller).copied().into_iter().flatten() {
                own.entry(at)
                    .or_default()
                    .join(Shadows(Rc::new(Set::from([number(shadow)]) & enabled)));
            }
            for (edges, side) in edges_of(identities.body(caller)).iter().zip(&mut sides) {
                let around = flow(edges, &own);
                for call in calls() {
                    let beside = if call.is_direct { &repeated } else { &own }.get(&call.statement);
                    for shadows in around[call.statement].iter().chain(beside) {
                        side[call.callee as usize].join(shadows.clone());
                    }
                }
            }
        }

        let all = Shadows(Rc::new(enabled.clone()));
        let [before, after] = sides.map(|mut side| {
            // One thread can have several entries, whose order is not known.
            for entry in identities.thread_entries() {
                side[entry as usize] = all.clone();
            }
            let Ok(all) =
                dataflow::solve(count, side.into_iter().enumerate(), |caller, own, facts| {
                    for call in identities.calls(number(caller)) {
                        if !reached[call.callee as usize].0.is_empty() {
                            facts.send(call.callee as usize, own.clone());
                        }
                    }
                    Ok::<(), Infallible>(())
                });
            let of_host = |host: &crate::events::Host<'_>| {
                let instances = identities.instances(host.class, host.method).iter();
                instances
                    .filter_map(|&own| all[own as usize].as_ref())
                    .fold(Set::new(), |set, own| set | &*own.0)
            };
            events.hosts.iter().map(of_host).collect()
        });
        Some(Self { before, after })
    }
}
