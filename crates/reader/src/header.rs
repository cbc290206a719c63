//! The little that is kept of every class: enough to tell whether it has to be read again.

use crate::class::{ClassFile, Flags};
use crate::names::Names;
use crate::{Lambda, NameId, Origin, Result, annotation, undo};
use fixedbitset::FixedBitSet;

pub struct Header {
    pub name: NameId,
    pub origin: Origin,
    pub flags: Flags,
    /// The superclass, if any, and then the interfaces.
    pub supertypes: Box<[NameId]>,
    /// The type of every annotation, wherever in the class it stands.
    pub annotations: Box<[NameId]>,
    /// The classes whose members the code names.
    pub uses: Box<[NameId]>,
    /// The interfaces of its lambdas and method references.
    pub lambdas: Box<[NameId]>,
    pub has_native_method: bool,
    pub has_annotated_field: bool,
    /// Whether an earlier run rewrote the class.
    pub rewritten: bool,
}

impl Header {
    pub(crate) fn read(class: &ClassFile<'_>, origin: Origin, names: &Names) -> Result<Self> {
        let pool = &class.pool;
        let class_id = |index: u16| Ok(names.id(&pool.class(index)?));
        let supertypes = std::iter::once(&class.super_class).chain(&class.interfaces);

        let mut annotations = Vec::new();
        let mut seen = FixedBitSet::with_capacity(class.pool_count.into());
        let mut collect = |attributes| {
            let mut declared = false;
            annotation::visit(attributes, pool, &mut |encoded| {
                declared |= encoded.target == annotation::Target::Declaration;
                let index = usize::from(encoded.type_index());
                if !seen.contains(index) {
                    annotations.push(names.id(&encoded.class(pool)?));
                    seen.insert(index);
                }
                Ok(())
            })
            .map(|()| declared)
        };
        let mut has_annotated_field = false;
        if origin != Origin::Jdk {
            collect(&class.attributes)?;
            for field in &class.fields {
                has_annotated_field |= collect(&field.attributes)?;
            }
            for method in &class.methods {
                collect(&method.attributes)?;
            }
            for (_, attributes) in &annotation::record_components(class)? {
                annotation::visit(attributes, pool, &mut |encoded| {
                    annotations.push(names.id(&encoded.class(pool)?));
                    Ok(())
                })?;
            }
        }
        let (uses, lambdas) = if origin == Origin::Input {
            (used_classes(class, names)?, lambda_interfaces(class, names)?)
        } else {
            Default::default()
        };
        Ok(Self {
            name: class_id(class.this_class)?,
            origin,
            flags: class.flags,
            supertypes: supertypes
                .filter(|&&i| i != 0)
                .map(|&i| class_id(i))
                .collect::<Result<_>>()?,
            annotations: annotations.into(),
            uses,
            lambdas,
            has_native_method: class.methods.iter().any(|method| method.flags.any(Flags::NATIVE)),
            has_annotated_field,
            rewritten: undo::is_rewritten(class),
        })
    }
}

fn lambda_interfaces(class: &ClassFile<'_>, names: &Names) -> Result<Box<[NameId]>> {
    let bootstraps = class.bootstraps()?;
    if bootstraps.is_empty() {
        return Ok(Box::default());
    }
    let mut interfaces = Vec::new();
    for (index, _) in class.pool.dynamic_calls() {
        if let Some(lambda) = Lambda::read(&class.pool, &bootstraps, index)? {
            interfaces.extend(lambda.interfaces.iter().map(|name| names.id(name)));
        }
    }
    Ok(interfaces.into())
}

fn used_classes(class: &ClassFile<'_>, names: &Names) -> Result<Box<[NameId]>> {
    let mut seen = FixedBitSet::with_capacity(class.pool_count.into());
    let mut uses = Vec::with_capacity(16);
    for (_, owner) in class.pool.members() {
        if !seen.contains(owner.into()) {
            uses.push(names.id(&class.pool.class(owner)?));
            seen.insert(owner.into());
        }
    }
    Ok(uses.as_slice().into())
}
