//! The methods of the inputs, and which of them a call can reach.

use super::fields::Fields;
use super::paths::Path;
use crate::values::Values;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use threadcheck_flow::ir::{Body, Call, Dispatch, Lambda, Op, Symbol};
use threadcheck_flow::jdk::Fact;
use threadcheck_flow::{Class, Target, World, synthetic};
use threadcheck_reader::class::Flags;
use threadcheck_reader::{MemberSummary, NameId, descriptor};

/// A method's number in [`Code::methods`].
pub(super) type Id = usize;

/// The class of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Class(NameId),
    /// A lambda or method reference, by its one method.
    Function(Id),
}

enum Source<'w> {
    Declared(&'w Body),
    /// The method that the JVM makes for a lambda or method reference, which calls its target.
    Function(&'w Lambda, Box<Body>),
}

pub(super) struct Method<'w> {
    pub(super) class: &'w Class,
    /// Its number in its class. For a function, that of the method which makes it.
    pub(super) index: usize,
    /// What a call names it by.
    pub(super) symbol: Symbol,
    source: Source<'w>,
    values: OnceCell<Box<Values>>,
    /// The path of its result, if that is always the same.
    pub(super) result: OnceCell<Option<Path>>,
}

impl<'w> Method<'w> {
    pub(super) fn body(&self) -> &Body {
        match &self.source {
            Source::Declared(body) => body,
            Source::Function(_, body) => body,
        }
    }

    pub(super) fn lambda(&self) -> Option<&'w Lambda> {
        if let Source::Function(lambda, _) = self.source { Some(lambda) } else { None }
    }

    /// For a function, that of the method which makes it.
    pub(super) fn summary(&self) -> &'w MemberSummary {
        &self.class.summary.methods[self.index]
    }

    pub(super) fn has_flag(&self, flag: u16) -> bool {
        self.lambda().is_none() && self.summary().flags.any(flag)
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.lambda().is_none() && self.summary().name() == name
    }

    /// From Java 21 on, at first as a preview, `main` needs no `static` and no parameter.
    pub(super) fn is_main(&self) -> bool {
        const JAVA_21: u16 = 65;
        let takes_strings =
            self.is_named("main") && self.summary().descriptor() == "([Ljava/lang/String;)V";
        let takes_nothing = self.is_named("main") && self.summary().descriptor() == "()V";
        let is_modern = self.class.summary.major >= JAVA_21 && !self.has_flag(Flags::PRIVATE);
        takes_strings && self.has_flag(Flags::STATIC)
            || is_modern && (takes_strings || takes_nothing)
    }

    pub(super) fn is_virtual(&self) -> bool {
        self.lambda().is_some() || self.summary().is_virtual()
    }

    /// Whether a compiler made it, so that a nested class can use a private member.
    pub(super) fn is_accessor(&self) -> bool {
        self.has_flag(Flags::SYNTHETIC)
            && (self.summary().name().starts_with("access$") || self.is_named("<init>"))
    }

    pub(super) fn values(&self) -> &Values {
        self.values.get_or_init(|| Box::new(Values::new(self.body())))
    }

    pub(super) fn ops(&self) -> impl Iterator<Item = (usize, &Op)> {
        self.body().statements.iter().map(|statement| &statement.op).enumerate()
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, &Call)> {
        self.ops()
            .filter_map(|(at, op)| if let Op::Call(call) = op { Some((at, &**call)) } else { None })
    }

    pub(super) fn name(&self) -> String {
        let summary = self.summary();
        descriptor::member_name(&self.class.summary.name, summary.name(), summary.descriptor())
    }
}

/// What a call may run.
#[derive(Default)]
pub(super) struct Callees {
    pub(super) inputs: Vec<Id>,
    /// Whether it may be code outside the inputs.
    pub(super) is_open: bool,
}

impl Callees {
    pub(super) fn exact(&self) -> Option<Id> {
        if let ([only], false) = (&self.inputs[..], self.is_open) { Some(*only) } else { None }
    }
}

pub(super) struct Code<'w> {
    pub(super) world: &'w World<'w>,
    pub(super) methods: Vec<Method<'w>>,
    pub(super) fields: Fields,
    /// Whether the rules allow components to be used only on the event thread.
    pub(super) has_swing_rule: bool,
    pub(super) changes_documents: bool,
    pub(super) reaches_common_pool: bool,
    /// For each class of the inputs, its methods that have code.
    declared: FxHashMap<NameId, Vec<Option<Id>>>,
    /// By the method and statement that make it.
    functions: FxHashMap<(Id, usize), Id>,
    /// The methods that can override, by their names.
    overriding: FxHashMap<NameId, Vec<Id>>,
    subclasses: FxHashMap<NameId, Vec<NameId>>,
    callees: RefCell<FxHashMap<(Symbol, Dispatch), Rc<Callees>>>,
}

impl<'w> Code<'w> {
    pub(super) fn new(world: &'w World<'w>, has_swing_rule: bool) -> Self {
        let mut code = Self {
            world,
            methods: Vec::new(),
            fields: Fields::default(),
            has_swing_rule,
            changes_documents: false,
            reaches_common_pool: false,
            declared: FxHashMap::default(),
            functions: FxHashMap::default(),
            overriding: FxHashMap::default(),
            subclasses: FxHashMap::default(),
            callees: RefCell::default(),
        };
        let mut seen = FxHashSet::default();
        let names = world.program.input_classes().map(|(header, ..)| header.name);
        for class in names.filter(|&name| seen.insert(name)).filter_map(|name| world.class(name)) {
            let ids = (0..class.bodies.len()).map(|index| code.add_method(class, index)).collect();
            code.declared.insert(class.name, ids);
            for &above in world.lineage(class.name).0.iter().skip(1) {
                code.subclasses.entry(above).or_default().push(class.name);
            }
        }
        code.fields = Fields::new(&code);
        code.reaches_common_pool = code.calls_any(Fact::ReachesCommonPool);
        code.changes_documents = code.calls_any(Fact::ChangesDocument);
        code
    }

    fn add_method(&mut self, class: &'w Class, index: usize) -> Option<Id> {
        let (body, summary) = (class.bodies[index].as_ref()?, &class.summary.methods[index]);
        let [name, descriptor] =
            [summary.name(), summary.descriptor()].map(|text| self.world.id(text));
        let symbol = Symbol { owner: class.name, name, descriptor };
        let id = self.add(class, index, symbol, Source::Declared(body));
        for (at, statement) in body.statements.iter().enumerate() {
            if let Op::Lambda(lambda) = &statement.op {
                let Lambda { interface: owner, name, descriptor, .. } = **lambda;
                let body = Box::new(synthetic::lambda(self.world, lambda, statement));
                let symbol = Symbol { owner, name, descriptor };
                let function = self.add(class, index, symbol, Source::Function(lambda, body));
                self.functions.insert((id, at), function);
            }
        }
        Some(id)
    }

    fn add(&mut self, class: &'w Class, index: usize, symbol: Symbol, source: Source<'w>) -> Id {
        let (values, result) = Default::default();
        let method = Method { class, index, symbol, source, values, result };
        if method.is_virtual() {
            self.overriding.entry(symbol.name).or_default().push(self.methods.len());
        }
        self.methods.push(method);
        self.methods.len() - 1
    }

    pub(super) fn is_input(&self, class: NameId) -> bool {
        self.declared.contains_key(&class)
    }

    pub(super) fn has_fact(&self, method: Symbol, fact: Fact) -> bool {
        self.world.has_fact(method, fact)
    }

    /// Whether an object of the class is known to be of that type.
    pub(super) fn is_subtype(&self, class: NameId, of: NameId) -> bool {
        class == of || self.world.lineage(class).0.contains(&of)
    }

    /// Whether the class, or one below it, is of that type.
    pub(super) fn has_subtype_of(&self, class: NameId, of: &str) -> bool {
        let mut below = self.subclasses.get(&class).into_iter().flatten().chain([&class]);
        below.any(|&class| self.is_subtype(class, self.world.id(of)))
    }

    /// Whether any method of the inputs calls one that has this fact.
    pub(super) fn calls_any(&self, fact: Fact) -> bool {
        self.methods
            .iter()
            .flat_map(Method::calls)
            .any(|(_, call)| self.has_fact(call.method, fact))
    }

    /// The kind of the object that a statement makes.
    pub(super) fn made_at(&self, method: Id, at: usize) -> Option<Kind> {
        match &self.methods[method].body().statements[at].op {
            Op::New { class, lengths, .. } if lengths.is_empty() => Some(Kind::Class(*class)),
            Op::Lambda(_) => Some(Kind::Function(self.functions[&(method, at)])),
            _ => None,
        }
    }

    fn id_of(&self, target: Target<'_>) -> Option<Id> {
        let Target::Code(class, index) = target else { return None };
        self.declared.get(&class.name)?[index]
    }

    /// A function's class also has bridges, which differ from its method in their types alone.
    fn implements(&self, function: Id, method: Symbol) -> bool {
        let own = self.methods[function].symbol;
        let count =
            |symbol: Symbol| descriptor::parameters(self.world.name(symbol.descriptor)).count();
        let is_abstract = || {
            !matches!(self.world.select(own.owner, method), Target::Code(..) | Target::Library(_))
        };
        own.name == method.name
            && (own.descriptor == method.descriptor || count(own) == count(method) && is_abstract())
    }

    /// The method that runs on an object of this kind, if it is among the inputs.
    pub(super) fn select(&self, kind: Kind, method: Symbol) -> Option<Id> {
        match kind {
            Kind::Function(function) if self.implements(function, method) => Some(function),
            Kind::Function(function) => {
                self.id_of(self.world.select(self.methods[function].symbol.owner, method))
            }
            Kind::Class(class) => self.id_of(self.world.select(class, method)),
        }
    }

    /// `receiver` is the kind of the receiver, if that is known.
    pub(super) fn callees(&self, call: &Call, receiver: Option<Kind>) -> Rc<Callees> {
        match receiver.filter(|_| call.dispatch == Dispatch::Virtual) {
            Some(kind) => {
                let selected = self.select(kind, call.method);
                Rc::new(Callees { inputs: Vec::from_iter(selected), is_open: selected.is_none() })
            }
            None => self.callees_of(call.method, call.dispatch),
        }
    }

    pub(super) fn callees_of(&self, method: Symbol, dispatch: Dispatch) -> Rc<Callees> {
        let mut known = self.callees.borrow_mut();
        known
            .entry((method, dispatch))
            .or_insert_with(|| self.find_callees(method, dispatch).into())
            .clone()
    }

    fn find_callees(&self, method: Symbol, dispatch: Dispatch) -> Callees {
        let has_inputs = self.is_input(method.owner) || !self.world.is_library(method.owner);
        let resolved =
            has_inputs.then(|| self.id_of(self.world.select(method.owner, method))).flatten();
        let mut callees = Callees { inputs: Vec::from_iter(resolved), is_open: resolved.is_none() };
        if dispatch == Dispatch::Virtual && resolved.is_none_or(|id| self.methods[id].is_virtual())
        {
            let named = self.overriding.get(&method.name).into_iter().flatten().copied();
            callees
                .inputs
                .extend(named.filter(|&id| Some(id) != resolved && self.may_override(id, method)));
        }
        callees
    }

    fn may_override(&self, id: Id, called: Symbol) -> bool {
        let own = &self.methods[id];
        if let Some(lambda) = own.lambda() {
            let mut interfaces = lambda.markers.iter().chain([&lambda.interface]);
            return interfaces.any(|&interface| self.is_subtype(interface, called.owner))
                && self.implements(id, called);
        }
        // A subclass can implement an interface with a method that it inherits.
        let is_inherited = || {
            let mut below = self.subclasses.get(&own.class.name).into_iter().flatten();
            !self.is_subtype(called.owner, own.class.name)
                && below.any(|&class| self.is_subtype(class, called.owner))
        };
        own.symbol.descriptor == called.descriptor
            && (self.is_subtype(own.class.name, called.owner) || is_inherited())
    }

    /// Whether only the inputs can make an object of this kind, so that other code cannot call its
    /// methods before it has been handed one.
    pub(super) fn is_hidden(&self, kind: Kind) -> bool {
        let Kind::Class(class) = kind else { return true };
        let Some(class) = self.is_input(class).then(|| self.world.class(class)).flatten() else {
            return false;
        };
        let Some(nesting) = &class.summary.nesting else { return false };
        let mut constructors = class.summary.methods.iter().filter(|own| own.name() == "<init>");
        let has_finalizer = |above: &NameId| {
            let class =
                self.world.program.class_by_id(*above).filter(|_| !self.world.is_library(*above));
            class.is_some_and(|class| class.method_index("finalize", "()V").is_some())
        };
        !class.summary.is_interface()
            && !self.world.lineage(class.name).0.iter().any(has_finalizer)
            && !self.subclasses.contains_key(&class.name)
            && (!nesting.is_member
                || constructors.all(|own| own.flags.any(Flags::PRIVATE | Flags::SYNTHETIC)))
    }

    /// The kind that has this method, if that is hidden and the method can be called from outside.
    pub(super) fn hidden_owner(&self, id: Id) -> Option<Kind> {
        let method = &self.methods[id];
        let kind = method.lambda().map_or(Kind::Class(method.class.name), |_| Kind::Function(id));
        (method.is_virtual() && self.is_hidden(kind)).then_some(kind)
    }

    /// Whether any code may call the method, as opposed to code that the inputs have handed an object.
    pub(super) fn is_public(&self, id: Id) -> bool {
        let method = &self.methods[id];
        let is_public = |class| {
            self.world
                .program
                .class_by_id(class)
                .is_some_and(|class| class.flags.any(Flags::PUBLIC))
        };
        let is_visible = method.has_flag(Flags::PUBLIC | Flags::PROTECTED)
            && (is_public(method.class.name)
                || self.overridden(id).iter().any(|above| is_public(above.owner)));
        is_visible && self.hidden_owner(id).is_none()
            || method.is_named("<clinit>")
            || method.is_main()
    }

    /// Whether it has just one method. Other code may run that at once, whereas it keeps a listener with several.
    pub(super) fn is_function(&self, kind: Kind) -> bool {
        let methods = self.virtual_methods(kind).into_iter();
        methods.filter(|&id| !self.methods[id].has_flag(Flags::BRIDGE)).count() == 1
    }

    /// The methods that a kind declares, and that code with an object of it can call.
    pub(super) fn virtual_methods(&self, kind: Kind) -> Vec<Id> {
        match kind {
            Kind::Function(function) => vec![function],
            Kind::Class(class) => {
                let all = self.declared.get(&class).into_iter().flatten().flatten().copied();
                all.filter(|&id| self.methods[id].is_virtual()).collect()
            }
        }
    }

    /// The methods of supertypes that this one overrides.
    pub(super) fn overridden(&self, id: Id) -> Vec<Symbol> {
        let method = &self.methods[id];
        if let Some(lambda) = method.lambda() {
            let interfaces = lambda.markers.iter().chain([&lambda.interface]);
            let mut all = Vec::new();
            for &owner in interfaces.flat_map(|&interface| &self.world.lineage(interface).0) {
                let declared = self
                    .world
                    .program
                    .class_by_id(owner)
                    .into_iter()
                    .flat_map(|class| &class.methods);
                for above in declared.filter(|above| above.flags.any(Flags::ABSTRACT)) {
                    let [name, descriptor] =
                        [above.name(), above.descriptor()].map(|text| self.world.id(text));
                    all.extend(
                        Some(Symbol { owner, name, descriptor })
                            .filter(|&above| self.implements(id, above)),
                    );
                }
            }
            return all;
        }
        let own = method.summary();
        if !method.is_virtual() {
            return Vec::new();
        }
        let bridges = method.class.summary.methods.iter().filter(|bridge| {
            bridge.bridges_to.as_ref().is_some_and(|to| own.is(&to.name, &to.descriptor))
        });
        // A subclass can implement an interface with a method that it inherits.
        let heirs = self.subclasses.get(&method.class.name).into_iter().flatten().copied();
        let mut types = self.world.lineage(method.class.name).0[1..].to_vec();
        for heir in heirs.filter(|&heir| self.select(Kind::Class(heir), method.symbol) == Some(id))
        {
            for &above in &self.world.lineage(heir).0 {
                if above != method.class.name && !types.contains(&above) {
                    types.push(above);
                }
            }
        }
        let mut all = Vec::new();
        for signature in bridges.chain([own]).map(MemberSummary::descriptor) {
            let declares = |class: &&NameId| {
                self.world.program.class_by_id(**class).is_some_and(|class| {
                    class
                        .method_index(own.name(), signature)
                        .is_some_and(|at| class.methods[at].is_virtual())
                })
            };
            let above = types.iter().filter(declares);
            all.extend(above.map(|&owner| Symbol {
                owner,
                descriptor: self.world.id(signature),
                ..method.symbol
            }));
        }
        all
    }

    /// Whether a call may run the JDK's code, on an object whose class the inputs know.
    pub(super) fn may_run_library(&self, method: Symbol) -> bool {
        let below = self.subclasses.get(&method.owner).into_iter().flatten();
        !self.is_input(method.owner)
            || below
                .chain([&method.owner])
                .any(|&class| matches!(self.world.select(class, method), Target::Library(_)))
    }

    /// Whether two methods are in the same top-level class.
    pub(super) fn are_neighbours(&self, one: Id, other: Id) -> bool {
        let outermost = |id: Id| self.methods[id].class.summary.name.split('$').next();
        outermost(one) == outermost(other)
    }
}
