//! What a class declares, without its code.

use crate::annotation::{Annotation, Value};
use crate::class::Flags;
use crate::{descriptor, undo};
use std::ops::Range;
use std::sync::OnceLock;

/// A class with more methods than this is searched through a sorted list of them.
const FEW_METHODS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Input,
    Classpath,
    Runtime,
    Jdk,
}

/// A defining class loader. Two classes are in one run-time package only if they have the same (JVMS 5.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    Jdk,
    /// Classes that are read from files all have number 0.
    Numbered(u32),
}

/// How a class lies inside another (JVMS 4.7.6, 4.7.7).
#[derive(Clone, Debug)]
pub struct Nesting {
    pub outer: String,
    /// A member class, as opposed to a local or anonymous one.
    pub is_member: bool,
    pub is_static: bool,
    /// Whether only source inside the outermost class can name it.
    pub is_private: bool,
    /// The name and descriptor of the method that has a local or anonymous class.
    pub method: Option<(String, String)>,
}

/// The method that a compiler-made method does nothing but call.
#[derive(Clone, Debug)]
pub struct Forward {
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

pub struct MemberSummary {
    /// The name followed by the descriptor.
    pub(crate) signature: Box<str>,
    pub(crate) name_length: usize,
    pub flags: Flags,
    pub line: Option<u16>,
    pub annotations: Box<[Annotation]>,
    /// The default of an annotation type's member.
    pub default: Option<Box<Value>>,
    pub bridges_to: Option<Box<Forward>>,
    /// As for a bridge, but the method has contracts of its own.
    pub forwards_to: Option<Box<Forward>>,
    /// Whether the first local variable is the object that the source calls `this`.
    pub has_self: bool,
    /// Whether a compiler copies this code into callers.
    pub is_inlined: bool,
    /// False for a method that a compiler wrote, and for what is part of a static initialiser.
    pub has_source: bool,
    /// Whether its type in the source says more than its descriptor.
    pub is_generic: bool,
    /// How many parameters the compiler put before and after the declared ones.
    pub(crate) hidden: (u8, u8),
}

impl MemberSummary {
    pub fn name(&self) -> &str {
        &self.signature[..self.name_length]
    }

    pub fn descriptor(&self) -> &str {
        &self.signature[self.name_length..]
    }

    pub fn is(&self, name: &str, descriptor: &str) -> bool {
        self.name_length == name.len()
            && self.signature.len() == name.len() + descriptor.len()
            && self.name() == name
            && self.descriptor() == descriptor
    }

    pub fn is_static(&self) -> bool {
        self.flags.any(Flags::STATIC)
    }

    /// Whether this is a method that can be overridden, or can override.
    pub fn is_virtual(&self) -> bool {
        !self.flags.any(Flags::STATIC | Flags::PRIVATE) && !self.name().starts_with('<')
    }

    /// Whether threadcheck added it to its class.
    pub fn is_generated(&self) -> bool {
        self.name().starts_with(undo::PREFIX)
    }

    /// Which of the descriptor's parameters the source declares.
    pub fn declared_parameters(&self) -> Range<usize> {
        let end =
            descriptor::parameters(self.descriptor()).count().saturating_sub(self.hidden.1.into());
        usize::from(self.hidden.0).min(end)..end
    }

    pub fn annotation(&self, class: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.class == class)
    }
}

pub struct ClassSummary {
    pub name: String,
    pub origin: Origin,
    pub loader: Loader,
    /// The file or archive entry, for messages.
    pub place: String,
    pub source: Option<String>,
    /// The major version of the class file.
    pub major: u16,
    pub flags: Flags,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub nesting: Option<Nesting>,
    /// The host of the nest whose private members this class may use, from Java 11 on.
    pub nest: Option<String>,
    pub annotations: Vec<Annotation>,
    pub fields: Vec<MemberSummary>,
    pub methods: Vec<MemberSummary>,
    pub rewritten: bool,
    /// The indices of the methods, by name and descriptor.
    pub(crate) sorted_methods: OnceLock<Box<[usize]>>,
}

impl ClassSummary {
    /// The static field with the one object that Kotlin or Scala source calls `this` in this class's
    /// static members: the class's own, or its companion.
    pub fn singleton(&self) -> Option<&MemberSummary> {
        let is_kotlin = self.annotation("kotlin/Metadata").is_some();
        self.fields.iter().filter(|field| field.is_static()).find(|field| {
            let class = descriptor::class_of(field.descriptor()).unwrap_or_default();
            match class.strip_prefix(&self.name) {
                Some("") => field.name() == if is_kotlin { "INSTANCE" } else { "MODULE$" },
                Some(nested) => is_kotlin && nested.strip_prefix('$') == Some(field.name()),
                None => false,
            }
        })
    }

    /// Whether both are in the same run-time package.
    pub fn is_in_package_of(&self, other: &Self) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    pub fn is_interface(&self) -> bool {
        self.flags.any(Flags::INTERFACE)
    }

    pub fn package(&self) -> &str {
        descriptor::package_of(&self.name)
    }

    pub fn supertypes(&self) -> impl Iterator<Item = &str> {
        self.superclass.iter().chain(&self.interfaces).map(String::as_str)
    }

    pub fn method_index(&self, name: &str, descriptor: &str) -> Option<usize> {
        if self.methods.len() <= FEW_METHODS {
            return self.methods.iter().position(|method| method.is(name, descriptor));
        }
        let key = |index: usize| (self.methods[index].name(), self.methods[index].descriptor());
        let sorted = self.sorted_methods.get_or_init(|| {
            let mut indices: Box<[usize]> = (0..self.methods.len()).collect();
            indices.sort_by_key(|&index| key(index));
            indices
        });
        let first = sorted.partition_point(|&index| key(index) < (name, descriptor));
        sorted.get(first).copied().filter(|&index| key(index) == (name, descriptor))
    }

    pub fn annotation(&self, class: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.class == class)
    }

    /// Appends the members of another version of the class. Of two alike, the first is found.
    pub fn add_members(&mut self, other: Self) {
        self.fields.extend(other.fields);
        self.methods.extend(other.methods);
        self.sorted_methods = OnceLock::new();
    }

    /// `classes/a/B.class (B.java)`
    pub fn location(&self) -> String {
        match &self.source {
            Some(source) => format!("{} ({source})", self.place),
            None => self.place.clone(),
        }
    }

    /// `a.B.m(int) (B.java:12)`
    pub fn describe(&self, member: &MemberSummary) -> String {
        let name = descriptor::member_name(&self.name, member.name(), member.descriptor());
        match (&self.source, member.line) {
            (Some(source), Some(line)) => format!("{name} ({source}:{line})"),
            (Some(source), None) => format!("{name} ({source})"),
            (None, _) => name,
        }
    }
}
