//! AspectJ's annotation patterns, such as `@Deprecated !@(a..*)`.

use crate::types::{Names, TypePattern, dotted};
use threadcheck_reader::annotation::Value;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::scanner::{Fault, Parsed, Scanner};
use threadcheck_reader::{ClassSummary, Program, descriptor};

/// Each pattern of annotation types, with whether some annotation must match it, or none.
#[derive(Default)]
pub(crate) struct AnnotationPattern(Vec<(TypePattern, bool)>);

impl AnnotationPattern {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `present` has the internal names of annotation types.
    pub(crate) fn matches(&self, program: &Program<'_>, present: &[String]) -> bool {
        self.0.iter().all(|(pattern, is_wanted)| {
            let is_it = |class: &String| pattern.matches(program, &descriptor::of_class(class));
            present.iter().any(is_it) == *is_wanted
        })
    }
}

/// A class's own annotations, and those that it inherits from its superclasses (JLS 9.6.4.3).
pub(crate) fn of_class(program: &Program<'_>, class: &ClassSummary) -> Vec<String> {
    let is_inherited = |name: &str| {
        let declaration = program.class(name);
        declaration.is_some_and(|own| own.annotation("java/lang/annotation/Inherited").is_some())
    };
    let above = program.superclasses(class).skip(1).flat_map(|above| &above.annotations);
    let inherited = above.filter(|annotation| is_inherited(&annotation.class));
    class.annotations.iter().chain(inherited).map(|annotation| annotation.class.clone()).collect()
}

impl Names<'_> {
    /// Reads nothing unless `@` or `!@` comes next.
    pub(crate) fn annotations(&self, text: &mut Scanner<'_>) -> Parsed<AnnotationPattern> {
        let mut all = Vec::new();
        loop {
            let mut ahead = text.clone();
            let is_wanted = !ahead.eat("!");
            if !ahead.eat("@") {
                return Ok(AnnotationPattern(all));
            }
            *text = ahead;
            if text.sees("(") {
                all.push((self.unary(text)?, is_wanted));
                continue;
            }
            let (offset, name) = dotted(text, "an annotation type")?;
            if text.sees("(") && text.offset() == offset + name.len() {
                let help = "leave them out; for an annotated parameter, write `@Name (TYPE)`";
                let message = "the values of an annotation cannot be matched";
                return Err(Fault::new(text.offset(), message).help(help));
            }
            all.push((self.named(text, offset, name)?, is_wanted));
        }
    }

    /// The internal name of the annotation type that a designator such as `@within` takes.
    pub(crate) fn annotation_type(
        &self,
        text: &mut Scanner<'_>,
        is_tested_at_run_time: bool,
    ) -> Parsed<String> {
        let (offset, name) = dotted(text, "an annotation type")?;
        let exact = self.named(text, offset, name)?.exact();
        let class = exact.as_deref().and_then(descriptor::class_of).ok_or_else(|| {
            Fault::new(offset, "this designator takes one annotation type, without wildcards")
        })?;
        let is_dropped = |declaration: &ClassSummary| {
            let retention = declaration.annotation("java/lang/annotation/Retention");
            retention.and_then(|own| own.get("value")).and_then(Value::as_str) != Some("RUNTIME")
        };
        if is_tested_at_run_time && self.program.class(class).is_some_and(is_dropped) {
            return Err(Fault::new(offset, format!("`{name}` is not kept at run time"))
                .help("give it @Retention(RetentionPolicy.RUNTIME)"));
        }
        Ok(class.into())
    }
}
