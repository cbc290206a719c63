//! Between a module's calls: its lemmas hold, and other code changes nothing that its formulas read.

use super::state::{State, Step, Stop, Walker};
use threadcheck_formulas::formula::Formula;
use threadcheck_formulas::heap::{Extent, Part};
use threadcheck_formulas::obligations::Clause;
use threadcheck_formulas::term::Term;
use threadcheck_reader::descriptor::{self, binary_name, simple_name};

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
            if !self.module.has(&field.owner) && self.is_initialised_late(&field.owner) {
                let claim = format!("`{}` has its value before the module runs", field.name);
                let why =
                    format!("the initialiser of {} may call the module", binary_name(&field.owner));
                self.note(state, "escape", claim, Term::bool(false), Some(why));
            }
        }
        let (before, mut causes) = (state.heap.clone(), Vec::new());
        self.forget_foreign(state);
        let is_foreign =
            |number: &usize| self.module.definitions.iter().all(|own| own.0 != *number);
        for number in (0..self.catalog.abstracts.len()).filter(is_foreign) {
            let (own, part, stamp) =
                (&self.catalog.abstracts[number], Part::Abstract(number), state.next_stamp());
            let changer = self.outside_changer(number);
            if own.is_per_instance || changer.is_some() {
                state.heap.forget(Extent::Part(part.clone(), None), stamp);
            }
            if own.is_per_instance {
                let function = before
                    .function(&Part::Private)
                    .ite(&before.function(&part), &state.heap.function(&part));
                state.heap.define(part, None, function);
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
        Err(Stop::Done)
    }

    /// Says who, apart from this module and its own, calls a method that changes a static set directly.
    fn outside_changer(&self, number: usize) -> Option<String> {
        let own = &self.catalog.abstracts[number];
        let owner = self.catalog.module_of(&own.owner).filter(|_| !own.is_per_instance)?;
        let names = |formula: &Formula| {
            formula.text.rsplit('.').next().is_some_and(|name| name.trim() == own.name)
        };
        let changers = self
            .catalog
            .contracts
            .iter()
            .filter(|(key, contract)| owner.has(&key.0) && contract.modifies.iter().any(names));
        let users = changers
            .filter_map(|(key, _)| self.effects.users.get(key))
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
