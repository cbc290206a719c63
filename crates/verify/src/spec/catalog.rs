//! The modules, abstract sets and contracts of a program.

use super::formula::Formula;
use crate::logic::term::{Role, Sort, Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use threadcheck_flow::World;
use threadcheck_reader::class::Flags;
use threadcheck_reader::{ClassSummary, MemberSummary, Origin, Program, descriptor, limits};

/// The class that every array is of.
pub(crate) const ARRAY: &str = "[";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Field {
    pub(crate) owner: String,
    pub(crate) name: String,
    pub(crate) descriptor: String,
    pub(crate) is_static: bool,
    pub(crate) is_final: bool,
}

impl Field {
    pub(crate) fn new(class: &ClassSummary, field: &MemberSummary) -> Self {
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

/// An abstract set, or an abstract boolean.
pub(crate) struct Abstract {
    pub(crate) owner: String,
    pub(crate) name: String,
    /// The descriptor of a set's elements.
    pub(crate) element: Option<String>,
    /// Whether each object of the owner has its own.
    pub(crate) is_per_instance: bool,
}

pub(crate) struct Stated {
    pub(crate) formula: Formula,
    pub(crate) is_per_instance: bool,
}

#[derive(Default)]
pub(crate) struct Module<'p> {
    /// The name of its `Plugin` constant.
    pub(crate) plugin: String,
    /// The annotated class, and then those in it.
    pub(crate) classes: Vec<&'p ClassSummary>,
    /// By the number of an `Abstract`.
    pub(crate) definitions: Vec<(usize, Formula)>,
    pub(crate) invariants: Vec<Stated>,
    /// Each with whether it is assumed.
    pub(crate) lemmas: Vec<(Stated, bool)>,
    pub(crate) backbone: Vec<Field>,
    pub(crate) constraints: Vec<(Field, Formula)>,
    /// The fields that its private formulas read.
    pub(crate) mentioned: Vec<Field>,
    /// Those that the formulas about one instance read.
    pub(crate) per_instance: Vec<Field>,
}

#[derive(Default)]
pub(crate) struct Contract {
    pub(crate) requires: Vec<Formula>,
    pub(crate) ensures: Vec<Formula>,
    pub(crate) modifies: Vec<Formula>,
    /// Where the class file has them.
    pub(crate) parameters: Vec<Option<String>>,
}

/// A method, by its number in its class.
#[derive(Clone, Copy)]
pub(crate) struct Method<'p>(pub(crate) &'p ClassSummary, pub(crate) usize);

impl<'p> Method<'p> {
    pub(crate) fn member(self) -> &'p MemberSummary {
        &self.0.methods[self.1]
    }

    pub(crate) fn key(self) -> (String, usize) {
        (self.0.name.clone(), self.1)
    }

    pub(crate) fn name(self) -> String {
        descriptor::member_name(&self.0.name, self.member().name(), self.member().descriptor())
    }
}

pub(crate) struct Catalog<'p> {
    pub(crate) world: &'p World<'p>,
    pub(crate) program: &'p Program<'p>,
    pub(crate) modules: Vec<Module<'p>>,
    pub(crate) abstracts: Vec<Abstract>,
    pub(crate) contracts: FxHashMap<(String, usize), Contract>,
    /// The modules' fields that other code can write.
    pub(crate) exposed: FxHashSet<Field>,
}

impl<'p> Module<'p> {
    pub(crate) fn class(&self) -> &'p ClassSummary {
        self.classes[0]
    }

    pub(crate) fn has(&self, class: &str) -> bool {
        self.classes.iter().any(|own| own.name == class)
    }

    pub(crate) fn is_per_instance(&self) -> bool {
        self.per_instance.iter().any(|field| field.owner == self.class().name && !field.is_static)
    }

    /// Whether each object of this class belongs to one instance of the module.
    pub(crate) fn is_node(&self, class: &str) -> bool {
        self.is_per_instance()
            && class != self.class().name
            && self.has(class)
            && self.per_instance.iter().any(|field| field.owner == class && !field.is_static)
    }
}

impl<'p> Catalog<'p> {
    pub(crate) fn module_of(&self, class: &str) -> Option<&Module<'p>> {
        self.modules.iter().find(|module| module.has(class))
    }

    /// A class and then its supertypes.
    pub(crate) fn lineage(&self, class: &str) -> Vec<&'p ClassSummary> {
        let class = self.program.class(class);
        class
            .into_iter()
            .chain(class.into_iter().flat_map(|class| self.program.ancestors(class)))
            .collect()
    }

    /// A class and then those around it.
    pub(crate) fn enclosing(
        &self,
        class: &'p ClassSummary,
    ) -> impl Iterator<Item = &'p ClassSummary> {
        let outer = |class: &&ClassSummary| self.program.class(&class.nesting.as_ref()?.outer);
        std::iter::successors(Some(class), outer).take(limits::HIERARCHY_DEPTH)
    }

    pub(crate) fn field(&self, class: &str, name: &str) -> Option<Field> {
        self.lineage(class).into_iter().find_map(|class| {
            Some(Field::new(class, class.fields.iter().find(|field| field.name() == name)?))
        })
    }

    pub(crate) fn method(&self, class: &str, name: &str, signature: &str) -> Option<Method<'p>> {
        self.lineage(class)
            .into_iter()
            .find_map(|class| Some(Method(class, class.method_index(name, signature)?)))
    }

    pub(crate) fn abstract_in(&self, class: &str, name: &str) -> Option<usize> {
        let declared = |class: &&ClassSummary| {
            self.abstracts.iter().position(|own| own.owner == class.name && own.name == name)
        };
        self.lineage(class).iter().find_map(declared)
    }

    /// Whether it has code among the inputs, in no module.
    pub(crate) fn is_unverified(&self, method: Method<'_>) -> bool {
        method.0.origin == Origin::Input
            && self.module_of(&method.0.name).is_none()
            && !method.member().flags.any(Flags::ABSTRACT)
    }

    pub(crate) fn overridden(&self, method: Method<'p>) -> Vec<Method<'p>> {
        let member = method.member();
        let is_virtual = |member: &MemberSummary| {
            !member.flags.any(Flags::STATIC | Flags::PRIVATE) && member.name() != "<init>"
        };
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
            .filter(|above| is_virtual(member) && is_virtual(above.member()))
            .collect()
    }

    /// The method's own contract if it has one, and then those of the methods that it overrides.
    pub(crate) fn contracts_of(&self, method: Method<'p>) -> Vec<(Method<'p>, &Contract)> {
        [method]
            .into_iter()
            .chain(self.overridden(method))
            .filter_map(|method| Some((method, self.contracts.get(&method.key())?)))
            .collect()
    }

    /// Whether a value of this type is private state when a module's field holds it.
    pub(crate) fn can_be_owned(&self, field: &str) -> bool {
        let has_sets = |class: &ClassSummary| {
            self.abstracts.iter().any(|own| own.is_per_instance && own.owner == class.name)
        };
        field.starts_with('[')
            || descriptor::class_of(field)
                .is_some_and(|class| self.lineage(class).into_iter().any(has_sets))
    }

    pub(crate) fn constants(&self, class: &str) -> Vec<Field> {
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
    pub(crate) fn is_of(class: &str, object: &Term) -> Term {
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
    pub(crate) fn relation(&self, [a, b]: [(&str, &Term); 2]) -> Term {
        let class = |name: &str| self.program.class(name.trim_start_matches('='));
        let is_below = |a: &str, b: &str| {
            self.program.is_subtype(a.trim_start_matches('='), b)
                || a == ARRAY && ["java/lang/Cloneable", "java/io/Serializable"].contains(&b)
        };
        let is_closed = |name: &str| {
            name.starts_with(['=', '['])
                || class(name).is_some_and(|class| class.flags.any(Flags::FINAL))
        };
        let is_class = |name: &str| class(name).is_some_and(|class| !class.is_interface());
        match (is_below(a.0, b.0), is_below(b.0, a.0)) {
            (true, _) => a.1.implies(b.1),
            (_, true) => b.1.implies(a.1),
            _ if is_closed(a.0) || is_closed(b.0) || is_class(a.0) && is_class(b.0) => {
                a.1.and(b.1).not()
            }
            _ => Term::bool(true),
        }
    }
}

impl<'p> Module<'p> {
    /// Stands for a class that is in no module.
    pub(crate) fn outside(class: &'p ClassSummary) -> Self {
        Self { classes: vec![class], ..Self::default() }
    }
}

impl Method<'_> {
    /// The descriptors of its receiver, if it has one, and its parameters.
    pub(crate) fn types(self) -> Vec<String> {
        let receiver = (!self.member().is_static()).then(|| descriptor::of_class(&self.0.name));
        receiver
            .into_iter()
            .chain(descriptor::parameters(self.member().descriptor()).map(String::from))
            .collect()
    }
}
