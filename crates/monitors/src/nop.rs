//! Nop Shadows: whether a shadow changes the outcome of any later event.
//!
//! It follows one binding for which the shadow fires through one run of the shadow's method. All
//! other code is taken to fire its events in any order, wherever it can run: before, in calls, and afterwards.

use crate::dependency::Dependency;
use crate::events::{Events, Host, Root};
use crate::machine::Machine;
use crate::shadows::PlacedShadow;
use crate::{bits, members, number};
use rustc_hash::FxHashMap;
use threadcheck_flow::dataflow;
use threadcheck_flow::{Definition, Set};
use threadcheck_synthesizer::Residue;

/// At one point, no more sets of states than this are told apart.
const MOST_SETS: usize = 256;
const MOST_FOLLOWED: usize = 3;

/// Whether a followed variable holds the binding's object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    /// The variable's own statement has yet to make that object.
    Unborn,
    Held,
    Other,
}

type Phases = [Phase; MOST_FOLLOWED];

/// The events on the way from one statement to the next.
#[derive(Clone, Copy)]
enum Step {
    Once {
        symbol: usize,
        is_certain: bool,
    },
    /// Any number of these symbols.
    Any(u64),
}

/// Why a shadow has to stay.
pub(crate) enum Need {
    Violation,
    Later,
    Concurrent(usize),
    TooComplex,
}

pub(crate) struct Question<'q> {
    pub(crate) dependency: &'q Dependency,
    pub(crate) machine: &'q Machine,
    pub(crate) events: &'q Events<'q>,
    pub(crate) sites: &'q [PlacedShadow],
    pub(crate) host: &'q Host<'q>,
    /// For each statement that has any, the shadows that its callees can reach.
    pub(crate) called: &'q FxHashMap<usize, Set>,
    /// The shadows that can run before the host, and after it. Without them, all can.
    pub(crate) around: Option<[&'q Set; 2]>,
    /// By symbol, the enabled shadows that can have the same objects.
    pub(crate) partners: Vec<Set>,
    pub(crate) shadow: usize,
    pub(crate) symbol: usize,
}

/// A method's statements, each in the phases in which it can be reached.
#[derive(Default)]
struct Graph {
    nodes: Vec<(usize, Phases)>,
    numbers: FxHashMap<(usize, Phases), usize>,
    /// For each node.
    edges: Vec<Vec<(usize, Step)>>,
}

impl Graph {
    fn node(&mut self, node: (usize, Phases)) -> usize {
        *self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }
}

impl Question<'_> {
    fn roots(&self, shadow: usize, symbol: usize) -> impl Iterator<Item = (usize, Option<Root>)> {
        let variables = self.dependency.symbols[symbol].variables.iter();
        variables.map(move |&(variable, at)| (variable, self.events.facts[shadow].roots[at]))
    }

    pub(crate) fn answer(&self) -> Result<(), Need> {
        let known = self
            .roots(self.shadow, self.symbol)
            .filter_map(|(variable, root)| Some((variable, root?)));
        let followed: Vec<_> = known.take(MOST_FOLLOWED).collect();
        let outside = self.outside(&followed)?;
        let (graph, entries) = self.graph(&followed, &outside);
        let [earlier, later] = [0, 1].map(|side| {
            let can_run = |own: &Set| {
                self.around.map_or(!own.is_empty(), |around| !own.is_disjoint(around[side]))
            };
            bits((0..outside.len()).filter(|&symbol| can_run(&outside[symbol])))
        });
        let is_own = |node: usize| self.host.marks.get(&graph.nodes[node].0) == Some(&self.shadow);
        let fires = |node: usize| {
            is_own(node)
                && graph.nodes[node].1[..followed.len()].iter().all(|&phase| phase == Phase::Held)
        };

        let machine = self.machine;
        let mut possible = vec![Vec::new(); graph.nodes.len()];
        for (node, first) in possible.iter_mut().enumerate().take(entries) {
            let before = Step::Any(earlier & self.born(&followed, graph.nodes[node].1));
            *first = pass(
                &[machine.initial],
                before,
                |states, symbol| machine.after(states, symbol),
                None,
            )?;
        }
        let possible =
            fixpoint(&graph.edges, possible, |states, symbol| machine.after(states, symbol), None)?;
        let firing: Vec<_> = (0..graph.nodes.len()).filter(|&node| fires(node)).collect();
        if firing
            .iter()
            .flat_map(|&node| &possible[node])
            .any(|&states| machine.after(states, self.symbol) & machine.violating != 0)
        {
            return Err(Need::Violation);
        }

        // Its firings are taken out from the last to the first, so the later ones are gone already.
        let mut reversed = vec![Vec::new(); graph.nodes.len()];
        for (from, edges) in graph.edges.iter().enumerate() {
            edges.iter().for_each(|&(to, step)| {
                reversed[to].push((from, if is_own(from) { Step::Any(0) } else { step }))
            });
        }
        let (back, seed) =
            (|states, symbol| machine.before(states, symbol), Some(machine.violating));
        let afterwards = pass(&[], Step::Any(later), back, seed)?;
        // Any statement can end the method, by throwing.
        let matching = fixpoint(&reversed, vec![afterwards; graph.nodes.len()], back, seed)?;
        let differs = |node: usize| {
            let tells = |&states: &u64| {
                matching[node].iter().any(|hot| {
                    (states & hot == 0) != (machine.after(states, self.symbol) & hot == 0)
                })
            };
            possible[node].iter().any(tells)
        };
        if firing.into_iter().any(differs) { Err(Need::Later) } else { Ok(()) }
    }

    /// By symbol, the shadows that can fire for the binding apart from this run of the method.
    fn outside(&self, followed: &[(usize, Root)]) -> Result<Vec<Set>, Need> {
        let (facts, identities) = (&self.events.facts, &self.events.identities);
        let runs_once =
            identities.runs_once(identities.instances(self.host.class, self.host.method));
        let is_made_here =
            |variable| followed.iter().any(|&(own, root)| own == variable && root.is_fresh);
        let mut outside = vec![Set::new(); self.partners.len()];
        for (symbol, partners) in self.partners.iter().enumerate() {
            for other in partners.iter().map(|other| other as usize) {
                let has_its_own = self.roots(other, symbol).any(|(variable, root)| {
                    is_made_here(variable) && root.is_some_and(|root| root.is_fresh)
                });
                if has_its_own || runs_once && facts[other].host == facts[self.shadow].host {
                    continue;
                } else if facts[other].threads.union_len(&facts[self.shadow].threads) > 1 {
                    return Err(Need::Concurrent(other));
                }
                outside[symbol].insert(number(other));
            }
        }
        Ok(outside)
    }

    /// The symbols all of whose objects can exist.
    fn born(&self, followed: &[(usize, Root)], phases: Phases) -> u64 {
        let is_unborn = |variable| {
            followed
                .iter()
                .zip(phases)
                .any(|(own, phase)| own.0 == variable && phase == Phase::Unborn)
        };
        let symbols = self.dependency.symbols.iter().enumerate();
        bits(
            symbols
                .filter(|(_, symbol)| !symbol.variables.iter().any(|own| is_unborn(own.0)))
                .map(|(at, _)| at),
        )
    }

    /// Also gives the number of nodes at which the method starts. They come first.
    fn graph(&self, followed: &[(usize, Root)], outside: &[Set]) -> (Graph, usize) {
        let mut start = [Phase::Other; MOST_FOLLOWED];
        followed
            .iter()
            .zip(&mut start)
            .filter(|(own, _)| own.1.is_fresh)
            .for_each(|(_, phase)| *phase = Phase::Unborn);
        let mut graph = Graph::default();
        for phases in define(followed, &[Definition::Parameter, Definition::Join(0)], start) {
            graph.node((0, phases));
        }
        let entries = graph.nodes.len();
        while let Some(&(at, phases)) = graph.nodes.get(graph.edges.len()) {
            let step = match (self.host.marks.get(&at), self.called.get(&at)) {
                (Some(&other), _) => self.event(followed, other, phases),
                (_, Some(reached)) => Step::Any(
                    self.born(followed, phases)
                        & bits(
                            (0..outside.len())
                                .filter(|&symbol| !outside[symbol].is_disjoint(reached)),
                        ),
                ),
                _ => Step::Any(0),
            };
            let mut edges = Vec::new();
            for (next, is_handler) in self.host.body.edges(at) {
                let step = match step {
                    Step::Once { symbol, .. } if is_handler => {
                        Step::Once { symbol, is_certain: false }
                    }
                    step => step,
                };
                let defined =
                    &[Definition::Statement(at), Definition::Join(next)][usize::from(is_handler)..];
                edges.extend(
                    define(followed, defined, phases)
                        .into_iter()
                        .map(|phases| (graph.node((next, phases)), step)),
                );
            }
            graph.edges.push(edges);
        }
        (graph, entries)
    }

    /// What a shadow in this run of the method does for the binding.
    fn event(&self, followed: &[(usize, Root)], shadow: usize, phases: Phases) -> Step {
        let Some(symbol) =
            self.partners.iter().position(|partners| partners.contains(number(shadow)))
        else {
            return Step::Any(0);
        };
        let woven = &self.sites[shadow].shadow;
        let mut is_certain =
            woven.residue == Residue::Known(true) && woven.advice.guards.is_empty();
        for (variable, theirs) in self.roots(shadow, symbol) {
            let ours = followed
                .iter()
                .zip(phases)
                .find(|(own, _)| own.0 == variable)
                .map(|(own, phase)| (own.1, phase));
            let is_older = |root: Root| root.is_fresh || root.definition == Definition::Parameter;
            match (ours, theirs) {
                (Some((ours, Phase::Held)), Some(theirs)) if ours.variable == theirs.variable => {}
                (Some((_, Phase::Unborn)), _) => return Step::Any(0),
                (Some((ours, _)), Some(theirs))
                    if ours.variable == theirs.variable
                        || ours.is_fresh && is_older(theirs)
                        || theirs.is_fresh && is_older(ours) =>
                {
                    return Step::Any(0);
                }
                _ => is_certain = false,
            }
        }
        Step::Once { symbol, is_certain }
    }
}

/// The phases that can follow these definitions.
fn define(followed: &[(usize, Root)], defined: &[Definition], phases: Phases) -> Vec<Phases> {
    let mut all = vec![phases];
    for (index, (_, root)) in
        followed.iter().enumerate().filter(|(_, own)| defined.contains(&own.1.definition))
    {
        let choices: &[_] = match phases[index] {
            Phase::Unborn => &[Phase::Unborn, Phase::Held],
            _ if root.is_fresh => &[Phase::Other],
            _ => &[Phase::Held, Phase::Other],
        };
        let with = |mut phases: Phases, phase| {
            phases[index] = phase;
            phases
        };
        all = all
            .iter()
            .flat_map(|&phases| choices.iter().map(move |&phase| with(phases, phase)))
            .collect();
    }
    all
}

/// What a step makes of these sets of states. Each event also starts from the `seed`.
fn pass(
    sets: &[u64],
    step: Step,
    next: impl Fn(u64, usize) -> u64,
    seed: Option<u64>,
) -> Result<Vec<u64>, Need> {
    let (symbols, may_skip, repeats) = match step {
        Step::Once { symbol, is_certain } => (1 << symbol, !is_certain, false),
        Step::Any(symbols) => (symbols, true, true),
    };
    let mut found: Vec<_> = sets.iter().copied().filter(|_| may_skip).collect();
    let mut pending: Vec<_> = sets.iter().copied().chain(seed).filter(|_| symbols != 0).collect();
    while let Some(states) = pending.pop() {
        for states in members(symbols).map(|symbol| next(states, symbol)) {
            if !found.contains(&states) {
                found.push(states);
                pending.extend(repeats.then_some(states));
            }
        }
        if found.len() > MOST_SETS {
            return Err(Need::TooComplex);
        }
    }
    found.retain(|states| *states != 0);
    Ok(found)
}

/// Different sets of states, each as a bit set.
#[derive(Clone)]
struct Sets(Vec<u64>);

impl dataflow::Fact for Sets {
    fn join(&mut self, mut other: Self) -> bool {
        other.0.retain(|states| !self.0.contains(states));
        self.0.extend(&other.0);
        !other.0.is_empty()
    }
}

/// Carries each node's `first` sets along the edges.
fn fixpoint(
    edges: &[Vec<(usize, Step)>],
    first: Vec<Vec<u64>>,
    next: impl Fn(u64, usize) -> u64,
    seed: Option<u64>,
) -> Result<Vec<Vec<u64>>, Need> {
    let all = dataflow::solve(
        edges.len(),
        first.into_iter().map(Sets).enumerate(),
        |node, own, facts| {
            if own.0.len() > MOST_SETS {
                return Err(Need::TooComplex);
            }
            for &(to, step) in &edges[node] {
                facts.send(to, Sets(pass(&own.0, step, &next, seed)?));
            }
            Ok(())
        },
    )?;
    Ok(all.into_iter().flatten().map(|sets| sets.0).collect())
}
