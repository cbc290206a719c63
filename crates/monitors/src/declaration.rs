//! Finds the monitors of a run, and reads their advice and dependencies.

use crate::advice::Declared;
use crate::dependency::Dependency;
use crate::matching::named_type;
use crate::pointcut::Parser;
use crate::types::Names;
use std::collections::BTreeSet;
use std::sync::Arc;
use threadcheck_contracts::{Config, Planner, Target, suggest};
use threadcheck_flow::ir::{Op, Statement};
use threadcheck_flow::lower;
use threadcheck_reader::annotation::{Annotation, Value};
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::descriptor::{self, binary_name};
use threadcheck_reader::{
    ClassSummary, Diagnostic, MemberSummary, Origin, Program, parameter_names,
};
use threadcheck_synthesizer::{Advice, Event, Moment};

const PACKAGE: &str = "threadcheck/monitor/";
const PRESET: (&str, &str) = ("jdk-protocols", "threadcheck/monitor/jdk/");
/// Each annotation for advice, and its member that names the outcome.
const ADVICE: [(&str, Moment, &str); 4] = [
    ("Before", Moment::Before, ""),
    ("After", Moment::After, ""),
    ("AfterReturning", Moment::Returning, "returning"),
    ("AfterThrowing", Moment::Throwing, "throwing"),
];

pub(crate) struct Monitor<'p> {
    pub(crate) class: &'p ClassSummary,
    pub(crate) advice: Vec<Declared>,
    pub(crate) dependencies: Vec<Dependency>,
}

fn ours<'a>(annotations: &'a [Annotation], name: &str) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| annotation.class.strip_prefix(PACKAGE) == Some(name))
}

fn text<'a>(annotation: &'a Annotation, member: &str) -> &'a str {
    annotation.get(member).and_then(Value::as_str).unwrap_or_default()
}

/// In the order of their names. One with an error is left out.
pub(crate) fn find<'p>(
    program: &'p Program<'p>,
    planner: &Planner<'_>,
    config: &Config,
) -> Vec<Monitor<'p>> {
    let is_ours = |&annotation: &_| program.name(annotation).starts_with(PACKAGE);
    let annotated =
        program.input_classes().filter(|(header, ..)| header.annotations.iter().any(is_ours));
    let mut names: BTreeSet<String> = annotated
        .map(|(header, ..)| program.name(header.name))
        .filter(|name| !program.is_runtime_class(name))
        .map(Into::into)
        .collect();
    if config.presets.iter().any(|name| name.trim().eq_ignore_ascii_case(PRESET.0)) {
        let runtime = program.runtime();
        let files =
            runtime.entries.iter().filter_map(|entry| str::from_utf8(runtime.name(entry)).ok());
        let classes = files
            .filter(|file| file.starts_with(PRESET.1))
            .filter_map(|file| program.class(file.strip_suffix(".class")?));
        names.extend(
            classes
                .filter(|class| ours(&class.annotations, "Protocol").is_some())
                .map(|class| class.name.clone()),
        );
    }
    for name in config.monitors.iter().map(|name| name.trim()) {
        match program.class_named(name) {
            Some(class) => _ = names.insert(class.name.clone()),
            None => program.diagnostics.report(
                Diagnostic::error(format!("the monitor {name} was not found"))
                    .help("pass the jar or folder that holds it with --classpath"),
            ),
        }
    }
    let read = |name: &String| {
        let reader = Reader { program, planner, class: program.class(name)? };
        program.inspect(name, |file| Ok(reader.monitor(file)))?
    };
    names.iter().filter_map(read).collect()
}

struct Reader<'r, 'c, 'p> {
    program: &'p Program<'p>,
    planner: &'r Planner<'c>,
    class: &'p ClassSummary,
}

impl<'p> Reader<'_, '_, 'p> {
    fn report<T>(&self, problem: Diagnostic, method: Option<&MemberSummary>) -> Option<T> {
        let subject = method
            .map_or_else(|| binary_name(&self.class.name), |method| self.class.describe(method));
        self.program.diagnostics.report(problem.at(self.class.location()).subject("in", subject));
        None
    }

    fn monitor(&self, file: &ClassFile<'_>) -> Option<Monitor<'p>> {
        let (class, protocol) = (self.class, ours(&self.class.annotations, "Protocol"));
        if protocol.is_none() && ours(&class.annotations, "Monitor").is_none() {
            return self.report(
                Diagnostic::error("this class is no monitor, so its advice would not run")
                    .help("mark it @Monitor or @Protocol"),
                None,
            );
        }
        let is_ours = |annotation: &Annotation| annotation.class.starts_with(PACKAGE);
        let marked = (0..class.methods.len())
            .filter(|&index| class.methods[index].annotations.iter().any(is_ours));
        let all: Vec<_> = marked
            .map(|index| {
                self.advice(file, index, protocol.is_some())
                    .map_err(|error| self.report::<()>(*error, Some(&class.methods[index])))
                    .ok()
            })
            .collect();
        let mut advice: Vec<_> = all.into_iter().collect::<Option<_>>()?;
        if advice.is_empty() {
            return self.report(
                Diagnostic::error("this monitor has no advice").help(
                    "add a static method with @Before, @After, @AfterReturning or @AfterThrowing",
                ),
                None,
            );
        }
        let repeated =
            ours(&class.annotations, "Dependency$List").and_then(|list| list.get("value"));
        let repeated = repeated.into_iter().flat_map(Value::items).filter_map(Value::as_annotation);
        let stated =
            protocol.into_iter().chain(ours(&class.annotations, "Dependency")).chain(repeated);
        let parse = |annotation| {
            let [source, pattern] = ["value", "pattern"].map(|member| text(annotation, member));
            let parsed = if !pattern.trim().is_empty() {
                Dependency::of_pattern(source, pattern, &advice)
            } else if source.trim().is_empty() && protocol.is_some() {
                Err(Diagnostic::error("this protocol states no violation")
                    .help("give it a `pattern`, or a state machine as its value"))
            } else {
                Dependency::parse(source, &advice, protocol.is_some())
                    .map_err(|fault| fault.within(source))
            };
            parsed.map_or_else(|problem| self.report(problem, None), Some)
        };
        let dependencies: Vec<_> =
            stated.map(parse).collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let machine: Option<Arc<str>> =
            protocol.and_then(|_| dependencies[0].constant(&class.name, &advice)).map(Into::into);
        for (index, own) in advice.iter_mut().enumerate() {
            let naming = &dependencies[..if protocol.is_some() { 1 } else { dependencies.len() }];
            let found = naming.iter().find_map(|dependency| {
                dependency.symbols.iter().enumerate().find(|(_, symbol)| symbol.advice == index)
            });
            if own.is_dependent && found.is_none() {
                let (what, help) = if protocol.is_some() {
                    ("not in the protocol's alphabet", "list it before the first `;`")
                } else {
                    (
                        "dependent, but no dependency names it",
                        "name it in a @Dependency, or remove @Dependent",
                    )
                };
                return self.report(
                    Diagnostic::error(format!("the advice `{}` is {what}", own.name())).help(help),
                    Some(&class.methods[own.index]),
                );
            }
            Arc::get_mut(&mut own.advice)?.event =
                machine.clone().zip(found).map(|(machine, (symbol, found))| Event {
                    machine,
                    symbol,
                    objects: found.variables.iter().map(|&(_, parameter)| parameter).collect(),
                });
        }
        Some(Monitor { class, advice, dependencies })
    }

    fn advice(
        &self,
        file: &ClassFile<'_>,
        index: usize,
        is_protocol: bool,
    ) -> Result<Declared, Box<Diagnostic>> {
        let (class, method) = (self.class, &self.class.methods[index]);
        let name = method.name();
        let refuse = |what: &str, help: &str| {
            Box::new(Diagnostic::error(format!("the advice `{name}` {what}")).help(help))
        };
        let kinds: Vec<_> = ADVICE
            .iter()
            .filter_map(|kind| Some((kind, ours(&method.annotations, kind.0)?)))
            .collect();
        let [(&(_, moment, member), annotation)] = kinds[..] else {
            return Err(refuse(
                "has to say once when it runs",
                "give it one of @Before, @After, @AfterReturning and @AfterThrowing",
            ));
        };
        let is_twin = |other: &MemberSummary| {
            other.name() == name
                && ADVICE.iter().any(|kind| ours(&other.annotations, kind.0).is_some())
        };
        let is_empty = || {
            let body = lower(self.program, file, &[], &file.methods[index]).ok().flatten();
            body.is_some_and(|body| {
                matches!(body.statements[..], [Statement { op: Op::Return(None), .. }])
            })
        };
        if !method.is_static() || descriptor::result(method.descriptor()) != "V" {
            return Err(refuse("is not `static void`", "declare it so; in Kotlin, add @JvmStatic"));
        } else if class.methods[..index].iter().any(is_twin) {
            return Err(refuse(
                "is declared twice",
                "an advice is known by its name alone, so rename one",
            ));
        } else if is_protocol && !is_empty() {
            return Err(refuse(
                "has a body, which a protocol never runs",
                "leave it empty, or use @Monitor with @Dependency",
            ));
        }
        let names = parameter_names(file, &file.methods[index])
            .ok()
            .and_then(|names| names.into_iter().collect::<Option<Vec<_>>>());
        let parameters = names.ok_or_else(|| {
            refuse(
                "has lost the names of its parameters",
                "compile the monitor with -g or -parameters",
            )
        })?;
        let outcome = Some(text(annotation, member).trim())
            .filter(|outcome| !outcome.is_empty())
            .map(|outcome| {
                let help = suggest(outcome, parameters.iter().map(String::as_str));
                parameters.iter().position(|own| own == outcome).ok_or_else(|| {
                    refuse(&format!("has no parameter `{outcome}` for `{member}`"), &help)
                })
            })
            .transpose()?;

        let (source, names) = (
            text(annotation, "value"),
            Names { program: self.program, monitor: class, unknown: Default::default() },
        );
        let (pointcut, mut bound) = Parser { names: &names, parameters: &parameters }
            .parse(source)
            .map_err(|fault| fault.within(source))?;
        if let Some(twice) = outcome.filter(|&outcome| !bound.insert(outcome)) {
            return Err(refuse(
                &format!("binds `{}` twice", parameters[twice]),
                &format!("`{member}` binds it already"),
            ));
        } else if let Some(free) = (0..parameters.len()).find(|index| !bound.contains(index)) {
            return Err(refuse(
                &format!("does not bind its parameter `{}`", parameters[free]),
                "name it in target(...), args(...) or this(...), or as `returning` or `throwing`",
            ));
        }
        let unknown =
            if class.origin == Origin::Runtime { Vec::new() } else { names.unknown.take() };
        let may_lack_shadows = (!unknown.is_empty()).into();
        for (offset, name) in unknown {
            let warning = Diagnostic::unchecked(format!("the type `{name}` was not found"))
                .quote(source, offset);
            self.report::<()>(warning.help("write its full name, and pass the jar or folder that holds it with --classpath"), Some(method));
        }
        let kind = if is_protocol { "protocol" } else { "monitor" };
        let advice = Advice {
            moment,
            method: Target::new(class, method),
            types: descriptor::parameters(method.descriptor())
                .map(|field| named_type(self.program, field))
                .collect(),
            guards: self.planner.guards(class, index),
            label: format!("the {kind} {}", descriptor::simple_name(&class.name)),
            event: None,
        };
        let is_dependent = is_protocol || ours(&method.annotations, "Dependent").is_some();
        let excuse =
            ours(&method.annotations, "jdk/UnlessExpected").and_then(|own| own.get("value"));
        let class_name = |value: &Value| match value {
            Value::Class(field) => descriptor::class_of(field).map(String::from),
            _ => None,
        };
        Ok(Declared {
            exceptions: excuse.into_iter().flat_map(Value::items).filter_map(class_name).collect(),
            advice: advice.into(),
            index,
            pointcut,
            parameters,
            outcome,
            is_dependent,
            may_lack_shadows,
        })
    }
}
