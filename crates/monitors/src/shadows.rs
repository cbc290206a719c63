//! Finds every call and method reference in the inputs at which an advice may run.

use crate::callee::Callee;
use crate::declaration::{self, Monitor};
use crate::fate::Fate;
use crate::matching::{Ambiguous, JoinPoint, Match};
use elsa::sync::FrozenMap;
use rayon::prelude::*;
use std::sync::Arc;
use threadcheck_contracts::{Config, Contract, Planner};
use threadcheck_flow::ir::{Dispatch, Op, Symbol};
use threadcheck_flow::lower;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::descriptor::{binary_name, member_name};
use threadcheck_reader::input::{Container, unreadable};
use threadcheck_reader::{
    ClassSummary, Diagnostic, Header, MemberRef, NameId, Origin, Program, Result, undo,
};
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
    source: Option<String>,
    pub line: Option<u16>,
    /// Like `a.B.m(int)`.
    pub callee: String,
    pub is_reference: bool,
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
    /// Each with its class, and with the class's place and the number of its method.
    pub(crate) start_checks: Vec<(NameId, (String, usize), Arc<Contract>)>,
}

/// What a statement calls, now or through a method reference.
struct Called {
    method: Symbol,
    dispatch: Dispatch,
    is_reference: bool,
    is_serializable: bool,
}

fn called(op: &Op) -> Option<Called> {
    match op {
        Op::Call(call) => Some(Called {
            method: call.method,
            dispatch: call.dispatch,
            is_reference: false,
            is_serializable: false,
        }),
        Op::Lambda(lambda) => Some(Called {
            method: lambda.target,
            dispatch: lambda.dispatch,
            is_reference: true,
            is_serializable: lambda.is_serializable,
        }),
        _ => None,
    }
}

impl<'p> Monitors<'p> {
    pub fn find(program: &'p Program<'p>, planner: &Planner<'_>, config: &Config) -> Self {
        let all = declaration::find(program, planner, config);
        let mut monitors =
            Self { program, all, sites: Vec::new(), opened_by: None, start_checks: Vec::new() };
        if monitors.all.is_empty() {
            return monitors;
        }
        let classes: Vec<_> = program
            .input_classes()
            .filter(|(header, ..)| monitors.is_woven(planner, header))
            .collect();
        let callees = FrozenMap::new();
        let search = |&(header, container, item): &(&Header, &Container, usize)| {
            let place = container.place_of(item);
            let input = program.load_input(container, item);
            let sites = input
                .and_then(|input| monitors.search(planner, &callees, header, &place, &input.bytes));
            sites.unwrap_or_else(|why| {
                program.diagnostics.report(unreadable(place, &why));
                Vec::new()
            })
        };
        monitors.sites = classes.par_iter().flat_map_iter(search).collect();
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

    /// All the shadows of a class that is not among the inputs. No analysis has looked at them.
    pub fn weaving_of(
        &self,
        planner: &Planner<'_>,
        header: &Header,
        place: &str,
        bytes: &[u8],
    ) -> Result<Weaving> {
        let mut weaving = Weaving::default();
        if !self.is_empty() && self.is_woven(planner, header) {
            for site in self.search(planner, &FrozenMap::new(), header, place, bytes)? {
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
                    let warning = Diagnostic::warning("this advice matches no call")
                        .at(monitor.class.location());
                    self.program.diagnostics.report(warning.subject(
                        "in",
                        monitor.class.describe(&monitor.class.methods[advice.index]),
                    ));
                }
            }
        }
    }

    fn search(
        &self,
        planner: &Planner<'_>,
        callees: &FrozenMap<String, Box<Callee>>,
        header: &Header,
        place: &str,
        bytes: &[u8],
    ) -> Result<Vec<PlacedShadow>> {
        let original =
            if header.rewritten { undo::original(&ClassFile::parse(bytes)?)? } else { None };
        let file = ClassFile::parse(original.as_deref().unwrap_or(bytes))?;
        let class = ClassSummary::read(&file, Origin::Input, place.into())?;
        let (bootstraps, mut sites) = (file.bootstraps()?, Vec::new());
        if !self.may_advise(&file)? {
            return Ok(sites);
        }
        for (index, (member, method)) in file.methods.iter().zip(&class.methods).enumerate() {
            // A bridge only repeats a call.
            let is_copy = method.flags.any(Flags::BRIDGE);
            if is_copy || !planner.selects(&class.name, method.name()) {
                continue;
            }
            let Some(body) = lower(self.program, &file, &bootstraps, member)? else { continue };
            let early = if method.name() == "<init>" && class.superclass.is_some() {
                body.before_initialisation(self.program)
            } else {
                Default::default()
            };
            for (at, statement) in body.statements.iter().enumerate() {
                let Some(Called { method: symbol, dispatch, is_reference, is_serializable }) =
                    called(&statement.op)
                else {
                    continue;
                };
                let [owner, name, descriptor] = [symbol.owner, symbol.name, symbol.descriptor]
                    .map(|id| self.program.name(id).into());
                let call = MemberRef { owner, name, descriptor, in_interface: false };
                let is_new = call.name == "<init>";
                let own = class
                    .method_index(&call.name, &call.descriptor)
                    .filter(|_| call.owner == class.name);
                let is_lambda = is_reference
                    && own.is_some_and(|own| class.methods[own].flags.any(Flags::SYNTHETIC));
                // As in AspectJ, `super.m()`, `super()` and `this()` are no join points.
                let is_super = dispatch == Dispatch::Special && !is_new && call.owner != class.name
                    || early.get(&at) == Some(&true);
                let is_rebuilt = is_reference && method.name() == "$deserializeLambda$";
                if is_lambda || is_super || is_rebuilt {
                    continue;
                }
                let callee = || {
                    let key = format!("{}.{}{}", call.owner, call.name, call.descriptor);
                    callees.get(&key).unwrap_or_else(|| {
                        callees.insert(key, Callee::new(self.program, &call).into())
                    })
                };
                let has_this = !method.is_static() && !is_reference && !early.contains_key(&at);
                let point = JoinPoint {
                    program: self.program,
                    class: &class,
                    call: &call,
                    callee: &callee,
                    has_this,
                    has_target: dispatch != Dispatch::Static && !is_new,
                };
                for (monitor, advice, (residue, operands)) in
                    self.advise(&point, || class.describe(method))
                {
                    let declared = &self.all[monitor].advice[advice];
                    let types =
                        operands.iter().map(|&operand| point.type_of(operand, declared)).collect();
                    let shadow = Shadow {
                        number: 0,
                        method: index,
 offset: statement.offset,
                        advice: declared.advice.clone(),
                        operands,
                        residue,
                        is_protected: is_reference && callee().is_protected_from(class.package()),
                        obstacle: is_serializable.then_some("they would change how a method reference is serialized; write it as a lambda"),
                    };
                    sites.push(PlacedShadow {
                        shadow,
                        monitor,
                        advice,
                        owner: header.name,
                        types,
                        place: class.place.clone(),
                        class: binary_name(&class.name),
                        method: method.name().into(),
                        descriptor: method.descriptor().into(),
                        source: class.source.clone(),
                        line: statement.line,
                        callee: member_name(&call.owner, &call.name, &call.descriptor),
                        is_reference,
                        fate: Fate::default(),
                    });
                }
            }
        }
        Ok(sites)
    }

    /// Whether the class names a method that an advice may be for. Most do not, and need no IR.
    fn may_advise(&self, file: &ClassFile<'_>) -> Result<bool> {
        for (index, _) in file.pool.members() {
            let name = file.pool.member(index)?.name;
            if self
                .all
                .iter()
                .flat_map(|monitor| &monitor.advice)
                .any(|advice| advice.pointcut.may_name(&name))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Each monitor and advice that matches.
    fn advise(
        &self,
        point: &JoinPoint<'_>,
        caller: impl Fn() -> String,
    ) -> Vec<(usize, usize, Match)> {
        let mut found = Vec::new();
        for (index, monitor) in self.all.iter().enumerate() {
            for (number, advice) in monitor
                .advice
                .iter()
                .enumerate()
                .filter(|(_, advice)| advice.pointcut.may_name(&point.call.name))
            {
                match point.shadow(advice) {
                    Ok(Some(shadow)) => found.push((index, number, shadow)),
                    Ok(None) => (point.callee)().missing.iter().for_each(|missing| {
                        advice.may_lack_shadows.store(true, std::sync::atomic::Ordering::Relaxed);
                        let warning = Diagnostic::unchecked("classes were not found, so advice may be missing where they are called");
                        self.program.diagnostics.report(warning.subject("missing:", binary_name(missing)).help("pass the jars or folders that hold them with --classpath"));
                    }),
                    Err(Ambiguous(parameter)) => {
                        let message = format!("both sides of `||` match one call, and bind `{}` of the advice `{}` differently", advice.parameters[parameter], advice.name());
                        let error = Diagnostic::error(message).at(monitor.class.location()).subject("in", caller());
                        self.program.diagnostics.report(error.help("make the alternatives exclude each other, or write one advice for each"));
                    }
                }
            }
        }
        found
    }
}
