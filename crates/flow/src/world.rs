//! The program's classes with their code, and how the JVM links them (JVMS 5.4).

use crate::ir::{Body, Call, Op, Symbol, Value};
use crate::jdk::Model;
use crate::jdk::{self, Fact, Facts};
use crate::lower;
use elsa::FrozenMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{OnceCell, RefCell};
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::input::unreadable;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Diagnostic, NameId, Origin, Program, Result, descriptor};

/// With more classes than this, a name that is not known counts as unknown code.
const MOST_CLASSES: usize = 10_000;

/// A class whose code is analysed: one of the inputs or of the class path.
pub struct Class {
    pub name: NameId,
    pub bytes: Vec<u8>,
    pub summary: ClassSummary,
    /// For each method that has code.
    pub bodies: Vec<Option<Body>>,
    /// Each method that another version of the class has too, with the number of that version's.
    pub(crate) twins: Vec<(usize, usize)>,
    /// Whether its versions differ in their supertypes, in what they override, or in the kind of a method.
    pub(crate) has_unlike_versions: bool,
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
    /// Whether threadcheck added it to its class.
    pub is_generated: bool,
}

pub struct World<'p> {
    pub program: &'p Program<'p>,
    load: &'p dyn Fn(&str) -> Vec<Vec<u8>>,
    classes: FrozenMap<NameId, Box<Option<Class>>, FxBuildHasher>,
    lineages: FrozenMap<NameId, Box<(Vec<NameId>, bool)>, FxBuildHasher>,
    fields: RefCell<FxHashMap<Symbol, Option<Field>>>,
    subtypes: RefCell<FxHashMap<(NameId, NameId), bool>>,
    in_library: RefCell<FxHashMap<NameId, bool>>,
    pub(crate) models: RefCell<FxHashMap<Symbol, Model>>,
    facts: RefCell<FxHashMap<Symbol, Facts>>,
    all_classes: OnceCell<Vec<NameId>>,
}

/// The method at which a program starts.
#[derive(Clone, Copy)]
pub struct Entry {
    pub method: Symbol,
    /// Otherwise it is called on an object that is made without arguments.
    pub is_static: bool,
}

/// Classes are seen as they will run, with any members that were generated for them.
impl Resolver for World<'_> {
    fn find_class(&self, name: &str) -> Option<&ClassSummary> {
        self.summary(self.id(name))
    }
}

impl<'p> World<'p> {
    /// `load` gives the bytes of each version of a class, as it will run.
    pub fn new(program: &'p Program<'p>, load: &'p dyn Fn(&str) -> Vec<Vec<u8>>) -> Self {
        Self {
            program,
            load,
            classes: FrozenMap::default(),
            lineages: FrozenMap::default(),
            fields: RefCell::default(),
            subtypes: RefCell::default(),
            in_library: RefCell::default(),
            models: RefCell::default(),
            facts: RefCell::default(),
            all_classes: OnceCell::new(),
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
            let read = |bytes| self.read(name, known, bytes).inspect_err(report).ok();
            let mut versions = (self.load)(&known.name).into_iter().map(read);
            let mut class = versions.next()??;
            for other in versions {
                class.add_version(other?, self.program);
            }
            Some(class)
        };
        let known = self.classes.get(&name);
        known.unwrap_or_else(|| self.classes.insert(name, read().into())).as_ref()
    }

    /// The classes of the inputs and of the class path, unless they are too many.
    pub(crate) fn all_classes(&self) -> Option<&[NameId]> {
        let all = self.all_classes.get_or_init(|| {
            let inputs = self.program.input_classes().map(|(header, ..)| header.name);
            let mut all: Vec<_> = inputs.chain(self.program.classpath_classes()).collect();
            all.retain(|&name| !self.name(name).ends_with("module-info"));
            all.sort_unstable_by_key(|&name| self.name(name));
            all.dedup();
            all
        });
        (all.len() <= MOST_CLASSES).then_some(all)
    }

    fn read(&self, name: NameId, known: &ClassSummary, bytes: Vec<u8>) -> Result<Class> {
        let file = ClassFile::parse(&bytes)?;
        let summary = ClassSummary::read(&file, known.origin, known.place.clone())?;
        let (bootstraps, mut bodies) = (file.bootstraps()?, Vec::new());
        for method in &file.methods {
            bodies.push(lower(self.program, &file, &bootstraps, method)?);
        }
        Ok(Class {
            name,
            bytes,
            summary,
            bodies,
            twins: Vec::new(),
            has_unlike_versions: false,
            shows_unfinished: OnceCell::new(),
        })
    }

    fn summary(&self, name: NameId) -> Option<&ClassSummary> {
        self.class(name).map(|class| &class.summary).or_else(|| self.program.class_by_id(name))
    }

    /// The class, its superclasses and its interfaces, and whether all of them were found.
    pub fn lineage(&self, name: NameId) -> &(Vec<NameId>, bool) {
        self.lineages.get(&name).unwrap_or_else(|| {
            let is_array = self.name(name).starts_with('[');
            let all = self.program.lineage_of(if is_array {
                "java/lang/Object"
            } else {
                self.name(name)
            });
            let is_found = |name| self.program.class(name).is_some();
            let is_whole = !all.is_empty() && all.iter().flat_map(|c| c.supertypes()).all(is_found);
            self.lineages
                .insert(name, Box::new((all.iter().map(|c| self.id(&c.name)).collect(), is_whole)))
        })
    }

    /// False only if an object of this class is sure not to be of that type.
    pub(crate) fn may_be(&self, class: NameId, of: NameId) -> bool {
        let (ancestors, is_whole) = self.lineage(class);
        if *is_whole && self.class(class).is_some() {
            return ancestors.contains(&of);
        }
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
                        && jdk::TABLE.views.lists(of)
                        && self.has_views(own)
                        && !self.is_value_type(&descriptor::of_class(of))
            }
        }
    }

    /// The method that a call of `symbol` resolves to if `class` is its owner, and otherwise the one
    /// that it selects on an object of that class.
    pub fn select(&self, class: NameId, symbol: Symbol) -> Target<'_> {
        let [owner, name, signature] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| self.name(id));
        let resolved = self.resolve_method(owner, name, signature);
        let chosen = if class == symbol.owner {
            resolved
        } else {
            Resolver::select(self, self.name(class), name, signature, resolved)
        };
        let is_whole = self.lineage(class).1;
        let Some((summary, index)) = chosen else {
            return if is_whole { Target::Abstract } else { Target::Unknown };
        };
        let declarer = self.id(&summary.name);
        match self.class(declarer) {
            Some(class) if class.bodies[index].is_some() => Target::Code(class, index),
            None if self.is_library(declarer) => Target::Library(declarer),
            _ if is_whole && summary.methods[index].flags.any(Flags::ABSTRACT) => Target::Abstract,
            _ => Target::Unknown,
        }
    }

    /// Whether a call is of a method that threadcheck generated.
    fn calls_generated(&self, call: &Call) -> bool {
        matches!(self.select(call.method.owner, call.method), Target::Code(class, index)
            if class.summary.methods[index].is_generated())
    }

    pub fn field(&self, symbol: Symbol) -> Option<Field> {
        if let Some(&known) = self.fields.borrow().get(&symbol) {
            return known;
        }
        let [owner, name, signature] =
            [symbol.owner, symbol.name, symbol.descriptor].map(|id| self.name(id));
        let field = self.resolve_field(owner, name, Some(signature)).map(|(class, index)| {
            let (owner, flags) = (self.id(&class.name), class.fields[index].flags);
            // The compiler sets a captured value before any constructor can pass the object on.
            let is_early = flags.any(Flags::STATIC | Flags::SYNTHETIC);
            Field {
                owner,
                key: self.id(&format!("{}.{name}", self.name(owner))),
                flags,
                is_constant: flags.any(Flags::FINAL) && (is_early || !self.shows_unfinished(owner)),
                is_in_library: self.is_library(owner),
                is_generated: class.fields[index].is_generated(),
            }
        });
        self.fields.borrow_mut().insert(symbol, field);
        field
    }

    /// Whether a constructor may pass its object on before the class's final fields are set.
    fn shows_unfinished(&self, name: NameId) -> bool {
        let shows = |body: &Body| {
            let Some(&this) = body.parameters.first() else { return false };
            let passes = |op: &Op| match op {
                Op::Call(call) if self.name(call.method.name) == "<init>" => {
                    call.arguments.iter().skip(1).any(|&argument| argument == this)
                }
                // A contract's check is called on `this`, and keeps it to itself.
                Op::Call(call) if self.calls_generated(call) => false,
                Op::Call(call) | Op::Dynamic(call) => call.arguments.contains(&this),
                Op::Lambda(lambda) => lambda.captured.contains(&this),
                Op::Field { value, .. } | Op::Static { value, .. } | Op::Element { value, .. } => {
                    *value == this
                }
                Op::Cast { from, .. } => *from == this,
                _ => false,
            };
            body.statements.iter().any(|statement| passes(&statement.op))
                || body.copies.iter().any(|&(from, _)| Value::Object(from) == this)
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

    /// Whether the table of the JDK states this fact about a method.
    pub fn has_fact(&self, method: Symbol, fact: Fact) -> bool {
        self.facts(method).has(fact)
    }

    pub fn facts(&self, method: Symbol) -> Facts {
        let find = || {
            let [owner, name, signature] =
                [method.owner, method.name, method.descriptor].map(|id| self.name(id));
            jdk::facts(self.program, owner, name, signature)
        };
        *self.facts.borrow_mut().entry(method).or_insert_with(find)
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
