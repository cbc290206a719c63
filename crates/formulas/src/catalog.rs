//! The modules, abstract sets and contracts of a program.

use crate::formula::Formula;
use crate::term::{Role, Sort, Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::World;
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberSummary, Origin, Program, descriptor, limits};

/// The class that every array is of.
pub const ARRAY: &str = "[";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub owner: String,
    pub name: String,
    pub descriptor: String,
    pub is_static: bool,
    pub is_final: bool,
}

impl Field {
    pub fn new(class: &ClassSummary, field: &MemberSummary) -> Self {
        let (name, descriptor) = (field.name().into(), field.descriptor().into());
        Self {
            owner: class.name.clone(),
            name,
            descriptor,
            is_static: field.is_static(),
            is_final: field.flags.any(Flags::FINAL),
        }
    }
}

/// The collections of the JDK whose contents formulas can read.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    List,
    Set,
    Map,
}

impl Container {
    /// By the descriptor of the class, or of its interface.
    pub fn of(field: &str) -> Option<Self> {
        match descriptor::class_of(field)?.strip_prefix("java/util/")? {
            "List" | "ArrayList" => Some(Self::List),
            "Set" | "HashSet" | "LinkedHashSet" => Some(Self::Set),
            "Map" | "HashMap" | "LinkedHashMap" => Some(Self::Map),
            _ => None,
        }
    }
}

/// An abstract set, boolean or integer.
pub struct Abstract {
    pub owner: String,
    pub name: String,
    /// The descriptor of a set's elements.
    pub element: Option<String>,
    /// That of its value, or for a set that of "is in it".
    pub sort: Sort,
    /// Whether each object of the owner has its own.
    pub is_per_instance: bool,
}

pub struct Stated {
    pub formula: Formula,
    pub is_per_instance: bool,
}

#[derive(Default)]
pub struct Module<'p> {
    /// The name of its `Plugin` constant.
    pub plugin: String,
    /// The annotated class, and then those in it.
    pub classes: Vec<&'p ClassSummary>,
    /// By the number of an `Abstract`.
    pub definitions: Vec<(usize, Formula)>,
    pub invariants: Vec<Stated>,
    /// Each with whether it is assumed.
    pub lemmas: Vec<(Stated, bool)>,
    pub backbone: Vec<Field>,
    pub constraints: Vec<(Field, Formula)>,
    /// The fields that its private formulas read.
    pub mentioned: Vec<Field>,
    /// Those that the formulas about one instance read.
    pub per_instance: Vec<Field>,
    /// Whether they read what a collection holds, and whether they read the size of one.
    pub reads_containers: bool,
    pub reads_sizes: bool,
}

#[derive(Default)]
pub struct Contract {
    pub requires: Vec<Formula>,
    pub ensures: Vec<Formula>,
    pub modifies: Vec<Formula>,
    /// Where the class file has them.
    pub parameters: Vec<Option<String>>,
}

/// A method, by its number in its class.
#[derive(Clone, Copy)]
pub struct Method<'p>(pub &'p ClassSummary, pub usize);

impl<'p> Method<'p> {
    pub fn member(self) -> &'p MemberSummary {
        &self.0.methods[self.1]
    }

    pub fn key(self) -> (String, usize) {
        (self.0.name.clone(), self.1)
    }

    pub fn name(self) -> String {
        descriptor::member_name(&self.0.name, self.member().name(), self.member().descriptor())
    }
}

pub struct Catalog<'p> {
    pub world: &'p World<'p>,
    pub program: &'p Program<'p>,
    pub modules: Vec<Module<'p>>,
    pub abstracts: Vec<Abstract>,
    pub contracts: FxHashMap<(String, usize), Contract>,
    /// The modules' fields that other code can write.
    pub exposed: FxHashSet<Field>,
}

impl<'p> Module<'p> {
    pub fn class(&self) -> &'p ClassSummary {
        self.classes[0]
    }

    pub fn has(&self, class: &str) -> bool {
        self.classes.iter().any(|own| own.name == class)
    }

    pub fn is_per_instance(&self) -> bool {
        self.per_instance.iter().any(|field| field.owner == self.class().name && !field.is_static)
    }

    /// Whether each object of this class belongs to one instance of the module.
    pub fn is_node(&self, class: &str) -> bool {
        self.is_per_instance()
            && class != self.class().name
            && self.has(class)
            && self.per_instance.iter().any(|field| field.owner == class && !field.is_static)
    }
}

impl<'p> Catalog<'p> {
    pub fn module_of(&self, class: &str) -> Option<&Module<'p>> {
        self.modules.iter().find(|module| module.has(class))
    }

    /// A class and then its supertypes.
    pub fn lineage(&self, class: &str) -> Vec<&'p ClassSummary> {
        self.program.lineage_of(class)
    }

    /// A class and then those around it.
    pub fn enclosing(&self, class: &'p ClassSummary) -> impl Iterator<Item = &'p ClassSummary> {
        let outer = |class: &&ClassSummary| self.program.class(&class.nesting.as_ref()?.outer);
        std::iter::successors(Some(class), outer).take(limits::HIERARCHY_DEPTH)
    }

    pub fn field(&self, class: &str, name: &str) -> Option<Field> {
        let (class, index) = self.program.resolve_field(class, name, None)?;
        Some(Field::new(class, &class.fields[index]))
    }

    pub fn method(&self, class: &str, name: &str, signature: &str) -> Option<Method<'p>> {
        let (class, index) = self.program.resolve_method(class, name, signature)?;
        Some(Method(class, index))
    }

    pub fn abstract_in(&self, class: &str, name: &str) -> Option<usize> {
        let declared = |class: &&ClassSummary| {
            self.abstracts.iter().position(|own| own.owner == class.name && own.name == name)
        };
        self.lineage(class).iter().find_map(declared)
    }

    /// Whether it has code among the inputs, in no module.
    pub fn is_unverified(&self, method: Method<'_>) -> bool {
        method.0.origin == Origin::Input
            && self.module_of(&method.0.name).is_none()
            && !method.member().flags.any(Flags::ABSTRACT)
    }

    pub fn overridden(&self, method: Method<'p>) -> Vec<Method<'p>> {
        let member = method.member();
        if !member.is_virtual() {
            return Vec::new();
        }
        let bridges = method.0.methods.iter().filter(|bridge| {
            bridge.bridges_to.as_ref().is_some_and(|to| member.is(&to.name, &to.descriptor))
        });
        let signatures: Vec<_> = bridges.chain([member]).map(MemberSummary::descriptor).collect();
        let overridden = |above: &'p ClassSummary| {
            signatures
                .iter()
                .find_map(|signature| above.method_index(member.name(), signature))
                .map(|index| Method(above, index))
        };
        self.program
            .ancestors(method.0)
            .into_iter()
            .filter_map(overridden)
            .filter(|above| self.program.overrides(method.0, (above.0, above.1)))
            .collect()
    }

    /// The method's own contract if it has one, and then those of the methods that it overrides.
    pub fn contracts_of(&self, method: Method<'p>) -> Vec<(Method<'p>, &Contract)> {
        [method]
            .into_iter()
            .chain(self.overridden(method))
            .filter_map(|method| Some((method, self.contracts.get(&method.key())?)))
            .collect()
    }

    /// Whether a value of this type is private state when a module's field holds it.
    pub fn can_be_owned(&self, field: &str) -> bool {
        let has_sets = |class: &ClassSummary| {
            self.abstracts.iter().any(|own| own.is_per_instance && own.owner == class.name)
        };
        field.starts_with('[')
            || Container::of(field).is_some()
                && self.modules.iter().any(|module| module.reads_containers)
            || descriptor::class_of(field)
                .is_some_and(|class| self.lineage(class).into_iter().any(has_sets))
    }

    pub fn constants(&self, class: &str) -> Vec<Field> {
        let class = self.program.class(class).filter(|class| class.flags.any(Flags::ENUM));
        class
            .iter()
            .flat_map(|class| {
                class
                    .fields
                    .iter()
                    .filter(|field| field.flags.any(Flags::ENUM))
                    .map(|field| Field::new(class, field))
            })
            .collect()
    }

    /// A name that starts with `=` stands for a class without its subclasses.
    pub fn is_of(class: &str, object: &Term) -> Term {
        let class = if class.starts_with('[') { ARRAY } else { class };
        if class == "java/lang/Object" {
            return Term::bool(true);
        }
        Symbol {
            role: Role::Class(class.into()),
            ..Symbol::new(format!("is {class}"), 0, Sort::Bool)
        }
        .apply(vec![object.clone()])
    }

    /// What the hierarchy says about an object's being of two classes.
    pub fn relation(&self, [a, b]: [(&str, &Term); 2]) -> Term {
        let class = |name: &str| self.program.class(name.trim_start_matches('='));
        let is_below = |a: &str, b: &str| {
            self.program.is_subtype(a.trim_start_matches('='), b)
                || a == ARRAY && ["java/lang/Cloneable", "java/io/Serializable"].contains(&b)
        };
        let is_closed = |name: &str| {
            name.starts_with(['=', '['])
                || class(name).is_some_and(|class| class.flags.any(Flags::FINAL))
        };
        // A supertype that is missing may be any class.
        let is_whole =
            |name: &str| self.world.lineage(self.world.id(name.trim_start_matches('='))).1;
        let is_class = |name: &str| class(name).is_some_and(|class| !class.is_interface());
        match (is_below(a.0, b.0), is_below(b.0, a.0)) {
            (true, _) => a.1.implies(b.1),
            (_, true) => b.1.implies(a.1),
            _ if !is_whole(a.0) || !is_whole(b.0) => Term::bool(true),
            _ if is_closed(a.0) || is_closed(b.0) || is_class(a.0) && is_class(b.0) => {
                a.1.and(b.1).not()
            }
            _ => Term::bool(true),
        }
    }
}

impl<'p> Module<'p> {
    /// Stands for a class that is in no module.
    pub fn outside(class: &'p ClassSummary) -> Self {
        Self { classes: vec![class], ..Self::default() }
    }
}

impl Method<'_> {
    /// The descriptors of its receiver, if it has one, and its parameters.
    pub fn types(self) -> Vec<String> {
        let receiver = (!self.member().is_static()).then(|| descriptor::of_class(&self.0.name));
        receiver
            .into_iter()
            .chain(descriptor::parameters(self.member().descriptor()).map(String::from))
            .collect()
    }
}
