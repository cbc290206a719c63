//! Runs the analyses in turn. A shadow is disabled once no dependency that names it needs it.

use crate::dependency::{Dependency, Shape};
use crate::events::{self, Events};
use crate::fate::{Fate, Level};
use crate::nop::{Need, Question};
use crate::order::Order;
use crate::orphans::Overlaps;
use crate::shadows::Monitors;
use crate::{bits, number};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use threadcheck_flow::{Budget, Entry, Identities, MultiOps, Scope, Set, World};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::{Diagnostic, Origin};
use threadcheck_synthesizer::{PROTOCOLS, Weaving};

/// What `nop` spends of its budget on each shadow that it looks at, and on each statement.
const STEPS_OF_A_SHADOW: u64 = 10;
const STEPS_OF_A_STATEMENT: u64 = 200;

/// Why a dependency does not need a shadow, or as the error why it does.
type Verdict = Result<String, String>;

impl Monitors<'_> {
    /// Quick Check, which looks at no code. Returns false if the inputs are not the whole program.
    pub fn check_quickly(&mut self) -> bool {
        if let Some(class) = self.woven_elsewhere() {
            let warning = Diagnostic::warning(
                "no shadow is disabled, because a class outside the inputs has advice woven in",
            );
            self.program
                .diagnostics
                .report(warning.subject("in", class).help("make its jar or folder an input too"));
            return false;
        }
        for monitor in 0..self.all.len() {
            let present =
                |dependency| bits(self.named(monitor, dependency).map(|(_, symbol)| symbol));
            let judge = |dependency: &Dependency, symbols| match dependency.can_match(symbols) {
                true => Err("there are shadows for a whole match".into()),
                false => Ok(format!("there is no shadow of {}", dependency.lacking(symbols))),
            };
            let verdicts: Vec<Verdict> = self.all[monitor]
                .dependencies
                .iter()
                .map(|dependency| judge(dependency, present(dependency)))
                .collect();
            for shadow in self.enabled(monitor) {
                self.decide(shadow, Level::Quick, |_, dependency, _| verdicts[dependency].clone());
            }
        }
        true
    }

    /// What the other analyses read in place of the program, if any shadow is left for them.
    pub fn model(&self) -> Option<Weaving> {
        let has_work = (0..self.all.len()).any(|monitor| !self.enabled(monitor).is_empty());
        has_work.then(|| Weaving { is_model: true, ..self.weaving() })
    }

    /// `world` has the classes of the model. Returns the level of the analyses that ran.
    pub fn analyse(
        &mut self,
        world: &World<'_>,
        entry: Entry,
        level: Level,
        budget: Budget,
    ) -> Level {
        self.budget = budget;
        if let Some(class) = self.versioned_start(world, entry) {
            self.fallbacks.push(format!("only `quick` ran, because {class} has several versions"));
            return Level::Quick;
        }
        let hosts = events::hosts(world, &self.sites);
        let methods: Vec<_> = hosts.iter().map(|host| (host.class, host.method)).collect();
        let scope = Scope { methods: &methods, budget };
        let Some(identities) = Identities::new(world, entry, scope) else {
            self.fallbacks
                .push(format!("only `quick` ran, because the points-to analysis is past {budget}"));
            return Level::Quick;
        };
        if let Some(at) = identities.unknown_code() {
            let place = at.map_or(String::new(), |at| format!(" at {}", at.short()));
            self.opened_by =
                Some(format!("reflection, native code or a missing class is reached{place}"));
        }
        let events = Events::new(self, world, hosts, identities);
        self.check_locally();
        self.drop_lone_shadows(&events, Level::Orphans);
        for monitor in 0..self.all.len() {
            self.thin(monitor, &events, level);
        }
        self.fallbacks.sort();
        self.fallbacks.dedup();
        self.guard_start(world, entry, &events);
        level
    }

    fn thin(&mut self, monitor: usize, events: &Events<'_>, level: Level) {
        let mut overlaps = self.remove_orphans(monitor, events, Level::Orphans);
        let has_machine =
            self.all[monitor].dependencies.iter().any(|own| matches!(own.shape, Shape::Machine(_)));
        let steps = Cell::new(0);
        let budget = self.budget;
        let name = binary_name(&self.all[monitor].class.name);
        // The order of methods takes room for each shadow, so it is asked only of those that stay.
        let mut order = None;
        while level == Level::Nop
            && has_machine
            && let Some(known) = &overlaps
        {
            if self.remove_nops(monitor, events, known, order.as_ref(), &steps) {
                overlaps = self.remove_orphans(monitor, events, Level::Nop);
                continue;
            }
            let enabled: Set = self.enabled(monitor).into_iter().map(number).collect();
            if order.is_some() || enabled.is_empty() {
                break;
            }
            order = Order::new(events, &enabled, budget);
            if order.is_none() {
                self.fallbacks.push(format!(
                    "for {name}, `nop` took methods to run in any order, as their order is past {budget}"
                ));
                break;
            }
        }
        if steps.get() > budget.steps() {
            self.fallbacks.push(format!(
                "for {name}, `nop` stopped at {budget}, and `orphans` judged the rest"
            ));
        }
    }

    /// A class on the class path that the inputs use, and that has events which they do not show.
    fn woven_elsewhere(&self) -> Option<String> {
        let program = self.program;
        let used: FxHashSet<_> = program
            .input_classes()
            .flat_map(|(header, ..)| header.uses.iter().chain(&header.supertypes))
            .collect();
        let headers = used.into_iter().filter_map(|&name| program.header_outside_jdk(name));
        let has_advice = |file: &ClassFile<'_>| {
            Ok(file
                .pool
                .classes()
                .any(|index| file.pool.class(index).is_ok_and(|name| name == PROTOCOLS)))
        };
        let rewritten = headers
            .filter(|header| header.origin == Origin::Classpath && header.rewritten)
            .map(|header| program.name(header.name));
        rewritten
            .filter(|name| program.inspect(name, has_advice) == Some(true))
            .min()
            .map(binary_name)
    }

    /// The shadows of a monitor's dependent advice that are not disabled.
    fn enabled(&self, monitor: usize) -> Vec<usize> {
        let own = self.sites.iter().filter(|site| {
            site.monitor == monitor && site.fate.disabled_by.is_none() && !site.fate.stands_alone
        });
        own.filter(|site| self.all[monitor].advice[site.advice].is_dependent)
            .map(|site| site.shadow.number)
            .collect()
    }

    /// Those that a dependency names, each with its symbol.
    fn named(
        &self,
        monitor: usize,
        dependency: &Dependency,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.enabled(monitor)
            .into_iter()
            .filter_map(|shadow| Some((shadow, dependency.symbol_of(self.sites[shadow].advice)?)))
    }

    /// `judge` gets the number of each dependency that names the shadow, and its symbol there.
    fn decide(
        &mut self,
        shadow: usize,
        level: Level,
        mut judge: impl FnMut(&Self, usize, usize) -> Verdict,
    ) -> bool {
        let site = &self.sites[shadow];
        let dependencies = self.all[site.monitor].dependencies.iter().enumerate();
        let verdicts = dependencies
            .filter_map(|(index, own)| Some(judge(self, index, own.symbol_of(site.advice)?)));
        self.sites[shadow].fate = match verdicts.collect::<Result<Vec<_>, _>>() {
            Ok(mut reasons) => {
                reasons.dedup();
                Fate::disabled(level, reasons.join(", and "))
            }
            Err(reason) => Fate::kept(reason),
        };
        self.sites[shadow].fate.disabled_by.is_some()
    }

    /// `None` if that is past the budget.
    fn remove_orphans(
        &mut self,
        monitor: usize,
        events: &Events<'_>,
        level: Level,
    ) -> Option<Vec<Overlaps>> {
        let overlap = |dependency| {
            Overlaps::new(
                dependency,
                events,
                self.named(monitor, dependency).filter(|&(shadow, _)| events.facts[shadow].can_run),
                self.budget,
            )
        };
        let overlaps: Option<Vec<_>> = self.all[monitor].dependencies.iter().map(overlap).collect();
        let Some(overlaps) = overlaps else {
            let name = binary_name(&self.all[monitor].class.name);
            self.fallbacks.push(format!(
                "for {name}, only `quick` ran, because `orphans` is past {}",
                self.budget
            ));
            return None;
        };
        for shadow in self.enabled(monitor) {
            self.decide(shadow, level, |this, index, symbol| {
                let (dependency, overlaps) =
                    (&this.all[monitor].dependencies[index], &overlaps[index]);
                let Some(group) = overlaps.group_of(shadow) else {
                    return Ok("its method cannot run".into());
                };
                if let Some(&met) = overlaps.orphans.get(&shadow) {
                    return Ok(match met & 1 << symbol {
                        0 => "it is never reached with an object of its types".into(),
                        _ => format!(
                            "no shadow of {} that matters can have its objects",
                            dependency.lacking(met)
                        ),
                    });
                }
                let mut symbols: Vec<_> = (0..dependency.symbols.len()).collect();
                symbols.sort_by_key(|&other| (other == symbol, !dependency.is_strong(other)));
                let partner =
                    symbols.into_iter().find_map(|other| overlaps.partners(group, other).next());
                let other = partner
                    .and_then(|other| other.shadows.min())
                    .map_or(shadow, |other| other as usize);
                Err(format!("{} may have the same objects", this.sites[other].describe()))
            });
        }
        Some(overlaps)
    }

    /// Returns whether it removed any. Each is judged without those before it.
    fn remove_nops(
        &mut self,
        monitor: usize,
        events: &Events<'_>,
        overlaps: &[Overlaps],
        order: Option<&Order>,
        steps: &Cell<u64>,
    ) -> bool {
        let candidates = self.enabled(monitor);
        let mut enabled: Set = candidates.iter().map(|&shadow| number(shadow)).collect();
        let most_steps = self.budget.steps();
        let mut called = (None, FxHashMap::default());
        for &shadow in candidates.iter().take_while(|_| steps.get() <= most_steps) {
            let Some(index) = events.facts[shadow].host else { continue };
            if called.0.replace(index) != Some(index) {
                called.1 = events.called_in(&events.hosts[index]);
            }
            let is_removed = self.decide(shadow, Level::Nop, |this, number, symbol| {
                let (dependency, overlaps) =
                    (&this.all[monitor].dependencies[number], &overlaps[number]);
                let Some(group) = overlaps
                    .group_of(shadow)
                    .filter(|&group| !overlaps.groups[group].partners.is_empty())
                else {
                    return Ok("it changes no outcome".into());
                };
                let Shape::Machine(machine) = &dependency.shape else {
                    return Err(this.sites[shadow].fate.reason.clone());
                };
                let of_symbol = |other| {
                    overlaps.partners(group, other).map(|group| &group.shadows).union() & &enabled
                };
                let partners: Vec<_> = (0..dependency.symbols.len()).map(of_symbol).collect();
                let host = &events.hosts[index];
                let size = partners.iter().map(Set::len).sum::<u64>() * STEPS_OF_A_SHADOW;
                steps.set(
                    steps.get() + size + STEPS_OF_A_STATEMENT * host.body.statements.len() as u64,
                );
                let question = Question {
                    dependency,
                    machine,
                    events,
                    sites: &this.sites,
                    host,
                    called: &called.1,
                    around: order.map(|order| [&order.before[index], &order.after[index]]),
                    partners,
                    shadow,
                    symbol,
                };
                question.answer().map(|()| "it changes no outcome".into()).map_err(
                    |need| match need {
                        Need::Violation => "it may complete a violation".into(),
                        Need::Later => "the outcome of a later event may depend on it".into(),
                        Need::Concurrent(other) => format!(
                            "another thread may run {} on its objects",
                            this.sites[other].describe()
                        ),
                        Need::TooComplex => "the machine can be in too many sets of states".into(),
                    },
                )
            });
            if is_removed {
                enabled.remove(number(shadow));
            }
        }
        enabled.len() < candidates.len() as u64
    }
}
