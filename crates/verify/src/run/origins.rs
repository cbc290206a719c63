//! The exact classes of objects, where the code that makes them shows those.

use super::effects::Effects;
use crate::values::Values;
use std::rc::Rc;
use threadcheck_flow::ir::{Body, Op, Symbol, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_formulas::catalog::{Field, Method};
use threadcheck_reader::Origin;

impl<'p> Effects<'p> {
    fn field(&self, symbol: Symbol) -> Option<Field> {
        let world = self.catalog.world;
        self.catalog.field(world.name(symbol.owner), world.name(symbol.name))
    }

    /// The class of every object that a field is given. That of an array is its descriptor.
    pub(super) fn class_in(&self, field: &Field) -> Option<Rc<str>> {
        if let Some(known) = self.field_classes.borrow().get(field) {
            return known.clone();
        }
        let found = self.find_class_in(field);
        self.field_classes.borrow_mut().insert(field.clone(), found.clone());
        found
    }

    fn find_class_in(&self, field: &Field) -> Option<Rc<str>> {
        let catalog = self.catalog;
        let owner = catalog
            .lineage(&field.owner)
            .into_iter()
            .next()
            .filter(|class| class.origin == Origin::Input)?;
        let writers = match catalog.module_of(&field.owner) {
            _ if field.is_final => vec![owner],
            Some(module) if !catalog.exposed.contains(field) => module.classes.clone(),
            _ => return None,
        };
        let is_it = |symbol| self.field(symbol).as_ref() == Some(field);
        let methods = writers
            .into_iter()
            .flat_map(|class| (0..class.methods.len()).map(move |at| Method(class, at)));
        let mut classes = Vec::new();
        for body in methods.filter_map(|method| self.body(method)) {
            let values = std::cell::LazyCell::new(|| Values::new(body));
            for statement in &body.statements {
                if let Op::Field { field, value, is_write: true, .. }
                | Op::Static { field, value, is_write: true } = statement.op
                    && value != Value::Null
                    && is_it(field)
                {
                    match *self.original(body, &values, value)? {
                        Op::New { class, .. } => classes.push(class),
                        Op::Field { field, .. } | Op::Static { field, .. } if is_it(field) => {}
                        _ => return None,
                    }
                }
            }
        }
        classes.dedup();
        if let [only] = classes[..] { Some(catalog.world.name(only).into()) } else { None }
    }

    /// Whether a static field gets a value outside its class's initialiser.
    pub(super) fn is_assigned_later(&self, field: &Field) -> bool {
        let assigns = |op: &Op| matches!(*op, Op::Static { field: own, is_write: true, .. } if self.field(own).as_ref() == Some(field));
        let classes =
            self.catalog.module_of(&field.owner).into_iter().flat_map(|module| &module.classes);
        let methods =
            classes.flat_map(|&class| (0..class.methods.len()).map(move |at| Method(class, at)));
        let is_first = |method: &Method<'p>| {
            method.member().name() == "<clinit>"
                && self
                    .catalog
                    .module_of(&field.owner)
                    .is_some_and(|module| module.class().name == method.0.name)
        };
        let mut bodies =
            methods.filter(|method| !is_first(method)).filter_map(|method| self.body(method));
        bodies.any(|body| body.statements.iter().any(|statement| assigns(&statement.op)))
    }

    /// The statement that gives a value, or the array of which it is a copy.
    fn original<'b>(&self, body: &'b Body, values: &Values, mut value: Value) -> Option<&'b Op> {
        loop {
            match values.source(body, value)? {
                Op::Call(call) if self.catalog.world.has_fact(call.method, Fact::CopyOf) => {
                    value = call.arguments[0]
                }
                op => return Some(op),
            }
        }
    }

    pub(super) fn class_of_value(
        &self,
        body: &Body,
        values: &Values,
        value: Value,
    ) -> Option<Rc<str>> {
        match *self.original(body, values, value)? {
            Op::New { class, .. } => Some(self.catalog.world.name(class).into()),
            Op::Field { field, .. } | Op::Static { field, .. } => {
                self.class_in(&self.field(field)?)
            }
            _ => None,
        }
    }
}
