//! Where one path stands, and the walk along all of them.

use super::containers::View;
use super::effects::Effects;
use super::listing::Listing;
use crate::condition::{Condition, Legend, Obligation};
use crate::plugins::Plugin;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use threadcheck_flow::ir::{Op, Value};
use threadcheck_formulas::catalog::{Catalog, Contract, Method, Module};
use threadcheck_formulas::heap::{self, Extent, Heap};
use threadcheck_formulas::obligations::{Clause, FOREST, UNSHARED};
use threadcheck_formulas::term::{Role, Sort, Symbol, Term};
use threadcheck_reader::Malformed;
use threadcheck_reader::descriptor::{self};
use threadcheck_reader::scanner::Fault;

/// Statements on all paths of one method.
const MOST_STEPS: usize = 200_000;
const MOST_CONDITIONS: usize = 5000;
/// The descriptor of a reference of which nothing is known, not even that it is no array.
pub(super) const UNTYPED: &str = "L?;";

/// What a variable holds. A boolean is a number here, as in the JVM.
#[derive(Clone, PartialEq)]
pub(super) struct Word {
    pub(super) term: Term,
    pub(super) field: Rc<str>,
}

impl Word {
    pub(super) fn new(term: Term, field: &str) -> Self {
        let term =
            if term.sort == Sort::Bool { term.ite(&Term::int(1), &Term::int(0)) } else { term };
        Self { term, field: field.into() }
    }

    /// As a field or formula of this type has it.
    pub(super) fn typed(&self, field: &str) -> Term {
        if field == "Z" { self.term.equals(&Term::int(0)).not() } else { self.term.clone() }
    }
}

#[derive(Clone)]
pub(super) struct Frame<'p> {
    pub(super) listing: Rc<Listing<'p>>,
    /// The statement's number.
    pub(super) at: usize,
    pub(super) locals: Vec<Option<Word>>,
    /// What the IR's variables hold, as of the statement that last defined or loaded each.
    pub(super) values: FxHashMap<Value, Word>,
    /// The contract to show at its end, with the arguments and the heap on entry.
    pub(super) promise: Rc<Promise<'p>>,
    /// Each cut that this call has passed, with its loop's number or, in a bounded walk, how often.
    pub(super) cuts: Vec<(usize, usize)>,
}

impl<'p> Frame<'p> {
    pub(super) fn op(&self) -> Step<&'p Op> {
        let statement = self.listing.body.statements.get(self.at);
        Ok(&statement.ok_or_else(|| Malformed::new("its code runs off the end"))?.op)
    }

    pub(super) fn local(&mut self, slot: usize) -> Step<&mut Word> {
        let unset = || Malformed::new("it reads a local variable that is not set");
        Ok(self.locals[slot].as_mut().ok_or_else(unset)?)
    }

    /// What has been computed and not yet used before the statement.
    pub(super) fn operands(&self) -> impl Iterator<Item = Option<&Word>> {
        self.listing.body.operands(self.at).iter().map(|value| self.values.get(value))
    }

    /// Those that wait for a later statement than this call or allocation.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Word> {
        let used = match self.op() {
            Ok(Op::Call(call)) => call.arguments.len(),
            Ok(Op::New { lengths, .. }) => lengths.len(),
            _ => 0,
        };
        self.operands()
            .take(self.listing.body.operands(self.at).len().saturating_sub(used))
            .flatten()
    }
}

pub(super) struct Promise<'p> {
    pub(super) contract: Option<(Method<'p>, &'p Contract)>,
    pub(super) arguments: Vec<Term>,
    pub(super) heap: Heap<'p>,
}

#[derive(Clone)]
pub(super) struct State<'p> {
    pub(super) frames: Vec<Frame<'p>>,
    pub(super) heap: Heap<'p>,
    pub(super) assumed: Vec<Term>,
    pub(super) stamp: u32,
    pub(super) doubt: Option<String>,
    pub(super) has_loop: bool,
    pub(super) forests: Vec<Term>,
    pub(super) known: Known,
}

/// What a path knows of some objects, beside the formulas that it assumes.
#[derive(Clone, Default)]
pub(super) struct Known {
    /// Objects with their exact classes. That of an array is its descriptor.
    pub(super) classes: Vec<(Term, Rc<str>)>,
    /// Arrays that were read from a field which keeps them from other code.
    pub(super) private_arrays: Vec<Term>,
    pub(super) views: Vec<(Term, View)>,
    /// What came out of a collection, whose elements' class is erased.
    pub(super) elements: Vec<Term>,
    /// Strings and classes that the code names.
    pub(super) constants: Vec<Term>,
    /// The classes that the path has used.
    pub(super) initialised: Vec<String>,
    /// Exceptions that the JVM has thrown, each with the obligation that fails if it leaves the method.
    pub(super) faults: Vec<(Term, Obligation)>,
}

impl Known {
    pub(super) fn class_of(&self, object: &Term) -> Option<Rc<str>> {
        self.classes.iter().find(|(known, _)| known == object).map(|(_, class)| class.clone())
    }

    pub(super) fn set_class(&mut self, object: &Term, class: Option<Rc<str>>) {
        if self.class_of(object).is_none() {
            self.classes.extend(class.map(|class| (object.clone(), class)));
        }
    }

    pub(super) fn view(&self, object: &Term) -> Option<&View> {
        self.views.iter().find(|(known, _)| known == object).map(|(_, view)| view)
    }
}

/// Why a path is not followed further.
pub(super) enum Stop {
    /// It has ended, or other walks go on with it.
    Done,
    Unsupported(String),
    TooLarge,
}

impl From<Malformed> for Stop {
    fn from(why: Malformed) -> Self {
        Self::Unsupported(format!("the class is damaged: {why}"))
    }
}

/// Formulas have been checked before, so this is rare.
impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Unsupported(fault.message)
    }
}

pub(super) type Step<T = ()> = Result<T, Stop>;

impl<'p> State<'p> {
    pub(super) fn frame(&mut self) -> &mut Frame<'p> {
        self.frames.last_mut().expect("code runs in a frame")
    }

    /// Gives the statement at which the path stands its result.
    pub(super) fn define(&mut self, term: Term, field: &str) {
        let frame = self.frame();
        let result = frame.op().ok().and_then(Op::result);
        frame.values.extend(result.map(|result| (result, Word::new(term, field))));
    }

    pub(super) fn word(&mut self, value: Value) -> Step<Word> {
        if value == Value::Null {
            return Ok(Word::new(Term::null(), descriptor::OBJECT));
        }
        let fits = |word: &&Word| (word.term.sort == Sort::Ref) == value.object().is_some();
        let word = self.frame().values.get(&value).filter(fits).cloned();
        Ok(word.ok_or_else(|| Malformed::new("an operand has the wrong type"))?)
    }

    pub(super) fn words(&mut self, values: &[Value]) -> Step<Vec<Word>> {
        values.iter().map(|&value| self.word(value)).collect()
    }

    pub(super) fn term(&mut self, value: Value) -> Step<Term> {
        Ok(self.word(value)?.term)
    }

    pub(super) fn go_to(&mut self, target: usize) -> Step {
        let (body, at) = (self.frame().listing.body, self.frame().at);
        let moves = body.moves(at, target).iter().map(|&(from, to)| Ok((to, self.word(from)?)));
        let moved = moves.collect::<Step<Vec<_>>>()?;
        self.frame().values.extend(moved);
        self.frame().at = target;
        Ok(())
    }

    pub(super) fn advance(&mut self) -> Step {
        let next = self.frame().at + 1;
        self.go_to(next)
    }

    pub(super) fn next_stamp(&mut self) -> u32 {
        self.stamp += 1;
        self.stamp
    }

    pub(super) fn any(&mut self, name: &str, field: &str) -> Symbol {
        let stamp = self.next_stamp();
        self.heap.symbol(name, stamp, field)
    }

    /// A value that is not modelled.
    pub(super) fn vague(&mut self, field: &str, why: impl Into<String>) -> Term {
        Symbol { role: Role::Vague(why.into()), ..self.any("value", field) }.apply(Vec::new())
    }

    /// The path ends if that cannot be.
    pub(super) fn assume(&mut self, term: &Term) -> Step {
        for part in term.conjuncts().iter().filter(|part| part.as_bool() != Some(true)) {
            if part.as_bool() == Some(false) || self.assumed.contains(&part.not()) {
                return Err(Stop::Done);
            } else if !self.assumed.contains(part) {
                self.assumed.push(part.clone());
            }
        }
        Ok(())
    }

    /// Assumes the module's invariants, or only notes those about its backbone.
    pub(super) fn take_invariants(&mut self, instance: Option<&Term>, are_assumed: bool) -> Step {
        for Clause { text, term } in self.heap.invariants(instance)? {
            self.forests.extend(
                term.conjuncts()
                    .iter()
                    .filter(|term| term.as_bool().is_none() && [FOREST, UNSHARED].contains(&&*text))
                    .cloned(),
            );
            if are_assumed {
                self.assume(&term)?;
            }
        }
        Ok(())
    }

    /// The named variables of the innermost call.
    pub(super) fn variables(&self) -> Vec<(String, Term, String)> {
        let Some(frame) = self.frames.last() else { return Vec::new() };
        let named = frame.listing.variables(frame.at).filter_map(|own| {
            let word = frame.locals.get(own.slot)?.as_ref().filter(|word| {
                (word.term.sort == Sort::Ref) == (heap::sort(&own.descriptor) == Sort::Ref)
            })?;
            Some((own.name.clone(), word.typed(&own.descriptor), own.descriptor.clone()))
        });
        named.collect()
    }
}

pub(super) struct Walker<'w, 'p> {
    pub(super) catalog: &'p Catalog<'p>,
    pub(super) module: &'p Module<'p>,
    pub(super) effects: &'w Effects<'p>,
    pub(super) plugin: &'w dyn Plugin,
    pub(super) subject: String,
    pub(super) instance: Option<Term>,
    /// Whether loops are unrolled a few times instead, which can only refute.
    pub(super) is_bounded: bool,
    pub(super) on_entry: Arc<Legend>,
    pub(super) conditions: Vec<Condition>,
    pub(super) loops: Vec<Loop<'p>>,
    /// What each loop has been seen to change.
    pub(super) changed: FxHashMap<((String, usize), usize), Changes>,
    pub(super) listings: FxHashMap<(String, usize), Option<Rc<Listing<'p>>>>,
    pub(super) assumptions: BTreeSet<String>,
    /// Private methods whose contracts were relied on.
    pub(super) relied_on: Vec<Method<'p>>,
    pub(super) steps: usize,
}

impl<'p> Walker<'_, 'p> {
    pub(super) fn listing(&mut self, method: Method<'p>) -> Step<Option<Rc<Listing<'p>>>> {
        if !self.listings.contains_key(&method.key()) {
            self.listings.insert(method.key(), Listing::new(self.catalog, method)?.map(Rc::new));
        }
        Ok(self.listings[&method.key()].clone())
    }

    /// Fails only if the method is too large.
    pub(super) fn walk(&mut self, mut state: State<'p>) -> Step {
        let stop = loop {
            self.steps += 1;
            if self.steps > MOST_STEPS || self.conditions.len() > MOST_CONDITIONS {
                return Err(Stop::TooLarge);
            } else if let Err(stop) = self.pass_cut(&mut state).and_then(|()| self.step(&mut state))
            {
                break stop;
            }
        };
        self.settle(&state, Err(stop))
    }

    /// What is not supported matters only if the path can be taken.
    pub(super) fn settle(&mut self, state: &State<'p>, result: Step) -> Step {
        match result {
            Err(Stop::Unsupported(why)) => self.note(
                state,
                "support",
                "the code can be analysed".into(),
                Term::bool(false),
                Some(why),
            ),
            Err(Stop::TooLarge) => return result,
            _ => {}
        }
        Ok(())
    }

    /// Follows the case in which a condition holds, and leaves the other in `state`.
    pub(super) fn fork(
        &mut self,
        state: &mut State<'p>,
        condition: &Term,
        then: impl FnOnce(&mut Self, &mut State<'p>) -> Step,
    ) -> Step {
        let mut other = state.clone();
        match other.assume(condition).and_then(|()| then(self, &mut other)) {
            Ok(()) => self.walk(other)?,
            stop => self.settle(&other, stop)?,
        }
        state.assume(&condition.not())
    }

    pub(super) fn condition(
        &self,
        state: &State<'p>,
        rule: &'static str,
        claim: String,
        goal: Term,
        doubt: Option<String>,
    ) -> Condition {
        let frame = state.frames.last();
        let class = frame.map_or(self.module.class(), |frame| frame.listing.method.0);
        let line = frame.and_then(|frame| frame.listing.body.statements[frame.at].line);
        let is_known = goal.conjuncts().iter().all(|part| state.assumed.contains(part));
        Condition {
            obligation: Obligation {
                class: class.name.clone(),
                source: class.source.clone(),
                line,
                subject: self.subject.clone(),
                rule,
                claim,
            },
            assumed: state.assumed.clone(),
            goal: if is_known { Term::bool(true) } else { goal },
            doubt: doubt.or(state.doubt.clone()),
            has_loop: state.has_loop,
            forests: state.forests.clone(),
            on_entry: self.on_entry.clone(),
            at_failure: state.variables().into_iter().map(|(name, term, _)| (name, term)).collect(),
        }
    }

    /// With a `doubt`, the obligation cannot be refuted.
    pub(super) fn note(
        &mut self,
        state: &State<'p>,
        rule: &'static str,
        claim: String,
        goal: Term,
        doubt: Option<String>,
    ) {
        self.conditions.push(self.condition(state, rule, claim, goal, doubt));
    }

    /// Notes an obligation that the user did not write, and goes on as if it held.
    pub(super) fn require(
        &mut self,
        state: &mut State<'p>,
        rule: &'static str,
        claim: &str,
        goal: Term,
        doubt: Option<&str>,
    ) -> Step {
        let condition =
            self.condition(state, rule, claim.into(), goal.clone(), doubt.map(Into::into));
        self.conditions.extend((condition.goal.as_bool() != Some(true)).then_some(condition));
        state.assume(&goal)
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Changes {
    pub(super) slots: BTreeSet<usize>,
    pub(super) extents: Vec<Extent>,
}

/// What an invariant may be made of, in one state.
#[derive(Clone, Default)]
pub(super) struct Guesses {
    /// Each may hold by itself.
    pub(super) facts: Vec<Term>,
    /// Clauses over these may hold of every object, which is `Term::hole(0)`.
    pub(super) predicates: Vec<Term>,
}

pub(super) struct Loop<'p> {
    /// Stands for the inferred invariant among what a path assumes.
    pub(super) marker: Term,
    pub(super) at_head: Guesses,
    /// Each way to the cut, the first from before the loop. Its goal is yet to be filled in.
    pub(super) arrivals: Vec<(Condition, Guesses)>,
    pub(super) before: State<'p>,
    pub(super) head: State<'p>,
    pub(super) changes: Changes,
}
