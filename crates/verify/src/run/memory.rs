//! Fields, arrays and new objects, and who else can reach them.

use super::state::{State, Step, Stop, UNTYPED, Walker, Word};
use crate::logic::term::{Sort, Symbol, Term};
use crate::spec::catalog::{Catalog, Field};
use crate::spec::heap::{self, Part};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::opcode::*;
use threadcheck_reader::{MemberRef, Origin};

const OTHER_INSTANCE: &str = "a method sees the invariants of its own instance alone";

impl<'p> Walker<'_, 'p> {
    pub(super) fn may_be_private(&self, word: &Word) -> bool {
        &*word.field == UNTYPED || self.catalog.can_be_owned(&word.field)
    }

    /// Other code may get this value.
    pub(super) fn escape(&self, state: &mut State<'p>, word: &Word) {
        if self.may_be_private(word) {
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
        let frames = state.frames.iter().flat_map(|frame| &frame.stack);
        let others =
            frames.filter(|word| word.term.symbol().is_some_and(|symbol| symbol.name == "new"));
        let is_new =
            Term::all(others.map(|word| word.term.equals(&object).not()).collect::<Vec<_>>());
        state.assume(&is_new).map(|()| object)
    }

    pub(super) fn new_array(
        &mut self,
        state: &mut State<'p>,
        field: &str,
        length: &Term,
    ) -> Step<Term> {
        self.require(
            state,
            "exception",
            "the array's length is not negative",
            Term::int(0).at_most(length),
            None,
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
        opcode: u8,
        member: &MemberRef<'_>,
    ) -> Step {
        let missing = || {
            Stop::Unsupported(format!(
                "the field {} was not found",
                descriptor::member_name(&member.owner, &member.name, "")
            ))
        };
        let field = self
            .catalog
            .field(&member.owner, &member.name)
            .filter(|field| field.descriptor == member.descriptor)
            .ok_or_else(missing)?;
        let stored = matches!(opcode, PUTSTATIC | PUTFIELD)
            .then(|| state.pop(&field.descriptor))
            .transpose()?;
        let object =
            (opcode >= GETFIELD).then(|| state.pop(OBJECT)).transpose()?.map(|word| word.term);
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
            None => {
                let is_outer = field.is_final && field.name.starts_with("this$");
                if field.is_final
                    && descriptor::is_reference(&descriptor)
                    && field.owner == self.module.class().name
                    && !self.module.mentioned.contains(&field)
                {
                    state.doubt =
                        Some(format!("no @Invariant says what the final `{}` holds", field.name));
                }
                let value = state.heap.read(&Part::Field(field), at);
                if is_outer {
                    state.assume(&value.is_null().not())?;
                }
                if !is_private && descriptor::is_reference(&descriptor) {
                    self.receive(state, &value, &descriptor)?;
                }
                state.push(value, &descriptor);
            }
        }
        Ok(())
    }

    pub(super) fn access_element(&mut self, state: &mut State<'p>, opcode: u8) -> Step {
        let stored = (opcode >= IASTORE).then(|| state.pop(element_type(opcode))).transpose()?;
        let (index, array) = (state.pop("I")?.term, state.pop(OBJECT)?);
        self.require_object(state, &array.term, "the array")?;
        let is_inside =
            Term::int(0).at_most(&index).and(&index.is_below(&heap::length(&array.term)));
        self.require(state, "exception", "the index is within the array", is_inside, None)?;
        let element = match ["I", "J", "F", "D", OBJECT, "B", "C", "S"]
            [usize::from(opcode - if stored.is_some() { IASTORE } else { IALOAD })]
        {
            OBJECT | "B" if array.field.starts_with('[') => &array.field[1..],
            "B" => {
                return Err(Stop::Unsupported(
                    "an array may be of bytes or of booleans; compile with -g".into(),
                ));
            }
            other => other,
        };
        let (part, at) = (heap::elements(&format!("[{element}")), [array.term.clone(), index]);
        match stored {
            Some(word) => {
                self.escape(state, &word);
                state.heap.store(part, &at, &word.typed(element));
            }
            None => {
                let value = state.heap.read(&part, &at);
                if let Some(class) = descriptor::class_of(element).filter(|_| element != OBJECT) {
                    state.assume(
                        &value.is_null().or(&state.heap.is_a(&descriptor::of_class(class), &value)),
                    )?;
                }
                state.push(value, element);
            }
        }
        Ok(())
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
        let (pool, index) = (&listing.file.pool, Term::hole(1, Sort::Int));
        let (mut cases, mut count) = (Term::int(0), 0);
        for [table, constant, _, case, store] in listing.instructions.array_windows() {
            if [table.opcode(), constant.opcode(), store.opcode()]
                == [GETSTATIC, GETSTATIC, IASTORE]
                && pool.member(table.constant())?.name == map.name
            {
                let constant = pool.member(constant.constant())?;
                let constants = self.catalog.constants(&constant.owner);
                let number = constants
                    .iter()
                    .position(|own| own.name == constant.name)
                    .map_or(-1, |number| number as i128);
                let case = case.bytes[1..].iter().fold(0, |all, &byte| 256 * all + i32::from(byte))
                    + if case.bytes.len() == 1 {
                        i32::from(case.opcode()) - i32::from(ICONST_0)
                    } else {
                        0
                    };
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
        state.heap.store(Part::Elements('I'), std::slice::from_ref(&array), &cases);
        state.push(array, "[I");
        Ok(())
    }
}
