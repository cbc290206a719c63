//! Names for locks: where an object comes from, and the fields that lead to it.
//!
//! A path has only stable fields, so it names the same object for as long as its root does.

use super::code::{Code, Id, Kind};
use super::fields::Step;
use threadcheck_flow::ir::{Call, Dispatch, Op, Value, Var};
use threadcheck_flow::jdk::Fact;
use threadcheck_flow::synthetic;
use threadcheck_reader::{NameId, descriptor};

/// Fields, getters and constructors are followed this deep. Beyond, an object is a mere local value.
const MOST_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Root {
    /// The receiver, if there is one, is the first.
    Parameter(usize),
    /// The first step is a static field or a class.
    Static,
    /// Any other value of this method. What holds of it on every path cannot be about an earlier
    /// round of a loop, as the first round brings nothing about it.
    Local(Var),
    /// An object that this method has no name for.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Path {
    pub(super) root: Root,
    pub(super) steps: Vec<Step>,
}

impl Path {
    pub(super) fn new(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }

    pub(super) fn parameter(at: usize) -> Self {
        Self::new(Root::Parameter(at))
    }

    pub(super) fn with(&self, steps: &[Step]) -> Self {
        Self { root: self.root, steps: [&self.steps, steps].concat() }
    }

    /// The steps that lead here from `start`.
    pub(super) fn after(&self, start: &Self) -> Option<&[Step]> {
        let is_named = self.root == start.root && self.root != Root::Unknown;
        self.steps.strip_prefix(&start.steps[..]).filter(|_| is_named)
    }
}

impl Code<'_> {
    pub(super) fn class_path(&self, class: NameId) -> Path {
        Path { root: Root::Static, steps: vec![self.class_step(class)] }
    }

    pub(super) fn capture_step(&self, index: usize) -> Step {
        self.fixed_step(synthetic::capture(self.world, index))
    }

    /// Null and primitives have an unknown root.
    pub(super) fn path(&self, method: Id, value: Value) -> Path {
        self.path_within(method, value, MOST_DEPTH)
    }

    pub(super) fn paths(&self, method: Id, values: &[Value]) -> Vec<Path> {
        values.iter().map(|&value| self.path(method, value)).collect()
    }

    fn path_within(&self, id: Id, value: Value, depth: usize) -> Path {
        let (values, body) = (self.methods[id].values(), self.methods[id].body());
        let Some(root) = values.root(value).object() else { return Path::new(Root::Unknown) };
        let named = || match values.source(body, value) {
            Some(op) => self.path_of_result(id, op, depth.checked_sub(1)?),
            None => values.parameter(body, value).map(Path::parameter),
        };
        named().filter(|path| path.root != Root::Unknown).unwrap_or(Path::new(Root::Local(root)))
    }

    fn path_of_result(&self, id: Id, op: &Op, depth: usize) -> Option<Path> {
        let through = |start: Path, field| {
            let step = self.step(field);
            let field = self.field(step);
            let is_fixed = field.is_stable && field.writes.iter().all(|write| write.method != id);
            is_fixed.then(|| self.follow(id, start, &[step], depth))
        };
        match *op {
            Op::Field { object, field, .. } => through(self.path_within(id, object, depth), field),
            Op::Static { field, .. } => through(Path::new(Root::Static), field),
            Op::Capture { field, .. } => Some(Path::parameter(0).with(&[self.fixed_step(field)])),
            Op::ClassConstant { class, .. } => Some(self.class_path(class)),
            Op::Call(ref call) => {
                let result = self.result_of(call, depth)?;
                let Root::Parameter(at) = result.root else { return Some(result) };
                let argument = self.path_within(id, *call.arguments.get(at)?, depth);
                Some(self.follow(id, argument, &result.steps, depth))
            }
            _ => None,
        }
    }

    /// The result of a call, as its callee names it.
    fn result_of(&self, call: &Call, depth: usize) -> Option<Path> {
        if let Some(side) = self.side_given_by(call) {
            Some(Path::parameter(0).with(&[side]))
        } else if self.has_fact(call.method, Fact::ReturnsArgument) {
            Some(Path::parameter(0))
        } else {
            self.result_within(self.callees(call, None).exact()?, depth)
        }
    }

    pub(super) fn side_given_by(&self, call: &Call) -> Option<Step> {
        let sides = [(Fact::GivesReadSide, Step::READ), (Fact::GivesWriteSide, Step::WRITE)];
        sides.into_iter().find(|&(fact, _)| self.has_fact(call.method, fact)).map(|(_, side)| side)
    }

    /// What a getter returns.
    pub(super) fn result(&self, method: Id) -> Option<Path> {
        self.result_within(method, MOST_DEPTH)
    }

    fn result_within(&self, id: Id, depth: usize) -> Option<Path> {
        let method = &self.methods[id];
        if let Some(known) = method.result.get() {
            return known.clone();
        }
        let mut results = method.ops().filter_map(|(_, op)| match *op {
            Op::Return(Some(value)) => Some(self.path_within(id, value, depth)),
            _ => None,
        });
        let is_named = |path: &Path| matches!(path.root, Root::Parameter(_) | Root::Static);
        let result =
            results.next().filter(|first| is_named(first) && results.all(|other| other == *first));
        if result.is_some() || depth + 1 >= MOST_DEPTH {
            _ = method.result.set(result.clone());
        }
        result
    }

    /// A path of a callee's, as the caller names it.
    pub(super) fn in_caller(&self, caller: Id, path: &Path, arguments: &[Path]) -> Path {
        match path.root {
            Root::Static => path.clone(),
            Root::Parameter(at) if at < arguments.len() => {
                self.follow(caller, arguments[at].clone(), &path.steps, MOST_DEPTH)
            }
            _ => Path { root: Root::Unknown, steps: path.steps.clone() },
        }
    }

    fn follow(&self, method: Id, mut path: Path, steps: &[Step], depth: usize) -> Path {
        for &step in steps {
            let known = match path {
                Path { root: Root::Local(object), ref steps } if steps.is_empty() && depth > 0 => {
                    self.stored_in(method, object, step, depth - 1)
                        .or_else(|| self.shared_with_holder(method, object, step, depth - 1))
                }
                _ => None,
            };
            path = known.unwrap_or_else(|| path.with(&self.canonical(step)));
        }
        path
    }

    /// What a final field was given, if its object is made in this method.
    fn stored_in(&self, method: Id, new: Var, step: Step, depth: usize) -> Option<Path> {
        let (_, value) =
            self.contents(method, new).into_iter().find(|&(field, _)| field == step)?;
        Some(self.path_within(method, value, depth))
    }

    /// What a final field holds, if its object was read from a field that only ever gets objects
    /// which are made with something of their holder's, as in `this.part = new Part(this.lock)`.
    fn shared_with_holder(&self, id: Id, object: Var, step: Step, depth: usize) -> Option<Path> {
        let method = &self.methods[id];
        let Op::Field { object: holder, field, .. } =
            *method.values().source(method.body(), Value::Object(object))?
        else {
            return None;
        };
        // A clone has the parts of its original.
        if self.has_subtype_of(self.world.field(field)?.owner, "java/lang/Cloneable") {
            return None;
        }
        let field = Some(self.field(self.step(field))).filter(|field| field.is_tracked)?;
        let mut all = field.writes.iter().filter(|write| write.value != Value::Null).map(|write| {
            let new = self.methods[write.method].values().root(write.value).object()?;
            let stored = self.stored_in(write.method, new, step, depth)?;
            Some(stored.after(&self.path_within(write.method, write.holder, depth))?.to_vec())
        });
        let steps = all.next()??;
        let is_same = all.all(|other| other.as_ref() == Some(&steps));
        is_same.then(|| self.path_within(id, holder, depth).with(&steps))
    }

    /// The steps that a field stands for: one that holds `rw.readLock()` is that side of `rw`.
    pub(super) fn canonical(&self, step: Step) -> Vec<Step> {
        self.side_in(step).unwrap_or_else(|| vec![step])
    }

    fn side_in(&self, step: Step) -> Option<Vec<Step>> {
        let field = self.field(step);
        let ([write], true) = (&field.writes[..], field.is_final) else { return None };
        let method = &self.methods[write.method];
        let (values, body) = (method.values(), method.body());
        let Op::Call(call) = values.source(body, write.value)? else { return None };
        let (side, pair) = (self.side_given_by(call)?, values.root(call.arguments[0]));
        let is_static = method.is_named("<clinit>");
        let holder = method.ops().find_map(|(_, op)| match *op {
            Op::Field { object, field, value, .. } if !is_static => (values.root(value) == pair
                && values.parameter(body, object) == Some(0))
            .then_some(field),
            Op::Static { field, value, .. } if is_static => {
                (values.root(value) == pair).then_some(field)
            }
            _ => None,
        });
        // Without such a field, the two sides are two locks that have nothing to do with each other.
        let holder = self.step(holder?);
        self.field(holder).is_final.then(|| vec![holder, side])
    }

    /// The values that an object made in this method keeps in its final fields.
    pub(super) fn contents(&self, id: Id, new: Var) -> Vec<(Step, Value)> {
        let (values, body) = (self.methods[id].values(), self.methods[id].body());
        let constructor = values.constructor_call(new).map(|at| &body.statements[at].op);
        match constructor.or(values.source(body, Value::Object(new))) {
            Some(Op::Lambda(lambda)) => {
                let captured = lambda.captured.iter().enumerate();
                captured.map(|(index, &value)| (self.capture_step(index), value)).collect()
            }
            Some(Op::Call(call)) if constructor.is_some() => self.stored_by(call, MOST_DEPTH),
            _ => Vec::new(),
        }
    }

    /// The arguments that a constructor puts into final fields.
    fn stored_by(&self, call: &Call, depth: usize) -> Vec<(Step, Value)> {
        let Some(id) = self.callees(call, None).exact().filter(|_| depth > 0) else {
            return Vec::new();
        };
        let method = &self.methods[id];
        let (values, body) = (method.values(), method.body());
        let is_this = |value| values.parameter(body, value) == Some(0);
        let mut stored = Vec::new();
        for (_, op) in method.ops() {
            match *op {
                Op::Field { object, field, value, is_write: true } if is_this(object) => {
                    let step = self.step(field);
                    let field = self.field(step);
                    let here = field.writes.iter().filter(|write| write.method == id);
                    stored.extend((field.is_final && here.count() == 1).then_some((step, value)));
                }
                Op::Call(ref inner)
                    if inner.dispatch == Dispatch::Special
                        && self.world.name(inner.method.name) == "<init>"
                        && is_this(inner.arguments[0]) =>
                {
                    stored.extend(self.stored_by(inner, depth - 1))
                }
                _ => {}
            }
        }
        let argument = |(step, value)| match self.path_within(id, value, 1) {
            Path { root: Root::Parameter(at), steps } if steps.is_empty() => {
                Some((step, *call.arguments.get(at)?))
            }
            _ => None,
        };
        stored.into_iter().filter_map(argument).collect()
    }

    /// The kind of an object, where the method's own code or a field shows it.
    pub(super) fn kind(&self, method: Id, path: &Path) -> Option<Kind> {
        match (path.steps.last(), path.root) {
            (Some(&step), _) => self.field(step).kind,
            (None, Root::Local(new)) => {
                self.made_at(method, self.methods[method].values().definition(Value::Object(new))?)
            }
            _ => None,
        }
    }

    /// The class that the code declares a value to have, or a subclass.
    pub(super) fn declared_class(&self, id: Id, value: Value) -> Option<NameId> {
        let method = &self.methods[id];
        let (values, body) = (method.values(), method.body());
        let declared = match values.source(body, value) {
            Some(&Op::New { class, .. }) => return Some(class),
            Some(Op::Field { field, .. } | Op::Static { field, .. }) => {
                self.world.name(field.descriptor)
            }
            Some(Op::Call(call)) => descriptor::result(self.world.name(call.method.descriptor)),
            Some(_) => return None,
            None => {
                let mut parameters =
                    descriptor::parameters(self.world.name(method.symbol.descriptor));
                let hidden = body.parameters.len() - parameters.clone().count();
                match values.parameter(body, value)?.checked_sub(hidden) {
                    Some(at) => parameters.nth(at)?,
                    None => return Some(method.symbol.owner),
                }
            }
        };
        Some(self.world.id(descriptor::class_of(declared)?))
    }

    /// False only if releasing one of these locks is sure to leave the other as it is.
    pub(super) fn may_alias(&self, one: &Path, other: &Path) -> bool {
        let split = |path: &Path| {
            let side = path.steps.last().copied().filter(|step| step.is_side());
            (path.steps.iter().rev().copied().find(|step| !step.is_side()), side)
        };
        // A lock of the inputs' own may stand for another.
        let is_plain = |step| {
            let field = self.field(step);
            field.is_unique
                && matches!(field.kind, Some(Kind::Class(class)) if self.world.is_library(class))
        };
        match (split(one), split(other)) {
            ((_, Some(side)), (_, Some(other_side))) if side != other_side => false,
            ((Some(field), _), (Some(other_field), _)) => {
                field == other_field || !is_plain(field) || !is_plain(other_field)
            }
            _ => true,
        }
    }
}
