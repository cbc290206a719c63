//! Turns an instance's statements into edges and uses between sets.

use crate::ir::{Op, Symbol, Value};
use crate::points_to::{Instance, LIBRARY, Method, Point, SHARED, Source, Use, VALUE};
use crate::sets::Node;
use crate::solver::Solver;
use crate::{Part, Target, number, synthetic};
use threadcheck_reader::class::Flags;
use threadcheck_reader::{NameId, descriptor};

impl Solver<'_> {
    pub(crate) fn expand(&mut self, instance: u32) {
        let Instance { method: method_number, result, .. } = self.instances[instance as usize];
        let (method, world) = (self.methods[method_number as usize].clone(), self.world);
        let (body, node) = (method.body(), |variable: u32| result + 1 + variable);
        body.copies.iter().for_each(|&(from, to)| self.sets.edge(node(from), node(to), None));
        body.caught.iter().for_each(|&thrown| self.sets.add(node(thrown), LIBRARY));
        for (index, statement) in (0..).zip(&body.statements) {
            let at = (instance, index);
            match statement.op {
                Op::Return(Some(Value::Object(value))) => self.sets.edge(node(value), result, None),
                Op::Throw(Value::Object(value)) => self.sets.edge(node(value), SHARED, None),
                Op::Constant { to, .. } => self.sets.add(node(to), VALUE),
                Op::Cast { to, from: Value::Object(from), class } => {
                    self.sets.edge(node(from), node(to), Some(class))
                }
                Op::ClassConstant { to, class } => {
                    let object = self.class_object(class);
                    self.sets.add(node(to), object);
                    // `Enum.valueOf` and `EnumSet` initialise it by reflection.
                    if world
                        .program
                        .header(class)
                        .is_some_and(|header| header.flags.any(Flags::ENUM))
                    {
                        self.initialise(at, class);
                    }
                }
                Op::New { to, class, ref lengths, .. } => {
                    let object = self.allocate(at, class, None);
                    self.sets.add(node(to), object);
                    if lengths.len() > 1 {
                        self.use_contents(node(to), node(to), true);
                    }
                    self.note_made(at, class, object);
                }
                Op::Lambda(ref lambda) => {
                    let code =
                        *self.lambda_numbers.entry((method_number, index)).or_insert_with(|| {
                            let source = Source::Synthetic(
                                synthetic::lambda(world, lambda, statement).into(),
                            );
                            self.methods.push(Method { host: method.host, source });
                            number(self.methods.len() - 1)
                        });
                    let object = self.allocate(at, lambda.interface, Some((lambda.name, code)));
                    self.sets.add(node(lambda.to), object);
                    world
                        .lineage(lambda.interface)
                        .0
                        .iter()
                        .for_each(|&above| self.initialise(at, above));
                    // An object has one class here, so a marker's default methods cannot be followed.
                    if lambda.markers.iter().any(|&marker| !world.is_library(marker)) {
                        self.run_unknown(at, &[Some(node(lambda.to))], None);
                    }
                    for (index, value) in lambda.captured.iter().enumerate() {
                        let field = self.field(object, synthetic::capture(world, index));
                        if let Some(value) = value.object() {
                            self.sets.edge(node(value), field, None);
                        }
                    }
                }
                Op::Capture { to, lambda, field } => {
                    let (base, value) = (node(lambda), Some(node(to)));
                    self.sets.watch(
                        base,
                        Use::Field { base, owner: None, field, value, is_write: false },
                    );
                }
                Op::Element {
                    array: Value::Object(array),
                    value: Value::Object(value),
                    is_write,
                    ..
                } => {
                    self.use_contents(node(array), node(value), is_write);
                }
                Op::Field { object: Value::Object(object), field, value, is_write } => {
                    let (base, value) = (node(object), value.object().map(node));
                    match world.field(field) {
                        None => self.run_unknown(at, &[Some(base), value], value),
                        Some(field) if field.is_in_library => {
                            self.use_library_field(value, is_write)
                        }
                        Some(field) => {
                            let owner = Some(field.owner);
                            self.sets.watch(
                                base,
                                Use::Field { base, owner, field: field.key, value, is_write },
                            );
                        }
                    }
                }
                Op::Static { field: symbol, value, is_write } => {
                    match (world.field(symbol), value.object().map(node)) {
                        (None, value) => self.run_unknown(at, &[value], value),
                        (Some(field), Some(value))
                            if field.is_in_library
                                && world.is_value_type(world.name(symbol.descriptor)) =>
                        {
                            self.sets.add(value, VALUE);
                        }
                        (Some(field), Some(value))
                            if self.scope.is_some() && world.is_standard_stream(field.key) =>
                        {
                            let streams = self.standard_streams();
                            self.sets.edge(streams, value, None);
                        }
                        (Some(field), value) if field.is_in_library => {
                            self.use_library_field(value, is_write)
                        }
                        (Some(field), value) => {
                            self.initialise(at, field.owner);
                            if descriptor::is_reference(world.name(symbol.descriptor)) {
                                let field = self.static_field(field.key);
                                let ends = value.map(|value| {
                                    if is_write { (value, field) } else { (field, value) }
                                });
                                ends.into_iter()
                                    .for_each(|(from, to)| self.sets.edge(from, to, None));
                            }
                        }
                    }
                }
                Op::Call(ref call) => self.call(at, call, false),
                Op::Dynamic(ref call) => {
                    self.call(at, call, true);
                    if let Some((record, _)) = method.host.filter(|_| {
                        world.name(call.method.owner) == "java/lang/runtime/ObjectMethods"
                    }) {
                        call.arguments
                            .iter()
                            .filter_map(|value| value.object())
                            .for_each(|object| self.inspect_components(at, record, node(object)));
                    }
                }
                _ => {}
            }
        }
        let (Some((class, index)), Source::Method(_)) = (method.host, &method.source) else {
            return;
        };
        self.enter_twins(instance, class, index);
        if class.summary.methods[index].flags.any(Flags::SYNCHRONIZED) {
            let mut lock = body.first_object().map(node);
            if class.summary.methods[index].is_static() {
                let (object, own) = (self.class_object(class.name), self.sets.nodes(1));
                self.sets.add(own, object);
                lock = Some(own);
            }
            let ends = (0..)
                .zip(&body.statements)
                .filter(|(at, s)| *at == 0 || matches!(s.op, Op::Return(_) | Op::Throw(_)));
            ends.for_each(|(index, _)| self.touch((instance, index), Part::Monitor, true, lock));
        }
    }

    pub(crate) fn note_made(&mut self, at: Point, class: NameId, object: u32) {
        let world = self.world;
        self.initialise(at, class);
        // The JDK finds an enum's constants by itself, and finalizes on a thread of its own.
        let [owner, name, descriptor] =
            ["java/lang/Object", "finalize", "()V"].map(|text| world.id(text));
        let is_finalized =
            matches!(self.select(class, Symbol { owner, name, descriptor }), Target::Code(..));
        if is_finalized || world.descends(class, "java/lang/Enum") {
            self.sets.add(SHARED, object);
        }
        self.known.forks.extend(is_finalized.then_some(at));
    }

    fn use_library_field(&mut self, value: Option<Node>, is_write: bool) {
        match value {
            Some(value) if is_write => self.sets.edge(value, SHARED, None),
            Some(value) => self.sets.add(value, LIBRARY),
            None => {}
        }
    }
}
