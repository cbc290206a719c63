//! Classes that are loaded and made by name, and what a `Class` object stands for.
//!
//! A class that the analysis can name has an object of its own. `LIBRARY` stands for any class.

use crate::ir::{Call, Dispatch, Op, Symbol};
use crate::jdk::Effect;
use crate::points_to::{
    CALLBACKS, FROM_LIBRARY, Invocation, LIBRARY, Made, Object, Point, SHARED, Use, VALUE, Way,
};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Class, Definition, Roots};
use threadcheck_reader::class::Flags;
use threadcheck_reader::{NameId, descriptor};

const CLASS: &str = "Ljava/lang/Class;";

impl<'w> Solver<'w> {
    /// The text of the first string that a call takes, if its method has it as a constant.
    pub(crate) fn constant_name(&self, call: &Invocation) -> Option<String> {
        self.constant_argument(call, self.position_of(call, descriptor::STRING)?)
    }

    fn constant_argument(&self, call: &Invocation, position: usize) -> Option<String> {
        let body = self.methods[self.instances[call.at.0 as usize].method as usize].body();
        let Op::Call(written) = &body.statements[call.at.1 as usize].op else { return None };
        if written.method != call.method {
            return None;
        }
        let name = written.arguments.get(position)?.object()?;
        let roots = Roots::new(body);
        let Definition::Statement(at) = roots.definition(roots.of(name))? else { return None };
        match &body.statements[at].op {
            Op::Constant { text, .. } => text.as_deref().map(String::from),
            _ => None,
        }
    }

    /// Which of a call's arguments is the first parameter with this descriptor.
    fn position_of(&self, call: &Invocation, field: &str) -> Option<usize> {
        let mut parameters = descriptor::parameters(self.world.name(call.method.descriptor));
        Some(
            parameters.position(|own| own == field)?
                + usize::from(call.dispatch != Dispatch::Static),
        )
    }

    /// The part of a reflective call that does not depend on any one object.
    pub(crate) fn reflect(&mut self, number: u32, effect: Effect, receivers: Node) {
        let call = self.invocations[number as usize].clone();
        let on_classes = Use::Reflect(number, effect);
        match effect {
            Effect::LoadsClass | Effect::InitialisesClass => {
                self.load_class(&call, effect == Effect::InitialisesClass)
            }
            Effect::FindsMember if call.dispatch == Dispatch::Static => {
                self.reflect_on(number, effect, LIBRARY)
            }
            Effect::ReadsAnnotations => self.initialise_annotation_values(call.at),
            Effect::GivesClass | Effect::MakesObject | Effect::FindsMember => {
                self.sets.watch(receivers, on_classes)
            }
            Effect::FindsHandle | Effect::LoadsServices => {
                match self.position_of(&call, CLASS).and_then(|at| call.arguments[at]) {
                    Some(classes) => self.sets.watch(classes, on_classes),
                    None => self.reflect_on(number, effect, LIBRARY),
                }
            }
            Effect::SetsProperty => {
                let value = self.constant_argument(&call, 1).unwrap_or_default();
                for name in value.split([',', ' ']).filter(|name| !name.is_empty()) {
                    self.make_provider(self.world.id(&descriptor::internal_name(name)));
                }
            }
            Effect::UsesMember => self.use_members(&call),
            Effect::SharesMember => self.share_members(),
            _ => {}
        }
    }

    /// The rest of it, for one receiver or class argument.
    pub(crate) fn reflect_on(&mut self, number: u32, effect: Effect, object: u32) {
        let call = self.invocations[number as usize].clone();
        let class = match self.objects[object as usize].made {
            Made::Class(class) => Some(class),
            _ if object <= LIBRARY
                || matches!(effect, Effect::GivesClass | Effect::FindsMember) =>
            {
                None
            }
            _ => return,
        };
        match effect {
            Effect::GivesClass => self.give_class(&call, object, class),
            Effect::MakesObject => self.make_object(&call, class),
            Effect::LoadsServices => self.make_services(call.at, class),
            _ => self.find_members(&call, class, effect == Effect::FindsHandle),
        }
    }

    /// Before Java 5, javac compiled a class literal to a call of a method of its own.
    pub(crate) fn is_class_literal(&self, call: &Call) -> bool {
        [call.method.name, call.method.descriptor].map(|text| self.world.name(text))
            == ["class$", "(Ljava/lang/String;)Ljava/lang/Class;"]
    }

    pub(crate) fn load_class(&mut self, call: &Invocation, initialises: bool) {
        let object = match self.constant_name(call) {
            Some(name) => {
                let class = self.world.id(&descriptor::internal_name(&name));
                // The JDK initialises an enum when it is asked for the constants.
                if initialises || self.world.descends(class, "java/lang/Enum") {
                    self.initialise(call.at, class);
                }
                self.class_object(class)
            }
            None => {
                if initialises {
                    for &class in self.every_class(call.at) {
                        self.initialise(call.at, class);
                    }
                }
                LIBRARY
            }
        };
        call.result.into_iter().for_each(|result| self.sets.add(result, object));
    }

    fn initialise_annotation_values(&mut self, at: Point) {
        let world = self.world;
        let all = self.every_class(at).iter().filter_map(|&name| world.program.class_by_id(name));
        for member in
            all.filter(|own| own.flags.any(Flags::ANNOTATION)).flat_map(|own| &own.methods)
        {
            let value = descriptor::result(member.descriptor()).trim_start_matches('[');
            descriptor::class_of(value)
                .into_iter()
                .for_each(|class| self.initialise(at, world.id(class)));
        }
    }

    /// The classes that a name may stand for. If they are too many to list, unknown code runs.
    pub(crate) fn every_class(&mut self, at: Point) -> &'w [NameId] {
        self.world.all_classes().unwrap_or_else(|| {
            self.run_unknown(at, &[], None);
            &[]
        })
    }

    /// `named` is the class that the receiver stands for, if it is a known `Class`.
    fn give_class(&mut self, call: &Invocation, receiver: u32, named: Option<NameId>) {
        let world = self.world;
        let Object { class, lambda, .. } = self.objects[receiver as usize];
        let known = match world.name(call.method.name) {
            // One of the JDK's objects also stands for its views, whose classes differ.
            "getClass" => Some(class).filter(|_| lambda.is_none() && world.class(class).is_some()),
            "getSuperclass" => match named.and_then(|class| world.program.class_by_id(class)) {
                Some(summary) if summary.superclass.is_none() => return,
                summary => summary.and_then(|own| own.superclass.as_ref()).map(|own| world.id(own)),
            },
            _ => named,
        };
        let object = known.map_or(LIBRARY, |class| self.class_object(class));
        call.result.into_iter().for_each(|result| self.sets.add(result, object));
    }

    /// If the class is not known, every constructor without parameters may run. A cast of the result
    /// then lets only the objects of its type go on.
    fn make_object(&mut self, call: &Invocation, class: Option<NameId>) {
        let world = self.world;
        let names = class.map_or_else(|| self.every_class(call.at).to_vec(), |class| vec![class]);
        for class in names.into_iter().filter_map(|name| world.class(name)) {
            self.construct_plainly(call.at, class, call.result);
        }
        if class.is_none_or(|class| world.class(class).is_none()) {
            call.result.into_iter().for_each(|result| self.sets.edge(FROM_LIBRARY, result, None));
        }
    }

    /// A `ServiceLoader` makes its providers whenever the JDK's code runs, and hands them out.
    fn make_services(&mut self, at: Point, service: Option<NameId>) {
        let world = self.world;
        for class in self.every_class(at).iter().filter_map(|&name| world.class(name)) {
            if service.is_none_or(|service| world.may_be(class.name, service)) {
                self.construct_plainly((CALLBACKS, 0), class, Some(SHARED));
            }
            // In a module, a provider may have a factory and need not be of the service's type.
            let mut methods = class.summary.methods.iter();
            if let Some(index) = methods.position(|own| own.is_static() && own.name() == "provider")
            {
                self.give_method_to_jdk(class, index);
            }
        }
    }

    /// The JDK makes these by itself, at any time.
    pub(crate) fn make_providers(&mut self) {
        let world = self.world;
        let inputs = world.program.input_classes().map(|(header, ..)| header.name);
        inputs.filter(|&own| world.is_provider(own)).for_each(|name| self.make_provider(name));
    }

    fn make_provider(&mut self, name: NameId) {
        if let Some(class) = self.world.class(name) {
            self.construct_plainly((CALLBACKS, 0), class, Some(SHARED));
            self.link((CALLBACKS, 0), CALLBACKS, Way::Spawn(LIBRARY));
        }
    }

    fn construct_plainly(&mut self, at: Point, class: &'w Class, result: Option<Node>) {
        if let Some(index) = class.summary.method_index("<init>", "()V") {
            self.construct(at, class, index, None, result);
        }
    }

    /// Makes an object with one constructor, which may get any of the `arguments` for each parameter.
    pub(crate) fn construct(
        &mut self,
        at: Point,
        class: &'w Class,
        index: usize,
        arguments: Option<Node>,
        result: Option<Node>,
    ) {
        if class.summary.flags.any(Flags::ABSTRACT | Flags::ENUM) {
            return;
        }
        let object = self.object(Made::ByName(class.name), class.name, None);
        let this = self.sets.nodes(1);
        self.sets.add(this, object);
        result.into_iter().for_each(|result| self.sets.add(result, object));
        self.note_made(at, class.name, object);
        let constructor = &class.summary.methods[index];
        let [name, descriptor] =
            [constructor.name(), constructor.descriptor()].map(|text| self.world.id(text));
        let method = Symbol { owner: class.name, name, descriptor };
        self.call_indirectly(at, method, Dispatch::Special, Some(this), arguments, None);
    }

    /// Calls a method with any of the `arguments` for each parameter.
    pub(crate) fn call_indirectly(
        &mut self,
        at: Point,
        method: Symbol,
        dispatch: Dispatch,
        receiver: Option<Node>,
        arguments: Option<Node>,
        result: Option<Node>,
    ) {
        let signature = self.world.name(method.descriptor);
        let given = descriptor::parameters(signature)
            .map(|field| arguments.filter(|_| descriptor::is_reference(field)));
        let this = (dispatch != Dispatch::Static).then_some(receiver);
        result.into_iter().for_each(|result| self.sets.add(result, VALUE));
        let number = self.invoke(Invocation {
            at,
            method,
            dispatch,
            arguments: this.into_iter().chain(given).collect(),
            result,
            way: Some(Way::Indirect),
            receivers: 0,
        });
        if dispatch == Dispatch::Static {
            self.call_static(number, false);
        }
    }
}
