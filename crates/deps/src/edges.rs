//! Walks one class file, and tells of each class that it names, where, and in what way.

use crate::signature;
use std::fmt::Display;
use threadcheck_reader::annotation::record_components;
use threadcheck_reader::class::{Attributes, Bootstrap, ClassFile};
use threadcheck_reader::{Result, descriptor};

pub(crate) const IN_NESTING: &str = "in its table of nested classes, or by an inlined constant";

/// Where in a class a name stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place<'s> {
    /// The name, and for a method the descriptor.
    pub(crate) member: Option<(&'s str, &'s str)>,
    /// The offset in the method's code that gives the line.
    pub(crate) offset: Option<usize>,
}

pub(crate) trait Sink {
    fn edge(&mut self, class: &str, place: Place<'_>, way: &dyn Display);
    /// A use of a field or method, after the edge to its class.
    fn member(&mut self, owner: &str, name: &str, place: Place<'_>, way: &dyn Display);
    /// Whether there has been an edge to this class.
    fn knows(&self, class: &str) -> bool;
}

pub(crate) struct Walk<'w, 'a, S> {
    pub(crate) file: &'w ClassFile<'a>,
    pub(crate) bootstraps: &'w [Bootstrap],
    /// For each constant, the number of the latest method in which it was followed.
    pub(crate) followed: Vec<u32>,
    pub(crate) methods: u32,
    pub(crate) sink: &'w mut S,
}

pub(crate) fn walk(file: &ClassFile<'_>, sink: &mut impl Sink) -> Result<()> {
    let (pool, top, bootstraps) = (&file.pool, Place::default(), file.bootstraps()?);
    let mut walk = Walk {
        file,
        bootstraps: &bootstraps,
        followed: vec![0; file.pool_count.into()],
        methods: 0,
        sink,
    };
    if file.super_class != 0 {
        walk.class(file.super_class, top, &"as its superclass")?;
    }
    file.interfaces
        .iter()
        .try_for_each(|&interface| walk.class(interface, top, &"as an interface"))?;
    walk.attributes(&file.attributes, top)?;
    for (name, attributes) in record_components(file)? {
        walk.attributes(&attributes, Place { member: Some((&name, "")), offset: None })?;
    }
    let fields = file.fields.iter().map(|field| (field, "as its type"));
    for (member, way) in
        fields.chain(file.methods.iter().map(|method| (method, "as a parameter or result")))
    {
        let (name, signature) = (pool.text(member.name)?, pool.text(member.descriptor)?);
        let place = Place {
            member: Some((&name, if signature.starts_with('(') { &signature } else { "" })),
            offset: Some(0),
        };
        walk.types(&signature, place, &way);
        walk.attributes(&member.attributes, place)?;
        if let Some(code) = file.code(member)? {
            walk.code(&code, place)?;
        }
    }
    walk.leftovers()?;
    walk.kotlin()
}

impl<'a, S: Sink> Walk<'_, 'a, S> {
    pub(crate) fn types(&mut self, signature: &str, place: Place<'_>, way: &dyn Display) {
        signature::classes(signature, &mut |class| self.sink.edge(class, place, way));
    }

    /// A `Class` constant, which may be an array type.
    pub(crate) fn class(&mut self, index: u16, place: Place<'_>, way: &dyn Display) -> Result<()> {
        match self.file.pool.class(index)? {
            array if array.starts_with('[') => self.types(&array, place, way),
            class => self.sink.edge(&class, place, way),
        }
        Ok(())
    }

    pub(crate) fn attributes(
        &mut self,
        attributes: &Attributes<'a>,
        place: Place<'_>,
    ) -> Result<()> {
        let pool = &self.file.pool;
        for attribute in attributes.iter(pool) {
            let way = match attribute.name {
                b"Exceptions" => "in its throws clause",
                b"PermittedSubclasses" => "as a permitted subclass",
                b"NestMembers" => "as a nested class",
                b"Signature" => {
                    self.types(&pool.text(attribute.word(0)?)?, place, &"in a generic signature");
                    continue;
                }
                b"EnclosingMethod" => {
                    self.class(attribute.word(0)?, place, &"as its enclosing class")?;
                    if let method @ 1.. = attribute.word(1)? {
                        self.types(
                            &pool.name_and_type(method)?.1,
                            place,
                            &"in the signature of its enclosing method",
                        );
                    }
                    continue;
                }
                _ => {
                    self.annotations(attribute, place)?;
                    continue;
                }
            };
            for class in attribute.indexes()? {
                self.class(class, place, &way)?;
            }
        }
        Ok(())
    }

    /// What only the pool has. javac keeps the class of a constant that it inlines there.
    fn leftovers(&mut self) -> Result<()> {
        let pool = &self.file.pool;
        let rows = self
            .file
            .attribute("InnerClasses")
            .and_then(|table| table.data.get(2..))
            .unwrap_or_default();
        let is_nesting = |index: u16| {
            rows.chunks_exact(8)
                .any(|row| row[..4].chunks(2).any(|class| class == index.to_be_bytes()))
        };
        let mut leftovers = Vec::new();
        for index in pool.classes() {
            match pool.class(index)? {
                known if self.sink.knows(&known) => {}
                class => leftovers.push((descriptor::of_class(&class), Some(index))),
            }
        }
        for (index, _) in
            pool.members().filter(|&(index, _)| self.followed[usize::from(index)] == 0)
        {
            leftovers.push((pool.member(index)?.descriptor.into_owned(), None));
        }
        for (types, index) in leftovers {
            signature::classes(&types, &mut |class| {
                if !self.sink.knows(class) {
                    let way = match index {
                        Some(index) if is_nesting(index) => IN_NESTING,
                        _ => "by an inlined constant, or code that the compiler removed",
                    };
                    self.sink.edge(class, Place::default(), &way);
                }
            });
        }
        Ok(())
    }
}
