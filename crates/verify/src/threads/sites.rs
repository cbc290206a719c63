//! The places that have to keep a rule: calls, accesses of guarded fields, and uses of guarded values.

use super::code::{Code, Id};
use super::paths::{Path, Root};
use super::rules::{Atom, Rule, Subject};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;
use threadcheck_contracts::{
    self as contracts, Building, Contract, FieldChecks, LockKind, Planner,
};
use threadcheck_flow::ir::{Dispatch, Op, Symbol, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{NameId, descriptor};

/// The private methods that serialisation calls.
const SERIAL: [&str; 5] =
    ["writeObject", "writeReplace", "readObject", "readObjectNoData", "readResolve"];

/// A contract, about the parameters of the method that is called. A field's object is the first.
#[derive(Clone)]
pub(super) struct Requirement {
    /// Like `a.B.m(int)`, or `the read of a.B.f`.
    pub(super) what: String,
    pub(super) contract: Arc<Contract>,
    pub(super) rule: Rule,
    /// It need not hold while any of these is being built.
    pub(super) exempt: Vec<Path>,
    /// Whether it is on a read that a `StampedLock` allows to be optimistic.
    may_be_optimistic: bool,
}

pub(super) type Requirements = Rc<[Requirement]>;

pub(super) struct Site {
    pub(super) at: usize,
    pub(super) requirements: Requirements,
    pub(super) arguments: Vec<Value>,
}

#[derive(Default)]
pub(super) struct MethodRules {
    /// What its callers have to keep.
    pub(super) own: Requirements,
    /// The part of that which a caller may not know of, as it calls an overridden method, or is the JDK.
    pub(super) added: Vec<Requirement>,
    pub(super) sites: Vec<Site>,
    /// Whether it may break rules, as may the private helpers that it calls.
    pub(super) is_accepting: bool,
    pub(super) building: Building,
}

impl MethodRules {
    pub(super) fn sites_at(&self, at: usize) -> impl Iterator<Item = (usize, &Site)> {
        let first = self.sites.partition_point(|site| site.at < at);
        (first..).zip(&self.sites[first..]).take_while(move |(_, site)| site.at == at)
    }
}

#[derive(Default)]
struct FieldRules {
    on_read: Requirements,
    on_write: Requirements,
    /// The first parameter is the value, and the second the object that has it.
    on_value: Requirements,
}

struct Finder<'f, 'w, 'p> {
    code: &'f Code<'w>,
    planner: &'f Planner<'p>,
    methods: FxHashMap<Symbol, Requirements>,
    fields: FxHashMap<Symbol, Rc<FieldRules>>,
    accepting: FxHashMap<NameId, Vec<bool>>,
}

/// The rules of each method of the code.
pub(super) fn find(code: &Code<'_>, planner: &Planner<'_>) -> Vec<MethodRules> {
    let (methods, fields, accepting) = Default::default();
    let mut finder = Finder { code, planner, methods, fields, accepting };
    (0..code.methods.len()).map(|id| finder.method_rules(id)).collect()
}

impl Finder<'_, '_, '_> {
    fn method_rules(&mut self, id: Id) -> MethodRules {
        let method = &self.code.methods[id];
        let own = self.of_method(method.symbol);
        let mut added = Vec::new();
        let overridden = if own.is_empty() { Vec::new() } else { self.code.overridden(id) };
        let above: Vec<_> = overridden.into_iter().map(|symbol| self.of_method(symbol)).collect();
        let has =
            |all: &Requirements, one: &Requirement| all.iter().any(|other| other.rule == one.rule);
        added.extend(own.iter().filter(|one| !above.iter().all(|all| has(all, one))).cloned());

        let is_serial =
            method.has_flag(Flags::PRIVATE) && SERIAL.iter().any(|name| method.is_named(name));
        if method.is_main() || is_serial {
            added = own.to_vec();
        }

        let is_accepting = self.is_accepting(id);
        let is_checked = !is_accepting
            && !self.forwards(id)
            && self.planner.selects(&method.class.summary.name, method.summary().name());
        let sites = if is_checked { self.sites(id) } else { Vec::new() };
        let building =
            method.lambda().map_or(self.planner.building(method.summary()), |_| Building::Nothing);
        MethodRules { own, added, sites, is_accepting, building }
    }

    /// Whether a compiler made the method to stand for what it does, which so counts at its calls.
    fn forwards(&self, id: Id) -> bool {
        let method = &self.code.methods[id];
        method.is_accessor()
            || method.has_flag(Flags::BRIDGE)
            || method.has_flag(Flags::SYNTHETIC) && method.summary().name().ends_with("$default")
    }

    fn is_accepting(&mut self, id: Id) -> bool {
        let method = &self.code.methods[id];
        let read = || {
            let file = ClassFile::parse(&method.class.bytes).ok()?;
            self.planner.accepting(&file, &method.class.summary).ok()
        };
        let all =
            self.accepting.entry(method.class.name).or_insert_with(|| read().unwrap_or_default());
        all.get(method.index) == Some(&true)
    }

    fn sites(&mut self, id: Id) -> Vec<Site> {
        let code = self.code;
        let method = &code.methods[id];
        let mut sites = Vec::new();
        for (at, op) in method.ops() {
            let (requirements, arguments) = match *op {
                Op::Call(ref call) => (self.of_method(call.method), &call.arguments[..]),
                Op::Field { field, is_write, ref object, .. } => {
                    (self.of_access(field, is_write), std::slice::from_ref(object))
                }
                Op::Static { field, is_write, .. } => (self.of_access(field, is_write), &[][..]),
                _ => continue,
            };
            if !requirements.is_empty() {
                sites.push(Site { at, requirements, arguments: arguments.into() });
            }
            if let Some((requirements, holder)) = self.guarded_value(op) {
                sites.extend(self.uses_of_value(id, at, &requirements, holder));
            }
        }
        let reads_optimistically = || {
            method.calls().any(|(_, call)| code.has_fact(call.method, Fact::ReadsOptimistically))
        };
        let is_optimistic = |site: &Site| site.requirements.iter().all(|own| own.may_be_optimistic);
        if sites.iter().any(is_optimistic) && reads_optimistically() {
            sites.retain(|site| !is_optimistic(site));
        }
        sites.sort_by_key(|site| site.at);
        sites
    }

    /// For a read of a field that is guarded by `itself`, its rules and its object.
    fn guarded_value(&mut self, op: &Op) -> Option<(Requirements, Value)> {
        let (field, holder) = match *op {
            Op::Field { field, object, is_write: false, .. } => (field, object),
            Op::Static { field, is_write: false, .. } => (field, Value::Null),
            Op::Call(ref call)
                if call.dispatch == Dispatch::Static && call.result_object().is_some() =>
            {
                let accessor = &self.code.methods[self.code.callees(call, None).exact()?];
                let mut ops = accessor.ops().filter(|_| accessor.is_accessor());
                let (requirements, _) = ops.find_map(|(_, op)| match op {
                    Op::Field { .. } | Op::Static { .. } => self.guarded_value(op),
                    _ => None,
                })?;
                return Some((
                    requirements,
                    call.arguments.first().copied().unwrap_or(Value::Null),
                ));
            }
            _ => return None,
        };
        let requirements = self.of_field(field).on_value.clone();
        (!requirements.is_empty()).then_some((requirements, holder))
    }

    fn uses_of_value(
        &self,
        id: Id,
        read: usize,
        requirements: &Requirements,
        holder: Value,
    ) -> Vec<Site> {
        let method = &self.code.methods[id];
        let (values, body) = (method.values(), method.body());
        let mut copies = Vec::from_iter(body.statements[read].op.result());
        let mut next = 0;
        while let Some(&copied) = copies.get(next) {
            for &(from, to) in &body.copies {
                let to = values.root(Value::Object(to));
                if values.root(Value::Object(from)) == copied && !copies.contains(&to) {
                    copies.push(to);
                }
            }
            next += 1;
        }
        let site = |(at, op): (usize, &Op)| {
            let used = match op {
                Op::Call(call) if call.dispatch == Dispatch::Virtual => {
                    (self.code.world.name(call.method.name) != "getClass")
                        .then_some(call.arguments[0])?
                }
                Op::Lambda(lambda) if lambda.dispatch == Dispatch::Virtual => {
                    *lambda.captured.first()?
                }
                Op::Element { array, .. } => *array,
                _ => return None,
            };
            // What is used may be another value, or be used later, so the rule is not that simple.
            let is_exact = values.root(used) == copies[0] && !matches!(op, Op::Lambda(_));
            let opaque = |own: &Requirement| Requirement { rule: Rule::Opaque, ..own.clone() };
            let requirements = if is_exact {
                requirements.clone()
            } else {
                requirements.iter().map(opaque).collect()
            };
            copies.contains(&values.root(used)).then(|| Site {
                at,
                requirements,
                arguments: vec![used, holder],
            })
        };
        method.ops().filter_map(site).collect()
    }

    fn of_method(&mut self, symbol: Symbol) -> Requirements {
        if let Some(known) = self.methods.get(&symbol) {
            return known.clone();
        }
        let code = self.code;
        let [owner, name, signature] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| code.world.name(id));
        let contracts = self.planner.required(owner, name, signature);
        let mut all = Vec::new();
        if !contracts.is_empty()
            && let Some((class, index)) = code.world.program.resolve_method(owner, name, signature)
        {
            let method = &class.methods[index];
            let subject = Subject {
                has_self: method.has_self,
                first_argument: usize::from(!method.is_static())
                    + method.declared_parameters().start,
                is_swing: code.has_fact(symbol, Fact::OfSwingComponent),
                is_write: false,
            };
            let what = descriptor::member_name(owner, name, signature);
            all.extend(
                contracts.into_iter().map(|contract| self.requirement(&what, contract, subject)),
            );
        }
        // This ends the recursion, should forwarders call each other.
        self.methods.insert(symbol, all.as_slice().into());
        let resolved =
            code.is_input(symbol.owner).then(|| code.callees_of(symbol, Dispatch::Special).exact());
        if let Some(forwarder) = resolved.flatten().filter(|&id| self.forwards(id)) {
            for requirement in self.forwarded(forwarder) {
                if !all.iter().any(|known| known.rule == requirement.rule) {
                    all.push(requirement);
                }
            }
            self.methods.insert(symbol, all.into());
        }
        self.methods[&symbol].clone()
    }

    fn forwarded(&mut self, id: Id) -> Vec<Requirement> {
        let mut all = Vec::new();
        for site in self.sites(id) {
            let arguments = self.code.paths(id, &site.arguments);
            let rename = |path: &Path| match self.code.in_caller(id, path, &arguments) {
                Path { root: Root::Local(_), steps } => Path { root: Root::Unknown, steps },
                named => named,
            };
            all.extend(site.requirements.iter().map(|own| Requirement {
                rule: own.rule.renamed(|atom| Some(atom.renamed(rename))),
                exempt: own.exempt.iter().map(rename).collect(),
                ..own.clone()
            }));
        }
        all
    }

    fn of_access(&mut self, field: Symbol, is_write: bool) -> Requirements {
        let rules = self.of_field(field);
        if is_write { rules.on_write.clone() } else { rules.on_read.clone() }
    }

    fn of_field(&mut self, symbol: Symbol) -> Rc<FieldRules> {
        if let Some(known) = self.fields.get(&symbol) {
            return known.clone();
        }
        let [owner, name, signature] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| self.code.world.name(id));
        let checks = self.planner.required_of_field(owner, name, signature);
        let rules =
            Rc::new(checks.map(|checks| self.field_rules(symbol, checks)).unwrap_or_default());
        self.fields.insert(symbol, rules.clone());
        rules
    }

    fn field_rules(&self, symbol: Symbol, checks: FieldChecks) -> FieldRules {
        let world = self.code.world;
        let name = format!(
            "{}.{}",
            descriptor::binary_name(world.name(symbol.owner)),
            world.name(symbol.name)
        );
        let has_self = world.field(symbol).is_some_and(|field| !field.flags.any(Flags::STATIC));
        let is_on_value = |contract: &Contract| {
            contract.guard().is_some_and(|lock| lock.root == contracts::Root::Itself)
        };
        let on_field = |contracts: &[Arc<Contract>], is_write| {
            let what = format!("the {} of {name}", if is_write { "write" } else { "read" });
            let subject = Subject { has_self, first_argument: 1, is_swing: false, is_write };
            let is_stamped = |lock: &contracts::Lock| {
                !lock.has_owner && matches!(lock.kind, LockKind::ReadWrite | LockKind::Either)
            };
            let requirement = |contract: &Arc<Contract>| Requirement {
                may_be_optimistic: !is_write && contract.guard().is_some_and(is_stamped),
                ..self.requirement(&what, contract.clone(), subject)
            };
            contracts.iter().filter(|contract| !is_on_value(contract)).map(requirement).collect()
        };
        let on_value =
            checks.on_reads.iter().filter(|contract| is_on_value(contract)).map(|contract| {
                let subject =
                    Subject { has_self: true, first_argument: 2, is_swing: false, is_write: false };
                let mut requirement =
                    self.requirement(&format!("the use of {name}"), contract.clone(), subject);
                requirement.exempt.extend(has_self.then(|| Path::parameter(1)));
                requirement
            });
        FieldRules {
            on_value: on_value.collect(),
            on_read: on_field(&checks.on_reads, false),
            on_write: on_field(&checks.on_writes, true),
        }
    }

    fn requirement(&self, what: &str, contract: Arc<Contract>, subject: Subject) -> Requirement {
        let code = self.code;
        let mut exempt = Vec::new();
        if let Some(exemption) = &contract.exemption {
            exempt.push(code.class_path(code.world.id(&exemption.class)));
            let outwards = contract.steps_outwards();
            let objects = (0..=outwards.len()).filter(|_| subject.has_self);
            exempt.extend(
                objects.filter_map(|length| code.along(Path::parameter(0), &outwards[..length])),
            );
        }
        let rule = Rule::of(code, &contract, subject);
        Requirement { what: what.into(), contract, rule, exempt, may_be_optimistic: false }
    }
}

impl Requirement {
    /// What has to be true, exemptions included.
    pub(super) fn condition(&self) -> Rule {
        let exemptions = self.exempt.iter().map(|path| Rule::Is(Atom::Building(path.clone())));
        Rule::Compound(contracts::Mode::Or, exemptions.chain([self.rule.clone()]).collect())
    }

    pub(super) fn claim(&self) -> String {
        format!("{} gets what it requires: {}", self.what, self.contract.label)
    }
}
