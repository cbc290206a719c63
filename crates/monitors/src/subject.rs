//! The member that a join point is about. As in AspectJ, it has a signature for each type that has it.

use crate::join_points::Member;
use threadcheck_reader::annotation::{self, Target};
use threadcheck_reader::class::Flags;
use threadcheck_reader::code::u16_at;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberSummary, Program, descriptor};

/// The member as one type has it.
pub(crate) struct Seen {
    /// The descriptors of that type, and of the member there.
    pub(crate) owner: String,
    pub(crate) member: String,
    /// For a method, the class that declares it for that type, and its number there.
    declared: Option<(String, usize)>,
}

#[derive(Default)]
pub(crate) struct Subject {
    pub(crate) signatures: Vec<Seen>,
    pub(crate) flags: u16,
    /// The types of the declaration's annotations.
    pub(crate) annotations: Vec<String>,
    /// A class that was not found, so that it may have more signatures.
    pub(crate) missing: Option<String>,
}

fn parameters_of(method: &str) -> &str {
    &method[..method.len() - descriptor::result(method).len()]
}

impl Subject {
    pub(crate) fn new(program: &Program<'_>, member: Member<'_>) -> Self {
        let owner = if member.owner.starts_with('[') { "java/lang/Object" } else { member.owner };
        let all = program.lineage_of(owner);
        let mut needed = all.iter().flat_map(|class| class.supertypes()).chain([owner]);
        let mut subject = Self {
            signatures: vec![Seen {
                owner: descriptor::of_class(owner),
                member: member.descriptor.into(),
                declared: None,
            }],
            missing: needed.find(|name| program.class(name).is_none()).map(Into::into),
            ..Self::default()
        };
        if descriptor::is_method(member.descriptor) {
            subject.resolve_method(program, Member { owner, ..member }, &all);
        } else {
            subject.resolve_field(program, member);
        }
        subject
    }

    pub(crate) fn set_declaration(&mut self, member: &MemberSummary) {
        self.flags = member.flags.0;
        self.annotations = member.annotations.iter().map(|own| own.class.clone()).collect();
    }

    /// A field has only the signature of the class that declares it.
    fn resolve_field(&mut self, program: &Program<'_>, field: Member<'_>) {
        let found = program.resolve_field(field.owner, field.name, Some(field.descriptor));
        let Some((declarer, index)) = found else { return };
        self.set_declaration(&declarer.fields[index]);
        self.signatures[0].owner = descriptor::of_class(&declarer.name);
    }

    /// `all` has the class that the code names, and its supertypes.
    fn resolve_method(&mut self, program: &Program<'_>, call: Member<'_>, all: &[&ClassSummary]) {
        let found = program.resolve_method(call.owner, call.name, call.descriptor);
        let Some((declarer, index)) = found else { return };
        let bridged = declarer.methods[index].bridges_to.as_ref();
        let index =
            bridged.and_then(|to| declarer.method_index(&to.name, &to.descriptor)).unwrap_or(index);
        self.set_declaration(&declarer.methods[index]);
        self.signatures[0].declared = Some((declarer.name.clone(), index));
        if call.name == "<init>" {
            return;
        }
        // A bridge shows which generic method this one overrides.
        let mut known = vec![parameters_of(call.descriptor)];
        for method in all.iter().flat_map(|class| &class.methods).filter(|m| m.name() == call.name)
        {
            if method
                .bridges_to
                .as_ref()
                .is_some_and(|to| known.contains(&parameters_of(&to.descriptor)))
            {
                known.push(parameters_of(method.descriptor()));
            }
        }
        let is_same = |method: &&MemberSummary| {
            method.name() == call.name
                && method.bridges_to.is_none()
                && known.contains(&parameters_of(method.descriptor()))
        };
        for &above in all {
            let inherited = program.lineage_of(&above.name).into_iter().find_map(|class| {
                let is_seen = |method: &MemberSummary| {
                    is_same(&method)
                        && (class.name == declarer.name || !method.flags.any(Flags::PRIVATE))
                };
                Some((class, class.methods.iter().position(is_seen)?))
            });
            self.signatures.extend(inherited.map(|(class, index)| Seen {
                owner: descriptor::of_class(&above.name),
                member: class.methods[index].descriptor().into(),
                declared: Some((class.name.clone(), index)),
            }));
        }
    }

    /// Whether a caller in this package needs a receiver of its own class.
    pub(crate) fn is_protected_from(&self, package: &str) -> bool {
        self.flags & Flags::PROTECTED != 0
            && self.signatures[0]
                .declared
                .as_ref()
                .is_some_and(|(class, _)| descriptor::package_of(class) != package)
    }

    /// The descriptors in a method's `throws` clause (JVMS 4.7.5).
    pub(crate) fn exceptions(&self, program: &Program<'_>) -> Vec<String> {
        let Some((class, index)) = &self.signatures[0].declared else { return Vec::new() };
        let declared = program.inspect(class, |file| {
            let attribute = file.methods[*index].attributes.find(&file.pool, "Exceptions");
            let rows = attribute.and_then(|attribute| attribute.data.get(2..)).unwrap_or_default();
            rows.chunks_exact(2)
                .map(|row| Ok(descriptor::of_class(&file.pool.class(u16_at(row, 0))?)))
                .collect()
        });
        declared.unwrap_or_default()
    }
}

impl Seen {
    /// The types of the annotations on the parameter at this position in a method's descriptor.
    pub(crate) fn on_parameter(&self, program: &Program<'_>, position: usize) -> Vec<String> {
        let mut found = Vec::new();
        let Some((class, index)) = &self.declared else { return found };
        // The attribute counts only the parameters that the source declares (JVMS 4.7.18).
        let hidden =
            program.class(class).map_or(0, |own| own.methods[*index].declared_parameters().start);
        program.inspect(class, |file| {
            annotation::visit(&file.methods[*index].attributes, &file.pool, &mut |encoded| {
                if let Target::Parameter(own) = encoded.target
                    && usize::from(own) + hidden == position
                {
                    found.push(encoded.class(&file.pool)?.into_owned());
                }
                Ok(())
            })
        });
        found
    }
}
