//! What a call can lead to, for a caller that does not follow it.

use super::containers::{self, Operation};
use super::effects::Effects;
use crate::values::Values;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use threadcheck_flow::ir::{Arithmetic, Body, Call, Dispatch, Op, Symbol, Type, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_formulas::catalog::{Method, Module};
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{Origin, descriptor};

/// The JDK's methods that `library.rs` models, and that are not harmless.
const MODELLED: [Fact; 4] = [Fact::ArrayCopy, Fact::CopyOf, Fact::Fill, Fact::RequireNonNull];

#[derive(Default)]
pub(super) struct Reach {
    /// The classes whose code it can run, or whose fields it can write.
    pub(super) classes: FxHashSet<String>,
    /// Those whose methods it can call that have a `@Modifies`.
    pub(super) modifying: FxHashSet<String>,
    /// A method with neither a contract nor code that is sure to be the one.
    pub(super) unknown: Option<String>,
    pub(super) throws: bool,
    /// Whether it can change an object that was there before, or another class.
    pub(super) writes: bool,
}

/// What the `hashCode`, `equals` and `compareTo` of some objects can do, as far as the inputs declare them.
pub(super) enum Keys {
    Nothing,
    /// They change nothing, but may throw, and may call what this says.
    Read(Rc<Reach>),
    Anything,
}

struct Search<'s, 'p> {
    effects: &'s Effects<'p>,
    /// The module of the caller, whose class has been initialised.
    module: &'p Module<'p>,
    /// Whether it starts from all the methods that keys have, so that calls of those add nothing.
    has_all_keys: bool,
    /// Each with whether it works for a method outside the inputs that has a contract.
    pending: Vec<(Method<'p>, bool)>,
    reach: Reach,
}

/// A method that is being read.
struct Reading<'p> {
    method: Method<'p>,
    body: &'p Body,
    values: Values,
    is_trusted: bool,
    /// Whether what can go wrong in it is an obligation of its module.
    is_verified: bool,
}

impl<'p> Effects<'p> {
    pub(super) fn reach(&self, method: Method<'p>, module: &'p Module<'p>) -> Rc<Reach> {
        let key = (method.key(), module.class().name.as_str());
        if let Some(known) = self.reaches.borrow().get(&key) {
            return known.clone();
        }
        let mut search = Search::new(self, module, false);
        search.add_with_overrides(method, false);
        let reach = Rc::new(search.run());
        self.reaches.borrow_mut().insert(key, reach.clone());
        reach
    }

    pub(super) fn calls_back(&self, method: Method<'p>, module: &'p Module<'p>) -> bool {
        self.reach(method, module).classes.iter().any(|class| module.has(class))
    }

    /// For a key that is of this class, in a collection that may have any others.
    pub(super) fn keys(&self, class: &str, module: &'p Module<'p>) -> Keys {
        let program = self.catalog.program;
        let can_run = |method: &Method<'p>| {
            method.member().name() == "compareTo"
                || program.is_subtype(&method.0.name, class)
                || program.is_subtype(class, &method.0.name)
        };
        // The JDK's `hashCode` of a list, for one, calls the methods of its subclass.
        let is_collection = |method: &Method<'p>| {
            let is = |of| program.is_subtype(&method.0.name, of);
            method.member().name() == "<init>"
                && is(class)
                && (is("java/util/Collection") || is("java/util/Map"))
        };
        if self.methods.iter().any(is_collection) {
            return Keys::Anything;
        } else if !self.key_methods.iter().any(can_run) {
            return Keys::Nothing;
        }
        let reach = self.key_reach.get_or_init(|| {
            let mut search = Search::new(self, module, true);
            search.pending.extend(self.key_methods.iter().map(|&method| (method, false)));
            Rc::new(search.run())
        });
        if reach.unknown.is_some() || reach.writes {
            Keys::Anything
        } else {
            Keys::Read(reach.clone())
        }
    }
}

impl<'s, 'p> Search<'s, 'p> {
    fn new(effects: &'s Effects<'p>, module: &'p Module<'p>, has_all_keys: bool) -> Self {
        Self { effects, module, has_all_keys, pending: Vec::new(), reach: Reach::default() }
    }

    fn run(mut self) -> Reach {
        let catalog = self.effects.catalog;
        let mut seen = FxHashSet::default();
        while let Some((method, is_trusted)) = self.pending.pop() {
            if !seen.insert((method.key(), is_trusted)) {
                continue;
            }
            if method.member().name() != "<clinit>" {
                self.reach.classes.insert(method.0.name.clone());
            }
            if catalog
                .contracts_of(method)
                .iter()
                .any(|(_, contract)| !contract.modifies.is_empty())
            {
                self.reach.modifying.insert(method.0.name.clone());
            }
            let Some(body) = self.effects.body(method) else {
                // Code outside the inputs may implement it.
                self.reach.throws = true;
                continue;
            };
            let is_verified = catalog.module_of(&method.0.name).is_some();
            let reading =
                Reading { method, body, values: Values::new(body), is_trusted, is_verified };
            for statement in &body.statements {
                self.reach.throws |= !is_verified && can_fail(&reading, &statement.op);
                self.read(&reading, &statement.op);
            }
        }
        self.reach
    }

    fn add_with_overrides(&mut self, method: Method<'p>, is_trusted: bool) {
        let effects = self.effects;
        let is_outside =
            method.0.origin != Origin::Input && effects.catalog.module_of(&method.0.name).is_none();
        self.pending.push((method, is_trusted || is_outside));
        self.pending.extend(effects.overriders(method).iter().map(|&own| (own, false)));
        for function in effects.functions_of(method) {
            let lambda = function.lambda;
            // Its arguments may have to be cast or unboxed.
            self.reach.throws |= effects.verified_target(function).is_none();
            self.add_initialisers(effects.catalog.world.name(lambda.target.owner), None);
            match effects.resolve(lambda.target) {
                // This ends the recursion for a reference to a method of a functional interface.
                Some(target)
                    if effects.body(target).is_some()
                        && effects.functions_of(target).is_empty() =>
                {
                    self.call_input(target, lambda.target, lambda.dispatch, false)
                }
                Some(target) if effects.is_harmless(target) => {}
                _ => self.note_unknown(lambda.target, false),
            }
        }
    }

    fn add_initialisers(&mut self, class: &str, from: Option<&Reading<'p>>) {
        let started = from
            .map(|reading| self.effects.initialisers(&reading.method.0.name))
            .unwrap_or_default();
        for initialiser in self.effects.initialisers(class) {
            if initialiser.0.origin == Origin::Input
                && initialiser.0.name != self.module.class().name
                && started.iter().all(|own| own.key() != initialiser.key())
            {
                self.pending.push((initialiser, false));
            }
        }
    }

    fn note_unknown(&mut self, method: Symbol, is_trusted: bool) {
        let [owner, name, signature] = [method.owner, method.name, method.descriptor]
            .map(|id| self.effects.catalog.world.name(id));
        self.reach.throws = true;
        self.reach.writes = true;
        if !is_trusted {
            self.reach
                .unknown
                .get_or_insert_with(|| descriptor::member_name(owner, name, signature));
        }
    }

    fn read(&mut self, reading: &Reading<'p>, op: &Op) {
        let catalog = self.effects.catalog;
        let world = catalog.world;
        let name = reading.method.member().name();
        match *op {
            Op::Throw(_) => self.reach.throws = true,
            Op::New { class, .. } => self.add_initialisers(world.name(class), Some(reading)),
            Op::Static { field, is_write, .. } => {
                let Some(field) = catalog.field(world.name(field.owner), world.name(field.name))
                else {
                    return self.reach.throws = true;
                };
                self.add_initialisers(&field.owner, Some(reading));
                let is_initial = name == "<clinit>" && field.owner == reading.method.0.name;
                if is_write
                    && (!is_initial
                        || self.module.has(&field.owner) && self.module.mentioned.contains(&field))
                {
                    self.reach.writes = true;
                    self.reach.classes.insert(field.owner);
                }
            }
            Op::Field { object, field, is_write: true, .. } => {
                self.reach.writes |=
                    name != "<init>" || reading.values.parameter(reading.body, object) != Some(0);
                let field = catalog.field(world.name(field.owner), world.name(field.name));
                self.reach.classes.extend(field.map(|field| field.owner));
            }
            Op::Element { array, is_write: true, .. } => {
                self.reach.writes |=
                    !is_new(reading, array) && !reading.method.0.flags.any(Flags::SYNTHETIC);
            }
            Op::Dynamic(ref call) => {
                let is_of_record =
                    world.name(call.method.owner) == "java/lang/runtime/ObjectMethods";
                let is_known = world.is_pure(call.method) || self.has_all_keys && is_of_record;
                if !is_known {
                    self.note_unknown(call.method, reading.is_trusted);
                }
            }
            Op::Call(ref call) => self.call(reading, call),
            _ => {}
        }
    }

    fn call(&mut self, reading: &Reading<'p>, call: &Call) {
        let effects = self.effects;
        let world = effects.catalog.world;
        let has = |fact| world.has_fact(call.method, fact);
        let is_on_key = has(Fact::UsesKeys)
            && (call.dispatch == Dispatch::Virtual || world.is_library(call.method.owner));
        let copies_array = world.name(call.method.owner).starts_with('[')
            && world.name(call.method.name) == "clone";
        if self.has_all_keys && is_on_key || copies_array {
            return;
        } else if let Some(operation) = self.container_operation(reading, call) {
            match operation.uses_key().then(|| {
                if self.has_all_keys {
                    Keys::Anything
                } else {
                    effects.keys("java/lang/Object", self.module)
                }
            }) {
                Some(Keys::Anything) => self.note_unknown(call.method, reading.is_trusted),
                Some(Keys::Read(keys)) => {
                    self.reach.throws = true;
                    self.reach.classes.extend(keys.classes.iter().cloned());
                }
                Some(Keys::Nothing) | None => {}
            }
            self.reach.throws |=
                operation.may_throw() || operation.has_index() && !reading.is_verified;
            self.reach.writes |= !is_new(reading, call.arguments[0]);
            return;
        }
        let Some(callee) = effects.resolve(call.method) else {
            return self.note_unknown(call.method, reading.is_trusted);
        };
        if call.dispatch == Dispatch::Static {
            self.add_initialisers(&callee.0.name, Some(reading));
        }
        let is_text = |&value: &Value| {
            value.object().is_none()
                || matches!(
                    reading.values.source(reading.body, value),
                    Some(Op::Constant { text: Some(_), .. })
                )
                || matches!(reading.values.source(reading.body, value), Some(Op::Dynamic(made)) if world.name(made.method.descriptor).ends_with(descriptor::STRING))
        };
        let mut given = call.arguments.iter().skip((call.dispatch != Dispatch::Static).into());
        if effects.is_harmless(callee)
            || effects.is_harmless_on_values(callee) && given.all(is_text)
        {
            self.reach.throws |= !effects.has_fact(callee, Fact::Returns);
        } else if MODELLED.into_iter().any(has) {
            self.reach.throws |= !reading.is_verified;
            self.reach.writes |= has(Fact::ArrayCopy) || has(Fact::Fill);
        } else {
            self.call_input(callee, call.method, call.dispatch, reading.is_trusted);
        }
    }

    fn call_input(
        &mut self,
        callee: Method<'p>,
        symbol: Symbol,
        dispatch: Dispatch,
        is_trusted: bool,
    ) {
        let (effects, catalog) = (self.effects, self.effects.catalog);
        let is_bound = || {
            dispatch != Dispatch::Virtual
                || effects.is_bound(catalog.world.name(symbol.owner), callee)
        };
        if catalog.module_of(&callee.0.name).is_some() || !catalog.contracts_of(callee).is_empty() {
            self.add_with_overrides(callee, is_trusted);
        } else if effects.body(callee).is_some() && is_bound() {
            self.pending.push((callee, is_trusted));
        } else {
            self.note_unknown(symbol, is_trusted);
        }
    }

    /// What a call does, if its receiver is sure to be one of the JDK's collections or locks, or a view of one.
    fn container_operation(&self, reading: &Reading<'p>, call: &Call) -> Option<Operation> {
        let world = self.effects.catalog.world;
        let receiver = *call.arguments.first().filter(|_| call.dispatch != Dispatch::Static)?;
        let class = match reading.values.source(reading.body, receiver)? {
            Op::Call(maker) => self
                .container_operation(reading, maker)?
                .is_view()
                .then_some(containers::VIEW)?
                .into(),
            _ => self.effects.class_of_value(reading.body, &reading.values, receiver)?,
        };
        containers::operation(
            &class,
            world.name(call.method.name),
            world.name(call.method.descriptor),
        )
    }
}

fn is_new(reading: &Reading<'_>, value: Value) -> bool {
    matches!(reading.values.source(reading.body, value), Some(Op::New { .. }))
}

/// Whether the JVM may throw at a statement. It is exact enough for the initialisers of constants and enums.
fn can_fail(reading: &Reading<'_>, op: &Op) -> bool {
    let Reading { method, body, values, .. } = reading;
    let is_object = |value| {
        !method.member().is_static() && values.parameter(body, value) == Some(0)
            || matches!(
                values.source(body, value),
                Some(
                    Op::New { .. } | Op::Constant { text: Some(_), .. } | Op::ClassConstant { .. }
                )
            )
    };
    match *op {
        // A compiler's table for a `switch` on an enum.
        _ if method.0.flags.any(Flags::SYNTHETIC) && method.member().name() == "<clinit>" => false,
        Op::Binary { operator: Arithmetic::Divide | Arithmetic::Remainder, right, .. } => {
            matches!(right.type_of(), Type::Int | Type::Long)
                && values.constant(body, right).is_none_or(|divisor| divisor == 0)
        }
        Op::New { ref lengths, .. } => lengths
            .iter()
            .any(|&length| values.constant(body, length).is_none_or(|length| length < 0)),
        Op::Element { array, index, value, .. } => {
            let Some(Op::New { lengths, .. }) = values.source(body, array) else { return true };
            let length = lengths.first().and_then(|&length| values.constant(body, length));
            let is_inside = values
                .constant(body, index)
                .zip(length)
                .is_some_and(|(index, length)| (0..length).contains(&index));
            // In an array's initialiser the compiler has checked the element's class.
            let is_stored = |op: &Op| matches!(*op, Op::Store { value, .. } if values.root(value) == values.root(array));
            !is_inside
                || value.object().is_some() && body.statements.iter().any(|own| is_stored(&own.op))
        }
        Op::Field { object, .. }
        | Op::Length { array: object, .. }
        | Op::Monitor { object, .. } => !is_object(object),
        Op::Call(ref call) => call.dispatch != Dispatch::Static && !is_object(call.arguments[0]),
        Op::Cast { .. } | Op::Subroutine | Op::Constant { text: None, .. } => true,
        _ => false,
    }
}
