//! AspectJ's pointcut language, for calls, executions and field accesses.

use crate::join_points::Kind;
use crate::signature::Signature;
use crate::types::{Names, TypePattern, dotted, joined};
use std::collections::BTreeSet;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner, is_word_part};

const DESIGNATORS: &str = "call, execution, get, set, this, target, args, within, withincode, \
    @annotation, @this, @target, @args, @within and @withincode";

pub(crate) enum Pointcut {
    Kinded(Kind, Box<Signature>),
    This(Value),
    Target(Value),
    /// `None` is `..`.
    Arguments(Vec<Option<Value>>),
    Within(TypePattern),
    WithinCode(Box<Signature>),
    /// With the internal name of the annotation's type.
    Annotated(Bearer, String),
    Not(Box<Pointcut>),
    All(Vec<Pointcut>),
    OneOf(Vec<Pointcut>),
}

/// The declaration that has to have an annotation.
#[derive(Clone, Copy)]
pub(crate) enum Bearer {
    Subject,
    EnclosingClass,
    EnclosingMethod,
}

pub(crate) enum Value {
    Any,
    /// A descriptor.
    Of(String),
    /// The object's class has an annotation of the type with this internal name.
    Annotated(String),
    /// Binds the advice's parameter with this number.
    Parameter(usize),
}

pub(crate) struct Parser<'p> {
    pub(crate) names: &'p Names<'p>,
    pub(crate) parameters: &'p [String],
}

impl Parser<'_> {
    /// Also gives the parameters that the pointcut binds.
    pub(crate) fn parse(&self, text: &str) -> Parsed<(Pointcut, BTreeSet<usize>)> {
        let text = &mut Scanner::new(text);
        let pointcut = self.disjunction(text)?;
        text.end("`&&` or `||`")?;
        if !pointcut.has_kind() {
            return Err(Fault::new(0, "this pointcut would match every kind of join point").help(
                "give each alternative a `call`, `execution`, `get` or `set`, such as call(* *(..))",
            ));
        }
        let bound = pointcut.bound().map_err(|(parameter, why)| {
            let (name, whole) = (&self.parameters[parameter], text.since(0));
            let is_whole = |&(at, _): &(usize, &str)| {
                !whole[..at].ends_with(is_word_part) && Scanner::new(&whole[at..]).sees(name)
            };
            Fault::new(
                whole.rmatch_indices(name.as_str()).find(is_whole).map_or(0, |found| found.0),
                format!("`{name}` is bound {why}"),
            )
        })?;
        Ok((pointcut, bound))
    }

    fn disjunction(&self, text: &mut Scanner<'_>) -> Parsed<Pointcut> {
        let all =
            |text: &mut Scanner<'_>| joined(text, "&&", |text| self.unary(text), Pointcut::All);
        joined(text, "||", all, Pointcut::OneOf)
    }

    fn unary(&self, text: &mut Scanner<'_>) -> Parsed<Pointcut> {
        if text.eat("!") {
            return text.nested(|text| self.unary(text)).map(|inner| Pointcut::Not(inner.into()));
        }
        let (offset, designator) =
            (text.offset(), text.take_while(|c| is_word_part(c) || matches!(c, '@' | '.')));
        match designator {
            "" if !text.sees("(") => return Err(text.expected("a designator such as `call`")),
            "args" => return self.arguments(text, offset, Self::value),
            "@args" => return self.arguments(text, offset, Self::annotated_value),
            _ if designator.is_empty()
                || DESIGNATORS.replace(" and ", ", ").split(", ").any(|own| own == designator) => {}
            _ => {
                let message = format!("the designator `{designator}` is not supported");
                return Err(Fault::new(offset, message).help(format!("use {DESIGNATORS}")));
            }
        }
        text.expect("(")?;
        let names = self.names;
        let pointcut = match designator {
            "call" => Pointcut::Kinded(Kind::Call, names.method(text, designator)?.into()),
            "execution" => {
                Pointcut::Kinded(Kind::Execution, names.method(text, designator)?.into())
            }
            "get" => Pointcut::Kinded(Kind::Get, names.field(text, designator)?.into()),
            "set" => Pointcut::Kinded(Kind::Set, names.field(text, designator)?.into()),
            "this" => Pointcut::This(self.value(text)?),
            "target" => Pointcut::Target(self.value(text)?),
            "within" => Pointcut::Within(names.pattern(text)?),
            "withincode" => Pointcut::WithinCode(names.method(text, designator)?.into()),
            "@this" => Pointcut::This(self.annotated_value(text)?),
            "@target" => Pointcut::Target(self.annotated_value(text)?),
            "@annotation" => Pointcut::Annotated(Bearer::Subject, self.annotation(text, false)?),
            "@within" => Pointcut::Annotated(Bearer::EnclosingClass, self.annotation(text, false)?),
            "@withincode" => {
                Pointcut::Annotated(Bearer::EnclosingMethod, self.annotation(text, false)?)
            }
            _ => text.nested(|text| self.disjunction(text))?,
        };
        text.expect(")").map(|()| pointcut)
    }

    fn arguments(
        &self,
        text: &mut Scanner<'_>,
        offset: usize,
        value: fn(&Self, &mut Scanner<'_>) -> Parsed<Value>,
    ) -> Parsed<Pointcut> {
        let values =
            text.arguments(|text| (!text.eat("..")).then(|| value(self, text)).transpose())?;
        if values.iter().filter(|value| value.is_none()).count() > 1 {
            return Err(Fault::new(offset, "`args` can have only one `..`"));
        }
        Ok(Pointcut::Arguments(values))
    }

    fn value(&self, text: &mut Scanner<'_>) -> Parsed<Value> {
        let (offset, name) = dotted(text, "a parameter or a type")?;
        if let Some(index) = self.parameters.iter().position(|parameter| parameter == name) {
            return Ok(Value::Parameter(index));
        }
        match self.names.named(text, offset, name)? {
            TypePattern::Any => Ok(Value::Any),
            pattern => pattern.exact().map(Value::Of).ok_or_else(|| {
                Fault::new(offset, "a value is tested for one type, without wildcards")
            }),
        }
    }

    fn annotated_value(&self, text: &mut Scanner<'_>) -> Parsed<Value> {
        if text.eat("*") {
            Ok(Value::Any)
        } else {
            self.annotation(text, true).map(Value::Annotated)
        }
    }

    fn annotation(&self, text: &mut Scanner<'_>, is_tested_at_run_time: bool) -> Parsed<String> {
        let (offset, name) = dotted(&mut text.clone(), "an annotation type")?;
        if self.parameters.iter().any(|parameter| parameter == name) {
            return Err(Fault::new(offset, "an annotation cannot be bound to a parameter")
                .help("name the annotation's type"));
        }
        self.names.annotation_type(text, is_tested_at_run_time)
    }
}

impl Pointcut {
    fn has_kind(&self) -> bool {
        match self {
            Self::Kinded(..) => true,
            Self::All(all) => all.iter().any(Self::has_kind),
            Self::OneOf(all) => all.iter().all(Self::has_kind),
            _ => false,
        }
    }

    /// False only if no join point of this kind matches whose member has this name.
    pub(crate) fn may_match(&self, kind: Kind, name: &str) -> bool {
        match self {
            Self::Kinded(own, signature) => *own == kind && signature.names(name),
            Self::All(all) => all.iter().all(|one| one.may_match(kind, name)),
            Self::OneOf(all) => all.iter().any(|one| one.may_match(kind, name)),
            _ => true,
        }
    }

    /// The error has a parameter, and how it is bound wrongly.
    fn bound(&self) -> Result<BTreeSet<usize>, (usize, &'static str)> {
        let of_value = |value: &Value| {
            if let Value::Parameter(index) = value {
                BTreeSet::from([*index])
            } else {
                BTreeSet::new()
            }
        };
        let unite = |sets: Vec<BTreeSet<usize>>| {
            let mut all = BTreeSet::new();
            let twice = sets.into_iter().flatten().find(|&index| !all.insert(index));
            twice.map_or(Ok(all), |index| Err((index, "twice")))
        };
        let each = |all: &[Self]| all.iter().map(Self::bound).collect::<Result<Vec<_>, _>>();
        match self {
            Self::Kinded(..) | Self::Within(_) | Self::WithinCode(_) | Self::Annotated(..) => {
                Ok(BTreeSet::new())
            }
            Self::This(value) | Self::Target(value) => Ok(of_value(value)),
            Self::Arguments(values) => unite(values.iter().flatten().map(of_value).collect()),
            Self::Not(inner) => inner
                .bound()?
                .first()
                .map_or(Ok(BTreeSet::new()), |&index| Err((index, "under `!`"))),
            Self::All(all) => unite(each(all)?),
            Self::OneOf(all) => {
                let mut sets = each(all)?;
                let odd =
                    sets.iter().find_map(|set| set.symmetric_difference(&sets[0]).next().copied());
                odd.map_or(Ok(sets.swap_remove(0)), |index| {
                    Err((index, "on only one side of `||`"))
                })
            }
        }
    }
}
