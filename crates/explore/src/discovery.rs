//! Decides what runs a test: JUnit 5, JUnit 4, or a plain call.

use crate::schedule::Subject;
use threadcheck_flow::{Entry, World};
use threadcheck_reader::descriptor::{binary_name, internal_name};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Diagnostic, Program};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Runner {
    Plain,
    JUnit4,
    Jupiter,
}

impl Runner {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::JUnit4 => "junit4",
            Self::Jupiter => "jupiter",
        }
    }
}

/// `Subject.java` explains its parts.
#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) runner: Runner,
    pub(crate) class: String,
    pub(crate) method: String,
    pub(crate) id: String,
    /// For people.
    pub(crate) name: String,
}

/// The JUnit that an annotation belongs to, itself or through the annotations on it.
fn runner_of(program: &Program<'_>, annotation: &str, depth: u8) -> Runner {
    if annotation.starts_with("org/junit/jupiter/") || annotation.starts_with("org/junit/platform/")
    {
        return Runner::Jupiter;
    } else if annotation.starts_with("org/junit/") {
        return Runner::JUnit4;
    }
    let above = program
        .class(annotation)
        .filter(|_| depth > 0)
        .into_iter()
        .flat_map(|class| &class.annotations);
    above.map(|meta| runner_of(program, &meta.class, depth - 1)).max().unwrap_or(Runner::Plain)
}

/// `method` is "" for any.
fn runner_for(program: &Program<'_>, class: &str, method: &str) -> Runner {
    const META_LEVELS: u8 = 3;
    let of_class = |class: &ClassSummary| {
        let methods = class.methods.iter().filter(|own| method.is_empty() || own.name() == method);
        let annotations = methods.flat_map(|own| own.annotations.iter());
        let runs_with = class.annotation("org/junit/runner/RunWith");
        let is_junit_3 = class.superclass.as_deref() == Some("junit/framework/TestCase")
            && (method.is_empty() || method.starts_with("test"));
        let found = annotations
            .chain(runs_with)
            .map(|annotation| runner_of(program, &annotation.class, META_LEVELS));
        found.chain(is_junit_3.then_some(Runner::JUnit4)).max()
    };
    let nested = format!("{class}$");
    let inputs = program.input_classes().map(|(header, ..)| program.name(header.name));
    let inner = inputs.filter(|name| method.is_empty() && name.starts_with(&nested));
    let classes = [class].into_iter().chain(inner).flat_map(|name| program.lineage_of(name));
    classes.filter_map(of_class).max().unwrap_or(Runner::Plain)
}

impl Test {
    /// A plain one comes with its entry. One of JUnit's has no id yet, unless the subject has.
    pub(crate) fn of(
        world: &World<'_>,
        subject: &Subject,
    ) -> Result<(Self, Option<Entry>), Diagnostic> {
        let class = binary_name(&internal_name(&subject.class));
        let method = subject.test.clone().unwrap_or_else(|| "main".into());
        let runner = match &subject.test {
            Some(test) => runner_for(world.program, &internal_name(&class), test),
            None => Runner::Plain,
        };
        let id = subject.test_id.clone().unwrap_or_default();
        let test = Self { runner, name: method.clone(), class, method, id };
        if runner != Runner::Plain {
            return Ok((test, None));
        } else if test.method.is_empty()
            && world.class(world.id(&internal_name(&test.class))).is_some()
        {
            let error = Diagnostic::error(format!("{} has no JUnit test", test.class));
            return Err(error.help("name a method without parameters, as in --test CLASS#METHOD"));
        }
        let entry = world.entry(&subject.class, subject.test.as_deref())?;
        Ok((Self { id: world.name(entry.method.descriptor).into(), ..test }, Some(entry)))
    }
}
