//! Bodies for what the JVM does without bytecode: starting the program, and calling a lambda.

use crate::ir::{Body, Call, Dispatch, Element, Lambda, Op, Statement, Symbol, Type, Value};
use crate::{Entry, World};
use petgraph::graph::NodeIndex;
use threadcheck_reader::{NameId, descriptor};

/// The field in which HotSpot's lambda classes keep a captured value.
pub fn capture(world: &World<'_>, index: usize) -> NameId {
    world.id(&format!("arg${}", index + 1))
}

impl Body {
    pub(crate) fn append(&mut self, (offset, line): (usize, Option<u16>), op: Op) {
        let node = self.control.add_node(());
        if let Some(before) = node.index().checked_sub(1) {
            self.control.add_edge(NodeIndex::new(before), node, false);
        }
        self.statements.push(Statement { offset, line, op });
    }

    fn allocate(&mut self, at: (usize, Option<u16>), class: NameId, dimensions: usize) -> Value {
        let to = self.variable();
        let lengths = (0..dimensions).map(|_| self.value(Type::Int)).collect();
        self.append(at, Op::New { to, class, lengths, name: None });
        Value::Object(to)
    }

    fn boxed(&mut self, at: (usize, Option<u16>)) -> Value {
        let to = self.variable();
        self.append(at, Op::Constant { to, text: None });
        Value::Object(to)
    }

    /// The value itself if it is a reference, and otherwise a box.
    fn as_object(&mut self, at: (usize, Option<u16>), value: Option<Value>) -> Value {
        value.filter(|value| value.object().is_some()).unwrap_or_else(|| self.boxed(at))
    }

    /// A new variable of the type with this descriptor, unless that is `void`.
    fn of_field(&mut self, field: &str) -> Option<Value> {
        Type::of(field).map(|of| self.value(of))
    }
}

pub(crate) fn launcher(world: &World<'_>, Entry { method, is_static }: Entry) -> Body {
    let (mut body, at, mut arguments) = (Body::default(), (0, None), Vec::new());
    let call = |dispatch, method, arguments| {
        Op::Call(Box::new(Call { dispatch, method, arguments, result: None }))
    };
    if !is_static {
        arguments.push(body.allocate(at, method.owner, 0));
        let new = Symbol { name: world.id("<init>"), descriptor: world.id("()V"), ..method };
        body.append(at, call(Dispatch::Special, new, arguments.clone()));
    }
    for array in descriptor::parameters(world.name(method.descriptor)) {
        let (array, value) = (body.allocate(at, world.id(array), 1), body.boxed(at));
        let (index, element) = (body.value(Type::Int), Element::Plain(Type::Reference));
        body.append(at, Op::Element { array, index, element, value, is_write: true });
        arguments.push(array);
    }
    let dispatch = if is_static { Dispatch::Static } else { Dispatch::Virtual };
    body.append(at, call(dispatch, method, arguments));
    // Here the JDK describes an exception that ends the program.
    body.append(at, Op::Nothing);
    body
}

/// The one method of a lambda's class. Its statements stand where the lambda is made.
pub fn lambda(world: &World<'_>, lambda: &Lambda, made: &Statement) -> Body {
    let (mut body, at) = (Body::default(), (made.offset, made.line));
    let this = body.variable();
    body.parameters.push(Value::Object(this));
    let is_new = world.name(lambda.target.name) == "<init>";
    let made = is_new.then(|| body.allocate(at, lambda.target.owner, 0));
    let mut arguments = Vec::from_iter(made);
    for index in 0..lambda.captured.len() {
        let to = body.variable();
        body.append(at, Op::Capture { to, lambda: this, field: capture(world, index) });
        arguments.push(Value::Object(to));
    }
    for field in descriptor::parameters(world.name(lambda.descriptor)) {
        let parameter = body.of_field(field);
        body.parameters.extend(parameter);
        arguments.push(body.as_object(at, parameter));
    }
    let gives = descriptor::result(world.name(lambda.target.descriptor));
    let result = body.of_field(gives);
    let call = Call { dispatch: lambda.dispatch, method: lambda.target, arguments, result };
    body.append(at, Op::Call(Box::new(call)));
    let returned = body.as_object(at, made.or(result));
    body.append(at, Op::Return(Some(returned)));
    body
}

/// A method that makes one call with its own parameters, of which the first is the receiver.
pub(crate) fn forwarder(world: &World<'_>, method: Symbol, dispatch: Dispatch) -> Body {
    let (mut body, signature) = (Body::default(), world.name(method.descriptor));
    for field in [descriptor::OBJECT].into_iter().chain(descriptor::parameters(signature)) {
        let parameter = body.of_field(field);
        body.parameters.extend(parameter);
    }
    let result = body.of_field(descriptor::result(signature));
    let call = Call { dispatch, method, arguments: body.parameters.clone(), result };
    body.append((0, None), Op::Call(Box::new(call)));
    body.append((0, None), Op::Return(result));
    body
}
