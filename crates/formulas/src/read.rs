//! Reads the annotations of `threadcheck.verify`, and reports every fault in their formulas.

use crate::catalog::{Abstract, Catalog, Contract, Field, Method, Module, Stated};
use crate::formula::{Form, Formula};
use crate::heap::{self, Heap};
use crate::meaning::{Place, Scope, Uses};
use crate::term::{Sort, Symbol, Term};
use std::cell::RefCell;
use std::collections::BTreeSet;
use threadcheck_flow::World;
use threadcheck_flow::ir::Op;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::scanner::Parsed;
use threadcheck_reader::{
    ClassSummary, Diagnostic, Diagnostics, Header, MemberSummary, Origin, parameter_names,
};

pub const PACKAGE: &str = "threadcheck/verify/";

/// The uses of one of our annotations, also those in its container.
fn ours<'a>(annotations: &'a [Annotation], name: &str) -> Vec<&'a Annotation> {
    let named = |annotation: &'a Annotation| match annotation
        .class
        .strip_prefix(PACKAGE)
        .and_then(|own| own.strip_prefix(name))
    {
        Some("") => vec![annotation],
        Some("$List") => annotation
            .get("value")
            .into_iter()
            .flat_map(Value::items)
            .filter_map(Value::as_annotation)
            .collect(),
        _ => Vec::new(),
    };
    annotations.iter().flat_map(named).collect()
}

fn texts<'a>(annotations: &'a [Annotation], name: &str) -> Vec<&'a str> {
    ours(annotations, name)
        .into_iter()
        .filter_map(|own| own.get("value"))
        .flat_map(Value::items)
        .filter_map(Value::as_str)
        .collect()
}

struct Reader<'r, 'p> {
    catalog: Catalog<'p>,
    diagnostics: &'r Diagnostics,
}

/// What these classes state, and the classes that they use. Faults go to `diagnostics`. After one,
/// the catalog is of no use.
pub fn catalog<'p>(
    world: &'p World<'p>,
    classes: &[&Header],
    diagnostics: &Diagnostics,
) -> Catalog<'p> {
    let program = world.program;
    let (modules, abstracts, contracts, exposed) = Default::default();
    let mut reader = Reader {
        catalog: Catalog { world, program, modules, abstracts, contracts, exposed },
        diagnostics,
    };
    let is_annotated = |name: &_| {
        program.header_outside_jdk(*name).is_some_and(|header| {
            header.annotations.iter().any(|&own| program.name(own).starts_with(PACKAGE))
        })
    };
    let inputs: Vec<_> = classes
        .iter()
        .filter(|header| !program.is_runtime_class(program.name(header.name)))
        .collect();
    let mut names: BTreeSet<_> = inputs
        .iter()
        .map(|header| header.name)
        .filter(is_annotated)
        .map(|name| program.name(name))
        .collect();
    if names.is_empty() {
        return reader.catalog;
    }
    let used = inputs.iter().flat_map(|header| header.uses.iter().chain(&header.supertypes));
    names.extend(used.filter(|name| is_annotated(name)).map(|&name| program.name(name)));
    let related =
        |class: &'p ClassSummary| reader.catalog.enclosing(class).chain(program.ancestors(class));
    let more: Vec<_> = names
        .iter()
        .filter_map(|name| program.class(name))
        .flat_map(related)
        .map(|class| class.name.as_str())
        .collect();
    names.extend(more.into_iter().filter(|name| is_annotated(&program.name_id(name))));
    let mut classes: Vec<_> = names.into_iter().filter_map(|name| program.class(name)).collect();
    classes.sort_by_key(|class| program.ancestors(class).len());
    let nested: BTreeSet<_> = inputs
        .iter()
        .map(|header| program.name(header.name))
        .filter(|name| name.contains('$'))
        .collect();
    classes.iter().for_each(|class| reader.read_class(class, &nested));
    classes.iter().for_each(|class| reader.read_members(class));
    if !diagnostics.has_errors() {
        reader.find_exposed();
        reader.check_modules();
        // Only now is it known whether collections count as private state.
        if reader.catalog.modules.iter().any(|module| module.reads_containers) {
            reader.find_exposed();
        }
    }
    if !diagnostics.has_errors() {
        reader.check_contracts(&classes);
    }
    reader.catalog
}

impl<'p> Reader<'_, 'p> {
    fn report(&self, error: Diagnostic, class: &ClassSummary, member: Option<&MemberSummary>) {
        let subject =
            member.map_or_else(|| binary_name(&class.name), |member| class.describe(member));
        self.diagnostics.report(error.at(class.location()).subject("in", subject));
    }

    fn checked<T>(
        &self,
        result: Parsed<T>,
        text: &str,
        class: &ClassSummary,
        member: Option<&MemberSummary>,
    ) -> Option<T> {
        result.map_err(|fault| self.report(fault.within(text), class, member)).ok()
    }

    fn formulas(
        &self,
        name: &str,
        class: &ClassSummary,
        member: Option<&MemberSummary>,
    ) -> Vec<Formula> {
        let all = texts(member.map_or(&class.annotations, |member| &member.annotations), name);
        all.into_iter()
            .filter_map(|text| self.checked(Formula::parse(text), text, class, member))
            .collect()
    }

    fn read_class(&mut self, class: &'p ClassSummary, nested: &BTreeSet<&str>) {
        let mut definitions = Vec::new();
        for (annotation, is_set, sort) in [
            ("AbstractSet", true, Sort::Bool),
            ("AbstractBoolean", false, Sort::Bool),
            ("AbstractInt", false, Sort::Int),
        ] {
            for text in texts(&class.annotations, annotation) {
                let Some((name, definition)) =
                    self.checked(Formula::definition(text), text, class, None)
                else {
                    continue;
                };
                let known = self.catalog.abstract_in(&class.name, &name);
                if known.is_some_and(|known| {
                    self.catalog.abstracts[known].owner == class.name
                        || self.catalog.modules.iter().any(|module| {
                            module.definitions.iter().any(|own| own.0 == known)
                                && self
                                    .catalog
                                    .program
                                    .is_subtype(&class.name, &module.class().name)
                        })
                }) {
                    self.report(
                        Diagnostic::error(format!("`{name}` is defined twice")),
                        class,
                        None,
                    );
                }
                definitions.extend(
                    definition.map(|definition| {
                        (known.unwrap_or(self.catalog.abstracts.len()), definition)
                    }),
                );
                if known.is_none() {
                    let is_per_instance = definitions
                        .last()
                        .is_none_or(|last| last.0 != self.catalog.abstracts.len());
                    self.catalog.abstracts.push(Abstract {
                        owner: class.name.clone(),
                        name,
                        element: is_set.then(|| descriptor::OBJECT.into()),
                        sort,
                        is_per_instance,
                    });
                }
            }
        }
        let stated = |formula| Stated { formula, is_per_instance: false };
        let invariants: Vec<_> =
            self.formulas("Invariant", class, None).into_iter().map(stated).collect();
        let is_assumed = ours(&class.annotations, "Lemma")
            .into_iter()
            .map(|lemma| lemma.get("assumed") == Some(&Value::Boolean(true)));
        let lemmas: Vec<_> =
            self.formulas("Lemma", class, None).into_iter().map(stated).zip(is_assumed).collect();
        let Some(plugin) = texts(&class.annotations, "Verified").pop() else {
            if !definitions.is_empty() || !invariants.is_empty() || !lemmas.is_empty() {
                self.report(
                    Diagnostic::error("only a module has definitions, invariants and lemmas")
                        .help("mark this class @Verified"),
                    class,
                    None,
                );
            }
            return;
        };
        let is_inside = |inner: &&'p ClassSummary| {
            self.catalog
                .enclosing(inner)
                .find(|outer| !ours(&outer.annotations, "Verified").is_empty())
                .is_some_and(|outer| outer.name == class.name)
        };
        let inner = nested
            .iter()
            .filter(|name| name.starts_with(&format!("{}$", class.name)))
            .filter_map(|name| self.catalog.program.class(name));
        let classes = [class]
            .into_iter()
            .chain(inner.filter(|inner| {
                is_inside(inner) && !inner.flags.any(Flags::ENUM | Flags::SYNTHETIC)
            }))
            .collect();
        self.catalog.modules.push(Module {
            plugin: plugin.into(),
            classes,
            definitions,
            invariants,
            lemmas,
            ..Module::default()
        });
    }

    fn read_members(&mut self, class: &'p ClassSummary) {
        for (index, method) in
            class.methods.iter().enumerate().filter(|(_, method)| method.bridges_to.is_none())
        {
            if method.annotations.iter().any(|annotation| annotation.class.starts_with(PACKAGE)) {
                let [requires, ensures, modifies] = ["Requires", "Ensures", "Modifies"]
                    .map(|name| self.formulas(name, class, Some(method)));
                let parameters = self
                    .catalog
                    .program
                    .inspect(&class.name, |file| parameter_names(file, &file.methods[index]))
                    .unwrap_or_default();
                self.catalog.contracts.insert(
                    Method(class, index).key(),
                    Contract { requires, ensures, modifies, parameters },
                );
            }
        }
        for member in class
            .fields
            .iter()
            .filter(|field| field.annotations.iter().any(|own| own.class.starts_with(PACKAGE)))
        {
            let (field, constraints) =
                (Field::new(class, member), self.formulas("FieldConstraint", class, Some(member)));
            let is_backbone = !ours(&member.annotations, "Backbone").is_empty();
            match self.catalog.modules.iter_mut().find(|module| module.has(&class.name)) {
                Some(module) if !field.is_static && descriptor::class_of(&field.descriptor).is_some_and(|target| !is_backbone || module.has(target)) => {
                    module.backbone.extend(is_backbone.then(|| field.clone()));
                    module.constraints.extend(constraints.into_iter().map(|constraint| (field.clone(), constraint)));
                }
                _ if class.origin != Origin::Input => {}
                _ => self.report(Diagnostic::error("@Backbone and @FieldConstraint are for a field that leads from one object of a module to another"), class, Some(member)),
            }
        }
    }

    /// A field that is not private still counts as the module's if only its package could write it, and does not.
    fn find_exposed(&mut self) {
        let catalog = &mut self.catalog;
        let (program, world, mut exposed) = (catalog.program, catalog.world, Vec::new());
        for class in catalog.modules.iter().flat_map(|module| &module.classes) {
            let is_open = |field: &&MemberSummary| {
                field.flags.any(Flags::PUBLIC | Flags::PROTECTED)
                    && (!field.flags.any(Flags::FINAL) || catalog.can_be_owned(field.descriptor()))
            };
            exposed
                .extend(class.fields.iter().filter(is_open).map(|field| Field::new(class, field)));
        }
        let uses_module = |name: &_| {
            catalog
                .lineage(program.name(*name))
                .iter()
                .any(|class| catalog.module_of(&class.name).is_some())
        };
        for (header, ..) in
            program.input_classes().filter(|(header, ..)| header.uses.iter().any(uses_module))
        {
            for statement in world
                .class(header.name)
                .iter()
                .flat_map(|class| class.bodies.iter().flatten())
                .flat_map(|body| &body.statements)
            {
                let (Op::Field { field, is_write, .. } | Op::Static { field, is_write, .. }) =
                    statement.op
                else {
                    continue;
                };
                let field = catalog
                    .field(world.name(field.owner), world.name(field.name))
                    .filter(|field| is_write || catalog.can_be_owned(&field.descriptor));
                exposed.extend(field.filter(|field| {
                    catalog
                        .module_of(&field.owner)
                        .is_some_and(|module| !module.has(world.name(header.name)))
                }));
            }
        }
        catalog.exposed.extend(exposed);
    }

    /// Finds out what is about one instance, which later formulas have to know.
    fn check_modules(&mut self) {
        let this = Symbol::new("this", 0, Sort::Ref).apply(Vec::new());
        // A definition can use another module's, so each round settles one more level.
        for round in (0..=self.catalog.modules.len().min(4)).rev() {
            for index in 0..self.catalog.modules.len() {
                let (module, silent) = (&self.catalog.modules[index], Diagnostics::default());
                let (heap, class) = (Heap::new(&self.catalog, module), module.class());
                let diagnostics = if round == 0 && class.origin == Origin::Input {
                    self.diagnostics
                } else {
                    &silent
                };
                let check = |formula: &Formula, evaluate: &dyn Fn(Scope<'_, '_>) -> Parsed<()>| {
                    let uses = RefCell::default();
                    if let Err(fault) = evaluate(Scope::private(&heap, Some(&this), false, &uses)) {
                        diagnostics.report(
                            fault
                                .within(&formula.text)
                                .at(class.location())
                                .subject("in", binary_name(&class.name)),
                        );
                    }
                    uses.into_inner()
                };
                let element = |formula: &Formula| match &formula.root.form {
                    Form::Comprehension(variable, _) => {
                        Scope::private(&heap, None, false, &RefCell::default())
                            .type_named(&variable.class, 0)
                            .ok()
                    }
                    _ => None,
                };
                let defined: Vec<_> = module
                    .definitions
                    .iter()
                    .map(|(number, formula)| {
                        let instance =
                            self.catalog.abstracts[*number].is_per_instance.then_some(&this);
                        (
                            *number,
                            element(formula),
                            check(formula, &|scope| {
                                scope
                                    .abstraction(usize::MAX, scope.heap, *number, instance)
                                    .map(drop)
                            }),
                        )
                    })
                    .collect();
                let formulas =
                    module.invariants.iter().chain(module.lemmas.iter().map(|lemma| &lemma.0));
                let stated: Vec<Uses> = formulas
                    .map(|own| {
                        check(&own.formula, &|scope| scope.formula(&own.formula.root).map(drop))
                    })
                    .collect();
                let constrained = module.constraints.iter().map(|(field, formula)| {
                    check(formula, &|scope| scope.constraint(field, &this, &formula.root).map(drop))
                });
                let shape: Vec<_> = constrained
                    .flat_map(|uses| uses.fields)
                    .chain(
                        module
                            .backbone
                            .iter()
                            .chain(module.constraints.iter().map(|own| &own.0))
                            .cloned(),
                    )
                    .collect();

                let all = defined.iter().map(|own| &own.2).chain(&stated);
                let reads_containers = all.clone().any(|uses| uses.containers);
                let reads_sizes = all.clone().any(|uses| uses.sizes);
                let sorted = |uses: Vec<&Uses>| {
                    Vec::from_iter(
                        uses.into_iter()
                            .flat_map(|uses| &uses.fields)
                            .chain(&shape)
                            .cloned()
                            .collect::<BTreeSet<_>>(),
                    )
                };
                let (mentioned, per_instance) = (
                    sorted(all.clone().collect()),
                    all.filter(|uses| uses.this).collect::<Vec<_>>(),
                );
                let per_instance =
                    if per_instance.is_empty() { Vec::new() } else { sorted(per_instance) };
                let module = &mut self.catalog.modules[index];
                (module.mentioned, module.per_instance) = (mentioned, per_instance);
                module.reads_containers = reads_containers;
                module.reads_sizes = reads_sizes;
                let formulas = module
                    .invariants
                    .iter_mut()
                    .chain(module.lemmas.iter_mut().map(|lemma| &mut lemma.0));
                formulas.zip(stated).for_each(|(own, uses)| own.is_per_instance = uses.this);
                for (number, element, uses) in defined {
                    let own = &mut self.catalog.abstracts[number];
                    own.is_per_instance |= uses.this;
                    if own.owner == class.name && own.element.is_some() {
                        own.element = element
                            .filter(|field| heap::sort(field) == Sort::Ref)
                            .or(own.element.take());
                    }
                }
            }
        }
    }

    fn check_contracts(&self, classes: &[&'p ClassSummary]) {
        for method in classes
            .iter()
            .flat_map(|class| (0..class.methods.len()).map(|index| Method(class, index)))
        {
            let Some(contract) = self.catalog.contracts.get(&method.key()) else { continue };
            let outside = Module::outside(method.0);
            let (heap, uses, member) = (
                Heap::new(
                    &self.catalog,
                    self.catalog.module_of(&method.0.name).unwrap_or(&outside),
                ),
                RefCell::default(),
                method.member(),
            );
            let any = |field: &str| Symbol::new("any", 0, heap::sort(field)).apply(Vec::new());
            let arguments: Vec<Term> = method.types().iter().map(|field| any(field)).collect();
            let result = any(descriptor::result(member.descriptor()));
            let scope = |place| {
                Scope::new(method.0, place, &heap, None, &uses).in_call(
                    method,
                    contract,
                    &arguments,
                    Some(&result).filter(|_| place == Place::Ensures),
                )
            };
            for (formulas, place) in
                [(&contract.requires, Place::Requires), (&contract.ensures, Place::Ensures)]
            {
                formulas.iter().for_each(|formula| {
                    _ = self.checked(
                        scope(place).formula(&formula.root),
                        &formula.text,
                        method.0,
                        Some(member),
                    )
                });
            }
            contract.modifies.iter().for_each(|formula| {
                _ = self.checked(
                    scope(Place::Requires).modified(&formula.root),
                    &formula.text,
                    method.0,
                    Some(member),
                )
            });
        }
    }
}
