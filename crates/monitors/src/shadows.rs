//! The monitors of a program, and their shadows.

use crate::declaration::{self, Monitor};
use crate::fate::{Fate, Level};
use crate::iterators::LocalIterator;
use crate::search::Search;
use elsa::sync::FrozenMap;
use rayon::prelude::*;
use std::sync::Arc;
use threadcheck_contracts::{Config, Contract, Planner};
use threadcheck_flow::Budget;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::input::{Container, unreadable};
use threadcheck_reader::{Diagnostic, Header, NameId, Origin, Program, Result};
use threadcheck_synthesizer::{Shadow, Weaving};

/// A shadow, with where it is and what became of it.
pub struct PlacedShadow {
    pub(crate) shadow: Shadow,
    pub(crate) monitor: usize,
    pub(crate) advice: usize,
    pub(crate) owner: NameId,
    pub(crate) place: String,
    /// The descriptor of each operand.
    pub(crate) types: Vec<String>,
    pub class: String,
    pub method: String,
    pub descriptor: String,
    pub(crate) source: Option<String>,
    pub line: Option<u16>,
    /// What the code does with the member, as `dump` says it: `calls`, `reads` and so on.
    pub verb: &'static str,
    /// Like `a.B.m(int)`.
    pub member: String,
    /// For a shadow of a ready-made protocol, the iterator that it makes or uses.
    pub(crate) iterator: Option<LocalIterator>,
    pub fate: Fate,
}

impl PlacedShadow {
    pub fn advice(&self) -> &str {
        &self.shadow.advice.method.name
    }

    fn add_to(&self, weaving: &mut Weaving) {
        weaving.classes.insert(self.owner);
        weaving.shadows.entry(self.place.clone()).or_default().push(self.shadow.clone());
    }

    /// Like "`close` at Pool.java:41".
    pub(crate) fn describe(&self) -> String {
        match self.source.as_ref().zip(self.line) {
            Some((source, line)) => format!("`{}` at {source}:{line}", self.advice()),
            None => format!("`{}` in {}.{}", self.advice(), self.class, self.method),
        }
    }
}

pub struct Monitors<'p> {
    pub(crate) program: &'p Program<'p>,
    pub(crate) all: Vec<Monitor<'p>>,
    /// In the order of the inputs. A shadow's number is its position.
    pub(crate) sites: Vec<PlacedShadow>,
    /// Why the analyses had to take every object for any other, if they did.
    pub(crate) opened_by: Option<String>,
    pub(crate) budget: Budget,
    /// Each analysis that went past its budget, and what ran in its place.
    pub(crate) fallbacks: Vec<String>,
    /// Each with its class, and with the class's place and the number of its method.
    pub(crate) start_checks: Vec<(NameId, (String, usize), Arc<Contract>)>,
}

impl<'p> Monitors<'p> {
    pub fn find(program: &'p Program<'p>, planner: &Planner<'_>, config: &Config) -> Self {
        let all = declaration::find(program, planner, config);
        let mut monitors = Self {
            program,
            all,
            sites: Vec::new(),
            opened_by: None,
            budget: Budget::default(),
            fallbacks: Vec::new(),
            start_checks: Vec::new(),
        };
        if monitors.all.is_empty() {
            return monitors;
        }
        let classes: Vec<_> = program
            .input_classes()
            .filter(|(header, ..)| monitors.is_woven(planner, header))
            .collect();
        let subjects = FrozenMap::new();
        let search = Search { monitors: &monitors, planner, subjects: &subjects };
        let in_class = |&(header, container, item): &(&Header, &Container, usize)| {
            let place = container.place_of(item);
            let input = container.load(item);
            let sites = input.and_then(|input| search.class(header, &place, &input.bytes));
            sites.unwrap_or_else(|why| {
                program.diagnostics.report(unreadable(place, &why));
                Vec::new()
            })
        };
        monitors.sites = classes.par_iter().flat_map_iter(in_class).collect();
        monitors
            .sites
            .iter_mut()
            .enumerate()
            .for_each(|(number, site)| site.shadow.number = number);
        monitors.warn_of_unmatched();
        monitors
    }

    fn is_woven(&self, planner: &Planner<'_>, header: &Header) -> bool {
        let name = self.program.name(header.name);
        let mut rests =
            self.all.iter().filter_map(|monitor| name.strip_prefix(&monitor.class.name));
        let is_in_monitor = rests.any(|rest| rest.is_empty() || rest.starts_with('$'));
        planner.rewrites(name, Origin::Input) && !is_in_monitor
    }

    /// The shadows of a class that is not among the inputs, to which only `local` can apply.
    pub fn weaving_of(
        &self,
        planner: &Planner<'_>,
        header: &Header,
        place: &str,
        bytes: &[u8],
        level: Level,
    ) -> Result<Weaving> {
        let mut weaving = Weaving::default();
        if !self.is_empty() && self.is_woven(planner, header) {
            let search = Search { monitors: self, planner, subjects: &FrozenMap::new() };
            let mut sites = search.class(header, place, bytes)?;
            if level >= Level::Local {
                crate::local::disable(&self.all, &mut sites);
            }
            for site in sites.iter().filter(|site| site.fate.disabled_by.is_none()) {
                site.add_to(&mut weaving);
            }
        }
        Ok(weaving)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Each monitor's class, with its shadows.
    pub fn listed(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &PlacedShadow>)> {
        let own = |index| self.sites.iter().filter(move |site| site.monitor == index);
        self.all
            .iter()
            .enumerate()
            .map(move |(index, monitor)| (monitor.class.name.as_str(), own(index)))
    }

    /// The shadows that are not disabled.
    pub fn weaving(&self) -> Weaving {
        let mut weaving = Weaving::default();
        for site in self.sites.iter().filter(|site| site.fate.disabled_by.is_none()) {
            site.add_to(&mut weaving);
        }
        for (class, method, contract) in &self.start_checks {
            weaving.classes.insert(*class);
            weaving.on_entry.entry(method.clone()).or_default().push(contract.clone());
        }
        weaving
    }

    /// For a command that runs no monitors, warns of each one that has a shadow.
    pub fn report_left_out(&self, command: &str) {
        for (monitor, mut shadows) in self.listed() {
            if shadows.next().is_some() {
                let warning = Diagnostic::unchecked(format!("`{command}` does not run monitors"))
                    .subject("such as", binary_name(monitor))
                    .help("run them with `instrument`");
                self.program.diagnostics.report(warning);
            }
        }
    }

    fn warn_of_unmatched(&self) {
        for (index, monitor) in
            self.all.iter().enumerate().filter(|(_, monitor)| monitor.class.origin == Origin::Input)
        {
            for (number, advice) in monitor.advice.iter().enumerate() {
                if !self.sites.iter().any(|site| (site.monitor, site.advice) == (index, number)) {
                    let warning = Diagnostic::warning("this advice matches nothing")
                        .at(monitor.class.location());
                    self.program.diagnostics.report(warning.subject(
                        "in",
                        monitor.class.describe(&monitor.class.methods[advice.index]),
                    ));
                }
            }
        }
    }
}
