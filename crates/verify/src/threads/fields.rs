//! What the inputs store in each field, and so which fields always name the same lock.

use super::code::{Code, Id, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use threadcheck_flow::ir::{Op, Symbol, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::class::Flags;
use threadcheck_reader::{NameId, descriptor};

/// Leads from one object to another. It is a field, a side of a lock, or a class's own object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Step(usize);

impl Step {
    pub(super) const READ: Self = Self(0);
    pub(super) const WRITE: Self = Self(1);

    pub(super) fn is_side(self) -> bool {
        self <= Self::WRITE
    }
}

/// One assignment to a field.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) method: Id,
    /// The object whose field it is. Null for a static field.
    pub(super) holder: Value,
    pub(super) value: Value,
    /// Whether it is made while the field's object, or its class, is initialised.
    pub(super) is_initial: bool,
}

#[derive(Default)]
pub(super) struct Field {
    pub(super) is_input: bool,
    pub(super) is_final: bool,
    /// Whether it keeps the value that its object or class was initialised with.
    pub(super) is_stable: bool,
    /// Whether `writes` are all that it gets, as opposed to those of a handle or of other code.
    pub(super) is_tracked: bool,
    /// Whether it is stable, and gets an object that was made for it alone.
    pub(super) is_unique: bool,
    /// The class that it is declared to hold.
    pub(super) class: Option<NameId>,
    /// The kind of all that it is given.
    pub(super) kind: Option<Kind>,
    pub(super) writes: Vec<Write>,
}

#[derive(Default)]
struct Steps {
    by_key: FxHashMap<NameId, Step>,
    by_symbol: FxHashMap<Symbol, Step>,
    fields: FxHashMap<Step, Rc<Field>>,
}

#[derive(Default)]
pub(super) struct Fields {
    /// The statements that assign to a field, by its name alone.
    writes: FxHashMap<NameId, Vec<(Id, usize)>>,
    /// The classes that look some field up by its name.
    reflective: FxHashSet<NameId>,
    steps: RefCell<Steps>,
}

impl Fields {
    pub(super) fn new(code: &Code<'_>) -> Self {
        let mut fields = Self::default();
        for (id, method) in code.methods.iter().enumerate() {
            if method.calls().any(|(_, call)| code.has_fact(call.method, Fact::FindsField)) {
                fields.reflective.insert(method.class.name);
            }
            for (at, op) in method.ops() {
                if let Op::Field { field, is_write: true, .. }
                | Op::Static { field, is_write: true, .. } = op
                {
                    fields.writes.entry(field.name).or_default().push((id, at));
                }
            }
        }
        fields
    }
}

impl Code<'_> {
    /// A step that always leads to the same object.
    pub(super) fn fixed_step(&self, key: NameId) -> Step {
        let mut steps = self.fields.steps.borrow_mut();
        let next = Step(steps.by_key.len() + 2);
        *steps.by_key.entry(key).or_insert(next)
    }

    /// The step from nothing to a `Class`.
    pub(super) fn class_step(&self, class: NameId) -> Step {
        let step = self.fixed_step(class);
        let field = || Rc::new(Field { is_stable: true, is_unique: true, ..Field::default() });
        self.fields.steps.borrow_mut().fields.entry(step).or_insert_with(field);
        step
    }

    pub(super) fn step(&self, symbol: Symbol) -> Step {
        if let Some(&known) = self.fields.steps.borrow().by_symbol.get(&symbol) {
            return known;
        }
        let unresolved = || {
            self.world.id(&format!(
                "{}.{}",
                self.world.name(symbol.owner),
                self.world.name(symbol.name)
            ))
        };
        let step =
            self.fixed_step(self.world.field(symbol).map_or_else(unresolved, |field| field.key));
        if !self.fields.steps.borrow().fields.contains_key(&step) {
            let field = Rc::new(self.read_field(symbol));
            self.fields.steps.borrow_mut().fields.insert(step, field);
        }
        self.fields.steps.borrow_mut().by_symbol.insert(symbol, step);
        step
    }

    pub(super) fn field(&self, step: Step) -> Rc<Field> {
        let fixed = || Rc::new(Field { is_stable: true, ..Field::default() });
        self.fields.steps.borrow().fields.get(&step).cloned().unwrap_or_else(fixed)
    }

    fn read_field(&self, symbol: Symbol) -> Field {
        let Some(declared) = self.world.field(symbol) else { return Field::default() };
        let is_final = declared.flags.any(Flags::FINAL);
        if !self.is_input(declared.owner) {
            return Field { is_final, is_stable: is_final, ..Field::default() };
        }
        let named = self.fields.writes.get(&symbol.name).into_iter().flatten();
        let writes: Vec<_> =
            named.filter_map(|&(method, at)| self.write_at(method, at, &declared)).collect();
        let is_tracked = is_final || !self.is_looked_up(symbol.name);
        let is_stable = is_tracked
            && !declared.flags.any(Flags::VOLATILE)
            && writes.iter().all(|write| write.is_initial);
        let made = |write: &Write| {
            self.made_at(write.method, self.methods[write.method].values().definition(write.value)?)
        };
        let kind = writes.first().and_then(made);
        let kind =
            kind.filter(|&kind| is_stable && writes.iter().all(|write| made(write) == Some(kind)));
        let is_stored_once = |write: &Write| {
            let method = &self.methods[write.method];
            let new = method.values().root(write.value).object();
            let is_new = |used| method.values().root(Value::Object(used)).object() == new;
            let lets_out = |op: &Op| match op {
                Op::Call(call) if self.world.name(call.method.name) == "<init>" => {
                    call.arguments.iter().skip(1).filter_map(|value| value.object()).any(is_new)
                }
                _ => op.uses().any(is_new),
            };
            method.ops().filter(|(_, op)| lets_out(op)).count() == 1
        };
        let is_unique = kind.is_some() && writes.iter().all(is_stored_once);
        let class = descriptor::class_of(self.world.name(symbol.descriptor))
            .map(|class| self.world.id(class));
        Field { is_input: true, class, is_final, is_stable, is_tracked, is_unique, kind, writes }
    }

    fn write_at(&self, id: Id, at: usize, declared: &threadcheck_flow::Field) -> Option<Write> {
        let method = &self.methods[id];
        let (field, holder, value, is_initial) = match method.body().statements[at].op {
            Op::Field { field, value, object, .. } => {
                let is_own = || method.values().parameter(method.body(), object) == Some(0);
                (field, object, value, method.is_named("<init>") && is_own())
            }
            Op::Static { field, value, .. } => {
                (field, Value::Null, value, method.is_named("<clinit>"))
            }
            _ => return None,
        };
        let is_initial = is_initial && method.class.name == declared.owner;
        (self.world.field(field)?.key == declared.key).then_some(Write {
            method: id,
            holder,
            value,
            is_initial,
        })
    }

    /// Whether the inputs may get a handle for a field.
    fn is_looked_up(&self, field: NameId) -> bool {
        let classes = self.fields.reflective.iter().filter_map(|&class| self.world.class(class));
        let mut statements = classes
            .flat_map(|class| class.bodies.iter().flatten())
            .flat_map(|body| &body.statements);
        let name = self.world.name(field);
        statements.any(|statement| matches!(&statement.op, Op::Constant { text: Some(text), .. } if **text == *name))
    }
}
