//! The places in a method at which advice can run. They are AspectJ's, and method references.

use rustc_hash::FxHashMap;
use threadcheck_flow::Roots;
use threadcheck_flow::ir::{Body, Dispatch, Op, Symbol, Value};
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberSummary, Program};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Call,
    Execution,
    Get,
    Set,
}

/// A method, constructor or field, as the code names it.
#[derive(Clone, Copy)]
pub(crate) struct Member<'m> {
    pub(crate) owner: &'m str,
    pub(crate) name: &'m str,
    pub(crate) descriptor: &'m str,
}

pub(crate) struct JoinPoint<'j> {
    pub(crate) kind: Kind,
    pub(crate) member: Member<'j>,
    /// `None` for an execution.
    pub(crate) statement: Option<usize>,
    pub(crate) has_this: bool,
    pub(crate) has_target: bool,
    pub(crate) is_reference: bool,
    pub(crate) is_serializable: bool,
}

impl JoinPoint<'_> {
    /// The descriptor of a method that takes its arguments and gives its result.
    pub(crate) fn as_method(&self) -> String {
        match self.kind {
            Kind::Call | Kind::Execution => self.member.descriptor.into(),
            Kind::Get => format!("(){}", self.member.descriptor),
            Kind::Set => format!("({})V", self.member.descriptor),
        }
    }
}

/// A method with its code.
#[derive(Clone, Copy)]
pub(crate) struct Code<'c> {
    pub(crate) program: &'c Program<'c>,
    pub(crate) class: &'c ClassSummary,
    pub(crate) method: &'c MemberSummary,
    pub(crate) body: &'c Body,
}

impl<'c> Code<'c> {
    pub(crate) fn member(&self) -> Member<'c> {
        let Self { class, method, .. } = self;
        Member { owner: &class.name, name: method.name(), descriptor: method.descriptor() }
    }

    fn named(&self, Symbol { owner, name, descriptor }: Symbol) -> Member<'c> {
        let [owner, name, descriptor] = [owner, name, descriptor].map(|id| self.program.name(id));
        Member { owner, name, descriptor }
    }

    /// The execution first, and then in the order of the code. `may_match` sees each kind and name.
    pub(crate) fn join_points(&self, may_match: impl Fn(Kind, &str) -> bool) -> Vec<JoinPoint<'c>> {
        let Self { program, class, method, body } = *self;
        let early = if method.name() == "<init>" && class.superclass.is_some() {
            body.before_initialisation(program)
        } else {
            FxHashMap::default()
        };
        let mut all = Vec::new();
        if method.name() != "<clinit>" && may_match(Kind::Execution, method.name()) {
            all.push(JoinPoint {
                kind: Kind::Execution,
                member: self.member(),
                statement: None,
                has_this: !method.is_static(),
                has_target: !method.is_static(),
                is_reference: false,
                is_serializable: false,
            });
        }
        for (at, statement) in body.statements.iter().enumerate() {
            let of_field = |is_write| if is_write { Kind::Set } else { Kind::Get };
            let (kind, symbol) = match &statement.op {
                Op::Call(call) => (Kind::Call, call.method),
                Op::Lambda(lambda) => (Kind::Call, lambda.target),
                Op::Field { field, is_write, .. } | Op::Static { field, is_write, .. } => {
                    (of_field(*is_write), *field)
                }
                _ => continue,
            };
            // As in AspectJ, `super()` and `this()` are no join points.
            if !may_match(kind, program.name(symbol.name)) || early.get(&at) == Some(&true) {
                continue;
            }
            let mut point = JoinPoint {
                kind,
                member: self.named(symbol),
                statement: Some(at),
                has_this: !method.is_static() && !early.contains_key(&at),
                has_target: false,
                is_reference: false,
                is_serializable: false,
            };
            let is_join_point = match &statement.op {
                Op::Call(call) => self.complete_call(&mut point, call.dispatch),
                Op::Lambda(lambda) => {
                    point.has_this = false;
                    point.is_reference = true;
                    point.is_serializable = lambda.is_serializable;
                    self.complete_call(&mut point, lambda.dispatch)
                        && self.is_method_reference(point.member)
                }
                &Op::Field { object, .. } => {
                    point.has_target = !early.contains_key(&at) || !self.is_this(object);
                    self.is_declared_access(&point, at)
                }
                _ => self.is_declared_access(&point, at),
            };
            all.extend(is_join_point.then_some(point));
        }
        all
    }

    /// Returns false for `super.m()`, which is no join point in AspectJ.
    fn complete_call(&self, point: &mut JoinPoint<'_>, dispatch: Dispatch) -> bool {
        let is_new = point.member.name == "<init>";
        point.has_target = dispatch != Dispatch::Static && !is_new;
        dispatch != Dispatch::Special || is_new || point.member.owner == self.class.name
    }

    /// As opposed to a lambda, or to a reference that is only rebuilt after serialization.
    fn is_method_reference(&self, target: Member<'_>) -> bool {
        let own = self.class.method_index(target.name, target.descriptor);
        let is_lambda = target.owner == self.class.name
            && own.is_some_and(|own| self.class.methods[own].flags.any(Flags::SYNTHETIC));
        !is_lambda && self.method.name() != "$deserializeLambda$"
    }

    fn is_this(&self, object: Value) -> bool {
        object.object().map(|own| Roots::new(self.body).of(own)) == self.body.first_object()
    }

    /// AspectJ leaves out a field that the compiler added, and a final field that is set to a number.
    fn is_declared_access(&self, point: &JoinPoint<'_>, statement: usize) -> bool {
        let Member { owner, name, descriptor } = point.member;
        let Some((class, index)) = self.program.resolve_field(owner, name, Some(descriptor)) else {
            return true;
        };
        let flags = class.fields[index].flags;
        let previous = statement.checked_sub(1).map(|at| &self.body.statements[at].op);
        let (Op::Field { value, .. } | Op::Static { value, .. }) =
            self.body.statements[statement].op
        else {
            return true;
        };
        let is_constant = point.kind == Kind::Set
            && flags.any(Flags::FINAL)
            && matches!(previous, Some(&Op::Number { to, .. }) if to == value);
        !flags.any(Flags::SYNTHETIC) && !is_constant
    }
}
