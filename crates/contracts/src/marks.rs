//! Tells from headers alone which classes can have contracts, so that the rest are not read again.

use crate::Planner;
use crate::meaning::Role;
use crate::tables::Mark;
use std::sync::atomic::Ordering;
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::{Diagnostic, Header, NameId, Origin, limits};

impl Planner<'_> {
    pub(crate) fn mark_of(&self, class: &str) -> Mark {
        self.mark(self.program.name_id(class))
    }

    pub(crate) fn mark(&self, class: NameId) -> Mark {
        self.mark_above(class, &mut Vec::new())
    }

    fn mark_above(&self, class: NameId, below: &mut Vec<NameId>) -> Mark {
        if let Some(known) = self.marks.get(class) {
            return *known;
        }
        if below.contains(&class) || below.len() > limits::HIERARCHY_DEPTH {
            self.refuse_hierarchy(class);
            return Mark::default();
        }
        let header = if self.rules_reach_jdk {
            self.program.header(class)
        } else {
            self.program.header_outside_jdk(class)
        };
        below.push(class);
        let mark = header.map(|header| self.mark_header(header, below)).unwrap_or_default();
        below.pop();
        *self.marks.insert(class, mark)
    }

    fn refuse_hierarchy(&self, class: NameId) {
        let limit = limits::HIERARCHY_DEPTH;
        let error = Diagnostic::error(format!(
            "supertypes form a cycle, or a chain past the limit of {limit}"
        ));
        self.report(
            error
                .subject("through", binary_name(self.program.name(class)))
                .help("recompile these classes together"),
        );
        self.has_cycle.store(true, Ordering::Relaxed);
    }

    fn mark_header(&self, header: &Header, below: &mut Vec<NameId>) -> Mark {
        let name = self.program.name(header.name);
        let rules = self.rules.on(name, self.rewrites(name, header.origin));
        let is_annotated = self.is_annotated(header);
        let may_guard = |&annotation: &NameId| {
            self.role_by_id(annotation) == Role::Mapped
                && self.mappings.may_guard(self.program.name(annotation))
        };
        let mut mark = Mark {
            has_contracts: is_annotated || !rules.is_empty(),
            has_guards: is_annotated && header.annotations.iter().any(may_guard)
                || rules.iter().any(|rule| rule.has_guards),
            // A wildcard matches only classes that are being rewritten, which a proxy never is.
            has_abstract_rules: header.flags.any(Flags::ABSTRACT)
                && (is_annotated || rules.iter().any(|rule| rule.names(name))),
            has_outside_base: header.supertypes.first().is_some_and(|&base| {
                self.program.input_item(base).is_none()
                    && self.program.name(base) != "java/lang/Object"
            }),
            ..Mark::default()
        };
        for &supertype in &header.supertypes {
            let above = self.mark_above(supertype, below);
            mark.depth = mark.depth.max(above.depth + 1);
            mark.has_contracts |= above.has_contracts;
            mark.checked_at_uses |= above.checked_at_uses;
            mark.has_guards |= above.has_guards;
            mark.has_abstract_rules |= above.has_abstract_rules;
            mark.has_outside_base |= above.has_outside_base;
            let name = self.program.name(supertype);
            if header.origin != Origin::Jdk
                && !name.starts_with("java/")
                && self.program.header(supertype).is_none()
            {
                self.report(
                    Diagnostic::unchecked(
                        "supertypes were not found, so any rules they pass down are not checked",
                    )
                    .subject("missing:", binary_name(name))
                    .help("pass the jars or folders that hold them with --classpath"),
                );
            }
        }
        if mark.depth > limits::HIERARCHY_DEPTH {
            self.refuse_hierarchy(header.name);
            return Mark::default();
        }
        mark.checked_at_uses |= mark.has_contracts
            && (header.origin != Origin::Input
                || self.config.also_at_calls
                || header.has_native_method
                || header.has_annotated_field && is_annotated
                || mark.has_guards
                || mark.has_abstract_rules
                // The base may implement an interface's method, and cannot hold its checks.
                || mark.has_outside_base && header.supertypes.len() > 1
                || rules.iter().flat_map(|rule| &rule.members).any(|member| member.is_field));
        mark
    }

    /// Whether the class has an annotation that means something to us, anywhere in it.
    pub(crate) fn is_annotated(&self, header: &Header) -> bool {
        let mut found = false;
        for &annotation in &header.annotations {
            match self.role_by_id(annotation) {
                Role::Missing if self.rewrites(self.program.name(header.name), header.origin) => {
                    self.report_missing_annotation(self.program.name(annotation))
                }
                Role::Missing | Role::Other => {}
                Role::Checker
                | Role::Mapped
                | Role::Container
                | Role::Holder
                | Role::Suppression => found = true,
            }
        }
        found
    }

    pub(crate) fn uses_checked_members(&self, header: &Header) -> bool {
        header.uses.iter().any(|&class| self.mark(class).checked_at_uses)
    }

    /// Whether the class calls one that checks its own methods.
    pub(crate) fn calls_checked_code(&self, header: &Header) -> bool {
        header.uses.iter().filter_map(|&class| self.program.header_outside_jdk(class)).any(
            |callee| {
                let is_rewritten = self.rewrites(self.program.name(callee.name), callee.origin);
                if is_rewritten {
                    self.mark(callee.name).has_contracts
                } else {
                    callee.rewritten && callee.origin != Origin::Input
                }
            },
        )
    }

    /// Whether an input class has to be read and planned.
    pub fn may_check(&self, header: &Header) -> bool {
        let name = self.program.name(header.name);
        let accepts_calls = || self.may_accept(name) && self.calls_checked_code(header);
        if !self.rewrites(name, header.origin) {
            return header.origin == Origin::Input
                && !self.program.is_runtime_class(name)
                && accepts_calls();
        }
        if header.flags.any(Flags::ANNOTATION) {
            self.validate_declaration(name);
        }
        // Of several classes with one name, only the one that the name finds has its mark kept.
        let found =
            self.program.input_item(header.name).map(|(container, item)| &container.items[item]);
        let mark = match found.and_then(|item| self.program.header_at(item)) {
            Some(found) if std::ptr::eq(found, header) => self.mark(header.name),
            _ => self.mark_header(header, &mut vec![header.name]),
        };
        mark.has_contracts
            || self.uses_checked_members(header)
            || header.lambdas.iter().any(|&interface| self.mark(interface).has_contracts)
            || self.tracks(header, false)
            || accepts_calls()
    }
}
