//! What an annotation type means, and whether a checker annotation is well declared.

use crate::builtin::{self, is_suppression};
use crate::meaning::{Declaration, Meaning, Role};
use crate::{Mode, Planner, concutest};
use rustc_hash::FxHashSet;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::{ClassSummary, Diagnostic, MemberSummary, NameId, limits};

pub(crate) fn members(class: &ClassSummary) -> impl Iterator<Item = &MemberSummary> + Clone {
    class.methods.iter().filter(|method| method.flags.any(Flags::ABSTRACT))
}

pub(crate) fn type_of(member: &MemberSummary) -> &str {
    descriptor::result(member.descriptor())
}

/// The class of a member, or of its elements.
pub(crate) fn element_class(member: &MemberSummary) -> Option<&str> {
    descriptor::class_of(type_of(member).trim_start_matches('['))
}

fn meta<'c>(class: &'c ClassSummary, names: [&str; 2]) -> Option<&'c Annotation> {
    names.iter().find_map(|name| class.annotation(name))
}

fn is_checker(class: &ClassSummary) -> bool {
    meta(class, builtin::PREDICATE_LINK).is_some()
        || meta(class, builtin::COMBINE).is_some()
        || builtin::lock_form(&class.name).is_some()
}

fn mode_name(combine: &Annotation) -> &str {
    combine.get("value").and_then(Value::as_str).unwrap_or("OR")
}

/// The mode, if the type is a compound.
pub(crate) fn declared_mode(class: &ClassSummary) -> Option<&str> {
    meta(class, builtin::COMBINE).map(mode_name)
}

impl<'p> Planner<'p> {
    pub(crate) fn role(&self, class: &str) -> Role {
        self.role_by_id(self.program.name_id(class))
    }

    pub(crate) fn role_by_id(&self, class: NameId) -> Role {
        let find = || self.roles.insert(class, self.find_role(self.program.name(class)));
        *self.roles.get(class).unwrap_or_else(find)
    }

    /// An annotation type outside the JDK.
    fn annotation_type(&self, class: &str) -> Option<&'p ClassSummary> {
        self.program.header_outside_jdk(self.program.name_id(class))?;
        self.program.class(class)
    }

    fn is_mapped(&self, class: &str) -> bool {
        concutest::is_run_by(class) || self.mappings.covers(class)
    }

    fn find_role(&self, name: &str) -> Role {
        let class = self.annotation_type(name);
        if class.is_some_and(is_checker) {
            return Role::Checker;
        } else if self.is_mapped(name) {
            return Role::Mapped;
        } else if is_suppression(name) {
            return Role::Suppression;
        }
        let Some(class) = class else {
            let known = [builtin::PREDICATE_LINK, builtin::COMBINE, builtin::SUPPRESS_SUBTYPING];
            let is_known = name.starts_with("java/")
                || known.as_flattened().contains(&name)
                || self.mappings.is_harmless(name)
                || self.mappings.is_claim(name)
                || self.program.class(name).is_some();
            return if is_known { Role::Other } else { Role::Missing };
        };
        let mut role = Role::Other;
        for member in members(class) {
            let Some(element) = element_class(member) else { continue };
            let declared = self.annotation_type(element);
            if declared.is_some_and(is_checker) || self.is_mapped(element) {
                let repeatable =
                    declared.and_then(|e| e.annotation("java/lang/annotation/Repeatable"));
                let container = Value::Class(descriptor::of_class(name));
                if repeatable.and_then(|r| r.get("value")) == Some(&container) {
                    return Role::Container;
                }
                role = Role::Holder;
            } else if declared.is_none()
                && member.name() == "value"
                && self.program.class(element).is_none()
            {
                // It may be the container of a checker annotation.
                self.report_missing_annotation(element);
            }
        }
        role
    }

    pub(crate) fn report_missing_annotation(&self, class: &str) {
        self.report(
            Diagnostic::unchecked(
                "annotation types were not found, so any rules they state are not checked",
            )
            .subject("missing:", binary_name(class))
            .help("pass the jars or folders that hold them with --classpath"),
        );
    }

    /// `None` if the type is no checker annotation.
    pub(crate) fn declaration(&self, name: &str) -> Option<&Declaration<'p>> {
        if let Some(known) = self.declarations.get(name) {
            return Some(known);
        }
        let class = self.annotation_type(name).filter(|class| is_checker(class))?;
        let meaning = match (meta(class, builtin::PREDICATE_LINK), meta(class, builtin::COMBINE)) {
            (Some(_), Some(_)) => Err(vec![
                fault(class, "has both @PredicateLink and @Combine")
                    .help("keep one: link to a predicate, or combine other checker annotations"),
            ]),
            (Some(link), None) => self.link(class, link).map(Meaning::Predicate),
            (None, Some(combine)) => self.compound(class, combine).map(Meaning::Compound),
            (None, None) => builtin::lock_form(name).map(|(f, n)| Ok(Meaning::Lock(f, n)))?,
        };
        Some(self.declarations.insert(name.into(), Declaration { class, meaning }.into()))
    }

    fn compound(
        &self,
        class: &ClassSummary,
        combine: &Annotation,
    ) -> Result<Mode, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let given = mode_name(combine);
        let mode = Mode::parse(given).unwrap_or_else(|| {
            errors.push(
                fault(class, &format!("has the unknown mode {given}")).help("upgrade threadcheck"),
            );
            Mode::Or
        });
        for member in members(class) {
            let (name, java_type) = (member.name(), descriptor::java_type(type_of(member)));
            match element_class(member).map(|element| self.role(element)) {
                Some(Role::Checker | Role::Mapped) => {}
                Some(Role::Missing) => errors.push(
                    fault(
                        class,
                        &format!("has the member `{name}`, whose type {java_type} was not found"),
                    )
                    .help("pass the jar or folder that holds it with --classpath"),
                ),
                _ => errors.push(
                    fault(
                        class,
                        &format!("is a @Combine, but its member `{name}` has the type {java_type}"),
                    )
                    .help("give it only checker annotations, or arrays of them, as members"),
                ),
            }
        }
        let count = members(class).count();
        let is_fixed = members(class).all(|member| !type_of(member).starts_with('['));
        if mode == Mode::Implies && is_fixed && count != 2 {
            errors.push(wrong_implication(class, count));
        }
        let mut path = vec![class.name.as_str()];
        if self.finds_cycle(class, &mut path, &mut FxHashSet::default()) {
            let path: Vec<_> = path.iter().map(|name| format!("@{}", binary_name(name))).collect();
            errors.push(
                fault(class, &format!("contains itself: {}", path.join(" -> ")))
                    .help("remove one of those members, and recompile all of these types"),
            );
        }
        if errors.is_empty() { Ok(mode) } else { Err(errors) }
    }

    /// javac refuses a cycle, but types that were compiled apart can have one.
    fn finds_cycle<'c>(
        &self,
        class: &'c ClassSummary,
        path: &mut Vec<&'c str>,
        seen: &mut FxHashSet<&'c str>,
    ) -> bool
    where
        'p: 'c,
    {
        for element in members(class).filter_map(element_class) {
            path.push(element);
            if element == path[0] {
                return true;
            }
            if path.len() <= limits::ANNOTATION_DEPTH
                && seen.insert(element)
                && self.annotation_type(element).is_some_and(|e| self.finds_cycle(e, path, seen))
            {
                return true;
            }
            path.pop();
        }
        false
    }

    /// Reports the faults of an annotation type among the inputs, whether or not it is used. With
    /// `--exclude`, only a use does: it may be that only excluded code has one.
    pub(crate) fn validate_declaration(&self, name: &str) {
        let declaration = self.declaration(name);
        if let Some(Declaration { meaning: Err(errors), .. }) = declaration
            && self.config.exclude.is_empty()
        {
            errors.iter().for_each(|problem| self.report(problem.clone()));
        }
        let has_meaning = declaration.is_some() || is_suppression(name);
        let Some(class) = has_meaning.then(|| self.program.class(name)).flatten() else { return };
        let retention = class.annotation("java/lang/annotation/Retention");
        if retention.and_then(|r| r.get("value")?.as_str()) == Some("SOURCE") {
            let name = binary_name(name);
            let problem = match declaration {
                Some(_) => Diagnostic::unchecked(format!(
                    "@{name} has SOURCE retention, so its uses are not checked"
                )),
                None => Diagnostic::warning(format!(
                    "@{name} has SOURCE retention, so it suppresses nothing"
                )),
            };
            self.report(
                problem
                    .at(class.location())
                    .help("the compiler drops such uses; give it CLASS or RUNTIME retention"),
            );
        }
    }
}

/// An error in an annotation type's declaration.
pub(crate) fn fault(class: &ClassSummary, what: &str) -> Diagnostic {
    Diagnostic::error(format!("@{} {what}", binary_name(&class.name))).at(class.location())
}

pub(crate) fn wrong_implication(class: &ClassSummary, count: usize) -> Diagnostic {
    fault(
        class,
        &format!("is an IMPLIES with {count} operand{}", if count == 1 { "" } else { "s" }),
    )
    .help("give it exactly two: the condition, then the consequence")
}
