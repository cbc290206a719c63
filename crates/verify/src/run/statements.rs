//! What each statement of the IR does to a path.

use super::numbers::wrapped_once;
use super::state::{State, Step, Stop, Walker, Word};
use threadcheck_flow::ir::{Comparison, Number, Op, Value};
use threadcheck_formulas::catalog::Catalog;
use threadcheck_formulas::heap::{self, Part};
use threadcheck_formulas::term::{Sort, Symbol, Term};
use threadcheck_reader::Malformed;
use threadcheck_reader::descriptor::{self, simple_name};
use threadcheck_reader::resolve::Resolver;

fn compared(comparison: Comparison, left: &Term, right: &Term) -> Term {
    match comparison {
        Comparison::Equal => left.equals(right),
        Comparison::NotEqual => left.equals(right).not(),
        Comparison::Less => left.is_below(right),
        Comparison::GreaterOrEqual => left.is_below(right).not(),
        Comparison::Greater => right.is_below(left),
        Comparison::LessOrEqual => right.is_below(left).not(),
    }
}

fn unsupported(why: &str) -> Step {
    Err(Stop::Unsupported(why.into()))
}

impl<'p> Walker<'_, 'p> {
    /// Runs the statement at which the path stands, and moves the path on.
    pub(super) fn step(&mut self, state: &mut State<'p>) -> Step {
        let (world, op) = (self.catalog.world, state.frame().op()?);
        match *op {
            Op::Goto { target } => return state.go_to(target),
            Op::Branch { comparison, left, right, target } => {
                if let Some(right) = right.filter(|_| left.object().is_some()) {
                    let [one, other] = [state.word(left)?, state.word(right)?];
                    // All arrays are of one class in formulas.
                    if [&one, &other].iter().all(|word| word.field.starts_with('['))
                        && heap::elements(&one.field) != heap::elements(&other.field)
                    {
                        state.assume(&one.term.equals(&other.term).implies(&one.term.is_null()))?;
                    }
                }
                let right = right.map_or(Ok(Term::int(0)), |right| state.term(right))?;
                let is_taken = compared(comparison, &state.term(left)?, &right);
                self.fork(state, &is_taken, |_, state| state.go_to(target))?;
            }
            Op::Switch { value, ref cases, default } => {
                let value = state.term(value)?;
                for &(key, target) in cases {
                    self.fork(state, &value.equals(&Term::int(key)), |_, state| {
                        state.go_to(target)
                    })?;
                }
                return state.go_to(default);
            }
            Op::Return(result) => {
                let result = result.map(|result| state.word(result)).transpose()?;
                return self.leave(state, result);
            }
            Op::Throw(thrown) => {
                let thrown = state.word(thrown)?;
                self.require_object(state, &thrown.term, "the exception")?;
                let is_other = Term::bool(&*thrown.field != "Ljava/lang/AssertionError;");
                self.require(state, "exception", "the assertion holds", is_other, None)?;
                return self.throw(state, thrown);
            }
            Op::Call(ref call) => return self.call(state, call),
            Op::Dynamic(ref call) => self.call_dynamic(state, call)?,
            Op::Lambda(ref lambda) => {
                let interface = descriptor::of_class(world.name(lambda.interface));
                self.give_dynamic(state, &lambda.captured, &interface)?;
            }
            Op::Field { object, field, value, is_write } => {
                self.access_field(state, field, Some(object), is_write.then_some(value))?;
            }
            Op::Static { field, value, is_write } => {
                self.access_field(state, field, None, is_write.then_some(value))?;
            }
            Op::Element { array, index, element, value, is_write } => {
                self.access_element(state, [array, index], element, is_write.then_some(value))?;
            }
            Op::Nothing => {}
            Op::Load { slot, value } => {
                let word = state.frame().local(slot)?.clone();
                let word = match value {
                    Value::Primitive(_, of) => Word::new(word.term, of.descriptor()),
                    _ => word,
                };
                state.frame().values.insert(value, word);
            }
            Op::Store { slot, value } => state.frame().locals[slot] = Some(state.word(value)?),
            Op::Increment { slot, amount, .. } => {
                let word = state.frame().local(slot)?;
                if word.term.sort != Sort::Int {
                    return Err(Malformed::new("an operand has the wrong type").into());
                }
                word.term = wrapped_once(&word.term.plus(&Term::int(amount)), "I");
            }
            Op::Number { number, .. } => {
                let value = match number {
                    Number::Int(value) => Term::int(value),
                    Number::Long(value) => Term::int(value),
                    Number::Float(_) | Number::Double(_) => {
                        state.vague(number.type_of().descriptor(), heap::FLOATING)
                    }
                };
                state.define(value, number.type_of().descriptor());
            }
            Op::Binary { .. } | Op::Negate { .. } | Op::Convert { .. } | Op::Compare { .. } => {
                self.compute(state, op)?
            }
            Op::Constant { text: Some(ref text), .. } => {
                self.load_constant(state, text, descriptor::STRING)?
            }
            Op::ClassConstant { class, .. } => {
                self.load_constant(state, world.name(class), descriptor::CLASS)?
            }
            Op::New { class, ref lengths, .. } => self.make(state, world.name(class), lengths)?,
            Op::Length { array, .. } => {
                let array = state.term(array)?;
                self.require_object(state, &array, "the array")?;
                state.define(heap::length(&array), "I");
            }
            Op::InstanceOf { object, class, .. } => {
                let object = state.word(object)?;
                let is_of = self.is_of(state, &object, world.name(class));
                state.define(object.term.is_null().not().and(&is_of), "I");
            }
            Op::Cast { from, class, .. } => self.cast(state, from, world.name(class))?,
            Op::Monitor { object, .. } => {
                let lock = state.term(object)?;
                self.require_object(state, &lock, "the lock")?;
            }
            Op::Constant { text: None, .. } | Op::Capture { .. } => {
                unsupported("the code has a dynamic constant")?
            }
            Op::Subroutine => unsupported("the code has a subroutine")?,
        }
        state.advance()
    }

    fn make(&mut self, state: &mut State<'p>, class: &str, lengths: &[Value]) -> Step {
        let made = match *lengths {
            [] => {
                self.initialise(state, class)?;
                self.new_object(state, class)?
            }
            [length] => {
                let length = state.term(length)?;
                self.new_array(state, class, &length)?
            }
            _ => return unsupported("an array of several dimensions is made at once"),
        };
        state.define(made, &descriptor::of_class(class));
        Ok(())
    }

    /// Whether an object that is not null is of this class.
    pub(super) fn is_of(&self, state: &mut State<'p>, object: &Word, class: &str) -> Term {
        match descriptor::class_of(&object.field) {
            Some(own) if self.catalog.program.is_subtype(own, class) => Term::bool(true),
            _ if *object.field == *class => Term::bool(true),
            _ if state.known.class_of(&object.term).as_deref() == Some(class) => Term::bool(true),
            _ if class.starts_with('[') => {
                state.vague("Z", "the classes of arrays are not modelled")
            }
            _ => {
                if descriptor::class_of(&object.field).is_some_and(|own| self.is_sealed(own)) {
                    state.doubt.get_or_insert_with(|| {
                        "which subclasses a sealed class permits is not modelled".into()
                    });
                }
                Catalog::is_of(class, &object.term)
            }
        }
    }

    fn is_sealed(&self, class: &str) -> bool {
        let read = self
            .catalog
            .program
            .inspect(class, |file| Ok(file.attribute("PermittedSubclasses").is_some()));
        read == Some(true)
    }

    fn cast(&mut self, state: &mut State<'p>, object: Value, class: &str) -> Step {
        let object = state.word(object)?;
        let succeeds = object.term.is_null().or(&self.is_of(state, &object, class));
        let claim = format!("the cast to {} succeeds", simple_name(class));
        if state.known.elements.contains(&object.term) {
            // The compiler adds this cast for the collection's type argument. It is followed as a throw.
            self.fork(state, &succeeds.not(), |this, state| {
                this.throw_any(state, format!("it is not known that {claim}"))
            })?;
        } else {
            self.check(state, "java/lang/ClassCastException", &claim, succeeds)?;
        }
        let field = if self.may_be_private(&object) {
            object.field.to_string()
        } else {
            descriptor::of_class(class)
        };
        state.define(object.term, &field);
        Ok(())
    }

    /// A string or a class, which is the same object wherever it is named.
    fn load_constant(&mut self, state: &mut State<'p>, name: &str, field: &str) -> Step {
        // Texts that differ in a lone surrogate have one name.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return self.give_made(
                state,
                field,
                "a text with a lone surrogate is not modelled",
                true,
            );
        }
        let (start, object) =
            (heap::Heap::new(self.catalog, self.module), Term::hole(0, Sort::Ref));
        let fact = start.is_a(field, &object).and(&start.has(&Part::Private, &object).not());
        let symbol =
            Symbol { fact: Some(fact), ..Symbol::new(format!("{field}{name}"), 0, Sort::Ref) };
        let constant = symbol.apply(Vec::new());
        if !state.known.constants.contains(&constant) {
            let differs = state.known.constants.iter().map(|other| other.equals(&constant).not());
            state.assume(&Term::all(differs.collect::<Vec<_>>()))?;
            state.known.constants.push(constant.clone());
        }
        state.define(constant, field);
        Ok(())
    }
}
