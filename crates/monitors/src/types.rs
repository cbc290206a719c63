//! AspectJ's type patterns.

use crate::annotations::{self, AnnotationPattern};
use std::cell::RefCell;
use threadcheck_reader::descriptor::{self, OBJECT};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner, is_word_part};
use threadcheck_reader::{ClassSummary, Program};

pub(crate) enum TypePattern {
    Any,
    Named { name: Name, with_subtypes: bool, dimensions: usize },
    Annotated(AnnotationPattern, Box<TypePattern>),
    Not(Box<TypePattern>),
    All(Vec<TypePattern>),
    OneOf(Vec<TypePattern>),
}

pub(crate) enum Name {
    /// A descriptor.
    Exact(String),
    /// The parts between dots, under each package that needs no import. An empty part is `..`.
    Wild(Vec<Vec<String>>),
}

/// Whether the items fit a pattern in which a gap stands for any number of them.
pub(crate) fn fits<P, T>(
    pattern: &[P],
    items: &[T],
    is_gap: impl Fn(&P) -> bool,
    accepts: impl Fn(&P, &T) -> bool,
) -> bool {
    let (mut at, mut item, mut last_gap) = (0, 0, None);
    while item < items.len() {
        match (pattern.get(at), last_gap) {
            (Some(part), _) if is_gap(part) => (at, last_gap) = (at + 1, Some((at + 1, item))),
            (Some(part), _) if accepts(part, &items[item]) => (at, item) = (at + 1, item + 1),
            (_, Some((after, taken))) => {
                (at, item, last_gap) = (after, taken + 1, Some((after, taken + 1)))
            }
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(is_gap)
}

pub(crate) fn is_like(pattern: &str, name: &str) -> bool {
    fits(pattern.as_bytes(), name.as_bytes(), |&byte| byte == b'*', |a, b| a == b)
}

/// What names mean in one monitor. A class file has no imports.
pub(crate) struct Names<'n> {
    pub(crate) program: &'n Program<'n>,
    pub(crate) monitor: &'n ClassSummary,
    /// Each name that was not found, with its offset.
    pub(crate) unknown: RefCell<Vec<(usize, String)>>,
}

impl Names<'_> {
    /// Tries the types of the monitor's parameters, its enclosing classes and its package, then
    /// `java.lang`, the name by itself, and the supertypes of those parameters.
    fn resolve(&self, offset: usize, name: &str) -> String {
        let as_written = descriptor::from_java_type(name);
        if !descriptor::is_reference(&as_written) {
            return as_written;
        }
        let (first, nested) =
            name.split_once('.').map_or((name, String::new()), |(first, rest)| {
                (first, format!("${}", rest.replace('.', "$")))
            });
        let parameters = self
            .monitor
            .methods
            .iter()
            .flat_map(|method| descriptor::parameters(method.descriptor()));
        let parameters: Vec<_> = parameters
            .filter_map(|field| descriptor::class_of(field.trim_start_matches('[')))
            .collect();
        let is_named = |class: &&str| descriptor::simple_name(class) == first;
        let imported = parameters.iter().copied().filter(is_named).map(String::from);
        let inherited = || {
            let known = parameters.iter().filter_map(|class| self.program.class(class));
            let above = known.flat_map(|class| self.program.ancestors(class));
            let class = above.map(|class| class.name.as_str()).find(is_named)?;
            self.program.class(&format!("{class}{nested}"))
        };
        let own = self.monitor.name.as_str();
        let enclosing = [own].into_iter().chain(own.rmatch_indices('$').map(|(at, _)| &own[..at]));
        let packages = [self.monitor.package(), "java/lang"]
            .map(|package| format!("{package}/{first}").trim_start_matches('/').to_owned());
        let simple =
            imported.chain(enclosing.map(|outer| format!("{outer}${first}"))).chain(packages);
        let found = simple.into_iter().find_map(|class| self.program.class(&(class + &nested)));
        found
            .or_else(|| self.program.class_named(name))
            .or_else(inherited)
            .map(|class| descriptor::of_class(&class.name))
            .unwrap_or_else(|| {
                self.unknown.borrow_mut().push((offset, name.into()));
                as_written
            })
    }

    pub(crate) fn pattern(&self, text: &mut Scanner<'_>) -> Parsed<TypePattern> {
        let all =
            |text: &mut Scanner<'_>| joined(text, "&&", |text| self.unary(text), TypePattern::All);
        joined(text, "||", all, TypePattern::OneOf)
    }

    pub(crate) fn unary(&self, text: &mut Scanner<'_>) -> Parsed<TypePattern> {
        let annotations = self.annotations(text)?;
        if !annotations.is_empty() {
            let inner = text.nested(|text| self.unary(text))?;
            return Ok(TypePattern::Annotated(annotations, inner.into()));
        } else if text.eat("!") {
            return text
                .nested(|text| self.unary(text))
                .map(|inner| TypePattern::Not(inner.into()));
        } else if text.eat("(") {
            let inner = text.nested(|text| self.pattern(text))?;
            return text.expect(")").map(|()| inner);
        }
        let (offset, name) = dotted(text, "a type")?;
        self.named(text, offset, name)
    }

    /// Reads what follows a name.
    pub(crate) fn named(
        &self,
        text: &mut Scanner<'_>,
        offset: usize,
        name: &str,
    ) -> Parsed<TypePattern> {
        if text.sees("<") {
            return Err(Fault::new(text.offset(), "type arguments are not supported")
                .help("name the raw type"));
        } else if name.starts_with('.') || name.ends_with('.') {
            return Err(Fault::new(offset, format!("`{name}` is no type pattern")));
        }
        let (mut with_subtypes, mut dimensions) = (text.eat("+"), 0);
        while text.eat("[") {
            text.expect("]")?;
            dimensions += 1;
        }
        with_subtypes |= text.eat("+");
        let name = if name == "*" && dimensions == 0 {
            return Ok(TypePattern::Any);
        } else if name.contains('*') || name.contains("..") {
            let under = |package: &str| {
                let package = package.split('/').filter(|part| !part.is_empty());
                package.chain(name.split(['.', '$'])).map(String::from).collect()
            };
            Name::Wild(["", "java/lang", self.monitor.package()].map(under).into())
        } else {
            Name::Exact(self.resolve(offset, name))
        };
        Ok(TypePattern::Named { name, with_subtypes, dimensions })
    }
}

/// Items with an operator between them. One item stands for itself.
pub(crate) fn joined<'t, T>(
    text: &mut Scanner<'t>,
    operator: &str,
    item: impl Fn(&mut Scanner<'t>) -> Parsed<T>,
    join: impl Fn(Vec<T>) -> T,
) -> Parsed<T> {
    let mut items = vec![item(text)?];
    while text.eat(operator) {
        items.push(item(text)?);
    }
    Ok(if items.len() == 1 { items.remove(0) } else { join(items) })
}

/// A name with dots and wildcards, up to any `...`.
pub(crate) fn dotted<'t>(text: &mut Scanner<'t>, what: &str) -> Parsed<(usize, &'t str)> {
    let offset = text.offset();
    let whole = text.clone().take_while(|c| is_word_part(c) || matches!(c, '*' | '.'));
    match whole.split("...").next().filter(|name| text.eat(name)) {
        Some(name) => Ok((offset, name)),
        None => Err(text.expected(what)),
    }
}

impl Name {
    fn matches(&self, element: &str) -> bool {
        match self {
            Self::Exact(own) => own == element,
            Self::Wild(choices) => {
                let name = descriptor::java_type(element);
                let parts: Vec<_> = name.split(['.', '$']).collect();
                // As in AspectJ, an anonymous class has no name that could match.
                let is_anonymous = parts.last().is_some_and(|last| last.parse::<u32>().is_ok());
                !is_anonymous
                    && choices.iter().any(|choice| {
                        fits(choice, &parts, String::is_empty, |part, name| is_like(part, name))
                    })
            }
        }
    }
}

impl TypePattern {
    pub(crate) fn matches(&self, program: &Program<'_>, field: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Annotated(wanted, inner) => {
                let present = || {
                    let class = descriptor::class_of(field).and_then(|class| program.class(class));
                    class.map(|class| annotations::of_class(program, class)).unwrap_or_default()
                };
                inner.matches(program, field) && wanted.matches(program, &present())
            }
            Self::Not(inner) => !inner.matches(program, field),
            Self::All(all) => all.iter().all(|one| one.matches(program, field)),
            Self::OneOf(all) => all.iter().any(|one| one.matches(program, field)),
            Self::Named { name, with_subtypes, dimensions } => {
                let element = field.trim_start_matches('[');
                let rank = field.len() - element.len();
                let above = || {
                    descriptor::class_of(element)
                        .and_then(|class| program.class(class))
                        .map(|class| program.ancestors(class))
                };
                let is_above =
                    |class: &ClassSummary| name.matches(&descriptor::of_class(&class.name));
                rank == *dimensions
                    && (name.matches(element)
                        || *with_subtypes && above().into_iter().flatten().any(is_above))
                    || rank > *dimensions && *with_subtypes && name.matches(OBJECT)
            }
        }
    }

    /// The descriptor of the one type that it names.
    pub(crate) fn exact(&self) -> Option<String> {
        let Self::Named { name: Name::Exact(element), dimensions, .. } = self else { return None };
        Some("[".repeat(*dimensions) + element)
    }
}
