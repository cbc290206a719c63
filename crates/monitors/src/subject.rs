//! The signatures of a call, as AspectJ has them: one for each supertype that has the method.

use crate::pointcut::Signature;
use crate::types::{TypePattern, fits, is_like};
use threadcheck_reader::class::Flags;
use threadcheck_reader::code::u16_at;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{MemberRef, MemberSummary, Program, descriptor};

const VARARGS: u16 = 0x0080;

#[derive(Default)]
pub(crate) struct Callee {
    /// A class's descriptor, and the method's descriptor there.
    signatures: Vec<(String, String)>,
    /// The class that declares it, and its number there.
    declared: Option<(String, usize)>,
    pub(crate) flags: u16,
    /// A class that was not found, so that it may have more signatures.
    pub(crate) missing: Option<String>,
}

fn parameters_of(method: &str) -> &str {
    &method[..method.len() - descriptor::result(method).len()]
}

impl Callee {
    pub(crate) fn new(program: &Program<'_>, call: &MemberRef<'_>) -> Self {
        let owner = if call.owner.starts_with('[') { "java/lang/Object" } else { &call.owner };
        let signatures = vec![(descriptor::of_class(owner), call.descriptor.to_string())];
        let all = program.lineage_of(owner);
        if all.is_empty() {
            return Self { signatures, missing: Some(owner.into()), ..Self::default() };
        }
        let missing = all
            .iter()
            .flat_map(|class| class.supertypes())
            .find(|name| program.class(name).is_none());
        let mut callee = Self { signatures, missing: missing.map(Into::into), ..Self::default() };
        let found = program.resolve_method(owner, &call.name, &call.descriptor);
        let Some((declarer, index)) = found else { return callee };
        let bridged = declarer.methods[index].bridges_to.as_ref();
        let index =
            bridged.and_then(|to| declarer.method_index(&to.name, &to.descriptor)).unwrap_or(index);
        (callee.flags, callee.declared) =
            (declarer.methods[index].flags.0, Some((declarer.name.clone(), index)));
        if call.name == "<init>" {
            return callee;
        }
        // A bridge shows which generic method this one overrides.
        let mut known = vec![parameters_of(&call.descriptor)];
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
        for &above in &all {
            let methods = program
                .lineage_of(&above.name)
                .into_iter()
                .flat_map(|class| class.methods.iter().map(move |method| (class, method)));
            let mut inherited = methods.filter(|(class, method)| {
                is_same(method)
                    && (class.name == declarer.name || !method.flags.any(Flags::PRIVATE))
            });
            callee.signatures.extend(inherited.next().map(|(_, method)| {
                (descriptor::of_class(&above.name), method.descriptor().into())
            }));
        }
        callee
    }

    /// Whether a caller in this package needs a receiver of its own class.
    pub(crate) fn is_protected_from(&self, package: &str) -> bool {
        self.flags & Flags::PROTECTED != 0
            && self
                .declared
                .as_ref()
                .is_some_and(|(class, _)| descriptor::package_of(class) != package)
    }

    /// JVMS 4.7.5.
    fn exceptions(&self, program: &Program<'_>) -> Option<Vec<String>> {
        let (class, index) = self.declared.as_ref()?;
        program.inspect(class, |file| {
            let attribute = file.methods[*index].attributes.find(&file.pool, "Exceptions");
            let rows = attribute.and_then(|attribute| attribute.data.get(2..)).unwrap_or_default();
            rows.chunks_exact(2)
                .map(|row| Ok(descriptor::of_class(&file.pool.class(u16_at(row, 0))?)))
                .collect()
        })
    }
}

impl Signature {
    pub(crate) fn names(&self, name: &str) -> bool {
        if name == "<init>" { self.name == name } else { is_like(&self.name, name) }
    }

    pub(crate) fn matches(&self, program: &Program<'_>, callee: &Callee) -> bool {
        let is_variadic = callee.flags & VARARGS != 0;
        let takes_any = matches!(self.parameters.last(), Some(None | Some(TypePattern::Any)));
        let has = |(owner, method): &(String, String)| {
            let mut parameters: Vec<_> = descriptor::parameters(method).collect();
            if let Some(last) = parameters.last_mut().filter(|_| self.is_variadic) {
                *last = last.strip_prefix('[').unwrap_or(last);
            }
            let accepts = |pattern: &Option<TypePattern>, field: &&str| {
                pattern.as_ref().is_some_and(|pattern| pattern.matches(program, field))
            };
            self.owner.matches(program, owner)
                && self.result.matches(program, descriptor::result(method))
                && fits(&self.parameters, &parameters, Option::is_none, accepts)
        };
        let throws = |(pattern, is_wanted): &(TypePattern, bool)| {
            callee
                .exceptions(program)
                .into_iter()
                .flatten()
                .any(|thrown| pattern.matches(program, &thrown))
                == *is_wanted
        };
        (self.is_variadic == is_variadic || is_variadic && takes_any)
            && self.modifiers.iter().all(|&(flag, is_set)| (callee.flags & flag != 0) == is_set)
            && callee.signatures.iter().any(has)
            && self.throws.iter().all(throws)
    }
}
