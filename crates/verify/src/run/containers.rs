//! `ArrayList`, `HashSet`, `HashMap` and `ReentrantLock`, where an object is sure to be of that very class.
//!
//! A list has a size and elements, and a set or map has a size and members or keys. A map's values,
//! the order of a set, and who holds a lock are not modelled.

use super::reach::Keys;
use super::state::{State, Step, Walker, Word};
use threadcheck_flow::jdk;
use threadcheck_formulas::catalog::Container;
use threadcheck_formulas::heap::{INT, Part};
use threadcheck_formulas::term::{Role, Sort, Symbol, Term};
use threadcheck_reader::Origin;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::resolve::Resolver;

/// Stands for the class of an iterator, or of the keys, values or entries of a map.
pub(super) const VIEW: &str = "view";
const LOCK: &str = "java/util/concurrent/locks/ReentrantLock";
const ELEMENTS: Part = Part::Elements('L');

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Make,
    MakeWithCapacity,
    Size,
    IsEmpty,
    Clear,
    /// It gives an iterator or a view of the elements, members or keys.
    View,
    /// The same for a map's values or entries.
    OtherView,
    Next,
    Append,
    Insert,
    Get,
    Set,
    RemoveAt,
    RemoveElement,
    /// It looks for an element, and its result is not modelled.
    Find,
    Contains,
    Add,
    Put,
    Lookup,
    RemoveKey,
    /// It changes nothing that is modelled, and its result is not modelled either.
    Other,
    OtherOrThrow,
}

/// By the method's name and the start of its descriptor, with `L` for an `Object`.
const OF_ALL: [(&str, Operation); 5] = [
    ("<init>()", Operation::Make),
    ("<init>(I)", Operation::MakeWithCapacity),
    ("size()", Operation::Size),
    ("isEmpty()", Operation::IsEmpty),
    ("clear()", Operation::Clear),
];
const OF_LISTS: [(&str, Operation); 9] = [
    ("iterator()", Operation::View),
    ("add(L)", Operation::Append),
    ("add(IL)", Operation::Insert),
    ("get(I)", Operation::Get),
    ("set(IL)", Operation::Set),
    ("remove(I)", Operation::RemoveAt),
    ("remove(L)", Operation::RemoveElement),
    ("contains(L)", Operation::Contains),
    ("indexOf(L)", Operation::Find),
];
const OF_SETS: [(&str, Operation); 4] = [
    ("iterator()", Operation::View),
    ("add(L)", Operation::Add),
    ("remove(L)", Operation::RemoveKey),
    ("contains(L)", Operation::Contains),
];
const OF_MAPS: [(&str, Operation); 9] = [
    ("keySet()", Operation::View),
    ("values()", Operation::OtherView),
    ("entrySet()", Operation::OtherView),
    ("put(LL)", Operation::Put),
    ("putIfAbsent(LL)", Operation::Put),
    ("get(L)", Operation::Lookup),
    ("getOrDefault(LL)", Operation::Lookup),
    ("containsKey(L)", Operation::Contains),
    ("remove(L)", Operation::RemoveKey),
];
const OF_VIEWS: [(&str, Operation); 3] =
    [("iterator()", Operation::View), ("hasNext()", Operation::Other), ("next()", Operation::Next)];
const OF_LOCKS: [(&str, Operation); 8] = [
    ("<init>()", Operation::Other),
    ("<init>(Z)", Operation::Other),
    ("lock()", Operation::Other),
    ("tryLock()", Operation::Other),
    ("isLocked()", Operation::Other),
    ("isHeldByCurrentThread()", Operation::Other),
    ("lockInterruptibly()", Operation::OtherOrThrow),
    ("unlock()", Operation::OtherOrThrow),
];

/// What a method does on an object of exactly this class.
pub(super) fn operation(class: &str, name: &str, signature: &str) -> Option<Operation> {
    let tables: [&[(&str, Operation)]; 2] = match Container::of(&descriptor::of_class(class)) {
        Some(Container::List) => [&OF_ALL, &OF_LISTS],
        Some(Container::Set) => [&OF_ALL, &OF_SETS],
        Some(Container::Map) => [&OF_ALL, &OF_MAPS],
        None if class == VIEW => [&OF_VIEWS, &[]],
        None if class == LOCK => [&OF_LOCKS, &[]],
        None => return None,
    };
    let method = format!("{name}{}", signature.replace(OBJECT, "L"));
    tables
        .concat()
        .into_iter()
        .find(|(start, _)| method.starts_with(start))
        .map(|(_, operation)| operation)
}

impl Operation {
    pub(super) fn uses_key(self) -> bool {
        matches!(
            self,
            Self::RemoveElement
                | Self::Find
                | Self::Contains
                | Self::Add
                | Self::Put
                | Self::Lookup
                | Self::RemoveKey
        )
    }

    pub(super) fn has_index(self) -> bool {
        matches!(self, Self::Insert | Self::Get | Self::Set | Self::RemoveAt)
    }

    pub(super) fn is_view(self) -> bool {
        matches!(self, Self::View | Self::OtherView)
    }

    /// The cast of an element that it gives counts too.
    pub(super) fn may_throw(self) -> bool {
        let gives_element = matches!(
            self,
            Self::Get | Self::Set | Self::RemoveAt | Self::Put | Self::Lookup | Self::RemoveKey
        );
        gives_element || matches!(self, Self::MakeWithCapacity | Self::Next | Self::OtherOrThrow)
    }
}

#[derive(Clone)]
pub(super) struct View {
    pub(super) of: Word,
    /// The kind of that, if the view gives its elements, members or keys.
    gives: Option<Container>,
}

/// One call.
struct Use<'u> {
    name: &'u str,
    operation: Operation,
    words: &'u [Word],
    result: &'u str,
}

impl<'p> Walker<'_, 'p> {
    /// Returns false if the call is none that is modelled.
    pub(super) fn call_container(
        &mut self,
        state: &mut State<'p>,
        [method, signature]: [&str; 2],
        words: &[Word],
    ) -> Step<bool> {
        let view = state.known.view(&words[0].term).cloned();
        let class =
            if view.is_some() { Some(VIEW.into()) } else { state.known.class_of(&words[0].term) };
        let Some((class, operation)) =
            class.and_then(|class| Some((class.clone(), operation(&class, method, signature)?)))
        else {
            return Ok(false);
        };
        let name = &if view.is_some() {
            format!("{method}()")
        } else {
            descriptor::member_name(&class, method, signature)
        };
        if operation.uses_key() && !self.run_key_methods(state, name, &words[1])? {
            return Ok(false);
        } else if matches!(
            operation,
            Operation::MakeWithCapacity | Operation::Next | Operation::OtherOrThrow
        ) {
            self.may_throw(state, name)?;
        }
        let container = Container::of(&descriptor::of_class(&class));
        let call = Use { name, operation, words, result: descriptor::result(signature) };
        let result = match (view, container) {
            (Some(view), _) => self.use_view(state, &call, view)?,
            (_, Some(container)) => self.use_collection(state, &call, container)?,
            _ => None,
        };
        if call.result != "V" {
            let result = result.unwrap_or_else(|| call.vague(state, call.result));
            state.known.elements.extend((call.result == OBJECT).then(|| result.clone()));
            self.give(state, result, call.result)?;
        }
        Ok(true)
    }

    /// Returns false if those of this key can do anything.
    fn run_key_methods(&mut self, state: &mut State<'p>, name: &str, key: &Word) -> Step<bool> {
        let class = descriptor::class_of(&key.field).filter(|class| {
            self.catalog.program.class(class).is_some_and(|class| {
                !class.is_interface() && (jdk::is_value(&class.name) || class.origin != Origin::Jdk)
            })
        });
        match self.effects.keys(class.unwrap_or("java/lang/Object"), self.module) {
            Keys::Anything => return Ok(false),
            Keys::Read(reach) => {
                if reach.classes.iter().any(|class| self.module.has(class)) {
                    self.show_invariants_at_call(state, name)?;
                }
                self.may_throw(state, name)?
            }
            Keys::Nothing => {}
        }
        if !class.is_some_and(jdk::is_value) {
            self.assumptions.insert("outside the inputs, the `hashCode`, `equals` and `compareTo` of a collection's keys return and do not call back, and no subclass adds one to a class of the inputs that has none".into());
        }
        Ok(true)
    }

    /// Whether an object of this type equals no other, and keeps its hash code.
    fn has_identity(&self, field: &str) -> bool {
        let Some(class) =
            descriptor::class_of(field).and_then(|class| self.catalog.program.class(class))
        else {
            return false;
        };
        let equals = self.catalog.method(&class.name, "equals", "(Ljava/lang/Object;)Z");
        let is_inherited = equals.is_some_and(|method| {
            ["java/lang/Object", "java/lang/Enum"].contains(&&*method.0.name)
        });
        let is_overridden = self.effects.key_methods.iter().any(|method| {
            let program = self.catalog.program;
            program.is_subtype(&method.0.name, &class.name)
                || program.is_subtype(&class.name, &method.0.name)
        });
        let is_ours = class.origin == Origin::Input || class.flags.any(Flags::FINAL);
        is_inherited && is_ours && !is_overridden && !class.is_interface()
    }

    fn use_view(
        &mut self,
        state: &mut State<'p>,
        call: &Use<'_>,
        view: View,
    ) -> Step<Option<Term>> {
        let collection = &view.of.term;
        Ok(match (call.operation, view.gives) {
            (Operation::View, _) => Some(call.make_view(state, view)?),
            (Operation::Next, Some(Container::List)) => {
                let index = call.vague(state, "I");
                let size = state.heap.has(&Part::Size, collection);
                state.assume(&Term::int(0).at_most(&index).and(&index.is_below(&size)))?;
                Some(state.heap.read(&ELEMENTS, &[collection.clone(), index]))
            }
            (Operation::Next, Some(container)) => {
                let member = call.vague(state, OBJECT);
                state.assume(&state.heap.holds(container, collection, &member))?;
                Some(member)
            }
            _ => None,
        })
    }

    /// `None` for a result that is not modelled.
    fn use_collection(
        &mut self,
        state: &mut State<'p>,
        call: &Use<'_>,
        container: Container,
    ) -> Step<Option<Term>> {
        let collection = &call.words[0].term;
        let size = state.heap.has(&Part::Size, collection);
        let is_hashed = container != Container::List;
        let counts = self.module.reads_sizes
            || matches!(call.operation, Operation::Size | Operation::IsEmpty);
        if is_hashed && counts && self.module.reads_containers {
            let is_counted = |member: &Term| {
                state
                    .heap
                    .holds(container, collection, member)
                    .implies(&Term::int(1).at_most(&size))
            };
            state.assume(&Term::every("member", is_counted))?;
        }
        match call.operation {
            Operation::Make | Operation::MakeWithCapacity | Operation::Clear => {
                call.resize(state, &Term::int(0));
                if is_hashed {
                    state.heap.store(
                        Part::Members,
                        std::slice::from_ref(collection),
                        &Term::bool(false),
                    );
                }
                Ok(None)
            }
            Operation::Size => Ok(Some(size)),
            Operation::IsEmpty => Ok(Some(size.equals(&Term::int(0)))),
            Operation::View | Operation::OtherView => {
                let gives = Some(container).filter(|_| call.operation == Operation::View);
                call.make_view(state, View { of: call.words[0].clone(), gives }).map(Some)
            }
            Operation::Find => Ok(None),
            Operation::Contains => Ok(Some(self.finds(state, call, container))),
            _ if is_hashed => self.use_keys(state, call, container, &size),
            _ => self.use_list(state, call, &size),
        }
    }

    /// Whether the collection has an object that equals the argument.
    fn finds(&self, state: &mut State<'p>, call: &Use<'_>, container: Container) -> Term {
        let [collection, key] = [&call.words[0], &call.words[1]];
        let is_there = state.heap.holds(container, &collection.term, &key.term);
        if self.has_identity(&key.field) {
            return is_there;
        }
        let is_stable = descriptor::class_of(&key.field).is_some_and(jdk::is_value);
        let has_any = state.heap.has(&Part::Size, &collection.term).equals(&Term::int(0)).not();
        if !is_stable {
            return call.vague(state, "Z").and(&has_any);
        }
        // The answer for a value stays the same until something changes.
        let name = format!("has equal after {}", state.heap.changes.len());
        let role = Role::Vague("whether two objects are equal is not modelled".into());
        let has_equal = Symbol { role, ..Symbol::new(name, 0, Sort::Bool) };
        is_there.or(&has_equal.apply(vec![collection.term.clone(), key.term.clone()]).and(&has_any))
    }

    fn use_keys(
        &mut self,
        state: &mut State<'p>,
        call: &Use<'_>,
        container: Container,
        size: &Term,
    ) -> Step<Option<Term>> {
        let [collection, key] = [&call.words[0], &call.words[1]];
        let is_found = self.finds(state, call, container);
        let one = Term::int(1);
        if matches!(call.operation, Operation::Add | Operation::Put) {
            call.words[1..].iter().for_each(|word| self.escape(state, word));
            if self.module.reads_sizes || !self.module.reads_containers {
                call.assume_room(state, size)?;
            }
            let is_member =
                state.heap.holds(container, &collection.term, &key.term).or(&is_found.not());
            state.heap.store(
                Part::Members,
                &[collection.term.clone(), key.term.clone()],
                &is_member,
            );
            call.resize(state, &is_found.ite(size, &size.plus(&one)));
        } else if call.operation == Operation::RemoveKey {
            let removed = if self.has_identity(&key.field) {
                key.term.clone()
            } else {
                call.vague(state, OBJECT)
            };
            state.heap.store(
                Part::Members,
                &[collection.term.clone(), removed],
                &Term::bool(false),
            );
            call.resize(state, &is_found.and(&one.at_most(size)).ite(&size.minus(&one), size));
        }
        Ok(Some(match (call.result, call.operation) {
            ("Z", Operation::Add) => is_found.not(),
            ("Z", _) => is_found,
            (_, operation) => {
                let default = call.words.get(2).filter(|_| operation == Operation::Lookup);
                default.into_iter().for_each(|word| self.escape(state, word));
                is_found.ite(
                    &call.vague(state, OBJECT),
                    &default.map_or(Term::null(), |word| word.term.clone()),
                )
            }
        }))
    }

    fn use_list(
        &mut self,
        state: &mut State<'p>,
        call: &Use<'_>,
        size: &Term,
    ) -> Step<Option<Term>> {
        let (list, last) = (&call.words[0].term, &call.words[call.words.len() - 1]);
        let (zero, one, index) = (Term::int(0), Term::int(1), Term::hole(1, Sort::Int));
        let grows = matches!(call.operation, Operation::Append | Operation::Insert);
        let at = match call.operation {
            Operation::Append => size.clone(),
            Operation::RemoveElement => call.vague(state, "I"),
            _ => call.words[1].term.clone(),
        };
        let is_inside =
            zero.at_most(&at).and(&if grows { at.at_most(size) } else { at.is_below(size) });
        if call.operation.has_index() {
            self.check(
                state,
                "java/lang/IndexOutOfBoundsException",
                "the index is within the list",
                is_inside.clone(),
            )?;
        }
        let before = state.heap.clone();
        let element = |index: &Term| before.read(&ELEMENTS, &[list.clone(), index.clone()]);
        let (elements, new_size) = match call.operation {
            Operation::Get => return Ok(Some(element(&at))),
            Operation::Set => (index.equals(&at).ite(&last.term, &element(&index)), size.clone()),
            _ if grows => {
                call.assume_room(state, size)?;
                let later = index.equals(&at).ite(&last.term, &element(&index.minus(&one)));
                (index.is_below(&at).ite(&element(&index), &later), size.plus(&one))
            }
            _ => {
                let moves = is_inside.and(&at.at_most(&index));
                (
                    moves.ite(&element(&index.plus(&one)), &element(&index)),
                    is_inside.ite(&size.minus(&one), size),
                )
            }
        };
        if grows || call.operation == Operation::Set {
            self.escape(state, last);
        }
        let function =
            Term::hole(0, Sort::Ref).equals(list).ite(&elements, &before.function(&ELEMENTS));
        state.heap.define(ELEMENTS, Some(list), function);
        call.resize(state, &new_size);
        Ok(Some(match call.operation {
            Operation::Append => Term::bool(true),
            Operation::RemoveElement => is_inside,
            _ => element(&at),
        }))
    }
}

impl Use<'_> {
    fn vague(&self, state: &mut State<'_>, field: &str) -> Term {
        state.vague(field, format!("what {} gives is not modelled exactly", self.name))
    }

    fn resize(&self, state: &mut State<'_>, size: &Term) {
        state.heap.store(Part::Size, std::slice::from_ref(&self.words[0].term), size);
    }

    /// Memory runs out before a collection has as many elements as an `int` can count.
    fn assume_room(&self, state: &mut State<'_>, size: &Term) -> Step {
        state.assume(&size.is_below(&Term::int(INT.1)))
    }

    fn make_view(&self, state: &mut State<'_>, view: View) -> Step<Term> {
        let object = self.vague(state, self.result);
        state.assume(&object.is_null().not())?;
        state.known.views.push((object.clone(), view));
        Ok(object)
    }
}
