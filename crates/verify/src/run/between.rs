//! Between a module's calls: its lemmas hold, and other code changes nothing that its formulas read.

use super::state::{State, Step, Stop, Walker};
use std::cell::RefCell;
use threadcheck_formulas::catalog::{Catalog, Field, Method};
use threadcheck_formulas::formula::Formula;
use threadcheck_formulas::heap::{self, Extent, Part};
use threadcheck_formulas::meaning::{Place, Scope, Value};
use threadcheck_formulas::obligations::Clause;
use threadcheck_formulas::term::{Role, Sort, Term, within};
use threadcheck_reader::descriptor::{self, binary_name, simple_name};
use threadcheck_reader::resolve::Resolver;

/// Forgets a part of the heap, but for the objects of which `is_kept` holds.
fn forget_except(state: &mut State<'_>, part: Part, is_kept: &Term) {
    let old = state.heap.function(&part);
    let stamp = state.next_stamp();
    state.heap.forget(Extent::Part(part.clone(), None), stamp);
    let function = is_kept.ite(&old, &state.heap.function(&part));
    state.heap.define(part, None, function);
}

impl<'p> Walker<'_, 'p> {
    pub(super) fn check_between(&mut self, state: &mut State<'p>) -> Step {
        let this = state
            .heap
            .symbol("this", 0, &descriptor::of_class(&self.module.class().name))
            .apply(Vec::new());
        state.assume(&this.is_null().not())?;
        self.instance = Some(this.clone());
        self.on_entry = self.legend(&state.heap, Vec::new(), Some(&this))?.into();
        state.take_invariants(Some(&this), true)?;
        // A lemma about the class holds also where there is no instance.
        let mut alone = State { assumed: Vec::new(), forests: Vec::new(), ..state.clone() };
        alone.take_invariants(None, true)?;
        for ((Clause { text, term }, is_assumed), (stated, _)) in
            self.lemmas(&state.heap, Some(&this))?.into_iter().zip(&self.module.lemmas)
        {
            match is_assumed {
                true => {
                    _ = self.assumptions.insert(format!("the lemma {text} of {}", self.subject))
                }
                false => self.note(
                    if stated.is_per_instance { state } else { &alone },
                    "lemma",
                    format!("the lemma holds: {text}"),
                    term.clone(),
                    None,
                ),
            }
            if !stated.is_per_instance {
                alone.assume(&term)?;
            }
            state.assume(&term)?;
        }
        for field in self.module.mentioned.iter().filter(|field| field.is_static && field.is_final)
        {
            if !self.module.has(&field.owner) && self.may_be_initialised_late(&field.owner) {
                let claim = format!("`{}` has its value before the module runs", field.name);
                let why =
                    format!("the initialiser of {} may call the module", binary_name(&field.owner));
                self.note(state, "escape", claim, Term::bool(false), Some(why));
            }
        }
        let mut undisturbed = state.clone();
        let (before, mut causes) = (state.heap.clone(), Vec::new());
        self.forget_foreign(state);
        let is_foreign =
            |number: &usize| self.module.definitions.iter().all(|own| own.0 != *number);
        for number in (0..self.catalog.abstracts.len()).filter(is_foreign) {
            let own = &self.catalog.abstracts[number];
            let changer = self.outside_changer(number);
            if own.is_per_instance || changer.is_some() {
                let is_kept = before.function(&Part::Private).and(&Term::bool(own.is_per_instance));
                forget_except(state, Part::Abstract(number), &is_kept);
            } else if self.is_named_in_formulas(&own.name) {
                let name = format!("{}.{}", simple_name(&own.owner), own.name);
                self.assumptions.insert(format!(
                    "code outside the inputs changes {name} only through {}",
                    self.subject
                ));
            }
            causes.extend(changer);
        }
        let fields =
            self.module.mentioned.iter().filter(|field| !before.owns(field) && !field.is_final);
        causes.extend(fields.map(|field| format!("other code can write `{}`", field.name)));
        causes.push("it may read an object or array that other code has too".into());
        state.doubt = Some(causes.join(", or "));
        self.show_invariants(state, "whatever other code does")?;
        let foreign: Vec<_> = (0..self.catalog.abstracts.len())
            .filter(is_foreign)
            .map(|number| (number, None))
            .collect();
        let own = (0..self.catalog.abstracts.len()).filter(|number| !is_foreign(number));
        for (Clause { text, term }, _) in
            state.heap.frame(&before, Some(&this), &foreign)?.into_iter().zip(own)
        {
            self.note(state, "escape", format!("other code cannot change {text}"), term, None);
        }
        self.check_other_instances(&mut undisturbed, &this)?;
        Err(Stop::Done)
    }

    /// A method shows only what formulas say of its own instance, so those must not read what it may
    /// change for another: the fields and sets of other instances, and static fields.
    fn check_other_instances(&mut self, state: &mut State<'p>, this: &Term) -> Step {
        let (catalog, module) = (self.catalog, self.module);
        let class = &module.class().name;
        let before = state.heap.clone();
        let object = Term::hole(0, Sort::Ref);
        let invariants = before.invariants(Some(this))?;
        let is_quantified = |term: &&Term| {
            !term.is_closed()
                && term.symbol().is_some_and(|symbol| symbol.role == Role::Class(class.clone()))
        };
        if within(invariants.iter().map(|clause| &clause.term)).iter().any(is_quantified) {
            forget_except(state, Part::Allocated, &Catalog::is_of(class, &object).not());
        }
        // A field that leads to a node leads to one of this instance's. Any other way may not.
        let may_lead_away = |field: &Field| {
            let held = descriptor::class_of(field.descriptor.trim_start_matches('['));
            held.is_some_and(|held| {
                module.has(held)
                    && (field.is_static
                        || field.descriptor.starts_with('[')
                        || !module.is_node(held))
            })
        };
        let has_other_nodes = module.per_instance.iter().any(may_lead_away);
        for field in module.mentioned.iter().filter(|field| before.owns(field)) {
            let part = Part::Field(field.clone());
            if field.is_static && before.private_fields().any(|own| own == field) {
                let is_other = before.function(&part).equals(&object).not();
                for part in [
                    heap::elements(&field.descriptor),
                    Part::Elements('L'),
                    Part::Size,
                    Part::Members,
                ] {
                    forget_except(state, part, &is_other);
                }
                for number in 0..catalog.abstracts.len() {
                    if catalog.abstracts[number].is_per_instance {
                        forget_except(state, Part::Abstract(number), &is_other);
                    }
                }
            }
            if field.is_static && !field.is_final && self.effects.is_assigned_later(field) {
                forget_except(state, part, &Term::bool(false));
            } else if !field.is_static && field.owner == *class {
                let is_fixed = before.function(&Part::Allocated).and(&Term::bool(field.is_final));
                forget_except(state, part, &object.equals(this).or(&is_fixed));
            } else if !field.is_static
                && !field.is_final
                && (has_other_nodes || !module.is_node(&field.owner))
            {
                let is_own =
                    before.function(&Part::Nodes).and(&Term::bool(module.is_node(&field.owner)));
                forget_except(state, part, &is_own);
            }
        }
        let mut others = Vec::new();
        for (number, own) in catalog.abstracts.iter().enumerate() {
            let is_defined = module.definitions.iter().any(|defined| defined.0 == number);
            if is_defined && own.is_per_instance {
                forget_except(state, Part::Abstract(number), &Term::bool(false));
            } else {
                // The module's static methods may change another module's static sets too.
                if !own.is_per_instance && !is_defined {
                    forget_except(state, Part::Abstract(number), &Term::bool(false));
                }
                others.push(number);
            }
        }
        state.take_invariants(None, true)?;
        state.doubt = Some("it reads a static field, or another instance, which the module can change without this one".into());
        for (Clause { text, term }, old) in
            state.heap.invariants(Some(this))?.into_iter().zip(invariants)
        {
            if term != old.term && !state.assumed.contains(&term) {
                self.note(
                    state,
                    "invariant",
                    format!("the invariant holds whatever other instances do: {text}"),
                    term,
                    None,
                );
            }
        }
        let uses = RefCell::default();
        let scope = Scope::new(module.class(), Place::Private, &before, Some(this), &uses);
        for number in (0..catalog.abstracts.len()).filter(|number| !others.contains(number)) {
            let [old, new] =
                [&before, &state.heap].map(|heap| scope.abstraction(0, heap, number, Some(this)));
            if let (Value::Set(old) | Value::Plain(old, _), Value::Set(new) | Value::Plain(new, _)) =
                (old?, new?)
                && old != new
            {
                let claim =
                    format!("other instances cannot change `{}`", catalog.abstracts[number].name);
                self.note(
                    state,
                    "escape",
                    claim,
                    Term::every("element", |element| old.of(element).equals(&new.of(element))),
                    None,
                );
            }
        }
        Ok(())
    }

    fn is_named_in_formulas(&self, name: &str) -> bool {
        let invariants = self.module.invariants.iter().map(|stated| &stated.formula);
        let mut formulas =
            invariants.chain(self.module.definitions.iter().map(|defined| &defined.1));
        formulas.any(|formula| {
            formula.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        })
    }

    /// Says who, apart from this module and its own, calls a method that changes a static set directly.
    fn outside_changer(&self, number: usize) -> Option<String> {
        let own = &self.catalog.abstracts[number];
        let owner = self.catalog.module_of(&own.owner).filter(|_| !own.is_per_instance)?;
        let names = |formula: &Formula| {
            formula.text.rsplit('.').next().is_some_and(|name| name.trim() == own.name)
        };
        let is_implemented_by_owner = |class: &str| {
            let program = self.catalog.program;
            let is_interface = program.class(class).is_some_and(|class| class.is_interface());
            is_interface || owner.classes.iter().any(|own| program.is_subtype(&own.name, class))
        };
        let changers = self.catalog.contracts.iter().filter(|(key, contract)| {
            is_implemented_by_owner(&key.0) && contract.modifies.iter().any(names)
        });
        let users = changers
            .filter_map(|(key, _)| Some(Method(self.catalog.program.class(&key.0)?, key.1)))
            .flat_map(|method| [vec![method], self.effects.overriders(method)].concat())
            .filter(|method| !self.module.has(&method.0.name))
            .filter_map(|method| self.effects.users.get(&method.key()))
            .flatten()
            .map(|user| &*user.method.0.name);
        let outsider = users.filter(|class| !self.module.has(class) && !owner.has(class)).min()?;
        Some(format!(
            "{} can change {}.{}",
            binary_name(outsider),
            simple_name(&own.owner),
            own.name
        ))
    }
}
