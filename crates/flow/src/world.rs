//! The program's classes with their code, and how the JVM links them (JVMS 5.4).

use crate::ir::{Body, Op, Symbol};
use crate::models::{Model, Models};
use crate::{Entry, lower};
use elsa::FrozenMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{OnceCell, RefCell};
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::input::unreadable;
use threadcheck_reader::{ClassSummary, Diagnostic, NameId, Origin, Program, Result, descriptor};

/// A class whose code is analysed: one of the inputs or of the class path.
pub struct Class {
    pub name: NameId,
    pub bytes: Vec<u8>,
    pub summary: ClassSummary,
    /// For each method that has code.
    pub bodies: Vec<Option<Body>>,
    shows_unfinished: OnceCell<bool>,
}

#[derive(Clone, Copy)]
pub enum Target<'w> {
    /// A method, by its number in its class.
    Code(&'w Class, usize),
    /// A method that this class of the JDK, or of threadcheck's runtime, declares.
    Library(NameId),
    Abstract,
    /// A native method, or one that cannot be found.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub owner: NameId,
    /// Like `a/B.f`.
    pub key: NameId,
    pub flags: Flags,
    /// Whether no thread can see it change.
    pub is_constant: bool,
    pub is_in_library: bool,
}

pub struct World<'p> {
    pub program: &'p Program<'p>,
    load: &'p dyn Fn(&str) -> Option<Vec<u8>>,
    classes: FrozenMap<NameId, Box<Option<Class>>, FxBuildHasher>,
    lineages: FrozenMap<NameId, Box<(Vec<NameId>, bool)>, FxBuildHasher>,
    fields: RefCell<FxHashMap<Symbol, Option<Field>>>,
    subtypes: RefCell<FxHashMap<(NameId, NameId), bool>>,
    in_library: RefCell<FxHashMap<NameId, bool>>,
    pub(crate) models: Models,
}

impl<'p> World<'p> {
    /// `load` gives the bytes of a class as it will run.
    pub fn new(program: &'p Program<'p>, load: &'p dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let (classes, lineages, fields, subtypes, in_library) = Default::default();
        Self {
            program,
            load,
            classes,
            lineages,
            fields,
            subtypes,
            in_library,
            models: Models::new(),
        }
    }

    pub fn id(&self, text: &str) -> NameId {
        self.program.name_id(text)
    }

    pub fn name(&self, id: NameId) -> &'p str {
        self.program.name(id)
    }

    pub fn is_library(&self, class: NameId) -> bool {
        *self.in_library.borrow_mut().entry(class).or_insert_with(|| {
            let origin = self.program.header(class).map(|header| header.origin);
            matches!(origin, Some(Origin::Jdk | Origin::Runtime))
        })
    }

    /// `None` for a class of the library, and for one that is missing or damaged.
    pub fn class(&self, name: NameId) -> Option<&Class> {
        let read = || {
            let known = self.program.class_by_id(name).filter(|_| !self.is_library(name))?;
            let report = |why: &_| self.program.diagnostics.report(unreadable(&known.place, why));
            self.read(name, known, (self.load)(&known.name)?).inspect_err(report).ok()
        };
        let known = self.classes.get(&name);
        known.unwrap_or_else(|| self.classes.insert(name, read().into())).as_ref()
    }

    pub fn read(&self, name: NameId, known: &ClassSummary, bytes: Vec<u8>) -> Result<Class> {
        let file = ClassFile::parse(&bytes)?;
        let summary = ClassSummary::read(&file, known.origin, known.place.clone())?;
        let (bootstraps, mut bodies) = (file.bootstraps()?, Vec::new());
        for method in &file.methods {
            let lower = |code| lower::lower(self.program, &file, &bootstraps, method, &code);
            bodies.push(file.code(method)?.map(lower).transpose()?);
        }
        Ok(Class { name, bytes, summary, bodies, shows_unfinished: OnceCell::new() })
    }

    fn summary(&self, name: NameId) -> Option<&ClassSummary> {
        self.class(name).map(|class| &class.summary).or_else(|| self.program.class_by_id(name))
    }

    /// The class, its superclasses and its interfaces, and whether all of them were found.
    pub fn lineage(&self, name: NameId) -> &(Vec<NameId>, bool) {
        self.lineages.get(&name).unwrap_or_else(|| {
            let is_array = self.name(name).starts_with('[');
            let class =
                self.program.class(if is_array { "java/lang/Object" } else { self.name(name) });
            let all: Vec<_> = class
                .into_iter()
                .chain(class.into_iter().flat_map(|c| self.program.ancestors(c)))
                .collect();
            let is_found = |name| self.program.class(name).is_some();
            let is_whole = class.is_some() && all.iter().flat_map(|c| c.supertypes()).all(is_found);
            self.lineages
                .insert(name, Box::new((all.iter().map(|c| self.id(&c.name)).collect(), is_whole)))
        })
    }

    /// False only if an object of this class is sure not to be of that type.
    pub(crate) fn may_be(&self, class: NameId, of: NameId) -> bool {
        *self
            .subtypes
            .borrow_mut()
            .entry((class, of))
            .or_insert_with(|| self.can_stand_for(self.name(class), self.name(of)))
    }

    /// Whether the class is known to be of that type.
    pub(crate) fn descends(&self, class: NameId, of: &str) -> bool {
        self.lineage(class).0.contains(&self.id(of))
    }

    fn can_stand_for(&self, class: &str, of: &str) -> bool {
        let (own, wanted) = (self.id(class), self.id(of));
        match (class.strip_prefix('['), of.strip_prefix('[')) {
            (None, Some(_)) => false,
            (Some(_), None) => {
                ["java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"].contains(&of)
            }
            // An array also stands for the arrays that were made inside it.
            (Some(element), Some(other)) => {
                let name = |field| descriptor::class_of(field).unwrap_or(field);
                element == other
                    || element.starts_with('[') && self.can_stand_for(element, of)
                    || descriptor::is_reference(element)
                        && descriptor::is_reference(other)
                        && self.can_stand_for(name(element), name(other))
            }
            // One of the JDK's collections or locks also stands for its iterators and views.
            (None, None) => {
                let (ancestors, is_whole) = self.lineage(own);
                !is_whole
                    || ancestors.contains(&wanted)
                    || of == "java/lang/Object"
                    || self.is_library(own)
                        && self.is_library(wanted)
                        && self.models.has_views(self, own)
                        && !self.is_value_type(&descriptor::of_class(of))
            }
        }
    }

    /// JVMS 5.4.3.3 for `symbol`'s own class, and 5.4.6 for a receiver's.
    pub fn select(&self, class: NameId, symbol: Symbol) -> Target<'_> {
        let (name, signature) = (self.name(symbol.name), self.name(symbol.descriptor));
        let declared = |class: &NameId| {
            let summary = self.summary(*class)?;
            let index = summary.method_index(name, signature).or_else(|| {
                // JVMS 2.9.3: a signature-polymorphic method has every descriptor.
                let is_it = |m: &threadcheck_reader::MemberSummary| {
                    m.name() == name && m.flags.any(Flags::NATIVE)
                };
                summary
                    .methods
                    .iter()
                    .position(is_it)
                    .filter(|_| summary.package() == "java/lang/invoke")
            })?;
            Some((*class, summary, index))
        };
        let resolved = self.lineage(symbol.owner).0.iter().find_map(declared);
        let overrides = |&(owner, summary, index): &(NameId, &ClassSummary, usize)| match resolved {
            Some((first, above, at)) if first != owner => {
                let flags = above.methods[at].flags;
                !summary.methods[index].flags.any(Flags::PRIVATE | Flags::STATIC)
                    && !flags.any(Flags::PRIVATE)
                    && (flags.any(Flags::PUBLIC | Flags::PROTECTED)
                        || above.package() == summary.package())
            }
            _ => true,
        };
        let (ancestors, is_whole) = self.lineage(class);
        let found: Vec<_> = ancestors.iter().filter_map(declared).filter(overrides).collect();
        let is_hidden = |owner: NameId| {
            found.iter().any(|other| other.0 != owner && self.lineage(other.0).0.contains(&owner))
        };
        let is_abstract = |summary: &ClassSummary, index: usize| {
            summary.methods[index].flags.any(Flags::ABSTRACT)
        };
        let chosen = (found.iter().find(|(_, summary, _)| !summary.is_interface()))
            .or_else(|| found.iter().find(|m| !is_abstract(m.1, m.2) && !is_hidden(m.0)))
            .or(found.first());
        match chosen.map(|&(owner, summary, index)| (owner, self.class(owner), summary, index)) {
            Some((_, Some(class), _, index)) if class.bodies[index].is_some() => {
                Target::Code(class, index)
            }
            Some((owner, None, ..)) if self.is_library(owner) => Target::Library(owner),
            Some((.., summary, index)) if is_abstract(summary, index) && *is_whole => {
                Target::Abstract
            }
            None if *is_whole => Target::Abstract,
            _ => Target::Unknown,
        }
    }

    /// JVMS 5.4.3.2.
    pub fn field(&self, symbol: Symbol) -> Option<Field> {
        if let Some(&known) = self.fields.borrow().get(&symbol) {
            return known;
        }
        let (name, signature) = (self.name(symbol.name), self.name(symbol.descriptor));
        let field = self.lineage(symbol.owner).0.iter().find_map(|&owner| {
            let flags = self.summary(owner)?.fields.iter().find(|f| f.is(name, signature))?.flags;
            // The compiler sets a captured value before any constructor can pass the object on.
            let is_early = flags.any(Flags::STATIC | Flags::SYNTHETIC);
            Some(Field {
                owner,
                key: self.id(&format!("{}.{name}", self.name(owner))),
                flags,
                is_constant: flags.any(Flags::FINAL) && (is_early || !self.shows_unfinished(owner)),
                is_in_library: self.is_library(owner),
            })
        });
        self.fields.borrow_mut().insert(symbol, field);
        field
    }

    /// Whether a constructor may pass its object on before the class's final fields are set.
    fn shows_unfinished(&self, name: NameId) -> bool {
        let shows = |body: &Body| {
            let this = body.parameters.first().copied().flatten();
            let passes = |op: &Op| match op {
                Op::Call(call) if self.name(call.method.name) == "<init>" => {
                    call.arguments.iter().skip(1).any(|&argument| argument == this)
                }
                // A contract's check is called on `this`, and keeps it to itself.
                Op::Call(call) if self.name(call.method.name).starts_with("threadcheck$") => false,
                Op::Call(call) | Op::Dynamic(call) => call.arguments.contains(&this),
                Op::Lambda(lambda) => lambda.captured.contains(&this),
                Op::Field { value, .. } | Op::Static { value, .. } | Op::Element { value, .. } => {
                    *value == this
                }
                Op::Cast { from, .. } => Some(*from) == this,
                _ => false,
            };
            body.statements.iter().any(|statement| passes(&statement.op))
                || body.copies.iter().any(|&(from, _)| Some(from) == this)
        };
        self.lineage(name).0.iter().filter_map(|&name| self.class(name)).any(|class| {
            *class.shows_unfinished.get_or_init(|| {
                let methods = class.summary.methods.iter().zip(&class.bodies);
                methods.filter(|(method, _)| method.name() == "<init>").flat_map(|m| m.1).any(shows)
            })
        })
    }

    /// The initialisers that run when this class is initialised, in their order (JVMS 5.5).
    pub fn initialisers(&self, name: NameId) -> Vec<(&Class, usize)> {
        let is_interface = self.summary(name).is_some_and(ClassSummary::is_interface);
        let has_default = |class: &Class| {
            class.summary.methods.iter().any(|m| !m.flags.any(Flags::ABSTRACT | Flags::STATIC))
        };
        let classes = self.lineage(name).0.iter().filter_map(|&name| self.class(name));
        let mut all: Vec<_> = classes
            .filter(|c| {
                c.name == name || !is_interface && (!c.summary.is_interface() || has_default(c))
            })
            .filter_map(|class| Some((class, class.summary.method_index("<clinit>", "()V")?)))
            .collect();
        all.sort_by_key(|(class, _)| self.lineage(class.name).0.len());
        all
    }

    pub(crate) fn model(&self, method: Symbol) -> Model {
        self.models.find(self, method)
    }

    /// Whether a call into the library touches nothing that threads can share.
    pub fn is_pure(&self, method: Symbol) -> bool {
        self.model(method).is_pure()
    }

    /// `main`, by the launcher's rules (JLS 12.1.4), or a test method.
    pub fn entry(&self, class: &str, test: Option<&str>) -> std::result::Result<Entry, Diagnostic> {
        let owner = self.id(&descriptor::internal_name(class));
        if self.class(owner).is_none() {
            let inputs = self.program.input_classes().map(|(header, ..)| self.name(header.name));
            let simple =
                descriptor::simple_name(class.trim_end_matches(".class").trim_end_matches(".java"));
            let like = inputs
                .filter(|name| descriptor::simple_name(name).eq_ignore_ascii_case(simple))
                .min();
            let help = like
                .map_or("give its full name, such as com.acme.Outer$Inner".into(), |name| {
                    format!("did you mean {}?", descriptor::binary_name(name))
                });
            return Err(Diagnostic::error(format!("there is no class {class}")).help(help));
        }
        let name = test.unwrap_or("main");
        let signatures = ["([Ljava/lang/String;)V", "()V"];
        let found = signatures[usize::from(test.is_some())..].iter().find_map(|signature| {
            let method = Symbol { owner, name: self.id(name), descriptor: self.id(signature) };
            let Target::Code(class, index) = self.select(owner, method) else { return None };
            Some(Entry { method, is_static: class.summary.methods[index].is_static() })
        });
        let wanted = if test.is_some() { "" } else { "String[]" };
        let entry = found.ok_or_else(|| {
            Diagnostic::error(format!("{class} has no method `void {name}({wanted})`"))
        })?;
        let can_be_made = |class: &ClassSummary| {
            class.method_index("<init>", "()V").is_some() && !class.flags.any(Flags::ABSTRACT)
        };
        if !entry.is_static && !self.summary(owner).is_some_and(can_be_made) {
            let message =
                format!("{class}.{name} is not static, and no {class} can be made for it");
            return Err(Diagnostic::error(message).help("add a constructor without parameters"));
        }
        Ok(entry)
    }
}
