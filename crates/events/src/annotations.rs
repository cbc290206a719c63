//! JetBrains' `@Blocking` and `@NonBlocking`, on a method, on one that it overrides, or on its class.

use crate::class::Class;
use threadcheck_reader::annotation::Annotation;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberRef, MemberSummary, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocks {
    May,
    MustNot,
}

fn meaning(annotation: &str) -> Option<Blocks> {
    match annotation {
        "org/jetbrains/annotations/Blocking" => Some(Blocks::May),
        "org/jetbrains/annotations/NonBlocking" => Some(Blocks::MustNot),
        _ => None,
    }
}

fn stated(annotations: &[Annotation]) -> Option<Blocks> {
    annotations.iter().find_map(|annotation| meaning(&annotation.class))
}

impl Class<'_, '_> {
    /// From headers alone: whether the class or a supertype has one of the annotations anywhere.
    pub(crate) fn may_state_blocking(&self, class: &str) -> bool {
        let mut pending = vec![self.program.name_id(class)];
        for _ in 0..limits::HIERARCHY_DEPTH {
            let Some(next) = pending.pop() else { break };
            let Some(header) = self.program.header_outside_jdk(next) else { continue };
            if header.annotations.iter().any(|&id| meaning(self.program.name(id)).is_some()) {
                return true;
            }
            pending.extend(&header.supertypes);
        }
        false
    }

    pub(crate) fn blocking_of(
        &self,
        class: &ClassSummary,
        method: &MemberSummary,
    ) -> Option<Blocks> {
        let inherited = || {
            let above = self.program.overridden(class, method.name(), method.descriptor());
            above.iter().find_map(|&(class, index)| {
                stated(&class.methods[index].annotations).or_else(|| stated(&class.annotations))
            })
        };
        let has_class_rule = !method.name().starts_with('<') && !method.name().contains("lambda$");
        stated(&method.annotations)
            .or_else(|| stated(&class.annotations).filter(|_| has_class_rule))
            .or_else(|| method.is_virtual().then(inherited).flatten())
    }

    pub(crate) fn is_marked_as_blocking(&self, callee: &MemberRef<'_>) -> bool {
        let resolve =
            || self.program.resolve_method(&callee.owner, &callee.name, &callee.descriptor);
        self.may_state_blocking(&callee.owner)
            && resolve().is_some_and(|(class, index)| {
                self.blocking_of(class, &class.methods[index]) == Some(Blocks::May)
            })
    }
}
