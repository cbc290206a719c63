//! Reads the summary of a class from its class file.

use crate::annotation;
use crate::attribute::table;
use crate::class::{ClassFile, Flags, Member};
use crate::summary::{ClassSummary, Forward, Loader, MemberSummary, Nesting, Origin};
use crate::{Malformed, Result, descriptor, kotlin, opcode, parameters, scala, undo};
use ristretto_classfile::byte_reader::ByteReader;
use std::borrow::Cow;

impl ClassSummary {
    /// Members keep the class file's order and numbers.
    pub fn read(class: &ClassFile<'_>, origin: Origin, place: String) -> Result<Self> {
        let pool = &class.pool;
        let class_name = |index: &u16| pool.class(*index).map(Cow::into_owned);
        let members = |members: &[Member<'_>], are_methods| -> Result<Vec<_>> {
            let mut all = Vec::with_capacity(members.len());
            for member in members {
                all.push(MemberSummary::read(class, member, are_methods)?);
            }
            Ok(all)
        };
        let source = class.attribute("SourceFile").map(|attribute| {
            pool.text(ByteReader::new(attribute.data).read_u16()?).map(Cow::into_owned)
        });
        let nest = match class.attribute("NestHost") {
            _ if class.major < 55 => None,
            Some(host) => Some(class_name(&ByteReader::new(host.data).read_u16()?)?),
            None => Some(class_name(&class.this_class)?),
        };
        let mut summary = Self {
            name: class_name(&class.this_class)?,
            origin,
            loader: if origin == Origin::Jdk { Loader::Jdk } else { Loader::Numbered(0) },
            place,
            source: source.transpose()?,
            major: class.major,
            flags: class.flags,
            superclass: (class.super_class != 0)
                .then(|| class_name(&class.super_class))
                .transpose()?,
            interfaces: class.interfaces.iter().map(class_name).collect::<Result<_>>()?,
            nesting: nesting(class)?,
            nest,
            annotations: annotation::declared(&class.attributes, pool)?,
            fields: members(&class.fields, false)?,
            methods: members(&class.methods, true)?,
            rewritten: undo::is_rewritten(class),
            sorted_methods: std::sync::OnceLock::new(),
        };
        for (index, method) in class.methods.iter().enumerate() {
            if summary.methods[index].name() == "<init>" {
                summary.methods[index].hidden = parameters::hidden(class, method, &summary)?;
            }
        }
        if summary.flags.any(Flags::ENUM) {
            summary.hide_members_of_enum();
        }
        kotlin::adjust(class, &mut summary)?;
        scala::adjust(class, &mut summary)?;
        Ok(summary)
    }

    /// JLS 8.9.3 mandates two methods, and an enum's constructors run only in its static initialiser.
    fn hide_members_of_enum(&mut self) {
        let own = descriptor::of_class(&self.name);
        let (values, value_of) = (format!("()[{own}"), format!("({}){own}", descriptor::STRING));
        for method in &mut self.methods {
            method.has_source &= method.name() != "<init>"
                && !method.is("values", &values)
                && !method.is("valueOf", &value_of);
        }
    }
}

impl MemberSummary {
    fn read<'a>(class: &ClassFile<'a>, member: &Member<'a>, is_method: bool) -> Result<Self> {
        let pool = &class.pool;
        let (name, descriptor) = (pool.text(member.name)?, pool.text(member.descriptor)?);
        let well_formed = if is_method { descriptor::is_method } else { descriptor::is_field };
        if !well_formed(&descriptor) {
            return Err(Malformed::new(format!("`{name}` has the bad descriptor `{descriptor}`")));
        }
        let mut summary = Self {
            signature: [&*name, &*descriptor].concat().into(),
            name_length: name.len(),
            flags: member.flags,
            line: None,
            annotations: annotation::declared(&member.attributes, pool)?.into(),
            default: None,
            bridges_to: None,
            forwards_to: None,
            has_self: !member.flags.any(Flags::STATIC),
            is_inlined: false,
            has_source: true,
            is_generic: false,
            hidden: (0, 0),
        };
        for attribute in member.attributes.iter(pool) {
            match attribute.name {
                b"Code" => summary.line = class.code(member)?.and_then(|c| class.line_at(&c, 0)),
                b"Signature" => summary.is_generic = true,
                b"AnnotationDefault" => {
                    summary.default = Some(annotation::default_value(attribute, pool)?.into());
                }
                // JVMS 4.7.8: how classes before version 49 say it.
                b"Synthetic" => summary.flags.0 |= Flags::SYNTHETIC,
                _ => {}
            }
        }
        let made = if is_method { Flags::SYNTHETIC | Flags::BRIDGE } else { Flags::SYNTHETIC };
        summary.has_source = !summary.flags.any(made) && name != "<clinit>";
        if is_method && member.flags.any(Flags::BRIDGE) {
            summary.bridges_to = bridge_target(class, member, &summary)?.map(Box::new);
        }
        Ok(summary)
    }
}

/// The call that passes a bridge's arguments on. Any other calls box, unbox or test them.
fn bridge_target<'a>(
    class: &ClassFile<'a>,
    bridge: &Member<'a>,
    summary: &MemberSummary,
) -> Result<Option<Forward>> {
    let Some(code) = class.code(bridge)? else { return Ok(None) };
    let arity = descriptor::parameters(summary.descriptor()).count();
    let this = class.name()?;
    let mut found = None;
    for call in code.instructions()?.iter().filter(|instruction| instruction.is_call()) {
        let callee = class.pool.member(call.constant())?;
        let passed = descriptor::parameters(&callee.descriptor).count();
        if call.opcode() != opcode::INVOKESTATIC
            && passed == arity
            && (callee.name == summary.name() || callee.owner == this)
        {
            found = Some(Forward {
                owner: callee.owner.into_owned(),
                name: callee.name.into_owned(),
                descriptor: callee.descriptor.into_owned(),
            });
        }
    }
    Ok(found)
}

fn nesting(class: &ClassFile<'_>) -> Result<Option<Nesting>> {
    let pool = &class.pool;
    if let Some(enclosing) = class.attribute("EnclosingMethod") {
        let outer = pool.class(ByteReader::new(enclosing.data).read_u16()?)?.into_owned();
        let method = match enclosing.word(1)? {
            0 => None,
            index => Some(pool.name_and_type(index)?),
        };
        let method = method.map(|(name, descriptor)| (name.into(), descriptor.into()));
        return Ok(Some(Nesting {
            outer,
            is_member: false,
            is_static: false,
            is_private: true,
            method,
        }));
    }
    let Some(inner_classes) = class.attribute("InnerClasses") else { return Ok(None) };
    let rows = table(&mut ByteReader::new(inner_classes.data), |reader| {
        Ok([reader.read_u16()?, reader.read_u16()?, reader.read_u16()?, reader.read_u16()?])
    })?;
    let this = class.name()?;
    for [inner, outer, _simple_name, flags] in rows {
        if outer != 0 && pool.class(inner).is_ok_and(|inner| inner == this) {
            let (outer, is_static) = (pool.class(outer)?.into(), Flags(flags).any(Flags::STATIC));
            let is_private = Flags(flags).any(Flags::PRIVATE);
            return Ok(Some(Nesting {
                outer,
                is_member: true,
                is_static,
                is_private,
                method: None,
            }));
        }
    }
    Ok(None)
}
