//! The heap as one module sees it: a log of changes, from which each part is read as a function.

use crate::catalog::{Catalog, Field, Module};
use crate::term::{Role, Sort, Symbol, Term};
use std::rc::Rc;
use threadcheck_reader::descriptor;

pub const INT: (i128, i128) = (i32::MIN as i128, i32::MAX as i128);
pub const LONG: (i128, i128) = (i64::MIN as i128, i64::MAX as i128);

/// The names of the symbols for [`Part::Size`] and [`Part::Members`].
pub const SIZE: &str = "size";
pub const MEMBER: &str = "member";

pub const FLOATING: &str = "floating-point numbers are not modelled";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Allocated,
    /// The arrays and objects with abstract sets that only this instance, or this class, can reach.
    Private,
    /// The nodes of this instance.
    Nodes,
    Field(Field),
    /// Of the arrays with this element descriptor. All references are one.
    Elements(char),
    /// Of the JDK's collections. A list's elements are those of an array.
    Size,
    /// Whether a set, or the keys of a map, have this very object.
    Members,
    /// Another module's, by its number.
    Abstract(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    /// For one object, or for all.
    Part(Part, Option<Term>),
    /// What code outside the module can change without calling it, but for abstract sets.
    Foreign,
    /// What the module's methods can change.
    Own,
}

#[derive(Clone)]
pub struct Change {
    pub extent: Extent,
    /// The part's new function. Without one, nothing is known of it.
    function: Option<Term>,
    stamp: u32,
}

#[derive(Clone)]
pub struct Heap<'h> {
    pub catalog: &'h Catalog<'h>,
    pub module: &'h Module<'h>,
    pub changes: Vec<Rc<Change>>,
}

pub fn range(field: &str) -> Option<(i128, i128)> {
    Some(match field {
        "B" => (-128, 127),
        "C" => (0, 0xFFFF),
        "S" => (-0x8000, 0x7FFF),
        "I" | "F" => INT,
        "J" | "D" => LONG,
        _ => return None,
    })
}

pub fn sort(field: &str) -> Sort {
    match field {
        "Z" => Sort::Bool,
        _ if range(field).is_some() => Sort::Int,
        _ => Sort::Ref,
    }
}

pub fn default(field: &str) -> Term {
    match sort(field) {
        Sort::Bool => Term::bool(false),
        Sort::Int => Term::int(0),
        Sort::Ref => Term::null(),
    }
}

pub fn elements(array: &str) -> Part {
    Part::Elements(array.chars().nth(1).filter(|&kind| kind != '[').unwrap_or('L'))
}

pub fn length(array: &Term) -> Term {
    Symbol { range: Some((0, INT.1)), ..Symbol::new("length", 0, Sort::Int) }
        .apply(vec![array.clone()])
}

pub fn ordinal(constant: &Term) -> Term {
    Symbol { range: Some((0, 0xFFFF)), ..Symbol::new("ordinal", 0, Sort::Int) }
        .apply(vec![constant.clone()])
}

fn integer(name: &str, stamp: u32, range: (i128, i128)) -> Symbol {
    Symbol { range: Some(range), ..Symbol::new(name, stamp, Sort::Int) }
}

fn object() -> Term {
    Term::hole(0, Sort::Ref)
}

impl<'h> Heap<'h> {
    pub fn new(catalog: &'h Catalog<'h>, module: &'h Module<'h>) -> Self {
        Self { catalog, module, changes: Vec::new() }
    }

    /// Whether only the module's code can write a field.
    pub fn owns(&self, field: &Field) -> bool {
        self.module.has(&field.owner) && !self.catalog.exposed.contains(field)
    }

    pub fn function(&self, part: &Part) -> Term {
        self.after(self.changes.len(), part)
    }

    pub fn read(&self, part: &Part, at: &[Term]) -> Term {
        self.function(part).at(at)
    }

    pub fn has(&self, part: &Part, object: &Term) -> Term {
        self.function(part).of(object)
    }

    /// Whether an object is there, and of this type.
    pub fn is_a(&self, field: &str, object: &Term) -> Term {
        self.was_a(self.changes.len(), field, object)
    }

    fn was_a(&self, time: usize, field: &str, object: &Term) -> Term {
        let class = descriptor::class_of(field).unwrap_or(field);
        match &self.catalog.constants(class)[..] {
            [] => self.after(time, &Part::Allocated).of(object).and(&Catalog::is_of(class, object)),
            constants => Term::any(
                constants
                    .iter()
                    .map(|constant| self.after(0, &Part::Field(constant.clone())).equals(object)),
            ),
        }
    }

    /// Any value of a type that can be there now.
    pub fn symbol(&self, name: &str, stamp: u32, field: &str) -> Symbol {
        self.symbol_at(self.changes.len(), name, stamp, field)
    }

    fn symbol_at(&self, time: usize, name: &str, stamp: u32, field: &str) -> Symbol {
        let fact = (sort(field) == Sort::Ref)
            .then(|| object().is_null().or(&self.was_a(time, field, &object())));
        let role =
            if matches!(field, "F" | "D") { Role::Vague(FLOATING.into()) } else { Role::Plain };
        Symbol { range: range(field), fact, role, ..Symbol::new(name, stamp, sort(field)) }
    }

    /// `target` is the one object at which the function differs, if there is one.
    pub fn define(&mut self, part: Part, target: Option<&Term>, function: Term) {
        self.changes.push(
            Change {
                extent: Extent::Part(part, target.cloned()),
                function: Some(function),
                stamp: 0,
            }
            .into(),
        );
    }

    pub fn store(&mut self, part: Part, at: &[Term], value: &Term) {
        let is_there =
            Term::all((0..).zip(at).map(|(hole, at)| Term::hole(hole, at.sort).equals(at)));
        let function = is_there.ite(value, &self.function(&part));
        self.define(part, at.first(), function);
    }

    pub fn forget(&mut self, extent: Extent, stamp: u32) {
        self.changes.push(Change { extent, function: None, stamp }.into());
    }

    /// The part after so many changes.
    fn after(&self, time: usize, part: &Part) -> Term {
        let touches = |change: &Rc<Change>| match (&change.extent, part) {
            (Extent::Part(own, _), _) => own == part,
            // A nested class may be initialised at any time.
            (_, Part::Field(field)) if field.is_static && field.is_final => {
                change.extent == Extent::Own
                    && self.owns(field)
                    && field.owner != self.module.class().name
                    && self.module.mentioned.contains(field)
            }
            (Extent::Foreign, Part::Field(field)) => !self.owns(field),
            (Extent::Own, Part::Field(field)) => self.owns(field),
            (Extent::Own, Part::Private | Part::Nodes)
            | (_, Part::Allocated | Part::Elements(_) | Part::Size | Part::Members) => true,
            _ => false,
        };
        let Some(last) = self.changes[..time].iter().rposition(touches) else {
            return self.unknown(0, 0, part);
        };
        let Change { extent, function, stamp } = &*self.changes[last];
        if let Some(function) = function {
            return function.clone();
        }
        // Allocation is forgotten first, so that the new values can be new objects.
        let (new, old) = (self.unknown(last + 1, *stamp, part), || self.after(last, part));
        match (extent, part) {
            (Extent::Foreign, Part::Allocated) => {
                let is_ours = Term::any(
                    self.module.classes.iter().map(|class| Catalog::is_of(&class.name, &object())),
                );
                old().or(&new.and(&is_ours.not()))
            }
            (_, Part::Allocated) => old().or(&new),
            (Extent::Part(_, Some(target)), _) => object().equals(target).ite(&new, &old()),
            (Extent::Foreign, Part::Elements(_) | Part::Size | Part::Members) => {
                self.after(last, &Part::Private).ite(&old(), &new)
            }
            (Extent::Foreign | Extent::Own, Part::Field(field))
                if field.is_final && !field.is_static =>
            {
                // The old function says nothing of objects that were made after it was.
                let since = self.changes[..last].iter().rposition(touches).map_or(0, |at| at + 1);
                self.after(since, &Part::Allocated).ite(&old(), &new)
            }
            _ => new,
        }
    }

    /// A function of which only its type is known.
    fn unknown(&self, time: usize, stamp: u32, part: &Part) -> Term {
        let predicate =
            |name: &str, arguments| Symbol::new(name, stamp, Sort::Bool).apply(arguments);
        match part {
            Part::Allocated => {
                object().is_null().not().and(&predicate("allocated", vec![object()]))
            }
            Part::Private | Part::Nodes => {
                let name = if *part == Part::Private { "private" } else { "owned" };
                self.after(time, &Part::Allocated).and(&predicate(name, vec![object()]))
            }
            Part::Elements(kind) => {
                let field = if *kind == 'L' { descriptor::OBJECT.into() } else { kind.to_string() };
                self.symbol_at(time, &format!("element {kind}"), stamp, &field)
                    .apply(vec![object(), Term::hole(1, Sort::Int)])
            }
            Part::Size => integer(SIZE, stamp, (0, INT.1)).apply(vec![object()]),
            Part::Members => {
                let member = Term::hole(1, Sort::Ref);
                let is_there = member.is_null().or(&self.was_a(time, descriptor::OBJECT, &member));
                is_there.and(&predicate(MEMBER, vec![object(), member]))
            }
            Part::Abstract(number) if self.catalog.abstracts[*number].sort == Sort::Int => {
                let own = &self.catalog.abstracts[*number];
                let symbol = integer(&format!("{}.{}", own.owner, own.name), stamp, LONG);
                symbol.apply(Vec::from_iter(own.is_per_instance.then(object)))
            }
            Part::Abstract(number) => {
                let own = &self.catalog.abstracts[*number];
                let count = u32::from(own.is_per_instance) + u32::from(own.element.is_some());
                let holes: Vec<_> = (0..count).map(|hole| Term::hole(hole, Sort::Ref)).collect();
                let is_element = own
                    .element
                    .iter()
                    .map(|field| self.was_a(time, field, &holes[holes.len() - 1]));
                Term::all(
                    is_element
                        .chain([predicate(&format!("{}.{}", own.owner, own.name), holes.clone())]),
                )
            }
            Part::Field(field) => self.unknown_field(time, stamp, field),
        }
    }

    /// Whether a field may be unable to have every value of its type, for a reason that no formula states.
    fn is_doubtful(&self, field: &Field, stamp: u32) -> bool {
        if field.name == "$assertionsDisabled" || field.name.starts_with("this$") {
            false
        } else if self.owns(field) {
            field.is_final
                && sort(&field.descriptor) != Sort::Ref
                && !self.module.mentioned.contains(field)
        } else {
            let is_other_modules =
                !self.module.has(&field.owner) && self.catalog.module_of(&field.owner).is_some();
            field.is_final || is_other_modules || stamp != 0
        }
    }

    fn unknown_field(&self, time: usize, stamp: u32, field: &Field) -> Term {
        let name = format!("{}.{}", field.owner, field.name);
        if let Some(number) =
            self.catalog.constants(&field.owner).iter().position(|constant| constant == field)
        {
            let is_there =
                self.after(0, &Part::Allocated).and(&Catalog::is_of(&field.owner, &object()));
            let fact = is_there.and(&ordinal(&object()).equals(&Term::int(number as i128)));
            return Symbol { fact: Some(fact), ..Symbol::new(name, 0, Sort::Ref) }
                .apply(Vec::new());
        }
        let mut symbol = self.symbol_at(time, &name, stamp, &field.descriptor);
        let siblings = self.module.backbone.iter().filter(|other| other.owner == field.owner);
        if let Some(position) = siblings.into_iter().position(|other| other == field) {
            symbol.role = Role::Backbone(position);
        } else if self.is_doubtful(field, stamp) {
            let name = descriptor::binary_name(&name);
            symbol.role = Role::Vague(if self.owns(field) {
                format!("no @Invariant says what the final `{}` holds", field.name)
            } else {
                format!("the value of {name} is not known")
            });
            let is_stream = field.owner == "java/lang/System";
            symbol.fact = symbol
                .fact
                .map(|fact| if is_stream { fact.and(&object().is_null().not()) } else { fact });
        }
        symbol.apply(if field.is_static { Vec::new() } else { vec![object()] })
    }
}
