//! What can go wrong at a statement, and where an exception goes.

use super::state::{State, Step, Stop, Walker, Word};
use threadcheck_formulas::catalog::Catalog;
use threadcheck_formulas::term::Term;
use threadcheck_reader::descriptor;
use threadcheck_reader::resolve::Resolver;

pub(super) const NULL_POINTER: &str = "java/lang/NullPointerException";
pub(super) const ARRAY_INDEX: &str = "java/lang/ArrayIndexOutOfBoundsException";

impl<'p> Walker<'_, 'p> {
    /// The JVM or the JDK throws an exception of this class unless `goal` holds. That is an
    /// obligation, except where the code catches it.
    pub(super) fn check(
        &mut self,
        state: &mut State<'p>,
        class: &str,
        claim: &str,
        goal: Term,
    ) -> Step {
        if goal.as_bool() == Some(true) || !self.is_caught(state, class) {
            return self.require(state, "exception", claim, goal, None);
        }
        self.fork(state, &goal.not(), |this, state| {
            let thrown = this.new_object(state, class)?;
            this.allocate(state, &thrown, class, false);
            let failure = this.condition(state, "exception", claim.into(), Term::bool(false), None);
            state.known.faults.push((thrown.clone(), failure.obligation));
            this.throw(state, Word::new(thrown, &descriptor::of_class(class)))
        })
    }

    pub(super) fn require_object(
        &mut self,
        state: &mut State<'p>,
        object: &Term,
        what: &str,
    ) -> Step {
        self.check(state, NULL_POINTER, &format!("{what} is not null"), object.is_null().not())
    }

    /// A `finally` does not count.
    fn is_caught(&self, state: &State<'p>, class: &str) -> bool {
        let world = self.catalog.world;
        state.frames.iter().any(|frame| {
            let covering = frame
                .listing
                .body
                .handlers
                .iter()
                .filter(|handler| handler.covered.contains(&frame.at));
            let mut caught = covering.filter_map(|handler| handler.class);
            caught.any(|caught| world.program.is_subtype(class, world.name(caught)))
        })
    }

    /// Adds the path on which something that is not followed throws anything.
    pub(super) fn may_throw(&mut self, state: &mut State<'p>, name: &str) -> Step {
        let throws = state.any("throws", "Z").apply(Vec::new());
        self.fork(state, &throws, |this, state| this.throw_any(state, format!("{name} may throw")))
    }

    pub(super) fn throw_any(&mut self, state: &mut State<'p>, doubt: String) -> Step {
        const THROWABLE: &str = "Ljava/lang/Throwable;";
        let thrown = state.any("thrown", THROWABLE).apply(Vec::new());
        state.assume(&thrown.is_null().not())?;
        state.doubt.get_or_insert(doubt);
        self.throw(state, Word::new(thrown, THROWABLE))
    }

    /// Goes to the handler, in this call or an outer one.
    pub(super) fn throw(&mut self, state: &mut State<'p>, thrown: Word) -> Step {
        self.escape(state, &thrown);
        let (world, class) = (self.catalog.world, descriptor::class_of(&thrown.field));
        loop {
            let (body, at) = (state.frame().listing.body, state.frame().at);
            for handler in body.handlers.iter().filter(|handler| handler.covered.contains(&at)) {
                let catches = match handler.class.map(|caught| world.name(caught)) {
                    Some(caught)
                        if !class.is_some_and(|own| world.program.is_subtype(own, caught)) =>
                    {
                        Catalog::is_of(caught, &thrown.term)
                    }
                    _ => Term::bool(true),
                };
                self.fork(state, &catches, |_, state| {
                    let frame = state.frame();
                    frame.at = handler.target;
                    frame
                        .values
                        .extend(handler.exception.map(|exception| (exception, thrown.clone())));
                    Ok(())
                })?;
            }
            let fault = state.known.faults.iter().find(|(exception, _)| *exception == thrown.term);
            if let (Some((_, obligation)), [_]) = (fault, &state.frames[..]) {
                // The handler has thrown it again.
                let mut failure =
                    self.condition(state, "exception", String::new(), Term::bool(false), None);
                failure.obligation = obligation.clone();
                self.conditions.push(failure);
                return Err(Stop::Done);
            }
            self.finish(state, None, true)?;
            state.frames.pop();
        }
    }
}
