//! Where the values of one method come from.

use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::ir::{Body, Dispatch, Number, Op, Value, Var};
use threadcheck_flow::{Definition, Roots};

pub(crate) struct Values {
    roots: Roots,
    /// The statement that defines each primitive.
    defined: FxHashMap<Value, usize>,
    /// For a primitive where paths meet, the one value that they all bring.
    copied_from: FxHashMap<Value, Value>,
    /// For a new object, the statement that calls its constructor.
    constructed: FxHashMap<Var, usize>,
}

impl Values {
    pub(crate) fn new(body: &Body) -> Self {
        let (defined, copied_from, constructed) = Default::default();
        let mut values = Self { roots: Roots::new(body), defined, copied_from, constructed };
        for (at, statement) in body.statements.iter().enumerate() {
            if let Some(result @ Value::Primitive(..)) = statement.op.result() {
                values.defined.insert(result, at);
            }
            if let Op::Call(call) = &statement.op
                && call.dispatch == Dispatch::Special
                && let Some(Value::Object(new)) =
                    call.arguments.first().map(|&own| values.root(own))
                && matches!(values.source(body, Value::Object(new)), Some(Op::New { .. }))
            {
                values.constructed.entry(new).or_insert(at);
            }
        }
        let mut sources = FxHashMap::<Value, Vec<Value>>::default();
        body.primitive_copies
            .iter()
            .for_each(|&(from, to)| sources.entry(to).or_default().push(from));
        let mut joins = Vec::from_iter(sources);
        joins.sort_unstable();
        loop {
            let open = joins.len();
            joins.retain(|(join, sources)| {
                let mut others =
                    sources.iter().map(|&from| values.root(from)).filter(|from| from != join);
                let only = others.next().filter(|&first| others.all(|other| other == first));
                values.copied_from.extend(only.map(|only| (*join, only)));
                only.is_none()
            });
            if joins.len() == open {
                return values;
            }
        }
    }

    /// The value of which this one is a copy.
    pub(crate) fn root(&self, mut value: Value) -> Value {
        while let Some(&from) = self.copied_from.get(&value) {
            value = from;
        }
        value.object().map_or(value, |object| Value::Object(self.roots.of(object)))
    }

    /// The statement that computes a value.
    pub(crate) fn definition(&self, value: Value) -> Option<usize> {
        match self.root(value) {
            Value::Object(root) => match self.roots.definition(root)? {
                Definition::Statement(at) => Some(at),
                _ => None,
            },
            root => self.defined.get(&root).copied(),
        }
    }

    pub(crate) fn source<'b>(&self, body: &'b Body, value: Value) -> Option<&'b Op> {
        Some(&body.statements[self.definition(value)?].op)
    }

    pub(crate) fn parameter(&self, body: &Body, value: Value) -> Option<usize> {
        let root = self.root(value);
        body.parameters.iter().position(|&parameter| parameter == root)
    }

    /// Whether a value of an instance method is computed from a parameter, or depends on a branch.
    pub(crate) fn depends_on_argument(&self, body: &Body, value: Value) -> bool {
        let mut pending = vec![value];
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            if value == Value::Null || !seen.insert(value) {
                continue;
            }
            match self.source(body, value) {
                None if self.parameter(body, value) == Some(0) => {}
                None => return true,
                Some(Op::Call(call) | Op::Dynamic(call)) => pending.extend(&call.arguments),
                Some(&Op::Binary { left, right, .. }) => pending.extend([left, right]),
                Some(&(Op::Convert { from, .. } | Op::Negate { from, .. })) => pending.push(from),
                Some(&Op::Length { array, .. }) => pending.push(array),
                Some(op) => pending.extend(op.uses().map(Value::Object)),
            }
        }
        false
    }

    pub(crate) fn constant(&self, body: &Body, value: Value) -> Option<i64> {
        match *self.source(body, value)? {
            Op::Number { number: Number::Int(number), .. } => Some(number.into()),
            Op::Number { number: Number::Long(number), .. } => Some(number),
            _ => None,
        }
    }

    /// The value that is zero exactly when this one is. A stamp is tested by comparing it with zero.
    pub(crate) fn tested(&self, body: &Body, value: Value) -> Value {
        match self.source(body, value) {
            Some(&Op::Compare { left, right, .. }) if self.constant(body, right) == Some(0) => {
                self.root(left)
            }
            _ => self.root(value),
        }
    }

    pub(crate) fn constructor_call(&self, new: Var) -> Option<usize> {
        self.constructed.get(&new).copied()
    }
}
