//! What is verified in a module, what may be assumed at its start, and what has to hold at its end.

use super::effects::Effects;
use super::state::{Known, Promise, State, Step, Stop, Walker, Word};
use crate::condition::Condition;
use crate::plugins::{Cache, Plugin};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use threadcheck_flow::ir::{Op, Statement};
use threadcheck_formulas::catalog::{Catalog, Contract, Field, Method, Module, Stated};
use threadcheck_formulas::heap::{self, Heap, Part};
use threadcheck_formulas::meaning::Scope;
use threadcheck_formulas::obligations::Clause;
use threadcheck_formulas::term::{Sort, Term};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::{ClassSummary, MemberSummary, parameter_names};

#[derive(Clone, Copy)]
pub(crate) enum Task<'p> {
    /// A method under one contract: its own, or that of a method which it overrides.
    Method(Method<'p>, Option<(Method<'p>, &'p Contract)>),
    /// The method of a lambda or method reference, with how many values it captures, under the contract of its interface.
    Function(Method<'p>, usize, (Method<'p>, &'p Contract)),
    /// The class's initialiser establishes the invariants.
    Start,
    /// The lemmas follow from the invariants, and other code changes nothing that formulas read.
    Between,
}

pub(crate) struct Walked<'p> {
    pub(crate) conditions: Vec<Condition>,
    pub(crate) assumptions: BTreeSet<String>,
    pub(crate) relied_on: Vec<Method<'p>>,
}

pub(crate) struct Verifier<'v, 'p> {
    pub(crate) catalog: &'p Catalog<'p>,
    pub(crate) module: &'p Module<'p>,
    pub(crate) effects: &'v Effects<'p>,
    pub(crate) plugin: &'v dyn Plugin,
    pub(crate) cache: &'v Cache,
    pub(crate) time_limit: Duration,
}

/// Whether this is a nested class that other classes of its package can name.
fn is_visible(class: &ClassSummary) -> bool {
    class.nesting.as_ref().is_some_and(|nesting| !nesting.is_private)
}

impl<'p> Verifier<'_, 'p> {
    pub(crate) fn tasks_of(&self, method: Method<'p>) -> Vec<Task<'p>> {
        let (catalog, effects) = (self.catalog, self.effects);
        let mut tasks = Vec::from_iter(
            catalog
                .contracts_of(method)
                .into_iter()
                .map(|contract| Task::Method(method, Some(contract))),
        );
        let has_own = !tasks.is_empty();
        let name = catalog.world.id(method.member().name());
        for &function in
            effects.functions.iter().filter(|function| function.lambda.target.name == name)
        {
            if effects.verified_target(function).is_some_and(|target| target.key() == method.key())
            {
                let stated = effects
                    .implemented(function)
                    .into_iter()
                    .filter_map(|own| Some((own, catalog.contracts.get(&own.key())?)));
                tasks.extend(stated.map(|contract| {
                    Task::Function(method, function.lambda.captured.len(), contract)
                }));
            }
        }
        if !has_own && (tasks.is_empty() || !method.member().flags.any(Flags::SYNTHETIC)) {
            tasks.push(Task::Method(method, None));
        }
        tasks
    }

    /// The nested classes with a constructor that their package could call, but that is no entry.
    pub(crate) fn made_only_here(&self, entries: &[Method<'p>]) -> Vec<String> {
        let has_one = |class: &&&'p ClassSummary| {
            let mut methods = (0..class.methods.len()).map(|index| Method(class, index));
            methods.any(|method| {
                method.member().name() == "<init>"
                    && !method.member().flags.any(Flags::PRIVATE | Flags::SYNTHETIC)
                    && entries.iter().all(|entry| entry.key() != method.key())
            })
        };
        let visible = self.module.classes.iter().filter(|class| is_visible(class));
        visible.filter(has_one).map(|class| binary_name(&class.name)).collect()
    }

    /// The methods that other code can call.
    pub(crate) fn entries(&self) -> Vec<Method<'p>> {
        let is_entry = |method: &Method<'p>| {
            let (member, is_nested) = (method.member(), method.0.name != self.module.class().name);
            let is_used = self.effects.users.get(&method.key()).is_some_and(|users| {
                users.iter().any(|user| user.is_reference || !self.module.has(&user.method.0.name))
            });
            let is_of_package = is_visible(method.0) && member.name() != "<init>";
            let is_open = member.flags.any(Flags::PUBLIC | Flags::PROTECTED)
                || !member.flags.any(Flags::PRIVATE | Flags::SYNTHETIC)
                    && (!is_nested || is_of_package)
                || !self.catalog.overridden(*method).is_empty();
            let is_initialiser = member.name() == "<clinit>";
            !member.flags.any(Flags::ABSTRACT | Flags::BRIDGE)
                && if is_initialiser { is_nested } else { is_open || is_used }
        };
        self.module
            .classes
            .iter()
            .flat_map(|class| (0..class.methods.len()).map(|index| Method(class, index)))
            .filter(is_entry)
            .collect()
    }

    pub(crate) fn walk(&self, task: Task<'p>, is_bounded: bool) -> Walked<'p> {
        let (on_entry, conditions, loops, changed, listings, assumptions, relied_on) =
            Default::default();
        let Self { catalog, module, effects, plugin, .. } = *self;
        let subject = if let Task::Method(method, _) | Task::Function(method, ..) = task {
            method.name()
        } else {
            binary_name(&module.class().name)
        };
        let mut walker = Walker {
            catalog,
            module,
            effects,
            plugin,
            subject,
            instance: None,
            is_bounded,
            on_entry,
            conditions,
            loops,
            changed,
            listings,
            assumptions,
            relied_on,
            steps: 0,
        };
        let mut state = State {
            frames: Vec::new(),
            heap: Heap::new(catalog, module),
            assumed: Vec::new(),
            stamp: 0,
            doubt: None,
            has_loop: false,
            forests: Vec::new(),
            known: Known::default(),
        };
        let start = match task {
            Task::Method(method, contract) => {
                walker.start_method(&mut state, method, contract, None)
            }
            Task::Function(method, captured, contract) => {
                walker.start_method(&mut state, method, Some(contract), Some(captured))
            }
            Task::Start => walker.start_class(&mut state),
            Task::Between => walker.check_between(&mut state),
        };
        let walked = match start {
            Ok(()) => walker.walk(state.clone()),
            stop => walker.settle(&state, stop),
        };
        if walked.is_ok() {
            walker.infer(self.cache, Instant::now() + 3 * self.time_limit);
        } else if !is_bounded {
            (walker.conditions, state.assumed, state.forests) = Default::default();
            walker.note(
                &state,
                "support",
                "the code can be analysed".into(),
                Term::bool(false),
                Some("the method has too many paths; split it".into()),
            );
        }
        Walked {
            conditions: walker.conditions,
            assumptions: walker.assumptions,
            relied_on: walker.relied_on,
        }
    }
}

impl<'p> Walker<'_, 'p> {
    pub(super) fn lemmas(
        &self,
        heap: &Heap<'p>,
        instance: Option<&Term>,
    ) -> Step<Vec<(Clause, bool)>> {
        let (uses, lemmas) = (
            RefCell::default(),
            self.module
                .lemmas
                .iter()
                .filter(|lemma| instance.is_some() || !lemma.0.is_per_instance),
        );
        let meaning = |stated: &Stated| {
            Scope::private(heap, instance, stated.is_per_instance, &uses)
                .formula(&stated.formula.root)
        };
        lemmas
            .map(|(stated, is_assumed)| {
                Ok((
                    Clause { text: format!("`{}`", stated.formula.text), term: meaning(stated)? },
                    *is_assumed,
                ))
            })
            .collect()
    }

    fn start_method(
        &mut self,
        state: &mut State<'p>,
        method: Method<'p>,
        contract: Option<(Method<'p>, &'p Contract)>,
        captured: Option<usize>,
    ) -> Step {
        let listing = self
            .listing(method)?
            .ok_or_else(|| Stop::Unsupported("the method is native".into()))?;
        let (member, types) = (method.member(), method.types());
        let (is_new, has_this) = (member.name() == "<init>", !member.is_static());
        let is_lambda = member.flags.any(Flags::SYNTHETIC) && member.name().contains("lambda$");
        if captured.map_or(is_lambda, |captured| captured > has_this.into()) {
            state.doubt = Some("nothing is known of what a lambda captures and is given".into());
        }
        let mut arguments: Vec<_> = types
            .iter()
            .enumerate()
            .map(|(at, field)| {
                state.heap.symbol(&format!("argument {at}"), 0, field).apply(Vec::new())
            })
            .collect();
        if is_new {
            arguments[0] = self.unborn(state, &method.0.name)?;
            // A subclass's constructor calls this one too.
            state.assumed.retain(|fact| {
                *fact != Catalog::is_of(&format!("={}", method.0.name), &arguments[0])
            });
        }
        self.instance =
            (has_this && method.0.name == self.module.class().name).then(|| arguments[0].clone());
        state.assume(&Term::all(
            arguments.first().filter(|_| has_this).map(|this| this.is_null().not()),
        ))?;
        let mut given = arguments
            .iter()
            .zip(&types)
            .skip(has_this.into())
            .filter(|(argument, _)| argument.sort == Sort::Ref);
        given.try_for_each(|(argument, field)| self.receive(state, argument, field))?;
        let existing = self.instance.as_ref().filter(|_| !is_new);
        state.take_invariants(existing, true)?;
        self.lemmas(&state.heap, existing)?
            .iter()
            .try_for_each(|lemma| state.assume(&lemma.0.term))?;
        let mut promise =
            Promise { contract, arguments: arguments.clone(), heap: state.heap.clone() };
        if let Some((captured, (stated, _))) = captured.zip(contract) {
            let function = state
                .heap
                .symbol("function", 0, &descriptor::of_class(&stated.0.name))
                .apply(Vec::new());
            state.assume(&function.is_null().not())?;
            promise.arguments.splice(..captured, [function]);
        }
        self.clauses(&promise, None)?.iter().try_for_each(|clause| state.assume(&clause.term))?;

        let names = parameter_names(&listing.file, &listing.file.methods[method.1])?
            .into_iter()
            .enumerate();
        let names = has_this
            .then(|| "this".into())
            .into_iter()
            .chain(names.map(|(at, name)| name.unwrap_or(format!("argument {at}"))));
        let named: Vec<_> = names
            .zip(arguments.clone())
            .zip(types.clone())
            .map(|((name, term), field)| (name, term, field))
            .skip(is_new.into())
            .collect();
        self.on_entry = self.legend(&state.heap, named, existing)?.into();
        if is_new {
            if self.instance.is_some() && self.module.is_per_instance() {
                state.heap.define(Part::Nodes, None, Term::bool(false));
            }
            self.allocate(state, &arguments[0], &method.0.name, false);
        }
        let words =
            arguments.into_iter().zip(&types).map(|(term, field)| Word::new(term, field)).collect();
        self.enter(state, listing, words, promise);
        Ok(())
    }

    fn start_class(&mut self, state: &mut State<'p>) -> Step {
        let class = self.module.class();
        for own in &self.module.classes {
            state.assume(&Term::every("any", |any| {
                state.heap.is_a(&descriptor::of_class(&own.name), any).not()
            }))?;
            for field in own.fields.iter().filter(|field| field.is_static()) {
                if let Some(value) = self.initial_value(own, field) {
                    state.heap.store(Part::Field(Field::new(own, field)), &[], &value);
                }
            }
        }
        self.initialise(state, &class.name)?;
        let promise = Promise { contract: None, arguments: Vec::new(), heap: state.heap.clone() };
        match class
            .method_index("<clinit>", "()V")
            .map(|index| self.listing(Method(class, index)))
            .transpose()?
            .flatten()
        {
            Some(listing) => {
                self.enter(state, listing, Vec::new(), promise);
                Ok(())
            }
            None => self.show_invariants(state, "from the start").and(Err(Stop::Done)),
        }
    }

    /// That of a static field before any initialiser runs. `None` for a constant that is no integer (JVMS 4.7.2).
    fn initial_value(&self, class: &'p ClassSummary, field: &MemberSummary) -> Option<Term> {
        let constant = self
            .catalog
            .program
            .inspect(&class.name, |file| file.constant_value(field.name()))
            .flatten();
        let initialiser = class
            .method_index("<clinit>", "()V")
            .and_then(|at| self.effects.body(Method(class, at)));
        let name = self.catalog.world.id(field.name());
        let sets_it = |statement: &Statement| matches!(statement.op, Op::Static { field, is_write: true, .. } if field.name == name);
        let is_set_by_code = !field.flags.any(Flags::FINAL)
            || initialiser.is_some_and(|body| body.statements.iter().any(sets_it));
        match constant {
            Some(value) => Some(Word::new(Term::int(value), "J").typed(field.descriptor())),
            None => is_set_by_code.then(|| heap::default(field.descriptor())),
        }
    }

    pub(super) fn show_invariants(&mut self, state: &State<'p>, when: &str) -> Step {
        for Clause { text, term } in state.heap.invariants(self.instance.as_ref())? {
            self.note(
                state,
                "invariant",
                format!("the invariant holds {when}: {text}"),
                term,
                None,
            );
        }
        Ok(())
    }

    /// At the end of the innermost call. The path ends with the outermost.
    pub(super) fn finish(
        &mut self,
        state: &mut State<'p>,
        result: Option<&Word>,
        throws: bool,
    ) -> Step {
        let (is_last, frame) = (state.frames.len() == 1, state.frame());
        let (method, promise) = (frame.listing.method, frame.promise.clone());
        let (member, first) = (method.member(), self.conditions.len());
        if is_last {
            result.into_iter().for_each(|word| self.escape(state, word));
        } else if promise.contract.is_none() {
            return Ok(());
        }
        let above = promise
            .contract
            .filter(|above| above.0.key() != method.key())
            .map_or(String::new(), |above| format!(" of {}", above.0.name()));
        let result = result.map(|word| word.typed(descriptor::result(member.descriptor())));
        let ensured = if throws {
            Vec::new()
        } else {
            self.clauses(&promise, Some((&state.heap, result.as_ref())))?
        };
        for Clause { text, term } in ensured {
            self.note(
                state,
                "ensures",
                format!("what @Ensures{above} says holds: {text}"),
                term,
                None,
            );
        }
        if member.name() != "<clinit>" || method.0.name != self.module.class().name {
            let frame = state.heap.frame(
                &promise.heap,
                self.instance.as_ref(),
                &self.modified(&promise, method)?,
            )?;
            for Clause { text, term } in
                frame.into_iter().filter(|clause| clause.term.as_bool() != Some(true))
            {
                self.note(
                    state,
                    "modifies",
                    format!("{text} is unchanged, as @Modifies{above} does not list it"),
                    term,
                    None,
                );
            }
        }
        // An object whose constructor throws is not used, unless it was handed out.
        let is_aborted = is_last && throws && member.name() == "<init>";
        if is_aborted && self.effects.leaks_this(&method.0.name) {
            state.doubt = Some("other code may have the object whose constructor throws".into());
            self.show_invariants(state, "when the method throws")?;
        } else if is_aborted {
            let instance = self.instance.take();
            let shown = self.show_invariants(state, "when the method throws");
            self.instance = instance;
            shown?;
        } else if is_last {
            self.show_invariants(
                state,
                if throws { "when the method throws" } else { "afterwards" },
            )?;
        }
        self.conditions[first..].iter_mut().for_each(|condition| {
            condition.at_failure.extend(result.clone().map(|result| ("result".into(), result)))
        });
        if is_last { Err(Stop::Done) } else { Ok(()) }
    }
}
