//! Finds the shadows in one class.

use crate::advice::Declared;
use crate::fate::Fate;
use crate::iterators::Iterators;
use crate::join_points::{Code, JoinPoint, Kind, Member};
use crate::local;
use crate::matching::{Ambiguous, Match, Matcher};
use crate::shadows::{Monitors, PlacedShadow};
use crate::subject::Subject;
use elsa::sync::FrozenMap;
use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use threadcheck_contracts::Planner;
use threadcheck_flow::lower;
use threadcheck_reader::class::{ClassFile, Flags};
use threadcheck_reader::descriptor::{binary_name, member_name};
use threadcheck_reader::{ClassSummary, Diagnostic, Header, NameId, Origin, Result, undo};
use threadcheck_synthesizer::{Advice, Moment, Shadow};

const SERIALIZED: &str =
    "they would change how a method reference is serialized; write it as a lambda";

pub(crate) struct Search<'s, 'p, 'c> {
    pub(crate) monitors: &'s Monitors<'p>,
    pub(crate) planner: &'s Planner<'c>,
    /// By their owner, name and descriptor.
    pub(crate) subjects: &'s FrozenMap<String, Box<Subject>>,
}

/// The advice as it is woven at a join point, if it is. Where the code expects the exception, only
/// a call that returns can be a violation.
fn at_join_point(advice: &Declared, code: &Code<'_>, point: &JoinPoint<'_>) -> Option<Arc<Advice>> {
    let is_expected = !advice.exceptions.is_empty()
        && !point.is_reference
        && point.statement.is_some_and(|at| code.expects(at, &advice.exceptions));
    match advice.advice.moment {
        _ if !is_expected => Some(advice.advice.clone()),
        Moment::Throwing => None,
        _ => Some(Advice { moment: Moment::Returning, ..Advice::clone(&advice.advice) }.into()),
    }
}

impl Search<'_, '_, '_> {
    pub(crate) fn class(
        &self,
        header: &Header,
        place: &str,
        bytes: &[u8],
    ) -> Result<Vec<PlacedShadow>> {
        let original =
            if header.rewritten { undo::original(&ClassFile::parse(bytes)?)? } else { None };
        let file = ClassFile::parse(original.as_deref().unwrap_or(bytes))?;
        let mut sites = Vec::new();
        if !self.may_advise(&file)? {
            return Ok(sites);
        }
        let program = self.monitors.program;
        let class = ClassSummary::read(&file, Origin::Input, place.into())?;
        let bootstraps = file.bootstraps()?;
        for (index, (member, method)) in file.methods.iter().zip(&class.methods).enumerate() {
            // A bridge only repeats a call.
            if method.flags.any(Flags::BRIDGE) || !self.planner.selects(&class.name, method.name())
            {
                continue;
            }
            if let Some(body) = &lower(program, &file, &bootstraps, member)? {
                let code = Code { program, class: &class, method, body };
                self.method(&code, (header.name, index), &mut sites);
            }
        }
        Ok(sites)
    }

    fn may_match(&self, kind: Kind, name: &str) -> bool {
        let mut all = self.monitors.all.iter().flat_map(|monitor| &monitor.advice);
        all.any(|advice| advice.pointcut.may_match(kind, name))
    }

    /// Whether the class names a member that an advice may be for. Most do not, and need no IR.
    fn may_advise(&self, file: &ClassFile<'_>) -> Result<bool> {
        for (index, _) in file.pool.members() {
            let name = file.pool.member(index)?.name;
            if [Kind::Call, Kind::Get, Kind::Set]
                .into_iter()
                .any(|kind| self.may_match(kind, &name))
            {
                return Ok(true);
            }
        }
        for method in &file.methods {
            if self.may_match(Kind::Execution, &file.pool.text(method.name)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn subject(&self, member: Member<'_>) -> &Subject {
        let key = format!("{}.{}:{}", member.owner, member.name, member.descriptor);
        self.subjects.get(&key).unwrap_or_else(|| {
            self.subjects.insert(key, Subject::new(self.monitors.program, member).into())
        })
    }

    /// `owner` and `index` are the name of the code's class, and the number of its method.
    fn method(
        &self,
        code: &Code<'_>,
        (owner, index): (NameId, usize),
        all: &mut Vec<PlacedShadow>,
    ) {
        let Code { program, class, method, body } = *code;
        let own = LazyCell::new(|| {
            // A multi-release jar may have another version of the class under this name.
            let mut subject = Subject::new(program, code.member());
            subject.set_declaration(method);
            subject
        });
        let iterators = LazyCell::new(|| Iterators::of(code));
        let enclosing = || &*own;
        for point in &code.join_points(|kind, name| self.may_match(kind, name)) {
            let subject =
                || if point.kind == Kind::Execution { &*own } else { self.subject(point.member) };
            let matcher =
                Matcher { program, class, method, point, subject: &subject, enclosing: &enclosing };
            let statement = point.statement.map(|at| &body.statements[at]);
            for (monitor, advice, (residue, operands)) in self.advise(&matcher) {
                let declared = &self.monitors.all[monitor].advice[advice];
                let role = local::Role::of(&self.monitors.all[monitor], declared);
                let iterator = role
                    .filter(|&role| role != local::Role::Changes)
                    .and(point.statement)
                    .and_then(|at| iterators.at(at));
                if role.zip(iterator).is_some_and(|(role, own)| role.is_implied(own)) {
                    continue;
                }
                let Some(woven) = at_join_point(declared, code, point) else { continue };
                let Member { owner: declarer, name, descriptor } = point.member;
                all.push(PlacedShadow {
                    monitor,
                    advice,
                    owner,
                    types: operands.iter().map(|&own| matcher.type_of(own, declared)).collect(),
                    place: class.place.clone(),
                    class: binary_name(&class.name),
                    method: method.name().into(),
                    descriptor: method.descriptor().into(),
                    source: class.source.clone(),
                    line: statement.map_or(method.line, |statement| statement.line),
                    verb: match point.kind {
                        Kind::Call if point.is_reference => "refers-to",
                        Kind::Call => "calls",
                        Kind::Execution => "executes",
                        Kind::Get => "reads",
                        Kind::Set => "writes",
                    },
                    member: member_name(declarer, name, descriptor),
                    iterator,
                    fate: Fate::default(),
                    shadow: Shadow {
                        number: 0,
                        method: index,
                        offset: statement.map(|statement| statement.offset),
                        advice: woven,
                        operands,
                        residue,
                        has_target: point.has_target,
                        is_protected: point.is_reference
                            && subject().is_protected_from(class.package()),
                        obstacle: point.is_serializable.then_some(SERIALIZED),
                    },
                });
            }
        }
    }

    /// Each monitor and advice that matches.
    fn advise(&self, matcher: &Matcher<'_, '_>) -> Vec<(usize, usize, Match)> {
        let diagnostics = self.monitors.program.diagnostics;
        let mut found = Vec::new();
        for (index, monitor) in self.monitors.all.iter().enumerate() {
            for (number, advice) in monitor.advice.iter().enumerate() {
                if !advice.pointcut.may_match(matcher.point.kind, matcher.point.member.name) {
                    continue;
                }
                match matcher.shadow(advice) {
                    Ok(Some(shadow)) => found.push((index, number, shadow)),
                    Ok(None) => {
                        let Some(missing) = &(matcher.subject)().missing else { continue };
                        advice.may_lack_shadows.store(true, Ordering::Relaxed);
                        let warning = Diagnostic::unchecked(
                            "classes were not found, so advice may be missing where they are used",
                        );
                        let help = "pass the jars or folders that hold them with --classpath";
                        diagnostics
                            .report(warning.subject("missing:", binary_name(missing)).help(help));
                    }
                    Err(Ambiguous(parameter)) => {
                        let error = Diagnostic::error(format!(
                            "both sides of `||` match one join point, and bind `{}` of the advice `{}` differently",
                            advice.parameters[parameter],
                            advice.name()
                        ));
                        let help = "make the alternatives exclude each other, or write one advice for each";
                        let error = error.at(monitor.class.location()).help(help);
                        diagnostics
                            .report(error.subject("in", matcher.class.describe(matcher.method)));
                    }
                }
            }
        }
        found
    }
}
