//! A call follows the callee's code, or relies on its contract, or may do anything.

use super::listing::Listing;
use super::state::{Frame, Promise, State, Step, Stop, Walker, Word};
use std::rc::Rc;
use threadcheck_flow::Target;
use threadcheck_flow::ir::{Call, Dispatch, Value};
use threadcheck_formulas::catalog::Method;
use threadcheck_formulas::heap::{self, Part};
use threadcheck_formulas::obligations::Clause;
use threadcheck_formulas::term::Term;
use threadcheck_reader::Origin;
use threadcheck_reader::descriptor::{self, OBJECT};

/// A call that lies deeper is known by its contract alone.
const MOST_FRAMES: usize = 12;

impl<'p> Walker<'_, 'p> {
    pub(super) fn enter(
        &mut self,
        state: &mut State<'p>,
        listing: Rc<Listing<'p>>,
        arguments: Vec<Word>,
        promise: Promise<'p>,
    ) {
        let slots = arguments.into_iter().zip(listing.method.types()).flat_map(|(word, field)| {
            std::iter::repeat_n(Some(word), descriptor::slots(&field).into())
        });
        let mut locals: Vec<_> = slots.collect();
        locals.resize(listing.body.slots, None);
        state.frames.push(Frame {
            listing,
            at: 0,
            locals,
            values: Default::default(),
            promise: promise.into(),
            cuts: Vec::new(),
        });
    }

    pub(super) fn leave(&mut self, state: &mut State<'p>, result: Option<Word>) -> Step {
        self.finish(state, result.as_ref(), false)?;
        let field = state
            .frames
            .pop()
            .map_or("V", |frame| descriptor::result(frame.listing.method.member().descriptor()));
        result.into_iter().for_each(|word| {
            state.define(
                word.term,
                if descriptor::is_reference(field) { &word.field } else { field },
            )
        });
        state.advance()
    }

    pub(super) fn call(&mut self, state: &mut State<'p>, call: &Call) -> Step {
        let symbol = call.method;
        let [owner, method, signature] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| self.catalog.world.name(id));
        let receiver = (call.dispatch != Dispatch::Static).then_some(OBJECT);
        let types: Vec<_> = receiver.into_iter().chain(descriptor::parameters(signature)).collect();
        let (words, result) = (state.words(&call.arguments)?, descriptor::result(signature));
        let name = descriptor::member_name(owner, method, signature);
        if receiver.is_some() {
            self.require_object(state, &words[0].term, &format!("the receiver of `{method}`"))?;
        }
        if method == "clone" && owner.starts_with('[') && words[0].field.starts_with('[') {
            self.copy_array(state, &words[0], &heap::length(&words[0].term))?;
            return state.advance();
        }
        // A constructor that another calls has its object already.
        let is_delegated = |frame: &Frame<'_>| {
            frame.listing.method.member().name() == "<init>"
                && frame.promise.arguments[0] == words[0].term
        };
        let is_new = method == "<init>" && !is_delegated(state.frame());
        let callee = self
            .catalog
            .method(owner, method, signature)
            .filter(|callee| callee.member().is_static() == receiver.is_none());
        if let Some(callee) = callee.filter(|_| receiver.is_none()) {
            self.initialise(state, &callee.0.name)?;
        }
        let contract = callee.and_then(|callee| self.catalog.contracts_of(callee).first().copied());
        let arguments = words.iter().zip(&types).map(|(word, field)| word.typed(field)).collect();
        let promise = Promise { contract, arguments, heap: state.heap.clone() };
        for Clause { text, term } in self.clauses(&promise, None)? {
            self.note(
                state,
                "requires",
                format!("{name} gets what it requires: {text}"),
                term.clone(),
                None,
            );
            state.assume(&term)?;
        }
        let selected = callee.and_then(|callee| self.selected(state, callee, call, &words));
        let listing =
            selected.map(|selected| self.inlined(state, selected, &words)).transpose()?.flatten();
        if is_new {
            self.allocate(
                state,
                &words[0].term,
                owner,
                self.instance.is_some() && self.module.is_node(owner),
            );
            if listing.is_none()
                && self.catalog.can_be_owned(&words[0].field)
                && !self.effects.leaks_this(owner)
            {
                state.heap.store(Part::Private, &[words[0].term.clone()], &Term::bool(true));
            }
        }
        match (callee, listing) {
            (_, Some(listing)) => {
                self.enter(state, listing, words, promise);
                return Ok(());
            }
            (Some(callee), _)
                if contract.is_some()
                    || self.catalog.module_of(&callee.0.name).is_some()
                        && !self.has_modifying_override(callee) =>
            {
                self.rely(state, callee, &words, &promise)?
            }
            _ if receiver.is_some()
                && self.call_container(state, [method, signature], &words)? => {}
            (Some(callee), _) if self.call_library(state, callee, &words)? => {}
            _ => self.call_unknown(state, &name, &words, result)?,
        }
        state.advance()
    }

    /// The method that a call is sure to run.
    fn selected(
        &self,
        state: &State<'p>,
        callee: Method<'p>,
        call: &Call,
        words: &[Word],
    ) -> Option<Method<'p>> {
        let world = self.catalog.world;
        if call.dispatch != Dispatch::Virtual
            || self.effects.is_bound(world.name(call.method.owner), callee)
        {
            return Some(callee);
        }
        let class = state.known.class_of(&words[0].term)?;
        let Target::Code(class, index) = world.select(world.id(&class), call.method) else {
            return None;
        };
        Some(Method(self.catalog.program.class_by_id(class.name)?, index))
    }

    /// The code of a method of this module, or of one in no module. Outside the inputs a contract counts instead.
    fn inlined(
        &mut self,
        state: &State<'p>,
        callee: Method<'p>,
        words: &[Word],
    ) -> Step<Option<Rc<Listing<'p>>>> {
        let is_other_instance = self.module.is_per_instance()
            && callee.0.name == self.module.class().name
            && !callee.member().is_static()
            && self.instance.as_ref() != Some(&words[0].term);
        let is_visible = match self.module.has(&callee.0.name) {
            true => !is_other_instance,
            false => {
                self.catalog.module_of(&callee.0.name).is_none()
                    && (callee.0.origin == Origin::Input
                        || self.catalog.contracts_of(callee).is_empty())
            }
        };
        let is_running =
            state.frames.iter().any(|frame| frame.listing.method.key() == callee.key());
        if is_visible && !is_running && state.frames.len() < MOST_FRAMES {
            self.listing(callee)
        } else {
            Ok(None)
        }
    }

    pub(super) fn give(&self, state: &mut State<'p>, result: Term, field: &str) -> Step {
        if descriptor::is_reference(field) {
            self.receive(state, &result, field)?;
        }
        state.define(result, field);
        Ok(())
    }

    pub(super) fn call_dynamic(&mut self, state: &mut State<'p>, call: &Call) -> Step {
        let signature = self.catalog.world.name(call.method.descriptor);
        if !signature.starts_with('(') {
            return Err(Stop::Unsupported("the code has a dynamic constant".into()));
        }
        let result = descriptor::result(signature);
        if !self.catalog.world.is_pure(call.method) {
            let words = state.words(&call.arguments)?;
            self.call_unknown(state, "toString() or the like", &words, result)
        } else if result == "V" {
            Err(Stop::Unsupported("the code has a dynamic call".into()))
        } else {
            self.give_dynamic(state, &call.arguments, result)
        }
    }

    /// A lambda or a text that the JDK makes from these values.
    pub(super) fn give_dynamic(
        &mut self,
        state: &mut State<'p>,
        values: &[Value],
        field: &str,
    ) -> Step {
        for word in state.words(values)? {
            if word.field.starts_with('[') || word.field.starts_with("Ljava/util/") {
                let why = "what a lambda does with an array or collection that it captures is not modelled";
                state.doubt.get_or_insert_with(|| why.into());
            }
            self.escape(state, &word);
        }
        self.give_made(state, field, "what a dynamic call gives is not modelled", true)
    }
}
