//! Who can call, override and implement a method, and what is known of those of the JDK.

use super::reach::Reach;
use crate::values::Values;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use threadcheck_flow::ir::{Body, Dispatch, Lambda, Op, Symbol, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_formulas::catalog::{Catalog, Field, Method};
use threadcheck_formulas::heap;
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Origin, descriptor};

/// [`Method::key`].
type Key = (String, usize);

/// A place that calls a method, or refers to it.
#[derive(Clone, Copy)]
pub(crate) struct User<'p> {
    pub(crate) method: Method<'p>,
    pub(crate) line: Option<u16>,
    pub(crate) is_reference: bool,
}

/// A lambda or a method reference, with the place that makes it.
#[derive(Clone, Copy)]
pub(crate) struct Function<'p> {
    pub(crate) lambda: &'p Lambda,
    pub(crate) maker: User<'p>,
}

pub(crate) struct Effects<'p> {
    pub(super) catalog: &'p Catalog<'p>,
    /// Those of the inputs, if there is anything to verify.
    pub(crate) methods: Vec<Method<'p>>,
    /// For each method that is in a module or has a contract.
    pub(crate) users: FxHashMap<Key, Vec<User<'p>>>,
    pub(crate) functions: Vec<Function<'p>>,
    /// The `hashCode`, `equals` and `compareTo` methods of the inputs.
    pub(super) key_methods: Vec<Method<'p>>,
    pub(super) key_reach: OnceCell<Rc<Reach>>,
    by_name: FxHashMap<&'p str, Vec<Method<'p>>>,
    /// Whether a class of the inputs can get what is printed.
    has_streams: bool,
    pub(super) reaches: RefCell<FxHashMap<(Key, &'p str), Rc<Reach>>>,
    pub(super) field_classes: RefCell<FxHashMap<Field, Option<Rc<str>>>>,
}

impl<'p> Effects<'p> {
    pub(crate) fn new(catalog: &'p Catalog<'p>) -> Self {
        let program = catalog.program;
        let has_work = !catalog.modules.is_empty() || !catalog.contracts.is_empty();
        let headers = program.input_classes().filter(|_| has_work);
        let classes =
            Vec::from_iter(headers.filter_map(|(header, ..)| program.class_by_id(header.name)));
        let methods = classes
            .iter()
            .flat_map(|&class| (0..class.methods.len()).map(move |at| Method(class, at)));
        let mut effects = Self {
            catalog,
            methods: methods.collect(),
            users: FxHashMap::default(),
            functions: Vec::new(),
            key_methods: Vec::new(),
            key_reach: OnceCell::new(),
            by_name: FxHashMap::default(),
            has_streams: classes
                .iter()
                .any(|class| program.is_subtype(&class.name, "java/io/OutputStream")),
            reaches: RefCell::default(),
            field_classes: RefCell::default(),
        };
        for method in effects.methods.clone() {
            effects.add(method);
        }
        effects
    }

    fn add(&mut self, method: Method<'p>) {
        let (catalog, member) = (self.catalog, method.member());
        if member.is_virtual() {
            self.by_name.entry(member.name()).or_default().push(method);
        }
        if member.is_virtual() && self.has_fact(method, Fact::UsesKeys) {
            self.key_methods.push(method);
        }
        for statement in self.body(method).iter().flat_map(|body| &body.statements) {
            let user = User {
                method,
                line: statement.line,
                is_reference: matches!(statement.op, Op::Lambda(_)),
            };
            let symbol = match &statement.op {
                Op::Call(call) => call.method,
                Op::Lambda(lambda) => {
                    self.functions.push(Function { lambda, maker: user });
                    lambda.target
                }
                _ => continue,
            };
            if !catalog.world.is_library(symbol.owner)
                && let Some(used) = self.resolve(symbol)
                && (catalog.module_of(&used.0.name).is_some()
                    || !catalog.contracts_of(used).is_empty())
            {
                self.users.entry(used.key()).or_default().push(user);
            }
        }
    }

    pub(crate) fn resolve(&self, symbol: Symbol) -> Option<Method<'p>> {
        let [owner, name, signature] = [symbol.owner, symbol.name, symbol.descriptor]
            .map(|text| self.catalog.world.name(text));
        self.catalog.method(owner, name, signature)
    }

    pub(crate) fn body(&self, method: Method<'p>) -> Option<&'p Body> {
        self.catalog.world.class(self.catalog.world.id(&method.0.name))?.bodies[method.1].as_ref()
    }

    /// The methods among the inputs that override this one.
    pub(crate) fn overriders(&self, method: Method<'p>) -> Vec<Method<'p>> {
        let (program, member) = (self.catalog.program, method.member());
        let named = self.by_name.get(member.name()).into_iter().flatten().copied();
        let overriders = named.filter(|own| {
            own.0.name != method.0.name
                && own.member().descriptor() == member.descriptor()
                && program.is_subtype(&own.0.name, &method.0.name)
                && program.overrides(own.0, (method.0, method.1))
        });
        overriders.collect()
    }

    /// The methods of its interfaces that a function implements.
    pub(crate) fn implemented(&self, function: Function<'p>) -> Vec<Method<'p>> {
        let (catalog, lambda) = (self.catalog, function.lambda);
        let count = |signature| descriptor::parameters(signature).count();
        let interfaces = lambda.markers.iter().chain([&lambda.interface]);
        let classes =
            interfaces.flat_map(|&interface| catalog.lineage(catalog.world.name(interface)));
        let methods = classes
            .filter(|class| class.is_interface())
            .flat_map(|class| (0..class.methods.len()).map(move |at| Method(class, at)));
        // Its class has bridges, which differ from its method in their types alone.
        let is_implemented = |method: &Method<'p>| {
            let (member, signature) = (method.member(), catalog.world.name(lambda.descriptor));
            member.name() == catalog.world.name(lambda.name)
                && (member.descriptor() == signature
                    || member.flags.any(Flags::ABSTRACT)
                        && count(member.descriptor()) == count(signature))
        };
        methods.filter(is_implemented).collect()
    }

    pub(super) fn functions_of(&self, method: Method<'p>) -> Vec<Function<'p>> {
        let implements = |function: &Function<'p>| {
            self.catalog.world.name(function.lambda.name) == method.member().name()
                && self.implemented(*function).iter().any(|own| own.key() == method.key())
        };
        let functions = self.functions.iter().copied().filter(|_| method.0.is_interface());
        functions.filter(implements).collect()
    }

    /// The method of a module that a function runs, if that gets the arguments and gives the result as they are.
    pub(crate) fn verified_target(&self, function: Function<'p>) -> Option<Method<'p>> {
        let lambda = function.lambda;
        let target = self.resolve(lambda.target)?;
        let (member, signature) = (target.member(), self.catalog.world.name(lambda.descriptor));
        let types = target.types();
        let is_same = |given: &str, taken: &str| {
            given == taken
                || heap::sort(given) == heap::sort(taken) && descriptor::is_reference(given)
        };
        let given = Vec::from_iter(descriptor::parameters(signature));
        let result = descriptor::result(signature);
        let is_bound = member.is_static()
            || !lambda.captured.is_empty() && self.is_bound(&target.0.name, target);
        (self.catalog.module_of(&target.0.name)?.class().origin == Origin::Input
            && is_bound
            && member.name() != "<init>"
            && types.len() == lambda.captured.len() + given.len()
            && given
                .iter()
                .zip(&types[lambda.captured.len()..])
                .all(|(given, taken)| is_same(given, taken))
            && (result == "V"
                || descriptor::result(member.descriptor()) != "V"
                    && is_same(result, descriptor::result(member.descriptor()))))
        .then_some(target)
    }

    /// The initialisers that a first use of the class may run, from the top down. The JDK's do not count.
    pub(super) fn initialisers(&self, class: &str) -> Vec<Method<'p>> {
        // JVMS 5.5: an interface above it is initialised only if it has a method with code for instances.
        let is_initialised = |above: &&ClassSummary| {
            let has_default =
                || above.methods.iter().any(|own| !own.flags.any(Flags::ABSTRACT | Flags::STATIC));
            matches!(above.origin, Origin::Input | Origin::Classpath)
                && (above.name == class || !above.is_interface() || has_default())
        };
        let classes = self.catalog.lineage(class).into_iter().rev().filter(is_initialised);
        classes
            .filter_map(|class| Some(Method(class, class.method_index("<clinit>", "()V")?)))
            .collect()
    }

    /// Whether a virtual call through this class is sure to run this method.
    pub(super) fn is_bound(&self, through: &str, method: Method<'p>) -> bool {
        let is_closed = |class: &ClassSummary| {
            class.flags.any(Flags::FINAL)
                || class
                    .methods
                    .iter()
                    .all(|own| own.name() != "<init>" || own.flags.any(Flags::PRIVATE))
                    && !class.is_interface()
                    && self.overriders(method).is_empty()
        };
        method.member().flags.any(Flags::STATIC | Flags::PRIVATE | Flags::FINAL)
            || self.catalog.program.class(through).is_some_and(is_closed)
    }

    fn symbol(&self, method: Method<'p>) -> Symbol {
        let member = method.member();
        let [owner, name, descriptor] = [&method.0.name, member.name(), member.descriptor()]
            .map(|text| self.catalog.world.id(text));
        Symbol { owner, name, descriptor }
    }

    pub(super) fn has_fact(&self, method: Method<'p>, fact: Fact) -> bool {
        self.catalog.world.has_fact(self.symbol(method), fact)
    }

    /// Whether it is a method of the JDK that runs none of the inputs' code, and changes nothing that a formula can read.
    pub(super) fn is_harmless(&self, method: Method<'p>) -> bool {
        let (world, member, symbol) = (self.catalog.world, method.member(), self.symbol(method));
        let is_overridden = method.0.name == "java/lang/Enum"
            && !member.flags.any(Flags::FINAL)
            && member.name() != "<init>";
        let is_pure = world.is_pure(symbol) && !self.has_fact(method, Fact::RequireNonNull);
        world.is_library(symbol.owner)
            && (is_pure || !is_overridden && self.has_fact(method, Fact::Harmless))
            && !self.may_run_inputs(method)
    }

    /// The same, if each `Object` that it is given is a value.
    pub(super) fn is_harmless_on_values(&self, method: Method<'p>) -> bool {
        self.has_fact(method, Fact::HarmlessOnValues) && !self.may_run_inputs(method)
    }

    /// Whether the inputs extend the JDK so that a method which is otherwise harmless may call them.
    fn may_run_inputs(&self, method: Method<'p>) -> bool {
        let (program, class) = (self.catalog.program, &method.0.name);
        if method.member().name() == "<init>" && program.is_subtype(class, "java/lang/Throwable") {
            return ["fillInStackTrace", "initCause"]
                .iter()
                .any(|name| self.by_name.contains_key(name));
        }
        // One of its methods may call another.
        let is_below =
            |own: &Method<'p>| own.member().is_virtual() && program.is_subtype(&own.0.name, class);
        let is_extended = || {
            !method.0.flags.any(Flags::FINAL)
                && ["java/util/", "java/math/"].iter().any(|package| class.starts_with(package))
                && self.methods.iter().any(is_below)
        };
        class == "java/io/PrintStream" && self.has_streams || is_extended()
    }

    /// Whether the method does nothing with an array but read it. `at` counts the receiver too.
    pub(super) fn only_reads(&self, method: Method<'p>, at: usize) -> bool {
        let Some(body) = self.body(method).filter(|_| self.is_bound(&method.0.name, method)) else {
            return false;
        };
        let values = Values::new(body);
        let is_it = |object| values.parameter(body, Value::Object(object)) == Some(at);
        let is_read =
            |op: &Op| matches!(op, Op::Element { is_write: false, .. }) || !op.uses().any(is_it);
        body.statements.iter().all(|statement| is_read(&statement.op))
            && body.copies.iter().all(|&(from, to)| !is_it(from) || is_it(to))
    }

    /// Whether the methods of a class can hand their own object to other code.
    pub(super) fn leaks_this(&self, class: &str) -> bool {
        let leaks = |body: &Body| {
            let Some(variable) = body.first_object() else { return false };
            let this = Value::Object(variable);
            let passes = |op: &Op| match op {
                Op::Call(call) => call
                    .arguments
                    .iter()
                    .skip((call.dispatch != Dispatch::Static).into())
                    .any(|&argument| argument == this),
                Op::Dynamic(call) => call.arguments.contains(&this),
                Op::Lambda(lambda) => lambda.captured.contains(&this),
                Op::Field { value, .. }
                | Op::Static { value, .. }
                | Op::Element { value, .. }
                | Op::Return(Some(value))
                | Op::Cast { from: value, .. }
                | Op::Throw(value) => *value == this,
                _ => false,
            };
            body.statements.iter().any(|statement| passes(&statement.op))
                || body.copies.iter().any(|&(from, _)| from == variable)
        };
        let classes =
            self.catalog.lineage(class).into_iter().filter(|class| class.origin != Origin::Jdk);
        let methods = classes
            .flat_map(|class| (0..class.methods.len()).map(move |index| Method(class, index)));
        methods
            .filter(|method| !method.member().is_static())
            .filter_map(|method| self.body(method))
            .any(leaks)
    }
}
