//! What the names in a formula stand for.

use crate::catalog::{Container, Field};
use crate::formula::{Expression, Form};
use crate::heap::{self, Heap, Part};
use crate::meaning::{Place, Scope, Value};
use crate::term::{Sort, Term};
use threadcheck_contracts::suggest;
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::scanner::{Fault, Parsed};

/// The nearest value that a `long` can have, as other modules take an abstract integer to be one.
fn within_long(number: &Term) -> Term {
    let [least, most] = [heap::LONG.0, heap::LONG.1].map(Term::int);
    least.at_most(number).ite(&number.at_most(&most).ite(number, &most), &least)
}

fn dotted(expression: &Expression) -> Option<String> {
    let Form::Name { of, name, is_primed: false } = &expression.form else { return None };
    of.as_ref().map_or(Some(name.clone()), |of| Some(format!("{}.{name}", dotted(of)?)))
}

impl<'h> Scope<'_, 'h> {
    pub fn check_private(&self, at: &Expression, what: &str) -> Parsed<()> {
        if matches!(self.place, Place::Private | Place::Loop) {
            return Ok(());
        }
        let help = "clients see no private state; define an @AbstractSet, @AbstractBoolean or @AbstractInt";
        Err(Fault::new(at.offset, format!("a public formula cannot use {what}")).help(help))
    }

    fn class_named(&self, name: &str) -> Option<String> {
        let (catalog, nested) = (self.heap.catalog, name.replace('.', "$"));
        let inner = catalog.enclosing(self.class).map(|outer| format!("{}${nested}", outer.name));
        let packages = [self.class.package(), "java/lang"]
            .map(|package| format!("{package}/{nested}").trim_start_matches('/').to_owned());
        // A class file has no imports, but it has the types of its members.
        let members =
            self.class.fields.iter().chain(&self.class.methods).map(|member| member.descriptor());
        let used = members
            .flat_map(|own| descriptor::parameters(own).chain([own, descriptor::result(own)]))
            .filter_map(|field| descriptor::class_of(field.trim_start_matches('[')));
        let owners = catalog.abstracts.iter().map(|own| own.owner.as_str());
        let (first, rest) = nested.split_at(nested.find('$').unwrap_or(nested.len()));
        let imported = used
            .chain(owners)
            .filter(|class| descriptor::simple_name(class) == first)
            .map(|class| format!("{class}{rest}"));
        let found =
            inner.chain(packages).chain(imported).find_map(|class| catalog.program.class(&class));
        found.or_else(|| catalog.program.class_named(name)).map(|class| class.name.clone())
    }

    /// A descriptor.
    pub fn type_named(&self, name: &str, offset: usize) -> Parsed<String> {
        let primitive =
            Some(descriptor::from_java_type(name)).filter(|field| !descriptor::is_reference(field));
        let found =
            primitive.or_else(|| self.class_named(name).map(|class| descriptor::of_class(&class)));
        found.ok_or_else(|| {
            Fault::new(offset, format!("the type `{name}` was not found"))
                .help("write its full name")
        })
    }

    fn local(&self, name: &str) -> Option<Value> {
        self.uses.borrow_mut().this |= name == "this";
        self.names.iter().rev().find(|own| own.0 == name).map(|own| own.1.clone())
    }

    /// The object whose member a name without a qualifier is.
    fn implicit(&self, at: &Expression, owner: &str) -> Parsed<Term> {
        let is_of = |field: &str| {
            descriptor::class_of(field)
                .is_some_and(|class| self.heap.catalog.program.is_subtype(class, owner))
        };
        match self.local("this") {
            Some(Value::Plain(this, field)) if is_of(&field) => Ok(this),
            _ => self
                .instance
                .clone()
                .filter(|_| self.place == Place::Private && self.heap.module.class().name == owner)
                .ok_or_else(|| {
                    Fault::new(
                        at.offset,
                        format!(
                            "this belongs to one {}, and there is no `this` here",
                            descriptor::simple_name(owner)
                        ),
                    )
                }),
        }
    }

    pub fn named(
        &self,
        at: &Expression,
        of: Option<&Expression>,
        name: &str,
        is_primed: bool,
    ) -> Parsed<Value> {
        let catalog = self.heap.catalog;
        if let Some((number, instance)) = self.abstract_named(at)? {
            if is_primed && self.place != Place::Ensures {
                return Err(Fault::new(at.end - 1, "only @Ensures has a state afterwards")
                    .help("in Spec.invariant, S is the set now and old(S) the set on entry"));
            }
            let instance = match instance {
                None if catalog.abstracts[number].is_per_instance => {
                    Some(self.implicit(at, &catalog.abstracts[number].owner).and_then(|this| {
                        if of.is_none() {
                            Ok(this)
                        } else {
                            Err(Fault::new(at.offset, format!("each object has its own `{name}`"))
                                .help(format!("name the object, as in `other.{name}`")))
                        }
                    })?)
                }
                instance => instance,
            };
            return self.abstraction(
                at.offset,
                if is_primed { self.other } else { self.heap },
                number,
                instance.as_ref(),
            );
        } else if is_primed {
            return match self.local(name).filter(|_| of.is_none() && self.place == Place::Ensures) {
                Some(Value::Plain(array, field)) if field.starts_with('[') => Ok(Value::Plain(array, field)),
                _ => Err(self.unknown(at, name).help(
                    "only an array parameter, or an @AbstractSet, @AbstractBoolean or @AbstractInt, can have a `'`",
                )),
            };
        }
        let Some(of) = of else {
            return match (
                name,
                self.local(name),
                catalog.enclosing(self.class).find_map(|class| catalog.field(&class.name, name)),
            ) {
                ("true" | "false", ..) => Ok(Value::Plain(Term::bool(name == "true"), "Z".into())),
                ("null", ..) => Ok(Value::Plain(Term::null(), OBJECT.into())),
                (_, Some(value), _) => Ok(value),
                (.., Some(field)) => self.read(
                    at,
                    (!field.is_static).then(|| self.implicit(at, &field.owner)).transpose()?,
                    field,
                ),
                _ => self.class_named(name).map(Value::Class).ok_or_else(|| self.unknown(at, name)),
            };
        };
        let whole = || dotted(at).and_then(|name| self.class_named(&name)).map(Value::Class);
        let missing = |class: &str| {
            Fault::new(
                at.end - name.len(),
                format!("{} has no field or abstract set `{name}`", descriptor::binary_name(class)),
            )
        };
        match self.value(of) {
            Ok(Value::Plain(array, field)) if field.starts_with('[') && name == "length" => {
                Ok(Value::Plain(heap::length(&array), "I".into()))
            }
            Ok(Value::Plain(collection, field))
                if Container::of(&field).is_some() && name == "size" =>
            {
                self.use_container(at)?;
                self.uses.borrow_mut().sizes = true;
                Ok(Value::Plain(self.heap.has(&Part::Size, &collection), "I".into()))
            }
            Ok(Value::Plain(object, field)) if object.sort == Sort::Ref => {
                let class = descriptor::class_of(&field).unwrap_or(&field);
                self.read(
                    at,
                    Some(object),
                    catalog.field(class, name).ok_or_else(|| missing(class))?,
                )
            }
            Ok(Value::Class(class)) => {
                match catalog.field(&class, name).filter(|field| field.is_static) {
                    Some(field) => self.read(at, None, field),
                    None => whole().ok_or_else(|| missing(&class)),
                }
            }
            Ok(other) => Err(other.mismatch(of, "an object")),
            Err(fault) => whole().ok_or(fault),
        }
    }

    fn unknown(&self, at: &Expression, name: &str) -> Fault {
        let sets = self
            .heap
            .catalog
            .abstracts
            .iter()
            .filter(|own| own.owner == self.class.name)
            .map(|own| own.name.as_str());
        let fields = self
            .class
            .fields
            .iter()
            .filter(|_| matches!(self.place, Place::Private | Place::Loop))
            .map(|field| field.name());
        let known: Vec<_> =
            self.names.iter().map(|own| own.0.as_str()).chain(sets).chain(fields).collect();
        let help = match name {
            "result" => "`result` is for the @Ensures of a method that returns a value".into(),
            _ if known.contains(&"") => {
                "compile with -g, which keeps the names of variables".into()
            }
            _ => suggest(name, known),
        };
        Fault::new(at.offset, format!("`{name}` is not known here")).help(help)
    }

    /// The abstract set or boolean that an expression names, with the object before its dot.
    pub fn abstract_named(&self, at: &Expression) -> Parsed<Option<(usize, Option<Term>)>> {
        let (catalog, Form::Name { of, name, is_primed }) = (self.heap.catalog, &at.form) else {
            return Ok(None);
        };
        // An abstract boolean may have the name of its field, which private formulas then mean.
        let in_class = |class: &str| {
            let is_field = matches!(self.place, Place::Private | Place::Loop)
                && self.heap.module.has(class)
                && catalog.field(class, name).is_some();
            catalog.abstract_in(class, name).filter(|_| !is_field)
        };
        Ok(
            match of
                .as_deref()
                .filter(|_| catalog.abstracts.iter().any(|own| own.name == *name))
                .map(|of| self.value(of))
                .transpose()?
            {
                Some(Value::Class(class)) => in_class(&class).map(|number| (number, None)),
                Some(Value::Plain(object, field)) => {
                    descriptor::class_of(&field).and_then(in_class).map(|number| {
                        (number, Some(object).filter(|_| catalog.abstracts[number].is_per_instance))
                    })
                }
                None if of.is_none()
                    && (*is_primed || self.names.iter().all(|own| own.0 != *name)) =>
                {
                    catalog
                        .enclosing(self.class)
                        .find_map(|class| in_class(&class.name))
                        .map(|number| (number, None))
                }
                _ => None,
            },
        )
    }

    fn read(&self, at: &Expression, object: Option<Term>, field: Field) -> Parsed<Value> {
        let catalog = self.heap.catalog;
        let constant = catalog
            .program
            .inspect(&field.owner, |file| file.constant_value(&field.name))
            .flatten();
        let term = match constant.filter(|_| field.is_static && field.is_final) {
            Some(value) if field.descriptor == "Z" => Term::bool(value != 0),
            Some(value) => Term::int(value),
            _ if matches!(&*field.descriptor, "F" | "D") => {
                return Err(Fault::new(at.offset, "a formula has no floating-point numbers"));
            }
            _ => {
                if !catalog.constants(&field.owner).contains(&field) {
                    self.check_private(at, &format!("the field `{}`", field.name))?;
                    self.uses.borrow_mut().fields.push(field.clone());
                }
                self.heap.read(&Part::Field(field.clone()), object.as_slice())
            }
        };
        Ok(Value::Plain(term, field.descriptor))
    }

    /// An abstract set or boolean. Only its own module sees the definition, and only for its instance.
    pub fn abstraction(
        &self,
        offset: usize,
        heap: &Heap<'h>,
        number: usize,
        instance: Option<&Term>,
    ) -> Parsed<Value> {
        let (own, module) = (&heap.catalog.abstracts[number], heap.module);
        self.uses.borrow_mut().abstracts.push(number);
        let holes: Vec<_> =
            instance.cloned().into_iter().chain([Term::hole(0, Sort::Ref)]).collect();
        let mut term = heap.read(&Part::Abstract(number), &holes);
        let is_ours = instance.map_or(Term::bool(true), |object| {
            self.instance.as_ref().map_or(Term::bool(false), |ours| ours.equals(object))
        });
        if let Some((_, definition)) = module
            .definitions
            .iter()
            .find(|definition| definition.0 == number && is_ours.as_bool() != Some(false))
        {
            if self.defining.contains(&number) {
                return Err(Fault::new(
                    offset,
                    format!("`{}` is defined through itself", own.name),
                ));
            }
            let mut scope =
                Scope::private(heap, self.instance.as_ref(), own.is_per_instance, self.uses);
            scope.defining = [&self.defining[..], &[number]].concat();
            let used_this = self.uses.borrow().this;
            let value = scope.value(&definition.root);
            // A formula that names some object's set is not for that about its own instance.
            if offset != usize::MAX {
                self.uses.borrow_mut().this = used_this;
            }
            let defined = match (value, &own.element) {
                (Ok(Value::Set(set)), Some(_)) => Ok(set),
                (Ok(Value::Plain(holds, _)), None)
                    if holds.sort == own.sort && own.sort == Sort::Bool =>
                {
                    Ok(holds)
                }
                (Ok(Value::Plain(number, field)), None)
                    if number.sort == own.sort && !matches!(&*field, "F" | "D") =>
                {
                    Ok(within_long(&number))
                }
                (Ok(other), Some(_)) => Err(other.mismatch(&definition.root, "a set")),
                (Ok(other), None) if own.sort == Sort::Int => {
                    Err(other.mismatch(&definition.root, "an integer"))
                }
                (Ok(other), None) => Err(other.mismatch(&definition.root, "a boolean")),
                (Err(fault), _) => Err(fault),
            };
            // The fault is in another text, and is reported with that.
            term = is_ours.ite(
                &defined.map_err(|fault| {
                    if offset == usize::MAX { fault } else { Fault { offset, ..fault } }
                })?,
                &term,
            );
        }
        Ok(if own.element.is_some() {
            Value::Set(term)
        } else {
            Value::Plain(term, if own.sort == Sort::Int { "J" } else { "Z" }.into())
        })
    }
}

impl<'s, 'h> Scope<'s, 'h> {
    /// For the module's definitions and invariants.
    pub fn private(
        heap: &'s Heap<'h>,
        instance: Option<&Term>,
        is_per_instance: bool,
        uses: &'s std::cell::RefCell<super::meaning::Uses>,
    ) -> Self {
        let class = heap.module.class();
        let scope =
            Self { is_per_instance, ..Self::new(class, Place::Private, heap, instance, uses) };
        instance
            .into_iter()
            .fold(scope, |scope, this| scope.with("this", this, &descriptor::of_class(&class.name)))
    }
}
