//! Decides what a pointcut says about one join point, as far as types can.

use crate::advice::Declared;
use crate::annotations;
use crate::join_points::{JoinPoint, Kind};
use crate::pointcut::{Bearer, Pointcut, Value};
use crate::subject::Subject;
use threadcheck_contracts::{Reach, Type};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, MemberSummary, Program, limits};
use threadcheck_synthesizer::{Moment, Operand, Residue, box_of};

pub(crate) struct Matcher<'j, 's> {
    pub(crate) program: &'j Program<'j>,
    /// The class and the method that have the join point.
    pub(crate) class: &'j ClassSummary,
    pub(crate) method: &'j MemberSummary,
    pub(crate) point: &'j JoinPoint<'j>,
    /// These two are asked only once a name matches, as they read the supertypes.
    pub(crate) subject: &'j dyn Fn() -> &'s Subject,
    pub(crate) enclosing: &'j dyn Fn() -> &'s Subject,
}

/// Two alternatives match one join point, and bind this parameter to different values.
pub(crate) struct Ambiguous(pub(crate) usize);

/// The residue, and the operand of each parameter.
pub(crate) type Match = (Residue, Vec<Operand>);
type Bindings = Vec<(usize, Operand)>;

fn join(first: Residue, second: Residue, is_and: bool) -> Residue {
    match (first, second) {
        (Residue::Known(known), other) | (other, Residue::Known(known)) => {
            if known == is_and {
                other
            } else {
                Residue::Known(known)
            }
        }
        (first, second) if is_and => Residue::And([first, second].into()),
        (first, second) => Residue::Or([first, second].into()),
    }
}

pub(crate) fn named_type(program: &Program<'_>, field: &str) -> Type {
    let class =
        descriptor::class_of(field.trim_start_matches('[')).and_then(|class| program.class(class));
    Type { descriptor: field.into(), reach: class.map_or(Reach::Everywhere, Reach::of_class) }
}

impl Matcher<'_, '_> {
    /// `None` if the advice never runs here.
    pub(crate) fn shadow(&self, advice: &Declared) -> Result<Option<Match>, Ambiguous> {
        let mut bound = Vec::new();
        let mut residue = self.test(&advice.pointcut, advice, &mut bound)?;
        if let Some(index) = advice.outcome.filter(|_| residue != Residue::Known(false)) {
            residue = join(
                residue,
                self.value(&Value::Parameter(index), Operand::Outcome, advice, &mut bound),
                true,
            );
        }
        bound.sort_unstable();
        Ok((residue != Residue::Known(false))
            .then(|| (residue, bound.into_iter().map(|(_, operand)| operand).collect())))
    }

    fn test(
        &self,
        pointcut: &Pointcut,
        advice: &Declared,
        bound: &mut Bindings,
    ) -> Result<Residue, Ambiguous> {
        Ok(match pointcut {
            Pointcut::Kinded(kind, signature) => Residue::Known(
                *kind == self.point.kind
                    && signature.names(self.point.member.name)
                    && signature.matches(self.program, (self.subject)()),
            ),
            Pointcut::WithinCode(signature) => Residue::Known(
                signature.names(self.method.name())
                    && signature.matches(self.program, (self.enclosing)()),
            ),
            Pointcut::Annotated(bearer, annotation) => Residue::Known(match bearer {
                Bearer::Subject => (self.subject)().annotations.contains(annotation),
                Bearer::EnclosingMethod => self.method.annotation(annotation).is_some(),
                Bearer::EnclosingClass => {
                    annotations::of_class(self.program, self.class).contains(annotation)
                }
            }),
            Pointcut::This(value) if self.point.has_this => {
                self.value(value, Operand::This, advice, bound)
            }
            Pointcut::Target(value) if self.point.has_target => {
                self.value(value, Operand::Target, advice, bound)
            }
            Pointcut::This(_) | Pointcut::Target(_) => Residue::Known(false),
            Pointcut::Arguments(values) => {
                let count = descriptor::parameters(&self.point.as_method()).count();
                let gap = values.iter().position(Option::is_none);
                if gap.map_or(count != values.len(), |_| count + 1 < values.len()) {
                    return Ok(Residue::Known(false));
                }
                let mut residue = Residue::Known(true);
                for (at, value) in
                    values.iter().enumerate().filter_map(|(at, value)| Some((at, value.as_ref()?)))
                {
                    let index = if gap.is_some_and(|gap| at > gap) {
                        at + count - values.len()
                    } else {
                        at
                    };
                    residue = join(
                        residue,
                        self.value(value, Operand::Argument(index), advice, bound),
                        true,
                    );
                }
                residue
            }
            Pointcut::Within(pattern) => {
                let outer =
                    |class: &&ClassSummary| self.program.class(&class.nesting.as_ref()?.outer);
                let mut enclosing =
                    std::iter::successors(Some(self.class), outer).take(limits::HIERARCHY_DEPTH);
                Residue::Known(
                    enclosing.any(|class| {
                        pattern.matches(self.program, &descriptor::of_class(&class.name))
                    }),
                )
            }
            Pointcut::Not(inner) => match self.test(inner, advice, bound)? {
                Residue::Known(known) => Residue::Known(!known),
                other => Residue::Not(other.into()),
            },
            Pointcut::All(all) => {
                let mut residue = Residue::Known(true);
                for one in all {
                    if residue != Residue::Known(false) {
                        residue = join(residue, self.test(one, advice, bound)?, true);
                    }
                }
                residue
            }
            Pointcut::OneOf(all) => {
                let (mut residue, mut chosen) = (Residue::Known(false), None::<Bindings>);
                for one in all {
                    let mut own = Vec::new();
                    let tested = self.test(one, advice, &mut own)?;
                    if tested != Residue::Known(false) {
                        let earlier = chosen.get_or_insert_with(|| own.clone());
                        if let Some(&(index, _)) =
                            own.iter().find(|binding| !earlier.contains(binding))
                        {
                            return Err(Ambiguous(index));
                        }
                        residue = join(residue, tested, false);
                    }
                }
                bound.extend(chosen.into_iter().flatten());
                residue
            }
        })
    }

    fn value(
        &self,
        value: &Value,
        operand: Operand,
        advice: &Declared,
        bound: &mut Bindings,
    ) -> Residue {
        let own = self.type_of(operand, advice);
        let wanted = match value {
            Value::Annotated(_) if descriptor::class_of(&own).is_none() => {
                return Residue::Known(false);
            }
            Value::Annotated(annotation) => {
                return Residue::IsAnnotated(operand, descriptor::binary_name(annotation));
            }
            Value::Any => OBJECT,
            Value::Of(field) => field,
            Value::Parameter(index) => {
                bound.push((*index, operand));
                advice.parameter_type(*index)
            }
        };
        let is_box = |primitive, field| {
            box_of(primitive).is_some() && box_of(primitive) == descriptor::class_of(field)
        };
        match [&*own, wanted].map(descriptor::is_reference) {
            _ if wanted == OBJECT || own == wanted => Residue::Known(true),
            [false, false] => Residue::Known(widens(&own, wanted)),
            [true, true] if self.is_subtype(&own, wanted) => Residue::Known(true),
            [true, true] if self.can_be_cast(&own, wanted) => {
                Residue::Is(operand, named_type(self.program, wanted))
            }
            _ => Residue::Known(own != "V" && (is_box(&own, wanted) || is_box(wanted, &own))),
        }
    }

    pub(crate) fn type_of(&self, operand: Operand, advice: &Declared) -> String {
        let JoinPoint { kind, member, .. } = *self.point;
        let method = self.point.as_method();
        match operand {
            Operand::This => descriptor::of_class(&self.class.name),
            Operand::Target => descriptor::of_class(member.owner),
            Operand::Argument(index) => {
                descriptor::parameters(&method).nth(index).unwrap_or(OBJECT).into()
            }
            Operand::Outcome if advice.advice.moment == Moment::Throwing => {
                "Ljava/lang/Throwable;".into()
            }
            Operand::Outcome if kind == Kind::Call && member.name == "<init>" => {
                descriptor::of_class(member.owner)
            }
            Operand::Outcome => descriptor::result(&method).into(),
        }
    }

    /// JLS 4.10.
    fn is_subtype(&self, own: &str, of: &str) -> bool {
        match (own.strip_prefix('['), of.strip_prefix('[')) {
            _ if own == of => true,
            (Some(own), Some(of)) => descriptor::is_reference(own) && self.is_subtype(own, of),
            (Some(_), None) => {
                [OBJECT, "Ljava/lang/Cloneable;", "Ljava/io/Serializable;"].contains(&of)
            }
            _ => descriptor::class_of(own)
                .zip(descriptor::class_of(of))
                .is_some_and(|(own, of)| self.program.is_subtype(own, of)),
        }
    }

    /// JLS 5.1.6.1. No object is of a type that is nowhere.
    fn can_be_cast(&self, own: &str, to: &str) -> bool {
        let class = |field| descriptor::class_of(field).map(|name| self.program.class(name));
        // JLS 8.4.8.3: no class can have two methods that differ only in a primitive result.
        let clash = |a: &MemberSummary, b: &MemberSummary| {
            let results = [a, b].map(|method| descriptor::result(method.descriptor()));
            a.name() == b.name()
                && [a, b]
                    .iter()
                    .all(|method| method.flags.any(Flags::PUBLIC) && !method.is_static())
                && results[0] != results[1]
                && !results.into_iter().all(descriptor::is_reference)
                && descriptor::parameters(a.descriptor()).eq(descriptor::parameters(b.descriptor()))
        };
        let is_open = |a: &ClassSummary, b: &ClassSummary| {
            a.is_interface()
                && !b.flags.any(Flags::FINAL)
                && !a.methods.iter().any(|own| b.methods.iter().any(|other| clash(own, other)))
        };
        let is_whole = |class: &ClassSummary| {
            self.program
                .ancestors(class)
                .into_iter()
                .chain([class])
                .flat_map(ClassSummary::supertypes)
                .all(|name| self.program.class(name).is_some())
        };
        self.is_subtype(to, own)
            || match (own.strip_prefix('[').zip(to.strip_prefix('[')), class(own), class(to)) {
                (Some((own, to)), ..) => self.can_be_cast(own, to),
                (_, Some(Some(own)), Some(Some(to))) => {
                    is_open(own, to) || is_open(to, own) || !is_whole(own) || !is_whole(to)
                }
                (_, Some(None), Some(Some(_))) => true,
                _ => false,
            }
    }
}

/// JLS 5.1.2.
fn widens(from: &str, to: &str) -> bool {
    let rank = |field| "BSIJFD".find(field);
    rank(if from == "C" { "S" } else { from }).zip(rank(to)).is_some_and(|(from, to)| from < to)
}
