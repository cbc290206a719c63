//! Turns one use of an annotation into a contract, with defaults filled in at every depth.

use crate::builtin::{self, LockForm};
use crate::declaration::{self, fault, type_of};
use crate::meaning::{Link, Meaning, Role};
use crate::scope::Scope;
use crate::{
    Applied, Call, Contract, Exemption, Lock, LockKind, Member, Mode, Needs, Operand, Planner,
    Reach, Root, Source, Target, Test, Type, value,
};
use std::sync::Arc;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Diagnostic, Origin, limits};

/// One expansion in progress.
struct Expansion<'e, 'p> {
    planner: &'e Planner<'p>,
    scope: Scope<'e>,
    size: usize,
    depth: usize,
}

impl Planner<'_> {
    /// `None` after a diagnostic that says why there is no contract.
    pub(crate) fn contract(
        &self,
        annotation: &Annotation,
        scope: Scope<'_>,
    ) -> Option<Arc<Contract>> {
        let mut expansion = Expansion { planner: self, scope, size: 0, depth: 0 };
        let contract = expansion.expand(annotation);
        if expansion.size > limits::COMPOUND_SIZE {
            let (size, depth) = (limits::COMPOUND_SIZE, limits::ANNOTATION_DEPTH);
            let name = value::label(&annotation.class, std::iter::empty());
            let message =
                format!("{name} expands past the limit of {size} operands or {depth} levels");
            let error = Diagnostic::error(message).help("move some of its logic into a predicate");
            self.report_in(scope, error.at(scope.location()).used_by(scope.describe()));
        }
        contract
    }

    /// The contracts that the annotations on a class or member state.
    pub(crate) fn annotated(&self, annotations: &[Annotation], scope: Scope<'_>) -> Vec<Applied> {
        let (mut applied, mut mapped) = (Vec::new(), Vec::new());
        for outer in annotations {
            let repeated =
                outer.get("value").filter(|_| self.role(&outer.class) == Role::Container);
            let inner =
                repeated.into_iter().flat_map(Value::items).filter_map(Value::as_annotation);
            for annotation in inner.chain(repeated.is_none().then_some(outer)) {
                match self.role(&annotation.class) {
                    Role::Checker if !scope.is_field() => {
                        let source = Source::Annotation(annotation.class.as_str().into());
                        let contract = self.contract(annotation, scope);
                        applied.extend(contract.map(|contract| Applied {
                            contract,
                            source,
                            family: None,
                        }));
                    }
                    Role::Mapped => mapped.push(annotation),
                    Role::Suppression => self.require_reason(annotation, scope),
                    _ => {}
                }
            }
        }
        applied.extend(self.mapped(&mapped, scope));
        applied.iter().for_each(|applied| self.check_access(&applied.contract, scope));
        applied
    }

    /// A subtype that inherits a contract may lack access, but the class that states it may not.
    pub(crate) fn check_access(&self, contract: &Contract, scope: Scope<'_>) {
        match (&contract.test, &contract.annotation) {
            (Test::Compound(_, operands), _) => {
                operands.iter().for_each(|operand| self.check_access(&operand.contract, scope));
            }
            (Test::Call(Call { predicate, .. }), Some(annotation)) => {
                let inherits = || {
                    predicate.flags.any(Flags::PROTECTED)
                        && self.program.is_subtype(&scope.class.name, &predicate.owner)
                };
                if scope.class.origin == Origin::Input
                    && !predicate.reach.includes(scope.class)
                    && !inherits()
                    && let Some(class) = self.program.class(annotation)
                {
                    let name = format!("{}.{}", binary_name(&predicate.owner), predicate.name);
                    let error = fault(
                        class,
                        &format!("links to {name}, which is not accessible where it is used"),
                    );
                    self.report_in(
                        scope,
                        error
                            .help("make the predicate and its class public")
                            .used_by(scope.describe()),
                    );
                }
            }
            _ => {}
        }
    }

    pub(crate) fn type_named(&self, field: &str) -> Type {
        let class = descriptor::class_of(field.trim_start_matches('['));
        let reach =
            class.and_then(|class| self.program.header_outside_jdk(self.program.name_id(class)));
        let reach = match (class, reach) {
            (Some(class), Some(header)) if !header.flags.any(Flags::PUBLIC) => {
                Reach::Package(descriptor::package_of(class).into())
            }
            _ => Reach::Everywhere,
        };
        Type { descriptor: field.into(), reach }
    }
}

impl Expansion<'_, '_> {
    fn report(&self, problem: Diagnostic) {
        let user = self.scope.file.map_or_else(|| self.scope.describe(), str::to_owned);
        self.planner.report_in(self.scope, problem.used_by(user));
    }

    fn expand(&mut self, annotation: &Annotation) -> Option<Arc<Contract>> {
        self.size += 1;
        if self.depth >= limits::ANNOTATION_DEPTH {
            self.size += limits::COMPOUND_SIZE;
        }
        if self.size > limits::COMPOUND_SIZE {
            return None;
        }
        self.depth += 1;
        let contract = match annotation.class.as_str() {
            builtin::GUARDED_BY => self.guard(annotation),
            builtin::ANONYMOUS => self.anonymous(annotation),
            builtin::LABELLED => {
                let label = annotation.get("label")?.as_str()?;
                self.expand(annotation.get("value")?.as_annotation()?)
                    .map(|own| own.labelled(label))
            }
            class if self.planner.role(class) == Role::Mapped => {
                let (meanings, _) = self.planner.translate(annotation, self.scope)?;
                let contract = self.expand(&builtin::anonymous(Mode::And, meanings));
                contract.map(|contract| contract.labelled(&value::as_written(annotation)))
            }
            _ => self.declared(annotation),
        };
        self.depth -= 1;
        contract
    }

    fn declared(&mut self, annotation: &Annotation) -> Option<Arc<Contract>> {
        let declaration = self.planner.declaration(&annotation.class)?;
        let class = declaration.class;
        let meaning = declaration.meaning.as_ref();
        let meaning =
            meaning.map_err(|errors| errors.iter().for_each(|e| self.report(e.clone()))).ok()?;
        let mut members = self.members(class, annotation)?;
        let shown = members.iter().zip(declaration::members(class)).filter(|(member, declared)| {
            // A default is worth showing, unless it is a switch that is off or an empty list.
            let is_blank = member.value == Value::Boolean(false) || member.value.items().is_empty();
            !is_blank || declared.default.as_deref() != Some(&member.value)
        });
        let shown = shown.filter(|_| !matches!(meaning, Meaning::Compound(_)));
        let label = value::label(&class.name, shown.map(|(m, _)| (m.name.as_str(), &m.value)));
        let (test, needs) = match meaning {
            Meaning::Predicate(link) => (Test::Call(self.call(link, &members)), link.needs.clone()),
            Meaning::Lock(form, negated) => {
                lock_test(self.lock(*form, members.first().map(|m| &m.value), *negated, &label)?)
            }
            Meaning::Compound(mode) => {
                let operands = self.operands(&members, true)?;
                if *mode == Mode::Implies && operands.len() != 2 {
                    self.report(declaration::wrong_implication(class, operands.len()));
                    return None;
                }
                members.retain(|member| member.written && member.value.items().is_empty());
                (Test::Compound(*mode, operands), Needs::default())
            }
        };
        Some(Contract::new(Some(class.name.clone()), label, members, test, needs))
    }

    fn members(&self, class: &ClassSummary, annotation: &Annotation) -> Option<Vec<Member>> {
        let stale = |what: String| {
            self.report(fault(class, &what).help("recompile the classes that use it"));
        };
        let mut whole = true;
        for (name, _) in &annotation.members {
            if declaration::members(class).all(|member| member.name() != name) {
                stale(format!("is used with the member `{name}`, which it does not have"));
                whole = false;
            }
        }
        let mut members = Vec::new();
        for declared in declaration::members(class) {
            let (name, written) = (declared.name(), annotation.get(declared.name()));
            match written.or(declared.default.as_deref()) {
                Some(value) if value.fits(type_of(declared)) => {
                    members.push(Member {
                        name: name.into(),
                        value: value.clone(),
                        written: written.is_some(),
                    });
                    continue;
                }
                Some(_) => stale(format!("is used with a value of another type for `{name}`")),
                None => stale(format!("is used without a value for `{name}`")),
            }
            whole = false;
        }
        whole.then_some(members)
    }

    fn call(&self, link: &Link, members: &[Member]) -> Call {
        let bound = link.order.iter().filter_map(|name| members.iter().find(|m| m.name == *name));
        let values: Vec<_> = bound.map(|member| member.value.clone()).collect();
        let literals = values.iter().flat_map(Value::items).filter_map(|value| match value {
            Value::Class(class) => Some(class.as_str()),
            _ => None,
        });
        let parameters = descriptor::parameters(&link.predicate.descriptor);
        let named = parameters.map(|parameter| parameter.trim_start_matches('[')).chain(literals);
        let types = named.map(|field| self.planner.type_named(field));
        Call {
            predicate: link.predicate.clone(),
            takes_self: link.takes_self,
            takes_arguments: link.needs.arguments,
            types: types.filter(|named| named.reach != Reach::Everywhere).collect(),
            values,
            negated: link.negated,
            builtin: link.builtin,
        }
    }

    /// Expands every operand even after one fails, so that one run reports all faults.
    fn operands(&mut self, members: &[Member], are_named: bool) -> Option<Vec<Operand>> {
        let mut operands = Vec::new();
        for member in members {
            for annotation in member.value.items().iter().filter_map(Value::as_annotation) {
                operands.push(self.expand(annotation).map(|contract| Operand {
                    member: are_named.then(|| member.name.clone()),
                    written: member.written,
                    contract,
                }));
            }
        }
        operands.into_iter().collect()
    }

    fn anonymous(&mut self, annotation: &Annotation) -> Option<Arc<Contract>> {
        let mode = Mode::parse(annotation.get("mode")?.as_str()?)?;
        let value = annotation.get("operands")?.clone();
        let mut operands =
            self.operands(&[Member { name: String::new(), value, written: true }], false)?;
        if operands.len() == 1 && matches!(mode, Mode::Or | Mode::And) {
            return operands.pop().map(|operand| operand.contract);
        }
        let test = Test::Compound(mode, operands);
        Some(Contract::new(
            None,
            format!("@Combine({})", mode.name()),
            Vec::new(),
            test,
            Needs::default(),
        ))
    }

    fn guard(&self, annotation: &Annotation) -> Option<Arc<Contract>> {
        let value = annotation.get("value")?;
        let label = value::label("GuardedBy", std::iter::once(("value", value)));
        let lock = self.lock(LockForm::Expression, Some(value), false, &label)?;
        let Scope { class, member, .. } = self.scope;
        let holder = member.filter(|field| lock.root == Root::Itself && field.has_self);
        let holder = holder.map(|field| Target::new(class, field));
        let exemption = Exemption { class: class.name.clone(), holder };
        let (test, needs) = lock_test(Lock { is_guard: true, ..lock });
        let members = vec![Member { name: "value".into(), value: value.clone(), written: true }];
        Some(Contract::new(None, label, members, test, needs).exempting(exemption))
    }

    fn lock(
        &self,
        form: LockForm,
        value: Option<&Value>,
        negated: bool,
        label: &str,
    ) -> Option<Lock> {
        let monitor = |root| Lock {
            root,
            steps: Vec::new(),
            kind: LockKind::Monitor,
            negated,
            has_owner: true,
            is_guard: false,
        };
        let lock = match (form, value) {
            (LockForm::This, _) => Ok(monitor(Root::This)),
            (LockForm::Argument, Some(&Value::Int(index))) => usize::try_from(index)
                .map(|index| monitor(Root::Argument(index)))
                .map_err(|_| "arguments count from 0".to_owned()),
            _ => self.planner.resolve_lock(value?.as_str()?, self.scope, negated),
        };
        let warn = |why: String| {
            let warning = Diagnostic::unchecked(format!("{label} is not checked: {why}"));
            let warning = warning.at(self.scope.location()).subject("on", self.scope.describe());
            self.planner.report_in(self.scope, warning);
        };
        lock.map_err(warn).ok()
    }
}

fn lock_test(lock: Lock) -> (Test, Needs) {
    let on_self = matches!(lock.root, Root::This | Root::Itself);
    let lock_arguments =
        if let Root::Argument(index) = lock.root { vec![index] } else { Vec::new() };
    let needs = Needs {
        reads_self: on_self,
        expects_self: on_self,
        requires_self: on_self,
        arguments: !lock_arguments.is_empty(),
        lock_arguments,
        guard: lock.steps.iter().any(Target::is_method),
    };
    (Test::Lock(lock), needs)
}
