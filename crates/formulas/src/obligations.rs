//! A module's invariants, written and implied, and the frame of a contract, as terms.

use crate::catalog::{Container, Contract, Field, Method};
use crate::formula::{Expression, Form};
use crate::heap::{Heap, Part};
use crate::meaning::{Place, Scope, Value};
use crate::term::{Sort, Term};
use std::cell::RefCell;
use threadcheck_reader::descriptor::{self, simple_name};
use threadcheck_reader::scanner::{Fault, Parsed};

/// An abstract set or boolean that may change, for one object or for all.
pub type Modified = (usize, Option<Term>);

#[derive(Clone)]
pub struct Clause {
    /// As the user wrote it, or in words.
    pub text: String,
    pub term: Term,
}

pub const FOREST: &str = "the @Backbone fields form no cycle";
pub const UNSHARED: &str = "no two @Backbone fields lead to one object";

impl<'h> Scope<'_, 'h> {
    pub fn in_call(
        mut self,
        method: Method<'_>,
        contract: &Contract,
        arguments: &[Term],
        result: Option<&Term>,
    ) -> Self {
        let receiver = (!method.member().is_static()).then_some("this");
        let names = receiver
            .into_iter()
            .chain(contract.parameters.iter().map(|name| name.as_deref().unwrap_or_default()));
        for ((name, field), argument) in names.zip(method.types()).zip(arguments) {
            self = self.with(name, argument, &field);
        }
        let field = descriptor::result(method.member().descriptor());
        result
            .filter(|_| field != "V")
            .into_iter()
            .fold(self, |scope, result| scope.with("result", result, field))
    }

    pub fn modified(&self, at: &Expression) -> Parsed<Modified> {
        let (number, instance) = self.abstract_named(at)?.ok_or_else(|| {
            self.value(at).err().unwrap_or_else(|| {
                Fault::new(at.offset, "@Modifies lists abstract sets, booleans and integers")
            })
        })?;
        let is_own = matches!(at.form, Form::Name { of: None, .. })
            && self.heap.catalog.abstracts[number].is_per_instance;
        let this = self.names.iter().find_map(|(name, value)| match value {
            Value::Plain(this, _) if name == "this" && is_own => Some(this.clone()),
            _ => None,
        });
        Ok((number, instance.or(this)))
    }

    pub fn constraint(&self, field: &Field, node: &Term, formula: &Expression) -> Parsed<Term> {
        let class = self.heap.catalog.program.class(&field.owner).unwrap_or(self.class);
        let target = self.heap.has(&Part::Field(field.clone()), node);
        let scope = Self { class, names: Vec::new(), ..self.clone() };
        scope
            .with("this", node, &descriptor::of_class(&field.owner))
            .with("target", &target, &field.descriptor)
            .formula(formula)
    }
}

impl Heap<'_> {
    /// The fields that hold private state which formulas depend on.
    pub fn private_fields(&self) -> impl Iterator<Item = &Field> {
        let is_ours = |field: &&Field| {
            self.owns(field)
                && (field.is_static
                    || field.owner == self.module.class().name && self.module.is_per_instance())
        };
        self.module.mentioned.iter().filter(is_ours).filter(|field| {
            self.catalog.can_be_owned(&field.descriptor)
                && (self.module.reads_containers || Container::of(&field.descriptor).is_none())
                && !descriptor::class_of(&field.descriptor)
                    .is_some_and(|class| self.module.has(class))
        })
    }

    /// Without an instance, only those about the class.
    pub fn invariants(&self, instance: Option<&Term>) -> Parsed<Vec<Clause>> {
        let (uses, module, mut all) = (RefCell::default(), self.module, Vec::new());
        let value = |field: &Field| {
            (field.is_static || instance.is_some())
                .then(|| self.read(&Part::Field(field.clone()), instance.cloned().as_slice()))
        };
        for (field, held) in self.private_fields().filter_map(|field| Some((field, value(field)?)))
        {
            let statics = self
                .private_fields()
                .filter(|other| other.is_static && !field.is_static)
                .filter_map(value);
            let is_alone = Term::all(statics.map(|other| other.equals(&held).not()))
                .and(&self.has(&Part::Private, &held));
            all.push(Clause {
                text: format!("no other code has what `{}` holds", field.name),
                term: held.is_null().or(&is_alone),
            });
        }
        let scope = Scope::private(self, instance, module.is_per_instance(), &uses);
        if instance.is_some() || !module.is_per_instance() {
            all.extend(self.shape(&scope)?);
        }
        for stated in
            module.invariants.iter().filter(|own| instance.is_some() || !own.is_per_instance)
        {
            for (text, clause) in stated.formula.clauses() {
                all.push(Clause {
                    text: format!("`{text}`"),
                    term: Scope { is_per_instance: stated.is_per_instance, ..scope.clone() }
                        .formula(clause)?,
                });
            }
        }
        Ok(all)
    }

    fn shape(&self, scope: &Scope<'_, '_>) -> Parsed<Vec<Clause>> {
        let (module, mut all) = (self.module, Vec::new());
        let has = |field: &Field, node: &Term| {
            scope.ranges_over(&descriptor::of_class(&field.owner), node)
        };
        let target = |field: &Field, node: &Term| self.has(&Part::Field(field.clone()), node);
        for field in module.per_instance.iter().filter(|field| {
            descriptor::class_of(&field.descriptor).is_some_and(|class| module.is_node(class))
        }) {
            let is_ours = |node: &Term| {
                target(field, node).is_null().or(&self.has(&Part::Nodes, &target(field, node)))
            };
            let term = match &scope.instance {
                Some(this) if field.owner == module.class().name && !field.is_static => {
                    is_ours(this)
                }
                _ if module.is_node(&field.owner) && !field.is_static => {
                    Term::every("node", |node| has(field, node).implies(&is_ours(node)))
                }
                _ => continue,
            };
            all.push(Clause {
                text: format!("`{}` leads to no other instance's node", field.name),
                term,
            });
        }
        let steps: Vec<_> = module.backbone.iter().map(|field| self.step(field)).collect();
        for (at, field) in module.backbone.iter().enumerate() {
            let term = Term::every("node", |node| {
                has(field, node).implies(&target(field, node).reaches(&steps, node).not())
            });
            all.push(Clause { text: FOREST.into(), term });
            for other in &module.backbone[..=at] {
                let shares = |a: &Term, b: &Term| {
                    Term::all([
                        has(field, a),
                        has(other, b),
                        target(field, a).is_null().not(),
                        target(field, a).equals(&target(other, b)),
                    ])
                };
                let term = Term::every("node", |a| {
                    Term::every("other", |b| {
                        shares(a, b).implies(&a.equals(b).and(&Term::bool(field == other)))
                    })
                });
                all.push(Clause { text: UNSHARED.into(), term });
            }
        }
        for (field, formula) in &module.constraints {
            let node = Term::variable(Sort::Ref);
            let term = node.for_all(
                "this",
                &has(field, &node).implies(&scope.constraint(field, &node, &formula.root)?),
            );
            all.push(Clause {
                text: format!("the constraint `{}` of `{}`", formula.text, field.name),
                term,
            });
        }
        Ok(all)
    }

    /// Says that each abstract set and boolean is as it was in `old`, unless it is listed.
    pub fn frame(
        &self,
        old: &Self,
        instance: Option<&Term>,
        listed: &[Modified],
    ) -> Parsed<Vec<Clause>> {
        let (uses, mut all) = (RefCell::default(), Vec::new());
        let scope = Scope::new(self.module.class(), Place::Private, self, instance, &uses);
        for (number, own) in self
            .catalog
            .abstracts
            .iter()
            .enumerate()
            .filter(|&(number, _)| !listed.contains(&(number, None)))
        {
            let is_same = |object: Option<&Term>| {
                let [before, after] =
                    [old, self].map(|heap| match scope.abstraction(0, heap, number, object)? {
                        Value::Set(term) | Value::Plain(term, _) => Ok(term),
                        Value::Class(_) => Ok(Term::bool(true)),
                    });
                let (before, after) = (before?, after?);
                let is_listed = listed
                    .iter()
                    .filter(|own| own.0 == number)
                    .filter_map(|own| Some(own.1.as_ref()?.equals(object?)));
                Ok::<_, Fault>(Term::any(is_listed).or(&Term::every("element", |element| {
                    before.of(element).equals(&after.of(element))
                })))
            };
            let term = if own.is_per_instance {
                let (other, ours) = (
                    Term::variable(Sort::Ref),
                    instance.filter(|_| self.module.definitions.iter().any(|own| own.0 == number)),
                );
                let is_seen = Term::all([
                    old.is_a(&descriptor::of_class(&own.owner), &other),
                    old.has(&Part::Private, &other).not(),
                ]);
                let opaque = |heap: &Self| {
                    heap.read(&Part::Abstract(number), &[other.clone(), Term::hole(0, Sort::Ref)])
                };
                let is_listed = Term::any(
                    listed
                        .iter()
                        .filter(|own| own.0 == number)
                        .filter_map(|own| own.1.as_ref())
                        .chain(ours)
                        .map(|object| object.equals(&other)),
                );
                let stays = Term::every("element", |element| {
                    opaque(old).of(element).equals(&opaque(self).of(element))
                });
                other
                    .for_all("object", &is_seen.implies(&is_listed.or(&stays)))
                    .and(&ours.map_or(Ok(Term::bool(true)), |this| is_same(Some(this)))?)
            } else {
                is_same(None)?
            };
            let prefix = if own.owner == self.module.class().name {
                String::new()
            } else {
                format!("{}.", simple_name(&own.owner))
            };
            all.push(Clause { text: format!("`{prefix}{}`", own.name), term });
        }
        Ok(all)
    }
}
