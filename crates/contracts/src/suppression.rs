//! The places that may break rules: those with `@SuppressChecks` or `<suppress>`, and excluded code.

use crate::Planner;
use crate::builtin::is_suppression;
use crate::rules::Rule;
use crate::scope::Scope;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::operation::Operation;
use threadcheck_reader::{
    ClassSummary, Diagnostic, Lambda, MemberSummary, Origin, Result, Severity, limits,
};

/// A team's own annotation may name its member as it likes.
fn reason_of(annotation: &Annotation) -> Option<&str> {
    let values = annotation.members.iter().flat_map(|(_, value)| value.items());
    values.filter_map(Value::as_str).find(|text| !text.trim().is_empty())
}

impl Planner<'_> {
    pub(crate) fn require_reason(&self, annotation: &Annotation, scope: Scope<'_>) {
        if reason_of(annotation).is_none() && scope.class.origin == Origin::Input {
            let error = Diagnostic::error("@SuppressChecks needs a reason")
                .at(scope.location())
                .subject("on", scope.describe())
                .help("say why the rules may be broken here: @SuppressChecks(\"a stale value is fine\")");
            self.report_in(scope, error);
        }
    }

    /// A fault in what excluded code states stops nothing. It only matters to an override.
    pub(crate) fn report_in(&self, scope: Scope<'_>, problem: Diagnostic) {
        let Scope { class, member, .. } = scope;
        let method = member.filter(|_| !scope.is_field());
        let is_excluded = class.origin == Origin::Input
            && (self.selection.excludes_class(&class.name)
                || method
                    .is_some_and(|own| self.selection.excludes_method(&class.name, own.name())));
        if !is_excluded {
            self.report(problem);
        } else if method.is_none_or(MemberSummary::is_virtual) {
            self.report(Diagnostic { severity: Severity::Warning, is_unchecked: true, ..problem });
        }
    }

    /// The reason that the class, or one of its members, states itself.
    pub fn reason(&self, class: &ClassSummary, member: Option<&MemberSummary>) -> Option<String> {
        let annotations = member.map_or(&class.annotations[..], |member| &member.annotations);
        let annotation = annotations.iter().find(|own| is_suppression(&own.class));
        let in_file = || {
            let rules = self.suppressing_rules(&class.name, class.origin);
            let stated = |rule: &Rule| match member {
                Some(member) => rule.on(member).find_map(|own| own.suppression.clone()),
                None => rule.suppression.clone(),
            };
            rules.into_iter().find_map(stated)
        };
        annotation.and_then(reason_of).map(Into::into).or_else(in_file)
    }

    fn suppressing_rules(&self, class: &str, origin: Origin) -> Vec<&Rule> {
        if !self.survey().has_suppressions {
            return Vec::new();
        }
        let mut rules = self.rules.on(class, self.rewrites(class, origin));
        rules.retain(|rule| rule.suppresses());
        rules
    }

    /// Whether a member's own rules are suppressed, so that no use of it is checked.
    pub fn is_suppressed(&self, class: &ClassSummary, member: &MemberSummary) -> bool {
        self.reason(class, Some(member)).is_some() || self.is_class_suppressed(class)
    }

    fn is_class_suppressed(&self, class: &ClassSummary) -> bool {
        let outer = |inner: &&ClassSummary| self.program.class(&inner.nesting.as_ref()?.outer);
        let is_possible = class.origin != Origin::Input || self.survey().has_suppressions;
        let mut around = std::iter::successors(Some(class), outer).take(limits::HIERARCHY_DEPTH);
        is_possible
            && class.origin != Origin::Jdk
            && around.any(|own| self.reason(own, None).is_some())
    }

    /// From headers alone: whether the class, or one around it, suppresses or excludes anything.
    pub fn may_accept(&self, name: &str) -> bool {
        let around = name.match_indices('$').map(|(end, _)| &name[..end]);
        let accepts = |class: &str| {
            let header = self.program.header_outside_jdk(self.program.name_id(class));
            let mut annotations = header.iter().flat_map(|header| &header.annotations);
            annotations.any(|&annotation| is_suppression(self.program.name(annotation)))
                || self.selection.excludes_any_of(class)
                || !self.suppressing_rules(class, Origin::Input).is_empty()
        };
        self.survey().has_suppressions && around.chain([name]).any(accepts)
    }

    /// For each method, whether it may break rules.
    pub fn accepting(&self, file: &ClassFile<'_>, class: &ClassSummary) -> Result<Vec<bool>> {
        self.accepting_within(file, class, limits::HIERARCHY_DEPTH)
    }

    fn accepting_within(
        &self,
        file: &ClassFile<'_>,
        class: &ClassSummary,
        levels: usize,
    ) -> Result<Vec<bool>> {
        if !self.may_accept(&class.name) {
            return Ok(vec![false; class.methods.len()]);
        } else if self.is_class_suppressed(class) || self.is_in_accepting_code(class, levels) {
            return Ok(vec![true; class.methods.len()]);
        }
        let states = |method: &MemberSummary| {
            self.reason(class, Some(method)).is_some()
                || self.selection.excludes_method(&class.name, method.name())
        };
        let mut accepting: Vec<_> = class.methods.iter().map(states).collect();
        let mut pending: Vec<_> = (0..accepting.len()).filter(|&index| accepting[index]).collect();
        let bootstraps = file.bootstraps()?;
        while let Some(index) = pending.pop() {
            let code =
                file.methods.get(index).map(|method| file.code(method)).transpose()?.flatten();
            for operation in code.map(|code| code.operations()).transpose()?.unwrap_or_default() {
                let callee = match operation {
                    Operation::Invoke(_, callee) => file.pool.member(callee)?,
                    Operation::InvokeDynamic(site) => {
                        match Lambda::read(&file.pool, &bootstraps, site)? {
                            Some(lambda) => lambda.target,
                            None => continue,
                        }
                    }
                    _ => continue,
                };
                // The parts into which a compiler has split the method. All methods share an accessor.
                let is_part = |&part: &usize| {
                    callee.owner == class.name
                        && class.methods[part].flags.any(Flags::SYNTHETIC)
                        && !["access$", "<"].iter().any(|start| callee.name.starts_with(start))
                        && !callee.name.ends_with("$default")
                };
                if let Some(part) =
                    class.method_index(&callee.name, &callee.descriptor).filter(is_part)
                    && !std::mem::replace(&mut accepting[part], true)
                {
                    pending.push(part);
                }
            }
        }
        Ok(accepting)
    }

    /// Whether this is a local or anonymous class, such as a Kotlin lambda, of a method that may break rules.
    fn is_in_accepting_code(&self, class: &ClassSummary, levels: usize) -> bool {
        let look = || {
            let nesting = class.nesting.as_ref().filter(|nesting| !nesting.is_member)?;
            let (outer, levels) = (self.program.class(&nesting.outer)?, levels.checked_sub(1)?);
            let (name, descriptor) = nesting.method.as_ref()?;
            let accepting = self
                .program
                .inspect(&outer.name, |file| self.accepting_within(file, outer, levels))?;
            Some(accepting[outer.method_index(name, descriptor)?])
        };
        look().unwrap_or(false)
    }
}
