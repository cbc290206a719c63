//! AspectJ's patterns of methods, constructors and fields.

use crate::annotations::AnnotationPattern;
use crate::subject::{Seen, Subject};
use crate::types::{Names, TypePattern, dotted, fits, is_like};
use threadcheck_reader::class::Flags;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner};
use threadcheck_reader::{Program, descriptor};

const VARARGS: u16 = 0x0080;

const OF_ANY_MEMBER: [(&str, u16); 5] = [
    ("public", Flags::PUBLIC),
    ("private", Flags::PRIVATE),
    ("protected", Flags::PROTECTED),
    ("static", Flags::STATIC),
    ("final", Flags::FINAL),
];
const OF_METHODS: [(&str, u16); 3] = [
    ("synchronized", Flags::SYNCHRONIZED),
    ("native", Flags::NATIVE),
    ("abstract", Flags::ABSTRACT),
];
const OF_FIELDS: [(&str, u16); 2] =
    [("volatile", Flags::VOLATILE), ("transient", Flags::TRANSIENT)];

struct Parameter {
    annotations: AnnotationPattern,
    pattern: TypePattern,
}

/// What only a method's or constructor's pattern has.
struct Parameters {
    /// `None` is `..`.
    list: Vec<Option<Parameter>>,
    /// Whether the last is written with `...`. Its pattern is then that of an element.
    is_variadic: bool,
    /// Each with whether some declared exception must match it, or none.
    throws: Vec<(TypePattern, bool)>,
}

pub(crate) struct Signature {
    annotations: AnnotationPattern,
    /// Each flag, and whether it must be set.
    modifiers: Vec<(u16, bool)>,
    /// A method's result, or a field's type.
    result: TypePattern,
    owner: TypePattern,
    /// `<init>` for a constructor.
    name: String,
    parameters: Option<Parameters>,
}

fn modifiers(text: &mut Scanner<'_>, further: &[(&str, u16)]) -> Vec<(u16, bool)> {
    let mut found = Vec::new();
    loop {
        let mut ahead = text.clone();
        let is_set = !ahead.eat("!");
        let mut known = OF_ANY_MEMBER.iter().chain(further);
        let Some(&(_, flag)) = known.find(|(word, _)| ahead.eat(word)) else { return found };
        found.push((flag, is_set));
        *text = ahead;
    }
}

fn with_help(fault: Fault, help: &str) -> Fault {
    Fault { help: fault.help.or(Some(help.into())), ..fault }
}

impl Names<'_> {
    pub(crate) fn field(&self, text: &mut Scanner<'_>, designator: &str) -> Parsed<Signature> {
        let annotations = self.annotations(text)?;
        let modifiers = modifiers(text, &OF_FIELDS);
        let result = self.pattern(text)?;
        let (owner, name) = self
            .member(text, ")")
            .map_err(|fault| with_help(fault, &format!("write {designator}(TYPE OWNER.NAME)")))?;
        Ok(Signature { annotations, modifiers, result, owner, name: name.into(), parameters: None })
    }

    pub(crate) fn method(&self, text: &mut Scanner<'_>, designator: &str) -> Parsed<Signature> {
        let annotations = self.annotations(text)?;
        let modifiers = modifiers(text, &OF_METHODS);
        let known = self.unknown.borrow().len();
        let is_new = self.member(&mut text.clone(), "(").is_ok_and(|(_, name)| name == "new");
        self.unknown.borrow_mut().truncate(known);
        let result = if is_new { TypePattern::Any } else { self.pattern(text)? };
        let (owner, name) = self.member(text, "(").map_err(|fault| {
            let method = format!("{designator}(RESULT TYPE.NAME(PARAMETERS))");
            with_help(fault, &format!("write {method}, or {designator}(TYPE.new(PARAMETERS))"))
        })?;
        let name = if name == "new" { "<init>" } else { name }.into();
        let parameters = Some(self.parameters(text)?);
        Ok(Signature { annotations, modifiers, result, owner, name, parameters })
    }

    fn parameters(&self, text: &mut Scanner<'_>) -> Parsed<Parameters> {
        let mut is_variadic = false;
        let list = text.arguments(|text| {
            if is_variadic {
                return Err(Fault::new(text.offset(), "only the last parameter can have `...`"));
            }
            let parameter = (!text.eat("..")).then(|| self.parameter(text)).transpose();
            is_variadic = text.eat("...");
            parameter
        })?;
        let thrown = |text: &mut Scanner<'_>| {
            let is_wanted = !text.eat("!");
            Ok((self.pattern(text)?, is_wanted))
        };
        let throws = if text.eat("throws") { text.list(thrown)? } else { Vec::new() };
        Ok(Parameters { list, is_variadic, throws })
    }

    /// In `@A (T)` the parameter has the annotation, and in `@A T` its type has.
    fn parameter(&self, text: &mut Scanner<'_>) -> Parsed<Parameter> {
        let known = self.unknown.borrow().len();
        let mut ahead = text.clone();
        let mut annotations = self.annotations(&mut ahead)?;
        if ahead.sees("(") {
            *text = ahead;
        } else {
            annotations = AnnotationPattern::default();
            self.unknown.borrow_mut().truncate(known);
        }
        Ok(Parameter { annotations, pattern: self.pattern(text)? })
    }

    /// `NAME`, `a.B.NAME`, `a..NAME`, `a.B+.NAME` or `(A || B).NAME`, which `end` follows.
    fn member<'t>(&self, text: &mut Scanner<'t>, end: &str) -> Parsed<(TypePattern, &'t str)> {
        let mut ahead = text.clone();
        if text.sees("(")
            || text.sees("!")
            || dotted(&mut ahead, "a name").is_ok() && !ahead.sees(end)
        {
            let owner = self.unary(text)?;
            text.expect(".")?;
            return Ok((owner, dotted(text, "a name")?.1));
        }
        let (offset, whole) = dotted(text, "a name")?;
        let Some((owner, name)) = whole.rsplit_once('.') else {
            return Ok((TypePattern::Any, whole));
        };
        let owner = if owner.ends_with('.') { format!("{owner}.*") } else { owner.into() };
        Ok((self.named(text, offset, &owner)?, name))
    }
}

impl Signature {
    pub(crate) fn names(&self, name: &str) -> bool {
        if name.starts_with('<') { self.name == name } else { is_like(&self.name, name) }
    }

    pub(crate) fn matches(&self, program: &Program<'_>, subject: &Subject) -> bool {
        let has = |seen: &Seen| {
            let Seen { owner, member, .. } = seen;
            self.owner.matches(program, owner)
                && match &self.parameters {
                    None => self.result.matches(program, member),
                    Some(parameters) => {
                        self.result.matches(program, descriptor::result(member))
                            && parameters.accept(program, subject, seen)
                    }
                }
        };
        self.modifiers.iter().all(|&(flag, is_set)| (subject.flags & flag != 0) == is_set)
            && self.annotations.matches(program, &subject.annotations)
            && subject.signatures.iter().any(has)
            && self.parameters.as_ref().is_none_or(|own| own.accept_throws(program, subject))
    }
}

impl Parameters {
    fn accept(&self, program: &Program<'_>, subject: &Subject, seen: &Seen) -> bool {
        let is_variadic = subject.flags & VARARGS != 0;
        let takes_any = matches!(
            self.list.last(),
            Some(None | Some(Parameter { pattern: TypePattern::Any, .. }))
        );
        let mut given: Vec<_> = descriptor::parameters(&seen.member).enumerate().collect();
        if let Some((_, last)) = given.last_mut().filter(|_| self.is_variadic) {
            *last = last.strip_prefix('[').unwrap_or(last);
        }
        let accepts = |wanted: &Option<Parameter>, &(index, field): &(usize, &str)| {
            wanted.as_ref().is_some_and(|Parameter { annotations, pattern }| {
                pattern.matches(program, field)
                    && (annotations.is_empty()
                        || annotations.matches(program, &seen.on_parameter(program, index)))
            })
        };
        (self.is_variadic == is_variadic || is_variadic && takes_any)
            && fits(&self.list, &given, Option::is_none, accepts)
    }

    fn accept_throws(&self, program: &Program<'_>, subject: &Subject) -> bool {
        self.throws.iter().all(|(pattern, is_wanted)| {
            let declared = subject.exceptions(program);
            declared.iter().any(|thrown| pattern.matches(program, thrown)) == *is_wanted
        })
    }
}
