//! Fields, arrays and new objects, and who else can reach them.

use super::exceptions::ARRAY_INDEX;
use super::state::{Frame, State, Step, Stop, UNTYPED, Walker, Word};
use threadcheck_flow::ir::{self, Element, Number, Op, Type, Value};
use threadcheck_formulas::catalog::{Catalog, Field};
use threadcheck_formulas::heap::{self, Extent, Part};
use threadcheck_formulas::term::{Sort, Symbol, Term};
use threadcheck_reader::Origin;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, OBJECT};

const OTHER_INSTANCE: &str = "a method sees the invariants of its own instance alone";

impl<'p> Walker<'_, 'p> {
    pub(super) fn may_be_private(&self, word: &Word) -> bool {
        &*word.field == UNTYPED || self.catalog.can_be_owned(&word.field)
    }

    /// Other code may get this value.
    pub(super) fn escape(&self, state: &mut State<'p>, word: &Word) {
        if let Some(view) = state.known.view(&word.term).cloned() {
            self.escape(state, &view.of);
        } else if self.may_be_private(word) {
            state.heap.store(Part::Private, std::slice::from_ref(&word.term), &Term::bool(false));
        }
    }

    /// Other code has had this value.
    pub(super) fn receive(&self, state: &mut State<'p>, value: &Term, field: &str) -> Step {
        let has_private_state = state.heap.private_fields().next().is_some();
        let may_be_it = field == OBJECT && has_private_state || self.catalog.can_be_owned(field);
        state.assume(&state.heap.has(&Part::Private, value).and(&Term::bool(may_be_it)).not())
    }

    /// An object that is not there yet.
    pub(super) fn unborn(&self, state: &mut State<'p>, class: &str) -> Step<Term> {
        let object = Symbol::new("new", state.next_stamp(), Sort::Ref).apply(Vec::new());
        let is_open =
            self.catalog.program.class(class).is_some_and(|class| !class.flags.any(Flags::FINAL));
        let is_exactly =
            if is_open { Catalog::is_of(&format!("={class}"), &object) } else { Term::bool(true) };
        state.assume(&Term::all([
            object.is_null().not(),
            state.heap.has(&Part::Allocated, &object).not(),
            Catalog::is_of(class, &object),
            is_exactly,
        ]))?;
        Ok(object)
    }

    pub(super) fn allocate(
        &self,
        state: &mut State<'p>,
        object: &Term,
        class: &str,
        is_node: bool,
    ) {
        let (at, truth) = (std::slice::from_ref(object), Term::bool(true));
        state.heap.store(Part::Allocated, at, &truth);
        if is_node {
            state.heap.store(Part::Nodes, at, &truth);
        }
        for class in
            self.catalog.lineage(class).into_iter().filter(|class| class.origin != Origin::Jdk)
        {
            for field in class.fields.iter().filter(|field| !field.is_static()) {
                state.heap.store(
                    Part::Field(Field::new(class, field)),
                    at,
                    &heap::default(field.descriptor()),
                );
            }
        }
    }

    /// It is allocated when its constructor is called.
    pub(super) fn new_object(&self, state: &mut State<'p>, class: &str) -> Step<Term> {
        let object = self.unborn(state, class)?;
        let frames = state.frames.iter().flat_map(Frame::waiting);
        let others =
            frames.filter(|word| word.term.symbol().is_some_and(|symbol| symbol.name == "new"));
        let is_new =
            Term::all(others.map(|word| word.term.equals(&object).not()).collect::<Vec<_>>());
        state.known.set_class(&object, Some(class.into()));
        state.assume(&is_new).map(|()| object)
    }

    pub(super) fn new_array(
        &mut self,
        state: &mut State<'p>,
        field: &str,
        length: &Term,
    ) -> Step<Term> {
        let goal = Term::int(0).at_most(length);
        self.check(
            state,
            "java/lang/NegativeArraySizeException",
            "the array's length is not negative",
            goal,
        )?;
        let array = self.new_object(state, field)?;
        state.assume(&heap::length(&array).equals(length))?;
        let at = std::slice::from_ref(&array);
        [Part::Allocated, Part::Private]
            .into_iter()
            .for_each(|part| state.heap.store(part, at, &Term::bool(true)));
        state.heap.store(heap::elements(field), at, &heap::default(&field[1..]));
        Ok(array)
    }

    pub(super) fn access_field(
        &mut self,
        state: &mut State<'p>,
        symbol: ir::Symbol,
        object: Option<Value>,
        stored: Option<Value>,
    ) -> Step {
        let [owner, name, descriptor] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| self.catalog.world.name(id));
        let missing = || {
            Stop::Unsupported(format!(
                "the field {} was not found",
                descriptor::member_name(owner, name, "")
            ))
        };
        let field = self
            .catalog
            .field(owner, name)
            .filter(|field| field.descriptor == descriptor)
            .ok_or_else(missing)?;
        if field.is_static {
            self.initialise(state, &field.owner)?;
        }
        let stored = stored.map(|value| state.word(value)).transpose()?;
        let object = object.map(|object| state.term(object)).transpose()?;
        let is_private = state.heap.private_fields().any(|own| *own == field);
        if let Some(object) = &object {
            self.require_object(
                state,
                object,
                &format!("the object whose `{}` is used", field.name),
            )?;
            let is_ours = match &self.instance {
                _ if !self.module.is_per_instance()
                    || !self.module.per_instance.contains(&field) =>
                {
                    Term::bool(true)
                }
                Some(_) if self.module.is_node(&field.owner) => {
                    state.heap.has(&Part::Nodes, object)
                }
                Some(this) if field.owner == self.module.class().name => this.equals(object),
                _ => Term::bool(!self.module.has(&field.owner)),
            };
            if stored.is_some() || is_private {
                self.require(
                    state,
                    "escape",
                    &format!("the `{}` that is used is this instance's", field.name),
                    is_ours,
                    Some(OTHER_INSTANCE),
                )?;
            } else if is_ours.as_bool() != Some(true) && field.owner == self.module.class().name {
                state.doubt = Some(OTHER_INSTANCE.into());
            }
        }
        let (descriptor, at) = (field.descriptor.clone(), object.as_slice());
        match stored {
            Some(word) => {
                if !is_private {
                    self.escape(state, &word);
                }
                state.heap.store(Part::Field(field), at, &word.typed(&descriptor));
            }
            None if field.name.starts_with("$SwitchMap$") => self.switch_map(state, &field)?,
            None if field.is_static
                && field.is_final
                && !self.module.has(&field.owner)
                && self.is_initialised_late(&field.owner) =>
            {
                let why = format!("`{}` may be read while its class is initialised", field.name);
                let value = state.vague(&descriptor, why);
                self.give(state, value, &descriptor)?;
            }
            None => {
                let class = self.effects.class_in(&field);
                let is_outer = field.is_final && field.name.starts_with("this$");
                if field.is_final
                    && descriptor::is_reference(&descriptor)
                    && field.owner == self.module.class().name
                    && !self.module.mentioned.contains(&field)
                    && state.frames[0].listing.method.member().name() != "<clinit>"
                {
                    state.doubt =
                        Some(format!("no @Invariant says what the final `{}` holds", field.name));
                }
                let value = state.heap.read(&Part::Field(field), at);
                state.known.set_class(&value, class);
                if is_private && !state.known.private_arrays.contains(&value) {
                    state.known.private_arrays.push(value.clone());
                }
                if is_outer {
                    state.assume(&value.is_null().not())?;
                }
                if !is_private && descriptor::is_reference(&descriptor) {
                    self.receive(state, &value, &descriptor)?;
                }
                state.define(value, &descriptor);
            }
        }
        Ok(())
    }

    pub(super) fn access_element(
        &mut self,
        state: &mut State<'p>,
        [array, index]: [Value; 2],
        element: Element,
        stored: Option<Value>,
    ) -> Step {
        let stored = stored.map(|value| state.word(value)).transpose()?;
        let (index, array) = (state.term(index)?, state.word(array)?);
        self.require_object(state, &array.term, "the array")?;
        let is_inside =
            Term::int(0).at_most(&index).and(&index.is_below(&heap::length(&array.term)));
        self.check(state, ARRAY_INDEX, "the index is within the array", is_inside)?;
        let element = match element {
            Element::Plain(Type::Reference) | Element::ByteOrBoolean
                if array.field.starts_with('[') =>
            {
                &array.field[1..]
            }
            Element::ByteOrBoolean => {
                return Err(Stop::Unsupported(
                    "an array may be of bytes or of booleans; compile with -g".into(),
                ));
            }
            Element::Plain(plain) => plain.descriptor(),
            Element::Char => "C",
            Element::Short => "S",
        };
        let (part, at) = (heap::elements(&format!("[{element}")), [array.term.clone(), index]);
        match stored {
            Some(word) => {
                self.check_store(state, &array, &word)?;
                self.escape(state, &word);
                state.heap.store(part, &at, &word.typed(element));
            }
            None => {
                let is_private = state.known.private_arrays.contains(&array.term)
                    || state.heap.has(&Part::Private, &array.term).as_bool() == Some(true);
                if !is_private
                    && state.heap.changes.iter().any(|change| change.extent == Extent::Foreign)
                {
                    state.doubt.get_or_insert_with(|| {
                        "what an earlier call has left in the array is not known".into()
                    });
                }
                let value = state.heap.read(&part, &at);
                if let Some(class) = descriptor::class_of(element).filter(|_| element != OBJECT) {
                    state.assume(
                        &value.is_null().or(&state.heap.is_a(&descriptor::of_class(class), &value)),
                    )?;
                }
                state.define(value, element);
            }
        }
        Ok(())
    }

    /// The type of an array's elements, unless the array may be one of a subclass.
    pub(super) fn exact_element(&self, state: &State<'p>, array: &Word) -> Option<String> {
        let is_final = |class| {
            self.catalog.program.class(class).is_some_and(|class| class.flags.any(Flags::FINAL))
        };
        let innermost = descriptor::class_of(array.field.trim_start_matches('['));
        let declared = innermost.is_none_or(is_final).then(|| array.field.clone());
        Some(state.known.class_of(&array.term).or(declared)?.strip_prefix('[')?.into())
    }

    /// JVMS 6.5, `aastore`.
    pub(super) fn check_store(
        &mut self,
        state: &mut State<'p>,
        array: &Word,
        value: &Word,
    ) -> Step {
        const CLAIM: &str = "the array can hold the object";
        if value.term.sort != Sort::Ref {
            return Ok(());
        }
        let Some(element) = self.exact_element(state, array) else {
            let doubt = "the array may be one of a subclass, unless the module alone makes it";
            let condition = self.condition(
                state,
                "exception",
                CLAIM.into(),
                value.term.is_null(),
                Some(doubt.into()),
            );
            self.conditions.extend((condition.goal.as_bool() != Some(true)).then_some(condition));
            return Ok(());
        };
        let fits = self.is_of(state, value, descriptor::class_of(&element).unwrap_or(&element));
        self.check(state, "java/lang/ArrayStoreException", CLAIM, value.term.is_null().or(&fits))
    }

    /// javac's table from an enum's ordinals to the cases of a `switch`, which its class fills
    /// with one `map[CONSTANT.ordinal()] = case` for each.
    fn switch_map(&mut self, state: &mut State<'p>, map: &Field) -> Step {
        let initialiser = self
            .catalog
            .method(&map.owner, "<clinit>", "()V")
            .map(|method| self.listing(method))
            .transpose()?
            .flatten();
        let listing = initialiser.ok_or_else(|| {
            Stop::Unsupported(format!("the class {} is not among the inputs", map.owner))
        })?;
        let (world, index) = (self.catalog.world, Term::hole(1, Sort::Int));
        let (mut cases, mut count) = (Term::int(0), 0);
        for [table, constant, _, case, store] in listing.body.statements.array_windows() {
            if let Op::Static { field: table, is_write: false, .. } = table.op
                && let Op::Static { field: constant, is_write: false, .. } = constant.op
                && let Op::Number { number: Number::Int(case), .. } = case.op
                && matches!(store.op, Op::Element { is_write: true, .. })
                && world.name(table.name) == map.name
            {
                let constants = self.catalog.constants(world.name(constant.owner));
                let position =
                    constants.iter().position(|own| own.name == world.name(constant.name));
                let number = position.map_or(-1, |number| number as i128);
                (cases, count) = (
                    index.equals(&Term::int(number)).ite(&Term::int(case), &cases),
                    constants.len(),
                );
            }
        }
        let array = state.any("cases", "[I").apply(Vec::new());
        state.assume(
            &array.is_null().not().and(&heap::length(&array).equals(&Term::int(count as i128))),
        )?;
        self.receive(state, &array, "[I")?;
        state.known.private_arrays.push(array.clone());
        state.heap.store(Part::Elements('I'), std::slice::from_ref(&array), &cases);
        state.define(array, "[I");
        Ok(())
    }
}
