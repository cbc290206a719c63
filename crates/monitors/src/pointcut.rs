//! The part of AspectJ's pointcut language that is about calls.

use crate::types::{Names, TypePattern, dotted, joined};
use std::collections::BTreeSet;
use threadcheck_reader::class::Flags;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner, is_word_part};

const MODIFIERS: [(&str, u16); 8] = [
    ("public", Flags::PUBLIC),
    ("private", Flags::PRIVATE),
    ("protected", Flags::PROTECTED),
    ("static", Flags::STATIC),
    ("final", Flags::FINAL),
    ("synchronized", Flags::SYNCHRONIZED),
    ("native", Flags::NATIVE),
    ("abstract", Flags::ABSTRACT),
];

pub(crate) enum Pointcut {
    Call(Box<Signature>),
    This(Value),
    Target(Value),
    /// `None` is `..`.
    Arguments(Vec<Option<Value>>),
    Within(TypePattern),
    Not(Box<Pointcut>),
    All(Vec<Pointcut>),
    OneOf(Vec<Pointcut>),
}

pub(crate) enum Value {
    Any,
    /// A descriptor.
    Of(String),
    /// Binds the advice's parameter with this number.
    Parameter(usize),
}

pub(crate) struct Signature {
    /// Each flag, and whether it must be set.
    pub(crate) modifiers: Vec<(u16, bool)>,
    pub(crate) result: TypePattern,
    pub(crate) owner: TypePattern,
    /// `<init>` for a constructor.
    pub(crate) name: String,
    /// `None` is `..`.
    pub(crate) parameters: Vec<Option<TypePattern>>,
    /// Whether the last parameter is written with `...`. Its pattern is then that of an element.
    pub(crate) is_variadic: bool,
    /// Each with whether some declared exception must match it, or none.
    pub(crate) throws: Vec<(TypePattern, bool)>,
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
        if !pointcut.is_about_calls() {
            return Err(Fault::new(0, "this pointcut would match more than calls")
                .help("give each alternative a `call(...)`, such as call(* *(..))"));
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
        let pointcut = match designator {
            "" if !text.sees("(") => return Err(text.expected("a designator such as `call`")),
            "args" => return self.arguments(text, offset),
            "" | "call" | "this" | "target" | "within" => {
                text.expect("(")?;
                match designator {
                    "call" => Pointcut::Call(self.signature(text)?.into()),
                    "this" => Pointcut::This(self.value(text)?),
                    "target" => Pointcut::Target(self.value(text)?),
                    "within" => Pointcut::Within(self.names.pattern(text)?),
                    _ => text.nested(|text| self.disjunction(text))?,
                }
            }
            _ => {
                return Err(Fault::new(
                    offset,
                    format!("the designator `{designator}` is not supported"),
                )
                .help("use call, target, args, this and within"));
            }
        };
        text.expect(")").map(|()| pointcut)
    }

    fn arguments(&self, text: &mut Scanner<'_>, offset: usize) -> Parsed<Pointcut> {
        let values =
            text.arguments(|text| (!text.eat("..")).then(|| self.value(text)).transpose())?;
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

    fn signature(&self, text: &mut Scanner<'_>) -> Parsed<Signature> {
        let mut modifiers = Vec::new();
        loop {
            let mut ahead = text.clone();
            let is_set = !ahead.eat("!");
            let Some(&(_, flag)) = MODIFIERS.iter().find(|(word, _)| ahead.eat(word)) else {
                break;
            };
            modifiers.push((flag, is_set));
            *text = ahead;
        }
        let known = self.names.unknown.borrow().len();
        let first = self.member(&mut text.clone()).map(|(_, name)| name);
        self.names.unknown.borrow_mut().truncate(known);
        let result = if first.is_ok_and(|name| name == "new") {
            TypePattern::Any
        } else {
            self.names.pattern(text)?
        };
        let (owner, name) = self.member(text).map_err(|fault| {
            let help = "write call(RESULT TYPE.NAME(PARAMETERS)), or call(TYPE.new(PARAMETERS))";
            Fault { help: fault.help.or(Some(help.into())), ..fault }
        })?;
        let mut is_variadic = false;
        let parameters = text.arguments(|text| {
            if is_variadic {
                return Err(Fault::new(text.offset(), "only the last parameter can have `...`"));
            }
            let pattern = (!text.eat("..")).then(|| self.names.pattern(text)).transpose();
            is_variadic = text.eat("...");
            pattern
        })?;
        let thrown = |text: &mut Scanner<'_>| {
            let is_wanted = !text.eat("!");
            Ok((self.names.pattern(text)?, is_wanted))
        };
        let throws = if text.eat("throws") { text.list(thrown)? } else { Vec::new() };
        let name = if name == "new" { "<init>" } else { name }.into();
        Ok(Signature { modifiers, result, owner, name, parameters, is_variadic, throws })
    }

    /// `NAME`, `a.B.NAME`, `a..NAME`, `a.B+.NAME` or `(A || B).NAME`.
    fn member<'t>(&self, text: &mut Scanner<'t>) -> Parsed<(TypePattern, &'t str)> {
        let mut ahead = text.clone();
        if text.sees("(")
            || text.sees("!")
            || dotted(&mut ahead, "a name").is_ok() && !ahead.sees("(")
        {
            let owner = self.names.unary(text)?;
            text.expect(".")?;
            return Ok((owner, dotted(text, "a name")?.1));
        }
        let (offset, whole) = dotted(text, "a name")?;
        let Some((owner, name)) = whole.rsplit_once('.') else {
            return Ok((TypePattern::Any, whole));
        };
        let owner = if owner.ends_with('.') { format!("{owner}.*") } else { owner.into() };
        Ok((self.names.named(text, offset, &owner)?, name))
    }
}

impl Pointcut {
    fn is_about_calls(&self) -> bool {
        match self {
            Self::Call(_) => true,
            Self::All(all) => all.iter().any(Self::is_about_calls),
            Self::OneOf(all) => all.iter().all(Self::is_about_calls),
            _ => false,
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
            Self::Call(_) | Self::Within(_) => Ok(BTreeSet::new()),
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
