//! Checks a formula's types, and gives its meaning as a term.

use crate::catalog::{Catalog, Container, Field};
use crate::formula::{Declared, Expression, Form};
use crate::heap::{self, Heap, Part};
use crate::term::{Kind, Role, Sort, Symbol, Term};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use threadcheck_reader::scanner::{Fault, Parsed};
use threadcheck_reader::{ClassSummary, descriptor, limits};

#[derive(Clone)]
pub enum Value {
    /// With its descriptor.
    Plain(Term, String),
    /// Whether `Term::hole(0)` is in it.
    Set(Term),
    Class(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Requires,
    Ensures,
    Private,
    Loop,
}

/// What a formula has turned out to use.
#[derive(Default)]
pub struct Uses {
    pub this: bool,
    pub fields: Vec<Field>,
    pub abstracts: Vec<usize>,
    /// Whether it reads what a collection holds, and whether it reads the size of one.
    pub containers: bool,
    pub sizes: bool,
}

#[derive(Clone)]
pub struct Scope<'s, 'h> {
    /// Where the formula is written.
    pub class: &'h ClassSummary,
    pub place: Place,
    pub heap: &'s Heap<'h>,
    /// The heap afterwards in `@Ensures`, and on entry in a loop.
    pub other: &'s Heap<'h>,
    pub names: Vec<(String, Value)>,
    /// The instance of the module whose method is verified.
    pub instance: Option<Term>,
    /// Whether quantifiers over nodes range over that instance's alone.
    pub is_per_instance: bool,
    pub uses: &'s RefCell<Uses>,
    /// The definitions that are being read.
    pub defining: Vec<usize>,
}

fn truth(term: Term) -> Value {
    Value::Plain(term, "Z".into())
}

fn number(term: Term) -> Value {
    Value::Plain(term, "J".into())
}

/// Java's `/`, which rounds towards zero, or its `%`.
pub fn divided(a: &Term, b: &Term, gives_rest: bool) -> Term {
    let zero = Term::int(0);
    let signed = |is_plain: &Term, value: &Term| is_plain.ite(value, &zero.minus(value));
    let [plain_a, plain_b] = [a, b].map(|value| zero.at_most(value));
    let quotient = signed(
        &plain_a.equals(&plain_b),
        &signed(&plain_a, a).compute(Kind::Divide, &signed(&plain_b, b)),
    );
    if !gives_rest {
        return quotient;
    }
    let rest = a.minus(&quotient.compute(Kind::Multiply, b));
    if b.as_int().is_some() {
        return rest;
    }
    // The same value, written so that a prover sees its bounds and a ring's cases without multiplying.
    let is_rest = |value: &Term| zero.at_most(value).and(&value.is_below(b));
    let bounded = is_rest(&rest).ite(&rest, &zero);
    let usual = is_rest(a).ite(a, &is_rest(&a.minus(b)).ite(&a.minus(b), &bounded));
    plain_a.and(&zero.is_below(b)).ite(&usual, &rest)
}

/// Whether an expression is an array as it is after the call: `a'`, `result`, or an element of one.
fn is_afterwards(array: &Expression) -> bool {
    match &array.form {
        Form::Name { of: None, name, is_primed } => *is_primed || name == "result",
        Form::Index(both) => is_afterwards(&both[0]),
        _ => false,
    }
}

impl Value {
    fn is_floating(&self) -> bool {
        matches!(self, Self::Plain(_, field) if field == "F" || field == "D")
    }

    fn describe(&self) -> &'static str {
        match self {
            Self::Plain(term, _) => ["a boolean", "a number", "an object"][term.sort as usize],
            Self::Set(_) => "a set",
            Self::Class(_) => "a class",
        }
    }

    pub fn mismatch(&self, at: &Expression, wanted: &str) -> Fault {
        Fault::new(at.offset, format!("expected {wanted}, and this is {}", self.describe()))
    }

    /// An object is a set of at most one element.
    fn into_set(self, at: &Expression) -> Parsed<Term> {
        match self {
            Self::Set(set) => Ok(set),
            Self::Plain(object, _) if object.sort == Sort::Ref => {
                Ok(Term::hole(0, Sort::Ref).equals(&object).and(&object.is_null().not()))
            }
            other => Err(other.mismatch(at, "a set")),
        }
    }

    fn into_term(self, at: &Expression, sort: Sort) -> Parsed<Term> {
        match self {
            Self::Plain(term, _) if term.sort == sort => Ok(term),
            other => Err(other.mismatch(at, ["a boolean", "a number", "an object"][sort as usize])),
        }
    }
}

impl<'s, 'h> Scope<'s, 'h> {
    pub fn new(
        class: &'h ClassSummary,
        place: Place,
        heap: &'s Heap<'h>,
        instance: Option<&Term>,
        uses: &'s RefCell<Uses>,
    ) -> Self {
        Self {
            class,
            place,
            heap,
            other: heap,
            names: Vec::new(),
            instance: instance.cloned(),
            is_per_instance: false,
            uses,
            defining: Vec::new(),
        }
    }

    pub fn with(mut self, name: &str, term: &Term, field: &str) -> Self {
        self.names.push((name.into(), Value::Plain(term.clone(), field.into())));
        self
    }

    pub fn formula(&self, expression: &Expression) -> Parsed<Term> {
        self.term(expression, Sort::Bool)
    }

    fn term(&self, expression: &Expression, sort: Sort) -> Parsed<Term> {
        self.value(expression)?.into_term(expression, sort)
    }

    fn set(&self, expression: &Expression) -> Parsed<Term> {
        self.value(expression)?.into_set(expression)
    }

    /// The objects or numbers of a type over which a variable ranges.
    pub fn ranges_over(&self, field: &str, variable: &Term) -> Term {
        let is_node = descriptor::class_of(field)
            .is_some_and(|class| self.is_per_instance && self.heap.module.is_node(class));
        match heap::range(field) {
            Some(range) => variable.is_within(range),
            None if is_node => {
                self.heap.is_a(field, variable).and(&self.heap.has(&Part::Nodes, variable))
            }
            None => self.heap.is_a(field, variable),
        }
    }

    /// The variable, where it ranges, and the body.
    fn bind(&self, declared: &Declared, body: &Expression) -> Parsed<[Term; 3]> {
        let field = self.type_named(&declared.class, declared.offset)?;
        if matches!(&*field, "Z" | "F" | "D" | "V") {
            return Err(Fault::new(declared.offset, "a variable is an object or an integer"));
        }
        let variable = Term::variable(heap::sort(&field));
        let body = self.clone().with(&declared.name, &variable, &field).formula(body)?;
        Ok([variable.clone(), self.ranges_over(&field, &variable), body])
    }

    pub fn value(&self, at: &Expression) -> Parsed<Value> {
        Ok(match &at.form {
            Form::Number(value) => number(Term::int(*value)),
            Form::Name { of, name, is_primed } => {
                self.named(at, of.as_deref(), name, *is_primed)?
            }
            Form::Index(both) => match self.value(&both[0])? {
                Value::Plain(array, field) if field.starts_with('[') => {
                    let is_later = self.place == Place::Ensures && is_afterwards(&both[0]);
                    let heap = if is_later { self.other } else { self.heap };
                    let index = self.term(&both[1], Sort::Int)?;
                    Value::Plain(
                        heap.read(&heap::elements(&field), &[array, index]),
                        field[1..].into(),
                    )
                }
                Value::Plain(list, field) if Container::of(&field) == Some(Container::List) => {
                    self.use_container(at)?;
                    let index = self.term(&both[1], Sort::Int)?;
                    Value::Plain(
                        self.heap.read(&Part::Elements('L'), &[list, index]),
                        descriptor::OBJECT.into(),
                    )
                }
                other => return Err(other.mismatch(&both[0], "an array")),
            },
            Form::Unary("!", inner) => truth(self.formula(inner)?.not()),
            Form::Unary("-", inner) => match self.value(inner)? {
                floating if floating.is_floating() => floating,
                value => number(Term::int(0).minus(&value.into_term(inner, Sort::Int)?)),
            },
            Form::Unary("old", inner) if self.place == Place::Loop => {
                Self { heap: self.other, ..self.clone() }.value(inner)?
            }
            Form::Unary("old", _) => {
                return Err(Fault::new(at.offset, "`old` is for Spec.invariant")
                    .help("in @Ensures, S is the set before and S' the set after"));
            }
            Form::Unary(..) => {
                return Err(Fault::new(
                    at.offset,
                    "`card` has to be compared with a number that is written out",
                ));
            }
            Form::Binary(operator, both) => self.binary(operator, both)?,
            Form::InstanceOf(object, class) => {
                let (object, field) =
                    (self.term(object, Sort::Ref)?, self.type_named(class, at.end - class.len())?);
                truth(
                    object.is_null().not().and(&Catalog::is_of(
                        descriptor::class_of(&field).unwrap_or(&field),
                        &object,
                    )),
                )
            }
            Form::Conditional(all) => {
                match (self.formula(&all[0])?, self.value(&all[1])?, self.value(&all[2])?) {
                    (_, floating, _) | (_, _, floating) if floating.is_floating() => floating,
                    (condition, Value::Plain(yes, field), Value::Plain(no, _))
                        if yes.sort == no.sort =>
                    {
                        Value::Plain(condition.ite(&yes, &no), field)
                    }
                    (condition, yes, no) => {
                        Value::Set(condition.ite(&yes.into_set(&all[1])?, &no.into_set(&all[2])?))
                    }
                }
            }
            Form::Quantified { is_universal, variable, body } => {
                let [own, range, body] = self.bind(variable, body)?;
                truth(if *is_universal {
                    own.for_all(&variable.name, &range.implies(&body))
                } else {
                    own.for_all(&variable.name, &range.and(&body).not()).not()
                })
            }
            Form::Listed(all) => Value::Set(Term::any(
                all.iter().map(|one| self.set(one)).collect::<Parsed<Vec<_>>>()?,
            )),
            Form::Comprehension(variable, body) => match self.bind(variable, body)? {
                [own, range, body] if own.sort == Sort::Ref => {
                    Value::Set(range.and(&body).with(own.free[0], &Term::hole(0, Sort::Ref)))
                }
                _ => return Err(Fault::new(variable.offset, "a set holds objects")),
            },
            Form::Reach(ends, fields) => truth(self.reach(ends, fields)?),
        })
    }

    pub fn use_container(&self, at: &Expression) -> Parsed<()> {
        self.uses.borrow_mut().containers = true;
        self.check_private(at, "what a collection holds")
    }

    /// A truth value that has nothing to do with any other, for each value of the bound variables.
    fn floating_comparison(&self) -> Term {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let variables = self.names.iter().filter_map(|(_, value)| match value {
            Value::Plain(term, _) if !term.is_closed() => Some(term.clone()),
            _ => None,
        });
        let symbol = Symbol::new("floating", COUNT.fetch_add(1, Relaxed), Sort::Bool);
        Symbol { role: Role::Vague(heap::FLOATING.into()), ..symbol }.apply(variables.collect())
    }

    fn reach(&self, ends: &[Expression; 2], fields: &[(usize, String)]) -> Parsed<Term> {
        self.check_private(&ends[0], "`reach`")?;
        let (from, class) = match self.value(&ends[0])? {
            Value::Plain(from, field) if from.sort == Sort::Ref => (from, field),
            other => return Err(other.mismatch(&ends[0], "an object")),
        };
        let step = |(offset, name): &(usize, String)| {
            let owners = descriptor::class_of(&class)
                .into_iter()
                .chain(self.heap.module.classes.iter().map(|class| class.name.as_str()));
            let found = owners
                .filter_map(|class| self.heap.catalog.field(class, name))
                .find(|field| !field.is_static && heap::sort(&field.descriptor) == Sort::Ref);
            let field = found.ok_or_else(|| {
                Fault::new(
                    *offset,
                    format!("there is no field `{name}` that leads from one object to another"),
                )
            })?;
            self.uses.borrow_mut().fields.push(field.clone());
            Ok(self.heap.step(&field))
        };
        Ok(from.reaches(
            &fields.iter().map(step).collect::<Parsed<Vec<_>>>()?,
            &self.term(&ends[1], Sort::Ref)?,
        ))
    }

    fn binary(&self, operator: &str, [left, right]: &[Expression; 2]) -> Parsed<Value> {
        match (&left.form, &right.form) {
            (Form::Unary("card", set), &Form::Number(count)) => {
                return self.counted(set, operator, (right.offset, count), false).map(truth);
            }
            (&Form::Number(count), Form::Unary("card", set)) => {
                return self.counted(set, operator, (left.offset, count), true).map(truth);
            }
            _ => {}
        }
        let (a, b) = (self.value(left)?, self.value(right)?);
        let sort =
            |value: &Value| if let Value::Plain(term, _) = value { Some(term.sort) } else { None };
        let terms = |sort| {
            Ok::<_, Fault>((a.clone().into_term(left, sort)?, b.clone().into_term(right, sort)?))
        };
        let sets = || Ok::<_, Fault>((a.clone().into_set(left)?, b.clone().into_set(right)?));
        Ok(match (operator, sort(&a), sort(&b)) {
            ("<=>" | "=>" | "||" | "&&", ..) => {
                let (a, b) = terms(Sort::Bool)?;
                truth(match operator {
                    "<=>" => a.equals(&b),
                    "=>" => a.implies(&b),
                    "||" => a.or(&b),
                    _ => a.and(&b),
                })
            }
            _ if a.is_floating() || b.is_floating() => {
                let (term, _) = terms(Sort::Int)?;
                let is_arithmetic = ["+", "-", "*", "/", "%"].contains(&operator);
                if is_arithmetic {
                    Value::Plain(term, "D".into())
                } else {
                    truth(self.floating_comparison())
                }
            }
            ("==" | "!=", own, other) => {
                let same = match own.filter(|&own| own != Sort::Ref || other.is_some()) {
                    Some(sort) => terms(sort).map(|(a, b)| a.equals(&b))?,
                    None => sets().map(|(a, b)| {
                        Term::every("element", |element| a.of(element).equals(&b.of(element)))
                    })?,
                };
                truth(if operator == "==" { same } else { same.not() })
            }
            ("in", ..) => {
                let member = a.clone().into_term(left, Sort::Ref)?;
                truth(
                    if let Value::Plain(object, field) = &b
                        && let Some(container) = Container::of(field)
                        && matches!(self.place, Place::Private | Place::Loop)
                    {
                        self.use_container(right)?;
                        self.heap.holds(container, object, &member)
                    } else {
                        b.clone().into_set(right)?.of(&member)
                    },
                )
            }
            ("sub", ..) => truth(sets().map(|(a, b)| {
                Term::every("element", |element| a.of(element).implies(&b.of(element)))
            })?),
            ("+" | "-" | "*", None | Some(Sort::Ref), _) => {
                let (a, b) = sets()?;
                Value::Set(match operator {
                    "+" => a.or(&b),
                    "-" => a.and(&b.not()),
                    _ => a.and(&b),
                })
            }
            _ => {
                let (a, b) = terms(Sort::Int)?;
                match operator {
                    "<" => truth(a.is_below(&b)),
                    ">" => truth(b.is_below(&a)),
                    "<=" => truth(a.at_most(&b)),
                    ">=" => truth(b.at_most(&a)),
                    "+" => number(a.plus(&b)),
                    "-" => number(a.minus(&b)),
                    "*" => number(a.compute(Kind::Multiply, &b)),
                    _ => number(divided(&a, &b, operator == "%")),
                }
            }
        })
    }

    fn counted(
        &self,
        set: &Expression,
        operator: &str,
        (offset, count): (usize, i128),
        is_reversed: bool,
    ) -> Parsed<Term> {
        let count = usize::try_from(count).ok().filter(|&count| count <= limits::CARDINALITY);
        let count = count.ok_or_else(|| {
            Fault::new(
                offset,
                format!("this passes the limit of {} for `card`", limits::CARDINALITY),
            )
        })?;
        let value = self.value(set)?;
        let members = value.clone().into_set(set)?;
        let at_least = |count| match (&value, count) {
            (Value::Plain(object, _), 1..) => object.is_null().not().and(&Term::bool(count == 1)),
            _ => Term::at_least(count, |member| members.of(member)),
        };
        let (enough, more) = (at_least(count), at_least(count + 1));
        Ok(match (operator, is_reversed) {
            ("==", _) => enough.and(&more.not()),
            ("!=", _) => enough.implies(&more),
            (">=", false) | ("<=", true) => enough,
            (">", false) | ("<", true) => more,
            ("<", false) | (">", true) => enough.not(),
            ("<=", false) | (">=", true) => more.not(),
            _ => return Err(Fault::new(set.offset, "`card` can only be compared")),
        })
    }
}

impl Heap<'_> {
    /// Whether a collection has this very object, or a map has it as a key.
    pub fn holds(&self, container: Container, collection: &Term, member: &Term) -> Term {
        if container != Container::List {
            return self.read(&Part::Members, &[collection.clone(), member.clone()]);
        }
        let index = Term::variable(Sort::Int);
        let is_there = Term::all([
            Term::int(0).at_most(&index),
            index.is_below(&self.has(&Part::Size, collection)),
            self.read(&Part::Elements('L'), &[collection.clone(), index.clone()]).equals(member),
        ]);
        index.for_all("index", &is_there.not()).not()
    }

    /// Where a field leads from `Term::hole(0)`: to null if that has no such field.
    pub fn step(&self, field: &Field) -> Term {
        let (function, from) =
            (self.function(&Part::Field(field.clone())), Term::hole(0, Sort::Ref));
        let is_closed = descriptor::class_of(&field.descriptor) == Some(&field.owner)
            && self.module.backbone.iter().all(|other| other.owner == field.owner);
        if is_closed {
            function
        } else {
            Catalog::is_of(&field.owner, &from).ite(&function, &Term::null())
        }
    }
}
